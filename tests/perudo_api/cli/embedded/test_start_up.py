"""Choosing the Postgres binaries at start-up."""

from perudo_api.cli.embedded import binaries
from perudo_api.cli.embedded.postgres import Postgres
from perudo_api.common.data_folder import DataFolder


def test_a_folder_gets_the_postgres_that_wrote_it(tmp_path, monkeypatch):
    programs = tmp_path / "bin"
    monkeypatch.setattr(binaries, "fetch", lambda package, major: programs / f"{package}-{major}")
    monkeypatch.setattr(binaries, "_major", lambda program, **account: 99 if programs in program.parents else 15)
    folder = DataFolder(tmp_path)
    folder.cluster.mkdir(parents=True)
    (folder.cluster / "PG_VERSION").write_text("99\n")
    assert Postgres(folder).programs == programs / "postgresql-99"
