from accounts.models.access import IdempotencyKey, MailedLink, RateCounter, Token
from accounts.models.oauth import App, AuthorizationCode
from accounts.models.site import SiteInvitation, SiteNotice, SiteText
from accounts.models.user import Block, ExtraAddress, User
