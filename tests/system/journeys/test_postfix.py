"""Perudo behind a real Postfix."""

from tests.support.match import Match
from tests.support.system import eventually


def test_mail_goes_out_comes_back_and_bounces(postfix, tmp_path):
    zoe = postfix.mailbox("zoe")
    with postfix.system(tmp_path / "data") as system:
        match = Match(system.player(), seats=2, visibility="private")
        match.players[0].post(f"{match.path}/invitations", {"email": zoe.address})
        zoe.send(zoe.wait().reply("accept"))
        zoe.wait()
        assert match.view()["status"] == "active"
        zoe.delete()
        match.play("resign", match.players[0])
        eventually(lambda: "dsn=5.1.1, status=bounced" in postfix.log())
        eventually(lambda: postfix.log().count("250 2.0.0 Stored.") >= 2)
    assert "Traceback" not in system.output()
