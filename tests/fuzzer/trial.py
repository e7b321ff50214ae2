"""Decide one generated claim, and hold each verdict against the independent evaluator."""

from __future__ import annotations

import re
import traceback
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, tee
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

from evoproof.errors import InputError
from evoproof.kernel import Judgement
from evoproof.language import Claim
from evoproof.search import Decision, decide
from evoproof.search.forms import effort
from tests.fuzzer.claims import MIXED, generated
from tests.fuzzer.expressions import SORTS
from tests.fuzzer.points import fitted, point
from tests.independent import check

# Most claims get a small effort; every 50th gets enough for the search's deeper tactics.
SECONDS, MORE_SECONDS = 0.016, 0.2


class Trial(NamedTuple):
    """`verdicts` are those of the usual search and of the one without numeric pruning.

    `confirmed` says that the evaluator was sure of the witness, or of some admissible point.
    """

    seed: int
    kind: str
    verdicts: tuple[str, ...]
    confirmed: bool = False
    faults: tuple[str, ...] = ()
    crashes: tuple[str, ...] = ()


def samples_of(keys: Mapping[str, Any], seed: int) -> Iterator[tuple[Mapping[str, Any], str]]:
    """Points, each with what the evaluator says of the claim there at a quick look."""
    random, near = Random(seed), re.findall(r"-?\d+(?:/\d+)?", " ".join(keys.get("assume", [])))
    names = sum(len(keys.get(sort, [])) for sort in (*SORTS, "types"))
    points = (point(random, keys, near) for _ in range(4 if "limit" in keys else min(40, 1 + 20 * names)))
    points = (fitted(values, keys) if random.random() < 0.6 else values for values in points)
    return (
        (values, check(keys, values, ties=True, quick=True))
        for values in {str(p): p for p in points}.values()
    )


def _objection(
    keys: Mapping[str, Any], judgement: Judgement, samples: Iterable[tuple[Mapping[str, Any], str]]
) -> tuple[str | None, bool]:
    """What speaks against a verdict, if anything, and whether anything speaks for it."""
    expected = {"proved": "holds", "vacuous": "excluded"}.get(judgement.verdict, judgement.reason)
    checks = [
        (values, check(keys, values, ties=True), [expected])
        for values in [judgement.example]
        if values is not None
    ]
    if judgement.verdict != "refuted":
        checks += [(values, outcome, [expected, "excluded"]) for values, outcome in samples]
    for values, outcome, allowed in checks:
        if outcome not in (*allowed, "unsure") and check(keys, values, ties=True) == outcome:
            return f"{judgement.verdict} ({expected}), but {outcome} at {values}", False
    return None, any(outcome == expected for _, outcome, _ in checks)


def _hints(
    keys: Mapping[str, Any], samples: Iterable[tuple[Mapping[str, Any], str]], seed: int
) -> dict[bool, Any]:
    """A point for the search with pruning to try first, and one for the search without.

    The first is a decoy, which the kernel must not take for a counterexample. The second is admissible, so
    that no effort goes into vacuity.
    """
    hints = {True: None, False: None}
    for values, outcome in samples if "assume" in keys or seed % 2 else ():
        if "recurrence" in str(values) or "'law'" in str(values):
            continue  # a fitted sequence, or a law with names in it, is no legal witness
        if seed % 2 and outcome in ("holds", "excluded"):
            hints[True] = hints[True] or values
        if outcome == "holds":
            return {**hints, False: values}
    return hints


def described(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {place.name}: {str(error)[:80]}"


def trial(seed: int, kind: str, scale: float = 1) -> Trial:
    return judged(generated(seed, kind), kind, seed, scale)


def judged(keys: Mapping[str, Any], kind: str, seed: int, scale: float = 1) -> Trial:
    try:
        claim = Claim.parse(**keys)
    except InputError:
        return Trial(seed, kind, ("refused",))
    first, *samples = tee(samples_of(keys, seed), 3)
    hints = _hints(keys, islice(first, 12), seed)
    seconds = scale * (SECONDS if seed % 50 else MORE_SECONDS)
    if kind in MIXED or "types" in keys:
        seconds *= 3
    elif kind.startswith("O-terms"):
        seconds *= 12
    verdicts, judgements, crashes = [], {}, []
    for pruning in (True, False):
        try:
            # Only the count ends a search, so that a busy machine gives the same result.
            with patch.object(effort, "_SHARE_OF_CLOCK", 10_000):
                decision = decide(claim, seconds=seconds, pruning=pruning, hint=hints[pruning])
        except Exception as error:
            crashes.append(described(error))
            decision = Decision("crashed")
        crashes += [decision.fault] if decision.fault else []
        verdicts.append(decision.verdict)
        if decision.judgement is not None:
            judgements.setdefault(decision.verdict, decision.judgement)
    opinions = [_objection(keys, judgement, samples.pop()) for judgement in judgements.values()]
    faults = [fault for fault, _ in opinions if fault]
    if "refuted" in judgements and len(judgements) > 1:
        faults.append(" and ".join(judgements))
    return Trial(
        seed, kind, tuple(verdicts), any(sure for _, sure in opinions), tuple(faults), tuple(crashes)
    )
