import base64
import random

import pytest

from games.engine.moves import bid
from games.mail.parse.commands import Ask, Command, Play, Unclear
from games.mail.parse.message import Bounce, read_message
from tests.support.paths import DATA

THREE_FOURS = Play(bid(3, 4))


def read(headers, body=b"3x4"):
    return read_message(headers.encode() + b"\n\n" + body)


@pytest.mark.parametrize(
    ("value", "sender"),
    [
        ("Ann <Ann@Example.org>", "Ann@Example.org"),
        ("Quill, Ann <ann@example.org>", "ann@example.org"),
        ('"bo@example.org" <ann@example.org>', "ann@example.org"),
        ("bo@example.org <ann@example.org>", "ann@example.org"),
        ('"Bo <bo@example.org>"\n <ann@example.org>', "ann@example.org"),
        ("ann+dice@example.org (Bo <bo@example.org>)", "ann+dice@example.org"),
        ("Аня <аня@пример.рф>", "аня@пример.рф"),
        ("ann@example.org, bo@example.org", ""),
        ("ann@example.org\nFrom: bo@example.org", ""),
        ("a@", ""),
        ("<>", ""),
        ("ann\0@example.org", ""),
    ],
)
def test_sender(value, sender):
    assert read(f"From: {value}").sender == sender


def test_recipients():
    headers = (
        "To: Us: a@x.org, B <b@x.org>;\nCC: c@x.org\nDelivered-To: d@x.org\nX-Original-To: a@x.org\n"
        "Envelope-To: e@x.org"
    )
    assert sorted(read(headers + "\nReply-To: f@x.org").recipients) == [f"{name}@x.org" for name in "abcde"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("<a@b>", "<a@b>"),
        ("\n <a@b> (x)", "<a@b>"),
        ("a@b", "<a@b>"),
        ("<>", ""),
        ("<я@b>", ""),
        (f"<{'a' * 254}>", ""),
    ],
)
def test_message_id(value, expected):
    assert read(f"Message-ID: {value}").message_id == expected


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: auto-generated",
        "Return-Path: <>",
        "Precedence: Bulk",
        "List-Id: <dice.example.org>",
        "X-Autoreply: yes",
        "X-Auto-Response-Suppress: All\nSubject: Automatiskt svar: Perudo: Friday",
        "From: MAILER-DAEMON@example.org",
        "Subject: =?utf-8?b?" + base64.b64encode("Автоответ: ход".encode()).decode() + "?=",
        "Content-Type: multipart/report; report-type=disposition-notification",
        "Content-Disposition: reaction",
    ],
)
def test_automatic_mail_plays_nothing(header):
    reply = read(header)
    assert (reply.automatic, reply.bounce, reply.command) == (True, None, Unclear("empty"))


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: no",
        "Return-Path: <ann@example.org>",
        "X-Auto-Response-Suppress: DR, OOF, AutoReply",
        "Disposition-Notification-To: ann@example.org",
        "Subject: Re: Your turn at Out of Office",
        "Subject: dudo",
        "Subject: =?nothing?b?####?=",
    ],
)
def test_mail_from_a_person(header):
    reply = read(header)
    assert (reply.automatic, reply.command) == (False, THREE_FOURS)


def test_the_subject_is_no_command():
    assert read("Subject: dudo", b"").command == Unclear("empty")


def report(*blocks):
    body = (
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; x.org\n\n" + "\n\n".join(blocks) + "\n--b--"
    )
    return read("Content-Type: multipart/report; boundary=b", body.encode()).bounce


def block(status, diagnostic="", action="failed", who="a@x.org"):
    return f"Final-Recipient: rfc822;{who}\nAction: {action}\nStatus: {status}\nDiagnostic-Code: smtp; {diagnostic}"


@pytest.mark.parametrize(
    ("status", "diagnostic", "hard"),
    [
        ("5.1.1", "", True),
        ("5.1.10", "", True),
        ("5.0.0", "550 5.1.1 gone", True),
        ("5.0.0", "550 No such user here", True),
        ("5.0.0", "550 refused", False),
        ("5.1.8", "bad sender", False),
        ("5.2.1", "receiving mail at a rate that is too high", False),
        ("5.2.2", "", False),
        ("5.3.4", "", False),
        ("5.7.1", "unknown user", False),
        ("4.4.7", "", False),
    ],
)
def test_bounce(status, diagnostic, hard):
    assert report(block(status, diagnostic)) == Bounce(("a@x.org",), status, hard)


def test_a_delay_is_no_bounce():
    assert report(block("4.4.1", action="delayed")) is None


def test_a_hard_bounce_names_only_the_bad_address():
    bad = block("5.1.1", who="<b@x.org>") + "\nOriginal-Recipient: rfc822; c@x.org"
    assert report(block("5.2.2"), bad) == Bounce(("c@x.org", "b@x.org"), "5.1.1", True)


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("три четверки", "utf-8", "us-ascii"),
        ("три четверки", "utf-8", "iso-8859-1"),
        ("три четверки", "cp1251", "unknown-8bit"),
        ("три четверки", "koi8-r", ""),
        ("три четверки", "cp866", "IBM866"),
        ("3×4", "cp1252", "utf-8"),
        ("3×4", "utf-16", "utf-16"),
        ("3×4", "utf-8-sig", "utf8"),
        ("３×４", "iso-2022-jp", "ISO-2022-JP"),
        ("3×4", "gbk", "gb2312"),
        ("3x4", "ascii", "hex"),
        ("3x4", "ascii", "punycode"),
        ("3x4", "ascii", "a\0b"),
    ],
)
def test_charsets(text, encoding, label):
    headers = f'Content-Type: text/plain; charset="{label}"\nContent-Transfer-Encoding: BASE64'
    assert read(headers, base64.encodebytes(text.encode(encoding)).rstrip(b"=\n")).command == THREE_FOURS


def test_a_move_above_a_huge_quote_is_read():
    assert read("Subject: x", b"3x4\n" + b"> dudo\n" * 100_000).command == THREE_FOURS
    assert read("Content-Type: text/html", b"3x4<blockquote>" + b"<p>dudo</p>" * 100_000).command == THREE_FOURS


@pytest.mark.parametrize(
    "unit", ["<", "<a ", "<!--", "<style>", "<div>", "</p>", '<a b="', "&#1", "1", "on 1 ", "-", "if "]
)
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_endless_repetition(unit, subtype):
    reply = read(f"Content-Type: text/{subtype}", unit.encode() * 30_000)
    assert isinstance(reply.command, Unclear)
    assert len(reply.text) <= 4000


def test_text_can_be_stored():
    assert read("Content-Type: text/plain; charset=utf-7", b"a\0b+2AA-c").text == "abc"


def test_damaged_messages_never_raise():
    rng = random.Random(2)
    samples = [path.read_bytes() for path in sorted((DATA / "mail").glob("*.eml"))]
    for _ in range(600):
        raw = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 12)):
            at = rng.randrange(len(raw))
            raw[at : at + rng.randrange(4)] = rng.choice(
                [rng.randbytes(3), b"\n", b"\0", b"=?", b'"', b"<", b"&#xd800;"]
            )
        reply = read_message(bytes(raw))
        assert isinstance(reply.command, Command)
        assert b"\0" not in "".join([reply.text, reply.sender, reply.message_id, *reply.recipients]).encode()


def test_references_are_nearest_first():
    assert read("In-Reply-To: <c@x>\nReferences: <a@x>\n <b@x> <c@x> <я@x>").references == ("<c@x>", "<b@x>", "<a@x>")


@pytest.mark.parametrize("sender", ["=?utf-8?q?Kw=C3=A1me_O?= <k@x.org>", "kwáme.o+dice@x.org"])
def test_the_senders_name_is_a_signature(sender):
    body = "3x4\n\nKwáme".encode()
    assert read(f"From: {sender}", body).command == THREE_FOURS
    assert read("From: =?nothing?q?x?= <k@x.org>", body).command == Ask(THREE_FOURS)


def test_a_player_called_jonti_does_not_call_by_signing():
    assert read("From: Jonti Lee <j@x.org>", b"3x4\n\nJonti").command == THREE_FOURS
    assert isinstance(read("From: Jonti Lee <j@x.org>", b"Jonti").command, Ask)
