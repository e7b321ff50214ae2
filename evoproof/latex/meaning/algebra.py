"""Products, powers, norms and named functions as terms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from evoproof.errors import InputError
from evoproof.language import Op, Sort, Term, build, parse_term
from evoproof.language import text as text_of
from evoproof.language.operators import BY_NAME
from evoproof.language.terms import INFINITY, ONE, TWO, ZERO, as_kind, make
from evoproof.language.types import REAL
from evoproof.latex.expressions.model import (
    CONJUGATE,
    FILTER,
    ITERATED,
    Expr,
    Head,
    Unreadable,
    negative,
    parts_of,
    plain,
    relation,
    unknown,
)
from evoproof.latex.expressions.model import number as numeral
from evoproof.latex.meaning.base import KINDS, Elaboration
from evoproof.latex.meaning.formulas import is_partial
from evoproof.latex.meaning.roots import radical
from evoproof.latex.meaning.shapes import (
    ARRAYS,
    BASIS,
    LABELLED_INNER,
    WEIGHTED_INNER,
    WEIGHTED_NORM,
    Shape,
    label_of,
)

_INVERSE = negative(numeral(1))
HALF = Expr(Head.DIVIDE, (numeral(1), numeral(2)))
_HILBERT = re.compile(r"\{(?:L[_^]\{2\}.*|\\mathcal\{H\})\}")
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
    if expr.text == FILTER and shape is not Shape.THING and is_partial(factors[1][0], factors[0][0].free):
        return make(Op.CASES, [factors[0][0].args[0], factors[1][0], as_kind(ZERO, KINDS[shape])])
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


def root_power(exponent: Expr) -> bool:
    return exponent in (HALF, negative(HALF))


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
    if shape is Shape.MATRIX and is_negative and (terms[1].sort is Sort.INT or root_power(exponent)):
        return make(Op.INV, [work.value(replace(expr, args=(base, exponent.args[0])))])
    return work.opaque("power", terms, shape, expr)


def _is_free_of_numbers(work: Elaboration, expr: Expr) -> bool:
    """Whether no name that stands in it as a factor or a term is a number, which might be complex."""
    if expr.head is Head.NAME:
        return work.shape(expr) in ARRAYS
    return all(_is_free_of_numbers(work, arg) for arg in expr.args[: 1 if expr.head is Head.POWER else None])


def transpose(work: Elaboration, expr: Expr) -> Term:
    """Complex matrices are real ones of twice the size, whose transposes are their adjoints."""
    (operand,) = expr.args
    shape = work.shape(operand)
    if operand.text != CONJUGATE:
        is_complex = shape is Shape.MATRIX and work.is_complex(operand)
        operand = unknown(CONJUGATE, operand) if is_complex else operand
    else:
        is_real = shape in ARRAYS and work.types.is_real and not work.is_complex(operand)
        is_doubled = shape is Shape.MATRIX and _is_free_of_numbers(work, operand)
        operand = operand.args[0] if is_real or is_doubled else operand
    term = work.value(operand)
    if shape is Shape.MATRIX:
        return make(Op.TRANSPOSE, [term])
    if shape in ARRAYS:
        return term
    if shape is Shape.SCALAR and expr.text:
        return make(Op.POW, [term, work.fitted(plain(expr.text), Shape.SCALAR)])
    return work.opaque("transpose", [term], shape, expr)


def basis_vector(work: Elaboration, index: Expr) -> Term:
    """Unknown, so that it does not matter where the indices start or end."""
    return work.applied(BASIS, [work.value(index)], KINDS[Shape.VECTOR])


def entry(work: Elaboration, expr: Expr) -> Term | None:
    """`(x + y)_i` and `[AB]_{ij}`, which are linear in the vector or matrix."""
    array, *indices = expr.args
    wanted = Shape.MATRIX if indices[1:] else Shape.VECTOR
    if work.shape(array) is not wanted or any(
        work.shape(part) is not Shape.SCALAR for part in (expr, *indices)
    ):
        return None
    row, *column = (basis_vector(work, index) for index in indices)
    return make(Op.DOT, [row, _times([work.value(array), *column])])


def _has_weight(work: Elaboration, expr: Expr) -> bool:
    is_weighted = expr.text in (WEIGHTED_NORM, WEIGHTED_INNER) and expr.text not in work.types.hidden
    return is_weighted and work.shape(expr.args[-1]) is Shape.MATRIX


def _is_of_inner_product(work: Elaboration, expr: Expr) -> bool:
    """Whether it is an inner product of real vectors with a subscript, or the norm that belongs to one."""
    count = 2 if expr.text.startswith(LABELLED_INNER) else 1
    if (count == 1 and not expr.text.startswith(r"\| ◻ \|_")) or work.is_complex(expr):
        return False
    if any(work.shape(vector) is not Shape.VECTOR for vector in expr.args[:count]):
        return False
    label = label_of(expr)
    is_hilbert = "," not in label and (label in work.types.inner_labels or _HILBERT.fullmatch(label))
    return _has_weight(work, expr) or bool(is_hilbert and work.types.is_real)


def labelled(work: Elaboration, expr: Expr) -> Term | None:
    r"""`\langle x, y \rangle_A` is `x^T A y` for a semidefinite A. Another subscript is an unknown weight."""
    if not _is_of_inner_product(work, expr):
        return None
    count = 2 if expr.text.startswith(LABELLED_INNER) else 1
    vectors = [work.value(vector) for vector in expr.args[:count]]
    if not _has_weight(work, expr):
        parts = [work.argument(part) for part in expr.args[count:]]
        factor = work.applied(f"weight {expr.text.partition('_')[2]}", parts, KINDS[Shape.MATRIX])
        images = [_times([factor, vector]) for vector in vectors]
        return make(Op.DOT if count == 2 else Op.NORM, images)
    weight = expr.args[-1]
    matrix = work.value(weight)
    if weight.free.isdisjoint(work.bound):
        work.implied[make(Op.PSD, [matrix])] = relation(weight, r"\succeq", numeral(0))
    form = make(Op.DOT, [vectors[0], _times([matrix, vectors[-1]])])
    return form if count == 2 else make(Op.SQRT, [form])


def _size_operator(work: Elaboration, expr: Expr) -> tuple[Op, list[Term]] | None:
    """The claim language's own, with any further arguments."""
    (inside,) = expr.args
    shape = work.shape(inside)
    if work.is_complex(inside) and not (shape in ARRAYS and _is_free_of_numbers(work, inside)):
        return None
    is_vector = shape in (Shape.VECTOR, Shape.ROW)
    if expr.head is Head.BARS and shape is Shape.SCALAR:
        return Op.ABS, []
    is_usual = expr.text == "2" or (not expr.text and work.types.is_euclidean)
    if is_usual and (is_vector or (shape is Shape.MATRIX and expr.head is Head.NORM)):
        return Op.NORM, []
    if is_vector and expr.text in _ORDERS and not work.is_complex(inside):
        return Op.NORM, [_ORDERS[expr.text]]
    if shape in ARRAYS and expr.text == "F":
        return Op.NORM if is_vector else Op.FROBENIUS, []
    return None


def is_known_size(work: Elaboration, expr: Expr) -> bool:
    if expr.text == "norm":
        return _is_of_inner_product(work, expr.args[0])
    return _size_operator(work, expr) is not None


def size(work: Elaboration, expr: Expr) -> Term:
    """Bars and norms. An unknown norm is still not negative."""
    if expr.text == "norm" and (known := labelled(work, expr.args[0])) is not None:
        return known
    shape, term = work.shape(expr.args[0]), work.value(expr.args[0])
    if found := _size_operator(work, expr):
        return build(found[0], [term, *found[1]])
    text = "size" if expr.head is Head.BARS else f"norm {expr.text}"
    opaque = work.opaque(text, [term], Shape.SCALAR, expr)
    # Bars round a matrix may be its determinant.
    return opaque if shape is Shape.MATRIX and expr.head is Head.BARS else make(Op.ABS, [opaque])


def function(work: Elaboration, expr: Expr) -> Term:
    name, terms = expr.text, work.parts(expr)
    wanted = Shape.MATRIX if name in ("trace", "det") else Shape.SCALAR
    is_fit = all(work.shape(arg) is wanted for arg in expr.args)
    if wanted is Shape.MATRIX and not work.types.is_real:
        # Those of an adjoint are conjugates.
        is_fit &= not any(part.text == CONJUGATE for part in parts_of(expr))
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
