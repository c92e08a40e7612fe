"""Run each case on a server of its own, and print one table."""

import argparse
import asyncio
import os
import resource
import signal
import sys
import time
from importlib import import_module
from pathlib import Path

import django

from scripts.benchmarks.report import Figure, InvalidRun, machine, plot, table

CASES = ("moves", "reads", "scale", "late", "deadlines", "tournament", "streams", "queued", "mail", "idle", "memory")
LONGEST_SECONDS = 3600  # For one case.


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of: {', '.join(CASES)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="a fiftieth of the size, to try the benchmark itself")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the figures against their targets, as SVG")
    parser.add_argument("--against", metavar="COMMIT", help="compare CPU times with that commit's, in place of cases")
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="FOLDER",
        help="keep the large site of the case `scale` there, and use it again, migrated if need be, for up to a week",
    )
    args = parser.parse_args()
    if args.against is not None and args.cases:
        parser.error("--against has its own trials, and takes no CASE")
    if unknown := [case for case in args.cases if case.lower() not in CASES]:
        parser.error(f"there is no case {unknown[0]!r}. The cases are: {', '.join(CASES)}")
    _prepare()
    figures: list[Figure] = []
    failed = False
    size = 0.02 if args.quick else 1
    for case in [case.lower() for case in args.cases] or (CASES if args.against is None else ["comparison"]):
        print(f"== {case}", file=sys.stderr)
        began = time.monotonic()
        if args.against is None:
            options = {"keep": args.keep} if case == "scale" else {}
            measuring = import_module(f"scripts.benchmarks.cases.{case}").measure(size, **options)
        else:
            measuring = import_module("scripts.benchmarks.comparison").measure(args.against, size)
        try:
            figures += (found := asyncio.run(asyncio.wait_for(measuring, LONGEST_SECONDS)))
            # So that an interrupted run still shows its results.
            print(table(found), f"That took {time.monotonic() - began:.0f} s.", sep="\n", file=sys.stderr)
        except InvalidRun as fault:
            print(f"The case {case} has no figures: {fault}", file=sys.stderr)
            failed = True
    print(machine(), table(figures), sep="\n\n")
    if args.plot:
        args.plot.write_text(plot(figures))
    return int(failed)


def _prepare() -> None:
    """Set up Django without the caller's PERUDO_ settings, which could point a benchmark at real data."""
    for name in [name for name in os.environ if name.startswith("PERUDO_")]:
        if name not in ("PERUDO_CACHE_DIR", "PERUDO_BINARIES", "PERUDO_CONDA_CHANNEL"):
            del os.environ[name]
    os.environ.update(DJANGO_SETTINGS_MODULE="perudo_api.settings", DJANGO_ALLOW_ASYNC_UNSAFE="true")
    os.environ.update(PERUDO_DATA_DIR=os.devnull, PERUDO_SECRET_KEY=os.urandom(32).hex(), PERUDO_RATE_LIMITS="off")
    os.environ.update(PERUDO_LOG_LEVEL="error")
    django.setup()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    signal.signal(signal.SIGTERM, signal.default_int_handler)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
