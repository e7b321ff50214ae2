"""Normal forms multiply a norm out. This finds the vector or the matrix under it again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    factors,
    minus,
    mul,
    power,
    remembered,
    summands,
)
from evoproof.kernel.arrays import matmul
from evoproof.kernel.definedness import conditions
from evoproof.kernel.rings import factorise, is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, ZERO, Term, make, number
from evoproof.language.types import Sort
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, is_root
from evoproof.search.forms.words import (
    CLOSED,
    Word,
    closed_atoms,
    inner,
    is_about_matrices,
    letters,
    rank,
    splits,
)

Rewriting = Callable[[Term], Term]
_MOST_SQUARES = 4
_MOST_ATOMS = 40
_LARGEST_SHOWN = 600


def as_it_is(term: Term) -> Term:
    return term


@remembered
def linear_part(term: Term) -> Term:
    """The summands that are multiples of inner products and traces."""
    kept = []
    for part in summands(term):
        inside = [factor for factor in factors(part) if closed_atoms(factor)]
        if len(inside) == 1 and (inside[0].op is Op.ADD or inside[0].op in CLOSED):
            own = inside[0] if inside[0].op in CLOSED else linear_part(inside[0])
            kept.append(mul(own, *(factor for factor in factors(part) if factor is not inside[0])))
    return add(*kept)


@remembered
def forms_in(term: Term) -> tuple[Term, ...]:
    """The linear combinations of inner products and traces that stand on their own, outside roots."""
    if is_root(term) or term.op.record.binds or term.op.record.averages or not closed_atoms(term):
        return ()
    if term.op in CLOSED:
        return (term,)
    pieces = [factor for part in term.args if part.op is Op.MUL for factor in part.args]
    inside = term.args if term.op is not Op.ADD else [*pieces, *term.args]
    own = [linear_part(term)] if term.op is Op.ADD else []
    nested = (form for arg in inside if not (own and arg.op in (*CLOSED, Op.MUL)) for form in forms_in(arg))
    return tuple(form for form in dict.fromkeys([*nested, *own]) if form is not ZERO)


def _weights(form: Term) -> dict[Term, Term]:
    linear = coefficients(form, closed_atoms(form))
    found = linear[0] if linear and len(linear[0]) <= _MOST_ATOMS else {}
    return {atom: weight for atom, weight in found.items() if not is_zero(weight)}


def _root(weight: Term) -> Term | None:
    """Of the weight or of its negative, if it is plainly a square."""
    found = [(factor, count) for factor, count in factorise(weight)]
    if any(count % 2 and factor.free for factor, count in found):
        return None
    positive = ((number(abs(f.value)) if f.op is Op.NUM else f, count) for f, count in found)
    return mul(*(power(factor, number(Fraction(count, 2))) for factor, count in positive))


class _Completion:
    def __init__(self, middle: Word, rewriting: Rewriting) -> None:
        self.middle, self.rewriting = middle, rewriting

    def product(self, left: Term, right: Term) -> Term:
        return self.rewriting(inner(left, matmul(*self.middle, right)))

    def sides(self, atom: Term) -> Iterator[tuple[Term, Term]]:
        for left, between, right in splits(atom, len(self.middle)):
            if left.kind is right.kind and tuple(map(self.rewriting, between)) == self.middle:
                yield self.rewriting(left), self.rewriting(right)

    def half(self, atom: Term) -> Term | None:
        if (len(letters(atom)) - len(self.middle)) % 2:
            return None
        return next((left for left, right in self.sides(atom) if left is right and left is not ZERO), None)

    def square(self, form: Term) -> tuple[Term, Term] | None:
        """An array and a weight, such that the form less that multiple of its square lacks one word."""
        own = _weights(form)
        halves = {atom: half for atom in own if (half := self.half(atom)) is not None}
        if not halves:
            return None
        pivot = max(halves, key=lambda atom: (len(letters(atom)), own[atom].op is Op.NUM, rank(atom)))
        others = []
        for atom in (atom for atom in own if atom is not pivot):
            partners = [right for left, right in self.sides(atom) if left is halves[pivot]]
            squared = [right for right in partners if self.product(right, right) in own]
            others += [(own[atom], right) for right in (squared or ([] if atom in halves else partners))[:1]]
        weight, known = own[pivot], {*conditions(form)}
        # Nothing may be divided by that is not known to differ from 0.
        for scale in filter(None, (ONE, _root(weight), weight)):
            shares = [factored(divide(mul(HALF, cross, scale), weight)) for cross, _ in others]
            if all(known.issuperset(conditions(share)) for share in shares):
                array = add(mul(scale, halves[pivot]), *map(mul, shares, (right for _, right in others)))
                return array, factored(divide(weight, mul(scale, scale)))
        return None


def squares(form: Term, middle: Word = (), rewriting: Rewriting = as_it_is) -> list[Term]:
    """Arrays v that completing squares finds in a form, as multiples of inner(v, middle*v)."""
    completion, found = _Completion(middle, rewriting), list[Term]()
    while len(found) < _MOST_SQUARES and (square := completion.square(form)) is not None:
        array, weight = square
        found.append(array)
        form = expand(minus(form, mul(weight, completion.product(array, array))))
    return list(dict.fromkeys(found))


@remembered
def plain_squares(form: Term) -> tuple[Term, ...]:
    return tuple(squares(form))


@remembered
def under_the_root(square: Term) -> Term | None:
    """An array whose norm, or Frobenius norm, has this square up to a positive number."""
    for array in plain_squares(square)[:1]:
        ratio = factored(divide(square, inner(array, array)))
        if ratio.op is Op.NUM:
            return array if ratio.value > 0 else None
        scale = None if closed_atoms(ratio) else _root(ratio)
        if scale is not None and is_zero(minus(ratio, mul(scale, scale))):
            return mul(scale, array)
    return None


def as_a_norm(square: Term) -> Term | None:
    """The norm of a product with matrices, or the Frobenius norm, whose square this is."""
    array = under_the_root(square) if square.size < _LARGEST_SHOWN and is_about_matrices(square) else None
    ratio = array and factored(divide(square, inner(array, array)))
    scale = ratio and power(ratio, HALF)
    if array is None or scale is None or scale.op is not Op.NUM:
        return None
    return make(Op.NORM if array.sort is Sort.VECTOR else Op.FROBENIUS, [mul(scale, array)])
