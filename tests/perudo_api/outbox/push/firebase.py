"""A mock of FCM's HTTP v1 API and of Google's token endpoint, following Google's documentation."""

import json
import re
import secrets
import time
from functools import cache
from urllib.parse import parse_qsl

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.perudo_api.outbox.push.receiver import Answer, Receiver

_SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
_FCM_ERROR = "type.googleapis.com/google.firebase.fcm.v1.FcmError"
_ERRORS = {
    "INVALID_ARGUMENT": (400, "INVALID_ARGUMENT"),
    "THIRD_PARTY_AUTH_ERROR": (401, "UNAUTHENTICATED"),
    "SENDER_ID_MISMATCH": (403, "PERMISSION_DENIED"),
    "UNREGISTERED": (404, "NOT_FOUND"),
    "QUOTA_EXCEEDED": (429, "RESOURCE_EXHAUSTED"),
    "INTERNAL": (500, "INTERNAL"),
    "UNAVAILABLE": (503, "UNAVAILABLE"),
}
# The part of the Message resource that the mock supports.
_SCHEMA = {
    "token": str,
    "data": dict,
    "notification": {"title": str, "body": str, "image": str},
    "android": {"collapse_key": str, "priority": str, "ttl": str, "notification": {"tag": str, "sound": str}},
    "apns": {"headers": dict, "payload": dict},
}


@cache
def _account_key():
    return rsa.generate_private_key(65537, 2048)


def pem(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()


def _json(status, content, headers=None):
    return Answer(status, {"Content-Type": "application/json", **(headers or {})}, json.dumps(content).encode())


def _error(status, name, message, details=(), headers=None):
    return _json(status, {"error": {"code": status, "message": message, "status": name, "details": details}}, headers)


def _fcm_error(code, message, headers=None):
    return _error(*_ERRORS[code], message, [{"@type": _FCM_ERROR, "errorCode": code}], headers)


def _fits(value, schema):
    if not isinstance(schema, dict):
        return isinstance(value, schema)
    return isinstance(value, dict) and all(name in schema and _fits(part, schema[name]) for name, part in value.items())


def _fault(message):
    if not _fits(message, _SCHEMA) or "token" not in message:
        return "message"
    data, android = message.get("data", {}), message.get("android", {})
    apns = message.get("apns", {}).get("headers", {})
    if any(not isinstance(text, str) or re.match("from$|message_type$|gcm|google", key) for key, text in data.items()):
        return "message.data"
    ttl = re.fullmatch(r"(\d+(\.\d+)?)s", android.get("ttl", "0s"))
    if not ttl or float(ttl[1]) > 2_419_200 or android.get("priority", "HIGH").upper() not in ("NORMAL", "HIGH"):
        return "message.android"
    if not all(isinstance(text, str) for text in apns.values()) or len(apns.get("apns-collapse-id", "").encode()) > 64:
        return "message.apns.headers"
    return None


class MockFcm(Receiver):
    """A context manager. `messages` holds what it accepted, and it rejects the device tokens in `unregistered`."""

    project_id = "perudo-test"
    client_email = "sender@perudo-test.iam.gserviceaccount.com"

    def __init__(self):
        super().__init__()
        self.messages = []
        self.unregistered = set()
        self.access_tokens = {}

    def write_credentials(self, path, **changes):
        """Writes a service account's key file whose token_uri is this mock's, and returns the path."""
        account = {
            "type": "service_account",
            "project_id": self.project_id,
            "private_key_id": "key-1",
            "private_key": pem(_account_key()),
            "client_email": self.client_email,
            "token_uri": f"{self.url}/token",
        }
        path.write_text(json.dumps(account | changes))
        return path

    def fail_next(self, code, retry_after=None):
        """Answers the next valid message with one of FCM's error codes, such as UNAVAILABLE."""
        headers = {} if retry_after is None else {"Retry-After": retry_after}
        self.answers.append(_fcm_error(code, "The request failed.", headers))

    def respond(self, request):
        if request.path == "/token":
            return self._grant(request)
        if request.path == f"/v1/projects/{self.project_id}/messages:send":
            return self._send(request)
        return _error(404, "NOT_FOUND", "No such resource.")

    def _grant(self, request):
        is_form = request.headers.get("content-type") == "application/x-www-form-urlencoded"
        form = dict(parse_qsl(request.body.decode())) if is_form else {}
        if form.get("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer":
            return _json(400, {"error": "unsupported_grant_type"})
        try:
            claims = jwt.decode(
                form.get("assertion", ""),
                _account_key().public_key(),
                ["RS256"],
                audience="https://oauth2.googleapis.com/token",
                issuer=self.client_email,
                options={"require": ["iat", "exp", "scope"]},
            )
        except jwt.InvalidTokenError:
            return _json(400, {"error": "invalid_grant"})
        if claims["exp"] - claims["iat"] > 3600:
            return _json(400, {"error": "invalid_grant"})
        if _SCOPE not in claims["scope"].split():
            return _json(400, {"error": "invalid_scope"})
        token = secrets.token_urlsafe()
        self.access_tokens[token] = time.time() + 3599
        return _json(200, {"access_token": token, "expires_in": 3599, "token_type": "Bearer"})

    def _send(self, request):
        scheme, _, access_token = request.headers.get("authorization", "").partition(" ")
        if scheme != "Bearer" or self.access_tokens.get(access_token, 0) <= time.time():
            return _error(401, "UNAUTHENTICATED", "The access token is not valid.")
        message = request.json().get("message") if request.headers.get("content-type") == "application/json" else None
        if field := _fault(message):
            detail = {"@type": "type.googleapis.com/google.rpc.BadRequest", "fieldViolations": [{"field": field}]}
            return _error(400, "INVALID_ARGUMENT", f"Invalid value at '{field}'", [detail])
        if not re.fullmatch(r"[\w:-]+", message["token"]):
            return _fcm_error("INVALID_ARGUMENT", "The registration token is not a valid FCM registration token")
        if len(json.dumps([message.get("notification"), message.get("data")], ensure_ascii=False).encode()) > 4096:
            return _fcm_error("INVALID_ARGUMENT", "Message is too big")
        if message["token"] in self.unregistered:
            return _fcm_error("UNREGISTERED", "Requested entity was not found.")
        if self.answers:
            return self.answers.pop(0)
        self.messages.append(message)
        return _json(200, {"name": f"projects/{self.project_id}/messages/{len(self.messages)}"})
