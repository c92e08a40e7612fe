from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.users import find_user
from games.moderation.permissions import reset_second_factor


class Command(BaseCommand):
    help = "Let an administrator or a moderator who has lost their authenticator sign in with their password alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, **options: Any) -> None:
        if not ((staff := find_user(options["username"])) and staff.is_staff):
            raise CommandError("No administrator or moderator has that name.")
        reset_second_factor(staff=None, player=staff, reason="Reset by the server's operator.")
        self.stdout.write(f"{staff} can now sign in with their password alone, and set up a new second factor.")
