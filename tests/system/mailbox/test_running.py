"""`perudo up` with a mailbox and no listener, at a provider that has no plus addresses."""

import subprocess

import httpx

from tests.support.match import Match
from tests.support.postfix import require_postfix
from tests.support.provider import Provider
from tests.support.system import System, eventually

TOKEN = "a-token-for-the-metrics"


def test_replies_and_bounces_come_through_the_mailbox_across_a_lost_connection(tmp_path):
    require_postfix()
    with Provider(plus=False) as provider:
        club, zoe, gone = map(provider.mailbox, ("club", "zoe", "gone"))
        system = System(tmp_path / "data", PERUDO_METRICS_TOKEN=TOKEN, PERUDO_LOG_LEVEL="debug", **club.settings)
        system.smtp_port = None
        with system:
            assert f"the mailbox {club.address}" in system.output()
            assert system.child("mailbox poller")
            assert not system.child("mail listener")
            match = Match(system.player(), seats=2, visibility="private")
            match.players[0].post(f"{match.path}/invitations", {"email": zoe.address})
            invitation = zoe.wait()
            message_id = invitation.headers["Message-ID"]
            assert invitation.headers["Return-Path"] == f"<{club.address}>"

            kick = ["doveadm", "-c", provider.folder / "dovecot.conf", "kick", club.address]
            eventually(lambda: subprocess.run(kick, capture_output=True).returncode == 0)
            zoe.send(invitation.reply("accept", In_Reply_To=message_id))
            eventually(lambda: match.view()["status"] == "active", seconds=25)  # Sooner than a pass is due.

            gone.delete()
            player = system.player(email=gone.address)
            eventually(lambda: [row["status"] for row in player.all("/me/notifications")] == ["bounced"], seconds=25)
            eventually(lambda: [flags for _, flags in club.contents()] == [{"\\Seen", "Perudo"}] * 2)
            metrics = httpx.get(f"{system.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False)
            assert 'role="mailbox"' in metrics.text
            assert 'role="listener"' not in metrics.text
    assert "Traceback" not in system.output()
    assert message_id[1:28] not in system.output()
    assert f'"{club.password}"' not in system.output()
