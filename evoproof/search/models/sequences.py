"""Counterexamples and examples with unknown functions.

At small sizes, a function is a table of unknown values followed by a simple formula with unknown constants,
and the search for numbers fills them in.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from evoproof.kernel.algebra import floor
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal, put
from evoproof.language import parse_term
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ZERO, Term, ordered, subterms, variable
from evoproof.language.types import INT
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.shapes import SCALARS, formulas_of
from evoproof.search.models.numbers import Hunt
from evoproof.search.sampling.points import Values
from evoproof.search.sampling.unrolling import Rule, Unrolled, rules_of, small_sizes

# What a function is beyond its table, and whether there is a table. c and d are unknown constants.
_SHAPES = [
    ("c", False),
    ("0", True),
    ("c + d*t", False),
    ("c", True),
    ("c/2^t", False),
    ("c*2^t + d", False),
    ("c/(1 + abs(t))", False),
    ("c/max(1, t)", False),
    ("c*t^2 + d", False),
    ("c/2^t", True),
    ("c*t + d", True),
    ("c*(1 + abs(d))^(-t)", False),
    ("c*(1 + abs(d))^t", False),
    ("c*(-1)^floor(t)", False),
    ("c*t*log2(1 + abs(t))", False),
]
_SIZES = (1, 2, 0, 3, 4, 6, 10, 16)
_LENGTHS = (3, 5, 8)
_EFFORT_OF_A_RUN = 60_000
_ARGUMENTS = "tsruvw"


class Table(NamedTuple):
    """Its values at some places, a formula in `arguments` for the rest, perhaps a rule."""

    arguments: list[Term]
    values: dict[tuple[Term, ...], Term]
    otherwise: Term
    rule: Rule | None = None


Found = dict[Term, Term | Table]


def sequence_points(goal: Goal, names: list[Term], effort: Effort, depth: int) -> Iterator[Found]:
    """Candidate values for `names`, which are numbers and functions, at which the goal fails."""
    unbounded = INFINITY in subterms(*formulas_of(goal))
    shapes = _SHAPES[: (2, 6, len(_SHAPES))[depth]] if unbounded else _SHAPES[:2]
    options: list[tuple[str, bool, dict[Term, Rule]]] = [(*shape, {}) for shape in shapes]
    # Few formulas solve an equation, so there the recurrence itself comes early.
    endless = goal.without(*(h for h in goal.given if INFINITY not in h.args))
    exact, any_kind = rules_of(endless, names, [Op.EQ]), rules_of(endless, names, [Op.EQ, Op.GE])
    if exact:
        options.insert(1, ("c", True, exact))
    if depth > 0 and any_kind != exact:
        options.append(("c", True, any_kind))
    # A recurrence leaves few unknowns, so it is cheap to follow, and may take some steps to go wrong.
    for fixed in islice(small_sizes(goal, _LENGTHS), len(_LENGTHS)) if exact and depth == 1 else ():
        with suppress(ProofError, RecursionError), effort.at_most(_EFFORT_OF_A_RUN):
            yield from _Template(goal, names, fixed, "c", False, exact).points(effort, 0)
    for fixed in islice(small_sizes(goal, _SIZES), (2, 4, 7)[depth] + (0 if unbounded else 3 * depth)):
        for shape, with_table, used in options:
            with suppress(ProofError, RecursionError):
                effort.spend(60 * sum(formula.size for formula in formulas_of(goal)))
                yield from _Template(goal, names, fixed, shape, with_table, used).points(effort, depth)


class _Template:
    def __init__(
        self,
        goal: Goal,
        names: list[Term],
        fixed: Values,
        shape: str,
        with_table: bool,
        rules: dict[Term, Rule],
    ) -> None:
        self.names, self.shape, self.rules = names, normal(parse_term(shape)), rules
        self.arities = {a.args[0]: len(a.args) - 1 for a in subterms(*formulas_of(goal)) if a.op is Op.APPLY}
        unrolled = Unrolled(goal, fixed, self._formula, with_table=with_table, rules=rules)
        self.fixed, self.goal, self.table = fixed, unrolled.goal, unrolled.table

    def _formula(self, function: Term, argument: Term) -> Term:
        constants = {variable(c): variable(f"{function.value}#{c}") for c in "cd"}
        formula = put(self.shape, {**constants, variable("t"): argument})
        return floor(formula) if function.kind.result is INT else formula

    def points(self, effort: Effort, depth: int) -> Iterator[Found]:
        unknowns = ordered(
            self.goal.free
            | {n for n in self.names if n.sort in SCALARS and n not in self.fixed}
            | {*self.table.values()}
        )
        if len(unknowns) > 30 or bounds_of(self.goal.given).shows(self.goal.show):
            return
        hunt = Hunt(self.goal, unknowns, effort)
        for values in islice(hunt.found(0) if depth == 0 else hunt.briefly(descend=depth > 1), 1):
            yield {name: self._value(name, {**self.fixed, **values}) for name in self.names}

    def _value(self, name: Term, values: Values) -> Term | Table:
        if name.sort in SCALARS:
            return values[name]
        rule, t = self.rules.get(name), variable("t")
        count = self.arities.get(name, len(name.kind.parameters) or 1)
        formula = put(self._formula(name, t), values)
        formula = put(formula, dict.fromkeys(formula.free - {t}, ZERO))
        table = {
            tuple(put(argument, values) for argument in key[1:]): values[value]
            for key, value in self.table.items()
            if key[0] is name and (rule or put(formula, {t: put(key[-1], values)}) is not values[value])
        }
        if rule:
            return Table([rule.t], table, ZERO, rule)
        return Table([variable(argument) for argument in reversed(_ARGUMENTS[:count])], table, formula)
