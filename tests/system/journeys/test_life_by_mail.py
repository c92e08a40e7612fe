"""Three players who never use HTTP, through a real Postfix and Dovecot."""

import re

from tests.support.mail import new_mail
from tests.support.postfix import MAIL_DOMAIN, PLAYERS_DOMAIN
from tests.support.system import eventually


def headed(start):
    return lambda mail: mail.headline.startswith(start)


def play_out(players, seen):
    """Everyone calls when they can, and else bids as the mail suggests. Returns each player's last mail."""
    last = {}

    def answer_new_mail():
        for player in players:
            for mail in player.new():
                seen.append(mail)
                if mail.headline == "It is your turn":
                    move = "Liar!" if "“doodoo”" in mail.text else re.search("“(.x.)”", mail.text)[1]
                    player.send(mail.reply(f"Hi all,\n\n{move}\nsay {player.name} was here\n\nCheers,\n{player.name}"))
                elif "Places:" in mail.text:
                    last[player.name] = mail
        return len(last) == len(players)

    eventually(answer_new_mail, 180)
    return last


def test_three_players_start_a_game_chat_play_it_out_and_have_a_rematch(postfix, tmp_path):
    players = ann, bo, cy = [postfix.mailbox(name) for name in ("ann", "bo", "cy")]
    typo, seen = f"dee@{PLAYERS_DOMAIN}", []
    with postfix.system(tmp_path / "data"):
        ann.send(
            new_mail(
                ann.address, f"perudo@{MAIL_DOMAIN}", f"New game with {bo.address}, {typo} and {cy.address}, 1 die"
            )
        )
        ann.send(ann.wait(headed("Please confirm")).reply("yes"))
        ann.wait(headed("Your game is set up"))
        assert f"The invitation to {typo} could not" in ann.wait(headed("An invitation could not be delivered")).text
        for player in (bo, cy):
            player.send(player.wait(headed("ann invites you")).reply("Accept, thanks!"))
            player.wait(headed("You have a seat"))
        ann.send(ann.wait(headed("Everyone has answered")).reply("start"))
        results = play_out(players, seen)

        ann.send(results["ann"].reply("rematch"))
        bo.send(bo.wait(headed("ann offers you a rematch")).reply("yes"))
        cy.send(results["cy"].reply("Rematch!"))
        rematch = play_out(players, seen)

    for games_last_mails in (results, rematch):
        assert [mail.headline for mail in games_last_mails.values()].count("You won!") == 1
    assert results["ann"].headers["References"] != rematch["ann"].headers["References"]
    said = {line for mail in seen for line in re.findall(r"(\w+) said: “(.*)”", mail.text)}
    assert len(said) >= 2
    assert all(text == f"{name} was here" for name, text in said)
    assert not [mail.text for mail in seen if mail.headline.startswith(("Nothing", "Did you", "You ran out"))]
