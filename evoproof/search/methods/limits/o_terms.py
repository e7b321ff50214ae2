"""Tactics for the functions that O-terms stand for: take any of those on the left, and choose the others."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from evoproof.kernel.algebra import (
    absolute,
    add,
    divide,
    exp,
    expand,
    extreme,
    log,
    minus,
    mul,
    power,
    scaled,
)
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.orders import Size
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, MINUS_ONE, ONE, TWO, ZERO, Term, fresh, make, number, subterms
from evoproof.language.types import REAL, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, separate, stand_in
from evoproof.search.methods.limits.absorbing import logarithm
from evoproof.search.methods.limits.advising import Adviser
from evoproof.search.methods.limits.known import Known, atoms_of

Choice = dict[Term, Term]
_MOST_PLAIN_CHOICES = 9


def _is_about_function(formula: Term, op: Op) -> bool:
    return formula.op is op and formula.args[1].sort is Sort.FUNCTION


def any_functions(oracle: Oracle, goal: Goal) -> Plan | None:
    """Name the functions that are given, and those that must be taken as they come."""
    onward = plan = Plan(goal)
    while _is_about_function(onward.goal.show, Op.EVERY):
        onward = onward.apply("introduce", stand_in(onward.goal, onward.goal.show))
    options = onward.goal.show.args if onward.goal.show.op is Op.OR else ()
    if any(part.op is Op.NOT and part.args[0].op is Op.ASYMPTOTICALLY for part in options[:-1]):
        onward = onward.apply("choose", options[-1])
    while found := [h for h in onward.goal.given if _is_about_function(h, Op.SOME)]:
        onward = onward.apply("obtain", found[0], stand_in(onward.goal, found[0]))
    return None if onward is plan else plan


class _Wanted(NamedTuple):
    """A function to be chosen, a name for its value, and the rates asked of it and of its reciprocal."""

    function: Term
    value: Term
    above: Op | None
    below: Op | None
    envelope: Term | None

    def plain_values(self, x: Term) -> list[Term]:
        slow = log(add(TWO, absolute(x)))
        if self.below is Op.LITTLE_O:
            return [slow, log(slow)]
        if self.below:
            return [ONE, TWO, HALF] if self.above else [ONE, HALF, slow]
        if self.above is Op.BIG_O:
            return [ZERO, ONE, MINUS_ONE, number(4)]
        return [ZERO, divide(ONE, slow), divide(MINUS_ONE, slow)]

    def envelope_for(self, value: Term) -> Term:
        size = absolute(value)
        if self.below:
            return add(divide(ONE, size), size if self.above else ONE if self.below is Op.BIG_O else ZERO)
        return size


def _wanted(goal: Goal) -> tuple[list[_Wanted], Term, Term | None]:
    """The functions that the conclusion asks for, the name that grows, and the comparison in their values."""
    body = goal.show
    functions: list[Term] = []
    while _is_about_function(body, Op.SOME):
        functions.append(fresh("v", body.args[1].kind, {*goal.free, *functions}))
        body = instance(body, functions[-1])
    x = fresh("n", functions[0].kind.parameters[0], goal.free)
    stated = conjuncts(body)
    rates = [instance(part, x) for part in stated if part.op is Op.ASYMPTOTICALLY]
    wanted: list[_Wanted] = []
    for function in functions:
        value = fresh("c", REAL, {*goal.free, *(each.value for each in wanted)})
        if function.kind.parameters[1:]:
            envelope = wanted.pop()
            within = [part for part in stated if {function, envelope.function} <= part.free]
            has_bars = [any(t.op is Op.ABS for t in subterms(part)) for part in within]
            above, below = (envelope.above if kind in has_bars else None for kind in (True, False))
            wanted.append(_Wanted(function, value, above, below, envelope.function))
        else:
            call = make(Op.APPLY, [function, x])
            above, below = (next((r.op for r in rates if r.args[at] is call), None) for at in (0, 1))
            wanted.append(_Wanted(function, value, above, below, None))
    last = instance(stated[-1], x) if stated[-1].op is Op.EVENTUALLY else ZERO
    last = last.args[-1] if last.op is Op.OR else last
    for each in wanted:
        last = _with_value(last, each)
    return wanted, x, last if last.op in COMPARISONS else None


def _with_value(term: Term, wanted: _Wanted) -> Term:
    """With the same value at all indices, taken out of the sums and integrals that are linear in it."""
    if wanted.function not in term.free:
        return term
    if term.op is Op.APPLY and term.args[0] is wanted.function:
        return wanted.value
    if term.op.record.binds:
        body, index = opened(term, frozenset([wanted.value]))
        body = _with_value(body, wanted)
        linear = coefficients(body, [wanted.value]) if term.op is not Op.PROD else None
        if linear is None or not linear[0]:
            return bind(term.op, body, index, *term.args[2:])
        slope, rest = (
            bind(term.op, part, index, *term.args[2:]) for part in (linear[0][wanted.value], linear[1])
        )
        return add(mul(wanted.value, slope), rest)
    return put(term, {arg: _with_value(arg, wanted) for arg in term.args})


def _solved(f: Term, name: Term) -> Term | None:
    """The value at which f is 0, if the name occurs once."""
    value = ZERO
    while f is not name:
        slope, core, offset = separate(f, name)
        value = divide(minus(value, offset), slope)
        if core is not f:
            f = core
        elif core.op in (Op.EXP, Op.LOG):
            f, value = core.args[0], logarithm(value) if core.op is Op.EXP else exp(value)
        elif core.op is Op.POW and name not in core.args[0].free:
            f, value = core.args[1], divide(logarithm(value), log(core.args[0]))
        elif core.op is Op.POW and name not in core.args[1].free:
            f, value = core.args[0], power(value, divide(ONE, core.args[1]))
        else:
            return None
    return value


def _collected(known: Known, comparison: Term, wanted: list[_Wanted]) -> Choice | None:
    """Where it is linear in the values: give each group of terms to the first O-term that absorbs it."""
    free = [each for each in wanted if not each.below]
    choice = {each.value: each.plain_values(known.x)[0] for each in wanted}
    f = put(comparison.args[0], {each.value: choice[each.value] for each in wanted if each.below})
    if not free or (linear := coefficients(expand(f), [each.value for each in free])) is None:
        return None
    # For one O-term, solving does as well, unless its bound may be 0.
    weights = [*linear[0].values()]
    if comparison.op is Op.EQ and len(weights) == 1 and known.holds(compare(Op.NE, weights[0])):
        return None
    orders = Adviser(known, substituting=False).orders(2)
    for group in orders.groups(linear[1]):
        if comparison.op in INEQUALITIES and orders.sign(group, [1]):
            continue
        for each in (each for each in free if each.value in linear[0]):
            size = Size.SMALL if each.above is Op.LITTLE_O else Size.BOUNDED
            if orders.is_of_order(group, linear[0][each.value], size):
                choice[each.value] = minus(choice[each.value], divide(group, linear[0][each.value]))
                break
        else:
            if comparison.op is Op.EQ:
                return None
    return choice


def _fitting(known: Known, comparison: Term, wanted: list[_Wanted]) -> Iterator[Choice]:
    plain = {each.value: each.plain_values(known.x)[0] for each in wanted}
    later: list[Choice] = []
    if comparison.op in INEQUALITIES:
        # Within a sum a constant may do, and then the terms can be compared one by one.
        uniform = [
            each.value for each in wanted if each.envelope and each.above is Op.BIG_O and not each.below
        ]
        yield from (plain | dict.fromkeys(uniform, number(c)) for c in (4, -4) if uniform)
    if (choice := _collected(known, comparison, wanted)) is not None:
        yield choice
    for each in wanted:
        others = {name: value for name, value in plain.items() if name is not each.value}
        f = put(comparison.args[0], others)
        if each.value not in f.free or (exact := _solved(f, each.value)) is None:
            continue
        yield others | {each.value: exact}
        if comparison.op in INEQUALITIES:
            later += (others | {each.value: value} for value in _with_room(each, exact))
    if comparison.op is not Op.EQ:
        yield plain
    yield from later


def _with_room(wanted: _Wanted, exact: Term) -> Iterator[Term]:
    if wanted.below:
        yield from (scaled(HALF.value, exact), extreme(Op.MIN, scaled(HALF.value, exact), ONE))
    if wanted.below or wanted.above is Op.BIG_O:
        yield from (scaled(side, add(ONE, absolute(exact))) for side in ((1,) if wanted.below else (1, -1)))


def _plain_choices(wanted: list[_Wanted], x: Term) -> Iterator[Choice]:
    """Those with the fewest values other than the plainest come first."""
    options = [each.plain_values(x) for each in wanted]
    ranks = islice(product(*(range(len(values)) for values in options)), 256)
    for chosen in sorted(ranks, key=lambda chosen: len(chosen) - chosen.count(0)):
        yield {each.value: values[at] for each, values, at in zip(wanted, options, chosen, strict=True)}


def _with_bounds(known: Known, comparison: Term) -> Iterator[Term]:
    """The comparison, and what it says of the bounds on its atoms."""
    yield comparison
    for atom in atoms_of(comparison, known.x) if comparison.op in INEQUALITIES else ():
        bounds = (bound for side, bound in known.bounds(atom) if side and known.x in bound.free)
        yield from (there for b in bounds if (there := put(comparison, {atom: b})).op in INEQUALITIES)


def _in_turn(sources: list[Iterator[Choice]]) -> Iterator[Choice]:
    while sources:
        source = sources.pop(0)
        if (choice := next(source, None)) is not None:
            sources.append(source)
            yield choice


def _choose(plan: Plan, wanted: list[_Wanted], x: Term, choice: Choice) -> Plan:
    onward, goal = plan, plan.goal
    for each in wanted:
        value = choice[each.value]
        if each.envelope is not None:
            onward = onward.apply("exhibit_function", (x,), each.envelope_for(value))
        names = [x]
        for kind in each.function.kind.parameters[1:]:
            names.append(fresh("j", kind, {*goal.free, *names}))
        onward = onward.apply("exhibit_function", tuple(names), value)
    return plan


def choose_functions(oracle: Oracle, goal: Goal) -> Proposals:
    """Solve for the O-terms that may be chosen, or try plain values for them."""
    if not _is_about_function(goal.show, Op.SOME):
        return
    wanted, x, comparison = _wanted(goal)
    known = Known(oracle, goal, x)
    if comparison is None:
        choices: Iterator[Choice] = islice(_plain_choices(wanted, x), _MOST_PLAIN_CHOICES)
    else:
        choices = _in_turn([_fitting(known, each, wanted) for each in _with_bounds(known, comparison)])
    seen: list[Choice] = []
    for choice in choices:
        if choice not in seen:
            seen.append(choice)
            yield 0.3 * (len(seen) - 1), _choose(Plan(goal), wanted, x, choice)


def large_constants(oracle: Oracle, goal: Goal) -> Proposals:
    """For an inequality, an O-term may be a constant that is far larger than those of the given ones."""
    if not _is_about_function(goal.show, Op.SOME):
        return
    wanted, x, comparison = _wanted(goal)
    bounded = [h for h in goal.given if h.op is Op.ASYMPTOTICALLY and h.args[0].op is Op.BIG_O]
    if comparison is None or comparison.op not in INEQUALITIES or len(wanted) > 1 or len(bounded) > 2:
        return
    slope = separate(expand(comparison.args[0]), wanted[0].value)[0]
    for side in (1, -1) if wanted[0].above is Op.BIG_O and not wanted[0].below else ():
        if not oracle.is_evident(goal.then(at_least(scaled(-side, slope)))):
            plan, size = Plan(goal), number(4)
            onward = plan
            for rate in bounded:
                constant = fresh("C", REAL, onward.goal.free)
                onward, size = onward.apply("use_growth", rate, constant), mul(size, add(ONE, constant))
            _choose(onward, wanted, x, {wanted[0].value: scaled(side, mul(size, size))})
            yield -0.5, plan


def settle_choices(oracle: Oracle, goal: Goal) -> Plan | None:
    """Most choices have a short proof, which is tried before any rewriting."""
    if _is_about_function(goal.show, Op.SOME):
        oracle.proves(goal)
    return None
