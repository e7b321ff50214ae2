"""Subtract multiples of the hypotheses until a quadratic form is left that is never negative."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, islice
from typing import Any

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    minus,
    mul,
    negative,
    power,
    scaled,
    split,
    summands,
)
from evoproof.kernel.arrays import combination, dot
from evoproof.kernel.formulas import INEQUALITIES, at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, TWO, ZERO, Term
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.quadratic_forms import mentioned, products, square_root, vector_names
from evoproof.search.forms.shapes import coefficients, is_root, is_scalar, parts, scalar_names
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.reductions import (
    adding_up,
    dropping,
    has_randomness,
    mentions,
    where_defined,
)

Form = tuple[dict[Term, Term], Term]  # the weight of each inner product, and the rest
_MOST_HYPOTHESES = 7


def _form(term: Term) -> Form | None:
    return coefficients(term, products(term))


def _sides(term: Term) -> tuple[Term, Term]:
    """`term` as left - right, with the norms alone on one side if they agree in sign."""
    rooted = [part for part in summands(term) if any(is_root(p) and products(p) for p in parts(part))]
    signs = {split(part)[0] > 0 for part in rooted}
    if len(signs) == 1:
        left = add(*rooted) if True in signs else minus(term, add(*rooted))
    else:
        left = add(*(part for part in summands(term) if split(part)[0] > 0))
    return left, minus(left, term)


def _squared(formula: Term) -> Term:
    left, right = _sides(formula.args[0])
    return expand(minus(power(left, TWO), power(right, TWO)))


def _made_linear(oracle: Oracle, plan: Plan) -> Plan:
    """Go on with comparisons of norms squared, and bounds on absolute values as two bounds."""
    for formula in plan.goal.given:
        if formula.op not in (*INEQUALITIES, Op.EQ) or not products(formula) or _form(formula.args[0]):
            continue
        sizes = [part for part in parts(formula, ops=(Op.ABS,)) if products(part)]
        if sizes and (linear := coefficients(formula.args[0], sizes[:1])):
            for side in (1, -1):
                lemma = at_least(add(linear[1], scaled(side, mul(linear[0][sizes[0]], sizes[0].args[0]))))
                plan = plan.apply("cut", lemma) if oracle.holds(plan.goal, lemma) else plan
        elif _form(square := _squared(formula)):
            onward = plan.apply("cut", compare(formula.op, square))
            lemma_plan, plan = plan.premises[1], onward
            _from_roots(lemma_plan, formula, square)
    show = plan.goal.show
    if _form(show.args[0]) is None and _form(_squared(show)):
        plan = plan.apply("raise_sides", *_sides(show.args[0]), 2)
        if plan.goal.show.op in INEQUALITIES:
            plan = plan.apply("factor", ONE, expand(plan.goal.show.args[0]))
    return plan


def _from_roots(plan: Plan, formula: Term, square: Term) -> None:
    """left^2 - right^2 is (left + right)*(left - right)."""
    if plan.goal.show.args:
        unit = factored(divide(add(plan.goal.show.args[0]), square))
        plan.apply("factor", mul(unit, add(*_sides(formula.args[0]))), formula.args[0])
        sign = plan.premises[1]
        dropping(sign, [h for h in sign.goal.given if products(h) and h is not formula])


def _directions(goal: Goal, names: list[Term]) -> list[dict[Term, Term]]:
    """Simple values on the line for the names: one name alone, or two that make a mentioned vector 0."""
    found = [{name: ONE} for name in names]
    for vector in mentioned(goal):
        weights = combination(vector)
        found += [{x: weights[y], y: negative(weights[x])} for x, y in combinations(weights, 2)]
    found += [{x: ONE, y: side} for x, y in combinations(names, 2) for side in (ONE, negative(ONE))]
    return [point for point in found if all(map(is_scalar, point.values()))]


def _entry(form: Form, x: Term, y: Term) -> Term:
    weight = form[0].get(dot(x, y), ZERO)
    return weight if x is y else mul(HALF, weight)


def s_procedure(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op not in INEQUALITIES or not mentions(Sort.VECTOR, goal.show) or has_randomness(goal):
        return
    if sizes := [part for part in parts(goal.show, ops=(Op.ABS,)) if products(part)]:
        plan = by(goal, "cases", at_least(sizes[0].args[0]))
        for branch in plan.premises[1:]:
            sign = tuple(h for h in branch.goal.given if h not in goal.given)
            simplified(oracle, branch, apart=False).apply("drop", sign)
        yield 0, plan
        return
    start = Plan(goal)
    goal = _made_linear(oracle, start).goal
    if goal.show.op not in INEQUALITIES or (target := _form(goal.show.args[0])) is None:
        return
    usable = [h for h in goal.given if h.op in (*INEQUALITIES, Op.EQ) and products(h) and _form(h.args[0])]
    # That a squared norm is not negative goes without saying.
    hypotheses = [h for h in usable if h.op is Op.EQ or not _is_plain(h)][:_MOST_HYPOTHESES]
    forms = [target, *(_form(h.args[0]) or ({}, ZERO) for h in hypotheses)]
    scalar = Goal.of((h for h in goal.given if is_scalar(h)), at_least(ONE))
    found: Iterator[list[Term]]
    found = _solutions(oracle, goal, scalar, forms, hypotheses) if hypotheses else iter([[]])
    for place, weights in enumerate(islice(found, 3)):
        plan = Plan(start.goal)
        onward = where_defined(_made_linear(oracle, plan), weights, lambda c: oracle.holds(scalar, c))
        left = [(ONE, target), *((negative(w), form) for w, form in zip(weights, forms[1:], strict=True))]
        atoms = dict.fromkeys(atom for form in forms for atom in form[0])
        entries = [
            (factored(add(*(mul(w, form[0].get(a, ZERO)) for w, form in left))), *a.args) for a in atoms
        ]
        rest = factored(add(*(mul(w, form[1]) for w, form in left)))
        fact = add(*(mul(weight, dot(x, y)) for weight, x, y in entries))
        used = [(w, h) for w, h in zip(weights, hypotheses, strict=True) if w is not ZERO]
        adding_up(onward.apply("coordinatewise", tuple(entries)), fact, used, rest)
        for leaf in list(onward.leaves()):
            if is_scalar(leaf.goal.show) and not oracle.is_evident(leaf.goal):
                dropping(leaf, [h for h in leaf.goal.given if not is_scalar(h)])
        yield 0.4 * place, plan


def _is_plain(formula: Term) -> bool:
    return formula.op is Op.GE and square_root(formula.args[0]) is not None


def _solutions(
    oracle: Oracle, goal: Goal, scalar: Goal, forms: list[Form], hypotheses: list[Term]
) -> Iterator[list[Term]]:
    import numpy as np

    from evoproof.search.sampling.multipliers import TOLERANCE, Parameters, multipliers, not_negative

    names = vector_names(goal)
    terms = [term for form in forms for term in (*form[0].values(), form[1])]
    samples = oracle.samples(scalar, *terms)
    if samples is None or not (parameters := Parameters(samples, scalar_names(*scalar.given, *terms))).count:
        return
    rests = [form[1] for form in forms]
    wishes = [tuple(rests)]
    wishes += [
        tuple(_entry(form, x, y) for form in forms) for x, y in combinations_with_replacement(names, 2)
    ]
    for x in scalar_names(*rests):
        linear = [coefficients(rest, [x]) for rest in rests]
        if all(linear):
            wishes.append(tuple(part[0].get(x, ZERO) for part in linear if part))
    directions = _directions(goal, names)
    pairs = [*((u, u) for u in directions[len(names) :]), *combinations(directions, 2)]
    for u, v in pairs[:120]:
        wishes.append(
            tuple(
                add(*(mul(a, b, _entry(f, x, y)) for x, a in u.items() for y, b in v.items())) for f in forms
            )
        )
    oracle.effort.spend(60 * len(wishes) * len(forms))
    matrices = parameters.table([_entry(form, x, y) for form in forms for x in names for y in names])
    matrices = np.nan_to_num(matrices).reshape(parameters.count, len(forms), -1)
    constants = parameters.table(rests)
    signed = [place for place, formula in enumerate(hypotheses) if formula.op is not Op.EQ]

    def test(sample: int, weights: Any) -> Any:
        works = (weights[:, signed] >= -TOLERANCE).all(axis=1) & not_negative(constants[sample], weights, 1)
        left = (matrices[sample, 0] - weights[works] @ matrices[sample, 1:]).reshape(
            -1, len(names), len(names)
        )
        size = np.abs(matrices[sample, 0]).max() + (
            np.abs(weights[works]) @ np.abs(matrices[sample, 1:])
        ).max(axis=1)
        works[works] = np.linalg.eigvalsh(left)[:, 0] >= -TOLERANCE / 100 * size
        return works

    yield from multipliers(oracle.effort, parameters, list(dict.fromkeys(wishes)), test)
