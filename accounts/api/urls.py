from django.urls import path

from accounts.api import extra_addresses, notifications, sessions, views

urlpatterns = [
    path("accounts", views.AccountsView.as_view()),
    path("tokens", views.TokensView.as_view()),
    path("tokens/current", views.CurrentTokenView.as_view()),
    path("tokens/links", views.SignInLinksView.as_view()),
    path("tokens/by-link", views.TokenByLinkView.as_view()),
    path("tokens/by-code", views.TokenByCodeView.as_view()),
    path("tokens/session", sessions.SessionView.as_view()),
    path("tokens/cookie", sessions.CookieView.as_view()),
    path("tickets", views.TicketsView.as_view()),
    path("me/devices", views.DevicesView.as_view()),
    path("me/devices/<uuid:id>", views.DeviceView.as_view()),
    path("me/addresses", extra_addresses.AddressesView.as_view()),
    path("me/addresses/<uuid:id>", extra_addresses.AddressView.as_view()),
    path("me/registration", views.RegistrationView.as_view()),
    path("me/password", views.PasswordView.as_view()),
    path("me/blocks", views.BlocksView.as_view()),
    path("me/blocks/<str:username>", views.BlockView.as_view()),
    path("email/verify", views.VerifyView.as_view()),
    path("email/verifications", views.VerificationsView.as_view()),
    path("password/forgotten", views.ForgottenPasswordView.as_view()),
    path("password/reset", views.PasswordResetView.as_view()),
    path("me/preferences", notifications.PreferencesView.as_view()),
    path("me/notifications", notifications.NotificationsView.as_view()),
    path("me/endpoints", notifications.EndpointsView.as_view()),
    path("me/endpoints/<uuid:id>", notifications.EndpointView.as_view()),
    path("push/key", notifications.PushKeyView.as_view()),
]
