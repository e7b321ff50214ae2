"""Rules that close a goal by computation, or turn one comparison into another."""

from __future__ import annotations

from evoproof.kernel.algebra import add, exp, log, minus, mul, power, primitive
from evoproof.kernel.arrays import combination
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.boxes import boxes_needed
from evoproof.kernel.definedness import defined, domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, both, compare, equal, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.linearity import Lineariser
from evoproof.kernel.normal import surely
from evoproof.kernel.polynomials import Citation, problem
from evoproof.kernel.rings import is_zero
from evoproof.kernel.rules.registry import rule
from evoproof.kernel.simplify import Simplifier
from evoproof.kernel.solver import METHODS, is_unsatisfiable
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, number
from evoproof.language.types import ARRAYS

MOST_BOXES = 100_000


@rule()
def evident(goal: Goal) -> list[Goal]:
    """The conclusion is a hypothesis, or follows from one by interval arithmetic."""
    require(bounds_of(goal.given).shows(goal.show), "evident: interval arithmetic does not show it")
    return []


@rule()
def bisect(goal: Goal) -> list[Goal]:
    """Interval arithmetic shows the comparison on each of finitely many boxes."""
    require(goal.show.op in COMPARISONS, "bisect: not a comparison")
    require(boxes_needed(goal, MOST_BOXES) is not None, "bisect: some box remains")
    return []


@rule([(str, ["number"])], bool, set(METHODS))
def z3(goal: Goal, citations: tuple[Citation, ...], integers: bool, method: str) -> list[Goal]:
    """With atoms as variables and some instances of textbook facts, Z3 finds no counterexample."""
    require(is_unsatisfiable(problem(goal, citations, integers), method), "z3: the query is not refuted")
    return []


@rule(["formula"], bool)
def simplify(goal: Goal, signs: tuple[Term, ...], apart: bool) -> list[Goal]:
    """Rewrite powers, logarithms, absolute values, factorials and sums, given some proved signs."""
    return [*map(goal.then, signs), Simplifier(signs.__contains__, apart=apart, taken=goal.free).goal(goal)]


@rule(["formula"])
def linearise(goal: Goal, signs: tuple[Term, ...]) -> list[Goal]:
    """Simplify, and push sums and expectations down to single products, given some proved conditions."""
    return [*map(goal.then, signs), Lineariser(signs.__contains__, goal.free).goal(goal)]


def _sides(goal: Goal, rule_name: str, term: Term) -> Op:
    """The conclusion's relation, once `term` is seen to be what it compares with 0, up to scale."""
    require(goal.show.op in COMPARISONS, f"{rule_name}: not a comparison")
    multiples = (term, primitive(term)[1])
    require(any(is_zero(minus(goal.show.args[0], m)) for m in multiples), f"{rule_name}: not an identity")
    return goal.show.op


@rule("number", "number")
def factor(goal: Goal, multiplier: Term, rest: Term) -> list[Goal]:
    """The compared expression is multiplier*rest, and the multiplier does not change the sign."""
    op = _sides(goal, "factor", mul(multiplier, rest))
    needs = {Op.GE: at_least(multiplier), Op.GT: positive(multiplier), Op.NE: compare(Op.NE, multiplier)}
    return [
        goal.side(defined(multiplier, rest)),
        goal.then(needs.get(op, both())),
        goal.then(compare(op, rest)),
    ]


@rule([("random", "statement")], "value")
def combine(goal: Goal, weighted: tuple[tuple[Term, Term], ...], rest: Term) -> list[Goal]:
    """What the conclusion compares with 0 is a sum of multiples of what some formulas do, and `rest`.

    The conclusion and the formulas may be equations between vectors or matrices, and may hold almost surely.
    For f > 0, a strict formula with a positive multiplier will do if it comes first; otherwise rest > 0.
    """
    show = goal.show.args[0] if goal.show.op is Op.SURELY else goal.show
    allowed = (*INEQUALITIES, Op.EQ) if show.op in INEQUALITIES else (show.op,)
    is_linear = show.op in (*INEQUALITIES, Op.EQ) or (show.op is Op.SAME and show.args[0].sort in ARRAYS)
    require(
        is_linear and all(formula.op in allowed for _, formula in weighted),
        "combine: the relations do not fit",
    )
    gap = minus(show.args[0], add(rest, *(mul(weight, formula.args[0]) for weight, formula in weighted)))
    require(
        all(map(is_zero, combination(gap).values() if gap.sort in ARRAYS else [gap])),
        "combine: not an identity",
    )
    is_strict = show.op is Op.GT and bool(weighted) and weighted[0][1].op is Op.GT
    signs = [
        at_least(weight, strict=is_strict and place == 0)
        for place, (weight, formula) in enumerate(weighted)
        if formula.op in INEQUALITIES
    ]
    left = (
        equal(rest, ZERO) if show.op not in INEQUALITIES else compare(Op.GE if is_strict else show.op, rest)
    )
    return [
        goal.side(surely(defined(rest, *(term for pair in weighted for term in pair)))),
        *(goal.then(surely(formula)) for formula in (*(formula for _, formula in weighted), *signs, left)),
    ]


@rule("number", bool)
def estimate(goal: Goal, lower: Term, strict_gap: bool) -> list[Goal]:
    """f >= lower and lower >= 0. For f > 0, `strict_gap` says which of the two is strict."""
    require(goal.show.op in INEQUALITIES, "estimate: not an inequality")
    strict = goal.show.op is Op.GT
    return [
        goal.side(domain(lower)),
        goal.then(at_least(goal.show.args[0], lower, strict=strict and strict_gap)),
        goal.then(at_least(lower, strict=strict and not strict_gap)),
    ]


@rule("number", "number")
def take_logs(goal: Goal, left: Term, right: Term) -> list[Goal]:
    """Compare the logarithms of two positive sides."""
    op = _sides(goal, "take_logs", minus(left, right))
    needs = goal.side(defined(left, right), positive(left), positive(right))
    return [needs, goal.then(compare(op, log(left), log(right)))]


@rule("number", "number")
def exponentiate(goal: Goal, left: Term, right: Term) -> list[Goal]:
    """Compare the exponentials of the two sides."""
    op = _sides(goal, "exponentiate", minus(left, right))
    return [goal.side(defined(left, right)), goal.then(compare(op, exp(left), exp(right)))]


@rule("number", "number", int)
def raise_sides(goal: Goal, left: Term, right: Term, degree: int) -> list[Goal]:
    """Compare a positive whole power of the sides. The larger side must not be negative."""
    op = _sides(goal, "raise_sides", minus(left, right))
    require(degree >= 1, "raise_sides: the power must be positive")
    signs = [at_least(left)] if op in INEQUALITIES else [at_least(left), at_least(right)]
    raised = compare(op, power(left, number(degree)), power(right, number(degree)))
    return [goal.side(defined(left, right), *signs), goal.then(raised)]
