"""An API client, in-process or over a socket. It validates every response against the schema, and checks ETags."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import django.test
import httpx
from django.core.signals import setting_changed
from django.test.client import ClientHandler

from accounts.models import User
from accounts.tokens import issue_token
from tests.support.schema import check_answer

PASSWORD = "five dice under a cup"
tagged = {}  # The body of each response so far, by its ETag.
_http = httpx.Client(timeout=30, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))


@cache
def _handler():
    """Share one handler, as a server does, since each new one loads the middleware. A changed setting discards it."""
    handler = ClientHandler(enforce_csrf_checks=False)
    handler.load_middleware()
    return handler


setting_changed.connect(lambda **_: _handler.cache_clear(), weak=False)


@dataclass
class Answer:
    status: int
    headers: Any
    content: bytes
    follow: Any = None

    @property
    def json(self):
        return json.loads(self.content) if self.content else None

    @property
    def refusal(self):
        return self.status, self.json.get("code") if self.status >= 400 else None


class Client:
    def __init__(self, token=None, *, url=None, user=None):
        self.token, self.url, self.user = token, url, user

    def send(self, method, path, body=None, *, raw=None, **headers):
        parts = urlsplit(path)
        path = (parts.path if parts.scheme else f"/api/v1{parts.path}") + (f"?{parts.query}" if parts.query else "")
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if self.token:
            headers.setdefault("Authorization", f"Bearer {self.token}")
        content = raw if raw is not None else b"" if body is None else json.dumps(body).encode()
        if self.url:
            response = _http.request(method, self.url + path, content=content, headers=headers)
        else:
            client = django.test.Client()
            client.handler = _handler()
            response = client.generic(method, path, content, "application/json", headers=headers)
        answer = Answer(response.status_code, response.headers, response.content, getattr(response, "follow", None))
        check_answer(method, path, answer)
        if answer.status == 200 and (etag := answer.headers.get("ETag")):
            assert tagged.setdefault(etag, answer.content) == answer.content, "The body changed, but not its ETag."
        return answer

    def ok(self, method, path, body=None, **headers):
        answer = self.send(method, path, body, **headers)
        assert answer.status < 300, answer.json
        return answer.json

    def get(self, path):
        return self.ok("GET", path)

    def post(self, path, body=None, **headers):
        return self.ok("POST", path, body, **headers)

    def all(self, path):
        results = []
        while path:
            page = self.get(path)
            results, path = results + page["results"], page["next"]
        return results


def new_player(name, **fields):
    user = User.objects.create_user(name, **fields)
    return Client(issue_token(user=user), user=user)


def sign_up(url, name, **fields):
    return Client(
        Client(url=url).post("/accounts", {"username": name, "password": PASSWORD, **fields})["token"], url=url
    )
