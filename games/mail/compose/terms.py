"""What is at stake in a game: its clock, what a timeout costs, whether it is rated, and whether vacations count."""

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.engine.pace import DAY, HOUR
from games.models import Game

_PENALTIES = {
    "stand_in": _("If your time runs out, a cautious bot makes that one move for you."),
    "lose_die": _("If your time runs out, you lose a die."),
    "forfeit": _("If your time runs out, you forfeit the game."),
}


def table_terms(game: Game) -> str:
    terms = gettext("The table has {seats} seats, and each move may take up to {time}.")
    dice = ngettext("Each player starts with {count} die.", "Each player starts with {count} dice.", game.rules.dice)
    sentences = [terms.format(seats=game.seat_count, time=duration(game.pace.turn_seconds))]
    sentences.append(dice.format(count=game.rules.dice))
    if not game.rules.aces_wild:
        sentences.append(gettext("Ones are not wild in this game."))
    return " ".join(sentences)


def stakes(game: Game, timeouts: int = 0) -> str:
    """`timeouts` is how many the player has had in a row."""
    pace, penalty = game.pace, game.pace.penalty(timeouts + 1)
    sentences = [str(_PENALTIES[penalty])]
    if penalty != "forfeit":
        limit = ngettext(
            "{count} timeout in a row forfeits the game.",
            "{count} timeouts in a row forfeit the game.",
            pace.max_timeouts,
        )
        sentences.append(limit.format(count=pace.max_timeouts))
    sentences.append(gettext("The game is rated.") if game.rated else gettext("The game is not rated."))
    if pace.allows_vacation:
        sentences.append(gettext("If you are away, a reply such as “vacation 5 days” stops your clock."))
    else:
        sentences.append(gettext("A vacation does not stop your clock in this game."))
    return " ".join(sentences)


def duration(seconds: int) -> str:
    """Use the largest unit that divides it exactly."""
    if seconds % DAY == 0:
        return ngettext("{count} day", "{count} days", seconds // DAY).format(count=seconds // DAY)
    if seconds % HOUR == 0:
        return ngettext("{count} hour", "{count} hours", seconds // HOUR).format(count=seconds // HOUR)
    if seconds % 60 == 0:
        return ngettext("{count} minute", "{count} minutes", seconds // 60).format(count=seconds // 60)
    return ngettext("{count} second", "{count} seconds", seconds).format(count=seconds)
