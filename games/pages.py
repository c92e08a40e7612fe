"""The page on which a user who has no password confirms the deletion of their account, from an emailed link."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from accounts.links import user_of_link
from accounts.pages import dead_link, render_page
from games.players.deletion import delete_account, is_deleted
from perudo_api.common.problems import Problem


@never_cache
def delete(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user = user_of_link(token, "delete")
    except Problem:
        return dead_link(request)
    if request.method != "POST":
        text = _("This deletes {name} for good, and resigns all its running games. It cannot be undone.")
        return render_page(request, user, _("Delete your account"), text, button=_("Delete my account"))
    delete_account(user)
    title = _("Account deleted") if is_deleted(user) else _("Your account is being deleted")
    return render_page(request, user, title, _("Thank you for playing."))
