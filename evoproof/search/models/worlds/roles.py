"""Which names count or index, and so are drawn beforehand; and which arguments vary continuously."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import Term, subterms
from evoproof.language.types import ARRAYS, INT, NUMBERS, REAL, Sort

_COUNTING = (Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC)
_VARYING = (Op.FUN, Op.INTEGRAL, Op.DIFF, Op.LIM, Op.SUP, Op.INF)


def _counts(term: Term) -> Iterator[Term]:
    """The arguments that must be known while the graph is built."""
    if term.op in BINDERS and term.args[1].kind is INT:
        yield from term.args[2:]
    elif term.op in _COUNTING:
        yield from term.args
    elif term.op in (Op.ENTRY, Op.MATPOW):
        yield from term.args[1:]
    elif term.op in (Op.APPLY, Op.POW):
        yield from (arg for arg in term.args[1:] if arg.kind is INT)
    elif term.op is Op.EQ and term.args[1].op is Op.FLOOR and term.args[1].args[0] is term.args[0]:
        yield term.args[0]


def _outer_names(term: Term) -> Iterator[Term]:
    """The numbers that it is computed from. What a function is applied to is not among them."""
    if term.op is Op.VAR:
        yield term
    elif term.op is Op.APPLY:
        yield from _outer_names(term.args[0])
    else:
        for arg in term.args:
            yield from _outer_names(arg)


class Roles:
    def __init__(self, formulas: Sequence[Term]) -> None:
        parts = list(subterms(*formulas))
        counted = {name for part in parts for count in _counts(part) for name in _outer_names(count)}
        self.drawn = {name for name in counted if (name.kind.result or name.kind).sort in NUMBERS}
        self._neutral = {p.args[1] for p in parts if p.op in BINDERS and p.op not in _VARYING}
        self._neutral -= {p.args[1] for p in parts if p.op in _VARYING and p.args[1].kind is REAL}
        self._neutral -= {name for formula in formulas for name in formula.free}
        self.varying: set[tuple[Term, int]] = set()
        for part in parts:
            if part.op is Op.APPLY:
                places = (place for place, arg in enumerate(part.args[1:]) if self._varies(arg))
                self.varying.update((part.args[0], place) for place in places)
            elif part.op not in (Op.INCREASING, Op.DECREASING) and not part.op.record.averages:
                self.varying.update((arg, 0) for arg in part.args if arg.sort is Sort.FUNCTION)

    def is_drawn(self, name: Term) -> bool:
        return name in self.drawn or (name.kind.result or name.kind).sort not in NUMBERS | ARRAYS

    def _varies(self, argument: Term) -> bool:
        if argument.sort is not Sort.REAL:
            return argument.sort in ARRAYS
        names = _outer_names(argument)
        return any(not self.is_drawn(name) and name not in self._neutral for name in names)
