"""The help that an answer carries. It teaches only the moves that its game allows."""

from django.utils.translation import gettext

from games.models import Game
from perudo_api.outbox.messages import Part, block


def game_help(game: Game) -> list[Part]:
    return [
        block("label", gettext("How to play")),
        block("text", *_rules(game)),
        block("label", gettext("What you can reply")),
        block("text", *_game_commands(game)),
    ]


def _rules(game: Game) -> list[str]:
    bids = gettext(
        "A bid of 3×4 says that at least three dice on the whole table show a four. In turn, each player raises the "
        "bid or calls. A call shows all the dice and costs whoever was wrong a die. The last player with dice wins."
    )
    if not game.rules.aces_wild:
        return [bids, gettext("To raise, bid more dice, or as many of a higher face.")]
    raising = gettext(
        "To raise, bid more dice, or as many of a higher face. "
        "Where aces are wild, a bid of aces needs only half as many, and leaving aces takes double plus one."
    )
    return [bids, raising]


def _game_commands(game: Game) -> list[str]:
    rules, pace = game.rules, game.pace
    lines = [gettext("To bid, write it as “3x4” or “three fours”.")]
    if rules.calza_by == "off":
        lines.append(gettext("To say that the last bid is too high, write “doodoo”."))
    else:
        lines.append(
            gettext(
                "To say that the last bid is too high, write “doodoo”. "
                "To say that it is exactly right, which can win back a die, write “jonti”."
            )
        )
    if rules.palifico == "declared":
        lines.append(gettext("When you fall to one die, you may open a round with Calzon, as in “calzon 1x3”."))
    lines.append(
        gettext(
            "To answer a bid before it is made, give orders for this round, one on each line, such as “dudo if 6 or "
            "more” or “4x6 if 3 or less”. To drop them, write “no orders”."
        )
    )
    if rules.calza_by in ("anyone", "not_next"):
        lines.append(
            gettext("To get a mail on every bid, so that you can call Jonti out of turn, write “every bid on”.")
        )
    elif rules.dudo_by == "anyone":
        lines.append(gettext("To get a mail on every bid, so that you can call out of turn, write “every bid on”."))
    lines.append(gettext("To chat, write “say” and then your message, alone or on a line under your move."))
    if pace.allows_vacation:
        lines.append(
            gettext(
                "To stop your clock while you are away, write “vacation 5 days”, and to come back early, "
                "“vacation off”."
            )
        )
    if pace.slow and not pace.game_seconds:
        lines.append(gettext("To ask everyone for a pause, write “pause 5 days”."))
    return [*lines, gettext("To see the position, write “status”."), gettext("To give up the game, write “resign”.")]


def general_help(*, has_account: bool, may_start_a_game: bool = True) -> list[Part]:
    new_game = gettext(
        "To start a game, write “new game with bo@example.org, Cy”, naming each player by their address or their "
        "name. You can add options, as in “2 days a move, 4 dice, boxed”. The rules are standard, boxed or plain."
    )
    if not has_account:
        about = gettext("Perudo, or Liar's Dice, is a game of bluff that you can play entirely by mail.")
        return [
            block("text", about, new_game * may_start_a_game, gettext("To get no mail from us, write “unsubscribe”."))
        ]
    lines = [
        new_game,
        gettext("To give a game an end date, write “new game with Cy, ends in 2 weeks”."),
        gettext("To see all your games, write “games”. After a game, write “rematch” to play it again."),
        gettext(
            "To get one mail a day for all your games, write “digest on”, or choose its time, as in “digest 18:00”."
        ),
        gettext("To stop your clock and our mail every night, write “quiet hours 22:00-08:00”."),
        gettext("To see deadlines in your own time, write “timezone Berlin”, with the main city of your zone."),
        gettext("To change your name, write “name Zoe”."),
        gettext("To reply from a second address too, write “add address zoe@example.net”."),
        # Translators: Name the other language and its command, as in "in English, write language en".
        gettext("To get these mails in Russian, write “language ru”."),
        gettext("To stop our mail, write “unsubscribe”, and to get it again, “subscribe”."),
    ]
    return [block("label", gettext("In reply to this mail, or one about a game")), block("text", *lines)]
