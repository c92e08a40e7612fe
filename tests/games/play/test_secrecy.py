"""What a viewer can fetch must not depend on other players' hands or orders, or on the secret behind the dice."""

import logging
from hashlib import sha256
from random import Random
from unittest.mock import patch

import pytest
from django.db import IntegrityError, transaction

from games.models import Game, Hand
from perudo_api.common.logs import RedactingFormatter
from tests.support.client import tagged
from tests.support.match import Match, rigged


def all_that_can_be_fetched(match, viewer):
    turn = Game.objects.get(pk=match.id).turn
    paths = [match.path + part for part in ("", "/events", "/record", "/review", "/orders", "/clock")]
    answers = [viewer.send("GET", path) for path in (*paths, "/games", "/games?mine=true")]
    answers += [match.send(viewer, "99x2", turn=turn), match.send(viewer, "calza", turn=turn + 1)]
    return [(answer.status, answer.content, dict(answer.headers) | {"X-Request-ID": "random"}) for answer in answers]


@pytest.mark.parametrize("preset", ["standard", "boxed"])
def test_through_a_whole_game_nothing_depends_on_another_hand_its_orders_or_the_secret(
    clock, ann, bo, cy, anyone, preset
):
    match, rng = Match(ann, bo, cy, rules={"preset": preset, "dice": 2}), Random(1)
    while (game := Game.objects.get(pk=match.id)).status == "active":
        seat = rng.choice([0, 1, 2, None])
        viewer = anyone if seat is None else match.players[seat]
        seen = all_that_can_be_fetched(match, viewer)
        assert not any(game.secret.hex().encode() in content for _, content, _ in seen)
        # The secret's hash is published on purpose. It is held constant, and nothing else may change with the secret.
        with transaction.atomic(), patch.object(Game, "commitment", sha256(game.secret).hexdigest()):
            for hand in Hand.objects.filter(round__game=game, round__call="").exclude(seat=seat):
                hand.dice = sorted(die % 6 + 1 for die in hand.dice)
                hand.orders = [{"when": {}, "then": {"type": "dudo"}}]
                hand.save()
            Game.objects.filter(pk=game.pk).update(secret=bytes(byte ^ 0xFF for byte in game.secret))
            assert all_that_can_be_fetched(match, viewer) == seen
            transaction.set_rollback(True)
        match.step(rng)
    assert match.view(anyone)["fairness"]["secret"] == game.secret.hex()


def test_what_a_player_can_fetch_depends_on_their_own_hand(ann, bo):
    match = rigged(ann, bo, hands="11111 22222")
    seen = all_that_can_be_fetched(match, ann)
    Hand.objects.filter(seat=0).update(dice=[1, 1, 1, 1, 2])
    tagged.clear()  # The hand was changed with no event, so the ETag is rightly the same.
    assert all_that_can_be_fetched(match, ann) != seen


def test_a_player_who_is_out_sees_no_hand(ann, bo, cy):
    assert rigged(ann, bo, cy).play("resign", cy)["you"]["hand"] == []


def test_a_database_error_is_logged_without_the_hand(ann, bo):
    rigged(ann, bo)
    with pytest.raises(IntegrityError) as failed, transaction.atomic():
        Hand.objects.update(dice=[1, 2, 3, 4, 7])
    record = logging.makeLogRecord({"msg": "It failed", "exc_info": (failed.type, failed.value, None)})
    assert "{1,2,3,4,7}" in str(failed.value)
    assert "hand_of_real_dice" in RedactingFormatter().format(record)
    assert "1,2,3,4" not in RedactingFormatter().format(record)
