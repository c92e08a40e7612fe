"""Graceful shutdown: each role gets SIGTERM while it has work in progress."""

import asyncio
import smtplib
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from scripts.drills.site import Site, start
from tests.support.client import sign_up
from tests.support.mail import MailServer
from tests.support.match import Match
from tests.support.system import System, copy_migrated_database, eventually

# A transaction that inserts a bid blocks until the test advances the sequence `gate`.
GATE = """
    CREATE SEQUENCE gate;
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE NOT (SELECT is_called FROM gate) LOOP PERFORM pg_sleep(0.05); END LOOP;
        RETURN NEW;
    END $$;
    CREATE TRIGGER hold BEFORE INSERT ON games_bid FOR EACH ROW EXECUTE FUNCTION hold();
"""
HELD = "SELECT application_name AS node FROM pg_stat_activity WHERE wait_event = 'PgSleep' ORDER BY 1"


class SlowMailServer(MailServer):
    def __init__(self):
        super().__init__()
        self.holding, self.go_on = threading.Event(), threading.Event()

    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos == ["slow@example.org"]:
            self.holding.set()
            await asyncio.to_thread(self.go_on.wait, 120)
        return await super().handle_DATA(server, session, envelope)


@pytest.fixture
def server():
    running = SlowMailServer().start()
    yield running
    running.go_on.set()
    running.stop()


@pytest.fixture
def site(tmp_path_factory, server):
    copy_migrated_database(System.template, folder := tmp_path_factory.mktemp("site"))
    made = Site(folder, copies=1, PERUDO_EMAIL_URL=f"smtp://127.0.0.1:{server.port}")
    try:
        made.start_services()
        start(*made.nodes)
        yield made
    finally:
        made.stop()
    assert not [node.name for node in made.nodes if "Traceback" in node.log.read_text()]


def turn_mail(server, dee, other):
    [verification] = eventually(lambda: server.to("dee@example.org"))
    dee.post("/email/verify", {"token": verification.link("verify").rpartition("/")[2]})
    match = Match(dee, other)
    if match.mover is other:
        match.play("1x2")
    return eventually(lambda: [mail for mail in server.to("dee@example.org") if mail.reply_to])[0]


def test_work_in_progress_is_finished_and_streams_are_ended(site, server):
    [web], [listener], [worker] = site.of("web"), site.of("smtp"), site.of("worker")
    url = f"http://127.0.0.1:{web.port}"
    ann, bo, dee = sign_up(url, "ann"), sign_up(url, "bo"), sign_up(url, "dee", email="dee@example.org")
    mail, direct, queued = turn_mail(server, dee, ann), Match(ann, bo), Match(ann, bo)
    with (
        ThreadPoolExecutor() as pool,
        site.connect() as database,
        httpx.stream("GET", f"{url}/api/v1{direct.path}/stream", timeout=60, trust_env=False) as stream,
        smtplib.SMTP("127.0.0.1", listener.port, "test", 60) as idle,
        smtplib.SMTP("127.0.0.1", listener.port, "test", 60) as storing,
        smtplib.SMTP("127.0.0.1", listener.port, "test", 60) as begun,
    ):
        sign_up(url, "slow", email="slow@example.org")
        assert server.holding.wait(60)
        begun.helo(), begun.mail(mail.to), begun.rcpt(mail.reply_to)
        database.execute(GATE)
        try:
            receipt = queued.send(queued.mover, "1x2", queued=True).json["move"]["id"]
            move = pool.submit(direct.send, direct.mover, "1x2", turn=0)
            reply = pool.submit(storing.sendmail, mail.to, [mail.reply_to], mail.reply("2x2"))
            eventually(lambda: [row["node"] for row in database.execute(HELD)] == ["smtp-1", "web-1", "worker-1"])

            for node in site.nodes:
                node.ask_to_stop()
            assert b"event: end" not in stream.read()  # The response ends cleanly, and the client may resume.
            assert idle.getreply()[0] == 421
            eventually(lambda: worker.log.read_text().count("Warm shutdown") == 2)
            assert not listener.listens()
        finally:
            database.execute("SELECT nextval('gate')")
            server.go_on.set()

        assert (move.result().status, reply.result()) == (201, {})
        assert begun.data(mail.reply("help"))[0] == 250
        assert [node.process.wait(90) for node in site.nodes] == [0, 0, 0, 0]
        for connection in (idle, storing, begun):
            connection.close()
    assert site.rows("SELECT status FROM games_storedmove WHERE id = %s", receipt) == [{"status": "applied"}]
    assert {row["outcome"] for row in site.rows("SELECT outcome FROM games_inboundmail")} == {"played", "help"}
    assert site.rows("SELECT fate FROM outbox_notification WHERE address = 'slow@example.org'") == [{"fate": "sent"}]
