"""A run as text for a terminal, or for pytest's failure message."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from evoproof.audit.standing import CheckedAudit, CheckedStep
from evoproof.report import wording
from evoproof.report.escaping import one_line

Paint = Callable[[str, str], str]
"""Colours a text for a verdict or a standing."""

MOST_LISTED = 40


def plain(text: str, word: str) -> str:
    return text


def _line(depth: int, text: str) -> str:
    return "  " * depth + " " * (len(text) - len(text.lstrip(" "))) + one_line(text).replace("`", "")


def step_lines(
    checked: CheckedStep, *, paint: Paint = plain, named: bool = True, full: bool = True
) -> Iterator[str]:
    """A step's verdict; if `full`, also its claim as read and all that was found."""
    step, outcome = checked.step, checked.outcome
    qualifier = wording.verdict_qualifier(checked)
    if checked.weakened_by and not (full or qualifier):
        qualifier = f"it rests on {', '.join(checked.weakened_by)}"
    verdict = paint(f"{checked.verdict:9}" if named else f"{checked.verdict} ", checked.verdict)
    label = f"{step.id} " if named else ""
    if qualifier:
        label += f"({qualifier})"
    yield (verdict + _line(0, label)).rstrip()
    if not full:
        return
    if step.title:
        yield _line(1, step.title)
    if outcome.claim:
        yield _line(1, f"Claim: {wording.claim_in_words(outcome.claim)}")
    for item in wording.account(checked):
        yield _line(1, f"{item.label}: {item.text}")
        yield from (_line(2, line) for line in item.lines)
    for repair in outcome.repairs:
        yield _line(1, f"{wording.repair_label(checked)}: {repair.description}")
        yield _line(2, wording.claim_in_words(repair.claim))
    yield from (_line(1, f"Repaired by: {repair.step.id}") for repair in checked.repairs)
    yield from (_line(1, note) for note in outcome.evidence.notes)
    for table in outcome.evidence.tables:
        rows = [table.columns, *table.rows]
        widths = [max(len(one_line(text)) for text in column) for column in zip(*rows, strict=True)]
        yield _line(1, table.caption)
        yield from ("    " + "  ".join(map(str.ljust, map(one_line, row), widths)).rstrip() for row in rows)


def audit_lines(audit: CheckedAudit, *, paint: Paint = plain, verbose: bool = False) -> Iterator[str]:
    """What needs attention in full, the other steps briefly if they are few, then the standings."""
    paper, steps = audit.plan.audit, audit.steps.values()
    yield paint(one_line(paper.title or paper.paper), "title")
    for checked in steps:
        outcome = checked.outcome
        is_cause = checked.status and (not checked.weakened_by or checked.step.expect)
        full = verbose or bool(is_cause or outcome.repairs or outcome.unneeded or outcome.tight)
        if full or checked.status or (len(steps) <= MOST_LISTED and not paper.citation):
            yield from (f"  {line}" for line in step_lines(checked, paint=paint, full=full))
    named = {one_line(checked.result.name): checked for checked in audit.results if checked.result.name}
    width = max(map(len, named), default=0)
    for name, result in named.items():
        yield f"  {name + ':':{width + 1}} {paint(wording.standing_in_words(result), result.standing)}"
    yield f"  {wording.counted(len(steps), 'step')}: {wording.tally(steps)}"
