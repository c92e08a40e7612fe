from accounts.models.idempotency import IdempotencyKey
from accounts.models.token import Token
from accounts.models.user import User

__all__ = ["IdempotencyKey", "Token", "User"]
