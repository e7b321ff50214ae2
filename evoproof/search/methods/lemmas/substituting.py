"""A goal and its instances as they read once the equations among them have been substituted."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from evoproof.kernel.algebra import scaled
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, tighten
from evoproof.kernel.linearity import Lineariser
from evoproof.kernel.normal import put, surely
from evoproof.language.operators import Op
from evoproof.language.terms import Term, subterms
from evoproof.search.engine.lemmas import shapes_in
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import (
    is_scalar,
    parts,
)
from evoproof.search.methods.base import recording
from evoproof.search.methods.lemmas.gathering import (
    Gathering,
    Instance,
    bare,
    citing,
    distinct_parts,
    indices_in,
    squared,
    taking,
)
from evoproof.search.methods.lemmas.rewriting import (
    AVERAGES,
    Solved,
    has_averages,
    is_equation,
    linearised,
    rewritten,
    solve,
)
from evoproof.search.methods.reductions import dropping, is_opaque

_MOST_FORMULAS = 60
_LARGEST = 500


class Form(NamedTuple):
    """An instance as it reads after the substitutions whose places are in `after`."""

    formula: Term
    source: Instance
    after: frozenset[int] = frozenset()


class Chain:
    """`moves` are the substitutions in order, each with its equation; None is for making things linear."""

    def __init__(self, gathering: Gathering, *, eager: bool) -> None:
        self.gathering, self.oracle, self.goal = gathering, gathering.oracle, gathering.goal
        self.moves: list[tuple[Solved, Form] | None] = []
        self._eager, self._spent = eager, set[Term]()
        self._lineariser = Lineariser(recording(self.oracle, self.goal)[0], self.goal.free)
        self.shown = Instance(bare(self.goal.show))
        self._forms: dict[Term, tuple[int, Term, frozenset[int]]] = {}
        self.passed_over = False
        self.is_focused = True  # on the indices that the target mentions

    def form(self, source: Instance) -> Form:
        done, formula, after = self._forms.get(source.formula, (0, source.formula, frozenset()))
        for place, move in enumerate(self.moves[done:], done):
            if move is None:
                changed = self._lineariser.visit(formula) if has_averages(formula) else formula
            else:
                changed = (
                    put(formula, {move[0].old: move[0].new}) if move[0].old.free <= formula.free else formula
                )
            if changed is not formula:
                self.oracle.effort.spend(6 * distinct_parts(changed))
                after |= {place} if move is None else {place, *move[1].after}
                formula = changed
            if distinct_parts(formula) > _LARGEST:
                raise ProofError("a formula has grown too large")
        self._forms[source.formula] = len(self.moves), formula, after
        return Form(formula, source, after)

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

    def comparisons(self) -> list[Form]:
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
        if target.op is not Op.EQ:
            sources += [square for each in sources for square in squared(each)]
        forms: dict[Term, Form] = {}
        for each in (each for each in sources if target.random or not each.formula.random):
            with suppress(ProofError):
                form = self.form(each)
                if form.formula.op in allowed:
                    forms.setdefault(form.formula, form)
        atoms = {*parts(target)}
        if self.is_focused:
            stated = indices_in(target, *(f.formula for f in forms.values() if not f.source.steps))
            forms = {formula: form for formula, form in forms.items() if indices_in(formula) <= stated}
        return sorted(
            forms.values(), key=lambda form: sum(is_opaque(a) and a not in atoms for a in parts(form.formula))
        )[:_MOST_FORMULAS]

    def start(self, used: Sequence[Form], *, keeping: bool = False) -> tuple[Plan, Plan]:
        """A plan for the target with these as its only hypotheses beyond numbers, and its last hole."""
        needed = sorted(self.form(self.shown).after.union(*(form.after for form in used)))
        moves = [self.moves[place] for place in needed]
        plan = Plan(self.goal)
        sources = [*(move[1].source for move in moves if move), *(form.source for form in used)]
        onward = taking(plan, sources)
        kept = {tighten(surely(each.formula)) for each in sources}
        onward = dropping(
            onward, [h for h in onward.goal.given if not (keeping or h in kept or is_background(h))]
        )
        for move in moves:
            onward = linearised(self.oracle, onward) if move is None else rewritten(onward, move[0])
        return plan, onward


def is_background(formula: Term) -> bool:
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
