from django.urls import include, path

from games.api import clocks, games, history, invitations, live, lobby, me, moderation, moves, options, players

_of_a_game = [
    path("moves", moves.MovesView.as_view()),  # Routes are tried in order.
    path("join", games.JoinView.as_view()),
    path("start", games.StartView.as_view()),
    path("leave", games.LeaveView.as_view()),
    path("invitations", invitations.SentView.as_view()),
    path("invitations/<uuid:invitation_id>", invitations.WithdrawView.as_view()),
    path("cancel", lobby.CancelView.as_view()),
    path("bots", lobby.BotsView.as_view()),
    path("remove", lobby.RemoveView.as_view()),
    path("rematch", lobby.RematchView.as_view()),
    path("stream", live.GameStreamView.as_view()),
    path("chat", live.ChatView.as_view()),
    path("moves/<uuid:move_id>", moves.ReceiptView.as_view()),
    path("orders", moves.OrdersView.as_view()),
    path("events", history.EventsView.as_view()),
    path("record", history.RecordView.as_view()),
    path("review", history.ReviewView.as_view()),
    path("clock", clocks.ClockView.as_view()),
    path("pause", clocks.PauseView.as_view()),
    path("extend", clocks.ExtendView.as_view()),
    path("substitute", clocks.SubstituteView.as_view()),
]

urlpatterns = [
    path("games/<uuid:id>/", include(_of_a_game)),
    path("games/<uuid:id>", games.GameView.as_view()),
    path("games", games.GamesView.as_view()),
    path("invitations/<str:code>", invitations.InvitationView.as_view()),
    path("invitations/<str:code>/accept", invitations.AcceptView.as_view()),
    path("invitations/<str:code>/decline", invitations.DeclineView.as_view()),
    path("me/invitations", invitations.ReceivedView.as_view()),
    path("me", me.MeView.as_view()),
    path("lobby", lobby.LobbyView.as_view()),
    path("rules", options.OptionsView.as_view()),
    path("leaderboard", players.LeaderboardView.as_view()),
    path("users/<str:username>", players.ProfileView.as_view()),
    path("users/<str:username>/games", players.PastGamesView.as_view()),
    path("me/stream", live.PlayerStreamView.as_view()),
    path("me/matchmaking", lobby.MatchmakingView.as_view()),
    path("me/export", me.ExportView.as_view()),
    path("me/deletion", me.DeletionView.as_view()),
    path("reports", moderation.ReportsView.as_view()),
    path("me/sanctions", moderation.SanctionsView.as_view()),
    path("me/sanctions/<uuid:id>/appeal", moderation.AppealView.as_view()),
    path("me/vacation", me.VacationView.as_view()),
]
