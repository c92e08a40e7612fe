import re

import pytest
from django.utils.html import strip_tags

from games.engine.outcome import Effect
from games.engine.pace import Pace
from games.engine.rules import Rules
from games.lobby.seats import create_game
from tests.games.web.outcomes import new_match, play_every_outcome
from tests.support.match import rigged


def page_text(mod, path):
    response = mod.browser.get(f"/admin/games/game/{path}")
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


def test_every_effect_is_worded(mod, ann, bo, cy):
    match, players = new_match(ann, bo, cy)
    assert {effect for effect, _ in play_every_outcome(match, *players)} == set(Effect)
    first, second, third = (player.user.username for player in players)
    results = re.findall(r"(?:count was \d\.|Void:) (.+?)\.", page_text(mod, f"{match.id}/"))
    assert results[::-1] == [
        f"{second} was exactly right, but already had a full hand",
        f"{third} lost a die",
        f"{first} lost a die",
        f"{third} was exactly right, and regained a die",
        f"{first} lost their last die",
        f"{second} lost a die",
        f"{third} is out of the game (resigned)",
    ]


@pytest.mark.parametrize(
    ("hands", "policy", "result"),
    [
        ("22 33", "lose_die", "lost a die (timeout)"),
        ("2 33", "lose_die", "lost their last die (timeout)"),
        ("22 33", "forfeit", "is out of the game (forfeit)"),
    ],
)
def test_a_timeout_voids_the_round(clock, mod, ann, bo, hands, policy, result):
    match = rigged(ann, bo, hands=hands, clock={"turn_seconds": 60, "on_timeout": policy})
    clock.run(60)
    assert f"Void: ann {result}." in page_text(mod, f"{match.id}/")


@pytest.mark.parametrize(("seats", "status"), [(3, "Waiting"), (2, "Active")])
def test_a_game_with_no_host_is_shown_and_hiding_its_name_sanctions_nobody(mod, ann, bo, seats, status):
    options = {"visibility": "private", "rated": False, "rules": Rules(), "pace": Pace(), "name": "Final"}
    game = create_game(host=None, others=[ann.user, bo.user], seats=seats, **options).game
    assert f"{status}, private" in page_text(mod, f"{game.pk}/")
    assert "ann, bo" in page_text(mod, "")
    assert mod.act(f"games/game/{game.pk}/hide-name") == 302
    assert [player.all("/me/sanctions") for player in (ann, bo)] == [[], []]
