"""A plot of both sides of a refuted comparison, as one name moves around the counterexample."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from evoproof.audit.evidence import Plot, Series
from evoproof.audit.outcome import Outcome
from evoproof.kernel.numeric import NoValue, Point, truth, value
from evoproof.language import Claim, Sort, Term, links, parse_term
from evoproof.language.claim import stated_parts
from evoproof.language.operators import RELATIONS
from evoproof.language.parser import Scope
from evoproof.language.terms import INFINITY
from evoproof.language.types import INT, REAL
from evoproof.report import wording

PRECISION = 256
MOST_TERMS = 2_000
MOST_NAMES = 6
LONGEST_LABEL = 60
HALF_WIDTH = 60  # points on each side of the counterexample
RADII = [fmpq(1), fmpq(4), fmpq(1, 4), *(fmpq(1, 10**digits) for digits in (1, 2, 3, 4, 6, 8))]


@dataclass(frozen=True)
class Failing:
    """A claim about numbers, and a point where it is false. Unless `is_wanted`, a dull plot is left out."""

    claim: Claim
    witness: Mapping[str, str]
    is_wanted: bool = False


def failing(outcome: Outcome, *, is_wanted: bool = False) -> Failing | None:
    """What to plot for this outcome, if anything. This test is cheap; the plot itself is not."""
    claim, judgement = outcome.claim, outcome.judgement
    if not (claim and judgement and judgement.witness and judgement.reason == "false"):
        return None
    scalar = not claim.limit and {*claim.types.values()} <= {INT, REAL}
    has_sides = scalar and claim.show.free and _comparisons(claim.show)
    return Failing(claim, judgement.witness, is_wanted) if has_sides else None


def _comparisons(formula: Term) -> list[Term]:
    return [link for part in stated_parts(formula) for link in links(part) if link.op in RELATIONS]


class _Sample(NamedTuple):
    x: Any
    left: arb
    right: arb
    holds: bool


class _Sweep(NamedTuple):
    name: Term
    samples: list[_Sample]
    logarithmic: bool

    @property
    def merit(self) -> float:
        """Best is a view in which the claim fails at a third of the points."""
        share = sum(not sample.holds for sample in self.samples) / len(self.samples)
        return -1.0 if share == 1 else -abs(share - 1 / 3)

    @property
    def is_telling(self) -> bool:
        """Whether it shows where failing begins, which the counterexample alone does not."""
        failures = sum(not sample.holds for sample in self.samples)
        return 1 < failures < len(self.samples) - 1


def plot_of_sides(failure: Failing) -> Plot | None:
    claim = failure.claim
    with suppress(NoValue, OverflowError), ctx.workprec(PRECISION):
        texts = {name: failure.witness[name.value] for name in claim.names}
        point = {name: value(parse_term(text, Scope({})), {}) for name, text in texts.items()}
        point[INFINITY] = MOST_TERMS
        link = next((link for link in _comparisons(claim.show) if not truth(link, dict(point))), None)
        sweeps = [*_sweeps(claim, link, point)] if link else []
        sweeps = [sweep for sweep in sweeps if failure.is_wanted or sweep.is_telling]
        if link and sweeps:
            # Rounding lets an earlier, wider view win over a narrower one that is hardly better.
            return _plot(failure, link, point, max(sweeps, key=lambda sweep: round(6 * sweep.merit)))
    return None


def _sweeps(claim: Claim, link: Term, point: Point) -> Iterator[_Sweep]:
    for name in [name for name in claim.names if name in link.free][:MOST_NAMES]:
        for places, logarithmic in _views(name, point[name]):
            samples = [sample for x in places if (sample := _sample(claim, link, point | {name: x}, x))]
            if len(samples) > 2 and not all(sample.holds for sample in samples):
                yield _Sweep(name, samples, logarithmic)


def _views(name: Term, centre: Any) -> Iterator[tuple[Sequence[Any], bool]]:
    offsets = range(-HALF_WIDTH, HALF_WIDTH + 1)
    if name.sort is not Sort.INT:
        scale = abs(centre) if abs(centre) > 0 else 1
        yield from (([centre + scale * radius * k / HALF_WIDTH for k in offsets], False) for radius in RADII)
    elif centre > 1000:
        places = {int((centre * fmpq(11, 10) ** k).floor()) for k in offsets}
        yield [fmpq(place) for place in sorted(places)], True
    else:
        yield [centre + k for k in range(-12, 13)], False


def _sample(claim: Claim, link: Term, point: Point, x: Any) -> _Sample | None:
    with suppress(NoValue):
        if all(truth(formula, point) for formula in claim.assume):
            left, right = (arb(value(side, point)) for side in link.args)
            if all(math.isfinite(float(number)) for number in (arb(x), left, right)):
                return _Sample(x, left, right, truth(link, point))
    return None


def _plot(failure: Failing, link: Term, point: Point, sweep: _Sweep) -> Plot:
    name, samples = sweep.name.value, sweep.samples
    centre = point[sweep.name]
    # A narrow view is drawn relative to the counterexample, or its ticks would all read the same.
    is_narrow = 500 * (samples[-1].x - samples[0].x) < abs(centre)
    origin = centre if is_narrow else 0
    x = [float(arb(sample.x - origin)) for sample in samples]
    labels = [
        _label(failure.claim.text(side), words)
        for side, words in zip(link.args, ("left", "right"), strict=True)
    ]
    curves = [[float(s.left) for s in samples], [float(s.right) for s in samples]]
    gaps = [float(s.left - s.right) for s in samples]
    spread = max(map(max, curves)) - min(map(min, curves))
    overlap = 25 * max(map(abs, gaps)) < max(spread, abs(curves[0][0]) / 100)
    if overlap:
        labels, curves = ["left side minus right side", "zero"], [gaps, [0.0] * len(gaps)]
    series = [Series(labels[0], x, curves[0]), Series(labels[1], x, curves[1], style="dashed")]
    failures = [index for index, sample in enumerate(samples) if not sample.holds]
    series.append(
        Series("the claim fails", [x[i] for i in failures], [curves[0][i] for i in failures], style="faults")
    )
    fixed = {other.value: failure.witness[other.value] for other in failure.claim.names if other in link.free}
    del fixed[name]
    subject = "The difference of the two sides" if overlap else "Both sides"
    caption = f"{subject} as `{name}` varies within the assumptions"
    least = min(map(min, curves))
    return Plot(
        caption + (f", with {wording.point(fixed)}." if fixed else "."),
        series,
        f"{name} - ({failure.witness[name]})" if is_narrow else name,
        "",
        log_x=sweep.logarithmic,
        log_y=least > 0 and max(map(max, curves)) > 1000 * least,
    )


def _label(text: str, side: str) -> str:
    return text if len(text) <= LONGEST_LABEL else f"{side} side"
