"""Mail on the real system, through real SMTP sockets."""

import re
import smtplib

import pytest

from tests.support.mail import Mail, MailServer
from tests.support.match import Match
from tests.support.system import System, eventually, perudo


def in_folder(system, address):
    mails = (Mail(path.read_bytes()) for path in sorted((system.folder / "mail").glob("*.eml")))
    return [mail for mail in mails if mail.to == address]


def smtp(system):
    return smtplib.SMTP("127.0.0.1", system.smtp_port, local_hostname="test", timeout=30)


def send(system, mail, words):
    with smtp(system) as connection:
        connection.sendmail(mail.to, [mail.reply_to], mail.reply(words))


def invited(system, address, **settings):
    match = Match(system.player(), seats=2, visibility="private", **settings)
    match.players[0].post(f"{match.path}/invitations", {"email": address})
    return match, eventually(lambda: in_folder(system, address))[0]


@pytest.mark.wheel
def test_an_invited_stranger_plays_a_whole_game_from_an_inbox(system):
    address = "stranger@example.org"
    match, invitation = invited(system, address, rules={"dice": 3})
    send(system, invitation, "Yes!")
    answered = []

    def unanswered():
        mails = in_folder(system, address)
        return [mail for mail in mails if mail.headline == "It is your turn" and mail.reply_to not in answered]

    while (game := match.view())["status"] == "active":
        if game["round"]["to_move"] == 0:
            match.play("dudo" if game["round"]["bids"] else "1x2")
        else:  # The stranger knows only what the mail says.
            [mail] = eventually(unanswered)
            answered.append(mail.reply_to)
            send(system, mail, "Doodoo!" if "“doodoo”" in mail.text else re.search("“(.x.)”", mail.text)[1])
    assert len(answered) >= 3
    assert match.events("player_timed_out") == []
    eventually(lambda: any("Places:" in mail.text for mail in in_folder(system, address)))


def test_the_listener_relays_nothing_and_accepts_ten_mebibytes(system):
    match, invitation = invited(system, "large@example.org")
    line = b"x" * 4094 + b"\r\n"
    with smtp(system) as connection:
        for recipient in ("someone@example.org", "play-0000000000000000000000@perudo.localhost"):
            with pytest.raises(smtplib.SMTPRecipientsRefused, match="550"):
                connection.sendmail(invitation.to, [recipient], invitation.reply("accept"))
        connection.mail(invitation.to)  # With no SIZE, so that the limit is only hit during DATA.
        connection.rcpt(invitation.reply_to)
        assert connection.data(invitation.reply("accept") + line * 2560)[0] == 552
        assert match.view()["status"] == "waiting"
        connection.sendmail(invitation.to, [invitation.reply_to], invitation.reply("accept") + (b">" + line) * 2550)
    assert match.view()["status"] == "active"


def test_a_mail_server_can_pipe_a_reply_in(system):
    match, invitation = invited(system, "piped@example.org")
    command = ("manage", "--data-dir", system.folder, "ingest_mail")
    assert perudo(*command, stdin="To: nobody@example.org\n\naccept").returncode == 67
    assert perudo(*command, stdin=invitation.reply("accept").decode()).returncode == 0
    assert match.view()["status"] == "active"


def test_with_the_mail_server_down_for_a_while_every_current_mail_arrives_afterwards(tmp_path):
    server, address = MailServer().start(), "dee@example.org"
    try:
        with System(tmp_path / "data", PERUDO_EMAIL_URL=f"smtp://127.0.0.1:{server.port}") as system:
            dee, other = system.player(email=address), system.player()
            [verification] = eventually(lambda: server.to(address))
            dee.post("/email/verify", {"token": verification.link("verify").removeprefix(f"{system.url}/verify/")})
            server.stop()
            matches = [Match(dee, other, name=name) for name in ("waits", "moves on", "ends")]
            for match in matches:
                if match.mover is other:
                    match.play("1x2")
            eventually(
                lambda: (
                    [notification["attempts"] >= 2 for notification in dee.all("/me/notifications")].count(True) == 3
                )
            )
            matches[1].play("2x2")
            matches[2].play("resign", other)
            server.start()
            eventually(
                lambda: all(notification["status"] != "pending" for notification in dee.all("/me/notifications"))
            )
            arrived = [(mail.headers["Subject"], mail.headline) for mail in server.to(address)[1:]]
            assert sorted(arrived) == [("Perudo: ends", "You won!"), ("Perudo: waits", "It is your turn")]
            eventually(lambda: matches[0].events("deadline_changed"))
    finally:
        server.stop()
