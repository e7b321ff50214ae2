"""Points for claims about vectors and random variables: coordinates and laws with few outcomes.

Each size turns the claim into one about numbers, whose unknowns are the coordinates, values and weights.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from evoproof.kernel.algebra import absolute, add, divide, minus, mul, negative, power
from evoproof.kernel.definedness import defined
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.formulas import positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.vectors import combination, dot
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim
from evoproof.language.terms import (
    FALSE,
    HALF,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Sort,
    Term,
    free_names,
    fresh,
    make,
    ordered,
    subterms,
    variable,
)
from evoproof.search.counterexamples import Hunt
from evoproof.search.display import written
from evoproof.search.effort import Effort
from evoproof.search.points import Failure, Values
from evoproof.search.quadratic_forms import definitions, differences, total, vector_names
from evoproof.search.shapes import coefficients
from evoproof.search.solving import zeros
from evoproof.search.unrolling import truncated

_GRAM = 0  # in place of a size: the unknowns are the inner products, in which most hypotheses are linear
# For each depth of the search, the sizes to try in order, each with the depth of its own hunt.
_SCHEDULE = (
    ((1, 0), (2, 0)),
    ((1, 1), (2, 1), (3, 0), (_GRAM, 1)),
    ((2, 1), (_GRAM, 1), (4, 0), (3, 1), (2, 2), (1, 2), (4, 1)),
)
_EFFORT_OF_A_HUNT = (60_000, 70_000, 250_000)
_EFFORT_TO_SIMPLIFY = 1_000_000


class _Allowance(Effort):
    """Part of a claim's effort. Spending more than is `left` raises ProofError, which ends one hunt only."""

    def __init__(self, whole: Effort) -> None:
        super().__init__(0)
        self.whole, self.left, self.total, self.deadline = whole, 0, whole.total, whole.deadline

    def spend(self, units: int) -> None:
        self.whole.spend(units)
        self.spent += units
        self.left -= units
        require(self.left >= 0, "this hunt has had its share")


class _Failure(Failure):
    """Once a point is found, its hunt is not cut short."""

    effort: _Allowance

    def simplest_near(self, values: Values) -> Values:
        self.effort.left += _EFFORT_TO_SIMPLIFY
        return super().simplest_near(values)


class _Unknowns(Witness):
    """A witness whose entries are terms, which may have names in them."""

    def _number(self, source: Any, *parameters: Term, sort: Sort = Sort.REAL) -> Term:
        assert isinstance(source, Term)
        return source


class Instances:
    """Looks for values at which `goal`, a goal of `claim`, fails. The least size comes first."""

    def __init__(self, claim: Claim, goal: Goal, effort: Effort) -> None:
        self.claim, self.effort = claim, _Allowance(effort)
        self._fixed: list[tuple[Term, Term]] = []
        while (found := next(definitions(goal), None)) and found[2].op == "num":
            self._fixed.append((found[1], total(found[3])))
            goal = goal.without(found[0]).put(dict(self._fixed[-1:]))
        self.goal = goal
        # A name outside this basis only moves the origin, so it can be 0.
        self._basis = list(differences(goal))
        self._random = [name for name in claim.names if name.sort is Sort.RANDOM]
        self._arguments: set[Term] = set()
        self._hunts: dict[int, tuple[dict[str, Any], Hunt]] = {}

    @staticmethod
    def suits(claim: Claim) -> bool:
        sorts = {name.sort for name in claim.names}
        return claim.limit is None and not sorts.isdisjoint({Sort.VECTOR, Sort.RANDOM})

    def found(self, depth: int) -> Iterator[dict[str, Any]]:
        for size, own_depth in _SCHEDULE[depth]:
            # k vectors span at most k dimensions.
            if size != _GRAM if self._random else size <= max(1, len(self._basis)):
                self.effort.left = _EFFORT_OF_A_HUNT[depth]
                with suppress(ProofError):
                    if size not in self._hunts:
                        self._hunts[size] = self._instance(size)
                    data, hunt = self._hunts[size]
                    for values in hunt.found(own_depth):
                        yield _mapped(_mapped(data, partial(put, values=values)), written)

    def _vectors(self, rows: list[list[Term]], dimension: int) -> dict[str, list[Term]]:
        """All coordinates, given the first few of each vector in the basis."""
        vectors = {name: [ZERO] * dimension for name in self.claim.names if name.sort is Sort.VECTOR}
        for name, row in zip(self._basis, rows, strict=True):
            vectors[name] = (row + [ZERO] * dimension)[:dimension]
        for name, value in reversed(self._fixed):
            known = {other: make("coordinates", entries) for other, entries in vectors.items()}
            weights = {other: put(weight, known) for other, weight in combination(value).items()}
            vectors[name] = [
                add(*(mul(weight, vectors[other][i]) for other, weight in weights.items()))
                for i in range(dimension)
            ]
        return {name.value: entries for name, entries in vectors.items()}

    def _by_coordinates(self, size: int) -> tuple[dict[str, Any], Goal]:
        # After a rotation, the k-th vector of the basis has only its first k coordinates.
        rows = [[variable(f"{x.value}.{i}") for i in range(k + 1)] for k, x in enumerate(self._basis)]
        data: dict[str, Any] = {name.value: name for name in self.claim.names}
        data |= self._vectors(rows, min(size, max(1, len(rows))))
        weights = [variable(f".{i}") for i in range(size - 1)]
        for name in self._random:
            values = [variable(f"{name.value}.{i}") for i in range(size)]
            data[name.value] = {"weights": [*weights, minus(ONE, add(*weights))], "values": values}
        data |= {name.value: self._quadratic(name) for name in self.claim.names if name.sort is Sort.FUNCTION}
        witness = _Unknowns(self.claim, data)
        given = [*witness.conditions, *map(witness.at, self.goal.given)]
        return data, Goal.of(map(truncated, given), truncated(witness.at(self.goal.show)))

    def _quadratic(self, function: Term) -> dict[str, Any]:
        """An unknown function as a polynomial of degree 2 in each argument, with unknown coefficients."""
        calls = [t for t in subterms(*self.claim.assume, self.claim.show) if t.args[:1] == (function,)]
        arguments: list[Term] = []
        for _ in calls[0].args[1:] if calls else [ZERO]:
            arguments.append(fresh("t", Sort.REAL, [*self.claim.names, *arguments]))
        powers = [ONE, *arguments, *(mul(t, t) for t in arguments)]
        body = add(*(mul(variable(f"{function.value}.{i}"), part) for i, part in enumerate(powers)))
        self._arguments |= {*arguments}
        return {"arguments": [t.value for t in arguments], "values": {}, "otherwise": body}

    def _by_inner_products(self) -> tuple[dict[str, Any], Goal]:
        """Independent vectors, whose coordinates are the Cholesky factor of their Gram matrix."""
        require(1 < len(self._basis) <= 5, "the Gram matrix is too small or too large to help")
        require(Sort.FUNCTION not in self.claim.sorts.values(), "a function needs a formula")
        entries = {dot(x, y): variable(f"{x.value}.{y.value}") for x in self._basis for y in self._basis}
        rows: list[list[Term]] = []
        pivots = [positive(entries[dot(x, x)]) for x in self._basis]
        for x in self._basis:
            row: list[Term] = []
            rows.append(row)
            for y, earlier in zip(self._basis, rows, strict=False):
                left = minus(entries[dot(x, y)], add(*map(mul, row, earlier)))
                if y is not x:
                    # Linear in the entry, so that the sampler can keep to it.
                    room = power(minus(entries[dot(x, x)], add(*map(mul, row, row))), HALF)
                    pivots += [positive(add(mul(room, earlier[-1]), gap)) for gap in (left, negative(left))]
                row.append(power(left, HALF) if y is x else divide(left, earlier[-1]))
        data: dict[str, Any] = {name.value: name for name in self.claim.names}
        data |= self._vectors(rows, len(rows))
        others = {name: ZERO for name in vector_names(self.goal) if name not in self._basis}
        return data, self.goal.put(others).put(entries).assuming(*pivots)

    def _instance(self, size: int) -> tuple[dict[str, Any], Hunt]:
        data, goal = self._by_inner_products() if size == _GRAM else self._by_coordinates(size)
        self.effort.spend(10 * sum(formula.size for formula in (*goal.given, goal.show)))
        while (solved := _solved(goal)) is not None:
            goal, data = goal.put(solved), _mapped(data, partial(put, values=solved))
        for formula in goal.given if not self._random else ():
            if formula.op == "eq" and (solved := _on_sphere(formula, is_square=size == _GRAM)):
                goal = goal.without(formula).put(solved).assuming(defined(*solved.values()))
                data = _mapped(data, partial(put, values=solved))
        require(FALSE not in goal.given and goal.show is not TRUE, "nothing fails at this size")
        hunt = Hunt(goal, [x for x in free_names(_entries(data)) if x not in self._arguments], self.effort)
        hunt.failure = _Failure(goal, hunt.names, self.effort)
        return data, hunt


def _entries(data: Any) -> Iterator[Term]:
    if isinstance(data, Term):
        yield data
    elif not isinstance(data, str):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _entries(item)


def _mapped(data: Any, change: Callable[[Term], Any]) -> Any:
    if isinstance(data, Term):
        return change(data)
    if isinstance(data, str):
        return data
    if isinstance(data, dict):
        return {key: _mapped(item, change) for key, item in data.items()}
    return [_mapped(item, change) for item in data]


def _solved(goal: Goal) -> dict[Term, Term] | None:
    """One unknown from an equation that is linear in it. Sampling copes with one equation to an unknown."""
    options = []
    for formula in (formula for formula in goal.given if formula.op == "eq"):
        for x in ordered(formula.free):
            linear = coefficients(formula.args[0], [x]) if x.sort is Sort.REAL else None
            if linear and x in linear[0] and x not in linear[1].free | linear[0][x].free:
                # Weights are named .0, .1, ...; they are never 0, but few of their values are legal.
                is_safe = all(name.value.startswith(".") for name in linear[0][x].free)
                rank = not is_safe, x.value.startswith("."), formula.size, linear[0][x].size
                options.append((rank, x, divide(negative(linear[1]), linear[0][x])))
    if not options:
        return None
    rank, x, value = min(options, key=lambda option: option[0])
    # Dividing by something that may be 0 loses points, so a lone equation is left to the sampler.
    return None if rank[0] and sum(h.op == "eq" for h in goal.given) < 2 else {x: value}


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
