"""The base class of all API views."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


class PrivateView(APIView):
    """A response may contain hidden dice, so no shared cache may store it."""

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        response.setdefault("Cache-Control", "private, no-cache")
        response["Vary"] = ", ".join(filter(None, ["Authorization", response.get("Vary")]))
        return response
