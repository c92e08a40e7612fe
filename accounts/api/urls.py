from django.urls import path

from accounts.api import blocks, endpoints, links, notifications, views

urlpatterns = [
    path("accounts", views.AccountsView.as_view()),
    path("tokens", views.TokensView.as_view()),
    path("tokens/current", views.CurrentTokenView.as_view()),
    path("tokens/links", views.SignInLinksView.as_view()),
    path("tokens/by-link", views.TokenByLinkView.as_view()),
    path("tickets", views.TicketsView.as_view()),
    path("me/devices", views.DevicesView.as_view()),
    path("me/devices/<uuid:id>", views.DeviceView.as_view()),
    path("me/registration", views.RegistrationView.as_view()),
    path("me/password", views.PasswordView.as_view()),
    path("me/blocks", blocks.BlocksView.as_view()),
    path("me/blocks/<str:username>", blocks.BlockView.as_view()),
    path("email/verify", links.VerifyView.as_view()),
    path("email/verifications", links.VerificationsView.as_view()),
    path("password/forgotten", links.ForgottenPasswordView.as_view()),
    path("password/reset", links.PasswordResetView.as_view()),
    path("me/preferences", notifications.PreferencesView.as_view()),
    path("me/notifications", notifications.NotificationsView.as_view()),
    path("me/endpoints", endpoints.EndpointsView.as_view()),
    path("me/endpoints/<uuid:id>", endpoints.EndpointView.as_view()),
    path("push/key", endpoints.PushKeyView.as_view()),
]
