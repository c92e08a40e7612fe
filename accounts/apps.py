from django.apps import AppConfig
from django.db.models.signals import post_migrate

from accounts.late_writes import install_triggers


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        post_migrate.connect(install_triggers, sender=self)
