"""Ties between constants that algebra on their atoms cannot see."""

from __future__ import annotations

from flint import arb, fmpz_mat

from evoproof.kernel import numeric
from evoproof.kernel.algebra import add, negative, scaled
from evoproof.kernel.formulas import COMPARISONS
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import parts
from evoproof.search.methods.base import Proposals

_BITS, _MOST_MULTIPLE = 70, 12


def related_logarithms(oracle: Oracle, goal: Goal) -> Proposals:
    """Find an integer relation between logarithms of algebraic numbers, and eliminate one of them."""
    logs = [atom for atom in parts(goal.show, ops=(Op.LOG,)) if not atom.free]
    if goal.show.op not in COMPARISONS or len(logs) < 2 or all(atom.args[0].op is Op.NUM for atom in logs):
        return
    oracle.effort.spend(500)
    values = [
        int((arb(numeric.value(atom, {})) * 2**_BITS).mid().floor().unique_fmpz() or 0) for atom in logs
    ]
    lattice = fmpz_mat(
        [[1 if i == j else 0 for j in range(len(logs))] + [value] for i, value in enumerate(values)]
    )
    *multiples, _ = map(int, lattice.lll().tolist()[0])
    if max(map(abs, multiples)) <= _MOST_MULTIPLE:
        related = {atom: multiple for atom, multiple in zip(logs, multiples, strict=True) if multiple}
        last = max(related, key=lambda atom: atom.size)
        others = add(*(scaled(-multiple, atom) for atom, multiple in related.items() if atom is not last))
        plan = Plan(goal)
        plan.apply("rewrite", last, scaled(1 / number(related[last]).value, others))
        signed = [[scaled(abs(m), atom) for atom, m in related.items() if m * side > 0] for side in (1, -1)]
        relation = plan.premises[1]
        for left, right in (signed, signed[::-1]):
            if add(*left, *map(negative, right)) is relation.goal.show.args[0]:
                relation.apply("exponentiate", add(*left), add(*right))
        yield 0, plan
