"""Push each constant in the bundled audits' proved claims until the claim is false: the audit notices.

The independent evaluator says when a claim has become false. The claims come from reports/, which holds
the derived ones too. `make push-constants` takes every constant, and the suite a sample.
"""

import json
import os
import random
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import islice, starmap
from pathlib import Path

import pytest

from evoproof import Audit, Claim, InputError, check
from evoproof.kernel import ProofError, verify
from evoproof.language.terms import make, number
from tests import independent

SAMPLE = None if os.environ.get("EVOPROOF_PUSH_ALL") else 6
PROOFS = sorted(Path(__file__).parents[2].glob("reports/*/proofs/*.json"))
PUSHES = [sign * Fraction(size) for size in ("1/100", "1/3", "1", "10", "1000") for sign in (1, -1)]
FALSE = ("false", "undefined")


def constants(term):
    """Each occurrence of a number, with a function that rebuilds the term around another number."""

    def around(place, rebuild, new):
        return make(term.op, [*term.args[:place], rebuild(new), *term.args[place + 1 :]], term.value)

    if term.op == "num":
        yield term.value, number
    for place, part in enumerate(term.args):
        yield from ((value, partial(around, place, rebuild)) for value, rebuild in constants(part))


def occurrences(claim):
    """Each constant of `show` and of the assumptions, with a function that rebuilds the claim."""

    def around(rebuild, new):
        *assume, show = rebuild(new).args
        return Claim.parse(**replace(claim, assume=tuple(assume), show=show).to_json())

    whole = make("and", [*claim.assume, claim.show])
    return [(claim, value, partial(around, rebuild)) for value, rebuild in constants(whole)]


def nearby(point, claim, draw):
    """The point with some of its numbers drawn afresh."""

    def drawn(value, is_whole):
        if isinstance(value, list):
            return [drawn(part, False) for part in value]
        if not isinstance(value, str) or draw.random() < 0.5:
            return value
        return str(Fraction(draw.randint(-3, 12), 1 if is_whole else draw.choice([1, 1, 2, 7, 100])))

    return {name: drawn(value, claim.types[name] == "int") for name, value in point.items()}


def test_a_constant_pushed_until_false_is_noticed():
    records = [json.loads(path.read_text()) for path in PROOFS]
    proved = {Claim.parse(**r["claim"]): r["certificate"] for r in records if r["verdict"] == "proved"}
    draw = random.Random(0)

    @cache
    def points(claim):
        """Some that the assumptions admit, and some that they exclude and a pushed one might not."""
        example = (proved[claim].get("example") or {"point": {}})["point"]
        if example.keys() != claim.types.keys():
            return []
        found = [example, *(nearby(example, claim, draw) for _ in range(40))]
        seen = [(independent.check(claim.to_json(), point, ties=True), point) for point in found]
        assert not [point for outcome, point in seen if outcome in FALSE], claim
        return [p for kind in ("holds", "excluded") for p in islice((p for o, p in seen if o == kind), 6)]

    def until_false(claim, value, rebuild):
        for push in PUSHES:
            try:
                moved = rebuild(value + push * (value or 1))
            except InputError:
                continue
            keys = moved.to_json()
            if any(independent.check(keys, point, ties=True) in FALSE for point in points(claim)):
                return claim, moved
        return None

    every = [occurrence for claim in proved for occurrence in occurrences(claim)]
    draw.shuffle(every)
    false = [*islice(filter(None, starmap(until_false, every)), SAMPLE)]
    audit = Audit("pushed")
    result = audit.result("Pushed")
    for index, (claim, moved) in enumerate(false):
        result.claim(str(index), show=moved, expect="proved")
        with pytest.raises(ProofError):
            verify(moved, proved[claim])
    report = check(audit, seconds=1, cache=False)
    print(f"{len(false)} of {len(every)} constants were pushed until false.", str(report).splitlines()[-1])
    assert len(false) >= (SAMPLE or len(every) / 5)
    assert [step.outcome.claim for step in report.steps if step.verdict in ("proved", "vacuous")] == []
    assert report.status == 1
