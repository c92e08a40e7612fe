"""From an empty folder to a finished game, on a closed site that has only an ordinary mailbox."""

import os
import pty
import select
import subprocess

import httpx

from perudo_api.common.mailbox.servers import plus_address
from tests.support.client import PASSWORD
from tests.support.mail import new_mail
from tests.support.system import PERUDO, System, eventually, operators_environment, perudo
from tests.system.journeys.test_life_by_mail import headed, play_out


def at_a_terminal(arguments, dialogue, **settings):
    """Type each answer when its question is on the screen. Return the exit status, and all that was shown."""
    terminal, device = pty.openpty()
    command, screen = ["setsid", "--ctty", "--wait", *PERUDO, *map(str, arguments)], bytearray()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], device)

    def shown():
        while select.select([terminal], [], [], 0.02)[0]:
            screen.extend(os.read(terminal, 4096))
        return screen

    with subprocess.Popen(command, env=operators_environment(**settings), **streams) as process:
        try:
            seen = 0
            for question, answer in dialogue:
                eventually(lambda q=question, at=seen: q.encode() in shown()[at:] and screen.endswith(b": "), 240)
                seen = len(screen)
                os.write(terminal, f"{answer}\n".encode())
            process.wait(60)
            return process.returncode, shown().decode()
        finally:
            process.kill()
            print(screen.decode())
            os.close(terminal)
            os.close(device)


def submit(browser, path, **fields):
    browser.get(path)
    assert browser.post(path, data=fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}).status_code == 302


def listening_ports(system):
    sockets = [found for process in system.processes() for found in process.net_connections("tcp")]
    return {found.laddr.port for found in sockets if found.status == "LISTEN"}


def crawl_as_a_stranger(system, member):
    """`member` is a token, which is used only to find the game and its players."""
    with httpx.Client(base_url=system.url, trust_env=False) as client:
        [game] = client.get("/api/v1/games?mine=true", headers={"Authorization": f"Bearer {member}"}).json()["results"]
        names = [player["user"]["username"] for player in game["players"]]
        routes = [f"/games/{game['id']}{end}" for end in ("", "/events", "/stream", "/record", "/chat")]
        routes += [f"/users/{name}{end}" for name in (*names, "nobody") for end in ("", "/games")]
        routes += ["/games", "/lobby", "/leaderboard", "/clubs", "/tournaments", "/programs"]
        pages = ["/", "/lobby", f"/games/{game['id']}", "/api/v1/site", "/robots.txt", "/admin/login/"]
        refused, shown = [client.get(f"/api/v1{route}") for route in routes], [client.get(page) for page in pages]
    assert {answer.status_code for answer in refused} == {401}
    assert {answer.status_code for answer in shown} == {200}
    assert [(answer.url, name) for answer in refused + shown for name in names if name in answer.text] == []


def test_a_club_sets_up_a_closed_site_and_two_invited_people_play_by_mail(provider, club, tmp_path):
    system = System(tmp_path / "data", **provider.trust)
    system.smtp_port = None
    where = ["--data-dir", system.folder]
    dialogue = [
        ("name [Perudo]", "Friday Dice"),
        ("Its address", system.url),
        ("Registration", "invite"),
        ("mailbox's address", club.address),
        ("IMAP server", f"127.0.0.1:{provider.imaps_port}"),
        ("SMTP server", f"127.0.0.1:{provider.submission_port}"),
        ("sign in with", ""),
        ("Its password", "a wrong guess"),
        ("refuses the name or the password", ""),
        *[(question, "") for question in ("IMAP server", "SMTP server", "sign in with")],
        ("Its password", club.password),
        ("username", "boss"),
        ("mail address", ""),
        ("Their password", PASSWORD),
        ("again", PASSWORD),
    ]
    status, screen = at_a_terminal(["setup", *where], dialogue, **provider.trust)
    assert status == 0
    assert not [password for password in ("a wrong guess", club.password, PASSWORD) if password in screen]
    assert not club.contents()
    saved = (system.folder / "settings.env").read_text()
    assert perudo("setup", *where, "--no-input").returncode == 0
    assert (system.folder / "settings.env").read_text() == saved

    players = ann, bo = provider.mailbox("annie"), provider.mailbox("boris")
    with system, httpx.Client(base_url=system.url, trust_env=False) as browser:
        assert listening_ports(system) == {system.port}
        stranger = browser.post("/api/v1/accounts", json={"username": "stranger", "password": PASSWORD})
        assert stranger.status_code == 403
        submit(browser, "/admin/login/", username="boss", password=PASSWORD)
        submit(browser, "/admin/site/invitations/mail/", text=f"{ann.address}, {bo.address}", language="en")
        for player in players:
            link = player.wait(headed("You are invited to Friday Dice")).link("invite")
            account = {"username": player.name, "password": PASSWORD, "invitation": link}
            token = browser.post("/api/v1/accounts", json=account).raise_for_status().json()["token"]

        ann.send(new_mail(ann.address, plus_address(club.address, "play"), f"New game with {bo.address}, 1 die"))
        ann.send(ann.wait(headed("Please confirm")).reply("yes"))
        bo.send(bo.wait(headed("annie invites you")).reply("accept"))
        results = play_out(players, [])
        assert [mail.headline for mail in results.values()].count("You won!") == 1
        crawl_as_a_stranger(system, token)

        doctor = perudo("doctor", *where, **provider.trust)
        assert doctor.returncode == 0, doctor.stdout
        assert f"opens the mailbox {club.address}" in doctor.stdout
        assert "The mailbox was last read" in doctor.stdout
    assert "Traceback" not in system.output()
