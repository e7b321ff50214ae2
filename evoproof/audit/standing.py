"""From the outcomes of single steps to verdicts, standings and the exit status."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from evoproof.audit.model import SEVERITIES, WEAKER, Result, Severity, Step, Verdict
from evoproof.audit.outcome import Outcome
from evoproof.audit.plan import Node, Plan

Standing = Literal[
    "false as stated", "has a gap", "undecided", "assumed", "stands with repairs", "stands", "open"
]

HOLDING: tuple[Verdict, ...] = ("proved", *WEAKER)
STRONGEST_FIRST: tuple[Verdict, ...] = (*HOLDING, "unknown", "gap")
FAILED: tuple[Verdict, ...] = ("refuted", "violated", "vacuous")


@dataclass(eq=False)
class CheckedStep:
    """A step with its verdict: that of its `outcome`, or the weaker one of what it rests on."""

    step: Step
    outcome: Outcome
    verdict: Verdict
    weakened_by: list[str] = field(default_factory=list)
    repairs: list[CheckedStep] = field(default_factory=list)
    parts: list[CheckedStep] = field(default_factory=list)
    """The other findings that come of the same mistake, and are reported with this one."""

    @property
    def holds(self) -> bool:
        return self.verdict in HOLDING

    @property
    def failed(self) -> bool:
        return self.verdict in (*FAILED, "gap")

    @property
    def needs_conditions(self) -> bool:
        """A draft that fails: its side conditions are missing, which is not the author's error."""
        return self.step.draft and self.outcome.verdict in FAILED

    @property
    def is_finding(self) -> bool:
        return not self.step.aside and (self.failed or bool(self.step.fills))

    @property
    def falsifies_statement(self) -> bool:
        return self.step.states_result and not self.step.aside and self.verdict in ("refuted", "violated")

    @property
    def severity(self) -> Severity:
        """How much this finding changes: as the audit says, or else as far as its verdict shows."""
        if self.step.severity:
            return self.step.severity
        if self.falsifies_statement:
            return "statement"
        return "step" if self.failed else "omission"

    @property
    def is_mended_typo(self) -> bool:
        """A typo with a repair that holds, which is then read in its place."""
        return self.severity == "typo" and (bool(self.repairs) or not self.failed)

    @property
    def status(self) -> int:
        """This step's share of the exit status: 0 as expected, 1 a failure or surprise, 3 unknown."""
        step, judgement = self.step, self.outcome.judgement
        if self.verdict == "unknown":
            return 0 if step.expect == "unknown" and not self.outcome.error else 3
        if step.expect is None:
            return 1 if self.failed else 0
        other_reason = step.reason and judgement and step.reason != judgement.reason
        return 1 if self.verdict != step.expect or other_reason else 0


@dataclass(eq=False)
class CheckedResult:
    """A numbered result with its standing. `support` is every step that it rests on, as repaired."""

    result: Result
    standing: Standing
    steps: list[CheckedStep]
    support: list[CheckedStep]
    repaired_statement_stands: bool
    statement_verdict: Verdict | None
    """The verdict on the result's own statement, as repaired, if a step states it."""

    @property
    def adds_up(self) -> bool:
        """Whether the result's own statement is proved, rather than only the steps towards it."""
        return self.statement_verdict == "proved"

    def only(self, verdict: Verdict) -> list[CheckedStep]:
        return [checked for checked in self.support if checked.outcome.verdict == verdict]


@dataclass(eq=False)
class CheckedAudit:
    """An audit after a run. `results` leaves out those with a step that the run did not check."""

    plan: Plan
    steps: dict[str, CheckedStep]
    results: list[CheckedResult]

    @property
    def findings(self) -> list[CheckedStep]:
        """The failed and the missing steps, one for each mistake, worst first."""
        found = [checked for checked in self.steps.values() if checked.is_finding]
        parts = {part for checked in found for part in checked.parts}
        return sorted((checked for checked in found if checked not in parts), key=_mildness)


def _mildness(checked: CheckedStep) -> tuple[int, ...]:
    return SEVERITIES.index(checked.severity), bool(checked.repairs) or not checked.failed, checked.step.minor


def exit_status(steps: Iterable[CheckedStep]) -> int:
    statuses = {checked.status for checked in steps}
    return 1 if 1 in statuses else max(statuses, default=0)


def assess(plan: Plan, outcomes: Mapping[str, Outcome]) -> CheckedAudit:
    """Pass weaker verdicts on to what rests on them, and give each result its standing."""
    return _Assessment(plan, outcomes).finish()


class _Assessment:
    def __init__(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> None:
        self.plan = plan
        self.steps: dict[str, CheckedStep] = {}
        # The verdict that each step or result hands on once repaired, and what that is made of.
        self.hands_on: dict[Node, Verdict] = {}
        self.made_of: dict[Node, list[Node]] = {}
        for node in plan.order:
            if not node.is_result and node.name in outcomes:
                self._add_step(plan.steps[node.name], outcomes[node.name])
            elif node.is_result and all(part in self.hands_on for part in plan.rests_on[node]):
                self.made_of[node] = plan.rests_on[node]
                self.hands_on[node] = _weakest(self.hands_on[part] for part in plan.rests_on[node])

    def _add_step(self, step: Step, outcome: Outcome) -> None:
        node = Node(step.id)
        checked = self.steps[step.id] = CheckedStep(step, outcome, outcome.verdict)
        premises = [*self.plan.rests_on[node], *map(Node, outcome.lemmas_used)]
        if checked.needs_conditions:
            checked.verdict = "unknown"
        elif not checked.failed:
            inherited = {premise: self._inherited(premise, premises) for premise in premises}
            checked.verdict = _weakest([outcome.verdict, *inherited.values()])
            if checked.verdict != outcome.verdict:
                checked.weakened_by = [
                    p.name for p, verdict in inherited.items() if verdict == checked.verdict
                ]

        self.hands_on[node], self.made_of[node] = checked.verdict, premises
        if checked.failed:
            repairs = [Node(name) for name in self.plan.repaired_by[step.id]]
            holding = [repair for repair in repairs if self.hands_on[repair] in HOLDING]
            checked.repairs = [self.steps[repair.name] for repair in holding]
            # Several repairs of one step may each supply a part, so the weakest counts.
            self.hands_on[node] = _weakest(self.hands_on[r] for r in holding) if holding else "gap"
            self.made_of[node] = holding

    def _inherited(self, premise: Node, premises: list[Node]) -> Verdict:
        if premise.is_result or not self.steps[premise.name].failed:
            return self.hands_on[premise]
        uses_repair = any(repair in premises for repair in self.made_of[premise])
        return self.hands_on[premise] if uses_repair or self.steps[premise.name].is_mended_typo else "gap"

    def _support(self, nodes: Iterable[Node]) -> list[CheckedStep]:
        seen = set(nodes)
        pending = list(seen)
        while pending:
            new = set(self.made_of[pending.pop()]) - seen
            seen |= new
            pending += new
        return sorted(
            (self.steps[n.name] for n in seen if not n.is_result), key=lambda c: self.place[c.step.id]
        )

    def _result(self, result: Result) -> CheckedResult:
        node = Node(result.name, True)
        steps = [self.steps[step.id] for step in result.steps if step.id in self.steps]
        support = self._support([node])
        statements = [checked for checked in steps if checked.step.states_result and not checked.step.aside]
        false = any(checked.falsifies_statement and not checked.is_mended_typo for checked in statements)
        stated = _weakest(self.hands_on[Node(c.step.id)] for c in statements) if statements else None
        is_assumed = stated == "assumed" or {checked.verdict for checked in support} == {"assumed"}
        standing: Standing = "stands"
        if false:
            standing = "false as stated"
        elif self.hands_on[node] in ("gap", "unknown"):
            standing = "has a gap" if self.hands_on[node] == "gap" else "undecided"
        elif result.conjecture and stated != "proved":
            standing = "open"
        elif is_assumed:
            standing = "assumed"
        elif any((c.failed or c.step.fills) and not c.is_mended_typo for c in support):
            standing = "stands with repairs"
        repaired = false and self.hands_on[node] in HOLDING and not is_assumed
        return CheckedResult(result, standing, steps, support, repaired, stated)

    def finish(self) -> CheckedAudit:
        self.place = {name: index for index, name in enumerate(self.plan.steps)}
        complete = [r for r in self.plan.audit.results if Node(r.name, True) in self.hands_on]
        steps = {name: self.steps[name] for name in self.plan.steps if name in self.steps}
        for checked in steps.values():
            if checked.is_finding and checked.step.part_of in steps:
                steps[checked.step.part_of].parts.append(checked)
        return CheckedAudit(self.plan, steps, [self._result(result) for result in complete])


def _weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=STRONGEST_FIRST.index, default="proved")
