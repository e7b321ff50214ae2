"""Which way a conclusion moves with one of its parts, and putting a bound in that part's place."""

from __future__ import annotations

from collections.abc import Iterable

from evoproof.kernel.algebra import add, minus, mul, primitive, scaled
from evoproof.kernel.formulas import at_least, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, number, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, is_root
from evoproof.search.methods.aggregates.steps import in_numbers

_RISING = frozenset({Op.ADD, Op.EXP, Op.LOG, Op.MAX, Op.MIN, Op.FLOOR})


def direction(oracle: Oracle, goal: Goal, term: Term, atom: Term) -> int | None:
    """1 if the term plainly rises with the atom, -1 if it falls."""
    if term is atom:
        return 1
    moving = [arg for arg in term.args if atom in subterms(arg)]
    if term.op is Op.ADD and (linear := coefficients(term, [atom])) and atom in linear[0]:
        is_alone = atom not in subterms(linear[0][atom], linear[1])
        return oracle.sign(goal, linear[0][atom]) if is_alone else None
    if not (term.op in (*_RISING, Op.MUL, Op.POW, Op.ABS) or term.op.record.is_increasing):
        return None
    inner = _shared(direction(oracle, goal, arg, atom) for arg in moving)
    outer = inner and _slope(oracle, goal, term, moving)
    return inner * outer if inner and outer else None


def _shared(sides: Iterable[int | None]) -> int | None:
    distinct = set(sides)
    return distinct.pop() if len(distinct) == 1 else None


def _slope(oracle: Oracle, goal: Goal, term: Term, moving: list[Term]) -> int | None:
    """Which way a term moves as these of its arguments rise."""
    match term.op:
        case Op.MUL if len(moving) == 1 or all(oracle.sign(goal, factor) == 1 for factor in moving):
            return oracle.sign(goal, mul(*(factor for factor in term.args if factor not in moving)))
        case Op.POW if moving == [term.args[0]] and (is_root(term) or oracle.sign(goal, term.args[0]) == 1):
            return oracle.sign(goal, term.args[1])
        case Op.ABS:
            return oracle.sign(goal, term.args[0])
    return None if term.op in (Op.MUL, Op.POW) else 1


def multiple_of(formula: Term, gap: Term) -> Term:
    """The number that turns what a formula compares with 0 into `gap`, from which it was made."""
    content, core = primitive(gap)
    return number(content if minus(core, formula.args[0]) is ZERO else -content)


def replacing(oracle: Oracle, plan: Plan, atom: Term, bound: Term, side: int) -> tuple[Plan, Plan]:
    """Put a lower bound (side 1) or an upper one for the atom: the hole for that bound, and for the rest."""
    f, gap = plan.goal.show.args[0], scaled(side, minus(atom, bound))
    lemma = at_least(gap)
    if lemma.op is Op.GE and (linear := coefficients(f, [atom])) and atom in linear[0]:
        slope = linear[0][atom]
        weight = mul(scaled(side, slope), multiple_of(lemma, gap))
        onward = plan.apply("combine", ((weight, lemma),), add(linear[1], mul(slope, bound)))
        return plan.premises[1], onward
    known = plan.apply("cut", lemma)
    onward = known.apply("estimate", put(f, {atom: bound}), False)
    in_numbers(oracle, known.premises[1])
    return plan.premises[1], onward.apply("drop", (tighten(lemma),))
