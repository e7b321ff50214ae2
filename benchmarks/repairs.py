"""How many false claims get a proved repair, how long that takes, and how many planted slips are undone."""

import time
from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import median

from benchmarks.labelled import CLAIMS, labelled
from benchmarks.planting import planted
from evoproof.advice import repairs
from evoproof.advice.restating import says_the_same
from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.search import Decision, decide

SETS = ("paper-steps", "published-steps", "structures", "asymptotic")
PLANTED_IN = (
    *("fresh-sources", "fresh-scalar", "fresh-structures", "fresh-descent", "fresh-sequences"),
    *("fresh-asymptotic", "held-out", "matrices", "probability", "analysis"),
)
SLIPS, SEED = 60, 2


def _row(name: str) -> str:
    false = [entry.claim for entry in labelled(CLAIMS / f"{name}.toml") if entry.expect == "refuted"]
    repaired, times = 0, []
    for claim in false:
        decision = decide(claim)
        start = time.process_time()
        found = repairs(claim, decision)
        times.append(time.process_time() - start)
        repaired += any(
            verify(repair.claim, repair.decision.certificate or {}).verdict == "proved" for repair in found
        )
    share = f"{repaired} ({repaired / len(false):.0%})"
    return f"| {name} | {len(false)} | {share} | {median(times):.2f} s | {max(times):.1f} s |"


def _slips() -> Iterator[tuple[Claim, Claim, Decision]]:
    """True claims in random order, each with a slip that is quickly refuted."""
    entries = (entry for name in PLANTED_IN for entry in labelled(CLAIMS / f"{name}.toml"))
    true, draw = [entry.claim for entry in entries if entry.expect == "proved"], Random(SEED)
    draw.shuffle(true)
    for claim in true:
        for _, wrong in list(planted(claim, draw))[:2]:
            if (decision := decide(wrong, share=0.02)).verdict == "refuted":
                yield claim, wrong, decision
                break


def _planted() -> str:
    offers = [
        [
            found.claim.assume == meant.assume
            and (found.claim.show is meant.show or says_the_same(found.claim.show, meant.show))
            for found in repairs(wrong, decision)
        ]
        for meant, wrong, decision in islice(_slips(), SLIPS)
    ]
    return (
        f"Of {len(offers)} slips planted at random in the text of true claims, the original is offered for"
        f" {sum(map(any, offers))}, and first for {sum(own[:1] == [True] for own in offers)};"
        f" {offers.count([])} get no repair."
    )


def measure() -> str:
    return "\n".join(
        [
            "## Repairs",
            "",
            "| Set | False claims | With a proved repair | Median search | Longest |",
            "|---|---|---|---|---|",
            *map(_row, SETS),
            "",
            "Each claim labelled false in `benchmarks/claims` is decided and repaired with the default"
            " limit of 10 s, and the kernel checks each repair again. A claim that is not refuted"
            " counts as not repaired. Times are CPU time. The target is 70% of paper-steps and"
            " published-steps together; the search was developed with these sets in view.",
            "",
            _planted(),
        ]
    )


if __name__ == "__main__":
    print(measure())
