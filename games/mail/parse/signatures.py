"""Removing from a reply its signature, footers such as "Sent from my iPhone", and legal disclaimers."""

import re
from collections.abc import Iterator

from games.mail.parse.commands import Play, SetOrders
from games.mail.parse.doubts import corrects, mentions_move, proposes_move
from games.mail.parse.grammar import MAX_CHARS, read_command
from games.mail.parse.markup import CUT_SHORT
from games.mail.parse.sentences import plain

_DELIMITER = re.compile(r"(?:- )?--|—|__|-----BEGIN PGP SIGNATURE-----")
_ADDED_LINE = re.compile(
    r"(?:sent (?:from|with|via|using) |get outlook for |отправлено (?:из|с|со|через) |(?:получить|скачать) outlook "
    r"|von meinem .{1,40} gesendet|gesendet (?:von|mit) |envoyé (?:de|depuis|avec) |enviado (?:desde|do|de) "
    r"|inviato da |verzonden (?:vanaf|met) |verstuurd vanaf |skickat från |wysłane z ).{0,120}"
    r"|[-_=*]{3,}|\[(?:cid|image):.*|-----BEGIN PGP SIGNED MESSAGE-----|hash: sha\d+",
    re.IGNORECASE,
)
_ADDED_ENDING = re.compile(r" ?(?:Sent from my (?:iPhone|iPad|Galaxy|phone)|Отправлено с (?:iPhone|iPad))$")
_DISCLAIMER = re.compile(
    r"\W*+(?:confidentiality|disclaimer|legal notice|privileged|уведомление о конфиденциальности"
    r"|(?:\w+: )?(?:the information (?:contained )?in |the contents? of )?this (?:e-?mail|message|communication)"
    r".{0,200}(?:confidential|privileged|intended|scanned|checked for)"
    r"|(?:это|данное|настоящее) (?:электронное )?(?:сообщение|письмо).{0,200}(?:конфиденциал|предназначен)"
    r"|if you (?:have )?received? this.{0,40} (?:in error|by mistake)|if you are not the (?:intended|named)"
    r"|diese e-?mail.{0,200}vertraulich|ce (?:message|courriel).{0,200}confidentiel)",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm) )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)|yours|best"
    r"|all the best|cheers|(?:many )?thanks|thank you|с уважением|с наилучшими пожеланиями|всего доброго|спасибо"
    r"|(?:mit freundlichen|viele|beste|liebe) gr(?:ü|ue)(?:ß|ss)en?|cordialement|saludos|met vriendelijke groet",
    re.IGNORECASE,
)
_LONGEST_LINE = 200
_POSTSCRIPT = re.compile(r"(?:p\.? ?){1,2}s\b|з\.?ы\b", re.IGNORECASE)


def without_signature(lines: list[str]) -> list[str]:
    """Return the lines up to the sender's name, plus any postscript or correction that comes after it."""
    own: list[str] = []
    signed = has_move = False
    last = ""
    remaining = MAX_CHARS
    for line in _without_additions(lines):
        remaining -= len(line)
        if remaining < 0:
            return own if signed else [*own, line, CUT_SHORT]
        if signed and _POSTSCRIPT.match(line):
            signed = False
        if not signed or (has_move and _changes_mind(line)):
            own.append(line)
        if not signed:
            has_move = has_move or _is_move(line)
            # Before the first move, a name without a closing such as "Regards" could be a greeting instead.
            signed = _is_signature(line, last, set_apart=has_move and own[-2:-1] == [""])
        last = line or last
    return own


def _without_additions(lines: list[str]) -> Iterator[str]:
    lines = [line.strip() for line in lines]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if _DELIMITER.fullmatch(line) or _DISCLAIMER.match(f"{line} {following}" if line else ""):
            return
        added = len(line) < _LONGEST_LINE and _ADDED_LINE.fullmatch(line) and not _changes_mind(line)
        yield "" if added else _ADDED_ENDING.sub("", line)


def _is_signature(line: str, last: str, *, set_apart: bool) -> bool:
    closing, _, name = line.partition(",")
    if _CLOSING.fullmatch(closing) and _is_name(name):
        return True
    return _is_name(line) and bool(_CLOSING.fullmatch(last.rstrip(",.! ")) or (set_apart and " " in line))


def _is_move(line: str) -> bool:
    return len(line) < _LONGEST_LINE and mentions_move(plain(line)) and isinstance(read_command(line), Play | SetOrders)


def _changes_mind(line: str) -> bool:
    if not 0 < len(line) < _LONGEST_LINE:
        return False
    text = plain(line)
    return corrects(text) or proposes_move(text) or _is_move(line)


def _is_name(line: str) -> bool:
    words = line.split()
    return (
        0 < len(words) <= 4
        and all(re.fullmatch(r"[^\W\d][^\d!?]{0,30}", word) and word[0].isupper() for word in words)
        and not mentions_move(plain(line))
    )
