import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.test.client import BOUNDARY, encode_multipart

from perudo_api.settings.site import clean_site_name
from tests.games.moderation.conftest import boss  # noqa: F401
from tests.limits.table import case, row
from tests.support.client import PASSWORD

NOTICE = {"subject_en": "a", "text_en": "a", "confirmed": "on"}
LINK = {"max_uses": 1, "days": 1}


@row("The site's name")
def test_the_name(most):
    assert clean_site_name("й" * most)
    with pytest.raises(ImproperlyConfigured, match=f"at most {most}"):
        clean_site_name("й" * (most + 1))


def letters(count):
    return "字" * count


def addresses(count):
    return " ".join(f"p{number}@example.org" for number in range(count))


@pytest.mark.parametrize(
    ("most", "path", "field", "value", "rest"),
    [
        case("A page of the site, in one language", "pages/terms/en", "text", letters, {}),
        case("The banner, in one language", "banner", "text_en", letters, {}),
        case("The subject of a notice to all", "notices", "subject_en", letters, NOTICE),
        case("The text of a notice to all", "notices", "text_en", letters, NOTICE),
        case(
            "Addresses that an administrator invites at once", "invitations/mail", "text", addresses, {"language": "en"}
        ),
        case(
            "The text of that list",
            "invitations/mail",
            "text",
            lambda n: "a@example.org ".ljust(n, "x"),
            {"language": "en"},
        ),
        case("The label of an invitation link", "invitations/link", "label", letters, LINK),
        case("People that one link admits", "invitations/link", "max_uses", int, LINK),
        case("Days that a link lasts", "invitations/link", "days", int, LINK),
    ],
)
def test_a_field_in_the_dashboard(boss, most, path, field, value, rest):  # noqa: F811
    assert str(most) in boss.act(f"site/{path}", **rest | {field: value(most + 1)})
    assert boss.act(f"site/{path}", **rest | {field: value(most)}) == 302
    assert len(encode_multipart(BOUNDARY, {field: value(most)})) < settings.MAX_BODY_BYTES - 1000


@row("`invitation`, when signing up")
def test_an_invitation(anyone, most):
    body = {"username": "zoe", "password": PASSWORD}
    assert [anyone.send("POST", "/accounts", body | {"invitation": "a" * n}).status for n in (most, most + 1)] == [
        403,
        400,
    ]
