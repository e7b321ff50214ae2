"""A general premise, at the places where its functions have been applied in a world."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from evoproof.errors import ProofError
from evoproof.language.operators import Op
from evoproof.language.terms import Term, make, number, substitute, subterms, variable
from evoproof.language.types import INT, ITEM, NUMBERS, Sort
from evoproof.search.models.worlds.names import Place
from evoproof.search.models.worlds.world import Argument, World

_MOST_PLACES = 6


def is_general(formula: Term) -> bool:
    if formula.op is Op.IMPLIES:
        return is_general(formula.args[1])
    return formula.op in (Op.ALL, Op.EVERY) or (formula.op is Op.AND and any(map(is_general, formula.args)))


def instances(formula: Term, world: World) -> Iterator[Term]:
    """Each is a consequence of the formula, and is not general."""
    if not is_general(formula):
        yield formula
    elif formula.op is Op.AND:
        for part in formula.args:
            yield from instances(part, world)
    elif formula.op is Op.IMPLIES:
        yield from (make(Op.IMPLIES, [formula.args[0], one]) for one in instances(formula.args[1], world))
    else:
        body, name, *limits = formula.args
        for value in list(dict.fromkeys(_places(body, name, world)))[:_MOST_PLACES]:
            with suppress(ProofError):
                yield from instances(_within(limits, value, substitute(body, {name: value})), world)


def _within(limits: list[Term], value: Term, formula: Term) -> Term:
    if len(limits) == 1:
        return make(Op.IMPLIES, [make(Op.MEMBER, [value, limits[0]]), formula])
    for limit, op in zip(limits, (Op.GE, Op.LE), strict=False):
        if limit.sort is not Sort.INFINITE:
            formula = make(Op.IMPLIES, [make(op, [value, limit]), formula])
    return formula


def _offset(argument: Term, name: Term) -> Fraction | None:
    if argument is name:
        return Fraction(0)
    if argument.op is not Op.ADD or len(argument.args) != 2 or argument.args[0] is not name:
        return None
    step = argument.args[1]
    size = step.args[0] if step.op is Op.NEG else step
    return None if size.op is not Op.NUM else size.value if size is step else -size.value


def _places(body: Term, name: Term, world: World) -> Iterator[Term]:
    for part in subterms(body):
        if part.op not in (Op.APPLY, Op.GRAD) or name not in part.free:
            continue
        for key, own in world.slots(part.args[0], part.args[1:]):
            if (offset := _offset(own, name)) is None:
                continue
            for argument in list(world.arguments[key].values()):
                if isinstance(argument.value, float):
                    if name.kind is not INT or argument.value.is_integer():
                        yield _constant(argument.value - float(offset), name, world)
                elif not offset and name.kind is not INT and (closed := _closed(argument, world)):
                    yield closed


def _constant(value: Any, name: Term, world: World) -> Term:
    if name.sort in NUMBERS:
        return number(Fraction(value).limit_denominator(1000))
    item = variable(f"item_{value:.0f}", ITEM)
    world.names.values[Place(item, (), 0)] = value
    return item


def _closed(argument: Argument, world: World) -> Term | None:
    if not all(isinstance(value, float) for _, value in argument.bindings):
        return None
    with suppress(ProofError):
        return substitute(argument.term, {name: _constant(at, name, world) for name, at in argument.bindings})
    return None
