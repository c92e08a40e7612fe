from dataclasses import replace

import pytest

from tests.support.notation import Position

TABLE = "3 2 122"


def due(bids="", hands=TABLE, **rules):
    return Position(hands, bids, fell_to_one=True, **rules)


def test_the_first_fall_to_one_die_allows_palifico():
    assert Position("23 456 456", "5x2").play("dudo").next_round.palifico_due


def test_a_player_gets_one_chance_of_palifico_used_or_not():
    position = Position("23 456 456", "5x2")
    position.round = replace(position.round, palifico_spent=frozenset({0}))
    assert not position.play("dudo").next_round.palifico_due


def test_palifico_is_declared_with_the_opening_bid_or_not_at_all():
    assert due("1x3!").round.palifico
    assert not due("1x3").round.palifico
    assert due("1x3").refusal("2x3!") == "palifico_not_allowed"
    assert Position(TABLE).refusal("1x3!") == "palifico_not_allowed"


def test_ones_may_open_a_palifico_round_and_aces_are_not_wild():
    assert (due().refusal("1x1!"), due().refusal("1x1")) == (None, "aces_cannot_open")
    assert due("4x2!").play("dudo").count == 3


def test_only_a_player_with_one_die_changes_the_face():
    assert due("2x3!").refusal("3x2") is None
    assert due("2x3! 3x2").refusal("4x3") == "face_locked"
    assert due("2x3! 3x2").refusal("4x2") is None
    assert due("2x3!", palifico_face_change="nobody").refusal("3x2") == "face_locked"


@pytest.mark.parametrize(("move", "code"), [("5x3", "bid_too_high"), ("0x3", "invalid"), ("2x7", "invalid")])
def test_impossible_bids_are_refused_as_in_any_round(move, code):
    assert due("1x3!", hands="3 2 12").refusal(move) == code


def test_automatic_palifico_needs_no_declaration_and_allows_one():
    assert due(palifico="automatic").round.palifico
    assert due("1x1!", palifico="automatic").round == due("1x1", palifico="automatic").round


def test_options_that_restrict_palifico():
    assert due(palifico="off").refusal("1x3!") == "palifico_not_allowed"
    assert due(hands="3 22", palifico_heads_up=False).refusal("1x3!") == "palifico_not_allowed"
    assert due("1x3!", calza_in_palifico=False).refusal("calza") == "calza_not_allowed"
