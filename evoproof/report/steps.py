"""One step's section of a report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from evoproof.audit.evidence import Table
from evoproof.audit.standing import CheckedStep
from evoproof.report import as_checked, wording
from evoproof.report.escaping import cell, code, prose
from evoproof.report.records import proof_record
from evoproof.report.statement import badge, statement


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [columns, ["---"] * len(columns), *rows])


def bullet(item: wording.Item) -> str:
    lines = [f"- **{item.label}:** {prose(item.text)}".rstrip()]
    lines += [f"  {line[: len(line) - len(line.lstrip(' '))]}- {prose(line)}" for line in item.lines]
    return "\n".join(lines)


def body(checked: CheckedStep, relations: Sequence[str] = ()) -> Iterator[str]:
    """The blocks under a step's verdict. `relations` are further bullets, which link to other steps."""
    step, outcome = checked.step, checked.outcome
    if outcome.claim:
        yield statement(outcome.claim)
    yield prose(step.note)
    bullets = [f"- **In the paper:** {prose(step.source)}"] if step.source else []
    if step.latex:
        bullets.append(f"- **Its LaTeX:** {code(step.latex)}")
    if step.fills:
        bullets.append(f"- **Supplies what the paper omits:** {prose(step.fills)}")
    yield "\n".join([*bullets, *map(bullet, wording.account(checked)), *relations])
    for repair in outcome.repairs:
        yield f"**{wording.repair_label(checked)}:** {prose(repair.description)}"
        yield statement(repair.claim)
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
    return "\n\n".join(filter(None, [line, *body(checked)]))


def _evidence_table(evidence: Table) -> Iterator[str]:
    yield prose(evidence.caption)
    yield table([prose(name) for name in evidence.columns], ([*map(prose, row)] for row in evidence.rows))
