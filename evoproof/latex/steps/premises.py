"""The premises that a reader may use at a link, best first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact, key_of
from evoproof.latex.context.hedges import DENIAL
from evoproof.latex.context.passages import Passage
from evoproof.latex.context.reasons import REASON, is_reason
from evoproof.latex.context.results import (
    hypotheses,
)
from evoproof.latex.context.sentences import GOVERNING, Mention, Role, Sentence
from evoproof.latex.context.subjects import subjects
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import EQUALS, INFINITY, ORDERS, Expr, Head, conjuncts, number, parts_of
from evoproof.latex.formula.tree import Node, Text, walk
from evoproof.latex.steps.chains import with_whole_chains, without_met_conditions
from evoproof.latex.steps.induction import induction_hypotheses
from evoproof.latex.steps.surroundings import Premise, Surroundings, sides_of

MOST_EARLIER = 40
_NEAREST_CITATIONS = 3
_BEFORE_CITED = 6
_EXPLANATION = (
    r"\b(?:first|second|third|fourth|last|final|above|this) (?:\w+ )?(?:(?:in)?equalit|step|line)|^\W*here\b"
    r"|\((?:[a-h]|[ivx]+)\) (?:\w+ )?(?:follows|holds|uses|is|comes)"
    r"|\b(?:in|step|(?:in)?equality) \((?:[a-h]|[ivx]+)\)"
)


def _explanations(sentence: Sentence, passage: Passage) -> Iterator[Sentence]:
    """The sentences after a display that give the reasons for its steps."""
    for following in passage.sentences[sentence.number + 1 : sentence.number + 6]:
        if not following.says(_EXPLANATION) or following.scope is not sentence.scope:
            return
        yield following


def _citations(link: Link, mention: Mention, passage: Passage) -> list[str]:
    """The labels cited for the link, nearest first."""
    formula, relation = link.display.formula, link.relation
    notes: list[Node | None] = [
        part for note in (relation.above, relation.below) if note for part in walk(note)
    ]
    notes += [formula.rows[relation.row].tag, *(clause.words for clause in formula.beside(relation))]
    labels = [label for note in notes if isinstance(note, Text) for label in note.references]
    number = mention.sentence.number
    nearby = [
        mention.sentence,
        *passage.sentences[number + 1 : number + 2],
        *_explanations(mention.sentence, passage),
        *passage.sentences[:number][::-1],
    ]
    if passage.is_running_text:
        nearby = nearby[:4]
    return list(
        dict.fromkeys(
            [
                *labels,
                *(label for sentence in nearby if not sentence.says(DENIAL) for label in sentence.references),
            ]
        )
    )


def _afterthoughts(mention: Mention, passage: Passage) -> Iterator[Fact]:
    """The definitions and reasons that come just after a display."""
    sentence = mention.sentence
    later = sentence.mentions[sentence.mentions.index(mention) + 1 :]
    later += [other for following in _explanations(sentence, passage) for other in following.mentions]
    is_explaining = False
    for other in later:
        is_new_step = other.is_displayed and other.item is not mention.item and other.role is Role.ASSERTION
        if is_new_step:
            return
        is_listed = is_explaining and not other.is_displayed and re.fullmatch(r"\W*(?:and)?\W*", other.lead)
        is_beside = other.item is not mention.item or other.clause.joint != "\\\\"
        is_explaining = bool(is_listed) or (
            (
                is_reason(other)
                or (other.sentence is not sentence and re.search(REASON, other.lead) is not None)
            )
            and is_beside
            and not re.search(r"\b(?:we (?:get|have|obtain)|implies)", other.lead)
        )
        is_supposed = other.role in (Role.DEFINITION, Role.SUPPOSITION) and other.cue in (
            Cue.WHERE,
            Cue.EXISTS,
            Cue.DEFINE,
        )
        if is_supposed or (is_explaining and other.role is Role.ASSERTION):
            yield from passage.facts_at(other)


def _earlier(link: Link, mention: Mention, proof: Passage) -> list[Fact]:
    display = link.display
    facts = []
    for fact in proof.facts:
        if fact.link is link or fact.place > display.index:
            break
        is_grounded = fact.mention.item is display and is_reason(mention) and fact.role is Role.ASSERTION
        is_shared = fact.sentence is mention.sentence or fact.until > display.index
        if is_shared and fact.role not in (*GOVERNING, Role.GOAL) and not is_grounded:
            facts.append(fact)
    asserted = [fact for fact in facts if fact.role is Role.ASSERTION]
    forgotten = set(asserted[:-MOST_EARLIER])
    return [fact for fact in reversed(facts) if fact not in forgotten]


def _local(link: Link, mention: Mention, labels: list[str], around: Surroundings) -> list[Premise | None]:
    """From the proof and its theorem, with the displays that the link cites first."""
    passage, active = around.passage, mention.governors
    earlier = [(fact, proof) for proof in around.proofs for fact in _earlier(link, mention, proof)]
    cited = {around.context.paper.labels.get(label) for label in labels[:_NEAREST_CITATIONS]}
    earlier.sort(key=lambda pair: pair[0].mention.item not in cited)
    supposed = [(fact, theorem) for theorem in around.theorems for fact in hypotheses(theorem)]
    # A name that is quantified or defined afresh is not the one that the theorem speaks of.
    ranges = [governor.expr for governor in active if governor.role is Role.QUANTIFIER]
    fresh = {fact.defined for fact, _ in earlier} & {fact.defined for fact, _ in supposed}
    fresh.update(name for expr in ranges for name in subjects(expr))
    kept = [
        pair for pair in supposed if pair[0].role is Role.QUANTIFIER or fresh.isdisjoint(pair[0].expr.free)
    ]
    reasons = [(fact, passage) for fact in _afterthoughts(mention, passage)]
    return [around.stated(fact, home, active) for fact, home in (*reasons, *earlier, *kept)]


def _without_rivals(cited: list[Premise | None], local: list[Premise | None]) -> list[Premise]:
    """A symbol keeps the definition at hand, or else the one cited nearest, with the rules beside that."""
    first: dict[object, Premise] = {}
    beaten: set[Fact | Sentence] = set()
    for premise in (*local, *cited):
        if premise and (name := premise.fact.defined):
            kept = first.setdefault(key_of(name), premise)
            is_rival = (
                kept.fact.sentence is not premise.fact.sentence
                and kept.fact.expr.args != premise.fact.expr.args
            )
            if is_rival and not (kept.guards and premise.guards):
                beaten.add(premise.fact if kept in local else premise.fact.sentence)
    return [p for p in cited if p and not (p.fact.defined and beaten & {p.fact, p.fact.sentence})]


def _altered_functions(around: Surroundings) -> set[str]:
    """A logarithm that is given a value at 0. A premise with the usual one would rule that point out."""
    stated = [fact.expr for part in around.own for fact in part.facts if fact.expr.text in EQUALS]
    sides = [expr.args[0] for expr in stated if expr.args[1] != Expr(Head.NEGATIVE, (INFINITY,))]
    return {
        side.text
        for side in sides
        if side.head is Head.FUNCTION and "log" in side.text and side.args[-1] == number(0)
    }


def premises_for(link: Link, around: Surroundings, extra: Sequence[str] = ()) -> list[Premise]:
    """`extra` are labels that the user wants used."""
    passage, mention = around.passage, around.context.links[link].mention
    labels = [*extra, *_citations(link, mention, passage)]
    governing = [fact for governor in mention.governors for fact in passage.facts_at(governor)]
    conditions = [Premise(fact, passage) for fact in governing if not fact.mention.is_doubtful]
    local = _local(link, mention, labels, around)
    labels += [label for theorem in around.theorems for label in theorem.references]
    found = [
        p for label in dict.fromkeys(labels) for p in around.cited(label, link, is_asked_for=label in extra)
    ]
    # An assumption is as general where it is cited as where it stands.
    standing = {p.fact: p for p in around.inherited if p.fact.role is Role.SUPPOSITION}
    cited = [standing.get(p.fact, p) for p in _without_rivals(found, local)]
    redefined = {premise.fact.defined.text for premise in cited if premise.fact.defined}
    inherited = [p for p in around.inherited if not (p.fact.defined and p.fact.defined.text in redefined)]
    chain = {side for part in conjuncts(mention.expr) for side in sides_of(part)} if mention.expr else set()
    altered = _altered_functions(around)
    kept: dict[Fact, Premise] = {}
    for premise in (*conditions, *local[:_BEFORE_CITED], *cited, *local[_BEFORE_CITED:], *inherited):
        if premise and altered and any(part.text in altered for part in parts_of(premise.fact.expr)):
            continue
        if premise and not _begs_the_question(premise, mention, chain, around):
            kept.setdefault(premise.fact, premise)
    own = [premise for premise in kept.values() if premise.fact.mention is mention]
    others = [premise for premise in kept.values() if premise not in own]
    # An earlier inequality of its own chain could help only by being wrong.
    ranked = [*with_whole_chains(others), *(one for one in own if one.fact.expr.text not in ORDERS)]
    return without_met_conditions([*induction_hypotheses(mention, around), *ranked])


def _begs_the_question(premise: Premise, mention: Mention, chain: set[Expr], around: Surroundings) -> bool:
    """Whether it may be the link, its chain or its theorem, announced beforehand or repeated."""
    fact, sides = premise.fact, sides_of(premise.fact.expr)
    if fact.mention is mention:
        return False
    is_later = fact.place >= mention.item.index and premise.home is around.passage
    if fact.role is not Role.ASSERTION and not (is_later and fact.role is Role.SUPPOSITION):
        return False
    if premise.home not in around.own:
        return False
    return sides <= chain or sides in around.claimed
