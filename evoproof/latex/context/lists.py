"""Assumptions that are the items of a list, and which of them a text cites."""

from __future__ import annotations

import re
from collections.abc import Sequence

from evoproof.latex.context.passages import Passage
from evoproof.latex.document.model import Kind, Paper, Scope

_TAG = r"\b([abch])\.?(\d+)\b"
_THROUGH = r"\W*(?:-|–|to|through)\W*"


def item_of(scope: Scope) -> Scope | None:
    """The outermost."""
    items = [outer for outer in scope.outwards() if outer.kind is Kind.ITEM]
    return items[-1] if items else None


def cited_items(paper: Paper, items: Sequence[Scope], passage: Passage) -> set[Scope]:
    """By a label, or by a typed tag such as "(A2)", which for an item without a title gives its place."""

    def tagged(letter: str, digits: str) -> list[Scope]:
        return [
            item
            for place, item in enumerate(items, 1)
            if re.findall(_TAG, item.title.lower()) == [(letter, digits)]
            or (not item.title and letter == "a" and place == int(digits))
        ]

    tags = re.findall(_TAG, passage.words)
    for letter, first, _, last in re.findall(_TAG + _THROUGH + _TAG, passage.words):
        tags += [(letter, str(n)) for n in range(int(first), min(int(last), len(items)))]
    labelled = [paper.labels.get(label) for label in passage.references]
    return {*picked(items, labelled, passage), *(item for tag in tags for item in tagged(*tag))}


def picked(listed: Sequence[Scope], cited: Sequence[object], passage: Passage) -> Sequence[Scope]:
    """Those that are cited, with all between them if the text cites a range."""
    places = [place for place, scope in enumerate(listed) if scope in cited]
    if places and re.search(f"§{_THROUGH}§", passage.words):
        return listed[places[0] : places[-1] + 1]
    return [listed[place] for place in places]
