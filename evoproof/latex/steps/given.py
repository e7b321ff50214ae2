"""Tell the links that have nothing to check from deductions."""

from __future__ import annotations

from evoproof.latex.context.passages import Passage
from evoproof.latex.context.sentences import Mention, Role
from evoproof.latex.document.model import Kind, Link

_ROLES = {
    Role.DEFINITION: "a definition",
    Role.SUPPOSITION: "a supposition",
    Role.CONDITION: "a condition",
    Role.QUANTIFIER: "a condition",
    Role.GOAL: "what is to be shown",
}


def why_given(link: Link, mention: Mention, passage: Passage) -> str | None:
    """None for a deduction."""
    if link.relation.sign in (":=", "=:", r"\gets"):
        return _ROLES[Role.DEFINITION]
    if passage.scope.kind is Kind.ALGORITHM:
        return "a line of an algorithm"
    if passage.is_result:
        return "part of a statement"
    if mention.role is Role.DEFINITION and link.place > 0:
        return None
    if mention.role in _ROLES:
        return _ROLES[mention.role]
    if passage.is_definition and link.place == 0:
        return _ROLES[Role.DEFINITION]
    is_single = sum(other.clause is link.clause for other in link.display.links) == 1
    return "a quoted result" if is_single and "[cite]" in mention.lead else None
