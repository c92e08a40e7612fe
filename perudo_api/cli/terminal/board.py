"""The client's copy of a game's state: fetched once, then updated from the stream."""

from perudo_api.cli.terminal.decoding import Json


def player_name(player: Json) -> str:
    if player["bot"]:
        return f"{player['bot'].title()} bot {player['seat']}"
    return str(player["user"]["username"]) if player["user"] else f"Player {player['seat']}"


class Board:
    def __init__(self, game: Json) -> None:
        round_ = game["round"] or {}
        self.status: str = game["status"]
        self.seq: int = game["seq"]
        self.turn: int = game["turn"]
        self.names = [player_name(player) for player in game["players"]]
        self.dice: list[int] = [player["dice"] for player in game["players"]]
        self.round: int = round_.get("number", 0)
        self.palifico: bool = round_.get("palifico", False)
        self.bids: list[Json] = round_.get("bids", [])
        self.to_move: int | None = round_.get("to_move")
        self.deadline: str | None = round_.get("deadline")
        self.winner: int | None = game["winner"]
        self.you: Json = game["you"] | {"turn": game["turn"]}

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_synced(self) -> bool:
        """Whether the private and public frames are at the same turn of a running round, and the player has dice."""
        return not self.over and self.you["turn"] == self.turn and self.to_move is not None and bool(self.you["hand"])

    def apply(self, frame: Json) -> None:
        self.seq = frame.get("seq", self.seq)
        match frame["type"]:
            case "you" if frame["turn"] >= self.you["turn"]:
                self.you = frame
            case "player_joined":
                self.names.insert(frame["seat"], player_name(frame))
            case "player_left":
                del self.names[frame["seat"]]
            case "game_started" | "game_resumed":
                self.status = "active"
            case "game_paused":
                self.status = "paused"
            case "game_cancelled":
                self.status = "cancelled"
            case "game_finished":
                self.status, self.winner = "finished", frame["winner"]
            case "round_started":
                self.round, self.dice, self.palifico, self.bids = frame["number"], frame["dice"], frame["palifico"], []
            case "bid_made":
                self.bids.append(frame)
                self.palifico, self.to_move = frame["palifico"], None
            case "round_ended":
                self.dice, self.to_move = frame["dice"], None
            case "turn_started":
                self.turn, self.to_move, self.deadline = frame["turn"], frame["seat"], frame["deadline"]
            case "deadline_changed":
                self.deadline = frame["deadline"]
