"""Play games on a private system while breaking it, then check that nothing was lost."""

import argparse
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from perudo_api.common.data_folder import LocalError
from scripts.drills import figures
from scripts.drills.checks import CHECKS
from scripts.drills.drill import Plan, run
from scripts.drills.evidence import Evidence
from scripts.drills.faults.kinds import FAULTS
from scripts.drills.weakened import GUARANTEES

_SHOWN_VIOLATIONS = 5


def main() -> int:
    options = vars(_parser().parse_args())
    keep, plan, began = options.pop("keep"), Plan(**options), time.monotonic()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    path = Path(tempfile.mkdtemp(prefix="drill-"))
    try:
        status = int(not _report(run(plan, path), time.monotonic() - began))
    except LocalError as error:
        print(f"drill: {error}", file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    if status or keep:
        print(f"The journal, the records and each node's log are in {path}")
    else:
        shutil.rmtree(path)
    return status


def _report(evidence: Evidence, seconds: float) -> bool:
    print(f"\nIn {seconds:.0f} s:")
    for name, figure in (figures.counts(evidence) | figures.durations(evidence)).items():
        print(f"  {name}: {figure}")
    verdicts = {guarantee: list(check(evidence)) for guarantee, check in CHECKS.items()}
    for guarantee, violations in verdicts.items():
        print(f"FAILED  {guarantee} ({len(violations)})" if violations else f"ok      {guarantee}")
        for violation in violations[:_SHOWN_VIOLATIONS]:
            print(f"          {violation}")
    return not any(verdicts.values())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/drill", description=__doc__)
    for flag, default, least, most, meaning in (
        ("--faults", 110, 0, 2000, "how many faults"),
        ("--tables", 15, 1, 50, "games in play at a time"),
        ("--copies", 2, 1, 3, "nodes of each role"),
        ("--turn-seconds", 8, 6, 60, "the length of a turn"),
        ("--seed", 1, 0, 2**32 - 1, "fixes the faults and the players' habits, but not dice or timing"),
    ):
        parser.add_argument(
            flag, type=_number(least, most), default=default, metavar="N", help=f"{meaning} (default: {default})"
        )
    parser.add_argument(
        "--only",
        dest="kinds",
        nargs="+",
        type=str.lower,
        choices=FAULTS,
        default=list(FAULTS),
        metavar="FAULT",
        help=f"some of {', '.join(FAULTS)}",
    )
    parser.add_argument("--without", type=str.lower, choices=GUARANTEES, help="take a guarantee out of the server")
    parser.add_argument("--pooler", type=_program, metavar="PGBOUNCER", help="run behind this PgBouncer program")
    parser.add_argument("--keep", action="store_true", help="keep the drill's folder even if all is well")
    return parser


def _number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return read


def _program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"there is no program {name!r}")
    return str(Path(found).resolve())


if __name__ == "__main__":
    sys.exit(main())
