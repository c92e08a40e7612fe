"""Leaving out of a reply its signature and what mail programs and employers add."""

import re

from games.replies.commands import Play, SetOrders
from games.replies.doubts import corrects, mentions_move
from games.replies.grammar import read_command
from games.replies.sentences import plain

_DELIMITER = re.compile(r"(?:- )?--|—|__|-----BEGIN PGP SIGNATURE-----")
_ADDED_LINE = re.compile(
    r"(?:sent (?:from|with|via|using) |get outlook for |отправлено (?:из|с|со|через) |(?:получить|скачать) outlook "
    r"|von meinem .{1,40} gesendet|gesendet (?:von|mit) |envoyé (?:de|depuis|avec) |enviado (?:desde|do|de) "
    r"|inviato da |verzonden (?:vanaf|met) |verstuurd vanaf |skickat från |wysłane z ).{0,120}"
    r"|[-_=*]{3,}|\[(?:cid|image):.*|-----BEGIN PGP SIGNED MESSAGE-----|hash: sha\d+",
    re.IGNORECASE,
)
_DISCLAIMER = re.compile(
    r"\W*+(?:confidentiality|disclaimer|legal notice|privileged|уведомление о конфиденциальности"
    r"|(?:\w+: )?(?:this|the information (?:contained )?in this|the contents? of this) (?:e-?mail|message|communication)"
    r".{0,200}(?:confidential|privileged|intended|scanned|checked for)"
    r"|(?:это|данное|настоящее) (?:электронное )?(?:сообщение|письмо).{0,200}(?:конфиденциал|предназначен)"
    r"|diese e-?mail.{0,200}vertraulich|ce (?:message|courriel).{0,200}confidentiel)",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm) )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)|yours|best"
    r"|all the best|cheers|(?:many )?thanks|thank you|с уважением|с наилучшими пожеланиями|всего доброго|спасибо"
    r"|(?:mit freundlichen|viele|beste|liebe) gr(?:ü|ue)(?:ß|ss)en?|cordialement|saludos|met vriendelijke groet",
    re.IGNORECASE,
)
_POSTSCRIPT = re.compile(r"(?:p\.? ?){1,2}s\b|з\.?ы\b", re.IGNORECASE)


def without_signature(lines: list[str]) -> list[str]:
    own: list[str] = []
    signed = after_closing = has_move = False
    for line in map(str.strip, lines):
        if _DELIMITER.fullmatch(line) or _DISCLAIMER.match(line):
            break
        if _ADDED_LINE.fullmatch(line):
            own.append("")
            continue
        if signed and _POSTSCRIPT.match(line):
            signed = False
        # A change of mind below the name is still the player's, and must stop the move above it.
        if not signed or (has_move and _changes_mind(line)):
            own.append(line)
        if after_closing and not signed and _is_name(line):
            signed, has_move = True, has_move or any(_is_move(earlier) for earlier in own[:20])
        if line:
            after_closing = bool(_CLOSING.fullmatch(line.rstrip(",.! ")))
    return own


def _is_move(line: str) -> bool:
    return isinstance(read_command(line), Play | SetOrders)


def _changes_mind(line: str) -> bool:
    return len(line) < 200 and (corrects(plain(line)) or _is_move(line))


def _is_name(line: str) -> bool:
    words = line.split()
    return (
        0 < len(words) <= 4
        and all(re.fullmatch(r"[^\W\d][^\d!?]{0,30}", word) and word[0].isupper() for word in words)
        and not mentions_move(plain(line))
    )
