"""Adapters for code that names a sentence by its dotted key, or passes `say` instead of activating a language.

The sentences are read from the Russian .po file, where a comment such as `# key: accounts verify.title` marks each one.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.functional import lazy
from django.utils.translation import get_language, override

from accounts.models import User
from accounts.pages import render_page
from games.mail.actions.execute import execute_command
from games.mail.compose import base, invitations
from games.mail.compose.position import GameDescription
from games.mail.parse.commands import Command
from games.models import Game, Invitation, ReplyAddress
from games.play.state import GameState
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Alert, Buttons, Email, Part


@cache
def catalogue(package: str, language: str) -> dict[str, Any]:
    """Return every sentence by its dotted key. A sentence that has plural forms is a list."""
    if package not in ("accounts", "games.letters"):  # A third party's package, with TOML files of its own.
        tables = tomllib.loads((files(package) / "words" / f"{language}.toml").read_text(encoding="utf-8"))
        return {f"{table}.{key}": sentence for table, entries in tables.items() for key, sentence in entries.items()}
    field, sentences = {"en": "msgid", "ru": "msgstr"}[language], {}
    for entry in (files("perudo_api") / "locale/ru/LC_MESSAGES/django.po").read_text(encoding="utf-8").split("\n\n"):
        forms = [json.loads(quoted) for quoted in re.findall(rf"(?m)^{field}\S* (.+)", entry)]
        forms = [form.replace("{site}", "Perudo") for form in forms]  # These keys predate the site's own name.
        for key in re.findall(rf"(?m)^# key: {package} (\S+)", entry):
            sentences[key] = forms if len(forms) > 1 else forms[0]
    return sentences


class Words:
    def __init__(self, package: str, language: str) -> None:
        self.language = language
        self._sentences = catalogue(package, language)

    def __call__(self, key: str, /, **values: object) -> str:
        found = self._sentences[key]
        if isinstance(found, list):
            found = found[self._plural_form(int(str(values["count"])))]
        return str(found).format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._sentences

    def moment(self, moment: datetime, zone: str) -> str:
        with override(self.language):
            return format_local_time(moment, zone)

    def _plural_form(self, count: int) -> int:
        if self.language != "ru":
            return int(count != 1)
        ones = 0 if 11 <= count % 100 <= 14 else count % 10
        return 0 if ones == 1 else 1 if 2 <= ones <= 4 else 2


def words(language: str) -> Words:
    return Words("games.letters", language)


def title(game: Game, say: Words) -> str:
    return override(say.language)(base.title)(game)


def letter(game: Game, say: Words, parts: Sequence[Part], *, reply_to: str = "", **options: Any) -> Email:
    return override(say.language)(base.game_email)(game, parts, reply_to=reply_to, **options)


def alert(game: Game, say: Words, text: str, **data: Any) -> Alert:
    return override(say.language)(base.game_alert)(game, text, **data)


def table_button(game: Game, say: Words) -> Buttons:
    return override(say.language)(base.table_button)(game)


def how_to_answer(invitation: Invitation, say: Words, reply_to: str) -> list[Part]:
    return override(say.language)(invitations.how_to_answer)(invitation, reply_to)


def obey(address: ReplyAddress, user: User | None, command: Command) -> tuple[str, User | None]:
    outcome = execute_command(address, user, command)
    return outcome.code, outcome.new_user or user


class Telling(GameDescription):
    """A `GameDescription` that is always in the user's language, whichever is active."""

    def __init__(self, state: GameState, user: User) -> None:
        self.say = words(user.language)
        override(user.language)(super().__init__)(state, user)

    def position(self, reply_to: str, deadline: datetime | None = None) -> list[Part]:
        return override(self.say.language)(super().position)(reply_to, deadline)

    def reveal(self) -> list[Part]:
        return override(self.say.language)(super().reveal)()

    def standings(self) -> list[Part]:
        return override(self.say.language)(super().standings)()

    def name(self, seat: int, *, mark: bool = False) -> str:
        return override(self.say.language)(super().name)(seat, mark=mark)


def page(
    request: HttpRequest, user: User | None, title: str, text: str, status: int = 200, *, to: str = "", **keys: str
) -> HttpResponse:
    def sentence(key: str) -> str:
        return str(catalogue("accounts", get_language())[key])

    sentences = {part: lazy(sentence, str)(key) for part, key in (keys | {"title": title, "text": text}).items()}
    return render_page(request, user, status=status, to=to, **sentences)
