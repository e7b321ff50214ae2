"""Conditional entropy and mutual information by joint entropies, and Shannon's inequalities for those."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, islice, permutations, product

from evoproof.latex.expressions.model import (
    HOLE,
    Expr,
    Head,
    joined,
    negative,
    number,
    relation,
    replaced,
    shifted,
    throughout,
    with_binders,
)
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.shapes import is_capital
from evoproof.latex.meaning.types import Types

_LIST = "◻(?:, ◻)*"
_NOTATION = re.compile(
    rf"(?:\\math\w+\{{)?(?P<letter>[HIh])\}}?[(\[](?P<first>{_LIST})"
    rf"(?:(?:; | : )(?P<second>{_LIST}))?(?: \| (?P<given>{_LIST}))?[)\]]"
)
_INDEX, _BLOCK = "_{◻}", "^{◻}"
_MOST_LAWS = 12

Group = frozenset[Expr]


def _as_a_block(value: Expr) -> Expr:
    """Here `X^i` and `X_1^i` are the first i terms of a sequence, and no powers."""
    if value.head is not Head.POWER or value.args[0].head is not Head.NAME or not value.args[1].free:
        return value
    name = value.args[0]
    stem = name.text.removesuffix(_INDEX).removesuffix("_{1}")
    if name.args not in ((), (number(1),)) or HOLE in stem:
        return value
    return Expr(Head.NAME, value.args[1:], stem + _BLOCK, letter=name.letter)


def _is_a_block(value: Expr) -> bool:
    return value.head is Head.NAME and value.text.endswith(_BLOCK) and len(value.args) == 1


def _group(values: Iterable[Expr]) -> Group:
    """With `X^i` for `X^{i-1}, X_i`."""
    group = set(map(_as_a_block, values))
    for block, term in list(product(filter(_is_a_block, group), group)):
        is_own = term.text == block.text.removesuffix(_BLOCK) + _INDEX
        if is_own and block.args == (shifted(term.args[0], -1),):
            group = group - {block, term} | {replace(block, args=term.args)}
    return frozenset(group)


def _joint(group: Group) -> Expr:
    if not group:
        return number(0)
    text = f"H({', '.join(HOLE * len(group))})"
    return Expr(Head.NAME, tuple(sorted(group, key=written)), text, letter="H", calls=len(group))


def _groups(name: Expr, types: Types) -> tuple[list[Group], list[Group]] | None:
    """Those whose joint entropies are added, and those that are taken away."""
    found = _NOTATION.fullmatch(name.text) if types.entropy and name.head is Head.NAME else None
    if found is None or (found["letter"] == "I") != bool(found["second"]):
        return None
    if found["letter"] == "h" and types.entropy != "signed":
        return None
    if not all(any(is_capital(part) for part, _ in with_binders(arg)) for arg in name.args):
        return None
    if any(arg.head is Head.RELATION for arg in name.args):
        return None
    values = iter(name.args)
    first, second, given = (
        list(islice(values, (found[part] or "").count(HOLE))) for part in ("first", "second", "given")
    )
    if not second:
        return [_group([*first, *given])], [_group(given)]
    added = [_group([*first, *given]), _group([*second, *given])]
    return added, [_group([*first, *second, *given]), _group(given)]


def by_joint_entropies(name: Expr, types: Types) -> Expr | None:
    """None if it is no such quantity, or is a joint entropy already."""
    groups = _groups(name, types)
    if groups is None:
        return None
    added, taken = groups
    value = joined(Head.ADD, [*map(_joint, added), *(negative(_joint(group)) for group in taken if group)])
    return None if value == name else value


def _laws(groups: list[Group], types: Types) -> Iterator[Expr]:
    for first, second in combinations(groups, 2):
        union, common = _group(first | second), first & second
        if union in groups and union not in (first, second):
            sides = [joined(Head.ADD, map(_joint, pair)) for pair in ((union, common), (first, second))]
            yield relation(sides[0], r"\le", sides[1])
    for fewer, more in permutations(groups if types.entropy == "discrete" else (), 2):
        if _group(fewer | more) == more and not any(fewer < other < more for other in groups):
            yield relation(_joint(fewer), r"\le", _joint(more))


def _empty_blocks(groups: list[Group], binders: tuple[Expr, ...]) -> Iterator[Expr]:
    """`X^0` has no terms."""
    for total in (binder for binder in binders if binder.head is Head.RANGED and binder.args[1] == number(1)):
        before = shifted(total.bound[0], -1)
        for group in groups:
            blocks = {one for one in group if _is_a_block(one) and one.args == (before,)}
            if blocks and not any(total.bound[0] in one.free for one in group - blocks):
                yield relation(replaced(_joint(group), {before: number(0)}), "=", _joint(group - blocks))


def laws_of_entropy(link: Expr, types: Types) -> Iterator[Expr]:
    """More values have no less entropy, and conditioning adds none."""
    levels: dict[tuple[Expr, ...], dict[Group, None]] = {}
    for part, binders in with_binders(link):
        if found := _groups(part, types):
            ranges = tuple(Expr(b.head, (b.bound[0], *b.args[1:]), "all", b.bound) for b in binders)
            levels.setdefault(ranges, {frozenset(): None}).update(dict.fromkeys([*found[0], *found[1]]))
    for ranges, groups in levels.items():
        laws = [*_empty_blocks(list(groups), ranges)]
        laws += islice(_laws(list(groups), types), 0 if link.text == "=" else _MOST_LAWS)
        yield from (throughout(ranges, law) for law in laws)
