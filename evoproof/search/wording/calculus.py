"""Sentences for the rules about integrals, derivatives and limits."""

from __future__ import annotations

from evoproof.kernel.algebra import add, mul
from evoproof.kernel.formulas import compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance
from evoproof.kernel.proofs import Proof
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term
from evoproof.search.forms.display import written
from evoproof.search.forms.integrating import slope_of
from evoproof.search.wording.formulas import code

CALCULUS_METHODS = {
    "integrate": "integration",
    "substitute": "a change of variable",
    "join_ranges": "ranges of integrals",
    "enclose": "interval arithmetic",
    "integrate_terms": "linearity",
    "take_derivative": "differentiation",
    "take_limit": "limits",
    "continuity": "continuity",
    "integral_diverges": "divergence",
}
# Their side goals only check what the sentence says.
SELF_CONTAINED = frozenset({*CALCULUS_METHODS, "integral_converges", "majorise"} - {"integrate"})


def _found(goal: Goal, onward: Goal) -> str:
    """The comparison that a step adds."""
    added = [h for h in onward.given if h not in goal.given and h.op in (Op.EQ, Op.GE, Op.GT)]
    return code(max(added, key=lambda h: h.size)) if added else "nothing new"


def calculus_sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str | None:
    match step.rule, step.arguments:
        case "integrate", (weighted, x, (low, high), _, potential, _, op):
            found = _found(goal, subgoals[-1])
            if op == Op.EQ and len(weighted) == 1 and weighted[0][0] is ONE and potential is not ZERO:
                return f"With the antiderivative {code(potential)}, {found}."
            body: Term = add(*(mul(weight, instance(total, x)) for weight, total in weighted))
            each = compare(Op.EQ if op == Op.EQ else Op.GE, body, slope_of(potential, x))
            span = f"over `{x.value}` from {code(low)} to {code(high)}"
            if each.op is Op.TRUE:
                return f"By linearity and the fundamental theorem {span}, {found}."
            return f"Integrate {code(each)} {span}: {found}."
        case "integral_diverges", (total, _, _, end):
            return f"{code(total)} diverges at {code(total.args[2 + end])}."
        case "join_ranges", _:
            return f"Join the ranges: {_found(goal, subgoals[-1])}."
        case "substitute", (_, y, inner, *_):
            return f"Put `{written(inner)}`, with a new variable `{y.value}`: {_found(goal, subgoals[-1])}."
        case "enclose", (total, _, count):
            return f"Interval arithmetic on {count} pieces bounds {code(total)}."
        case "integrate_terms", (total,) if total.op is Op.INTEGRAL or total.args[3].op is Op.INFINITY:
            return f"It converges absolutely, so by Fubini's theorem {_found(goal, subgoals[-1])}."
        case "integrate_terms", _:
            return f"Integrate term by term: {_found(goal, subgoals[-1])}."
        case "take_derivative", _:
            return f"Differentiating gives {_found(goal, subgoals[-1])}."
        case "take_limit", _:
            return f"Expanding near the place gives {_found(goal, subgoals[-1])}."
        case "continuity", _:
            return f"By continuity, {_found(goal, subgoals[-1])}."
    return None
