from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerView

from accounts.api.oauth import TokenEndpointView
from games.admin.site import site
from games.mail.inbound.webhook import provider_webhook
from perudo_api.common.api import errors
from perudo_api.common.api.error_list import ErrorListView
from perudo_api.server import health, probe

urlpatterns = [
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("accounts.api.urls")),
    path("api/v1/errors", ErrorListView.as_view()),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/schema/closed", SpectacularJSONAPIView.as_view(generator_class=SchemaGenerator)),
    path("api/oauth/token", TokenEndpointView.as_view()),
    path("api/docs", SpectacularSwaggerView.as_view(url_name="schema"), name="docs"),
    path("", include("accounts.pages")),
    path("anymail/<str:provider>/<str:hook>/", provider_webhook),
    path("admin/", site.urls),
    path("admin", RedirectView.as_view(url="/admin/")),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path(probe.PATH[1:], probe.probe),
    path("metrics", health.metrics),
    path("", include("games.web.well_known")),
    path("", include("games.web.views")),
]

handler400 = errors.bad_request
handler404 = errors.no_such_path
handler500 = errors.server_error
