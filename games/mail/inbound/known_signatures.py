"""Learning a player's signature, when the parser does not recognise it as one.

A slogan under a move earns a question. If the same words then stand under the yes, they are a signature, and are passed
over from then on. Only a hash of them is stored.
"""

from dataclasses import replace

from games.mail.parse import commands
from games.mail.parse.grammar import read_text
from games.mail.parse.message import MAX_TEXT_CHARS, Reply
from games.mail.parse.signatures import split_at_signature
from games.mail.reply_addresses import context_of
from games.models import ReplyAddress
from perudo_api.common.text import digest


def ending_of(reply: Reply) -> str:
    """Return a hash of the text that may be a signature, or "" if there is none."""
    ending = _split(reply.text)[1]
    return digest(" ".join(ending.split())) if ending and len(reply.text) < MAX_TEXT_CHARS else ""


def without_known_signature(address: ReplyAddress, reply: Reply) -> Reply:
    """Call it only for a reply from the address's owner."""
    context, ending = context_of(address), ending_of(reply)
    unclear = isinstance(reply.command, commands.Ask | commands.Unclear)
    if not (ending and (unclear or context.get("ending") == ending)):
        return reply
    text = _split(reply.text)[0]
    command, chat = read_text(text)
    unsigned = replace(reply, text=text, command=command, chat=chat)
    if context.get("ending") == ending and not isinstance(
        command, commands.Play | commands.SetOrders | commands.Unclear
    ):
        if "asks" in context and isinstance(command, commands.Accept):
            address.context = context | {"signature": ending}
            ReplyAddress.objects.filter(pk=address.pk, context=context).update(context=address.context)
        return unsigned
    theirs = ReplyAddress.objects.filter(user=address.user_id, context__signature=ending)
    return unsigned if unclear and address.user_id and theirs.exists() else reply


def _split(text: str) -> tuple[str, str]:
    """The ending is what the parser found below a signature's start, or else the last paragraph."""
    body, ending = split_at_signature(text)
    if not ending and "\n\n" in body:
        body, _, ending = body.rpartition("\n\n")
    return body, ending
