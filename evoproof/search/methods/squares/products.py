"""Certificates in the goal's own atoms: products of hypotheses times squares, plus multiples of equations."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, islice, product
from math import comb, prod
from typing import Any

from flint import fmpq

from evoproof.kernel.algebra import mul, power, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import positive
from evoproof.kernel.rings import Polynomial
from evoproof.language.operators import Op
from evoproof.language.terms import TWO, Term, number
from evoproof.search.methods.squares.gram import (
    Block,
    decompose,
    equations,
    exact_combination,
    kernel_complement,
    price,
)
from evoproof.search.methods.squares.orthant import monomials
from evoproof.search.methods.squares.system import Known, System, as_fraction, by_degree, variables

_MOST_PRODUCTS = 3_100
_MOST_BASIS = 130
_MOST_POINTS = 2_500
_GRID = [fmpq(*value) for value in ((0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (1, 3), (3, 1), (3, 2), (1, 4))]


class Products:
    def __init__(self, system: System, target: Polynomial) -> None:
        self.system, self.target, self.effort = system, target, system.oracle.effort
        self.inequalities, self.equations = system.about(target)
        everything = [target, *(known.polynomial for known in self.inequalities + self.equations)]
        self.places, self.context = variables(*everything), target.context()
        self.homogeneous = all(len(by_degree(polynomial)) == 1 for polynomial in everything)

    def _monomials(self, degree: int, *, half: bool = False) -> list[Polynomial]:
        if self.homogeneous and half and degree % 2:
            return []
        top = degree // 2 if half else degree
        degrees = [top] if self.homogeneous else range(top, -1, -1)
        return [m for k in degrees for m in monomials(self.context, self.places, k)]

    def _products(self, counts: range, degree: int, choose: Any) -> Iterator[Known]:
        for chosen in (chosen for count in counts for chosen in choose(self.inequalities, count)):
            if sum(known.polynomial.total_degree() for known in chosen) <= degree:
                polynomial = prod((known.polynomial for known in chosen), start=self.system.ring.one)
                yield Known(polynomial, mul(*(known.term for known in chosen)))

    def _multiples(self, degree: int) -> list[tuple[Known, Polynomial]]:
        return [(h, m) for h in self.equations for m in self._monomials(degree - h.polynomial.total_degree())]

    def _vanishing(self, multiples: list[tuple[Known, Polynomial]], weights: list[Any]) -> Iterator[Term]:
        for equation in self.equations:
            parts = (w * m for (h, m), w in zip(multiples, weights, strict=True) if h is equation)
            yield mul(equation.term, self.system.term(sum(parts, 0 * self.target)))

    def certificates(self, allowance: int) -> Iterator[list[Term]]:
        """Lists of terms that are plainly not negative and add up to the target, by rising degree."""
        degree = int(self.target.total_degree())
        for extra in range(1 if self.homogeneous else 4):
            if extra < 2 and (pieces := self._linear(degree + extra)):
                yield pieces
            if pieces := self._squares(degree + extra, allowance):
                yield pieces

    def _linear(self, degree: int) -> list[Term] | None:
        """Pieces that are only products of hypotheses, by a linear programme."""
        from scipy.optimize import linprog

        if not self.inequalities or comb(len(self.inequalities) + degree, degree) > 4 * _MOST_PRODUCTS:
            return None
        products = self._products(range(degree + 1), degree, combinations_with_replacement)
        terms, multiples = list(islice(products, _MOST_PRODUCTS)), self._multiples(degree)
        columns = [known.polynomial for known in terms] + [h.polynomial * m for h, m in multiples]
        self.effort.spend(4_000 + sum(60 + 8 * len(column) for column in columns))
        matrix, right, _ = equations(self.target, columns)
        ranges = [(0, None)] * len(terms) + [(None, None)] * len(multiples)
        # For a strict goal, put weight on the products that are never 0.
        bounds, strict = bounds_of(self.system.goal.given), self.system.goal.show.op is Op.GT
        costs = [-1 if strict and bounds.shows(positive(known.term)) else 0 for known in terms]
        costs += [0] * len(multiples)
        answer = linprog(costs, A_eq=matrix, b_eq=right, bounds=ranges, method="highs-ds")
        if not answer.success:
            return None
        used = [place for place, weight in enumerate(answer.x) if abs(weight) > 1e-11]
        exact = exact_combination(self.target, [columns[place] for place in used])
        if exact is None:
            return None
        found = dict(zip(used, exact, strict=True))
        weights = [found.get(place, fmpq(0)) for place in range(len(columns))]
        if min(weights[: len(terms)]) < 0:
            return None
        pieces = [scaled(as_fraction(w), known.term) for w, known in zip(weights, terms, strict=False) if w]
        return [*pieces, *self._vanishing(multiples, weights[len(terms) :])]

    def _squares(self, degree: int, allowance: int) -> list[Term] | None:
        """Pieces of at most this degree, if one numerical solution costs no more than the allowance."""
        freedom = len(self.places) - 1 if self.homogeneous else len(self.places)
        if comb(freedom + degree // 2, degree // 2) > _MOST_BASIS:
            return None
        weights = list(self._products(range(4 if len(self.inequalities) < 6 else 3), degree, combinations))
        leading = [by_degree(h.polynomial).popitem()[1].monoms()[0] for h in self.equations]
        blocks = []
        for weight, _ in weights:
            basis = self._monomials(degree - int(weight.total_degree()), half=True)
            reduced = [
                b for b in basis if not any(all(map(int.__ge__, _powers(b), map(int, m))) for m in leading)
            ]
            blocks.append(Block(weight, reduced))
        if price(blocks) > 300 * allowance or sum(len(block.basis) ** 2 for block in blocks) > _MOST_BASIS**2:
            return None
        zeros = self._zeros()
        blocks = [
            Block(weight, kernel_complement(basis, [[b(*z) for b in basis] for z in zeros if weight(*z)]))
            for weight, basis in blocks
        ]
        multiples = self._multiples(degree)
        found = decompose(
            self.target, blocks, [h.polynomial * m for h, m in multiples], self.effort, allowance
        )
        if found is None:
            return None
        pieces = [
            mul(number(as_fraction(c)), weights[place].term, power(self.system.term(base), TWO))
            for place, c, base in found.squares
        ]
        return [*pieces, *self._vanishing(multiples, found.multiples)]

    def _zeros(self) -> list[list[Any]]:
        """Simple points of the region at which the target is 0, as each square must be."""
        grid = _GRID[: max(2, int(_MOST_POINTS ** (1 / len(self.places))))]
        axes = [grid if place in self.places else grid[:1] for place in range(self.context.nvars())]
        self.effort.spend(len(grid) ** len(self.places) * (4 + len(self.target) // 4))
        return [
            list(point)
            for point in product(*axes)
            if all(h.polynomial(*point) == 0 for h in self.equations)
            and self.target(*point) == 0
            and all(g.polynomial(*point) >= 0 for g in self.inequalities)
        ][:150]


def _powers(monomial: Polynomial) -> Iterator[int]:
    return map(int, monomial.monoms()[0])
