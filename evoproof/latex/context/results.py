"""What a theorem supposes, what it concludes, and which results rest on it."""

from __future__ import annotations

import re

from evoproof.latex.context.facts import Fact
from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.sentences import GOVERNING, Role
from evoproof.latex.document.model import Display, Kind, Scope

_OPENING = (
    r"\b(?:let|suppose|assum\w+|if|fix|define|denote|consider|given(?! by)|for|under|set|choose|where|take)\b"
)
_CONCLUDING = r"\b(?:then|we have|it holds)\b"
_EXISTS = r"\bthere (?:exists?|is|are)\b"
_SUPPOSING = r"\b(?:suppose|assume|if)\b"
_EQUIVALENCE = r"if and only if|\biff\b|are equivalent"


def is_equivalence(theorem: Passage) -> bool:
    return re.search(_EQUIVALENCE, theorem.words) is not None


def _is_supposed(fact: Fact, theorem: Passage) -> bool:
    """Whether it is a hypothesis. "The method finds x such that ..." is a conclusion."""
    mention = fact.mention
    if fact.role in GOVERNING or fact.sentence.scope is not theorem.scope or ":=" in fact.expr.text:
        return True
    words = "◻".join(other.lead for other in mention.up_to_here)
    if re.search(_OPENING, re.split(_CONCLUDING, words)[-1]):
        return True
    later = mention.sentence.mentions[len(mention.up_to_here) :]
    is_followed = any(other.is_statement and other.role is Role.ASSERTION for other in later)
    return is_followed or bool(re.search(_CONCLUDING, mention.trail)) or not mention.is_leading


def conclusions(theorem: Passage) -> list[Fact]:
    """What it asserts. The properties of something that is said to exist are among them."""
    found, is_existence = [], False
    for fact in theorem.facts:
        words = "◻".join(other.lead for other in fact.mention.up_to_here)
        last_part = re.split(_CONCLUDING, words)[-1]
        is_existence |= bool(re.search(_EXISTS, last_part)) and not re.search(_SUPPOSING, last_part)
        is_property = is_existence and fact.role is Role.SUPPOSITION
        if fact.role in (Role.ASSERTION, Role.GOAL) or is_property or not _is_supposed(fact, theorem):
            found.append(fact)
    return found


def _holds_throughout(fact: Fact, theorem: Passage, claimed: list[Fact]) -> bool:
    first = claimed[0] if claimed else None
    is_early = first is None or fact.sentence.number <= first.sentence.number
    is_listed = fact.sentence.scope is not theorem.scope
    if is_listed and (is_equivalence(theorem) or (first and fact.sentence.scope.holds(first.mention.item))):
        return False
    if fact.role in GOVERNING:
        governs_all = all(fact.mention in other.mention.governors or _adds_to(other) for other in claimed)
        return governs_all and is_early and not is_listed and not is_equivalence(theorem)
    is_alive = fact.until >= theorem.scope.end or ((is_listed or fact.sentence.is_hedged) and is_early)
    return is_alive and (is_early or fact.role is Role.DEFINITION)


def hypotheses(theorem: Passage) -> list[Fact]:
    """What holds throughout its proof. A condition of one part only does not."""
    claimed = conclusions(theorem)
    plain = [
        fact
        for fact in theorem.facts
        if not fact.mention.is_doubtful and not fact.sentence.says(_EQUIVALENCE)
    ]
    return [fact for fact in plain if fact not in claimed and _holds_throughout(fact, theorem, claimed)]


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
