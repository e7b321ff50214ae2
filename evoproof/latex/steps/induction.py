"""The hypothesis of an induction that the text does not write out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.context.facts import Fact
from evoproof.latex.context.results import conclusions
from evoproof.latex.context.sentences import Mention, Role
from evoproof.latex.context.subjects import first_relation
from evoproof.latex.expressions.model import INDEX_LETTERS, Expr, Head, conjuncts, parts_of, replaced, shifted
from evoproof.latex.steps.surroundings import Premise, Surroundings

_STEP = r"induct\w+ (?:hypothesis|assumption|step)|\b(?:assume|suppose)\b.*\b(?:holds?|true)\b|base case"
_END = r"\b(?:complet|conclud|finish|prov|establish)\w+ the (?:induct|claim)"


def _aims(mention: Mention, around: Surroundings) -> Iterator[tuple[Fact, tuple[Expr, ...]]]:
    """What the induction may be to prove, with its conditions."""
    goals = [
        fact
        for fact in around.passage.facts
        if fact.place < mention.item.index and fact.sentence.says(r"\binducti") and fact.role is Role.GOAL
    ]
    for fact in goals or [fact for theorem in around.theorems[:1] for fact in conclusions(theorem)]:
        conditions = [governor for governor in fact.mention.governors if governor.role is Role.CONDITION]
        if not (fact.mention.is_doubtful or fact.sentence.is_hedged) and fact.expr.head is Head.RELATION:
            yield fact, tuple(governor.expr for governor in conditions if governor.expr)


def induction_hypotheses(mention: Mention, around: Surroundings) -> Iterator[Premise]:
    """For a chain that begins with the left side of the aim at one index, the aim at the index before."""
    passage = around.passage
    near = passage.sentences[max(0, mention.sentence.number - 3) : mention.sentence.number + 2]
    is_step = any(sentence.says(_STEP) for sentence in near) and not any(s.says(_END) for s in near[:-2])
    if mention.expr is None or not (is_step and re.search(r"\binducti", passage.words)):
        return
    start = first_relation(mention.expr).args[:1]
    for fact, guards in _aims(mention, around):
        left = fact.expr.args[0]
        bound = {name for part in parts_of(fact.expr) for name in part.bound}
        indices = [name for name in left.free - bound if name.text in INDEX_LETTERS]
        for index in indices if len(indices) == 1 and not guards else ():
            if start == (replaced(left, {index: shifted(index, 1)}),):
                yield Premise(replace(fact, role=Role.SUPPOSITION), passage)
            elif start == (left,) and _steps_back(mention.expr, index):
                earlier = replaced(fact.expr, {index: shifted(index, -1)})
                yield Premise(replace(fact, expr=earlier, role=Role.SUPPOSITION), passage)


def _steps_back(chain: Expr, index: Expr) -> bool:
    return any(shifted(index, -1) in parts_of(link.args[-1]) for link in conjuncts(chain))
