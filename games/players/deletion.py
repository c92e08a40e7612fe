"""Deleting an account. Its games go on without it, and its opponents keep their history."""

import re

from django.db import transaction
from django.db.models import F, Func, IntegerField, Q, Value

from accounts import links, tokens
from accounts.models import IdempotencyKey, User
from games.engine.moves import Move, MoveType
from games.lobby import seats
from games.models import Invitation, PendingResult
from games.models.game import OPEN
from games.models.move import Source
from games.models.stats import stats_of
from games.play import apply
from games.play.locking import apply_queued_moves, locked_game
from perudo_api.outbox.models import Mailbox, Notification


def request_deletion(*, user: User, password: str) -> bool:
    """Return whether it is done. If not, a link has been mailed."""
    if user.has_usable_password():
        tokens.confirm_password(user, "password", password)
    elif user.email_verified:
        links.send_mail(user=user, purpose="delete")
        return False
    delete_account(user)
    return True


def delete_account(user: User) -> None:
    """The mark commits first, and shuts every door. Should the rest be cut off, `finish_departures` does it."""
    if user.kind != User.Kind.GUEST:  # Or deleting an account would rob whoever beats it of their points.
        standing = stats_of(user)
        uncounted = Q(game__status__in=OPEN) | Q(game__in=PendingResult.objects.values("game"))
        user.seats.filter(uncounted, game__rated=True).update(parting_skill=[standing.mu, standing.sigma])
    with transaction.atomic():
        if not User.objects.filter(pk=user.pk).select_for_update(no_key=True).first():
            return
        user.refresh_from_db()
        user.leaving, user.has_endpoints = True, False
        user.set_unusable_password()
        user.save()
        for rows in (user.tokens, user.links, user.endpoints):
            rows.all().delete()
    _finish(user)


def finish_pending_deletions() -> None:
    for user in User.objects.filter(leaving=True)[:10]:
        _finish(user)


def _finish(user: User) -> None:
    own_address = Q(address_key=user.email_key) if user.email_verified else Q(pk=None)
    invitations = Invitation.objects.filter(Q(user=user) | own_address)
    for invitation in invitations.filter(state=Invitation.State.PENDING):
        with locked_game(invitation.game_id) as table:
            seats.release_seat(table, invitation.pk, Invitation.State.DECLINED)
    for game_id in user.seats.filter(game__status__in=OPEN, out="").values_list("game", flat=True):
        with locked_game(game_id) as table:
            apply_queued_moves(table)
            seat = table.seat_of(user)
            if seat and table.game.running and not seat.out:
                apply.apply_move(table, apply.new_move(table, seat.number, Move(MoveType.RESIGN), Source.PLAYER))
            elif seat and table.game.started_at is None and table.game.finished_at is None:
                seats.remove_seat(table, seat)
    with transaction.atomic():
        if not User.objects.select_for_update().filter(pk=user.pk).first():
            return  # Another process has finished it.
        _forget_in_stored_answers(user)
        invitations.delete()
        user.reports_made.update(text="")
        if user.email_verified:
            Notification.objects.filter(user=None, address__iexact=user.email).delete()
            Mailbox.objects.filter(key=user.email_key).delete()
        User.objects.filter(pk=user.pk).delete()


def _forget_in_stored_answers(user: User) -> None:
    named = re.compile(rb'\{"id":"%s","username":"[^"]*","kind":"\w+"\}' % str(user.pk).encode())
    naming = Func(F("body"), Value(str(user.pk).encode()), function="pg_catalog.position", output_field=IntegerField())
    for stored in IdempotencyKey.objects.annotate(at=naming).filter(at__gt=0):
        if (body := named.sub(b"null", bytes(stored.body))) != bytes(stored.body):
            IdempotencyKey.objects.filter(pk=stored.pk).update(body=body)
