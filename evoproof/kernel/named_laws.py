"""A point at which each random name has a named law, and all are independent. Such values always exist."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import both
from evoproof.kernel.normal import bind, normal
from evoproof.language import Claim, parse_term
from evoproof.language.operators import Op
from evoproof.language.terms import TRUE, Term, fresh, make
from evoproof.language.types import INT, NUMBERS, REAL, Sort

_WHOLE = (Op.BERNOULLI, Op.BINOMIAL_LAW, Op.GEOMETRIC, Op.POISSON)


def is_by_laws(data: Mapping[str, Any]) -> bool:
    return any(isinstance(value, Mapping) and "law" in value for value in data.values())


def _of_a_name(name: Term, data: Any) -> Term:
    """Each term of a sequence has the law, and the terms are independent."""
    require(isinstance(data, Mapping) and data.keys() == {"law"}, "witness: each random name needs a law")
    law, kind = parse_term(data["law"], {}), name.kind.result or name.kind
    require(law.sort is Sort.LAW and not law.free and domain(law) is TRUE, "witness: that is no law")
    require(kind is REAL or (kind is INT and law.op in _WHOLE), "witness: a law has values of another type")
    if name.sort in NUMBERS:
        return normal(make(Op.DISTRIBUTED, [name, law]))
    require(name.kind.parameters == (INT,), "witness: only a sequence can have one law for all its values")
    index = fresh("i", INT, [name])
    each = normal(make(Op.DISTRIBUTED, [make(Op.APPLY, [name, index]), law]))
    return both(bind(Op.EVERY, each, index), make(Op.INDEPENDENT, [name]))


def stated_laws(claim: Claim, data: Mapping[str, Any]) -> Term:
    """What is true of the random names at the point. The other names must be numbers."""
    names = [name for name in claim.names if name.random]
    is_plain = all(name.random or name.type in (REAL, INT) for name in claim.names)
    require(is_plain and claim.limit is None, "witness: beside named laws there may only be numbers")
    independence = make(Op.INDEPENDENT, names) if names[1:] else TRUE
    return both(*(_of_a_name(name, data[name.value]) for name in names), independence)
