"""Products of matrices as words, and the numbers that they make."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from evoproof.kernel.algebra import add, divide, exp, expand, mul, remembered
from evoproof.kernel.arrays import combination, dot, matmul, trace, transpose
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.rings import is_zero
from evoproof.kernel.structures import Structure
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, make, subterms, variable
from evoproof.language.types import ARRAYS, NUMBERS, Size, Sort
from evoproof.search.forms.shapes import formulas_of, parts

Word = tuple[Term, ...]
CLOSED = (Op.DOT, Op.TRACE)


def identity(size: Size) -> Term:
    return make(Op.IDENTITY, (), (size,))


def is_square(array: Term) -> bool:
    return array.sort is Sort.MATRIX and array.kind.sizes[0] == array.kind.sizes[1]


@remembered
def is_about_matrices(term: Term) -> bool:
    is_own = term.sort is Sort.MATRIX or term.op in (Op.P_NORM, Op.ENTRY, Op.VECTOR)
    return is_own or any(map(is_about_matrices, term.args))


def has_explicit_arrays(goal: Goal) -> bool:
    return any(part.op in (Op.VECTOR, Op.MATRIX) for part in subterms(*formulas_of(goal)))


@remembered
def letters(atom: Term) -> Word:
    """The factors of a product; of an inner product, an outer product or a trace, those of its parts."""
    if atom.op in (Op.MATMUL, Op.OUTER, *CLOSED):
        return tuple(letter for arg in atom.args for letter in letters(arg))
    return () if atom.op is Op.IDENTITY else (atom,)


def flipped(word: Sequence[Term]) -> Word:
    return tuple(map(transpose, reversed(word)))


@remembered
def rank(atom: Term) -> tuple[object, ...]:
    """An order on products that multiplying keeps. Rewriting goes downwards in it."""
    orders = [letter.order for letter in letters(atom)]
    return (
        bool(orders),
        atom.op is not Op.OUTER,
        len(orders),
        sorted(orders, reverse=True),
        orders,
        atom.order,
    )


@remembered
def weights(array: Term) -> dict[Term, Term]:
    """The coefficients that are not 0."""
    return {atom: weight for atom, weight in combination(array).items() if not is_zero(weight)}


def tidied(array: Term) -> Term:
    return expand(add(*(mul(weight, atom) for atom, weight in weights(array).items())))


def longest(array: Term) -> int:
    return max((len(letters(atom)) for atom in weights(array)), default=0)


def inner(left: Term, right: Term) -> Term:
    """Of two vectors, or of two matrices."""
    if ZERO in (left, right):
        return ZERO
    return dot(left, right) if left.sort is Sort.VECTOR else trace(matmul(transpose(left), right))


def closed_atoms(*terms: Term) -> list[Term]:
    return parts(*terms, ops=CLOSED)


def matrix_letters(*terms: Term) -> list[Term]:
    """Those outside binders, and the binders and means themselves."""
    compound = (Op.ADD, Op.MUL, Op.MATMUL, Op.OUTER, Op.IDENTITY, Op.ORIGIN, Op.TRANSPOSE)
    found = (part for term in terms for part in subterms(term) if part.free <= term.free)
    return list(dict.fromkeys(p for p in found if p.sort is Sort.MATRIX and p.op not in compound))


def splits(atom: Term, width: int) -> Iterator[tuple[Term, Word, Term]]:
    """Each way to write it as inner(left, middle*right), where the middle has `width` letters."""
    if atom.op is Op.DOT:
        x, *word, y = letters(atom)
        for first, between, last in ((x, tuple(word), y), (y, flipped(word), x)):
            for cut in range(len(between) - width + 1):
                left, right = (*flipped(between[:cut]), first), (*between[cut + width :], last)
                yield matmul(*left), between[cut : cut + width], matmul(*right)
        return
    for cycle in dict.fromkeys((letters(atom), flipped(letters(atom)))):
        for start in range(len(cycle)):
            turned = cycle[start:] + cycle[:start]
            unit = identity(turned[0].kind.sizes[0])
            for cut in range(len(turned) - width + 1):
                left, right = (*flipped(turned[:cut]), unit), (*turned[cut + width :], unit)
                yield matmul(*left), turned[cut : cut + width], matmul(*right)


def array_arguments(term: Term) -> list[Term]:
    return [arg for arg in term.args if arg.sort in ARRAYS and arg.op is not Op.ORIGIN]


def bases(exponent: Term, *terms: Term) -> list[Term]:
    """The numbers that are raised to this power, also where it is written with exp and log."""
    found = [part.args[0] for part in parts(*terms, ops=(Op.POW,)) if part.args[1] is exponent]
    rates = (divide(part.args[0], exponent) for part in parts(*terms, ops=(Op.EXP,)))
    return found + [exp(rate) for rate in rates if rate.free.isdisjoint(exponent.free)]


def in_one_dimension(goal: Goal) -> Goal | None:
    """The goal with each vector and matrix as a number, if it has no other types and no stated lengths."""
    if not all(name.sort in NUMBERS | ARRAYS and not name.random for name in goal.free):
        return None
    terms = list(subterms(*formulas_of(goal)))
    sizes = {size for term in terms for size in (term.value if term.op is Op.DIMENSION else term.kind.sizes)}
    if any(isinstance(size, int) for size in sizes):
        return None
    structure = Structure(dict.fromkeys(sizes, 1), [ONE])
    structure.values = {name: [(variable(f"{name.value}.0"),)] for name in goal.free if name.sort in ARRAYS}
    orders = (term for term in terms if term.op in (Op.PSD, Op.PD))
    try:
        plain = goal.put({term: at_least(trace(term.args[0]), strict=term.op is Op.PD) for term in orders})
        return Goal.of(map(structure.at, plain.given), structure.at(plain.show))
    except ProofError:
        return None
