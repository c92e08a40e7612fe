from accounts.models.access import IdempotencyKey, MailedLink, RateCounter, Token
from accounts.models.user import Block, ExtraAddress, User
