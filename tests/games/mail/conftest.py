import pytest

from tests.support.mail import Inbox
from tests.support.match import rigged


@pytest.fixture
def match(dee, ann, bo):
    """It is dee's turn, and the bid is 2x6."""
    match = rigged(ann, dee, bo, hands="11234 15566 22333")
    match.play("2x6")
    return match


@pytest.fixture
def mail(match, dee):
    return dee.inbox.one()


@pytest.fixture
def inbox(clock, mailoutbox):
    """Return the inbox of an address, which may have no account."""
    return lambda address: Inbox(address, clock, mailoutbox)
