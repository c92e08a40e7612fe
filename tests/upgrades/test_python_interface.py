"""A program written against a release's Python names keeps working. docs/upgrades.md says how they are recorded."""

import json
import subprocess
import sys
from importlib import import_module
from unittest.mock import patch

import pytest
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from accounts.models import User
from games.engine.moves import bid
from games.models import PlayerStats
from games.play import moves
from tests.support.match import rigged
from tests.upgrades.sample import RELEASES, ROOT

INTERFACES = [path for release in RELEASES if (path := release / "python-interface.json").exists()]
old_names = pytest.mark.filterwarnings("ignore:.* is a deprecated name")


def check(path):
    """It runs in a new process, since importing `perudo_api.wsgi` starts a heartbeat."""
    command = [sys.executable, "-m", "scripts.python_interface", "check", path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=120)
    return done.returncode, [line for line in done.stderr.splitlines() if "The database failed" not in line]


def test_every_released_name_imports_and_takes_its_old_arguments_and_the_check_can_fail(tmp_path):
    released = {name: given for path in INTERFACES for name, given in json.loads(path.read_bytes()).items()}
    assert released["games.services.flow:make_move"] == "table, move"
    broken = {
        "games.services.nothing": None,
        "games.services.flow:nothing": None,
        "games.play.apply:apply_move": "game, move",
        "games.play.apply:new_move": "locked, move, seat, source",
        "games.play.moves:submit_move": "*, game_id, player, move, turn=...",
        "games.play.moves:Seat": None,
    }
    (path := tmp_path / "interface.json").write_text(json.dumps(released | broken))
    status, faults = check(path)
    assert (status, {fault.partition(" ")[0].partition("(")[0] for fault in faults}) == (1, set(broken)), faults


def test_the_warning_names_the_new_place_and_points_at_the_caller():
    with pytest.warns(DeprecationWarning, match="deprecated name") as caught:
        from games.services.moves import play  # noqa: PLC0415
    assert "use games.play.moves:submit_move" in str(caught[-1].message)
    assert (play, {warning.filename for warning in caught}) == (moves.submit_move, {__file__})


@old_names
def test_an_old_program_plays_a_game(clock, ann, bo):
    from games.selectors.views import game_view  # noqa: PLC0415
    from games.services import flow  # noqa: PLC0415
    from games.services.moves import catch_up  # noqa: PLC0415
    from games.services.table import Table, open_table  # noqa: PLC0415

    match = rigged(ann, bo)
    with open_table(match.id) as table:
        assert isinstance(table, Table)
        assert User.objects.keep(ann.user)
        assert not ann.user.is_shut_out(timezone.now())
        catch_up(table=table)
        flow.make_move(table=table, move=flow.new_move(table=table, seat=0, move=bid(3, 4), source="player"))
        table.emit("pause_declined", seat=1)
    assert game_view(table, None)["round"]["bids"] == [{"seat": 0, "quantity": 3, "face": 4, "stand_in": False}]
    assert [event["seat"] for event in match.events("bid_made", "pause_declined")] == [0, 1]


@old_names
def test_old_serializers_validate_todays_responses(ann, bo):
    shapes = import_module("games.api.shapes.game")
    player = rigged(ann, bo).view()["players"][0]
    assert shapes.Player(data=[player], many=True).is_valid()
    assert list((wrong := shapes.Player(data=player | {"out": "asleep"})).is_valid() or wrong.errors) == ["out"]


@old_names
def test_patching_and_star_imports_work_through_an_old_module():
    with patch("games.services.moves.MAX_QUEUED", 3):
        assert moves.MAX_QUEUED == 3
    names = {}
    exec("from games.services.moves import *", names)
    assert (moves.MAX_QUEUED, names["MAX_QUEUED"], names["enqueue"]) == (20, 20, moves.queue_move)


@old_names
def test_a_fixture_with_a_models_old_label_loads(ann, tmp_path):
    row = {"model": "games.standing", "pk": str(ann.user.pk), "fields": {"rating": 1234}}
    (fixture := tmp_path / "old.json").write_text(json.dumps([row]))
    call_command("loaddata", fixture, verbosity=0)
    assert apps.get_model("games", "Standing") is import_module("games.models").Standing is PlayerStats
    assert PlayerStats.objects.get().rating == 1234


@old_names
@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("games.models", {"Standing", "Tally", "Game"}),
        ("perudo_api.outbox.models", {"Fate", "Notification"}),
        ("games.tasks", {"tend"}),
        ("games.services.moves", {"play"}),
    ],
)
def test_a_star_import_includes_the_old_names(module, names):
    imported = {}
    exec(f"from {module} import *", imported)
    assert names <= imported.keys()
