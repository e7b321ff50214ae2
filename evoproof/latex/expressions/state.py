"""What the parts of the reader share while they read one formula."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from evoproof.latex.expressions.habits import Habits
from evoproof.latex.expressions.model import HOLE, Expr
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import Blank, Listing, Node

Factors = deque[Node]


class Reading(ABC):
    """`doubts` tells of each place where another reading was possible.

    A formula that stands `alone` has no paper round it, so `x_i` is one name unless i runs.
    """

    def __init__(self, habits: Habits, *, alone: bool = False) -> None:
        self.habits = habits
        self.alone = alone
        self.doubts: list[str] = []
        self.bound: list[Expr] = []
        self.members: list[Expr] = []  # the bound names that may have coordinates or be functions
        self.whole: Node | None = None

    @abstractmethod
    def expr(self, node: Node) -> Expr: ...

    @abstractmethod
    def event(self, node: Node) -> Expr:
        """`node` where a formula or an event is expected."""

    @abstractmethod
    def factor(self, rest: Factors) -> Expr:
        """Take one factor, with its arguments, from the front."""

    @abstractmethod
    def product(self, factors: Iterable[Node]) -> Expr: ...

    def doubt(self, node: Node | str, taken: str, other: str) -> None:
        shown = node if isinstance(node, str) else latex(node)
        self.doubts.append(f"{shown} reads two ways; write {taken} or {other}")

    @contextmanager
    def binding(self, names: Iterable[Expr], *, are_numbers: bool = True) -> Iterator[None]:
        outer = self.bound, self.members
        self.bound = [*self.bound, *names]
        if not are_numbers:
            self.members = [*self.members, *self.bound[len(outer[0]) :]]
        try:
            yield
        finally:
            self.bound, self.members = outer

    def listed(self, node: Node) -> tuple[str, list[Expr]]:
        """The items between any separators, and their template."""
        if isinstance(node, Blank):
            return "", []
        if not isinstance(node, Listing):
            return HOLE, [self.expr(node)]
        items = [self.listed(item) for item in node.items]
        separator = f"{node.separator} " if node.separator in ",;" else f" {node.separator} "
        return separator.join(text for text, _ in items), [part for _, parts in items for part in parts]
