"""The web client's URLs. Every screen gets the same page, which does its own routing."""

from django.urls import path, re_path

from games.web import views
from games.web.bundle import SCREENS

urlpatterns = [
    re_path(rf"^(?:(?:{'|'.join(SCREENS)})(?:/.*)?)?$", views.current, {"name": "index.html"}),
    path("worker.js", views.current, {"name": "worker.js"}),
    path("app.webmanifest", views.current, {"name": "app.webmanifest"}),
    path("favicon.ico", views.current, {"name": "icons/192.png"}),
    path("client/<slug:version>/<path:name>", views.versioned),
]
