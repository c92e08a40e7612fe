"""The dashboard's theme and menu."""

from django.conf import settings

_MENU = {
    "Moderate": [
        ("Today", "today", ""),
        ("Report queue", "flag", "games/reportedplayer/"),
        ("Open appeals", "gavel", "games/sanction/?appeal=open"),
        ("Signs of cheating", "visibility", "games/pairevidence/"),
    ],
    "Look up": [
        ("Players", "person", "accounts/user/"),
        ("Games", "casino", "games/game/"),
        ("Clubs", "groups", "games/club/"),
        ("Tournaments", "trophy", "games/tournament/"),
        ("All reports", "inbox", "games/report/"),
        ("Sanctions", "block", "games/sanction/"),
        ("Outbox", "outbox", "outbox/notification/"),
        ("Audit log", "history", "games/auditentry/"),
    ],
    "The site": [
        ("Invitations", "person_add", "site/invitations/"),
        ("Banner", "campaign", "site/banner/"),
        ("Notices to all", "mail", "site/notices/"),
        ("Pages", "article", "site/pages/"),
    ],
    "You": [("Second factor", "key", "second-factor/")],
}
_GREENS = "#eefaf6 #d5f3e8 #aee6d4 #7fd1bb #46b59b #229a80 #17806a #14594a #124a3f #103d35 #06231e"


def _item(name: str, icon: str, path: str) -> dict[str, object]:
    item: dict[str, object] = {"title": name, "icon": icon, "link": f"/admin/{path}"}
    return item | {"permission": lambda request: request.user.is_superuser} if path.startswith("site/") else item


UNFOLD: dict[str, object] = {
    # Unfold would try to import a string.
    "SITE_TITLE": lambda request: f"{settings.SITE_NAME} moderation",
    "SITE_HEADER": lambda request: settings.SITE_NAME,
    "SITE_SYMBOL": "casino",
    "SITE_URL": None,
    "STYLES": ["/static/dashboard/dashboard.css"],
    "COLORS": {"primary": dict(zip(map(str, [50, *range(100, 1000, 100), 950]), _GREENS.split(), strict=True))},
    "DASHBOARD_CALLBACK": "games.admin.front_page.front_page",
    "SIDEBAR": {
        "navigation": [
            {
                "title": heading,
                "items": [_item(*item) for item in items],
            }
            for heading, items in _MENU.items()
        ]
    },
}
