"""Points for claims of calculus: plain functions, for which integrals and limits have closed forms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any

from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import both, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.structures import Structure
from evoproof.kernel.witnesses import called
from evoproof.language import Claim, parse_term
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, ONE, TRUE, Term, ordered, subterms, variable
from evoproof.language.types import INT, REAL, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.display import written
from evoproof.search.forms.shapes import formulas_of, is_scalar
from evoproof.search.methods.calculus.guessing import about_numbers, closed, has_calculus
from evoproof.search.models.grids import on_a_grid
from evoproof.search.models.numbers import Hunt

_FUNCTIONS = ("1", "t", "1 - t", "t^2", "-1", "exp(-t)", "sin(t)", "exp(t)")
_MOST_CHOICES = (3, 12, 40)
_EFFORT_OF_A_CHOICE = 60_000


def is_about_calculus(claim: Claim, goal: Goal) -> bool:
    """Whether it has integrals or the like, and only numbers and real functions of one number."""

    def is_plain(name: Term) -> bool:
        is_function = name.type.result is REAL and not name.random and len(name.kind.parameters) < 2
        return name.type in (REAL, INT) or (is_function and {*name.kind.parameters} <= {REAL, INT})

    calls = (term for term in subterms(*formulas_of(goal)) if term.op is Op.APPLY)
    return (
        any(map(has_calculus, formulas_of(goal)))
        and all(map(is_plain, claim.names))
        and all(len(call.args) == 2 for call in calls)
    )


class ClosedForms:
    """Looks for values at which `goal`, a goal of `claim`, seems to fail."""

    def __init__(self, oracle: Oracle, claim: Claim, goal: Goal) -> None:
        self.oracle, self.goal = oracle, goal
        self._functions = [name for name in claim.names if name.sort is Sort.FUNCTION]
        self._numbers = [name for name in claim.names if name.sort is not Sort.FUNCTION]
        self._goals: dict[tuple[str, ...], tuple[Goal, bool]] = {}
        self._offered: list[dict[str, Any]] = []

    def found(self, depth: int) -> Iterator[dict[str, Any]]:
        choices = islice(product(_FUNCTIONS, repeat=len(self._functions)), 600)
        for chosen in sorted(choices, key=lambda chosen: sum(map(_FUNCTIONS.index, chosen)))[
            : _MOST_CHOICES[depth]
        ]:
            points = []
            with suppress(ProofError), self.oracle.effort.at_most(_EFFORT_OF_A_CHOICE * (1 + depth)):
                if chosen not in self._goals:
                    self._goals[chosen] = self._with_functions(chosen)
                goal, is_whole = self._goals[chosen]
                if FALSE not in goal.given and goal.show is not TRUE and (is_whole or depth):
                    hunt = Hunt(goal, ordered({*self._numbers, *goal.free}), self.oracle.effort)
                    points = list(islice(hunt.found(min(depth, 1) if not self._functions else 0), 1))
            for values in points:
                point: dict[str, Any] = {name.value: written(values[name]) for name in self._numbers}
                for name, formula in zip(self._functions, chosen, strict=True):
                    point[name.value] = {"arguments": ["t"], "values": {}, "otherwise": formula}
                if point not in self._offered:
                    self._offered.append(point)
                    yield point

    def _with_functions(self, chosen: tuple[str, ...]) -> tuple[Goal, bool]:
        """A goal about numbers, and whether all that the conclusion compares has a closed form.

        If not, it may well diverge, so any point that the hypotheses admit is worth a try.
        """
        structure = Structure({}, [ONE])
        for name, formula in zip(self._functions, chosen, strict=True):
            structure.values[name] = [partial(called, REAL, [variable("t")], (normal(parse_term(formula)),))]
        goal = Goal.of(map(structure.at, self.goal.given), structure.at(self.goal.show))
        plain = about_numbers(goal)
        given = on_a_grid(Goal.of((closed(self.oracle, plain, h) for h in goal.given), FALSE)).given
        shown = [closed(self.oracle, plain, part) for part in conjuncts(goal.show)]
        is_whole = not any(has_calculus(part) for part in shown if part.op is not Op.EVERY)
        show = both(*filter(is_scalar, shown)) if is_whole else FALSE
        return Goal.of(filter(is_scalar, given), show), is_whole
