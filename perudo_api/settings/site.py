"""The site's address and name."""

from perudo_api.common import environment

BASE_URL = environment.url("PERUDO_BASE_URL", "https", "http").rstrip("/")
LISTENING_URL = environment.text("PERUDO_LISTENING_URL")  # `perudo up` and `perudo web` set it.
SITE_URL = BASE_URL or LISTENING_URL or "http://127.0.0.1:8000"
SITE_NAME = environment.text("PERUDO_SITE_NAME", "Perudo")
OTP_TOTP_ISSUER = "Perudo"
