"""Equations between vectors or matrices, and rewriting for the sake of other tactics."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from evoproof.kernel.algebra import divide, expand, minus, mul, negative
from evoproof.kernel.arrays import matmul
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, compare, equal
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, surely
from evoproof.kernel.rules.logic import range_of
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import TRUE, ZERO, Term, make, subterms
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import is_scalar, stand_in
from evoproof.search.forms.words import identity, is_about_matrices, letters, weights
from evoproof.search.methods.lemmas.gathering import bare
from evoproof.search.methods.matrices.rewriting import Multiple, change, scale_of
from evoproof.search.methods.matrices.setting import Setting, cited
from evoproof.search.methods.reductions import dropping

_MOST_CLEARED = 3


def is_an_identity(goal: Goal) -> bool:
    show = bare(goal.show)
    return show.op is Op.SAME and show.args[0].sort in ARRAYS


def _by_rewriting(setting: Setting, plan: Plan) -> bool:
    """Prove the plan's equation, if rewriting leaves only coefficients that are 0 by a short proof."""
    gap = bare(plan.goal.show).args[0]
    rest, multiples = setting.rewriter.reduction(gap)
    vanishing: list[Multiple] = []
    for atom, weight in weights(rest).items():
        equation = compare(Op.EQ, weight)
        if equation.op is not Op.EQ or not setting.oracle.holds(plan.goal, surely(equation)):
            return False
        vanishing.append((equation, partial(mul, factored(divide(weight, equation.args[0])), atom)))
    setting.rewriter.apply(plan, [change(gap, ZERO, [*multiples, *vanishing])])
    return True


def _times(left: Term, right: Term, is_from_left: bool) -> Term:
    return matmul(left, right) if is_from_left else matmul(right, left)


def _inverses_at_an_end(rest: Term) -> Iterator[tuple[Term, bool]]:
    for atom in weights(rest):
        word = letters(atom) if atom.op is not Op.OUTER else letters(atom.args[0])
        if word and word[0].op is Op.INV:
            yield word[0], True
        if word and word[-1].op is Op.INV:
            yield word[-1], False


def _cleared(setting: Setting, goal: Goal, letter: Term, is_from_left: bool) -> Plan | None:
    """g == 0 follows from S*g == 0, as g = inv(S)*(S*g) - (inv(S)*S - identity)*g."""
    gap, matrix = bare(goal.show).args[0], letter.args[0]
    product = expand(_times(matrix, gap, is_from_left))
    simpler = equal(product, ZERO)
    if simpler is TRUE:
        return None
    scale = scale_of(simpler, product)
    multiples: list[Multiple] = [(simpler, lambda hole: mul(scale, _times(letter, hole, is_from_left)))]
    undone = expand(minus(_times(letter, matrix, is_from_left), identity(matrix.kind.sizes[0])))
    if undone is not ZERO:
        inverts = equal(undone, ZERO)
        unit = negative(scale_of(inverts, undone))
        multiples.append((inverts, lambda hole: mul(unit, _times(hole, gap, is_from_left))))
    plan = by(goal, "modulo", (change(gap, ZERO, multiples),), ())
    if undone is not ZERO:
        plan.premises[2].apply(*cited("an inverse undoes its matrix", A=matrix)[0].steps[0])
    return plan if _by_rewriting(setting, plan.premises[1]) else None


def proved(setting: Setting) -> Plan | None:
    """By the equations, by their consequences, or after multiplying by a matrix whose inverse occurs."""
    goal = setting.goal
    if _by_rewriting(setting, plan := Plan(goal)):
        return plan
    ends = dict.fromkeys(_inverses_at_an_end(setting.reduced(setting.show.args[0])))
    for letter, is_from_left in sorted(ends, key=lambda end: -end[0].size)[:_MOST_CLEARED]:
        with suppress(ProofError):
            if (cleared := _cleared(setting, goal, letter, is_from_left)) is not None:
                return cleared
    return plan if setting.complete() and _by_rewriting(setting, plan) else None


def identities(oracle: Oracle, goal: Goal) -> Proposals:
    if is_an_identity(goal):
        setting = Setting(oracle, goal)
        if (plan := proved(setting)) is not None:
            yield -1, plan
        elif setting.doubts:
            yield 0.5, by(goal, "cases", setting.doubts[0])


def rewrite(oracle: Oracle, goal: Goal) -> Proposals:
    """Bring the conclusion and the comparisons into the same terms."""
    if not any(bare(h).op in (Op.SAME, Op.PSD, Op.PD, Op.ALL, Op.EVERY) for h in goal.given):
        return
    setting = Setting(oracle, goal)
    if bare(goal.show).op in COMPARISONS and setting.rewritten(goal.show) is not goal.show:
        plan = Plan(goal)
        stated = [h for h in goal.given if bare(h).op in COMPARISONS and not is_scalar(h)]
        onward, kept = setting.rewriting(plan, stated)
        dropping(onward, (h for h in stated if h not in kept))
        yield 0, plan
    if bare(goal.show).op in COMPARISONS and setting.doubts:
        yield 0.5, by(goal, "cases", setting.doubts[0])


def inside_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Rewrite the terms of each sum."""
    onward = plan = Plan(goal)
    for total in subterms(goal.show, opaque=BINDERS):
        if total.op in (Op.SUM, Op.PROD) and is_about_matrices(total) and total in subterms(onward.goal.show):
            index = stand_in(goal, total)
            old = instance(total, index)
            stated = make(Op.SAME if old.sort in ARRAYS else Op.EQ, [old, old])
            setting = Setting(oracle, goal.assuming(range_of(total, index)).then(stated))
            new = setting.reduced(old) if old.sort in (Sort.VECTOR, Sort.MATRIX) else setting.rewritten(old)
            if new is not old:
                onward = onward.apply("congruence", total, index, new)
    if onward is not plan:
        yield 0, plan
