"""All that is stored of one player's play."""

from accounts.models import User
from games.models import Game, Invitation
from games.models.stats import stats_of
from games.play.history import game_record
from games.play.orders import orders_json
from games.play.presenters import Json, game_json
from games.play.state import load_states
from games.players.profiles import profile_json
from perudo_api.common.json_types import format_time

_AT_A_TIME = 100


def export_games(user: User) -> Json:
    games = list(Game.objects.filter(seats__user=user).order_by("created_at"))
    batches = (load_states(games[start : start + _AT_A_TIME]) for start in range(0, len(games), _AT_A_TIME))
    return {
        "profile": profile_json(user, stats_of(user)),
        "games": [
            {
                "game": game_json(state, user),
                "record": game_record(game=state.game) if state.game.started_at else None,
                "orders": orders_json(state, user),
            }
            for states in batches
            for state in states
        ],
        "rating_changes": [
            {"game": str(row.game_id), "before": row.before, "after": row.after} for row in user.rating_changes.all()
        ],
        "chat": [
            {"game": str(row.game_id), "text": row.text, "at": format_time(row.at)} for row in user.chat.order_by("at")
        ],
        "invitations_sent": [
            {"game": str(row.game_id), "email": row.address or None, "status": row.state}
            for row in Invitation.objects.filter(inviter=user)
        ],
    }
