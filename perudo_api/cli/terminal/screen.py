"""Prints a game's events as they arrive, and tracks which turn the player has seen."""

import threading

from perudo_api.cli.terminal.board import Board
from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.decoding import Json
from perudo_api.cli.terminal.narrator import Narrator

STREAM_WAIT_SECONDS = 3
OLD_MESSAGES = 5


class Screen:
    """Thread-safe: both the stream's thread and the input thread call it."""

    def __init__(self, console: Console, game: Json, chat: list[Json]) -> None:
        self.board = Board(game)
        self.narrator = Narrator(self.board, console)
        self.chat: int = chat[-1]["number"] if chat else 0
        self._console = console
        self._changed = threading.Condition()
        self._shown, self._hand_shown = self.board.you, self.board.round
        self._begun: tuple[str, int] | None = None  # A partly typed line, and the turn in which typing began.
        if game["last_round"]:
            console.say("", "In the last round:", *self.narrator.reveal(game["last_round"]))
        console.say(*(row for message in chat[-OLD_MESSAGES:] for row in self.narrator.chat(message)))
        self.show_all()

    def show_all(self) -> None:
        with self._changed:
            self._console.say(*self.narrator.overview())

    def reset_after_restore(self, game: Json) -> None:
        """Replace the board after the server was restored from a backup, which may have undone events already shown."""
        with self._changed:
            self.board = Board(game)
            self.narrator = Narrator(self.board, self._console)
            typed = self._console.typed().strip()
            self._begun = self._begun or ((typed, self._shown["turn"]) if typed else None)
            self._shown, self._hand_shown = self.board.you, self.board.round
            self._console.warn(
                "The server was restored from a backup. The latest moves are undone, and the dice are new."
            )
            self.show_all()
            self._changed.notify_all()

    def receive(self, frame: Json) -> None:
        with self._changed:
            if frame.get("seq", self.board.seq + 1) <= self.board.seq:
                return
            self.board.apply(frame)
            if frame["type"] == "chat":
                self.chat = frame["number"]
            self._console.say(*self.narrator.describe(frame))
            if self.board.is_synced and any(
                self.board.you[part] != self._shown[part] for part in ("turn", "hand", "legal")
            ):
                self._show_turn_prompt()
            self._changed.notify_all()

    def turn_seen(self, line: str) -> int:
        """Return the turn shown when typing of `line` began, so that a call never applies to a bid made since."""
        with self._changed:
            begun, self._begun = self._begun, None
            return begun[1] if begun and line.startswith(begun[0]) else int(self._shown["turn"])

    def wait_for_stream(self, *, seq: int = 0, chat: int = 0) -> None:
        """Wait until the stream has shown the player's last action, so that it appears before the next prompt."""

        def shown() -> bool:
            board = self.board
            settled = board.over or board.you["turn"] == board.turn
            return board.seq >= seq and self.chat >= chat and settled

        with self._changed:
            self._changed.wait_for(shown, STREAM_WAIT_SECONDS)

    def _show_turn_prompt(self) -> None:
        typed = self._console.typed().strip()
        if not (self._begun and typed.startswith(self._begun[0])):
            self._begun = (typed, self._shown["turn"]) if typed else None
        self._console.say(*self.narrator.turn_prompt(with_hand=self._hand_shown != self.board.round))
        self._shown, self._hand_shown = self.board.you, self.board.round
