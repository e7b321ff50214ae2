"""What a human argument about large values says, and what it leaves out."""

from __future__ import annotations

from evoproof.kernel.algebra import mul
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import opened
from evoproof.kernel.proofs import Proof
from evoproof.kernel.rules.growth import Recipe, Record, advised, replayed
from evoproof.kernel.series import SHARE
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, Term, fresh, make, substitute
from evoproof.language.types import Sort
from evoproof.search.forms.display import written
from evoproof.search.methods.limits.expanding import function_of
from evoproof.search.wording.formulas import code, news_of


def leading_terms(goal: Goal, recipe: Recipe) -> str:
    body, x = opened(goal.show, goal.free)
    expansion, shown = replayed(goal, x, recipe), {x: fresh("n", x.sort, goal.free)}
    phrases = []
    # If the left side is 0, the rule never looked at the right one.
    for side in body.args[: 1 if expansion.size(expansion.of(body.args[0])) is None else 2]:
        series = expansion.of(side)
        size = expansion.size(series)
        phrase = "is 0"
        if size is not None:
            coefficient = dict(series.terms).get(size)
            term = written(substitute(mul(coefficient or ONE, function_of(size, x)), shown))
            phrase = f"has the leading term `{term}`" if coefficient else f"is `O({term})`"
        if x in side.free and (subject := f"`{written(substitute(side, shown))}`") not in phrase:
            phrases.append(f"{subject} {phrase}")
    if not phrases:
        return f"`{written(substitute(body, shown))}` is plain for large `{shown[x].value}`."
    sentence = " and ".join(phrases)
    used = [name.value for name in expansion.unknowns if name.value in sentence]
    notes = [f"`{name}` {'stays between 0 and 1' if SHARE in name else 'is a constant'}" for name in used]
    if notes:
        sentence += f", where {' and '.join(notes)}"
    return f"For large `{shown[x].value}`, {sentence}."


def o_term_sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str | None:
    """Empty for a step that needs no words, and None for one that is not about O-terms."""
    match step.rule, step.arguments:
        case "introduce", (name,) if name.sort is Sort.FUNCTION:
            return ""
        case "choose", _ if any(_is_denied_rate(part) for part in goal.show.args):
            return (
                f"Write each O-term on the left as its bound times a function: {news_of(goal, subgoals[0])}."
            )
        case "obtain", (_, name) if name.sort is Sort.FUNCTION:
            is_last = not any(h.op is Op.SOME and name in h.free for h in subgoals[0].given)
            return f"With functions for the assumed O-terms, {news_of(goal, subgoals[0])}." if is_last else ""
        case "exhibit_function", (_, value):
            inner = goal.show.args[0]
            is_envelope = inner.op is Op.SOME and len(inner.args[1].kind.parameters) > 1
            return "" if is_envelope else f"Take {code(value)} times its bound for an O-term."
        case "compose", (_, y, inner, _):
            return f"Write `{y.value}` for {code(inner)}, which tends to infinity."
        case "absorb", (record,):
            return _absorbed(goal, record)
    return None


def _is_denied_rate(formula: Term) -> bool:
    return formula.op is Op.NOT and formula.args[0].op is Op.ASYMPTOTICALLY


def _absorbed(goal: Goal, record: Record) -> str:
    body, x = opened(goal.show, goal.free)
    orders, shown = advised(goal, x, record), {x: fresh("n", x.sort, goal.free)}
    groups = orders.groups(orders.of(body.args[0]))
    start = f"For large `{shown[x].value}`, `{written(substitute(body.args[0], shown))}`"
    if not groups:
        return f"{start} cancels."
    if body.op in (Op.BIG_O, Op.LITTLE_O):
        bound = f"`{body.op}({written(substitute(body.args[1], shown))})`"
        how = "expands into products that are all" if orders.has_remainders or groups[1:] else "is"
        rates = dict.fromkeys(make(op, [f, g]) for _, row in record[2] for op, f, g, _ in row)
        reasons = [f"`{written(substitute(rate, shown))}`" for rate in rates if not orders.is_explicit(rate)]
        return f"{start} {how} {bound}" + (f", since {' and '.join(reasons[:4])}." if reasons else ".")
    leading = orders.anchors(groups, 1) or orders.anchors(groups, -1) or {}
    plain = [f"`{written(substitute(g, shown))}`" for g in leading if g.free <= goal.free | {x}]
    if len(leading) == len(groups) or not plain:
        return f"{start} has the sign that its leading terms share."
    return f"{start} has the sign of {' and '.join(plain)}, beside which the other terms are small."
