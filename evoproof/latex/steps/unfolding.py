"""General premises at the places where a link needs them: definitions, and means over a fresh sample."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from evoproof.latex.context.phrases import ANY_POINT
from evoproof.latex.expressions.model import (
    EQUALS,
    INDEX_LETTERS,
    NOTHING,
    Expr,
    Head,
    holds,
    implies,
    number,
    parts_of,
    relation,
    replaced,
    throughout,
    with_binders,
)
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types
from evoproof.latex.steps.gradients import gradient_of
from evoproof.latex.steps.optima import is_whole_space
from evoproof.latex.steps.surroundings import Premise

_DEEPEST = 2
_MOST = 12
_MOST_MATCHED = 2
_QUANTITIES = {Head.NAME, Head.NORM, Head.INNER, Head.BARS, Head.MOMENT, Head.GRADIENT}

Use = tuple[Expr, tuple[Expr, ...]]  # a name with arguments, and the operators round it


def _uses(expr: Expr) -> list[Use]:
    found = with_binders(expr)
    return list(
        dict.fromkeys(
            use
            for use in found
            if use[0].args and (use[0].head in (Head.NAME, Head.GRADIENT) or use[0].is_fenced)
        )
    )


def _matches(pattern: Expr, part: Expr, general: Collection[Expr], values: dict[Expr, Expr]) -> bool:
    """A general name takes a value only as an index or an argument."""
    alike = [(one.head, one.text, one.bound, len(one.args)) for one in (pattern, part)]
    if alike[0] != alike[1] or (pattern.bound and not pattern.free.isdisjoint(general)):
        return False
    if pattern in general:
        return values.setdefault(pattern, part) == part
    for pair in zip(pattern.args, part.args, strict=True):
        is_step = all(one.head is Head.ADD and one.args[1:] == (number(1),) for one in pair)
        old, new = (one.args[0] for one in pair) if is_step and pattern.head is Head.NAME else pair
        if old in general and (pattern.head is Head.NAME or old.text not in INDEX_LETTERS):
            if values.setdefault(old, new) != new:
                return False
        elif not _matches(old, new, general, values):
            return False
    return True


def _values(pattern: Expr, part: Expr, general: Collection[Expr]) -> dict[Expr, Expr] | None:
    """The values of all the general names that make `pattern` into `part`."""
    values: dict[Expr, Expr] = {}
    return values if _matches(pattern, part, general, values) and len(values) == len(general) else None


def _fit(stated: Expr, values: Mapping[Expr, Expr], types: Types) -> bool:
    """What holds of a mean for each fixed value need not hold for a random one."""
    averaged = {name for part in parts_of(stated) if part.head is Head.MOMENT for name in part.free}
    return all(
        (new == number(0) or types.shape(old) is types.shape(new) or old.text not in types.shapes)
        and (old not in averaged or old == new or new.symbols.isdisjoint(types.random))
        for old, new in values.items()
    )


def _instance(stated: Expr, values: Mapping[Expr, Expr], binders: tuple[Expr, ...]) -> Expr | None:
    """None if a binder would capture a name."""
    inner = {name for part in parts_of(stated) for name in part.bound}
    outer = {name for binder in binders for name in binder.bound}
    is_captured = any(not value.free.isdisjoint(inner) for value in values.values())
    if is_captured or not outer.isdisjoint(stated.free - values.keys()):
        return None
    return throughout(binders, replaced(stated, values))


def _equations(premise: Premise, types: Types) -> Iterator[tuple[Expr, Expr]]:
    """A definition and its gradient, each with what it is about."""
    name, equation = premise.fact.defined, premise.fact.expr
    if name is None or equation.head is not Head.RELATION or equation.text not in (*EQUALS, r"\gets"):
        return
    yield name, equation
    if name.calls and not premise.guards:
        own = Expr(Head.GRADIENT, (name,))
        if slope := gradient_of(equation.args[1], name.arguments[0], is_euclidean=types.is_euclidean):
            yield own, relation(own, "=", slope)


def unfolded(link: Expr, definitions: Mapping[Premise, set[Expr]], types: Types) -> dict[Expr, Premise]:
    """Each definition comes with its parameters. What the link uses is defined, and so is its value."""
    found: dict[Expr, Premise] = {}
    differentiated = {part.args[0] for part in parts_of(link) if part.head is Head.GRADIENT}
    uses = [use for use in _uses(link) if use[0] not in differentiated]
    rules = [(premise, *rule) for premise in definitions for rule in _equations(premise, types)]
    for _ in range(_DEEPEST):
        inner: list[Use] = []
        for (premise, name, equation), (used, binders) in product(rules, uses):
            values, stated = _values(name, used, definitions[premise]), implies(premise.guards, equation)
            if values and _fit(stated, values, types) and (instance := _instance(stated, values, binders)):
                found.setdefault(instance, premise)
                inner += [
                    use for use in _uses(instance) if use[0].text != name.text and use[0].head is Head.NAME
                ]
        uses = inner
    return dict(list(found.items())[:_MOST])


def _quantities(expr: Expr) -> Iterator[Expr]:
    """The largest parts that are no arithmetic, and those that a mean averages."""
    if expr.head in _QUANTITIES:
        yield expr
    if expr.head is Head.MOMENT:
        yield from _quantities(expr.args[0])
    elif not (expr.bound or expr.head in _QUANTITIES):
        for arg in expr.args:
            yield from _quantities(arg)


def matched(premise: Premise, general: set[Expr], link: Expr, types: Types) -> list[Expr]:
    """A comparison wherever the link has one of its quantities that fixes its general names."""
    if premise.fact.expr.head is not Head.RELATION or not general:
        return []
    guards = [guard for guard in premise.guards if not (is_whole_space(guard) and guard.args[0] in general)]
    stated, found = implies(guards, premise.fact.expr), []
    # In `E f(x, z_k) = f(x)`, the link's f(v) fixes x, and any k will do.
    steps = {name for name in general if name.text in types.whole and holds(premise.fact.expr, Head.MOMENT)}
    patterns = [part for part in _quantities(premise.fact.expr) if (general - steps or general) <= part.free]
    for pattern, (part, binders) in product(patterns[:4], with_binders(link)):
        values = _values(pattern, part, general & pattern.free)
        if values and _fit(stated, values, types):
            found.append(_instance(stated, values, binders))
    return list(dict.fromkeys(filter(None, found)))[:_MOST_MATCHED]


def at_points(premise: Premise, link: Expr, types: Types) -> Iterator[Premise]:
    """What holds of points that the paper does not name: at the link's own, and then of all."""
    stated = premise.fact.expr
    if stated.head is not Head.ALL or ANY_POINT not in stated.bound:
        yield premise
        return
    *guards, said = stated.args[0].args if stated.args[0].head is Head.IMPLIES else stated.args
    names = dict.fromkeys(name for name in parts_of(link) if name in link.free - premise.general)
    points = [name for name in names if types.shape(name) is Shape.VECTOR and not stated.bound[1:]]
    for point in (*points[:_MOST_MATCHED], ANY_POINT):
        fact = replace(premise.fact, expr=replaced(said, {ANY_POINT: point}))
        conditions = (*premise.guards, *(replaced(guard, {ANY_POINT: point}) for guard in guards))
        yield Premise(fact, premise.home, conditions, premise.general | (fact.expr.free & {*stated.bound}))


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
        if sample.args and sample not in name.args:
            continue  # a sample that has its step already stays as it is
        values = _values(call, name, general - sample.free | {sample}) or {}
        for point, field in (fact.args for fact in known):
            others = [value for old, value in values.items() if old != sample and value != point]
            is_fresh = sample in values and field.free <= set(values[sample].args) and bool(field.free)
            if is_fresh and point in values.values() and all(v.symbols.isdisjoint(random) for v in others):
                # The field is put in last, so that its step is not taken for a name of the premise.
                instance = _instance(_given(stated, NOTHING), values, binders)
                yield from [_given(instance, field)] if instance else []
