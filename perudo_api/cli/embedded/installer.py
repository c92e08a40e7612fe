"""The process that installs one conda package: `installer SPEC PREFIX`. It prints only the cause of a failure."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import rattler


async def install(spec: str, prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    channel = os.environ.get("PERUDO_CONDA_CHANNEL", "").strip() or "conda-forge"
    gateway = rattler.Gateway(cache_dir=downloads / "index", show_progress=True)
    records = await rattler.solve([channel], [spec], gateway, virtual_packages=rattler.VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {len(records)} packages, {megabytes:.0f} MB.", file=sys.stderr, flush=True)
    await rattler.install(records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False)


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # Rattler's errors share no base class.
        print(" ".join(str(error).split())[:300].rstrip("."), flush=True)
        return 1
    return 0


if __name__ == "__main__":
    os._exit(main())  # Rattler's threads may still be running, and can crash an orderly exit.
