"""Whether an expression is a number, a vector, a matrix or something else."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto

from evoproof.latex.expressions.model import CONJUGATE, FORMULAS, HOLE, Expr, Head, number
from evoproof.latex.expressions.writing import filled, written


class Shape(Enum):
    SCALAR = auto()
    VECTOR = auto()
    ROW = auto()
    MATRIX = auto()
    THING = auto()  # a set, a string, a member of a group: nothing is known of its arithmetic
    EVENT = auto()


Lookup = Callable[[str], Shape | None]
ARRAYS = (Shape.VECTOR, Shape.ROW, Shape.MATRIX)
SET_OPERATIONS = re.compile(r"^◻ \\(?:cup|cap|setminus|sqcup|triangle) ◻$|^\\\{|^\\(?:emptyset|varnothing)$")
WEIGHTED_NORM, WEIGHTED_INNER = r"\| ◻ \|_{◻}", r"\langle ◻, ◻ \rangle_{◻}"
LABELLED_INNER = r"\langle ◻, ◻ \rangle_"
BASIS = r"\mathrm{basis}_{◻}"
ENTRIES = ("[◻]_{◻}", "[◻]_{◻, ◻}")
EIGENVALUES = {
    rf"\lambda_{{{label}}}(◻)": f"eig{end}"
    for end in ("min", "max")
    for label in (end, rf"\{end}", rf"\mathrm{{{end}}}")
}
EIGENVALUES |= {
    text.replace("lambda", "sigma"): "norm" for text, name in EIGENVALUES.items() if name == "eigmax"
}
_TRANSPOSED = {Shape.VECTOR: Shape.ROW, Shape.ROW: Shape.VECTOR}
_SCALAR_HEADS = {Head.CONSTANT, Head.BARS, Head.NORM, Head.INNER, Head.INDICATOR, Head.GROWTH}


def is_capital(name: Expr) -> bool:
    return re.sub(r"\\math\w+|\\bm|\\boldsymbol|\W", "", name.letter)[:1].isupper()


def is_greek(name: Expr) -> bool:
    return re.fullmatch(r"\\[a-zA-Z]+", name.letter) is not None


def is_bold(name: Expr) -> bool:
    return re.search(r"^(?:\\\w+\{)*\\(?:mathbf|boldsymbol|bm|vec)\b", name.text) is not None


def label_of(fenced: Expr) -> str:
    """The subscript of a norm or an inner product."""
    front, _, label = fenced.text.partition("_")
    return filled(label, [written(arg) for arg in fenced.args[front.count(HOLE) :]])


def transposed(shape: Shape) -> Shape:
    return _TRANSPOSED.get(shape, shape)


def remaining_factors(shapes: Sequence[Shape]) -> list[Shape]:
    """The arrays that are left of a product. A row, any matrices and a vector make a number."""
    left: list[Shape] = []
    for shape in shapes:
        if shape is Shape.VECTOR:
            while left and left[-1] is Shape.MATRIX:
                left.pop()
        if shape is Shape.VECTOR and left and left[-1] is Shape.ROW:
            left.pop()
        elif shape is not Shape.SCALAR:
            left.append(shape)
    return left


def product_shape(shapes: Sequence[Shape]) -> Shape:
    if Shape.THING in shapes or Shape.EVENT in shapes:
        return Shape.THING
    left = remaining_factors(shapes)
    if not left:
        return Shape.SCALAR
    return Shape.MATRIX if left[0] is Shape.VECTOR and Shape.ROW in left else left[0]


def shape_of(expr: Expr, lookup: Lookup) -> Shape | None:
    """None while the names do not settle it. Zero fits every shape."""
    head, args = expr.head, expr.args
    if head in FORMULAS:
        return Shape.EVENT
    if head in _SCALAR_HEADS:
        return Shape.SCALAR
    match head:
        case Head.NUMBER:
            return None if expr == number(0) else Shape.SCALAR
        case Head.NAME:
            return lookup(expr.text)
        case Head.UNKNOWN if expr.text == BASIS:
            return Shape.VECTOR
        case Head.UNKNOWN if expr.text == CONJUGATE:
            return shape_of(args[0], lookup)
        case Head.UNKNOWN:
            return Shape.THING if SET_OPERATIONS.search(expr.text) else lookup(expr.text)
        case Head.ADD:
            shapes = [shape for arg in args if (shape := shape_of(arg, lookup))]
            return next(
                (shape for shape in shapes if shape is not Shape.SCALAR), shapes[0] if shapes else None
            )
        case Head.TIMES | Head.CDOT:
            return _of_product(expr, lookup)
        case Head.TRANSPOSE:
            inner = shape_of(args[0], lookup)
            return inner and transposed(inner)
        case Head.GRADIENT:
            return shape_of(args[0].arguments[0], lookup)
        case Head.FUNCTION:
            is_lifted = expr.text in ("exp", "sqrt", "log", "bare log", "max", "min")
            inner = shape_of(args[0], lookup) if is_lifted else None
            return inner if inner in ARRAYS else Shape.SCALAR
        case Head.MOMENT if expr.text != "E":
            is_spread = expr.text != "Pr" and shape_of(args[0], lookup) in ARRAYS
            return Shape.MATRIX if is_spread else Shape.SCALAR
        case Head.NEGATIVE | Head.DIVIDE | Head.POWER | Head.RANGED | Head.OVER | Head.LIMIT | Head.MOMENT:
            return shape_of(args[0], lookup)
    return Shape.THING


def _of_product(expr: Expr, lookup: Lookup) -> Shape | None:
    shapes = [Shape.SCALAR if arg == number(0) else shape_of(arg, lookup) for arg in expr.args]
    known = [shape for shape in shapes if shape]
    if expr.head is Head.CDOT and known == [Shape.VECTOR, Shape.VECTOR]:
        return Shape.SCALAR if expr.text == r"\cdot" else Shape.VECTOR
    if len(known) == len(shapes):
        return product_shape(known)
    if (
        expr.head is Head.TIMES
        and shapes[-1] is Shape.VECTOR
        and not any(arg.head is Head.TRANSPOSE for arg in expr.args)
    ):
        return Shape.VECTOR
    return None
