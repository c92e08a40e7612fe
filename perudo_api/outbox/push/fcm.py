"""Firebase Cloud Messaging (HTTP v1), for Android and iOS apps."""

import hashlib
import json
import time
from typing import Any
from urllib.parse import quote

from perudo_api.outbox.errors import Gone, Refused, TryLater, Undelivered
from perudo_api.outbox.push.client import Reply
from perudo_api.outbox.push.guard import Guard
from perudo_api.outbox.push.service_account import AccessToken, Credentials
from perudo_api.outbox.push.target import Target

__all__ = ["Credentials", "Sender"]

_SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
_MAX_TTL = 28 * 24 * 3600
_MAX_COLLAPSE_ID = 64
_QUOTA_WAIT = 60.0


class Sender:
    """Reuse one instance, because it caches the access token. Raises ValueError for a bad `base_url`."""

    def __init__(self, credentials: Credentials, base_url: str = "https://fcm.googleapis.com") -> None:
        self._url = f"{base_url.rstrip('/')}/v1/projects/{quote(credentials.project_id, safe=':')}/messages:send"
        # The operator configures both URLs, so they may lead to private addresses.
        self._guard = Guard(frozenset(Target.parse(url).host for url in (self._url, credentials.token_uri)))
        self._access = AccessToken(credentials, _SCOPE, self._guard)

    def send(self, *, token: str, title: str, text: str, data: dict[str, str], ttl: int, collapse_key: str) -> None:
        """Shows a notification on one device. It replaces an earlier one with the same non-empty `collapse_key`."""
        message = {
            "token": token,
            "notification": {"title": title, "body": text},
            "data": data,
            **_platform_options(min(max(ttl, 0), _MAX_TTL), collapse_key),
        }
        headers = {"Authorization": f"Bearer {self._access.get()}", "Content-Type": "application/json"}
        reply = self._guard.post(self._url, headers, json.dumps({"message": message}).encode())
        if reply.ok:
            return
        code, explanation = _read_error(reply.body)
        if reply.status == 401 and code != "THIRD_PARTY_AUTH_ERROR":
            self._access.forget()
        raise _failure(reply, code, explanation)


def _platform_options(ttl: int, collapse_key: str) -> dict[str, Any]:
    shown = {"sound": "default"}
    android = {"priority": "HIGH", "ttl": f"{ttl}s", "notification": shown}
    expiry = int(time.time()) + ttl if ttl else 0
    apns = {"apns-push-type": "alert", "apns-priority": "10", "apns-expiration": str(expiry)}
    if collapse_key:
        if len(collapse_key) > _MAX_COLLAPSE_ID or not collapse_key.isascii():
            collapse_key = hashlib.sha256(collapse_key.encode()).hexdigest()
        # On Android the key replaces an undelivered message, and the tag one that is already shown.
        android["collapse_key"] = shown["tag"] = apns["apns-collapse-id"] = collapse_key
    return {"android": android, "apns": {"headers": apns, "payload": {"aps": {"sound": "default"}}}}


def _read_error(body: bytes) -> tuple[str, str]:
    """FCM's own error code and Google's explanation, each empty if the body has none."""
    try:
        error = json.loads(body)["error"]
        codes = (detail["errorCode"] for detail in error.get("details", ()) if "errorCode" in detail)
        return str(next(codes, "")), str(error.get("message", ""))
    except (ValueError, KeyError, TypeError, AttributeError):
        return "", ""


def _failure(reply: Reply, code: str, explanation: str) -> Undelivered:
    # A bare 404 can be a wrong project or base URL, which must not disable every device.
    if code == "UNREGISTERED":
        return Gone("The device is no longer registered with Firebase.")
    # A bad token and a bad message share one code: only the explanation distinguishes them.
    if code == "INVALID_ARGUMENT" and "registration token" in explanation.lower():
        return Gone("Firebase does not accept the device's token.")
    if code == "SENDER_ID_MISMATCH":
        return Refused("The device's token belongs to another Firebase project.")
    if code == "THIRD_PARTY_AUTH_ERROR":
        return TryLater("The Firebase project's APNs or web push key is missing or not valid.", reply.retry_after)
    reason = f"Firebase answered {reply.status}."
    if reply.status in (400, 413):
        return Refused(reason)
    if reply.status == 429:
        return TryLater(reason, max(reply.retry_after or 0.0, _QUOTA_WAIT))
    return TryLater(reason, reply.retry_after)
