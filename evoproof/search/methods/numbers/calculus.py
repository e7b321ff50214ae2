"""Tactics that follow an inequality along one name: slopes, concavity and stationary points."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, product

from evoproof.kernel.algebra import add, floor, minus, mul, negative, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.calculus import derivative
from evoproof.kernel.definedness import domain
from evoproof.kernel.formulas import INEQUALITIES, at_least, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.rings import factorise
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, INFINITY, ONE, ZERO, Term
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import DISCRETE, difficulty, parts, scalar_names, transcendental
from evoproof.search.forms.solving import Bound, zeros
from evoproof.search.methods.base import Proposals, is_open
from evoproof.search.methods.numbers.integers import first_values
from evoproof.search.methods.numbers.paths import Path, all_bounds, ends, follow, paths, shaped
from evoproof.search.sampling.landscape import places_to_split


def along_slopes(oracle: Oracle, goal: Goal, *, divided: bool) -> Proposals:
    for path in paths(oracle, goal, divided=divided):
        signs = oracle.seen_signs(goal, path.slope)
        sampled = oracle.samples(goal, path.slope) is not None
        if len(signs) < 2 or not sampled or path.x.sort is Sort.INT:
            # The last step of an integer may leave its range, so only the plan's own samples can tell.
            yield from _monotone(oracle, path, sorted(signs or {1, -1}))
        if len(signs) == 2 and sampled and path.x.sort is Sort.REAL:
            yield from _stationary(oracle, path)
        if len(signs) == 2 and sampled and path.x.sort is Sort.INT and path.unit is ONE:
            yield from _integer_turns(oracle, path)
        if sampled and len(goal.show.free) == 1:
            yield from _numeric_split(oracle, path)


def to_worst_bound(oracle: Oracle, goal: Goal) -> Proposals:
    """Put a name such as a sample size at its bound, if the inequality plainly only improves from there."""
    options = []
    linking = [h for h in goal.given if len(h.free) > 1 and h.op in INEQUALITIES]
    for path in paths(oracle, goal) if linking and transcendental(goal.show) else ():
        if path.x.sort is not Sort.REAL or not any(path.x in h.free for h in linking):
            continue
        for side in (s for s in (1, -1) if oracle.is_evident(goal.then(at_least(scaled(s, path.slope))))):
            starts = ends(oracle, path, all_bounds(oracle, goal, path.x), side)
            if len(starts) == 1 and starts[0][1] and starts[0][0].free:
                options.append((sum(path.x in h.free for h in goal.given), path, side))
    for _, path, side in sorted(options, key=lambda option: option[0])[:1]:
        yield from ((0, plan) for _, plan in islice(_monotone(oracle, path, [side]), 1))


def _monotone(oracle: Oracle, path: Path, sides: list[int]) -> Proposals:
    goal = path.goal
    bounds = all_bounds(oracle, goal, path.x)
    for side in sides:
        starts = ends(oracle, path, bounds, side)
        # Bounds on the sums do better than their limits.
        for end in (end for end in starts if end[0] is not INFINITY or not parts(path.f, ops=(Op.SUM,))):
            at_end = put(path.f, {path.x: end[0]}) if end[1] else None
            if at_end is not None and oracle.is_false(goal.then(at_least(at_end))):
                continue
            steep = [False]
            if goal.show.op is Op.GT:
                tight = at_end is None or oracle.is_false(goal.then(at_least(at_end, strict=True)))
                steep = [True, False] if at_end is None else [tight]
            for place, option in enumerate(steep):
                for extra, plan in _both_shapes(oracle, path, bounds, "monotone", end, side, option):
                    # From the only end, along a slope whose sign is plain, nothing is lost.
                    lossless = len(starts) == 1 and end[1] and oracle.is_evident(plan.last().goal)
                    simpler = (
                        len(goal.free) == 1
                        and extra == 0
                        and difficulty(plan.last().goal.show) < difficulty(path.f)
                    )
                    yield (-0.2 if simpler else 0 if lossless else extra + 0.3 * place + 0.01), plan
        for (a, _), (b, _) in combinations(starts, 2):
            if oracle.seen_signs(goal, minus(a, b)) == {1, -1}:
                yield 1.5, by(goal, "cases", at_least(a, b))


def _both_shapes(oracle: Oracle, path: Path, bounds: list[Bound], rule: str, *arguments: object) -> Proposals:
    """The plan with the slope's denominators cleared, and without: its own derivative may be the simpler."""
    plan = Plan(path.goal)
    slope = follow(plan, path, bounds, rule, *arguments)
    # If the plan is right, the inequality holds all along the path, and that prunes ends that are limits.
    if oracle.is_false(slope.goal) or oracle.is_false(slope.goal.then(at_least(path.f))):
        return
    if rule != "minimum":
        shaped(oracle, slope, path.x)
    if path.x.sort is Sort.INT and _discrete(plan.last().goal.show) > max(0, _discrete(path.f) - 1):
        # The difference has removed no factorial and no sum.
        yield path.extra + 1.5, plan
        return
    yield path.extra, plan
    if path.x.sort is Sort.REAL and slope.step is not None and transcendental(slope.goal.show):
        plan = Plan(path.goal)
        follow(plan, path, bounds, rule, *arguments)
        yield path.extra + 0.2, plan


def _discrete(term: Term) -> int:
    return len(parts(term, ops=DISCRETE))


def _integer_turns(oracle: Oracle, path: Path) -> Proposals:
    """Split the range of an integer where its difference changes sign."""
    goal, x = path.goal, path.x
    step = shaped(oracle, Plan(goal.assuming(domain(path.slope)).then(at_least(path.slope))), x).goal.show
    for place in zeros(step.args[0], x) if step.op is Op.GE else ():
        whole = negative(floor(negative(place)))
        if (place.free and not parts(whole, ops=(Op.FLOOR,))) or (
            whole.op is Op.NUM and len(goal.show.free) > 1
        ):
            for extra, start in ((0, whole), (0.3, add(whole, ONE))):
                if is_open(oracle, goal, at_least(x, start)):
                    yield path.extra + 0.01 + extra, by(goal, "cases", at_least(x, start))


def _candidates(f: Term, x: Term, slope: Term) -> Iterator[Term]:
    """Closed forms that may be where f is least."""
    yield from (ZERO, ONE, HALF, *(name for name in scalar_names(f) if name is not x))
    yield from zeros(slope, x)
    atoms = [atom for atom in transcendental(f) if x in atom.free and atom.op in (Op.EXP, Op.LOG)]
    for atom in atoms:
        yield from zeros(minus(atom.args[0], ONE if atom.op is Op.LOG else ZERO), x)
    for a, b in combinations(atoms[:4], 2):
        if a.op == b.op:
            yield from zeros(minus(a.args[0], b.args[0]), x)
    for part in parts(f, ops=(Op.POW,)):
        if part.args[1].op is Op.NUM and part.args[1].value == 2:
            yield from zeros(part.args[0], x)


def _stationary(oracle: Oracle, path: Path) -> Proposals:
    """Split at a point where the slope vanishes, and start each side from there."""
    goal, _, f, x, slope = path
    samples = oracle.samples(goal, slope)
    assert samples is not None
    oracle.effort.spend(60 * slope.size)
    for place in dict.fromkeys(_candidates(f, x, slope)):
        if not samples.vanishes_at(slope, x, place) or samples.signs(minus(x, place)) != {1, -1}:
            continue
        unsure = [c for c in conjuncts(domain(place)) if oracle.is_false(goal.then(c))]
        if unsure:
            yield 1 + unsure[0].size / 6, by(goal, "cases", unsure[0])
            continue
        valley, tight = -1 not in samples.signs(mul(slope, minus(x, place))), samples.vanishes_at(f, x, place)
        ways = (True, False) if transcendental(slope) else (True,)
        for cancel in ways if valley else ():
            plan = by(goal, "cases", at_least(x, place))
            for side, branch in zip((1, -1), plan.premises[1:], strict=True):
                bounds = all_bounds(oracle, branch.goal, x)
                shaped(
                    oracle,
                    follow(branch, path, bounds, "monotone", (place, True), side, False),
                    x,
                    cancel=cancel,
                )
            yield path.extra + 0.01 + (0 if cancel else 0.1), plan
        if valley or tight or path.unit is ONE:
            extra = 1.5 if valley or not tight else 0.3 if len(goal.free) > 1 else -0.3
            yield path.extra + extra, by(goal, "cases", at_least(x, place))
        if valley:
            return
    for factor, _ in factorise(slope) if len(f.free) > 1 else ():
        if x not in factor.free and factor.free and samples.signs(factor) == {1, -1}:
            yield path.extra + 0.5, by(goal, "cases", at_least(factor))


def _numeric_split(oracle: Oracle, path: Path) -> Proposals:
    """For one name: cut off a stretch next to a hard end, on which the slope keeps its sign."""
    goal, x = path.goal, path.x
    low = bounds_of(goal.given).range(x).low
    for extra, place in places_to_split(oracle.effort, goal, path.f, x, path.slope):
        extra += path.extra + (-0.2 if path.unit is ONE and x.sort is Sort.REAL else 0.5)
        if x.sort is Sort.INT and low.is_finite() and place.value - int(low.unique_fmpz()) < 200:
            plan = Plan(goal)
            first_values(plan, x, int(low.unique_fmpz()), int(place.value))
            yield extra, plan
        elif is_open(oracle, goal, at_least(x, place)):
            yield extra + 2 if x.sort is Sort.INT else extra, by(goal, "cases", at_least(x, place))


def between_ends(oracle: Oracle, goal: Goal, *, rule: str) -> Proposals:
    """`concave` or `minimum`."""
    for path in paths(oracle, goal):
        x = path.x
        if x.sort is Sort.INT or oracle.seen_signs(goal, path.slope) != {1, -1}:
            continue
        if rule == "concave" and 1 in oracle.seen_signs(goal, derivative(path.slope, x)):
            continue
        if rule == "minimum" and not any(x in atom.free for atom in transcendental(path.f)):
            continue
        bounds = all_bounds(oracle, goal, x)
        options = [()] if rule == "minimum" else [(False,), (True,)] if goal.show.op is Op.GT else [(False,)]
        for low, high, option in product(*(ends(oracle, path, bounds, side) for side in (1, -1)), options):
            for extra, plan in _both_shapes(oracle, path, bounds, rule, low, high, *option):
                yield extra + sum(0.3 for _, attained in (low, high) if not attained), plan
