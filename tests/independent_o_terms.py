"""O-terms inside a comparison, for the independent evaluator.

Each is its bound times a factor. All factors but one run through a few plain functions. For the last, the
least size that makes the comparison true is found by bisection, which takes it to be monotone in that factor.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import Any

import mpmath

from tests import independent_numbers as numbers
from tests.independent_numbers import Undefined, Unsure, precision, sign
from tests.independent_parser import RELATIONS, Tree, parse
from tests.independent_scope import Scope

_FACTORS = {
    "O": ["0", "1", "-1", "4"],
    "o": ["0", "1/log(N)", "-1/log(N)"],
    "Omega": ["1", "1/2", "log(N)"],
    "Theta": ["1", "2", "1/2"],
    "omega": ["log(N)", "log(log(N))"],
}
_MOST_CHOICES = 16
_FACTOR = "#factor"
_WIDEST = 1 << 9  # no factor beyond 2 to this power, or below its reciprocal, is tried
_STEPS = 19
LADDER = [2**8, 2**32, 2**128]


def _kinds(tree: Any) -> list[str]:
    """Those of its O-terms, in the order in which `_filled` takes their factors."""
    if not isinstance(tree, tuple):
        return []
    own = [tree[1]] if tree[0] == "call" and tree[1] in _FACTORS else []
    return [kind for part in tree for kind in _kinds(part)] + own


def _filled(tree: Any, factors: Iterator[Tree]) -> Any:
    if not isinstance(tree, tuple):
        return tree
    parts = tuple(_filled(part, factors) for part in tree)
    return ("call", "*", parts[2], next(factors)) if tree[0] == "call" and tree[1] in _FACTORS else parts


def is_rate(formula: Tree) -> bool:
    """Whether it is `f = O(g)`, `f = h + O(g)` or `f = h - O(g)`."""
    _, (relation,), _, last = formula
    last = last[3] if last[1] == "+" else last
    last = last[3] if last[1] == "*" and last[2] == ("number", -1) else last
    return relation in ("=", "==") and _kinds(formula) == [last[1]] and last[1] != "omega"


def judged(
    formula: Tree, limit: str, climb: Callable[..., Any], plainly: Callable[[Tree], str], is_assumed: bool
) -> str:
    """`climb` samples a function of a scope for large values, and `plainly` judges what has no O-terms."""
    kinds = _kinds(formula)
    chosen = len(kinds) if is_assumed else len(_kinds(formula[3]))

    def choices(of: list[str]) -> Iterator[tuple[Tree, ...]]:
        options = ([parse(source.replace("N", limit)) for source in _FACTORS[kind]] for kind in of)
        return islice(product(*options), _MOST_CHOICES)

    def for_some(given: tuple[Tree, ...]) -> str:
        if not chosen:
            return plainly(_filled(formula, iter(given)))
        outcomes = set()
        for others in choices(kinds[len(given) : -1]):
            open_formula = _filled(formula, iter([*given, *others, ("name", _FACTOR)]))
            outcomes.add(_can_be_chosen(open_formula, kinds[-1], climb))
            if "true" in outcomes:
                return "true"
        return outcomes.pop() if chosen == 1 else "unsure"

    outcomes = {for_some(given) for given in choices(kinds[: len(kinds) - chosen])}
    if "undefined" in outcomes and not outcomes.isdisjoint({"false", "unsure"}):
        return "unsure"  # it fails, but for either reason
    return next(outcome for outcome in ("false", "undefined", "unsure", "true") if outcome in outcomes)


def _can_be_chosen(formula: Tree, kind: str, climb: Callable[..., Any]) -> str:
    def sample(at: Scope, size: int) -> Any:
        try:
            with precision(300 + size, snaps=True):
                return _least_size(formula, kind, at)
        except Undefined:
            return "undefined"
        except Unsure:
            return None

    sizes = climb(sample)
    if not sizes or "undefined" in sizes:
        return "undefined" if sizes[-2:] == ["undefined"] * 2 else "unsure"
    if kind in ("o", "omega"):
        fits = numbers.unbounded([numbers.inverse(size) for size in sizes])
    elif sizes[0] < sizes[2] < 1.25 * sizes[0]:
        # A size that creeps up is bounded if it has all but stopped; rounding may hide that.
        fits = True if sizes[2] - sizes[1] <= (sizes[1] - sizes[0]) / 16 else None
    else:
        fits = {True: False, False: True, None: None}[numbers.unbounded(sizes)]
    return {True: "true", False: "false", None: "unsure"}[fits]


def _least_size(formula: Tree, kind: str, at: Scope) -> Any:
    """How large the factor must be, or for Omega its reciprocal; for Theta, the larger of both."""
    _, (relation,), left, right = formula

    def gap(factor: Fraction) -> int:
        scope = replace(at.at(_FACTOR, factor), terms_seen=[0])
        return int(sign(numbers.subtract(scope.of(left), scope.of(right))))

    def power(exponent: Fraction) -> Fraction:
        whole, part = divmod(exponent, 1)
        return Fraction(2) ** whole * (1 + part)

    # Each path leads away from the factor that asks least.
    paths: dict[str, list[tuple[Callable[[Fraction], Fraction], int]]] = {
        "O": [(power, -_WIDEST), (lambda e: -power(e), -_WIDEST)],
        "Theta": [(power, 0), (lambda e: 1 / power(e), 0)],
        "omega": [(lambda e: 1 / power(e), -_WIDEST)],
    }
    paths |= {"o": paths["O"], "Omega": paths["omega"]}
    sizes = []
    for path, first in paths[kind]:
        low, high = Fraction(first), Fraction(_WIDEST)
        start = gap(Fraction(0) if kind in ("O", "o") else path(low))
        if RELATIONS[relation](start, 0):
            return mpmath.mpf(0)
        reached = False
        for _ in range(_STEPS):
            middle = (low + high) / 2
            try:
                has_turned = reached_here = gap(path(middle)) != start
            except Undefined:
                has_turned, reached_here = True, False
            low, high, reached = (low, middle, reached_here) if has_turned else (middle, high, reached)
        if reached:
            whole, part = divmod(high, 1)
            sizes.append(mpmath.ldexp(float(1 + part), whole) if low > -_WIDEST else mpmath.mpf(0))
    return min(sizes, default=mpmath.inf)
