"""Tactics that turn a goal about vectors into one about their norms and inner products."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice

from evoproof.kernel.algebra import divide, expand, negative, split
from evoproof.kernel.arrays import combination, dot
from evoproof.kernel.definedness import defined
from evoproof.kernel.formulas import COMPARISONS, at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.rings import is_zero
from evoproof.kernel.rules.vectors import MOST_IN_A_MINOR, norm
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, fresh, ordered, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.quadratic_forms import (
    Combination,
    definitions,
    differences,
    has_only_names,
    in_terms_of,
    lengths,
    mentioned,
    pairs_in_basis,
    products,
    square_root,
    total,
    vector_names,
)
from evoproof.search.forms.shapes import formulas_of, parts
from evoproof.search.methods.base import Proposals
from evoproof.search.methods.reductions import (
    compacted,
    dropping,
    has,
    is_promising,
    mentions,
    names_for,
    naming,
    with_named_root,
)

_MOST_MENTIONED = 9
_MOST_TRIANGLES = 14


def fewer_vectors(oracle: Oracle, goal: Goal) -> Plan | None:
    """Eliminate a vector that an equation fixes, or move the origin so that one drops out."""
    if not has(Sort.VECTOR, goal) or not has_only_names(goal):
        return None
    if equations := [
        term for term in subterms(*formulas_of(goal)) if term.op is Op.SAME and term.free <= goal.free
    ]:
        return by(goal, "unfold", equations[0])
    oracle.effort.spend(40 * sum(formula.size for formula in formulas_of(goal)))
    plan = Plan(goal)
    for formula, name, size, value in definitions(goal):
        if oracle.holds(goal, compare(Op.NE, size)) and oracle.holds(goal, defined(total(value))):
            onward = plan.apply("equal_vectors", name, value)
            dropping(onward, [h for h in onward.goal.given if h.op in (Op.EQ, Op.GE) and is_zero(h.args[0])])
            _from_definition(plan.premises[1], formula)
            return plan
    basis = differences(goal)
    gone = {name for shift in basis.values() for _, name in shift}
    onward = plan
    for name, shift in basis.items():
        if shift:
            onward = onward.apply(
                "translate", name, tuple((negative(weight), other) for weight, other in shift)
            )
    for _ in range(8 if gone else 0):
        whole = (
            arg
            for part in parts(*formulas_of(onward.goal))
            if part.op not in (Op.ADD, Op.MUL)
            for arg in part.args
        )
        term = next(
            (t for t in whole if t.op in (Op.ADD, Op.MUL) and t.free & gone > expand(t).free & gone), None
        )
        if term is not None:
            onward = onward.apply("rewrite", term, expand(term))
    return plan if gone else None


def _from_definition(plan: Plan, formula: Term) -> None:
    if formula.op is Op.EQ and plan.goal.show.op is Op.EQ and plan.goal.show is not formula:
        plan.apply("factor", factored(divide(plan.goal.show.args[0], formula.args[0])), formula.args[0])
    elif formula.op is Op.GE and plan.goal.show.op is Op.EQ:
        plan.apply("parts")


def to_numbers(plan: Plan) -> Plan:
    atoms = [part for part in subterms(*formulas_of(plan.goal)) if part.op is Op.DOT]
    return naming(plan, names_for(plan.goal, atoms, "q"))


def _with_named_norm(plan: Plan, vector: Term) -> Plan:
    return with_named_root(plan.apply("gram", (vector,)), dot(vector, vector))


def gram_matrix(oracle: Oracle, goal: Goal, *, sizes: range) -> Proposals:
    """The inner products are any reals whose principal minors are not negative. This loses nothing."""
    names = vector_names(goal)
    if len(names) not in sizes or goal.show.op in (Op.AND, Op.ALL):
        return
    for by_norms in (True, False) if lengths(goal) else (False, True):
        oracle.effort.spend(500 * len(names) ** 2)
        onward = plan = Plan(goal)
        for size in range(1, min(len(names), MOST_IN_A_MINOR) + 1):
            for chosen in combinations(names, size):
                if size == 2 and by_norms:
                    onward = onward.apply("cauchy_schwarz", *chosen)
                else:
                    onward = onward.apply("gram", chosen)
        for name in names if by_norms else ():
            onward = _with_named_norm(onward, name)
        to_numbers(onward)
        yield 0 if by_norms == bool(lengths(goal)) else 1, plan
        if len(names) == 1:
            return


def _triangles(oracle: Oracle, goal: Goal, vectors: list[Term]) -> Iterator[tuple[Term, Combination]]:
    names = {vector: [*combination(vector)] for vector in vectors}
    for size in range(2, 6):
        for chosen in combinations(vectors, size):
            # In a dependence, each name has to cancel.
            if 1 in Counter(name for vector in chosen for name in names[vector]).values():
                continue
            for target in chosen:
                oracle.effort.spend(100 * size)
                others = [vector for vector in chosen if vector is not target]
                weights = in_terms_of(target, others)
                if weights is None or ZERO in weights:
                    break
                if oracle.holds(goal, defined(*weights)):
                    yield target, tuple(zip(weights, others, strict=True))


def norm_inequalities(oracle: Oracle, goal: Goal, *, patient: bool) -> Proposals:
    """Relate the norms that the goal mentions by the triangle and Cauchy-Schwarz inequalities."""
    if len(vector_names(goal)) < 2 or goal.show.op not in (*COMPARISONS, Op.FALSE) or not lengths(goal):
        return
    start = plan = Plan(goal)
    for place in range(len(lengths(goal))):
        for root in lengths(plan.goal)[place : place + 1]:
            vector = square_root(root.args[0])
            if vector is not None and dot(vector, vector) is not root.args[0]:
                plan = plan.apply("gram", (vector,)).apply("rewrite", root.args[0], dot(vector, vector))
    vectors = mentioned(plan.goal)[:_MOST_MENTIONED]
    pairs = pairs_in_basis(plan.goal, vectors)
    # A norm has to stay tied to its square only where that square is used.
    tied = {u for u, v in pairs if u is v}
    bare = {atom for u, v in pairs for atom in products(dot(u, v))}
    tied |= {u for u in vectors if tied and {*products(dot(u, u))} <= bare}
    pairs += [(u, v) for u, v in combinations(vectors, 2) if {*products(dot(u, v))} <= bare]
    vectors = list(dict.fromkeys([*vectors, *(vector for pair in pairs for vector in pair)]))
    for target, weighted in islice(_triangles(oracle, goal, vectors), _MOST_TRIANGLES):
        plan = plan.apply("triangle", target, weighted)
    for u, v in dict.fromkeys(pairs):
        plan = plan if u is v else plan.apply("cauchy_schwarz", u, v)
    for vector in sorted(vectors, key=lambda vector: (vector.op is Op.VAR, -vector.size)):
        oracle.effort.spend(1500)
        if vector in tied:
            plan = _with_named_norm(plan, vector)
        elif (root := split(norm(vector))[1]) in lengths(plan.goal):
            plan = _with_free_norm(plan, vector, root)
    plan = to_numbers(plan)
    plan = compacted(oracle, plan, ordered(plan.goal.free - goal.free))
    if is_promising(oracle, plan.goal, patient=patient):
        yield -9 if plan.goal in oracle.proofs else 0, start


def _with_free_norm(plan: Plan, vector: Term, root: Term) -> Plan:
    """Go on knowing only that the norm is not negative."""
    name = fresh("r", Sort.REAL, plan.goal.free)
    plan = plan.apply("gram", (vector,)).apply("cut", at_least(root)).apply("generalise", name, root)
    return dropping(plan, {at_least(dot(vector, vector))} & {*plan.goal.given})


def is_square(oracle: Oracle, goal: Goal) -> Proposals:
    """The conclusion says that a squared norm is not negative."""
    is_form = goal.show.op is Op.GE and mentions(Sort.VECTOR, goal.show)
    if is_form and (vector := square_root(goal.show.args[0])) is not None:
        plan = Plan(goal)
        onward = plan.apply("gram", (vector,))
        if not oracle.is_evident(onward.goal):
            onward.apply("factor", ONE, dot(vector, vector))
        yield 0, plan
