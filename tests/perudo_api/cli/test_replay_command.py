import json

import pytest

from perudo_api.cli import replay
from perudo_api.cli.main import main
from tests.support.paths import DATA

EXAMPLE = DATA / "records" / "5-jonti.json"


def test_it_describes_the_game_in_words(capsys):
    assert main(["replay", str(EXAMPLE)]) == 0
    assert "Ann calls calza (Jonti).\n  The table shows 4×6, with aces. Ann is right" in capsys.readouterr().out


def test_each_file_gets_a_line_and_any_fault_fails_the_command(tmp_path, capsys):
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_text(EXAMPLE.read_text()[:50])
    (tmp_path / "huge").write_bytes(b" " * (replay.MAX_FILE_BYTES + 1))
    files = [*(tmp_path / name for name in ("missing", "empty", "cut", "huge")), EXAMPLE]
    assert main(["replay", "--json", *map(str, files)]) == 1
    *faults, sound = (json.loads(line) for line in capsys.readouterr().out.splitlines())
    assert sound == json.loads(EXAMPLE.read_text())["expect"]
    for fault, words in zip(faults, ["No such file", "is empty", "not JSON", "over 16 MiB"], strict=True):
        assert (fault["error"]["code"], words in fault["error"]["detail"]) == ("invalid", True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_as_windows_saves_it(tmp_path, capsys, encoding):
    (tmp_path / "game").write_text(EXAMPLE.read_text().upper().replace("NULL", "null"), encoding, newline="\r\n")
    main(["replay", "--json", str(tmp_path / "game")])
    assert json.loads(capsys.readouterr().out) == json.loads(EXAMPLE.read_text())["expect"]


def test_control_characters_in_a_name_are_escaped(tmp_path, capsys):
    (tmp_path / "game").write_text(EXAMPLE.read_text().replace('"Ann"', r'"A\u001b[2J\nBo wins."'))
    main(["replay", str(tmp_path / "game")])
    assert r"A\x1b[2J\nBo wins. bids 3×6." in capsys.readouterr().out
