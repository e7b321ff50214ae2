"""The report on one audit. Its first screen is for a referee with ten minutes; the rest is for look-up."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evoproof import __version__
from evoproof.audit.model import WEAKER, Remark
from evoproof.audit.plan import Node, listed
from evoproof.audit.standing import CheckedAudit, CheckedResult, CheckedStep
from evoproof.report import graph, steps, wording
from evoproof.report.comments import comments
from evoproof.report.escaping import code, fenced, prose, slugs
from evoproof.report.statement import badge, head

DEFAULT_SCOPE = "This checks the steps as extracted from the paper. Compare a finding with the original."
REMARK_LABELS = {"typo": "Typo", "extraction": "Possibly damage from text extraction", "remark": "Remark"}
MEANINGS = {
    "proved": "Holds for all values. The kernel accepted a proof.",
    "refuted": "The kernel confirmed a point where the assumptions hold and the claim does not.",
    "vacuous": "The assumptions contradict each other.",
    "bounded": "Holds for every instance within the stated bounds.",
    "tested": "No violation in the stated number of cases, or at the stated confidence.",
    "violated": "A bounded, fuzzed or statistical check failed.",
    "gap": "The paper needs a step that it does not give, and no repair supplies it.",
    "assumed": "Taken on trust, or proved only from something that is.",
    "unknown": "Undecided. This says nothing against the step.",
    "false as stated": "The result's own statement fails.",
    "has a gap": "It rests on a gap, or on a failed step with no repair. The result itself may well be true.",
    "undecided": "It rests on an unknown step.",
    "stands with repairs": "Every failed step has a repair that holds, and what follows uses the repair.",
    "stands": "No step that it rests on fails.",
    "open": "A conjecture. Its steps are evidence, not a proof.",
}


@dataclass(frozen=True)
class Attachment:
    """A file beside the report: a figure, a proof or a query."""

    caption: str
    path: str
    is_figure: bool = False


def step_slugs(audit: CheckedAudit) -> dict[str, str]:
    """The name of each step's anchor and files."""
    return dict(zip(audit.plan.steps, slugs(audit.plan.steps, fallback="step"), strict=True))


@dataclass
class Document:
    """`command` reruns the audit, where a command can; `attachments` are by the step's id."""

    audit: CheckedAudit
    command: Sequence[str] = ()
    attachments: Mapping[str, Sequence[Attachment]] = field(default_factory=dict)

    def render(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    @cached_property
    def _anchors(self) -> dict[Node, str]:
        results = self.audit.plan.results
        anchors = {Node(name): f"step-{slug}" for name, slug in step_slugs(self.audit).items()}
        pairs = zip(results, slugs(results, fallback="claims"), strict=True)
        return anchors | {Node(name, True): f"result-{slug}" for name, slug in pairs}

    def _link(self, node: Node, text: str = "") -> str:
        shown = prose(text or node.name) if text or node.is_result else code(node.name)
        return f"[{shown}](#{self._anchors[node]})"

    def _links(self, checked: Iterable[CheckedStep]) -> str:
        return ", ".join(self._link(Node(each.step.id)) for each in checked)

    def _blocks(self) -> Iterator[str]:
        audit, paper = self.audit, self.audit.plan.audit
        yield f"# {prose(paper.title or paper.paper)}"
        yield prose(paper.citation)
        yield prose(paper.scope or DEFAULT_SCOPE)
        yield f"**{wording.counted(len(audit.steps), 'step')}:** {wording.tally(audit.steps.values())}."
        named = [checked for checked in audit.results if checked.result.name]
        if named:
            yield steps.table(["Result", "Standing", "Findings", "Not proved"], map(self._row, named))
            if not all(checked.adds_up for checked in named):
                yield "† The steps are checked one by one. That they add up to the result is not proved."
        yield from self._findings()
        if overview := graph.overview(audit):
            yield from ("## What rests on what", overview)
        for checked in audit.results:
            yield from self._result(checked, with_graph=len(named) > 1)
        yield from self._closing()

    def _row(self, checked: CheckedResult) -> list[str]:
        result = checked.result
        name = self._link(Node(result.name, True)) + (f": {prose(result.title)}" if result.title else "")
        weaker = [f"{len(found)} {verdict}" for verdict in WEAKER if (found := checked.only(verdict))]
        if result.not_checked:
            weaker.append("parts not checked")
        numbers = [link for home, link in self._numbered_findings if home == result.name]
        standing = _standing(checked).replace(" ", "&nbsp;", 1)
        return [name, standing, ", ".join(numbers), ", ".join(weaker) + ("" if checked.adds_up else " †")]

    @cached_property
    def _numbered_findings(self) -> list[tuple[str, str]]:
        findings = enumerate(self.audit.findings, 1)
        return [(c.step.result, self._link(Node(c.step.id), str(place))) for place, c in findings]

    def _findings(self) -> Iterator[str]:
        every = self.audit.steps.values()
        yield "## Findings"
        findings = [
            f"{place}. {self._finding(checked)}" for place, checked in enumerate(self.audit.findings, 1)
        ]
        if any(checked.outcome.verdict not in ("unknown", "assumed") for checked in every):
            yield "\n".join(findings) or "No step of the paper was found to fail."
        else:
            yield "\n".join(findings) or "Nothing was decided, so this report says nothing of the paper."
        others = {
            "Not as the audit expects": [
                c for c in every if c.status == 1 and (c.step.expect or c.step.aside)
            ],
            "Drafts that still need side conditions, which are no findings": [
                c for c in every if c.needs_conditions
            ],
            "Undecided": [c for c in every if c.verdict == "unknown" and not c.needs_conditions],
        }
        yield from (f"**{label}:** {self._links(found)}." for label, found in others.items() if found)

    def _finding(self, checked: CheckedStep) -> str:
        step, outcome = checked.step, checked.outcome
        place = self._link(Node(step.id), step.title)
        if step.result:
            place = f"{prose(step.result)}: {place}"
        if checked.repairs:
            remedy = (
                f"Repair: {self._links(checked.repairs)} ({', '.join(r.verdict for r in checked.repairs)})."
            )
        elif outcome.repairs:
            remedy = prose(wording.sentence(f"Proved repair: {outcome.repairs[0].description}"))
        else:
            remedy = "" if checked.failed else f"Supplied here ({checked.verdict})."
        kind = badge(checked.verdict) if checked.failed else "🟡 **omitted**"
        words = prose(wording.sentence(step.comment) or wording.finding_in_words(checked))
        return f"{kind} · {place}. {words} {remedy}".rstrip()

    def _result(self, checked: CheckedResult, *, with_graph: bool) -> Iterator[str]:
        result = checked.result
        node = Node(result.name, True)
        yield f'<a id="{self._anchors[node]}"></a>'
        yield f"## {prose(result.name or 'Claims')}" + (f": {prose(result.title)}" if result.title else "")
        if result.name:
            yield _standing(checked)
            yield result.statement and f"> {prose(result.statement)}"
            yield "\n".join(self._caveats(checked))
        if with_graph and (diagram := graph.of_steps(self.audit, checked.steps)):
            yield from ("<details><summary>How its steps rest on each other</summary>", diagram, "</details>")
        for step in checked.steps:
            yield from self._step(step)

    def _caveats(self, checked: CheckedResult) -> Iterator[str]:
        result = checked.result
        premises = self.audit.plan.rests_on[Node(result.name, True)]
        cited = premises[len(premises) - len(listed(result.rests_on)) :]
        if cited:
            yield f"- **Rests on:** {', '.join(map(self._link, cited))}"
        groups = {
            "Failed, and not repaired in the audit": [
                c for c in checked.support if c.failed and not c.repairs
            ],
            "Repaired": [c for c in checked.support if c.repairs],
            "Undecided": [c for c in checked.support if c.verdict == "unknown"],
            **{f"Only {verdict}": checked.only(verdict) for verdict in WEAKER},
        }
        yield from (f"- **{label}:** {self._links(found)}" for label, found in groups.items() if found)
        if not checked.adds_up:
            yield "- **Not itself proved:** that the steps add up to the result"
        yield from (f"- **Not checked:** {prose(part)}" for part in listed(result.not_checked))
        yield from map(_remark, result.remarks)

    def _step(self, checked: CheckedStep) -> Iterator[str]:
        step = checked.step
        slug = self._anchors[Node(step.id)].removeprefix("step-")
        qualifier = prose(wording.verdict_qualifier(checked))
        role = " · an aside, on which no result rests" if step.aside else ""
        if step.states_result:
            role += " · the result's own statement"
        yield head(slug, prose(step.title or step.id), checked.verdict, qualifier) + role
        related = {
            "Rests on": self.audit.plan.rests_on[Node(step.id)],
            "Repairs": [Node(name) for name in step.repairs],
            "Repaired by": [Node(repair.step.id) for repair in checked.repairs],
        }
        bullets = [
            f"- **{label}:** {', '.join(map(self._link, nodes))}" for label, nodes in related.items() if nodes
        ]
        yield from steps.body(checked, bullets)
        attached = self.attachments.get(step.id, ())
        for figure in attached:
            if figure.is_figure:
                yield from (f"![Figure]({figure.path})", prose(figure.caption))
        footer = [f"Rerun: {code(shlex.join([*self.command, *_only(step.id)]))}"] if self.command else []
        footer += [f"[{prose(file.caption)}]({file.path})" for file in attached if not file.is_figure]
        yield (footer and f"<sub>{' · '.join(footer)}</sub>") or ""

    def _closing(self) -> Iterator[str]:
        audit, paper = self.audit, self.audit.plan.audit
        left_out = [*listed(paper.not_checked)]
        left_out += [
            f"{result.name}: {part}" for result in paper.results for part in listed(result.not_checked)
        ]
        if left_out:
            yield from ("## Not checked", "\n".join(f"- {prose(part)}" for part in left_out))
        if paper.remarks:
            yield from ("## Remarks", "\n".join(map(_remark, paper.remarks)))
        shown = {
            *(c.verdict for c in audit.steps.values()),
            *(c.standing for c in audit.results if c.result.name),
        }
        yield "## What the words mean"
        yield steps.table(
            ["Word", "Meaning"], ([badge(word), text] for word, text in MEANINGS.items() if word in shown)
        )
        yield f"Written by evoproof {__version__}. `evoproof replay` on this folder checks the proofs again."
        yield "## Comments to the authors"
        text = comments(audit)
        yield fenced(text) if text else "None arise from this audit."


def _only(name: str) -> list[str]:
    return [f"--only={name}"] if name.startswith("-") else ["--only", name]


def _standing(checked: CheckedResult) -> str:
    return badge(checked.standing) + wording.standing_in_words(checked).removeprefix(checked.standing)


def _remark(remark: Remark) -> str:
    return f"- **{REMARK_LABELS[remark.kind]}:** {prose(remark.text)}"
