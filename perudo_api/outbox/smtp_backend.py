"""Django's SMTP backend, greeting with the mail domain. Strict relays refuse a machine's name, such as `web-1`."""

import smtplib
from typing import Any

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend


class SmtpBackend(EmailBackend):
    @property
    def connection_class(self) -> Any:
        connect = smtplib.SMTP_SSL if self.use_ssl else smtplib.SMTP
        return lambda *address, **options: connect(*address, **options | {"local_hostname": settings.MAIL_DOMAIN})

    def greet(self) -> None:
        if self.connection:
            self.connection.ehlo_or_helo_if_needed()
