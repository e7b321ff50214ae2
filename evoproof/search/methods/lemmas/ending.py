"""From a combination of instances to a plan: one that leaves nothing, or a rest for other tactics."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from evoproof.kernel.algebra import mul, negative
from evoproof.kernel.arrays import combination
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import INEQUALITIES, at_least, compare, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import surely
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, TRUE, ZERO, Term, variable
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import (
    coefficients,
    formulas_of,
    is_scalar,
    parts,
    scalar_names,
)
from evoproof.search.methods.lemmas.choosing import Chooser
from evoproof.search.methods.lemmas.combining import Combination, Combiner, is_hard
from evoproof.search.methods.lemmas.gathering import bare
from evoproof.search.methods.lemmas.substituting import Chain, Form
from evoproof.search.methods.reductions import as_names, dropping, outermost
from evoproof.search.sampling.samples import Samples

_MOST_LEFT_TO_VECTORS = 8
_FIRST_COMBINATIONS, _MOST_AMONG_FEW = 4, 25
_SAMPLES = 14


def _seems_positive(oracle: Oracle, goal: Goal, multiplier: Term) -> bool:
    if bounds_of(goal.given).shows(at_least(multiplier)):
        return True
    if not multiplier.free or parts(multiplier, ops=(Op.DOT,)):
        return False
    if is_scalar(multiplier):
        scalars = Goal(tuple(filter(is_scalar, goal.given)), TRUE)
        return -1 not in oracle.seen_signs(scalars, multiplier)
    return (
        multiplier.size < 14
        and not bounds_of(goal.given).shows(at_least(negative(multiplier)))
        and oracle.holds(goal, surely(at_least(multiplier)))
    )


def _seems_true(oracle: Oracle, goal: Goal, show: Term, given: Sequence[Term]) -> bool:
    """With numbers for all atoms, and the vectors on one line or all orthogonal, no sample refutes it."""
    inner = [
        atom for term in (show, *given) for atom in outermost(term) if atom.op is not Op.VAR or atom.random
    ]
    atoms = [*inner, *parts(show, *given, ops=(Op.DOT,))]
    names = {
        atom: variable(f"atom.{place}", Sort.INT if atom.sort is Sort.INT else Sort.REAL)
        for place, atom in enumerate(
            dict.fromkeys([*atoms, *(v for a in atoms if a.op is Op.DOT for v in a.args)])
        )
    }
    hard = {atom: names[atom] for atom in atoms if atom.op is not Op.DOT and atom.sort not in ARRAYS}
    within = bounds_of(goal.given)
    signs = [at_least(name) for atom, name in hard.items() if within.shows(at_least(atom))]
    scalars = [h for h in goal.given if is_scalar(h)]
    for is_line in (True, False):
        products = {
            atom: mul(*(names[vector] for vector in atom.args))
            if is_line or atom.args[0] is atom.args[1]
            else ZERO
            for atom in atoms
            if atom.op is Op.DOT
        }
        numbers = Goal.of([*scalars, *signs, *given], show).put(hard | products)
        if oracle.pruning and all(map(is_scalar, formulas_of(numbers))):
            samples = Samples(numbers.given, scalar_names(*formulas_of(numbers)), oracle.effort, _SAMPLES)
            if samples.falsifier(numbers.show) is not None:
                return False
    return True


def finished(
    chain: Chain,
    known: Sequence[Form],
    found: Combination,
    left: Sequence[Form] = (),
    *,
    keeping: bool = False,
) -> tuple[Plan, Plan]:
    """The plan for a combination, and the hole for its rest."""
    ordered_by_strictness = sorted(found.weighted, key=lambda pair: known[pair[1]].formula.op is not Op.GT)
    plan, onward = chain.start([*(known[place] for _, place in found.weighted), *left], keeping=keeping)
    if bare(onward.goal.show) not in (TRUE, FALSE) and (found.weighted or found.rest is ZERO):
        weighted = tuple((weight, known[place].formula) for weight, place in ordered_by_strictness)
        onward = onward.apply("combine", weighted, found.rest)
        onward = dropping(
            onward,
            {tighten(surely(formula)) for _, formula in weighted}
            & {*onward.goal.given} - {tighten(surely(form.formula)) for form in left},
        )
    return plan, onward


class Ending(NamedTuple):
    """A combination that leaves something."""

    rank: tuple[int, ...]
    chain: Chain
    known: list[Form]
    found: Combination


def _combinations(chain: Chain, known: Sequence[Form]) -> Iterator[tuple[Combination, bool]]:
    """Each with whether it leaves nothing to do."""
    oracle, goal, target = chain.oracle, chain.goal, chain.form(chain.shown).formula
    may_multiply = partial(_seems_positive, oracle, goal)
    combiner = Combiner(oracle.effort, target.args[0], [form.formula for form in known], may_multiply)
    for found in combiner.combinations():
        is_strict = target.op is not Op.GT or any(
            known[place].formula.op is Op.GT for _, place in found.weighted
        )
        is_evident = target.op is not Op.EQ and bounds_of(goal.given).shows(compare(target.op, found.rest))
        yield found, (found.rest is ZERO and is_strict) or is_evident


def completed(chain: Chain, endings: list[Ending], *, patient: bool) -> Plan | None:
    """A plan that leaves nothing, if there is one. Otherwise `endings` gains what else might be tried."""
    target = chain.form(chain.shown).formula
    if target is TRUE or (target.op is Op.SAME and all(map(is_zero, combination(target.args[0]).values()))):
        return finished(chain, [], Combination((), ZERO))[0]
    if target.op not in (*INEQUALITIES, Op.EQ):
        return None
    known = chain.comparisons()
    for found, is_done in islice(_combinations(chain, known), None if patient else _FIRST_COMBINATIONS):
        used = [known[place].source for _, place in found.weighted]
        if is_done and all(map(chain.gathering.is_usable, used)):
            return finished(chain, known, found)[0]
        doubts = sum(not chain.gathering.is_plain(c) for each in used for c in each.conditions)
        hardness = -1 if is_done else sum(map(is_hard, outermost(found.rest)))
        endings.append(Ending((hardness, doubts, len(used), found.rest.size), chain, known, found))
    return None


def chosen(chain: Chain) -> Plan | None:
    """A plan with the few formulas that floating point finds to be enough."""
    target = chain.form(chain.shown).formula
    if target.op not in (*INEQUALITIES, Op.EQ) or not (known := chain.comparisons()):
        return None
    chooser = Chooser(chain.oracle, chain.goal, target.args[0], [form.formula for form in known])
    needed = partial(chooser.needed, exactly=target.op is Op.EQ)
    usable = set(range(len(known)))
    while (places := needed(target.args[0], sorted(usable))) is not None:
        if doubtful := {place for place in places if not chain.gathering.is_usable(known[place].source)}:
            usable -= doubtful
            continue
        few = [known[place] for place in places]
        tried = []
        for found, is_done in islice(_combinations(chain, few), _MOST_AMONG_FEW):
            if is_done:
                return finished(chain, few, found)[0]
            tried.append(found)
        tried.sort(key=lambda found: (sum(map(is_hard, outermost(found.rest))), found.rest.size))
        for found in [*tried[:3], Combination((), target.args[0])]:
            if (left := needed(found.rest, places)) is not None:
                near = [
                    known[place]
                    for place in chooser.restrictions
                    if any(
                        atoms_of(known[place].formula) & atoms_of(f.formula)
                        for f in [*few, chain.form(chain.shown)]
                    )
                    and chain.gathering.is_usable(known[place].source)
                ]
                plan, rest = finished(chain, few, found, [*(known[place] for place in left), *near])
                as_names(rest)
                return plan
        break
    return None


def ended(ending: Ending) -> tuple[float, Plan] | None:
    """A plan that leaves the rest to the tactics for numbers and vectors, with a few formulas to help."""
    _, chain, known, found = ending
    oracle, goal, op = chain.oracle, chain.goal, chain.form(chain.shown).formula.op
    if ending.rank[0] < 0:
        return 0, finished(chain, known, found)[0]
    atoms = atoms_of(found.rest)
    used = {place for _, place in found.weighted}
    near = [form for place, form in enumerate(known) if place not in used and _is_about(form.formula, atoms)]
    near.sort(key=lambda form: len(atoms_of(form.formula) - atoms))
    mentioned = {atom for form in near for atom in parts(form.formula)}
    free = [atom for atom in atoms - mentioned if is_unbounded(goal, atom)]
    if not any(coefficients(found.rest, [atom]) for atom in free):
        near = list(
            islice((form for form in near if chain.gathering.is_usable(form.source)), _MOST_LEFT_TO_VECTORS)
        )
        is_true = partial(_seems_true, oracle, goal, compare(op, found.rest))
        if is_true([form.formula for form in near]):
            # So few samples may miss that a bound is needed; one on the rest's own atoms costs little.
            left = near
            for spare in reversed(near):
                fewer = [form for form in left if form is not spare]
                is_cheap = atoms_of(spare.formula) <= atoms and len(atoms_of(spare.formula)) <= 2
                if not is_cheap and is_true([form.formula for form in fewer]):
                    left = fewer
            plan, rest = finished(chain, known, found, left)
            as_names(rest)
            return 0.05 * len(left), plan
    return None


def is_a_step_forward(ending: Ending) -> bool:
    """Whether its one step brings in only sums, or uses a hypothesis to be rid of a vector. The search can
    then start afresh."""
    if len(ending.found.weighted) != 1:
        return False
    before, after = atoms_of(ending.chain.form(ending.chain.shown).formula), atoms_of(ending.found.rest)
    if after <= before:
        is_stated = not ending.known[ending.found.weighted[0][1]].source.steps
        return is_stated and any(atom.sort in ARRAYS for atom in before - after)
    return all(atom.op is Op.SUM for atom in after - before)


def is_unbounded(goal: Goal, atom: Term) -> bool:
    return is_hard(atom) and not atom.random and len(bounds_of(goal.given).range(atom).signs) == 3


def atoms_of(term: Term) -> set[Term]:
    return {atom for atom in outermost(term) if atom.sort in ARRAYS or atom.op is not Op.VAR or atom.random}


def _is_about(formula: Term, atoms: set[Term]) -> bool:
    """Whether it mentions some of the atoms, and hardly any others."""
    own = atoms_of(formula)
    return not own.isdisjoint(atoms) and not any(map(is_hard, own - atoms)) and len(own - atoms) <= 2
