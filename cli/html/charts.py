"""Where a chart's marks go, in percent of its area, so that text keeps its size at any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10

from cuebook.lexicon.matching.rates import Rate

# A place along an axis, and its label.
Tick = tuple[float, str]

_MOST_LABELS = 8
_MOST_STEPS = 6


@dataclass(frozen=True)
class Score:
    """A rate with its interval, which runs from `top` to `bottom`."""

    x: float
    y: float
    top: float
    bottom: float
    name: str
    rate: Rate


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    index: int


@dataclass(frozen=True)
class Chart:
    """`level` is the height of a line to judge the marks by."""

    across: Sequence[Tick]
    up: Sequence[Tick]
    level: float | None
    scores: Sequence[Score] = ()
    dots: Sequence[Dot] = ()

    @property
    def segments(self) -> list[tuple[Score, Score]]:
        return list(pairwise(self.scores))


def score_chart(rates: Sequence[tuple[str, Rate | None]], baseline: float | None) -> Chart:
    """Named rates at even steps. One that is None leaves its place empty."""
    ends = [end for _, rate in rates if rate for end in (rate.low, rate.high)]
    scale = _Scale.around([*ends, *([] if baseline is None else [baseline])])
    places = [round(100 * (i + 0.5) / len(rates), 2) for i in range(len(rates))]
    scores = [
        Score(
            x=x,
            y=scale.height(rate.value),
            top=scale.height(rate.high),
            bottom=scale.height(rate.low),
            name=n,
            rate=rate,
        )
        for x, (n, rate) in zip(places, rates, strict=True)
        if rate
    ]
    ticks = [(x, name) for x, (name, _) in zip(places, rates, strict=True)]
    across = ticks[:: -ceil(len(ticks) / _MOST_LABELS)][::-1]
    return Chart(across, scale.ticks, None if baseline is None else scale.height(baseline), scores)


def scatter_chart(points: Sequence[tuple[int, int, float]], level: float | None) -> Chart:
    """Each point is an index, a count of at least 1, set on a log scale, and a rate."""
    scale = _Scale(0, 100, 25)
    most = max([10, *(count for _, count, _ in points)])

    def place(count: int) -> float:
        return round(3 + 94 * log10(count) / log10(most), 2)

    across = [(place(10**power), f"{10**power:,}") for power in range(floor(log10(most)) + 1)]
    dots = [Dot(place(count), scale.height(rate), index) for index, count, rate in points]
    return Chart(across, scale.ticks, None if level is None else scale.height(level), dots=dots)


@dataclass(frozen=True)
class _Scale:
    """An upright axis, in whole percent."""

    low: int
    high: int
    step: int

    @classmethod
    def around(cls, rates: Sequence[float]) -> "_Scale":
        low, high = 100 * min(rates, default=0), 100 * max(rates, default=1)
        step = next(step for step in (1, 2, 5, 10, 20) if high - low <= step * _MOST_STEPS)
        start = min(floor(low / step) * step, 100 - step)
        return cls(start, max(ceil(high / step) * step, start + step), step)

    def height(self, rate: float) -> float:
        return round(100 * (self.high - 100 * rate) / (self.high - self.low), 2)

    @property
    def ticks(self) -> list[Tick]:
        return [(self.height(n / 100), str(n)) for n in range(self.low, self.high + 1, self.step)]
