"""People at real browsers. Whatever goes wrong in one of their pages is kept, for the test to fail on."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.client import Client

PATIENCE_MS = 40_000  # It only ends a test that has failed.
PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1280, "height": 800}
# Chromium takes this name to loopback, but does not trust it as it does localhost: it is a LAN over plain HTTP.
LAN_HOST = "perudo.test"
_FLAGS = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1"]
_MODULE = "import(new URL({}, document.querySelector('script').src))"

needs_chromium = pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("npm")), reason="Chromium or npm is not on the PATH."
)


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)


class Person:
    """`expected` matches the failed requests that a test brings about. Chromium logs each as an error."""

    def __init__(self, browser, url, *, player=None, size=PHONE, **options):
        options = {"locale": "en-GB", "reduced_motion": "reduce", "service_workers": "block"} | options
        if player:
            stored = {"perudo.token": player.token, "perudo.me": player.get("/me")}
            items = [{"name": name, "value": json.dumps(value)} for name, value in stored.items()]
            options["storage_state"] = {"cookies": [], "origins": [{"origin": url, "localStorage": items}]}
        self.url, self.faults, self.expected = url, [], None
        self.context = browser.new_context(base_url=url, viewport=size, has_touch=size == PHONE, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.on("console", self._hear)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        self.page.on("request", lambda sent: sent.url.startswith((url, "blob:")) or self.faults.append(sent.url))

    def _hear(self, message):
        failed = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (failed and self.expected and re.search(self.expected, message.text)):
            self.faults.append(f"{message.text} at {message.location['url']}")

    def open(self, path):
        self.page.goto(path)
        expect(self.page.locator("main:not(.splash)")).to_be_visible()
        return self

    def go(self, path):
        """As a link inside the client does, with no new page load."""
        self.call("lib/router.js", "go", path)

    def call(self, module, function, *arguments):
        return self.run(module, f"(module, given) => module.{function}(...given)", list(arguments))

    def run(self, module, script, argument=None):
        """`script` is a function of one of the page's own modules, and of `argument`."""
        return self.page.evaluate(f"async (given) => ({script})(await {_MODULE.format(repr(module))}, given)", argument)

    def lose_connection(self, expected):
        self.expected = expected
        self.context.set_offline(True)
        self.sees("No connection")

    def tab_to(self, selector):
        expect(self.page.locator(selector)).to_be_visible()
        for _ in range(40):
            self.page.keyboard.press("Tab")
            if self.page.locator(f"{selector}:focus-visible").count():
                return
        raise AssertionError(f"Tab never reaches {selector}.")

    def say(self, key, **values):
        return self.call("lib/words.js", "say", key, values)

    def tap(self, name):
        """The button, link or folded section of this name, in the dialog if one is open."""
        within = self.page.locator("body:not(:has(dialog[open])) #app, dialog[open]")
        named = {"name": name, "exact": True}
        folded = within.locator("summary").get_by_text(name, exact=True)
        within.get_by_role("button", **named).or_(within.get_by_role("link", **named)).or_(folded).last.click()

    def sees(self, text):
        expect(self.page.locator("#app, dialog").get_by_text(text).filter(visible=True).first).to_be_visible()

    def is_told(self, text):
        """A toast goes away by itself, but stays in the screen reader's log."""
        expect(self.page.locator("#speech")).to_contain_text(text)

    def call_out(self, kind):
        self.page.locator(f".calls .{kind}").click()
        self.page.locator(f"dialog .{kind}").click()

    def at_turn(self, turn):
        expect(self.page.locator(".table")).to_have_attribute("data-turn", str(turn))

    def client(self, url=None):
        """The API, as this browser's player."""
        return Client(json.loads(self.page.evaluate("localStorage['perudo.token']")), url=url or self.url)

    @property
    def game_path(self):
        self.page.wait_for_url(re.compile("/games/"))
        return self.page.url.removeprefix(self.url)
