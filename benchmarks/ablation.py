"""Which tactics the labelled claims and the audits can do without.

EVOPROOF_OUTSIDE_CLAIMS may name a folder with further labelled claim files, such as public sets.
"""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.labelled import CLAIMS, labelled
from evoproof.kernel.goal import Goal
from evoproof.language import Claim
from evoproof.search import Decision, decide
from evoproof.search.engine.oracle import Oracle, Proposals, Tactic
from evoproof.search.engine.plan import Plan
from evoproof.search.methods.table import METHODS

REPORTS = CLAIMS.parent.parent / "reports"
# A tactic is also needed where a proof without it takes this much more effort, about a third of a second.
NOTICEABLE = 300_000


def _label(tactic: Tactic) -> str:
    own = tactic.propose
    function, settings = (own.func, own.keywords) if isinstance(own, partial) else (own, {})
    return f"{function.__module__.split('methods.')[-1]}.{function.__name__}{settings or ''}"


def _decided(claim: Claim, suited_to: Callable[[Goal], Sequence[Tactic]]) -> Decision:
    with patch("evoproof.search.decision.METHODS", METHODS._replace(suited_to=suited_to)):
        return decide(claim)


def _with_helpers(claim: Claim, offered: set[str]) -> tuple[Decision, set[str]]:
    """The decision, and the tactics that proved a goal, or proposed a plan whose holes were all proved."""
    proposed: list[tuple[str, Oracle, Plan]] = []

    def watched(tactic: Tactic, oracle: Oracle, goal: Goal) -> Proposals:
        offered.add(_label(tactic))
        for extra, plan in tactic.propose(oracle, goal):
            proposed.append((_label(tactic), oracle, plan))
            yield extra, plan
        if goal in oracle.proofs:
            proposed.append((_label(tactic), oracle, Plan(goal)))

    decision = _decided(
        claim,
        lambda goal: [each._replace(propose=partial(watched, each)) for each in METHODS.suited_to(goal)],
    )
    helpers = (label for label, oracle, plan in proposed if all(h in oracle.proofs for h in plan.holes()))
    return decision, set(helpers)


def _is_needed(label: str, claim: Claim, usual: Decision) -> bool:
    without = _decided(
        claim, lambda goal: [each for each in METHODS.suited_to(goal) if _label(each) != label]
    )
    return without.verdict != usual.verdict or without.effort > usual.effort + NOTICEABLE


def _claims() -> list[Claim]:
    outside = os.environ.get("EVOPROOF_OUTSIDE_CLAIMS")
    paths = [*sorted(CLAIMS.glob("*.toml")), *(sorted(Path(outside).glob("*.toml")) if outside else [])]
    stored = (
        json.loads(path.read_text(encoding="utf-8")) for path in sorted(REPORTS.glob("*/proofs/*.json"))
    )
    audited = [Claim.parse(**record["claim"]) for record in stored]
    return audited + [entry.claim for path in paths for entry in labelled(path)]


def measure() -> str:
    claims, offered = _claims(), set[str]()
    helped: dict[str, list[tuple[Claim, Decision]]] = defaultdict(list)
    for claim in claims:
        decision, helpers = _with_helpers(claim, offered)
        for label in helpers if decision.verdict != "unknown" else ():
            helped[label].append((claim, decision))
    spare = [
        label for label in sorted(offered) if not any(_is_needed(label, *each) for each in helped[label])
    ]
    return "\n".join(
        [
            "## Tactics left out\n",
            f"Each of {len(offered)} tactics was left out in turn, on those of {len(claims):,} labelled and "
            f"audited claims that it had helped to decide. Without any one of {len(offered) - len(spare)}, "
            "some claim is lost or takes a third of a second longer.\n",
            *(["| The others | Claims helped |\n|---|---|"] if spare else []),
            *(f"| `{label}` | {len(helped[label])} |" for label in spare),
        ]
    )


if __name__ == "__main__":
    print(measure())
