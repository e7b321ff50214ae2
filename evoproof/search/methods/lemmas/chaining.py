"""The main method for goals of any type: substitute what equations give, make sums and expectations linear,
cancel what the sides share, and subtract instances of hypotheses and facts until little or nothing is left.

All of that is first done on the side. The plan then repeats only the steps that the outcome depends on.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from evoproof.kernel.algebra import mul, negative, scaled
from evoproof.kernel.arrays import combination
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.linearity import Lineariser
from evoproof.kernel.normal import put, surely
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, TRUE, ZERO, Term, subterms, variable
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.engine.lemmas import shapes_in
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import (
    coefficients,
    formulas_of,
    is_scalar,
    needs_lemmas,
    parts,
    scalar_names,
)
from evoproof.search.methods.base import recording
from evoproof.search.methods.lemmas.combining import Combination, Combiner, is_hard
from evoproof.search.methods.lemmas.gathering import Gathering, Instance, bare, citing, taking
from evoproof.search.methods.lemmas.rewriting import (
    AVERAGES,
    Solved,
    has_averages,
    is_equation,
    linearised,
    rewritten,
    solve,
)
from evoproof.search.methods.reductions import as_names, dropping, is_opaque, outermost
from evoproof.search.sampling.samples import Samples

_MOST_FORMULAS = 60
_MOST_ENDINGS, _MOST_TESTED = 3, 8
_MOST_LEFT_TO_VECTORS = 8
_EFFORT_OF_A_ROUND = 120_000
_SAMPLES = 14
_SMALL = 40
_LARGEST = 4_000


class _Form(NamedTuple):
    """An instance as it reads after the substitutions whose places are in `after`."""

    formula: Term
    source: Instance
    after: frozenset[int] = frozenset()


class _Chain:
    """`moves` are the substitutions in order, each with its equation; None is for making things linear."""

    def __init__(self, gathering: Gathering, *, eager: bool) -> None:
        self.gathering, self.oracle, self.goal = gathering, gathering.oracle, gathering.goal
        self.moves: list[tuple[Solved, _Form] | None] = []
        self._eager, self._spent = eager, set[Term]()
        self._lineariser = Lineariser(recording(self.oracle, self.goal)[0], self.goal.free)
        self.shown = Instance(bare(self.goal.show))
        self.passed_over = False
        self.is_focused = True  # on the indices that the target mentions

    def form(self, source: Instance) -> _Form:
        formula = source.formula
        after: set[int] = set()
        for place, move in enumerate(self.moves):
            if move is None:
                changed = self._lineariser.visit(formula) if has_averages(formula) else formula
            else:
                changed = (
                    put(formula, {move[0].old: move[0].new}) if move[0].old.free <= formula.free else formula
                )
            if changed is not formula:
                self.oracle.effort.spend(2 * changed.size)
                after |= {place} if move is None else {place, *move[1].after}
                formula = changed
            if formula.size > _LARGEST:
                raise ProofError("a formula has grown too large")
        return _Form(formula, source, frozenset(after))

    def substitute(self, *, averages: bool = False) -> None:
        """Solve the equations gathered so far, one after another."""
        for each in list(self.gathering.found.values()):
            if not is_equation(each.formula) or each.formula in self._spent:
                continue
            with suppress(ProofError):
                form = self.form(each)
                solved = solve(self.oracle, self.goal, form.formula) if is_equation(form.formula) else None
                if solved is None or (solved.old.op in AVERAGES and not averages):
                    continue
                if not self._eager and self._reaches_further(solved):
                    self.passed_over = True
                elif self.gathering.is_usable(each):
                    self._spent.add(each.formula)
                    self.moves.append((solved, form))

    def _reaches_further(self, solved: Solved) -> bool:
        """Whether it is a step of a recurrence that the conclusion and plain hypotheses do not ask for."""
        if solved.old.op is not Op.APPLY:
            return False
        same = [
            part
            for part in subterms(solved.new)
            if part.op is Op.APPLY and part.args[0] is solved.old.args[0]
        ]
        stated = {
            part
            for each in (self.shown, *self.gathering.found.values())
            if not each.steps
            for part in shapes_in(each.formula)
        }
        stated |= {part for move in self.moves if move for part in shapes_in(move[0].new)}
        return bool(same) and not (solved.old in stated and any(call in stated for call in same))

    def make_linear(self) -> None:
        if has_averages(self.form(self.shown).formula) or any(
            has_averages(f) and is_equation(f) for f in self.gathering.found
        ):
            self.moves.append(None)
            self.substitute(averages=True)
            if self.moves[-1] is not None:
                self.moves.append(None)

    def comparisons(self) -> list[_Form]:
        """What is known, in the terms of the target; what holds almost surely also holds on average."""
        target = self.form(self.shown).formula
        allowed = (Op.EQ,) if target.op is Op.EQ else (*INEQUALITIES, Op.EQ)
        sources = [
            each
            for each in self.gathering.found.values()
            if each.formula.op in allowed and each.formula not in self._spent
        ]
        conditions = dict.fromkeys(part.args[1:] for part in subterms(target) if part.op is Op.MEAN)
        for each, given in [(each, given) for each in sources if each.formula.random for given in conditions]:
            for side in (1, -1) if each.formula.op is Op.EQ else (1,):
                name = "conditional expectation is monotone" if given else "expectation is monotone"
                for mean in citing(name, (*given, scaled(side, each.formula.args[0]))):
                    finite = tuple(c for c in mean.conditions if bare(c).op not in INEQUALITIES)
                    sources.append(
                        Instance(mean.formula, (*each.steps, *mean.steps), (*each.conditions, *finite))
                    )
        forms: dict[Term, _Form] = {}
        for each in (each for each in sources if target.random or not each.formula.random):
            with suppress(ProofError):
                form = self.form(each)
                if form.formula.op in allowed:
                    forms.setdefault(form.formula, form)
        atoms = {*parts(target)}
        if self.is_focused:
            stated = _indices(target, *(f.formula for f in forms.values() if not f.source.steps))
            forms = {formula: form for formula, form in forms.items() if _indices(formula) <= stated}
        return sorted(
            forms.values(), key=lambda form: sum(is_opaque(a) and a not in atoms for a in parts(form.formula))
        )[:_MOST_FORMULAS]

    def start(self, used: Sequence[_Form], *, keeping: bool = False) -> tuple[Plan, Plan]:
        """A plan for the target with these as its only hypotheses beyond numbers, and its last hole."""
        needed = sorted(self.form(self.shown).after.union(*(form.after for form in used)))
        moves = [self.moves[place] for place in needed]
        plan = Plan(self.goal)
        sources = [*(move[1].source for move in moves if move), *(form.source for form in used)]
        onward = taking(plan, sources)
        kept = {tighten(surely(each.formula)) for each in sources}
        onward = dropping(
            onward, [h for h in onward.goal.given if not (keeping or h in kept or _is_background(h))]
        )
        for move in moves:
            onward = linearised(self.oracle, onward) if move is None else rewritten(onward, move[0])
        return plan, onward


def _indices(*terms: Term) -> set[Term]:
    calls = parts(*terms, ops=(Op.APPLY,))
    return {arg for call in calls for arg in call.args[1:] if arg.sort is Sort.INT}


def _is_background(formula: Term) -> bool:
    """Whether it may be needed for a sign, for being defined or for being known, and costs little to keep."""
    formula = bare(formula)
    while formula.op in (Op.ALL, Op.EVERY, Op.OR, Op.SURELY):
        formula = formula.args[-1 if formula.op is Op.OR else 0]
    if formula.op in COMPARISONS:
        return (
            is_scalar(formula)
            or (
                sum(map(is_opaque, parts(formula))) <= 2
                and not parts(formula, ops=(Op.DOT,))
                and formula.op is not Op.EQ
            )
            or formula.op is Op.NE
        )
    return formula.op is not Op.SAME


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


def _finished(
    chain: _Chain,
    known: Sequence[_Form],
    found: Combination,
    left: Sequence[_Form] = (),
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


class _Ending(NamedTuple):
    """A combination that leaves something."""

    rank: tuple[int, ...]
    chain: _Chain
    known: list[_Form]
    found: Combination


def _completed(chain: _Chain, endings: list[_Ending]) -> Plan | None:
    """A plan that leaves nothing, if there is one. Otherwise `endings` gains what else might be tried."""
    oracle, goal, target = chain.oracle, chain.goal, chain.form(chain.shown).formula
    if target is TRUE or (target.op is Op.SAME and all(map(is_zero, combination(target.args[0]).values()))):
        return _finished(chain, [], Combination((), ZERO))[0]
    if target.op not in (*INEQUALITIES, Op.EQ):
        return None
    known, within = chain.comparisons(), bounds_of(goal.given)
    combiner = Combiner(
        oracle.effort,
        target.args[0],
        [form.formula for form in known],
        partial(_seems_positive, oracle, goal),
    )
    for found in combiner.combinations():
        used = [known[place].source for _, place in found.weighted]
        is_strict = target.op is not Op.GT or any(
            known[place].formula.op is Op.GT for _, place in found.weighted
        )
        is_done = (found.rest is ZERO and is_strict) or (
            target.op is not Op.EQ and within.shows(compare(target.op, found.rest))
        )
        if is_done and all(map(chain.gathering.is_usable, used)):
            return _finished(chain, known, found)[0]
        doubts = sum(not chain.gathering.is_plain(c) for each in used for c in each.conditions)
        hardness = -1 if is_done else sum(map(is_hard, outermost(found.rest)))
        endings.append(_Ending((hardness, doubts, len(used), found.rest.size), chain, known, found))
    return None


def _ended(ending: _Ending) -> tuple[float, Plan] | None:
    """A plan that leaves the rest to the tactics for numbers and vectors, with a few formulas to help."""
    _, chain, known, found = ending
    oracle, goal, op = chain.oracle, chain.goal, chain.form(chain.shown).formula.op
    if ending.rank[0] < 0:
        return 0, _finished(chain, known, found)[0]
    atoms = _atoms(found.rest)
    used = {place for _, place in found.weighted}
    near = [form for place, form in enumerate(known) if place not in used and _is_about(form.formula, atoms)]
    near.sort(key=lambda form: len(_atoms(form.formula) - atoms))
    mentioned = {atom for form in near for atom in parts(form.formula)}
    free = [atom for atom in atoms - mentioned if _is_unbounded(goal, atom)]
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
                is_cheap = _atoms(spare.formula) <= atoms and len(_atoms(spare.formula)) <= 2
                if not is_cheap and is_true([form.formula for form in fewer]):
                    left = fewer
            plan, rest = _finished(chain, known, found, left)
            as_names(rest)
            return 0.05 * len(left), plan
    return None


def _is_a_step_forward(ending: _Ending) -> bool:
    """Whether its one step brings in only sums, or uses a hypothesis to be rid of a vector. The search can
    then start afresh."""
    if len(ending.found.weighted) != 1:
        return False
    before, after = _atoms(ending.chain.form(ending.chain.shown).formula), _atoms(ending.found.rest)
    if after <= before:
        is_stated = not ending.known[ending.found.weighted[0][1]].source.steps
        return is_stated and any(atom.sort in ARRAYS for atom in before - after)
    return all(atom.op is Op.SUM for atom in after - before)


def _is_unbounded(goal: Goal, atom: Term) -> bool:
    return is_hard(atom) and not atom.random and len(bounds_of(goal.given).range(atom).signs) == 3


def _atoms(term: Term) -> set[Term]:
    return {atom for atom in outermost(term) if atom.sort in ARRAYS or atom.op is not Op.VAR or atom.random}


def _is_about(formula: Term, atoms: set[Term]) -> bool:
    """Whether it mentions some of the atoms, and hardly any others."""
    own = _atoms(formula)
    return not own.isdisjoint(atoms) and not any(map(is_hard, own - atoms)) and len(own - atoms) <= 2


def _gathered(oracle: Oracle, goal: Goal, *, eager: bool) -> Iterator[_Chain]:
    """The chain as more and more is gathered: hypotheses, then facts, then what those lead to."""
    gathering = Gathering(oracle, goal)
    gathering.widen()
    gathering.widen(2 if eager else 0, seeing=eager)
    for level in (None, 0, 1):
        chain = _Chain(gathering, eager=eager)
        chain.is_focused = level != 1
        chain.substitute()
        if level is not None:
            gathering.see(chain.form(chain.shown).formula)
            news = gathering.cite(level)
            if level == 1:
                gathering.see(
                    *(
                        each.formula
                        for each in gathering.found.values()
                        if gathering.novelty(each.formula) <= 2
                    )
                )
            gathering.see(*(each.formula for each in news if is_equation(each.formula)))
            news += gathering.cite(level)
            news += gathering.widen(level, seeing=False)
            if not news and level == 0:
                continue
            chain.substitute()
        chain.make_linear()
        yield chain


def chain(oracle: Oracle, goal: Goal) -> Proposals:
    if bare(goal.show).op not in (*INEQUALITIES, Op.EQ, Op.SAME):
        yield from ((0, plan) for plan in short_plans(oracle, goal))
        return
    endings: list[_Ending] = []
    for eager in (False, True):
        chains = []
        for each in _gathered(oracle, goal, eager=eager):
            chains.append(each)
            plan = None
            with suppress(ProofError), oracle.effort.at_most(_EFFORT_OF_A_ROUND):
                plan = _completed(each, endings)
            if plan is not None:
                yield -1, plan
                return
        if not any(each.passed_over for each in chains):
            break
    if bare(goal.show).op is Op.SAME and (simpler := chains[-1].start([]))[1].goal.show is not goal.show:
        yield 0.3, simpler[0]
    # Of two with the same rest, the later one knows more.
    best = sorted({ending.found.rest: ending for ending in endings}.values(), key=lambda ending: ending.rank)
    for ending in islice(filter(_is_a_step_forward, best), 1):
        with suppress(ProofError):
            yield 0.3, _finished(ending.chain, ending.known, ending.found, keeping=True)[0]
    count = 0
    for ending in best[:_MOST_TESTED]:
        proposal = None
        with suppress(ProofError):
            proposal = _ended(ending) if count < _MOST_ENDINGS else None
        if proposal is not None:
            yield proposal[0] + 0.2 * count, proposal[1]
            count += 1


def all_instances(oracle: Oracle, goal: Goal) -> Proposals:
    """Take every near instance, and leave the rest to the tactics that do not match."""
    if bare(goal.show).op not in (*COMPARISONS, Op.SAME, Op.OR, Op.FALSE):
        return
    gathering = Gathering(oracle, goal)
    gathering.widen()
    gathering.cite(0)
    instances = [
        each for each in gathering.found.values() if each.steps and gathering.novelty(each.formula) <= 1
    ]
    instances = [each for each in instances if each.formula.op in (*COMPARISONS, Op.SAME, Op.OR)][:12]
    plan = Plan(goal)
    onward = taking(plan, filter(gathering.is_usable, instances))
    if {*onward.goal.given} - {*goal.given} and any(bare(h).op in (Op.ALL, Op.EVERY) for h in goal.given):
        dropping(
            onward, [h for h in goal.given if not _is_background(h) and bare(h).op in (Op.ALL, Op.EVERY)]
        )
        yield 0, plan
    plan = Plan(goal)
    if bare(goal.show).op is Op.SAME:
        return
    taken = taking(plan, filter(gathering.is_usable, instances))
    if not _has_a_loose_term(taken.goal) and not needs_lemmas(as_names(taken).goal.show):
        yield 0.5, plan


def _has_a_loose_term(goal: Goal) -> bool:
    """Whether the conclusion is linear in something that no comparison bounds."""
    show = bare(goal.show)
    mentioned = {atom for h in goal.given if bare(h).op in COMPARISONS for atom in outermost(h)}
    loose = (atom for atom in _atoms(show) - mentioned if _is_unbounded(goal, atom))
    return show.op in COMPARISONS and any(coefficients(show.args[0], [atom]) for atom in loose)


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """What the sign oracle tries: one instance that is the conclusion, or makes it evident."""
    if not any(map(needs_lemmas, formulas_of(goal))):
        return
    if is_scalar(goal.show):
        yield by(goal, "drop", tuple(h for h in goal.given if not is_scalar(h)))
        return
    gathering = Gathering(oracle, goal)
    gathering.widen(seeing=False)
    if bare(goal.show).op not in COMPARISONS:
        gathering.cite(0)
    for each in gathering.found.values():
        if each.steps and bounds_of(goal.assuming(surely(each.formula)).given).shows(goal.show):
            plan = Plan(goal)
            taking(plan, [each])
            yield plan
    if bare(goal.show).op in COMPARISONS and goal.show.size < _SMALL and not parts(goal.show, ops=(Op.DOT,)):
        signs = [
            each
            for each in gathering.found.values()
            if each.formula.size < _SMALL and not gathering.novelty(each.formula)
        ]
        plan = Plan(goal)
        onward = taking(plan, (each for each in signs if all(map(gathering.is_plain, each.conditions))))
        as_names(dropping(onward, [h for h in onward.goal.given if h.size >= _SMALL and not is_scalar(h)]))
        yield plan
