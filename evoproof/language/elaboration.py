"""From what an author wrote to a typed term. Claim syntax and LaTeX both come through here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from evoproof.language.operators import BY_NAME, MOMENTS, O_TERMS, WRITTEN_AS, Op
from evoproof.language.signatures import IllTyped
from evoproof.language.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    as_kind,
    make,
    subterms,
    with_sizes,
)
from evoproof.language.types import ARRAYS, NUMBERS, OPEN_SIZE, SHARED_SIZE, Sort, type_of

IDENTITY = make(Op.IDENTITY, (), (OPEN_SIZE,))
_MOST_OPEN = 4
_O_TERMS = frozenset(O_TERMS.values())


def build(op: Op, args: Iterable[Term], value: Any = None) -> Term:
    """Like `make`, but the arguments choose among the operators that are written alike.

    `*` and `^` also serve for matrices, `norm` for every norm, 0 for any zero and `IDENTITY` for any size.
    A condition or the second argument of `known` may be a random value.
    An equation whose only O-term is the last on the right becomes a growth rate. Raises IllTyped.
    """
    args = list(args)
    if op is Op.NEG and args == [INFINITY]:
        return MINUS_INFINITY
    if op is Op.EQ and len(args) == 2 and (rate := _growth_rate(*args)) is not None:
        return rate
    if (
        op is Op.MUL
        and sum(arg.sort in ARRAYS for arg in args) > 1
        and any(arg.sort is Sort.MATRIX for arg in args)
    ):
        arrays = build(Op.MATMUL, (arg for arg in args if arg.sort in ARRAYS))
        others = [arg for arg in args if arg.sort not in ARRAYS]
        return make(Op.MUL, [*others, arrays]) if others else arrays
    if op is Op.POW and args[0].sort is Sort.MATRIX:
        is_inverse = args[1] is make(Op.NEG, [ONE])
        op, args = (Op.INV, args[:1]) if is_inverse else (Op.MATPOW, args)
    elif op is Op.NORM and len(args) == 2:
        op = Op.P_NORM
    elif op is Op.NORM and args and args[0].sort is Sort.MATRIX:
        op = Op.SPECTRAL_NORM
    elif op in (*MOMENTS - {Op.COVARIANCE}, Op.KNOWN) and len(args) > 1:
        args = [args[0], _condition(op, args[1:])]
    problem = None
    for reading in _readings(op, args):
        try:
            return make(op, reading, value)
        except IllTyped as error:
            problem = problem or error
    assert problem is not None
    raise problem


def has_o_term(term: Term) -> bool:
    """Whether an O-term stands inside it. A whole growth rate `f = O(g)` has none."""
    return any(part.op in _O_TERMS for part in subterms(term))


def _growth_rate(left: Term, right: Term) -> Term | None:
    """`f = O(g)`; `f = h + O(g)` as `f - h = O(g)`; and `f = h - O(g)` as `h - f = O(g)`."""
    *known, last = right.args if right.op is Op.ADD else (right,)
    term = last.args[0] if last.op is Op.NEG else last
    is_rate = term.op in (Op.O_TERM, Op.LITTLE_O_TERM, Op.OMEGA_TERM, Op.THETA_TERM)
    if not is_rate or left.sort not in NUMBERS or any(map(has_o_term, (left, *known, *term.args))):
        return None
    if known:
        main = make(Op.ADD, known) if known[1:] else known[0]
        larger, smaller = (left, main) if term is last else (main, left)
        left = make(Op.ADD, [larger, make(Op.NEG, [smaller])])
    elif term is not last:
        left = make(Op.NEG, [left])
    return make(BY_NAME[WRITTEN_AS[term.op]], [left, term.args[0]])


def _condition(op: Op, parts: Sequence[Term]) -> Term:
    if op is not Op.KNOWN and all(part.sort is Sort.FORMULA for part in parts):
        return make(Op.AND, parts) if parts[1:] else parts[0]
    if len(parts) == 1 and parts[0].sort is Sort.SIGMA:
        return parts[0]
    if op is not Op.KNOWN and any(part.sort is Sort.FORMULA for part in parts):
        raise IllTyped("a condition is made of formulas, or else of random values and sigmas")
    return make(Op.SIGMA, parts)


def _readings(op: Op, args: list[Term]) -> Iterator[list[Term]]:
    """The arguments with a size for each identity, and a type for each 0."""
    stated = [size for arg in args for size in arg.kind.all_sizes if size != OPEN_SIZE]
    stays_open = not stated and op in (Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.MATMUL, Op.INV)
    sizes = [OPEN_SIZE] if stays_open else list(dict.fromkeys(stated)) or [SHARED_SIZE]
    places = [place for place, arg in enumerate(args) if OPEN_SIZE in arg.kind.sizes]
    if len(places) > _MOST_OPEN:
        sizes = sizes[:1]
    for chosen in product(sizes, repeat=len(places)):
        sized = list(args)
        for place, size in zip(places, chosen, strict=True):
            sized[place] = with_sizes(args[place], {OPEN_SIZE: size})
        yield sized
        if ZERO in sized and op is Op.APPLY and len(sized[0].kind.parameters) == len(sized) - 1:
            yield [sized[0], *map(as_kind, sized[1:], sized[0].kind.parameters)]
        elif ZERO in sized and op not in (Op.MUL, Op.DIV):
            kinds = (part for arg in sized for part in (arg.kind, *arg.kind.parameters))
            kind = next((kind for kind in kinds if kind.sort in ARRAYS), type_of(Sort.REAL))
            yield [as_kind(arg, kind) for arg in sized]
