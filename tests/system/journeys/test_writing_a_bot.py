"""The code of docs/writing-a-bot.md, as it is printed."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.client import Client
from tests.support.paths import ROOT
from tests.support.system import PERUDO, eventually, operators_environment

GUIDE = (ROOT / "docs/writing-a-bot.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guide_leads_from_nothing_to_the_leaderboard(system, tmp_path):
    (bot, script), (*steps, play) = blocks("python"), blocks("sh")
    (tmp_path / "mine.py").write_text(bot)
    (tmp_path / "once.py").write_text(script)
    person, anyone, log = system.player(), Client(url=system.url), tmp_path / "log"
    cup = person.post("/tournaments", {"name": "Cup", "format": "swiss", "clock": {"game_seconds": 600}})
    command = shlex.join(map(str, PERUDO))
    lines = [f'perudo() {{ {command} "$@"; }}', *steps, f"{shlex.quote(sys.executable)} once.py"]
    link = f"{system.url}/join/{cup['join_code']}"
    lines.append(f"exec {command} {play.removeprefix('perudo').strip()} --tournament {link}")
    environment = operators_environment(SERVER=system.url, no_proxy="*", PYTHONPATH=os.pathsep.join(sys.path))
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"  # For the same `python3`.
    with log.open("w") as output:
        shell = ["bash", "-ec", "\n".join(lines)]
        process = subprocess.Popen(shell, cwd=tmp_path, env=environment, stdout=output, stderr=output)
    try:
        eventually(lambda: process.poll() is not None or "finished in place" in log.read_text(), 120)
        assert process.poll() is None
        [ranked] = eventually(lambda: [row for row in anyone.all("/leaderboard/programs") if row["user"]])
        assert (ranked["user"]["username"], ranked["program"]["owner"]["username"]) == ("counter", "ada")
        assert [row["user"]["username"] for row in person.all(f"/tournaments/{cup['id']}/standings")] == ["counter"]

        game = person.post("/programs/counter/games")
        eventually(lambda: person.get(f"/games/{game['id']}")["status"] == "active")
        process.terminate()
        assert (process.wait(40), anyone.all("/programs")) == (130, [])
    finally:
        process.kill()
        process.wait()
        print(log.read_text())
    assert re.search(r"mine\.py +1 .*The winner is seat [01]", log.read_text(), re.DOTALL)
    assert not re.search("Traceback|stand-in|Cannot", log.read_text())
