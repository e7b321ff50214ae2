"""Plain bounds on names, and when one that no word introduces is a condition of the relation before it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from evoproof.latex.pieces import COMPARISONS, depths, split
from evoproof.latex.old_tex import Node, Unreadable, without_spaces, written
from evoproof.latex.tidying import commands
from evoproof.latex.typesetting import GREEK

_LETTER = "|".join([*(rf"\\{name}(?![a-zA-Z])" for name in sorted(GREEK)), "[a-zA-Z]"])
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_STYLED = rf"\\(?:math[a-z]+|text|hat|tilde|bar) ?(?:{_GROUP}|{_LETTER})"
_NAME = rf"(?:{_STYLED}|{_LETTER})'*(?:_(?:{_GROUP}|{_STYLED}|\\[a-zA-Z]+|\w))?(?:'+|\^\{{?\*\}}?)?"
_SIZE = re.compile(rf"(?:\||\\lvert) ?({_NAME}) ?(?:\||\\rvert)")
_TAKES_ARGUMENT = commands("ln log exp sqrt sinh cosh tanh binom") | {"^", "_"}
_DIRECTIONS = {"<": "up", r"\le": "up", ">": "down", r"\ge": "down"}


def is_name(nodes: Sequence[Node]) -> bool:
    return bool(re.fullmatch(_NAME, written(nodes)))


def _names(latex: str) -> list[str]:
    found = re.findall(rf"({_NAME})|\\[a-zA-Z]+", latex)
    return [re.sub(r"[{} ]", "", name) for name in found if name]


def subjects(nodes: Sequence[Node]) -> set[str]:
    """The names that are a whole side, perhaps in bars, and occur nowhere else."""
    sides = [written(side) for side in split(nodes, COMPARISONS)[::2]]
    alone = (side for side in sides if re.fullmatch(_NAME, side) or _SIZE.fullmatch(side))
    everywhere = _names(written(nodes))
    return {name for side in alone for name in _names(side) if everywhere.count(name) == 1}


def introduced(nodes: Sequence[Node]) -> set[str]:
    """The names that "for all" brings in with this: x in `x > 0`, `0 < x < n` and `x, y \\in S`."""
    sides = [_names(written(side)) for side in split(nodes, COMPARISONS)[::2]]
    return {*next(filter(None, sides[len(sides) == 3 :]), ())}


def mentions(nodes: Sequence[Node], names: set[str]) -> bool:
    return not names.isdisjoint(_names(written(nodes)))


def is_bound(nodes: list[Node]) -> bool:
    """Whether this is a plain restriction of a name, such as `0 < p < 1` or `i \\in [n]`."""
    parts = split(nodes, COMPARISONS)
    sides = parts[::2]
    names = _names(written(nodes))
    is_product = any(re.fullmatch("[a-zA-Z]+", written(side)) for side in sides) and len({*names}) == len(
        names
    )
    is_short = all(len(without_spaces(side)) <= 3 or _SIZE.fullmatch(written(side)) for side in sides)
    is_plain = [r"\in"] in parts or (is_short and ["="] not in parts)
    return len(parts) > 1 and is_plain and (is_product or bool(subjects(nodes)))


def _arguments(nodes: Sequence[Node]) -> Iterator[str]:
    """The names in brackets, in scripts, under a function or before a factorial."""
    solid = without_spaces(nodes)
    for place, (node, depth) in enumerate(depths(solid)):
        is_taken = any(isinstance(b, str) and b in _TAKES_ARGUMENT for b in solid[max(0, place - 1) : place])
        if depth > 0 or is_taken or solid[place + 1 : place + 2] == ["!"]:
            yield from _names(written([node]))
        elif isinstance(node, list):
            yield from _arguments(node)


def may_quantify(scope: Sequence[Node], condition: Sequence[Node]) -> bool:
    """Whether the "for all" over `scope` may belong to `condition`, as in `if a_n > 0 for all n`."""
    return not (subjects(scope) or {*_names(written(scope))}).isdisjoint(_arguments(condition))


def is_domain(bounds: Sequence[list[Node]], statement: Sequence[Node]) -> bool:
    """Whether `bounds` say where `statement` holds, as in `f(x) < g(x), x > 0`, and are not results."""
    bounded = {name for bound in bounds for name in subjects(bound)}
    used = _names(written(statement))
    varying = {name for name in bounded if used.count(name) > 1} | (bounded & {*_arguments(statement)})
    return bool(varying) and bounded.isdisjoint(subjects(statement))


def _is_alike(limit: Sequence[Node], inner: Sequence[Sequence[Node]]) -> bool:
    """Whether `limit` may be common to both: it is a number, or a name that neither of them holds."""
    return {*_names(written(limit))}.isdisjoint(name for side in inner for name in _names(written(side)))


def check_comma(
    first: Sequence[Node], second: Sequence[Node], between: Sequence[Sequence[Node]] = ()
) -> None:
    """Refuse `0 < a, b < 1`, where both limits may be meant for everything in the list."""
    left, right = split(first, COMPARISONS), split(second, COMPARISONS)
    if len(left) < 3 or len(right) < 3:
        return
    directions = {_DIRECTIONS.get(written(sign)) for sign in (left[-2], right[1])}
    inner = [left[-1], right[0]]
    is_list = bool(between) or all(map(is_name, inner))
    is_limit = len(_names(written(left[0]))) < 2 and all(_names(written(side)) for side in inner)
    is_plain = len(left) == 3 or bool(between)
    if (
        directions in ({"up"}, {"down"})
        and is_plain
        and (is_list or (is_limit and _is_alike(left[0], inner)))
    ):
        listed = ", ".join(map(written, [first, *between, second]))
        raise Unreadable(f"the commas in {listed} read two ways; state each bound alone")
