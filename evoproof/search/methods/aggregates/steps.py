"""What the tactics for unknown sums and extrema share: instances at hand, facts, and the way to numbers."""

from __future__ import annotations

from evoproof.kernel.facts import parameters, readings
from evoproof.kernel.formulas import COMPARISONS
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind
from evoproof.language.operators import Op
from evoproof.language.terms import Term, make, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.methods.instances import as_numbers
from evoproof.search.methods.lemmas.gathering import Gathering, Instance, taking
from evoproof.search.methods.reductions import dropping, outermost


def values_for(name: str, values: dict[str, Term]) -> tuple[Term, ...]:
    """The values of a fact's names, in their order."""
    return tuple(values[own.value] for own in parameters(readings(name)[0]))


def citing(plan: Plan, name: str, **values: Term) -> Plan:
    """Go on with an instance of a fact."""
    return plan.apply("cite", name, values_for(name, values))


def function(body: Term, name: Term) -> Term:
    return bind(Op.FUN, body, name)


def calls_at(k: Term, *terms: Term) -> list[Term]:
    """The values of unknown functions that depend on k and on no bound name, wherever they stand."""
    free = frozenset().union(*(term.free for term in terms))
    return [part for part in subterms(*terms) if part.op is Op.APPLY and k in part.free and part.free <= free]


def known_about(oracle: Oracle, goal: Goal, *terms: Term) -> list[Instance]:
    """The comparisons that the hypotheses give at once about these terms."""
    gathering = Gathering(oracle, goal.then(make(Op.AND, [make(Op.EQ, [term, term]) for term in terms])))
    gathering.widen(seeing=False)
    found = gathering.found.values()
    return [
        each
        for each in found
        if each.formula.op in COMPARISONS and not each.formula.random and gathering.is_usable(each)
    ]


def atoms(*terms: Term) -> set[Term]:
    """Their opaque terms and their vectors."""
    return {atom for term in terms for atom in outermost(term) if not is_scalar(atom)}


def _with_instances(oracle: Oracle, plan: Plan) -> Plan:
    """Go on with what is known of the conclusion's atoms, and without what is about others."""
    show = plan.goal.show
    own = atoms(show)
    near = [each for each in known_about(oracle, plan.goal, show.args[0]) if atoms(each.formula) <= own]
    return taking(plan, near)


def in_numbers(oracle: Oracle, plan: Plan, *kept: Term) -> Plan:
    """Go on with names for the atoms of the conclusion and of `kept`, and with what is known of those."""
    if plan.goal.show.op not in COMPARISONS or oracle.is_evident(plan.goal):
        return plan
    onward = _with_instances(oracle, plan)
    own = atoms(onward.goal.show, *kept)
    far = [h for h in onward.goal.given if h.op in COMPARISONS and not atoms(h) <= own]
    return as_numbers(oracle, dropping(onward, far))


def without_endless(plan: Plan) -> Plan:
    """For a conclusion about numbers, drop what only said that a series exists: no sample can check it."""

    def is_endless(h: Term) -> bool:
        is_of_terms = h.op is Op.CONVERGES or (h.op is Op.ALL and h.args[1] in h.args[0].free)
        return is_of_terms and not is_scalar(h) and all(map(is_scalar, h.free))

    return dropping(plan, filter(is_endless, plan.goal.given)) if is_scalar(plan.goal.show) else plan
