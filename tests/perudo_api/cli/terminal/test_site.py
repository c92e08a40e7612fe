import io

import pytest

from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.sign_in import TokenStore, sign_in
from perudo_api.cli.terminal.site import introduce_site
from perudo_api.client.transport import ClientError

REFUSED = (403, {"code": "forbidden", "reason": "invitation_needed", "detail": "By invitation."})
SITE = {"name": "Club\x1b[2J", "registration": "invite", "pages": ["terms"], "banner": {"texts": {"ru": "Привет"}}}
ZOE = (201, {"username": "zoe", "kind": "person", "token": "new"})


@pytest.mark.parametrize(
    ("mode", "given", "typed", "sent"),
    [("invite", None, "abc\n", "abc"), ("invite", "xyz", "", "xyz"), ("no_guests", None, "", "")],
)
def test_a_site_with_no_guests_asks_for_an_account(server, api, monkeypatch, capsys, mode, given, typed, sent):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}ann\nfirst\nzoe\nsecond\n"))
    taken = (400, {"code": "invalid", "detail": "username: It is taken."})
    server.answers += [REFUSED, (200, SITE | {"registration": mode}), taken, ZOE]
    assert sign_in(api, Console(), None, given) is False
    assert server.requests[-1]["body"] == {"username": "zoe", "password": "second", "invitation": sent}
    assert TokenStore(api.address).find(None) == ("zoe", "new")
    assert {"username: It is taken.", f"Terms: {server.url}/pages/terms"} <= set(capsys.readouterr().out.splitlines())


def test_with_no_invitation_it_says_how_to_sign_in(server, api, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    server.answers += [REFUSED, (200, SITE)]
    with pytest.raises(ClientError, match=r"No account was made.*--user NAME"):
        sign_in(api, Console(), None)


def test_the_name_and_the_banner_are_shown_and_an_older_server_has_neither(server, api, capsys):
    server.answers += [(404, {"code": "not_found", "detail": "No."}), (200, SITE)]
    introduce_site(api, Console())
    assert capsys.readouterr().out == ""
    introduce_site(api, Console())
    assert capsys.readouterr().out.splitlines()[:2] == [r"Welcome to Club\x1b[2J.", "Привет"]
