"""One step's section of a report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from evoproof.audit.evidence import Table
from evoproof.audit.standing import CheckedStep
from evoproof.report import as_checked, wording
from evoproof.report.escaping import code, prose
from evoproof.report.formulas.github import Maths, NotebookMaths
from evoproof.report.pages import table
from evoproof.report.records import proof_record
from evoproof.report.statement import badge, statement


def bullet(item: wording.Item) -> str:
    lines = [f"- **{item.label}:** {prose(item.text)}".rstrip()]
    lines += [f"  {line[: len(line) - len(line.lstrip(' '))]}- {prose(line)}" for line in item.lines]
    return "\n".join(lines)


def body(checked: CheckedStep, maths: Maths, argument: Sequence[str] = ()) -> Iterator[str]:
    """The blocks under a step's verdict. `argument` takes the place of the search's own."""
    step, outcome = checked.step, checked.outcome
    if outcome.claim:
        yield statement(outcome.claim, maths)
    yield prose(step.note)
    bullets = [f"- **In the paper:** {prose(step.source)}"] if step.source else []
    if step.latex:
        bullets.append(f"- **Its LaTeX:** {code(step.latex)}")
    if step.fills:
        bullets.append(f"- **Supplies what the paper omits:** {maths.text(step.fills)}")
    yield "\n".join([*bullets, *map(bullet, wording.account(checked, argument))])
    for repair in outcome.repairs:
        yield f"**{wording.repair_label(checked)}:** {prose(repair.description)}"
        yield statement(repair.claim, maths)
    yield from map(prose, outcome.evidence.notes)
    for evidence in outcome.evidence.tables:
        yield from _evidence_table(evidence)
    if record := proof_record(checked):
        yield as_checked.block(record)


def alone(checked: CheckedStep, *, named: bool) -> str:
    """A step outside a report, as Jupyter shows it."""
    qualifier = prose(wording.verdict_qualifier(checked))
    line = badge(checked.verdict)
    if named:
        line += f" {code(checked.step.id)}"
    if qualifier:
        line += f" ({qualifier})"
    return "\n\n".join(filter(None, [line, *body(checked, NotebookMaths())]))


def _evidence_table(evidence: Table) -> Iterator[str]:
    yield prose(evidence.caption)
    yield table([prose(name) for name in evidence.columns], ([*map(prose, row)] for row in evidence.rows))
