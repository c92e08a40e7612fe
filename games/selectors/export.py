"""All that is stored of one player's play."""

from accounts.models import User
from games.models import Game, Invitation
from games.selectors.history import game_record
from games.selectors.players import profile_view, standing_of
from games.selectors.private import orders_view
from games.selectors.state import load_states
from games.selectors.views import Json, game_view
from perudo_api.common.times import stamp

_AT_A_TIME = 100


def play_of(user: User) -> Json:
    games = list(Game.objects.filter(seats__user=user).order_by("created_at"))
    batches = (load_states(games[start : start + _AT_A_TIME]) for start in range(0, len(games), _AT_A_TIME))
    return {
        "profile": profile_view(user, standing_of(user)),
        "games": [
            {
                "game": game_view(state, user),
                "record": game_record(game=state.game) if state.game.started_at else None,
                "orders": orders_view(state, user),
            }
            for states in batches
            for state in states
        ],
        "rating_changes": [
            {"game": str(row.game_id), "before": row.before, "after": row.after} for row in user.rating_changes.all()
        ],
        "chat": [{"game": str(row.game_id), "text": row.text, "at": stamp(row.at)} for row in user.chat.order_by("at")],
        "invitations_sent": [
            {"game": str(row.game_id), "email": row.address or None, "status": row.state}
            for row in Invitation.objects.filter(inviter=user)
        ],
    }
