"""Which instances of the textbook facts to offer Z3 for a goal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from evoproof.kernel.goal import Goal
from evoproof.kernel.polynomials import Citation
from evoproof.kernel.rings import Ring
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term
from evoproof.language.types import Sort
from evoproof.search.shapes import formulas_of, parts

_MOST_PAIRS = 10


def citations(goal: Goal, level: int) -> tuple[Citation, ...]:
    """Level 0 orders the atoms; level 1 adds tangents at the neutral point, level 2 those between atoms."""
    atoms = parts(*formulas_of(goal), ops=(Op.EXP, Op.LOG, Op.POW, Op.FACTORIAL, Op.HARMONIC))
    return tuple(dict.fromkeys(_instances(atoms, level)))


def _instances(atoms: list[Term], level: int) -> Iterator[Citation]:
    def arguments(op: Op) -> list[Term]:
        return [atom.args[0] for atom in atoms if atom.op == op]

    def pairs(items: list[Term]) -> list[tuple[Term, Term]]:
        return [(x, y) for x, y in combinations(items, 2) if x.free or y.free][:_MOST_PAIRS]

    for op, neutral, tangent in (
        (Op.EXP, ZERO, "exp is strictly convex"),
        (Op.LOG, ONE, "log is strictly concave"),
    ):
        varying = [x for x in arguments(op) if x.free]
        for pair in [*((x, neutral) for x in varying), *pairs(arguments(op))]:
            yield f"{op} is increasing", pair
            if level >= (1 if pair[1] is neutral else 2):
                yield from ((tangent, way) for way in permutations(pair))
    crossed = [(x, atom) for x in arguments(Op.LOG) for atom in atoms if atom.op is Op.EXP]
    for x, atom in crossed if len(crossed) <= 2 + 4 * level else ():
        if len(x.free | atom.free) <= 2 + level and (x.free or atom.free):
            yield "log is increasing", (x, atom)
    for op, name in (
        (Op.FACTORIAL, "the factorial never falls"),
        (Op.HARMONIC, "harmonic numbers never fall"),
    ):
        yield from ((name, way) for pair in pairs(arguments(op)) for way in permutations(pair))
    powers = [atom for atom in atoms if atom.op is Op.POW and atom.free and _is_opaque(atom)]
    for a in powers:
        if a.args[0] is MINUS_ONE and a.args[1].sort is Sort.INT:
            yield "powers of -1", (a.args[1],)
        elif a.args[0].free:
            others = [b.args[0] for b in powers if b.args[1] is a.args[1] and b.order < a.order]
            yield from (("powers increase with the base", (a.args[1], a.args[0], y)) for y in [ONE, *others])


def _is_opaque(power: Term) -> bool:
    return (
        power.args[1].op is not Op.NUM
        or (power.args[1].value.numerator != 1 and power in Ring([power]).atoms)
        or (power.args[1].value.denominator > 12)
    )
