"""What an edit is, and where two formulas differ."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import Term

Path = tuple[int, ...]


class Slip(Enum):
    SIGN = "sign"
    CONSTANT = "constant"
    FACTOR = "factor"
    TERM = "term"
    EXPONENT = "exponent"
    WRAPPER = "wrapper"  # a lost or extra root, bar, norm, log, inverse or expectation
    INDEX = "index"  # an index or a limit that is off by one
    LETTER = "letter"
    BRACKET = "bracket"
    DIRECTION = "direction"
    RELATION = "relation"  # `=` for an inequality, or strict for weak
    RATE = "rate"


class Change(NamedTuple):
    path: Path
    old: Term
    new: Term


@dataclass(frozen=True)
class Edit:
    """`show` is the formula with `new` at `path`, where `old` is the smallest subterm that holds all changes.

    `cost` runs from 0 to about 1, and is low for a likely slip. `changes(old, new)` tells two places apart.
    """

    slip: Slip
    path: Path
    old: Term
    new: Term
    show: Term
    cost: float

    @classmethod
    def between(cls, before: Term, after: Term, slip: Slip, cost: float) -> Edit:
        steps = zip(*(change.path for change in changes(before, after)), strict=False)
        path = tuple(slots[0] for slots in takewhile(lambda slots: len({*slots}) == 1, steps))
        return cls(slip, path, part_at(before, path), part_at(after, path), after, cost)


def part_at(term: Term, path: Path) -> Term:
    return reduce(lambda outer, slot: outer.args[slot], path, term)


def changes(before: Term, after: Term, path: Path = ()) -> Iterator[Change]:
    """The smallest subterms in which two terms differ, from left to right."""
    if before is after:
        return
    is_alike = (before.op, before.value, len(before.args)) == (after.op, after.value, len(after.args))
    if not is_alike or before.op is Op.ROOT or (before.op in BINDERS and before.args[1] is not after.args[1]):
        yield Change(path, before, after)
        return
    for slot, (old, new) in enumerate(zip(before.args, after.args, strict=True)):
        yield from changes(old, new, (*path, slot))
