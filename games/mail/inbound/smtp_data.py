"""Reading the text of a mail from SMTP into one buffer. aiosmtpd keeps an object for each line, however short."""

import asyncio

_END = b"\r\n.\r\n"


class Refused(Exception):
    """Its text is the SMTP reply."""


async def read_data(reader: asyncio.StreamReader, *, max_bytes: int, max_line: int) -> bytes:
    """Read up to the final dot even if the mail is refused, as RFC 5321 requires."""
    data, size = bytearray(b"\r\n"), -len(b".\r\n")  # The first line starts after a line end, as the others do.
    while not data.endswith(_END):
        try:
            chunk = await reader.readuntil(b".\r\n")
        except asyncio.LimitOverrunError as error:
            chunk = await reader.read(error.consumed)
        data += chunk
        size += len(chunk)
        if size > max_bytes:
            del data[: -len(_END)]
    if size > max_bytes:
        raise Refused("552 Error: Too much mail data")
    if _has_long_line(data, max_line):
        raise Refused("500 Line too long (see RFC5321 4.5.3.1.6)")
    data = data.replace(b"\r\n.", b"\r\n")  # The sender has doubled each dot that starts a line.
    return bytes(memoryview(data)[2:-2])


def _has_long_line(data: bytearray, max_line: int) -> bool:
    start = 0
    while start < len(data):
        if (end := data.rfind(b"\r\n", start, start + max_line)) < 0:
            return True
        start = end + 2
    return False
