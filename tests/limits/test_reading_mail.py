"""Limits on how much of a mail is read."""

import pytest

from games.engine.moves import bid
from games.mail.parse.commands import Play, SetOrders, Unclear
from games.mail.parse.grammar import read_command
from games.mail.parse.message import read_message
from tests.limits.caps import memory_under
from tests.limits.table import case, figures, row

MIXED = "Content-Type: multipart/mixed; boundary=b\n\n"
PICTURE = "--b\nContent-Type: image/png\n\n"


def plain(body):
    return f"Subject: Re\n\n{body}"


def nested(depth):
    return "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth)) + "\n3x4"


def html(tokens):
    return "Content-Type: text/html\n\n3x4" + "<i>" * (tokens - 1)


@pytest.mark.parametrize(
    ("most", "mail_of"),
    [
        case("A mail", lambda n: f"{MIXED}--b\n\n3x4\n{PICTURE}".ljust(n, "A")),
        case("A mail's headers", lambda n: ("Received: by x\n" * (n // 15 - 1) + "X: ").ljust(n - 1, "x") + "\n\n3x4"),
        case("Nesting of MIME parts", nested),
        case("MIME parts", lambda n: MIXED + f"{PICTURE}\n" * (n - 1) + "--b\n\n3x4"),
        case("Padding characters in a base64 part", lambda n: "Content-Transfer-Encoding: base64\n\nM3g0" + "ICA=" * n),
        case("Text parts", lambda n: f"{MIXED}--b\n\n3x4\n" + "--b\n\nHello\n" * (n - 1)),
        case("A text part, without its embedded images", lambda n: plain("3x4".ljust(n, "\0"))),
        case("Lines above the quote", lambda n: plain("3x4" + "\n" * n)),
        case("Text above the quote, with its spacing", lambda n: plain("3x4".ljust(n))),
        case("HTML tags and texts above the quote", html),
        case("The player's own words", lambda n: plain("3x4. Such a lovely day".ljust(n, "y"))),
    ],
)
def test_a_move_is_read_at_the_limit_and_nothing_is_played_past_it(most, mail_of):
    assert read_message(mail_of(most).encode()).command == Play(bid(3, 4))
    for past in (most + 1, min(most * 50, most + 2**20)):
        assert isinstance(read_message(mail_of(past).encode()).command, Unclear)


@row("A header's value")
def test_a_headers_value(most):
    senders = [read_message(b"From:" + b"<ann@example.org>".rjust(n) + b"\n\n3x4").sender for n in (most, most + 1)]
    assert senders == ["ann@example.org", ""]


@row("A sentence that is a command")
def test_a_sentence(most):
    assert isinstance(read_command("dudo".ljust(most, "o")), Play)
    assert isinstance(read_command("dudo".ljust(most + 1, "o")), Unclear)


@row("Standing orders of a player")
def test_orders_by_mail(most):
    lines = [f"dudo if {quantity}x5" for quantity in range(1, most + 2)]
    assert isinstance(read_command("\n".join(lines[:-1])), SetOrders)
    assert read_command("\n".join(lines)) == Unclear("several")


@row("A delivery report")
def test_a_delivery_report(most):
    reports = (
        b"Content-Type: message/delivery-status\n\n" + b"\n\nAction: failed".rjust(n, b"x") for n in (most, most + 1)
    )
    assert [bool(read_message(report).bounce) for report in reports] == [True, False]


@pytest.mark.parametrize(
    ("headers", "unit"),
    [(b"Content-Transfer-Encoding: base64", b"AA="), (b"Subject: Re", b"\0"), (b"Subject: Re", b"\r")],
)
def test_the_largest_mail_of_the_smallest_pieces(headers, unit):
    [size] = figures("A mail")
    assert read_message((headers + b"\n\n" + unit * size)[:size]).command in (Unclear("empty"), Unclear("unknown"))


def test_an_embedded_image_does_not_count_as_text():
    mail = f'Content-Type: text/html\n\n<img src="data:image/png;base64,{"A" * 3 * 2**20}">3x4'
    assert read_message(mail.encode()).command == Play(bid(3, 4))


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        *[(plain(""), unit) for unit in ("\r\n", "\r", "a\n", "abcdefgh\0")],
        (plain("😀"), "a"),
        ("", "a:bcdefgh\n"),
        (MIXED, "--b\n\n"),
        (nested(10), "a\r\n"),
        (html(1), "<b></b>"),
        (html(1) + "😀", "a"),
        ("Content-Transfer-Encoding: base64\n\n", "CgoK\n"),
    ],
    ids=lambda text: ascii(text[-20:]),
)
def test_a_mail_takes_memory_near_its_size(start, unit):
    [size] = figures("A mail")
    mail = (start + unit * (size // len(unit))).encode()[:size]
    with memory_under(5 * size):
        read_message(mail)
