"""Rules about connectives, hypotheses, names and quantifiers."""

from __future__ import annotations

from evoproof.kernel.algebra import add, minus, scaled, split, summands
from evoproof.kernel.definedness import defined, domain, holds
from evoproof.kernel.errors import require
from evoproof.kernel.facts import admissible, fact_instance
from evoproof.kernel.formulas import at_least, both, compare, in_range, is_whole, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.language.terms import ONE, TRUE, Term


@rule()
def parts(goal: Goal) -> list[Goal]:
    """Prove each part of a conjunction, or both directions of an equation."""
    if goal.show.op == "eq":
        return [goal.then(at_least(scaled(side, goal.show.args[0]))) for side in (1, -1)]
    require(goal.show.op == "and", "parts: not a conjunction or an equation")
    return [goal.then(part) for part in goal.show.args]


@rule("formula")
def alternatives(goal: Goal, hypothesis: Term) -> list[Goal]:
    """Go through the parts of a disjunction among the hypotheses."""
    require(hypothesis in goal.given and hypothesis.op == "or", "alternatives: no such disjunction is given")
    return [goal.without(hypothesis).assuming(part) for part in hypothesis.args]


@rule("formula")
def cases(goal: Goal, condition: Term) -> list[Goal]:
    """A defined formula is true or false."""
    return [goal.side(domain(condition)), goal.assuming(condition), goal.assuming(negate(condition))]


@rule("formula")
def cut(goal: Goal, lemma: Term) -> list[Goal]:
    """Prove a formula defined and true, then use it."""
    return [goal.side(domain(lemma)), goal.then(lemma), goal.assuming(lemma)]


@rule(str, ["number"])
def cite(goal: Goal, name: str, values: tuple[Term, ...]) -> list[Goal]:
    """Use an instance of a textbook fact, once its conditions are proved."""
    premise, consequence = fact_instance(name, values)
    return [goal.side(premise), goal.assuming(consequence)]


@rule(["listed formula"])
def drop(goal: Goal, hypotheses: tuple[Term, ...]) -> list[Goal]:
    """Do without some hypotheses."""
    return [goal.without(*hypotheses)]


@rule("formula")
def contradict(goal: Goal, hypothesis: Term) -> list[Goal]:
    """Suppose that the conclusion is false, and refute a hypothesis (or `true`)."""
    require(hypothesis in (*goal.given, TRUE), "contradict: no such hypothesis")
    return [goal.without(hypothesis).assuming(negate(goal.show)).then(negate(hypothesis))]


@rule("formula")
def choose(goal: Goal, part: Term) -> list[Goal]:
    """Prove one part of a disjunction, supposing that the others are false."""
    require(goal.show.op == "or" and part in goal.show.args, "choose: not a part of the conclusion")
    return [goal.assuming(*(negate(other) for other in goal.show.args if other is not part)).then(part)]


@rule("number", "number")
def rewrite(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """Replace a term by one that is proved equal to it."""
    return [goal.side(defined(old, new)), goal.then(compare("eq", old, new)), goal.put({old: new})]


@rule("new name", "number")
def define(goal: Goal, name: Term, term: Term) -> list[Goal]:
    """Give a term a fresh name."""
    require_apart("define", name, term)
    return [goal.side(admissible({name: term})), goal.assuming(compare("eq", name, term))]


@rule("new name", "number")
def generalise(goal: Goal, name: Term, term: Term) -> list[Goal]:
    """Replace a term by a fresh name, forgetting what it was."""
    require_apart("generalise", name, term)
    return [goal.side(admissible({name: term})), goal.put({term: name})]


def projected(goal: Goal, name: Term) -> Goal:
    """The hypotheses without `name`: each lower bound on it is compared with each upper bound."""
    kept = [formula for formula in goal.given if name not in formula.free]
    bounds: dict[bool, list[tuple[Term, bool]]] = {True: [], False: []}
    for formula in goal.given:
        if formula.op in ("gt", "ge", "eq") and name in formula.free:
            slope = sum(c for c, rest in map(split, summands(formula.args[0])) if rest is name)
            if slope and name not in minus(formula.args[0], scaled(slope, name)).free:
                for side in (1, -1) if formula.op == "eq" else (1,):
                    bounds[side * slope > 0].append(
                        (scaled(side / abs(slope), formula.args[0]), formula.op == "gt")
                    )
    kept += [at_least(add(a, b), strict=s or t) for a, s in bounds[True] for b, t in bounds[False]]
    return Goal.of(kept, goal.show)


@rule("name")
def forget(goal: Goal, name: Term) -> list[Goal]:
    """Eliminate a name from the hypotheses (Fourier-Motzkin)."""
    return [projected(goal, name)]


@rule("new index")
def introduce(goal: Goal, index: Term) -> list[Goal]:
    """Prove `all` for an arbitrary integer in its range."""
    require(goal.show.op == "all", "introduce: the conclusion is not all(...)")
    return [goal.assuming(in_range(index, *goal.show.args[2:])).then(instance(goal.show, index))]


@rule("formula", "number")
def instantiate(goal: Goal, hypothesis: Term, value: Term) -> list[Goal]:
    """Use a hypothesis `all` at an integer in its range."""
    require(hypothesis in goal.given and hypothesis.op == "all", "instantiate: no such hypothesis")
    fits = goal.side(domain(value), is_whole(value), in_range(value, *hypothesis.args[2:]))
    return [fits, goal.assuming(instance(hypothesis, value))]


@rule("formula", "new index")
def obtain(goal: Goal, hypothesis: Term, index: Term) -> list[Goal]:
    """Name the integer that a hypothesis `exists` promises."""
    require(hypothesis in goal.given and hypothesis.op == "exists", "obtain: no such hypothesis")
    return [
        goal.without(hypothesis).assuming(in_range(index, *hypothesis.args[2:]), instance(hypothesis, index))
    ]


@rule("formula", "new index", "number", "number", {1, -1}, bool)
def induction(
    goal: Goal, motive: Term, k: Term, start: Term, stop: Term, step: int, strong: bool
) -> list[Goal]:
    """Carry a formula in k from `start` to `stop`, upwards or downwards, and then use it at `stop`.

    The goal's own names stay fixed. A strong induction may use the formula at all earlier integers.
    """
    require_apart("induction", k, start, stop)
    true = holds(motive)
    before = both(at_least(scaled(step, minus(k, start))), at_least(scaled(step, minus(stop, k)), ONE))
    earlier = bind("all", motive, k, *(start, k)[::step]) if strong else TRUE
    return [
        goal.side(
            defined(start, stop), is_whole(start), is_whole(stop), at_least(scaled(step, minus(stop, start)))
        ),
        goal.then(put(true, {k: start})),
        goal.assuming(before, motive, earlier).then(put(true, {k: add(k, scaled(step, ONE))})),
        goal.assuming(put(motive, {k: stop})),
    ]
