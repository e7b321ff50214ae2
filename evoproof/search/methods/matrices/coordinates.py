"""Inner products, norms and products written as sums of coordinates, where a goal speaks of those."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from evoproof.kernel.algebra import divide, negative
from evoproof.kernel.arrays import matmul
from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, Term, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, formulas_of, parts
from evoproof.search.forms.words import has_explicit_arrays
from evoproof.search.methods.lemmas.gathering import Instance, sizes_of, taking
from evoproof.search.methods.matrices.setting import cited

_MOST_ROUNDS = 2


def _as_a_sum(atom: Term) -> list[Instance]:
    first, *others = atom.args
    match atom.op:
        case Op.DOT:
            return cited("an inner product in coordinates", x=first, y=others[0])
        case Op.TRACE:
            return cited("a trace in coordinates", A=first)
        case Op.P_NORM if others[0] is INFINITY:
            return cited("the maximum norm in coordinates", x=first)
        case Op.P_NORM:
            return cited("a p-norm in coordinates", x=first, p=others[0])
        case Op.ENTRY if first.op is Op.MATMUL and first.sort is Sort.VECTOR:
            return cited(
                "a matrix's action in coordinates", X=first.args[0], x=matmul(*first.args[1:]), k=others[0]
            )
        case Op.ENTRY if first.op is Op.MATMUL:
            factors = {"X": first.args[0], "Z": matmul(*first.args[1:])}
            return cited("a product of matrices in coordinates", j=others[0], k=others[1], **factors)
    return []


def _with_coordinates(goal: Goal) -> Iterator[Term]:
    """The parts of the conclusion that share a name with an array whose entries are mentioned."""
    entries = (part for part in subterms(*formulas_of(goal)) if part.op is Op.ENTRY)
    names = {name for entry in entries for name in entry.args[0].free if name.sort is not Sort.INT}
    atoms = parts(goal.show, ops=(Op.DOT, Op.TRACE, Op.P_NORM, Op.ENTRY))
    return (atom for atom in reversed(atoms) if not names.isdisjoint(atom.free))


def in_coordinates(oracle: Oracle, goal: Goal) -> Proposals:
    if all(isinstance(size, int) for size in sizes_of(goal)):
        with suppress(ProofError):
            yield 0.3, by(goal, "in_entries")
    onward = plan = Plan(goal)
    if goal.show.op is Op.SAME and goal.show.args[0].sort is Sort.VECTOR:
        if any(part.op is Op.ENTRY for part in subterms(*goal.given)):
            taking(plan, cited("vectors with equal coordinates are equal", x=goal.show.args[0]))
            yield 0, plan
        return
    for _ in range(_MOST_ROUNDS):
        for atom in _with_coordinates(onward.goal):
            for each in _as_a_sum(atom):
                linear = coefficients(each.formula.args[0], [atom]) if each.formula.op is Op.EQ else None
                if linear and atom in linear[0]:
                    value = divide(negative(linear[1]), linear[0][atom])
                    onward = taking(onward, [each]).apply("rewrite", atom, value)
    if onward is not plan:
        yield 0, plan


def explicit_entries(oracle: Oracle, goal: Goal) -> Plan | None:
    """Nothing else can look inside an explicit vector or matrix."""
    return by(goal, "in_entries") if has_explicit_arrays(goal) else None
