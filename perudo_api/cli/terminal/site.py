"""What the client shows of the site itself, and making an account on a site that has no guests."""

from perudo_api.cli.terminal.console import Console
from perudo_api.client.decoding import Json
from perudo_api.client.transport import Api, ClientError, Refused

_HAVE_ONE = "If you have an account, sign in with --user NAME."


def introduce_site(api: Api, console: Console) -> None:
    """Show the site's name, unless it has none of its own, and its banner."""
    site = _read_site(api)
    if site.get("name", "Perudo") != "Perudo":
        console.say(f"Welcome to {console.paint(site['name'], 'bold')}.")
    if texts := (site.get("banner") or {}).get("texts"):
        console.warn(texts.get("en") or next(iter(texts.values())))
    console.say(*_page_links(api, site))


def register(api: Api, console: Console, invitation: str | None) -> Json:
    """Ask for all that an account needs, and return the account with its token."""
    site = _read_site(api)
    closed = site.get("registration") == "invite"
    console.say(f"{site.get('name')} {'is by invitation only' if closed else 'has no guests'}. {_HAVE_ONE}")
    console.say(*_page_links(api, site))
    try:
        invitation = invitation or (_required(console.ask("Your invitation's link or code: ")) if closed else "")
        while True:
            username = _required(console.ask("A name for your new account: "))
            account = {"username": username, "password": console.ask_secret("Its password: "), "invitation": invitation}
            try:
                return api.post("/accounts", account)
            except Refused as refusal:
                if refusal.code != "invalid" or "invitation:" in str(refusal):
                    raise
                console.warn(str(refusal))
    except EOFError:
        raise ClientError(f"No account was made. {_HAVE_ONE}") from None


def _required(answer: str) -> str:
    if not answer:
        raise EOFError
    return answer


def _page_links(api: Api, site: Json) -> list[str]:
    return [f"{name.capitalize()}: {api.address}/pages/{name}" for name in site.get("pages", ())]


def _read_site(api: Api) -> Json:
    try:
        return api.get("/site")
    except Refused as refusal:
        if refusal.status != 404:  # An older server has no such route.
            raise
        return {}
