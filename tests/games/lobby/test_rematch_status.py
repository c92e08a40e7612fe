from tests.support.match import Match


def test_a_player_can_follow_a_private_rematch_that_they_have_not_joined(ann, bo):
    match = Match(ann, bo, visibility="private")
    match.play("resign", bo)
    path = f"{match.path}/rematch"
    assert bo.get(path) == {"status": None, "seated": False}
    offered = ann.post(path)["id"]
    assert [player.get(path) for player in (ann, bo)] == [{"status": "waiting", "seated": s} for s in (True, False)]
    ann.post(f"/games/{offered}/cancel")
    assert bo.get(path) == {"status": "cancelled", "seated": False}
