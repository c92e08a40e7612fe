"""Converting HTML to lines of text, with `>` before each quoted line.

Tags are found by one regex that never backtracks, because `html.parser` takes quadratic time on unclosed tags.
"""

import html
import re
from collections import Counter

from games.mail.parse.decoding import visible

MAX_TOKENS = 20_000  # Tags, and the runs of text between them.
MAX_TEXT_CHARS = 200_000
CUT_SHORT = "[…]"  # This line replaces any text that a size limit cut off.

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(style|script|title|xml)\b.*?(?:</\1\s*+>|\Z)|<[!?][^>]*+>?"
    r"""|<(?P<closing>/?)(?P<tag>[a-z][\w:-]*+)(?![@.+])(?P<rest>(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+)>?"""
    r"|(?P<text><?[^<]++|<)",
    re.IGNORECASE | re.DOTALL,
)
_BLOCK = re.compile(r"p|div|tr|td|th|li|ul|ol|dd|dt|table|h[1-6]|blockquote|pre|hr|section|article|center|footer|body")
_VOID = re.compile(r"br|hr|img|meta|link|input|col|area|base|wbr")
_QUOTE = re.compile(r"yahoo_quoted|protonmail_quote|moz-cite-prefix|zmail_extra|moz-forward-container")
_REST_IS_QUOTE = re.compile(r"divrplyfwdmsg|olk_src_body_section|mail-editor-reference-message")
_NOT_SHOWN = re.compile(r"display: ?none|line-through|href=.?mailto:[^ >]{0,300}body=")
_SIGNATURE = re.compile(r"gmail_signature|moz-signature|data-signature-widget|(?:composer_|applemail|id=.?)signature")
_LONG_NUMBER = re.compile(r"&#[xX]?[0-9a-fA-F]{9,}")
_SPACE = re.compile(r"\s+")


def html_text(source: str) -> str:
    page = _Page()
    remaining = MAX_TEXT_CHARS
    for count, token in enumerate(_TOKEN.finditer(source)):
        remaining -= len(token["text"] or "")
        if count >= MAX_TOKENS or remaining < 0:
            page.line = [CUT_SHORT]
            break
        if token["text"]:
            page.write(visible(html.unescape(_LONG_NUMBER.sub("", token["text"]))))
        elif token["closing"]:
            page.close(token["tag"].lower())
        elif token["tag"]:
            attributes = token["rest"][:1000].lower()
            if _REST_IS_QUOTE.search(attributes):
                break
            page.open(token["tag"].lower(), attributes)
    page.end_line()
    return "\n".join(page.lines)


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.line: list[str] = []
        self.stack: list[tuple[str, str]] = []
        self.open_tags: Counter[str] = Counter()
        self.inside: Counter[str] = Counter()

    def write(self, text: str) -> None:
        if self.inside["hidden"]:
            return
        if self.open_tags["pre"]:
            self.line.append(text.replace("\n", "\n> ") if self.inside["quote"] else text)
        elif self.line or text.strip(" \t\r\n"):
            self.line.append(_SPACE.sub(" ", text))

    def end_line(self, *, even_empty: bool = False) -> None:
        if self.line or even_empty:
            self.lines.append(("> " if self.inside["quote"] else "") + "".join(self.line).strip())
            self.line.clear()

    def open(self, tag: str, attributes: str) -> None:
        role = ""
        if tag in ("s", "del", "strike") or _NOT_SHOWN.search(attributes):
            role = "hidden"
        elif tag == "blockquote" or _QUOTE.search(attributes):
            role = "quote"
        elif _SIGNATURE.search(attributes) and not (self.inside["quote"] or self.inside["hidden"]):
            self.end_line()
            self.lines.append("--")
        if tag == "br" or role == "quote" or _BLOCK.fullmatch(tag):
            self.end_line(even_empty=tag == "br")
        if not _VOID.fullmatch(tag):
            self.stack.append((tag, role))
            self.open_tags[tag] += 1
            self.inside[role] += 1

    def close(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self.end_line()
        while self.open_tags[tag]:
            name, role = self.stack.pop()
            if role == "quote":
                self.end_line()
            self.open_tags[name] -= 1
            self.inside[role] -= 1
            if name == tag:
                break
