"""The independent evaluator on a finite law: conditions, what a sigma knows, independence and named laws."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import comb, prod
from typing import Any

from tests import independent_numbers as numbers
from tests.independent_numbers import Undefined, Unsure, sign, whole
from tests.independent_parser import Tree

_PLACES = range(-3, 8)  # where sequences are looked at


def _is_sequence(scope: Any, tree: Tree) -> bool:
    return tree[0] == "name" and "->" in scope.types.get(tree[1], "")


def _terms(sequence: Tree) -> list[Tree]:
    return [("call", sequence[1], ("number", Fraction(place))) for place in _PLACES]


def _is_sigma(scope: Any, tree: Tree) -> bool:
    if tree[0] == "name":
        # Untyped, a list of labels can only be a sigma where it stands as a condition.
        return (
            scope.types.get(tree[1], "sigma" if isinstance(scope.point.get(tree[1]), list) else "") == "sigma"
        )
    return tree[0] == "call" and (tree[1] == "sigma" or scope.types.get(tree[1], "").endswith("sigma"))


def _classes(values: list[Any]) -> list[int]:
    """For each value, the place of the first that equals it."""

    def are_equal(one: Any, other: Any) -> bool:
        if isinstance(one, tuple):
            return all(map(are_equal, one, other))
        return (
            one == other if isinstance(one, bool) else one is other or sign(numbers.subtract(one, other)) == 0
        )

    return [next(place for place, other in enumerate(values) if are_equal(value, other)) for value in values]


def labels(scope: Any, *trees: Tree) -> list[Any]:
    """For each outcome, what some sigmas and random values tell of it."""
    if len(trees) != 1:
        return list(zip(*(labels(scope, tree) for tree in trees), strict=True))
    (tree,) = trees
    if _is_sequence(scope, tree):
        return labels(scope, *_terms(tree))
    if tree[:2] == ("call", "sigma"):
        return labels(scope, *tree[2:])
    if _is_sigma(scope, tree):
        return _classes(list(scope.of(tree)))
    return _classes([there.of(tree) for _, there in scope.outcomes()])


def _outcomes_given(scope: Any, conditions: list[Tree]) -> list[tuple[Any, Any]]:
    outcomes = list(scope.outcomes())
    if not conditions:
        return outcomes
    first = conditions[0]
    if not (_is_sigma(scope, first) or _is_sequence(scope, first)) and isinstance(
        outcomes[0][1].of(first), bool
    ):
        return [pair for pair in outcomes if all(pair[1].of(condition) for condition in conditions)]
    told = labels(scope, *conditions)
    return [pair for pair, label in zip(outcomes, told, strict=True) if label == told[scope.outcome or 0]]


def moment(scope: Any, name: str, parts: list[Tree]) -> Any:
    """E, Var or Pr, given any further parts; or Cov."""
    bodies, conditions = (parts, []) if name == "Cov" else (parts[:1], parts[1:])
    outcomes = _outcomes_given(scope, conditions)
    if not outcomes:
        raise Undefined

    def mean(values: list[Any]) -> Any:
        total = numbers.add(
            *(numbers.mul(weight, x) for (weight, _), x in zip(outcomes, values, strict=True))
        )
        return (
            numbers.divide(total, numbers.add(*(weight for weight, _ in outcomes))) if conditions else total
        )

    columns = [scope.each(lambda pair, body=body: pair[1].of(body), outcomes) for body in bodies]
    if name in ("Pr", "P"):
        return mean(list(map(Fraction, columns[0])))
    if name == "E":
        return mean(columns[0])
    gaps = [[numbers.subtract(x, centre) for x in column] for column in columns for centre in [mean(column)]]
    if name == "Var":
        return mean([numbers.power(gap, Fraction(2)) for gap in gaps[0]])
    return mean(list(map(numbers.mul, *gaps)))


def _knows(told: list[Any], value: list[Any]) -> bool:
    return len({*told}) == len({*zip(told, value, strict=True)})


def _exact_weights(scope: Any) -> list[Fraction]:
    if not all(isinstance(weight, Fraction) for weight in scope.weights()):
        raise Unsure
    return scope.weights()


def _chances(scope: Any, told: list[Any]) -> Counter[Any]:
    chances: Counter[Any] = Counter()
    for weight, label in zip(_exact_weights(scope), told, strict=True):
        chances[label] += weight
    return chances


def _independent(scope: Any, *parts: Tree) -> bool:
    told = [labels(scope, part) for part in (parts if parts[1:] else _terms(parts[0]))]
    joint, singly = _chances(scope, list(zip(*told, strict=True))), [_chances(scope, each) for each in told]
    return all(
        joint[cell] == prod(own[label] for own, label in zip(singly, cell, strict=True))
        for cell in product(*singly)
    )


def _filtration(scope: Any, sequence: Tree) -> bool:
    told = [labels(scope, term) for term in _terms(sequence)]
    return all(_knows(later, now) for now, later in pairwise(told))


def is_possible(law: str, *given: Any) -> bool:
    """Whether a law has these parameters."""
    first, last = given[0], given[-1]
    if law in ("Bernoulli", "Binomial"):
        return 0 <= last <= 1 and (law == "Bernoulli" or (first >= 0 and first == int(first)))
    return {
        "Normal": last > 0,
        "Geometric": 0 < last <= 1,
        "Poisson": last >= 0,
        "Uniform": first < last,
        "Exponential": last > 0,
    }[law]


def _distributed(scope: Any, value: Tree, law: Tree) -> bool:
    name, given = law[1], scope.each(scope.of, law[2:])
    values = [there.of(value) for _, there in scope.outcomes()]
    if not all(isinstance(x, Fraction) for x in (*given, *values)):
        raise Unsure
    if not is_possible(name, *given):
        raise Undefined
    chances, p = _chances(scope, values), given[-1]
    if name in ("Bernoulli", "Binomial"):
        n = whole(given[0]) if given[1:] else 1
        return all(chances[k] == comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1))
    # The other laws have infinitely many values, but for two that are constants.
    return (name, p) in (("Geometric", 1), ("Poisson", 0)) and chances[p] == 1


def _identical(scope: Any, *parts: Tree) -> bool:
    told = _classes([there.of(part) for part in parts for _, there in scope.outcomes()])
    return _chances(scope, told[: len(told) // 2]) == _chances(scope, told[len(told) // 2 :])


FORMULAS = {
    "identical": _identical,
    "known": lambda scope, value, *given: _knows(labels(scope, *given), labels(scope, value)),
    "independent": _independent,
    "filtration": _filtration,
    "~": _distributed,
}
