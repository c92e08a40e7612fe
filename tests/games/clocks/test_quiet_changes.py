"""Changing quiet hours during one's own turn."""

from datetime import timedelta

from tests.support.match import DAY, HOUR, rigged


def set_quiet(player, clock, start, end):
    """`start` and `end` are hours from now."""
    times = [f"{clock.now + timedelta(hours=hours):%H:%M}" for hours in (start, end)]
    answer = player.ok("PATCH", "/me", {"quiet_hours": dict(zip(("start", "end"), times, strict=True))})
    clock.run()
    return answer


def test_the_deadline_follows_every_step_of_setting_them_up(ann, bo, clock):
    match = rigged(ann, bo, clock={"turn_seconds": 12 * HOUR})
    first = match.deadline
    for hours in (10, 3, 7, 2, 5):
        assert "quiet_hours_wait_in" not in set_quiet(ann, clock, 1, 1 + hours)
        assert match.deadline == first + timedelta(hours=hours)
        clock.run(60)


def test_a_change_that_has_to_wait_names_its_games(ann, bo, clock):
    match = rigged(ann, bo, clock={"turn_seconds": DAY})
    rigged(bo, ann, clock={"turn_seconds": DAY})
    set_quiet(ann, clock, 0, 5)
    clock.run(2 * HOUR)
    answers = [set_quiet(ann, clock, 0, hours) for hours in (6, 7)]
    assert [answer.get("quiet_hours_wait_in") for answer in answers] == [None, [match.id]]
    match.play("1x2 2x2")
    assert "quiet_hours_wait_in" not in set_quiet(ann, clock, 0, 8)
