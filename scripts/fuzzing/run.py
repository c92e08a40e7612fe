"""Fuzz our own parsers. An input that breaks a property, or is slow or large to read, is saved and ends the run."""

import argparse
import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
WORK = ROOT / ".venv" / "fuzz"  # The corpus grows from run to run.
LONGEST_INPUT = {"typed_move": 300, "terminal_move": 60, "reply": 8000, "json_text": 600, "record": 3000}
_SOURCES = {
    "typed_move": ["games/mail/parse/*.py"],
    "terminal_move": ["perudo_api/cli/terminal/session.py"],
    "reply": ["games/mail/parse/*.py"],
    "json_text": [],
    "record": ["games/engine/*.py"],
}
_TYPED = ["3x4", "Dudo, Bo!", "Hi!\nI bid two sixes.", "calzon 1 ace", "dudo if 6 or more; calza if 4x5", "три двойки"]
_SIGNS = ["\n", "\n\n", "\r\n", "> ", "×", "…", "\u0301", "\ufeff", "\\ud800", "\\u0000", "1e999", "null", "true"]


def seeds(target: str) -> list[bytes]:
    if target == "reply":
        return [path.read_bytes() for path in sorted(ROOT.glob("tests/data/mail/*.eml"))]
    if target.endswith("move"):
        return [text.encode() for text in _TYPED]
    records = (json.loads(path.read_bytes()) for path in sorted(ROOT.glob("tests/data/records/*.json")))
    return [json.dumps(record | {"about": "é", "expect": 0}, separators=(",", ":")).encode() for record in records]


def dictionary(target: str) -> str:
    """Regular expressions give no coverage feedback, so the fuzzer gets the words in the parser's string literals."""
    text = "".join(path.read_text() for pattern in _SOURCES[target] for path in ROOT.glob(pattern))
    strings = " ".join(re.findall(r'"([^"\n]+)"', re.sub(r'(?s)""".*?"""|\\[a-zA-Z]', " ", text)))
    words = set(re.findall(r"\w[\w/-]{1,25}", strings))
    spaced = {f" {word} " for word in words if target.endswith("move")}
    entries = sorted(words | spaced | set(_SIGNS))
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in entry.encode()) + '"\n' for entry in entries)


def fuzz(target: str, seconds: int) -> None:
    """Fuzz one target. This never returns, since libFuzzer exits the process."""
    corpus = WORK / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    (WORK / "words").write_text(dictionary(target))
    atheris = import_module("atheris")
    with atheris.instrument_imports(include=["games", "perudo_api"]):
        properties = import_module("scripts.fuzzing.properties")
    options = f"-max_total_time={seconds} -max_len={LONGEST_INPUT[target]} -timeout=20 -rss_limit_mb=1024 -verbosity=0"
    paths = [f"-dict={WORK / 'words'}", f"-artifact_prefix={WORK / target}-", str(corpus)]
    atheris.Setup([target, *options.split(), "-print_final_stats=1", *paths], properties.with_time_limit(target))
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(LONGEST_INPUT)} (all)")
    parser.add_argument("--seconds", type=int, default=60, help="for each target (60)")
    args = parser.parse_args()
    if unknown := set(args.targets) - set(LONGEST_INPUT):
        parser.error(f"There is no target {min(unknown)}. The targets are: {', '.join(LONGEST_INPUT)}.")
    if not 1 <= args.seconds <= 86_400:
        parser.error("Give --seconds from 1 to 86400.")
    if len(args.targets) == 1:
        fuzz(args.targets[0], args.seconds)
    for target in args.targets or LONGEST_INPUT:
        print(f"== {target}", flush=True)
        if subprocess.call([sys.executable, "-m", "scripts.fuzzing.run", f"--seconds={args.seconds}", target]):
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
