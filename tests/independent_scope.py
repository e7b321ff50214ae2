"""The independent evaluator's core: the value of a tree at a point."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from tests import independent_calculus as calculus
from tests import independent_chance as chance
from tests import independent_matrices as matrices
from tests import independent_numbers as numbers
from tests import independent_sampling as sampling
from tests import independent_sets as sets
from tests.independent_numbers import Undefined, Unsure, precision, sign, whole
from tests.independent_parser import RELATIONS, Tree, negative, parse

PREFIX = 128
_MOST_TERMS = 20_000
_QUICK_PREFIX, _QUICK_TERMS = 12, 400
_MOST_UNFOLDED = 200
_INFINITY = (("name", "inf"), ("name", "∞"))
_HOLE = ("name", "_")


class Illegal(Exception):
    """A function of the point is not total, or not of its type."""


def is_law(given: Any) -> bool:
    return isinstance(given, dict) and "weights" in given


def _is_function(given: Any) -> bool:
    return isinstance(given, dict) and "arguments" in (given["values"][0] if is_law(given) else given)


@dataclass(frozen=True)
class Scope:
    """`outcome` is the place in the law at which random names are read; `indices` are the bound names.

    Inside a function that is not random there is no outcome. A `quick` scope looks at fewer terms.
    """

    point: Mapping[str, Any]
    let: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    strict_order: bool = True
    quick: bool = False
    outcome: int | None = 0
    indices: Mapping[str, Any] = field(default_factory=dict)
    terms_seen: list[int] = field(default_factory=lambda: [0])
    unfolded: dict[tuple[str, int | None, Fraction], Any] = field(default_factory=dict)

    def laws(self) -> list[Any]:
        return list(filter(is_law, self.point.values()))

    def weights(self) -> list[Any]:
        return list(map(constant, laws[0]["weights"])) if (laws := self.laws()) else [Fraction(1)]

    def outcomes(self) -> Iterator[tuple[Any, Scope]]:
        return ((weight, replace(self, outcome=place)) for place, weight in enumerate(self.weights()))

    def mean(self, body: Callable[[Scope], Any]) -> Any:
        return numbers.add(*each(lambda pair: numbers.mul(pair[0], body(pair[1])), self.outcomes()))

    def each(self, compute: Callable[[Any], Any], items: Any) -> list[Any]:
        return each(compute, items)

    def at(self, index: str, bound: Any) -> Scope:
        return replace(self, indices={**self.indices, index: constant(bound)})

    def given(self, name: str) -> Any:
        given = self.point[name]
        if not is_law(given):
            return given
        if self.outcome is None:
            raise Illegal
        return given["values"][self.outcome]

    def name(self, name: str) -> Any:
        if name in self.indices:
            return self.indices[name]
        if name in self.let:
            return replace(self, indices={}).of(parse(self.let[name]))
        if name not in self.point:
            return {"true": True, "false": False}[name] if name in ("true", "false") else numbers.named(name)
        given = constant(self.given(name))
        if self.types.get(name) == "event":
            return self.as_type(given, "event")
        return frozenset(given) if self.types.get(name) == "set" else given

    def of(self, tree: Tree) -> Any:
        """A number, a vector (a tuple) or a truth value."""
        match tree:
            case ("number", number):
                return number
            case ("name", name):
                return self.name(name)
            case ("chain", relations, *sides):
                pairs = zip(relations, pairwise(each(self.of, sides)), strict=True)
                return _kleene(lambda pair: _compare(pair[0], *pair[1]), pairs, settles=False)
            case ("not", part):
                return not self.of(part)
            case ("and" | "or" as op, *parts):
                if self.strict_order:
                    return (all if op == "and" else any)(map(self.of, parts))
                return _kleene(self.of, parts, settles=op == "or")
            case ("entry", array, *places):
                return matrices.entry(self.as_type(self.of(array), "vector"), *each(self.of, places))
            case ("moment", name, *parts):
                key = f"{id(tree)} {self.indices}", self.outcome if parts[1:] else None, Fraction(0)
                if key not in self.unfolded:
                    self.unfolded[key] = chance.moment(self, name, parts)
                return self.unfolded[key]
            case ("call", name, *parts) if _is_function(self.point.get(name)):
                return self.apply(name, each(self.of, parts))
            case ("call", name, *parts):
                return self.call(name, parts)
        raise ValueError(f"cannot evaluate {tree}")

    def call(self, op: str, parts: list[Tree]) -> Any:
        match op, *parts:
            case ("all" | "exists", body, ("name", index), within):
                members = sorted(self.of(within))
                return self.everywhere(lambda s: self.at(index, s).of(body), members, settles=op == "exists")
            case ("sum" | "prod" | "inf" | "sup", body, ("name", index), within):
                return sets.folded(op, each(lambda s: self.at(index, s).of(body), sorted(self.of(within))))
            case ("inf" | "sup", body, ("name", index)):
                return self.extremum(op, body, index, self.samples(self.types.get(index, "int")))
            case ("all" | "exists", body, ("name", index), *limits):
                return self.quantifier(op, body, index, limits)
            case ("sum" | "prod" | "inf" | "sup", body, ("name", index), low, high):
                return self.total(op, body, index, low, high)
            case ("integral" | "lim" | "diff", body, ("name", index), *places):
                return self.of_calculus(op, body, index, places or [("name", index)])
            case ("implies", premise, consequence):
                return self.of(("or", ("not", premise), consequence))
            case ("cases", condition, one, other):
                return self.of(one if self.of(condition) else other)
            case (_, *arguments) if op in chance.FORMULAS:
                return chance.FORMULAS[op](self, *arguments)
            case ("surely", body):
                return self.surely(body)
            case ("finite", body):
                return self.mean(lambda scope: scope.of(body)) is not None
            case ("eventually", body, ("name", n)):
                return self.everywhere(lambda i: self.at(n, i).of(body), [PREFIX, PREFIX + 1], settles=False)
            case ("converges" | "defined", term):
                with suppress(Undefined):
                    return self.of(term) is not None
                return False
            case ("root", polynomial, ("number", place)):
                return numbers.real_root(_coefficients(polynomial), int(place))
            case ("grad", function, place):
                compute, domain = self.section(function)
                return sampling.gradient(compute, self.as_type(self.of(place), domain))
            case ("increasing" | "decreasing" | "convex" | "concave", function, low, high):
                compute, domain = self.section(function)
                places = sampling.between(self.samples(domain), *each(self.end, [low, high]), domain)
                return sampling.PROPERTIES[op](compute, places)
            case (_, function, *constants) if op in sampling.PROPERTIES:
                compute, domain = self.section(function)
                return sampling.PROPERTIES[op](compute, self.samples(domain), *each(self.of, constants))
        return (sets.FUNCTIONS.get(op) or matrices.FUNCTIONS.get(op) or numbers.FUNCTIONS[op])(
            *each(self.of, parts)
        )

    def of_calculus(self, op: str, body: Tree, index: str, places: list[Tree]) -> Any:
        def compute(x: Any) -> Any:
            self.integers(0, 1)
            with precision(200):
                return self.at(index, x).of(body)

        def place(tree: Tree) -> Any:
            found = self.end(tree)
            return found if found is not None else math.inf if tree in _INFINITY else -math.inf

        ends = each(place, places)
        if op == "integral":
            return calculus.integral(compute, *ends)
        return (calculus.limit if op == "lim" else calculus.derivative)(compute, *ends)

    def signature(self, name: str) -> tuple[list[str], str]:
        """The types of a function's arguments and of its value. Undeclared, they are real."""
        arguments, _, result = self.types.get(name, "real -> real").partition("->")
        return [argument.strip() for argument in arguments.split(",")], result.split()[-1]

    def section(self, function: Tree) -> tuple[Callable[[Any], Any], str]:
        """A function `f`, a `fun`, or a member `f(i, _)` of a family, and the type of its argument."""
        if function[:2] == ("call", "fun"):
            body, (_, index) = function[2:]
            return lambda x: self.at(index, x).of(body), self.types.get(index, "real")
        _, name, *parts = function if function[0] == "call" else (*function, _HOLE)
        hole = parts.index(_HOLE)
        others = each(self.of, parts[:hole] + parts[hole + 1 :])
        domain = self.signature(name)[0][hole if name in self.types else 0]
        return lambda x: self.apply(name, [*others[:hole], x, *others[hole:]]), domain

    def as_type(self, found: Any, kind: str) -> Any:
        """The number 0 may stand for a vector."""
        if kind == "vector" and not isinstance(found, tuple | numbers.Identity):
            return (Fraction(0),) * self.dimension()
        if kind == "event":
            return sign(found) != 0
        return Fraction(whole(found)) if kind == "int" else found

    def samples(self, kind: str, *, and_beside: bool = False) -> list[Any]:
        """Values of a type, with those that the point and the bound names have among them."""
        plain = [
            given
            for name, given in self.point.items()
            if not isinstance(given, dict) and self.types.get(name) not in ("sigma", "set")
        ]
        own = [x for x in (*map(constant, plain), *self.indices.values()) if not matrices.is_matrix(x)]
        near = [other for x in own for other in sampling.beside(x)] if and_beside else []
        return sampling.of_type(kind, self.dimension(), own + near)

    def apply(self, name: str, arguments: list[Any]) -> Any:
        domains, result = self.signature(name)
        if name in self.types:
            arguments = [self.as_type(*pair) for pair in zip(arguments, domains, strict=True)]
        table = self.given(name)
        try:
            if "recurrence" in table and _recurs(table["recurrence"], arguments[0]):
                return self.as_type(self.unfold(name, table, arguments[0]), result)
            return self.as_type(_looked_up(table, arguments), result)
        except Undefined:
            raise Illegal from None

    def unfold(self, name: str, table: Mapping[str, Any], t: Fraction) -> Any:
        outcome = self.outcome if is_law(self.point[name]) else None
        key = name, outcome, t
        if key not in self.unfolded:
            self.unfolded[key] = None  # and so it stays, if the step has no sure value
            inner = replace(self, outcome=outcome, indices={table["arguments"][0]: t})
            with suppress(RecursionError):
                self.unfolded[key] = inner.written(table["recurrence"]["step"])
        if self.unfolded[key] is None:
            raise Unsure
        return self.unfolded[key]

    def written(self, source: str | list[str]) -> Any:
        return self.of(parse(source)) if isinstance(source, str) else tuple(map(self.written, source))

    def surely(self, formula: Tree) -> bool:
        if not self.laws():
            return bool(self.of(formula))
        scopes = [scope for _, scope in self.outcomes()]
        return self.everywhere(lambda scope: scope.of(formula), scopes, settles=False)

    def everywhere(self, body: Callable[[Any], bool], places: Iterable[Any], *, settles: bool) -> bool:
        if self.strict_order:
            return (any if settles else all)(each(body, places))
        return _kleene(body, places, settles=settles)

    def integers(self, first: int, last: int) -> range:
        self.terms_seen[0] += max(0, last - first)
        if self.terms_seen[0] > (_QUICK_TERMS if self.quick else _MOST_TERMS):
            raise Unsure
        return range(first, last + 1)

    def quantifier(self, op: str, body: Tree, index: str, limits: list[Tree]) -> bool:
        def at(bound: Any) -> bool:
            return bool(self.at(index, bound).of(body))

        kind = self.types.get(index, "int")
        low, high = each(self.end, limits) if limits else (None, None)
        if kind != "int" or low is None:
            samples = self.samples(kind, and_beside=kind == "vector")
            places = sampling.between(samples, low, high, kind) if limits else samples
            verdicts = sampling.sure(at, places)
            if op == "exists" and places and not any(verdicts):
                raise Unsure  # what exists may lie between the samples
            return any(verdicts) if op == "exists" else all(verdicts)
        first = whole(numbers.FUNCTIONS["ceil"](low))
        if high is None:
            last = first + (_QUICK_PREFIX if self.quick else PREFIX) - 1
        else:
            last = whole(numbers.FUNCTIONS["floor"](high))
        return self.everywhere(at, self.integers(first, last), settles=op == "exists")

    def end(self, limit: Tree) -> Any:
        """None if it is infinite."""
        return None if limit in (*_INFINITY, *map(negative, _INFINITY)) else self.of(limit)

    def total(self, op: str, body: Tree, index: str, low: Tree, high: Tree) -> Any:
        start, stop = each(self.end, [low, high])
        kind = self.types.get(index, "int")
        if op in ("inf", "sup") and (start is None or stop is None or kind == "real"):
            return self.extremum(op, body, index, sampling.between(self.samples(kind), start, stop, kind))
        if start is None:
            raise Unsure
        if op in ("inf", "sup"):
            start, stop = numbers.FUNCTIONS["ceil"](start), numbers.FUNCTIONS["floor"](stop)
        first = whole(start)
        last = first + PREFIX - 1 if stop is None else whole(stop)
        terms = each(lambda i: self.at(index, i).of(body), self.integers(first, last))
        return numbers.series(terms) if op == "sum" and stop is None else sets.folded(op, terms)

    def extremum(self, op: str, body: Tree, index: str, places: list[Any]) -> Any:
        return sets.beyond(op, sampling.sure(lambda x: self.at(index, x).of(body), places))

    def dimension(self) -> int:
        return sampling.dimension(
            {k: v for k, v in self.point.items() if not self.types.get(k, "").endswith(("set", "sigma"))}
        )


def each(compute: Callable[[Any], Any], items: Any) -> list[Any]:
    """All the values. One that is undefined outweighs one that is unsure."""
    values, unsure = [], False
    for item in items:
        try:
            values.append(compute(item))
        except Unsure:
            unsure = True
    if unsure:
        raise Unsure
    return values


def _kleene(compute: Callable[[Any], bool], items: Any, *, settles: bool) -> bool:
    """`or` (which a true part settles) or `and`, in whatever order the parts stand."""
    problem: type[Exception] | None = None
    for item in items:
        try:
            if compute(item) == settles:
                return settles
        except Unsure:
            problem = Unsure
        except Undefined:
            problem = problem or Undefined
    if problem:
        raise problem
    return not settles


def _compare(relation: str, left: Any, right: Any) -> bool:
    if isinstance(left, frozenset):
        return (left == right) == (relation == "==")
    gap = numbers.subtract(left, right)
    side = max(abs(sign(part)) for part in matrices.entries(gap)) if relation in ("==", "!=") else sign(gap)
    return bool(RELATIONS[relation](side, 0))


@lru_cache(maxsize=4096)
def _read(source: str, bits: int) -> Any:
    return Scope({}).of(parse(source))


def constant(given: Any) -> Any:
    if isinstance(given, str):
        return _read(given, numbers.iv.prec)
    if isinstance(given, list):
        return tuple(map(constant, given))
    return Fraction(given) if isinstance(given, int) else given


def _recurs(rule: Mapping[str, Any], t: Any) -> bool:
    if sign(numbers.subtract(t, constant(rule["from"]))) < 0:
        return False
    if not isinstance(t, Fraction) or t > _MOST_UNFOLDED:
        raise Unsure
    return t.denominator == 1


def _looked_up(table: Mapping[str, Any], arguments: list[Any]) -> Any:
    for key, result in table.get("values", {}).items():
        pairs = zip(arguments, map(constant, key.split(",")), strict=True)
        if _kleene(lambda pair: _compare("==", *pair), pairs, settles=False):
            return constant(result)
    return Scope({}, indices=dict(zip(table["arguments"], arguments, strict=True))).written(
        table["otherwise"]
    )


def _coefficients(tree: Tree) -> dict[int, Fraction]:
    """A polynomial in one name, by degree."""
    match tree:
        case ("number", number):
            return {0: number}
        case ("name", _):
            return {1: Fraction(1)}
        case ("call", "^", ("name", _), ("number", degree)):
            return {int(degree): Fraction(1)}
        case ("call", "+" | "*" | "/" as op, left, right):
            a, b = _coefficients(left), _coefficients(right)
            if op == "/":
                return {degree: c / b[0] for degree, c in a.items()}
            parts = [*a.items(), *b.items()] if op == "+" else [(i + j, a[i] * b[j]) for i in a for j in b]
            return {degree: sum((c for d, c in parts if d == degree), Fraction(0)) for degree, _ in parts}
    raise ValueError("not a polynomial")
