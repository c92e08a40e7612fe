"""Creating, entering, running and following tournaments."""

from typing import Annotated, Literal, TypedDict
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import BearerAuthentication, TicketAuthentication, device, signed_in, viewer
from accounts.api.idempotency import idempotent
from accounts.api.views import OpenView
from accounts.models import Token
from accounts.tokens import require_valid_token
from accounts.users import get_user_by_name_or_id
from games.api.base import GAME_PAGE, PublicReadView, games_response, stream_owner
from games.api.groups import inputs
from games.api.groups.shared import CSV, standings_csv
from games.lobby.listing import page_of_games
from games.scheduling.formats import plan_for
from games.scheduling.tables import table_sizes
from games.tournaments import entries, organising, presenters, reading
from games.tournaments.presenters import TournamentJson, TournamentStandingJson, TournamentTableJson
from games.tournaments.results import Results, load_results
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView, absolute_url, page_of, page_response
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.feeds import EndFrameJson, Feed, frame, stream_response
from perudo_api.common.json_types import OneOf
from perudo_api.common.paging import Page, paginate_list

_TOURNAMENT = schema_of(TournamentJson)
_CSV_COLUMNS = ("rank", "user", "points", "games", "byes", "head_to_head", "wins", "opponent_points", "reached", "left")


def _tournament_response(request: Request, tournament_id: UUID) -> Response:
    tournament = reading.get_visible(tournament_id=tournament_id, viewer=viewer(request))
    return Response(presenters.tournament_json(tournament, viewer(request)))


def _visible_results(request: Request, tournament_id: UUID) -> Results:
    with snapshot():
        return load_results(reading.get_visible(tournament_id=tournament_id, viewer=viewer(request)))


class TournamentsView(PublicReadView):
    @extend_schema(
        "list_tournaments", parameters=[inputs.TournamentsQuery], responses=page_of(TournamentJson, "TournamentPage")
    )
    def get(self, request: Request) -> Response:
        """List public tournaments, your own, those that you are invited to, or a club's. Newest first."""
        query = inputs.TournamentsQuery.read(request.query_params)
        user = signed_in(request) if query["mine"] or query["invited"] else viewer(request)
        page = reading.list_tournaments(viewer=user, **query)
        return page_response(request, Page(presenters.tournaments_json(page.items, user), page.cursor))

    @extend_schema("create_tournament", request=inputs.NewTournament, responses={201: _TOURNAMENT})
    @idempotent
    def post(self, request: Request) -> Response:
        """Create a tournament as its organiser. To play in it too, join it."""
        user = signed_in(request)
        tournament = organising.create_tournament(organiser=user, **inputs.NewTournament.read(request.data))
        location = absolute_url(request, f"/api/v1/tournaments/{tournament.pk}")
        return Response(presenters.tournament_json(tournament, user), status=201, headers={"Location": location})


class PlanJson(TypedDict):
    rounds: int
    largest_table: int
    longest_seconds: Annotated[int, "From the start to the last moment at which it can end."]


class PlanView(OpenView):
    open_to_strangers = True

    @extend_schema("plan_tournament", parameters=[inputs.PlanQuery], responses=schema_of(PlanJson))
    def get(self, request: Request) -> Response:
        """Work out how many rounds a tournament would have, and how long it could last."""
        query = inputs.PlanQuery.read(request.query_params)
        plan = plan_for(query["format"], query["players"], query["table_size"], query["rounds"])
        largest = table_sizes(query["players"], query["table_size"])[0]
        longest = plan.longest(query["players"], query["game_seconds"])
        return Response(PlanJson(rounds=plan.rounds, largest_table=largest, longest_seconds=longest))


class TournamentView(PublicReadView):
    @extend_schema("get_tournament", responses=_TOURNAMENT)
    def get(self, request: Request, id: UUID) -> Response:
        """Read a tournament."""
        return _tournament_response(request, id)

    @extend_schema("change_tournament", request=inputs.TournamentChanges, responses=_TOURNAMENT)
    def patch(self, request: Request, id: UUID) -> Response:
        """As organiser, choose whether it is repeated each season."""
        given = inputs.TournamentChanges.read(request.data)
        organising.set_each_season(tournament_id=id, organiser=signed_in(request), **given)
        return _tournament_response(request, id)


class JoinView(PrivateView):
    @extend_schema("join_tournament", request=None, responses=_TOURNAMENT)
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Join a tournament that has not started. Joining twice changes nothing."""
        NoFields.read(request.data)
        entries.join(tournament_id=id, player=signed_in(request))
        return _tournament_response(request, id)


class WithdrawView(PrivateView):
    @extend_schema("withdraw_from_tournament", request=None, responses=_TOURNAMENT)
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Leave a tournament. After its start this is final, and resigns your open games in it."""
        NoFields.read(request.data)
        entries.withdraw(tournament_id=id, player=signed_in(request))
        return _tournament_response(request, id)


class StartView(PrivateView):
    @extend_schema("start_tournament", request=None, responses=_TOURNAMENT)
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As organiser, start it with those who have joined. A large tournament's games appear over some seconds."""
        NoFields.read(request.data)
        organising.start(tournament_id=id, organiser=signed_in(request))
        return _tournament_response(request, id)


class CancelView(PrivateView):
    @extend_schema("cancel_tournament", request=None, responses=_TOURNAMENT)
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As organiser, cancel it and its open games."""
        NoFields.read(request.data)
        organising.cancel(tournament_id=id, organiser=signed_in(request))
        return _tournament_response(request, id)


class PlayerView(PrivateView):
    @extend_schema("remove_from_tournament", responses={204: None})
    def delete(self, request: Request, id: UUID, username: str) -> Response:
        """As organiser, remove a player before the start."""
        organising.remove_player(
            tournament_id=id, organiser=signed_in(request), player=get_user_by_name_or_id(username)
        )
        return Response(status=204)


class GamesView(PublicReadView):
    @extend_schema("list_tournament_games", parameters=[inputs.GroupGamesQuery], responses=GAME_PAGE)
    def get(self, request: Request, id: UUID) -> Response:
        """List its games, newest first. You see a hand in play only in your own seat."""
        query = inputs.GroupGamesQuery.read(request.query_params)
        tournament = reading.get_visible(tournament_id=id, viewer=viewer(request))
        return games_response(request, page_of_games(tournament.games.all(), **query))


class TablesView(PublicReadView):
    @extend_schema(
        "list_tournament_tables",
        parameters=[inputs.TablesQuery],
        responses=page_of(TournamentTableJson, "TournamentTablePage"),
    )
    def get(self, request: Request, id: UUID) -> Response:
        """List who is paired with whom in each round, with byes and results: all that a bracket needs."""
        query, results = inputs.TablesQuery.read(request.query_params), _visible_results(request, id)
        rounds = sorted(set(query.pop("round")))
        tables = [table for number in rounds for table in results.of_round(number)] if rounds else results.tables
        page = paginate_list(tables, **query)
        return page_response(request, Page([presenters.table_json(results, one) for one in page.items], page.cursor))


class StandingsView(PublicReadView):
    @extend_schema(
        "get_tournament_standings",
        parameters=[inputs.LongPageQuery],
        responses=page_of(TournamentStandingJson, "TournamentStandingPage"),
    )
    def get(self, request: Request, id: UUID) -> Response:
        """List its players, best first. Before the start, they are in the order of joining."""
        query = inputs.LongPageQuery.read(request.query_params)
        return page_response(request, paginate_list(presenters.standings_json(_visible_results(request, id)), **query))


class StandingsFileView(PublicReadView):
    @extend_schema("export_tournament_standings", responses=CSV)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Get the standings as a file for a spreadsheet."""
        return standings_csv(presenters.standings_json(_visible_results(request, id)), _CSV_COLUMNS)


class TournamentFrameJson(TypedDict):
    type: Literal["tournament"]
    tournament: TournamentJson


class TournamentFeed(Feed):
    def __init__(self, tournament_id: UUID, token: Token | None) -> None:
        self._id, self._token_id, self._version = tournament_id, token.pk if token else None, -1
        self.topics = {f"tournament:{tournament_id}"} | ({f"token:{token.pk}"} if token else set())

    def poll(self) -> bytes:
        reader = require_valid_token(self._token_id).user if self._token_id else None
        tournament = reading.get_visible(tournament_id=self._id, viewer=reader)
        if tournament.version == self._version:
            return b""
        self._version, shown = tournament.version, presenters.tournament_json(tournament, reader)
        return frame(TournamentFrameJson(type="tournament", tournament=shown), name="tournament")


class TournamentStreamView(PublicReadView):
    authentication_classes = (BearerAuthentication, TicketAuthentication)

    @extend_schema(
        "stream_tournament",
        responses={
            (200, "text/event-stream"): schema_of(OneOf("TournamentStreamFrame", [TournamentFrameJson, EndFrameJson]))
        },
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Get the tournament now, and again whenever it, its tables or its standings change."""
        return stream_response(TournamentFeed(id, device(request) if viewer(request) else None), stream_owner(request))
