"""Whether an edit that mends a link is evidence of a slip.

A link also fails if a premise was overlooked. That premise would say that the old and the new part are equal,
so an edit counts only if no author would be likely to have that in mind.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from evoproof.advice.edits import Change, Edit, Slip, changes
from evoproof.advice.edits.edit import part_at
from evoproof.language import Op, Sort, Term
from evoproof.language.operators import AVERAGING, BINDERS
from evoproof.language.terms import ZERO, subterms
from evoproof.language.types import ARRAYS
from evoproof.search.models.worlds.properties import OF_FUNCTIONS

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_SHORT = _MOST_SYMBOLS = 8
_GENERIC_CONSTANT = re.compile(r"(?:c|C|const)(?:$|[_'])|O_")  # it may change from one side to the other
_OF_A_BOUND = (Slip.SIGN, Slip.CONSTANT, Slip.EXPONENT, Slip.INDEX, Slip.BRACKET, Slip.FACTOR)
_OF_A_READING = (Slip.BRACKET, Slip.FACTOR, Slip.TERM, Slip.WRAPPER)  # another reading may make these
_NEVER_IDLE = (Op.SQRT, Op.INV, Op.LOG, Op.EXP)  # unlike bars round what is positive
_OF_EVENTS = {Op.PROBABILITY, Op.SIZE, Op.INDICATOR}
_ARITHMETIC = (Op.VAR, Op.NUM, Op.ADD, Op.NEG, Op.DIV, Op.POW)
_ATTAINED = (Op.SUP, Op.INF, Op.MIN, Op.MAX)


def is_bound(premise: Term) -> bool:
    """A short comparison, such as the sign or the range of a symbol."""
    while premise.op in (Op.ALL, Op.EVERY):
        premise = premise.args[0]
    return premise.op in (*_ORDERS, Op.CHAIN) and premise.size <= _SHORT


def has_generic_constant(goal: Term) -> bool:
    return any(_GENERIC_CONSTANT.match(name.value) for name in goal.free)


def may_tell(edit: Edit, goal: Term) -> bool:
    """What can be said before any test."""
    if edit.show.op is not goal.op:
        is_only_weaker = goal.op is not Op.EQ and edit.slip is Slip.RELATION
        return edit.show.args == goal.args and not is_only_weaker
    is_large = abs(edit.show.size - goal.size) > _MOST_SYMBOLS
    if edit.show.args[0] is edit.show.args[1] or not edit.path or is_large:
        return False
    return goal.op is Op.EQ or (edit.slip in _OF_A_BOUND and len(list(changes(edit.old, edit.new))) == 1)


class Evidence:
    """`stated` are the premises of the edited link's proof, and `supposed` its conditions."""

    def __init__(self, goal: Term, edit: Edit, stated: Sequence[Term], supposed: Sequence[Term]) -> None:
        self.goal, self.edit, self.stated, self.supposed = goal, edit, stated, supposed

    @cached_property
    def is_explained(self) -> bool:
        """Whether the edited link applies a formula of the paper, which the printed one gets wrong."""
        formulas = (one for one in self.stated if not is_bound(one) and one.size > 3)
        return any(not self.edit.new.free or self.edit.new.free & one.free for one in formulas)

    @property
    def is_a_restatement(self) -> bool:
        """Whether the edited link has no quantity but those of one premise."""
        own = {part for part in subterms(self.edit.show) if part.op not in (*_ARITHMETIC, Op.MUL, *_ORDERS)}
        return any(own <= {*subterms(one)} for one in self.stated if not is_bound(one))

    @property
    def _supposes_of_a_family(self) -> bool:
        return any(name.sort is Sort.FUNCTION or name.random for one in self.supposed for name in one.free)

    def tells(self, *, has_two_readings: bool) -> bool:
        slip = self.edit.slip
        if not {*subterms(self.goal)}.isdisjoint(self.stated):
            return False  # an event of the link was taken for a premise
        if has_two_readings and slip in _OF_A_READING:
            return False
        if slip in (Slip.CONSTANT, Slip.FACTOR, Slip.EXPONENT) and has_generic_constant(self.goal):
            return False
        if self.edit.show.op is not self.goal.op:
            return self._tells_of_the_sign()
        if self.goal.op is Op.EQ and self._supposes_of_a_family:
            return False  # an identity that needs such a guess is not the author's
        if slip is Slip.FACTOR and not all(side.free for side in self.goal.args):
            return False  # anything is 1 once it is divided by its value
        if self._may_define_anew() if self.goal.op is Op.EQ else self._rests_on_a_threshold():
            return False
        sites = [_Site(self.goal, change) for change in changes(self.goal, self.edit.show)]
        if slip in (Slip.INDEX, Slip.LETTER) and len(sites) > 1:
            return False  # the link may be another instance of a rule
        return all(map(self._tells, sites))

    def _tells_of_the_sign(self) -> bool:
        """The link holds where the bound is attained, as at a maximiser or for disjoint events."""
        if ZERO in self.goal.args or any(part.op in _ATTAINED for part in subterms(self.goal)):
            return False
        ops = {part.op for part in subterms(self.goal)}
        is_textbook = not (self._supposes_of_a_family or ops & _OF_EVENTS or has_generic_constant(self.goal))
        equations = [one for one in self.stated if _is_an_equation(one)]
        if any(not is_bound(one) and one not in equations for one in self.stated):
            # A bound of the paper was applied. With an equation of two sums it may squeeze their terms.
            return not any(one.op is Op.EQ and one.args[0].op is Op.ADD for one in equations)
        if self.edit.slip is Slip.DIRECTION:
            return is_textbook and not equations
        # A term may vanish, a mean be 0, a matrix orthogonal, and a number whole or positive.
        left, right = self.goal.args
        may_be_idle = ops & {*AVERAGING, Op.MATMUL, Op.FLOOR, Op.CEIL} or (
            Op.ABS in ops and Op.NORM not in ops
        )
        return is_textbook and left.free == right.free and not may_be_idle

    def _may_define_anew(self) -> bool:
        """A symbol may get another value here than it had earlier."""
        left = self.goal.args[0]
        if left.op is Op.APPLY:
            return self.is_explained and self.edit.path[0] == 0
        return left.op is Op.VAR and any(one.args[:1] == (left,) for one in self.stated)

    def _rests_on_a_threshold(self) -> bool:
        """The best constant for n >= 2 is not needed by an author who thinks of a larger n."""
        bounds = (one for one in self.stated if is_bound(one) and len(one.free) == 1)
        return any(part.op is Op.NUM and part is not ZERO for part in subterms(*bounds))

    def _tells(self, site: _Site) -> bool:
        slip, is_of_a_bound = self.edit.slip, self.goal.op is not Op.EQ
        if bool(site.old.free) != bool(site.new.free) and (len(site.round_it) == 1 or site.within(Op.APPLY)):
            return False  # the author has worked out that value, or speaks of every term by induction
        if slip is Slip.LETTER and (self.stated or site.old.op is not site.new.op):
            return False  # only algebra tells a wrong letter from a fact that holds for both
        if slip in (Slip.INDEX, Slip.LETTER):
            if is_of_a_bound and site.within(Op.APPLY):
                return False  # another term of the sequence may simply be larger
            may_be_meant = is_of_a_bound or site.is_in_a_mean_of_a_family  # its terms may have one law
            return site.has_both_in_use and not site.is_of_term_0 and (self.is_explained or not may_be_meant)
        if site.limited:
            return False  # other limits make the sum empty, and so any bound true
        if slip is Slip.WRAPPER:
            return site.old.op in _NEVER_IDLE or site.new.op in _NEVER_IDLE
        if site.within(Op.APPLY, Op.GRAD):
            return False  # the function may be even or linear, or have the same value there
        if slip is Slip.FACTOR and is_of_a_bound and not site.new.free > site.old.free:
            return False  # the author may know it to be large, or small
        if self.is_explained:
            if site.new.free and not site.old.free:
                return False  # the number may be that formula's value, as in a base case
            added = {*subterms(site.new)} - {*subterms(site.old, *self.stated)}
            return slip is not Slip.TERM and not any(part.op is Op.APPLY for part in added)
        if is_of_a_bound and _has_a_mean(self.goal):
            return False  # independence gives better bounds than hold in general
        changed = {*subterms(site.old)} ^ {*subterms(site.new)}
        if any(part.op in (*_ATTAINED, Op.ABS) for part in (*changed, *site.round_it)):
            return False  # the author may know which case holds
        return self._tells_by_algebra(site)

    def _tells_by_algebra(self, site: _Site) -> bool:
        match self.edit.slip:
            case Slip.EXPONENT:  # an indicator or a projection is its own square
                bases = [site.old, site.new, *(outer.args[0] for outer in site.round_it[-1:])]
                base = min(bases, key=lambda term: term.size)
                return not (base.op in (Op.VAR, Op.APPLY) and (base.random or base.sort in ARRAYS))
            case Slip.BRACKET:  # the factors may be independent
                return not _has_a_mean(site.old, site.new)
            case Slip.FACTOR:  # it may be 1, as a sum of weights or the norm of a direction is
                left, right = self.edit.show.args
                return self.goal.op is Op.EQ and site.is_of_plain_numbers and left.free == right.free
        return self.edit.slip in (Slip.SIGN, Slip.CONSTANT)


class _Site:
    """One place that an edit changes."""

    def __init__(self, goal: Term, change: Change) -> None:
        self.goal, self.old, self.new = goal, change.old, change.new
        self.round_it = [part_at(goal, change.path[:depth]) for depth in range(len(change.path))]
        self._steps = list(zip(self.round_it, change.path, strict=True))
        self.limited = [outer for outer, slot in self._steps if outer.op in BINDERS and slot]

    def within(self, *ops: Op) -> list[Term]:
        return [outer for outer in self.round_it if outer.op in ops]

    @property
    def is_in_a_mean_of_a_family(self) -> bool:
        return bool(self.within(*AVERAGING)) and any(call.random for call in self.within(Op.APPLY, Op.GRAD))

    @property
    def is_of_term_0(self) -> bool:
        """That of a sequence often vanishes by convention."""
        return ZERO in (self.old, self.new) and any(part.op is Op.APPLY for part in subterms(*self.limited))

    @property
    def has_both_in_use(self) -> bool:
        """Otherwise the one may be another name for the other."""
        beside = (arg for outer, own in self._steps for slot, arg in enumerate(outer.args) if slot != own)
        names = {name for arg in beside for name in arg.free}
        return self.old.free <= names and self.new.free <= names | self.goal.free

    @property
    def is_of_plain_numbers(self) -> bool:
        differing = {*subterms(self.old)} ^ {*subterms(self.new)}
        return all(
            part.op in _ARITHMETIC and part.sort not in ARRAYS for part in differing if part.op is not Op.MUL
        )


def _has_a_mean(*terms: Term) -> bool:
    return any(part.op in AVERAGING for part in subterms(*terms))


def _is_an_equation(premise: Term) -> bool:
    while premise.op in (Op.ALL, Op.EVERY, Op.IMPLIES):
        premise = premise.args[premise.op is Op.IMPLIES]
    return premise.op not in (*_ORDERS, Op.CHAIN, *OF_FUNCTIONS)
