"""Observations that a statistical check returns, judged by exact binomial bounds."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction

from evoproof.errors import InputError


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
    """An event seen `successes` times in independent `trials`, and what is claimed of its probability."""

    event: str
    successes: int
    trials: int
    _: KW_ONLY
    at_least: float | Fraction | None = None
    at_most: float | Fraction | None = None

    def __post_init__(self) -> None:
        bounds = [bound for bound in (self.at_least, self.at_most) if bound is not None]
        if not bounds or not all(0 <= bound <= 1 for bound in bounds):
            raise InputError(f"frequency of {self.event!r}: give at_least or at_most, between 0 and 1")

    def judge(self, false_alarm: float) -> tuple[bool, str]:
        """Whether the data are compatible with the claim, and a sentence that says why."""
        low, high = _interval(self.successes, self.trials, false_alarm)
        least = 0 if self.at_least is None else self.at_least
        most = 1 if self.at_most is None else self.at_most
        compatible = least <= high and low <= most
        relation = "confirms" if least <= low and high <= most else "allows" if compatible else "excludes"
        bounds = (
            [("exactly", least)]
            if least == most
            else [("at least", self.at_least), ("at most", self.at_most)]
        )
        claimed = " and ".join(
            f"{words} {bound:.4g}" if isinstance(bound, float) else f"{words} {bound}"
            for words, bound in bounds
            if bound is not None
        )
        return compatible, (
            f"{self.event}: {self.successes:,} of {self.trials:,} trials; "
            f"the interval [{low:.4g}, {high:.4g}] {relation} a probability of {claimed}"
        )


@dataclass(frozen=True)
class PValue:
    """The p-value of any other test whose null hypothesis is the claim."""

    hypothesis: str
    value: float

    def __post_init__(self) -> None:
        if not 0 <= self.value <= 1:
            raise InputError(f"p-value of {self.hypothesis!r}: {self.value} is not between 0 and 1")

    def judge(self, false_alarm: float) -> tuple[bool, str]:
        """Whether the data are compatible with the claim, and a sentence that says why."""
        compatible = bool(self.value > false_alarm)
        return (
            compatible,
            f"{self.hypothesis}: p = {self.value:.3g}, {'not rejected' if compatible else 'rejected'}",
        )


Observation = Frequency | PValue
