"""The short way to Postgres must give what the ORM gives."""

import asyncio
import select
import threading
from datetime import date, time, timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from django.contrib.postgres.fields import ArrayField
from django.db import DataError, OperationalError, connection, connections, models, transaction
from django.test.utils import isolate_apps
from django.utils import timezone

from accounts.models import Token, User
from games.models import Bid, ChatMessage, Event, Game, Hand, Round, Seat, StoredMove
from perudo_api.common.database.reading import build, new_row, run, run_for_json
from perudo_api.common.database.statements import MOST_PREPARED, Query
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT
from perudo_api.common.database.writing import ConditionFailed, store
from perudo_api.common.problems import Problem
from perudo_api.outbox.models import Notification
from perudo_api.server import thread_pool
from tests.support.match import rigged

AWKWARD = '\'; --%s \\x00 "{a,b}" ё 🎲'


def columns(row):
    values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return {name: (value, type(value), getattr(value, "tzinfo", None)) for name, value in values.items()}


def test_rows_are_read_as_the_orm_reads_them(dee, eve):
    match = rigged(dee, eve, name=AWKWARD, clock={"nudges": [0.000001, 0.5]})
    match.play("1x2 dudo 1x3")
    dee.post(f"{match.path}/chat", {"text": AWKWARD})
    User.objects.update(quiet_start=time(22, 30), quiet_end=time(7), suspended_until=timezone.now())
    Game.objects.update(turned_away=[uuid4()], entropy=[AWKWARD, "NULL"], rematch=uuid4())
    for model in (User, Token, Game, Seat, Round, Hand, Bid, Event, StoredMove, ChatMessage, Notification):
        found = run_for_json(f"SELECT to_json(t)::text FROM {model._meta.db_table} t ORDER BY id")
        assert found
        assert [columns(build(model, row)) for row in found] == [columns(row) for row in model.objects.order_by("id")]


def test_rows_are_stored_as_they_are_and_get_their_keys(ann, bo):
    game = Game.objects.get(pk=rigged(ann, bo).id)
    game.name, game.entropy, game.secret, game.turned_away = AWKWARD, [AWKWARD, ""], bytes(range(32)), [uuid4()]
    game.pause_until, game.roll_off = timezone.now(), [[1, None]]
    events = [Event(game=game, seq=seq, type="test", at=timezone.now(), data={AWKWARD: None}) for seq in (91, 90)]
    store(changed=[(game, ("name", "entropy", "secret", "turned_away", "pause_until", "roll_off"))], new=events)
    for row in (game, *events):
        assert columns(type(row).objects.get(pk=row.pk)) == columns(row)


@pytest.mark.parametrize("model", [Bid, Event, Hand, Notification, Round, StoredMove])
def test_a_new_row_is_what_its_constructor_makes(model):
    given = {"game": Game()} if model in (Event, Round, StoredMove) else {"id": None}
    ours, theirs = new_row(model, **given), model(**given)
    made_each_time = {"id", "created_at", "ready_at", "due_at"}
    assert {name for name in columns(theirs) if columns(ours)[name] != columns(theirs)[name]} <= made_each_time
    assert (ours._state.adding, ours._state.fields_cache) == (True, theirs._state.fields_cache)
    assert vars(ours).keys() == vars(theirs).keys()
    with pytest.raises(TypeError, match="no field colour"):
        new_row(model, colour="red")


def test_new_rows_refer_to_each_other_in_any_order_unless_the_condition_fails(ann, bo):
    game = Game.objects.get(pk=rigged(ann, bo).id)

    def store_if(holds):
        playing, same = Round.objects.get(), {"game": game, "opener": 0, "dice": [1, 1], "palifico_spent": []}
        ending = {"call": "void", "void_reason": "resigned", "loser": 0, "dice_after": [0, 1]}
        vars(playing).update(ending)
        rounds = [
            Round(number=number, palifico=False, palifico_due=False, **same, **more)
            for number, more in ((2, ending), (3, {}))
        ]
        hands = [Hand(round=row, seat=0, dice=[row.number]) for row in reversed(rounds)]
        condition = Query("SELECT WHERE %s::boolean", (holds,))
        store(changed=[(playing, tuple(ending))], new=[*hands, *rounds], condition=condition)
        return hands

    with pytest.raises(ConditionFailed):
        store_if(False)
    assert (Round.objects.get().call, Hand.objects.count()) == ("", 2)
    for hand in store_if(True):
        assert Hand.objects.filter(pk=hand.pk, round=hand.round_id, round__number=hand.dice[0]).exists()


def test_only_our_own_statements_are_prepared(db):
    run("SELECT %s::int + 1", 1)
    User.objects.filter(username="unprepared").exists()
    prepared = [text for (text,) in run("SELECT statement FROM pg_prepared_statements")]
    assert "SELECT $1::int + 1" in prepared
    assert not any("unprepared" in text for text in prepared)


def test_statements_are_prepared_up_to_a_limit_and_outlive_a_rollback(db):
    for number in range(MOST_PREPARED + 5):
        assert run(f"SELECT %s::int + {number}", 1) == [(number + 1,)]
    with pytest.raises(DataError), transaction.atomic():
        run("SELECT 1 / %s", 0)
    assert run("SELECT 1 / %s", 1) == [(1,)]
    assert run("SELECT count(*) FROM pg_prepared_statements") <= [(MOST_PREPARED,)]


def test_a_text_is_never_cut_off(db):
    assert run("SELECT %s::text, %s::text, %s::text", AWKWARD, "", None) == [(AWKWARD, "", None)]
    with pytest.raises(DataError, match="NUL"):
        run("SELECT %s::text", "a\0b")


def test_a_statement_belongs_to_its_transaction(transactional_db):
    with transaction.atomic():
        store(new=[Notification(kind="test", channel="mail")])
        transaction.set_rollback(True)
    assert not Notification.objects.exists()


@pytest.mark.parametrize("ending", ["SELECT pg_terminate_backend(pg_backend_pid())", "SELECT pg_sleep(0)"])
def test_a_connection_that_is_lost_midway_is_an_outage(transactional_db, ending):
    def story():
        with transaction.atomic():
            run(f"SELECT {SET_IDLE_TIMEOUT}", "1ms")
            select.select([connection.connection.fileno()], [], [], 30 * ("sleep" in ending))
            run(ending)

    with pytest.raises(OperationalError):
        story()
    assert run("SELECT 1") == [(1,)]


def test_a_connection_that_the_server_has_closed_is_replaced_before_the_next_request(transactional_db):
    [(first,)] = run("SELECT pg_backend_pid()")
    connection.close_if_unusable_or_obsolete()
    assert run("SELECT pg_backend_pid()") == [(first,)]
    other = connections.create_connection("default")
    with other.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(%s, 30000)", [first])
    other.close()
    connection.close_if_unusable_or_obsolete()
    assert run("SELECT pg_backend_pid()") != [(first,)]


def test_a_jammed_pool_answers_503_and_recovers(monkeypatch):
    monkeypatch.setattr(thread_pool, "STALL_SECONDS", 0)
    threads, thaw = thread_pool.ThreadPool(), threading.Event()

    async def story():
        watching = asyncio.create_task(threads.detect_stalls())
        beating = asyncio.create_task(asyncio.to_thread(threads.run_heartbeat, lambda: thaw.wait(60)))
        for work in (lambda: thaw.wait(60), lambda: pytest.fail("A refused request must not run.")):
            with pytest.raises(Problem) as refused:
                await threads.run(work)
            assert refused.value.status == 503
        thaw.set()
        await beating
        assert await threads.run(int, "7") == 7
        watching.cancel()

    asyncio.run(story())


class Reversed(models.TextField):
    def get_prep_value(self, value):
        return value[::-1]

    def to_python(self, value):
        return value[::-1]

    def from_db_value(self, value, *_):
        return value[::-1]


@isolate_apps("games")
def test_a_field_of_a_type_that_no_model_has_yet_is_stored_and_read(db):
    class Novel(models.Model):
        day = models.DateField()
        length = models.DurationField()
        share = models.FloatField()
        price = models.DecimalField(max_digits=8, decimal_places=2)
        address = models.GenericIPAddressField()
        slug = models.SlugField(db_column="another_name")
        days = ArrayField(models.DateField(null=True))
        custom = Reversed()
        note = models.TextField(db_default="none yet")

        class Meta:
            app_label = "games"

        def __str__(self):
            return self.slug

    with connection.schema_editor() as editor:
        editor.create_model(Novel)
    row = Novel(
        day=date(2027, 1, 2),
        length=timedelta(days=-2, seconds=5, microseconds=7),
        share=2.0,
        price=Decimal("10.10"),
        address="2001:db8::1",
        slug="first",
        days=[date(2027, 3, 4), None],
        custom="abc",
    )
    store(new=[row])
    assert row.note == "none yet"
    row.slug, row.length = "second", timedelta(days=40, hours=3)
    store(changed=[(row, ("slug", "length"))])
    [found] = run_for_json("SELECT to_json(t)::text FROM games_novel t")
    assert columns(build(Novel, found)) == columns(Novel.objects.get()) == columns(row)


def test_an_sql_expression_is_refused_and_not_stored_as_text(ann):
    ann.user.username = models.F("email")
    with pytest.raises(TypeError):
        store(changed=[(ann.user, ("username",))])
