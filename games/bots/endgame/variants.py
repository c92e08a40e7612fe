"""The different one-die games that the rule options give rise to. Options that make no difference are dropped."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import product
from typing import Any

from games.engine.round import Round, open_round
from games.engine.rules import CHOICES, MAX_DICE, OPTIONS, Rules


@dataclass(frozen=True, slots=True)
class Variant:
    wild: bool
    open_with_aces: bool
    face_may_drop: bool
    declarable: bool  # The opener may declare palifico.
    locked: bool  # Nobody changes the face in palifico. Unless that is declarable, the round is palifico already.
    calza: bool
    declared_calza: bool  # Calza is allowed after a declaration.
    replay: bool  # One die is the most that a player can have, so an exact calza starts this same game again.

    @property
    def name(self) -> str:
        return " ".join(field.name for field in fields(self) if getattr(self, field.name)) or "bare"

    def opening(self) -> Round:
        """Return a round of this game, with seat 0 to open."""
        rules = Rules(
            dice=1 if self.replay else MAX_DICE,
            aces_wild=self.wild,
            open_with_aces=self.open_with_aces,
            face_may_drop=self.face_may_drop,
            palifico="declared" if self.declarable else "automatic",
            palifico_face_change="nobody" if self.locked else "one_die",
            calza_by="next" if self.calza else "off",
            calza_in_palifico=self.declared_calza or not self.declarable,
        )
        return open_round(rules, 1, (1, 1), 0, fell_to_one=self.declarable or self.locked)


def variant_of(round_: Round) -> Variant:
    """Return the game that a round with two dice in play belongs to, at any point of its bidding."""
    rules = round_.rules
    automatic = round_.palifico_due and rules.palifico == "automatic"
    declarable = round_.palifico_due and not automatic
    locked = round_.palifico_due and rules.palifico_face_change == "nobody"
    wild = rules.aces_wild and not automatic
    calza = rules.calza_by in ("anyone", "next") and rules.calza_heads_up and (rules.calza_in_palifico or not automatic)
    return Variant(
        wild=wild,
        open_with_aces=wild and rules.open_with_aces,
        face_may_drop=rules.face_may_drop and not (automatic and locked),
        declarable=declarable,
        locked=locked,
        calza=calza,
        declared_calza=calza and declarable and rules.calza_in_palifico,
        replay=calza and rules.dice == 1 and not round_.palifico_due,
    )


def openings(rules: Rules) -> list[Round]:
    """Return the ordinary one-die round under these rules and, if they have it, the one with palifico due."""
    due = open_round(rules, 1, (1, 1), 0, fell_to_one=rules.dice > 1)
    return [open_round(rules, 1, (1, 1), 0)] + [due] * due.palifico_due


def all_variants() -> list[Variant]:
    found = {variant_of(round_) for rules in _all_rules() for round_ in openings(rules)}
    return sorted(found, key=lambda variant: variant.name)


def _all_rules() -> Iterator[Rules]:
    values: list[tuple[Any, ...]] = [
        (1, MAX_DICE) if option == "dice" else CHOICES.get(option, (False, True)) for option in OPTIONS
    ]
    return (Rules(*chosen) for chosen in product(*values))
