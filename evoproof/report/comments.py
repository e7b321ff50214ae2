"""The comments to the authors: plain text that can be pasted into a review."""

from __future__ import annotations

import textwrap

from evoproof.audit.standing import CheckedAudit, CheckedStep
from evoproof.report.escaping import one_line
from evoproof.report.wording import claim_in_words, finding_in_words, repair_in_words, sentence

WIDTH = 96
OPENING = "I checked steps of the paper with a proof checker. The points below may deserve a second look."


def comments(audit: CheckedAudit) -> str:
    """The findings, worst first, then the typos. Drafts and undecided steps are left out."""
    points = [_point(checked) for checked in audit.findings]
    remarks = [("", remark) for remark in audit.plan.audit.remarks]
    remarks += [(result.name, remark) for result in audit.plan.audit.results for remark in result.remarks]
    minor = [
        f"{place}: {remark.text}" if place else remark.text
        for place, remark in remarks
        if remark.kind == "typo"
    ]
    blocks = []
    if points:
        blocks.append(_wrapped("", OPENING))
        blocks += [_wrapped(f"{place}. ", text) for place, text in enumerate(points, 1)]
    if minor:
        blocks.append("\n".join(["Minor points:", *(_wrapped("- ", text) for text in minor)]))
    return "\n\n".join(blocks)


def _point(checked: CheckedStep) -> str:
    step = checked.step
    place = ", ".join(part for part in (step.result, step.source) if part)
    heading = sentence(f"{place} ({step.title})" if place and step.title else place or step.title or step.id)
    if step.comment:
        return f"{heading} {sentence(step.comment)}"
    words = [heading, finding_in_words(checked)]
    for repair in checked.repairs:
        claim = repair.outcome.claim
        words.append(
            sentence(f"It can be replaced by: {claim_in_words(claim) if claim else repair.step.title}")
        )
    if checked.outcome.repairs and not checked.repairs:
        words.append(sentence(f"One proved repair: {repair_in_words(checked.outcome.repairs[0])}"))
    return " ".join(words)


def _wrapped(marker: str, text: str) -> str:
    # A formula stays on one line, with its spaces masked while the text is wrapped.
    parts = one_line(text).split("`")
    parts[1::2] = [part.replace(" ", "\0") for part in parts[1::2]]
    wrapper = textwrap.TextWrapper(
        WIDTH, marker, " " * len(marker), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill("`".join(parts)).replace("\0", " ")
