"""General premises at the places where a link needs them: definitions, and means over a fresh sample."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from evoproof.latex.expressions.model import (
    EQUALS,
    NOTHING,
    Expr,
    Head,
    implies,
    number,
    parts_of,
    replaced,
    throughout,
    with_binders,
)
from evoproof.latex.steps.surroundings import Premise

_DEEPEST = 2
_MOST = 12

Use = tuple[Expr, tuple[Expr, ...]]  # a name with arguments, and the operators round it


def _uses(expr: Expr) -> list[Use]:
    found = with_binders(expr)
    return list(
        dict.fromkeys(use for use in found if use[0].args and (use[0].head is Head.NAME or use[0].is_fenced))
    )


def _values(pattern: Expr, name: Expr, general: Collection[Expr]) -> dict[Expr, Expr] | None:
    """The values of the general names that make `pattern` into `name`."""
    if pattern.text != name.text or len(pattern.args) != len(name.args):
        return None
    values: dict[Expr, Expr] = {}
    for pair in zip(pattern.args, name.args, strict=True):
        is_step = all(part.head is Head.ADD and part.args[1:] == (number(1),) for part in pair)
        old, new = (part.args[0] for part in pair) if is_step else pair
        if (old not in general and old != new) or values.setdefault(old, new) != new:
            return None
    values = {old: new for old, new in values.items() if old in general}
    return values if values and len(values) == len(general) else None


def _instance(stated: Expr, values: Mapping[Expr, Expr], binders: tuple[Expr, ...]) -> Expr | None:
    """None if a binder would capture a name."""
    inner = {name for part in parts_of(stated) for name in part.bound}
    outer = {name for binder in binders for name in binder.bound}
    is_captured = any(not value.free.isdisjoint(inner) for value in values.values())
    if is_captured or not outer.isdisjoint(stated.free - values.keys()):
        return None
    return throughout(binders, replaced(stated, values))


def unfolded(link: Expr, definitions: Mapping[Premise, set[Expr]]) -> dict[Expr, Premise]:
    """Each definition comes with its parameters. What the link uses is defined, and so is its value."""
    found: dict[Expr, Premise] = {}
    differentiated = {part.args[0] for part in parts_of(link) if part.head is Head.GRADIENT}
    uses = [use for use in _uses(link) if use[0] not in differentiated]
    for _ in range(_DEEPEST):
        inner: list[Use] = []
        for premise, general in definitions.items():
            name, equation = premise.fact.defined, premise.fact.expr
            if name is None or equation.head is not Head.RELATION or equation.text not in (*EQUALS, r"\gets"):
                continue
            for used, binders in uses:
                values = _values(name, used, general)
                if values and (instance := _instance(implies(premise.guards, equation), values, binders)):
                    found.setdefault(instance, premise)
                    inner += [use for use in _uses(instance) if use[0].text != name.text]
        uses = inner
    return dict(list(found.items())[:_MOST])


def _sample(moments: Sequence[Expr], random: Collection[str]) -> tuple[Expr, Expr] | None:
    r"""The call `F(x, \xi)` and its `\xi`, if the means are over that alone."""
    if len({moment.args[-1] for moment in moments}) != 1:
        return None
    given = moments[0].args[-1]
    for call in parts_of(moments[0].args[0]):
        for arg in call.args if call.head is Head.NAME and call.calls and call.args[1:] else ():
            is_drawn = given.head is Head.FIELD and (given.args == (arg,) or r"\sim" in arg.text)
            if is_drawn or (
                given is NOTHING and arg is call.args[-1] and arg.is_plain and arg.text in random
            ):
                return call, arg
    return None


def _given(expr: Expr, field: Expr) -> Expr:
    args = tuple(_given(arg, field) for arg in expr.args)
    return replace(expr, args=(*args[:-1], field) if expr.head is Head.MOMENT else args) if args else expr


def at_the_iterates(
    premise: Premise, general: set[Expr], used: Sequence[Expr], known: Sequence[Expr], random: Collection[str]
) -> Iterator[Expr]:
    r"""What holds of a mean over `\xi` at every x holds, given the past, at `x_t` for that step's sample."""
    stated = implies(premise.guards, premise.fact.expr)
    found = _sample([part for part in parts_of(stated) if part.head is Head.MOMENT], random)
    if found is None:
        return
    call, sample = found
    for name, binders in (use for expr in used for use in _uses(expr)):
        values = _values(call, name, general - {sample} | {sample}) or {}
        for point, field in (fact.args for fact in known):
            others = [value for old, value in values.items() if old != sample and value != point]
            is_fresh = sample in values and field.free <= set(values[sample].args) and bool(field.free)
            if is_fresh and point in values.values() and all(v.symbols.isdisjoint(random) for v in others):
                # The field is put in last, so that its step is not taken for a name of the premise.
                instance = _instance(_given(stated, NOTHING), values, binders)
                yield from [_given(instance, field)] if instance else []
