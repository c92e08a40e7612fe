"""Removing from a reply its sign-off, signature and footers, but nothing that the player may have said among them."""

import re

from games.mail.parse.courtesy import CLOSING, is_courtesy
from games.mail.parse.decoding import visible
from games.mail.parse.details import Detail, is_motto, read_detail
from games.mail.parse.footers import continues_disclaimer, opens_disclaimer, without_footer
from games.mail.parse.markup import CUT_SHORT
from games.mail.parse.mentions import mentions_move
from games.mail.parse.names import NO_NAMES, Names, fold, has_sender, is_name
from games.mail.parse.requests import read_answer, read_request
from games.mail.parse.sentences import plain, sentences
from games.mail.parse.statements import JONTI, read_statements

MAX_CHARS = 12_000

_MARK = "--"
_DELIMITER = re.compile(r"(?:- )?--|—|__")
APPEAL = re.compile(r"""["«“]?(?:appeal|апелляция)["»”]?(?:$|[\s:,.!—–-]++)""", re.IGNORECASE)
_CLOSING = re.compile(
    rf"(?:(?:{CLOSING}|good luck|удачи)(?:[ ,.!]++(?:and |& |и )?|$)){{1,2}}(?P<rest>.*)", re.IGNORECASE
)
_NAME_LINE = re.compile(
    r"[-–—~/*_ ]{0,4}(?:(?i:name|имя): )?(?P<name>[^|,(*]+?)\*?(?:(?: ?[|,(]| [-–—] )(?P<rest>.*))?"
)
_OPEN_LIST = re.compile(r"(?:[,:&]|\b(?:with|and|с|и|name|имя|address|адрес))$", re.IGNORECASE)
_QUOTATION = re.compile(r"""["“«][^"“”«»]{20,200}["”»]\.?(?: ?[-–—~]+ ?[A-ZА-ЯЁ][\w. ]{1,40})?""")
_STRONG = (Detail.CONTACT, Detail.WORK)
_WEAK = (Detail.TITLE, Detail.WORD)


def without_signature(lines: list[str], names: Names = NO_NAMES) -> list[str]:
    """Return the lines above the signature. Any later lines that are not recognised follow, after a line of "--"."""
    lines = _within_limit(lines)
    if lines[-1:] == [CUT_SHORT]:
        return lines
    start = _signature_start(lines, names)
    said = _unrecognised(lines[start:], names)
    return [*lines[:start], _MARK, *said] if said else lines[:start]


def own_text(lines: list[str], names: Names = NO_NAMES) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(without_signature(lines, names))).strip()


def split_at_signature(text: str) -> tuple[str, str]:
    """Return the parts of a text from `own_text` that were above the signature, and in or below it."""
    body, _, afterthought = f"\n{text}".partition(f"\n{_MARK}\n")
    return body.strip(), afterthought


def has_only_mottos(lines: list[str], names: Names) -> bool:
    """Return whether the signature is plainly one, and all that is not recognised in it could be a slogan."""
    lines = _within_limit(lines)
    signature = lines[_signature_start(lines, names) :]
    formal = any(line == _MARK or (read_detail(line, NO_NAMES) in _STRONG) for line in signature)
    return formal and all(map(is_motto, _unrecognised(signature, names)))


def _within_limit(lines: list[str]) -> list[str]:
    kept: list[str] = []
    remaining = MAX_CHARS
    in_pgp = False
    for line in lines:
        if in_pgp or line == "-----BEGIN PGP SIGNATURE-----":
            in_pgp = line != "-----END PGP SIGNATURE-----"
            continue
        line = " ".join(visible(line).split())
        remaining -= len(line)
        if remaining < 0:
            return [*kept, line[:MAX_CHARS], CUT_SHORT]
        line = line and without_footer(line)
        if line or kept[-1:] != [""]:
            kept.append(line)
    return kept


def _signature_start(lines: list[str], names: Names) -> int:
    has_content = False
    for index, line in enumerate(lines):
        if not line:
            continue
        if not has_content and APPEAL.match(line):
            break  # Any line may belong to an appeal.
        above = lines[index - 1] if index else ""
        following = next(filter(None, lines[index + 1 : index + 3]), "")
        if _DELIMITER.fullmatch(line) or (
            not re.match(r"(?i)say|скажи|чат", line) and opens_disclaimer(line, following)
        ):
            return index
        if closing := _CLOSING.fullmatch(line):
            signed = _is_signed(closing["rest"] or following, names, after_closing=True)
            if signed and (has_content or not closing["rest"] or has_sender(closing["rest"], names)):
                return index
        elif not _OPEN_LIST.search(above[-10:]) and _opens_signature(line, following, names, has_content, not above):
            return index
        text = plain(line)
        has_content = has_content or not is_courtesy(text, names) or bool(read_answer(text))
    return len(lines)


def _opens_signature(line: str, following: str, names: Names, has_content: bool, set_apart: bool) -> bool:
    """Before the player has said anything, only their own name does. Another name may be a greeting."""
    if _is_signed(line, names):
        if has_sender(line, names):
            return has_content or not (line.endswith(",") or mentions_move(plain(line)))
        return has_content and (set_apart or read_detail(following, names) in _STRONG)
    if not (has_content and set_apart):
        return False
    detail = read_detail(line, names)
    return detail in _STRONG or (detail == Detail.TITLE and read_detail(following, names) in _STRONG)


def _is_signed(line: str, names: Names, *, after_closing: bool = False) -> bool:
    """Return whether the line is a name, perhaps with a job or an employer after it."""
    found = _NAME_LINE.fullmatch(line) if len(line) < 200 else None
    if not found or (found["rest"] and read_detail(found["rest"].strip(" )*"), names) not in (*_STRONG, Detail.TITLE)):
        return False
    name = re.sub(r"(?: ?[:;]-?\)+|[^\w.]+)$", "", found["name"]) if "?" not in line else ""
    if JONTI.fullmatch(first := plain(name).partition(" ")[0]):
        return (after_closing or has_sender(first, names)) and is_name(name, names | {fold(first)})
    return is_name(name, names) and not mentions_move(plain(name))


def _unrecognised(lines: list[str], names: Names) -> list[str]:
    details = [read_detail(line, names) if line else None for line in [*lines, "", ""]]
    said: list[str] = []
    in_disclaimer = after_signature_line = after_closing = False
    for index, line in enumerate(lines):
        if not line:
            after_signature_line = False
            continue
        following = next(filter(None, lines[index + 1 : index + 3]), "")
        in_disclaimer = opens_disclaimer(line, following) or (
            in_disclaimer and continues_disclaimer(lines[index - 1], line)
        )
        closing = _CLOSING.fullmatch(line)
        after_signature_line = (
            _is_signed(closing["rest"] if closing else line, names, after_closing=after_closing or bool(closing))
            or details[index] in _STRONG
            or (_fits(details, index, after_signature_line) and not _is_command(line))
        )
        if not (after_signature_line or in_disclaimer or _is_harmless(line, names)):
            said.append(line)
        after_closing = bool(closing and not closing["rest"]) or line == _MARK
    return said


def _is_harmless(line: str, names: Names) -> bool:
    if _DELIMITER.fullmatch(line) or (_QUOTATION.fullmatch(line) and not mentions_move(plain(line))):
        return True
    return all(is_courtesy(plain(sentence), names, "banter") for sentence in sentences(line))


def _fits(details: list[Detail | None], index: int, after_signature_line: bool) -> bool:
    """Words that only have capitals to show for themselves need other lines of a signature next to them."""
    if details[index] == Detail.TITLE:
        return after_signature_line or any(detail in _STRONG for detail in details[index + 1 : index + 3])
    below = next((detail for detail in details[index + 1 : index + 4] if detail not in _WEAK), None)
    inside = after_signature_line and below in _STRONG
    return details[index] == Detail.WORD and (inside or (index > 1 and details[index - 1] == Detail.WORK))


def _is_command(line: str) -> bool:
    return not read_request(plain(line)) and any(statement.command for statement in read_statements(line, NO_NAMES))
