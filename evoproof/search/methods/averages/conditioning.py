"""Almost sure bounds on what a conditional mean averages, split into known weights and unknown values."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import expand, factors, mul, summands
from evoproof.language.operators import Op
from evoproof.language.terms import Term, make
from evoproof.search.forms.shapes import coefficients, parts
from evoproof.search.methods.averages.knowledge import Knowledge, has_means, related
from evoproof.search.methods.lemmas.gathering import Gathering, Instance

Weighted = tuple[tuple[Term, Term], ...]


def _split(known: Knowledge, product: Term, sigma: Term) -> tuple[Term, Term]:
    """Its known factors and the others. An inner product may lend a vector to each."""

    def is_known(term: Term) -> bool:
        return not term.random or known.holds(make(Op.KNOWN, [term, sigma]))

    weight = mul(*filter(is_known, factors(product)))
    body = mul(*(factor for factor in factors(product) if not is_known(factor)))
    for first, second in (body.args, body.args[::-1]) if body.op is Op.DOT else ():
        if is_known(first):
            return mul(weight, first), second
    return weight, body


def _stated(known: Knowledge, body: Term) -> Iterator[Instance]:
    yield from related(known.root, body)
    if body.op is Op.APPLY and not body.args[0].random:
        gathering = Gathering(known.oracle, known.root)
        gathering.widen(seeing=False)
        cited = gathering.cite(0)
        yield from sorted(cited, key=lambda each: (gathering.novelty(each.formula), each.formula.size))


def pointwise_bounds(known: Knowledge, mean: Term, side: int) -> Iterator[tuple[Instance, Weighted]]:
    """Formulas that bound the body above (side 1) or below, each with the pairs for `average_given`."""
    body, sigma = mean.args
    for each in _stated(known, body):
        gap = each.formula.args[0] if each.formula.op is Op.GE and not has_means(each.formula) else None
        linear = coefficients(gap, [body]) if gap is not None and body in parts(gap) else None
        if gap is not None and linear and body in linear[0] and known.sign(linear[0][body]) == -side:
            yield each, tuple(_split(known, product, sigma) for product in summands(expand(gap)))
