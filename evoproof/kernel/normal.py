"""The normal form of any term, and substitution that keeps it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from evoproof.kernel import algebra, vectors
from evoproof.kernel.algebra import add, divide, evaluated, exp, log, minus, mul, negative, power, remembered
from evoproof.kernel.formulas import both, compare, either, negate
from evoproof.language.terms import (
    BINDERS,
    FALSE,
    HALF,
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    TWO,
    ZERO,
    Captured,
    Sort,
    Term,
    fresh,
    links,
    make,
    number,
    substitute,
    variable,
)

MOST_WRITTEN_OUT = 24
_MOST_WRITTEN_SIZE = 20_000


def _comparison(op: str, left: Term, right: Term) -> Term:
    if Sort.VECTOR in (left.sort, right.sort):
        difference = minus(left, right)
        return compare(op, vectors.dot(difference, difference))
    return compare(op, left, right)


def _indicator(formula: Term) -> Term:
    return ONE if formula is TRUE else ZERO if formula is FALSE else make("indicator", [formula])


def expectation(body: Term) -> Term:
    return make("E", [body]) if body.random else body


def surely(formula: Term) -> Term:
    if formula.op == "and":
        return both(*map(surely, formula.args))
    return make("surely", [formula]) if formula.random else formula


_BUILDERS: dict[str, Callable[..., Term]] = {
    "add": add,
    "mul": mul,
    "neg": negative,
    "div": divide,
    "pow": power,
    "sqrt": lambda x: power(x, HALF),
    "e": lambda: exp(ONE),
    "exp": exp,
    "log": lambda x, base=None: divide(log(x), log(base)) if base else log(x),
    "log2": lambda x: divide(log(x), log(TWO)),
    "sinh": lambda x: mul(HALF, minus(exp(x), exp(negative(x)))),
    "cosh": lambda x: mul(HALF, add(exp(x), exp(negative(x)))),
    "tanh": lambda x: minus(ONE, divide(TWO, add(ONE, exp(mul(TWO, x))))),
    "abs": algebra.absolute,
    "min": partial(algebra.extreme, "min"),
    "max": partial(algebra.extreme, "max"),
    "floor": algebra.floor,
    "ceil": lambda x: negative(algebra.floor(negative(x))),
    "factorial": lambda n: evaluated(make("factorial", [n])),
    "harmonic": lambda n: evaluated(make("harmonic", [n])),
    "binomial": algebra.binomial,
    "indicator": _indicator,
    "dot": vectors.dot,
    "norm": lambda x: power(vectors.dot(x, x), HALF),
    "E": expectation,
    "Var": lambda x: expectation(power(minus(x, expectation(x)), TWO)),
    "Pr": lambda formula: expectation(_indicator(formula)),
    "surely": surely,
    "finite": lambda body: make("finite", [body]) if body.random else TRUE,
    "converges": lambda series: make("converges", [series]) if series.op == "sum" else TRUE,
    "and": both,
    "or": either,
    "not": negate,
    **{op: partial(_comparison, op) for op in RELATIONS},
}


def rebuild(term: Term, args: list[Term]) -> Term:
    """`term`, which is no binder, with other normal arguments."""
    builder = _BUILDERS.get(term.op)
    return builder(*args) if builder else make(term.op, args, term.value)


@remembered
def normal(term: Term) -> Term:
    """Equal to `term` wherever that is defined."""
    if term.op in ("num", "var"):
        return term
    if term.op == "chain":
        return both(*map(normal, links(term)))
    if term.op in BINDERS:
        body, index, *limits = term.args
        return bind(term.op, normal(body), index, *map(normal, limits))
    return rebuild(term, [normal(arg) for arg in term.args])


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    return normal(substitute(term, values))


@remembered
def instance(binder: Term, index: Term) -> Term:
    """The body of a normal binder at one value of its index."""
    return put(binder.args[0], {binder.args[1]: index})


def opened(binder: Term, taken: frozenset[Term] = frozenset()) -> tuple[Term, Term]:
    """A binder's body and index, the index renamed apart from `taken` and from the binder's own names."""
    index = fresh("i", binder.args[1].sort, taken | binder.free)
    return instance(binder, index), index


@remembered
def _height(term: Term) -> int:
    return max(map(_height, term.args), default=0) + (term.op in BINDERS)


def bind(op: str, body: Term, index: Term, *limits: Term) -> Term:
    """A binder over normal parts. Its index is named after its height, so renamed copies coincide."""
    neutral = {"sum": ZERO, "prod": ONE, "exists": FALSE}.get(op, TRUE)
    if body is neutral:
        return body
    if not limits:
        if op == "eventually" and body.op == "and":
            return both(*(bind(op, part, index) for part in body.args))
        if op == "eventually" and index not in body.free:
            return body
    elif (written := _written_out(op, body, index, *limits)) is not None:
        return written
    elif op == "all" and body.op == "and":
        return both(*(bind(op, part, index, *limits) for part in body.args))
    height = _height(body) + 1
    while (name := variable(f"#{height}", index.sort)) in body.free and name is not index:
        height += 1
    binder = make(op, [body if name is index else put(body, {index: name}), name, *limits])
    return evaluated(binder) if op in ("sum", "prod") else binder


def _written_out(op: str, body: Term, index: Term, low: Term, high: Term) -> Term | None:
    length = None if high is INFINITY else minus(high, low)
    if length is None or length.op != "num" or length.value >= MOST_WRITTEN_OUT or low.sort is not Sort.INT:
        return None
    if length.value * body.size > _MOST_WRITTEN_SIZE:
        return None
    joins: dict[str, Callable[..., Term]] = {"sum": add, "prod": mul, "all": both, "exists": either}
    try:
        return joins[op](*(put(body, {index: add(low, number(i))}) for i in range(length.value // 1 + 1)))
    except Captured:
        return None
