"""The main method for goals of any type: substitute what equations give, make sums and expectations linear,
cancel what the sides share, and subtract instances of hypotheses and facts until little or nothing is left.

All of that is first done on the side. The plan then repeats only the steps that the outcome depends on.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import surely
from evoproof.language.operators import Op
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import (
    coefficients,
    formulas_of,
    is_scalar,
    needs_lemmas,
    parts,
)
from evoproof.search.methods.lemmas.ending import (
    Ending,
    atoms_of,
    chosen,
    completed,
    ended,
    finished,
    is_a_step_forward,
    is_unbounded,
)
from evoproof.search.methods.lemmas.gathering import Gathering, bare, taking
from evoproof.search.methods.lemmas.minimisers import growth
from evoproof.search.methods.lemmas.rewriting import (
    is_equation,
)
from evoproof.search.methods.lemmas.substituting import Chain, is_background
from evoproof.search.methods.lemmas.summing import summed
from evoproof.search.methods.reductions import as_names, dropping, outermost

_MOST_ENDINGS, _MOST_TESTED = 3, 8
_EFFORT_OF_A_ROUND = 120_000
_EFFORT_TO_PURSUE = 400_000
_SMALL = 40


def _gathered(oracle: Oracle, goal: Goal, *, eager: bool, patient: bool) -> Iterator[Chain]:
    """The chain as more and more is gathered: hypotheses, then facts, then what those lead to."""
    gathering = Gathering(oracle, goal)
    gathering.widen()
    gathering.widen(2 if eager else 0, seeing=eager)
    for level in (None, 0, 1) if patient else (None, 0):
        chain = Chain(gathering, eager=eager)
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
            if level == 0:
                # What the facts about whole sums bring in has terms too.
                brought = [each.formula for each in news if parts(each.formula, ops=(Op.SUM,))]
                brought += [
                    f for f, each in gathering.found.items() if not each.steps and parts(f, ops=(Op.SUM,))
                ]
                news += gathering.take(growth(gathering))
                news += gathering.take(summed(gathering, [chain.form(chain.shown).formula, *brought]))
            if not news and level == 0:
                continue
            chain.substitute()
        chain.make_linear()
        yield chain


def chain(oracle: Oracle, goal: Goal, *, patient: bool) -> Proposals:
    """Unless `patient`, less is gathered, and fewer combinations are tried."""
    if bare(goal.show).op not in (*INEQUALITIES, Op.EQ, Op.SAME):
        yield from () if patient else ((0, plan) for plan in short_plans(oracle, goal))
        return
    endings: list[Ending] = []
    for eager in (False, True):
        chains = []
        for each in _gathered(oracle, goal, eager=eager, patient=patient):
            chains.append(each)
            plan = None
            with suppress(ProofError), oracle.effort.at_most(_EFFORT_OF_A_ROUND):
                plan = completed(each, endings, patient=patient)
            if plan is None and (eager or not each.is_focused or not patient):
                with suppress(ProofError), oracle.effort.at_most(_EFFORT_OF_A_ROUND):
                    plan = chosen(each)
            if plan is not None:
                _pursue(oracle, plan, _EFFORT_TO_PURSUE)
                yield -1, plan
                return
        if not any(each.passed_over for each in chains):
            break
    last = chains[-1]
    is_substituted = any(last.moves[place] for place in last.form(last.shown).after)
    if bare(goal.show).op is Op.SAME or (is_substituted and not patient):
        # With the definitions put in, the tactics for other kinds of term may see their chance.
        plan, onward = last.start([], keeping=is_substituted)
        if onward.goal.show is not goal.show:
            _pursue(oracle, plan, _EFFORT_OF_A_ROUND if is_substituted else 0)
            yield 0.3, plan
    # Of two with the same rest, the later one knows more.
    best = sorted({ending.found.rest: ending for ending in endings}.values(), key=lambda ending: ending.rank)
    for ending in islice(filter(is_a_step_forward, best), 1):
        with suppress(ProofError):
            yield 0.3, finished(ending.chain, ending.known, ending.found, keeping=True)[0]
    count = 0
    for ending in best[:_MOST_TESTED]:
        proposal = None
        with suppress(ProofError):
            proposal = ended(ending) if count < _MOST_ENDINGS else None
        if proposal is not None:
            yield proposal[0] + 0.2 * count, proposal[1]
            count += 1


def _pursue(oracle: Oracle, plan: Plan, effort: int) -> None:
    """Its holes lose nothing, so however long they are, they do not wait behind short and doubtful goals."""
    with oracle.effort.at_most(effort):
        for hole in plan.holes():
            if hole == plan.goal or not (oracle.proves(hole) or Engine(oracle, hole).run()):
                return


def all_instances(oracle: Oracle, goal: Goal) -> Proposals:
    """Take every near instance, and leave the rest to the tactics that do not match."""
    if bare(goal.show).op not in (*COMPARISONS, Op.SAME, Op.OR, Op.FALSE):
        return
    gathering = Gathering(oracle, goal)
    gathering.widen()
    gathering.cite(0)
    gathering.take(growth(gathering))
    instances = [
        each for each in gathering.found.values() if each.steps and gathering.novelty(each.formula) <= 1
    ]
    instances = [each for each in instances if each.formula.op in (*COMPARISONS, Op.SAME, Op.OR)][:12]
    plan = Plan(goal)
    onward = taking(plan, filter(gathering.is_usable, instances))
    if {*onward.goal.given} - {*goal.given} and any(bare(h).op in (Op.ALL, Op.EVERY) for h in goal.given):
        dropping(onward, [h for h in goal.given if not is_background(h) and bare(h).op in (Op.ALL, Op.EVERY)])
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
    loose = (atom for atom in atoms_of(show) - mentioned if is_unbounded(goal, atom))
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
