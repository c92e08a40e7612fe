"""Probes for a load balancer or a supervisor."""

from functools import cache

from django.db import DatabaseError, InterfaceError, connection
from django.db.migrations.loader import MigrationLoader
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from perudo_api.common.api.errors import respond
from perudo_api.common.problems import Problem


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT app, name FROM django_migrations")
            if _newest_migrations() <= set(cursor.fetchall()):
                return JsonResponse({"status": "ok"})
        detail = "The database is not migrated. Run `perudo manage migrate`."
    except (DatabaseError, InterfaceError):
        detail = "The database does not answer, or has never been migrated."
    return respond(Problem(503, "unavailable", detail, retry_after=2))


@cache
def _newest_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())
