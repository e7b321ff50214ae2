"""An edit in words, with enough of the formula around it to find its place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from evoproof.advice.edits import Change, changes
from evoproof.advice.edits.edit import Path, part_at
from evoproof.advice.edits.places import places
from evoproof.advice.proposals import comparisons
from evoproof.language import Claim, Sort, Term, links
from evoproof.language.operators import GROWTH, RELATIONS, Op
from evoproof.language.terms import make


def described(claim: Claim, edited: Term) -> str:
    """Such as "write `2*a*b` for `3*a*b`"."""
    show = claim.show
    counts = Counter(place.term for place in places(show))
    found = list(changes(show, edited))
    if len(found) == 1 and _is_one_of_several_sides(show, found[0], counts):
        path = found[0].path[:-1]
        return f"write `{claim.text(part_at(edited, path))}` for `{claim.text(part_at(show, path))}`"
    olds, news = {change.old for change in found}, {change.new for change in found}
    if len(olds) == len(news) == 1 and counts[found[0].old] == len(found) > 1:
        return f"write `{claim.text(found[0].new)}` for `{claim.text(found[0].old)}` throughout"
    paths = list(dict.fromkeys(_telling(show, _with_its_sign(show, change), counts) for change in found))
    outermost = [path for path in paths if not any(path[:end] in paths for end in range(len(path)))]
    swaps = (swap for path in outermost for swap in _swaps(claim, edited, path))
    return "write " + " and ".join(f"`{new}` for `{old}`" for new, old in dict.fromkeys(swaps))


def _is_one_of_several_sides(show: Term, change: Change, counts: Counter[Term]) -> bool:
    """Only its comparison tells which of the occurrences is meant."""
    outer = part_at(show, change.path[:-1])
    return counts[change.old] > 1 and outer.sort is Sort.FORMULA and outer.op not in GROWTH


def _with_its_sign(show: Term, change: Change) -> Path:
    """A summand is shown in its sum if it gains or loses its sign."""
    is_summand = change.path and part_at(show, change.path[:-1]).op is Op.ADD
    return change.path[:-1] if is_summand and Op.NEG in (change.old.op, change.new.op) else change.path


def _telling(show: Term, path: Path, counts: Counter[Term]) -> Path:
    """The nearest place that is the only one of its kind, and is more than a number or a signed summand."""
    within_rates = {place.path for place in places(show) if place.outer and place.outer.is_in_rate}
    while path and (outer := part_at(show, path[:-1])).sort is not Sort.FORMULA:
        term = part_at(show, path)
        if path in within_rates:
            path = path[:-1]
            continue
        if counts[term] == 1 and term.free and outer.op is not Op.ADD and term.op is not Op.VAR:
            break
        if counts[term] == 1 and term.size > 2 and term.op is not Op.NEG:
            break
        path = path[:-1]
    return path


def _swaps(claim: Claim, edited: Term, path: Path) -> Iterator[tuple[str, str]]:
    old, new = part_at(claim.show, path), part_at(edited, path)
    outer = part_at(claim.show, path[:-1])
    if path[-1:] == (1,) and outer.op in GROWTH:
        yield _rate(claim, part_at(edited, path[:-1])), _rate(claim, outer)
    elif old.op in GROWTH and old.args[0] is new.args[0]:
        yield _rate(claim, new), _rate(claim, old)
    elif old.sort is Sort.FORMULA and len(old.args) == len(new.args) > 1:
        kept = {link.op for link in comparisons(claim.show) if link in comparisons(edited)}
        for before, after in zip(links(old), links(new), strict=True):
            if before.op is after.op:
                continue
            if before.op in kept or before not in comparisons(claim.show):  # the sign alone would not tell
                yield claim.text(after), claim.text(before)
            else:
                yield RELATIONS.get(after.op, after.op), RELATIONS.get(before.op, before.op)
        for before, after in zip(old.args, new.args, strict=True):
            if before is not after:
                yield claim.text(after), claim.text(before)
    elif old.op is new.op is Op.ADD:
        yield _trimmed(claim, list(old.args), list(new.args))
    else:
        yield claim.text(new), claim.text(old)


def _rate(claim: Claim, growth: Term) -> str:
    return claim.text(growth).rpartition(" = ")[2]


def _trimmed(claim: Claim, old: list[Term], new: list[Term]) -> tuple[str, str]:
    """Of a long sum, the summands that differ and one beside them."""
    while min(len(old), len(new)) > 2 and old[-1] is new[-1]:
        del old[-1], new[-1]
    while min(len(old), len(new)) > 2 and old[:2] == new[:2]:
        del old[0], new[0]
    return claim.text(make(Op.ADD, new)), claim.text(make(Op.ADD, old))
