"""Deleting an account in the middle of every write that refers to it, and the other way round."""

from contextlib import suppress
from functools import partial
from itertools import count

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction
from django.db.models import Count, F, Q

from accounts.late_writes import foreign_keys, install_triggers
from accounts.models import User
from games.models import Game, Seat
from games.models.game import OPEN
from games.players.deletion import delete_account, finish_pending_deletions, is_deleted
from perudo_api.outbox.models import Notification
from tests.races.deletion_cases import CASES, Scene
from tests.support.match import rigged

# Before each statement that locks or writes, and so after each read that could be out of date by then.
WRITE_STAGES = r"COMMIT|INSERT|UPDATE|DELETE|WITH|.* FOR (NO KEY |KEY )?(UPDATE|SHARE)"
# Just before the account is closed, while its data is being removed, and just before its row is deleted.
DELETION_STAGES = [(0, "COMMIT"), (1, "COMMIT"), (0, 'DELETE FROM "accounts_user" ')]


def label(key):
    return f"{key.model._meta.label}.{key.name}"


def references(keys):
    return [key.model.objects.exclude(**{key.name: None}).count() for key in foreign_keys() if label(key) in keys]


def tables_that_mention(name):
    tables = {model._meta.db_table for model in apps.get_models()}
    found = [f"SELECT '{table}' FROM {table} t WHERE t::text ~ %(name)s" for table in tables]
    with connection.cursor() as cursor:
        cursor.execute(" UNION ".join(found), {"name": f"{name}|{name.encode().hex()}"})
        return cursor.fetchall()


def check_the_end(scene, case, result):
    finish_pending_deletions()
    assert is_deleted(scene.zoe.user)
    assert not Seat.objects.filter(user=None, bot="", out="", game__status__in=OPEN).exists()
    for_someone = Q(invitations__state="pending") & (
        Q(invitations__user__isnull=False) | Q(invitations__address__gt="")
    )
    assert not Game.objects.annotate(held=Count("pk", filter=for_someone)).exclude(held_seats=F("held")).exists()
    with suppress(StopIteration):
        case.send(result)


def test_every_foreign_key_to_an_account_has_a_case():
    direct = {label(rel.field) for rel in User._meta.get_fields(include_hidden=True) if rel.auto_created}
    guarded = {label(key) for key in foreign_keys()}
    assert direct - guarded == {"games.AuditEntry.actor"}  # It has no constraint, and outlives the account.
    assert guarded == {key for _, keys in CASES.values() for key in keys}


@pytest.mark.parametrize("name", CASES)
def test_a_write_and_a_deletion(interleaver, settings, caplog, name):
    settings.RATE_LIMITS = False
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    prepare, keys = CASES[name]

    def start():
        scene = Scene()
        case = prepare(scene)
        return scene, case, next(case), partial(delete_account, scene.zoe.user)

    for statement in count():
        scene, case, write, delete = start()
        before = references(keys)
        if not (results := interleaver.run(write, delete, before=statement, only=WRITE_STAGES)):
            break
        check_the_end(scene, case, results[0])
    assert all(now > then for now, then in zip(references(keys), before, strict=True)), "It does not write its keys."
    delete()
    finish_pending_deletions()

    for before, only in DELETION_STAGES:
        scene, case, write, delete = start()
        check_the_end(scene, case, interleaver.run(delete, write, before=before, only=only)[1])
    assert tables_that_mention("zenobia") == []
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


def test_the_deletion_gives_way_where_it_would_deadlock(interleaver):
    """The writer holds a row that the deletion needs, and then waits for the user's row, which the deletion holds."""
    scene = Scene()
    match = scene.finished_game()

    def write():
        with transaction.atomic():
            Seat.objects.filter(game=match.id).update(timeouts=1)
            Notification.objects.create(user=scene.zoe.user, kind="turn", channel="mail")

    assert interleaver.run(partial(delete_account, scene.zoe.user), write, before=0, only='UPDATE "games_seat"')
    finish_pending_deletions()
    assert (is_deleted(scene.zoe.user), Seat.objects.filter(timeouts=1).count()) == (True, 2)


def test_a_move_outlasts_the_removal_of_the_endpoint_that_it_notifies(interleaver, ann, bo):
    endpoint = bo.post("/me/endpoints", {"channel": "webhook", "url": "https://example.org/"})
    move = partial(rigged(ann, bo).send, ann, "1x2", turn=0)
    moved, _ = interleaver.run(
        move, partial(bo.ok, "DELETE", f"/me/endpoints/{endpoint['id']}"), before=0, only="WITH RECURSIVE"
    )
    assert moved.status == 201


def test_saving_a_deleted_user_does_not_bring_them_back(ann):
    delete_account(ann.user)
    with pytest.raises(DatabaseError), transaction.atomic():
        ann.user.save()
    assert is_deleted(ann.user)


def test_triggers_that_are_up_to_date_are_left_alone(db, django_assert_num_queries):
    with django_assert_num_queries(2):
        install_triggers(using="default")
