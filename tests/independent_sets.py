"""Finite sets for the independent evaluator. An item is an integer, and a set is a frozenset of them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from tests import independent_numbers as numbers
from tests.independent_numbers import Undefined, add, iv, mul, whole


def _element(members: frozenset[Fraction], place: Any) -> Fraction:
    if not 1 <= whole(place) <= len(members):
        raise Undefined
    return sorted(members)[whole(place) - 1]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "size": lambda members: Fraction(len(members)),
    "member": lambda item, members: item in members,
    "subset": frozenset.issubset,
    "union": frozenset.union,
    "intersection": frozenset.intersection,
    "difference": frozenset.difference,
    "element": _element,
}


def folded(op: str, terms: list[Any]) -> Any:
    """The sum, product, supremum or infimum of finitely many terms."""
    if op in ("sum", "prod"):
        return add(Fraction(0), *terms) if op == "sum" else mul(Fraction(1), *terms)
    if not terms:
        raise Undefined
    return reduce(numbers.FUNCTIONS["min" if op == "inf" else "max"], terms)


def beyond(op: str, samples: list[Any]) -> Any:
    """All that samples of an infinite range say of a supremum or an infimum: it lies beyond them."""
    return add(folded(op, samples), iv.mpf([0, "inf"] if op == "sup" else ["-inf", 0]))
