import random

import pytest

from games.engine.moves import CALZA, DUDO, Move, MoveType, bid
from games.engine.orders import Order, read_orders
from games.mail.parse.commands import (
    Accept,
    Ask,
    Decline,
    EveryBid,
    Help,
    Play,
    SetLanguage,
    SetOrders,
    SetTimezone,
    SetVacation,
    Status,
    Unclear,
    Unsubscribe,
)
from games.mail.parse.grammar import read_command


def orders(*given):
    return SetOrders(given)


# Texts are separated by "|".
PHRASES = {
    Play(bid(3, 4)): (
        "Here you go:\n3x4|3x4 <3|3x4 xx|"
        "3x4|3 × 4|3X4.|3х4|3*4|３ｘ４|3✖️4|3️⃣x4️⃣|three fours|THREE FOURS!|3 4s|3 4's|3 4’s|three 4s|3 fours|3 x 4s|"
        "3 4|three four|bid 3 4|Bid: 3x4|bid 3, 4|I bid three fours|I'll go with 3x4|I raise to 3x4|My bid is 3x4|"
        '*3x4*|"3x4"|3 ⚃|- 3x4|три четверки|Три четвёрки!|3 четверки|ставлю 3 4|Ставка 3×4|3 по 4|3 4-ки|'
        "3\u200bx\u00a04|Hi Bo,\n\n3x4\n\nThanks,\nAnn|Hi Jonti,\n3x4|Hi Bo, 3x4 please|hi 3x4 thanks|3x4 :)|3x4:)|"
        "3x4 😀|3x4)))|3x4 ;-)|Hmm... 3x4|3x4, good luck!|3x4 - Ann|3x4\n3 fours|3x4 (three fours)|Yes! 3x4|No. 3x4|"
        "OK, 3x4|My bid:\n\n3x4|"
        "Sorry for the delay, 3x4|"
        "Привет! Ставлю три четвёрки. Удачи!|3x4\n\nAnn\nSuite 5x2|Thanks\n3x4|"
        "Hi Bo\n3 4\nAnn|"
        "I'm bidding 3x4|Let's try 3x4|I think I'll bid 3x4|3x4 it is|"
        "Here is my move: 3x4|"
        "Good luck with that\n3x4|three times four"
    ),
    Play(bid(2, 1)): "two aces|2 ones|2 1s|2x1|два туза|две единицы|a pair of aces",
    Play(bid(1, 6)): "one six|1 6s|одна шестёрка|одну шестерку",
    Play(bid(21, 5)): "twenty-one fives|twenty one fives|21x5|двадцать одна пятёрка",
    Play(bid(1, 3, palifico=True)): "obligo 1x3|Мапуто! 1х3|calzon 1x3|Palífico: 1x3|"
    "1x3 calzón|1x3 (palifico)|палифико 1х3|calzon 1 3|Calzon! 1x3|calzon\n1x3",
    Play(DUDO): (
        "dudo|Doodoo!|DOO-DOO|¡Dudo!|dudooo|I call dudo|Dudo, Bo!|Nice try Bo, dudo|I don't believe you, dudo!|"
        "дудо|Не верю!|dudo\ndoodoo|dudo dudo|Liar! Dudo.|"
        "dudo 🤞|Liar!|I call|call|challenge|Bluff!|I call your bluff, Bo|вскрываемся|no, dudo"
    ),
    Play(CALZA): "calza|Jonti|jonti!!|I call calza|кальса|джонти|Spot on|exact|в точку",
    Play(Move(MoveType.RESIGN)): "resign|I resign.|Sorry all, I resign|I resign from this game|сдаюсь|Я сдаюсь",
    orders(Order(DUDO, min=6)): (
        "dudo if 6 or more|Doodoo if six or more.|dudo if 6+|dudo if >= 6|dudo if more than 5|dudo if at least 6|"
        "if 6 or more, dudo|If the bid is 6 or higher then dudo|dudo\nif 6 or more|дудо если 6 или больше|"
        "Дудо, если больше пяти|если 6 и более, то дудо"
    ),
    orders(Order(CALZA, 5, 4, 4)): "jonti if 4x5|calza if four fives|jonti if exactly 4x5|джонти если 4х5",
    orders(
        Order(bid(4, 6), max=3)
    ): "4x6 if 3 or less|bid 4x6 if under 4|four sixes if 3 or fewer|4х6 если 3 или меньше",
    orders(Order(DUDO, 1, 3)): "dudo if 3 or more aces|dudo if 3 aces or more",
    orders(Order(DUDO, 6)): "dudo if sixes",
    orders(Order(DUDO, min=4, max=6)): "dudo if 4 to 6|dudo if between 4 and 6|дудо если от 4 до 6",
    orders(Order(CALZA, 5, 4, 4), Order(DUDO, min=6)): (
        "jonti if 4x5\ndudo if 6 or more|jonti if 4x5, dudo if 6 or more|jonti if 4x5 and dudo if 6 or more|"
        "- jonti if 4x5\n- dudo if 6+|1. jonti if 4x5\n2. dudo if 6+|if 4x5 jonti\nif 6 or more dudo|"
        "jonti if 4x5; dudo if 6+|Orders:\njonti if 4x5\ndudo if 6+"
    ),
    orders(): "no orders|Cancel orders|cancel my standing orders|отменить приказы",
    Status(): "status|Status?|status please|статус",
    Help(): "help|HELP!|help?|помощь",
    Accept(): "accept|Join|yes|Yes please!|Yes! Sounds fun.|"
    "I'm in|Yes, I accept|да|Да, спасибо|принимаю|Yes, I'd love to|yes\n--\nAnn\nMaking pots since 1982",
    Decline(): "decline|no|No thanks|No, thank you.|нет|Нет, спасибо|count me out",
    SetTimezone("Berlin"): "timezone Berlin|Time zone: Berlin.|my timezone is Berlin|"
    "timezone Berlin please|Hi, timezone Berlin",
    SetTimezone("America/New_York"): "timezone America/New_York",
    SetTimezone("New York"): "tz New York",
    SetTimezone("UTC-03:30"): "timezone UTC-03:30",
    SetTimezone("Москва"): "часовой пояс Москва",
    SetVacation(5): "vacation 5 days|Vacation for five days|vacation 5|holiday 5d|отпуск 5 дней",
    SetVacation(14): "vacation 2 weeks|отпуск на две недели",
    SetVacation(7): "vacation for a week|отпуск на неделю",
    SetVacation(None): "vacation|отпуск",
    SetVacation(0): "vacation off|end vacation|конец отпуска",
    SetLanguage("ru"): "language ru|Russian|язык русский|по-русски",
    SetLanguage("en"): "language: English|english please|язык английский",
    EveryBid(on=True): "every bid on|каждая ставка вкл",
    EveryBid(on=False): "Every bid: off|каждая ставка выкл",
    Unsubscribe(): "unsubscribe|Please unsubscribe me|отписаться",
    Ask(Play(bid(3, 4))): (
        "3x4. I'm not kidding.|3х4\nЕсли что, я на связи|3x4\nActually, this is fun!|You will never catch me. 3x4|"
        "3x4. How are the kids?|3x4\nWas that a dudo last time?|Your 2x6 was bold. 3x4|I have two fours. 3x4|"
        "3x4\nI should resign from my job|3x4\nSee you at 5 if it is dry.|3x4\nCan't wait for Friday|"
        "Sorry I took so long to get back to you all on this one today\n3x4|3x4\nIf you are in town, come by.|"
        "3x4\nNo way you can beat that|3x4\nNo dudo please!|3x4\nI'll be at the club at 7|3x4\nstatus|3x4?|3x4 ?|"
        "maybe 3x4|3x4. No wait.|3x4\njust kidding|3x4 🤔|Three fours... tempting|yes but make it 3x4|4x4\nsorry, 3x4|"
        "dudo. Actually, three fours|3x4\n\nThanks, Kidding|3x4\nCheers,\nAnn\nKidding|3x4\n--\nnah|"
        "3x4\n\nAnn\n\nP.S. belay the above|3x4\n\nSent from the wrong account|"
        "3x4\n\nThis message was intended for the other table|3x4\n\nThis email is confidential.\nzorp|"
        "Five sixes, yeah right. 3x4|say 3x4"
    ),
    Ask(Play(DUDO)): (
        "Dudo. No way there are five sixes.|Dudo! You don't have 3 fours.|Five sixes? No way. Dudo!|"
        "There can't be 5 sixes. Dudo|3x4 and dudo|dudo... not|Дудо. Шучу!|Three fours. Actually, I call.|"
        "3x4\nCheers, Ann\nactually no, dudo|no, I meant dudo|Please call|I'll call you|No way|Hello, liar|"
        "Три четвёрки. Хотя нет, вскрываемся!"
    ),
    Ask(Play(CALZA)): ("Exactly|точно|Well played, Jonti|Sorry all.\n\nJonti"),
    Ask(orders(Order(DUDO, min=6))): ("dudo if 6+\nI suppose|no orders\ndudo if 6+"),
    Play(bid(3, 4), (Order(DUDO, min=6),)): ("3x4\ndudo if 6 or more|Three fours. Dudo if 6+.|dudo if 6+\n3x4"),
    Ask(Play(bid(3, 4), (Order(DUDO, min=6),))): ("3x4, dudo if 6+|3x4\ndudo if 6+\nor so"),
    Unclear("not_alone"): (
        "No. Maybe next month.|Resign, Bo!|Resign 😂|resign lol|Resign...|Your move. Resign!|Vacation :)|"
        "yes\nIf Bo plays|Holiday! Finally.|Busy week. Unsubscribe|yes\n\nAnn\nactually no|timezone Berlin\nI think|"
        "yes\n--\nAnn\nP.S. Leave the table alone"
    ),
    Unclear("empty"): "| \n\u00a0",
    Unclear("unknown"): "34|-3x4|1.5x4|3x4x5|3/4|3-4|3:4|twenty one|👍|2³x4|no problem",
    Unclear("several"): ("3x4\ndudo|3x4. Dudo!|3x4\nresign|yes\nno|3x4\ncalzon 3x4"),
    Unclear("doubtful"): (
        "not dudo|dudo?|don't resign|не дудо|3x4 or 4x4|dudo if Bo is bluffing|dudo if 6|"
        "resign if 6 or more|dudo if 4x5 or more|dudo unless 3 or less|"
        "3x4\nor maybe dudo|was that a dudo last time?|dudo if 0 or more|dudo if 6 to 4"
    ),
}
NO_COMMAND = (
    "jonti if 4x5\nddo if 6 or more|"
    "Resign, Bo!|3x4\nWhoops, wrong game|3x4\nI was wrong, 4x4|3x4\nThat was meant to be 4x4|Bo's bid\n2x6|"
    "I have\nthree fours|У меня\nтри четверки|Is it\n3x4|3x4\nWould that be legal?|3x4\nОй, не то|3x4\nActually, 4x4|"
    "I should resign from my job|see you at 3 4 people coming|I will not\nresign|I don't want to\nresign|"
    "resign\nfrom my job|Bo said:\ndudo|Bo said dudo|Bo bid 2×6|Your dice: 1 3 4 4 6|I have three fours|"
    "Bought a plank, 2x4|e.g. 3x4|3x4. Actually make it 4x4|3x4\nSorry, I meant fives|3x4\n2x7|2x7\n3x4|3x4\nno, 4|"
    "If Bo raises\ndudo|If he bids again...\ndudo|dudo\nOnly if he raises|dudo if 6 or more\notherwise 4x6|"
    "dudo if 6 or more\njonti if it feels right|Dudo, Maybe|❌ dudo|The score today.\n3 4|Bo won again. Не верю!|"
    "thanks not dudo|I almost said\ndudo|dudo\nis a funny word|no dudo|No, dudo?|1,3x4|3x4,5|3x4 5|3 4 5|1 3 4 4 6|"
    "~dudo~|Should I...\nresign|3x4\nIgnore that|3x4\nХотя нет|я не сдаюсь|What does this mean?\ndudo|"
    "Don't play this yet.\n3x4|3x4\nYour call was good but I'd rather 4x4|3x4\n4x4 is a good one too|Never\nresign|"
    "Never!\nResign? Me?|Do not\n\nresign|Dudo\nIf 6 or more|if 6 or more\ndudo|3x4\nnot 3x4|dudo\nno dudo|"
    "dudo\nif Bo raises|I was going to say 3x4|dudo next round|Dudo. Next round, I mean.|vacation 5 months|"
    "vacation until Friday|vacation -5 days|I spent most of the afternoon wondering whether I ought really\nresign|"
    "Hi, three people\nfours|3x4 tomorrow|For example\n3x4|3x4\nDudo next|3x4\nI call dudo on your bid|dudo\nIf 6|"
    "Dudo\nIf Bo is bluffing|bid 3.4|call 3 4|Three fours? Dudo?|Thanks for the dudo|Hi Dudo|Sorry, no calza|"
    "Dudo, Right?|Five sixes, yeah right|Oh, five sixes!|Hi Jonti|No, yes"
)


@pytest.mark.parametrize(("text", "command"), [(t, c) for c, texts in PHRASES.items() for t in texts.split("|")])
def test_phrase(text, command):
    assert read_command(text) == command


@pytest.mark.parametrize("text", NO_COMMAND.split("|"))
def test_never_guesses(text):
    assert isinstance(read_command(text), Ask | Unclear)


def test_every_bid_is_read_as_itself_or_not_at_all():
    for quantity in range(62):
        for face in range(10):
            for form in ("{}x{}", "bid {} {}", "{} {}s"):
                command = read_command(form.format(quantity, face))
                assert (
                    command == Play(bid(quantity, face))
                    if quantity and 1 <= face <= 6
                    else isinstance(command, Unclear)
                )


def test_the_engine_takes_a_list_of_orders():
    lines = [f"dudo if {quantity}x5" for quantity in range(1, 21)]
    given = read_command("\n".join(lines)).orders
    assert [order.min for order in given] == list(range(1, 21))
    assert read_orders([order.as_json() for order in given]) == given


def test_two_different_moves_never_play_whatever_surrounds_them():
    rng = random.Random(1)
    moves = ["3x4", "four fives", "dudo", "Calza!", "resign", "bid 5 2", "две тройки"]
    chat = ["Hi Bo,", "thanks", "", "Lovely day.", ":)", "ok", "Привет"]
    for _ in range(400):
        pieces = rng.sample(moves, 2) + rng.sample(chat, 3)
        rng.shuffle(pieces)
        text = rng.choice(["\n", " ", ", ", ". ", "\n\n"]).join(pieces)
        assert isinstance(read_command(text), Ask | Unclear), text
