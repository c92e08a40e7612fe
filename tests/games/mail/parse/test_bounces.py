"""Bounces, and telling automatic mail from a person's. The texts are model-written, in the shapes of real servers'."""

import pytest

from games.mail.parse.message import read_message
from games.mail.parse.quotes import MARKERS

DAEMON = "From: MAILER-DAEMON@example.org\nReturn-Path: <>\nSubject: failure notice"
SHAPES = {
    "exim": "This message was created automatically.\n\n  a@x.org\n    host mx.x.org [192.0.2.1]\n    {}\n\n"
    "------ This is a copy of the message, including all the headers. ------\n\n{}",
    "qmail": "I wasn't able to deliver your message.\n\n<a@x.org>:\n{}\n\n--- Below this line is the message.\n\n{}",
    "yahoo": "Sorry, we were unable to deliver your message.\n\n<a@x.org>:\n{}\n\n---- Forwarded message ----\n{}",
    "bare": "It did not reach a@x.org.\n{}\n\n" + MARKERS["en"] + "\n\n{}",
}
DEAD = [
    "550 5.1.1 <a@x.org>: Recipient address rejected: User unknown in virtual mailbox table",
    "Sorry, no mailbox here by that name. (#5.1.1)",
    "554 delivery error: dd This user doesn't have a yahoo.com account (a@x.org) [0]",
    "Unrouteable address",
    "550 5.1.351 Remote server returned an error",
    "550 User\n    unknown, see https://x.org/spam-policy",
]
LIVE = [
    "550 5.1.1 Your address is on a block list",
    "550 5.1.1 Mailbox is over quota",
    "550 5.1.1 Sender address rejected: User unknown",
    "450 4.1.1 User unknown",
    "554 5.7.1 Unknown user",
    "550 Requested action not taken: mailbox unavailable",
    "550 Refused by 5.1.1.7",
]


def read(headers, text):
    return read_message(f"{headers}\n\n{text}".encode())


@pytest.mark.parametrize("shape", SHAPES)
def test_only_the_servers_own_words_decide(shape):
    for reason in DEAD + LIVE:
        quoted = "Bo: my inbox is full of spam" if reason in DEAD else "Bo: 550 5.1.1 no such user"
        reply = read(DAEMON, SHAPES[shape].format(reason, quoted))
        assert (reply.automatic, reply.bounce.hard, reply.bounce.recipients) == (True, reason in DEAD, ("a@x.org",))


def test_a_games_name_is_no_reason():
    assert not read(DAEMON, "Your mail\n  Subject: Perudo: No such user\ndid not reach a@x.org").bounce.hard


@pytest.mark.parametrize(
    ("headers", "text"),
    [
        (DAEMON, "Your mail to a@x.org has not yet been delivered. We will keep trying."),
        ("From: a@x.org\nReturn-Path: <>", "I am away until Monday."),
        ("From: a@x.org\nAuto-Submitted: auto-replied", "This address does not exist any more."),
        ("From: a@x.org\nSubject: Re: Perudo", "This is an automatic reply. I am away."),
        ("From: a@x.org\nSubject: Re: Perudo", "Это автоматический ответ. Я в отпуске."),
        ("From: a@x.org\nSubject: RE: Perudo\nX-Auto-Response-Suppress: All", "I am out of the office."),
        ("From: a@x.org\nSubject: 自動応答: Perudo: Friday\nX-Auto-Response-Suppress: All", "不在です"),
    ],
)
def test_automatic_mail_that_is_no_bounce(headers, text):
    reply = read(headers, text)
    assert (reply.automatic, reply.bounce) == (True, None)


@pytest.mark.parametrize(
    "headers", ["From: postmaster@x.org\nSubject: Notice", "From: gateway@x.org\nSubject: Delivery Failure"]
)
def test_a_bounce_with_no_automatic_header(headers):
    reply = read(headers, "Your message could not be delivered to a@x.org.")
    assert (reply.automatic, reply.bounce.hard) == (True, False)


@pytest.mark.parametrize(
    ("headers", "text"),
    [
        ("From: postmaster@x.org\nSubject: Hello", "new game with Bo"),
        ("From: postmaster@x.org\nSubject: Re: Perudo: Friday", "My last mail was not delivered.\n3x4"),
        ("From: a@x.org\nSubject: Help", "My invitation could not be delivered: 550 5.1.1 User unknown"),
        ("From: a@x.org\nSubject: Re: Perudo: Friday", "I am out of the office today.\n3x4"),
        ("From: a@x.org\nSubject: AW: Perudo: Friday\nX-Auto-Response-Suppress: All", "3x4"),
        ("From: a@x.org\nSubject: Perudo: Friday\nX-Auto-Response-Suppress: All", "3x4"),
        ("From: a@x.org\nSubject: New game\nX-Auto-Response-Suppress: All", "new game with Bo"),
    ],
)
def test_mail_from_a_person(headers, text):
    reply = read(headers, text)
    assert (reply.automatic, reply.bounce) == (False, None)


@pytest.mark.parametrize("name", ["Perudo", "Dice (Club)", "Кости"])
def test_our_own_subject_is_known_by_the_sites_name(name):
    from_a_button = f"From: a@x.org\nSubject: {name}: Friday\nX-Auto-Response-Suppress: All\n\n3x4"
    assert not read_message(from_a_button.encode(), name).automatic
    quoted = (
        f"{DAEMON}\nContent-Type: text/plain; charset=utf-8\n\nYour mail\n{name}: No such user\ndid not reach a@x.org"
    )
    assert not read_message(quoted.encode(), name).bounce.hard
