"""Matching a normal pattern against a normal term, up to linear arithmetic and bound names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from evoproof.kernel.algebra import add, divide, expand, factors, minus, mul, split, summands
from evoproof.kernel.arrays import combination
from evoproof.kernel.errors import ProofError
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import BINDERS, Op
from evoproof.language.signatures import fits
from evoproof.language.terms import ZERO, Term, as_kind, number, ordered, variable
from evoproof.language.types import ARRAYS, INT, NUMBERS
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.quadratic_forms import square_root
from evoproof.search.forms.shapes import coefficients

Binding = dict[Term, Term]
_MOST_PIECES = 12


def unknown(name: Term) -> Term:
    """A name that a pattern leaves open. No goal has such names."""
    return variable(f"?{name.value}", name.type)


def open_names(pattern: Term) -> list[Term]:
    return ordered(name for name in pattern.free if name.value.startswith("?"))


def are_equal(left: Term, right: Term) -> bool:
    if left is right or not ({left.sort, right.sort} <= NUMBERS or ARRAYS & {left.sort, right.sort}):
        return left is right
    gap = minus(*(ZERO if side.op is Op.ORIGIN else side for side in (left, right)))
    return all(map(is_zero, combination(gap).values() if gap.sort in ARRAYS else [gap]))


def matches(pattern: Term, term: Term, binding: Binding | None = None) -> Iterator[Binding]:
    """Each way to extend `binding` so that the pattern becomes the term. A match is only a suggestion."""
    with suppress(ProofError):
        yield from _Matcher(()).match(pattern, term, binding or {})


class _Matcher(NamedTuple):
    bound: tuple[Term, ...]  # the names of the binders that have been entered

    def match(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if not pattern.free.isdisjoint(binding):
            pattern = put(pattern, binding)
        term = ZERO if term.op is Op.ORIGIN else term
        if not open_names(pattern):
            yield from [binding] if are_equal(pattern, term) else ()
        elif pattern.op is Op.VAR:
            yield from self._given(pattern, term, binding)
        elif self._is_flexible(pattern):
            index = pattern.args[1]
            yield from self._given(pattern.args[0], bind(Op.FUN, as_kind(term, pattern.kind), index), binding)
        elif pattern.op in (Op.ADD, Op.MUL):
            yield from self._arithmetic(pattern, term, binding)
        elif pattern.op is Op.DOT and pattern.args[0] is pattern.args[1] and term.op is not Op.DOT:
            root = square_root(term) if term.sort in NUMBERS else None
            yield from self.match(pattern.args[0], root, binding) if root else ()
        elif pattern.op is term.op and len(pattern.args) == len(term.args):
            yield from self._parts(pattern, term, binding)

    def _is_flexible(self, pattern: Term) -> bool:
        """An open function at a bound name stands for any term."""
        return (
            pattern.op is Op.APPLY
            and len(pattern.args) == 2
            and bool(open_names(pattern.args[0]))
            and pattern.args[1] in self.bound
        )

    def _given(self, name: Term, value: Term, binding: Binding) -> Iterator[Binding]:
        if name.kind is INT and value.op is Op.NUM and value.kind is not INT:
            return
        if value.free.isdisjoint(self.bound) and fits(name.kind, as_kind(value, name.kind).kind):
            yield binding | {name: value}

    def _each(self, patterns: Sequence[Term], terms: Sequence[Term], binding: Binding) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        for extended in self.match(patterns[0], terms[0], binding):
            yield from self._each(patterns[1:], terms[1:], extended)

    def _parts(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if pattern.op not in BINDERS:
            for args in dict.fromkeys([term.args, term.args[::-1]] if term.op is Op.DOT else [term.args]):
                yield from self._each(pattern.args, args, binding)
        elif pattern.args[1].kind is term.args[1].kind:
            index = variable(f"#match{len(self.bound)}", term.args[1].kind)
            inner = _Matcher((*self.bound, index))
            for extended in self._each(pattern.args[2:], term.args[2:], binding):
                yield from inner.match(instance(pattern, index), instance(term, index), extended)

    def _arithmetic(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if (pattern.sort in ARRAYS) != (term.sort in ARRAYS) and term is not ZERO:
            return
        names = open_names(pattern)
        if len(names) == 1 and (value := _solved(pattern, term, names[0])) is not None:
            yield from self._given(names[0], value, binding)
        elif pattern.op is Op.ADD:
            yield from self._sum(pattern, term, binding)
        else:
            yield from self._product(pattern, term, binding)

    def _takes_anything(self, piece: Term) -> bool:
        return piece.op is Op.VAR or self._is_flexible(piece)

    def _sum(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        """Each part with a shape takes a part of the term, and a bare name takes what is left."""
        pieces = [piece for piece in pattern.args if open_names(piece)]
        rest = summands(minus(term, add(*(piece for piece in pattern.args if piece not in pieces))))
        loose = [piece for piece in pieces if self._takes_anything(split(piece)[1])][-1:]
        shaped = [piece for piece in pieces if piece not in loose]
        if len(rest) > _MOST_PIECES or len(shaped) > 3 or not (loose or len(rest) == len(shaped)):
            return
        for chosen in permutations(rest, len(shaped)):
            left = [add(*(part for part in rest if part not in chosen))] if loose else []
            yield from self._each([*shaped, *loose], [*chosen, *left], binding)

    def _product(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        """Likewise. A vector takes the vector, and of two bare names the second takes one factor."""
        pieces = sorted(
            (f for f in pattern.args if open_names(f)),
            key=lambda f: (f.sort not in ARRAYS, self._takes_anything(f)),
        )
        known = mul(*(factor for factor in pattern.args if factor not in pieces))
        if known.sort in ARRAYS:
            return
        if term.sort in ARRAYS and len(weights := combination(term)) == 1:
            term = mul(*next(iter(weights.items())))
        rest = factors(divide(term, known))
        if known.op is not Op.NUM and not {*factors(split(known)[1])} <= {*factors(term)}:
            return
        shaped = pieces[:-1]
        for chosen in permutations(rest[:_MOST_PIECES], len(shaped)) if len(shaped) < 3 else ():
            if all(
                (piece.sort in ARRAYS) == (part.sort in ARRAYS)
                for piece, part in zip(shaped, chosen, strict=True)
            ):
                left = mul(*(part for part in rest if part not in chosen))
                yield from self._each(pieces, [*chosen, left], binding)


def _solved(pattern: Term, term: Term, name: Term) -> Term | None:
    """The value of the one open name, if the pattern is linear in it, or if a whole name near by fits."""
    if pattern.sort in ARRAYS and name.sort in ARRAYS:
        weight = combination(pattern).get(name)
        rest = minus(pattern, mul(weight or ZERO, name))
        return expand(divide(minus(term, rest), weight)) if weight and name not in expand(rest).free else None
    equations = (
        combination(minus(pattern, term)).values() if pattern.sort in ARRAYS else [minus(pattern, term)]
    )
    for equation in (equation for equation in equations if name in equation.free and name.sort in NUMBERS):
        linear = coefficients(equation, [name])
        if linear and name in linear[0] and name not in linear[1].free | linear[0][name].free:
            guesses = [divide(minus(ZERO, linear[1]), linear[0][name])]
            guesses = guesses if linear[0][name].op is Op.NUM else [factored(guesses[0])]
        else:
            whole = (other for other in ordered(term.free) if other.kind is INT and name.kind is INT)
            guesses = [add(other, number(step)) for other in whole for step in (0, -1, 1)]
        return next((guess for guess in guesses if are_equal(put(pattern, {name: guess}), term)), None)
    return None
