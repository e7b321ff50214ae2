"""Numbers that depend on unknowns, as a graph that is built once and evaluated at many points.

The last axis of every array runs through a batch of points, and the axes before it through the entries.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, TypeGuard

import numpy as np

from evoproof.search.forms.effort import Effort

_EFFORT_OF_A_NODE = 5


class NoValue(Exception):
    """The term has no value in this world, or none that can be worked out."""


class Undefined(NoValue):
    """It surely has none."""


class Node:
    """`function` of `args`, which are nodes or constants. `needs` is a value that must not be negative."""

    __slots__ = ("args", "function", "needs")

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.function, self.args = function, args
        self.needs: Any = None


class Unknown(Node):
    """An array of unknown numbers. Those of lower `rank` are the first to be given simple values."""

    __slots__ = ("is_whole", "rank", "shape", "start")

    def __init__(self, shape: tuple[int, ...], start: tuple[float, float], rank: float) -> None:
        super().__init__(np.asarray, ())
        self.shape, self.start, self.rank, self.is_whole = shape, start, rank, False

    def define(self, value: Any) -> None:
        """From now on it is worked out, which is far quicker than solving for it."""
        self.function, self.args = np.atleast_1d, (value,)

    def drawn(self, random: Random) -> Any:
        entries = [random.uniform(*self.start) for _ in range(int(np.prod(self.shape)))]
        return np.reshape(entries, (*self.shape, 1))


def is_free(value: Any) -> TypeGuard[Unknown]:
    return isinstance(value, Unknown) and not value.args


def computed(function: Callable[..., Any], *args: Any) -> Any:
    """A node, or at once the value if every argument is a constant."""
    if any(isinstance(arg, Node) for arg in args):
        return Node(function, args)
    try:
        result = function(*args)
    except (ArithmeticError, ValueError):
        raise Undefined from None
    if not np.all(np.isfinite(result)):
        raise Undefined
    return result


def number_in(value: Any) -> float:
    """Of a value that may not depend on the unknowns, such as the limit of a sum."""
    if isinstance(value, Node):
        raise NoValue
    return float(np.ravel(value)[0]) if isinstance(value, np.ndarray) else float(value)


def nodes_under(values: Iterable[Any]) -> Iterator[Node]:
    seen: set[Node] = set()
    stack = list(values)
    while stack:
        node = stack.pop()
        if isinstance(node, Node) and node not in seen:
            seen.add(node)
            stack += [*node.args, node.needs]
            yield node


class Point:
    """Values for the unknowns. One that has none yet is drawn when it is first needed."""

    def __init__(self, values: dict[Node, Any], random: Random, effort: Effort) -> None:
        self.values = {unknown: value for unknown, value in values.items() if not unknown.args}
        self.random, self.effort = random, effort
        self._known = dict(self.values)

    def of(self, node: Any) -> Any:
        before = len(self._known)
        try:
            return self._of(node) if isinstance(node, Node) else node
        except (ArithmeticError, np.linalg.LinAlgError):
            raise NoValue from None
        finally:
            self.effort.spend(_EFFORT_OF_A_NODE * (len(self._known) - before))

    def _of(self, node: Node) -> Any:
        value = self._known.get(node)
        if value is None:
            if is_free(node):
                value = self.values[node] = node.drawn(self.random)
            else:
                value = node.function(*[self._of(arg) if isinstance(arg, Node) else arg for arg in node.args])
            self._known[node] = value
        return value

    def moved(self, values: dict[Node, Any]) -> Point:
        return Point(self.values | values, self.random, self.effort)
