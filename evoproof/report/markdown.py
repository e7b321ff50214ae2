"""The report on one audit. Its first page is for a referee with a few minutes; the rest is for look-up."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.audit.model import WEAKER
from evoproof.audit.plan import Node, listed
from evoproof.audit.standing import CheckedAudit, CheckedResult, CheckedStep
from evoproof.report import findings, graph, wording
from evoproof.report.comments import COMMENTS, audit_comments, comments_blocks, comments_page
from evoproof.report.escaping import prose
from evoproof.report.formulas.github import NotebookMaths
from evoproof.report.pages import FOOTER, page, table
from evoproof.report.pieces import Latex
from evoproof.report.statement import badge
from evoproof.report.step_pages import StepPages, remark, standing

ABOUT = "about.md"
DEFAULT_SCOPE = "This checks the steps as extracted from the paper. Compare a finding with the original."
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
    "open": "A conjecture, or a remark given without proof. Its steps are evidence, not a proof.",
}


def report_pages(steps: StepPages) -> dict[str, str]:
    """Each page by its path."""
    name, audit = steps.name, steps.audit
    pages, further = steps.render(), []
    if comments := audit_comments(audit):
        pages[f"{name}/{COMMENTS}"] = comments_page(comments)
        further.append(f"[Comments to the authors]({name}/{COMMENTS})")
    pages[f"{name}/{ABOUT}"] = page(["# About this audit", f"[The first page](../{name}.md)", *_about(audit)])
    further.append(f"[What rests on what, remarks, and what the words mean]({name}/{ABOUT})")
    return pages | {f"{name}.md": page([*_FirstPage(steps).blocks(" · ".join(further)), FOOTER])}


def for_notebook(audit: CheckedAudit) -> str:
    """All the pages as one."""
    steps, comments = StepPages(audit, maths=NotebookMaths), audit_comments(audit)
    closing = ["# Comments to the authors", *comments_blocks(comments)] if comments else []
    return page([*_FirstPage(steps).blocks(""), *steps.render().values(), *_about(audit), *closing])


class _FirstPage:
    def __init__(self, steps: StepPages) -> None:
        self.steps = steps
        self.audit = steps.audit
        self.maths = steps.maths()
        self.numbers = {checked: number for number, checked in enumerate(self.audit.findings, 1)}

    def blocks(self, further: str) -> Iterator[str]:
        audit, paper = self.audit, self.audit.plan.audit
        yield f"# {prose(paper.title or paper.paper)}"
        yield prose(paper.citation)
        yield self.maths.text(findings.verdict(audit))
        steps = (
            f"Checked: {wording.counted(len(audit.steps), 'step')} ({wording.tally(audit.steps.values())})."
        )
        yield f"{findings.tally(audit)} {steps}".strip()
        yield further
        yield from self._findings()
        yield from self._surprises()
        yield from self._results()
        yield from ("## Scope", prose(paper.scope or DEFAULT_SCOPE))
        if left_out := listed(paper.not_checked):
            yield from ("Not checked:", "\n".join(f"- {prose(part)}" for part in left_out))

    def _findings(self) -> Iterator[str]:
        for severity, grade in findings.GRADES.items():
            found = [checked for checked in self.numbers if checked.severity == severity]
            typos = [*findings.typos(self.audit)] if severity == "typo" else []
            if found or typos:
                yield f"## {grade.mark} {grade.heading}"
                yield from (block for checked in found for block in self._finding(checked))
                yield "\n".join(f"- {self.maths.text(text)}" for text in typos)

    def _finding(self, checked: CheckedStep) -> Iterator[str]:
        step, text = checked.step, self.maths.text
        yield f"### {self.numbers[checked]}. {text(findings.title(checked))}"
        place = prose(findings.place(step))
        if printed := step.printed or step.latex:
            yield f"{f'{place}, as' if place else 'As'} printed: {self.maths.line([Latex(printed)])}"
        else:
            yield wording.sentence(place)
        yield text(findings.complaint(checked))
        yield step.defence and f"**In the authors' favour:** {text(step.defence)}"
        yield (remedy := findings.remedy(checked)) and f"**Remedy:** {text(remedy)}"
        failures = [checked, *checked.parts]
        repairs = dict.fromkeys(repair for failure in failures for repair in failure.repairs)
        evidence = f"Evidence: {', '.join(map(self._verdict, failures))}."
        if repairs:
            evidence += f" Repair: {', '.join(map(self._verdict, repairs))}."
        yield f"<sub>{evidence}</sub>"

    def _verdict(self, checked: CheckedStep) -> str:
        word = (
            f"supplied and {checked.verdict}"
            if checked.is_finding and not checked.failed
            else checked.verdict
        )
        return self.steps.link(Node(checked.step.id), word, from_first_page=True)

    def _surprises(self) -> Iterator[str]:
        every = self.audit.steps.values()
        others = {
            "Not as the audit expects": [
                c for c in every if c.status == 1 and (c.step.expect or c.step.aside)
            ],
            "Drafts that still need side conditions, which are no findings": [
                c for c in every if c.needs_conditions
            ],
            "Undecided": [c for c in every if c.verdict == "unknown" and not c.needs_conditions],
        }
        if any(others.values()):
            yield "## Not settled"
        for label, found in others.items():
            if found:
                yield f"**{label}:** {self.steps.links(found, from_first_page=True)}."

    def _results(self) -> Iterator[str]:
        yield "## Results"
        if named := [checked for checked in self.audit.results if checked.result.name]:
            yield table(["Result", "Standing", "Findings", "Not proved"], map(self._row, named))
            if not all(checked.adds_up for checked in named):
                yield "† The steps are checked one by one. That they add up to the result is not proved."
        if len(named) < len(self.audit.results):
            text = "The other steps" if named else "Every step, with its argument"
            yield self.steps.link(Node("", True), text, from_first_page=True)

    def _row(self, checked: CheckedResult) -> list[str]:
        result = checked.result
        name = self.steps.link(Node(result.name, True), from_first_page=True)
        name += f": {prose(result.title)}" if result.title else ""
        weaker = [f"{len(found)} {verdict}" for verdict in WEAKER if (found := checked.only(verdict))]
        if result.not_checked:
            weaker.append("parts not checked")
        numbers = [
            str(number)
            for finding, number in self.numbers.items()
            if any(part.step.result == result.name for part in (finding, *finding.parts))
        ]
        numbers += [
            f"{self.numbers[gap]} (in {prose(gap.step.result)})"
            for gap in checked.support
            if gap in self.numbers and gap.failed and not gap.repairs and gap.step.result != result.name
        ]
        stands = standing(checked).replace(" ", "&nbsp;", 1)
        return [name, stands, ", ".join(numbers), ", ".join(weaker) + ("" if checked.adds_up else " †")]


def _about(audit: CheckedAudit) -> Iterator[str]:
    paper = audit.plan.audit
    if overview := graph.overview(audit):
        yield from ("## What rests on what", overview)
    left_out = [f"{result.name}: {part}" for result in paper.results for part in listed(result.not_checked)]
    if left_out:
        yield from (
            "## Parts of results that were not checked",
            "\n".join(f"- {prose(part)}" for part in left_out),
        )
    if remarks := [remark(one) for one in paper.remarks if one.kind != "typo"]:
        yield from ("## Remarks", "\n".join(remarks))
    shown = {
        *(c.verdict for c in audit.steps.values()),
        *(c.standing for c in audit.results if c.result.name),
    }
    yield "## What the words mean"
    yield table(
        ["Word", "Meaning"], ([badge(word), text] for word, text in MEANINGS.items() if word in shown)
    )
