"""`perudo play`, as a person uses it."""

import re
import signal
import subprocess

import pytest

from tests.support.client import PASSWORD
from tests.support.system import PERUDO, eventually, free_port, operators_environment, perudo


class Terminal:
    def __init__(self, folder, *arguments):
        self.log, self._read = folder / "screen.txt", 0
        environment = operators_environment(XDG_CONFIG_HOME=str(folder))
        with self.log.open("w") as log:
            command = [*PERUDO, "play", *arguments]
            self.process = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=log, stderr=log)

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def see(self, pattern):
        """Wait for `pattern` in the output that follows the previous match."""
        found = eventually(lambda: re.compile(pattern).search(self.log.read_text(), self._read))
        self._read = found.end()
        return found

    def leave(self):
        self.process.stdin.close()
        return self.process.wait(40)


@pytest.fixture
def play(system, tmp_path):
    terminals = []

    def play(*arguments):
        terminals.append(Terminal(tmp_path, system.url, *arguments))
        return terminals[-1]

    yield play
    for terminal in terminals:
        terminal.process.kill()
        terminal.leave()
    screen = terminals[-1].log.read_text()
    print(screen)
    assert "Traceback" not in screen
    assert "\x1b" not in screen


def test_a_newcomer_plays_a_whole_game(play):
    terminal = play("--bots", "easy", "--dice", "2")
    terminal.see("a guest")
    offer = r"Your turn.*\n  (?:Bid at least: (\S+)|You may call: (dudo))|(You|Easy bot 1) won the game"
    while not (seen := terminal.see(offer))[3]:
        terminal.type(seen[1] or seen[2])
    terminal.type("")
    terminal.see("You have no open games")
    assert terminal.leave() == 0

    screen = terminal.log.read_text()
    reveals = re.findall(r"called \w+ on .*\n((?:  .*\n)+)(\d) di", screen)
    assert len(reveals) == len(re.findall(r"^Round \d", screen, re.MULTILINE)) >= 2
    assert all(hands.count("[") == int(count) for hands, count in reveals)


def test_with_no_options_a_newcomer_gets_a_game_and_finds_it_again_after_ctrl_c(play):
    first = play()
    name = first.see(r"You are (\S+), a guest")[1]
    first.see(r"Your dice: \d \d \d \d \d\n")
    first.process.send_signal(signal.SIGINT)
    first.see("Open games stay")
    assert first.process.wait(40) == 130

    second = play()
    second.see(f"You are {name},")
    second.see("1  with Easy bot 1, Normal bot 2")
    second.type("1")
    second.see(r"Round \d")
    assert second.leave() == 0


def test_friends_meet_by_code_chat_and_resign(play, system):
    host, friend = system.player(), system.player()
    terminal = play("--user", host.get("/me")["username"], "--friends", "1")
    terminal.type(PASSWORD)
    code = terminal.see(r"--join=(\S+)\n")[1]
    game = f"/games/{friend.post(f'/invitations/{code}/accept')['id']}"
    terminal.see("Your dice: " + " ".join(map(str, host.get(game)["you"]["hand"])))

    friend.post(f"{game}/chat", {"text": "good luck"})
    terminal.see(rf"\| {friend.get('/me')['username']}: good luck")
    for line, answer in [
        ("say And You", "And You"),
        ("3x", "not a move"),
        ("1x7", "face"),
        ("resign", "y/N"),
        ("", "play on"),
    ]:
        terminal.type(line)
        terminal.see(answer)
    assert [message["text"] for message in friend.all(f"{game}/chat")] == ["good luck", "And You"]
    assert friend.get(game)["status"] == "active"

    terminal.type("resign\ny")
    terminal.see("You resigned")
    assert friend.get(game)["winner"] == 1


def test_a_newcomer_with_a_code_joins_that_game(play, system):
    host = system.player()
    game = host.post("/games")
    terminal = play(f"--join={game['join_code']}")
    name = terminal.see(r"You are (\S+), a guest")[1]
    terminal.see("Round 1")
    assert terminal.leave() == 0
    game = host.get(f"/games/{game['id']}")
    assert (game["status"], game["players"][1]["user"]["username"]) == ("active", name)


def test_with_no_server_the_client_says_how_to_start_one(tmp_path):
    port = free_port()
    done = perudo("play", f"http://127.0.0.1:{port}", stdin="", XDG_CONFIG_HOME=str(tmp_path))
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"`perudo up --port {port}`" in line


def test_an_invited_player_calls_out_of_turn_after_bids_that_left_their_choices_the_same(play, system):
    players = [system.player() for _ in range(4)]
    names = [player.get("/me")["username"] for player in players]
    game = players[0].post("/games", {"seats": 4})
    path = f"/games/{game['id']}"
    for player in players[1:]:
        opener = (player.post(f"/invitations/{game['join_code']}/accept")["round"] or {}).get("to_move")
    last = (opener + 3) % 4
    players[opener].post(f"/games/{players[opener].post('/games')['id']}/invitations", {"username": names[last]})

    terminal = play("--user", names[last])
    terminal.type(f"{PASSWORD}\n1")
    terminal.see(f"{names[opener]} invites you")
    terminal.see("Your dice")
    for turn in range(2):
        players[(opener + turn) % 4].post(
            f"{path}/moves", {"turn": turn, "type": "bid", "quantity": 1, "face": turn + 2}
        )
        terminal.see(f"Waiting for {names[(opener + turn + 1) % 4]}. You may call: calza")
    terminal.type("jonti")
    terminal.see("You called calza on 1×3")
    assert players[0].get(path)["last_round"]["caller"] == last
