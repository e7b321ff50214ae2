"""Observations that a statistical check returns, judged by exact binomial bounds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from evoproof.errors import InputError

CONFIDENCE = 0.99
"""Of each one-sided bound that speaks for a claim. To speak against one takes the step's false-alarm rate."""
DEFAULT_MARGIN = 0.1

Support = Literal["excluded", "too few trials", "compatible", "confirmed"]


class Assessment(NamedTuple):
    """What the data say of a claim, and a sentence that says why."""

    support: Support
    sentence: str


def binomial_interval(successes: int, trials: int, *, confidence: float = 0.95) -> tuple[float, float]:
    """The exact (Clopper-Pearson) two-sided interval for a probability."""
    if not 0 < confidence < 1:
        raise InputError(f"a confidence lies strictly between 0 and 1, not at {confidence}")
    return _interval(successes, trials, 1 - confidence)


def _interval(successes: int, trials: int, risk: float) -> tuple[float, float]:
    from scipy.special import betainccinv, betaincinv

    if trials < 1 or not 0 <= successes <= trials:
        raise InputError(
            f"{successes} successes in {trials} trials: give 0 <= successes <= trials, 1 <= trials"
        )
    failures = trials - successes
    low = float(betaincinv(successes, failures + 1, risk / 2)) if successes else 0.0
    high = float(betainccinv(successes + 1, failures, risk / 2)) if failures else 1.0
    return low, high


@dataclass(frozen=True)
class Frequency:
    """An event seen `successes` times in independent `trials`, and what is claimed of its probability.

    The data must rule out a probability that misses the claim by more than `margin`.
    """

    event: str
    successes: int
    trials: int
    _: KW_ONLY
    at_least: float | Fraction | None = None
    at_most: float | Fraction | None = None
    margin: float | None = None

    def __post_init__(self) -> None:
        bounds = [bound for bound in (self.at_least, self.at_most) if bound is not None]
        if not bounds or not all(0 <= bound <= 1 for bound in bounds):
            raise InputError(f"frequency of {self.event!r}: give at_least or at_most, between 0 and 1")
        if self.margin is not None and not 0 <= self.margin < 1:
            raise InputError(f"frequency of {self.event!r}: give a margin from 0 up to 1, such as 0.05")

    def judge(self, false_alarm: float) -> Assessment:
        least = 0 if self.at_least is None else self.at_least
        most = 1 if self.at_most is None else self.at_most
        seen = f"{self.event}: {self.successes:,} of {self.trials:,} trials"
        claimed = f"a probability of {self._claimed()}"
        lowest, highest = _interval(self.successes, self.trials, false_alarm)
        if highest < least or most < lowest:
            interval = f"[{lowest:.4g}, {highest:.4g}]"
            return Assessment("excluded", f"{seen}; the interval {interval} excludes {claimed}")
        low, high = _interval(self.successes, self.trials, 2 * (1 - CONFIDENCE))
        if least <= low and high <= most:
            return Assessment("confirmed", f"{seen}; this confirms {claimed}")
        # Only the false-alarm rate speaks against a claim, so a bound that would is taken at that rate.
        low, high = lowest if most < low else low, highest if high < least else high
        sides = [f"below {low:.3g}"] * bool(least > 0) + [f"above {high:.3g}"] * bool(most < 1)
        detected = f"rules out only a probability {' or '.join(sides)}"
        # However rare an event is claimed to be, a run that never sees it must not pass.
        margins = (min(DEFAULT_MARGIN, room / 2) for room in (least, 1 - most))
        below, above = margins if self.margin is None else (self.margin, self.margin)
        if low < least - below or high > most + above:
            return Assessment("too few trials", f"{seen}, too few to test {claimed}: this {detected}")
        return Assessment("compatible", f"{seen}; this allows {claimed}, and {detected}")

    def _claimed(self) -> str:
        bounds = [("at least", self.at_least), ("at most", self.at_most)]
        return " and ".join(
            f"{words} {bound:.4g}" if isinstance(bound, float) else f"{words} {bound}"
            for words, bound in ([("exactly", self.at_least)] if self.at_least == self.at_most else bounds)
            if bound is not None
        )


@dataclass(frozen=True)
class PValue:
    """The p-value of any other test whose null hypothesis is the claim."""

    hypothesis: str
    value: float

    def __post_init__(self) -> None:
        if not 0 <= self.value <= 1:
            raise InputError(f"p-value of {self.hypothesis!r}: {self.value} is not between 0 and 1")

    def judge(self, false_alarm: float) -> Assessment:
        seen = f"{self.hypothesis}: p = {self.value:.3g}"
        if self.value <= false_alarm:
            return Assessment("excluded", f"{seen}, rejected")
        return Assessment("compatible", f"{seen}, not rejected; what it could have detected is not known")


Observation = Frequency | PValue


def pooled(observations: Iterable[Observation]) -> list[Observation]:
    """Frequencies of one event under one claim, added up. They then speak of its mean probability.

    Unequal probabilities make the count no more variable than a binomial one, so the bounds still hold.
    """
    groups: defaultdict[Frequency, list[Frequency]] = defaultdict(list)
    others: list[Observation] = []
    for each in observations:
        if isinstance(each, Frequency):
            groups[replace(each, successes=0, trials=0)].append(each)
        else:
            others.append(each)
    sums = (
        replace(key, successes=sum(f.successes for f in group), trials=sum(f.trials for f in group))
        for key, group in groups.items()
    )
    return [*sums, *others]
