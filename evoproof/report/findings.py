"""An audit's findings in words, and its verdict. The texts have `code` and $LaTeX$ in them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from evoproof.audit.model import Severity, Step
from evoproof.audit.standing import CheckedAudit, CheckedStep
from evoproof.report import wording
from evoproof.report.wording import counted, listing, sentence, trusted


class Grade(NamedTuple):
    """A severity's mark, its heading, and what one finding of it is called."""

    mark: str
    heading: str
    noun: str


GRADES: dict[Severity, Grade] = {
    "statement": Grade("🔴", "The statement must change", "false statement"),
    "construction": Grade("🟠", "The construction must change", "faulty construction"),
    "step": Grade("🟠", "A step must change", "faulty step"),
    "constant": Grade("🟡", "A constant must change", "wrong constant"),
    "omission": Grade("🟡", "Something is left out", "omission"),
    "typo": Grade("⚪", "Typos", "typo"),
}
# For one result, and for several
_STANDINGS = {
    "false as stated": ("is false as stated", "are false as stated"),
    "has a gap": ("has a gap", "have gaps"),
    "undecided": ("is undecided", "are undecided"),
    "assumed": ("is only assumed", "are only assumed"),
    "stands with repairs": ("stands with repairs", "stand with repairs"),
    "stands": ("stands", "stand"),
    "open": ("is open", "are open"),
}


def verdict(audit: CheckedAudit) -> str:
    """The auditor's own, or else one made from the standings."""
    if not _is_decided(audit):
        return "Nothing was decided, so this report says nothing of the paper."
    if (own := audit.plan.audit.verdict) and not any(checked.status for checked in audit.steps.values()):
        return own
    said = [own] if own else []
    for standing, (one, several) in _STANDINGS.items():
        if names := [c.result.name for c in audit.results if c.result.name and c.standing == standing]:
            said.append(f"{listing(names)} {several if names[1:] else one}.")
    if theorems := dict.fromkeys(one for checked in audit.steps.values() for one in checked.outcome.theorems):
        said.append(f"Some steps rest on {trusted(theorems)}.")
    return " ".join(said)


def tally(audit: CheckedAudit) -> str:
    counts = Counter(checked.severity for checked in audit.findings)
    counts["typo"] += len(list(typos(audit)))
    # A statement with three faults is still one false statement.
    counts["statement"] = len(
        {c.step.result or c.step.id for c in audit.findings if c.severity == "statement"}
    )
    if found := [counted(counts[name], grade.noun) for name, grade in GRADES.items() if counts[name]]:
        return f"Found: {listing(found, len(GRADES))}."
    return "No step of the paper was found to fail." if _is_decided(audit) else ""


def _is_decided(audit: CheckedAudit) -> bool:
    outcomes = (checked.outcome for checked in audit.steps.values())
    return any(outcome.theorems or outcome.verdict not in ("unknown", "assumed") for outcome in outcomes)


def typos(audit: CheckedAudit) -> Iterator[str]:
    """Those that are only remarked on, each with its place."""
    paper = audit.plan.audit
    for name, remarks in [("", paper.remarks), *((result.name, result.remarks) for result in paper.results)]:
        yield from (f"{name}: {one.text}" if name else one.text for one in remarks if one.kind == "typo")


def title(checked: CheckedStep) -> str:
    """A step's own title says what it claims, which must not be taken for the fault."""
    step = checked.step
    if step.fault:
        return step.fault
    lead = {"gap": "Not shown", "vacuous": "Contradictory assumptions"}.get(checked.verdict, "Does not hold")
    return f"{lead if checked.failed else 'Omitted'}: {step.title or f'`{step.id}`'}"


def place(step: Step) -> str:
    if re.search(rf"\b{re.escape(step.result)}\b(?!\.\d)", step.source):
        return step.source
    return ", ".join(filter(None, [step.result, step.source]))


def complaint(checked: CheckedStep) -> str:
    return sentence(checked.step.comment) or wording.finding_in_words(checked)


def remedy(checked: CheckedStep) -> str:
    """Nothing where the audit's comment may already give it."""
    step = checked.step
    if step.remedy or step.comment:
        return sentence(step.remedy)
    claims = (
        wording.claim_in_words(repair.outcome.claim) if repair.outcome.claim else repair.step.title
        for repair in checked.repairs
    )
    if replacements := [sentence(f"It can be replaced by: {claim}") for claim in claims if claim]:
        return " ".join(replacements)
    found = checked.outcome.repairs
    return sentence(f"One proved repair: {wording.repair_in_words(found[0])}") if found else ""
