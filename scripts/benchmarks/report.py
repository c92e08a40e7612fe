"""Benchmark results, as a table and as a plot."""

import math
import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TypeVar

import psutil
from tqdm import tqdm

Item = TypeVar("Item")

_CHARACTER_WIDTH = 7  # In the plot's font, the mean for a line of text is less.


class InvalidRun(Exception):
    """The server did something wrong, or a required program is missing, so the results would be meaningless."""


@dataclass(frozen=True)
class Figure:
    """One result. `most` or `least` is the target for `value`. With neither, it is only informative."""

    name: str
    measured: str
    value: float
    unit: str = "×"
    most: float | None = None
    least: float | None = None

    @property
    def relative_to_target(self) -> float | None:
        """Return the value relative to its target, such that 1 or less means that the target is met."""
        if self.least is not None:
            return self.least / self.value if self.value else math.inf
        return None if self.most is None else self.value / self.most

    @property
    def target(self) -> str:
        if self.least is not None:
            return f"≥ {self.least:g}{self.unit}"
        return "" if self.most is None else f"≤ {self.most:g}{self.unit}"

    @property
    def result(self) -> str:
        return f"{self.value:,.{2 if abs(self.value) < 10 else 0}f}{self.unit}"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise InvalidRun(fault)


def percentile(times: Sequence[float], part: float) -> float:
    return sorted(times)[math.ceil(part / 100 * len(times)) - 1]


def ms(times: Sequence[float], part: float = 50) -> str:
    return f"{1000 * percentile(times, part):.2f} ms"


def ratio(name: str, ours: Sequence[float], beside: Sequence[float], most: float | None, part: float = 50) -> Figure:
    value = percentile(ours, part) / percentile(beside, part)
    return Figure(name, f"{ms(ours, part)} against {ms(beside, part)}", value, most=most)


def progress(items: Iterable[Item], what: str) -> Iterable[Item]:
    return tqdm(items, desc=what, mininterval=1, ncols=100)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    return f"{cores}, {psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}"


def table(figures: Sequence[Figure]) -> str:
    rows = [("case", "measured", "result", "target", ""), ("---",) * 5]
    for figure in figures:
        verdict = "" if figure.relative_to_target is None else "met" if figure.relative_to_target <= 1 else "**missed**"
        rows.append((figure.name, figure.measured, figure.result, figure.target, verdict))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def plot(figures: Sequence[Figure]) -> str:
    """Return an SVG with one bar for each figure that has a target."""
    bars = [(figure, min(share, 4)) for figure in figures if (share := figure.relative_to_target) is not None]
    left = 20 + _CHARACTER_WIDTH * max((len(figure.name) for figure, _ in bars), default=0)
    width, top, step = 330, 46, 24
    right = left + width + 170
    scale, bottom = width / max([1.2, *(share for _, share in bars)]), top + step * len(bars)
    parts = [f'<rect width="{right}" height="{bottom + 12}" fill="#fff"/>']
    for row, (figure, share) in enumerate(bars):
        y, colour = top + step * row, "#17806a" if share <= 1 else "#b5442e"
        parts += [
            f'<text x="{left - 10}" y="{y + 13}" text-anchor="end">{escape(figure.name)}</text>',
            f'<rect x="{left}" y="{y}" width="{max(share * scale, 1):.0f}" height="17" fill="{colour}"/>',
            f'<text x="{left + width + 12}" y="{y + 13}">{figure.result} ({figure.target})</text>',
        ]
    parts += [
        f'<path d="M{left + scale:.0f} {top - 14}V{bottom}" stroke="#222" stroke-dasharray="4 3"/>',
        f'<text x="{left + scale:.0f}" y="{top - 20}" text-anchor="middle">the target; a shorter bar is better</text>',
    ]
    frame = f'viewBox="0 0 {right} {bottom + 12}" font-family="sans-serif" font-size="13" fill="#222"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
