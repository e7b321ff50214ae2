"""The facts that have a `use`, and their instances at values that are looked up by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import FACTS, fact_instance, parameters, readings
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.normal import normal
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, Term, subterms
from evoproof.search.methods.lemmas.gathering import bare

Citation = tuple[str, tuple[Term, ...]]
Lookup = Callable[[str], Term | None]


@cache
def names_of(fact: str) -> tuple[str, ...]:
    return tuple(name.value for name in parameters(readings(fact)[0]))


def citation(fact: str, **values: Term) -> Citation:
    return fact, tuple(values[name] for name in names_of(fact))


def looked_up(fact: str, lookup: Lookup) -> Citation | None:
    values = []
    for name in names_of(fact):
        if (value := lookup(name)) is None:
            return None
        values.append(value)
    return fact, tuple(values)


def consequences(cited: Citation | None) -> list[Term]:
    """What an instance says; nothing if there is none, or if its conditions are plainly false."""
    try:
        premise, consequence = fact_instance(*cited) if cited else (FALSE, FALSE)
    except ProofError:
        return []
    return [] if premise is FALSE else [bare(part) for part in conjuncts(consequence)]


def shape(body: Term) -> Op:
    """The kind of thing that is averaged, as far as it decides which facts are worth a try."""
    if body.op is Op.INDICATOR:
        return body.args[0].op if body.args[0].op in (Op.ALL, Op.EXISTS) else Op.INDICATOR
    return body.op if body.op in (Op.EXP, Op.SUP, Op.PROD) else Op.POW


@cache
def _shapes(fact: str) -> set[Op]:
    """Of the means on the left. `f(Z)` has every shape."""
    show = readings(fact)[0].show
    sides = [normal(part.args[0]) for part in (show.args if show.op is Op.AND else [show])]
    bodies = [side.args[0] for side in sides if side.op is Op.EXPECTATION]
    is_general = any(body.op is Op.APPLY for body in bodies)
    return {Op.POW, Op.EXP, Op.INDICATOR} if is_general else set(map(shape, bodies))


@cache
def about(use: str, law: Op | None, kind: Op | None = None) -> list[str]:
    """The facts of one use that first assume this law, or none, and speak of means of this shape."""

    def is_about_the_law(fact: str) -> bool:
        first = [*FACTS[fact].get("assume", []), ""][0]
        return f"~ {law}(" in first if law else "~" not in first

    found = (fact for fact in FACTS if FACTS[fact].get("use") == use and is_about_the_law(fact))
    return [fact for fact in found if kind is None or kind in _shapes(fact)]


@cache
def assumed_laws(fact: str) -> list[Term]:
    """Its assumptions `X ~ law`, as they are written."""
    return [part for part in subterms(*readings(fact)[0].assume) if part.op is Op.DISTRIBUTED]


def law_values(fact: str, laws: Mapping[str, Term]) -> Iterator[tuple[str, Term]]:
    """Values for the parameters of the laws that it assumes, given the law of each of its random names."""
    for written in assumed_laws(fact):
        law = laws.get(written.args[0].value)
        if law is not None and law.op is written.args[1].op:
            yield from (
                (name.value, value) for name, value in zip(written.args[1].args, law.args, strict=True)
            )
