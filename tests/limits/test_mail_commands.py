"""Limits on what can be asked for by mail."""

from games.models import ChatMessage, Game
from perudo_api.outbox.models import Notification
from tests.limits.table import row
from tests.support.mail import Inbox
from tests.support.match import DAY, rigged


@row("Answers to one address for mail to the public address", "most, seconds")
def test_answers_to_one_address(clock, mailoutbox, most, seconds):
    for number in range(most + 1):  # A tag does not make it another address.
        Inbox(f"zoe+{number}@example.org", clock, mailoutbox).write("help")
    clock.run(seconds - 1)
    assert sorted("last answer today" in mail.body for mail in mailoutbox) == [False] * (most - 1) + [True]
    zoe = Inbox("zoe@example.org", clock, mailoutbox)
    zoe.write("help")
    clock.skip(1)
    zoe.write("help")
    assert len(zoe.new()) == 1


@row("Such answers to all addresses that have no account", "most, seconds, unclear")
def test_answers_to_strangers(clock, mailoutbox, dee, most, seconds, unclear):
    def answered(name, words):
        before = Notification.objects.count()
        Inbox(f"{name}@example.org", clock, mailoutbox).write(words)
        return Notification.objects.count() - before

    def earlier(count):
        rows = (Notification(kind="answer", data={"public": True}, created_at=clock.now) for _ in range(count))
        Notification.objects.bulk_create(rows)

    earlier(unclear - 1)
    assert [answered(name, "Buy now") for name in "ab"] == [1, 0]
    earlier(most - unclear - 1)
    assert [answered(name, "new game with dee") for name in "cd"] == [1, 0]
    assert answered("dee", "games") == 1
    clock.skip(seconds)
    assert answered("e", "Buy now") == 1


@row("Life of a question that is not about a move or orders")
def test_a_question(clock, dee, most):
    questions = [dee.inbox.write(words) or dee.inbox.one() for words in ("name Dora", "name Dina")]
    clock.skip(most)
    assert dee.inbox.ask(questions[0], "yes").headline == "Your name is changed"
    clock.skip(1)
    assert "more than 3 days old" in dee.inbox.ask(questions[1], "yes").text
    assert dee.get("/me")["username"] == "Dora"


@row("Chat messages in one mail")
def test_chat_in_a_mail(clock, dee, ann, most):
    match = rigged(ann, dee)
    messages = (
        ChatMessage(game_id=match.id, number=n + 1, user=ann.user, text=f"m{n}", at=clock.now) for n in range(most + 1)
    )
    Game.objects.update(chat_count=len(ChatMessage.objects.bulk_create(messages)))
    match.play("1x2")
    text = dee.inbox.one().text
    assert (text.count("ann said"), "“m0”" in text, "Earlier messages" in text) == (most, False, True)


@row("Games in a digest or a list of games", "positions, most")
def test_games_in_a_mail(clock, dee, ann, positions, most):
    dee.ok("PATCH", "/me", {"digest_at": "13:00"})
    for number in range(positions + 1):
        rigged(dee, ann, name=f"table-{number}-", clock={"turn_seconds": 3 * DAY})
    clock.run()
    clock.run(3600)
    digests = dee.inbox.new()
    assert [(mail.headline, mail.text.count("Your dice")) for mail in digests] == [("Your daily digest", positions)] * 2
    assert all(any(f"table-{number}-" in mail.text for mail in digests) for number in range(positions + 1))
    for _ in range(most - positions):
        dee.post("/games")
    listed = dee.inbox.ask(digests[0], "games")
    assert (listed.text.count("Your dice"), f"\n{most}. game" in listed.text) == (positions, True)
    assert "1 more game is not listed" in listed.text
    assert len(listed.html.encode()) < 100_000


@row("Other addresses of a user")
def test_other_addresses(dee, most):
    statuses = [dee.send("POST", "/me/addresses", {"email": f"d{n}@example.net"}).status for n in range(most + 1)]
    assert (statuses, len(dee.all("/me/addresses"))) == ([201] * most + [400], most)


@row("Mails that ask to confirm another address, for a user", "most, seconds")
def test_confirmation_mails(clock, dee, most, seconds):
    def ask(number):
        return dee.send("POST", "/me/addresses", {"email": f"d{number % 3}@example.net"}).status

    assert [ask(number) for number in range(most + 1)] == [201] * most + [429]
    clock.skip(seconds)
    assert ask(0) == 201
