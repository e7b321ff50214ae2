"""Products, powers, norms and named functions as terms."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.errors import InputError
from evoproof.language import Op, Sort, Term, build, parse_term
from evoproof.language import text as text_of
from evoproof.language.operators import BY_NAME
from evoproof.language.terms import INFINITY, ONE, TWO, ZERO, as_kind, make
from evoproof.language.types import REAL
from evoproof.latex.expressions.model import (
    FILTER,
    ITERATED,
    Expr,
    Head,
    Unreadable,
    negative,
    plain,
    relation,
)
from evoproof.latex.expressions.model import number as numeral
from evoproof.latex.meaning.base import KINDS, Elaboration
from evoproof.latex.meaning.formulas import is_partial
from evoproof.latex.meaning.roots import radical
from evoproof.latex.meaning.shapes import ARRAYS, WEIGHTED_INNER, WEIGHTED_NORM, Shape

_INVERSE = negative(numeral(1))
_ORDERS = {"1": ONE, r"\infty": INFINITY}
LOG_BASE = "log base"
Factor = tuple[Term, Shape]


def _times(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else build(Op.MUL, terms)


def _contracted(factors: list[Factor]) -> list[Factor]:
    """With each matrix applied to the vector after it, and each row to its vector."""
    done: list[Factor] = []
    for term, shape in factors:
        if shape is Shape.VECTOR:
            matrices: list[Term] = []
            while done and done[-1][1] is Shape.MATRIX:
                matrices.insert(0, done.pop()[0])
            term = _times([*matrices, term])
            if done and done[-1][1] is Shape.ROW:
                done.insert(0, (make(Op.DOT, [done.pop()[0], term]), Shape.SCALAR))
                continue
        done.append((term, shape))
    return done


def _array(factors: list[Factor]) -> Term | None:
    """The product of factors that are no numbers, if it has a meaning."""
    terms, shapes = [term for term, _ in factors], [shape for _, shape in factors]
    if len(terms) == 1:
        return terms[0]
    if set(shapes) == {Shape.MATRIX}:
        return _times(terms)
    if shapes[0] is Shape.ROW and set(shapes[1:]) == {Shape.MATRIX}:
        return _times([*(make(Op.TRANSPOSE, [term]) for term in reversed(terms[1:])), terms[0]])
    if shapes[:2] == [Shape.VECTOR, Shape.ROW] and set(shapes[2:]) <= {Shape.MATRIX}:
        return _times([make(Op.OUTER, terms[:2]), *terms[2:]])
    return None


def product(work: Elaboration, expr: Expr) -> Term:
    factors = [(work.value(arg), work.shape(arg)) for arg in expr.args]
    shapes, shape = [shape for _, shape in factors], work.shape(expr)
    if expr.head is Head.CDOT and expr.text == r"\cdot" and shapes == [Shape.VECTOR] * 2:
        return inner_product(work, expr)
    if expr.text == FILTER and shape is not Shape.THING and is_partial(term := factors[1][0]):
        return make(Op.CASES, [factors[0][0].args[0], term, as_kind(ZERO, KINDS[shape])])
    if shape is Shape.THING or (expr.text == r"\times" and Shape.SCALAR not in shapes):
        return work.opaque("times", work.parts(expr), shape, expr)
    numbers = [term for term, own in factors if own is Shape.SCALAR]
    others = _contracted([factor for factor in factors if factor[1] is not Shape.SCALAR])
    numbers += [term for term, own in others if own is Shape.SCALAR]
    others = [factor for factor in others if factor[1] is not Shape.SCALAR]
    if not others:
        return _times(numbers)
    array = _array(others)
    if array is None:
        text = "times " + " ".join(own.name.lower() for _, own in others)
        array = work.opaque(text, [term for term, _ in others], shape, expr)
    return make(Op.MUL, [*numbers, array]) if numbers else array


def inner_product(work: Elaboration, expr: Expr) -> Term:
    shapes = {work.shape(arg) for arg in expr.args if arg != numeral(0)}
    if shapes == {Shape.MATRIX} and not work.is_complex(expr) and expr.head is Head.INNER:
        left, right = (work.fitted(arg, Shape.MATRIX) for arg in expr.args)
        return make(Op.TRACE, [_times([make(Op.TRANSPOSE, [left]), right])])
    if work.is_complex(expr) or shapes not in ({Shape.VECTOR}, {Shape.ROW}):
        return work.opaque("inner", work.parts(expr), Shape.SCALAR, expr)
    return make(Op.DOT, [work.fitted(arg, next(iter(shapes))) for arg in expr.args])


def power(work: Elaboration, expr: Expr) -> Term:
    base, exponent = expr.args
    shape = work.shape(base)
    terms = [work.value(base), work.fitted(exponent, Shape.SCALAR)]
    if expr.text == ITERATED and work.shape(base.arguments[0]) is shape:
        return work.opaque("square or iterate", [terms[0], *work.parts(base)], shape, expr)
    if shape is Shape.SCALAR and (terms[1].sort is Sort.INT or not work.is_complex(expr)):
        return make(Op.POW, terms)
    is_negative = exponent.head is Head.NEGATIVE
    if shape is Shape.MATRIX and (exponent == _INVERSE or (terms[1].sort is Sort.INT and not is_negative)):
        return build(Op.POW, terms)
    return work.opaque("power", terms, shape, expr)


def transpose(work: Elaboration, expr: Expr) -> Term:
    shape, term = work.shape(expr.args[0]), work.value(expr.args[0])
    if shape is Shape.MATRIX:
        return make(Op.TRANSPOSE, [term])
    if shape in ARRAYS:
        return term
    if shape is Shape.SCALAR and expr.text:
        return make(Op.POW, [term, work.fitted(plain(expr.text), Shape.SCALAR)])
    return work.opaque("transpose", [term], shape, expr)


def weighted(work: Elaboration, expr: Expr) -> Term | None:
    r"""`x^T A y` for `\langle x, y \rangle_A`, and for the square of `\|x\|_A`, whose A is semidefinite."""
    if (
        expr.text not in (WEIGHTED_NORM, WEIGHTED_INNER)
        or work.is_complex(expr)
        or expr.text in work.types.hidden
    ):
        return None
    *vectors, weight = expr.args
    if work.shape(weight) is not Shape.MATRIX or any(work.shape(one) is not Shape.VECTOR for one in vectors):
        return None
    matrix = work.value(weight)
    if weight.free.isdisjoint(work.bound):
        work.implied[make(Op.PSD, [matrix])] = relation(weight, r"\succeq", numeral(0))
    return make(Op.DOT, [work.value(vectors[0]), _times([matrix, work.value(vectors[-1])])])


def size(work: Elaboration, expr: Expr) -> Term:
    """Bars and norms. An unknown norm is still not negative."""
    if expr.text == "norm" and (square := weighted(work, expr.args[0])) is not None:
        return make(Op.SQRT, [square])
    shape, term = work.shape(expr.args[0]), work.value(expr.args[0])
    is_vector = shape in (Shape.VECTOR, Shape.ROW)
    if not work.is_complex(expr.args[0]):
        if expr.head is Head.BARS and shape is Shape.SCALAR:
            return make(Op.ABS, [term])
        is_usual = expr.text == "2" or (not expr.text and work.types.is_euclidean)
        if (is_vector and is_usual) or (shape is Shape.MATRIX and is_usual and expr.head is Head.NORM):
            return build(Op.NORM, [term])
        if is_vector and expr.text in _ORDERS:
            return build(Op.NORM, [term, _ORDERS[expr.text]])
        if shape in ARRAYS and expr.text == "F":
            return build(Op.NORM if is_vector else Op.FROBENIUS, [term])
    text = "size" if expr.head is Head.BARS else f"norm {expr.text}"
    unknown = work.opaque(text, [term], Shape.SCALAR, expr)
    # Bars round a matrix may be its determinant.
    return unknown if shape is Shape.MATRIX and expr.head is Head.BARS else make(Op.ABS, [unknown])


def function(work: Elaboration, expr: Expr) -> Term:
    name, terms = expr.text, work.parts(expr)
    wanted = Shape.MATRIX if name in ("trace", "det") else Shape.SCALAR
    is_fit = all(work.shape(arg) is wanted for arg in expr.args)
    if not is_fit or (work.is_complex(expr) and name not in ("exp", "trace", "det")):
        return work.opaque(name, terms, work.shape(expr), expr)
    match name:
        case "floor of a limit" | "ceil of a limit":
            return terms[0] if terms[0].sort is Sort.INT else make(BY_NAME[name.split()[0]], terms)
        case "root":
            is_plain = terms[0].op is not Op.NUM and not work.alone
            return (
                make(Op.POW, [terms[1], make(Op.DIV, [ONE, terms[0]])])
                if is_plain
                else radical(terms[1], terms[0])
            )
        case "logarithm":
            return make(Op.LOG2, terms[1:]) if terms[0] is TWO else make(Op.LOG, terms[::-1])
        case "bare log" if work.types.log:
            return make(Op.LOG2 if work.types.log == "2" else Op.LOG, terms)
        case "bare log":
            return make(Op.LOG, [terms[0], work.symbols.variable(LOG_BASE, REAL)])
        case "algebraic":
            return _algebraic(terms)
    return make(BY_NAME[name], terms)


def _algebraic(terms: list[Term]) -> Term:
    try:
        return parse_term(f"root({', '.join(map(text_of, terms))})")
    except InputError as error:
        raise Unreadable(str(error)) from None
