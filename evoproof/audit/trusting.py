"""Proving a claim from the user's theorems, where nothing else does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from evoproof.audit.theorem_file import Theorem
from evoproof.errors import InputError
from evoproof.language import Claim, Lemma
from evoproof.search import decide
from evoproof.search.engine.offers import overlap

MOST_TRIED = 4
DOUBTING_SECONDS = 1.0

Found = TypeVar("Found")


def _choices(claim: Claim, theorems: Sequence[Theorem]) -> Iterator[list[Theorem]]:
    """Those that speak most of the claim's terms: each by itself, and then together."""
    scores = {theorem: overlap(theorem.lemma(claim), claim) for theorem in theorems}
    fitting = sorted(filter(scores.get, theorems), key=lambda theorem: -scores[theorem])[:MOST_TRIED]
    yield from ([theorem] for theorem in fitting)
    if fitting[1:]:
        yield fitting


def with_theorems(
    claim: Claim, theorems: Sequence[Theorem], attempt: Callable[[list[Lemma], float], Found | None]
) -> Found | None:
    """What `attempt` finds first, given some theorems as lemmas and its share of the time."""
    choices = list(_choices(claim, theorems))
    for chosen in choices:
        if found := attempt([theorem.lemma(claim) for theorem in chosen], 1 / len(choices)):
            for theorem in chosen:
                _doubt(theorem)
            return found
    return None


def _doubt(theorem: Theorem) -> None:
    """A theorem that lacks a side condition could prove anything."""
    judgement = decide(theorem.claim, seconds=DOUBTING_SECONDS).judgement
    if judgement and judgement.verdict == "refuted":
        numbers = [f"{name} = {x}" for name, x in (judgement.witness or {}).items() if isinstance(x, str)]
        raise InputError(
            f"{theorem.file}: theorem {theorem.name!r} is {judgement.reason} at a point"
            f"{' with ' if numbers else ''}{', '.join(numbers)}; does it lack a condition?"
        )
