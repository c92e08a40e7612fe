"""A letter as plain text and as HTML, from the same parts."""

from django.template.loader import render_to_string

from perudo_api.outbox.messages import Block, Buttons, Letter, Part


def as_text(letter: Letter) -> str:
    text = ""
    for part in letter.parts:
        if lines := _lines(part):
            text += "\n".join(lines) + ("\n" if part.style == "label" else "\n\n")
    if letter.unsubscribe:
        text += "{}: {}\n".format(*letter.unsubscribe)
    return text.rstrip() + "\n"


def as_html(letter: Letter) -> str:
    return render_to_string("outbox/letter.html", {"letter": letter})


def _lines(part: Part) -> list[str]:
    if isinstance(part, Block):
        return [f"{line}:" if part.style == "label" else line for line in part.lines]
    if isinstance(part, Buttons):
        return [f"{label}:\n{url}" for label, url in part.links if not url.startswith("mailto:")]
    return [f"{label}: {' '.join(map(str, dice))}" for label, dice in part.rows]
