"""Recognising the lines that a mail program or an employer adds: "Sent from my iPhone", banners and disclaimers."""

import re

from games.mail.parse.mentions import mentions_move
from games.mail.parse.names import is_speech
from games.mail.parse.sentences import WRAPPED_LENGTH, plain

LINK = r"<?(?:https?://|www\.|mailto:|tel:)[^\s>]++>?"

_SENT_FROM = re.compile(
    r"(?:sent (?:from|with|via|using|on)|get (?=outlook|bluemail|typeapp)|отправлено (?:из|с|со|через)|получить|скачать"
    r"|von meinem|gesendet (?:von|mit)|envoyé (?:de|depuis|avec)|enviado (?:desde|do|de)|inviato da"
    r"|verzonden (?:vanaf|met)|verstuurd vanaf|skickat från|wysłane z) ?(?:my |mon |mi |meu |mijn |min |моего )?"
    r"(?P<device>.{1,120}?)(?:[ ,.;-]++(?:so )?(?:please )?(?:excuse|pardon|forgive|apologies for|sorry for) "
    r"(?:(?:any|my|the|and|or|typos|brevity|errors|spelling),? ?)++)?\.?",
    re.IGNORECASE,
)
_DEVICE_WORD = re.compile(
    r"i(?:phone|pad|os)|(?:smart)?phone|mobile|cell|tablet|device|wireless|secure|e?mail|app|network|android|for|on|a|an"
    r"|the|all|new|with|go|gesendet|für|pour|para|для|на|мобильн\w+|почты|приложения|телефона|смартфона|устройства"
)
_MARKUP = re.compile(
    r"[-_=*~]{3,}|\[(?:cid|image):[^\]]*+\]?(?: ?<\S++)?|-----BEGIN PGP SIGNED MESSAGE-----|hash: sha\d+|\ufffc", re.I
)
_FIXED_TEXT = re.compile(
    r"Yahoo Mail: Search, Organi[sz]e, Conquer|Virus-free\.?|via mobile|(?:Classification|Sensitivity): [A-Z]\w+"
)
_ENDING = re.compile(r" ?(?:Sent from my (?:iPhone|iPad|Galaxy|phone)|Отправлено с (?:iPhone|iPad))$")
_BANNER = re.compile(
    r"\W{0,3}(?:caution|warning|external(?: e-?mail| sender)?|внимание)\W.{0,60}(?:outside|external|внешн).{0,250}"
    r"|\W{0,3}external(?: e-?mail| sender)?\W{0,3}",
    re.IGNORECASE,
)
_LEGAL_WORD = re.compile(
    r"confiden[tc]i|privileged|recipient|addressee|addressed to|disclos|prohibit|unauthori[sz]ed|liabil|liable|virus"
    r"|registered|the sender|notify|attachments|legally|unlawful|copying|distribut|disseminat|solely|regulated|monitor"
    r"|scanned|checked for|privacy|personal data|views|opinions|necessarily|(?:have )?received? this|binding|on behalf"
    r"|in error|company n|\bvat\b|reliance|the author\b|responsibility"
    r"|конфиденциал|адресат|получател|отправител|предназначен|запрещ|распростран|копирован|уведом|вложени|тайн"
    r"|vertraulich|empfänger|absender|adressat|gestattet|destinata|expéditeur",
    re.IGNORECASE,
)
_THIS_MAIL = re.compile(
    r"\b(?:this (?:e-?mail|message|communication|transmission)|(?:это|данное|настоящее) (?:\w+ )?(?:сообщение|письмо)"
    r"|diese e-?mail|ce (?:message|courriel))|^if you (?:have received|are not the)",
    re.IGNORECASE,
)
_FORMAL = re.compile(r"confiden|privileged|virus|scanned|конфиденциал|vertraulich|^if you ", re.IGNORECASE)
_HEADING = re.compile(
    r"\W*+(?:(?:confidentiality|legal|important|privacy) (?:notice|note|statement)|(?:e-?mail )?disclaimer|confidential"
    r"|уведомление о конфиденциальности)\W*+",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:i|my|actually|я)\b(?!\.e)", re.IGNORECASE)
# A disclaimer says this only of a mail that may have gone astray.
_WITHDRAWAL = re.compile(r"\b(?:ignore|disregard) (?:this|that|my)|\bsent (?:in error|by mistake)", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:if|should you)\b", re.IGNORECASE)
_LONGEST_LINE = 400


def without_footer(line: str) -> str:
    """Return the line, or "" if a mail program wrote all of it."""
    if len(line) > _LONGEST_LINE:
        return line
    text = re.sub(LINK, "", line).strip()
    found = _SENT_FROM.fullmatch(text)
    added = (found and _is_device(found["device"])) or _BANNER.fullmatch(text) or _FIXED_TEXT.fullmatch(text)
    return "" if _MARKUP.fullmatch(line) or (added and not mentions_move(plain(text))) else _ENDING.sub("", line)


def _is_device(text: str) -> bool:
    words = re.findall(r"[\w.&']+", text)
    return not is_speech(text) and all(not word.islower() or _DEVICE_WORD.fullmatch(word.rstrip(".")) for word in words)


def opens_disclaimer(line: str, following: str) -> bool:
    if _HEADING.fullmatch(line):
        return True
    about_mail = _THIS_MAIL.search(line)
    text = f"{line} {following}" if about_mail or len(line) >= WRAPPED_LENGTH else line
    words = _legal_words(text)
    formal = (about_mail and _FORMAL.search(text)) or (words >= 2 and (about_mail or _legal_words(line)))
    return bool(formal) and not _is_personal(line)


def continues_disclaimer(previous: str, line: str) -> bool:
    """`previous` is the line above, which belongs to a disclaimer or is blank."""
    wrapped = WRAPPED_LENGTH <= len(previous) <= 100 and previous[-1] not in ".!*"
    formal = _legal_words(line) and (len(line) >= 40 or not is_speech(line))
    return bool(wrapped or formal) and not _is_personal(line)


def _legal_words(text: str) -> int:
    return len(set(_LEGAL_WORD.findall(text.lower())))


def _is_personal(line: str) -> bool:
    withdraws = _WITHDRAWAL.search(line) and not _CONDITION.search(line)
    return bool(_PERSONAL.search(line) or withdraws) or mentions_move(plain(line))
