"""A goal about unknown functions, at small sizes, as a goal about numbers.

With small values for the integers, sums and ranges are written out and each function value becomes a name.
Unbounded ranges are cut short, so what is found here is a guess.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from math import ceil
from typing import NamedTuple

from evoproof.kernel.algebra import absolute, add, affine, divide, log, minus, mul, negative, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, both, equal
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put, rebuild
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import HALF, INFINITY, TRUE, Term, fresh, make, number, subterms, variable
from evoproof.language.types import Sort
from evoproof.search.forms.shapes import (
    coefficients,
    formulas_of,
    is_scalar,
    needs_whole,
    parts,
    scalar_names,
)
from evoproof.search.sampling.points import Values, simple_points

Tail = Callable[[Term, Term], Term]  # a function's value at an argument beyond its table


class Rule(NamedTuple):
    """A hypothesis solved for the latest value of a sequence: at whole t >= start, that is `step`.

    `early` is what the hypothesis says of values before that.
    """

    hypothesis: Term
    t: Term
    start: int
    step: Term
    early: tuple[Term, ...] = ()


# Where an unbounded `all` is also tried on a tail, from its start; and the terms that stand for a series.
_FAR, _SERIES_TERMS = (30, 200), 14
_MOST_REACH = 16
_FAR_TERM, _LONG_SUM = 1000, 50


def small_sizes(goal: Goal, preferred: tuple[int, ...]) -> Iterator[Values]:
    """Values for the integers that set the lengths of sums and the arguments of functions."""
    formulas, within = formulas_of(goal), bounds_of(goal.given)
    sizes = [
        n for n in scalar_names(*formulas) if n.sort is Sort.INT and any(needs_whole(f, n) for f in formulas)
    ]
    options = {}
    for n in sizes:
        least = within.range(n).low
        start = int(least.unique_fmpz()) if 4 < least < 1e6 else 0
        options[n] = [number(start + k) for k in preferred]
    about_sizes = Goal(tuple(h for h in goal.given if h.free <= {*sizes}), TRUE)
    return (
        v for v in simple_points(sizes, 200, options) if not bounds_of(about_sizes.put(v).given).contradictory
    )


def rules_of(goal: Goal, names: Collection[Term], ops: Collection[Op]) -> dict[Term, Rule]:
    """The recurrences among the hypotheses, with equality in place of any other relation."""
    t = fresh("t", Sort.INT, names)
    options = [dict(_readings(h, t)) for h in goal.given if h.op is Op.ALL and h.args[0].op in ops]
    rules: dict[Term, Rule] = {}
    for readings in sorted(options, key=len):
        rules |= dict([(name, rule) for name, rule in readings.items() if name not in rules][:1])
    # A step may only look back, so a value at the same place gives way to its own step.
    for _ in range(len(rules)):
        for name, rule in rules.items():
            if present := [call for call in _ahead(rule, rules) if call.args[1] is t]:
                steps = {call: rules[call.args[0]].step for call in present}
                start = max(rule.start, *(rules[call.args[0]].start for call in present))
                early = [
                    equal(make(Op.APPLY, [name, place]), put(rule.step, {t: place}))
                    for place in map(number, range(rule.start, min(start, rule.start + _MOST_REACH)))
                ]
                rules[name] = Rule(rule.hypothesis, t, start, put(rule.step, steps), (*rule.early, *early))
    return {name: rule for name, rule in rules.items() if not _ahead(rule, rules)}


def _ahead(rule: Rule, rules: Mapping[Term, Rule]) -> list[Term]:
    """The values in its step that a rule gives, but not before."""
    calls = (call for call in parts(rule.step, ops=(Op.APPLY,)) if call.args[0] in rules)
    return [call for call in calls if (gap := minus(call.args[1], rule.t)).op is Op.NUM and gap.value >= 0]


def _readings(formula: Term, t: Term) -> Iterator[tuple[Term, Rule]]:
    """Each sequence whose latest value the hypothesis can be solved for; the likeliest first."""
    (body, k), low = opened(formula, frozenset([t])), formula.args[2]
    calls = [call for call in parts(body, ops=(Op.APPLY,)) if call.args[1].free == {k}]
    far = {call: put(call.args[1], {k: number(_FAR_TERM)}) for call in calls if len(call.args) == 2}
    if low.op is not Op.NUM or not far or any(p.op is not Op.NUM for p in far.values()):
        return
    counts = Counter(call.args[0] for call in subterms(body) if call.op is Op.APPLY)
    last = max(place.value for place in far.values())
    found = []
    for latest in (call for call in far if far[call].value == last):
        (slope, core, offset), linear = affine(latest.args[1]), coefficients(body.args[0], [latest])
        others = [c for c in parts(body, ops=(Op.APPLY,)) if c.args[0] is latest.args[0] and c is not latest]
        if not (core is k and slope > 0 and linear and latest in linear[0]):
            continue
        is_definition = body.op is Op.EQ and slope == 1 and not parts(linear[0][latest], ops=(Op.APPLY,))
        is_recurrence = counts[latest.args[0]] > 1
        if (is_definition or is_recurrence) and all(c in far and far[c] is not far[latest] for c in others):
            step = put(
                divide(negative(linear[1]), linear[0][latest]),
                {k: scaled(1 / slope, minus(t, number(offset)))},
            )
            rule = Rule(formula, t, ceil(slope * ceil(low.value) + offset), step)
            found.append(((not is_recurrence, linear[0][latest].size), latest.args[0], rule))
    yield from ((name, rule) for _, name, rule in sorted(found, key=lambda option: option[0]))


def seems_to_converge(series: Term) -> Term:
    """Whether a far term lies well below that of the divergent sum of 1/(k*log(k))."""
    far = number(_FAR_TERM)
    size = absolute(instance(series, add(series.args[2], far)))
    return at_least(HALF, mul(size, far, log(far)))


def truncated(term: Term) -> Term:
    """With a long finite sum for each series."""
    if term.op is Op.CONVERGES:
        return seems_to_converge(term.args[0]) if term.args[0].op is Op.SUM else TRUE
    if term.op not in BINDERS:
        return rebuild(term, list(map(truncated, term.args))) if term.args else term
    if term.args[3:] != (INFINITY,) or term.args[1].sort is not Sort.INT:
        return term
    (body, index), low = opened(term), term.args[2]
    return bind(term.op, body, index, low, add(low, number(_LONG_SUM)))


class Unrolled:
    """`goal` has a name from `table` for each function value, or the `tail` beyond the table if given.

    A sequence with a rule is computed from its first values.
    """

    def __init__(
        self,
        goal: Goal,
        sizes: Values,
        tail: Tail | None = None,
        *,
        with_table: bool = True,
        rules: Mapping[Term, Rule] | None = None,
    ) -> None:
        rules = {name: rule._replace(step=put(rule.step, sizes)) for name, rule in (rules or {}).items()}
        goal = goal.without(*(rule.hypothesis for rule in rules.values()))
        goal = goal.assuming(*(formula for rule in rules.values() for formula in rule.early)).put(sizes)
        formulas = formulas_of(goal)
        values = [atom for atom in subterms(*formulas, opaque=BINDERS) if atom.op is Op.APPLY]
        starts = [part.args[2] for part in subterms(*formulas) if INFINITY in part.args]
        places = [a.args[-1].value for a in values if a.args[-1].op is Op.NUM]
        self._last = max([*places, *(start.value + 1 for start in starts if start.op is Op.NUM)], default=0)
        self._tail, self._with_table, self._rules = tail, with_table, rules
        self._unfolded: dict[tuple[Term, ...], Term] = {}
        self._steps = [
            *range(int(min(_MOST_REACH, self._last)) + (3 if tail else 1)),
            *(_FAR if tail and not rules else ()),
        ]
        self.is_faithful = self._last <= _MOST_REACH
        self.table: dict[tuple[Term, ...], Term] = {}
        self.goal = Goal.of(map(self._numbers, goal.given), self._numbers(goal.show))

    def _numbers(self, term: Term) -> Term:
        if term.op is Op.CONVERGES:
            return self._numbers(truncated(term)) if self._tail else TRUE
        if is_scalar(term) or not term.args:
            return term
        if term.op in BINDERS and term.args[3:] == (INFINITY,):
            steps = range(_SERIES_TERMS) if term.op is Op.SUM else self._steps
            pieces = (self._numbers(instance(term, add(term.args[2], number(step)))) for step in steps)
            return add(*pieces) if term.op is Op.SUM else both(*pieces)
        if term.op in BINDERS:
            body, index = opened(term)
            self.is_faithful = False
            return bind(term.op, self._numbers(body), index, *term.args[2:])
        args = list(map(self._numbers, term.args))
        if term.op is not Op.APPLY:
            return rebuild(term, args)
        rule = self._rules.get(args[0])
        if rule and args[1].op is Op.NUM and args[1].sort is Sort.INT and args[1].value >= rule.start:
            require(args[1].value < rule.start + 2 * _MOST_REACH, "too far along the recurrence")
            if tuple(args) not in self._unfolded:
                self._unfolded[tuple(args)] = self._numbers(put(rule.step, {rule.t: args[1]}))
            return self._unfolded[tuple(args)]
        beyond = not self._with_table or (args[-1].op is Op.NUM and args[-1].value > self._last)
        if self._tail and beyond and not rule:
            return self._tail(args[0], args[-1])
        return self.table.setdefault(tuple(args), variable(f"value#{len(self.table):02}", term.kind))
