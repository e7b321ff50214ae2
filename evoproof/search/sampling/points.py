"""Exact points at which a goal fails, and the simplest one nearby."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, takewhile

from flint import arb, ctx

from evoproof.kernel import numeric
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.numeric import NoValue, Point, Undecided
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, TRUE, Term, number
from evoproof.language.types import Sort
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.shapes import parts
from evoproof.search.sampling.landscape import fraction, simplest
from evoproof.search.sampling.samples import cost

# Each name's exact value. It may mention other names, which keeps it on a boundary while they move.
Values = dict[Term, Term]

SIMPLE = [
    number(Fraction(x))
    for x in ("0", "1", "2", "1/2", "-1", "3", "1/4", "-1/2", "4", "-2", "1/3", "3/4", "10")
]
MOST_TERMS = 60_000
_EFFORT_TO_SIMPLIFY = 60_000


def resolved(values: Values) -> Values:
    """Values that mention each other in a circle keep their names, and so have no value."""
    given = values
    for _ in values:
        if not any(value.free for value in values.values()):
            break
        values = {name: put(value, given) for name, value in values.items()}
    return values


def exact(point: Point, names: list[Term], pinned: Values) -> Values:
    return {name: pinned.get(name) or number(fraction(point[name])) for name in names}


class Failure:
    """Tells whether values make every hypothesis true and the conclusion false."""

    def __init__(self, goal: Goal, names: list[Term], effort: Effort) -> None:
        self.goal, self.names, self.effort = goal, names, effort
        self.wanted = [*goal.given, negate(goal.show)]
        self._known: dict[tuple[Term, ...], bool] = {}

    def at(self, values: Values, *, terms: int = 300) -> bool:
        key = tuple(values[name] for name in self.names)
        if key not in self._known or terms > 300:
            try:
                self._known[key] = self._evaluate(resolved(values), terms)
            except (NoValue, ProofError):
                self._known[key] = False
        return self._known[key]

    def _evaluate(self, values: Values, terms: int) -> bool:
        point: Point = {name: numeric.value(value, {}) for name, value in values.items()}
        point[INFINITY] = terms
        wholes = [numeric.whole(point[name]) for name in self.names if name.sort is Sort.INT]
        length = 1 + min(terms, max(map(abs, wholes), default=0)) // 8
        unsure = []
        for formula in self.wanted:
            self.effort.spend(formula.size + 4 + (cost(formula) - formula.size - 2) * length)
            try:
                if not numeric.truth(formula, point):
                    return False
            except Undecided:
                unsure.append(formula)
        self.effort.spend(20 * sum(formula.size for formula in unsure))
        if length > 4 and any(cost(formula) > formula.size + 2 for formula in unsure):
            return False
        return all(_is_true(put(formula, values)) for formula in unsure)

    def simplest_near(self, values: Values) -> Values:
        enough = self.effort.spent + _EFFORT_TO_SIMPLIFY
        for _ in range(3):
            before = values
            for name in sorted(self.names, key=lambda name: bool(values[name].free)):
                trials = ({**values, name: simpler} for simpler in _simpler(name, resolved(values)[name]))
                affordable = takewhile(lambda _: self.effort.spent < enough, trials)
                values = next((trial for trial in affordable if self.at(trial, terms=MOST_TERMS)), values)
                if name.sort is Sort.INT and values[name].op is Op.NUM:
                    values = self._least(values, name)
            if values == before:
                break
        return resolved(values)

    def _least(self, values: Values, name: Term) -> Values:
        """Bisect towards 0, while the answer is short enough to be worth giving in full."""
        good, bad = 0, int(values[name].value)
        while abs(bad - good) > 1 and abs(bad) <= 5_000:
            middle = (good + bad) // 2
            good, bad = (
                (good, middle)
                if self.at({**values, name: number(middle)}, terms=MOST_TERMS)
                else (middle, bad)
            )
        return {**values, name: number(bad)}


def _is_true(formula: Term) -> bool:
    """For a formula without names that evaluation could not settle, typically a tie."""
    if formula.op in (Op.AND, Op.OR):
        return (all if formula.op is Op.AND else any)(map(_is_true, formula.args))
    if formula.op in (Op.GE, Op.EQ):
        return is_zero(formula.args[0]) or _looks_tied(formula.args[0])
    return formula is TRUE


def _looks_tied(term: Term) -> bool:
    """Algebraic ties are left for Z3 to prove."""
    with ctx.workprec(numeric.PRECISIONS[1]):
        return not parts(term, ops=(Op.EXP, Op.LOG)) and bool(abs(numeric.value(term, {})) < arb(2) ** -400)


def _simpler(name: Term, current: Term) -> Iterator[Term]:
    """Values simpler than `current`, the simplest first."""
    try:
        size = fraction(numeric.value(current, {}))
    except (NoValue, ProofError):
        return
    for option in _options(size):
        if option is current:
            return
        if name.sort is Sort.REAL or option.sort is Sort.INT:
            yield option


def _options(size: Fraction) -> Iterator[Term]:
    yield from SIMPLE
    side, decades = (
        (1 if size > 0 else -1),
        round((abs(size).numerator.bit_length() - size.denominator.bit_length()) * 0.30103),
    )
    if abs(decades) > 1:
        step = 1 if decades > 0 else -1
        exponents = {
            *range(1, min(12, abs(decades))),
            *(abs(decades) * k // 16 for k in range(1, 17)),
            abs(decades) + 1,
        }
        yield from (number(side * Fraction(10) ** (step * k)) for k in sorted(exponents))
    for digits in range(40):
        margin = abs(size) / 2 ** (1 + digits * 3 // 2)
        if abs(size) > 20:
            yield number(round(size, 1 - decades + digits // 2))
        else:
            yield number(simplest(size - margin, size + margin))


def simple_points(names: list[Term], most: int, admits: dict[Term, list[Term]]) -> Iterator[Values]:
    """Combinations of each name's simple values, by the sum of their ranks."""

    def with_total(total: int, rest: list[Term]) -> Iterator[Values]:
        if not rest:
            if total == 0:
                yield {}
            return
        for rank, option in enumerate(admits[rest[0]][: total + 1]):
            if rest[1:] or rank == total:
                yield from ({rest[0]: option, **others} for others in with_total(total - rank, rest[1:]))

    totals = range(sum(len(admits[name]) for name in names) + 1)
    return islice(
        (values for total in totals for values in with_total(total, names)),
        most if all(admits.values()) else 0,
    )
