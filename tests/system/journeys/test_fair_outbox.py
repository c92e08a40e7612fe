"""A real outbox worker, with users whose endpoints are slow and whose addresses fail."""

import time

import pytest

from tests.perudo_api.outbox.push.receiver import Answer, Receiver
from tests.support.mail import MailServer
from tests.support.match import Match
from tests.support.system import System, eventually


class SlowReceiver(Receiver):
    def respond(self, request):
        if request.path.startswith("/slow"):
            time.sleep(2.7)
        return Answer()


@pytest.fixture
def relay():
    server = MailServer().start()
    yield server
    server.stop()


def with_address(system, relay, address):
    player = system.player(email=address)
    [mail] = eventually(lambda: relay.to(address))
    player.post("/email/verify", {"token": mail.link("verify").rpartition("/")[2]})
    return player


def with_slow_webhooks(system, receiver, *, games):
    player = system.player()
    for number in range(10):
        player.post("/me/endpoints", {"channel": "webhook", "url": f"{receiver.url}/slow/{number}"})
    for _ in range(games):
        match = Match(player, bots=["easy"], visibility="private")
        eventually(lambda match=match: match.send(player, "resign").status == 201)
    return player


def turn_of(player, other, **settings):
    match = Match(player, other, **settings)
    if match.mover is other:
        match.play("1x2")
    return match


def statuses(player, kind):
    return [row["status"] for row in player.all("/me/notifications") if row["kind"] == kind]


def test_nobody_earns_time_or_delays_others_with_their_own_endpoints_and_addresses(tmp_path, relay):
    settings = {"PERUDO_EMAIL_URL": f"smtp://127.0.0.1:{relay.port}", "PERUDO_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1"}
    with SlowReceiver() as receiver, System(tmp_path / "data", **settings) as system:
        host, other = system.player(), system.player()
        prompt, greylisted, rejected = (with_address(system, relay, f"{name}@example.org") for name in "abc")
        prompt.post("/me/endpoints", {"channel": "webhook", "url": f"{receiver.url}/prompt"})
        relay.refusals |= {"b@example.org": "450 4.2.0 Try later", ("DATA", "c@example.org"): "554 Rejected"}
        refused = [turn_of(player, other) for player in (greylisted, rejected)]
        slow = [with_slow_webhooks(system, receiver, games=games) for games in (20, 2, 2, 2, 2)]
        fast_game = turn_of(slow[0], other, clock={"turn_seconds": 5, "on_timeout": "forfeit"})

        lobby = Match(host, seats=12, visibility="private")
        for number in range(11):
            relay.refusals[address := f"guest{number}@example.org"] = "hang"
            host.post(f"{lobby.path}/invitations", {"email": address})
        seen = len(receiver.requests)
        turn_of(prompt, other)
        eventually(lambda: statuses(prompt, "turn") == ["sent", "sent"])
        # Each was sent ahead of the backlog, and before the relay's first hang had timed out.
        assert [request.path for request in receiver.requests[seen:]].index("/prompt") < 8
        assert relay.hangs <= 1

        eventually(lambda: fast_game.view()["status"] == "finished")
        assert "pending" in statuses(slow[0], "game_over")
        for match in refused:
            player = match.players[0]
            assert statuses(player, "turn") == ["pending"]
            player.ok("PUT", "/me/vacation", {"days": 1})  # This makes the server work out the deadline again.
            stops = player.all(f"{match.path}/clock")[0]["stops"]
            assert "notification_outage" not in {stop["reason"] for stop in stops}
        relay.stop()  # Ends the hang, so that the worker can exit.
