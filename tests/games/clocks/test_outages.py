from datetime import timedelta

import pytest
from django.db import connection

from games.clocks import heartbeat
from games.clocks.sweep import process_due_game, sweep
from games.models import Outage, Recheck, Role
from tests.support.match import DAY, HOUR, rigged


@pytest.fixture
def match(clock, ann, bo):
    return rigged(ann, bo, clock={"turn_seconds": HOUR, "on_timeout": "forfeit"})


@pytest.mark.parametrize("roles", [[Role.WEB], [Role.WEB, Role.WORKER]])
def test_an_outage_longer_than_a_turn_is_given_back_whole(clock, match, roles):
    clock.run(600)
    clock.outage(3 * DAY, *roles)
    assert match.deadline == clock.now + timedelta(seconds=HOUR - 600)
    assert [event["type"] for event in match.events()[-2:]] == ["turn_started", "deadline_changed"]
    clock.run_until(match.deadline)
    assert match.view()["winner"] == 1


def test_nothing_fires_while_the_web_is_down_though_the_workers_run(clock, match):
    clock.run(HOUR - 1)
    for seconds in (1.5, 1, HOUR):  # At first the silence is too short to be called an outage.
        clock.skip(seconds, down=[Role.WEB])
        sweep()
        process_due_game(match.id)
        assert match.events("player_timed_out") == []
    heartbeat.record_heartbeat(Role.WEB)
    clock.settle()
    assert match.deadline == clock.now + timedelta(seconds=1)


def test_a_worker_that_is_back_before_its_first_sweep_times_nobody_out(clock, match):
    clock.skip(2 * HOUR, down=[Role.WORKER])
    process_due_game(match.id)
    assert match.view()["status"] == "active"


def test_time_in_which_we_could_not_tell_a_player_is_given_back_up_to_a_day(clock, match):
    began = clock.now
    clock.outage(DAY + 600, Role.WORKER)
    assert match.deadline == began + timedelta(seconds=DAY + HOUR)


def test_a_turn_that_began_in_the_outage_gets_back_its_own_part(clock, match):
    clock.skip(600, down=[Role.WORKER])
    match.play("1x2")
    clock.outage(300, Role.WORKER)
    assert match.deadline == clock.now + timedelta(seconds=HOUR)


def test_a_queued_move_outlives_an_outage(clock, match, ann):
    match.send(ann, "1x2", queued=True)
    clock.outage(DAY, Role.WEB, Role.WORKER)
    assert (match.view()["turn"], match.deadline) == (1, clock.now + timedelta(seconds=HOUR))


def test_an_outage_spends_nobodys_bank(clock, ann, bo):
    match = rigged(ann, bo, clock={"turn_seconds": HOUR, "bank_seconds": HOUR})
    clock.skip(DAY, down=[Role.WEB])
    assert match.play("1x2")["players"][0]["bank_seconds"] == HOUR


def test_recording_an_outage_leaves_no_work_for_the_commit_to_make_the_next_one_of(clock, match):
    clock.skip(60, down=[Role.WEB])
    heartbeat.record_heartbeat(Role.WEB)
    assert Recheck.objects.count() == 1
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE games_recheck")  # Postgres refuses it while checks of the table's keys are put off.


def test_steady_heartbeats_are_no_outage(clock):
    for _ in range(5):
        clock.outage(1.9, Role.WEB, Role.WORKER)
    assert not Outage.objects.exists()
