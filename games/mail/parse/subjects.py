"""What the start of a subject shows. The rest is our own subject, which includes a game name that a player chose."""

import re
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header

from games.mail.parse.mime import Part

DEFAULT_SITE_NAME = "Perudo"  # Each of our subjects begins with the site's name and a colon.

_BOUNCE = re.compile(
    r"\W*(?:undeliver(?:able|ed)|(?:mail )?delivery (?:status|failure|failed|has failed|warning|notification|report)"
    r"|returned mail|failure notice|non-?delivery|mail system error|не удается доставить|недоставленное сообщение"
    r"|ваше сообщение не доставлено|unzustellbar|non remis|no se puede entregar|non recapitabile|onbestelbaar)",
    re.IGNORECASE,
)
_AUTOREPLY = re.compile(
    r"\W*(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office|автоответ|автоматический ответ"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica"
    r"|resposta automática|automatisch antwoord|(?:auto|read|not read|gelesen|прочитано):)",
    re.IGNORECASE,
)
# What mail programs put before the subject of a reply or a forward, in their languages.
_REPLY = re.compile(
    r"\W*(?:\[[^\]]*\]\s*)*(?:re|aw|sv|vs|antw|odp|res?|rif|r|ynt|vá|atb|απ|σχετ|отв|ответ|на|відповідь|השב|رد"
    r"|回复|回覆|答复|返信|회신|fwd?|wg|tr|rv|enc|пересл)\s*(?:\[\d+\]|\(\d+\))?\s*[:：]",
    re.IGNORECASE,
)


def subject_of(message: Part) -> str:
    subject = message.header("subject")[:500]
    with suppress(MessageError, LookupError, ValueError):
        return str(make_header(decode_header(subject)))
    return subject


def is_bounce_subject(subject: str) -> bool:
    return bool(_BOUNCE.match(subject))


def is_autoreply_subject(subject: str) -> bool:
    return bool(_AUTOREPLY.match(subject))


def is_reply_subject(subject: str) -> bool:
    return bool(_REPLY.match(subject))
