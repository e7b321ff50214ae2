"""Steps that go inwards: through definitions, through what the sides share, and back from a conclusion."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    factors,
    minus,
    mul,
    power,
    scaled,
    split,
    summands,
)
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, both
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, normal, opened, put, surely
from evoproof.language.operators import BINDERS, Op
from evoproof.language.signatures import fits
from evoproof.language.terms import ONE, TRUE, TWO, ZERO, Term, fresh, make, ordered, subterms
from evoproof.language.types import REAL, Sort
from evoproof.search.engine.lemmas import concluding, shapes_in
from evoproof.search.engine.matching import matches
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.quadratic_forms import lengths
from evoproof.search.forms.shapes import (
    SCALARS,
    coefficients,
    formulas_of,
    is_scalar,
    needs_lemmas,
    parts,
    stand_in,
)
from evoproof.search.methods.lemmas.gathering import Gathering, bare, sizes_of
from evoproof.search.methods.lemmas.rewriting import solutions
from evoproof.search.methods.reductions import as_names, is_opaque
from evoproof.search.sampling.points import SIMPLE, simple_points

_MOST_EXAMPLES = 5
_MOST_SIMPLE_POINTS = 400


def suppose(oracle: Oracle, goal: Goal) -> Plan | None:
    """To show that some conditions on numbers imply a formula of other types, suppose them."""
    show = goal.show
    if show.op is Op.OR and needs_lemmas(show.args[-1]) and all(map(is_scalar, show.args[:-1])):
        return by(goal, "choose", show.args[-1])
    return None


def unfold(oracle: Oracle, goal: Goal) -> Proposals:
    """Prove a property from its definition, and an equation between vectors from its norm."""
    show = goal.show
    if show.op.record.definition:
        yield 0, by(goal, "unfold", show)
    elif show.op is Op.SAME and show.args[0].sort is Sort.VECTOR:
        yield 2, by(goal, "unfold", show)
    elif show.op is Op.SURELY and show.args[0].op not in COMPARISONS:
        yield 1, by(goal, "pointwise")
    elif show.op is Op.NOT and show.args[0] not in goal.given:
        yield 2, by(goal, "contradict", TRUE)


def differentiate(oracle: Oracle, goal: Goal) -> Proposals:
    """Find the gradient of each function that is given by a formula."""
    wanted = (
        part.args[0]
        for part in subterms(*formulas_of(goal))
        if part.op in (Op.GRAD, Op.DIFFERENTIABLE, Op.SMOOTH)
    )
    onward = plan = Plan(goal)
    for function in dict.fromkeys(wanted):
        if (
            function.random
            or not function.free <= goal.free
            or (
                ("differentiate", function) in oracle.dead_ends
                and make(Op.DIFFERENTIABLE, [function]) in goal.given
            )
        ):
            continue
        u = fresh("u", (*function.kind.parameters, REAL)[0], goal.free)
        value = normal(make(Op.APPLY, [function, u]))
        formula = value if value.op is not Op.APPLY else _formula_for(oracle, goal, value)
        if formula is not None:
            with suppress(ProofError):
                onward = onward.apply("differentiate", function, u, formula)
                oracle.dead_ends.add(("differentiate", function))
    if onward is not plan and onward.goal != goal:
        yield 0, plan


def _formula_for(oracle: Oracle, goal: Goal, call: Term) -> Term | None:
    gathering = Gathering(oracle, goal.then(make(Op.EQ, [call, ZERO])))
    gathering.widen(seeing=False)
    for each in gathering.found.values():
        for solved, weight in solutions(each.formula) if each.formula.op is Op.EQ and each.steps else ():
            # Of F = f + h, only F is defined by it.
            is_alone = all(
                split(part)[0] > 0 for part in summands(solved.new) if split(part)[1].op is Op.APPLY
            )
            if (
                solved.old is call
                and weight.op is Op.NUM
                and is_alone
                and call.args[0] not in solved.new.free
                and gathering.is_usable(each)
            ):
                return solved.new
    return None


def by_conclusion(oracle: Oracle, goal: Goal) -> Proposals:
    """Use a fact whose conclusion is the goal's, solved for one term, and go on with its conditions."""
    show = bare(goal.show)
    forms = [show]
    for atom in filter(is_opaque, parts(show)) if show.op is Op.GE else ():
        linear = coefficients(show.args[0], [atom]) if atom.sort in SCALARS else None
        if linear and atom in linear[0] and (side := oracle.sign(goal, linear[0][atom], strict=True)):
            forms.append(
                make(Op.GE, [add(scaled(side, atom), divide(scaled(side, linear[1]), linear[0][atom])), ZERO])
            )
    for lemma in concluding(sizes_of(goal)):
        for form in forms:
            for binding in islice(matches(lemma.triggers[0].patterns[0], form), 2):
                with suppress(ProofError, KeyError):
                    plan = Plan(goal)
                    plan.apply("cite", lemma.source, tuple(binding[name] for name in lemma.names))
                    yield 0, plan


def exhibit(oracle: Oracle, goal: Goal) -> Proposals:
    """To show that something exists, try what the goal mentions."""
    if goal.show.op is Op.SOME and not goal.show.free:
        yield from _simple_examples(oracle, goal)
    elif goal.show.op in (Op.EXISTS, Op.SOME):
        index, *limits = goal.show.args[1:]
        terms = [
            *ordered(goal.free),
            *limits,
            *(part for h in formulas_of(goal) for part in shapes_in(h)),
            ZERO,
            ONE,
        ]
        options = [
            t
            for t in dict.fromkeys(terms)
            if not t.random and fits(index.kind, t.kind) and (t.kind is index.kind or index.kind is REAL)
        ]
        yield from (
            (0.2 * place, by(goal, "exhibit", value)) for place, value in enumerate(options[:_MOST_EXAMPLES])
        )


def _at_unknowns(formula: Term, names: list[Term]) -> Term:
    """The formula with a name, which `names` gains, for each number that it says exists."""
    if formula.op is Op.AND:
        return both(*(_at_unknowns(part, names) for part in formula.args))
    if formula.op is not Op.SOME or formula.args[1].sort not in SCALARS:
        return formula
    body, name = opened(formula, frozenset(names))
    names.append(name)
    return _at_unknowns(body, names)


def _simple_examples(oracle: Oracle, goal: Goal) -> Proposals:
    """The first of some simple numbers at which a formula without other names holds."""
    names: list[Term] = []
    body = _at_unknowns(goal.show, names)
    options = {name: [x for x in SIMPLE if fits(name.kind, x.kind)] for name in names}
    for point in simple_points(names, _MOST_SIMPLE_POINTS, options) if is_scalar(body) else ():
        oracle.effort.spend(5 * body.size)
        with suppress(ProofError):
            if bounds_of(()).shows(put(both(domain(body), body), point)):
                yield 0, by(goal, "exhibit", point[names[0]])
                return


def _sides(gap: Term) -> tuple[Term, Term]:
    """What is left of the two sides once they share no term."""
    above = add(*(part for part in summands(gap) if split(part)[0] > 0))
    return above, minus(above, gap)


def square_norms(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare the squares of two sides, if no root of an inner product is left then."""
    if goal.show.op in (*INEQUALITIES, Op.EQ) and lengths(Goal((), goal.show)):
        left, right = _sides(goal.show.args[0])
        if not lengths(Goal((), expand(minus(power(left, TWO), power(right, TWO))))):
            yield 0, by(goal, "raise_sides", left, right, 2)


def _differences(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of parts in which two terms differ, ever smaller."""
    if left.op in (Op.ADD, Op.MUL) or right.op in (Op.ADD, Op.MUL):
        pieces, join = (summands, add) if Op.ADD in (left.op, right.op) else (factors, mul)
        shared = {*pieces(left)} & {*pieces(right)}
        pairs = (
            [tuple(join(*(p for p in pieces(side) if p not in shared)) for side in (left, right))]
            if shared
            else []
        )
    elif (
        left.op is right.op
        and len(left.args) == len(right.args)
        and not (left.op.record.binds or left.op.record.averages)
    ):
        pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
    else:
        pairs = []
    if len(pairs) == 1 and pairs[0][0].sort not in (Sort.FUNCTION, Sort.FORMULA):
        yield pairs[0][0], pairs[0][1]
        yield from _differences(*pairs[0])


def descend(oracle: Oracle, goal: Goal) -> Proposals:
    """Go down to where the sides differ: under an average, or to the smallest part in which they do."""
    show = bare(goal.show)
    if show.op not in (*INEQUALITIES, Op.EQ):
        return
    yield from _through_averages(goal, show)
    left, right = _sides(show.args[0])
    pairs = [pair for pair in _differences(left, right) if not all(map(is_scalar, pair))]
    for place, (a, b) in enumerate(reversed(pairs[-2:])):
        with suppress(ProofError):
            if show.op is Op.EQ or a.sort not in SCALARS:
                yield 0.5 * place, by(goal, "rewrite", *((a, b) if a.size > b.size or a.random else (b, a)))
                continue
            for lemma in (surely(at_least(a, b)), surely(at_least(b, a))):
                plan = Plan(goal)
                if lemma is not goal.show and not oracle.is_false(as_names(plan.apply("cut", lemma)).goal):
                    yield 0.5 * place, plan
    if left.op is right.op and left.op in BINDERS and left.args[2:] == right.args[2:] and show.op is Op.EQ:
        index = stand_in(goal, left)
        yield 0.3, by(goal, "congruence", left, index, instance(right, index))


def _through_averages(goal: Goal, show: Term) -> Proposals:
    means = [part for part in parts(show, ops=(Op.EXPECTATION,)) if part.sort in SCALARS]
    linear = coefficients(show.args[0], means) if means and not show.random else None
    if linear and linear[0]:
        weighted = (*((weight, mean.args[0]) for mean, weight in linear[0].items()), (linear[1], ONE))
        yield 0, by(goal, "average", weighted, show.op)
    given = dict.fromkeys(part.args[1] for part in parts(show, ops=(Op.CONDITIONAL,)))
    for sigma in given if show.op is Op.GE else ():
        means = [
            part
            for part in parts(show, ops=(Op.CONDITIONAL,))
            if part.args[1] is sigma and part.sort in SCALARS
        ]
        body = put(show.args[0], {mean: mean.args[0] for mean in means})
        yield 0.2, by(goal, "cite", "conditional expectation is monotone", (sigma, body))
