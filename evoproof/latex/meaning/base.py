"""What the parts of the elaborator share: names, bound names and unknown functions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from evoproof.language import Op, Sort, Term, Type
from evoproof.language.terms import ONE, as_kind, make
from evoproof.language.types import FORMULA, INT, ITEM, MATRIX, REAL, VECTOR, function_type
from evoproof.latex.expressions.model import Expr, Head, plain
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.shapes import Shape, shape_of
from evoproof.latex.meaning.symbols import Symbols
from evoproof.latex.meaning.types import Types

KINDS = {
    Shape.SCALAR: REAL,
    Shape.VECTOR: VECTOR,
    Shape.ROW: VECTOR,  # a row is kept as the vector that it is the transpose of
    Shape.MATRIX: MATRIX,
    Shape.THING: ITEM,
    Shape.EVENT: FORMULA,
}
HIDDEN = plain(r"\mathrm{const}")  # the largest of the constants that O-terms and \lesssim hide
_SHAPES = {
    Sort.VECTOR: Shape.VECTOR,
    Sort.MATRIX: Shape.MATRIX,
    Sort.ITEM: Shape.THING,
    Sort.FORMULA: Shape.EVENT,
}


class Elaboration(ABC):
    """`unknown` lists the notation that was given no meaning. A formula that stands `alone` has no paper."""

    def __init__(self, types: Types, *, alone: bool = False) -> None:
        self.types = types
        self.alone = alone
        self.symbols = Symbols()
        self.bound: dict[Expr, Term] = {}
        self.unknown: list[str] = []
        self.readings: list[str] = []  # how notation was read that the types leave in doubt
        self.notation: dict[Term, dict[Expr, None]] = {}  # the ways in which each term was written
        self.implied: dict[
            Term, Expr
        ] = {}  # what the notation itself says, as that a sum's index is in range
        self.rates = Counter[Expr]()  # how often each O-term has been met
        self.has_limit = False  # whether O-terms are the claim language's own
        self.bounds_rates = False  # whether they are multiples of their bounds, by a factor up to HIDDEN
        self.goal: Expr | None = None
        self.is_assumed = False  # whether the formula at hand is relied on, rather than to be shown

    @abstractmethod
    def value(self, expr: Expr) -> Term:
        """A term of the expression's shape."""

    @abstractmethod
    def formula(self, expr: Expr) -> Term: ...

    def shape(self, expr: Expr) -> Shape:
        inner = {name.text: _SHAPES.get(term.sort, Shape.SCALAR) for name, term in self.bound.items()}
        shapes = self.types.shapes
        return shape_of(expr, lambda text: inner.get(text) or shapes.get(text, Shape.SCALAR)) or Shape.SCALAR

    def kind(self, name: Expr) -> Type:
        shape = self.types.shapes.get(name.text, Shape.SCALAR)
        return INT if shape is Shape.SCALAR and name.text in self.types.whole else KINDS[shape]

    @contextmanager
    def binding(self, values: Mapping[Expr, Term]) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **values}
        try:
            yield
        finally:
            self.bound = outer

    def index(self, name: Expr, kind: Type) -> Term:
        """A variable to bind, which captures none that is in use."""
        text = name.text
        in_use = {free for other, term in self.bound.items() if other != name for free in term.free}
        while (index := self.symbols.variable(text, kind)) in in_use:
            text += "'"
        return index

    def applied(self, text: str, args: Sequence[Term], result: Type) -> Term:
        if result.sort is Sort.FORMULA:
            result = result.with_randomness(True)
        if not args:
            return self.symbols.variable(text, result)
        args = [make(Op.INDICATOR, [arg]) if arg.sort is Sort.FORMULA else arg for arg in args]
        parameters = tuple(REAL if arg.sort is Sort.INT else arg.kind for arg in args)
        return make(Op.APPLY, [self.symbols.variable(text, function_type(parameters, result)), *args])

    def opaque(self, text: str, args: Sequence[Term], shape: Shape, shown: Expr) -> Term:
        """An unknown function of `args`."""
        self.unknown.append(written(shown))
        if shape is Shape.EVENT:
            return make(Op.EQ, [self.applied(text, args, REAL), ONE])
        return self.applied(text, args, KINDS[shape])

    def parts(self, expr: Expr) -> list[Term]:
        return [self.argument(arg) for arg in expr.args if arg.head is not Head.NOTHING]

    def argument(self, expr: Expr) -> Term:
        """As an argument, a row must differ from its vector."""
        term = self.value(expr)
        return self.applied("row", [term], VECTOR) if self.shape(expr) is Shape.ROW else term

    def fitted(self, expr: Expr, shape: Shape) -> Term:
        """`expr` where a value of that shape is wanted."""
        term = self.value(expr)
        if self.shape(expr) is shape:
            return term
        zero = as_kind(term, KINDS[shape])
        return (
            zero
            if zero is not term
            else self.opaque(f"as {shape.name.lower()}", [self.argument(expr)], shape, expr)
        )

    def is_complex(self, expr: Expr) -> bool:
        if not self.types.complex or expr.head in (Head.BARS, Head.NORM):
            return False
        if expr.head is Head.UNKNOWN and expr.text.startswith(
            (r"\Re", r"\Im", r"\mathrm{Re}", r"\mathrm{Im}")
        ):
            return False
        return (expr.head is Head.NAME and expr.text in self.types.complex) or any(
            map(self.is_complex, expr.args)
        )
