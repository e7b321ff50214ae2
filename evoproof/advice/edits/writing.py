"""Arithmetic on terms that leaves them as a person would write them, and the rest of a formula as it was."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, make, number
from evoproof.language.types import ARRAYS


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is Op.ADD else (term,)


def factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is Op.MUL else (term,)


def numeral(value: Fraction | int) -> Term:
    return make(Op.NEG, [number(-value)]) if value < 0 else number(value)


def numeral_value(term: Term) -> Fraction | None:
    if term.op is Op.NUM:
        return Fraction(term.value)
    values = [numeral_value(arg) for arg in term.args] if term.op in (Op.NEG, Op.DIV) else [None]
    if values[0] is None or not values[-1]:
        return None
    return -values[0] if term.op is Op.NEG else values[0] / values[-1]


def unsigned(term: Term) -> Term | None:
    """The term without the minus sign that it starts with, if it has one."""
    if term.op is Op.NEG:
        return term.args[0]
    if term.op is Op.NUM and term.value < 0:
        return number(-term.value)
    if term.op in (Op.MUL, Op.DIV) and (first := unsigned(term.args[0])) is not None:
        return with_part(term, 0, first)
    return None


def negated(term: Term) -> Term:
    if (rest := unsigned(term)) is not None:
        return rest
    if term.op in (Op.MUL, Op.DIV):
        return make(term.op, [negated(term.args[0]), *term.args[1:]])
    return term if term is ZERO else make(Op.NEG, [term])


def total(parts: Iterable[Term]) -> Term:
    first, *rest = [part for part in parts if part is not ZERO] or [ZERO]
    signed = [part if (size := unsigned(part)) is None else make(Op.NEG, [size]) for part in rest]
    return make(Op.ADD, [first, *signed]) if rest else first


def product(parts: Iterable[Term]) -> Term:
    kept = [part for part in parts if part is not ONE] or [ONE]
    return make(Op.MUL, kept) if kept[1:] else kept[0]


def quotient(top: Term, bottom: Term) -> Term:
    if top.op is bottom.op is Op.NUM and bottom is not ZERO:
        return numeral(top.value / bottom.value)
    return top if bottom is ONE else make(Op.DIV, [top, bottom])


def power(base: Term, exponent: Term) -> Term:
    if exponent is ONE:
        return base
    return make(Op.MATPOW if base.sort in ARRAYS else Op.POW, [base, exponent])


def inverse(term: Term) -> Term:
    return quotient(term.args[1], term.args[0]) if term.op is Op.DIV else quotient(ONE, term)


def shifted(term: Term, step: Fraction | int) -> Term:
    """`k - 2` for `k - 1` and -1."""
    parts = list(summands(term))
    for slot, part in enumerate(parts):
        if (value := numeral_value(part)) is not None:
            parts[slot] = numeral(value + step)
            return total(parts)
    return total([*parts, numeral(step)])


def scaled(ratio: Fraction, term: Term) -> Term:
    """The ratio is merged with a coefficient that the term has."""
    if ratio < 0:
        return negated(scaled(-ratio, term))
    if (size := unsigned(term)) is not None:
        return make(Op.NEG, [scaled(ratio, size)]) if term.op is Op.NEG else negated(scaled(ratio, size))
    first, *rest = factors(term)
    if first.op in (Op.NUM, Op.DIV) and rest:
        return product([*factors(scaled(ratio, first)), *rest])
    if term.op is Op.NUM:
        return numeral(ratio * term.value)
    top, bottom = term.args if term.op is Op.DIV else (term, ONE)
    (above, top_rest), (below, bottom_rest) = _coefficient(top), _coefficient(bottom)
    ratio *= above / below
    return quotient(
        product([number(ratio.numerator), *top_rest]), product([number(ratio.denominator), *bottom_rest])
    )


def _coefficient(term: Term) -> tuple[Fraction, Sequence[Term]]:
    first, *rest = factors(term)
    return (first.value, rest) if first.op is Op.NUM and first.value else (Fraction(1), factors(term))


def times(factor: Term, term: Term) -> Term:
    """A number as a factor goes after the coefficient and above the fraction bar."""
    if term.op in (Op.NEG, Op.DIV):
        return with_part(term, 0, times(factor, term.args[0]))
    parts = factors(term)
    start = 0 if numeral_value(parts[0]) is None else 1
    return product([*parts[:start], *factors(factor), *parts[start:]])


def over(term: Term, divisor: Term) -> Term:
    if term.op is Op.NEG:
        return negated(over(term.args[0], divisor))
    if term.op is Op.DIV:
        return quotient(term.args[0], times(divisor, term.args[1]))
    return quotient(term, divisor)


def with_part(term: Term, slot: int, new: Term) -> Term:
    """With another argument, and without the brackets, ones and double signs that this would leave."""
    before, old, after = term.args[:slot], term.args[slot], term.args[slot + 1 :]
    if term.op is Op.ADD:
        return total([*before, *((new,) if old.op is Op.ADD else summands(new)), *after])
    if term.op is Op.DIV and slot == 0 and new.op is Op.NUM and new.value.denominator > 1:
        return scaled(new.value, quotient(ONE, term.args[1]))  # `3/(4*n)`, and not `3/4/n`
    if term.op is Op.MUL:
        return product([*before, *((new,) if old.op is Op.MUL else factors(new)), *after])
    if term.op is Op.MATMUL and new.op is Op.MATMUL:
        return make(Op.MATMUL, [*before, *new.args, *after])
    if term.op is Op.NEG and (size := unsigned(new)) is not None:
        return size
    if term.op in (Op.DIV, Op.POW, Op.MATPOW) and slot == 1 and new is ONE:
        return term.args[0]
    return make(term.op, [*before, new, *after], term.value)


def rewritten(term: Term, path: Sequence[int], new: Term) -> Term:
    """The term with `new` at `path`. Raises IllTyped."""
    return with_part(term, path[0], rewritten(term.args[path[0]], path[1:], new)) if path else new
