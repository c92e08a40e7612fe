"""Starting, stopping and killing the real system."""

import os
import signal
import socket
import stat
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.support.match import Match
from tests.support.system import System, alive, eventually, free_port, perudo

CHILDREN = ("postgres", "-server", "granian", "games@", "outbox@", "celery beat", "mail listener")


def test_after_a_power_cut_longer_than_a_turn_nothing_is_lost_and_nobody_is_timed_out(tmp_path):
    with System(
        tmp_path / "a folder with spaces, ünïcode and a name too long for the path of any Unix socket"
    ) as system:
        players = system.player(), system.player()
        match = Match(*players, clock={"turn_seconds": 8, "on_timeout": "forfeit"})
        slow = Match(*players)
        system.child("games@").suspend()
        for process in system.child("games@").children():
            process.suspend()
        sender = slow.mover
        receipt = slow.send(sender, "2x3", queued=True).headers["Location"]
        before = match.play("1x2")
        system.cut_the_power()
        time.sleep(9)
        system.start()
        eventually(lambda: sender.get(receipt)["status"] == "applied")
        eventually(lambda: match.events("deadline_changed"))
        assert match.events("player_timed_out") == []
        assert match.view()["round"]["bids"] == before["round"]["bids"]
        assert "outage" in [stop["reason"] for stop in match.mover.all(f"{match.path}/clock")[0]["stops"]]
        assert match.play("dudo")["round"]["number"] == 2
        eventually(lambda: match.events("player_timed_out"))  # The clocks resume automatically.


def test_every_child_is_restarted_and_none_outlives_the_command_or_imports_from_the_working_folder(tmp_path):
    for package in ("games", "accounts", "perudo_api", "redis", "granian"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('A stranger was imported.')")
    with System(tmp_path / "data", cwd=tmp_path) as system:
        players = system.player(), system.player()
        killed = []
        for word in CHILDREN:
            child = system.child(word)
            killed += [child, *child.children(recursive=True)]
            child.kill()
        eventually(lambda: not any(map(alive, killed)))
        eventually(lambda: all(system.child(word) for word in CHILDREN))
        eventually(system.is_ready)
        match = Match(*players, clock={"nudges": [0.000001]})
        match.send(match.mover, "1x2", queued=True)
        eventually(lambda: match.view()["turn"] == 1 and match.events()[-1]["type"] == "player_nudged")

        assert "stranger" not in system.output()

        orphans, frozen = system.processes(), system.child("celery beat")
        servers = [system.child(word) for word in ("granian", "mail listener")]
        frozen.suspend()  # It cannot exit by itself. The next start must get the folder's lock, and kill it.
        system.stop(signal.SIGKILL)
        eventually(lambda: not any(map(alive, servers)))
        system.start()
        assert match.view()["turn"] == 1
        running = system.processes()
        assert system.stop(signal.SIGINT) == 0
        assert not any(map(alive, orphans + running))
    counted = perudo("manage", "--data-dir", system.folder, "shell", "-v0", "-c", "print(Game.objects.count())")
    assert counted.stdout == "1\n"


def test_neither_a_worker_that_has_just_started_nor_a_half_sent_request_holds_up_a_stop(tmp_path):
    with System(tmp_path / "data") as system:
        server = system.child("granian")
        started = Path(f"/proc/{server.pid}/task/{server.pid}/children")
        known, give_up = set(started.read_text().split()), time.monotonic() + 40
        server.send_signal(signal.SIGHUP)  # granian forks a new worker.
        while not (new := set(started.read_text().split()) - known):
            assert time.monotonic() < give_up
        worker = psutil.Process(int(new.pop()))
        worker.terminate()
        eventually(lambda: not alive(worker))
        eventually(lambda: not alive(server))
        eventually(system.is_ready)

        with ExitStack() as connections:
            for sent in (b"GET / HTTP/1.1\r\nHo", b"POST /api/v1/games HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"):
                connections.enter_context(socket.create_connection(("127.0.0.1", system.port))).sendall(sent)
            assert system.is_ready()
            assert system.stop() == 0
        assert "Killing worker" not in system.output()


def test_a_folder_or_a_port_in_use_is_reported_in_one_line(system, tmp_path):
    for folder, port, words in [
        (system.folder, free_port(), f"is in use by process {system.process.pid}"),
        (tmp_path, system.port, f"Cannot listen on port {system.port}"),
    ]:
        refused = perudo("up", "--data-dir", folder, "--port", port, "--smtp-port", free_port())
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert words in refused.stderr


def test_the_web_server_alone_is_scheduled_without_wakeup_preemption(system):
    assert {os.sched_getscheduler(web.pid) for web in system.child("granian").children()} == {os.SCHED_BATCH}
    assert os.sched_getscheduler(system.child("games@").pid) == os.SCHED_OTHER


def test_manage_works_while_the_server_runs(system):
    name = system.player().get("/me")["username"]
    script = f"print(User.objects.filter(username='{name}').exists(), settings.DEBUG, len(settings.SECRET_KEY))"
    done = perudo(
        "manage",
        "shell",
        "-v0",
        "-c",
        f"from django.conf import settings; {script}",
        PERUDO_DATA_DIR=str(system.folder),
    )
    assert done.stdout == "True False 64\n"


def test_no_other_user_can_reach_the_embedded_services(system):
    for name in ("postgres", "broker", "secret_key"):
        found = (system.folder / name).stat()
        assert (found.st_uid, stat.S_IMODE(found.st_mode) & 0o077) == (os.geteuid(), 0)
    with pytest.raises(OSError, match="refused"), socket.create_connection(("127.0.0.2", system.port), timeout=5):
        pass
    ours = {process.pid for process in system.processes()}
    listening = {c.laddr.port for c in psutil.net_connections("tcp") if c.pid in ours and c.status == "LISTEN"}
    assert listening == {system.port, system.smtp_port}
