"""A timeout needs evidence that a move would have been accepted, and one game's failure stays in that game."""

from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.db import OperationalError, connection, transaction

from games.clocks import sweep
from games.clocks.heartbeat import FAILOVER, HeartbeatThread, report_process
from games.clocks.in_flight import FailedMove, tracker
from games.engine.moves import bid
from games.mail.inbound import handle
from games.models import GameFailure, Heartbeat, Outage, ProcessReport, Role
from games.play.moves import submit_move
from perudo_api.common.database.transactions import StatementFailed
from tests.games.moderation.conftest import staff_member
from tests.support.match import DAY, HOUR, rigged

OURS = uuid4()


@pytest.fixture(autouse=True)
def _no_earlier_failures():
    tracker.forget(tracker.report())
    sweep._suspects.clear()


def timed(*players, seconds=60, **options):
    return rigged(*players, clock={"turn_seconds": seconds, "on_timeout": "forfeit", "nudges": []} | options)


def run(clock, seconds):
    """Let time pass in which this process reports as usual, and then sweep."""
    clock.skip(seconds)
    ProcessReport.objects.filter(pk=OURS).update(at=clock.now)
    report_process(OURS, Role.WEB, tracker, clock.now)
    sweep.sweep()


def statuses(*matches):
    return [match.view()["status"] for match in matches]


def poison(match, sqlstate="54000"):
    with connection.cursor() as cursor:
        connection.check_constraints()
        cursor.execute(
            "CREATE FUNCTION poison() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE 'poisoned' USING ERRCODE = '{sqlstate}'; END $$; "
            f"CREATE TRIGGER poison BEFORE UPDATE ON games_game FOR EACH ROW WHEN (OLD.id = '{match.id}') "
            "EXECUTE FUNCTION poison()"
        )


def cure():
    with connection.cursor() as cursor:
        connection.check_constraints()
        cursor.execute("DROP FUNCTION poison CASCADE")


@pytest.mark.parametrize(
    ("sqlstate", "kind"),
    [(state, StatementFailed) for state in ("54000", "40P01", "55P03", "57014")]
    + [(state, OperationalError) for state in ("53100", "57P03", "58030", "25006")],
)
def test_only_a_failure_of_the_whole_database_is_an_operational_error(db, sqlstate, kind):
    with pytest.raises(kind), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"DO $$ BEGIN RAISE 'no' USING ERRCODE = '{sqlstate}'; END $$")


def test_a_move_that_arrived_in_time_holds_off_its_own_games_timeout_only(clock, ann, bo):
    waiting, other = timed(ann, bo), timed(ann, bo)
    run(clock, 59)
    with tracker.in_flight(waiting.id, clock.now):
        run(clock, 30)
        assert statuses(waiting, other) == ["active", "finished"]
        waiting.play("1x2")
    assert (waiting.events("player_timed_out"), Outage.objects.count()) == ([], 0)


def test_a_request_that_arrived_late_holds_off_nothing(clock, ann, bo):
    match = timed(ann, bo)
    clock.skip(60.1)
    with tracker.in_flight(match.id, clock.now):
        run(clock, 0)
    assert statuses(match) == ["finished"]


def test_the_time_that_a_move_waited_for_us_is_not_taken_from_the_bank(clock, ann, bo):
    match = timed(ann, bo, seconds=HOUR, bank_seconds=100)
    clock.skip(HOUR + 10)
    arrived_at = clock.now
    clock.skip(20)
    submit_move(game_id=match.id, player=ann.user, move=bid(1, 2), turn=0, arrived_at=arrived_at)
    assert match.view()["players"][0]["bank_seconds"] == 90


def test_a_process_that_goes_silent_is_an_outage_until_clients_have_had_time_to_fail_over(clock, ann, bo):
    match = timed(ann, bo)
    deadline = match.deadline
    run(clock, 59)
    report_process(uuid4(), Role.WEB, tracker, clock.now)
    run(clock, 9)
    assert statuses(match) == ["active"]
    run(clock, 1.5)
    assert (match.deadline, ProcessReport.objects.count()) == (deadline + FAILOVER, 1)
    run(clock, 5)
    assert statuses(match) == ["finished"]


def test_a_process_that_exits_in_good_order_is_no_outage(transactional_db):
    thread = HeartbeatThread(run=lambda beat: (beat(), connection.close()))
    thread.start()
    assert ProcessReport.objects.count() == 1
    thread.close()
    thread._thread.join(30)
    assert ProcessReport.objects.count() == 0


def test_a_probe_that_fails_withholds_the_heartbeat(clock, caplog):
    def refused():
        raise ConnectionRefusedError("The proxy is down.")

    clock.skip(1, down=[Role.WEB])
    thread = HeartbeatThread()
    for _ in range(2):
        thread._beat([refused])
    assert (Heartbeat.objects.get(role=Role.WEB).at < clock.now, caplog.text.count("The proxy is down")) == (True, 1)
    thread._beat([])
    assert Heartbeat.objects.get(role=Role.WEB).at == clock.now


def test_moves_that_fail_on_a_full_disk_are_one_outage_for_all_games(clock, ann, bo):
    tried, other = timed(ann, bo), timed(ann, bo)
    deadline = other.deadline
    run(clock, 50)
    poison(tried, "53100")
    for _ in range(21):
        assert tried.send(ann, "1x2", turn=0).status == 503
        clock.skip(1)
    cure()
    run(clock, 0)
    assert (tried.deadline, other.deadline, Outage.objects.count()) == (*[deadline + timedelta(seconds=20)] * 2, 1)


def test_a_move_that_fails_in_one_game_gives_time_to_that_turn_alone(clock, ann, bo):
    broken, other = timed(ann, bo), timed(ann, bo)
    run(clock, 59)
    poison(broken)
    assert broken.send(ann, "1x2").refusal == (503, "unavailable")
    run(clock, 30)
    cure()
    run(clock, 2)
    assert (statuses(broken, other), Outage.objects.count()) == (["active", "finished"], 0)
    [stop] = ann.get(f"{broken.path}/clock")["results"][0]["stops"]
    assert (stop["reason"], broken.deadline) == ("outage", clock.now + timedelta(seconds=61))
    broken.play("1x2")
    run(clock, 0)
    assert broken.deadline == clock.now + timedelta(seconds=60)


def test_neither_a_refusal_nor_anyone_elses_failed_move_earns_time(clock, ann, bo, cy):
    match = timed(ann, bo)
    assert match.send(ann, "1x1").status == 422
    assert ann.send("POST", f"{match.path}/moves", raw=b"{").status == 400
    poison(match)
    assert [match.send(player, "resign").status for player in (bo, cy)] == [503, 409]
    cure()
    run(clock, 60)
    assert match.view()["winner"] == 1


def test_a_reply_that_the_server_fails_on_gives_its_turn_more_time(clock, dee, eve, monkeypatch):
    match = timed(dee, eve, seconds=2 * DAY)
    deadline, [mail] = match.deadline, dee.inbox.new()
    monkeypatch.setattr(handle, "execute_command", lambda *arguments: 1 / 0)
    dee.inbox.reply(mail, "1x2")
    clock.run(1)
    assert match.deadline == deadline + timedelta(days=1)


@pytest.mark.parametrize("sqlstate", ["54000", "23514", "XX001", "53100"])
def test_a_game_whose_write_fails_in_any_way_is_postponed_alone(clock, ann, bo, sqlstate):
    broken, other = timed(ann, bo, seconds=10), timed(ann, bo, seconds=20)
    poison(broken, sqlstate)
    clock.skip(20)
    if sqlstate == "53100":  # The first time, it is taken for a failure of the database.
        with pytest.raises(OperationalError):
            sweep.sweep()
    sweep.sweep()
    assert statuses(broken, other) == ["active", "finished"]
    waits = []
    for _ in range(7):
        waits.append((GameFailure.objects.get().retry_at - clock.now).total_seconds())
        run(clock, waits[-1])
    assert waits == [2, 2, 4, 8, 16, 32, 60]
    cure()
    run(clock, 60)
    assert (statuses(broken), GameFailure.objects.count()) == (["finished"], 0)


def test_a_failing_game_shows_on_the_dashboard(clock, ann, bo):
    browser, broken, _ = staff_member("mod").browser, timed(ann, bo), timed(ann, bo)
    poison(broken)
    run(clock, 60)
    [figure] = [one for one in browser.get("/admin/").context["groups"]["Health"] if one["label"] == "Failing games"]
    assert (figure["value"], figure["alarm"]) == (1, True)
    assert [str(game.pk) for game in browser.get(figure["url"]).context["cl"].result_list] == [broken.id]
    assert "with StatementFailed" in browser.get(f"/admin/games/game/{broken.id}/").text


def test_the_dashboard_counts_the_queued_moves_of_a_postponed_game(clock, ann, bo, monkeypatch):
    browser, broken = staff_member("mod").browser, timed(ann, bo)
    broken.send(ann, "1x2", queued=True)
    monkeypatch.setattr("games.play.locking.apply_move", lambda *arguments: 1 / 0)
    run(clock, 0)
    assert GameFailure.objects.get().game.due_at > clock.now
    figures = {one["label"]: one["value"] for one in browser.get("/admin/").context["groups"]["Health"]}
    assert figures["Queued moves"] == 1


def test_a_move_that_fails_after_a_long_wait_leaves_time_to_send_it_again(clock, ann, bo):
    match = timed(ann, bo, seconds=5)
    arrived_at = clock.now
    with tracker.in_flight(match.id, arrived_at):
        run(clock, 20)
        tracker.move_failed(FailedMove(str(match.id), ann.user.pk, arrived_at, "StatementFailed"))
    run(clock, 0.5)
    run(clock, 8)
    assert statuses(match) == ["active"]
    run(clock, 3)
    assert statuses(match) == ["finished"]


def test_a_player_whose_move_failed_keeps_their_time_for_as_long_as_the_game_is_broken(clock, ann, bo):
    match = timed(ann, bo, seconds=6)
    poison(match)
    tracker.move_failed(FailedMove(str(match.id), ann.user.pk, clock.now, "StatementFailed"))
    for _ in range(10):
        run(clock, 10)
    cure()
    while GameFailure.objects.exists():
        run(clock, 1)
    run(clock, 6)
    assert (statuses(match), match.deadline > clock.now) == (["active"], True)


def test_a_suspicion_of_one_game_does_not_last(monkeypatch):
    game_id, times = uuid4(), iter([0, 1, 1 + sweep.SUSPECT_SECONDS])
    monkeypatch.setattr(sweep, "time", SimpleNamespace(monotonic=lambda: next(times)))
    assert [sweep._failed_just_before(game_id) for _ in range(3)] == [False, True, False]
