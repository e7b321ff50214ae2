"""What stands under a sum, parted into a range for each name and the conditions on their values."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from evoproof.latex.expressions.habits import is_dots, peeled
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import Chain, Listing, Node, Relation, Symbol

_APART = (r"\ne", "<")


class Parted(NamedTuple):
    """A range is what would stand under a sum over that name alone."""

    ranges: dict[Node, Node]
    conditions: list[Node]


def compared(left: Node, sign: str, right: Node) -> Chain:
    return Chain((left, right), (Relation(sign),))


def _is_name(node: Node) -> bool:
    scripts = peeled(node)
    return isinstance(scripts.base, Symbol) and not (scripts.sub or scripts.sup or is_dots(node))


def _clauses(limit: Node) -> Iterator[Node]:
    r"""With a relation for each name of `i, j \in S`, `i \ne j \in S` and `1 \le i \ne j \le n`."""
    match limit:
        case Listing("," | ";", items):
            for item in items:
                yield from _clauses(item)
        case Chain((Listing(",", names), where), (Relation(r"\in" | "=") as mark,)):
            yield from (Chain((name, where), (mark,)) for name in names)
        case Chain((first, second, where), (Relation(sign), Relation(r"\in"))) if sign in _APART:
            yield from (compared(name, r"\in", where) for name in (first, second))
            yield compared(first, sign, second)
        case Chain((low, first, second, high), (above, Relation(r"\ne"), below)):
            yield from (Chain((low, name, high), (above, below)) for name in (first, second))
            yield compared(first, r"\ne", second)
        case _:
            yield limit


def _ranging(clause: Node, *, has_top: bool) -> Node | None:
    """The name to which a clause gives a range."""
    match clause:
        case Chain((name, _), (Relation(sign),)) if sign == ("=" if has_top else r"\in"):
            pass
        case Chain((_, name, _), (Relation(r"\le" | "<"), Relation(r"\le" | "<"))) if not has_top:
            pass
        case _:
            name = clause
    return name if _is_name(name) else None


def parted(limit: Node, outer: Collection[str], *, has_top: bool) -> Parted | None:
    """`outer` are the names that are bound already. None if it is not clear which names run."""
    front, back = limit, []
    if isinstance(limit, Listing) and limit.separator in (":", "|") and len(limit.items) == 2:
        front, back = limit.items[0], list(_clauses(limit.items[1]))
    found = Parted({}, [])
    for clause in _clauses(front):
        name = _ranging(clause, has_top=has_top)
        if name is not None and latex(name) not in outer and found.ranges.get(name, name) == name:
            found.ranges[name] = clause
            continue
        if not isinstance(clause, Chain):
            return None
        subject = clause.sides[0]
        if _is_name(subject) and subject not in found.ranges and latex(subject) not in outer:
            return None
        found.conditions.append(clause)
    for clause in back:
        # In `i, j : i \in S`, the range comes after the colon.
        name = _ranging(clause, has_top=has_top)
        if name is not None and found.ranges.get(name) == name:
            found.ranges[name] = clause
        else:
            found.conditions.append(clause)
    is_topped = not has_top or all(name != clause for name, clause in found.ranges.items())
    return found if found.ranges and is_topped else None
