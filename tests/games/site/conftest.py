import pytest

from tests.games.mail.conftest import inbox  # noqa: F401
from tests.games.moderation.conftest import boss, mod  # noqa: F401


@pytest.fixture
def closed(settings):
    settings.REGISTRATION = "invite"
