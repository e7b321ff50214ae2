"""Indicators as polynomials in those of simpler events, where that helps to find a probability."""

from __future__ import annotations

from itertools import combinations

from evoproof.kernel.algebra import add, base_and_exponent, expand, factors, floor, minus, mul
from evoproof.kernel.formulas import at_least, both, either, equal, indicator, negate
from evoproof.kernel.normal import expectation
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, ZERO, Term
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.forms.shapes import parts
from evoproof.search.methods.averages.evaluating import Evaluation
from evoproof.search.methods.averages.expectations import polynomial
from evoproof.search.methods.averages.finiteness import on_its_event
from evoproof.search.methods.averages.identities import at_a_point, by_facts, values_in
from evoproof.search.methods.averages.knowledge import Knowledge, mean_atoms, related
from evoproof.search.methods.averages.laws import mentioned_in
from evoproof.search.methods.averages.levels import Level, alternatives, level_of
from evoproof.search.methods.averages.library import consequences, looked_up

_EXTREMA = {
    Op.SUP: "the largest term reaches a level if some term does",
    Op.INF: "the least term reaches a level if every term does",
}


def _of_a_level(known: Knowledge, found: Level) -> Term:
    if found.op is Op.NE or (found.op is not Op.EQ and found.side < 0):
        return minus(ONE, in_basic_events(known, negate(found.formula)))
    if options := alternatives(found):
        return in_basic_events(known, either(*options))
    if found.value.op is Op.MIN and found.op is not Op.EQ:
        each = (found._replace(value=value).formula for value in found.value.args)
        return in_basic_events(known, both(*each))
    if found.op is Op.GT and found.value.sort is Sort.INT:
        return indicator(at_least(found.value, add(floor(found.level), ONE)))
    return indicator(found.formula)


def in_basic_events(known: Knowledge, event: Term) -> Term:
    """The indicator, in those of events without connectives that say at least, above or equal."""
    if event.op is Op.AND:
        return mul(*(in_basic_events(known, part) for part in event.args))
    if event.op is Op.OR:
        return minus(ONE, in_basic_events(known, negate(event)))
    if event.op is Op.NOT:
        return minus(ONE, in_basic_events(known, event.args[0]))
    found = level_of(known, event)
    return indicator(event) if found is None else _of_a_level(known, found)


def _joined(known: Knowledge, first: Term, second: Term) -> Term | None:
    """The product of two basic indicators as one of them, if its event plainly implies the other."""
    one, other = (level_of(known, each.args[0]) for each in (first, second))
    if not one or not other or one.value is not other.value or not {one.op, other.op} <= {Op.GE, Op.GT}:
        return None
    for kept, high, low in ((first, one, other), (second, other, one)):
        is_strict = high.op is Op.GE and low.op is Op.GT
        if high.side == low.side == 1 and known.holds(at_least(high.level, low.level, strict=is_strict)):
            return kept
    return None


def _outcome_by_outcome(known: Evaluation, atom: Term, body: Term) -> Term | None:
    """The mean of `body`, once that is shown to be almost surely the atom's own."""
    if body is atom.args[0]:
        return None
    if body.sort in NUMBERS and all(
        f.op is Op.INDICATOR for product in polynomial(body) for f in factors(product)
    ):
        weights = polynomial(body)
        weighted = ((MINUS_ONE, atom.args[0]), *((weight, product) for product, weight in weights.items()))
        new = add(*(mul(weight, expectation(product)) for product, weight in weights.items()))
        return new if known.has(equal(atom, new)) or known.take("average", weighted, Op.EQ) else None
    new = expectation(body)
    return (
        new if known.cut(equal(atom, new), lambda plan: plan.apply("rewrite", atom.args[0], body)) else None
    )


def given_an_event(known: Evaluation, atom: Term) -> Term | None:
    product = on_its_event(atom.args[0]) if atom.op is Op.EXPECTATION else None
    return product and _outcome_by_outcome(known, atom, product)


def by_complement(known: Evaluation, atom: Term) -> Term | None:
    return _outcome_by_outcome(known, atom, minus(ONE, indicator(negate(atom.args[0].args[0]))))


def _of_one_event(known: Evaluation, atom: Term) -> Term | None:
    """An extremum's level becomes a quantifier. `all` becomes `exists`, unless its parts are independent."""
    body, event = atom.args[0], atom.args[0].args[0]
    if event.op in (Op.ALL, Op.NOT):
        return by_complement(known, atom)
    if event.op is Op.EXISTS and known.is_last_resort and mentioned_in(known, event, Op.INDEPENDENT):
        trial = known.branch()
        trial.is_last_resort = False
        if (product := by_facts(trial, expectation(indicator(negate(event))))) and by_complement(trial, atom):
            known.adopt(trial)
            return minus(ONE, product)
    found = level_of(known, event)
    if found is None or found.value.op not in _EXTREMA or found.op not in (Op.GE, Op.GT):
        return None
    if (basic := in_basic_events(known, event)) is not body:
        return _outcome_by_outcome(known, atom, basic)
    cited = looked_up(_EXTREMA[found.value.op], values_in(known, body).get)
    for formula in consequences(cited):
        others = [part for part in parts(formula, ops=(Op.INDICATOR,)) if part is not body]
        if cited and len(others) == 1 and known.take("cite", *cited):
            return _outcome_by_outcome(known, atom, others[0])
    return None


def by_two_values(known: Evaluation, atom: Term) -> Term | None:
    """Whatever depends on a Bernoulli value is linear in it."""
    body = atom.args[0]
    for each in related(known.goal, body) if atom.op is Op.EXPECTATION and body.sort in NUMBERS else ():
        if each.formula.op is Op.DISTRIBUTED and each.formula.args[1].op is Op.BERNOULLI:
            value = each.formula.args[0]
            low, high = (at_a_point(body, value, point) for point in (ZERO, ONE))
            if (linear := expand(add(low, mul(value, minus(high, low))))) is not expand(body):
                return _outcome_by_outcome(known, atom, linear)
    return None


def _is_compound(known: Knowledge, event: Term) -> bool:
    found = level_of(known, event)
    return found is None or found.value.op in (Op.MIN, Op.MAX)


def by_events(known: Evaluation, atom: Term) -> Term | None:
    """Take events apart, if that leads to a value or to independent parts."""
    body = atom.args[0]
    events = [base for base, _ in map(base_and_exponent, factors(body)) if base.op is Op.INDICATOR]
    if atom.op is not Op.EXPECTATION or not events:
        return None
    rest = mul(*(factor for factor in factors(body) if base_and_exponent(factor)[0] not in events))
    if mul(rest, *events) is not body:
        return _outcome_by_outcome(known, atom, mul(rest, *events))
    if events == [body] and (found := _of_one_event(known, atom)) is not None:
        return found
    is_compound = any(_is_compound(known, event.args[0]) for event in events)
    if not (
        mentioned_in(known, body, Op.DISTRIBUTED)
        or (is_compound and mentioned_in(known, body, Op.INDEPENDENT))
    ):
        return None
    new = mul(rest, *(in_basic_events(known, event.args[0]) for event in events))
    for pair in combinations(events, 2) if new is body else ():
        if (kept := _joined(known, *pair)) is not None:
            return _outcome_by_outcome(known, atom, mul(rest, kept, *(e for e in events if e not in pair)))
    trial = known.branch()
    if (simpler := _outcome_by_outcome(trial, atom, new)) is None:
        return None
    left = mean_atoms(value := trial.expanded(simpler))
    is_apart = all(len(factors(each.args[0])) == 1 for each in left)
    is_negated = all(event.args[0].op in (Op.NOT, Op.VAR, Op.APPLY) for event in events)
    if left and not is_negated and not (is_apart and is_compound):
        return None
    known.adopt(trial)
    return value
