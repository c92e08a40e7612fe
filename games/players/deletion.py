"""Deleting an account. It resigns its running games, and its opponents keep their history.

One commit marks the account as `leaving`, which signs it out and hides its name. The rest is done in short steps, each
of which gives way to other transactions, and is retried until the account is gone. `accounts.late_writes` deals with
the writes that refer to it and commit afterwards.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet
from psycopg.errors import ForeignKeyViolation, LockNotAvailable

from accounts import links, stored_responses, tokens
from accounts.models import SiteInvitation, User
from games.engine.moves import Move, MoveType
from games.lobby import seats
from games.models import GroupInvitation, Invitation, PendingResult, ReplyAddress, Seat
from games.models.game import OPEN, Status
from games.models.move import Source
from games.models.stats import stats_of
from games.play import apply
from games.play.store import LockedGame
from games.players.rechecks import change_unless_locked, most_urgent_first, run_within_budget, store_rechecks
from perudo_api.common.database.reading import set_lock_timeout
from perudo_api.outbox.models import Mailbox, Notification

ATTEMPTS = 3  # In the request. Later ones are left to `finish_pending_deletions`.
RETRY_SECONDS = 0.05
JOB_SECONDS = 1
BATCH = 500
_ROWS_PER_ATTEMPT = 100 * BATCH  # Of one table. It is more than the time allows.
# The deletion gives up a lock wait long before Postgres looks for a deadlock, which could end the other transaction.
_BRIEFLY = "5ms"


def request_deletion(*, user: User, password: str) -> bool:
    """Return whether the deletion has begun. If not, a link to confirm it has been mailed."""
    if user.has_usable_password():
        tokens.confirm_password(user, "password", password)
    elif user.email_verified:
        links.send_mail(user=user, purpose="delete")
        return False
    delete_account(user)
    return True


def delete_account(user: User) -> None:
    """Begin the deletion, and work on it for a short time. `is_deleted` tells whether that was enough."""
    with transaction.atomic():
        # The update waits for any transaction that is seating the user, and no later one can.
        account = User.objects.filter(pk=user.pk, leaving=False)
        if account.update(leaving=True, has_endpoints=False, password=make_password(None)):
            store_rechecks(_open_seats(user))
    _finish(user, attempts=ATTEMPTS)


def is_deleted(user: User) -> bool:
    return not User.objects.filter(pk=user.pk).exists()


def finish_pending_deletions() -> None:
    """The order is random, so that deletions that keep failing cannot take every run's time."""
    stop_at = time.monotonic() + JOB_SECONDS
    for user in User.objects.filter(leaving=True).order_by("?")[:1000]:
        _finish(user)
        if time.monotonic() > stop_at:
            return


def remove_leaving_players(locked: LockedGame) -> None:
    for seat in [seat for seat in locked.seats if seat.user and seat.user.leaving]:
        if locked.game.status == Status.WAITING:
            seats.remove_seat(locked, seat)
        elif locked.game.running and not seat.out:
            apply.apply_move(locked, apply.new_move(locked, seat.number, Move(MoveType.RESIGN), Source.PLAYER))


def _finish(user: User, attempts: int = 1) -> None:
    def steps() -> Iterator[Callable[[], object]]:
        for attempt in range(attempts):
            if not (current := User.objects.filter(pk=user.pk).first()):
                return
            time.sleep(attempt * RETRY_SECONDS)
            yield from _remaining_steps(current)

    run_within_budget(steps())


def _remaining_steps(user: User) -> Iterator[Callable[[], object]]:
    for game_id in most_urgent_first(_open_seats(user)):
        yield partial(change_unless_locked, game_id, remove_leaving_players)
    for invitation in _invitations(user).filter(state=Invitation.State.PENDING):
        decline = partial(seats.release_seat, invitation_id=invitation.pk, state=Invitation.State.DECLINED)
        yield partial(change_unless_locked, invitation.game_id, decline)
    # What can be large goes in batches, to keep the last transaction short. What is secret need not wait for a game.
    tables: list[QuerySet[Any]] = [
        *(rows.all() for rows in (user.tokens, user.links, user.notifications, user.inbox, user.endpoints, user.chat)),
        ReplyAddress.objects.filter(user=user),
    ]
    for rows in tables:
        keys = list(rows.values_list("pk", flat=True)[:_ROWS_PER_ATTEMPT])
        for start in range(0, len(keys), BATCH):
            yield partial(_unless_contended, rows.filter(pk__in=keys[start : start + BATCH]).delete)
    if not _is_in_a_game(user):
        yield partial(_unless_contended, partial(_delete_user, user))


def _delete_user(user: User) -> None:
    set_lock_timeout("200ms")  # It holds no lock yet, so this wait cannot be part of a deadlock.
    if not User.objects.select_for_update().filter(pk=user.pk).first():
        return  # Another process has finished it.
    set_lock_timeout(_BRIEFLY)
    if user.kind == User.Kind.PERSON:  # Keep its skill on its seats, so that its opponents can still be rated.
        stats = stats_of(user)
        uncounted = Q(game__status__in=OPEN) | Q(game__in=PendingResult.objects.values("game"))
        user.seats.filter(uncounted, game__rated=True).update(parting_skill=[stats.mu, stats.sigma])
    stored_responses.remove_user(user)
    _invitations(user).exclude(state=Invitation.State.PENDING).delete()
    user.reports_made.update(text="")
    if user.email_verified:
        SiteInvitation.objects.to_address(user.email_key).delete()
        GroupInvitation.objects.filter(address_key=user.email_key).delete()
        Notification.objects.filter(user=None, address__iexact=user.email).delete()
        ReplyAddress.objects.exclude(recipient="").filter(user=None, recipient__iexact=user.email).delete()
        Mailbox.objects.filter(key=user.email_key).delete()
    if _is_in_a_game(user):  # An invitation has come since the last check.
        transaction.set_rollback(True)
    else:
        User.objects.filter(pk=user.pk).delete()


def _unless_contended(delete: Callable[[], object]) -> None:
    """Run it in a transaction that is rolled back, for a later attempt, if another is writing the same rows."""
    try:
        with transaction.atomic():
            set_lock_timeout(_BRIEFLY)
            delete()
    except DatabaseError as error:
        if not isinstance(error.__cause__, LockNotAvailable | ForeignKeyViolation):
            raise


def _is_in_a_game(user: User) -> bool:
    return _open_seats(user).exists() or _invitations(user).filter(state=Invitation.State.PENDING).exists()


def _open_seats(user: User) -> QuerySet[Seat]:
    return user.seats.filter(game__status__in=OPEN, out="")


def _invitations(user: User) -> QuerySet[Invitation]:
    own_address = Q(address_key=user.email_key) if user.email_verified else Q(pk=None)
    return Invitation.objects.filter(Q(user=user) | own_address)
