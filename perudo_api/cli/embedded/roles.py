"""The project's own processes: web server, Celery workers, beat, the mail listener and the mailbox poller."""

import http.client
import socket

from django.core.management import execute_from_command_line

from perudo_api.celery import TASK_MODULES
from perudo_api.cli.embedded.forking import ForkedChild
from perudo_api.common import environment
from perudo_api.common.data_folder import DataFolder, LocalError

_WEB = "perudo_api.cli.embedded.web_role"
_CELERY = "perudo_api.cli.embedded.celery_roles"
# Not `perudo_api.asgi`, which makes the state of one web process.
_WEB_MODULES = _WEB, "perudo_api.urls", "perudo_api.server.gateway", "perudo_api.server.middleware"
_CELERY_MODULES = _CELERY, "kombu.transport.redis"
_WORKER_MODULES = *_CELERY_MODULES, "celery.apps.worker", "celery.worker.consumer", "celery.worker.strategy"


class Web(ForkedChild):
    def __init__(self, folder: DataFolder, host: str, port: int) -> None:
        self.address = _reachable(host), port
        shown = f"[{self.address[0]}]" if ":" in self.address[0] else self.address[0]
        self.url = f"http://{shown}:{port}"
        command = [f"{_WEB}.serve", host, str(port), str(environment.web_workers())]
        super().__init__("web server", folder, command, _WEB_MODULES)

    def ready(self) -> bool:
        connection = http.client.HTTPConnection(*self.address, timeout=5)
        try:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()


def migration(folder: DataFolder, *options: str) -> ForkedChild:
    return ForkedChild("migration", folder, ["perudo_api.cli.embedded.migrate.run", *options])


class MailListener(ForkedChild):
    def __init__(self, folder: DataFolder, host: str, port: int) -> None:
        self.address = _reachable(host), port
        command = [f"{__name__}.manage", "listen_for_mail", "--host", host, "--port", str(port)]
        super().__init__("mail listener", folder, command, ["games.mail.inbound.smtp"])

    def ready(self) -> bool:
        try:
            with socket.create_connection(self.address, timeout=5) as connection:
                return connection.recv(512).startswith(b"220")
        except OSError:
            return False


def mailbox_poller(folder: DataFolder, *options: str) -> ForkedChild:
    """It is ready at once, since the site must start even while the mailbox cannot be reached."""
    command = [f"{__name__}.manage", "read_mailbox", *options]
    return ForkedChild("mailbox poller", folder, command, ["games.mail.inbound.mailbox_poller"])


def manage(*arguments: str) -> int:
    execute_from_command_line(["perudo", *arguments])
    return 0


def worker(folder: DataFolder) -> ForkedChild:
    command = [f"{_CELERY}.worker", str(environment.game_workers())]
    return ForkedChild("worker", folder, command, [*_WORKER_MODULES, *TASK_MODULES["celery"]])


def outbox_worker(folder: DataFolder) -> ForkedChild:
    modules = [*_WORKER_MODULES, *TASK_MODULES["outbox"]]
    child = ForkedChild("outbox worker", folder, [f"{_CELERY}.outbox_worker"], modules)
    child.stop_timeout = 30  # Longer than EMAIL_TIMEOUT, so that a delivery can finish.
    return child


def beat(folder: DataFolder) -> ForkedChild:
    return ForkedChild("beat", folder, [f"{_CELERY}.beat"], _CELERY_MODULES)


def free_address(host: str, port: int, flag: str) -> str:
    """Return the IP address of `host`, after checking that `port` is free there.

    The web server binds with SO_REUSEPORT, so by itself it would not notice a second `perudo up` on the same port.
    """
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise LocalError(f"There is no address called {host!r}. Give --host one of this machine's.") from None
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    with socket.socket(family) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(address)
        except OSError as error:
            raise LocalError(
                f"Cannot listen on port {port} of {host}: {error.strerror}. Choose another with {flag} or --host."
            ) from None
    return str(address[0])


def _reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
