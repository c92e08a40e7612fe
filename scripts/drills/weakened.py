"""Patches that each remove one guarantee from the server, to show that the checks detect it. They are not shipped.

A drill's nodes load `weakened_settings`, which adds `Weakened` to the installed apps.
"""

import os
import threading
from collections.abc import Callable
from importlib import import_module
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from django.apps import AppConfig
from django.db.backends.signals import connection_created

VARIABLE = "DRILL_WITHOUT"


def _answer_before_the_commit_is_written() -> None:
    def configure(connection: Any, **_: Any) -> None:
        connection.connection.execute("SET synchronous_commit = off")

    connection_created.connect(configure, weak=False)


def _forget_moves_sent_before() -> None:
    patch("games.play.moves._find_duplicate", return_value=None).start()


def _acknowledge_mail_before_storing_it() -> None:
    store = resolve_name("games.mail.inbound.smtp:receive")

    def later(*arguments: Any, **more: Any) -> bool:
        threading.Timer(3, store, arguments, more).start()
        return True

    patch("games.mail.inbound.smtp.receive", later).start()


def _resume_streams_one_event_late() -> None:
    begin = resolve_name("games.api.feeds:GameFeed").__init__

    def late(self: Any, *arguments: Any, after: int, **more: Any) -> None:
        begin(self, *arguments, after=after and after + 1, **more)

    patch("games.api.feeds.GameFeed.__init__", late).start()


def _give_no_time_back() -> None:
    patch("games.engine.clock.TurnClock.with_outages", lambda self, outages: self).start()


def _never_sweep() -> None:
    patch(
        "games.clocks.sweep.sweep", lambda: import_module("games.clocks.heartbeat").record_heartbeat("worker")
    ).start()


def _report_no_moves() -> None:
    patch("games.clocks.heartbeat.report_process", lambda *_: None).start()


def _trust_a_bare_heartbeat() -> None:
    _report_no_moves()
    patch("games.clocks.heartbeat.HeartbeatThread._probe", lambda *_: None).start()


def _postpone_no_game() -> None:
    def fail(game_id: object, error: Exception) -> None:
        raise error

    patch("games.clocks.sweep.postpone", fail).start()


def _show_every_hand() -> None:
    build = resolve_name("games.play.presenters:_round_json")
    patch("games.play.presenters._round_json", lambda state: build(state) | {"extra": state.round.hands}).start()


def _show_the_secret() -> None:
    build = resolve_name("games.play.presenters:settings_json")
    patch("games.play.presenters.settings_json", lambda game: build(game) | {"extra": game.secret.hex()}).start()


GUARANTEES: dict[str, Callable[[], None]] = {
    "durable-commits": _answer_before_the_commit_is_written,
    "safe-repeats": _forget_moves_sent_before,
    "stored-mail": _acknowledge_mail_before_storing_it,
    "exact-resuming": _resume_streams_one_event_late,
    "outage-credit": _give_no_time_back,
    "sweep": _never_sweep,
    "move-reports": _report_no_moves,
    "probe-and-reports": _trust_a_bare_heartbeat,
    "postponing": _postpone_no_game,
    "hidden-dice": _show_every_hand,
    "hidden-secret": _show_the_secret,
}


class Weakened(AppConfig):
    name = "scripts.drills"

    def ready(self) -> None:
        GUARANTEES[os.environ[VARIABLE]]()
