"""Where to look for a point at which a goal about numbers fails."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from random import Random

from flint import arb

from evoproof.kernel import numeric
from evoproof.kernel.algebra import minus, summands
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.intervals import exactly, meet
from evoproof.kernel.numeric import NoValue, Point
from evoproof.kernel.polynomials import problem
from evoproof.kernel.solver import solve
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, ONE, ZERO, Term, number
from evoproof.language.types import Sort
from evoproof.search.engine.citations import citations
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.shapes import formulas_of, parts, transcendental
from evoproof.search.forms.solving import zeros
from evoproof.search.sampling.landscape import closed_forms, fraction
from evoproof.search.sampling.points import MOST_TERMS, SIMPLE, Failure, Values, exact, simple_points
from evoproof.search.sampling.samples import cost
from evoproof.search.sampling.solutions import values_in
from evoproof.search.sampling.space import Genes, Space, gene_table

_EFFORT_PER_STAGE = (30_000, 40_000, 500_000)
_MOST_PER_STAGE = 3
_FAR = (3, 4.5, 6, 8, 10.3, 11, 14, 20, 30, 50, 100, 170, 300, 700, 1500, 4000)


class Hunt:
    """Looks for values of `names` that make every hypothesis true and the conclusion false.

    `slack` is the smallest margin by which the conclusion was seen to hold, with the point.
    """

    def __init__(self, goal: Goal, names: list[Term], effort: Effort) -> None:
        self.goal, self.names, self.effort = goal, names, effort
        self.failure = Failure(goal, names, effort)
        self.space = Space(goal.given, names)
        self.slack: tuple[float, Point] | None = None
        self._price = 12 * len(names) + sum(map(cost, goal.given))
        self._summed = cost(goal.show) > goal.show.size + 2
        self._admitted = {name: self._simple_values(name) for name in names}

    def found(self, depth: int) -> Iterator[Values]:
        """Failing points, each made simple. Depth 0 takes about a millisecond, and each further one more."""
        if depth == 0:
            stages = [self._simple(12 + 8 * len(self.names)), self._sampled(0, 24)]
        elif depth == 1:
            stages = [
                self._simple(150),
                self._sampled(24, 120),
                self._special(),
                self._far(),
                self._models(40_000),
            ]
            stages.append(self._descents(2, 24))
        else:
            stages = [self._counted(), self._sampled(120, 800), self._descents(8, 70), self._models(400_000)]
        for stage in stages:
            for _ in range(_MOST_PER_STAGE):
                values = None
                with suppress(ProofError), self.effort.at_most(_EFFORT_PER_STAGE[depth]):
                    values = next(stage, None)
                if values is None:
                    break
                yield self.failure.simplest_near(values)

    def briefly(self, *, descend: bool = False) -> Iterator[Values]:
        """Z3's solution, a few samples, perhaps one descent: for a caller with many goals to try."""
        stages = (
            [self._simple(3), self._models(20_000)] if self.goal.show is FALSE else [self._models(20_000)]
        )
        if any(map(transcendental, formulas_of(self.goal))):
            stages += [self._simple(30), self._sampled(0, 40)]
            if descend:
                stages.append(self._descents(1, 10))
        with suppress(ProofError):
            yield from map(self.failure.simplest_near, chain(*stages))

    def _simple_values(self, name: Term) -> list[Term]:
        within = bounds_of(self.goal.given).range(name)
        options = [x for x in SIMPLE if name.sort is Sort.REAL or x.sort is Sort.INT]
        for end, side in ((within.low, 1), (within.high, -1)):
            if abs(end) < 1e30:
                nearest = round(fraction(end + 0 if abs(end) > 1e-9 else arb(0)))
                options += [number(nearest + side * step) for step in range(3)]
                if name.sort is Sort.INT and side > 0 and nearest > 8:
                    options += [number(2 ** nearest.bit_length() + step) for step in (0, -1, 1)]
        return [x for x in dict.fromkeys(options) if not meet(within, exactly(x.value)).is_empty]

    def _simple(self, most: int) -> Iterator[Values]:
        return filter(self.failure.at, simple_points(self.names, most, self._admitted))

    def _try(self, genes: Genes, terms: int = 60, bits: int = 8) -> Iterator[Values]:
        self.effort.spend(self._price + cost(self.goal.show))
        point, pinned = self.space.locate(genes, terms, bits)
        if point is not None:
            try:
                suspect = not numeric.truth(self.goal.show, point)
            except NoValue:
                suspect = any(map(math.isinf, genes)) and not self._summed
            if suspect and self.failure.at(values := exact(point, self.names, pinned), terms=terms):
                yield values

    def _sampled(self, first: int, last: int) -> Iterator[Values]:
        for genes in gene_table(len(self.names), last)[first:]:
            yield from self._try(genes)

    def _far(self) -> Iterator[Values]:
        """One name, or all, very large or very near a bound."""
        size, summed = len(self.names), self._summed
        for gene in (side * far for far in _FAR for side in (1, -1)):
            moves = [
                [gene if i == axis else base for i in range(size)]
                for axis in range(size)
                for base in (0, 1.3)
            ]
            for genes in [[gene] * size, *moves] if size > 1 else [[gene] * size]:
                if summed and 4 < gene < 7:
                    self.effort.spend(int(math.exp(gene)) * cost(self.goal.show) // 8)
                yield from self._try(genes, terms=500)

    def _counted(self) -> Iterator[Values]:
        """Each integer through its first few hundred values, then powers of two and long sums."""
        summed = self._summed
        counts = [
            *range(60 if summed else 400),
            *(2**k + d for k in range(6, 9 if summed else 70) for d in (0, -1, 1)),
        ]
        if summed:
            counts += [2_000, 10_000, MOST_TERMS // 2]
        for base in islice(self._bases(), 1 if len(self.names) == 1 or summed else 3):
            for n in (name for name in self.names if name.sort is Sort.INT):
                start = base[n].value if base[n].op is Op.NUM else 0
                trials = ({**base, n: number(k + start if k < 60 else k)} for k in counts)
                yield from (trial for trial in trials if self.failure.at(trial, terms=MOST_TERMS))

    def _bases(self) -> Iterator[Values]:
        """Plain points that satisfy the hypotheses, from which one name can then move."""
        admissible = Failure(self.goal.then(FALSE), self.names, self.effort)
        for values in filter(admissible.at, simple_points(self.names, 200, self._admitted)):
            if ZERO not in values.values() or len(values) == 1:
                yield values
        for genes in gene_table(len(self.names), 40):
            point, pinned = self.space.locate(genes, 60, 2)
            if point is not None:
                yield exact(point, self.names, pinned)

    def _special(self) -> Iterator[Values]:
        """One name where a subterm vanishes or a side turns: poles, corners, spikes and ties."""
        sums = [part for part in parts(*formulas_of(self.goal), ops=(Op.ADD,)) if part.size < 60][:24]
        gaps = [minus(log.args[0], ONE) for log in parts(self.goal.show, ops=(Op.LOG,))]
        bases = list(islice(self._bases(), 3))
        for x in self.names:
            terms = [*sums, *gaps]
            for formula in conjuncts(self.goal.show):
                with suppress(ProofError):
                    terms += [derivative(side, x) for side in formula.args[:1] if formula.op in COMPARISONS]
            self.effort.spend(40 * sum(term.size for term in terms))
            for place in dict.fromkeys(place for term in terms if x in term.free for place in zeros(term, x)):
                yield from filter(self.failure.at, ({**base, x: place} for base in bases))

    def _models(self, allowance: int) -> Iterator[Values]:
        """Z3's solutions are exact for algebraic goals, and good guesses for others."""
        whole = any(part.sort is Sort.INT and part.free for part in parts(*formulas_of(self.goal)))
        for integers in (False, True) if whole else (False,):
            query = problem(self.goal, citations(self.goal, 0), integers)
            method = "smt" if integers or query.degree <= 1 else "nlsat"
            if query.monomials * query.degree**2 > allowance / 2:
                return
            seconds = min(0.3 + allowance / 2e5, self.effort.seconds_left / 2)
            answer = solve(query, method, effort=allowance, seconds=seconds)
            self.effort.spend(3_000 + answer.effort)
            if answer.status == "unsat":
                return
            if answer.status == "sat":
                yield from filter(
                    self.failure.at, [values_in(answer.model, query, self.names, integers=integers)]
                )

    def _descents(self, starts: int, steps: int) -> Iterator[Values]:
        """Minimise each comparison's margin from the samples where it is least."""
        for formula in reversed(conjuncts(self.goal.show)):
            if bounds_of(self.goal.given).shows(formula):
                continue
            table = gene_table(len(self.names), 20 + 10 * starts)
            table = [[max(-9, min(9, gene)) for gene in genes] for genes in table]
            ranked = sorted((self._margin(formula, genes), genes) for genes in table) if self.names else []
            chosen = [genes for margin, genes in ranked[: 4 * starts : 4] if margin < 0.99]
            for genes in chosen if formula.op is not Op.NE or transcendental(formula) else ():
                margin, genes = self._descend(formula, genes, steps)
                yield from self._try(genes, bits=52)
                if 0 <= margin < 1e-9 and formula.op is not Op.GE:
                    yield from self._rounded(genes)

    def _descend(self, formula: Term, genes: Genes, steps: int) -> tuple[float, Genes]:
        """Compass search, with a step along the last direction of progress and a random one."""
        draw, size = Random(0), len(genes)
        best, step, drift = self._margin(formula, genes), 0.7, [0.0] * size
        for _ in range(steps):
            start = genes
            directions = [
                [side * step if i == axis else 0 for i in range(size)]
                for axis in range(size)
                for side in (1, -1)
            ]
            random_direction = [draw.gauss(0, step) for _ in genes]
            if size > 1:
                directions += [drift, random_direction]
            for direction in directions:
                trial = [gene + move for gene, move in zip(genes, direction, strict=True)]
                if (margin := self._margin(formula, trial)) < best:
                    best, genes = margin, trial
            drift = [2 * (now - then) for now, then in zip(genes, start, strict=True)]
            step *= 0.35 if genes is start else 1.3
            if best < 0 or step < 1e-10 or max(map(abs, genes)) > 60:
                break
        return best, genes

    def _rounded(self, genes: Genes) -> Iterator[Values]:
        point = self.space.point(genes, terms=60, bits=52)
        for tolerance in (1e-7, 1e-3) if point else ():
            assert point is not None
            guesses = {name: next(closed_forms(point[name], tolerance), None) for name in self.names}
            values = {name: guess for name, guess in guesses.items() if guess is not None}
            if len(values) == len(guesses) and self.failure.at(values):
                yield values

    def _margin(self, formula: Term, genes: Genes) -> float:
        self.effort.spend(self._price + cost(formula))
        point = self.space.point(genes, terms=60, bits=52)
        try:
            margin = math.inf if point is None else _relative_margin(formula, point)
        except NoValue:
            return math.inf
        is_main = formula.op in (Op.GT, Op.GE) and formula is conjuncts(self.goal.show)[-1]
        if point and is_main and (self.slack is None or margin < self.slack[0]):
            self.slack = margin, point
        return margin


def _relative_margin(formula: Term, point: Point) -> float:
    """From -1 to 1, and negative only where the formula is false."""
    if formula.op in (Op.AND, Op.OR):
        return (min if formula.op is Op.AND else max)(_relative_margin(part, point) for part in formula.args)
    if formula.op not in COMPARISONS:
        return 1 if numeric.truth(formula, point) else -1
    term = formula.args[0]
    total, scale = arb(numeric.value(term, point)), sum(abs(arb(point[part])) for part in summands(term))
    if not abs(total) > 0:
        return 0 if total.is_finite() and total.rad() < 1e-12 * scale else math.inf
    ratio = float(total / scale)
    return math.inf if math.isnan(ratio) else {Op.NE: abs(ratio), Op.EQ: -abs(ratio)}.get(formula.op, ratio)
