from datetime import timedelta

import pytest

from games.models import AuditEntry, PairEvidence, RatingChange
from tests.support.match import DAY, Match, rigged


def act(member, match, name, **fields):
    return member.act(f"games/game/{match.id}/{name}", **fields)


def test_pause_resume_and_extend(clock, mod, ann, bo):
    match = rigged(ann, bo)
    assert act(mod, match, "pause", until="2027-01-10") == 302
    assert (match.view()["status"], ann.send("DELETE", f"{match.path}/pause").status) == ("paused", 403)
    clock.run(DAY)
    assert (act(mod, match, "resume"), act(mod, match, "extend", hours=2)) == (302, 302)
    assert match.deadline == clock.now + timedelta(hours=26)
    entry = AuditEntry.objects.get(action="resume")
    assert (entry.target, entry.before["status"], entry.after["status"]) == (f"game {match.id}", "paused", "active")


def test_removing_the_player_to_move_passes_the_turn(mod, ann, bo, cy):
    match = rigged(ann, bo, cy)
    assert act(mod, match, "remove", player_id=ann.user.pk) == 302
    assert (match.view()["last_round"]["void_reason"], match.to_move) == ("removed", 1)


def test_a_cancelled_game_has_no_winner_and_shows_no_hand(clock, mod, ann, dee):
    match = rigged(ann, dee)
    assert act(mod, match, "cancel") == 302
    clock.run(2 * DAY)
    game = match.view()
    assert (game["status"], game["winner"], game["last_round"], game["fairness"]["secret"]) == (
        "cancelled",
        None,
        None,
        None,
    )
    assert dee.inbox.headlines() == ["A moderator has cancelled a game of yours"]
    assert mod.act(f"games/game/{match.id}/cancel") == 403
    assert b"Cancelled" in mod.browser.get(f"/admin/games/game/{match.id}/").content


def test_an_administrator_annuls_a_result_once_by_a_compensating_entry(clock, mod, boss, ann, bo):
    match = Match(ann, bo)
    match.play("resign", bo)
    clock.run()
    assert ann.get("/users/ann")["rating"] > 1000
    assert [act(member, match, "annul") for member in (mod, boss, boss)] == [403, 302, 403]
    assert (ann.get("/users/ann")["rating"], ann.get("/users/bo")["rating"], RatingChange.objects.count()) == (
        1000,
        1000,
        4,
    )


def test_a_result_annulled_before_it_is_counted_is_never_rated(clock, boss, ann, bo):
    match = Match(ann, bo)
    match.play("resign", bo)
    act(boss, match, "annul")
    clock.run()
    assert not RatingChange.objects.exists()


def test_traded_wins_and_stalling_are_listed_and_punish_nobody(clock, mod, ann, bo, cy):
    def listed(path):
        return list(mod.browser.get(f"/admin/{path}").context["cl"].result_list)

    for _ in range(3):
        assert listed("games/pairing/") == []
        Match(ann, bo).play("resign", bo)
        clock.run()
    for _ in range(5):
        rigged(cy, ann, rated=False, clock={"turn_seconds": 5, "on_timeout": "forfeit"})
        clock.run(5)
    assert [(pair.user, pair.partner) for pair in listed("games/pairing/?signal=traded_wins")] == [(ann.user, bo.user)]
    assert listed("accounts/user/?who=serial_stallers") == [cy.user]
    assert [player.all("/me/sanctions") for player in (ann, bo, cy)] == [[], [], []]


def test_a_finished_games_calls_are_counted_for_each_pair(clock, ann, bo):
    match = rigged(ann, bo, hands="22222 33333")
    match.play("9x6 dudo resign")
    clock.run()
    assert sorted(PairEvidence.objects.values_list("user__username", "calls", "right")) == [("ann", 0, 0), ("bo", 1, 1)]


@pytest.mark.parametrize("counted", [True, False])
def test_an_annulled_game_is_neither_a_win_nor_a_loss(clock, boss, ann, bo, counted):
    match = Match(ann, bo)
    match.play("resign", bo)
    if counted:
        clock.run()
    act(boss, match, "annul")
    clock.run()
    figures = [ann.get(f"/users/{name}")["statistics"] for name in ("ann", "bo")]
    assert [(one["games"], one["wins"]) for one in figures] == [(0, 0), (0, 0)]
    assert ann.all("/users/ann/games")[0]["annulled"]


def test_a_player_removed_from_a_lobby_cannot_rejoin(mod, ann, bo):
    match = Match(ann, bo, seats=3)
    assert act(mod, match, "remove", player_id=bo.user.pk) == 302
    ways = (f"{match.path}/join", f"/invitations/{match.view()['join_code']}/accept")
    assert [bo.send("POST", path).status for path in ways] == [403, 403]


def test_players_are_told_of_each_act_with_its_reason_and_game(mod, ann, dee):
    match = rigged(ann, dee)
    for name, fields in {"pause": {"until": "2027-01-10"}, "resume": {}, "extend": {"hours": 1}, "cancel": {}}.items():
        act(mod, match, name, **fields)
    told = [row.data for row in dee.user.notifications.filter(kind="notice")]
    assert sorted((data["what"], data["reason"], data["game"]) for data in told) == [
        (what, "Because", match.id) for what in ("cancelled", "extended", "paused", "resumed")
    ]


def test_a_sign_that_is_dealt_with_leaves_the_list_until_it_grows(clock, mod, ann, bo):
    def listed(query=""):
        return mod.browser.get(f"/admin/games/pairevidence/{query}").context["cl"].result_count

    pair = PairEvidence.objects.create(user=ann.user, partner=bo.user, gifts=3)
    assert (listed(), mod.act(f"games/pairevidence/{pair.pk}/review")) == (1, 302)
    assert (listed(), listed("?status=dealt_with")) == (0, 1)
    Match(ann, bo).play("resign", bo)
    clock.run()
    assert listed() == 1
