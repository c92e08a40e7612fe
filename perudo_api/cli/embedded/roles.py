"""The project's own processes: web server, Celery workers, beat and the mail listener."""

import http.client
import socket
import sys

from perudo_api.cli.embedded.child import Child
from perudo_api.common import environment
from perudo_api.common.data_folder import DataFolder, LocalError
from perudo_api.server.sockets import max_connections

# -P keeps the current folder off the import path: it may hold another `games` or `accounts`.
_PYTHON = [sys.executable, "-P", "-m"]
# -W hides Celery's eight-line warning about root, which would bury the site's URL. `perudo up` warns in one line.
_CELERY = [sys.executable, "-P", "-Wignore:You're running the worker", "-m", "perudo_api.cli.embedded.celery_roles"]


class Web(Child):
    def __init__(self, folder: DataFolder, host: str, port: int) -> None:
        self.address = _reachable(host), port
        shown = f"[{self.address[0]}]" if ":" in self.address[0] else self.address[0]
        self.url = f"http://{shown}:{port}"
        workers = environment.web_workers()
        options = f"--interface asgi --host {host} --port {port} --workers {workers}"
        options += " --no-ws --log-level warning --workers-kill-timeout 10"
        options += f" --backpressure {max_connections()} --backlog 4096"
        super().__init__("web server", folder, [*_PYTHON, "granian", *options.split(), "perudo_api.asgi:application"])

    def ready(self) -> bool:
        connection = http.client.HTTPConnection(*self.address, timeout=5)
        try:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()


def migration(folder: DataFolder, *options: str) -> Child:
    return Child("migration", folder, [*_PYTHON, "perudo_api.cli.embedded.migrate", *options])


class MailListener(Child):
    def __init__(self, folder: DataFolder, host: str, port: int) -> None:
        self.address = _reachable(host), port
        command = [*_PYTHON, "django", "listen_for_mail", "--host", host, "--port", str(port)]
        super().__init__("mail listener", folder, command)

    def ready(self) -> bool:
        try:
            with socket.create_connection(self.address, timeout=5) as connection:
                return connection.recv(512).startswith(b"220")
        except OSError:
            return False


def worker(folder: DataFolder) -> Child:
    return Child("worker", folder, [*_CELERY, "worker", str(environment.game_workers())])


def outbox_worker(folder: DataFolder) -> Child:
    child = Child("outbox worker", folder, [*_CELERY, "outbox_worker"])
    child.stop_timeout = 30  # Longer than EMAIL_TIMEOUT, so that a delivery can finish.
    return child


def beat(folder: DataFolder) -> Child:
    return Child("beat", folder, [*_CELERY, "beat"])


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
