import json

import pytest
from django.db import OperationalError, connection
from django.test import Client

from games.lobby import listing
from games.models import Game


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (b'{"name": ', "ends too soon"),
        (b'{"name": "Fri', "Unterminated string, at line 1, column 10"),
        (b"\xef\xbb\xbf", "is empty"),
        (b'{"seats": 3,\r\n}', "comma"),
        (b'{"seats": 3 // for now\n}', "comments"),
        (b"```json\n{}\n```", "remove the ```"),
        ("{“seats”: 3}".encode("utf-16"), "straight double quotes"),
        (b'{"rated": True}', "small letters"),
        ('{"seats":\xa03}'.encode(), "invisible character"),
        (b'{"rules": {"dice": "3"}}', "no quotes or point"),
        (b'{"rules": {"dice": 3.0}}', "no quotes or point"),
        (b"name=Friday", "not JSON"),
        (b'{"seats": NaN}', "NaN"),
        (b"[]", "JSON object"),
        (b"null", "JSON object"),
        (b'{"name": "\xe9"}', "UTF-8"),
        (b'{"\\u0000": 1}', "NUL"),
        (b'{"\\ud800": 1}', "surrogate"),
        (b'{"seats": 2, "seats": 3}', "twice"),
        (b'{"seats": 2, "Seats": 3}', "twice"),
        (b'{"seats": ' + b"9" * 50_000 + b"}", "seats: Give a whole number"),
        (b'{"clock": {"nudges": [1e999]}}', "between 0 and 1"),
        (b"[" * 30_000 + b"]" * 30_000, "nested"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_body_that_cannot_be_read_is_told_why(ann, raw, words):
    answer = ann.send("POST", "/games", raw=raw)
    assert answer.refusal == (400, "invalid")
    assert words in answer.json["detail"]
    assert not Game.objects.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_body_is_read_as_people_save_it(ann, encoding):
    assert ann.send("POST", "/games", raw='{\r\n"name": "Пятница"}\r\n'.encode(encoding)).json["name"] == "Пятница"


def test_a_trailing_slash_and_any_accept_header_change_nothing(ann):
    assert ann.send("POST", "/games/", Accept="application/problem+json").status == 201
    assert ann.send("GET", "/me/", Accept="text/html").status == 200


@pytest.mark.parametrize("path", ["/api", "/api/v2/games", "/api/v1/games/7", "/api/v1/games/%00/moves"])
def test_an_unknown_path_is_a_problem_too(client, path):
    response = client.get(path)
    assert (response["Content-Type"], response.json()["code"]) == ("application/problem+json", "not_found")


def test_a_wrong_method_is_told_the_right_ones(ann):
    answer = ann.send("DELETE", "/games")
    assert (answer.refusal, answer.json["detail"]) == ((405, "method_not_allowed"), "This path takes GET, POST, HEAD.")


def test_a_bad_host_header_is_refused_before_any_effect(ann):
    assert (ann.send("POST", "/games", Host="no host").status, Game.objects.count()) == (400, 0)


def test_links_follow_the_base_url(ann, settings):
    settings.BASE_URL = "https://perudo.example.org"
    assert ann.send("POST", "/games").headers["Location"].startswith("https://perudo.example.org/api/v1/games/")


@pytest.mark.parametrize(("error", "status", "retry"), [(OperationalError, 503, "2"), (KeyError, 500, None)])
def test_our_own_failure_is_a_problem_that_gives_nothing_away(db, monkeypatch, error, status, retry):
    def fail(**arguments):
        raise error("inner workings")

    monkeypatch.setattr(listing, "list_games", fail)
    response = Client(raise_request_exception=False).get("/api/v1/games")
    assert (response.json()["status"], response.get("Retry-After")) == (status, retry)
    assert b"inner workings" not in response.content


def test_ready_means_migrated(db, client):
    assert client.get("/readyz").status_code == 200
    connection.cursor().execute("DELETE FROM django_migrations WHERE app = 'games'")
    assert (client.get("/readyz").status_code, client.get("/healthz").status_code) == (503, 200)


def test_the_docs_need_no_other_host(client):
    page = client.get("/api/docs").content.decode()
    assert "://" not in page
    assert client.get("/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js").status_code == 200
    assert "/api/v1/games/{id}/moves" in json.loads(client.get("/api/v1/schema/").content)["paths"]
