import pytest

from accounts.models import IdempotencyKey
from accounts.tasks import delete_expired_rows
from games.models import Game
from tests.support.match import DAY


def create(player, key="k1", **body):
    return player.send("POST", "/games", body, Idempotency_Key=key)


def test_the_same_key_and_body_get_the_first_answer(ann):
    first, again = create(ann, name="a", seats=3), create(ann, '"k1"', seats=3, name="a")
    assert (again.status, again.content, again.headers["Location"]) == (201, first.content, first.headers["Location"])
    assert Game.objects.count() == 1


def test_another_request_cannot_reuse_a_key(ann):
    game = create(ann).json
    assert create(ann, name="b").refusal == (422, "key_reused")
    assert ann.send("POST", f"/games/{game['id']}/leave", Idempotency_Key="k1").refusal == (422, "key_reused")


def test_keys_are_scoped_to_a_user(ann, bo):
    assert create(ann).json["id"] != create(bo).json["id"]


def test_a_refusal_does_not_use_the_key_up(ann):
    assert (create(ann, seats=99).status, create(ann, seats=9).status) == (400, 201)


def test_a_key_lasts_a_day(clock, ann):
    first = create(ann).json["id"]
    create(ann, "k2")
    clock.skip(DAY - 1)
    assert create(ann).json["id"] == first
    clock.skip(2)
    assert create(ann).json["id"] != first
    delete_expired_rows()
    assert [row.key for row in IdempotencyKey.objects.all()] == ["k1"]


@pytest.mark.parametrize(("key", "status"), [("k" * 255, 201), ("k" * 256, 400), ("", 400), ("é", 400)])
def test_the_form_of_a_key(ann, key, status):
    assert create(ann, key).status == status
