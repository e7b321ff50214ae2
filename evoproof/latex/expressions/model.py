"""Expressions: the structure of a formula once calls, scripts and the reach of operators are settled."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

HOLE = "◻"
FILTER = "filter"  # the text of an indicator times a term that need have a value only where that is 1
ITERATED = "or iterated"  # the text of a power that is written `f^2(x)`
CONJUGATE = r"\overline{◻}"


class Head(Enum):
    NOTHING = auto()  # an optional part that is absent
    NUMBER = auto()
    CONSTANT = auto()  # "e", "pi" or "inf"
    NAME = auto()  # `text` is its LaTeX with a hole for each index and argument: `f_{◻}(◻)`
    UNKNOWN = auto()  # an operation without a known meaning, written in the same way: `◻ \cup ◻`
    ADD = auto()
    NEGATIVE = auto()
    TIMES = auto()  # factors in their order
    CDOT = auto()  # a product, or an inner product
    DIVIDE = auto()
    POWER = auto()
    TRANSPOSE = auto()  # `text` is "T" if it may be a power
    BARS = auto()
    NORM = auto()  # `text` is "", or the subscript if that is a standard one
    INNER = auto()
    FUNCTION = auto()  # `text` is its name in the claim language
    GRADIENT = auto()  # of a call, in its first argument
    GROWTH = auto()  # "O", "o", "Omega" or "Theta"
    RANGED = auto()  # "sum", "prod", "sup", "inf" or "integral": body, low, high
    OVER = auto()  # "sum", "prod", "sup" or "inf": body, condition
    LIMIT = auto()  # body, point; `text` is "derivative" for the body's slope there
    MOMENT = auto()  # "E", "Var", "Cov" or "Pr": its operands, then what is given
    FIELD = auto()  # what a subscript of E leaves fixed, written like a name
    INDICATOR = auto()
    RELATION = auto()  # `text` is the sign
    AND = auto()
    OR = auto()
    NOT = auto()
    IMPLIES = auto()
    ALL = auto()
    PROPERTY = auto()  # "convex", "smooth", "pd", "independent", ...: the subject, then parameters
    INTERVAL = auto()  # `text` is its two brackets
    INTEGERS = auto()  # low, high
    CHOICES = auto()
    SPACE = auto()  # "R", "R+", "N", "N0", "Z", "Z+", "C" or "box", with its dimensions


@dataclass(frozen=True)
class Expr:
    """A name's `letter` lacks accents and scripts, and its last `calls` arguments stand in brackets.

    That of an operator with no range is another index, whose range it shares.
    """

    head: Head
    args: tuple[Expr, ...] = ()
    text: str = ""
    bound: tuple[Expr, ...] = ()
    letter: str = ""
    calls: int = 0
    listed: tuple[Expr, ...] = field(
        default=(), compare=False
    )  # x_1 and x_n, in `x_1, \dots, x_n`; or an argmin
    spelling: str = field(default="", compare=False)  # LaTeX to write it with, such as the author's own

    @cached_property
    def _hash(self) -> int:
        return hash((self.head, self.args, self.text, self.bound))

    def __hash__(self) -> int:
        return self._hash

    @property
    def is_plain(self) -> bool:
        return self.head is Head.NAME and not self.args

    @property
    def is_fenced(self) -> bool:
        """Whether it is a norm or an inner product of the paper's own, which it may define like a name."""
        return self.head is Head.UNKNOWN and self.text.startswith((r"\| ", r"\langle "))

    @property
    def indices(self) -> tuple[Expr, ...]:
        return self.args[: len(self.args) - self.calls]

    @property
    def arguments(self) -> tuple[Expr, ...]:
        return self.args[len(self.args) - self.calls :]

    @cached_property
    def free(self) -> frozenset[Expr]:
        """The plain names that nothing binds."""
        if self.is_plain:
            return frozenset([self])
        parts = [arg.free for arg in self.args]
        if self.head in (Head.RANGED, Head.LIMIT):
            return parts[0].difference(self.bound).union(*parts[1:])
        return frozenset[Expr]().union(*parts).difference(self.bound)

    @cached_property
    def symbols(self) -> frozenset[str]:
        """The `text` of each name in it, bound or not."""
        own = [self.text] if self.head is Head.NAME or self.is_fenced else []
        return frozenset(own).union(*(arg.symbols for arg in self.args))

    @property
    def unbound_symbols(self) -> frozenset[str]:
        """Without those that are only ever bound in it, and so have no meaning from outside."""
        bound = {name for part in parts_of(self) for name in part.bound} - self.free
        return self.symbols - {name.text for name in bound}


NOTHING = Expr(Head.NOTHING)
INFINITY = Expr(Head.CONSTANT, text="inf")
FORMULAS = frozenset({Head.RELATION, Head.AND, Head.OR, Head.NOT, Head.IMPLIES, Head.ALL, Head.PROPERTY})
ORDERS = frozenset({"<", ">", r"\le", r"\ge"})
INDEX_LETTERS = frozenset({*"ijklmnrstKNT", r"\ell"})
EQUALS = frozenset({"=", ":=", "=:"})
UP_TO_A_CONSTANT = frozenset({r"\lesssim", r"\gtrsim"})
INCLUSIONS = frozenset({r"\subset", r"\subseteq", r"\supset", r"\supseteq"})


class Unreadable(Exception):
    """The message says why, for the user."""


def number(value: int | str) -> Expr:
    return Expr(Head.NUMBER, text=str(value))


def plain(text: str) -> Expr:
    return Expr(Head.NAME, text=text, letter=text)


def unknown(text: str, *args: Expr) -> Expr:
    return Expr(Head.UNKNOWN, args, text)


def function(name: str, *args: Expr) -> Expr:
    return Expr(Head.FUNCTION, args, name)


def relation(left: Expr, sign: str, right: Expr) -> Expr:
    return Expr(Head.RELATION, (left, right), sign)


def derivative(body: Expr, name: Expr, point: Expr) -> Expr:
    return Expr(Head.LIMIT, (body, point), "derivative", (name,))


def negative(expr: Expr) -> Expr:
    return Expr(Head.NEGATIVE, (expr,))


def joined(head: Head, parts: Iterable[Expr]) -> Expr:
    """A sum, product, conjunction or disjunction of one or more parts."""
    args = tuple(parts)
    return args[0] if len(args) == 1 else Expr(head, args)


def implies(conditions: Iterable[Expr], conclusion: Expr) -> Expr:
    given = list(conditions)
    return Expr(Head.IMPLIES, (joined(Head.AND, given), conclusion)) if given else conclusion


def for_all(names: Iterable[Expr], body: Expr) -> Expr:
    bound = tuple(sorted(body.free.intersection(names), key=lambda name: name.text))
    return Expr(Head.ALL, (body,), bound=bound) if bound else body


def shifted(expr: Expr, step: int) -> Expr:
    if expr.head is Head.NUMBER and expr.text.isdigit() and int(expr.text) + step >= 0:
        return number(int(expr.text) + step)
    return Expr(Head.ADD, (expr, number(step) if step > 0 else negative(number(-step))))


def conjuncts(expr: Expr) -> list[Expr]:
    return [part for arg in expr.args for part in conjuncts(arg)] if expr.head is Head.AND else [expr]


def stretch_of(name: Expr, conditions: list[Expr]) -> tuple[Expr, ...] | None:
    """The first and the last integer, if the conditions just let `name` run through a stretch of them."""
    signs = [condition.text for condition in conditions]
    if signs == [r"\le", r"\le"] and conditions[0].args[1] == name == conditions[1].args[0]:
        return (conditions[0].args[0], conditions[1].args[1]) if name.text in INDEX_LETTERS else None
    if signs == [r"\ge"] and conditions[0].args[0] == name and name.text in INDEX_LETTERS:
        return conditions[0].args[1], INFINITY
    if signs != [r"\in"] or conditions[0].args[0] != name:
        return None
    where = conditions[0].args[1]
    if where.head is Head.SPACE and where.text in ("N", "N0") and not where.args:
        return number(1 if where.text == "N" else 0), INFINITY
    return where.args if where.head is Head.INTEGERS else None


def parts_of(expr: Expr) -> Iterator[Expr]:
    """`expr` and everything within it, parents first."""
    stack = [expr]
    while stack:
        part = stack.pop()
        yield part
        stack.extend(reversed(part.args))


def holds(expr: Expr, head: Head) -> bool:
    return any(part.head is head for part in parts_of(expr))


def replaced(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """The caller sees to it that no binder captures a name of the values."""
    if expr in values or not expr.args:
        return values.get(expr, expr)
    inner = {old: new for old, new in values.items() if old.free.isdisjoint(expr.bound)}
    args = [replaced(arg, inner) for arg in expr.args]
    if expr.head in (Head.RANGED, Head.LIMIT):
        args[1:] = [replaced(arg, values) for arg in expr.args[1:]]
    return replace(expr, args=tuple(args))


def with_binders(expr: Expr, binders: tuple[Expr, ...] = ()) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
    """Each part that must have a value for `expr` to have one, with the sums and extrema round it."""
    yield expr, binders
    if expr.head is Head.OVER or (expr.head is Head.RANGED and expr.text not in ("integral", "exists")):
        yield from with_binders(expr.args[0], (*binders, expr))
    elif not expr.bound and expr.text != FILTER and expr.head not in (Head.IMPLIES, Head.OR, Head.FIELD):
        for arg in expr.args:
            yield from with_binders(arg, binders)


def throughout(binders: Iterable[Expr], formula: Expr) -> Expr:
    """`formula` for all that these operators run through, outermost first."""
    for binder in reversed(list(binders)):
        if not formula.free.isdisjoint(binder.bound):
            formula = replace(binder, args=(formula, *binder.args[1:]), text="all")
    return formula
