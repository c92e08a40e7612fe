import json

import pytest
from django.apps import apps
from django.db import connection

from accounts.models import IdempotencyKey, User
from games.engine.replay import replay
from games.players import deletion
from tests.support.client import PASSWORD, Client
from tests.support.match import Match, rigged


def account(name="zoe", **fields):
    return Client(Client().post("/accounts", {"username": name, "password": PASSWORD} | fields)["token"])


def sign_in(name="zoe", password=PASSWORD, **headers):
    return Client().send("POST", "/tokens", {"username": name, "password": password}, **headers)


def whole_database():
    with connection.cursor() as cursor:
        for model in apps.get_models():
            cursor.execute(f"SELECT * FROM {model._meta.db_table}")
            yield from (repr(row).lower() for row in cursor.fetchall())


def test_a_guest_plays_and_then_keeps_the_account(anyone):
    created = anyone.post("/accounts", {"kind": "guest"})
    guest = Client(created["token"])
    match = Match(guest, bots=["easy"])
    assert (created["kind"], guest.send("PATCH", "/me", {"email": "g@example.org"}).status) == ("guest", 400)
    guest.post("/me/registration", {"username": "zoe", "password": PASSWORD, "email": "zoe@example.org"})
    player = match.view(Client(sign_in().json["token"]))["players"][0]["user"]
    assert player == {"id": created["id"], "username": "zoe", "kind": "person"}
    assert guest.send("POST", "/me/registration", {"password": "taken over here"}).refusal == (409, "not_offered")


def test_a_programs_account_is_shown_as_a_program(anyone):
    account(kind="program")
    assert anyone.get("/users/zoe")["user"]["kind"] == "program"


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        *[("paul", other, 400) for other in ("раul", "pauI", "pau1", "ΡAUL", "pa\u034ful")],
        *[
            ("Bo", "Во", 400),
            ("modem", "rnodern", 400),
            ("bob", "b0b", 400),
            ("ΓΠΦ", "ГПФ", 400),
            ("bill", "bi\u0307ll", 400),
        ],
        *[("paul", "pául", 201), ("Анна", "anna", 201), ("Иван", "Ивана", 201)],
    ],
)
def test_a_name_that_only_looks_like_anothers_is_refused(anyone, first, second, status):
    account(first)
    assert anyone.send("POST", "/accounts", {"username": second, "password": PASSWORD}).status == status


def test_changing_the_password_signs_the_other_devices_out(db):
    phone, laptop = account(), Client(sign_in().json["token"])
    assert phone.send("POST", "/me/password", {"current_password": "no", "password": "a newer secret"}).status == 400
    phone.post("/me/password", {"current_password": PASSWORD, "password": "a newer secret"})
    assert [device.send("GET", "/me").status for device in (phone, laptop)] == [200, 401]
    assert (sign_in().status, sign_in(password="a newer secret").status) == (401, 201)


def test_a_device_can_be_revoked_by_its_owner_alone(ann):
    phone, laptop = account(), Client(sign_in(User_Agent="Laptop/1").json["token"])
    newest, oldest = phone.all("/me/devices")
    assert (newest["name"], newest["current"], oldest["current"]) == ("Laptop/1", False, True)
    assert [player.send("DELETE", f"/me/devices/{newest['id']}").status for player in (ann, phone)] == [404, 204]
    assert laptop.send("GET", "/me").status == 401


def test_a_mailed_link_signs_in_once_and_a_scanner_does_not_use_it_up(dee, anyone, client):
    assert [anyone.send("POST", "/tokens/links", {"email": to}).status for to in (dee.user.email, "no@b.org")] == [
        202
    ] * 2
    link = dee.inbox.one().link("signin")
    assert client.get(link).status_code == 200
    assert Client(anyone.post("/tokens/by-link", {"token": link})["token"]).get("/me")["username"] == "dee"
    assert anyone.send("POST", "/tokens/by-link", {"token": link}).status == 400


def test_an_export_has_ones_own_data_and_no_secret(ann, bo):
    match = rigged(ann, bo, hands="11111 66666")
    for player, text in ((ann, "mine"), (bo, "theirs")):
        player.post(f"{match.path}/chat", {"text": text})
    export = ann.get("/me/export")
    assert (export["games"][0]["game"], [said["text"] for said in export["chat"]]) == (match.view(ann), ["mine"])
    assert "6, 6, 6" not in json.dumps(export)


def test_deleting_resigns_games_and_leaves_no_trace_while_opponents_keep_theirs(clock, dee, bo, anyone, mailoutbox):
    zoe = account("zenobia", email="zenobia@example.org")
    User.objects.filter(username="zenobia").update(email_verified=True)
    finished, running, lobby = rigged(zoe, bo), rigged(zoe, bo, dee), Match(zoe, seats=3)
    finished.play("1x2 dudo resign")
    bo.post(f"{lobby.path}/join", Idempotency_Key="k")
    zoe.post(f"{lobby.path}/leave")
    asked = Match(dee, seats=2)
    dee.post(f"{asked.path}/invitations", {"email": "zenobia@example.org"})
    zoe.post(f"{running.path}/chat", {"text": "I am zenobia"})
    clock.run()
    assert zoe.send("POST", "/me/deletion", {"password": "no"}).status == 400
    assert zoe.send("POST", "/me/deletion", {"password": PASSWORD}).status == 204
    clock.run()
    assert (zoe.send("GET", "/me").status, [row for row in whole_database() if "zenobia" in row]) == (401, [])
    game = running.view(bo)
    assert (game["status"], game["players"][0]["out"], game["players"][0]["user"]) == ("active", "resigned", None)
    assert (len(lobby.view(bo)["players"]), asked.view()["held_seats"]) == (1, 0)
    assert replay(bo.get(f"{finished.path}/record")).as_json()["winner"] == finished.view(bo)["winner"]
    assert anyone.get("/users/bo")["rated_games"] == 1


def test_a_deletion_that_is_cut_off_finishes_by_itself(bo, monkeypatch):
    zoe = account()
    match = rigged(bo, zoe)
    with monkeypatch.context() as cut_off:
        cut_off.setattr(deletion, "_finish", lambda user, attempts: None)
        zoe.post("/me/deletion", {"password": PASSWORD})
    assert (sign_in().status, match.view()["players"][1]["user"]) == (401, None)
    deletion.finish_pending_deletions()
    assert (match.view()["winner"], User.objects.count()) == (0, 1)


def test_with_no_password_a_guest_needs_only_its_token_and_others_a_mailed_link(dee, anyone, client):
    assert Client(anyone.post("/accounts", {"kind": "guest"})["token"]).send("POST", "/me/deletion").status == 204
    assert dee.send("POST", "/me/deletion").status == 202
    link = dee.inbox.one().link("delete")
    assert (client.get(link).status_code, User.objects.count()) == (200, 1)
    assert (client.post(link).status_code, User.objects.count()) == (200, 0)


def test_deleting_an_account_still_rates_the_winner(clock, bo, anyone):
    zoe = account()
    Match(bo, zoe)
    zoe.post("/me/deletion", {"password": PASSWORD})
    clock.run()
    assert anyone.get("/users/bo")["rating"] > 1000


def test_deletion_removes_the_user_from_a_stored_response_of_any_layout(ann, bo):
    ann_json = {"kind": "person", "rating": 1, "id": str(ann.user.pk), "username": 'a"nn'}
    bo_json = {"id": str(bo.user.pk), "username": "bo", "kind": "person"}
    body = json.dumps({"players": [{"user": ann_json}, {"user": bo_json}]}, indent=2).encode()
    IdempotencyKey.objects.create(user=bo.user, key="k", fingerprint="", status=200, body=body)
    assert ann.send("POST", "/me/deletion").status == 204
    assert json.loads(bytes(IdempotencyKey.objects.get().body)) == {"players": [{"user": None}, {"user": bo_json}]}


def test_an_account_that_is_being_deleted_is_in_no_list(clock, ann, bo):
    Match(ann, bo).play("resign")
    clock.run()
    ann.ok("PUT", "/me/blocks/bo")
    User.objects.filter(username="bo").update(leaving=True)
    assert [row["user"]["username"] for row in ann.all("/leaderboard")] == ["ann"]
    assert ann.all("/me/blocks") == ann.get("/me/export")["blocks"] == []
