from accounts.models.idempotency import IdempotencyKey
from accounts.models.link import MailedLink
from accounts.models.token import Token
from accounts.models.user import User

__all__ = ["IdempotencyKey", "MailedLink", "Token", "User"]
