"""A path means the same with a trailing slash as without. A redirect would turn a POST into a GET."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

_Handler = Callable[[HttpRequest], HttpResponse]


def optional_trailing_slash(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(("/api/", "/healthz", "/readyz")):
            request.path_info = request.path_info.removesuffix("/")
        return get_response(request)

    return middleware
