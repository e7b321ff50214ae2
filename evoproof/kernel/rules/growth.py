"""Rules for statements about all large values of one name.

`eventually(formula, n)` is true if the formula is true for all large n, and false if it is false for
arbitrarily large n. `asymptotically(f = O(g), n)` says that for some C, eventually |f| <= C*|g|; with `o`,
that this is so for every C > 0. `asymptotically(A or f = O(g), n)` says so of the n at which A is false.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from evoproof.kernel.algebra import absolute, add, factors, mul, scaled
from evoproof.kernel.definedness import domain, holds
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import (
    COMPARISONS,
    INEQUALITIES,
    at_least,
    both,
    compare,
    in_range,
    is_whole,
    positive,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put, rebuild
from evoproof.kernel.orders import Advice, Orders, Size
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.kernel.rules.sums import partial_sum
from evoproof.kernel.scales import TooShort
from evoproof.kernel.series import Expansion, Hints, sign_goal
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import FALSE, INFINITY, ONE, TRUE, Term, fresh, make, number
from evoproof.language.types import INT, REAL, Sort

MOST_SERIES_TERMS = 12
MOST_RESIDUES = 12


Table = tuple[tuple[Term, Term, Term], ...]
# How to repeat an expansion: the signs that it used, its length, its potentials and its bounds.
Recipe = tuple[tuple[Term, ...], int, Table, Table]
_TABLE = [("listed number", "listed number", "listed number")]
_RECIPE = (["listed formula"], set(range(1, MOST_SERIES_TERMS + 1)), _TABLE, _TABLE)


def _looked_up(table: Table, key: Term) -> tuple[Term, Term]:
    rows = [row[1:] for row in table if row[0] is key]
    require(rows, f"series: cannot expand {key.op}")
    return rows[0]


def replayed(goal: Goal, x: Term, recipe: Recipe) -> Expansion:
    signs, length, *tables = recipe
    require(all(x not in sign.free for sign in signs), "series: a sign depends on the name that grows")
    hinted = (term for table in tables for row in table for term in row)
    require(all(term.free <= goal.free | {x} for term in hinted), "series: a hint has a strange name")
    hints = Hints(*(partial(_looked_up, table) for table in tables))
    return Expansion(x, signs.__contains__, length, goal.free, hints)


def _debts(goal: Goal, x: Term, expansion: Expansion, signs: Iterable[Term]) -> list[Goal]:
    eventual = (goal.then(bind(Op.EVENTUALLY, need, x)) for need in expansion.needs)
    return [*eventual, *(sign_goal(goal, sign) for sign in signs)]


@rule(_RECIPE, int)
def dominant(goal: Goal, recipe: Recipe, skipped: int) -> list[Goal]:
    """In the expansion of f, the first `skipped` coefficients are not negative and the next is positive."""
    require(goal.show.op is Op.EVENTUALLY, "dominant: the conclusion is not eventually(...)")
    body, x = opened(goal.show, goal.free)
    require(body.op in (*INEQUALITIES, Op.EQ) and skipped >= 0, "dominant: not an inequality or an equation")
    expansion = replayed(goal, x, recipe)
    series = expansion.of(body.args[0])
    coefficients = [coefficient for _, coefficient in series.terms]
    needs = [compare(Op.EQ if body.op is Op.EQ else Op.GE, c) for c in coefficients[:skipped]]
    if skipped < len(coefficients) and body.op is not Op.EQ:
        needs.append(positive(coefficients[skipped]))
    elif skipped < len(coefficients) or series.error is not None or body.op is Op.GT:
        raise TooShort("dominant: no term is left to decide the sign")
    return _debts(goal, x, expansion, (*recipe[0], *needs))


@rule(_RECIPE)
def orders(goal: Goal, recipe: Recipe) -> list[Goal]:
    """The leading scale of g is that of f or larger, for f = O(g); it is larger, for f = o(g)."""
    require(goal.show.op is Op.ASYMPTOTICALLY, "orders: not a statement about growth")
    relation, x = opened(goal.show, goal.free)
    require(relation.op in (Op.BIG_O, Op.LITTLE_O), "orders: not a statement about growth")
    expansion = replayed(goal, x, recipe)
    if (size := expansion.size(expansion.of(relation.args[0]))) is not None:
        bound, side = expansion.from_leading(expansion.of(relation.args[1]))
        require(side, "orders: the bound is 0")
        require(
            expansion.order(bound.terms[0][0], size) >= (1 if relation.op is Op.LITTLE_O else 0),
            "orders: it grows too fast",
        )
    return _debts(goal, x, expansion, recipe[0])


@rule(set(range(2, MOST_RESIDUES + 1)))
def subsequences(goal: Goal, modulus: int) -> list[Goal]:
    """What holds for large integers of each residue holds for all large integers."""
    require(goal.show.op in (Op.EVENTUALLY, Op.ASYMPTOTICALLY), "subsequences: not about large values")
    body, n = opened(goal.show, goal.free)
    require(n.sort is Sort.INT, "subsequences: the name that grows must be whole")
    places = (add(scaled(modulus, n), number(residue)) for residue in range(modulus))
    return [goal.then(bind(goal.show.op, put(body, {n: place}), n)) for place in places]


@rule()
def unrestricted(goal: Goal) -> list[Goal]:
    """A growth rate that holds along all large values holds along some of them."""
    require(goal.show.op is Op.ASYMPTOTICALLY, "unrestricted: not a statement about growth")
    body, x = opened(goal.show, goal.free)
    require(body.op is Op.OR, "unrestricted: the limit is not restricted")
    return [goal.then(bind(Op.ASYMPTOTICALLY, body.args[-1], x))]


@rule("new index")
def each_term(goal: Goal, index: Term) -> list[Goal]:
    """A multiple of a sum of a fixed number of terms is O(g), or o(g), if each of them is."""
    require(goal.show.op is Op.ASYMPTOTICALLY, "each_term: not a statement about growth")
    relation, x = opened(goal.show, goal.free | {index})
    require(relation.op in (Op.BIG_O, Op.LITTLE_O), "each_term: not a statement about growth")
    f, g = relation.args
    total = next((factor for factor in factors(f) if factor.op is Op.SUM), f)
    multiple = mul(*(factor for factor in factors(f) if factor is not total))
    require(total.op is Op.SUM and total.args[3] is not INFINITY, "each_term: not a finite sum")
    require(all(x not in end.free for end in total.args[2:]), "each_term: the number of terms is not fixed")
    one = bind(Op.ASYMPTOTICALLY, make(relation.op, [mul(multiple, instance(total, index)), g]), x)
    return [
        goal.side(*map(domain, total.args[2:])),
        goal.assuming(in_range(index, *total.args[2:])).then(one),
    ]


@rule()
def summable(goal: Goal) -> list[Goal]:
    """A series converges if the partial sums of its absolute values are O(1)."""
    require(goal.show.op is Op.CONVERGES, "summable: the conclusion is not converges(...)")
    total, last = _up_to_a_fresh_end(goal, goal.show.args[0], absolute)
    return [goal.then(bind(Op.ASYMPTOTICALLY, make(Op.BIG_O, [total, ONE]), last))]


@rule()
def divergent(goal: Goal) -> list[Goal]:
    """A series does not converge if its partial sums tend to infinity in size."""
    denied = goal.show.args[0] if goal.show.op is Op.NOT else FALSE
    require(denied.op is Op.CONVERGES, "divergent: the conclusion is not `not converges(...)`")
    total, last = _up_to_a_fresh_end(goal, denied.args[0], lambda term: term)
    return [goal.then(bind(Op.ASYMPTOTICALLY, make(Op.LITTLE_O, [ONE, total]), last))]


def _up_to_a_fresh_end(goal: Goal, series: Term, of_term: Callable[[Term], Term]) -> tuple[Term, Term]:
    require(series.op is Op.SUM, "not a sum")
    body, k = opened(series, goal.free)
    last = fresh("m", Sort.INT, goal.free | {k})
    return partial_sum(series, of_term(body), k, last), last


@rule("new name", "formula")
def for_large(goal: Goal, x: Term, condition: Term) -> list[Goal]:
    """Prove that `condition` eventually holds, and the formula wherever it and the eventual hypotheses do."""
    require(goal.show.op is Op.EVENTUALLY or goal.show is FALSE, "for_large: not about large values")
    require(goal.show is FALSE or x.sort is goal.show.args[1].sort, "for_large: the name has the wrong sort")
    eventual = [h for h in goal.given if h.op is Op.EVENTUALLY and h.args[1].sort in (x.sort, Sort.REAL)]
    at_x = goal.without(*eventual).assuming(condition, *(instance(h, x) for h in eventual))
    shown = FALSE if goal.show is FALSE else instance(goal.show, x)
    return [goal.then(bind(Op.EVENTUALLY, holds(condition), x)), at_x.then(shown)]


def within(growth: Term, constant: Term, taken: frozenset[Term]) -> Term:
    """For `f = O(g)` or `f = o(g)`: eventually |f| <= constant*|g|."""
    require(growth.op is Op.ASYMPTOTICALLY, "not a statement about growth")
    relation, x = opened(growth, taken | constant.free)
    require(relation.op in (Op.BIG_O, Op.LITTLE_O), "not a statement about growth")
    f, g = relation.args
    return bind(Op.EVENTUALLY, at_least(mul(constant, absolute(g)), absolute(f)), x)


@rule("number")
def big_o(goal: Goal, constant: Term) -> list[Goal]:
    """Give the constant for f = O(g)."""
    bounded = within(goal.show, constant, goal.free)
    require(goal.show.args[0].op is Op.BIG_O, "big_o: the conclusion is not f = O(g)")
    return [goal.side(domain(constant)), goal.then(bounded)]


@rule("new name")
def little_o(goal: Goal, constant: Term) -> list[Goal]:
    """Prove f = o(g) for an arbitrary positive constant."""
    require(constant.sort is Sort.REAL, "little_o: the constant must be real")
    return [goal.assuming(positive(constant)).then(within(goal.show, constant, goal.free))]


@rule("formula", "listed number")
def use_growth(goal: Goal, hypothesis: Term, constant: Term) -> list[Goal]:
    """A hypothesis f = O(g) yields some fresh positive constant; f = o(g) holds with any that you choose."""
    require(hypothesis in goal.given, "use_growth: no such hypothesis")
    used = goal.without(hypothesis).assuming(positive(constant), within(hypothesis, constant, goal.free))
    if hypothesis.args[0].op is Op.LITTLE_O:
        return [goal.side(domain(constant), positive(constant)), used]
    require(
        constant.op is Op.VAR and constant.sort is Sort.REAL, "use_growth: the constant must be a real name"
    )
    require(constant not in goal.free, "use_growth: the constant is not fresh")
    return [used]


MOST_TAYLOR_TERMS = 5
_LARGE = (Op.EVENTUALLY, Op.ASYMPTOTICALLY)
_TERM = "listed number"
_RATE = ({Op.BIG_O, Op.LITTLE_O}, _TERM, _TERM, _TERM)
# The length, and the answers that each part of the advice gave.
Record = tuple[int, Any, Any, Any, Any]
_RECORD = (
    set(range(1, MOST_TAYLOR_TERMS + 1)),
    ["listed formula"],
    [(_TERM, [_RATE])],
    [(_TERM, (_TERM, _TERM))],
    [(_TERM, _RATE)],
)


def _terms_in(item: Any) -> Iterator[Term]:
    if isinstance(item, Term):
        yield item
    elif isinstance(item, tuple):
        yield from (term for part in item for term in _terms_in(part))


def advised(goal: Goal, x: Term, record: Record) -> Orders:
    require(all(t.free <= goal.free | {x} for t in _terms_in(record)), "orders: advice has a strange name")
    length, formulas, *tables = record
    return Orders(x, length, goal.free, Advice(formulas.__contains__, *(dict(table).get for table in tables)))


def follows(orders: Orders, body: Term) -> bool:
    """Whether the calculus shows a comparison or a growth rate."""
    f = body.args[0]
    match body.op:
        case Op.GE:
            return orders.sign(f, [1]) is not None
        case Op.GT:
            return orders.sign(f, [1]) == (1, True)
        case Op.NE:
            return orders.sign(f) in ((1, True), (-1, True))
        case Op.EQ:
            return all(orders.sign(f, [side]) for side in (1, -1))
    return orders.is_of_order(f, body.args[1], Size.SMALL if body.op == Op.LITTLE_O else Size.BOUNDED)


@rule(_RECORD)
def absorb(goal: Goal, record: Record) -> list[Goal]:
    """Multiply out, and see that each product is absorbed by another or has the right sign."""
    require(goal.show.op in _LARGE, "absorb: not about large values")
    body, x = opened(goal.show, goal.free)
    kinds = COMPARISONS if goal.show.op is Op.EVENTUALLY else (Op.BIG_O, Op.LITTLE_O)
    require(body.op in kinds, "absorb: not a comparison or a growth rate")
    orders = advised(goal, x, record)
    require(follows(orders, body), "absorb: some product is left")
    return [goal.then(need) for need in orders.needs]


@rule("new name", "new name", "number", "formula")
def compose(goal: Goal, x: Term, y: Term, inner: Term, shape: Term) -> list[Goal]:
    """What holds for all large y holds for large x at y = inner(x), if that tends to infinity."""
    require(goal.show.op in _LARGE and x.type is goal.show.args[1].type, "compose: not about large x")
    require_apart("compose", x, shape)
    require_apart("compose", y, inner)
    require(bind(goal.show.op, put(shape, {y: inner}), x) is goal.show, "compose: that is another statement")
    exists = both(domain(inner), positive(inner), is_whole(inner) if y.kind is INT else TRUE)
    # Putting a value in may mend a hole of the shape, about which the last goal says nothing.
    return [
        goal.then(bind(Op.EVENTUALLY, exists, x)),
        goal.then(bind(Op.ASYMPTOTICALLY, make(Op.LITTLE_O, [ONE, inner]), x)),
        goal.then(bind(Op.EVENTUALLY, domain(shape), y)),
        goal.then(bind(goal.show.op, shape, y)),
    ]


@rule(["new name"], "number")
def exhibit_function(goal: Goal, parameters: tuple[Term, ...], value: Term) -> list[Goal]:
    """Prove that a function exists by giving its value, which need only be defined for large arguments."""
    require(goal.show.op is Op.SOME, "exhibit_function: the conclusion is not exists(...)")
    taken = goal.free.union(parameters)
    body, function = opened(goal.show, taken)
    is_alike = tuple(name.kind for name in parameters) == function.kind.parameters
    require(is_alike and parameters and function.kind.result is REAL, "exhibit_function: another type")
    exists = domain(value)

    def visit(term: Term, bound: frozenset[Term], large: frozenset[Term]) -> Term:
        if function not in term.free:
            return term
        require(term is not function, "exhibit_function: the function is not called")
        if term.op in BINDERS:
            inner, index = opened(term, bound)
            inner = visit(inner, bound | {index}, large | {index} if term.op in _LARGE else large)
            return bind(term.op, inner, index, *(visit(limit, bound, large) for limit in term.args[2:]))
        if term.op is not Op.APPLY or term.args[0] is not function:
            return rebuild(term, [visit(arg, bound, large) for arg in term.args])
        arguments = [visit(arg, bound, large) for arg in term.args[1:]]
        pairs = dict(zip(parameters, arguments, strict=True))
        require(exists is TRUE or arguments[0] in large, "exhibit_function: an argument may be small")
        require(
            all(arg.sort is Sort.INT for name, arg in pairs.items() if name.kind is INT),
            "exhibit_function: an argument may not be whole",
        )
        return put(value, pairs)

    shown = visit(body, taken | {function}, frozenset())
    for name in parameters[1:]:
        exists = bind(Op.EVERY, exists, name)
    return [goal.then(bind(Op.EVENTUALLY, exists, parameters[0])), goal.then(shown)]
