"""Perudo behind a real Postfix, which pipes mail to it as docs/mail-setup.md describes."""

import pwd
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from perudo_api.cli.embedded.binaries import cache_folder
from tests.support.match import Match
from tests.support.paths import ROOT
from tests.support.postfix import Postfix, require_postfix
from tests.support.system import eventually
from tests.support.unprivileged import install_perudo

USER = "daemon"  # Postfix refuses to pipe as root.


@pytest.fixture
def home(monkeypatch):
    """A folder of USER's, with a `perudo` command. A System runs as that user."""
    require_postfix()
    with tempfile.TemporaryDirectory(prefix="piped-") as name:
        shutil.chown(name, USER)
        as_user = ["setpriv", f"--reuid={USER}", f"--regid={pwd.getpwnam(USER).pw_gid}", "--clear-groups"]
        monkeypatch.setattr("tests.support.system.PERUDO", [*as_user, install_perudo(Path(name))])
        monkeypatch.setattr("tests.support.system.System.template", None)  # It belongs to root.
        yield Path(name)


def documented_pipe(home):
    service = re.search(r"# master\.cf\n(.*?)```", (ROOT / "docs/mail-setup.md").read_text(), re.DOTALL)[1]
    return (
        service.replace("user=perudo", f"user={USER}").replace("/opt/perudo/bin", f"{home}").replace("/etc", f"{home}")
    )


def test_a_reply_waits_for_the_settings_and_is_played_and_a_bounce_stops_mail(home):
    with (
        Postfix(documented_pipe(home)) as postfix,
        postfix.system(home / "data", PERUDO_CACHE_DIR=str(cache_folder()), HOME=str(home)) as system,
    ):
        zoe, host = postfix.mailbox("zoe"), postfix.mailbox("host")
        match = Match(system.player(), seats=2, visibility="private")
        match.players[0].post(f"{match.path}/invitations", {"email": zoe.address})
        zoe.send(zoe.wait().reply("accept"))
        eventually(lambda: re.search("status=deferred .*Cannot read", postfix.log()))
        settings = system.settings | {"PERUDO_DATA_DIR": system.folder}
        (home / "draft").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        (home / "draft").rename(home / "perudo.env")
        eventually(lambda: match.view()["status"] == "active")

        host.delete()
        player = system.player(email=host.address)
        eventually(lambda: "status=bounced" in postfix.log())
        eventually(lambda: [row["status"] for row in player.all("/me/notifications")] == ["bounced"])
        assert "status 5.1.1" in player.all("/me/notifications")[0]["detail"]
    assert "Traceback" not in system.output()
