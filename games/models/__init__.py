from games.models.event import Event
from games.models.game import Game, Recheck
from games.models.invitation import Invitation
from games.models.mail import InboundMail, ReplyAddress
from games.models.move import StoredMove
from games.models.round import Bid, Hand, Round
from games.models.seat import Seat
from games.models.social import ChatMessage, Search
from games.models.standing import RatingChange, Standing, Tally
from games.models.uptime import Heartbeat, Outage, Role

__all__ = [
    "Bid",
    "ChatMessage",
    "Event",
    "Game",
    "Hand",
    "Heartbeat",
    "InboundMail",
    "Invitation",
    "Outage",
    "RatingChange",
    "Recheck",
    "ReplyAddress",
    "Role",
    "Round",
    "Search",
    "Seat",
    "Standing",
    "StoredMove",
    "Tally",
]
