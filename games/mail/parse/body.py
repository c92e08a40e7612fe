"""Choosing the parts of a message that hold the reply, and reading them as lines."""

from collections.abc import Iterator

from games.mail.parse.decoding import decoded_start
from games.mail.parse.markup import CUT_SHORT, html_text
from games.mail.parse.mime import Part

MAX_TEXT_PARTS = 8
MAX_LINES = 5000
MAX_BODY_CHARS = 200_000


def body_lines(message: Part) -> list[str]:
    """Return the first lines of the body. The last is CUT_SHORT if a limit may have cut off the player's own text."""
    text = _text(message, iter(range(MAX_TEXT_PARTS)))
    lines = text[:MAX_BODY_CHARS].splitlines()
    if len(text) <= MAX_BODY_CHARS and len(lines) <= MAX_LINES:
        return lines
    *lines, last = lines[:MAX_LINES]
    return lines if last.startswith(">") else [*lines, CUT_SHORT]


def _text(part: Part, allowance: Iterator[int]) -> str:
    if part.header("content-disposition").lower().startswith("attachment"):
        return ""
    if part.type in ("text/html", "text/plain"):
        return CUT_SHORT if next(allowance, None) is None else _part_text(part)[: MAX_BODY_CHARS + 1]
    if part.type == "multipart/alternative":
        plain_first = sorted(part.children, key=lambda child: child.type != "text/plain")
        return next((text for child in plain_first if (text := _text(child, allowance)).strip()), "")
    if part.type == "multipart/digest":
        return ""
    # Apple Mail splits its text around an inline image, so read every inline part that is not a named file.
    return "\n".join(filter(None, (_text(child, allowance) for child in part.children if not _is_file(child))))


def _part_text(part: Part) -> str:
    text, cut = decoded_start(part)
    if part.type == "text/html":
        text = html_text(text)
    elif part.parameter("format").lower() == "flowed":
        text = _unflowed(text, delete_space=part.parameter("delsp").lower() == "yes")
    return f"{text}\n{CUT_SHORT}" if cut else text


def _is_file(part: Part) -> bool:
    return bool(part.parameter("name")) or "filename" in part.header("content-disposition").lower()


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Join the lines that the sender's mail client wrapped (RFC 3676)."""
    pieces = []
    open_depth = None
    for line in text[:MAX_BODY_CHARS].splitlines():
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append("\n> " if depth else "\n")
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:] + text[MAX_BODY_CHARS:]
