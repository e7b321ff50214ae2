"""The law of a random value: what a hypothesis says, or what follows for sums and multiples."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from evoproof.kernel.algebra import add, remembered
from evoproof.kernel.normal import bind, opened
from evoproof.kernel.rules.logic import range_of
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, Term, subterms
from evoproof.search.methods.averages.knowledge import Knowledge, affine_parts, related, sources
from evoproof.search.methods.averages.library import (
    about,
    assumed_laws,
    consequences,
    law_values,
    looked_up,
)

Known = TypeVar("Known", bound=Knowledge)


@remembered
def has_head(term: Term, op: Op) -> bool:
    return any(part.op is op for part in subterms(term))


def mentioned_in(known: Knowledge, term: Term, op: Op) -> bool:
    """Whether a hypothesis with this head somewhere in it shares a source with the term."""
    return any(has_head(h, op) and not sources(h).isdisjoint(sources(term)) for h in known.goal.given)


def terms_of(total: Term) -> dict[str, Term]:
    """The values that a sum, a product, an extremum or a quantifier gives to the names of a fact."""
    body, index = opened(total)
    terms = bind(Op.FUN, body, index)
    values = {"X": terms, "A": terms, "m": total.args[2]}
    return values if total.args[3] is INFINITY else values | {"n": total.args[3]}


def inside(known: Known, total: Term) -> tuple[Known, Term, Term]:
    """What is known at an index in a binder's range, its body there, and the index."""
    body, index = opened(total, known.goal.free)
    goal = known.goal.assuming(range_of(total, index))
    return type(known)(known.oracle, goal, known.prover), body, index


def _by_facts(known: Knowledge, value: Term, first: Term | None, values: dict[str, Term]) -> Iterator[Term]:
    laws = {name: law for name in "ZY" if name in values and (law := law_of(known, values[name]))}
    first = first or laws.get("Z")
    for fact in about("law", first.op if first else None):
        own = values | dict(law_values(fact, laws))
        cited = looked_up(fact, own.get)
        for formula in consequences(cited):
            if formula.args[0] is value and cited and known.take("cite", *cited):
                yield formula.args[1]


def _of_a_sum(known: Knowledge, total: Term) -> Iterator[Term]:
    there, body, index = inside(known, total)
    if (law := law_of(there, body)) is None:
        return
    values = terms_of(total)
    for written in (assumed_laws(fact)[0] for fact in about("law", law.op)):
        if written.args[0].op is Op.APPLY:
            for name, value in zip(written.args[1].args, law.args, strict=True):
                if name.op is Op.APPLY:
                    values[name.args[0].value] = bind(Op.FUN, value, index)
                elif index not in value.free:
                    values[name.value] = value
    yield from _by_facts(known, total, law, values)


def _derived(known: Knowledge, value: Term) -> Iterator[Term]:
    slope, core, offset = affine_parts(value)
    if core is not value:
        yield from _by_facts(known, value, None, {"Z": core, "c": slope, "d": offset})
    elif value.op is Op.ADD:
        yield from _by_facts(known, value, None, {"Z": value.args[-1], "Y": add(*value.args[:-1])})
    elif value.op is Op.MIN and len(value.args) == 2:
        yield from _by_facts(known, value, None, dict(zip("YZ", value.args, strict=True)))
    elif value.op is Op.SUM and not any(end.random for end in value.args[2:]):
        yield from _of_a_sum(known, value)
    elif value.op is Op.INDICATOR:
        yield from _by_facts(known, value, None, {"A": value.args[0]})


def law_of(known: Knowledge, value: Term) -> Term | None:
    """The law, which is then among the hypotheses."""
    for each in related(known.goal, value):
        if each.formula.op is Op.DISTRIBUTED and each.formula.args[0] is value and known.use(each):
            return each.formula.args[1]
    return next(_derived(known, value), None) if value.random else None


def with_supports(known: Knowledge, term: Term) -> None:
    """Take in which values are possible, for each part of the term that has a law."""
    inner = {*subterms(term)}
    for each in list(related(known.goal, term)):
        if each.formula.op is Op.DISTRIBUTED and each.formula.args[0] in inner:
            value, law = each.formula.args
            for fact in about("support", law.op):
                cited = looked_up(fact, {"Z": value, **dict(law_values(fact, {"Z": law}))}.get)
                if cited and not all(map(known.has, consequences(cited))) and known.use(each):
                    known.take("cite", *cited)
