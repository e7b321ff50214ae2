"""What a goal's hypotheses say about its matrices: equations, comparisons and the semidefinite order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import combinations

from evoproof.kernel.algebra import affine, expand, minus, mul
from evoproof.kernel.arrays import combination, inverse, matmul, transpose
from evoproof.kernel.formulas import COMPARISONS, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put, surely
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, number, subterms
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_root, is_scalar, parts
from evoproof.search.forms.words import (
    CLOSED,
    array_arguments,
    closed_atoms,
    is_square,
    letters,
    matrix_letters,
    tidied,
    weights,
)
from evoproof.search.methods.lemmas.gathering import Gathering, Instance, bare, citing
from evoproof.search.methods.matrices.rewriting import Reduction, Rewriter, change

_UNDER_WAY = "semidefinite"
_DEEPEST = 2
_MOST_ROUNDS = 5
_MOST_OVERLAPS = 16
_MOST_STEPS_OF_A_POWER = 3


def cited(name: str, *after: Instance, **values: Term) -> list[Instance]:
    """A fact's instances, where those `after` which it is cited meet some of its conditions."""
    met = {surely(each.formula) for each in after}
    steps = tuple(step for each in after for step in each.steps)
    earlier = tuple(condition for each in after for condition in each.conditions)
    return [
        Instance(each.formula, steps + each.steps, (*earlier, *(c for c in each.conditions if c not in met)))
        for each in citing(name, tuple(values[own] for own in sorted(values)))
    ]


def semidefinite(stated: Instance) -> Instance:
    """From `pd` or `psd`."""
    if stated.formula.op is Op.PSD:
        return stated
    return cited("a definite matrix is semidefinite", stated, A=stated.formula.args[0])[0]


@contextmanager
def proving(oracle: Oracle, formula: Term) -> Iterator[None]:
    """Note that a short proof of `psd` or `pd` is under way. It may need another, but not for ever."""
    mark = (_UNDER_WAY, formula.args[0])
    oracle.dead_ends.add(mark)
    try:
        yield
    finally:
        oracle.dead_ends.discard(mark)


def is_too_deep(oracle: Oracle, formula: Term) -> bool:
    under_way = [mark[1] for mark in oracle.dead_ends if mark[0] == _UNDER_WAY]
    return formula.args[0] in under_way or len(under_way) >= _DEEPEST


def _reaches_further(equation: Instance, mentioned: set[Term]) -> bool:
    """Whether it is a step of a recurrence, only one of whose ends matters."""
    calls = [part for part in subterms(equation.formula) if part.op is Op.APPLY and part.sort in ARRAYS]
    ends = [call for call in calls if sum(other.args[0] is call.args[0] for other in calls) > 1]
    return bool(equation.steps and ends) and len(mentioned.intersection(ends)) < 2


def _spells_out(equation: Term, show: Term) -> bool:
    """Whether it defines something whose norm the conclusion has, in terms that the conclusion lacks."""
    measured = {part.args[0] for part in parts(show, ops=(Op.SPECTRAL_NORM, Op.P_NORM))}
    own = weights(equation.args[0])
    return not measured.isdisjoint(own) and not equation.free <= show.free


class Setting:
    """`orders` are the hypotheses `psd` and `pd`. `doubts` are coefficients by which no rule could divide.

    A lean setting leaves the norms of the conclusion as they are written.
    """

    def __init__(self, oracle: Oracle, goal: Goal, *, is_lean: bool = False) -> None:
        self.oracle, self.goal, self.show = oracle, goal, bare(goal.show)
        self.gathering = Gathering(oracle, goal)
        self.gathering.widen()
        self.gathering.widen(2, seeing=False)
        self.doubts: list[Term] = []
        self.rewriter = Rewriter(oracle.effort, self._can_divide, subterms(self.show))
        self._changes: dict[Term, dict[Term, Reduction]] = {}
        self._rewritten: dict[Term, Term] = {}
        found = [each for each in self.gathering.found.values() if each.formula is not self.show]
        self.orders = self._usable(each for each in found if each.formula.op in (Op.PSD, Op.PD))
        self.stated_orders = {e.formula for each in self.orders for e in (each, semidefinite(each))}
        equations = [e for e in found if e.formula.op is Op.SAME and e.formula.args[0].sort in ARRAYS]
        stated = (each.formula for each in found if not each.steps or each not in equations)
        mentioned = {*subterms(self.show, *stated)}
        if is_lean and parts(self.show, ops=(Op.SPECTRAL_NORM, Op.P_NORM)):
            equations = [each for each in equations if not _spells_out(each.formula, self.show)]
        self.equations = self._usable(each for each in equations if not _reaches_further(each, mentioned))
        self.comparisons = [
            each for each in found if each.formula.op in COMPARISONS and not is_scalar(each.formula)
        ]
        self.formulas = [self.show, *(e.formula for e in (*self.orders, *self.equations, *self.comparisons))]
        for each in self.orders:
            self._add(cited("a semidefinite matrix is symmetric", semidefinite(each), A=each.formula.args[0]))
        self._add(self.equations)
        self._add(self._about_letters())

    def _usable(self, instances: Iterable[Instance]) -> list[Instance]:
        return list(filter(self.gathering.is_usable, instances))

    def _add(self, instances: Iterable[Instance]) -> None:
        for each in instances:
            self.rewriter.add(each)
        self._changes, self._rewritten = {}, {}

    def _can_divide(self, weight: Term) -> bool:
        condition = compare(Op.NE, weight)
        if self.oracle.is_evident(self.goal.then(surely(condition))):
            return True
        if not is_scalar(weight):
            return False
        if self.oracle.holds(self.goal, condition):
            return True
        self.doubts.append(condition)
        return False

    def present(self, op: Op) -> list[Term]:
        """The letters with this head, as they read after rewriting."""
        stated = (self.reduced(letter) for letter in matrix_letters(*self.formulas))
        return [letter for letter in matrix_letters(*stated) if letter.op is op]

    def _about_letters(self) -> Iterator[Instance]:
        """The equations of the inverses and the powers that occur."""
        for letter in self.present(Op.INV):
            yield from cited("an inverse undoes its matrix", A=letter.args[0])
        yield from self._usable(self._rank_one_updates())
        powers = self.present(Op.MATPOW)
        for pair in combinations(powers, 2):
            for low, high in (pair, pair[::-1]):
                step = minus(high.args[1], low.args[1])
                is_near = step.op is Op.NUM and 0 < step.value <= _MOST_STEPS_OF_A_POWER
                if low.args[0] is high.args[0] and (is_near or step in (other.args[1] for other in powers)):
                    name = "exponents of a matrix add up"
                    yield from self._usable(cited(name, A=low.args[0], j=step, k=low.args[1]))
        for letter in self.present(Op.MATPOW):
            yield from self._usable(self._about_a_power(letter, powers))

    def _rank_one_updates(self) -> Iterator[Instance]:
        inverses = self.present(Op.INV)
        for letter in inverses:
            for atom, c in weights(letter.args[0]).items():
                rest = tidied(minus(letter.args[0], mul(c, atom)))
                if atom.op is Op.OUTER and rest is not ZERO and self.reduced(inverse(rest)) in inverses:
                    yield from cited(
                        "the Sherman-Morrison formula", A=rest, c=c, u=atom.args[0], v=atom.args[1]
                    )

    def _about_a_power(self, letter: Term, powers: list[Term]) -> Iterator[Instance]:
        base, exponent = letter.args
        stated = (each for each in matrix_letters(*self.formulas) if each.kind is base.kind)
        for other in dict.fromkeys(map(self.reduced, stated)):
            is_later = other.op is not Op.MATPOW or other.order > letter.order
            if is_later and self.reduced(minus(matmul(base, other), matmul(other, base))) is ZERO:
                name = "a power commutes with what its base commutes with"
                yield from cited(name, A=base, B=other, k=exponent)
        for lead in list(self.rewriter.rules):
            if lead.sort is Sort.VECTOR and (x := letters(lead)[-1]).kind.sizes == base.kind.sizes[1:]:
                image = weights(self.reduced(matmul(base, x)))
                if list(image) == [x]:
                    yield from cited("the power of an eigenvalue", A=base, c=image[x], k=exponent, x=x)
        if len(powers) == 1 and affine(exponent)[2] >= 1 and len(letters(base)) == len(weights(base)) == 1:
            yield from cited("exponents of a matrix add up", A=base, j=ONE, k=minus(exponent, number(1)))

    def complete(self) -> bool:
        """Add consequences of the equations. Whether there were any."""
        for lead in list(self.rewriter.rules):
            word = letters(lead)
            if lead.op is Op.MATMUL and all(map(is_square, word)) and self.reduced(lead).op is Op.IDENTITY:
                for cut in range(1, len(word)):
                    left, right = matmul(*word[:cut]), matmul(*word[cut:])
                    self._add(cited("a right inverse is a left inverse", A=left, B=right))
        invertible = [letter.args[0] for letter in self.present(Op.INV)]
        invertible += [each.formula.args[0] for each in self.orders if each.formula.op is Op.PD]
        stated = (each.formula.args[0] for each in self.comparisons if each.formula.op in (Op.NE, Op.GT))
        invertible += [term.args[0] for term in stated if term.op is Op.DET]
        invertible = [each for own in invertible for each in (own, self.reduced(transpose(own)))]
        words = (part for part in subterms(*self.formulas) if part.op is Op.MATMUL)
        longest = 2 + max((len(word.args) for word in words), default=1)
        is_new = self.rewriter.complete(
            [m for m in invertible if letters(m) == (m,)], longest, _MOST_OVERLAPS
        )
        self._add(())
        return is_new

    def reduced(self, term: Term) -> Term:
        return self.rewriter.reduced(term)

    def is_symmetric(self, matrix: Term) -> bool:
        return is_square(matrix) and not weights(self.reduced(minus(transpose(matrix), matrix)))

    def is_usable(self, each: Instance) -> bool:
        """Most conditions that fail are seen to without a search."""
        for condition in map(bare, each.conditions):
            is_open = condition.op in (Op.PSD, Op.PD) and condition not in self.stated_orders
            if is_open and (is_too_deep(self.oracle, condition) or not self.is_symmetric(condition.args[0])):
                return False
            if condition.op is Op.SAME and combination(self.reduced(condition.args[0])):
                return False
        return self.gathering.is_usable(each)

    def _changes_in(self, term: Term) -> dict[Term, Reduction]:
        """What one round of rewriting replaces in a number or a formula."""
        if term not in self._changes:
            targets = [term] if term.op in CLOSED else array_arguments(term)
            free = (target for target in targets if all(name.value[0] != "#" for name in target.free))
            found = {target: self.rewriter.reduction(target) for target in free}
            found = {target: reduction for target, reduction in found.items() if reduction.multiples}
            for arg in (arg for arg in term.args if arg.sort not in ARRAYS):
                found |= self._changes_in(arg)
            if (
                not found
                and is_root(term)
                and closed_atoms(base := term.args[0])
                and expand(base) is not base
            ):
                is_free = all(name.value[0] != "#" for name in base.free)
                found = {base: Reduction(expand(base))} if is_free else {}
            self._changes[term] = found
        return self._changes[term]

    def rewritten(self, formula: Term) -> Term:
        """A number or a formula in its normal form under the equations."""
        if formula not in self._rewritten:
            result = formula
            for _ in range(_MOST_ROUNDS):
                if not (changes := self._changes_in(result)):
                    break
                self.oracle.effort.spend(2 * result.size)
                result = put(result, {old: found.rest for old, found in changes.items()})
            self._rewritten[formula] = result
        return self._rewritten[formula]

    def rewriting(self, plan: Plan, hypotheses: Sequence[Term] = ()) -> tuple[Plan, list[Term]]:
        """Go on with the conclusion rewritten; the rewritten copies of the hypotheses are returned too."""
        current = list(hypotheses)
        for _ in range(_MOST_ROUNDS):
            changing = [formula for formula in current if self._changes_in(formula)]
            changes = {
                old: new for f in (plan.goal.show, *changing) for old, new in self._changes_in(f).items()
            }
            if not changes:
                break
            plan = self.rewriter.apply(
                plan, [change(old, *found) for old, found in changes.items()], changing
            )
            replaced = partial(put, values={old: found.rest for old, found in changes.items()})
            current = list(Goal.of((replaced(f) if f in changing else f for f in current), ZERO).given)
        return plan, current
