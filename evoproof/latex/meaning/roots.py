"""Radicals. An odd root is real for every argument, but the claim language's `x^(1/3)` needs `x >= 0`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from evoproof.language import Claim, Op
from evoproof.language.operators import BINDERS
from evoproof.language.terms import ONE, TWO, ZERO, Term, links, make, number, subterms
from evoproof.language.types import NUMBERS
from evoproof.latex.expressions.model import Unreadable
from evoproof.latex.typesetting import typeset

MOST_NESTED = 6  # each odd root writes its argument twice
_NEVER_NEGATIVE = {
    Op.E,
    Op.PI,
    Op.ABS,
    Op.NORM,
    Op.SQRT,
    Op.EXP,
    Op.COSH,
    Op.FACTORIAL,
    Op.BINOMIAL,
    Op.HARMONIC,
}
_NEVER_NEGATIVE |= {Op.VARIANCE, Op.PROBABILITY}
_KEEPS_SIGN = {Op.ADD, Op.MUL, Op.DIV, Op.MIN, Op.FLOOR, Op.CEIL, Op.SINH, Op.TANH, Op.EXPECTATION}


def radical(radicand: Term, degree: Term = TWO) -> Term:
    """The real root. Unless its degree is an even number, it has a part for each sign of `radicand`."""
    if degree is TWO:
        return make(Op.SQRT, [radicand])
    is_numeral = degree.op is Op.NUM and degree.value > 1 and degree.value % 1 == 0
    exponent = number(1 / degree.value) if is_numeral else make(Op.DIV, [ONE, degree])
    if degree.op is Op.NUM and degree.value % 2 != 1:
        return make(Op.POW, [radicand, exponent])
    if sum(_opened(term) is not None for term in subterms(radicand)) >= MOST_NESTED:
        raise Unreadable(f"a root holds {MOST_NESTED} other roots; write them as powers")
    above, below = (make(Op.POW, [make(Op.MAX, [x, ZERO]), exponent]) for x in (radicand, _minus(radicand)))
    return make(Op.ADD, [above, make(Op.NEG, [below])])


def _minus(term: Term) -> Term:
    return make(Op.NEG, [term])


def _opened(term: Term) -> tuple[Term, Term] | None:
    """The radicand and the exponent of a root in two parts."""
    if term.op is not Op.ADD or len(term.args) != 2 or term.args[0].op is not Op.POW:
        return None
    base, exponent = term.args[0].args
    if base.op is not Op.MAX or base.args[1:] != (ZERO,) or not _is_reciprocal(exponent):
        return None
    below = make(Op.POW, [make(Op.MAX, [_minus(base.args[0]), ZERO]), exponent])
    return (base.args[0], exponent) if term.args[1] is _minus(below) else None


def _is_reciprocal(term: Term) -> bool:
    """Claim syntax turns 1/3 into one number."""
    return term.value > 0 if term.op is Op.NUM else term.op is Op.DIV and term.args[0] is ONE


class _Signs:
    """Lower bounds that can be seen without proof, wherever a term is defined."""

    def __init__(self, facts: Iterable[Term]) -> None:
        self.facts = list(facts)
        self.ordered = [pair for fact in self.facts for pair in _ordered_pairs(fact)]

    def least(self, term: Term, steps: int = 3) -> Fraction | None:
        """A number that is not negative and not above `term`."""
        if term.op is Op.NUM:
            return Fraction(term.value) if term.value >= 0 else None
        found = [self.least(low, steps - 1) for low, high in self.ordered if steps and high is term]
        if term.op is Op.NEG and (term.args[0], ZERO) in self.ordered:
            found.append(Fraction(0))
        return max((n for n in [*found, self.by_shape(term, steps)] if n is not None), default=None)

    def by_shape(self, term: Term, steps: int) -> Fraction | None:
        op, args = term.op, term.args
        if op is Op.ADD and len(args) == 2 and args[1].op is Op.NEG:
            taken, whole = args[1].args[0], self.least(args[0], steps)
            if taken.op is Op.NUM and whole is not None and whole >= taken.value:
                return Fraction(whole - taken.value)
            return Fraction(0) if (taken, args[0]) in self.ordered else None
        if op in (Op.LOG, Op.LOG2) and len(args) == 1:
            holds = (self.least(args[0], steps) or 0) >= 1
        elif op is Op.POW:
            is_even_or_broken = args[1].op is Op.NUM and args[1].value % 2 != 1
            holds = is_even_or_broken or self.least(args[0], steps) is not None
        elif op in (Op.SUM, Op.PROD):
            holds = self.under(term).least(args[0], steps) is not None
        elif op in _KEEPS_SIGN or op is Op.MAX:
            holds = (any if op is Op.MAX else all)(self.least(arg, steps) is not None for arg in args)
        else:
            holds = op in _NEVER_NEGATIVE
        return Fraction(0) if holds else None

    def under(self, binder: Term) -> _Signs:
        _, index, *limits = binder.args
        facts = [fact for fact in self.facts if index not in fact.free]
        if len(limits) != 2 or binder.op is Op.INTEGRAL or any(index in limit.free for limit in limits):
            return _Signs(facts)
        low, high = limits
        for every in facts[:]:
            if every.op is Op.ALL and every.args[1:] == binder.args[1:]:
                facts.append(every.args[0])
        pairs = [(low, index), (index, high)]
        bounds = [make(Op.LE, pair) for pair in pairs if all(end.sort in NUMBERS for end in pair)]
        return _Signs([*facts, *bounds])

    def plain(self, term: Term) -> Term:
        if not term.args or term.op is Op.ROOT:
            return term
        if term.op in BINDERS:
            body, *limits = term.args
            return make(term.op, [self.under(term).plain(body), *map(self.plain, limits)], term.value)
        if (opened := _opened(term)) is None:
            return make(term.op, map(self.plain, term.args), term.value)
        radicand, exponent = map(self.plain, opened)
        degree = number(1 / exponent.value) if exponent.op is Op.NUM else exponent.args[1]
        is_degree = degree.op is not Op.NUM and radicand is degree
        if is_degree or self.least(opened[0]) is not None or self.least(radicand) is not None:
            return make(Op.POW, [radicand, exponent])
        if degree.op is not Op.NUM:
            root = rf"\sqrt[{typeset(degree)}]{{{typeset(radicand)}}}"
            raise Unreadable(
                rf"{root} of a negative number depends on the degree; assume {typeset(radicand)} \ge 0,"
                " or write it as a power"
            )
        opposite = radicand.args[0] if radicand.op is Op.NEG else _minus(radicand)
        opposite = number(-radicand.value) if radicand.op is Op.NUM else opposite
        if self.least(opposite) is not None:
            return _minus(make(Op.POW, [opposite, exponent]))
        return radical(radicand, degree)


def _ordered_pairs(fact: Term) -> Iterator[tuple[Term, Term]]:
    """(smaller, larger) for each comparison that `fact` asserts."""
    if fact.op in (Op.AND, Op.CHAIN):
        for part in fact.args if fact.op is Op.AND else links(fact):
            yield from _ordered_pairs(part)
    if fact.op in (Op.LT, Op.LE, Op.EQ):
        yield fact.args[0], fact.args[1]
    if fact.op in (Op.GT, Op.GE, Op.EQ):
        yield fact.args[1], fact.args[0]


def _has_root(term: Term) -> bool:
    return any(_opened(part) for part in subterms(term))


def with_plain_roots(claim: Claim) -> Claim:
    """The same claim, with one power for each root whose sign is evident. Other roots must be odd."""
    if not any(map(_has_root, [claim.show, *claim.assume])):
        return claim
    # An assumption that is rewritten is no ground for its own rewriting.
    facts = [fact for fact in claim.assume if not _has_root(fact)]
    facts += [make(Op.GE, [name, ONE]) for name in claim.names if name.value == claim.limit]
    signs = _Signs(facts)
    return replace(claim, show=signs.plain(claim.show), assume=tuple(map(signs.plain, claim.assume)))
