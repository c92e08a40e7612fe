"""A game in words. All of it is read from the reader's own view, the one that the API would give them."""

from datetime import datetime
from urllib.parse import quote

from accounts.models import User
from games.engine.dice import ACE
from games.mail.compose.base import title, words
from games.play.presenters import game_json
from games.play.state import GameState
from perudo_api.common.json_types import Json
from perudo_api.outbox.messages import Buttons, Dice, Part, block

_BIDS_SHOWN = 12


class GameDescription:
    def __init__(self, state: GameState, user: User) -> None:
        self.view = game_json(state, user)
        self.say = words(user.language)
        self.zone = user.timezone
        self.subject = title(state.game, self.say)
        self.seat = self.view["you"]["seat"] if self.view["you"] else None

    @property
    def playing(self) -> bool:
        return bool(self.view["round"] and self.view["you"] and self.view["you"]["hand"])

    def position(self, reply_to: str, deadline: datetime | None = None) -> list[Part]:
        """The reader's dice come late enough that no preview of the mail reaches them."""
        view, say = self.view, self.say
        parts: list[Part] = [block("text", self._whose_turn(deadline), self._table(), self._aces())]
        bids = [self._bid(bid) for bid in view["round"]["bids"]]
        shown = bids if len(bids) <= _BIDS_SHOWN else ["…", *bids[-_BIDS_SHOWN:]]
        parts += [block("label", say("position.bids", number=view["round"]["number"]))]
        parts += [block("lines", *shown or [say("position.no_bids")])]
        parts += [Dice([(say("position.hand"), view["you"]["hand"])], large=True)]
        return parts + self._choices(reply_to) + self.reveal()

    def reveal(self) -> list[Part]:
        if not (ended := self.view["last_round"]):
            return []
        say, sentences = self.say, []
        if ended["call"] == "void":
            sentences.append(say(f"void.{ended['void_reason']}", name=self.name(ended["loser"])))
        else:
            bid, count = ended["bid"], ended["count"]
            called = {"caller": self.name(ended["caller"]), "bidder": self.name(bid["seat"]), "bid": _bid(bid)}
            sentences.append(say(f"reveal.{ended['call']}", **called))
            sentences.append(
                say("reveal.with_aces" if len(ended["counting_faces"]) > 1 else "reveal.count", count=count)
            )
            if ended["loser"] is None:
                sentences.append(say("reveal.exact", name=self.name(ended["gainer"])))
            else:
                sentences.append(
                    say(
                        "reveal.lost" if ended["dice"][ended["loser"]] else "reveal.out", name=self.name(ended["loser"])
                    )
                )
        hands = [(self.name(seat, mark=True), hand) for seat, hand in enumerate(ended["hands"]) if hand]
        label = block("label", say("reveal.label", number=ended["number"]))
        return [label, block("text", " ".join(sentences)), Dice(hands, ended["counting_faces"])]

    def standings(self) -> list[Part]:
        placed = sorted((player["place"], player["seat"]) for player in self.view["players"] if player["place"])
        lines = [f"{place}. {self.name(seat, mark=True)}" for place, seat in placed]
        return [block("label", self.say("game_over.places")), block("lines", *lines)]

    def name(self, seat: int, *, mark: bool = False) -> str:
        player = self.view["players"][seat]
        if player["bot"]:
            alike = sum(other["bot"] == player["bot"] for other in self.view["players"]) > 1
            return self.say(f"name.{player['bot']}") + f" {seat + 1}" * alike
        name: str = player["user"]["username"] if player["user"] else self.say("name.deleted")
        return self.say("name.you", name=name) if mark and seat == self.seat else name

    def buttons(self, reply_to: str, replies: list[tuple[str, str]]) -> Buttons:
        return reply_buttons(reply_to, self.subject, replies)

    def _whose_turn(self, deadline: datetime | None) -> str:
        round_ = self.view["round"]
        if self.view["status"] == "paused":
            until = datetime.fromisoformat(self.view["pause"]["until"])
            return self.say("position.paused", when=self.say.moment(until, self.zone))
        when = self.say.moment(deadline or datetime.fromisoformat(round_["deadline"]), self.zone)
        if round_["to_move"] == self.seat:
            return self.say("position.your_deadline", when=when)
        return self.say("position.their_deadline", name=self.name(round_["to_move"]), when=when)

    def _table(self) -> str:
        players = [player for player in self.view["players"] if player["dice"]]
        each = ", ".join(
            self.say("position.has", name=self.name(p["seat"], mark=True), dice=p["dice"]) for p in players
        )
        return self.say("position.table", count=sum(player["dice"] for player in players), each=each)

    def _aces(self) -> str:
        if self.view["round"]["palifico"]:
            return self.say("position.palifico")
        return self.say("position.wild" if self.view["rules"]["aces_wild"] else "position.not_wild")

    def _bid(self, bid: Json) -> str:
        key = "position.bid_by_stand_in" if bid["stand_in"] else "position.bid"
        return self.say(key, name=self.name(bid["seat"], mark=True), bid=_bid(bid))

    def _choices(self, reply_to: str) -> list[Part]:
        """No sentence here is a move by itself, since it comes back quoted."""
        legal, say = self.view["you"]["legal"], self.say
        cheapest = sorted(legal["bids"], key=lambda span: (span["face"] == ACE, span["min"], span["face"]))
        bids = [_bid({"quantity": span["min"], "face": span["face"]}) for span in cheapest]
        calls = [call for call in ("dudo", "calza") if legal[call]]
        parts: list[Part] = []
        if bids:
            key = "choices.raise" if self.view["round"]["bids"] else "choices.open"
            sentence = say(key, bids=", ".join(bids), example=bids[0].replace("×", "x"))
            parts += [block("text", sentence), self.buttons(reply_to, [(bid, bid.replace("×", "x")) for bid in bids])]
        if legal["palifico_bids"]:
            parts.append(block("text", say("choices.palifico")))
        if calls:
            parts.append(block("text", " ".join(say(f"choices.{call}") for call in calls)))
            parts.append(self.buttons(reply_to, [(say(f"button.{call}"), call) for call in calls]))
        return parts


def reply_buttons(reply_to: str, subject: str, replies: list[tuple[str, str]]) -> Buttons:
    """Each opens a reply with its words filled in. A scanner that follows links cannot send one."""
    start = f"mailto:{reply_to}?subject={quote(f'Re: {subject}', safe='')}&body="
    return Buttons([(label, start + quote(body, safe="")) for label, body in replies])


def _bid(bid: Json) -> str:
    return f"{bid['quantity']}×{bid['face']}"
