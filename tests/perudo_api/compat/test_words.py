"""Sentences by their dotted keys, and the functions that take `say`."""

from datetime import UTC, datetime

import pytest
from django.utils import translation

from accounts.models import User
from games.mail.compose.position import GameDescription
from games.models import Game, Invitation
from games.play.state import load_states
from perudo_api.common.languages import LANGUAGES
from perudo_api.compat import words as old
from tests.support.match import Match, rigged


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_released_key_is_lost(language):
    assert [len(old.catalogue(package, language)) for package in ("accounts", "games.letters")] == [50, 175]


def test_sentences_by_key():
    english, russian = old.words("en"), old.words("ru")
    assert [english("time.days", count=count) for count in (1, 21)] == ["1 day", "21 days"]
    assert [russian("time.days", count=count) for count in (21, 3, 11)] == ["21 день", "3 дня", "11 дней"]
    assert (english("orders.min", value=3), russian("orders.min", value=3)) == ("3 or more", "не меньше 3")
    assert ("done.help" in russian, "done.empty" in russian, "signin.title" in russian) == (True, False, False)
    assert russian.moment(datetime(2027, 1, 5, 12, tzinfo=UTC), "Europe/Moscow") == "вторник, 5 января, 15:00 (Moscow)"


def test_another_package_keeps_its_own_toml_files(tmp_path, monkeypatch):
    (tmp_path / "own_words/words").mkdir(parents=True)
    (tmp_path / "own_words/words/en.toml").write_text('[greeting]\nhello = "Hello, {name}"')
    monkeypatch.syspath_prepend(tmp_path)
    assert old.Words("own_words", "en")("greeting.hello", name="Ann") == "Hello, Ann"


def test_functions_take_their_language_from_say(ann):
    match, say = Match(ann, seats=2), old.words("ru")
    ann.post(f"{match.path}/invitations", {"email": "stranger@example.org"})
    game = Game.objects.get()
    email = old.letter(game, say, [old.table_button(game, say)], reply_to="play@example.org")
    assert old.title(game, say) == old.alert(game, say, "").title == email.subject == f"Perudo: игра {game.pk.hex[:6]}"
    assert (email.language, email.parts[1].links[0][0]) == ("ru", "Открыть стол в браузере")
    assert old.how_to_answer(Invitation.objects.get(), say, "")[0].lines == [say("invitation.how")]


def test_a_telling_is_in_its_users_language(dee, ann, bo):
    dee.ok("PATCH", "/me", {"language": "ru"})
    rigged(dee, ann, bo).play("resign", ann)
    [state], user = load_states(list(Game.objects.all())), User.objects.get(username="dee")

    def parts(described):
        return described.subject, described.position(""), described.reveal(), described.standings()

    with translation.override("ru"):
        expected = parts(GameDescription(state, user))
    telling = old.Telling(state, user)
    assert parts(telling) == expected
    assert (telling.name(0, mark=True), telling.say("headline.turn")) == ("dee (вы)", "Ваш ход")


def test_a_page_by_keys(rf):
    request = rf.get("/", headers={"Accept-Language": "ru"})
    response = old.page(request, None, "link.title", "link.dead", 404, to="/signin", link="link.again")
    assert response.status_code == 404
    for part in ("<h1>Ссылка не работает</h1>", "<p>Она неполная", 'href="/signin">Войти или запросить ссылку</a>'):
        assert part in response.text
