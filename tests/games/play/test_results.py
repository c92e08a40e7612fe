"""A finished game reaches each consumer exactly once."""

from games.models import Game, PendingResult, PlayerStats
from games.play.results import RETRY_AFTER
from tests.support.match import rigged

seen = []


def fails_once(state):
    seen.append(state.game.winner)
    Game.objects.update(name=f"try {len(seen)}")
    if len(seen) == 1:
        raise RuntimeError("Not yet.")


def test_a_consumer_that_fails_is_rolled_back_and_retried_alone(clock, ann, bo, settings, caplog):
    settings.RESULT_CONSUMERS = {"flaky": f"{__name__}.fails_once", **settings.RESULT_CONSUMERS}
    rigged(ann, bo).play("resign", ann)
    clock.run()
    counted = list(PlayerStats.objects.order_by("wins").values_list("games", "wins", "rating"))
    assert ([row[:2] for row in counted], seen, Game.objects.get().name) == ([(1, 0), (1, 1)], [1], "")
    assert "cannot be counted by flaky" in caplog.text
    clock.run(RETRY_AFTER.total_seconds())
    assert (seen, Game.objects.get().name, PendingResult.objects.exists()) == ([1, 1], "try 2", False)
    assert list(PlayerStats.objects.order_by("wins").values_list("games", "wins", "rating")) == counted
