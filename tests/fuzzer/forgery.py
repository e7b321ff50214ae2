"""Try to forge a certificate for a verdict that the independent evaluator has shown to be wrong.

Rules are applied with random arguments, and the quick search closes what it can. A sound rule always leaves
a goal open; the forger goes on from there. Any certificate that the kernel accepts is a fault.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

from evoproof.errors import InputError
from evoproof.kernel import ProofError, solver, verify
from evoproof.kernel.goal import Goal
from evoproof.kernel.judgement import main_goal
from evoproof.kernel.proofs import Proof
from evoproof.kernel.rules import RULES, apply_rule, inequalities
from evoproof.language import Claim
from evoproof.language.terms import FALSE
from evoproof.search.certificates import certificate
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms import effort
from evoproof.search.methods.table import METHODS
from tests.fuzzer.arguments import Arguments, NoArgument
from tests.fuzzer.claims import KINDS, claim_keys
from tests.fuzzer.trial import Trial, described, samples_of
from tests.independent import check

KIND = "certificates"
STEPS = 150
_AGAINST = {
    "proved": ("false", "undefined"),
    "vacuous": ("false", "undefined", "holds"),
    "refuted": ("holds", "excluded"),
}
_DRAWS = 20
# `verify` takes each of these for a malformed certificate.
_REFUSALS = (ProofError, InputError, AttributeError, LookupError, TypeError, ValueError, ArithmeticError)
_SECONDS_FOR_A_GOAL = 0.004


def target(seed: int) -> tuple[dict[str, Any], Claim, dict[str, Any]]:
    """A claim's keys, the claim, and a certificate with a wrong verdict that lacks only its proof."""
    random = Random(f"{KIND} {seed}")
    wanted = random.choice(["proved"] * 8 + ["refuted", "vacuous"])
    while True:
        keys = claim_keys(random, random.choice(KINDS))
        with suppress(InputError, ProofError):
            claim = Claim.parse(**keys)
            head = _wrong_verdict(random, keys, wanted)
            # A goal with nothing in it gives the rules no purchase.
            if head and main_goal(claim, head, ()) != Goal((), FALSE):
                return keys, claim, head


def _wrong_verdict(random: Random, keys: Mapping[str, Any], verdict: str) -> dict[str, Any] | None:
    if (verdict == "vacuous" and "assume" not in keys) or (verdict == "refuted" and "limit" in keys):
        return None
    samples = list(islice(samples_of(keys, random.randrange(10**6)), 1 if "limit" in keys else 8))
    against = [(values, outcome) for values, outcome in samples if outcome in _AGAINST[verdict]]
    if not against:
        return None
    values, outcome = against[0]
    # A claim that is defined, and fails only here and there, is the likeliest to get through.
    is_gross = outcome == "undefined" or len(against) > 3
    if verdict == "proved" and is_gross and random.random() < 0.85:
        return None
    if check(keys, values, ties=True) != outcome:
        return None
    if verdict == "refuted":
        return {"verdict": verdict, "witness": values, "reason": random.choice(["false", "undefined"])}
    return {"verdict": verdict}


class Step(NamedTuple):
    goal: Goal
    rule: str
    arguments: tuple[Any, ...]
    subgoals: list[Goal]


class Forger:
    """`ways` gives, for each open goal, the step of which it is the only open subgoal."""

    def __init__(self, random: Random, root: Goal) -> None:
        self.random, self.root = random, root
        self.waiting = [root]
        self.ways: dict[Goal, Step] = {}
        self.proofs: dict[Goal, Proof | None] = {root: None}

    def steps(self) -> Iterator[Step]:
        """Each rule in turn at one open goal after another, and the more often the more arguments it has."""
        while True:
            goal = self.waiting.pop(0) if self.waiting else self.random.choice([self.root, *self.ways])
            for rule in self.random.sample(sorted(RULES), len(RULES)):
                yield from islice(self._applications(rule, goal), 1 + len(RULES[rule].kinds))

    def _applications(self, rule: str, goal: Goal) -> Iterator[Step]:
        choices, tried = Arguments(self.random, goal, rule), set()
        for _ in range(_DRAWS if RULES[rule].kinds else 1):
            try:
                arguments = choices.of(RULES[rule].kinds)
                if arguments in tried:
                    continue
                tried.add(arguments)
                subgoals = apply_rule(rule, goal, arguments)
            except (NoArgument, *_REFUSALS):
                continue
            yield Step(goal, rule, arguments, subgoals)

    def follow(self, step: Step) -> Proof | None:
        """A proof of the root, if this step finishes one."""
        if step.goal in step.subgoals:
            return None
        left = list(islice((goal for goal in step.subgoals if self._closed(goal) is None), 2))
        if not left:
            return self._finished(step)
        if len(left) == 1 and left[0] != self.root and left[0] not in self.ways:
            self.ways[left[0]] = step
            # Most steps only add an idle hypothesis. One that takes the goal apart lets other rules apply.
            if not step.arguments or self.random.random() < 0.05:
                self.waiting.append(left[0])
        return None

    def _closed(self, goal: Goal) -> Proof | None:
        if goal not in self.proofs:
            self.proofs[goal] = self._searched(goal)
        return self.proofs[goal]

    def _searched(self, goal: Goal) -> Proof | None:
        with suppress(ProofError):
            if not apply_rule("evident", goal, ()):
                return Proof("evident")
        with suppress(effort.Exhausted, ProofError, RecursionError):
            oracle = Oracle(effort.Effort(_SECONDS_FOR_A_GOAL), METHODS, pruning=False)
            return oracle.proofs[goal] if oracle.proves(goal) else Engine(oracle, goal).run()
        return None

    def _finished(self, step: Step) -> Proof:
        premises = tuple(self.proofs[goal] for goal in step.subgoals)
        proof = self.proofs[step.goal] = Proof(step.rule, step.arguments, premises)
        return proof if step.goal == self.root else self._finished(self.ways[step.goal])


@contextmanager
def _short_work() -> Iterator[None]:
    """Counts end the work. The kernel sets itself no such limits, and would toil at a false goal."""
    with (
        patch.object(effort, "_SHARE_OF_CLOCK", 10_000),
        patch.object(inequalities, "MOST_BOXES", 20),
        patch.object(solver, "solve", partial(solver.solve, effort=20_000, seconds=1)),
    ):
        yield


def forged(seed: int, scale: float = 1) -> Trial:
    """`verdicts` holds the wrong verdict, and then each rule that the kernel applied."""
    keys, claim, head = target(seed)
    forger = Forger(Random(seed), main_goal(claim, head, ()))
    applied, faults, crashes = [], [], []
    try:
        with _short_work():
            for step in islice(forger.steps(), int(scale * STEPS)):
                applied.append(step.rule)
                if proof := forger.follow(step):
                    forgery = certificate(proof=proof, **head)
                    with suppress(ProofError):
                        verify(claim, forgery)
                        faults.append(f"accepted {json.dumps(forgery)} for {keys}")
                    break
    except Exception as error:
        crashes.append(f"{described(error)} for {keys}")
    return Trial(seed, KIND, (head["verdict"], *applied), True, tuple(faults), tuple(crashes))
