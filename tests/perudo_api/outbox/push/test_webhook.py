import base64

import pytest
import time_machine
from standardwebhooks import Webhook, WebhookVerificationError

from perudo_api.outbox.errors import Gone, Refused, TryLater
from perudo_api.outbox.push import webhook
from perudo_api.outbox.push.guard import Guard
from tests.perudo_api.outbox.push.mocks import Answer, Receiver, loopback_only  # noqa: F401

pytestmark = pytest.mark.usefixtures("loopback_only")

SECRET = webhook.new_secret()
LOCAL = Guard(frozenset({"127.0.0.1"}))


@pytest.fixture
def receiver():
    with Receiver(204) as server:
        yield server


def send(receiver, guard=LOCAL, **changes):
    arguments = {"url": receiver.url, "secret": SECRET, "message_id": "msg_1", "body": '{"bid": "3 × 4"}'.encode()}
    webhook.send(guard, **arguments | changes)


def test_the_published_vector():
    secret, message_id = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"
    signature = webhook.sign(secret, message_id, 1614265330, b'{"test": 2432232314}')
    assert signature == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_a_secret_has_the_form_that_the_specification_gives():
    prefix, _, key = SECRET.partition("_")
    assert prefix == "whsec"
    assert 24 <= len(base64.b64decode(key, validate=True)) <= 64


def test_the_reference_library_verifies_it_with_that_secret_alone(receiver):
    send(receiver)
    [request] = receiver.requests
    assert request.headers["content-type"] == "application/json"
    assert Webhook(SECRET).verify(request.body, request.headers) == {"bid": "3 × 4"}
    with pytest.raises(WebhookVerificationError):
        Webhook(webhook.new_secret()).verify(request.body, request.headers)


def test_a_retry_keeps_the_id_and_takes_a_new_time(receiver):
    for moment in (1_900_000_000, 1_900_000_600):
        with time_machine.travel(moment, tick=False):
            send(receiver)
    sent = [(request.headers["webhook-id"], request.headers["webhook-timestamp"]) for request in receiver.requests]
    assert sent == [("msg_1", "1900000000"), ("msg_1", "1900000600")]


@pytest.mark.parametrize(
    ("status", "failure"),
    [(410, Gone), (302, Refused), (413, Refused), *[(status, TryLater) for status in (400, 401, 404, 429, 500)]],
)
def test_statuses_are_classified_and_the_body_is_kept_out(receiver, status, failure):
    receiver.answers.append(Answer(status, body=b"private"))
    with pytest.raises(failure, match=str(status)) as caught:
        send(receiver)
    assert "private" not in str(caught.value)


def test_retry_after_is_passed_on(receiver):
    receiver.answers.append(Answer(503, {"Retry-After": 30}))
    with pytest.raises(TryLater) as caught:
        send(receiver)
    assert caught.value.after == 30


@pytest.mark.parametrize(
    "changes",
    [{"message_id": "a.b"}, {"message_id": "a\nb"}, {"secret": "whsec_"}, {"secret": "?"}, {"guard": Guard()}],
)
def test_what_cannot_be_signed_or_has_a_forbidden_url_is_not_sent(receiver, changes):
    with pytest.raises(Refused):
        send(receiver, **changes)
    assert receiver.connections == 0
