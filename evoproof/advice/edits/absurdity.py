"""What no author writes, although it is well typed: parts that cancel, or a side that holds the other."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from math import isqrt

from evoproof.advice.edits.edit import Slip
from evoproof.advice.edits.writing import negated, summands
from evoproof.language.operators import BINDERS, GROWTH, MOMENTS, RELATIONS, Op
from evoproof.language.terms import ONE, TWO, ZERO, Term, links

_NEVER_TWICE = (Op.ABS, Op.SQRT, Op.FLOOR, Op.CEIL, Op.TRANSPOSE, Op.INV)


def is_absurd(edited: Term, printed: Term, slip: Slip) -> bool:
    """Whether the edit brings in an absurdity. One that the author wrote is no reason against it."""
    kind = slip if slip in (Slip.FACTOR, Slip.RATE, Slip.TERM) else None
    return _count(edited, kind) > _count(printed, kind)


@lru_cache(maxsize=1 << 13)
def _count(term: Term, slip: Slip | None) -> int:
    own = _is_pointless(term) + (_copies(term, slip) if slip else 0)
    return own + sum(_count(arg, slip) for arg in term.args)


def _is_pointless(term: Term) -> bool:
    op, args = term.op, term.args
    if op in MOMENTS:
        return not any(arg.random for arg in args)
    if op in GROWTH:
        return term.random
    if op is Op.ADD:
        return len(args) == 2 and args[0] is negated(args[1])
    if op in BINDERS:
        return args[1] not in args[0].free or (len(args) == 4 and _is_no_range(*args[2:]))
    if op is Op.MUL:
        return ZERO in args
    if op is Op.POW:
        return args[0] in (ZERO, ONE) or (args[0].op is Op.SQRT and args[1] is TWO)
    if op in (Op.LOG, Op.LOG2):
        return args[0] is ONE
    if op is Op.SQRT:
        return _is_square(args[0])
    if op is Op.DIV:
        symbols = {*_symbols(term)}
        return _is_reciprocal(args[1]) or any((factor, -side) in symbols for factor, side in symbols)
    if op in (Op.MIN, Op.MAX, *RELATIONS):
        return bool(_repeats(args))
    if op is Op.CHAIN:
        return any(map(_is_pointless, links(term)))
    return op in _NEVER_TWICE and args[0].op is op


def _is_no_range(low: Term, high: Term) -> bool:
    return low is high or (low.op is high.op is Op.NUM and low.value > high.value)


def _is_reciprocal(term: Term) -> bool:
    if term.op is Op.NUM:
        return bool(term.value.numerator == 1 < term.value.denominator)
    return term.op is Op.DIV and term.args[0] is ONE


def _is_square(term: Term) -> bool:
    if term.op in (Op.MUL, Op.DIV):
        return all(map(_is_square, term.args))
    if term.op is Op.POW:
        return term.args[1] is TWO
    return term.op is Op.NUM and all(isqrt(abs(n)) ** 2 == n for n in term.value.as_integer_ratio())


def _copies(term: Term, slip: Slip) -> int:
    """Authors do add and subtract the same term, so only an edit that adds material must not repeat any."""
    if term.op is Op.ADD and slip is Slip.TERM:
        return _repeats([frozenset(_symbols(part)) for part in term.args])
    if term.op in (Op.MUL, Op.DIV):
        return _repeats([_base(factor) for factor, _ in _symbols(term)])
    if term.op in (*RELATIONS, Op.CHAIN):
        return sum(_holds(*pair) for link in links(term) for pair in permutations(link.args))
    return int(term.op in GROWTH and slip is Slip.TERM and _holds(*term.args))


def _repeats(items: Sequence[Hashable]) -> int:
    return len(items) - len({*items})


def _symbols(term: Term, side: int = 1) -> Iterator[tuple[Term, int]]:
    """The factors other than numerals, each with 1 if it is above the fraction bar and -1 if below."""
    if term.op in (Op.MUL, Op.DIV, Op.NEG):
        for slot, arg in enumerate(term.args):
            yield from _symbols(arg, -side if term.op is Op.DIV and slot else side)
    elif term.op is not Op.NUM:
        yield term, side


def _base(factor: Term) -> Term:
    return factor.args[0] if factor.op is Op.POW and not factor.args[1].free else factor


def _holds(side: Term, other: Term) -> bool:
    """Whether a term of this side is a multiple of the whole other side."""
    own = {*_symbols(other)}
    is_telling = bool(other.args and other.free)  # a name may well occur on both sides
    return is_telling and any(own <= {*_symbols(part)} for part in summands(side))
