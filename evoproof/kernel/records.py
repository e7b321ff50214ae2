"""The formulas in an operator's record, at given arguments."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from evoproof.language.operators import Op
from evoproof.language.parser import Scope, parse_term
from evoproof.language.terms import Term, substitute, variable
from evoproof.language.types import INT, REAL, Sort, Type, type_of


@lru_cache(maxsize=1024)
def _template(op: Op, source: str, types: tuple[Type, ...]) -> tuple[Term, list[Term]]:
    names = dict(zip(op.record.parameters.split(), types, strict=False))
    first = types[0] if types else REAL
    point = (
        type_of(Sort.VECTOR, first.sizes[1:]) if first.sort is Sort.MATRIX else (*first.parameters, REAL)[0]
    )
    template = parse_term(source, Scope(names, others_real=False, bound=dict.fromkeys("uv", point)))
    return template, [variable(name, kind) for name, kind in names.items()]


def stated(op: Op, source: str, args: Sequence[Term]) -> Term:
    """`source` is one of the formulas in the record of `op`."""
    types = tuple(REAL if arg.type is INT else arg.type for arg in args)
    template, names = _template(op, source, types)
    return substitute(template, dict(zip(names, args, strict=False)))
