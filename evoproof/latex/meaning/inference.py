"""Solve for the shapes of the symbols in some formulas, from the strongest evidence to the weakest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from evoproof.latex.expressions.blocks import entry_by_entry
from evoproof.latex.expressions.model import CONJUGATE, EQUALS, FORMULAS, ORDERS, Expr, Head, holds, parts_of
from evoproof.latex.meaning.shapes import (
    ARRAYS,
    EIGENVALUES,
    LABELLED_INNER,
    SET_OPERATIONS,
    WEIGHTED_NORM,
    Lookup,
    Shape,
    is_bold,
    is_capital,
    is_greek,
    shape_of,
    transposed,
)

_THROUGH = {Head.NEGATIVE, Head.DIVIDE, Head.POWER, Head.RANGED, Head.OVER, Head.LIMIT}
_RATES = (r"\gamma", r"\rho", r"\delta", r"\kappa", r"\eta", "q", "n")
_SHARED = (Shape.SCALAR, *ARRAYS)
_SYMBOLS = (Head.NAME, Head.UNKNOWN)
Demand = tuple[Expr, Shape]


def _is_transparent(expr: Expr) -> bool:
    return expr.text == CONJUGATE or (expr.head is Head.MOMENT and expr.text == "E")


def _core(expr: Expr) -> Expr:
    """The name that gives a factor its shape, if there is just one."""
    while expr.head in (*_THROUGH, Head.TRANSPOSE, Head.ADD, Head.TIMES) or _is_transparent(expr):
        expr = expr.args[-1] if expr.head in (Head.ADD, Head.TIMES) else expr.args[0]
    return expr


def _array_like(expr: Expr) -> Shape:
    core = _core(expr)
    is_table = core.head is Head.UNKNOWN and "pmatrix" in core.text
    return (
        Shape.MATRIX if is_capital(core) or is_table or core.text.startswith(r"\nabla^{2}") else Shape.VECTOR
    )


class Solver:
    def __init__(self, exprs: Iterable[Expr], declared: Mapping[str, Shape]) -> None:
        parts = dict.fromkeys(part for expr in exprs for part in parts_of(expr))
        entries = [equation for part in parts for equation in entry_by_entry(part)]
        self.parts = list(parts | dict.fromkeys(part for equation in entries for part in parts_of(equation)))
        self.symbols = {part.text: part for part in self.parts if part.head in _SYMBOLS}
        self.shapes = dict(declared)
        self.is_guessing = False
        self.groups: list[tuple[Expr, ...]] = []
        self.demands: list[Demand] = []

    def shape(self, expr: Expr) -> Shape | None:
        return shape_of(expr, self.shapes.get)

    def from_use(self, declared_elsewhere: Lookup) -> None:
        """All that these formulas and the paper's declarations show."""
        parts = self.parts
        self._demand(demand for part in parts for demand in _certain(part))
        self._demand((name, _array_like(name)) for name in self.symbols.values() if _is_set_apart(name))
        self._demand(
            (part.args[0].arguments[0], Shape.VECTOR) for part in parts if part.head is Head.GRADIENT
        )
        self._demand(demand for part in parts for demand in self._likely(part))
        self.groups = [part.args for part in parts if part.head is Head.ADD or _is_equation(part)]
        self._demand([])
        self._demand((side, Shape.SCALAR) for part in parts if _is_order(part) for side in part.args)
        self._adopt(declared_elsewhere)
        self._demand(self._arguments())

    def complete(
        self, used_elsewhere: Lookup, things: set[str], members: set[str], *, has_matrices: bool
    ) -> None:
        """Settle the rest. Letters whose product might not commute are not taken for numbers."""
        parts = self.parts
        self._demand(demand for part in parts for demand in self._faint(part))
        self._adopt(lambda text: shape if (shape := used_elsewhere(text)) in ARRAYS else None)
        self._adopt(self._of_sibling)
        self.is_guessing = True
        self._demand(demand for part in parts for demand in self._likely(part))
        self._demand(
            demand for part in parts if part.head is Head.TIMES for demand in self._after_matrix(part)
        )
        self._demand(self._arguments())
        self._adopt(used_elsewhere)
        self._demand(
            (part, Shape.SCALAR) for part in parts if part.head is Head.RANGED and not is_capital(_core(part))
        )
        self._adopt(lambda text: Shape.THING if text in things else None)
        for part in parts:
            if part.head is Head.TIMES:
                self._guard(part, members, has_matrices=has_matrices)
        for part in reversed(parts):
            if part.head in _SYMBOLS and self.shape(part) is None:
                self.shapes[part.text] = self._default(part)

    def _of_sibling(self, text: str) -> Shape | None:
        r"""`\hat A` and `A^\dagger` are like `A`, and `x^*` is like `x_t`."""
        name = self.symbols[text]
        if name.calls or not name.letter or ("_" in text.partition("^")[0] and not name.args):
            return None
        shapes = {
            self.shapes.get(other.text)
            for other in self.symbols.values()
            if other.letter == name.letter and not other.calls and len(other.args) >= len(name.args)
        } - {None}
        return shapes.pop() if len(shapes) == 1 and shapes <= set(ARRAYS) and text != name.letter else None

    def _arguments(self) -> Iterator[Demand]:
        """A function of a vector is so in each of its calls."""
        calls = [part for part in self.parts if part.head is Head.NAME and part.letter]
        places = [(call.text, place, arg) for call in calls for place, arg in enumerate(call.arguments)]
        vectors = {(text, place) for text, place, arg in places if self.shape(arg) is Shape.VECTOR}
        return ((arg, Shape.VECTOR) for text, place, arg in places if (text, place) in vectors)

    def _after_matrix(self, product: Expr) -> Iterator[Demand]:
        """Numbers are written before a matrix, and not after it."""
        for before, factor in pairwise(product.args):
            if self.shape(before) is Shape.MATRIX and self.shape(factor) is None:
                yield factor, _array_like(factor)

    def _default(self, part: Expr) -> Shape:
        if part.head is Head.UNKNOWN and (part.text.startswith(("◻ ", "(◻)")) or ":" in part.text):
            others = [shape for arg in part.args if (shape := self.shape(arg)) not in (None, Shape.SCALAR)]
            return others[0] if others and others[0] else Shape.SCALAR
        if part.head is Head.UNKNOWN and ("pmatrix" in part.text or part.text.startswith("( ◻,")):
            return _array_like(part)
        return Shape.MATRIX if part.text.startswith(r"\nabla^{2}") else Shape.SCALAR

    def _guard(self, product: Expr, members: set[str], *, has_matrices: bool) -> None:
        open_factors = [factor for factor in product.args if self.shape(factor) is None]
        things = [factor for factor in open_factors if _core(factor).text in members]
        capitals = [factor for factor in open_factors if is_capital(_core(factor))]
        has_array = any(self.shape(factor) in ARRAYS for factor in product.args)
        if len(things) > 1:
            self._demand((factor, Shape.THING) for factor in things)
        elif has_matrices and (len(capitals) > 1 or has_array):
            self._demand((factor, Shape.MATRIX) for factor in capitals)

    def _likely(self, part: Expr) -> Iterator[Demand]:
        is_norm = part.head is Head.NORM or (part.head is Head.BARS and part.text == "norm")
        if is_norm:
            inside = part.args[0] if part.head is Head.NORM else part.args[0].args[0]
            if self.is_guessing or not is_capital(_core(inside)):
                yield inside, Shape.MATRIX if part.text == "F" else _array_like(inside)
            if (
                part.text == "norm"
                and part.args[0].text == WEIGHTED_NORM
                and _is_weight(part.args[0].args[1])
            ):
                yield part.args[0].args[1], Shape.MATRIX
        elif part.text.startswith(LABELLED_INNER):
            yield from ((arg, Shape.VECTOR) for arg in part.args[:2] if not is_capital(_core(arg)))
        elif part.head is Head.TRANSPOSE and not part.text:
            yield part.args[0], _array_like(part.args[0])
        elif (
            part.head is Head.POWER and part.args[0].head is Head.TIMES and part.args[1].head is Head.NEGATIVE
        ):
            factors = part.args[0].args
            if self.is_guessing and all(
                is_capital(factor) and self.shape(factor) is None for factor in factors
            ):
                yield from ((factor, Shape.MATRIX) for factor in factors)
        elif part.head is Head.TIMES:
            yield from self._after_row(part.args)
        elif (
            part.head is Head.CDOT
            and part.text == r"\cdot"
            and self.is_guessing
            and Shape.VECTOR in map(self.shape, part.args)
        ):
            yield from ((arg, Shape.VECTOR) for arg in part.args if is_bold(_core(arg)))

    def _after_row(self, factors: tuple[Expr, ...]) -> Iterator[Demand]:
        """In `x^T A y`, A is a matrix and y a vector."""
        for place, factor in enumerate(factors[:-1]):
            if factor.head is not Head.TRANSPOSE or (factor.text and not _may_be_transposed(factor.args[0])):
                continue
            yield factor.args[0], _array_like(factor.args[0])
            if _array_like(factor.args[0]) is Shape.MATRIX and self.shape(factor) is not Shape.ROW:
                continue
            for later in factors[place + 1 :]:
                shape = self.shape(later)
                if shape is None and (
                    later is factors[-1] or not is_greek(_core(later)) or is_capital(_core(later))
                ):
                    shape = Shape.VECTOR if later is factors[-1] else _array_like(later)
                    yield later, shape
                if shape is Shape.VECTOR:
                    break

    def _faint(self, part: Expr) -> Iterator[Demand]:
        if part.head is Head.UNKNOWN and part.text.startswith("[◻]_") and part.args[0].head is Head.TIMES:
            yield part.args[0], Shape.MATRIX if len(part.args) > 2 else _array_like(part.args[0])
        if part.head is Head.BARS and not part.text and not is_capital(_core(part.args[0])):
            yield part.args[0], Shape.SCALAR
        if part.head is Head.FUNCTION:
            yield from ((arg, Shape.SCALAR) for arg in part.args)

    def _adopt(self, lookup: Lookup) -> None:
        for text, symbol in self.symbols.items():
            if symbol.head is Head.NAME and text not in self.shapes and (shape := lookup(text)):
                self.shapes[text] = shape
        self._demand([])

    def _demand(self, demands: Iterable[Demand]) -> None:
        for expr, shape in demands:
            self._push(expr, shape)
            self.demands.append((expr, shape))
        count = -1
        while count != len(self.shapes):
            count = len(self.shapes)
            self.demands = [(expr, shape) for expr, shape in self.demands if self._is_open(expr)]
            self.groups = [group for group in self.groups if any(map(self._is_open, group))]
            for expr, shape in self.demands:
                self._push(expr, shape)
            for group in self.groups:
                known = Counter(own for own in map(self.shape, group) if own is not None and own in _SHARED)
                for member in group if known else ():
                    self._push(member, known.most_common(1)[0][0])

    def _is_open(self, expr: Expr) -> bool:
        return self.shape(expr) is None or not expr.symbols <= self.shapes.keys()

    def _push(self, expr: Expr, shape: Shape) -> None:
        if expr.head is Head.POWER and shape in ARRAYS and is_capital(_core(expr)):
            self._push(expr.args[0], Shape.MATRIX)
        elif expr.head in _THROUGH or _is_transparent(expr):
            self._push(expr.args[0], shape)
        elif expr.head in _SYMBOLS and (shape is not Shape.EVENT or is_capital(expr) or not expr.letter):
            self.shapes.setdefault(expr.text, Shape.VECTOR if shape is Shape.ROW else shape)
        elif (shape is Shape.EVENT and expr.head in (Head.AND, Head.OR, Head.NOT)) or expr.head is Head.ADD:
            for arg in expr.args:
                self._push(arg, shape)
        elif expr.head is Head.TRANSPOSE:
            self._push(expr.args[0], transposed(shape))
        elif expr.head in (Head.TIMES, Head.CDOT):
            self._push_into_product(expr, shape)

    def _push_into_product(self, expr: Expr, shape: Shape) -> None:
        shapes = [self.shape(factor) for factor in expr.args]
        unsettled = [factor for factor, known in zip(expr.args, shapes, strict=True) if known is None]
        has_array = any(known in ARRAYS for known in shapes)
        targets: list[Demand] = []
        if shape is Shape.SCALAR:
            may_be_inner = expr.head is Head.CDOT and len(unsettled) == 2 and not self.is_guessing
            has_row = any(holds(factor, Head.TRANSPOSE) for factor in unsettled)
            if has_array and expr.head is Head.CDOT:
                targets = [(factor, Shape.VECTOR) for factor in unsettled]
            elif not (has_array or has_row or may_be_inner):
                targets = [(factor, shape) for factor in expr.args]
        elif (
            shape in ARRAYS and unsettled and shape not in shapes and (self.is_guessing or not unsettled[1:])
        ):
            # Small Greek letters, and whatever stands before an array, are likelier to be numbers.
            likely = [
                factor for factor in unsettled if not is_greek(_core(factor)) or is_capital(_core(factor))
            ]
            if unsettled[-1] is expr.args[-1] or (not has_array and (likely or self.is_guessing)):
                targets = [((likely or unsettled)[-1], shape)]
        for factor, wanted in targets:
            self._push(factor, wanted)


def _is_weight(label: Expr) -> bool:
    """Whether the subscript of a norm is plainly a matrix, as an inverse is."""
    return label.head is Head.POWER and label.args[1].head is Head.NEGATIVE and is_capital(_core(label))


def _is_equation(part: Expr) -> bool:
    return part.head is Head.RELATION and (part.text in EQUALS or part.text in (r"\ne", r"\gets"))


def _is_order(part: Expr) -> bool:
    return part.head is Head.RELATION and part.text in ORDERS


def _is_set_apart(name: Expr) -> bool:
    return name.head is Head.NAME and is_bold(name) and not name.calls and name.text != r"\mathbf{i}"


def _may_be_transposed(base: Expr) -> bool:
    """`(1 - p)^T x` and `2^T y` are powers."""
    terms = base.args if base.head is Head.ADD else (base,)
    return not any(term.head is Head.NUMBER for term in terms) and base.text not in _RATES


def _certain(part: Expr) -> Iterator[Demand]:
    args = part.args
    match part.head:
        case Head.DIVIDE | Head.POWER:
            yield args[1], Shape.SCALAR
        case Head.RANGED:
            yield from ((limit, Shape.SCALAR) for limit in (*args[1:], *part.bound))
        case Head.INTERVAL | Head.INTEGERS | Head.GROWTH:
            yield from ((arg, Shape.SCALAR) for arg in args)
        case Head.INNER:
            yield from ((arg, Shape.MATRIX if part.text == "F" else Shape.VECTOR) for arg in args)
        case Head.GRADIENT:
            yield args[0], Shape.SCALAR
        case Head.FUNCTION if part.text in ("trace", "det"):
            yield args[0], Shape.MATRIX
        case Head.FUNCTION if part.text in ("floor", "ceil", "factorial", "binomial"):
            yield from ((arg, Shape.SCALAR) for arg in args)
        case Head.MOMENT if part.text == "Pr":
            yield args[0], Shape.EVENT
        case Head.MOMENT if args[-1].head in (Head.AND, Head.NOT) and holds(args[-1], Head.NOT):
            yield args[-1], Shape.EVENT
        case Head.MOMENT if args[-1].text in ("A", "B", "C", "E", r"\mathcal{E}", r"\mathcal{A}"):
            yield args[-1], Shape.EVENT
        case Head.RELATION if any(arg.head in FORMULAS or arg.text in ("all", "exists") for arg in args):
            yield from ((arg, Shape.EVENT) for arg in args)
        case Head.INDICATOR:
            yield args[0], Shape.EVENT
        case Head.PROPERTY if part.text in ("psd", "pd", "symmetric"):
            yield args[0], Shape.MATRIX
        case Head.PROPERTY if part.text in ("smooth", "strongly_convex", "lipschitz"):
            yield args[1], Shape.SCALAR
        case Head.NAME if part.text in EIGENVALUES:
            yield part, Shape.SCALAR
            yield args[0], Shape.MATRIX
        case Head.UNKNOWN if SET_OPERATIONS.search(part.text) and part.text.startswith("◻"):
            yield from ((arg, Shape.THING) for arg in args if arg.head is Head.NAME)
