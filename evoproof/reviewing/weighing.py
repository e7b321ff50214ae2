"""Whether the chain of a suspect link holds all the same, and how it ends once the link is corrected."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from evoproof.language import Op, Term
from evoproof.language.operators import RELATIONS
from evoproof.language.terms import make
from evoproof.latex.context.results import conclusions
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import Expr, Head, Unreadable, relation
from evoproof.latex.expressions.writing import written
from evoproof.latex.steps.chains import joint_sign
from evoproof.latex.steps.problems import Assumption, Problem
from evoproof.reviewing.carrying import carried_sides
from evoproof.reviewing.conditions import offers
from evoproof.reviewing.finding import SourceEdit
from evoproof.reviewing.judging import Reviewer
from evoproof.reviewing.narrowing import bridging, closest
from evoproof.reviewing.notation import edited_link
from evoproof.reviewing.proving import prove
from evoproof.reviewing.rewriting import with_edit

_SHARE = 0.25
_SHARE_FOR_A_GUESS = 0.1


class Weight(NamedTuple):
    """`mends` are the places of the other links that the same correction reaches.

    `carried` is the corrected chain from end to end. `spared` names the theorem that follows from that.
    """

    ends_compare: bool = False
    mends: tuple[str, ...] = ()
    carried: str = ""
    spared: str = ""


def chain_of(link: Link, links: Sequence[Link]) -> list[Link]:
    """The links, of these, that hand their sides on to each other. `link` is one of them."""
    before = {id(one.right): one for one in links}
    after = {id(one.left): one for one in links}
    chain = [link]
    while earlier := before.get(id(chain[0].left)):
        chain.insert(0, earlier)
    while later := after.get(id(chain[-1].right)):
        chain.append(later)
    return chain


def _ends(exprs: Sequence[Expr]) -> Expr | None:
    sign: str | None = "="
    for expr in exprs:
        sign = sign and joint_sign(sign, expr.text)
    return relation(exprs[0].args[0], sign, exprs[-1].args[1]) if sign else None


class Weighing:
    """The chain is taken as far as its links were read as comparisons."""

    def __init__(self, reviewer: Reviewer, link: Link, seconds: float) -> None:
        self.reviewer, self.link, self.seconds = reviewer, link, seconds
        self.context = reviewer.steps.context
        read = {one: reading.expr for one, reading in self.context.links.items()}
        exprs = {one: expr for one, expr in read.items() if expr and expr.head is Head.RELATION}
        self.chain = chain_of(link, [one for one, expr in exprs.items() if joint_sign("=", expr.text)])
        self.exprs = [exprs[one] for one in self.chain if one in exprs]
        self.place = self.chain.index(link)

    def weight(self, edit: SourceEdit | None) -> Weight:
        with suppress(Unreadable):
            corrected = self._corrected(edit) if edit and self.exprs else Weight()
            return corrected if corrected.ends_compare else self._bridged() or corrected
        return Weight()

    def _corrected(self, edit: SourceEdit) -> Weight:
        exprs, place = list(self.exprs), self.place
        exprs[place] = with_edit(self.link, edit, self.context)
        if exprs[place].head is not Head.RELATION:
            return Weight()
        first = last = place
        if place and exprs[place].args[0] != self.exprs[place].args[0]:
            first -= 1
            exprs[first] = replace(exprs[first], args=(exprs[first].args[0], exprs[place].args[0]))
            if self._premises(self._problem(first, first, exprs[first])) is None:
                return Weight()
        while last + 1 < len(exprs) and exprs[last].args[1] != self.exprs[last].args[1]:
            last += 1
            if not (carried := self._carried(last, exprs[last - 1].args[1])):
                return Weight()
            exprs[last] = carried
        mends, ends = self._places(first, last), _ends(exprs)
        if ends is None or ends == _ends(self.exprs):
            return Weight(ends is not None, mends)
        return Weight(False, mends, written(ends) if exprs[1:] else "", self._spared(ends))

    def _carried(self, place: int, left: Expr) -> Expr | None:
        """The link at `place` with this left side, and with its right side changed only if it must be."""
        printed = self.exprs[place]
        expr = replace(printed, args=(left, printed.args[1]))
        problem = self._problem(self.place, place, expr)
        if self._premises(problem) is not None:
            return expr
        old, goal = problem.work.statement(printed, is_assumed=False), problem.goal
        premises = self._premises(replace(problem, goal=old, granted=_granted(problem, old)))
        if premises is None or goal.op not in RELATIONS:
            return None
        for side in carried_sides(old.args[0], *goal.args, is_upper=goal.op in (Op.LE, Op.LT)):
            show = make(goal.op, [goal.args[0], side])
            trial = replace(problem, goal=show, granted=_granted(problem, show))
            if prove(trial, premises, self.seconds, _SHARE_FOR_A_GUESS):
                return edited_link(problem, show)
        return None

    def _bridged(self) -> Weight | None:
        """Past the side after the link, past the one before it, or from end to end."""
        place, end = self.place, len(self.chain) - 1
        for first, last in dict.fromkeys([(place, place + 1), (place - 1, place), (0, end)]):
            bridge = _ends(self.exprs[first : last + 1]) if 0 <= first < last <= end else None
            if bridge and self._premises(self._problem(first, last, bridge)) is not None:
                return Weight(True, self._places(first, last) if last - first == 1 else ())
        return None

    def _spared(self, ends: Expr) -> str:
        """The theorem, if a conclusion of it follows from the corrected chain, and not without."""
        steps = self.reviewer.steps
        theorems = self.context.statements_for(steps.passage(self.link))
        for fact in (fact for theorem in theorems[:1] for fact in conclusions(theorem)):
            closing = steps.closing(fact.link) if fact.link else None
            if fact.link and closing and closing.last in self.chain:
                problem = _without(self.reviewer.problem(fact.link), self.chain)
                chain = Assumption(problem.work.statement(ends, is_assumed=True), ends, self.link.span)
                used = self._premises(replace(problem, assumptions=[chain, *problem.assumptions]))
                if used and chain.term in used:
                    return self.link.result
        return ""

    def _places(self, first: int, last: int) -> tuple[str, ...]:
        return tuple(str(one.span) for one in self.chain[first : last + 1] if one is not self.link)

    def _problem(self, first: int, last: int, goal: Expr) -> Problem:
        """`goal` at the link `last`, which may rest on none of the links from `first` on."""
        return _without(self.reviewer.problem(self.chain[last], goal), self.chain[first:last])

    def _premises(self, problem: Problem) -> tuple[Term, ...] | None:
        """Those of a quick proof, in which the symbols may have their usual signs."""
        signs = [condition.term for condition in next(offers(problem), [])]
        choices = (tuple(one.term for one in narrow(problem).assumptions) for narrow in (closest, bridging))
        for premises in dict.fromkeys(choices):
            if proof := prove(problem, [*premises, *signs], self.seconds, _SHARE):
                return tuple(term for term in proof.claim.assume if term not in problem.granted)
        return None


def _without(problem: Problem, links: Sequence[Link]) -> Problem:
    spans = {link.span for link in links}
    return replace(problem, assumptions=[one for one in problem.assumptions if one.span not in spans])


def _granted(problem: Problem, goal: Term) -> list[Term]:
    return [make(Op.DEFINED, [goal]), *problem.granted[1:]]
