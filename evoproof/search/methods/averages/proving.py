"""The tactic for means that laws, independence, conditioning or a theorem say something about."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from evoproof.kernel.algebra import add, mul
from evoproof.kernel.arrays import combination
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import expectation
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TRUE, ZERO, Term, fresh, subterms
from evoproof.language.types import ARRAYS, NUMBERS
from evoproof.search.engine.citations import citations
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import formulas_of, is_scalar, needs_lemmas, stand_in
from evoproof.search.methods.averages import finiteness, identities, information
from evoproof.search.methods.averages.bounding import Bounding
from evoproof.search.methods.averages.evaluating import solved_for_a_mean
from evoproof.search.methods.averages.knowledge import affine_parts, has_means, mean_atoms, related, sources
from evoproof.search.methods.averages.laws import has_head, law_of, with_supports
from evoproof.search.methods.base import simplified
from evoproof.search.methods.lemmas.gathering import bare, taking
from evoproof.search.methods.lemmas.rewriting import is_equation, rewritten, solutions
from evoproof.search.methods.reductions import dropping

_MOST_ESTIMATES = 12
_MOST_PLANS = 2
_EFFORT = 450_000
_QUICK_Z3 = 30_000


def _is_ground(formula: Term) -> bool:
    formula = bare(formula)
    if formula.op in (Op.AND, Op.OR, Op.NOT):
        return all(map(_is_ground, formula.args))
    return formula.op in (*COMPARISONS, Op.SAME, Op.VAR, Op.APPLY)


def _relevant(plan: Plan) -> Plan:
    """Go on without the hypotheses on means that nothing links with the conclusion's."""
    goal = plan.goal
    stated = [h for h in goal.given if has_means(h) and _is_ground(h) and not bare(h).random]
    seeds = (
        [goal.show, *(h for h in goal.given if h.op is Op.SURELY)]
        if goal.show.op is Op.SURELY
        else [goal.show]
    )
    wanted = {atom for formula in seeds for atom in mean_atoms(formula)}
    for _ in stated:
        wanted = wanted.union(*(mean_atoms(h) for h in stated if not wanted.isdisjoint(mean_atoms(h))))
    return dropping(plan, [h for h in stated if sources(goal.show) and wanted.isdisjoint(mean_atoms(h))])


def _eliminated(plan: Plan) -> Plan:
    """Go on with each mean replaced that an equation gives."""
    while not bounds_of(plan.goal.given).shows(plan.goal.show):
        equations = (bare(h) for h in plan.goal.given if has_means(h))
        options = [solved for solved in map(solved_for_a_mean, equations) if solved]
        if not options:
            break
        plan = rewritten(plan, max(options, key=lambda solved: (solved.old.order, -solved.equation.size)))
    return plan


def _is_spent(hypothesis: Term) -> bool:
    return bool(sources(hypothesis)) and not _is_ground(hypothesis)


def in_names(plan: Plan) -> Plan:
    """Go on without anything random: the means that no equation removes get names."""
    plan = _eliminated(_relevant(plan))
    # To name a mean takes that it is finite.
    plan = dropping(plan, [h for h in plan.goal.given if _is_spent(h) and not has_head(h, Op.FINITE)])
    if plan.goal.show.op is Op.SURELY:
        plan = plan.apply("pointwise")
    plan = dropping(plan, [h for h in plan.goal.given if h.op is Op.SURELY])
    while atoms := [atom for formula in formulas_of(plan.goal) for atom in mean_atoms(formula)]:
        atom = max(atoms, key=lambda atom: atom.order)
        for end in (at_least(atom), at_least(ONE, atom)) if atom.sort in NUMBERS else ():
            if end not in plan.goal.given and bounds_of(()).shows(end):
                plan = plan.apply("cut", end)
        plan = plan.apply("generalise", fresh("m", atom.type, plan.goal.free), atom)
    return dropping(plan, filter(_is_spent, plan.goal.given))


def _is_an_identity(show: Term) -> bool:
    if show.op is Op.SAME and show.args[0].sort in ARRAYS:
        return all(map(is_zero, combination(show.args[0]).values()))
    return show.op in (Op.EQ, Op.GE) and is_zero(show.args[0])


def _finishes(oracle: Oracle, plan: Plan, last: Plan) -> bool:
    """Whether little more than algebra is left at the last hole."""
    last = in_names(last)
    if any(has_head(last.goal.show, op) for op in (Op.SUM, Op.PROD)) and not has_head(
        last.goal.show, Op.INDICATOR
    ):
        last = simplified(oracle, last, apart=False)
    goal = last.goal
    is_hard_to_sample = has_head(goal.show, Op.INDICATOR) or not all(map(is_scalar, formulas_of(goal)))
    if _is_an_identity(goal.show):
        last.apply("combine", (), ZERO)
    elif goal.show.op is not Op.SAME and is_hard_to_sample and not oracle.is_evident(goal):
        oracle.z3(goal, citations(goal, 0), _QUICK_Z3)
    return oracle.settles(plan)


def _at_an_outcome(known: Bounding) -> None:
    """Take in what the hypotheses say almost surely of the conclusion's parts."""
    show = known.root.show
    with_supports(known, show)
    for each in list(related(known.root, show)):
        is_used = each.formula.random and _is_ground(each.formula) and known.use(each)
        if is_used and each.formula.op is Op.OR:
            known.expanded(each.formula)


def _estimates(known: Bounding) -> Iterator[tuple[Bounding, Term]]:
    """Branches with ever more hypotheses, each with what the conclusion then comes to."""
    show = bare(known.root.show)
    if show.op in INEQUALITIES:
        pairs = islice(known.estimates(show.args[0], -1), _MOST_ESTIMATES)
        yield from ((branch, compare(show.op, rest)) for branch, rest in pairs)
    else:
        yield known, known.value(show)


def _seems_false(oracle: Oracle, goal: Goal, formula: Term) -> bool:
    return is_scalar(formula) and oracle.is_false(Goal(tuple(filter(is_scalar, goal.given)), formula))


def _with_the_law(known: Bounding) -> Plan | None:
    """Find the law of the value, and leave the equations between the parameters."""
    value, wanted = known.root.show.args
    slope, core, offset = affine_parts(value)
    if (spelt_out := add(mul(slope, core), offset)) is not value and known.take("rewrite", value, spelt_out):
        value = spelt_out
    if (law := law_of(known, value)) is None or law.op is not wanted.op:
        return None
    plan, onward = known.plan()
    pairs = [sorted(pair, key=lambda term: term.order) for pair in zip(law.args, wanted.args, strict=True)]
    for small, large in sorted(pairs, key=lambda pair: -pair[1].size):
        onward = onward if small is large else onward.apply("rewrite", large, small)
    return plan


def _taken_apart(goal: Goal) -> Plan | None:
    show = goal.show
    if show.op is Op.AND:
        return by(goal, "parts")
    if bare(show).op is Op.ALL and not any(end.random for end in bare(show).args[2:]):
        return by(goal, "introduce" if show.op is Op.ALL else "countably", stand_in(goal, bare(show)))
    last = bare(show).args[-1] if show.op is Op.SURELY and bare(show).op is Op.OR else TRUE
    if has_head(last, Op.FINITE) and not last.random:
        (plan := Plan(goal)).apply("cut", last).apply("pointwise")
        return plan
    if finite := tuple(part for part in conjuncts(last) if part.op is Op.FINITE):
        return by(goal, "simplify", finite, False)
    if show.op is Op.EVERY:
        return by(goal, "introduce", stand_in(goal, show))
    if show.op is Op.OR and show.args[-1].op in (Op.FINITE, Op.AND):
        return by(goal, "choose", show.args[-1])
    return None


def _tries(oracle: Oracle, goal: Goal) -> Iterator[bool]:
    show, known = bare(goal.show), Bounding(oracle, goal, settle)
    plan = _with_the_law(known) if show.op is Op.DISTRIBUTED else _taken_apart(goal)
    if plan is not None:
        yield all(settle(oracle, hole) for hole in plan.holes()) and oracle.settles(plan)
    elif _is_an_identity(show):
        yield oracle.settles(by(goal, "combine", (), ZERO))
    elif not _is_ground(show) or not sources(show):
        yield oracle.proves(goal) or (_is_ground(show) and _finishes(oracle, *known.plan()))
    else:
        if show.random:
            _at_an_outcome(known)
        yield _finishes(oracle, *known.plan())
        for branch, rest in _estimates(known) if has_means(show) else ():
            yield (
                bool(branch.steps)
                and not _seems_false(oracle, goal, rest)
                and _finishes(oracle, *branch.plan())
            )


def settle(oracle: Oracle, goal: Goal) -> bool:
    """Try for a proof without search, by evaluating and bounding the means."""
    if oracle.is_evident(goal):
        return True
    if ("means", goal) not in oracle.dead_ends:
        oracle.dead_ends.add(("means", goal))
        with suppress(ProofError):
            any(_tries(oracle, goal))
    return goal in oracle.proofs


def short_plans(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """What the sign oracle tries."""
    yield from information.short_plans(oracle, goal)
    if goal.show.op is not Op.FINITE or not any(map(needs_lemmas, formulas_of(goal))):
        return
    known = Bounding(oracle, goal, settle)
    for plan in finiteness.plans(known):
        if all(settle(oracle, hole) for hole in plan.holes()):
            yield plan
    atom = expectation(goal.show.args[0])
    ways = (identities.by_facts, identities.by_an_identical_law, identities.by_conditioning)
    if any(way(known, atom) for way in ways):
        yield known.plan()[0]


def with_definitions(oracle: Oracle, goal: Goal) -> tuple[Plan, Plan]:
    """A plan that puts into the conclusion what almost sure equations say of its random values."""
    onward = plan = Plan(goal)
    for each in list(related(goal, goal.show)):
        if not is_equation(each.formula) or not each.formula.random or has_head(each.formula, Op.CONDITIONAL):
            continue
        inner = {*subterms(onward.goal.show)}
        solved, weight = next(solutions(each.formula), (None, ZERO))
        if solved is None or weight.op is not Op.NUM or solved.old not in inner or not solved.old.random:
            continue
        earlier = [
            part
            for part in subterms(solved.new)
            if part.op is Op.APPLY and part.args[:1] == solved.old.args[:1]
        ]
        is_wanted = not earlier or not {*subterms(goal.show)}.isdisjoint(earlier)
        if is_wanted and all(oracle.holds(goal, condition) for condition in each.conditions):
            with suppress(ProofError):
                onward = rewritten(taking(onward, [each]), solved)
    return plan, onward


def _continued(last: Plan, known: Bounding) -> Plan:
    for step in known.steps:
        last = last.apply(*step)
    return last


def _by_way_of(oracle: Oracle, goal: Goal, branch: Bounding, rest: Term) -> Plan | None:
    """A plan that leaves only `rest`, if that plainly implies the conclusion."""
    plan, last = with_definitions(oracle, goal)
    last = _continued(last, branch)
    if rest.random:
        return None
    onward = last.apply("cut", rest)
    for hole in last.premises[:2]:
        dropping(hole, [h for h in hole.goal.given if sources(h)])
    return plan if _finishes(oracle, onward, onward) else None


def _plans(oracle: Oracle, goal: Goal, *, last_resort: bool) -> Proposals:
    start = with_definitions(oracle, goal)[1].goal
    known = Bounding(oracle, start, settle)
    known.is_last_resort = last_resort
    if start.show.op is Op.SURELY:
        _at_an_outcome(known)
    count = 0
    for branch, rest in _estimates(known):
        if _seems_false(oracle, start, rest) or not branch.steps:
            continue
        plan, last = with_definitions(oracle, goal)
        if _finishes(oracle, plan, last := _continued(last, branch)):
            return
        if not has_means(rest) and count < _MOST_PLANS:
            yield 0.3 * count, _by_way_of(oracle, goal, branch, rest) or plan
            count += 1
            if is_scalar(rest) or count == _MOST_PLANS:
                return
    if not last_resort and not count:
        yield from _for_other_tactics(oracle, goal, known)


def _for_other_tactics(oracle: Oracle, goal: Goal, known: Bounding) -> Proposals:
    """Keep the means, and what laws and independence have said of them."""
    show = known.root.show
    for formula in (show, *(h for h in known.root.given if h.op in COMPARISONS)):
        if is_scalar(show) or not sources(formula).isdisjoint(sources(show)):
            known.expanded(formula)
            with_supports(known, formula)
    if any(step[0] == "cite" for step in known.steps):
        plan, last = with_definitions(oracle, goal)
        last = _continued(last, known)
        spent = [h for h in last.goal.given if h.op in (Op.DISTRIBUTED, Op.INDEPENDENT)]
        last = dropping(last, spent)
        oracle.dead_ends.add(("evaluated", last.goal))
        yield 0.2, plan


def _is_suited(goal: Goal) -> bool:
    """Whether there is more to it than linearity and plain moments, which other tactics know."""
    heads = (Op.DISTRIBUTED, Op.IDENTICAL, Op.INDEPENDENT, Op.CONDITIONAL, Op.CASES)
    about = [
        h for h in formulas_of(goal) if not sources(goal.show).isdisjoint(sources(h)) or is_scalar(goal.show)
    ]
    if any(has_head(formula, op) for formula in about for op in heads):
        if goal.show.op is Op.SURELY and not has_means(goal.show):
            return any(has_head(formula, Op.DISTRIBUTED) for formula in about)
        return any(map(has_means, about))
    atoms = mean_atoms(goal.show)
    is_quantified = any(bare(h).op in (Op.ALL, Op.EVERY) and has_means(h) for h in about)
    return any(
        is_quantified or has_head(atom, op)
        for atom in atoms
        for op in (Op.SUM, Op.SUP, Op.INF, Op.ALL, Op.EXISTS, Op.DOT)
    )


def evaluate(oracle: Oracle, goal: Goal, *, last_resort: bool = False) -> Proposals:
    show = bare(goal.show)
    if show.op is Op.DISTRIBUTED and not last_resort:
        yield from ((0, plan) for plan in [_with_the_law(Bounding(oracle, goal, settle))] if plan)
    elif show.op in (Op.KNOWN, Op.INDEPENDENT, Op.FINITE):
        oracle.proves(goal)
    elif show.op is Op.ALL and (plan := _taken_apart(goal)):
        yield 0, plan
    elif _is_ground(show) and _is_suited(goal) and ("evaluated", goal) not in oracle.dead_ends:
        found = []
        with oracle.effort.at_most(_EFFORT):
            for proposal in _plans(oracle, goal, last_resort=last_resort):
                found.append(proposal)
        yield from found
