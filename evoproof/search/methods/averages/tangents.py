"""Find one pointwise inequality whose average proves the goal.

The goal is replaced by its tangent in the expectations, which alone gives Jensen's and Hölder's inequalities.
Multiples of the other bodies are then chosen so that the inequality is tight at the natural points: the mean,
the ends of the range, the thresholds of events. That gives Chernoff's method and Hoeffding's chord.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from evoproof.kernel.algebra import (
    add,
    affine,
    expand,
    minus,
    mul,
    negative,
    primitive,
    scaled,
    split,
    summands,
)
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import expectation, put
from evoproof.kernel.rings import is_zero
from evoproof.kernel.rules.expectations import at_outcome, outcome_names
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, number
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.factoring import compact, factored
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts, scalar_names, transcendental
from evoproof.search.forms.solving import zeros
from evoproof.search.methods.averages.expectations import (
    all_to_numbers,
    in_numbers,
    means,
    polynomial,
    sure,
    to_numbers,
)
from evoproof.search.methods.averages.moments import Moments, branches
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.numbers.calculus import between_ends
from evoproof.search.methods.reductions import (
    adding_up,
    mentions_randomness,
    names_for,
    where_defined,
)

if TYPE_CHECKING:
    from evoproof.search.engine.oracle import Oracle
    from evoproof.search.sampling.multipliers import Parameters

_PIECEWISE = (Op.INDICATOR, Op.ABS, Op.MAX, Op.MIN)
_OFFSETS = (1e-9, 1e-3, 0.03, 0.2, 0.5, 1, 2, 5, 20, 300, 1e5)
_MOST_FREE = 4
_MOST_POINTS = 12
_MOST_PLANS = 3
_NEXT_PLAN = 2.0  # the extra cost of each further solution


def _tame(array: Any) -> Any:
    import numpy as np

    return np.where(np.abs(array) < 1e50, array, 0)


class _Outcomes:
    """Natural values for the random names, and a floating-point grid around them for each sample."""

    def __init__(
        self, parameters: Parameters, bodies: dict[Term, Term], limits: list[Term], xs: list[Term]
    ) -> None:
        import numpy as np

        from evoproof.search.sampling.multipliers import floats

        self.parameters = parameters
        tests = [case for part in parts(*bodies.values(), ops=_PIECEWISE) for case, _ in branches(part)]
        edges = [f.args[0] for f in parts(*limits, *tests, ops=COMPARISONS)]
        edges = [
            put(f, own) for f in edges for size in parts(f, ops=(Op.ABS,))[-1:] for _, own in branches(size)
        ] + edges
        centres = [minus(body, name) for name, body in bodies.items() if not parts(body, ops=_PIECEWISE)]
        self.places: dict[Term, list[Term]] = {}
        self.grid: dict[Term, Any] = {}
        draw = np.random.default_rng(0)
        for x in xs:
            diagonal = [put(term, dict.fromkeys(xs, x)) for term in centres if len(term.free & {*xs}) > 1]
            found = (
                place for term in (*diagonal, *centres, *edges) if x in term.free for place in zeros(term, x)
            )
            self.places[x] = [p for p in dict.fromkeys([*found, ZERO, ONE]) if p.free.isdisjoint(xs)]
            middles = _tame(parameters.table(self.places[x])[:, 0])
            steps = np.array([0, *_OFFSETS, *(-step for step in _OFFSETS)])
            around = middles[:, :, None] + steps * (np.abs(middles[:, :, None]) + 0.1)
            ends = np.sort(middles, axis=1)
            between = ends[:, :-1, None] + np.diff(ends)[:, :, None] * np.linspace(0.1, 0.9, 5)
            line = np.hstack([part.reshape(parameters.count, -1) for part in (around, between)])
            self.grid[x] = line[:, draw.integers(line.shape[1], size=2500)] if xs[1:] else line
        known = {**parameters.names, **self.grid}
        allowed = np.ones(self.grid[xs[0]].shape, dtype=bool)
        for formula in limits:
            allowed &= floats(formula, known)
        self.allowed = allowed

    def touching(self, row: list[Term]) -> Iterator[tuple[Term, ...]]:
        """That the combination is 0, or flat, just to one side of a natural point."""
        xs = list(self.places)
        for values in islice(product(*self.places.values()), _MOST_POINTS):
            point = dict(zip(xs, values, strict=True))
            for smooth in dict.fromkeys(self._near(row, point, side) for side in (1, -1)):
                yield tuple(put(term, point) for term in smooth)
                for x in xs:
                    with suppress(ProofError):
                        slopes = [derivative(term, x) for term in smooth]
                        yield tuple(put(slope, point) for slope in slopes)
                        if point[x] is ZERO or (len(xs) == 1 and point[x].op is Op.VAR):
                            yield tuple(put(derivative(slope, x), point) for slope in slopes)

    def _near(self, row: list[Term], point: dict[Term, Term], side: int) -> tuple[Term, ...]:
        """The terms with each piecewise part replaced by the branch that it always takes there."""
        chosen: dict[Term, Term] = {}
        places = {x: _tame(self.parameters.table([place])[:, :, 0]) for x, place in point.items()}
        beside = {x: place + side * 1e-9 * (abs(place) + 1e-3) for x, place in places.items()}
        for part in parts(*row, ops=_PIECEWISE):
            for case, own in branches(part) if not part.free.isdisjoint(point) else ():
                if self.parameters.table([case], beside).mean() > 0.8:
                    chosen[part] = put(own[part], chosen)
        return tuple(put(term, chosen) for term in row)


class _Search:
    """`scalar` is the goal with `names` for its expectations, and with the plain facts about them."""

    def __init__(self, oracle: Oracle, goal: Goal) -> None:
        self.oracle, self.goal = oracle, goal
        self.known = known = Moments(oracle, goal, split_cells=False)
        self.facts = [*known.linear, *(g[0] for g in known.holder if not g[1:])] if known.collect() else []
        last = known.start(self.facts)[1]
        self.names = names = names_for(goal, means(*formulas_of(last.goal)), "m")
        self.scalar = to_numbers(last, names).goal
        self.bodies = {names[atom]: put(atom.args[0], names) for atom in means(*formulas_of(goal))}
        self.f = put(goal.show.args[0], names)
        self.slopes = {mean: derivative(self.f, mean) for mean in self.bodies}

    def _fixed(self) -> dict[Term, Term]:
        """The expectations that the hypotheses give a constant value."""
        equations = [affine(h.args[0]) for h in self.scalar.given if h.op is Op.EQ]
        return {core: number(-offset / slope) for slope, core, offset in equations if core in self.bodies}

    def hardest_first(self) -> list[Term]:
        """The expectations in the conclusion, by how much their bodies call for a bound."""
        shown = [mean for mean, slope in self.slopes.items() if slope is not ZERO]
        awkward = {
            mean: len(parts(self.bodies[mean], ops=(*_PIECEWISE, Op.EXP, Op.LOG, Op.APPLY))) for mean in shown
        }
        return sorted(shown, key=lambda mean: (-awkward[mean], -self.bodies[mean].size))

    def corrections(
        self, target: Term, free: list[Term], margin: Callable[[Parameters, Any], Any]
    ) -> Iterator[list[Term]]:
        """Multiples of 1 and of b - E[b], for E[b] in `free`, that leave `target` never negative.

        `margin` takes the multiples of 1 to what must not be negative for the goal to follow.
        """
        import numpy as np

        from evoproof.search.sampling.multipliers import Parameters, multipliers, not_negative

        scalar, outcome = (
            self.scalar,
            outcome_names(self.goal.then(at_least(add(*self.names.values()))).assuming(self.goal.show)),
        )
        random_row = [target, ONE, *(minus(self.bodies[mean], mean) for mean in free)]
        row = [at_outcome(term, outcome) for term in random_row]
        xs = [x for x in outcome.values() if any(x in term.free for term in row)]
        limits = [at_outcome(put(formula, self.names), outcome) for formula in sure(self.goal)]
        limits = [formula for formula in limits if formula.free & {*outcome.values()} <= {*xs}]
        others = [name for name in scalar_names(*row, *limits, *formulas_of(scalar)) if name not in xs]
        samples = self.oracle.samples(scalar, *others)
        if samples is None or not xs or not all(map(is_scalar, (*row, *limits, self.f))):
            return
        if not (parameters := Parameters(samples, others)).count:
            return
        bodies = {mean: at_outcome(body, outcome) for mean, body in self.bodies.items() if mean in others}
        outcomes = _Outcomes(parameters, bodies, limits, xs)
        table = np.where(outcomes.allowed[:, :, None], parameters.table(row, outcomes.grid), np.nan)
        expanded = list(map(polynomial, random_row))
        monomials = dict.fromkeys(monomial for weights in expanded for monomial in weights)
        wishes = [*outcomes.touching(row), *(tuple(w.get(m, ZERO) for w in expanded) for m in monomials)]
        wishes = sorted(filter(lambda wish: all(map(is_scalar, wish)), dict.fromkeys(wishes)), key=_size)
        wishes.append((ZERO, ONE, *[ZERO] * len(free)))
        self.oracle.effort.spend(3000 + 20 * sum(map(_size, wishes)))
        sizes = np.nan_to_num(np.abs(parameters.table([ONE, *summands(self.f)])), posinf=0).max(axis=(1, 2))

        def test(sample: int, weights: Any) -> Any:
            works = ~(margin(parameters.only(sample), weights[None, :, 0]).ravel() < -1e-9 * sizes[sample])
            for rows in (table[sample, ::9], table[sample]):
                works[works] = not_negative(rows, weights[works], sizes[sample])
            return works

        yield from islice(multipliers(self.oracle.effort, parameters, wishes, test, always=[0]), _MOST_PLANS)

    def plan(self, weights: dict[Term, Term], mean: Term, *, is_tangent: bool, guided: bool = False) -> Plan:
        """Average the pointwise inequality with these weights whose average is `mean`.

        A tangent is subtracted from the goal; any other average becomes one more hypothesis.
        """
        back = {name: atom for atom, name in self.names.items()}
        constant = minus(mean, add(*map(mul, weights, weights.values())))
        pairs = [*((weight, back[name].args[0]) for name, weight in weights.items()), (constant, ONE)]
        weighted = [(put(_tidied(put(weight, self._fixed())), back), body) for weight, body in pairs]
        weighted = [(weight, body) for weight, body in weighted if weight is not ZERO]
        plan, onward = self.known.start(self.facts)
        main = where_defined(
            onward, [w for w, _ in weighted], lambda c: self.oracle.holds(self.scalar, put(c, self.names))
        )
        last = main.apply("average", tuple(weighted), Op.GE)
        if is_tangent:
            fact = add(*(mul(weight, expectation(body)) for weight, body in weighted))
            rest = put(minus(self.goal.show.args[0], fact), self.names)
            rest = ZERO if is_zero(rest) else compact(rest) if transcendental(rest) else _tidied(rest)
            last = adding_up(last, fact, [], put(rest, back))
            if guided and last.goal.show.op in INEQUALITIES and not self.oracle.is_evident(last.goal):
                self._in_logarithms(in_numbers(self.oracle, last), rest)
        all_to_numbers(self.oracle, main)
        for leaf in list(main.premises[1].leaves()) if guided else ():
            self._as_chord(leaf)
        for leaf in list(plan.leaves()):
            # A case in which a weight is undefined keeps the conclusion, and is proved afresh.
            if leaf.goal.show is not self.goal.show:
                all_to_numbers(self.oracle, leaf, brief=True)
        return plan

    def _as_chord(self, leaf: Plan) -> None:
        """A convex function lies below its chord; the tactics for numbers would try much else first."""
        onward = plan = Plan(leaf.goal)
        for formula in leaf.goal.given:
            for _, own in (branch for size in parts(formula, ops=(Op.ABS,)) for branch in branches(size)):
                if self.oracle.holds(onward.goal, put(formula, own)):
                    onward = onward.apply("cut", put(formula, own))
        for extra, chord in between_ends(self.oracle, onward.goal, rule="concave"):
            if extra <= 0 and not any(map(self.oracle.is_false, chord.holes())):
                onward.step, onward.premises = chord.step, chord.premises
                leaf.step, leaf.premises = plan.step, plan.premises
                return

    def _in_logarithms(self, leaf: Plan, rest: Term) -> None:
        """A moment generating function is compared with an exponential by their logarithms."""
        bounds = [part for part in summands(self.f) if part.free.isdisjoint(self.bodies)]
        if len(bounds) == 1 and split(bounds[0])[1].op is Op.EXP and split(bounds[0])[0] > 0:
            left = scaled(1 / primitive(rest)[0], bounds[0])
            right = minus(left, leaf.goal.show.args[0])
            if right.op is Op.ADD and self.oracle.holds(leaf.goal, positive(right)):
                simplified(self.oracle, leaf.apply("take_logs", left, right), apart=True)

    def by_tangent(self) -> Iterator[Plan]:
        tangent = add(self.f, *(mul(slope, minus(self.bodies[m], m)) for m, slope in self.slopes.items()))
        free = [mean for mean in self.bodies if mean not in self.hardest_first()[:1]][:_MOST_FREE]
        for rest, *more in self.corrections(tangent, free, lambda _, constants: constants):
            weights = self.slopes | {m: minus(self.slopes[m], w) for m, w in zip(free, more, strict=True)}
            if any(not is_zero(weight) for weight in weights.values()):
                for guided in (
                    (True, False) if self.bodies[self.hardest_first()[0]].op is Op.EXP else (False,)
                ):
                    yield self.plan(weights, minus(self.f, rest), is_tangent=True, guided=guided)

    def by_bound(self, mean: Term) -> Iterator[Plan]:
        """Bound one expectation by the others, so that the goal holds with the bound in its place."""
        signs = self.oracle.seen_signs(self.scalar, self.slopes[mean])
        free = [other for other in self.bodies if other is not mean][:_MOST_FREE]
        for side in signs if len(signs) == 1 else ():

            def margin(parameters: Parameters, constants: Any, side: int = side) -> Any:
                return parameters.table([self.f], {mean: side * constants})

            for bound, *more in self.corrections(scaled(side, self.bodies[mean]), free, margin):
                weights = {mean: number(side)} | {m: negative(w) for m, w in zip(free, more, strict=True)}
                yield self.plan(weights, minus(scaled(side, mean), bound), is_tangent=False)


def _tidied(term: Term) -> Term:
    """Exponentials are kept apart, as the tactics for numbers like them; the rest is factored."""
    plain = expand(factored(term))
    return compact(plain) if transcendental(plain) else min(plain, factored(term), key=lambda form: form.size)


def _size(terms: Iterable[Term]) -> int:
    return sum(term.size for term in terms)


def tangents(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op in INEQUALITIES and mentions_randomness(goal.show):
        yield from (
            (_NEXT_PLAN * place, plan) for place, plan in enumerate(_Search(oracle, goal).by_tangent())
        )


def bounds(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op in INEQUALITIES and mentions_randomness(goal.show):
        search = _Search(oracle, goal)
        for mean in search.hardest_first()[:2]:
            if mean in search.slopes[mean].free:
                yield from ((_NEXT_PLAN * place, plan) for place, plan in enumerate(search.by_bound(mean)))
