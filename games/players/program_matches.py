"""Filling a quick match's table with online programs, for people who accept them and have found nobody else."""

import random
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.blocks import blocked_pairs
from accounts.models import User
from games.lobby import matchmaking
from games.lobby.seats import is_under_game_limit
from games.models import Search
from games.players import program_games, programs

_MAX_CANDIDATES = 50


def seat_online_programs() -> None:
    """An online program accepts every invitation, so it is seated at once, and needs no search of its own."""
    if not matchmaking.is_anyone_waiting():
        return
    online = [program.user for program in programs.online().select_related("user").order_by("?")[:_MAX_CANDIDATES]]
    if not online:
        return
    with transaction.atomic():
        now = timezone.now()
        waiting = [search for search in matchmaking.lock_waiting(now) if _accepts_programs(search)]
        blocked = blocked_pairs(row.pk for row in (*waiting, *online))
        while waiting:
            if matchmaking.has_waited(first := waiting.pop(0), now):
                table = _fill(first, waiting, online, blocked)
                if len(table) == first.seats and (fillers := [user for user in table if user in online]):
                    matchmaking.seat([first, *(search for search in waiting if search.user in table)], fillers)
                    waiting = [search for search in waiting if search.user not in table]


def _accepts_programs(search: Search) -> bool:
    return search.with_programs and search.user.kind != User.Kind.PROGRAM


def _fill(first: Search, others: list[Search], online: list[User], blocked: set[frozenset[UUID]]) -> list[User]:
    """People who want the same game come first, and programs take the seats that are left."""
    people = [other.user for other in others if (other.speed, other.seats) == (first.speed, first.seats)]
    table = [first.user]
    for user in (*people, *random.sample(online, len(online))):
        if len(table) == first.seats or any(frozenset((user.pk, other.pk)) in blocked for other in table):
            continue
        if user in people or (is_under_game_limit(user) and program_games.may_meet_again(first.user, user)):
            table.append(user)
    return table
