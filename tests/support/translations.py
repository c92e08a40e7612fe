"""The entries of the server's Russian .po file."""

from babel.messages.pofile import read_po
from django.conf import settings


def messages():
    with (settings.LOCALE_PATHS[0] / "ru/LC_MESSAGES/django.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(message, language):
    text = message.id if language == "en" else message.string
    return list(text) if message.pluralizable else [text]
