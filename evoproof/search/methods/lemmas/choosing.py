"""Which of many known comparisons add up to a target, by a semidefinite programme at sample parameters.

Step sizes and the like get values. Each comparison is then linear in inner products and other monomials.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from math import log10, prod, sqrt
from typing import TypeVar

from flint import arb

from evoproof.kernel import numeric
from evoproof.kernel.algebra import remembered
from evoproof.kernel.arrays import dot
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import INEQUALITIES, at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TRUE, ZERO, Term, ordered, variable
from evoproof.language.types import INT, REAL
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.sampling.conic import minimised

Monomial = tuple[Term, ...]
Key = TypeVar("Key")
Linear = dict[Monomial, float]
_SAMPLES, _LOOKED_AT = 2, 20
_MOST_VECTORS = 14
_MOST_PRODUCTS = 2_000
_HIGHEST_POWER = 4
_LARGEST = 1e50
_PRICE_OF_SLACK = 1e4
_TOLERANCE, _NEGLIGIBLE = 1e-6, 1e-3


def _is_arithmetic(term: Term) -> bool:
    if term.op is Op.POW and term.args[1].op is Op.NUM and term.args[1].kind is INT:
        return bool(abs(term.args[1].value) <= _HIGHEST_POWER)
    return term.op in (Op.ADD, Op.MUL, Op.NUM)


@remembered
def _atoms(term: Term) -> frozenset[Term]:
    return frozenset().union(*map(_atoms, term.args)) if _is_arithmetic(term) else frozenset([term])


@remembered
def _products(term: Term) -> frozenset[Term]:
    """Its products and powers, outside atoms."""
    if not _is_arithmetic(term):
        return frozenset()
    return frozenset([term] if term.op in (Op.MUL, Op.POW) else []).union(*map(_products, term.args))


class Chooser:
    """`formulas` compare something with 0."""

    def __init__(self, oracle: Oracle, goal: Goal, target: Term, formulas: Sequence[Term]) -> None:
        self._oracle, self._within = oracle, bounds_of(goal.given)
        self._background = [h for h in goal.given if is_scalar(h) and h.op in INEQUALITIES]
        self._formulas = formulas
        sides = [target, *(formula.args[0] for formula in formulas)]
        parameters = self._parameters(sides)
        # These only restrict the parameters, and the samples keep to them.
        self.restrictions = [place for place, f in enumerate(formulas) if _atoms(f.args[0]) <= parameters]
        self._points = self._sampled(goal, parameters)

    def _rigidity(self, atom: Term) -> int:
        """The higher, the less likely the atom is to be part of a multiplier."""
        if is_scalar(atom):
            return 0
        if parts(atom, ops=(Op.DOT,)):
            return 3
        return 2 if len(self._within.range(atom).signs) == 3 else 1

    def _parameters(self, sides: Sequence[Term]) -> set[Term]:
        """The atoms that divide, or that multiply something more rigid."""
        atoms = frozenset().union(*map(_atoms, sides))
        rigidity = {atom: self._rigidity(atom) for atom in atoms}
        found = {atom for atom in atoms if is_scalar(atom) and atom.type is not REAL}
        found |= {atom for atom in atoms if is_scalar(atom) and atom.op is not Op.VAR}
        for product in frozenset().union(*map(_products, sides)):
            own = _atoms(product)
            if product.op is Op.POW:
                found |= own if product.args[1].value < 0 else set()
                continue
            ranks = [max(map(rigidity.__getitem__, _atoms(factor)), default=0) for factor in product.args]
            for factor, rank in zip(product.args, ranks, strict=True):
                found |= _atoms(factor) if rank < max(ranks) else set()
        found = {atom for atom in found if rigidity[atom] < 3}
        return found.union(*(atom.free for atom in found if is_scalar(atom)))

    def _sampled(self, goal: Goal, parameters: set[Term]) -> list[dict[Term, Linear]]:
        """Values of moderate size at which no hypothesis on the parameters is tight."""
        opaque = ordered(atom for atom in parameters if not is_scalar(atom))
        names = {
            atom: variable(f"atom.{i}", INT if atom.kind is INT else REAL) for i, atom in enumerate(opaque)
        }
        given = [h for h in goal.given if is_scalar(h)]
        given += [put(self._formulas[place], names) for place in self.restrictions]
        for atom, name in names.items():
            limits = [(atom, ZERO, name, ZERO), (ONE, atom, ONE, name), (ZERO, atom, ZERO, name)]
            given += [at_least(c, d) for a, b, c, d in limits if self._within.shows(at_least(a, b))]
        values = {atom: names.get(atom, atom) for atom in ordered(parameters)}
        samples = self._oracle.samples(Goal.of(filter(is_scalar, given), TRUE), *values.values())
        gaps = [h.args[0] for h in given if h.op in INEQUALITIES]
        found: list[tuple[float, dict[Term, Linear]]] = []
        for point in islice(samples or (), _LOOKED_AT):
            with suppress(numeric.NoValue):
                sizes = [abs(float(arb(numeric.value(term, point)))) for term in (*values.values(), *gaps)]
                oddness = sum(min(abs(log10(size + 1e-9)), 4) ** 2 for size in sizes)
                oddness += sum(size == 1 for size in sizes[: len(values)])
                there = {atom: _constant(float(arb(numeric.value(t, point)))) for atom, t in values.items()}
                found.append((oddness, there))
        return [there for _, there in sorted(found, key=lambda pair: pair[0])[:_SAMPLES]]

    def _linear(self, term: Term, known: dict[Term, Linear]) -> Linear:
        if term not in known:
            known[term] = self._computed(term, known)
            require(all(abs(c) < _LARGEST for c in known[term].values()), "choosing: a number is too large")
            self._oracle.effort.spend(2 + len(known[term]))
        return known[term]

    def _computed(self, term: Term, known: dict[Term, Linear]) -> Linear:
        if term.op is Op.NUM:
            return _constant(float(max(-_LARGEST, min(term.value, _LARGEST))))
        if not _is_arithmetic(term):
            return {(term,): 1}
        args = [self._linear(arg, known) for arg in term.args]
        if term.op is Op.ADD:
            return _added(pair for arg in args for pair in arg.items())
        if term.op is Op.POW and term.args[1].value < 0:
            is_number = args[0].keys() == {()}
            return _constant(args[0][()] ** int(term.args[1].value)) if is_number else {(term,): 1}
        factors = [args[0]] * int(term.args[1].value) if term.op is Op.POW else args
        require(prod(map(len, factors)) <= _MOST_PRODUCTS, "choosing: too many products")
        result = factors[0]
        for factor in factors[1:]:
            result = _added(
                (tuple(ordered(a + b)) if a and b else a + b, x * y)
                for a, x in result.items()
                for b, y in factor.items()
            )
        return result

    def _sign(self, monomial: Monomial) -> int:
        """1 or -1 if it has that sign wherever it is not 0."""
        signs = [self._within.range(atom).signs for atom in {*monomial} if monomial.count(atom) % 2]
        return prod(0 if {1, -1} <= {*own} else -1 if -1 in own else 1 for own in signs)

    def needed(self, target: Term, places: Iterable[int], *, exactly: bool = False) -> list[int] | None:
        """The places of formulas that seem to show the target not negative, or `exactly` 0."""
        places, chosen = list(places), set[int]()
        for point in self._points:
            rows = {place: self._linear(self._formulas[place].args[0], point) for place in places}
            for place, formula in enumerate([] if exactly else self._background):
                if (row := self._linear(formula.args[0], point)).keys() - {()}:
                    rows[-1 - place] = row
            # What served at the first point mostly serves again.
            weights = self._weights(self._linear(target, point), rows, chosen, exactly=exactly)
            if weights is None:
                return None
            chosen |= {place for place, weight in weights.items() if abs(weight) > _NEGLIGIBLE}
        return sorted(place for place in chosen if place >= 0) if self._points else None

    def _is_equation(self, place: int) -> bool:
        return place >= 0 and self._formulas[place].op is Op.EQ

    def _without_loose_ends(self, target: Linear, rows: dict[int, Linear]) -> dict[int, Linear]:
        """A formula is of no use if it leaves a monomial that nothing can cancel."""
        while True:
            sides: dict[Monomial, dict[int, set[int]]] = defaultdict(lambda: {1: set(), -1: set()})
            for place, row in rows.items():
                for monomial, c in row.items():
                    for side in (1, -1) if self._is_equation(place) else (1 if c > 0 else -1,):
                        sides[monomial][side].add(place)
            useless = {
                place
                for monomial, users in sides.items()
                if monomial not in target and not _is_inner_product(monomial) and not self._sign(monomial)
                for side in (1, -1)
                for place in users[side]
                if users[-side] <= {place}
            }
            if not useless:
                return rows
            rows = {place: row for place, row in rows.items() if place not in useless}

    def _weights(
        self, target: Linear, rows: dict[int, Linear], favoured: set[int], *, exactly: bool
    ) -> dict[int, float] | None:
        """Small multipliers, for formulas scaled to size 1, that leave a rest which is never negative."""
        import numpy as np

        rows = self._without_loose_ends(target, {place: row for place, row in rows.items() if row})
        mentioned = dict.fromkeys(monomial for row in rows.values() for monomial in row)
        monomials = [*(mentioned | dict.fromkeys(target))]
        plain = [monomial for monomial in monomials if exactly or not _is_inner_product(monomial)]
        signs = {monomial: 0 if exactly else self._sign(monomial) for monomial in plain}
        if any(m not in mentioned and signs[m] * target[m] <= 0 for m in plain):
            return None
        vectors = ordered({v for m in monomials if m not in signs for v in m[0].args})
        if len(vectors) > _MOST_VECTORS or len({vector.kind for vector in vectors}) > 1:
            return None
        zeros, signed = [m for m in plain if not signs[m]], [m for m in plain if signs[m]]
        lines = [*((m, 1.0) for m in zeros), *((m, float(signs[m])) for m in signed)]
        gram = [
            ((dot(u, v),), 1 if u is v else sqrt(0.5))
            for j, v in enumerate(vectors)
            for u in vectors[: j + 1]
        ]
        columns = [
            (place, side) for place in rows for side in ((1, -1) if self._is_equation(place) else (1,))
        ]
        self._oracle.effort.spend(3_000 + 60 * len(columns) + 3 * len(gram) ** 2)

        def column(row: Linear, side: int = 1) -> list[float]:
            unit = side / max(map(abs, row.values()), default=1)
            return [row.get(monomial, 0) * scale * unit for monomial, scale in (*lines, *gram)]

        slack = [0.0] * len(zeros) + [-1.0] * len(signed) + [-float(scale == 1) for _, scale in gram]
        table = np.array([*(column(rows[place], side) for place, side in columns), slack]).T
        right, count = np.array(column(target)), len(columns) + 1
        costs = [0.1 if place in favoured or place < 0 else 1 + place / 100 for place, _ in columns]
        found = minimised(
            np.array([*costs, _PRICE_OF_SLACK]),
            np.vstack([table[: len(lines)], -np.eye(count), table[len(lines) :]]),
            np.concatenate([right[: len(lines)], np.zeros(count), right[len(lines) :]]),
            (len(zeros), len(signed) + count, [len(vectors)]),
            self._oracle.effort.seconds_left,
        )
        if found is None or not abs(found[-1]) < _TOLERANCE or found.min() < -_TOLERANCE:
            return None
        if not np.abs((right - table @ found)[: len(zeros)]).max(initial=0) < _TOLERANCE:
            return None
        return _added((place, side * weight) for (place, side), weight in zip(columns, found, strict=False))


def _constant(value: float) -> Linear:
    return {(): value} if abs(value) * _LARGEST > 1 else {}


def _is_inner_product(monomial: Monomial) -> bool:
    return len(monomial) == 1 and monomial[0].op is Op.DOT


def _added(pairs: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    """The sum for each key, without what cancels up to rounding."""
    sums: dict[Key, float] = defaultdict(float)
    sizes: dict[Key, float] = defaultdict(float)
    for key, value in pairs:
        sums[key] += value
        sizes[key] += abs(value)
    return {key: value for key, value in sums.items() if abs(value) > 1e-11 * sizes[key] + 1 / _LARGEST}
