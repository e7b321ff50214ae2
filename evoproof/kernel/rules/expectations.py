"""Rules for random variables.

`surely(formula)` is true if the formula is true with probability 1, and false if it is false with positive
probability. `finite(body)` says whether E[|body|] is finite, and is undefined unless the body is almost
surely defined. Unknown functions are taken to be measurable.
"""

from __future__ import annotations

from evoproof.kernel.algebra import absolute, add, expand, factors, mul, power
from evoproof.kernel.arrays import MULTILINEAR
from evoproof.kernel.definedness import defined
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, both, compare, in_range
from evoproof.kernel.goal import Goal, implicit
from evoproof.kernel.normal import bind, expectation, instance, normal, opened, surely
from evoproof.kernel.rules.registry import rule
from evoproof.language.operators import AVERAGING, Op
from evoproof.language.terms import (
    INFINITY,
    TRUE,
    ZERO,
    Term,
    free_names,
    fresh,
    make,
    number,
    ordered,
    subterms,
)
from evoproof.language.types import ARRAYS, function_type

Weighted = tuple[tuple[Term, Term], ...]
WEIGHTED = [("number", "random")]
_EXPONENTS = set(range(1, 13))


def finiteness(goal: Goal, body: Term) -> Term:
    """What is left to prove for an almost surely defined `body` to have a finite expectation."""
    wanted = make(Op.FINITE, [body])
    if not body.random or body.op is Op.INDICATOR or wanted in goal.given or wanted in implicit(goal):
        return TRUE
    if body.op in (Op.ADD, Op.ABS, Op.MIN, Op.MAX):
        return both(*(finiteness(goal, part) for part in body.args))
    if body.op is Op.CONDITIONAL:
        return TRUE
    if body.op in MULTILINEAR and sum(arg.random for arg in body.args) == 1:
        (varying,) = (arg for arg in body.args if arg.random)
        return finiteness(goal, varying) if varying.sort in ARRAYS else wanted
    if body.op is Op.SUM and body.args[3] is not INFINITY and not any(end.random for end in body.args[2:]):
        each, index = opened(body, goal.free)
        return bind(Op.ALL, finiteness(goal, each), index, *body.args[2:])
    varying_part = mul(*(factor for factor in factors(body) if factor.random))
    if make(Op.FINITE, [varying_part]) in goal.given:
        return TRUE
    unbounded = [factor for factor in factors(body) if factor.random and factor.op is not Op.INDICATOR]
    return wanted if len(unbounded) == len(factors(body)) else finiteness(goal, mul(*unbounded))


def _integrable(goal: Goal, *bodies: Term) -> Goal:
    return goal.side(surely(defined(*bodies)), *(finiteness(goal, body) for body in bodies))


def outcome_names(goal: Goal) -> dict[Term, Term]:
    """A fresh name for the value at one outcome of each random name and each conditional expectation."""
    names: dict[Term, Term] = {}
    for name in free_names([*goal.given, goal.show]):
        if name.random:
            names[name] = fresh(name.value.lower(), name.kind, {*goal.free, *names.values()})
    taken = {*goal.free, *names.values()}
    for term in subterms(*goal.given, goal.show):
        if term.op in AVERAGING and term.random:
            # It may depend on names that are bound round it.
            bound = ordered(term.free - goal.free)
            kind = function_type(tuple(name.kind for name in bound), term.kind) if bound else term.kind
            taken.add(name := fresh("c", kind, taken))
            names[term] = make(Op.APPLY, [name, *bound]) if bound else name
    return names


def at_outcome(term: Term, names: dict[Term, Term]) -> Term:
    """Replace what is random and stands outside every bracket."""

    def visit(part: Term) -> Term:
        if not part.random:
            return part
        if part.op is Op.VAR or part.op in AVERAGING:
            require(part in names, "pointwise: a random term has no name")
            return names[part]
        return make(part.op, map(visit, part.args), part.value)

    return normal(visit(term))


@rule()
def pointwise(goal: Goal) -> list[Goal]:
    """Prove it at any one outcome at which the almost sure hypotheses are true."""
    names = outcome_names(goal)

    def there(formula: Term) -> Term:
        return at_outcome(formula.args[0], names) if formula.op is Op.SURELY else formula

    return [Goal.of(map(there, goal.given), there(goal.show))]


@rule("new index")
def countably(goal: Goal, index: Term) -> list[Goal]:
    """Countably many formulas that each hold almost surely do so together."""
    formula = goal.show.args[0] if goal.show.op is Op.SURELY else TRUE
    is_countable = formula.op is Op.ALL and not any(end.random for end in formula.args[2:])
    require(is_countable, "countably: the conclusion is no almost sure all(...) between fixed limits")
    return [goal.assuming(in_range(index, *formula.args[2:])).then(surely(instance(formula, index)))]


@rule(WEIGHTED, {Op.GE, Op.GT, Op.EQ})
def average(goal: Goal, weighted: Weighted, op: Op) -> list[Goal]:
    """If c1*b1 + c2*b2 + ... >= 0 almost surely, then c1*E[b1] + c2*E[b2] + ... >= 0. Likewise > and ==."""
    return [
        _integrable(goal, *(term for pair in weighted for term in pair)),
        goal.then(surely(compare(op, add(*(mul(weight, body) for weight, body in weighted))))),
        goal.assuming(compare(op, add(*(mul(weight, expectation(body)) for weight, body in weighted)))),
    ]


@rule("random", "random", _EXPONENTS, "random", _EXPONENTS)
def holder(goal: Goal, mean: Term, first: Term, p: int, second: Term, q: int) -> list[Goal]:
    """Hölder's inequality: if A, B >= 0 and |C|^(p+q) <= A^p*B^q almost surely, the same holds of their
    expectations. With p = q = 1 it is the Cauchy-Schwarz inequality."""

    def between(c: Term, a: Term, b: Term) -> Term:
        return at_least(mul(power(a, number(p)), power(b, number(q))), power(absolute(c), number(p + q)))

    return [
        _integrable(goal, mean, first, second),
        goal.then(surely(both(at_least(first), at_least(second), between(mean, first, second)))),
        goal.assuming(between(*map(expectation, (mean, first, second)))),
    ]


@rule(bool)
def integrable(goal: Goal, multiplied_out: bool) -> list[Goal]:
    """Sums, multiples and restrictions to an event of what is integrable are integrable."""
    require(goal.show.op is Op.FINITE, "integrable: the conclusion is not finite(...)")
    body = goal.show.args[0]
    return [goal.then(finiteness(goal, expand(body) if multiplied_out else body))]


@rule(WEIGHTED)
def dominated(goal: Goal, weighted: Weighted) -> list[Goal]:
    """An expectation is finite if |body| <= |c1*b1 + c2*b2 + ...| almost surely, with each E[b] finite."""
    require(goal.show.op is Op.FINITE, "dominated: the conclusion is not finite(...)")
    bound = add(*(mul(*pair) for pair in weighted))
    return [
        _integrable(goal, *(term for pair in weighted for term in pair)),
        goal.then(surely(at_least(absolute(bound), absolute(goal.show.args[0])))),
    ]


@rule("random")
def vanishes(goal: Goal, body: Term) -> list[Goal]:
    """What is never negative and has no positive expectation is almost surely 0."""
    return [
        _integrable(goal, body),
        goal.then(surely(at_least(body))),
        goal.then(at_least(ZERO, expectation(body))),
        goal.assuming(surely(compare(Op.EQ, body))),
    ]
