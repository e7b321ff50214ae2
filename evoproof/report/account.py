"""What there is to say about a link. The terminal, the report and the page all take their words from here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from evoproof.audit.theorem_file import Theorem
from evoproof.report.pieces import Code, Latex, Line, Place, pieces
from evoproof.report.wording import ON_TRUST, point, theorem_in_words, trusted
from evoproof.reviewing.finding import Finding, ReviewedLink, SourceEdit

MEANINGS = {
    "suspect": "It fails under everything that the paper was seen to say.",
    "conditional": "It follows under conditions that the paper was not seen to state.",
    "open": "It is left to the reader. That says nothing against it.",
    "unread": "It was not checked.",
    "follows": "The kernel proved it from its premises.",
    "given": "There is nothing to check.",
}
"""The statuses, in the order in which they need attention."""
STATEMENT, STEP, CONSTANT, TYPO = SEVERITIES = (
    "A statement seems wrong",
    "A step seems wrong",
    "A constant factor seems wrong",
    "Typos",
)
"""How much a suspect changes, worst first."""
USED, ON_OFFER = "From", "Premises on offer"
_LONGEST_IN_A_TITLE = 40
_CONSTANT_FACTOR = re.compile(r"(?<![\w^.])[\d.]+\*|[*/][\d.]+(?![\d.^])|[()]")


class Point(NamedTuple):
    label: str
    lines: Sequence[Line]


def joined(parts: Iterable[Line], separator: str = ", ") -> list[str]:
    return [piece for part in parts for piece in (separator, *part)][1:]


def message(finding: Finding) -> Line:
    """The status in a few words more; nothing for a link that follows."""
    if finding.status == "suspect":
        return pieces(finding.evidence or finding.reason)
    if finding.theorems:
        return [f"follows from {trusted(map(Theorem.from_json, finding.theorems))}"]
    if finding.status == "conditional":
        return ["follows if ", *joined(([Latex(one)] for one in finding.conditions), " and ")]
    if finding.status == "open" and finding.left:
        return ["follows if ", Latex(finding.left), *([f" ({finding.reason})"] if finding.reason else [])]
    return [finding.reason] if finding.reason else []


def where(link: ReviewedLink) -> Line:
    return [*pieces(link.result), ", ", Place(link.place)] if link.result else [Place(link.place)]


def fault(link: ReviewedLink) -> Line:
    """The title of a suspect."""
    edit = link.edit
    if edit is None or len(edit.old + edit.new) > _LONGEST_IN_A_TITLE:
        return ["The step fails as printed"]
    if not edit.new.strip():
        return [Code(edit.old), " should go"]
    return [Code(edit.old), " should be ", Code(edit.new)]


def severity(link: ReviewedLink, *, is_in_statement: bool) -> str:
    if link.is_typo:
        return TYPO
    if is_in_statement:
        return STATEMENT
    if link.claim and link.corrected:
        printed, meant = (claim["show"] for claim in (link.claim, link.corrected))
        if _numbers(printed) != _numbers(meant) and _shape(printed) == _shape(meant):
            return CONSTANT
    return STEP


def _numbers(formula: str) -> list[str]:
    return re.findall(r"\d+", formula)


def _shape(formula: str) -> str:
    """Without its constant factors, and the brackets that come and go with them."""
    return _CONSTANT_FACTOR.sub("", formula)


def change(edit: SourceEdit) -> Line:
    return [*(["write ", Code(edit.new), " for "] if edit.new.strip() else ["delete "]), Code(edit.old)]


def lacking(conditions: Mapping[str, Sequence[str]]) -> Iterator[Line]:
    for result, needed in conditions.items():
        if needed:
            yield [*pieces(result or "Elsewhere"), ": ", *joined([Latex(one)] for one in needed)]


def checked(link: ReviewedLink) -> Finding:
    """What was checked at the link: for a theorem's conclusion, whether the proof reaches it."""
    return link.closing or link


def points(link: ReviewedLink) -> Iterator[Point]:
    """What a reader must be told, beyond the message."""
    finding = checked(link)
    if link.closing:
        yield Point("From the proof", [message(link.closing) or ["follows, if the proof's own links hold"]])
    if finding.theorems:
        yield Point(ON_TRUST, [pieces(theorem_in_words(Theorem.from_json(one))) for one in finding.theorems])
    if finding.values:
        values = ([Latex(one.formula), " = ", Code(one.value)] for one in finding.values)
        yield Point("Counterexample", [joined(values)])
    elif finding.witness:
        yield Point("Counterexample", [pieces(point(finding.witness))])
    if edit := finding.edit:
        yield Point("Edit", [["at ", Place(f"{edit.file}:{edit.line}"), " ", *change(edit)]])
    if link.matters:
        yield Point("Effect", [pieces(link.matters)])
    if link.carried:
        yield Point("The chain then ends in", [[Latex(link.carried)]])
    related = {
        "The same slip as": [link.same_slip_as] if link.same_slip_as else [],
        "Rests on the suspect": link.rests_on,
        "Links that rest on it": link.affects,
    }
    for label, places in related.items():
        if places:
            yield Point(label, [joined([Place(place)] for place in places)])
    if finding.hint not in ("", f"assume {finding.left}"):
        yield Point("Hint", [[Code(finding.hint)]])


def grounds(finding: Finding) -> Iterator[Point]:
    """How the link was read, and what it was checked against."""
    if finding.premises:
        label = {"open": ON_OFFER, "suspect": "It fails under"}.get(finding.status, USED)
        lines = [[Place(f"{one.file}:{one.line}"), ": ", Latex(one.formula)] for one in finding.premises]
        yield Point(label, lines)
    if finding.readings:
        yield Point("Reading", [[reading] for reading in finding.readings])
