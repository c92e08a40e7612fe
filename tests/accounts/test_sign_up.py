import pytest
from django.db import connection

from accounts.models import User
from tests.support.client import PASSWORD, Client


def sign_up(client, **fields):
    return client.send("POST", "/accounts", {"username": "Zoë", "password": PASSWORD} | fields)


def test_signing_up_signs_in(anyone):
    answer = sign_up(anyone, email="zoe@example.org")
    account = answer.json
    assert (answer.status, answer.headers["Cache-Control"]) == (201, "no-store")
    assert (account["kind"], account["email"], account["email_verified"]) == ("person", "zoe@example.org", False)
    assert Client(account.pop("token")).get("/me") == account


def test_neither_password_nor_token_is_stored(anyone):
    token = sign_up(anyone).json["token"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT u::text || t::text FROM accounts_user u, accounts_token t")
        stored = cursor.fetchone()[0]
    assert "argon2id" in stored
    assert token not in stored
    assert PASSWORD not in stored


@pytest.mark.parametrize("typed", ["ZOË", " zoë ", "Zoe\u0308", "Ｚｏë"])
def test_a_username_is_the_same_however_it_is_typed(anyone, typed):
    sign_up(anyone)
    assert sign_up(anyone, username=typed).json["errors"] == {
        "username": ["This name, or one that looks like it, is taken. Choose another."]
    }
    assert (
        Client(anyone.post("/tokens", {"username": typed, "password": PASSWORD})["token"]).get("/me")["username"]
        == "Zoë"
    )


def test_a_password_is_the_same_however_its_accents_are_encoded(anyone):
    sign_up(anyone, password="crème brûlée")
    assert (
        anyone.send("POST", "/tokens", {"username": "zoë", "password": "cre\u0300me bru\u0302le\u0301e"}).status == 201
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[
            ("username", name)
            for name in ("a", "a" * 31, "two words", "a@b.org", "<b>", "-x", "a\u202eb", 12, None, "")
        ],
        *[("password", password) for password in ("short", "password123", "x" * 1025, 12345678901)],
        *[
            ("email", address)
            for address in ("nobody", "a@x\u200e.com", "a@b.org\nBcc: c@d.org", "a" * 250 + "@b.org", True)
        ],
        ("is_staff", True),
    ],
)
def test_a_bad_field_is_named_and_makes_no_account(anyone, field, value):
    answer = sign_up(anyone, **{field: value})
    assert (answer.refusal, list(answer.json["errors"])) == ((400, "invalid"), [field])
    assert not User.objects.exists()


def test_a_wrong_password_and_an_unknown_name_look_alike(anyone):
    sign_up(anyone)
    wrong, unknown = (
        anyone.send("POST", "/tokens", {"username": name, "password": "no"}) for name in ("zoë", "nobody")
    )
    assert (wrong.refusal, wrong.content) == ((401, "unauthenticated"), unknown.content)


def test_an_address_signs_in_only_once_it_is_verified(anyone):
    sign_up(anyone, email="Zoe@example.org")
    credentials = {"username": "zoe@EXAMPLE.org", "password": PASSWORD}
    assert anyone.send("POST", "/tokens", credentials).status == 401
    User.objects.update(email_verified=True)
    assert anyone.send("POST", "/tokens", credentials).status == 201
    assert sign_up(anyone, username="other", email="zoe@example.org").status == 201  # A 400 would reveal the address.


def test_signing_out_ends_one_device_and_it_can_sign_in_again(anyone):
    credentials = {"username": "zoë", "password": PASSWORD}
    phone, laptop = Client(sign_up(anyone).json["token"]), Client(anyone.post("/tokens", credentials)["token"])
    assert phone.send("DELETE", "/tokens/current").status == 204
    refused = phone.send("GET", "/me")
    assert (refused.refusal, refused.headers["WWW-Authenticate"]) == ((401, "unauthenticated"), "Bearer")
    assert laptop.send("GET", "/me").status == 200
    assert phone.send("POST", "/tokens", credentials).status == 201


@pytest.mark.parametrize(("header", "status"), [("bearer  {}", 200), ("Token {}", 401), ("{}", 401), ("Bearer é", 401)])
def test_the_authorization_header(ann, header, status):
    assert ann.send("GET", "/me", Authorization=header.format(ann.token)).status == status
