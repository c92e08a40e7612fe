"""Moves as people type them. Whether one is legal is for the server to say."""

import re

from perudo_api.terminal.decoding import Json

_CALLS = {"dudo": "dudo", "doodoo": "dudo", "calza": "calza", "jonti": "calza"}
_FACES = {"ace": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_DECLARATION = re.compile(r"\b(?:calzon|calzón|palifico)\b")
_BID = re.compile(rf"(?:bid )?(\d{{1,3}})(?: ?[x×х*] ?| )(\d|{'|'.join(_FACES)})(?:'?s|es)?")


def read_move(line: str) -> Json | None:
    text = " ".join(line.lower().split()).rstrip("!.")
    if text in _CALLS:
        return {"type": _CALLS[text]}
    text, declared = _DECLARATION.subn("", text)
    if not (bid := _BID.fullmatch(" ".join(text.split()))):
        return None
    move = {"type": "bid", "quantity": int(bid[1]), "face": _FACES.get(bid[2]) or int(bid[2])}
    return move | {"palifico": True} if declared else move
