"""An equilibrium of a one-die game, by discounted counterfactual regret minimisation with perfect recall."""

from dataclasses import dataclass
from operator import mul

from games.bots.endgame.best_response import ALWAYS_DOUBT, bounds
from games.bots.endgame.tree import Position, Showdown, Strategy, Vector, build, extend, payoffs
from games.bots.endgame.variants import Variant

# An exact calza leaves its caller to open with two dice against one. That game is not solved: this is an estimate of
# its value at ±1 a game.
TWO_AGAINST_ONE = 0.6
TOLERANCE = 0.002
SWEEPS_BETWEEN_CHECKS = 20
MAX_SWEEPS = 20_000
GRAIN = 1000  # Chances are rounded to thousandths.
NEGLIGIBLE = 0.005  # A move rarer than this is dropped, and with it all that follows from it.


@dataclass(frozen=True, slots=True)
class Solution:
    strategy: Strategy
    calza_worth: float


class _Node:
    """The regrets and strategies of one history. Each table has a row for each die and a column for each move."""

    def __init__(self, moves: int) -> None:
        self.visits = 0
        self.regrets = [[0.0] * moves for _ in range(6)]
        self.played = [[0.0] * moves for _ in range(6)]
        self.mix = [[1 / moves] * moves for _ in range(6)]

    def learn(self, values: list[Vector]) -> Vector:
        """Take each move's worth by die, update the mix, and return the worth of the old mix."""
        self.visits += 1
        kept = 1 - 1 / (self.visits**1.5 + 1)
        expected = []
        for die, by_move in enumerate(zip(*values, strict=True)):
            mean = sum(map(mul, self.mix[die], by_move))
            pairs = zip(self.regrets[die], by_move, strict=True)
            regrets = self.regrets[die] = [old * (kept if old > 0 else 0.5) + value - mean for old, value in pairs]
            positive = [regret if regret > 0 else 0.0 for regret in regrets]
            if total := sum(positive):
                self.mix[die] = [part / total for part in positive]
            expected.append(mean)
        return expected

    def record(self, reach: Vector, weight: float) -> None:
        for die, here in enumerate(reach):
            if here:
                played = zip(self.played[die], self.mix[die], strict=True)
                self.played[die] = [old + weight * here * now for old, now in played]


class _Solver:
    def __init__(self, root: Position, calza_worth: float) -> None:
        self.root = root
        self.calza_worth = calza_worth
        self.nodes: dict[str, _Node] = {}

    def sweep(self, position: Position, history: str, seat: int, reach: Vector, weight: float) -> Vector:
        """Improve `seat`'s play below a position, which the other player reaches with the chances `reach`."""
        node = self.nodes.get(history) or self.nodes.setdefault(history, _Node(len(position.moves)))
        own_turn = position.seat == seat
        values = []
        for (move, after), chances in zip(position.moves.items(), zip(*node.mix, strict=True), strict=True):
            onward = reach if own_turn else list(map(mul, reach, chances))
            if not any(onward):
                continue
            if isinstance(after, Showdown):
                values.append(payoffs(after, self.calza_worth, onward, as_caller=own_turn))
            else:
                values.append(self.sweep(after, extend(history, move), seat, onward, weight))
        if own_turn:
            return node.learn(values)
        node.record(reach, weight)
        return [sum(by_move) for by_move in zip(*values, strict=True)]

    def average(self) -> Strategy:
        """Return the average play, rounded, for the histories that it can itself lead to."""
        strategy: Strategy = {}
        for seat in (0, 1):
            self._collect(self.root, "", seat, [True] * 6, strategy)
        return strategy

    def _collect(self, position: Position, history: str, seat: int, dice: list[bool], strategy: Strategy) -> None:
        onward = dict.fromkeys(position.moves, dice)
        if position.seat == seat:
            played = self.nodes[history].played
            rows = [_rounded(row) if here else [0.0] * len(row) for row, here in zip(played, dice, strict=True)]
            columns = zip(position.moves, zip(*rows, strict=True), strict=True)
            mix = {move: list(column) for move, column in columns if any(column)}
            if mix.keys() != ALWAYS_DOUBT.keys():
                strategy[history] = mix
            onward = {move: [chance > 0 for chance in column] for move, column in mix.items()}
        for move, still in onward.items():
            if isinstance(after := position.moves[move], Position):
                self._collect(after, extend(history, move), seat, still, strategy)


def solve(variant: Variant, tolerance: float = TOLERANCE) -> Solution:
    """Return a strategy whose exploitability, once rounded for the tables, is under `tolerance`."""
    solver = _Solver(build(variant), 0.0 if variant.replay else TWO_AGAINST_ONE)
    for sweep in range(1, MAX_SWEEPS + 1):
        for seat in (0, 1):
            solver.sweep(solver.root, "", seat, [1.0] * 6, float(sweep) ** 3)
        if sweep % SWEEPS_BETWEEN_CHECKS:
            continue
        strategy = solver.average()
        found = bounds(solver.root, strategy, solver.calza_worth)
        drift = found.value - solver.calza_worth if variant.replay else 0.0  # A replay has the game's own value.
        if found.exploitability < tolerance and abs(drift) < tolerance:
            return Solution(strategy, solver.calza_worth)
        solver.calza_worth = round(solver.calza_worth + drift, 4)
    raise ArithmeticError(f"No equilibrium of '{variant.name}' to within {tolerance} after {MAX_SWEEPS} sweeps.")


def _rounded(played: list[float]) -> list[float]:
    least = NEGLIGIBLE * sum(played)
    kept = [part if part >= least else 0.0 for part in played]
    grains = [round(GRAIN * part / sum(kept)) for part in kept]
    grains[grains.index(max(grains))] += GRAIN - sum(grains)
    return [part / GRAIN for part in grains]
