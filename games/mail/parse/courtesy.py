"""The phrases that cannot change what a command means: greetings, thanks, apologies, sign-offs and light banter.

Each function takes a sentence from `sentences.plain`.
"""

import re

from games.mail.parse.names import NO_NAMES, Names, is_known
from games.mail.parse.sentences import SMILE

GREETING = (
    r"hi(?: there|ya)?|hello(?: there| again)?|hey(?: there)?|dear|(?:good )?(?:morning|afternoon|evening)|greetings"
    r"|howdy|hola|hallo|bonjour|привет(?:ик|ствую)?|здравствуй(?:те)?|добрый (?:день|вечер)|доброе утро|салют"
)
CLOSING = (
    r"(?:with )?(?:(?:very )?best |kind(?:est)? |warm(?:est)? )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)"
    r"|yours(?: truly)?|(?:all (?:the )?)?best|warmly|cheers|(?:many )?thanks(?: a lot| again| so much| in advance)?"
    r"|thank you(?: (?:very|so) much)?|thx|ty|ta|br|bw|rgds|(?:lots of |much )?love|hugs|take care|(?:good)?bye|ciao"
    r"|(?:talk|speak|chat) soon|see (?:you|ya)(?: soon)?|good ?night"
    r"|с уважением|с наилучшими пожеланиями|всего (?:доброго|хорошего|наилучшего)|(?:большое |заранее )?спасибо"
    r"|спасибо большое|спс|благодарю|обнимаю|целую|до (?:встречи|связи|свидания)"
    r"|(?:mit freundlichen|viele|beste|liebe) gr(?:ü|ue)(?:ß|ss)en?|cordialement|saludos|met vriendelijke groet"
)
_DELAY = r"(?:the |my )?(?:long |slight )?(?:delay|wait|(?:late|slow|delayed) (?:reply|response|answer|move))"
_OCCASION = r"(?:day|evening|night|weekend|week|one|christmas|holidays?|new year)"
_POLITE = (
    rf"{GREETING}|{CLOSING}|please|pls|plz|ok|okay|alright|all right|(?:good|best of) luck(?: with that)?"
    r"|have fun|gl|hf"
    rf"|(?:so )?(?:sorry|(?:my )?apologies)(?: (?:for|about) {_DELAY}| (?:i'?m|to be|for being) (?:so )?(?:late|slow)"
    r"| (?:to keep|for keeping) you(?: all)? waiting| (?:i|it|this) took (?:me )?so long| for taking so long)?"
    r"|(?:thanks|thank you) for (?:the|your|a) (?:good |great )?(?:game|invit\w+|reminder|nudge|patience)"
    r"|(?:thanks|thank you) for (?:waiting|asking|inviting me|playing)|gg|(?:good|great) game|well played"
    rf"|(?:have an? (?:good|nice|great|lovely)|enjoy (?:the|your)|happy|merry) {_OCCASION}|happy (?:fri|mon)day"
    r"|(?:i )?hope (?:you'?re|you are|all is|all'?s|everyone is) (?:all |doing )?(?:well|good)"
    r"|(?:such|what) a (?:lovely|nice|beautiful) day|how are you(?: doing)?(?: \?)?|no (?:problem|worries)"
    r"|(?:that )?sounds (?:like )?(?:fun|good|great)|i'?d love to|with pleasure|gladly|looking forward to it"
    r"|can'?t wait"
    r"|all|everyone|everybody|folks|guys|friends|team|both|perudo|and|&|x{1,3}|xoxo|p ?s"
    r"|пожалуйста|ок|ладно|хорошо|удачи|(?:извини|прости)(?:те)?(?: за (?:задержку|ожидание|(?:долгий|поздний) ответ))?"
    r"|(?:прошу прощения|сорри)(?: за задержку)?|(?:, )?что (?:так )?долго|спасибо за (?:игру|приглашение|напоминание)"
    r"|хорош(?:его (?:дня|вечера)|их выходных|ей игры|ая игра)"
    r"|(?:всех )?с (?:наступающим|новым годом|рождеством)|с (?:удовольствием|радостью)|как дела(?: \?)?"
    r"|всем|друзья|ребята|коллеги"
)
_BANTER = (
    rf"{SMILE}|(?:ha){{1,5}}h?|hehe|lol|nice (?:try|one)|your (?:turn|move|go)|(?:over|back) to you"
    r"|(?:beat|take|top) that"
    r"|enjoy|obviously|fingers crossed"
    r"|here (?:goes(?: nothing)?|we go|you go|it is)|let'?s (?:go|play|do (?:it|this))|bring it on"
    r"|this time|of course|then|my friend|mate|great|perfect|cool|for me|from me"
    r"|(?:твой|ваш) ход|(?:ха){1,5}|ахах\w{0,4}|поехали|конечно|отлично|супер|тогда|друг"
)
# After a command, these could begin second thoughts.
_OPENER = (
    r"oh well|so|now|fine|right(?: then)?|hm{1,2}|um{1,2}|go on|my turn|my (?:answer|reply)(?: is)?"
    r"|(?:my )?(?:standing )?orders ,|ну(?: что(?: ж)?)?|итак|так|а|хм{1,2}|эх|что ж|давай(?:те)?|приказы ,"
)
_PHRASES = {"polite": _POLITE, "banter": f"{_POLITE}|{_BANTER}", "opening": f"{_POLITE}|{_BANTER}|{_OPENER}"}
_WHOLE = {kind: re.compile(phrases) for kind, phrases in _PHRASES.items()}
_STRETCHED = re.compile(r"([^\W\d])\1{2,}+")
_LONGEST_PHRASE = 7
_MOST_WORDS = 24  # Of courtesies at each end of a sentence.
_MOST_CUTS = 5


def is_courtesy(sentence: str, names: Names = NO_NAMES, kind: str = "opening") -> bool:
    """Each `kind` includes the one before: "polite", "banter", and "opening", which may come before a command."""
    words = sentence.split()
    if len(words) <= 3 and all(word == "," or is_known(word, names) for word in words):
        return True
    return len(words) in _cuts(words, names, kind, backwards=False)


def cores(sentence: str, names: Names = NO_NAMES) -> list[str]:
    """Return the sentence, and what may remain of it without the courtesies at its ends. The longest is first."""
    words = sentence.split()
    starts = _cuts(words, names, "opening", backwards=False)
    ends = [len(words) - cut for cut in _cuts(words, names, "banter", backwards=True)]
    found = (" ".join(words[start:end]).strip(", ") for start in starts for end in ends)
    return sorted(filter(None, dict.fromkeys(found)), key=len, reverse=True)


def _cuts(words: list[str], names: Names, kind: str, *, backwards: bool) -> list[int]:
    """Return the numbers of words at one end that are all courtesies."""
    words = [_STRETCHED.sub(r"\1", word) for word in (words[::-1] if backwards else words)[: _MOST_WORDS + 1]]
    cuts = {0}
    for start in range(min(len(words), _MOST_WORDS)):
        if start not in cuts:
            continue
        # A name needs a courtesy or a comma before it, since "Bo: 3x4" and "3x4 Bo" may report Bo's bid.
        preceded = start + 1 < len(words) and words[start + 1] == "," if backwards else start > 0
        if words[start] == "," or (preceded and is_known(words[start], names)):
            cuts.add(start + 1)
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            phrase = words[start:end][::-1] if backwards else words[start:end]
            if backwards and len(phrase) > 1 and is_known(phrase[-1], names):
                phrase.pop()
            if _WHOLE[kind].fullmatch(" ".join(phrase)):
                cuts.add(end)
    return [0, *sorted(cuts - {0})[-_MOST_CUTS:]]
