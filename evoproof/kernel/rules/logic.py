"""Rules about connectives, hypotheses, names and quantifiers."""

from __future__ import annotations

from evoproof.kernel.algebra import add, minus, scaled, split, summands
from evoproof.kernel.arrays import dot, matmul, trace, transpose
from evoproof.kernel.definedness import defined, domain, holds
from evoproof.kernel.errors import require
from evoproof.kernel.facts import admissible, fact_instance
from evoproof.kernel.formulas import at_least, both, compare, equal, in_range, is_whole, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, normal, put, surely, throughout
from evoproof.kernel.records import stated
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.language.operators import Op
from evoproof.language.signatures import fits
from evoproof.language.terms import ONE, TRUE, Term, as_kind
from evoproof.language.types import ARRAYS, INT, Sort


@rule()
def parts(goal: Goal) -> list[Goal]:
    """Prove each part of a conjunction, or both directions of an equation."""
    if goal.show.op is Op.EQ:
        return [goal.then(at_least(scaled(side, goal.show.args[0]))) for side in (1, -1)]
    require(goal.show.op is Op.AND, "parts: not a conjunction or an equation")
    return [goal.then(part) for part in goal.show.args]


@rule("formula")
def alternatives(goal: Goal, hypothesis: Term) -> list[Goal]:
    """Go through the parts of a disjunction among the hypotheses."""
    require(hypothesis in goal.given and hypothesis.op is Op.OR, "alternatives: no such disjunction is given")
    return [goal.without(hypothesis).assuming(part) for part in hypothesis.args]


@rule("formula")
def detach(goal: Goal, hypothesis: Term) -> list[Goal]:
    """Use the last part of a disjunction, which may hold almost surely, once the others are refuted."""
    formula = hypothesis.args[0] if hypothesis.op is Op.SURELY else hypothesis
    require(hypothesis in goal.given and formula.op is Op.OR, "detach: no such disjunction is given")
    *guards, last = formula.args
    return [goal.side(surely(both(*map(negate, guards)))), goal.assuming(surely(last))]


@rule("formula")
def cases(goal: Goal, condition: Term) -> list[Goal]:
    """A defined formula is true or false."""
    return [goal.side(domain(condition)), goal.assuming(condition), goal.assuming(negate(condition))]


@rule("formula")
def cut(goal: Goal, lemma: Term) -> list[Goal]:
    """Prove a formula defined and true, then use it."""
    return [goal.side(domain(lemma)), goal.then(lemma), goal.assuming(lemma)]


@rule(str, ["term"])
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
    require(goal.show.op is Op.OR and part in goal.show.args, "choose: not a part of the conclusion")
    return [goal.assuming(*(negate(other) for other in goal.show.args if other is not part)).then(part)]


def require_alike(rule_name: str, old: Term, new: Term) -> None:
    is_alike = fits(old.kind, as_kind(new, old.kind).kind) and (old.random or not new.random)
    require(is_alike, f"{rule_name}: the new term has another type")


@rule("value", "value")
def rewrite(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """Replace a term by one that is proved equal to it, almost surely if it is random."""
    require_alike("rewrite", old, new)
    return [goal.side(surely(defined(old, new))), goal.then(surely(equal(old, new))), goal.put({old: new})]


def _named(goal: Goal, rule_name: str, name: Term, term: Term) -> Goal:
    require_apart(rule_name, name, term)
    require(
        fits(name.kind, term.kind) and name.random == term.random, f"{rule_name}: the name has another type"
    )
    return goal.side(surely(admissible({name: term})))


@rule("new variable", "value")
def define(goal: Goal, name: Term, term: Term) -> list[Goal]:
    """Give a term a fresh name."""
    return [_named(goal, "define", name, term), goal.assuming(surely(equal(name, term)))]


@rule("new variable", "value")
def generalise(goal: Goal, name: Term, term: Term) -> list[Goal]:
    """Replace a term by a fresh name, forgetting what it was."""
    return [_named(goal, "generalise", name, term), goal.put({term: name})]


@rule("value", "new variable", "value")
def congruence(goal: Goal, binder: Term, index: Term, body: Term) -> list[Goal]:
    """Replace the body of a sum, a product, an extremum or an integral by one that equals it throughout."""
    require(binder.op in (Op.SUM, Op.PROD, Op.SUP, Op.INF, Op.INTEGRAL), "congruence: not such a binder")
    require(index.type is binder.args[1].type, "congruence: the name has another type")
    require_apart("congruence", index, binder)
    old, limits = instance(binder, index), binder.args[2:]
    new = bind(binder.op, body, index, *limits)
    require_alike("congruence", binder, new)
    same = throughout(binder, both(domain(body), equal(old, body)), index, *limits)
    return [goal.side(surely(domain(binder))), goal.then(surely(same)), goal.put({binder: new})]


@rule("formula")
def unfold(goal: Goal, formula: Term) -> list[Goal]:
    """Replace a property such as `convex`, or an equation between vectors or matrices, by what it means."""
    if formula.op is Op.SAME and (gap := formula.args[0]).sort in ARRAYS:
        size = dot(gap, gap) if gap.sort is Sort.VECTOR else trace(matmul(transpose(gap), gap))
        meaning = compare(Op.EQ, size)
    else:
        require(formula.op.record.definition, "unfold: that has no definition")
        meaning = normal(stated(formula.op, formula.op.record.definition, formula.args))
    return [goal.side(domain(formula)), goal.put({formula: meaning})]


def projected(goal: Goal, name: Term) -> Goal:
    """The hypotheses without `name`: each lower bound on it is compared with each upper bound."""
    kept = [formula for formula in goal.given if name not in formula.free]
    bounds: dict[bool, list[tuple[Term, bool]]] = {True: [], False: []}
    for formula in goal.given:
        if formula.op in (Op.GT, Op.GE, Op.EQ) and name in formula.free:
            slope = sum(c for c, rest in map(split, summands(formula.args[0])) if rest is name)
            if slope and name not in minus(formula.args[0], scaled(slope, name)).free:
                for side in (1, -1) if formula.op is Op.EQ else (1,):
                    bounds[side * slope > 0].append(
                        (scaled(side / abs(slope), formula.args[0]), formula.op is Op.GT)
                    )
    kept += [at_least(add(a, b), strict=s or t) for a, s in bounds[True] for b, t in bounds[False]]
    return Goal.of(kept, goal.show)


@rule("name")
def forget(goal: Goal, name: Term) -> list[Goal]:
    """Eliminate a name from the hypotheses (Fourier-Motzkin)."""
    return [projected(goal, name)]


def range_of(quantifier: Term, value: Term) -> Term:
    """That a value is one of those through which a quantifier runs."""
    index, *limits = quantifier.args[1:]
    require(
        fits(index.kind, as_kind(value, index.kind).kind), "the value has another type than the bound name"
    )
    whole = is_whole(value) if index.kind is INT else TRUE
    return both(domain(value), whole, in_range(value, *limits) if limits else TRUE)


def _require_stand_in(rule_name: str, quantifier: Term, name: Term) -> None:
    require(
        name.type is quantifier.args[1].type, f"{rule_name}: the name has another type than the bound one"
    )


@rule("new unknown")
def introduce(goal: Goal, index: Term) -> list[Goal]:
    """Prove `all` for an arbitrary value in its range."""
    require(goal.show.op in (Op.ALL, Op.EVERY), "introduce: the conclusion is not all(...)")
    _require_stand_in("introduce", goal.show, index)
    return [goal.assuming(range_of(goal.show, index)).then(instance(goal.show, index))]


@rule("formula", "value")
def instantiate(goal: Goal, hypothesis: Term, value: Term) -> list[Goal]:
    """Use a hypothesis `all` at a value in its range. A random instance holds almost surely."""
    formula = hypothesis.args[0] if hypothesis.op is Op.SURELY else hypothesis
    require(hypothesis in goal.given and formula.op in (Op.ALL, Op.EVERY), "instantiate: no such hypothesis")
    return [goal.side(surely(range_of(formula, value))), goal.assuming(surely(instance(formula, value)))]


@rule("formula", "new unknown")
def obtain(goal: Goal, hypothesis: Term, index: Term) -> list[Goal]:
    """Name the value that a hypothesis `exists` promises."""
    require(hypothesis in goal.given and hypothesis.op in (Op.EXISTS, Op.SOME), "obtain: no such hypothesis")
    _require_stand_in("obtain", hypothesis, index)
    return [goal.without(hypothesis).assuming(range_of(hypothesis, index), instance(hypothesis, index))]


@rule("value")
def exhibit(goal: Goal, value: Term) -> list[Goal]:
    """Prove `exists` by giving the value."""
    require(goal.show.op in (Op.EXISTS, Op.SOME), "exhibit: the conclusion is not exists(...)")
    require(not value.random, "exhibit: the value is random")
    return [goal.side(range_of(goal.show, value)), goal.then(instance(goal.show, value))]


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
    earlier = bind(Op.ALL, motive, k, *(start, k)[::step]) if strong else TRUE
    return [
        goal.side(
            defined(start, stop), is_whole(start), is_whole(stop), at_least(scaled(step, minus(stop, start)))
        ),
        goal.then(put(true, {k: start})),
        goal.assuming(before, motive, earlier).then(put(true, {k: add(k, scaled(step, ONE))})),
        goal.assuming(put(motive, {k: stop})),
    ]
