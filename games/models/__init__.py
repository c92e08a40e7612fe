from games.models.event import Event
from games.models.game import Game, Recheck
from games.models.invitation import Invitation
from games.models.mail import InboundMail, ReplyAddress
from games.models.moderation import AuditEntry, PairEvidence, Report, ReportedLine, ReportedPlayer, Sanction
from games.models.move import StoredMove
from games.models.round import Bid, Hand, Round
from games.models.seat import Seat
from games.models.social import ChatMessage, Search
from games.models.stats import PendingResult, PlayerStats, RatingChange
from games.models.uptime import FailedTurn, GameFailure, Heartbeat, Outage, ProbeRow, ProcessReport, Role

__all__ = [
    "AuditEntry",
    "Bid",
    "ChatMessage",
    "Event",
    "FailedTurn",
    "Game",
    "GameFailure",
    "Hand",
    "Heartbeat",
    "InboundMail",
    "Invitation",
    "Outage",
    "PairEvidence",
    "PendingResult",
    "PlayerStats",
    "ProbeRow",
    "ProcessReport",
    "RatingChange",
    "Recheck",
    "ReplyAddress",
    "Report",
    "ReportedLine",
    "ReportedPlayer",
    "Role",
    "Round",
    "Sanction",
    "Search",
    "Seat",
    "StoredMove",
]
