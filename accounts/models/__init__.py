from accounts.models.block import Block
from accounts.models.idempotency import IdempotencyKey
from accounts.models.link import MailedLink
from accounts.models.rate import RateCounter
from accounts.models.token import Token
from accounts.models.user import User

__all__ = ["Block", "IdempotencyKey", "MailedLink", "RateCounter", "Token", "User"]
