"""The arguments at which a claim uses a sequence."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from evoproof.kernel import ProofError, numeric
from evoproof.kernel.normal import normal
from evoproof.language import Claim, Sort, Term, parse_term
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, ONE, make, number, substitute
from evoproof.search.forms.display import written

_LARGE = 1000


def _size(end: Term) -> float:
    """Ends are compared as if every name were large."""
    if end is INFINITY:
        return float("inf")
    return float(numeric.value(substitute(end, dict.fromkeys(end.free, number(_LARGE))), {}))


def _extreme(end: Term, binder: Term, *, highest: bool) -> Term:
    _, index, low, high = binder.args
    if index not in end.free:
        return end
    rises = _size(substitute(end, {index: make(Op.ADD, [index, ONE])})) >= _size(end)
    limit = high if rises == highest else low
    return limit if limit is INFINITY else substitute(end, {index: limit})


def _spans(function: Term, term: Term) -> Iterator[tuple[Term, Term]]:
    if function not in term.free:
        return
    if term.op is Op.APPLY and term.args[0] is function and [a.sort for a in term.args[1:]] == [Sort.INT]:
        yield term.args[1], term.args[1]
    for low, high in (span for arg in term.args for span in _spans(function, arg)):
        if term.op not in BINDERS or term.args[1] not in low.free | high.free:
            yield low, high
        elif len(term.args) == 4:
            yield _extreme(low, term, highest=False), _extreme(high, term, highest=True)


def tidied(claim: Claim, end: Term) -> Term:
    """`n` for `n + 1 - 1`."""
    return end if end is INFINITY else parse_term(written(normal(end)), claim.types)


def range_used(claim: Claim, function: Term) -> tuple[Term, Term] | None:
    """The first and last whole argument, if they differ. A wrong estimate only costs a proof."""
    with suppress(numeric.NoValue, ProofError, OverflowError, TypeError):
        spans = [span for formula in (claim.show, *claim.assume) for span in _spans(function, formula)]
        if spans:
            low, high = min((s[0] for s in spans), key=_size), max((s[1] for s in spans), key=_size)
            if _size(low) < _size(high):
                return tidied(claim, low), tidied(claim, high)
    return None
