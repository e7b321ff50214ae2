"""Misplaced brackets: an operator that reaches too far or not far enough, or two in the wrong order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from evoproof.advice.edits.places import LINEAR, Place, Stock, mentions
from evoproof.advice.edits.slips import Priced
from evoproof.advice.edits.writing import negated, product, summands, total, unsigned, with_part
from evoproof.language.operators import BINDERS, Op
from evoproof.language.signatures import IllTyped
from evoproof.language.terms import Term

_FUNCTIONS = (Op.SQRT, Op.ABS, Op.NORM, Op.LOG, Op.LOG2, Op.EXP, Op.FLOOR, Op.CEIL, Op.POW, Op.EXPECTATION)
_OPERATORS = (*_FUNCTIONS, Op.SUM, Op.PROD, Op.INTEGRAL, Op.SUP, Op.INF)


class _Frame(NamedTuple):
    """A term, seen as brackets around one of its arguments."""

    term: Term
    slot: int

    @property
    def content(self) -> Term:
        return self.term.args[self.slot]

    @property
    def rest(self) -> Sequence[Term]:
        return [arg for slot, arg in enumerate(self.term.args) if slot != self.slot]

    def around(self, content: Term) -> Term:
        return with_part(self.term, self.slot, content)

    def lets_through(self, terms: Sequence[Term]) -> bool:
        return self.term.op not in BINDERS or not any(mentions(term, self.term.args[1]) for term in terms)


def _frames(term: Term) -> Iterator[_Frame]:
    if term.op in (*_OPERATORS, Op.NEG, Op.DIV):
        yield _Frame(term, 0)
    if term.op is Op.DIV or (term.op in (Op.POW, Op.APPLY) and len(term.args) == 2 and term.args[1].free):
        yield _Frame(term, 1)
    if term.op is Op.MUL:
        yield _Frame(term, len(term.args) - 1)


def _joined(op: Op, parts: Sequence[Term]) -> Term:
    return total(parts) if op is Op.ADD else product(parts)


def _narrowed(frame: _Frame) -> Priced:
    """`c*a + b` for `c*(a + b)`, and `a*b^2` for `(a*b)^2`."""
    op, parts = frame.content.op, frame.content.args
    if op is Op.DIV and frame.term.op in _FUNCTIONS and frame.slot == 0:
        yield 0.34, with_part(frame.content, 0, frame.around(parts[0]))
    if op is not Op.ADD and (op is not Op.MUL or frame.term.op in (Op.MUL, Op.NEG)):
        return
    if frame.lets_through(parts[-1:]):
        yield 0.3, _joined(op, [frame.around(_joined(op, parts[:-1])), parts[-1]])
    if frame.lets_through(parts[:1]) and frame.term.op is not Op.NEG:
        yield 0.34, _joined(op, [parts[0], frame.around(_joined(op, parts[1:]))])


def _widened(term: Term, slot: int, other: int) -> Priced:
    """The neighbour at `other` goes into the brackets of the part at `slot`."""
    part, neighbour = term.args[slot], term.args[other]
    size = unsigned(part) if term.op is Op.ADD else None
    is_subtracted = size is not None
    frames = [(frame, is_subtracted) for frame in _frames(size or part)]
    frames += [(_Frame(part, 0), False)] if part.op is Op.NEG and other > slot else []
    for frame, is_negated in frames:
        if not frame.lets_through([neighbour]) or (term.op is Op.MUL and frame.term.op in (Op.MUL, Op.NEG)):
            continue
        own = list(summands(frame.content)) if term.op is Op.ADD else [frame.content]
        with suppress(IllTyped):
            wider = frame.around(_joined(term.op, [*own, neighbour] if other > slot else [neighbour, *own]))
            parts = list(term.args)
            parts[slot] = negated(wider) if is_negated else wider
            del parts[other]
            yield (0.32 if other > slot else 0.38), _joined(term.op, parts)


def _exchanged(outer: _Frame) -> Priced:
    """`E[Y^2]` for `E[Y]^2`."""
    for inner in _frames(outer.content):
        are_operators = all(f.term.op in (*_OPERATORS, Op.APPLY) for f in (outer, inner))
        if are_operators and inner.lets_through(outer.rest) and outer.lets_through(inner.rest):
            with suppress(IllTyped):
                yield 0.22, inner.around(outer.around(inner.content))


def brackets(place: Place, stock: Stock) -> Priced:
    term = place.term
    if term.sort not in LINEAR or place.is_in_index:
        return
    for frame in _frames(term):
        with suppress(IllTyped):
            yield from _narrowed(frame)
        yield from _exchanged(frame)
    for slot in range(len(term.args) - 1) if term.op in (Op.ADD, Op.MUL) else ():
        yield from _widened(term, slot, slot + 1)
        yield from _widened(term, slot + 1, slot)
