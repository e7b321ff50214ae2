"""The independent evaluator at a point whose random names have named laws, in floating point.

Each independent value is an axis of a grid. A comparison closer than the grid can tell is "unsure".
A name given as `{"same": other}` is that other value, and a law may mention `t`, its place in a sequence.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from tests.independent_chance import is_possible
from tests.independent_numbers import Undefined, Unsure
from tests.independent_parser import RELATIONS, Tree, parse

_AXES = 3
_NODES = {1: 40_000, 2: 500, 3: 60}
_FUNCTIONS = {
    "+": np.add,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
    "indicator": lambda event: np.where(event, 1.0, 0.0),
    "factorial": lambda n: float(math.factorial(_whole(n, 0))),
    "binomial": lambda n, k: float(math.comb(_whole(n, 0), _whole(k)) if k >= 0 else 0),
    **{name: getattr(np, name) for name in ("exp", "log", "sqrt", "abs", "floor")},
}


class _TooFine(Exception):
    """The grid has no room for another axis."""


def has_named_laws(point: Mapping[str, Any]) -> bool:
    return any(isinstance(given, dict) and "law" in given for given in point.values())


def _whole(x: Any, least: float = -math.inf) -> int:
    if np.ndim(x):
        raise Unsure
    if x != int(x) or x < least:
        raise Undefined
    return int(x)


def _grid(law: str, given: list[float], count: int) -> tuple[Any, Any]:
    """Values and their probabilities."""
    if not is_possible(law, *given):
        raise Undefined
    first, last = given[0], given[-1]
    if law in ("Bernoulli", "Binomial"):
        n = int(first) if law == "Binomial" else 1
        return np.arange(n + 1.0), np.array(
            [math.comb(n, k) * last**k * (1 - last) ** (n - k) for k in range(n + 1)]
        )
    if law == "Geometric":
        values = np.arange(1.0, 2 if last == 1 else min(400, 5 * count))
        return values, last * (1 - last) ** (values - 1)
    if law == "Poisson":
        values = np.arange(80.0 if last else 1)
        return values, np.array([math.exp(-last) * last**k / math.factorial(k) for k in range(len(values))])
    steps, reach = (np.arange(count) + 0.5) / count, 1 + math.log10(count / 50)
    if law == "Uniform":
        values, density = first + (last - first) * steps, np.ones(count)
    elif law == "Exponential":
        values, density = 16 * reach * steps**2 / last, steps * np.exp(-16 * reach * steps**2)
    else:
        standard = (3 + 3 * reach) * (2 * steps - 1)
        values, density = first + math.sqrt(last) * standard, np.exp(-(standard**2) / 2)
    return values, density / density.sum()


class _Grid:
    """`axes` has the values and the probabilities of each random name, or term of a sequence, met so far."""

    def __init__(self, point: Mapping[str, Any], most: int) -> None:
        self.point, self.most = point, most
        self.axes: dict[tuple[str, int], tuple[Any, Any]] = {}
        self.error = 1e-9

    def random(self, name: str, place: int) -> Any:
        given = self.point[name]
        if "same" in given:
            return self.random(given["same"], 0)
        if (name, place) not in self.axes:
            if len(self.axes) == self.most:
                raise _TooFine
            _, law, *parts = parse(given["law"])
            shape = [-1 if axis == len(self.axes) else 1 for axis in range(_AXES)]
            values, weights = _grid(
                law, [self.of(part, {"t": float(place)}) for part in parts], _NODES[self.most]
            )
            self.axes[name, place] = values.reshape(shape), weights.reshape(shape)
            if law in ("Uniform", "Exponential", "Normal"):
                self.error = max(self.error, 3 * weights.max())
        return self.axes[name, place][0]

    def mean(self, values: Any) -> float:
        for axis, (_, weights) in enumerate(self.axes.values()):
            if np.ndim(values) and values.shape[axis] > 1:
                values = (values * weights).sum(axis=axis, keepdims=True)
        return float(np.sum(values))

    def moment(self, name: str, parts: list[Tree], bound: Mapping[str, float]) -> float:
        first, *others = (self.of(part, bound) for part in parts)
        given = np.where(others[0], 1.0, 0.0) if others and name != "Cov" else 1.0
        if others and name != "Cov" and np.asarray(others[0]).dtype != bool:
            raise Unsure
        if not (chance := self.mean(given)):
            raise Undefined
        self.error /= chance
        centre = self.mean(first * given) / chance
        if name == "Cov":
            return self.mean((first - centre) * others[0])
        return self.mean((first - centre) ** 2 * given) / chance if name == "Var" else centre

    def compare(self, relation: str, left: Any, right: Any) -> Any:
        if np.ndim(left) or np.ndim(right):
            return RELATIONS[relation](np.round(left - right, 11), 0)
        gap = abs(left - right) / (1 + abs(left) + abs(right))
        if 1e-12 < gap < self.error:
            raise Unsure
        return RELATIONS[relation](left - right if gap > 1e-12 else 0, 0)

    def are_alike(self, first: list[Any], second: list[Any]) -> bool:
        """Whether some means are the same, as far as the grid can tell."""
        return all(abs(a - b) <= self.error * (1 + abs(a)) for a, b in zip(first, second, strict=True))

    def distributed(self, value: Any, law: Tree, bound: Mapping[str, float]) -> bool:
        values, weights = _grid(law[1], [self.of(part, bound) for part in law[2:]], _NODES[1])
        tests = [np.tanh, np.cos, np.sin, lambda x: np.cos(x / 3), lambda x: np.sin(2 * x + 1)]
        return self.are_alike(
            [self.mean(f(value)) for f in tests], [(f(values) * weights).sum() for f in tests]
        )

    def independent(self, parts: list[Tree], bound: Mapping[str, float]) -> bool:
        """Values on separate axes are. Those that share one are told apart by a product."""
        if not parts[1:]:
            return "same" not in self.point[parts[0][1]]
        values = [self.of(part, bound) for part in parts]
        if np.sum([np.array(np.shape(value) or (1,) * _AXES) > 1 for value in values], axis=0).max() <= 1:
            return True
        bent = [np.tanh(np.multiply(value, 0.5)) for value in values]
        if abs(self.mean(reduce(np.multiply, bent)) - math.prod(map(self.mean, bent))) > 1e-3:
            return False
        raise Unsure

    def binder(self, op: str, body: Tree, index: str, limits: list[Tree], bound: Mapping[str, float]) -> Any:
        if op == "integral":
            low = self.of(limits[0], bound)
            places = low + (np.arange(_NODES[1]) + 0.5) / 1000
            return float(np.sum(self.of(body, {**bound, index: places}))) / 1000
        if ("name", "inf") in limits or len(limits) != 2:
            raise Unsure
        low, high = (_whole(self.of(limit, bound)) for limit in limits)
        terms = [self.of(body, {**bound, index: float(i)}) for i in range(low, high + 1)]
        joins = {"sum": (np.add, 0.0), "prod": (np.multiply, 1.0), "all": (np.logical_and, True)}
        join, neutral = joins.get(op) or {"exists": (np.logical_or, False), "sup": (np.maximum, -np.inf)}[op]
        return reduce(join, terms, neutral)

    def of(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        result = self._computed(tree, bound)
        if not np.all(np.isfinite(result)):
            raise Unsure if np.ndim(result) and not np.isnan(result).any() else Undefined
        return result

    def _computed(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        match tree:
            case ("number", number):
                return float(number)
            case ("name", name) if name in bound or name not in self.point:
                return bound[name] if name in bound else {"e": math.e, "pi": math.pi}[name]
            case ("name", name):
                given = self.point[name]
                return self.of(parse(given), {}) if isinstance(given, str) else self.random(name, 0)
            case ("chain", relations, *sides):
                values = [self.of(side, bound) for side in sides]
                return reduce(np.logical_and, map(self.compare, relations, values, values[1:]))
            case ("not", part):
                return np.logical_not(self.of(part, bound))
            case ("and" | "or" as op, *parts):
                return self.joined(op, parts, bound)
            case ("moment", name, *parts):
                return self.moment(name, parts, bound)
            case ("call", "~", value, law):
                return self.distributed(self.of(value, bound), law, bound)
            case ("call", "independent", *parts):
                return self.independent(parts, bound)
            case (
                "call",
                "sum" | "prod" | "sup" | "all" | "exists" | "integral" as op,
                body,
                (_, index),
                *limits,
            ):
                return self.binder(op, body, index, limits, bound)
            case ("call", name, argument) if name in self.point:
                given, place = self.point[name], self.of(argument, bound)
                if "otherwise" in given:
                    return self.of(parse(given["otherwise"]), {given["arguments"][0]: place})
                return self.random(name, _whole(place))
            case ("call", name, *parts) if name in _FUNCTIONS:
                return _FUNCTIONS[name](*(self.of(part, bound) for part in parts))
        raise Unsure

    def joined(self, op: str, parts: list[Tree], bound: Mapping[str, Any]) -> Any:
        """A part that is unsure may still be outweighed by a later one."""
        result, is_sure = op == "and", True
        for part in parts:
            try:
                result = (np.logical_and if op == "and" else np.logical_or)(result, self.of(part, bound))
            except Unsure:
                is_sure = False
            if not np.ndim(result) and result == (op == "or"):
                return result
        if not is_sure:
            raise Unsure
        return result


def truth(formula: str, point: Mapping[str, Any]) -> str:
    """The grid is as fine as the number of its axes allows."""
    tree = parse(formula)
    try:
        for axes in _NODES:
            with np.errstate(all="ignore"), suppress(_TooFine):
                grid = _Grid(point, axes)
                return "true" if grid.mean(np.where(grid.of(tree, {}), 0.0, 1.0)) < 1e-12 else "false"
        return "unsure"
    except Undefined:
        return "undefined"
    except Unsure:
        return "unsure"


def check(claim: Mapping[str, Any], point: Mapping[str, Any]) -> str:
    outcomes = {truth(formula, point) for formula in claim.get("assume", [])}
    if outcomes & {"false", "undefined"}:
        return "excluded"
    return "unsure" if "unsure" in outcomes else truth(claim["show"], point).replace("true", "holds")
