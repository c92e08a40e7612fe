"""Drives Debian's Firefox and WebKit, which Playwright cannot. Both take WebDriver's commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.support.system import eventually

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to an element.
_START_SECONDS = 120


class RefusedError(Exception):
    """The browser could not carry out a command, as when an element has just been replaced."""


class Driver:
    def open(self, url):
        self.send("Navigate", "url", url=url)

    def run(self, script, *args):
        return self.send("ExecuteScript", "execute/sync", script=script, args=args)

    def click(self, selector):
        """Click the first match with the pointer, if there is one that can be clicked."""
        with suppress(RefusedError):
            found = self.send("FindElement", "element", using="css selector", value=selector)[_ELEMENT]
            self.send("ElementClick", f"element/{found}/click", id=found)
            return True
        return False


class Firefox(Driver):
    """Debian has no geckodriver, so this speaks Marionette: JSON messages, each after its length and a colon."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._read()
        self.send("NewSession", None)

    def send(self, name, _path, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._read()
        if error:
            raise RefusedError(error)
        return result.get("value")

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))


class WebKit(Driver):
    def __init__(self, http):
        self.http, self.session = http, "/session"
        self.session += "/" + self.send("NewSession", "", capabilities={})["sessionId"]

    def send(self, _name, path, **parameters):
        response = self.http.post(f"{self.session}/{path}".rstrip("/"), json=parameters)
        if response.is_error:
            raise RefusedError(response.text)
        return response.json()["value"]


@contextmanager
def firefox(folder):
    _require("firefox-esr")
    port = _free_port()
    # With no DNS it reaches only the test's server, and none of its maker's.
    preferences = {"marionette.port": port, "network.dns.disabled": True, "network.proxy.type": 0}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items())
    (folder / "user.js").write_text("\n".join(lines))
    with (
        _running(folder, "firefox-esr", "--headless", "--marionette", "--profile", folder),
        _connect(port) as connection,
    ):
        yield Firefox(connection)


@contextmanager
def webkit(folder):
    _require("WebKitWebDriver", "xvfb-run", "xauth")
    port = _free_port()
    with _running(folder, "xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"):
        _connect(port).close()
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=_START_SECONDS, trust_env=False) as http:
            yield WebKit(http)


def _require(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not on the PATH: {', '.join(missing)}.")


@contextmanager
def _running(folder, *command):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _connect(port):
    def attempt():
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=_START_SECONDS)

    return eventually(attempt, _START_SECONDS)
