import pytest

from tests.perudo_api.outbox.push.receiver import Receiver
from tests.support.mail import MailServer


@pytest.fixture
def server(settings, dee):
    server = MailServer().start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield server
    server.stop()


@pytest.fixture
def receiver(settings, clock):
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
    with Receiver() as running:
        yield running
