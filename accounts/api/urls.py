from django.urls import path

from accounts.api import addresses, endpoints, notifications, views

urlpatterns = [
    path("accounts", views.AccountsView.as_view()),
    path("tokens", views.TokensView.as_view()),
    path("tokens/current", views.CurrentTokenView.as_view()),
    path("email/verify", addresses.VerifyView.as_view()),
    path("email/verifications", addresses.VerificationsView.as_view()),
    path("password/forgotten", addresses.ForgottenPasswordView.as_view()),
    path("password/reset", addresses.PasswordResetView.as_view()),
    path("me/preferences", notifications.PreferencesView.as_view()),
    path("me/notifications", notifications.NotificationsView.as_view()),
    path("me/endpoints", endpoints.EndpointsView.as_view()),
    path("me/endpoints/<uuid:id>", endpoints.EndpointView.as_view()),
    path("push/key", endpoints.PushKeyView.as_view()),
]
