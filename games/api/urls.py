from django.urls import include, path

from games.api import games, lobby, moderation, moves, play, players

_of_a_game = [
    path("moves", moves.MovesView.as_view()),  # Routes are tried in order.
    path("join", games.JoinView.as_view()),
    path("start", games.StartView.as_view()),
    path("leave", games.LeaveView.as_view()),
    path("invitations", lobby.SentView.as_view()),
    path("invitations/<uuid:invitation_id>", lobby.WithdrawView.as_view()),
    path("cancel", games.CancelView.as_view()),
    path("bots", games.BotsView.as_view()),
    path("remove", games.RemoveView.as_view()),
    path("rematch", lobby.RematchView.as_view()),
    path("stream", play.GameStreamView.as_view()),
    path("chat", play.ChatView.as_view()),
    path("moves/<uuid:move_id>", moves.ReceiptView.as_view()),
    path("orders", moves.OrdersView.as_view()),
    path("events", games.EventsView.as_view()),
    path("record", games.RecordView.as_view()),
    path("review", games.ReviewView.as_view()),
    path("clock", play.ClockView.as_view()),
    path("pause", play.PauseView.as_view()),
    path("extend", play.ExtendView.as_view()),
    path("substitute", play.SubstituteView.as_view()),
]

urlpatterns = [
    path("games/<uuid:id>/", include(_of_a_game)),
    path("games/<uuid:id>", games.GameView.as_view()),
    path("games", games.GamesView.as_view()),
    path("invitations/<str:code>", lobby.InvitationView.as_view()),
    path("invitations/<str:code>/accept", lobby.AcceptView.as_view()),
    path("invitations/<str:code>/claim", lobby.ClaimView.as_view()),
    path("invitations/<str:code>/decline", lobby.DeclineView.as_view()),
    path("me/invitations", lobby.ReceivedView.as_view()),
    path("me", players.MeView.as_view()),
    path("lobby", lobby.LobbyView.as_view()),
    path("rules", lobby.OptionsView.as_view()),
    path("leaderboard", players.LeaderboardView.as_view()),
    path("users/<str:username>", players.ProfileView.as_view()),
    path("users/<str:username>/games", players.PastGamesView.as_view()),
    path("me/stream", play.PlayerStreamView.as_view()),
    path("me/matchmaking", lobby.MatchmakingView.as_view()),
    path("me/export", players.ExportView.as_view()),
    path("me/deletion", players.DeletionView.as_view()),
    path("reports", moderation.ReportsView.as_view()),
    path("me/standing", moderation.StandingView.as_view()),
    path("me/sanctions", moderation.SanctionsView.as_view()),
    path("me/sanctions/<uuid:id>/appeal", moderation.AppealView.as_view()),
    path("me/vacation", players.VacationView.as_view()),
]
