"""The rate limit on every write."""

from typing import Any

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts import rate_limits
from perudo_api.common.api.clients import client_network


class WriteThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if request.method not in SAFE_METHODS:
            if (ahead := getattr(view, "read_ahead", None)) and ahead.writes:
                rate_limits.require_within_limit("write", *ahead.writes)
            elif request.user:
                rate_limits.count_request("write", request.user.pk)
            else:
                rate_limits.count_request("anonymous_write", client_network(request))
        return True
