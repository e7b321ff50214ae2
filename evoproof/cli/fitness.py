"""The formula of `--fitness`. Its form ensures what the learners need: it falls with neither argument."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from evoproof.errors import InputError
from evoproof.language import Op, Term, parse_term
from evoproof.language.parser import Scope
from evoproof.language.terms import subterms

if TYPE_CHECKING:
    from evoproof.machines.criteria import Fitness

LARGEST_EXPONENT = 8
FORM = (
    f"write it from time, size and numbers with +, *, division by a number, powers up to ^{LARGEST_EXPONENT} "
    'and such as 4^size: "time + 8*size"'
)


def read_fitness(formula: str) -> Fitness:
    try:
        term = parse_term(formula, Scope({}, others_real=True))
    except InputError as error:
        raise InputError(f"--fitness, {error}") from None
    if not term.free or not _never_falls(term):
        raise InputError(f"--fitness {formula!r}: {FORM}")
    return lambda time, size: _value(term, {"time": time, "size": Fraction(size)})


def _never_falls(term: Term) -> bool:
    if term.op is Op.DIV:
        return _never_falls(term.args[0]) and term.args[1].op is Op.NUM and term.args[1].value > 0
    if term.op is Op.POW:
        base, exponent = term.args
        if exponent.op is Op.NUM:
            # Powers of powers would soon be too large to work out.
            is_plain = all(part.op is not Op.POW for part in subterms(base))
            return is_plain and _never_falls(base) and exponent.value in range(LARGEST_EXPONENT + 1)
        return base.op is Op.NUM and base.value >= 1 and exponent.value == "size"
    if term.op is Op.NUM:
        return bool(term.value >= 0)
    if term.op is Op.VAR:
        return term.value in ("time", "size")
    return term.op in (Op.ADD, Op.MUL) and all(map(_never_falls, term.args))


def _value(term: Term, values: dict[str, Fraction]) -> Fraction:
    if not term.args:
        return values[term.value] if term.op is Op.VAR else Fraction(term.value)
    first, *others = (_value(part, values) for part in term.args)
    if term.op is Op.DIV:
        return first / others[0]
    if term.op is Op.POW:
        return first ** int(others[0])
    return sum(others, first) if term.op is Op.ADD else math.prod(others, start=first)
