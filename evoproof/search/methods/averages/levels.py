"""Events as levels that a random value reaches."""

from __future__ import annotations

from typing import NamedTuple

from evoproof.kernel.algebra import divide, minus, negative, scaled, split, summands
from evoproof.kernel.formulas import COMPARISONS, compare
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.search.methods.averages.knowledge import Knowledge, affine_parts


class Level(NamedTuple):
    """The event that side*(value - level) stands in the relation `op` to 0."""

    value: Term
    level: Term
    side: int
    op: Op

    @property
    def formula(self) -> Term:
        return compare(self.op, scaled(self.side, minus(self.value, self.level)))


def level_of(known: Knowledge, event: Term) -> Level | None:
    if event.op not in COMPARISONS or not event.random:
        return None
    slope, core, offset = affine_parts(event.args[0])
    if all(split(part)[0] < 0 for part in summands(core)):
        slope, core = negative(slope), negative(core)
    side = known.sign(slope, strict=True)
    return None if side is None else Level(core, divide(negative(offset), slope), side, event.op)


def alternatives(found: Level) -> list[Term]:
    """Events of which one happens exactly if an absolute value or a maximum is large, or a minimum small."""
    value = found.value
    if value.op is Op.ABS and found.side > 0:
        values = [value.args[0], negative(value.args[0])]
    else:
        values = list(value.args) if value.op is (Op.MAX if found.side > 0 else Op.MIN) else []
    return [found._replace(value=each).formula for each in values] if found.op in (Op.GE, Op.GT) else []
