"""What rests on each suspect link, and whether its slip matters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from evoproof.latex.context.passages import Context
from evoproof.latex.context.results import result_of
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.writing import written
from evoproof.reviewing.finding import CONFIRMED, Cited, ReviewedLink
from evoproof.reviewing.weighing import Weight, chain_of

_SAME_ENDS = "it does not change how the two ends of its chain compare"


def with_consequences(
    reviewed: Mapping[Link, ReviewedLink], weights: Mapping[Link, Weight], context: Context
) -> list[ReviewedLink]:
    """`weights` has every suspect. Only the links that were reviewed are known to rest on one."""
    if not weights:
        return list(reviewed.values())
    dependents = _dependents(reviewed, context)
    affected = {link: _reached(link, dependents, reviewed) for link in reviewed if link in weights}
    repeats = _repeats(reviewed, weights)
    done = []
    for link, found in reviewed.items():
        rests_on = [reviewed[suspect].place for suspect, later in affected.items() if link in later]
        found = replace(found, rests_on=rests_on)
        if link in repeats:
            found = replace(found, same_slip_as=reviewed[repeats[link]].place)
        elif link in weights:
            found = _weighed(found, link, weights[link], affected[link], context)
        done.append(found)
    return done


def _dependents(reviewed: Mapping[Link, ReviewedLink], context: Context) -> dict[Link, list[Link]]:
    """For each link, those whose proof uses it."""
    links = list(context.links)
    by_line: dict[tuple[str, int], list[Link]] = defaultdict(list)
    for link in links:
        by_line[link.span.file, link.span.line].append(link)

    def formula(link: Link) -> str | None:
        expr = context.links[link].expr
        return written(expr) if expr else None

    def cited(premise: Cited, user: Link) -> list[Link]:
        """A premise that is no link as it stands is a chain up to that line, or an instance of one."""
        there = by_line[premise.file, premise.line]
        if same := [one for one in there if formula(one) == premise.formula]:
            return same
        chains = [] if user in there else [(one, chain_of(one, links)) for one in there]
        return [earlier for one, chain in chains for earlier in chain[: chain.index(one) + 1]]

    dependents: dict[Link, list[Link]] = defaultdict(list)
    for link, found in reviewed.items():
        proved = found.closing or found
        if proved.status in CONFIRMED:
            for used in {one for premise in proved.premises for one in cited(premise, link)}:
                dependents[used].append(link)
    return dependents


def _reached(start: Link, dependents: Mapping[Link, list[Link]], order: Mapping[Link, object]) -> list[Link]:
    seen, waiting = {start}, [start]
    while waiting:
        new = set(dependents.get(waiting.pop(), ())) - seen
        seen |= new
        waiting += new
    return [link for link in order if link in seen and link is not start]


def _repeats(reviewed: Mapping[Link, ReviewedLink], weights: Mapping[Link, Weight]) -> dict[Link, Link]:
    """For a suspect that another's correction mends too, that other. One with an edit is preferred."""
    suspects = {found.place: link for link, found in reviewed.items() if link in weights}
    repeats: dict[Link, Link] = {}
    for link in sorted(suspects.values(), key=lambda link: reviewed[link].edit is None):
        for place in weights[link].mends if link not in repeats else ():
            if place in suspects and suspects[place] not in repeats.values():
                repeats.setdefault(suspects[place], link)
    return repeats


def _weighed(
    found: ReviewedLink, link: Link, weight: Weight, later: list[Link], context: Context
) -> ReviewedLink:
    found = replace(found, affects=[str(one.span) for one in later], carried=weight.carried)
    if weight.ends_compare or weight.spared:
        why = f"once it is corrected, {weight.spared} follows as stated" if weight.spared else _SAME_ENDS
        return replace(found, is_typo=True, matters=f"A typo: {why}.")
    results = list(
        dict.fromkeys(one.result for one in (link, *later) if result_of(context, one.display.scope))
    )
    return replace(found, affected_results=results, matters=_carries_on(len(later), results))


def _carries_on(links: int, results: list[str]) -> str:
    names = [f"{links} other link{'s' if links > 1 else ''}", *results] if links else results
    if not names:
        return "No other link was seen to rest on it."
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
    return f"It may carry on, into {listed}."
