"""The kinds of fault by name, and the order in which a drill injects them."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from scripts.drills import crowd, disk, link
from scripts.drills.faults import crashes, database, peers
from scripts.drills.faults.injector import Injector
from scripts.drills.site import ROLES

_LONG_EVERY = 4  # The long faults are in the first round of the schedule, and then in one round of this many.


@dataclass(frozen=True)
class Fault:
    inject: Callable[[Injector], None]
    long: bool = True  # It always lasts about a turn, or more.
    lacking: Callable[[], str | None] = lambda: None  # Why this machine cannot inject it.


def _short(inject: Callable[[Injector], None]) -> Fault:
    return Fault(inject, long=False)


FAULTS = {
    **{f"kill-{role}-process": _short(partial(crashes.kill_a_process, role=role)) for role in ROLES},
    **{f"kill-{role}": _short(partial(crashes.kill_a_node, role=role)) for role in ROLES},
    **{f"kill-every-{role}": Fault(partial(crashes.kill_every_node, role=role)) for role in ("web", "worker")},
    **{f"stop-{role}": _short(partial(crashes.stop_a_node, role=role)) for role in ROLES},
    **{f"freeze-{r}": Fault(partial(crashes.freeze_in_a_transaction, role=r)) for r in ("web", "worker", "smtp")},
    "kill-postgres": _short(crashes.kill_postgres),
    "freeze-postgres": Fault(crashes.freeze_postgres),
    "kill-broker": _short(crashes.kill_broker),
    "freeze-broker": _short(crashes.freeze_broker),
    "empty-broker": _short(crashes.empty_broker),
    "power-cut": Fault(crashes.cut_the_power),
    "full-disk": Fault(database.fill_the_disk, lacking=disk.lacking),
    "cut-link": Fault(database.cut_the_link, lacking=link.lacking),
    "delay-link": Fault(database.delay_the_link, lacking=link.lacking),
    "lock-tokens": Fault(partial(database.lock_a_table, table="accounts_token", mode="ACCESS EXCLUSIVE")),
    "lock-bids": Fault(partial(database.lock_a_table, table="games_bid", mode="SHARE")),
    "poison-game": Fault(database.poison_a_game),
    "flood-http": Fault(peers.flood_http, lacking=crowd.lacking),
    "flood-smtp": Fault(peers.flood_smtp, lacking=crowd.lacking),
    "slow-clients": Fault(peers.be_slow_clients, lacking=crowd.lacking),
    "slow-webhooks": Fault(peers.answer_webhooks_slowly),
    "hung-relay": Fault(peers.hang_the_relay),
    "export-burst": Fault(peers.export_in_a_burst),
}


def schedule(kinds: list[str], seed: int) -> Iterator[str]:
    """Yield the kinds in rounds, each in random order. The first round has every kind."""
    rng = random.Random(seed)
    for number in itertools.count():
        chosen = [kind for kind in kinds if number % _LONG_EVERY == 0 or not FAULTS[kind].long]
        yield from rng.sample(chosen, len(chosen))
