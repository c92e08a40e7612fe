"""Stand-ins on loopback for everything that notifications are sent to."""

from tests.push.browser import Browser, vapid_claims
from tests.push.firebase import MockFcm
from tests.push.loopback import FakeResolver, loopback_only
from tests.push.receiver import Answer, Receiver, Request

__all__ = ["Answer", "Browser", "FakeResolver", "MockFcm", "Receiver", "Request", "loopback_only", "vapid_claims"]
