"""A moderator's work, in a real browser."""

import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.client import PASSWORD
from tests.support.match import Match
from tests.support.system import eventually, perudo


def test_the_dashboards_pages_and_styles_are_served(system):
    with httpx.Client(base_url=system.url, trust_env=False, follow_redirects=True) as http:
        assert "Perudo moderation" in http.get("/admin").text
        assert http.get("/static/dashboard/dashboard.css").status_code == 200


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not on the PATH.")
def test_from_a_report_to_a_ban_to_an_appeal(system):
    arguments = ("createsuperuser", "--username", "chief", "--noinput")
    assert perudo("manage", "--data-dir", system.folder, *arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
    reporter, rude, third = (system.player() for _ in range(3))
    match, name = Match(reporter, rude, third), rude.get("/me")["username"]
    insult = "<script>alert('fool')</script>"
    rude.post(f"{match.path}/chat", {"text": insult})
    reporter.post("/reports", {"username": name, "game": match.id, "message": 1, "reason": "abuse"})

    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith((system.url, "data:")) or faults.append(request.url))
        expect.set_options(timeout=30_000)
        page.goto(f"{system.url}/admin/")
        page.get_by_label("Username").fill("chief")
        page.get_by_label("Password").first.fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator(".dashboard-reported")).to_contain_text(insult)
        page.get_by_role("button", name="Claim").click()
        page.get_by_role("checkbox", name="Ban").check()
        page.get_by_label("Reason").fill("Insults")
        page.get_by_role("button", name="Resolve").click()
        expect(page.get_by_text("are resolved")).to_be_visible()

        assert rude.send("GET", match.path).refusal == (403, "banned")
        eventually(lambda: match.view()["players"][1]["out"] == "removed")
        assert reporter.all("/reports")[0]["status"] == "handled"
        rude.post(f"/me/sanctions/{rude.all('/me/sanctions')[0]['id']}/appeal", {"text": "My cat typed it."})

        page.get_by_role("link", name="Open appeals").first.click()
        page.locator("#result_list").get_by_role("link", name="Ban", exact=True).click()
        expect(page.get_by_text("My cat typed it.")).to_be_visible()
        page.get_by_role("link", name="Lift the sanction").click()
        page.get_by_label("Reason").fill("A first offence")
        page.get_by_role("button", name="Lift the sanction").click()
        expect(page.get_by_text("Appeal: granted")).to_be_visible()
    assert (rude.send("GET", "/me").status, faults) == (200, [])
