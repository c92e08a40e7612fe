from django.apps import AppConfig
from django.db.models import Model

from perudo_api.compat import warn
from perudo_api.compat.table import RENAMED


class GamesConfig(AppConfig):
    name = "games"

    def get_model(self, model_name: str, require_ready: bool = True) -> type[Model]:
        """A renamed model keeps its old label, which `dumpdata`, fixtures and `apps.get_model` use."""
        if new := RENAMED.get(f"games.models:{model_name.capitalize()}"):
            warn(f"games.{model_name}", f"games.{new}")
        return super().get_model(new or model_name, require_ready)
