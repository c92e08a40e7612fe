"""Whether the web server and the sweep run, on any machine."""

from collections.abc import Iterator

from games.models import Role
from games.play.outages import MAX_HEARTBEAT_GAP
from perudo_api.cli.operations.doctor.findings import Finding, failure, ok, warning
from perudo_api.server import health

MAX_LAG_SECONDS = 30
_NEEDED = {
    Role.WEB: ("No web server has run", "Start `perudo up` or `perudo web`."),
    Role.WORKER: ("No sweep has run", "It needs the broker, `perudo beat` and `perudo worker`, or else `perudo up`."),
}


def downtime(role: Role) -> str:
    """Return "for N s" if the role is down, "yet" if it has never run, or "" if it is up."""
    if (age := health.heartbeat_ages().get(role)) is None:
        return "yet"
    return f"for {age:,.0f} s" if age > MAX_HEARTBEAT_GAP[role].total_seconds() else ""


def check() -> Iterator[Finding]:
    down = [
        failure(f"{what} {since}, so all clocks stand still.", fix)
        for role, (what, fix) in _NEEDED.items()
        if (since := downtime(role))
    ]
    if down:
        yield from down
    elif (lag := health.sweep_lag()) > MAX_LAG_SECONDS:
        yield warning(f"The sweep is {lag:,.0f} s behind.", "If that lasts, raise PERUDO_WORKERS or add a worker.")
    else:
        yield ok(f"The web server and the sweep run. No game is more than {lag:.1f} s late.")
