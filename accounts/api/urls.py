from django.urls import path

from accounts.api import views

urlpatterns = [
    path("accounts", views.AccountsView.as_view()),
    path("tokens", views.TokensView.as_view()),
    path("tokens/current", views.CurrentTokenView.as_view()),
]
