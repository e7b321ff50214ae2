"""What a theorem supposes, what it concludes, and which results rest on it."""

from __future__ import annotations

import re

from evoproof.latex.context.facts import Fact
from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.roles import GOVERNING
from evoproof.latex.context.sentences import Role
from evoproof.latex.document.model import Display, Kind, Scope

_EQUIVALENCE = r"if and only if|\biff\b|are equivalent"


def is_equivalence(theorem: Passage) -> bool:
    return re.search(_EQUIVALENCE, theorem.words) is not None


def conclusions(theorem: Passage) -> list[Fact]:
    """What it asserts. The properties of something that is said to exist are among them."""
    found, is_existence = [], False
    for sentence in theorem.sentences:
        is_supposing = sentence.says(
            r"\b(?:suppose|assume|if)\b.*\b(?:there|for some)\b"
        ) and not sentence.says("then")
        is_existence = is_existence or (sentence.says(r"\bthere (?:exists?|is|are)\b") and not is_supposing)
        for fact in theorem.facts:
            is_claimed = fact.role in (Role.ASSERTION, Role.GOAL) or (
                is_existence and fact.role is Role.SUPPOSITION
            )
            if fact.sentence is sentence and is_claimed:
                found.append(fact)
    return found


def hypotheses(theorem: Passage) -> list[Fact]:
    """What holds throughout its proof. A condition of one part only does not."""
    claimed = conclusions(theorem)
    first = claimed[0].sentence if claimed else None
    found = []
    for fact in theorem.facts:
        if fact in claimed or fact.mention.is_doubtful or fact.sentence.says(_EQUIVALENCE):
            continue
        is_early = first is None or fact.sentence.number <= first.number
        is_listed = fact.sentence.scope is not theorem.scope
        if fact.role is Role.DEFINITION:
            is_general = fact.until >= theorem.scope.end or (
                is_listed and is_early and first and first.scope is theorem.scope
            )
        elif fact.role in GOVERNING:
            is_general = all(fact.mention in other.mention.governors or _adds_to(other) for other in claimed)
            is_general = is_general and is_early and not is_listed and not is_equivalence(theorem)
        else:
            is_shared = not is_listed or (
                first is not None and not fact.sentence.scope.holds(claimed[0].mention.item)
            )
            is_alive = is_listed or fact.sentence.is_hedged or fact.until >= theorem.scope.end
            is_general = is_early and is_shared and is_alive and not (is_equivalence(theorem) and is_listed)
        if is_general:
            found.append(fact)
    return found


def _adds_to(conclusion: Fact) -> bool:
    is_addition = conclusion.sentence.says(
        r"^\W*(?:moreover|furthermore|in particular|consequently|hence|thus)\b"
    )
    return is_addition and not conclusion.mention.governors


def first_statement(scope: Scope) -> Scope:
    return scope.restates or scope


def cited_scope(context: Context, label: str) -> Scope | None:
    target = context.paper.labels.get(label)
    return target.scope if isinstance(target, Display) else target


def result_of(context: Context, scope: Scope) -> Scope | None:
    """The theorem that `scope` states or helps to prove."""
    for outer in scope.outwards():
        if outer.serves is not None:
            return outer.serves
        if outer.kind is Kind.THEOREM:
            return first_statement(outer)
    return None


def resting_on(context: Context, theorems: list[Scope]) -> set[Scope]:
    """The theorems themselves, and each result whose proof cites one of them, however indirectly."""
    cites: dict[Scope, set[Scope]] = {}
    for passage in context.passages.values():
        if (own := result_of(context, passage.scope)) is not None:
            scopes = (cited_scope(context, label) for label in passage.references)
            cites.setdefault(own, set()).update(
                r for scope in scopes if scope and (r := result_of(context, scope))
            )
    found = set(theorems)
    while more := {own for own, cited in cites.items() if own not in found and not cited.isdisjoint(found)}:
        found |= more
    return found
