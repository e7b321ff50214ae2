"""Equations as substitutions: each is solved for one term, which then disappears from everything else."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from evoproof.kernel.algebra import add, affine, divide, expand, minus, mul, negative, split
from evoproof.kernel.arrays import combination
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.linearity import Lineariser
from evoproof.kernel.normal import bind, instance, put, surely
from evoproof.kernel.rules.logic import range_of
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import TRUE, ZERO, Term, fresh, make, number, subterms
from evoproof.language.types import ARRAYS, INT, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, is_scalar, parts, stand_in
from evoproof.search.methods.base import recording
from evoproof.search.methods.lemmas.gathering import Gathering, bare
from evoproof.search.methods.reductions import is_opaque

AVERAGES = frozenset({Op.SUM, Op.EXPECTATION, Op.CONDITIONAL, Op.MEAN})
_ENTERED = (Op.SUM, Op.PROD, Op.SUP, Op.INF)


class Solved(NamedTuple):
    """`equation`, solved for `old`."""

    equation: Term
    old: Term
    new: Term


def is_equation(formula: Term) -> bool:
    return formula.op in (Op.EQ, Op.SAME)


def _weights(equation: Term) -> dict[Term, Term]:
    """What multiplies each term that the equation could be solved for."""
    gap = equation.args[0]
    if gap.sort in ARRAYS:
        return {atom: factored(weight) for atom, weight in combination(gap).items()}
    found = {}
    for atom in (part for part in parts(gap) if part.op is Op.VAR or is_opaque(part)):
        linear = coefficients(gap, [atom]) if atom.sort in (Sort.REAL, Sort.INT) else None
        if linear and atom in linear[0]:
            found[atom] = linear[0][atom]
    return found


def solutions(equation: Term) -> Iterator[tuple[Solved, Term]]:
    """Each way to solve it, with what is divided by; the most natural first."""
    if equation.args[0].sort in (Sort.ITEM, Sort.SET):
        small, large = equation.args
        old, new = (small, large) if small.op is Op.VAR and small not in large.free else (large, small)
        yield from [(Solved(equation, old, new), number(1))] if old.random or not new.random else ()
        return
    options = []
    weights = _weights(equation)
    for atom, weight in weights.items():
        if weight is ZERO or atom.op is Op.IDENTITY:
            continue
        value = (
            expand(minus(atom, divide(equation.args[0], weight)))
            if weight.op is Op.NUM
            else _without(equation.args[0], atom, weight)
        )
        if (
            atom not in subterms(value, weight)
            and (atom.random or not value.random)
            and (atom.kind is not INT or value.kind is INT)
        ):
            # A later term of a sequence is put in terms of earlier ones, and a name gives way to its value.
            rank = (
                weight.op is not Op.NUM,
                atom.op in AVERAGES,
                atom.op not in (Op.VAR, Op.APPLY),
                -_lateness(atom),
                # Of F = f + h, it is F that is defined.
                sum(split(other)[0] * split(weight)[0] > 0 for other in weights.values()),
                weight.size,
            )
            options.append((rank, Solved(equation, atom, value), weight))
    for _, solved, weight in sorted(options, key=lambda option: option[0]):
        yield solved, weight


def _without(gap: Term, atom: Term, weight: Term) -> Term:
    if gap.sort in ARRAYS:
        return add(
            *(
                mul(factored(divide(negative(w), weight)), other)
                for other, w in combination(gap).items()
                if other is not atom
            )
        )
    linear = coefficients(gap, [atom])
    return divide(negative(linear[1]), weight) if linear else atom


def _lateness(atom: Term) -> float:
    offsets = (
        [affine(arg)[2] for arg in atom.args[1:] if arg.sort in (Sort.REAL, Sort.INT)]
        if atom.op is Op.APPLY
        else []
    )
    return float(max(offsets, default=0))


def solve(oracle: Oracle, goal: Goal, equation: Term) -> Solved | None:
    for solved, weight in solutions(equation):
        # A number can stay in an equation of its own, and a vector had better not.
        if weight.op is Op.NUM or (
            equation.op is Op.SAME and oracle.holds(goal, surely(compare(Op.NE, weight)))
        ):
            return solved
    return None


def rewritten(plan: Plan, solved: Solved) -> Plan:
    """Go on with the substitution made. The equation must be a hypothesis."""
    onward = plan.apply("rewrite", solved.old, solved.new)
    same = plan.premises[1]
    wanted = bare(same.goal.show)
    if wanted is not solved.equation and wanted is not TRUE:
        own, theirs = (_weights(formula)[solved.old] for formula in (wanted, solved.equation))
        same.apply("combine", ((factored(divide(own, theirs)), solved.equation),), ZERO)
    return onward


def has_averages(*terms: Term) -> bool:
    return any(part.op in AVERAGES for part in subterms(*terms))


def linearised(oracle: Oracle, plan: Plan) -> Plan:
    """Go on with sums and expectations pushed down to single products."""
    goal = plan.goal
    oracle.effort.spend(12 * sum(formula.size for formula in (goal.show, *goal.given)))
    holds, signs = recording(oracle, goal)
    return plan if Lineariser(holds, goal.free).goal(goal) == goal else plan.apply("linearise", tuple(signs))


def _with_definitions(oracle: Oracle, goal: Goal, body: Term, index: Term) -> Term:
    """The body of a binder, with what quantified equations say at its index put in."""
    gathering = Gathering(oracle, goal.then(make(Op.EQ, [body, body])))
    gathering.widen(seeing=False)
    for each in gathering.found.values():
        if not (each.steps and is_equation(each.formula) and index in each.formula.free):
            continue
        inside = set(subterms(body))
        for solved, weight in solutions(each.formula):
            if (
                weight.op is Op.NUM
                and solved.old in inside
                and _simplifies(solved, inside)
                and gathering.is_usable(each)
            ):
                body = put(body, {solved.old: solved.new})
                break
    return _inside(oracle, goal, body)


def _simplifies(solved: Solved, inside: set[Term]) -> bool:
    """A definition does; a recurrence only if its earlier term is there too."""
    calls = [part for part in subterms(solved.new) if part.op is Op.APPLY]
    if solved.old.op is not Op.APPLY:
        return all(call in inside for call in calls)
    is_bare = sum(
        weight.op is Op.NUM and atom.op is Op.APPLY for atom, weight in _weights(solved.equation).items()
    )
    first = next(solutions(solved.equation))[0]
    same = [call for call in calls if call.args[0] is solved.old.args[0]]
    return all(
        call in inside for call in (same if first.old is solved.old or (is_bare > 1 and not same) else calls)
    )


def _binders(term: Term) -> list[Term]:
    found = [part for part in subterms(term, opaque=BINDERS) if part.op in _ENTERED and len(part.args) == 4]
    return [
        binder for binder in found if not is_scalar(binder) and not any(end.random for end in binder.args[2:])
    ]


def _inside(oracle: Oracle, goal: Goal, term: Term) -> Term:
    for binder in _binders(term):
        index = fresh("j", binder.args[1].kind, goal.free | term.free)
        body = _with_definitions(
            oracle, goal.assuming(range_of(binder, index)), instance(binder, index), index
        )
        term = put(term, {binder: bind(binder.op, body, index, *binder.args[2:])})
    return term


def inside_binders(oracle: Oracle, goal: Goal) -> Proposals:
    """Use quantified equations inside sums, products and extrema."""
    if not any(part.op in (Op.ALL, Op.EVERY) for h in goal.given for part in (bare(h), *bare(h).args[-1:])):
        return
    onward = plan = Plan(goal)
    for binder in _binders(goal.show):
        index = stand_in(goal, binder)
        old = instance(binder, index)
        with suppress(ProofError):
            new = _with_definitions(oracle, goal.assuming(range_of(binder, index)), old, index)
            if new is not old and binder in subterms(onward.goal.show):
                onward = onward.apply("congruence", binder, index, new)
    if onward is not plan:
        yield 0, plan
    elif has_averages(goal.show):
        # An equation about an inner sum may show only once the sums are linear.
        onward = linearised(oracle, plan)
        if onward is not plan and _inside(oracle, onward.goal, onward.goal.show) is not onward.goal.show:
            yield 0.3, plan
