"""The check that no client received another player's live dice, or a running game's secret.

Everything that looks like dice is taken from each message, wherever it stands. What the receiver was entitled to see
there is set aside, so equal hands raise no alarm. What is left must not contain a hand that was hidden at the time.
"""

import base64
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from scripts.drills.evidence import Evidence, moment
from scripts.drills.journal import Json

Dice = tuple[int, ...]  # Sorted.
_Found = tuple[str, Dice]  # With the name of the field that held them, or _TEXT.

_TEXT = ""
_NOT_DICE = {"counting_faces", "face_order.bids", "face_order.palifico_bids", "agreed"}  # Lists of faces or seats.
_DICE_IN_TEXT = re.compile(r"(?<![\w%×.:/-])[1-6](?:[ ,]+[1-6](?![\w%×]|[.:/-]\d))+")
_GLYPHS = str.maketrans({glyph: f" {face} " for face, glyph in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
_HTML_STYLE = re.compile(r"</?span[^>]*>|style=\"[^\"]*\"")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_KEY_LENGTH = 42  # A secret is recognized by this many characters of its hex or base64.
_ENCODED = re.compile(rf"[\w+/-]{{{_KEY_LENGTH},}}")


@dataclass
class _Round:
    began: float = math.inf
    ended: float = math.inf
    hands: list[Json] = field(default_factory=list)

    def own(self, receiver: str) -> list[Dice]:
        return [_sorted(hand["dice"]) for hand in self.hands if _owns(receiver, hand)]

    def shown(self, at: float) -> list[Dice]:
        return [_sorted(hand["dice"]) for hand in self.hands if self.ended <= at]


def nothing_hidden_is_received(evidence: Evidence) -> Iterator[str]:
    rounds, secrets = _rounds(evidence), _secrets(evidence)
    ends = {event["game"]: moment(event) for event in evidence.of_type("game_finished")}
    roll_offs = {event["game"]: event["roll_off"] for event in evidence.of_type("game_started")}
    for note in evidence.noted("got"):
        receiver = f"a {note['via']} to {note['to'] or 'a spectator'}"
        for part in note["parts"]:
            for game in {secrets[key] for key in _keys(part) if key in secrets}:
                if note["at"] < ends.get(game, math.inf):
                    yield f"Game {game}: {receiver} held its secret."
            for game, found in _dice_by_game(part, note, rounds).items():
                for place, dice in _unexplained(found, note, rounds[game], roll_offs.get(game, [])):
                    for hand in _hidden(rounds[game], note):
                        if Counter(hand["dice"]) <= Counter(dice):
                            yield f"Game {game}: {receiver} held seat {hand['seat']}'s live dice, in {place or 'text'}."


def _rounds(evidence: Evidence) -> dict[str, dict[int, _Round]]:
    rounds: dict[str, dict[int, _Round]] = defaultdict(lambda: defaultdict(_Round))
    for hand in evidence.hands:
        rounds[hand["game"]][hand["round"]].hands.append(hand)
    for event in evidence.of_type("round_started"):
        rounds[event["game"]][event["number"]].began = moment(event)
    for event in evidence.of_type("round_ended"):
        rounds[event["game"]][event["number"]].ended = moment(event)
    return dict(rounds)


def _secrets(evidence: Evidence) -> dict[str, str]:
    encodings = (base64.b16encode, base64.b64encode, base64.urlsafe_b64encode)
    return {
        encode(bytes.fromhex(game["secret"])).decode().lower()[:_KEY_LENGTH]: game["id"]
        for game in evidence.games
        for encode in encodings
    }


def _keys(text: str) -> Iterator[str]:
    for run in _ENCODED.findall(text.lower()):
        yield from (run[start : start + _KEY_LENGTH] for start in range(len(run) - _KEY_LENGTH + 1))


def _dice_by_game(part: str, note: Json, rounds: dict[str, dict[int, _Round]]) -> dict[str, list[_Found]]:
    """Dice belong to the games that the nearest object around them names, or else the message, or else to any."""
    by_game: dict[str, list[_Found]] = defaultdict(list)

    def walk(value: Any, parent: str, name: str) -> tuple[set[str], list[_Found]]:
        if isinstance(value, str):
            return {game for game in _UUID.findall(value) if game in rounds}, _in_text(value, name)
        if isinstance(value, list) and value and all(type(die) is int and 1 <= die <= 6 for die in value):
            return set(), [] if {name, f"{parent}.{name}"} & _NOT_DICE else [(name or "a list", _sorted(value))]
        if isinstance(value, dict):
            below = [walk(item, name, key) for key, item in value.items()]
        else:
            below = [walk(item, parent, name) for item in value] if isinstance(value, list) else []
        games, found = {game for named, _ in below for game in named}, [one for _, some in below for one in some]
        for game in games:
            by_game[game] += found
        return games, [] if games else found

    try:
        content = json.loads(part)
    except ValueError:
        content = part
    named, found = walk(content, "", _TEXT)
    if found:
        for game in named or walk(note["about"], "", _TEXT)[0] or rounds:
            by_game[game] += found
    return by_game


def _in_text(text: str, name: str) -> list[_Found]:
    """A single digit is not taken for a die, since it cannot be told from any other number."""
    if re.fullmatch("[1-6]{2,}", text):
        text = " ".join(text)
    runs = _DICE_IN_TEXT.findall(_HTML_STYLE.sub(" ", text.translate(_GLYPHS)))
    return [(name, _sorted([int(digit) for digit in re.findall(r"\d", run)])) for run in runs]


def _unexplained(found: list[_Found], note: Json, rounds: dict[int, _Round], roll_off: list[Any]) -> list[_Found]:
    """A field may hold what belongs in it. A text may hold one's own hand and the round before it, once each."""
    if not found or not _hidden(rounds, note):
        return []
    at, to = note["at"], note["to"]
    dealt = {number: round_ for number, round_ in rounds.items() if round_.began <= at}
    belongs = {
        "hand": [dice for round_ in dealt.values() for dice in round_.own(to)],
        "hands": [dice for round_ in dealt.values() for dice in round_.shown(at)],
        "dice": [_sorted([len(hand["dice"]) for hand in round_.hands]) for round_ in dealt.values()],
        "roll_off": [_sorted([die for die in attempt if die]) for attempt in roll_off],
    }
    in_text = Counter(dice for place, dice in found if place == _TEXT)
    left = min(
        (
            in_text - Counter(round_.own(to) + dealt.get(number - 1, _Round()).shown(at))
            for number, round_ in dealt.items()
        ),
        key=Counter.total,
    )
    in_fields = [(place, dice) for place, dice in found if place != _TEXT and dice not in belongs.get(place, [])]
    return in_fields + [(_TEXT, dice) for dice in left]


def _hidden(rounds: dict[int, _Round], note: Json) -> list[Json]:
    live = (round_ for round_ in rounds.values() if round_.began <= note["at"] < round_.ended)
    return [hand for round_ in live for hand in round_.hands if not _owns(note["to"], hand)]


def _owns(receiver: str, hand: Json) -> bool:
    return bool(receiver) and receiver in (hand["user"], hand["email"])


def _sorted(dice: list[int]) -> Dice:
    return tuple(sorted(dice))
