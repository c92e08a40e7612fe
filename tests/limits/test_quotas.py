"""Limits on how many of a thing there are."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from accounts.models import Block, User
from accounts.tokens import issue_token
from games.admin.timeline import timeline
from games.models import Game, Hand, Report, Round, Search, Seat
from tests.games.moderation.conftest import staff_member
from tests.limits.table import row
from tests.support.match import Match, rigged


def strangers(count):
    names = (f"player{number}" for number in range(count))
    return User.objects.bulk_create(User(username=name, username_key=name, username_looks=name) for name in names)


def assert_a_quota(send, settings):
    """`send(0)` must use the last place in the quota, and `send(1)` must be refused unless limits are off."""
    assert send(0).status < 300
    refused = send(1)
    assert (refused.refusal, "Retry-After" in refused.headers) == ((429, "rate_limited"), True)
    settings.RATE_LIMITS = False
    assert send(1).status < 300


@row("Tokens of a user")
def test_tokens(ann, most):
    for _ in range(most - 1):
        issue_token(user=ann.user)
    assert ann.send("GET", "/me").status == 200
    issue_token(user=ann.user)
    assert (ann.send("GET", "/me").status, ann.user.tokens.count()) == (401, most)


@row("Endpoints of a user")
def test_endpoints(ann, settings, most):
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]

    def add(number):
        return ann.send("POST", "/me/endpoints", {"channel": "webhook", "url": f"http://127.0.0.1/{number}"})

    assert all(add(-number).status == 201 for number in range(1, most))
    assert_a_quota(add, settings)


@row("Blocked players")
def test_blocks(ann, settings, most):
    Block.objects.bulk_create(Block(user=ann.user, blocked=other) for other in strangers(most + 1)[2:])
    assert_a_quota(lambda number: ann.send("PUT", f"/me/blocks/player{number}"), settings)


@row("Open games of a user")
def test_open_games(ann, settings, most):
    first = Game.objects.filter(pk=ann.post("/games")["id"]).values().get()
    del first["id"]
    games = Game.objects.bulk_create(Game(**first | {"join_code": str(number)}) for number in range(most - 2))
    Seat.objects.bulk_create(Seat(game=game, number=0, user=ann.user, dice=5) for game in games)
    assert_a_quota(lambda _: ann.send("POST", "/games"), settings)


@row("Strings of `entropy` in a game")
def test_entropy(ann, bo, cy, most):
    match = Match(ann, seats=3)
    Game.objects.filter(pk=match.id).update(entropy=["x"] * (most - 1))
    assert [player.send("POST", f"{match.path}/join", {"entropy": "y"}).status for player in (bo, cy)] == [200, 400]
    assert len(cy.post(f"{match.path}/join")["fairness"]["entropy"]) == most


@row("Queued moves of a player in a game")
def test_one_player_cannot_fill_the_queue(ann, bo, most):
    match = rigged(ann, bo)
    statuses = [match.send(bo, f"{quantity + 1}x2", turn=0, queued=True).status for quantity in range(most + 1)]
    assert statuses == [202] * most + [429]
    assert match.send(ann, "1x2", queued=True).status == 202


@pytest.fixture
def mod(clock):
    return staff_member("mod")


@row("Reports resolved together")
def test_only_reports_that_were_shown_are_resolved(mod, ann, bo, most):
    Report.objects.bulk_create(Report(reporter=bo.user, subject=ann.user, reason="spam") for _ in range(most + 1))
    case = f"games/reportedplayer/{ann.user.pk}"
    mod.act(case, claim="")
    assert (mod.act(case, outcome="dismiss"), Report.objects.filter(resolved_at=None).count()) == (302, 1)


@row("A report, an appeal or a moderator's reason")
def test_a_reason_and_an_appeal(mod, ann, most):
    path = f"accounts/user/{ann.user.pk}/sanction"
    assert f"at most {most} characters" in mod.act(path, kind="warn", reason="x" * (most + 1))
    assert mod.act(path, kind="warn", reason="x" * most) == 302
    appeal = f"/me/sanctions/{ann.all('/me/sanctions')[0]['id']}/appeal"
    assert [ann.send("POST", appeal, {"text": "x" * n}).status for n in (most + 1, most)] == [400, 200]


@row("A CSV export")
def test_an_export(mod, most):
    def export():
        chosen = {"action": "export", "select_across": 1, "index": 0, "_selected_action": mod.user.pk}
        return mod.browser.post("/admin/accounts/user/", chosen)

    with connection.cursor() as cursor:  # Creating this many through the ORM would take seconds.
        names = "jsonb_build_object('id', gen_random_uuid(), 'username', n, 'username_key', n, 'username_looks', n)"
        copies = f"accounts_user u, generate_series(2, %s) n, jsonb_populate_record(u, {names}) copy"
        cursor.execute(f"INSERT INTO accounts_user SELECT copy.* FROM {copies}", [most])
    assert export().content.count(b"\n") == 1 + most
    strangers(1)
    assert export().status_code == 302


@row("Removed players barred from a lobby")
def test_removed_players(ann, bo, cy, most):
    match = Match(ann, bo, cy, seats=4)
    ann.ok("POST", f"{match.path}/remove", {"seat": 1})
    Game.objects.filter(pk=match.id).update(turned_away=[bo.user.pk, *(uuid4() for _ in range(most - 1))])
    assert bo.send("POST", f"{match.path}/join").status >= 400
    ann.ok("POST", f"{match.path}/remove", {"seat": 1})
    assert (bo.send("POST", f"{match.path}/join").status, len(Game.objects.get().turned_away)) == (200, most)


@row("Searches that matchmaking compares at once")
def test_searches(clock, ann, bo, most):
    now = timezone.now()
    wanted = {"speed": "daily", "rated": False, "created_at": now - timedelta(1), "expires_at": now + timedelta(1)}
    unmatchable = strangers(most - 1)
    Search.objects.bulk_create(
        Search(user=user, seats=2, rating=10**6 * number, **wanted) for number, user in enumerate(unmatchable, 1)
    )
    for player in (ann, bo):
        assert player.ok("PUT", "/me/matchmaking", {"seats": 2, "rated": False})["game"] is None
    Search.objects.filter(user=unmatchable[0]).delete()
    assert bo.ok("PUT", "/me/matchmaking", {"seats": 2, "rated": False})["game"]


@row("Past rounds on a game's dashboard page")
def test_rounds_shown(ann, bo, most):
    match = rigged(ann, bo)
    match.play("1x2 dudo")
    ended = Round.objects.filter(number=1).values().get()
    del ended["id"]
    Round.objects.filter(number=2).update(number=most + 2)
    hands = list(Hand.objects.filter(round__number=1))
    for numbers, oldest in [(range(2, most + 1), 1), ([most + 1], 2)]:
        rounds = Round.objects.bulk_create(Round(**ended | {"number": number}) for number in numbers)
        Hand.objects.bulk_create(Hand(round=one, seat=hand.seat, dice=hand.dice) for one in rounds for hand in hands)
        shown = timeline(Game.objects.get())["rounds"]
        assert (len(shown), shown[-1]["number"]) == (most, oldest)
