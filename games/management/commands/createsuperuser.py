import os
from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser

from accounts.models import User
from perudo_api.common.text import name_key


class Command(createsuperuser.Command):
    """Django's command takes `--email` only if an address is required, and here it is optional."""

    help = "Create an administrator of the dashboard."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--email", help="Their address. It counts as verified, so it can reset their password.")

    def handle(self, *args: Any, **options: Any) -> None:
        address = options["email"] or os.environ.get("DJANGO_SUPERUSER_EMAIL", "")
        try:
            User._meta.get_field("email").clean(address, None)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        if address and User.objects.owner_of(name_key(address)):
            raise CommandError("Another account has verified that address.")
        super().handle(*args, **options)
        if address:
            created = User.objects.filter(is_superuser=True).latest("created_at")
            created.email, created.email_verified = address, True
            created.save()
