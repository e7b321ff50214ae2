"""A quick test of a goal with unknown sums: on ranges of two terms, with numbers for all that is unknown.

Most steps into a sum give something away, and a false goal looks simpler than the true one that it came from.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from evoproof.kernel.algebra import absolute, add, minus, mul, split, summands
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, at_least, compare, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import rebuild
from evoproof.kernel.rules.extrema import has_finite_range
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, Term, number, subterms, variable
from evoproof.language.types import ARRAYS, INT, NUMBERS, REAL, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import formulas_of, is_scalar, needs_lemmas, parts, scalar_names
from evoproof.search.forms.solving import solve
from evoproof.search.methods.lemmas.gathering import Gathering
from evoproof.search.methods.reductions import is_opaque
from evoproof.search.sampling.samples import Samples

_SAMPLES, _MOST_RANGES, _MOST_NAMES, _LARGEST = 24, 4, 30, 600
_FOLDS = (Op.SUM, Op.PROD, Op.SUP, Op.INF)
_EFFORT_OF_A_TEST = 50_000
_READABLE = (*COMPARISONS, Op.SAME, Op.OR, Op.MEMBER, Op.NOT)
# What the numbers that stand for these terms do not know of each other.
_SUBTLE = frozenset(
    {*_FOLDS, Op.EXPECTATION, Op.CONDITIONAL, Op.MEAN, Op.INTEGRAL, Op.P_NORM, Op.MATMUL, Op.MEMBER, Op.SIZE}
)
_UNTESTED, _UNLIKELY = 0.25, 1.5


class _Numbers:
    """Terms with a number for each unknown value, and for each vector."""

    def __init__(self) -> None:
        self.names: dict[Term, Term] = {}

    def of(self, term: Term) -> Term:
        if is_scalar(term):
            return term
        if term.op is Op.SAME and term.args[0].sort in ARRAYS:
            return compare(Op.EQ, self.of(term.args[0]))
        if term.op in (Op.ADD, Op.MUL, Op.DOT):
            return (add if term.op is Op.ADD else mul)(*map(self.of, term.args))
        is_statement = term.sort is Sort.FORMULA and term.op not in (*COMPARISONS, Op.AND, Op.OR, Op.NOT)
        if is_statement or not term.args or term.op.record.binds or is_opaque(term) or term.sort in ARRAYS:
            name = variable(f"atom.{len(self.names)}", INT if term.kind is INT else REAL)
            name = self.names.setdefault(term, name)
            return at_least(name) if is_statement else name
        return rebuild(term, [self.of(arg) for arg in term.args])


def _shortening(binder: Term) -> dict[Term, Term]:
    """A value for a name or a size that leaves the binder two terms."""
    excess = minus(minus(binder.args[3], binder.args[2]), ONE)
    for count, atom in sorted(map(split, summands(excess)), reverse=True, key=lambda pair: pair[0]):
        if abs(count) == 1 and atom.free and atom.kind is INT:
            return {atom: minus(atom, excess) if count == 1 else add(atom, excess)}
    return {}


def _written_out(goal: Goal) -> Goal:
    for _ in range(_MOST_RANGES):
        binders = [b for b in parts(goal.show, ops=_FOLDS) if has_finite_range(b) and not is_scalar(b)]
        if not binders or not (values := _shortening(binders[0])) or goal.show.size > _LARGEST:
            break
        goal = _with_indices_fixed(goal.put(values))
    return goal


def _with_indices_fixed(goal: Goal) -> Goal:
    """An index that now has only a few values takes its least."""
    for name in (name for name in scalar_names(goal.show) if name.kind is INT):
        within = bounds_of(goal.given).range(name)
        if within.high - within.low <= 2:
            goal = goal.put({name: number(round(float(within.low)))})
    return goal


def _without_equations(goal: Goal) -> Goal:
    """Samples seldom meet several equations at once."""
    for _ in goal.given:
        equations = ((h, x) for h in goal.given if h.op is Op.EQ for x in scalar_names(h) if x.kind is REAL)
        solved = ((x, solve(formula, x, lambda _: None)) for formula, x in equations)
        values = next(({x: bound.place} for x, bound in solved if bound), None)
        if values is None:
            break
        goal = goal.put(values)
    return goal


def doubt(oracle: Oracle, goal: Goal) -> float | None:
    """An extra cost for a goal that the test cannot judge; None if it seems false."""
    if goal.show.op not in (*COMPARISONS, Op.SAME) or oracle.is_evident(goal) or not oracle.pruning:
        return 0
    with suppress(ProofError), oracle.effort.at_most(_EFFORT_OF_A_TEST):
        return _tested(oracle, goal)
    return _UNTESTED


def _tested(oracle: Oracle, goal: Goal) -> float | None:
    unknown = {name for name in goal.show.free if not is_scalar(name)}
    unknown = unknown.union(*(h.free for h in goal.given if h.free & unknown))
    near = (h for h in goal.given if is_scalar(h) or any(not is_scalar(n) for n in h.free & unknown))
    small = _written_out(Goal(tuple(near), goal.show))
    oracle.effort.spend(20 * small.show.size)
    gathering = Gathering(oracle, small)
    gathering.widen()
    gathering.widen(1, seeing=False)
    if any(h.op.record.definition and h.op is not Op.MEMBER for h in subterms(*small.given)):
        gathering.cite(0)
    own = {*parts(small.show)}
    known = [f for f in gathering.found if f.op in _READABLE and not f.random]
    known += [h for h in small.given if h.op in (Op.MEMBER, Op.NOT) and own & {*parts(h)}]
    numbers = _Numbers()
    show = numbers.of(small.show)
    is_subtle = any(atom.op in _SUBTLE for atom in numbers.names)
    given = [numbers.of(formula) for formula in (*known, *filter(is_scalar, small.given))]
    within = bounds_of(small.given)
    given += [
        at_least(n) for a, n in numbers.names.items() if a.sort in NUMBERS and within.shows(at_least(a))
    ]
    linked = show.free
    for _ in range(2):
        linked = linked.union(*(h.free for h in given if h.free & linked))
    test = _without_equations(Goal.of((h for h in given if h.free <= linked), show))
    pairs = (part.args for part in parts(small.show, *known, ops=(Op.DOT, Op.SAME)))
    if all(left is right for left, right in pairs):
        lengths = [name for atom, name in numbers.names.items() if atom.sort in ARRAYS]
        test = test.put({absolute(name): name for name in lengths}).assuming(*map(at_least, lengths))
    if len(names := scalar_names(*formulas_of(test))) > _MOST_NAMES:
        return _UNTESTED
    samples = Samples(test.given, names, oracle.effort, _SAMPLES)
    if samples.falsifier(test.show) is None:
        return 0 if next(iter(samples), None) is not None else _UNTESTED
    return _UNTESTED if is_subtle else None


def warily(propose: Callable[[Oracle, Goal], Proposals], oracle: Oracle, goal: Goal) -> Proposals:
    """Another tactic's plans, later if they seem false. The search itself tests only goals on sequences."""
    for extra, plan in propose(oracle, goal):
        holes = [hole for hole in plan.holes() if needs_lemmas(hole.show)]
        seems_false = any(doubt(oracle, hole.then(conjuncts(hole.show)[-1])) is None for hole in holes[::-1])
        yield extra + (_UNLIKELY if seems_false else 0), plan


def if_plausible(oracle: Oracle, extra: float, plan: Plan, *holes: Plan) -> Proposals:
    """The plan, unless one of these holes seems false."""
    for hole in holes:
        if (more := doubt(oracle, hole.goal)) is None:
            return
        extra += more
    yield extra, plan
