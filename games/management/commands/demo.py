from functools import partial
from random import Random
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError, call_command

from accounts.models import User
from games.bots import levels
from games.engine.moves import Move, MoveType
from games.engine.pace import DAY, Pace
from games.engine.rules import Rules
from games.lobby import seats
from games.moderation import reports
from games.play import chat, moves
from games.play.reading import load_visible_state
from games.play.results import process_pending_results


class Command(BaseCommand):
    help = "Fill an empty site with sample players, games and reports. Nobody can sign in as those players."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)  # The folder may be new.
        if User.objects.filter(is_staff=False).exists():
            raise CommandError("This site has players. The demo fills only an empty one: use another --data-dir.")
        ann, bo, cy, di, ed = (User.objects.create_user(f"demo_{name}") for name in ("ann", "bo", "cy", "di", "ed"))
        _play(_game("Friday table", ann, bo, cy), 1000)
        _play(_game("Duel", bo, di), 1000)
        for _ in range(3):
            moves.submit_move(game_id=_game("Too quick", di, ed), player=ed, move=Move(MoveType.RESIGN), turn=None)
        running = _game("Long weekend", ann, bo, cy, di)
        _play(running, 16)
        chat.post_message(game_id=running, player=ann, text="[demo] Good luck, all")
        chat.post_message(game_id=running, player=cy, text="[demo] Only a fool would bid that")
        chat.post_message(game_id=running, player=bo, text="[demo] Please keep it friendly")
        report = partial(reports.make_report, game=running, username=cy.username, message=2, reason="abuse")
        report(reporter=ann, text="[demo] Insults in the chat.")
        report(reporter=bo, text="[demo] It happens in every game.")
        suspicion = "[demo] Their rating has risen very fast."
        report(reporter=ann, username=di.username, message=None, reason="cheating", text=suspicion)
        process_pending_results()
        self.stdout.write("Made 5 players named demo_*, 6 games and 3 reports. See them at /admin/.")


def _game(name: str, host: User, *others: User) -> UUID:
    state = seats.create_game(
        host=host,
        others=others,
        name=f"[demo] {name}",
        seats=len(others) + 1,
        visibility="public",
        rated=True,
        rules=Rules(),
        pace=Pace(turn_seconds=7 * DAY),
    )
    return state.game.pk


def _play(game_id: UUID, most_moves: int) -> None:
    rng, state = Random(), load_visible_state(game_id=game_id, viewer=None)
    while state.game.to_move is not None and state.game.turn < most_moves:
        seat = state.seats[state.game.to_move]
        assert seat.user
        move = levels.choose("easy", state.seat_view(seat), rng)
        state = moves.submit_move(game_id=game_id, player=seat.user, move=move, turn=state.game.turn).state
