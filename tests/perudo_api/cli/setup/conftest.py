import io
from contextlib import nullcontext

import pytest

from perudo_api.cli.main import main


@pytest.fixture
def setup(data_folder, monkeypatch, capsys):
    """Run `perudo setup` on the test's database, with these lines as its input. Return its status and output."""
    monkeypatch.setattr("perudo_api.cli.setup.open_site", lambda *_: nullcontext())
    monkeypatch.setattr("perudo_api.cli.embedded.migrate.main", lambda options: None)

    def run(*arguments, lines=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\r\n" for line in lines)))
        return main(["setup", *arguments]), "".join(capsys.readouterr())

    return run
