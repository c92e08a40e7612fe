"""The base of every API view."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


class PrivateView(APIView):
    """An answer may hold a hand, so no shared cache may keep it."""

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        response.setdefault("Cache-Control", "private, no-cache")
        response["Vary"] = ", ".join(filter(None, ["Authorization", response.get("Vary")]))
        return response


class OpenView(PrivateView):
    """A client that still sends a dead token must be able to get a new one."""

    authentication_classes = ()
    permission_classes = ()
