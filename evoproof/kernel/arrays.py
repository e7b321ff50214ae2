"""Vectors and matrices in normal form: linear combinations of atoms, in which the number 0 is any zero.

A product is an atom of its own, whose factors are no products, identities or outer products. An inner product
has all its matrices on the right.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

from evoproof.kernel.algebra import add, divide, expand, factors, minus, mul, remembered, summands
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import compare, indicator
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, as_kind, dimension, make, ordered
from evoproof.language.types import ARRAYS, Sort

MULTILINEAR = frozenset({Op.DOT, Op.MATMUL, Op.OUTER, Op.TRANSPOSE, Op.TRACE, Op.ENTRY})
_MOST_PRODUCTS = 2_000
_MOST_MULTIPLIED = 8


def combination(array: Term) -> dict[Term, Term]:
    """The coefficient of each atom in a normal vector or matrix."""
    if array.op not in (Op.ADD, Op.MUL):
        return {} if array is ZERO or array.op is Op.ORIGIN else {array: ONE}
    totals: dict[Term, Term] = {}
    for part in summands(array):
        inner = [factor for factor in factors(part) if factor.sort in ARRAYS]
        require(len(inner) == 1, "not a linear combination of vectors or matrices")
        scalar = mul(*(factor for factor in factors(part) if factor is not inner[0]))
        for atom, coefficient in combination(inner[0]).items():
            totals[atom] = add(totals.get(atom, ZERO), mul(scalar, coefficient))
    return totals


def _distributed(of_atoms: Callable[..., Term], *arrays: Term) -> Term:
    """A function that is linear in each argument, given its value at atoms."""
    parts = []
    for chosen in product(*(combination(array).items() for array in arrays)):
        atoms, coefficients = zip(*chosen, strict=True)
        parts.append(mul(*coefficients, of_atoms(*atoms)))
        require(len(parts) <= _MOST_PRODUCTS, "a product of vectors or matrices is too long to multiply out")
    return add(*parts)


def _letters(atom: Term) -> tuple[Term, ...]:
    return atom.args if atom.op is Op.MATMUL else (atom,)


def _flipped(letters: Sequence[Term]) -> list[Term]:
    return [transpose(letter) for letter in reversed(letters)]


def matmul(*arrays: Term) -> Term:
    return _distributed(_word, *arrays)


@remembered
def _word(*atoms: Term) -> Term:
    letters = [letter for atom in atoms for letter in _letters(atom) if letter.op is not Op.IDENTITY]
    for place, letter in enumerate(letters):
        before, after = letters[:place], letters[place + 1 :]
        if letter.op is Op.OUTER:
            left = matmul(*before, letter.args[0])
            if after and after[-1].sort is Sort.VECTOR:
                return mul(dot(letter.args[1], matmul(*after)), left)
            return outer(left, matmul(*_flipped(after), letter.args[1]))
        if letter.op is Op.INV:
            undone = list(_letters(letter.args[0]))
            unit = make(Op.IDENTITY, (), letter.kind.sizes[:1])
            if after[: len(undone)] == undone:
                return _word(*before, unit, *after[len(undone) :])
            if before[-len(undone) :] == undone:
                return _word(*before[: -len(undone)], unit, *after)
    if not letters:
        return atoms[0]
    return make(Op.MATMUL, letters) if letters[1:] else letters[0]


def matrix_power(matrix: Term, exponent: Term) -> Term:
    if exponent.op is Op.NUM and exponent.value in range(_MOST_MULTIPLIED + 1):
        unit = make(Op.IDENTITY, (), matrix.kind.sizes[:1])
        return matmul(unit, *(matrix for _ in range(int(exponent.value))))
    return make(Op.MATPOW, [matrix, exponent])


def outer(left: Term, right: Term) -> Term:
    return _distributed(lambda x, y: make(Op.OUTER, [x, y]), left, right)


def transpose(matrix: Term) -> Term:
    return _distributed(_transposed, matrix)


@remembered
def _transposed(atom: Term) -> Term:
    match atom.op:
        case Op.IDENTITY:
            return atom
        case Op.TRANSPOSE:
            return atom.args[0]
        case Op.OUTER:
            return make(Op.OUTER, atom.args[::-1])
        case Op.MATMUL:
            return matmul(*_flipped(atom.args))
        case Op.INV:
            return inverse(as_kind(expand(transpose(atom.args[0])), atom.kind))
        case Op.MATPOW:
            return make(Op.MATPOW, [as_kind(expand(transpose(atom.args[0])), atom.kind), atom.args[1]])
    return make(Op.TRANSPOSE, [atom])


def _square_factors(matrix: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """A number and square matrices whose product it is, if it is a multiple of one atom."""
    if len(weights := combination(matrix)) != 1:
        return None
    ((atom, coefficient),) = weights.items()
    is_square = all(letter.kind is atom.kind for letter in _letters(atom))
    return coefficient, _letters(atom) if is_square else (atom,)


def inverse(matrix: Term) -> Term:
    if (found := _square_factors(matrix)) is None:
        return make(Op.INV, [matrix])

    def inverted(letter: Term) -> Term:
        if letter.op is Op.IDENTITY:
            return letter
        return letter.args[0] if letter.op is Op.INV else make(Op.INV, [letter])

    return divide(matmul(*map(inverted, reversed(found[1]))), found[0])


def determinant(matrix: Term) -> Term:
    found = _square_factors(matrix)
    if found and found[0] is ONE and found[1][1:]:
        return mul(*map(determinant, found[1]))
    if matrix.op in (Op.ORIGIN, Op.IDENTITY):
        return ZERO if matrix.op is Op.ORIGIN else ONE
    if matrix.op is Op.INV:
        return divide(ONE, determinant(matrix.args[0]))
    return make(Op.DET, ordered([matrix, as_kind(expand(transpose(matrix)), matrix.kind)])[:1])


def trace(matrix: Term) -> Term:
    return _distributed(_trace_of_atom, matrix)


@remembered
def _trace_of_atom(atom: Term) -> Term:
    if atom.op is Op.IDENTITY:
        return dimension(atom.value[0])
    if atom.op is Op.OUTER:
        return dot(*atom.args)
    words = (list(_letters(atom)), _flipped(_letters(atom)))
    least = ordered(matmul(*word[i:], *word[:i]) for word in words for i in range(len(word)))[0]
    return trace(least) if least.order < atom.order else make(Op.TRACE, [atom])


def entry(array: Term, *places: Term) -> Term:
    def of_atom(atom: Term) -> Term:
        if atom.op is Op.TRANSPOSE:
            return make(Op.ENTRY, [atom.args[0], *places[::-1]])
        if atom.op is Op.OUTER:
            return mul(*map(entry, atom.args, places))
        if atom.op is Op.IDENTITY:
            return indicator(compare(Op.EQ, minus(*places)))
        return make(Op.ENTRY, [atom, *places])

    return _distributed(of_atom, array)


def dot(left: Term, right: Term) -> Term:
    if {left.sort, right.sort}.isdisjoint(ARRAYS):
        return mul(left, right)
    return _distributed(_inner_product, left, right)


@remembered
def _inner_product(left: Term, right: Term) -> Term:
    (*on_left, x), (*on_right, y) = _letters(left), _letters(right)
    if not on_left and not on_right:
        return make(Op.DOT, ordered([x, y]))
    ways = [(x, matmul(*_flipped(on_left), *on_right, y)), (y, matmul(*_flipped(on_right), *on_left, x))]
    first, rest = min(ways, key=lambda way: (way[0].order, way[1].order))
    # Where an inverse has cancelled, what is left may be a combination again.
    if rest.op is not Op.MATMUL or len(rest.args) <= len(on_left) + len(on_right):
        return dot(first, rest)
    return make(Op.DOT, [first, rest])
