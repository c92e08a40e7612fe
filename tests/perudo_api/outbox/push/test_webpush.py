import re

import pytest
import time_machine
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec

from perudo_api.outbox.errors import Gone, Refused, TryLater
from perudo_api.outbox.push import webpush
from perudo_api.outbox.push.guard import Guard
from tests.perudo_api.outbox.push.browser import decode, encode
from tests.perudo_api.outbox.push.mocks import Answer, Browser, FakeResolver, Receiver, loopback_only, vapid_claims  # noqa: F401

pytestmark = pytest.mark.usefixtures("loopback_only")

KEY = webpush.new_private_key()
BROWSER = Browser()
LOCAL = Guard(frozenset({"127.0.0.1"}))

# The worked example of RFC 8291.
RFC_PRIVATE = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"
RFC_PUBLIC = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4"
RFC_AUTH = "BTBZMqHH6r4Tts7J_aSIgg"
RFC_MESSAGE = (
    "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl"
    "7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
)


@pytest.fixture
def service():
    with Receiver(201) as server:
        yield server


def send(service, guard=LOCAL, **changes):
    arguments = {
        "endpoint": f"{service.url}/push/1",
        "p256dh": BROWSER.p256dh,
        "auth": BROWSER.auth,
        "private_key": KEY,
        "contact": "mailto:host@example.org",
        "body": b"Your turn",
        "ttl": 600,
        "topic": "game 1",
    }
    webpush.send(guard, **arguments | changes)
    return service.requests[-1]


def test_the_mock_browser_reads_the_example_of_the_rfc():
    browser = Browser(ec.derive_private_key(int.from_bytes(decode(RFC_PRIVATE)), ec.SECP256R1()), RFC_AUTH)
    assert browser.decrypt(decode(RFC_MESSAGE)) == b"When I grow up, I want to be a watermelon"


def test_the_public_key_is_that_of_the_rfc():
    assert webpush.public_key(RFC_PRIVATE) == RFC_PUBLIC


@pytest.mark.parametrize("key", ["", "not a key", "é" * 43, RFC_PUBLIC, encode(bytes(32)), encode(b"\xff" * 32)])
def test_a_bad_private_key_is_explained(key):
    with pytest.raises(ValueError, match="VAPID key"):
        webpush.public_key(key)


@pytest.mark.parametrize(
    ("p256dh", "auth", "complaint"),
    [
        ("", RFC_AUTH, "p256dh"),
        (encode(b"\4" + b"\1" * 64), RFC_AUTH, "p256dh"),
        (encode(b"\2" + decode(RFC_PUBLIC)[1:33]), RFC_AUTH, "p256dh"),
        (RFC_PUBLIC, encode(bytes(15)), "auth"),
        (RFC_PUBLIC, RFC_AUTH + "!", "auth"),
    ],
)
def test_bad_subscription_keys_are_explained(p256dh, auth, complaint):
    with pytest.raises(ValueError, match=complaint):
        webpush.check_keys(p256dh, auth)


def test_only_the_subscriber_can_read_it(service):
    request = send(service)
    assert (request.path, request.headers["content-encoding"], request.headers["ttl"]) == (
        "/push/1",
        "aes128gcm",
        "600",
    )
    assert BROWSER.decrypt(request.body) == b"Your turn"
    with pytest.raises(InvalidTag):
        Browser().decrypt(request.body)


def test_keys_may_be_padded(service):
    assert BROWSER.decrypt(send(service, p256dh=BROWSER.p256dh + "=", auth=BROWSER.auth + "==").body) == b"Your turn"


def test_each_message_has_its_own_salt_and_key(service):
    first, second = send(service).body, send(service).body
    assert first[:16] != second[:16]
    assert first[21:86] != second[21:86]


def test_each_service_gets_a_token_for_its_own_origin(service):
    with Receiver(201) as other:
        for server in (service, other):
            claims = vapid_claims(send(server), webpush.public_key(KEY), server.url)
            assert claims["sub"] == "mailto:host@example.org"


def test_the_token_is_reused_and_then_renewed(service):
    tokens = []
    for moment in ("2030-01-01T00:10:00Z", "2030-01-01T01:00:00Z", "2030-01-02T00:10:00Z"):
        with time_machine.travel(moment):
            request = send(service)
            vapid_claims(request, webpush.public_key(KEY), service.url)
        tokens.append(request.headers["authorization"])
    assert tokens[0] == tokens[1] != tokens[2]


def test_any_topic_becomes_a_valid_header(service):
    first, again, other = (send(service, topic=topic).headers["topic"] for topic in ("é" * 99, "é" * 99, "b"))
    assert first == again != other
    assert re.fullmatch(r"[A-Za-z0-9_-]{32}", first)
    assert "topic" not in send(service, topic="").headers


def test_the_longest_message_is_exactly_the_size_that_every_service_accepts(service):
    assert len(send(service, body=b"a" * webpush.MAX_BODY).body) == 4096


@pytest.mark.parametrize(
    "changes",
    [{"body": b""}, {"body": b"a" * (webpush.MAX_BODY + 1)}, {"auth": ""}, {"private_key": ""}, {"endpoint": "x"}],
)
def test_what_cannot_be_built_is_not_sent(service, changes):
    with pytest.raises(Refused):
        send(service, **changes)
    assert service.connections == 0


def test_an_endpoint_goes_through_the_guard(service):
    with pytest.raises(Refused, match="public address"):
        send(service, Guard(resolver=FakeResolver()), endpoint=f"https://push.test:{service.port}/")
    assert service.connections == 0


@pytest.mark.parametrize(
    ("status", "failure"), [(404, Gone), (410, Gone), (301, Refused), (400, Refused), (403, Refused), (413, Refused)]
)
def test_permanent_failures_are_classified(service, status, failure):
    service.status = status
    with pytest.raises(failure, match=str(status)):
        send(service)


@pytest.mark.parametrize("status", [406, 408, 429, 500, 503])
def test_temporary_failures_carry_retry_after(service, status):
    service.answers.append(Answer(status, {"Retry-After": 7}))
    with pytest.raises(TryLater) as caught:
        send(service)
    assert caught.value.after == 7
