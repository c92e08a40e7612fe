from tests.support.match import Match, rigged


def receipt(player, queued):
    found = player.get(queued.headers["Location"])
    return found["status"], found["error"] and found["error"]["code"]


def test_a_queued_move_is_stored_then_applied(clock, ann, bo):
    match = rigged(ann, bo)
    queued = match.send(ann, "3x4", queued=True)
    assert (queued.status, queued.headers["Preference-Applied"]) == (202, "respond-async")
    assert "Prefer" in queued.headers["Vary"]
    assert (receipt(ann, queued), match.view()["turn"]) == (("queued", None), 0)
    clock.run()
    assert (receipt(ann, queued), match.view()["turn"]) == (("applied", None), 1)


def test_a_receipt_is_for_its_sender_alone(ann, bo):
    match = rigged(ann, bo)
    for answer in (match.send(ann, "3x4"), match.send(ann, "resign", queued=True)):
        assert [player.send("GET", answer.headers["Location"]).status for player in (ann, bo)] == [200, 404]


def test_sending_it_again_finds_the_first(clock, ann, bo):
    match = rigged(ann, bo)
    first = match.send(ann, "3x4", queued=True).json["move"]["id"]
    for status in (202, 200):
        for queued in (True, False):
            again = match.send(ann, "3x4", turn=0, queued=queued)
            assert (again.status, again.json["move"]["id"]) == (status, first)
        clock.run()
    assert match.view()["turn"] == 1


def test_a_rejected_move_has_the_problem_it_would_have_got_at_once(clock, ann, bo):
    match = rigged(ann, bo)
    queued = match.send(ann, "1x1", queued=True)
    clock.run()
    assert ann.get(queued.headers["Location"])["error"] == match.send(ann, "1x1").json
    assert match.send(ann, "1x1", queued=True).json["move"]["id"] != queued.json["move"]["id"]


def test_queued_moves_keep_their_order_and_go_before_one_made_at_once(ann, bo):
    match = rigged(ann, bo)
    first, second = match.send(ann, "3x4", queued=True), match.send(ann, "2x2", queued=True)
    assert match.send(ann, "5x5", turn=0).refusal == (409, "stale_turn")
    assert (receipt(ann, first), receipt(ann, second)) == (("applied", None), ("rejected", "stale_turn"))


def test_a_move_for_a_turn_not_yet_seen_never_lands(clock, ann, bo):
    match = rigged(ann, bo)
    match.send(ann, "3x4", queued=True)
    blind = match.send(bo, "dudo", turn=1, queued=True)
    assert match.send(bo, "calza", turn=1).refusal == (409, "stale_turn")
    clock.run()
    assert (receipt(bo, blind), match.view()["turn"]) == (("rejected", "stale_turn"), 1)


def test_a_move_queued_in_the_lobby_never_lands(clock, ann, bo):
    match = Match(ann, seats=2)
    early = match.send(ann, "resign", queued=True)
    bo.post(f"{match.path}/join")
    clock.run()
    assert (receipt(ann, early), match.view()["status"]) == (("rejected", "game_not_active"), "active")


def test_a_move_received_before_the_timeout_counts_though_still_queued(clock, ann, bo):
    match = rigged(ann, bo, clock={"turn_seconds": 60, "on_timeout": "forfeit"})
    clock.skip(59)
    queued = match.send(ann, "3x4", queued=True)
    clock.run(600)
    assert (receipt(ann, queued), match.events("player_timed_out")) == (("applied", None), [])
