"""Small things in words."""

from datetime import UTC, datetime

from perudo_api.terminal.decoding import Json


def bid(made: Json) -> str:
    return f"{made['quantity']}×{made['face']}"


def dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def time_left(deadline: str) -> str:
    seconds = max(0, round((datetime.fromisoformat(deadline) - datetime.now(UTC)).total_seconds()))
    for size, unit in ((86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * size:
            return f"{round(seconds / size)} {unit} left"
    return f"{seconds} s left"


def moment(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%a %d %b %H:%M")


def choices(legal: Json) -> list[str]:
    """All that `legal` allows, as it would be typed."""

    def least(spans: list[Json]) -> str:
        return " ".join(f"{span['min']}x{span['face']}" for span in spans)

    lines = [f"Bid at least: {least(legal['bids'])}"] if legal["bids"] else []
    if spans := legal["palifico_bids"]:
        lines.append(f"Or declare palifico: calzon, then at least {least(spans)}")
    meanings = {"dudo": "dudo (too high)", "calza": "calza (exactly right)"}
    if calls := [meaning for call, meaning in meanings.items() if legal[call]]:
        lines.append(f"{'Or call' if lines else 'You may call'}: {', '.join(calls)}")
    return lines
