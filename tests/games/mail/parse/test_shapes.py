"""More reply formats, model-written from memory of each mail client, with and without a move in them."""

import pytest

from games.engine.moves import bid
from games.mail.parse.commands import Ask, Play, Unclear
from games.mail.parse.message import read_message
from games.mail.parse.quotes import MARKERS

US = "Perudo <turns@example.net>"
US_HTML = "Perudo &lt;turns@example.net&gt;"
# A button's label alone on a line, so that any leak of the quote shows as a move.
OURS = "It is your turn.\n\nYour dice: 1 3 4 4 6\n\nDudo\n"
OURS_HTML = "<p>It is your turn.</p><table><tr><td><a href='https://example.net/g'>Dudo</a></td></tr></table>"
QUOTED = "".join(f"> {line}\n" for line in OURS.splitlines())

TEXT = {
    "gmail-french": f"@@\n\nLe ven. 1 janv. 2027 à 10:30, {US} a\nécrit :\n\n{QUOTED}",
    "gmail-russian": f"@@\n\nпт, 1 янв. 2027 г. в 12:30, {US}:\n\n{QUOTED}",
    "gmail-japanese": f"@@\n\n2027年1月1日(金) 18:30 {US}:\n\n{QUOTED}",
    "gmail-wrapped-address": (
        f"@@\n\nOn Fri, Jan 1, 2027 at 9:30 AM Perudo at 4x4 Club <\nturns@example.net> wrote:\n\n{QUOTED}"
    ),
    "gmail-forward": f"@@\n\n---------- Forwarded message ---------\nFrom: {US}\n\n{OURS}",
    "outlook-german": f"@@\n\nVon: {US}\nGesendet: Freitag, 1. Januar 2027 10:30\nAn: Ann\nBetreff: Zug\n\n{OURS}",
    "outlook-french": f"@@\n\nDe\u00a0: {US}\nEnvoyé\u00a0: vendredi 1 janvier 2027 10:30\nÀ\u00a0: Ann\n\n{OURS}",
    "outlook-russian": f"@@\n\nОт: Perudo\nОтправлено: 1 января 2027 г. 12:30\nКому: Аня\nТема: Ход\n\n{OURS}",
    "outlook-hungarian": f"@@\n\nFeladó: {US}\nElküldve: 2027. január 1. 10:30\nCímzett: Ann\nTárgy: x\n\n{OURS}",
    "outlook-greek-no-address": f"@@\n\nΑπό: Perudo\nΣτάλθηκε: 1 Ιανουαρίου 2027 11:30\nΠρος: Ann\nΘέμα: x\n\n{OURS}",
    "outlook-old": f"@@\n\n-----Original Message-----\nFrom: Perudo [mailto:turns@example.net]\n\n{OURS}",
    "lotus-notes": f"@@\n\n\n{US}\n01/01/2027 09:30\n\nTo\nann@example.org\ncc\n\nSubject\nYour turn\n\n{OURS}",
    "groupwise": f"@@\n\n>>> {US} 1/1/2027 9:30 AM >>>\n{OURS}",
    "proton": (
        f"@@\n\nSent with Proton Mail secure email.\n\nOn Friday, January 1st, 2027 at 9:30 AM, {US} wrote:\n\n{QUOTED}"
    ),
    "zoho": f"@@\n\n---- On Fri, 01 Jan 2027 09:30:00 +0000 {US} wrote ---\n\n{OURS}",
    "yahoo-one-line": f"@@    On Friday, January 1, 2027 at 09:30:00 AM GMT, {US} wrote:  \n \n {OURS}",
    "yahoo-run-together": f"@@\n\nOn Fri, Jan 1, 2027 at 9:30, {US} wrote:   {OURS}",
    "aol": f"@@\n\nIn a message dated 1/1/2027 9:30:00 AM, turns@example.net writes:\n\n{OURS}",
    "qq": f"@@\n\n------------------ 原始邮件 ------------------\n发件人: {US}\n\n{OURS}",
    "roundcube-below": f"W dniu 2027-01-01 10:30, Perudo napisał(a):\n{QUOTED}\n@@\n",
    "gnus-below": f"{US} writes:\n\n{QUOTED}\n@@\n\n-- \nAnn\n",
    "supercite": "".join(f"    Perudo> {line}\n" for line in OURS.splitlines()) + "\n@@\n",
    "no-blank-line": f"@@\nOn 1 Jan 2027, Perudo wrote:\n{QUOTED}",
    "no-date": f"@@\nPerudo wrote:\n{OURS}",
    "signature-then-quote": f"@@\n\nС уважением,\nАня Перьева\nОтдел 5х2\n\n01.01.2027 12:30, Perudo пишет:\n{QUOTED}",
    "signature-same-line": f"@@\n\nCheers, Ann\nBlue Harbour\n\n{QUOTED}",
    "signature-without-closing": f"@@\n\nAnn Quill\nQuill 4x4 Hire\nTel 555 0146\n\n{QUOTED}",
    "phone-on-the-same-line": f"@@ Sent from my iPhone\n\n{QUOTED}",
    "typed-below-phone-line": f"Sent from my iPhone\n@@\n\n{QUOTED}",
    "banner-first": f"CAUTION: This email came from outside. If in doubt, do not click.\n\n@@\n\n{QUOTED}",
    "disclaimer": "@@\n\nThis email is confidential. If you are not the intended recipient, ignore this message.\n",
    "disclaimer-wrapped": (
        "@@\n\nThis email and any files sent with it are\nconfidential. If it is not for you, please ignore it.\n"
    ),
    "disclaimer-unusual": "@@\n\nIf you have received this in error, please disregard it and tell us.\n",
    "inline-pgp": "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n@@\n-----BEGIN PGP SIGNATURE-----\n\n5x6\n",
    "marker-alone": f"@@\n\n{MARKERS['en']}\n{OURS}",
    "marker-russian-wrapped": "@@\n" + MARKERS["ru"].replace(", ", ",\n") + f"\n{OURS}",
    "marker-same-line": f"@@ {MARKERS['en']} {OURS}",
    "marker-quoted-move-below": f"> {MARKERS['en']}\n{QUOTED}\n@@",
}
HTML = {
    "thunderbird-below": (
        "<div class='moz-cite-prefix'>On 1/1/27 9:30, Perudo wrote:<br></div>"
        f"<blockquote type=cite>{OURS_HTML}</blockquote><p>@@</p>"
    ),
    "gmail-inline": (
        f"<div class='gmail_quote'><div class='gmail_attr'>On Fri, Jan 1, 2027 at 9:30 AM {US_HTML} wrote:<br>"
        f"</div><blockquote class='gmail_quote'>{OURS_HTML}</blockquote><div>@@</div></div>"
    ),
    "outlook-mac": f"<div>@@</div><div id='mail-editor-reference-message-container'>{OURS_HTML}</div>",
    "outlook-typed-in-signature": (
        "<div id='ms-outlook-mobile-signature'><div>@@</div>Get Outlook for Android</div><hr>"
        f"<div id='divRplyFwdMsg'></div>{OURS_HTML}"
    ),
    "header-table": (
        f"<p>@@</p><table><tr><th>From:</th><td>{US_HTML}</td></tr><tr><th>Date:</th><td>1 Jan</td></tr>"
        f"</table>{OURS_HTML}"
    ),
    "proton": f"<div>@@</div><div class='protonmail_quote'>{OURS_HTML}</div>",
    "tutanota": f"<div>@@</div><div>1 Jan 2027, 09:30 by turns@example.net:</div><blockquote>{OURS_HTML}</blockquote>",
    "nested-quotes": f"<blockquote><blockquote>4x4</blockquote>{OURS_HTML}</blockquote>@@",
    "struck-out": "<p><s>5x5</s> @@</p>",
    "hidden-and-comments": "<style>p{}</style><!-- <p>dudo</p> --><div style='display:none'>jonti</div><P>@@</P>",
    "buttons-without-a-quote": "<p>@@</p><p><a href='mailto:r@example.net?subject=x&amp;body=dudo'>Dudo</a></p>",
    "big-picture": f'<p><img src="data:image/png;base64,{"A" * 500_000}"></p><p>@@</p>',
    "marker": f"<span>@@</span><div><span>Reply above this line</span>\n to&nbsp;play <b>Perudo</b></div>{OURS_HTML}",
}
SHAPES = {f"text-{name}": ("plain", body) for name, body in TEXT.items()}
SHAPES |= {f"html-{name}": ("html", body) for name, body in HTML.items()}


def read(body, subtype="plain"):
    return read_message(
        f"From: Ann Quill <ann@example.org>\nContent-Type: text/{subtype}; charset=utf-8\n\n{body}".encode()
    )


@pytest.mark.parametrize("name", SHAPES)
def test_only_the_players_move_is_read(name):
    subtype, body = SHAPES[name]
    assert read(body.replace("@@", "3x4"), subtype).command == Play(bid(3, 4))
    assert isinstance(read(body.replace("@@", ""), subtype).command, Unclear)


@pytest.mark.parametrize(
    "body",
    [
        "3x4\n\nThanks,\nAnn\n\nPS make that 4x4",
        "3x4\nRegards\nAnn\n\ndudo",
        "3x4\nRegards\nAnn\n\nActually, 4x4",
        "3x4\nThanks\nDudo",
        f"3x4\n{QUOTED}\n4x4",
        "3x4\n\nSent from my iPhone\n\nno wait, dudo",
        "3x4\nAs Bo wrote:\nnever mind, dudo",
        "3x4\nSent from the train, so make that 4x4",
    ],
)
def test_a_correction_further_down_stops_the_move(body):
    assert isinstance(read(body).command, Ask | Unclear)


def test_text_typed_in_an_html_signature_is_read():
    body = "<div>3x4</div><div class='gmail_signature'>Ann Quill<br>Tel 020 7946 0356{}</div>"
    assert read(body.format(""), "html").command == Play(bid(3, 4))
    assert read(body.format("<br>PS make it 4x4"), "html").command == Ask(Play(bid(4, 4)))


@pytest.mark.parametrize(
    ("subtype", "body"), [("plain; format=flowed", "I will never ever \nresign"), ("html", "never ever\nresign")]
)
def test_a_wrapped_line_is_one_line(subtype, body):
    assert read(body, subtype).text.endswith("never ever resign")


def test_a_quote_with_only_a_signature_is_empty():
    assert read(f"\n\nSent from my iPhone\n\n{QUOTED}").command == Unclear("empty")
