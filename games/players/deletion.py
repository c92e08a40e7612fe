"""Deleting an account. It resigns its running games, and its opponents keep their history."""

from typing import Any

import orjson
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
from games.play.locking import locked_game
from perudo_api.outbox.models import Mailbox, Notification


def request_deletion(*, user: User, password: str) -> bool:
    """Return whether the account was deleted. If not, a link to confirm the deletion has been mailed."""
    if user.has_usable_password():
        tokens.confirm_password(user, "password", password)
    elif user.email_verified:
        links.send_mail(user=user, purpose="delete")
        return False
    delete_account(user)
    return True


def delete_account(user: User) -> None:
    """First commit `leaving`, and revoke every token and link. Then leave the games and delete the rows.

    If the second part is interrupted, `finish_pending_deletions` completes it.
    """
    if user.kind != User.Kind.GUEST:  # Keep its skill on its seats, so that its opponents can still be rated.
        stats = stats_of(user)
        uncounted = Q(game__status__in=OPEN) | Q(game__in=PendingResult.objects.values("game"))
        user.seats.filter(uncounted, game__rated=True).update(parting_skill=[stats.mu, stats.sigma])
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
        with locked_game(invitation.game_id) as locked:
            seats.release_seat(locked, invitation.pk, Invitation.State.DECLINED)
    for game_id in user.seats.filter(game__status__in=OPEN, out="").values_list("game", flat=True):
        with locked_game(game_id) as locked:
            seat = locked.seat_of(user)
            if seat and locked.game.running and not seat.out:
                apply.apply_move(locked, apply.new_move(locked, seat.number, Move(MoveType.RESIGN), Source.PLAYER))
            elif seat and locked.game.started_at is None and locked.game.finished_at is None:
                seats.remove_seat(locked, seat)
    with transaction.atomic():
        if not User.objects.select_for_update().filter(pk=user.pk).first():
            return  # Another process has finished it.
        _remove_from_stored_responses(user)
        invitations.delete()
        user.reports_made.update(text="")
        if user.email_verified:
            Notification.objects.filter(user=None, address__iexact=user.email).delete()
            Mailbox.objects.filter(key=user.email_key).delete()
        User.objects.filter(pk=user.pk).delete()


def _remove_from_stored_responses(user: User) -> None:
    """Responses kept for other users' idempotency keys may name this user. Null stands for a deleted account."""
    user_id = str(user.pk)

    def without_user(value: Any) -> Any:
        if isinstance(value, dict):
            return None if value.get("id") == user_id else {key: without_user(item) for key, item in value.items()}
        return [without_user(item) for item in value] if isinstance(value, list) else value

    position = Func(F("body"), Value(user_id.encode()), function="pg_catalog.position", output_field=IntegerField())
    for stored in IdempotencyKey.objects.annotate(at=position).filter(at__gt=0):
        body = orjson.dumps(without_user(orjson.loads(stored.body)))
        IdempotencyKey.objects.filter(pk=stored.pk).update(body=body)
