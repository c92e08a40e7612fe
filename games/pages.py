"""The page behind the link that deletes an account with no password."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from accounts.links import user_of_link
from accounts.pages import dead_link, page
from games.players.deletion import delete_account
from perudo_api.common.problems import Problem


@never_cache
def delete(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user = user_of_link(token, "delete")
    except Problem:
        return dead_link(request)
    if request.method != "POST":
        return page(request, user, "delete.title", "delete.ask", button="delete.confirm")
    delete_account(user)
    return page(request, user, "delete.done_title", "delete.done")
