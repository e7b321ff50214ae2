"""Tactics that close a goal outright: Z3 with growing effort, and interval bisection."""

from __future__ import annotations

from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.boxes import boxes_needed
from evoproof.kernel.formulas import COMPARISONS
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.types import Sort
from evoproof.search.engine.citations import citations
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts, scalar_names, transcendental
from evoproof.search.methods.base import Proposals
from evoproof.search.sampling.landscape import is_hard


def _for_z3(goal: Goal) -> bool:
    return goal.show.op in (*COMPARISONS, Op.OR, Op.FALSE)


def _is_algebraic(goal: Goal) -> bool:
    return not any(map(transcendental, formulas_of(goal)))


def ordered_atoms(oracle: Oracle, goal: Goal) -> Proposals:
    # With one name and plain bounds, a derivative is the better bet.
    if _for_z3(goal) and (len(goal.free) != 1 or goal.show.size < 16 or any(map(transcendental, goal.given))):
        oracle.z3(goal, citations(goal, 0), 20_000)
    yield from ()


def with_tangents(oracle: Oracle, goal: Goal, *, level: int, effort: int) -> Proposals:
    if _for_z3(goal) and not _is_algebraic(goal):
        oracle.z3(goal, citations(goal, level), effort)
    yield from ()


def periodic(oracle: Oracle, goal: Goal, *, effort: int) -> Proposals:
    """Polynomial identities tie the values of periodic functions, so Z3 deserves more effort on them."""
    atoms = [atom for formula in formulas_of(goal) for atom in transcendental(formula)]
    if _for_z3(goal) and atoms and all(atom.op.record.quarter_turn for atom in atoms):
        oracle.z3(goal, citations(goal, 0), effort)
    yield from ()


def algebra(oracle: Oracle, goal: Goal, *, effort: int) -> Proposals:
    if _for_z3(goal) and _is_algebraic(goal):
        oracle.z3(goal, citations(goal, 0), effort)
    yield from ()


def other_methods(oracle: Oracle, goal: Goal, *, effort: int) -> Proposals:
    """Z3's general solver, which can use that integers are whole."""
    whole = any(part.sort is Sort.INT and part.free for part in parts(*formulas_of(goal)))
    if _for_z3(goal) and (_is_algebraic(goal) or goal.show.size < 20):
        oracle.z3(goal, citations(goal, 0), effort, integers=whole, method="smt")
    yield from ()


def bisection(oracle: Oracle, goal: Goal, *, most: int) -> Proposals:
    names = scalar_names(goal.show)
    if goal.show.op not in (Op.GT, Op.GE, Op.NE) or not 1 <= len(names) <= 3 or not is_scalar(goal.show):
        return
    ranges = [bounds_of(goal.given).range(name) for name in names]
    bounded = all(side.low.is_finite() and side.high.is_finite() for side in ranges)
    samples = oracle.samples(goal, goal.show)
    if samples is None or not bounded or (len(names) > 1 and most < 100):
        return
    corners = [{name: side[end] for name, side in zip(names, ranges, strict=True)} for end in (0, 1)]
    if any(is_hard(goal.show.args[0], corner) for corner in corners):
        return
    if any(abs(value) * 10**14 < 1 for value in samples.values(goal.show.args[0])):
        return
    needed = boxes_needed(goal, most)
    oracle.effort.spend((needed or most) * goal.show.size * 25)
    if needed is not None:
        yield -9, Plan(goal).close("bisect")
