"""Cut the region of the linear hypotheses into cones, in each of which the goal is one about an orthant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise
from typing import Any, NamedTuple

from flint import fmpq_mat, fmpq_mpoly_ctx

from evoproof.kernel.algebra import add, minus, mul, power
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least
from evoproof.kernel.rings import Polynomial
from evoproof.language.terms import FALSE, TWO, Term
from evoproof.search.engine.plan import Plan
from evoproof.search.methods.squares.orthant import Leaf, Orthant, Tree, size
from evoproof.search.methods.squares.system import (
    EFFORT_FOR_A_TERM,
    System,
    by_degree,
    certified,
    monomial,
    variables,
)

_MOST_CELLS = 40


class Cell(NamedTuple):
    """Linear terms that are not negative, and homogeneous polynomials in variables that stand for them."""

    forms: list[Term]
    target: Polynomial
    constraints: list[Polynomial]  # linear, and also not negative

    def with_form(self, place: int, linear: Polynomial) -> Cell:
        """With a combination of the forms in place of one that occurs in it."""
        xs, weights = list(linear.context().gens()), _weights(linear)
        xs[place] += (xs[place] - linear) / weights[place]
        forms = [*self.forms[:place], self.term(linear), *self.forms[place + 1 :]]
        return Cell(forms, self.target.compose(*xs), [c.compose(*xs) for c in self.constraints])

    def term(self, polynomial: Polynomial) -> Term:
        return add(*(monomial(c, self.forms, powers) for powers, c in polynomial.terms()))


class Fork(NamedTuple):
    """The cases `form >= 0` and `form < 0`."""

    form: Term
    above: Cutting
    below: Cutting


Cutting = Cell | Fork | None  # None where the hypotheses seem to contradict each other


def _weights(linear: Polynomial) -> list[Any]:
    return [linear.derivative(place).leading_coefficient() for place in range(linear.context().nvars())]


def first_cell(system: System, polynomial: Polynomial) -> tuple[Cell, list[int]]:
    """The cone of some linear hypotheses that implies most of the others, and which forms have no sign."""
    linear = [k.polynomial for k in system.about(polynomial)[0] if k.polynomial.total_degree() == 1]
    places, gens = variables(polynomial, *linear), system.ring.context.gens()
    signed = [system.ring.one, *sorted(linear, key=len)]
    candidates = [*signed, *(gens[place] for place in places)]
    origin = [0] * len(gens)
    rows = [[*(_weights(form)[place] for place in places), form(*origin)] for form in candidates]

    def merit(chosen: tuple[int, ...]) -> tuple[int, int]:
        matrix = fmpq_mat([rows[i] for i in chosen])
        if not matrix.det():
            return -1, 0
        implied = sum(min(row) >= 0 for row in (fmpq_mat(rows[: len(signed)]) * matrix.inv()).tolist())
        return sum(i < len(signed) for i in chosen), implied

    plain = (0, *range(len(signed), len(candidates)))
    choices = [*islice(combinations(range(len(candidates)), len(places) + 1), 300), plain]
    system.oracle.effort.spend(25 * len(choices))
    chosen = max(choices, key=merit)
    context = fmpq_mpoly_ctx.get(("y", len(chosen)), "lex")
    *values, one = (
        sum(weight * y for weight, y in zip(row, context.gens(), strict=True))
        for row in fmpq_mat([rows[i] for i in chosen]).inv().tolist()
    )
    at = [values[places.index(place)] if place in places else one for place in range(len(gens))]

    def homogeneous(p: Polynomial) -> Polynomial:
        top = int(p.total_degree())
        return sum((part.compose(*at) * one ** (top - k) for k, part in by_degree(p).items()), 0 * one)

    forms = [system.ring.term(candidates[i]) for i in chosen]
    cell = Cell(forms, homogeneous(polynomial), [homogeneous(form) for form in signed[1:]])
    return cell, [place for place, i in enumerate(chosen) if i >= len(signed)]


def _cut(cell: Cell, unsigned: Sequence[int], fuel: Iterator[int]) -> Cutting:
    """Split until each form has a sign and each constraint follows from those signs."""
    require(next(fuel, None) is not None, "squares: too many cones")
    ys = cell.target.context().gens()
    for place in unsigned:
        sides = (_cut(cell.with_form(place, side * ys[place]), unsigned[1:], fuel) for side in (1, -1))
        return Fork(cell.forms[place], *sides)
    open_constraints = [c for c in cell.constraints if min(c.coeffs()) < 0]
    for constraint in sorted(open_constraints, key=lambda c: sum(weight > 0 for weight in c.coeffs())):
        weights = _weights(constraint)
        up = [place for place, weight in enumerate(weights) if weight > 0]
        if len(up) < 2:
            return _cut(cell.with_form(up[0], constraint), (), fuel) if up else None
        down = weights.index(min(weights))
        edge = weights[up[0]] * ys[up[0]] + weights[down] * ys[down]
        cells = cell.with_form(up[0], edge), cell.with_form(down, -edge)
        return Fork(cell.term(edge), *(_cut(part, (), fuel) for part in cells))
    return cell


def _cells(cutting: Cutting) -> list[Cell]:
    if isinstance(cutting, Fork):
        return _cells(cutting.above) + _cells(cutting.below)
    return [] if cutting is None else [cutting]


class Cones:
    """Raises ProofError if there are too many, or the polynomial is negative somewhere in the region."""

    def __init__(self, system: System, polynomial: Polynomial, orthant: Orthant) -> None:
        self._oracle = system.oracle
        self._trees: dict[int, Tree] = {}
        self.found = False
        self._cutting = _cut(*first_cell(system, polynomial), iter(range(_MOST_CELLS)))
        for cell in _cells(self._cutting):
            if (tree := orthant.tree(cell.target)) is None:
                return
            self._trees[id(cell)] = tree
        self.found = True

    def write(self, plan: Plan, multiplier: Term) -> None:
        """The plan's goal compares `multiplier` times the polynomial with 0."""
        self._multiplier = multiplier
        self._write_cutting(plan, self._cutting)

    def _write_cutting(self, plan: Plan, cutting: Cutting) -> None:
        if cutting is None:
            plan.apply("cut", FALSE)
        elif isinstance(cutting, Fork):
            plan.apply("cases", at_least(cutting.form))
            self._write_cutting(plan.premises[1], cutting.above)
            self._write_cutting(plan.premises[2], cutting.below)
        else:
            self._write_tree(plan, cutting, self._trees[id(cutting)])

    def _write_tree(self, plan: Plan, cell: Cell, tree: Tree) -> None:
        if isinstance(tree, Leaf):
            self._oracle.effort.spend(EFFORT_FOR_A_TERM * size(tree))
            pieces = [monomial(c, cell.forms, powers) for powers, c in tree.plain.terms()]
            pieces += [mul(cell.term(weight), power(cell.term(base), TWO)) for weight, base in tree.squares]
            certified(plan, self._multiplier, pieces)
        else:
            self._write_orderings(plan, cell, tree.orderings)

    def _write_orderings(self, plan: Plan, cell: Cell, orderings: dict[tuple[int, ...], Tree]) -> None:
        """Compare two forms at a time. Neighbours in an ordering always come to be compared directly."""
        first, *others = orderings
        forms = list(cell.forms)
        if not others:
            for place, smaller in pairwise(first):
                forms[place] = minus(cell.forms[place], cell.forms[smaller])
            self._write_tree(plan, cell._replace(forms=forms), orderings[first])
            return
        i, j = next((i, j) for i, j in pairwise(first) if any(o.index(i) > o.index(j) for o in others))
        plan.apply("cases", at_least(forms[i], forms[j]))
        for premise, before in zip(plan.premises[1:], (True, False), strict=True):
            kept = {o: tree for o, tree in orderings.items() if (o.index(i) < o.index(j)) == before}
            self._write_orderings(premise, cell, kept)
