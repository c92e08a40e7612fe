import io
import json
import logging

import pytest
from django.test import Client

from games.mail.reply_addresses import new_reply_address
from games.models import Game
from perudo_api.common.logs import JSONFormatter, RedactingFormatter
from tests.support.match import Match


@pytest.fixture(params=[RedactingFormatter, JSONFormatter])
def log(request, caplog):
    caplog.set_level(logging.INFO)
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(request.param())
    logging.root.addHandler(handler)
    yield handler.stream
    logging.root.removeHandler(handler)


def test_each_answer_has_an_id_and_a_proxys_is_kept(anyone):
    def id_of(**headers):
        return anyone.send("GET", "/games", **headers).headers["X-Request-ID"]

    assert id_of() != id_of()
    assert id_of(X_Request_ID="from-the-proxy.1") == "from-the-proxy.1"
    assert all(len(id_of(X_Request_ID=unusable)) == 16 for unusable in ("x" * 65, "status=500 forged", "é" * 9))


@pytest.mark.parametrize("log", [JSONFormatter], indirect=True)
def test_a_request_is_one_line_of_fields(ann, bo, log):
    match = Match(ann, bo)
    answer = match.send(match.mover, "1x2")
    line = json.loads(log.getvalue().splitlines()[-1])
    assert line["request_id"] == answer.headers["X-Request-ID"]
    assert [line[name] for name in ("level", "method", "route", "status", "game")] == [
        "info", "POST", "/api/v1/games/<uuid:id>/moves", 201, match.id,
    ]  # fmt: skip


def test_a_failure_is_logged_under_its_id_without_its_path(db, log, monkeypatch):
    monkeypatch.setattr("accounts.pages.render", lambda *_, **__: 1 / 0)
    answer = Client(raise_request_exception=False).get("/reset/short?ticket=AAAA")
    assert answer.status_code == 500
    assert log.getvalue().count(answer["X-Request-ID"]) == 2
    assert "Internal Server Error: GET /reset/<slug:token>" in log.getvalue()
    assert "ZeroDivisionError" in log.getvalue()
    assert "short" not in log.getvalue()
    assert "AAAA" not in log.getvalue()


def test_a_secret_that_an_exception_quotes_is_withheld(ann, bo, log):
    Match(ann, bo)
    game = Game.objects.get()
    ticket, address = ann.post("/tickets")["ticket"], new_reply_address(game, ann.user, shows_position=True)
    for secret, quoted in [
        (ann.token, "Authorization: Bearer {}"),
        (ticket, "/api/v1/me/stream?ticket={}&after=3"),
        (address[5:27], "RCPT TO:<PLAY-{}@example.org>"),
        (ann.token, "https://example.org/signin/{}"),
        (game.join_code, "/api/v1/invitations/{}/accept"),
        (game.join_code, "https://example.org/join/{}"),
        (ann.token, "/signin#{}"),
        (ann.token, "anymail://postmark?server_token={}"),
        (game.secret.hex(), "{{'secret': '{}'}}"),
        ("p@ss:word", "redis://:{}@broker:6379/0"),
        ("{2,3,3,5,6}", "violates a constraint\nDETAIL:  Failing row contains (1, {})."),
    ]:
        error = ValueError(quoted.format(secret))
        logging.getLogger("games").error("It failed: %s", error, exc_info=error)
        assert secret not in log.getvalue()
    assert log.getvalue().count("(withheld)") == 22
