"""The questions about the first administrator. Django must be loaded, and its database running."""

from django.contrib.auth.password_validation import validate_password
from django.db import connection

from accounts.addresses import find_owner, is_valid_address
from accounts.models import User
from accounts.names import looks, validate_username
from perudo_api.cli.embedded import migrate
from perudo_api.cli.setup.interview import BadAnswer, Interview, bare_address
from perudo_api.common.text import name_key, normalize


def ask(interview: Interview) -> bool:
    """Make an administrator, if there is none or an option names one. Return whether the site has any."""
    if (existing := _administrators()) and not interview.has("admin"):
        print(f"Its administrators stay as they are: {', '.join(existing)}.")
        return True
    migrate.main([])
    interview.explain("An administrator runs the site from its dashboard. Enter skips this.", before="admin")
    if not (name := interview.ask("admin", "The administrator's username", _clean_name)):
        return bool(existing)
    if name_key(name) in map(name_key, existing):
        print(f"{name} is an administrator already, and keeps their password and address.")
        return True
    address = interview.ask("admin-email", "Their mail address, if they want one", _clean_address)
    password = interview.ask_password("admin-password", "Their password", _clean_password, twice=True)
    User.objects.create_superuser(name, password, email=address, email_verified=bool(address))
    print(f"Made the administrator {name}.")
    return True


def _administrators() -> list[str]:
    if User._meta.db_table not in connection.introspection.table_names():
        return []
    return list(User.objects.filter(is_superuser=True).order_by("created_at").values_list("username", flat=True))


def _clean_name(answer: str) -> str:
    if name := normalize("NFKC", answer):
        validate_username(name)
        others = User.objects.exclude(username_key=name_key(name), is_superuser=True)
        if (others.filter(username_key=name_key(name)) | others.filter(username_looks=looks(name))).exists():
            raise BadAnswer("Another account has that name, or one that looks like it.")
    return name


def _clean_address(answer: str) -> str:
    if not answer:
        return ""
    if not is_valid_address(address := bare_address(answer)):
        raise BadAnswer("That is not a mail address.")
    if find_owner(address):
        raise BadAnswer("Another account has verified that address.")
    return address


def _clean_password(answer: str) -> str:
    validate_password(answer)
    return answer
