"""Sums and products that are written with dots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from evoproof.latex.expressions.model import (
    HOLE,
    Expr,
    Head,
    joined,
    negative,
    number,
    parts_of,
    plain,
    replaced,
    shifted,
    unknown,
)
from evoproof.latex.expressions.names import sealed

_ONE = number(1)
Linear = dict[Expr, int]  # the whole multiple of each name, and of the number 1


def _sum_of(*multiples: tuple[int, Linear]) -> Linear:
    total = Counter[Expr]()
    for factor, form in multiples:
        total.update({name: factor * count for name, count in form.items()})
    return {name: count for name, count in total.items() if count}


def _linear(expr: Expr) -> Linear | None:
    if expr.is_plain:
        return {expr: 1}
    if expr.head is Head.NUMBER:
        return _sum_of((int(expr.text), {_ONE: 1})) if expr.text.isdecimal() and len(expr.text) < 10 else None
    if expr.head not in (Head.ADD, Head.NEGATIVE, Head.TIMES):
        return None
    forms = [form for form in map(_linear, expr.args) if form is not None]
    if len(forms) < len(expr.args):
        return None
    if expr.head is Head.TIMES:
        is_multiple = len(forms) == 2 and expr.args[0].head is Head.NUMBER
        return _sum_of((forms[0].get(_ONE, 0), forms[1])) if is_multiple else None
    return _sum_of(*((-1 if expr.head is Head.NEGATIVE else 1, form) for form in forms))


def _written_out(form: Linear) -> Expr:
    def term(name: Expr, count: int) -> Expr:
        size = number(abs(count))
        size = size if name == _ONE else name if size == _ONE else Expr(Head.TIMES, (size, name))
        return size if count > 0 else negative(size)

    order = sorted(form, key=lambda name: (form[name] < 0, name == _ONE))
    return joined(Head.ADD, [term(name, form[name]) for name in order] or [number(0)])


class _Pattern(NamedTuple):
    """What some terms have in common, and each term's value at each place where they differ."""

    body: Expr
    places: dict[Expr, list[Linear]]


def _pattern(terms: Sequence[Expr]) -> _Pattern | None:
    places: dict[Expr, list[Linear]] = {}

    def common(parts: Sequence[Expr]) -> Expr | None:
        if len(set(parts)) == 1:
            return parts[0]
        forms = [form for form in map(_linear, parts) if form is not None]
        if len(forms) == len(parts):
            places[place := plain(f"#{len(places)}")] = forms
            return place
        bases = {part.args[0] for part in parts if part.head is Head.POWER}
        parts = [Expr(Head.POWER, (part, _ONE)) if part in bases else part for part in parts]
        if len({(part.head, part.text, part.bound, len(part.args)) for part in parts}) > 1:
            return None
        args = [common(column) for column in zip(*(part.args for part in parts), strict=True)]
        return replace(parts[0], args=tuple(filter(None, args))) if all(args) else None

    body = common(terms)
    return _Pattern(body, places) if body and places else None


def _step(values: list[Linear], place: int) -> Linear:
    return _sum_of((1, values[place + 1]), (-1, values[place]))


def _shown_slopes(pattern: _Pattern, place: int) -> list[int] | None:
    """By how much each value changes from one term to the next, if two neighbours show it."""
    steps = [_step(values, place) for values in pattern.places.values()]
    return [step[_ONE] for step in steps] if all(step.keys() == {_ONE} for step in steps) else None


def _plain_slopes(pattern: _Pattern) -> list[int] | None:
    """Between two ends alone, values rise or fall by 1, unless they might skip or go either way."""
    indices = {index for part in parts_of(pattern.body) for index in part.indices}
    slopes = []
    for place, values in pattern.places.items():
        step = _step(values, 0)
        counts = {count for name, count in step.items() if name != _ONE} or set(step.values())
        is_index = any(place in index.free for index in indices)
        ends = [{name: end[name] for name in end if name in step or name == _ONE} for end in values]
        is_from_the_start = any(end in ({}, {_ONE: 1}) for end in ends)
        if not counts or not (is_index or is_from_the_start or (counts == {1} and ends[0].keys() == {_ONE})):
            return None
        if min(counts) < 0 < max(counts) and not (is_index and len(pattern.places) == 1):
            return None
        slopes.append(1 if max(counts) > 0 else -1)
    return slopes


def _run(kind: str, pattern: _Pattern, slopes: list[int], index: Expr) -> Expr | None:
    """From the first of the pattern's terms to its last. Only a sum may be turned round."""
    ends = [(values[0], values[-1]) for values in pattern.places.values()]
    if kind == "sum" and max(slopes) < 0:
        ends, slopes = [pair[::-1] for pair in ends], [-slope for slope in slopes]
    spans = [_sum_of((1, last), (-1, first)) for first, last in ends]
    length = {name: count // slopes[0] for name, count in spans[0].items()}
    if any(span != _sum_of((slope, length)) for span, slope in zip(spans, slopes, strict=True)):
        return None
    if all(count < 0 for count in length.values()):
        return None
    # The index takes the values of a place that rises by 1, but for the names that stay the same there.
    first, last = ends[slopes.index(1)] if 1 in slopes else ({}, length)
    low = {name: count for name, count in first.items() if name == _ONE or last.get(name) != count}
    values = {
        place: _written_out(_sum_of((1, start), (-slope, low), (slope, {index: 1})))
        for place, (start, _), slope in zip(pattern.places, ends, slopes, strict=True)
    }
    limits = map(_written_out, (low, _sum_of((1, low), (1, length))))
    return Expr(Head.RANGED, (replaced(pattern.body, values), *limits), kind, (index,))


def _unsigned(term: Expr) -> Expr:
    return term.args[0] if term.head is Head.NEGATIVE else term


def _alike(term: Expr, others: Sequence[Expr]) -> list[Expr]:
    """Those of the first `others` that differ from `term` just in numbers and in sign."""
    unlike = (place for place, other in enumerate(others) if not _pattern([*map(_unsigned, (term, other))]))
    return list(others[: next(unlike, len(others))])


def with_dots(kind: str, before: list[Expr], after: list[Expr]) -> list[Expr]:
    r"""The terms of `a_1 + a_2 + \dots + a_n`, with the run as one of them."""
    # What the dots stand for depends on how the terms beside them are written, and not just on their values.
    near = [*before[-2:], *after[:1]]
    template = (" + " if kind == "sum" else " ").join(
        [*HOLE * len(before[-2:]), r"\dots", *HOLE * len(after[:1])]
    )
    unread = [*before, sealed("", unknown(template, *near)), *after]
    if not before or not after:
        return unread
    taken = {text for term in (*before, *after) for text in term.symbols}
    index = plain(next(letter for letter in ("i", "j", "k", "l", "i'", "i''") if letter not in taken))
    front = [*_alike(after[0], before[:-1][::-1])[::-1], before[-1]]
    back = [after[0], *_alike(before[-1], after[1:])]
    while True:
        pattern = _pattern([*front, *back])
        neighbours = [place for place in range(len(front) + len(back) - 1) if place != len(front) - 1]
        shown = [_shown_slopes(pattern, place) for place in neighbours] if pattern else []
        if None in shown and back[1:]:
            back.pop()
        elif None in shown and shown[0] is None and front[2:]:
            front.pop(0)  # such as the 2 before a falling factorial
        else:
            break
    slopes = shown[0] if shown else pattern and _plain_slopes(pattern)
    is_even = all(other == slopes for other in shown)
    run = _run(kind, pattern, slopes, index) if pattern and slopes and is_even else None
    return [*before[: -len(front)], run, *after[len(back) :]] if run else unread


def family_of(members: Sequence[Expr], taken: Collection[str] = ()) -> Expr | None:
    r"""For `a_1, \dots, a_n`, the statement about all i from 1 to n that has `a_i` for its body."""
    first, last = members[0], members[-1]
    if first.head is not Head.NAME or (first.text, len(first.args)) != (last.text, 1) or len(last.args) != 1:
        return None
    index = plain(next(letter for letter in ("i", "j", "k", "i'") if letter not in {*taken, *last.symbols}))
    is_run = all(
        one == replace(first, args=(shifted(before.args[0], 1),)) for before, one in pairwise(members[:-1])
    )
    if not is_run or first.args[0] not in (number(0), number(1)) or not last.free:
        return None
    return Expr(Head.RANGED, (replace(first, args=(index,)), first.args[0], last.args[0]), "all", (index,))
