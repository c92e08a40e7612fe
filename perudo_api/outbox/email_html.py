"""An email as HTML. Mail programs drop style sheets, so every style is inline.

A Django template took longer to render than the rest of a turn mail takes to compose. Here nothing is escaped
automatically: every text must pass through `_text`. Lines are kept short, since a mail with one of over 998 bytes has
to be encoded.
"""

from collections.abc import Sequence
from html import escape

from perudo_api.outbox.messages import Block, Buttons, Dice, Email, Part

_PAGE = (
    '<!doctype html><html lang="{language}"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1"></head>'
    '<body style="margin:0;padding:16px;background:#ffffff">'
    "<div style=\"max-width:480px;font:16px/1.45 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;color:#22201c;"
    'overflow-wrap:anywhere">\n{body}</div></body></html>\n'
)
# These blanks fill the inbox's preview text, so that the preview never shows the player's dice.
_HALF_OF_THE_BLANKS = "&zwnj;&nbsp;" * 60 + "\n"
_BLANKS = f'<div aria-hidden="true" style="display:none;max-height:0;overflow:hidden">{_HALF_OF_THE_BLANKS * 2}</div>\n'

_MARKER = "margin:0 0 16px;padding-bottom:8px;border-bottom:1px solid #ddd8cc;font-size:12px;color:#6b665b"
_HEADING = "margin:0 0 12px;font-size:22px;line-height:1.25"
_SECTION = "margin:24px 0 10px;padding-top:14px;border-top:2px solid #22201c;font-size:18px"
_LABEL = "margin:20px 0 6px;font-size:13px;letter-spacing:.04em;text-transform:uppercase;color:#6b665b"
_CHAT = "margin:0 0 12px;padding:8px 12px;border-radius:8px;background:#f3f0e7"
_TEXT = "margin:0 0 10px"
_PARAGRAPHS = {
    "aside": "margin:0 0 12px;font-size:14px;color:#6b665b",
    "note": "margin:14px 0 0;font-size:14px;color:#6b665b",
}
_LARGE_DIE = (
    "display:inline-block;width:44px;line-height:44px;border:2px solid #22201c;border-radius:9px;background:#fffdf6;"
    "color:{};font-size:26px;font-weight:700;text-align:center"
)
_SMALL_DIE = "display:inline-block;width:26px;line-height:26px;border:1px solid {};border-radius:6px;text-align:center"
_COUNTING, _NOT_COUNTING = "#14594a;background:#14594a;color:#ffffff;font-weight:700", "#b9b3a5;color:#55514a"
_BUTTON = (
    "display:inline-block;margin:0 2px 8px 0;padding:11px 14px;border-radius:8px;background:#14594a;color:#ffffff;"
    "font-weight:600;text-decoration:none"
)
_QUIET_BUTTON = "color:#14594a;font-weight:600"


def as_html(email: Email) -> str:
    body = "".join(map(_part, email.parts))
    if email.unsubscribe:
        body += _tag("p", "margin:14px 0 0;font-size:14px", _link(*email.unsubscribe, "color:#6b665b"))
    return _PAGE.format(language=_text(email.language), body=body)


def _part(part: Part) -> str:
    if isinstance(part, Block):
        return _block(part)
    if isinstance(part, Buttons):
        return _buttons(part)
    return "".join(_dice(part, label, dice) for label, dice in part.rows)


def _block(part: Block) -> str:
    lines = [_text(line) for line in part.lines]
    first = lines[0] if lines else ""
    match part.style:
        case "marker":
            return _tag("p", _MARKER, first)
        case "heading":
            return _tag("h1", _HEADING, first) + _BLANKS
        case "section":
            return _tag("h2", _SECTION, first)
        case "label":
            return _tag("h2", _LABEL, first)
        case "chat":
            return _tag("p", _CHAT, "<br>".join(f'<span dir="auto">{line}</span>' for line in lines))
        case "lines":
            return _tag("p", "margin:0 0 12px", "<br>".join(lines))
    return "".join(_tag("p", _PARAGRAPHS.get(part.style, _TEXT), line) for line in lines)


def _buttons(part: Buttons) -> str:
    if part.quiet:
        return "".join(_tag("p", "margin:12px 0", _link(*link, _QUIET_BUTTON)) for link in part.links)
    return _tag("p", "margin:0 0 8px", "".join(f"{_link(*link, _BUTTON)}&#32;\n" for link in part.links))


def _dice(part: Dice, label: str, dice: Sequence[int]) -> str:
    row = "".join(f"{_tag('span', _die_style(part, die), _text(die))}&#32;\n" for die in dice)
    if part.large:
        return _tag("h2", _LABEL, _text(label)) + _tag("p", "margin:0 0 16px", row)
    return _tag("p", "margin:0 0 6px", f"{row}&nbsp;{_text(label)}")


def _die_style(part: Dice, die: int) -> str:
    if part.large:
        return _LARGE_DIE.format("#b3261e" if die == 1 else "#22201c")
    return _SMALL_DIE.format(_COUNTING if die in part.counting else _NOT_COUNTING)


def _link(label: str, url: str, style: str) -> str:
    return f'<a href="{_text(url)}" style="{style}">{_text(label)}</a>'


def _tag(name: str, style: str, html: str) -> str:
    return f'<{name} style="{style}">{html}</{name}>' + "\n" * (name != "span")


def _text(value: object) -> str:
    return escape(str(value))
