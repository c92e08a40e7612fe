from games.models.activity import Activity
from games.models.backup import Backup
from games.models.club import Announcement, Club, Membership, Season
from games.models.event import ChatMessage, Event
from games.models.game import Game, Recheck
from games.models.group_invitation import GroupInvitation
from games.models.mail import InboundMail, MailboxFolder, ReplyAddress
from games.models.moderation import AuditEntry, PairEvidence, Report, ReportedLine, ReportedPlayer, Sanction
from games.models.move import SitePace, StoredMove
from games.models.program import HouseRating, HouseRatingChange, Program
from games.models.reading import ReadPosition
from games.models.round import Bid, Hand, Round
from games.models.seat import Invitation, Search, Seat
from games.models.stats import PendingResult, PlayerStats, RatingChange
from games.models.sync import SyncPoint
from games.models.tournament import Entry, Tournament, TournamentTable
from games.models.uptime import FailedTurn, GameFailure, Heartbeat, Outage, ProbeRow, ProcessReport, Role
