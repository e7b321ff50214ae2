"""Short proofs that an expectation is finite, from those that are known to be."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from evoproof.kernel.algebra import base_and_exponent, divide, expand, factors, minus, mul, power, scaled
from evoproof.kernel.arrays import combination, dot
from evoproof.kernel.formulas import conjuncts, indicator
from evoproof.kernel.goal import implicit
from evoproof.kernel.normal import bind, normal, opened
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, INFINITY, MINUS_ONE, ONE, ZERO, Term, ordered
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.quadratic_forms import square_root
from evoproof.search.methods.averages.expectations import polynomial
from evoproof.search.methods.averages.knowledge import Knowledge, affine_parts, related, sources
from evoproof.search.methods.averages.library import Citation, citation
from evoproof.search.methods.lemmas.gathering import Instance, taking


def root_of(square: Term) -> Term | None:
    """A number or a vector whose squared norm is the term."""
    if square.op is Op.DOT:
        return square.args[0] if square.args[0] is square.args[1] else None
    pairs = [base_and_exponent(factor) for factor in factors(square)]
    if all(k.op is Op.NUM and k.value % 2 == 0 for _, k in pairs):
        return mul(*(power(base, scaled(Fraction(1, 2), k)) for base, k in pairs))
    is_quadratic = any(name.sort is Sort.VECTOR or name.kind.result for name in square.free)
    return square_root(square) if is_quadratic else None


def _weight(part: Term, whole: Term) -> Term | None:
    """What multiplies `part` in `whole`, if that is not random."""
    if part.sort in NUMBERS:
        return polynomial(whole).get(part) if whole.sort in NUMBERS else None
    weight = combination(whole).get(part) if whole.kind is part.kind else None
    return None if weight is None or weight.random else weight


def _combinations(name: str, part: Term, whole: Term) -> Iterator[Citation]:
    """`part` is a multiple of `whole` less the rest of that."""
    if whole is not part and (weight := _weight(part, whole)) is not None:
        rest = expand(minus(part, divide(whole, weight)))
        yield citation(name, U=part, V=whole, W=rest, a=power(weight, MINUS_ONE), b=ONE)


def _from_squares(body: Term, root: Term | None) -> Iterator[Citation]:
    if root is None:
        pair = body.args if body.op is Op.DOT else factors(body)
        if (len(pair) == 2 and pair[0].sort is pair[1].sort) or {each.sort for each in pair} <= NUMBERS:
            halves = {"V": pair[0], "W": mul(*pair[1:])}
            yield from [citation("a product of square-integrable values is integrable", **halves)][
                : len(pair) - 1
            ]
    elif root.op is Op.CONDITIONAL:
        yield citation("conditioning lowers the mean of a square", V=root.args[0], F=root.args[1])
    elif root.op is Op.SUM and root.args[3] is not INFINITY:
        yield _of_terms("a sum of square-integrable values is square-integrable", root)


def _of_terms(fact: str, total: Term) -> Citation:
    return citation(fact, D=bind(Op.FUN, *opened(total)), m=total.args[2], n=total.args[3])


def on_its_event(body: Term) -> Term | None:
    """What a mean given an event averages, as a product with the event's indicator."""
    is_restricted = body.op is Op.CASES and normal(body.args[2]) is ZERO
    return mul(indicator(body.args[0]), body.args[1]) if is_restricted else None


def _from_others(
    body: Term, root: Term | None, stated: list[Instance]
) -> Iterator[tuple[Instance, Citation]]:
    plain = "a combination of integrable values is integrable"
    square = "a combination of square-integrable values is square-integrable"
    for each in stated:
        formula = each.formula
        if formula.op is Op.FINITE and on_its_event(formula.args[0]) is body:
            yield each, citation(plain, U=body, V=formula.args[0], W=formula.args[0], a=ONE, b=ZERO)
        elif formula.op is Op.FINITE:
            other = root_of(formula.args[0]) if formula.args[0] is not body else None
            if other is not None and root is not None:
                yield from ((each, found) for found in _combinations(square, root, other))
            elif other is not None and _weight(body, other) is not None:
                yield each, citation("what is square-integrable is integrable", V=body)
            else:
                yield from ((each, found) for found in _combinations(plain, body, formula.args[0]))
        elif formula.op in (Op.EQ, Op.SAME) and formula.random:
            # The equation says that 0, which is integrable, is a combination with the value in it.
            for name, part in ((square, root), (plain, body)):
                if part is not None and (weight := _weight(part, formula.args[0])) is not None:
                    value = expand(minus(part, divide(formula.args[0], weight)))
                    yield each, citation(name, U=part, V=value, W=value, a=ONE, b=ZERO)


def _from_bounds(known: Knowledge, body: Term) -> Iterator[Citation]:
    for factor in (factor for factor in factors(body) if factor.sort in NUMBERS):
        base, exponent = base_and_exponent(factor)
        if factor.op is Op.EXP:
            slope, base, offset = affine_parts(factor.args[0])
        elif exponent.op is not Op.NUM or exponent.value not in range(1, 9):
            base = factor
        low, high = known.limit(base, -1), known.limit(base, 1)
        if low is None or high is None:
            continue
        if factor.op is not Op.EXP:
            name = "a bounded factor keeps a value integrable"
            yield citation(name, X=base, V=divide(body, base), a=low, b=high)
        elif factor is body and offset is ZERO:
            yield citation("a bounded value has every exponential moment", X=base, s=slope, a=low, b=high)


def plans(known: Knowledge) -> Iterator[Plan]:
    """For the conclusion `finite(body)`."""
    goal = known.goal
    body = goal.show.args[0]
    known.oracle.effort.spend(200 + 10 * body.size)
    stated = list(related(goal, body))
    for each in (each for each in stated if each.formula is goal.show):
        taking(plan := Plan(goal), [each])
        yield plan
    if body.op is Op.SUM and body.args[3] is not INFINITY and not any(end.random for end in body.args[2:]):
        yield by(goal, "cite", *_of_terms("a sum of integrable values is integrable", body))
    for multiplied_out in (False, True):
        if goal.show not in conjuncts((plan := by(goal, "integrable", multiplied_out)).last().goal.show):
            yield plan
    stated += [
        Instance(h) for h in ordered(implicit(goal)) if h.op is Op.FINITE and sources(h) & sources(body)
    ]
    root = root_of(body) if body.sort in NUMBERS else None
    for each, found in _from_others(body, root, sorted(stated, key=lambda each: each.formula.size)):
        taking(plan := Plan(goal), [each]).apply("cite", *found)
        yield plan
    if body.op is not Op.ADD:
        yield from (by(goal, "cite", *found) for found in _from_squares(body, root))
        if body.op is Op.POW and body.args[1] is HALF and (vector := root_of(body.args[0])):
            yield by(goal, "cite", *citation("what is integrable has an integrable norm", V=vector))
        yield from (by(goal, "cite", *found) for found in _from_bounds(known, body))
    if body.sort is Sort.VECTOR and known.limit(dot(body, body), 1):
        yield by(goal, "cite", *citation("what is square-integrable is integrable", V=body))
