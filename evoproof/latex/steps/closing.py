"""What is known at the end of a proof, from which its theorem's conclusion should follow."""

from __future__ import annotations

import re
from typing import NamedTuple

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact, opens_branch
from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.results import conclusions, first_statement, hypotheses, is_equivalence
from evoproof.latex.context.sentences import Role
from evoproof.latex.document.model import Kind, Link
from evoproof.latex.expressions.model import ORDERS, Head, parts_of
from evoproof.latex.steps.chains import with_whole_chains, without_met_conditions
from evoproof.latex.steps.premises import MOST_EARLIER
from evoproof.latex.steps.surroundings import Premise, Surroundings

_INDIRECT = r"\binducti|\bcontradict|without loss|\bw\.?l\.?o\.?g"
# After "replace ε by ε/2", the last bound of a proof need not be the theorem's.
_GOES_FURTHER = (
    r"◻|§|\b(?:rescal|scal|replac|substitut|plug|choos|choice|tak|sett?|lett?|optimi|arbitrar|symmetr|similar"
    r"|analog|likewise|repeat|iterat|apply|combin|sum|add|divid|multipl|rearrang|adjust|absorb)"
)


class Closing(NamedTuple):
    """A conclusion with its theorem and its proof. `last` is the last link of the proof."""

    claim: Fact
    theorem: Passage
    proof: Passage
    last: Link

    @property
    def ends_at_its_last_link(self) -> bool:
        """Whether nothing after that link could still change the result."""
        sentence = next(fact.sentence for fact in self.proof.facts if fact.link is self.last)
        later = [mention for mention in sentence.mentions if mention.item.index > self.last.display.index]
        words = [
            sentence.mentions[-1].trail,
            *(one.words for one in self.proof.sentences[sentence.number + 1 :]),
        ]
        return not later and not re.search(_GOES_FURTHER, " ".join(words))

    def premises(self, around: Surroundings) -> list[Premise]:
        """The latest first. `around` are the surroundings of the proof."""
        theorem, proof, active = self.theorem, self.proof, self.claim.mention.governors
        governing = [fact for governor in active for fact in theorem.facts_at(governor)]
        labels = dict.fromkeys([*proof.references[::-1], *theorem.references])
        found = [
            *(Premise(fact, theorem) for fact in governing if not fact.mention.is_doubtful),
            *(around.stated(fact, proof, ()) for fact in _established(theorem, proof)[::-1][:MOST_EARLIER]),
            *(around.stated(fact, theorem, active) for fact in hypotheses(theorem) if fact not in governing),
            *(premise for label in labels for premise in around.cited(label, self.last)),
            *around.inherited,
        ]
        distinct = {premise.fact: premise for premise in found if premise}
        return without_met_conditions(with_whole_chains(list(distinct.values())))


def closing_of(link: Link, theorem: Passage, context: Context) -> Closing | None:
    """None unless the link is a comparison that a theorem concludes, and its proof plainly leads up to it."""
    claim = next((fact for fact in conclusions(theorem) if fact.link is link), None)
    if claim is None or not _is_plain(claim, theorem):
        return None
    proofs = [
        passage
        for passage in context.passages.values()
        if passage.scope.serves is first_statement(theorem.scope) and any(fact.link for fact in passage.facts)
    ]
    proof = max(proofs, key=lambda passage: len(passage.facts), default=None)
    if proof is None or theorem not in context.statements_for(proof) or not _is_direct(proof):
        return None
    if not _speaks_of(claim, _established(theorem, proof), theorem):
        return None
    return Closing(claim, theorem, proof, [fact.link for fact in proof.facts if fact.link][-1])


def _is_plain(claim: Fact, theorem: Passage) -> bool:
    """Of something that is only said to exist, the statement alone does not tell what is claimed."""
    is_comparison = claim.expr.head is Head.RELATION and claim.expr.text in ("=", *ORDERS)
    exists = any(mention.cue is Cue.EXISTS for mention in theorem.mentions)
    return is_comparison and not (exists or claim.mention.is_doubtful or is_equivalence(theorem))


def _is_direct(proof: Passage) -> bool:
    """What is shown in one case, or under a supposition, does not hold at the end."""
    has_cases = any(sentence.scope.within(Kind.CASE) for sentence in proof.sentences)
    return not (has_cases or re.search(_INDIRECT, proof.words) or any(map(opens_branch, proof.sentences)))


def _established(theorem: Passage, proof: Passage) -> list[Fact]:
    """Without what the proof takes for granted of the theorem's own symbols."""
    own = frozenset[str]().union(*(expr.symbols for expr in theorem.exprs))

    def is_established(fact: Fact) -> bool:
        if fact.role is Role.ASSERTION:
            # A proof may begin by repeating its aim, which only a display that derives it makes good.
            return fact.link is not None or frozenset(fact.expr.args) not in claimed
        if fact.defined:
            return fact.defined.text not in own or bool(fact.defined.args)
        return fact.role in (Role.DEFINITION, Role.SUPPOSITION) and not fact.expr.symbols <= own

    claimed = {frozenset(fact.expr.args) for fact in conclusions(theorem)}
    return [fact for fact in proof.facts if fact.until >= fact.sentence.scope.end and is_established(fact)]


def _speaks_of(claim: Fact, established: list[Fact], theorem: Passage) -> bool:
    """Whether the proof's links have every symbol of the claim that the theorem does not tie to others."""
    derived = [fact.expr for fact in established if fact.role is Role.ASSERTION]
    supposed = [fact.expr for fact in hypotheses(theorem) if len(fact.expr.symbols) > 1]
    bound = {name.text for part in parts_of(claim.expr) for name in part.bound}
    return bool(derived) and claim.expr.symbols <= bound.union(*(e.symbols for e in (*derived, *supposed)))
