"""The normal form of any term, and substitution that keeps it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from evoproof.kernel import algebra, arrays
from evoproof.kernel.algebra import (
    add,
    divide,
    evaluated,
    exp,
    expand,
    log,
    minus,
    mul,
    negative,
    power,
    remembered,
    split,
    summands,
)
from evoproof.kernel.formulas import (
    both,
    compare,
    either,
    equal,
    implies,
    in_range,
    indicator,
    is_whole,
    negate,
)
from evoproof.kernel.records import stated
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import (
    FALSE,
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    Captured,
    Term,
    as_kind,
    fresh,
    links,
    make,
    number,
    ordered,
    substitute,
    subterms,
    variable,
)
from evoproof.language.types import ARRAYS, INT, REAL, Sort

MOST_WRITTEN_OUT = 24
_MOST_WRITTEN_SIZE = 20_000
# Binders whose value is a limit, which need not exist.
LIMITS = frozenset({Op.SUM, Op.SUP, Op.INF, Op.INTEGRAL, Op.LIM, Op.DIFF})
_TOTAL = frozenset({Op.NUM, Op.VAR, Op.ADD, Op.MUL, Op.ABS, Op.MIN, Op.MAX, Op.EXP, Op.INDICATOR, Op.DOT})


def expectation(body: Term, given: Term | None = None) -> Term:
    if given is not None and given.sort is Sort.FORMULA:
        return divide(expectation(cases(given, body, ZERO)), expectation(indicator(given)))
    body = expand(body) if body.sort in ARRAYS else body
    if not body.random:
        return body
    return make(Op.EXPECTATION, [body]) if given is None else make(Op.CONDITIONAL, [body, given])


def _variance(body: Term, given: Term | None = None) -> Term:
    return expectation(power(minus(body, expectation(body, given)), TWO), given)


def surely(formula: Term) -> Term:
    if formula.op is Op.AND:
        return both(*map(surely, formula.args))
    return make(Op.SURELY, [formula]) if formula.random else formula


def _is_total(term: Term) -> bool:
    """Whether it plainly has a value everywhere."""

    def is_harmless(part: Term) -> bool:
        if part.op is Op.POW:
            return part.args[1].op is Op.NUM and part.args[1].sort is Sort.INT and part.args[1].value > 0
        if part.op is Op.APPLY:
            pairs = zip(part.args[0].kind.parameters, part.args[1:], strict=False)
            return all(arg.kind is INT for parameter, arg in pairs if parameter is INT)
        return part.op in _TOTAL

    return all(map(is_harmless, subterms(term)))


def cases(condition: Term, then: Term, otherwise: Term) -> Term:
    """Only the value that is chosen needs to be defined."""
    if condition in (TRUE, FALSE) or then is otherwise:
        return otherwise if condition is FALSE else then
    if _is_total(then) and _is_total(otherwise):
        return add(otherwise, mul(indicator(condition), minus(then, otherwise)))
    return make(Op.CASES, [condition, as_kind(then, otherwise.kind), as_kind(otherwise, then.kind)])


def _called(function: Term, *arguments: Term) -> Term:
    return (
        instance(function, arguments[0]) if function.op is Op.FUN else make(Op.APPLY, [function, *arguments])
    )


def _member(item: Term, within: Term) -> Term:
    if item.op is Op.ELEMENT and item.args[0] is within:
        return both(is_whole(item.args[1]), in_range(item.args[1], ONE, make(Op.SIZE, [within])))
    if within.op in (Op.UNION, Op.INTERSECTION, Op.DIFFERENCE):
        first, second = (_member(item, part) for part in within.args)
        if within.op is Op.UNION:
            return either(first, second)
        return both(first, second if within.op is Op.INTERSECTION else negate(second))
    return make(Op.MEMBER, [item, within])


def _generated(*parts: Term) -> Term:
    distinct = ordered({inner for part in parts for inner in (part.args if part.op is Op.SIGMA else [part])})
    return distinct[0] if len(distinct) == 1 and distinct[0].sort is Sort.SIGMA else make(Op.SIGMA, distinct)


def _known(value: Term, given: Term) -> Term:
    """A sigma does not depend on the outcome, yet it need not lie within another."""
    is_sigma = (value.kind.result or value.kind).sort is Sort.SIGMA
    return make(Op.KNOWN, [value, given]) if value.random or is_sigma else TRUE


def _converges(limit: Term) -> Term:
    """A limit whose normal form is none exists, but for a derivative that has become a gradient."""
    if limit.op is Op.GRAD:
        return normal(stated(limit.op, limit.op.record.defined_if, limit.args))
    return make(Op.CONVERGES, [limit]) if limit.op in LIMITS else TRUE


def _analytic(op: Op, argument: Term) -> Term:
    if argument is ZERO and op.record.at_zero is not None:
        return number(op.record.at_zero)
    if op.record.parity and argument is not ZERO and split(summands(argument)[-1])[0] < 0:
        return mul(number(op.record.parity), _analytic(op, negative(argument)))
    return _turned_back(op, argument) if op.record.quarter_turn else make(op, [argument])


def _turned_back(op: Op, argument: Term) -> Term:
    """With the whole multiples of pi/2 taken out of the argument."""
    for part in (part for part in summands(argument) if PI in algebra.factors(part)):
        turns = divide(part, PI)
        whole = algebra.floor(turns) if turns.op is Op.NUM else turns
        if whole.sort is Sort.INT and whole is not ZERO:
            sign = ONE if mul(HALF, whole).sort is Sort.INT else power(MINUS_ONE, whole)
            return mul(sign, _analytic(op, minus(argument, mul(whole, PI))))
        if turns.op is Op.NUM and turns.value >= HALF.value:
            return normal(stated(op, op.record.quarter_turn, [minus(argument, mul(HALF, PI))]))
    return make(op, [argument])


# These take the number 0 for a zero of any type.
_LINEAR_BUILDERS: dict[Op, Callable[..., Term]] = {
    Op.ADD: add,
    Op.MUL: mul,
    Op.NEG: negative,
    Op.DIV: divide,
    Op.POW: power,
    Op.EXP: exp,
    Op.LOG: lambda x, base=None: divide(log(x), log(base)) if base else log(x),
    Op.ABS: algebra.absolute,
    Op.MIN: partial(algebra.extreme, Op.MIN),
    Op.MAX: partial(algebra.extreme, Op.MAX),
    Op.FLOOR: algebra.floor,
    Op.FACTORIAL: lambda n: evaluated(make(Op.FACTORIAL, [n])),
    Op.HARMONIC: lambda n: evaluated(make(Op.HARMONIC, [n])),
    Op.BINOMIAL: algebra.binomial,
    Op.CASES: cases,
    Op.INDICATOR: indicator,
    Op.ORIGIN: lambda: ZERO,
    Op.DOT: arrays.dot,
    Op.NORM: lambda x: power(arrays.dot(x, x), HALF),
    Op.MATMUL: arrays.matmul,
    Op.OUTER: arrays.outer,
    Op.TRANSPOSE: arrays.transpose,
    Op.TRACE: arrays.trace,
    Op.ENTRY: arrays.entry,
    Op.EXPECTATION: expectation,
    Op.CONDITIONAL: expectation,
    Op.VARIANCE: _variance,
    Op.PROBABILITY: lambda formula, given=None: expectation(indicator(formula), given),
    Op.MEAN: lambda body, *given: make(Op.MEAN, [body, *given]) if body.random else body,
    Op.SURELY: surely,
    Op.FINITE: lambda body: make(Op.FINITE, [body]) if body.random else TRUE,
    Op.CONVERGES: _converges,
    Op.AND: both,
    Op.OR: either,
    Op.NOT: negate,
    Op.EQ: equal,
    Op.SAME: equal,
    Op.NE: lambda left, right: negate(equal(left, right)),
    **{op: partial(compare, op) for op in (Op.LT, Op.LE, Op.GT, Op.GE)},
}
# These get each vector and matrix multiplied out, and each zero with its type.
_BUILDERS: dict[Op, Callable[..., Term]] = {
    Op.APPLY: _called,
    Op.MATPOW: arrays.matrix_power,
    Op.INV: arrays.inverse,
    Op.DET: arrays.determinant,
    Op.P_NORM: lambda x, p: power(arrays.dot(x, x), HALF) if p is TWO else make(Op.P_NORM, [x, p]),
    Op.SMOOTH: lambda f, bound: both(make(Op.DIFFERENTIABLE, [f]), make(Op.SMOOTH, [f, bound])),
    Op.MEMBER: _member,
    Op.SIGMA: _generated,
    Op.KNOWN: _known,
}
# Forms that need the term as it stands. `definedness` adds the one for `defined`, as it rests on this module.
OWN_FORMS: dict[Op, Callable[[Term], Term]] = {}


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """`term`, which is no binder, with other normal arguments."""
    op = term.op
    if builder := _LINEAR_BUILDERS.get(op):
        return builder(*args)
    args = [
        as_kind(expand(new), old.kind) if old.sort in ARRAYS else new
        for old, new in zip(term.args, args, strict=True)
    ]
    if builder := _BUILDERS.get(op):
        return builder(*args)
    if op.record.means:
        return normal(stated(op, op.record.means, args))
    return _analytic(op, *args) if op.record.ball and args else make(op, args, term.value)


@remembered
def normal(term: Term) -> Term:
    """Equal to `term` wherever that is defined."""
    if term.op is Op.NUM or term.op is Op.VAR:
        return term
    if term.op is Op.CHAIN:
        return both(*map(normal, links(term)))
    if term.op in OWN_FORMS:
        return OWN_FORMS[term.op](term)
    if term.op in BINDERS:
        body, index, *limits = enumerated(term).args
        inner = as_kind(normal(body), body.kind) if term.op is Op.FUN else normal(body)
        return bind(term.op, inner, index, *map(normal, limits))
    return rebuild(term, [normal(arg) for arg in term.args])


def enumerated(binder: Term) -> Term:
    """A binder over a set as one over the places of its members."""
    body, index, *limits = binder.args
    if not limits or limits[0].sort is not Sort.SET:
        return binder
    place = fresh("i", INT, body.free | binder.free)
    body = substitute(body, {index: make(Op.ELEMENT, [limits[0], place])})
    return make(binder.op, [body, place, ONE, make(Op.SIZE, limits)])


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    return normal(substitute(term, values))


@remembered
def instance(binder: Term, index: Term) -> Term:
    """The body of a normal binder at one value of its index."""
    return put(binder.args[0], {binder.args[1]: index})


def opened(binder: Term, taken: frozenset[Term] = frozenset()) -> tuple[Term, Term]:
    """A binder's body and index, the index renamed apart from `taken` and from the binder's own names."""
    index = fresh("i", binder.args[1].kind, taken | binder.free)
    return instance(binder, index), index


@remembered
def _height(term: Term) -> int:
    inner = max(map(_height, term.args), default=0)
    return inner + 1 if term.op in BINDERS else inner


_NEUTRAL = {Op.SUM: ZERO, Op.PROD: ONE, Op.INTEGRAL: ZERO, Op.EXISTS: FALSE, Op.SOME: FALSE}
_NEUTRAL |= dict.fromkeys((Op.ALL, Op.EVERY, Op.EVENTUALLY, Op.ASYMPTOTICALLY), TRUE)
_JOINS: dict[Op, Callable[..., Term]] = {Op.SUM: add, Op.PROD: mul, Op.ALL: both, Op.EXISTS: either}
_JOINS |= {Op.SUP: _LINEAR_BUILDERS[Op.MAX], Op.INF: _LINEAR_BUILDERS[Op.MIN]}


def _is_one_property(conjunction: Term) -> bool:
    """Whether it is the normal form of one of its own parts, which would grow back if it were split off."""
    return any(part.op.record.definition and normal(part) is conjunction for part in conjunction.args)


def _apart_from(limits: Sequence[Term], body: Term, index: Term) -> tuple[Term, Term]:
    """A limit may have a free name that is spelt like the index, as in diff(f(x), x) at x."""
    if all(index not in limit.free for limit in limits):
        return body, index
    other = fresh(index.value, index.kind, body.free.union(*(limit.free for limit in limits)))
    return put(body, {index: other}), other


def _is_call_of(body: Term, index: Term) -> bool:
    """Whether it is a function that is defined at every real, called with the index as one argument."""
    if body.op is not Op.APPLY or body.random or [arg for arg in body.args if index in arg.free] != [index]:
        return False
    return (body.args[0].kind.parameters or (REAL,) * len(body.args))[body.args.index(index) - 1] is REAL


def bind(op: Op, body: Term, index: Term, *limits: Term) -> Term:
    """A binder over normal parts. Its index is named after its height, so renamed copies coincide."""
    if body is _NEUTRAL.get(op):
        return body
    if op in (Op.ALL, Op.EXISTS) and not (limits and index.kind is INT and limits[0] is not MINUS_INFINITY):
        body, index = _apart_from(limits, body, index)
        inside = in_range(index, *limits) if limits else TRUE
        if op is Op.EXISTS:
            return bind(Op.SOME, both(inside, body), index)
        return both(
            *(
                bind(Op.EVERY, implies(inside, part), index)
                for part in (body.args if body.op is Op.AND else [body])
            )
        )
    if op in (Op.EVENTUALLY, Op.EVERY, Op.SOME) and index not in body.free:
        return body
    if op is Op.FUN and body.op is Op.APPLY and body.args[1:] == (index,):
        function = body.args[0]
        if (*function.kind.parameters, REAL)[0] is index.kind and index not in function.free:
            return function
    if op is Op.DIFF and _is_call_of(body, index):
        return make(Op.GRAD, [bind(Op.FUN, body, index), limits[0]])
    if op is Op.INTEGRAL and limits[0] is limits[1]:
        return ZERO
    if op in _JOINS and limits and (written := _written_out(op, body, index, *limits)) is not None:
        return written
    if op in (Op.ALL, Op.EVERY, Op.EVENTUALLY) and body.op is Op.AND and not _is_one_property(body):
        return both(*(bind(op, part, index, *limits) for part in body.args))
    height = _height(body) + 1
    while (name := variable(f"#{height}", index.kind)) in body.free and name is not index:
        height += 1
    renamed = body if name is index else as_kind(put(body, {index: name}), body.kind)
    binder = make(op, [renamed, name, *limits])
    return evaluated(binder) if op in (Op.SUM, Op.PROD) else binder


def _written_out(op: Op, body: Term, index: Term, low: Term, high: Term) -> Term | None:
    if high is INFINITY or low.kind is not INT or index.kind is not INT:
        return None
    length = minus(high, low)
    if (
        length.op is not Op.NUM
        or length.value >= MOST_WRITTEN_OUT
        or length.value * body.size > _MOST_WRITTEN_SIZE
    ):
        return None
    if length.value < 0 and op in (Op.SUP, Op.INF):
        return None
    try:
        return _JOINS[op](*(put(body, {index: add(low, number(i))}) for i in range(length.value // 1 + 1)))
    except Captured:
        return None


def throughout(binder: Term, formula: Term, index: Term, *limits: Term) -> Term:
    """That a formula in `index` holds wherever the value of `binder` depends on its body."""
    if binder.op in (Op.EVENTUALLY, Op.ASYMPTOTICALLY):
        return bind(Op.EVENTUALLY, formula, index)
    formula, index = _apart_from(limits, formula, index)
    if binder.op is Op.INTEGRAL:
        low, high = limits
        between = either(
            both(below(low, index), below(index, high)), both(below(high, index), below(index, low))
        )
        return bind(Op.EVERY, implies(between, formula), index)
    if binder.op not in (Op.LIM, Op.DIFF):
        return bind(Op.ALL, formula, index, *limits)
    place = limits[0]
    if place.sort is Sort.INFINITE:
        return bind(
            Op.EVENTUALLY, formula if place is INFINITY else put(formula, {index: negative(index)}), index
        )
    reach = fresh("r", REAL, formula.free | place.free | {index})
    near = both(below(minus(place, reach), index), below(index, add(place, reach)))
    near = both(near, compare(Op.NE, index, place)) if binder.op is Op.LIM else near
    if formula is TRUE:
        return TRUE
    return bind(Op.SOME, both(below(ZERO, reach), bind(Op.EVERY, implies(near, formula), index)), reach)


def below(left: Term, right: Term) -> Term:
    """Either may be infinite."""
    if left is INFINITY or right is MINUS_INFINITY:
        return FALSE
    return TRUE if Sort.INFINITE in (left.sort, right.sort) else compare(Op.LT, left, right)
