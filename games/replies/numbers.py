"""Quantities and faces, in figures and in words."""

import re

_ONE_TO_NINETEEN = (
    "one один одна одну одного",
    "two два две двух",
    "three три трех",
    "four четыре четырех",
    "five пять пяти",
    "six шесть шести",
    "seven семь семи",
    "eight восемь восьми",
    "nine девять девяти",
    "ten десять десяти",
    "eleven одиннадцать",
    "twelve двенадцать",
    "thirteen тринадцать",
    "fourteen четырнадцать",
    "fifteen пятнадцать",
    "sixteen шестнадцать",
    "seventeen семнадцать",
    "eighteen восемнадцать",
    "nineteen девятнадцать",
)
_TWENTY_TO_SIXTY = ("twenty двадцать", "thirty тридцать", "forty сорок", "fifty пятьдесят", "sixty шестьдесят")
_UNITS = {word: value for value, words in enumerate(_ONE_TO_NINETEEN, 1) for word in words.split()}
_TENS = {word: 10 * value for value, words in enumerate(_TWENTY_TO_SIXTY, 2) for word in words.split()}
_DIGITS = "|".join(word for word, value in _UNITS.items() if value < 10)
_FACE_NAMES = (
    r"one'?s|aces?|единиц[аыу]?|единич(?:к[аиу]|ек)|туз(?:а|ы|ов)?",
    r"two'?s|deuces?|дво(?:йк[аиу]|ек)",
    r"three'?s|тро(?:йк[аиу]|ек)",
    r"four'?s|четвер(?:к[аиу]|ок)",
    r"five'?s|пятер(?:к[аиу]|ок)",
    r"six(?:es|'?s)|шестер(?:к[аиу]|ок)",
)

# Possessive, so that "twenty one" is never twenty ones.
NUMBER = rf"(?:[0-9]{{1,4}}|(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGITS})\b)?+|(?:{'|'.join(_UNITS)})\b)"
# A word that can only be a face, never a quantity.
FACE = rf"(?:{'|'.join(_FACE_NAMES)}|[0-9](?:'?s|-?(?:к[аиу]|ок|ек)))"


def number(text: str) -> int:
    """Return the value of text that matches NUMBER."""
    if text.isdigit():
        return int(text)
    return sum(_UNITS.get(word) or _TENS[word] for word in re.split("[ -]", text))


def face(text: str) -> int:
    """Return the value of text that matches FACE or NUMBER, which may be on no die."""
    for value, names in enumerate(_FACE_NAMES, 1):
        if re.fullmatch(names, text):
            return value
    return int(text[0]) if re.fullmatch(FACE, text) else number(text)
