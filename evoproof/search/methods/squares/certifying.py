"""Sums of squares: try the exact certificates, then the numerical ones, and reduce other goals to those."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, permutations
from typing import NamedTuple

from evoproof.kernel.algebra import add, mul, primitive, scaled
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import INEQUALITIES, at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.numeric import NoValue
from evoproof.kernel.rings import Polynomial
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, Term
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_root, parts, transcendental
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.squares.centre import Centre
from evoproof.search.methods.squares.cones import Cones
from evoproof.search.methods.squares.orthant import Orthant
from evoproof.search.methods.squares.products import Products
from evoproof.search.methods.squares.roots import estimates, radicals, raised_sides
from evoproof.search.methods.squares.system import Reduced, System, by_degree, certified

_MOST_REDUCTIONS = 3
_SMALL_GOAL = 25
Method = Callable[[System, Reduced], Iterator[Plan]]


class Level(NamedTuple):
    """The effort allowed for writing a certificate, and for one numerical solution."""

    writing: int
    solving: int


EXACT, SMALL, LARGE = Level(400_000, 0), Level(1_200_000, 120_000), Level(2_000_000, 700_000)


def certify(oracle: Oracle, goal: Goal, *, level: Level, names: range) -> Proposals:
    """For algebraic goals with this many names; Z3 is quick with one, and often with two."""
    if level is not LARGE and parts(goal.show, ops=(Op.ABS,)):
        return
    if goal.show.op in INEQUALITIES and len(goal.show.free) in names and not transcendental(goal.show):
        _Prover(oracle, level).proves(goal, _MOST_REDUCTIONS)
    yield from ()


class _Prover:
    def __init__(self, oracle: Oracle, level: Level) -> None:
        self.oracle, self.level = oracle, level

    def proves(self, goal: Goal, depth: int) -> bool:
        """`depth` bounds how many reductions may still follow one another."""
        oracle = self.oracle
        if oracle.is_evident(goal):
            return True
        if depth < 0 or goal.show.op not in INEQUALITIES:
            return oracle.proves(goal)
        if depth < _MOST_REDUCTIONS and goal.show.size < _SMALL_GOAL and oracle.proves(goal):
            return True
        if not oracle.is_false(goal):
            with suppress(ProofError, NoValue):
                for plan in self._plans(goal, depth):
                    if all(self.proves(hole, depth - 1) for hole in reversed(list(plan.holes()))):
                        return oracle.settles(plan)
        return depth < _MOST_REDUCTIONS and goal.show.size < 4 * _SMALL_GOAL and oracle.proves(goal)

    def _plans(self, goal: Goal, depth: int) -> Iterator[Plan]:
        roots = _compound_roots(goal)
        if roots and depth > 0:
            yield from raised_sides(self.oracle, goal, radicals(self.oracle, goal))
            plan = Plan(goal)
            if not _compound_roots(simplified(self.oracle, plan, apart=True).goal):
                yield plan
        system = None
        with suppress(ProofError):
            system = System(self.oracle, goal, partial(self.proves, depth=min(depth - 1, 0)))
            # Where a name has no sign, squares are more natural than a cone for each sign.
            if not system.is_signed:
                yield from self._once(self._by_products, system, system.target)
            for reduced in chain([system.target], system.without_equations()):
                yield from self._once(self._in_cones, system, reduced)
        if depth > 1 and len([part for part in parts(goal.show) if is_root(part) and part.free]) > 1:
            with suppress(ProofError, NoValue):
                yield from self._by_estimates(goal)
        if system is not None and depth > 0:
            yield from self._two_degrees(system)
        if system is not None:
            yield from self._once(self._by_products, system, system.target)

    def _once(self, method: Method, system: System, reduced: Reduced) -> Iterator[Plan]:
        """The search meets one polynomial in many guises; a method that failed on it is not run again."""
        polynomial = reduced.polynomial / (abs(reduced.polynomial.leading_coefficient()) or 1)
        key = method.__name__, self.level, system.goal.given, tuple(system.ring.atoms), str(polynomial)
        if key not in self.oracle.dead_ends:
            with suppress(ProofError):
                yield from method(system, reduced)
            self.oracle.dead_ends.add(key)

    def _in_cones(self, system: System, reduced: Reduced) -> Iterator[Plan]:
        if not (self.level.solving or system.is_signed):
            return
        plain, polynomial, _ = system.stripped(Reduced(ONE, reduced.polynomial))
        cones = Cones(system, polynomial, Orthant(self.oracle.effort, *self.level))
        if cones.found:
            plan, rest = Plan(system.goal), mul(plain, system.term(polynomial))
            onward = system.rewritten(plan, reduced.multiplier, rest, reduced.gap)
            if not self.oracle.is_evident(onward.goal):
                cones.write(onward, scaled(1 / primitive(rest)[0], plain))
            yield plan

    def _by_products(self, system: System, reduced: Reduced) -> Iterator[Plan]:
        if not self.level.solving or reduced.polynomial.is_constant():
            return
        for pieces in Products(system, reduced.polynomial).certificates(self.level.solving):
            plan = Plan(system.goal)
            certified(plan, reduced.multiplier, pieces)
            system.justify(plan)
            yield plan

    def _two_degrees(self, system: System) -> Iterator[Plan]:
        """If a hypothesis fixes only the k-th power of the scale, raise both sides to that power."""
        multiplier, polynomial, _ = system.target
        for known in system.equations + system.inequalities:
            degrees = list(by_degree(known.polynomial))
            step = degrees[-1] - degrees[0]
            if len(degrees) != 2 or not 2 <= step <= 40 / max(1, int(polynomial.total_degree())):
                continue
            classes: dict[int, Polynomial] = {}
            for degree, part in by_degree(polynomial).items():
                classes[degree % step] = classes.get(degree % step, 0) + part
            for left, right in permutations(map(system.term, classes.values())) if len(classes) == 2 else ():
                if self.oracle.seen_signs(system.goal, left) == {1}:
                    plan, unit = Plan(system.goal), 1 / primitive(add(left, right))[0]
                    onward = system.rewritten(plan, multiplier, add(left, right))
                    sides = scaled(unit, left), scaled(-unit, right)
                    if 1 in self.oracle.seen_signs(system.goal, right):
                        onward.apply("cases", at_least(right))
                        onward = onward.premises[2]
                    onward.apply("raise_sides", *sides, step)
                    yield plan

    def _by_estimates(self, goal: Goal) -> Iterator[Plan]:
        for estimate in estimates(radicals(self.oracle, goal), Centre(self.oracle, goal)):
            self.oracle.effort.spend(4 * estimate.left.size)
            if self.proves(goal.then(compare(goal.show.op, estimate.left)), 1):
                yield estimate.plan(goal)


def _compound_roots(goal: Goal) -> list[Term]:
    return [part for part in parts(goal.show) if is_root(part) and part.args[0].op is not Op.VAR]
