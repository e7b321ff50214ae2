"""The places of a formula, and the material that may be put there without capturing a name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from evoproof.advice.edits.edit import Path
from evoproof.language.elaboration import has_o_term
from evoproof.language.operators import BINDERS, GROWTH, MOMENTS, O_TERMS, Op
from evoproof.language.terms import Term, substitute
from evoproof.language.types import ARRAYS, INT, NUMBERS, Sort

LINEAR = NUMBERS | ARRAYS
RATES = GROWTH | frozenset(O_TERMS.values())
_COUNTS = (Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC)
_MOST_FROM_PREMISES = 24
_LARGEST_PIECE = 25


@dataclass(frozen=True)
class Place:
    """An occurrence of a subterm. `bound` holds the names that are bound there, the innermost last."""

    term: Term
    path: Path = ()
    outer: Place | None = None
    bound: tuple[Term, ...] = ()

    def is_in(self, *heads: Op, slot: int | None = None) -> bool:
        return self.outer is not None and self.outer.term.op in heads and slot in (None, self.path[-1])

    @cached_property
    def is_index(self) -> bool:
        """A subscript, a limit, or the argument of a count."""
        if self.outer is None or self.term.sort not in NUMBERS:
            return False
        if self.is_in(Op.APPLY):
            return self.term.kind is INT
        return self.is_in(*_COUNTS) or (self.is_in(Op.ENTRY, *BINDERS) and self.path[-1] > 0)

    @cached_property
    def is_in_index(self) -> bool:
        return self.is_index or (self.outer is not None and self.outer.is_in_index)

    @property
    def is_exponent(self) -> bool:
        return self.is_in(Op.POW, Op.MATPOW, slot=1)

    @cached_property
    def is_in_rate(self) -> bool:
        if self.outer is None:
            return False
        is_last = self.path[-1] == len(self.outer.term.args) - 1
        return self.outer.is_in_rate or (is_last and self.outer.term.op in RATES)

    @cached_property
    def is_averaged(self) -> bool:
        return self.outer is not None and (self.outer.term.op in MOMENTS or self.outer.is_averaged)

    @cached_property
    def is_asserted(self) -> bool:
        """A formula that must hold for the whole to hold."""
        return self.outer is None or (self.is_in(Op.AND, Op.ALL) and self.outer.is_asserted)

    @cached_property
    def is_value(self) -> bool:
        """A number, vector or matrix that the formula computes with, not an index or a plain exponent."""
        is_plain_exponent = not self.term.free and self.outer is not None and self._is_in_exponent
        return self.term.sort in LINEAR and not self.is_in_index and not is_plain_exponent

    @property
    def _is_in_exponent(self) -> bool:
        outer = self.outer
        return self.is_exponent or (outer is not None and not outer.term.free and outer._is_in_exponent)

    @property
    def is_whole_product(self) -> bool:
        """A value that is no factor of a larger one, so that a coefficient belongs in front of it."""
        is_factor = self.is_in(Op.MUL, Op.DIV, Op.MATMUL)
        return self.is_value and not is_factor and self.term.op is not Op.NEG


def places(term: Term) -> Iterator[Place]:
    """Every occurrence of a subterm, outer ones first."""
    return _within(Place(term))


def _within(place: Place) -> Iterator[Place]:
    yield place
    term = place.term
    for slot, arg in enumerate(term.args if term.op is not Op.ROOT else ()):
        if term.op in BINDERS and slot == 1:
            continue
        bound = (*place.bound, term.args[1]) if term.op in BINDERS and slot == 0 else place.bound
        yield from _within(Place(arg, (*place.path, slot), place, bound))


def mentions(term: Term, name: Term) -> bool:
    """Names that are spelt alike would be one name on paper, whatever their types."""
    return any(own.value == name.value for own in term.free)


class Stock:
    """What a formula and its premises are made of. Each piece has a cost, lower if the formula has it."""

    def __init__(self, show: Term, context: Sequence[Term]) -> None:
        self.show = show
        self.places = list(places(show))
        # Premises that share most names with the formula are the likeliest source.
        nearest = sorted(
            context, key=lambda premise: -len(premise.free & show.free) / (1 + len(premise.free))
        )
        foreign = [place for premise in nearest for place in places(premise)]
        self._sources = [*((place, 0.0) for place in self.places), *((place, 0.05) for place in foreign)]
        self._pieces: dict[tuple[Term, ...], dict[Term, float]] = {}

    @cached_property
    def numbers(self) -> list[Fraction]:
        own = (p.term for p, _ in self._sources if p.term.op is Op.NUM and p.is_value)
        return list(dict.fromkeys(abs(term.value) for term in own if term.value))[:8]

    @cached_property
    def summands(self) -> set[Term]:
        return {place.term for place, _ in self._sources if place.is_whole_product}

    def pieces(self, place: Place) -> dict[Term, float]:
        """Names and small subterms that mean at `place` what they mean where they stand."""
        if place.bound not in self._pieces:
            self._pieces[place.bound] = self._usable(place.bound)
        pieces = self._pieces[place.bound]
        if place.is_averaged or self.show.random:
            return pieces
        return {piece: cost for piece, cost in pieces.items() if not piece.random}

    def _usable(self, bound: tuple[Term, ...]) -> dict[Term, float]:
        found = dict.fromkeys(bound, 0.0)
        foreign = 0
        for source, cost in self._sources:
            term = source.term
            if not term.free or term.size > _LARGEST_PIECE or term.op is Op.NEG or has_o_term(term):
                continue
            if term.sort is Sort.FORMULA and term.op is not Op.VAR:
                continue
            piece = self._moved(source, bound)
            if piece is None or piece in found or (cost and foreign >= _MOST_FROM_PREMISES and piece.args):
                continue
            foreign += bool(cost and piece.args)
            found[piece] = cost + 0.01 * (piece.size - 1) + 0.001 * min(len(found), 50)
        return found

    def _moved(self, source: Place, bound: tuple[Term, ...]) -> Term | None:
        """A piece that runs with an index takes the index of its new place."""
        term = source.term
        running = term.free & {*source.bound}
        if any(name.value == index.value for name in term.free - running for index in bound):
            return None
        visible = {name.value: name for name in (*self.show.free, *bound)}
        strange = [name for name in running if visible.get(name.value) is not name]
        if not strange:
            return term
        if len(strange) == 1 and bound and bound[-1].kind is strange[0].kind:
            return substitute(term, {strange[0]: bound[-1]})
        return None
