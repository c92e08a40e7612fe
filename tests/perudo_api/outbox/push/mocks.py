"""Mocks, on loopback, of every service that notifications are sent to."""

from tests.perudo_api.outbox.push.browser import Browser, vapid_claims
from tests.perudo_api.outbox.push.firebase import MockFcm
from tests.perudo_api.outbox.push.loopback import FakeResolver, loopback_only
from tests.perudo_api.outbox.push.receiver import Answer, Receiver, Request

__all__ = ["Answer", "Browser", "FakeResolver", "MockFcm", "Receiver", "Request", "loopback_only", "vapid_claims"]
