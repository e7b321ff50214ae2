"""What a human argument about large values says, and what it leaves out."""

from __future__ import annotations

from evoproof.kernel.algebra import mul
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import opened
from evoproof.kernel.rules.growth import Recipe, replayed
from evoproof.kernel.series import SHARE
from evoproof.language.terms import ONE, fresh, substitute
from evoproof.search.forms.display import written
from evoproof.search.methods.limits.expanding import function_of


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
