"""The receiving end of Web Push, written from the RFCs so that it shares no code with the sender."""

import base64
import os
import re
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def encode(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


class Browser:
    """A subscription's keys, `p256dh` and `auth`, and the private key to decrypt its messages."""

    def __init__(self, key=None, auth=None):
        self._key = key or ec.generate_private_key(ec.SECP256R1())
        self.p256dh = encode(self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))
        self.auth = auth or encode(os.urandom(16))

    def decrypt(self, body):
        salt, record_size, key_end = body[:16], int.from_bytes(body[16:20]), 21 + body[20]
        sender, record = body[21:key_end], body[key_end:]
        assert len(record) <= record_size, "a push message is a single record"
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        material = HKDF(SHA256(), 32, decode(self.auth), b"WebPush: info\0" + decode(self.p256dh) + sender).derive(
            shared
        )
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2"), "the last record ends with its delimiter"
        return padded[:-1]


def vapid_claims(request, public_key, origin):
    """Checks a request's VAPID header as a push service at `origin` would, and returns the claims."""
    token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", request.headers["authorization"]).groups()
    assert key == public_key
    claims = jwt.decode(token, _point(decode(key)), ["ES256"], audience=origin, options={"require": ["exp", "sub"]})
    assert claims["exp"] <= time.time() + 24 * 3600
    return claims
