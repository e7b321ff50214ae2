"""Points for claims about more than numbers: small vectors, laws with few outcomes, and simple functions.

Each size turns the claim into one about numbers, whose unknowns are the coordinates, values and weights.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from evoproof.kernel.algebra import absolute, add, divide, minus, mul, negative, power
from evoproof.kernel.arrays import dot
from evoproof.kernel.definedness import defined
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import compare, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, HALF, ONE, TRUE, TWO, ZERO, Term, ordered, subterms, variable
from evoproof.language.types import INT, NUMBERS, SHARED_SIZE, VECTOR, Sort
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.quadratic_forms import (
    definitions,
    differences,
    has_only_names,
    total,
    vector_names,
)
from evoproof.search.forms.shapes import coefficients, formulas_of
from evoproof.search.forms.solving import zeros
from evoproof.search.models.grids import on_a_grid
from evoproof.search.models.numbers import Hunt
from evoproof.search.models.sequences import Found, sequence_points
from evoproof.search.models.sketches import Sizes, Sketch, choices, open_to_choice
from evoproof.search.sampling.points import Failure, Values, simple_points
from evoproof.search.sampling.unrolling import truncated

_GRAM = 0  # in place of a size: the unknowns are the inner products, in which most hypotheses are linear
# For each depth of the search, the sizes to try in order, each with the depth of its own hunt.
_SCHEDULE = (
    ((1, 0), (2, 0)),
    ((1, 1), (2, 1), (3, 0), (_GRAM, 1)),
    ((2, 1), (_GRAM, 1), (4, 0), (3, 1), (2, 2), (1, 2), (4, 1)),
)
# For each depth and size, how many choices of formulas and sets to try.
_CHOICES = ({1: 2, 2: 1}, {1: 7, 2: 3, 3: 1}, {1: 30, 2: 8, 3: 2, 4: 1})
_EFFORT_OF_A_HUNT = (60_000, 70_000, 250_000)
_EFFORT_OF_ALL_HUNTS = (120_000, 900_000, 1_800_000)  # where there are functions to choose
_MOST_SIMPLE_LAWS = 10
_EFFORT_TO_SIMPLIFY = 1_000_000


class _Allowance(Effort):
    """Part of a claim's effort. Spending more than is `left` raises ProofError, which ends one hunt only."""

    def __init__(self, whole: Effort) -> None:
        super().__init__(0)
        self.whole, self.left, self.total, self.deadline = whole, 0, whole.total, whole.deadline

    def spend(self, units: int) -> None:
        # Work is paid for before it is done, so what ends the hunt is never done.
        paid = min(units, max(self.left, 0))
        self.whole.spend(paid)
        self.spent += paid
        self.left -= units
        require(self.left >= 0, "this hunt has had its share")


class _Failure(Failure):
    """Once a point is found, its hunt is not cut short."""

    effort: _Allowance

    def simplest_near(self, values: Values) -> Values:
        self.effort.left += _EFFORT_TO_SIMPLIFY
        return super().simplest_near(values)


class Instances:
    """Looks for values at which `goal`, a goal of `claim`, fails. The least size comes first.

    With `within`, the dimension and the weights are those given.
    """

    def __init__(self, claim: Claim, goal: Goal, effort: Effort, within: Sizes | None = None) -> None:
        self.claim, self.effort, self._within = claim, _Allowance(effort), within
        self._is_random = any(name.random or name.sort is Sort.SIGMA for name in claim.names)
        self._has_matrices = any((name.kind.result or name).sort is Sort.MATRIX for name in claim.names)
        self._fixed: list[tuple[Term, Term]] = []
        self._basis: list[Term] | None = None
        if _has_only_inner_products(claim, goal):
            goal = goal.put(
                {
                    t: compare(Op.EQ, dot(*t.args[:1] * 2))
                    for t in subterms(*formulas_of(goal))
                    if t.op is Op.SAME
                }
            )
            while (found := next(definitions(goal), None)) and found[2].op is Op.NUM:
                self._fixed.append((found[1], total(found[3])))
                goal = goal.without(found[0]).put(dict(self._fixed[-1:]))
            # A name outside this basis only moves the origin, so it can be 0.
            self._basis = list(differences(goal))
        self.goal = goal
        self._counts = list(open_to_choice(claim, goal).values())
        self._offered: list[dict[str, Any]] = []
        self._hunts: dict[Sizes, tuple[Sketch, Goal, Hunt | None]] = {}

    def found(self, depth: int) -> Iterator[dict[str, Any]]:
        yield from self._drawn(depth)
        has_one_size = self._within is not None or not (self._is_random or self.claim.sizes or self._counts)
        for size, own_depth in [(1, depth)] if has_one_size else _SCHEDULE[depth]:
            for sizes in self._sizes(size, depth):
                if self._counts and self.effort.spent > _EFFORT_OF_ALL_HUNTS[depth]:
                    return
                self.effort.left = (
                    self.effort.total if has_one_size and not self._counts else _EFFORT_OF_A_HUNT[depth]
                )
                if depth == 1 and size == 1 and not any(sizes.choices):
                    # The first choice serves most often.
                    self.effort.left *= 3
                with suppress(ProofError, RecursionError):
                    if sizes not in self._hunts:
                        self._hunts[sizes] = self._instance(sizes)
                    sketch = self._hunts[sizes][0]
                    points = map(sketch.written, self._points(*self._hunts[sizes], own_depth))
                    # If one point fails for a choice of functions, the fault mostly lies with the choice.
                    for point in islice(points, 1 if self._counts else None):
                        if point not in self._offered:
                            self._offered.append(point)
                            yield point

    def _drawn(self, depth: int) -> Iterator[dict[str, Any]]:
        if self._has_matrices and self._within is None:
            # Only a claim with matrices pays for loading NumPy.
            from evoproof.search.models.matrices import Draws, can_be_drawn

            if can_be_drawn(self.claim, self.goal):
                yield from Draws(self.claim, self.goal, self.effort.whole).found(depth)

    def _sizes(self, size: int, depth: int) -> Iterator[Sizes]:
        if size == _GRAM:
            if (
                self._basis
                and not self._is_random
                and all(n.sort is not Sort.FUNCTION for n in self.claim.names)
            ):
                yield Sizes(_GRAM)
            return
        # k vectors span at most k dimensions.
        most = max(1, len(self._basis)) if self._basis is not None else size if self.claim.sizes else 1
        # Among the entries of larger matrices a hunt finds nothing.
        if size > 2 and self._has_matrices and not self._is_random:
            return
        if size > most and not self._is_random and not (self._counts and size == 2 and depth):
            return
        dimensions = (
            [min(size, most)]
            if self._basis is not None or not self._is_random
            else [1, min(2, size, most)][: depth + 1]
        )
        for dimension in dict.fromkeys(dimensions):
            plain = self._within or Sizes(dimension, size if self._is_random else 1)
            for chosen in choices(self._counts, _CHOICES[depth][size]):
                yield plain._replace(choices=chosen)

    def _points(self, sketch: Sketch, goal: Goal, hunt: Hunt | None, depth: int) -> Iterator[Found]:
        if hunt is None:
            return chain(
                self._at_simple_laws(sketch, goal) if depth == 1 else (),
                sequence_points(goal, sketch.unknowns, self.effort, depth),
            )
        if self._counts and any(part.op in (Op.SUM, Op.ALL) for part in subterms(*formulas_of(goal))):
            return sequence_points(goal, hunt.names, self.effort, 0 if depth == 0 else 1)
        if self._basis is None and (self._counts or len(hunt.names) > 6):
            # Among many unknowns, few simple points satisfy the hypotheses.
            return (
                dict(values)
                for values in chain(islice(hunt.briefly(), 1), hunt.found(min(depth, 1)) if depth else ())
            )
        return (dict(values) for values in hunt.found(depth))

    def _at_simple_laws(self, sketch: Sketch, goal: Goal) -> Iterator[Found]:
        """A random limit or index must be a number before a sequence can be chosen."""
        outcomes = [
            entry
            for name, values in sketch.entries.items()
            if name.random and name.sort in NUMBERS
            for (entry,) in values
            if entry.op is Op.VAR
        ]
        if len(sketch.weights) != 2 or not outcomes:
            return
        own = (t for t in subterms(*formulas_of(goal)) if t.op is Op.NUM and t.kind is INT and t.value > 0)
        numbers = list(dict.fromkeys([ZERO, *own, ONE]))
        options = dict.fromkeys(outcomes, numbers)
        for values in simple_points(outcomes, _MOST_SIMPLE_LAWS, options):
            values |= dict.fromkeys(sketch.weights[0].free, HALF)
            others = [name for name in sketch.unknowns if name not in values]
            with suppress(ProofError):
                there = goal.put(values)
                if FALSE not in there.given and there.show is not TRUE:
                    found = islice(sequence_points(there, others, self.effort, 0), 1)
                    yield from ({**point, **values} for point in found)

    def _place_vectors(self, sketch: Sketch, rows: list[list[Term]]) -> None:
        """All coordinates, given the first few of each vector in the basis."""
        dimension = sketch.sizes[SHARED_SIZE]
        coordinates = dict(zip(self._basis or (), rows, strict=True))
        for name in (name for name in self.claim.names if name.sort is Sort.VECTOR):
            row = coordinates.get(name, [])[:dimension]
            sketch.assign(name, [row + [ZERO] * (dimension - len(row))])
        for name, value in reversed(self._fixed):
            sketch.assign(name, [sketch.structure.given({}).entries(value, VECTOR)])

    def _by_coordinates(self, sizes: Sizes) -> tuple[Sketch, Goal]:
        sketch = Sketch(self.claim, self.goal, sizes)
        if self._basis is not None:
            # After a rotation, the k-th vector of the basis has only its first k coordinates.
            rows = [[variable(f"{x.value}.{i}") for i in range(k + 1)] for k, x in enumerate(self._basis)]
            self._place_vectors(sketch, rows)
        return sketch, on_a_grid(sketch.goal(self.goal))

    def _by_inner_products(self) -> tuple[Sketch, Goal]:
        """Independent vectors, whose coordinates are the Cholesky factor of their Gram matrix."""
        basis = self._basis or []
        require(1 < len(basis) <= 5, "the Gram matrix is too small or too large to help")
        entries = {dot(x, y): variable(f"{x.value}.{y.value}") for x in basis for y in basis}
        rows: list[list[Term]] = []
        pivots = [positive(entries[dot(x, x)]) for x in basis]
        for x in basis:
            row: list[Term] = []
            rows.append(row)
            for y, earlier in zip(basis, rows, strict=False):
                left = minus(entries[dot(x, y)], add(*map(mul, row, earlier)))
                if y is not x:
                    # Linear in the entry, so that the sampler can keep to it.
                    room = power(minus(entries[dot(x, x)], add(*map(mul, row, row))), HALF)
                    pivots += [positive(add(mul(room, earlier[-1]), gap)) for gap in (left, negative(left))]
                row.append(power(left, HALF) if y is x else divide(left, earlier[-1]))
        sketch = Sketch(self.claim, self.goal, Sizes(len(rows)))
        self._place_vectors(sketch, rows)
        others = {name: ZERO for name in vector_names(self.goal) if name not in basis}
        return sketch, self.goal.put(others).put(entries).assuming(*pivots)

    def _instance(self, sizes: Sizes) -> tuple[Sketch, Goal, Hunt | None]:
        is_gram = sizes.dimension == _GRAM
        sketch, goal = self._by_inner_products() if is_gram else self._by_coordinates(sizes)
        self.effort.spend(10 * sum(formula.size for formula in formulas_of(goal)))
        require(FALSE not in goal.given and goal.show is not TRUE, "nothing fails at this size")
        if any(name.sort is Sort.FUNCTION for name in sketch.unknowns):
            return sketch, goal, None
        goal = Goal.of(map(truncated, goal.given), truncated(goal.show))
        while (solved := _solved(goal)) is not None:
            self.effort.spend(sum(formula.size for formula in formulas_of(goal)))
            goal = goal.put(solved)
            sketch.put(solved)
        for formula in goal.given if not self._is_random and self._basis else ():
            if formula.op is Op.EQ and (solved := _on_sphere(formula, is_square=is_gram)):
                goal = goal.without(formula).put(solved).assuming(defined(*solved.values()))
                sketch.put(solved)
        require(FALSE not in goal.given and goal.show is not TRUE, "nothing fails at this size")
        hunt = Hunt(goal, ordered({*sketch.unknowns, *goal.free}), self.effort)
        hunt.failure = _Failure(goal, hunt.names, self.effort)
        return sketch, goal, hunt


def _has_only_inner_products(claim: Claim, goal: Goal) -> bool:
    """Whether turning and moving its vectors changes nothing."""
    return all(name.type is VECTOR for name in claim.names if name.kind.all_sizes) and has_only_names(goal)


def _solved(goal: Goal) -> dict[Term, Term] | None:
    """One unknown from an equation that is linear in it. Sampling copes with one equation to an unknown."""
    options = []
    for formula in (formula for formula in goal.given if formula.op is Op.EQ):
        for x in ordered(formula.free):
            linear = coefficients(formula.args[0], [x]) if x.sort is Sort.REAL else None
            if linear and x in linear[0] and x not in linear[1].free | linear[0][x].free:
                # Weights are named .0, .1, ...; they are never 0, but few of their values are legal.
                is_safe = all(name.value.startswith(".") for name in linear[0][x].free)
                rank = (
                    not is_safe,
                    x.value.startswith("."),
                    x.value.endswith((".b", ".c")),
                    formula.size,
                    linear[0][x].size,
                )
                options.append((rank, x, divide(negative(linear[1]), linear[0][x])))
    if not options:
        return None
    rank, x, value = min(options, key=lambda option: option[0])
    # Dividing by something that may be 0 loses points, so a lone equation is left to the sampler.
    return None if rank[0] and sum(h.op is Op.EQ for h in goal.given) < 2 else {x: value}


def _on_sphere(equation: Term, *, is_square: bool) -> dict[Term, Term] | None:
    """Solve an equation such as norm(u) == 1 for the coordinates of u or, if `is_square`, for dot(u, u)."""
    first, *others = names = ordered(equation.free)
    if len({name.value.split(".")[0] for name in names}) > 1 or "." not in first.value:
        return None
    on_axis = put(put(equation.args[0], dict.fromkeys(others, ZERO)), {absolute(first): first})
    for radius in map(absolute, zeros(on_axis, first)):
        if not others:
            return {first: radius if is_square else mul(radius, divide(first, absolute(first)))}
        # Stereographic projection keeps the coordinates rational.
        size = add(*(mul(x, x) for x in others))
        scale = divide(radius, add(ONE, size))
        return {first: mul(scale, minus(ONE, size))} | {x: mul(TWO, scale, x) for x in others}
    return None
