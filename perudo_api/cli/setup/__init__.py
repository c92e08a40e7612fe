"""`perudo setup`: its options, and the order of its steps."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping

from perudo_api.cli.setup.interview import Interview
from perudo_api.cli.site_data import add_data_dir, chosen_folder, load_django, open_site
from perudo_api.common import settings_file
from perudo_api.common.data_folder import DataFolder, LocalError, is_root

_ANSWERS = {
    "name": ("TEXT", "the site's name"),
    "url": ("URL", "its public address, or `none`"),
    "registration": ("WHO", "who may register: open, no_guests or invite"),
    "mailbox": ("ADDRESS", "the mailbox that sends turns and takes replies, or `skip`"),
    "imap": ("HOST[:PORT]", "its IMAP server (default: its provider's)"),
    "smtp": ("HOST[:PORT]", "its SMTP server (default: its provider's)"),
    "mail-user": ("NAME", "the name with which it signs in (default: its address)"),
    "admin": ("NAME", "the username of a new administrator"),
    "admin-email": ("ADDRESS", "their mail address"),
}
# No option takes a password, since other users of the machine can see a command's arguments.
_PASSWORDS = {"mail-password": "PERUDO_SETUP_MAIL_PASSWORD", "admin-password": "PERUDO_SETUP_ADMIN_PASSWORD"}


def configure_setup(parser: argparse.ArgumentParser) -> None:
    for name, (metavar, meaning) in _ANSWERS.items():
        parser.add_argument(f"--{name}", dest=name, metavar=metavar, help=meaning)
    parser.add_argument(
        "--no-input", "--noinput", action="store_true", help="ask nothing: what is not given stays as it is"
    )
    parser.add_argument(
        "--passwords-stdin",
        action="store_true",
        help="ask nothing, and read a line with the password for --mailbox, and then one for --admin",
    )
    add_data_dir(parser)
    parser.epilog = f"Passwords can also be given in {' and '.join(_PASSWORDS.values())}."


def run_setup(args: argparse.Namespace) -> int:
    """Ask for the site's name, address, mailbox and first administrator, try them, and save the settings."""
    interview = Interview(_given_answers(args), asks=not (args.no_input or args.passwords_stdin))
    outside = {name: os.environ[name] for name in settings_file.NAMES if name in os.environ}
    outside.pop("PERUDO_CACHE_DIR", None)  # deploy/systemd sets it both for commands and for the server.
    folder = chosen_folder(args)
    _require_owner(folder)
    folder.prepare()
    load_django()
    from perudo_api.cli.setup import administrator, mail, site

    outcome = "No setting was changed."
    try:
        interview.explain("Enter takes the answer in [brackets]. Ctrl-C stops.")
        changes = site.ask(interview)
        changes |= mail.ask(interview, settings_file.values(folder), changes["PERUDO_SITE_NAME"])
        _require_valid(changes)
        settings_file.update(folder, changes)
        outcome = "The settings are saved."
        print(f"\nSaved the settings in {folder.settings_file}.")
        has_administrator = None
        if interview.asks or interview.has("admin"):
            print("Opening the database. The first time, this can take a minute.", flush=True)
            with open_site(folder, "No administrator was made"):
                has_administrator = administrator.ask(interview)
    except KeyboardInterrupt:
        print(f"\nperudo: Stopped. {outcome} Run `perudo setup` again to finish.", file=sys.stderr)
        raise
    except LocalError as error:
        raise LocalError(f"{error} {outcome}") from None
    _say_what_is_next(folder, outside, has_administrator=has_administrator)
    return 0


def _given_answers(args: argparse.Namespace) -> dict[str, str]:
    given = {name: answer for name in _ANSWERS if (answer := getattr(args, name)) is not None}
    for name, needed in {"imap": "mailbox", "smtp": "mailbox", "mail-user": "mailbox", "admin-email": "admin"}.items():
        if name in given and needed not in given:
            raise LocalError(f"--{name} needs --{needed}.")
    wanted = {"mail-password": "@" in given.get("mailbox", ""), "admin-password": "admin" in given}
    for name, variable in _PASSWORDS.items():
        if password := os.environ.pop(variable, ""):  # Postgres must not inherit it.
            given[name] = password
        elif wanted[name] and args.passwords_stdin:
            given[name] = Interview.read_line()
        elif wanted[name] and args.no_input:
            raise LocalError(f"A password is missing. Set {variable}, or use --passwords-stdin.")
    return given


def _require_owner(folder: DataFolder) -> None:
    """The server could not read a file that root had written."""
    if is_root() and folder.path.exists() and (owner := folder.path.stat().st_uid):
        raise LocalError(
            f"{folder.path} belongs to the user {owner}. Run this as that user, as in `sudo -u '#{owner}' perudo …`."
        )


def _require_valid(changes: Mapping[str, str]) -> None:
    """Load the new settings together with the others. This process has already loaded the old ones."""
    code = "import sys\ntry: import perudo_api.settings\nexcept Exception as error: sys.exit(str(error))"
    done = subprocess.run(
        [sys.executable, "-P", "-c", code], env={**os.environ, **changes}, capture_output=True, text=True
    )
    if done.returncode:
        raise LocalError(done.stderr.strip())


def _say_what_is_next(folder: DataFolder, outside: Mapping[str, str], *, has_administrator: bool | None) -> None:
    saved = settings_file.values(folder)
    if differing := [name for name, value in outside.items() if value != saved.get(name, "")]:
        print(f"\nYour environment overrides the file for {', '.join(differing)}.")
        print("A server that starts with another environment, as at boot, gets only the file.")
    url, where = saved.get("PERUDO_BASE_URL", "http://127.0.0.1:8000"), f"--data-dir {shlex.quote(str(folder.path))}"
    steps = [f"Start the server: `perudo up {where}`. To start it at boot, see docs/own-server.md."]
    with folder.lock() as is_free:
        if not is_free:
            steps = ["Restart the server, which still has the old settings. Under systemd: `systemctl restart perudo`."]
    if url.startswith("https://"):
        steps.append(f"Have a proxy, such as Caddy, pass {url} to 127.0.0.1:8000. The same page shows how.")
    steps.append(f"Check it: `perudo doctor {where}`.")
    if not has_administrator:
        steps.append(f"If the site has no administrator, make one: `perudo setup {where} --admin NAME`.")
    steps.append(f"Sign in at {url}/admin/, to write the site's pages and invite people.")
    print("\nNext:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1)), sep="\n")
