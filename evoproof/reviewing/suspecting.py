"""A link is suspect if it fails in a model of its premises, and there is evidence of a slip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from evoproof.advice.edits import Edit, Slip
from evoproof.language import Op, Term
from evoproof.language.terms import make
from evoproof.language.types import INT, REAL
from evoproof.latex.context.subjects import defined_by
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import parts_of
from evoproof.latex.steps.problems import Assumption
from evoproof.reviewing.caution import is_indirect, may_be_accused
from evoproof.reviewing.confirming import attempts, cited_by, confirmed
from evoproof.reviewing.counterexamples import refuted
from evoproof.reviewing.doubting import Doubt
from evoproof.reviewing.evidence import Evidence, has_generic_constant
from evoproof.reviewing.finding import Finding
from evoproof.reviewing.mending import Mending
from evoproof.reviewing.proving import prove
from evoproof.reviewing.rewriting import in_source

_MOST_EDITS, _MOST_ATTEMPTS = 2, 4
_SHARE = 0.25
_STRICT = {Op.LE: Op.LT, Op.GE: Op.GT}
_MENDED = "It fails, and a small edit makes it follow."
_NEVER = "It fails for all usual values of its symbols."


def suspect(link: Link, doubt: Doubt, *, has_two_readings: bool) -> Finding | None:
    if doubt.failure is None or not may_be_accused(doubt.problem):
        return None
    unmet = doubt.failure.scene.left_out.intersection(doubt.stated)
    if any(premise.free <= doubt.problem.goal.free for premise in unmet):
        return None  # it says something of the link's own symbols, or was misread
    with np.errstate(all="ignore"):
        return _Suspicion(link, doubt, has_two_readings).finding()


class _Suspicion:
    def __init__(self, link: Link, doubt: Doubt, has_two_readings: bool) -> None:
        self.link, self.doubt, self.problem = link, doubt, doubt.problem
        self.has_two_readings = has_two_readings
        self.is_indirect = is_indirect(self.problem.setting.around.passage)
        self.never_holds = not (has_two_readings or self.is_indirect) and _never_holds(doubt)

    def finding(self) -> Finding | None:
        for edit, premises in islice(Mending(self.doubt, self._may_tell).edits(), _MOST_EDITS):
            if mended := self._mended(edit, premises):
                return refuted(self.doubt, mended)
        return refuted(self.doubt, Finding("suspect", evidence=_NEVER)) if self.never_holds else None

    def _tells(self, edit: Edit, stated: Sequence[Term], supposed: Sequence[Term]) -> bool:
        evidence = Evidence(self.problem.goal, edit, stated, supposed)
        if self.is_indirect and (edit.slip is Slip.DIRECTION or evidence.is_explained):
            return False
        # A formula like an earlier one may be a variant of it, or a stronger claim. A conclusion is neither.
        passage = self.problem.setting.around.context.passage_of(self.link.display.scope)
        if passage and not passage.is_result and evidence.is_explained:
            is_stronger = self.problem.goal.op is not Op.EQ and evidence.is_a_restatement
            if passage.is_running_text or is_stronger:
                return False
        return self.never_holds or evidence.tells(has_two_readings=self.has_two_readings)

    def _may_tell(self, edit: Edit, premises: Sequence[Term]) -> bool:
        """If its proof should rest on none of the premises, or on any one."""
        return any(self._tells(edit, some, []) for some in ([], *([one] for one in premises)))

    def _mended(self, edit: Edit, premises: Sequence[Term]) -> Finding | None:
        problem, doubt = self.problem, self.doubt
        # Resting on its own chain, an edit would only take the last step back.
        chain = {one.span for one in self.link.display.links if one is not self.link}
        edited = replace(
            problem,
            goal=edit.show,
            granted=[make(Op.DEFINED, [edit.show]), *problem.granted[1:]],
            assumptions=[
                one for one in problem.assumptions if one.term in premises and one.span not in chain
            ],
        )
        # Which side of 1 a symbol lies on is a guess, and no ground for an accusation.
        signs = doubt.offered[0] if doubt.offered else []
        tries = islice(attempts(edited, [signs]), _MOST_ATTEMPTS)
        corrected = next(filter(None, (confirmed(*one[:2], doubt.seconds, one.way) for one in tries)), None)
        if corrected is None:
            return None
        used = cited_by(corrected, problem)
        stated = [one.term for one in used if one.span != self.link.span]
        supposed = [one.term for one in signs if one.latex in corrected.conditions]
        if not self._tells(edit, stated, supposed) or self._has_a_rival(stated):
            return None
        if edit.slip is Slip.INDEX and any(map(self._is_defined_twice, used)):
            return None
        source_edit = in_source(self.link, problem, edit)
        return source_edit and Finding(
            "suspect",
            premises=corrected.premises,
            evidence=_MENDED,
            edit=source_edit,
            corrected=corrected.claim,
            corrected_certificate=corrected.certificate,
        )

    def _is_defined_twice(self, premise: Assumption) -> bool:
        """The variants of an algorithm share their letters, and often differ by an index."""
        symbols = {name.text for part in parts_of(premise.expr) if (name := defined_by(part))}
        facts = (fact for one in self.problem.setting.around.context.passages.values() for fact in one.facts)
        rules = {
            fact.expr for fact in facts if fact.defined and fact.defined.free and fact.defined.text in symbols
        }
        return len(rules) > 1

    def _has_a_rival(self, stated: Sequence[Term]) -> bool:
        """Whether the model could not meet a premise on the very symbols of one that the proof uses."""
        left_out = self.doubt.failure.scene.left_out if self.doubt.failure else ()
        rivals = [one.free for one in left_out if one in self.doubt.stated and one not in stated]
        return any(names <= one.free for names in rivals for one in stated)


def _never_holds(doubt: Doubt) -> bool:
    """Whether no premise could save it. Both sides have the same numbers, so none was given a value."""
    problem, goal = doubt.problem, doubt.problem.goal
    left, right = goal.args
    is_of_numbers = all(name.type in (REAL, INT) for name in goal.free) and not has_generic_constant(goal)
    if not is_of_numbers or left.free != right.free:
        return False
    signs = [make(_STRICT.get(sign.op, sign.op), sign.args) for sign in doubt.signs]
    denial = replace(problem, goal=make(Op.NOT, [goal]))
    return prove(denial, [*doubt.bounds, *signs], doubt.seconds, _SHARE) is not None
