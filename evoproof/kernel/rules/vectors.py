"""Rules for vectors and matrices. All but `in_entries` hold in every dimension."""

from __future__ import annotations

from itertools import product

from evoproof.kernel.algebra import absolute, add, minus, mul, power, scaled
from evoproof.kernel.arrays import combination, dot
from evoproof.kernel.definedness import defined
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.grids import determinant
from evoproof.kernel.normal import normal, put, surely
from evoproof.kernel.rings import is_zero
from evoproof.kernel.rules.logic import require_alike
from evoproof.kernel.rules.registry import rule
from evoproof.kernel.structures import Structure
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, ZERO, Term, fresh, ordered, substitute, subterms
from evoproof.language.types import ARRAYS, NUMBERS, REAL, Sort

Weighted = tuple[tuple[Term, Term], ...]
Change = tuple[Term, Term, tuple[tuple[Term, Term], ...]]
WEIGHTED = [("number", "vector")]
MOST_IN_A_MINOR = 4
_COMPUTED = NUMBERS | ARRAYS | {Sort.FORMULA, Sort.INFINITE}


def norm(vector: Term) -> Term:
    return power(dot(vector, vector), HALF)


def _total(weighted: Weighted) -> Term:
    return add(*(mul(*pair) for pair in weighted))


def _require_names(rule_name: str, *vectors: Term) -> None:
    require(all(vector.op is Op.VAR for vector in vectors), f"{rule_name}: a vector is not a name")


@rule("vector", WEIGHTED)
def equal_vectors(goal: Goal, name: Term, weighted: Weighted) -> list[Goal]:
    """Replace a name by a combination of names that is proved to lie at distance 0 from it."""
    _require_names("equal_vectors", name, *(vector for _, vector in weighted))
    value = _total(weighted)
    gap = minus(name, value)
    return [goal.side(defined(value)), goal.then(compare(Op.EQ, dot(gap, gap))), goal.put({name: value})]


@rule("vector", WEIGHTED)
def translate(goal: Goal, name: Term, weighted: Weighted) -> list[Goal]:
    """As x runs through all vectors, so does x + w, for a w that does not depend on x."""
    _require_names("translate", name)
    shift = _total(weighted)
    require(name not in shift.free, "translate: the shift depends on the name that moves")
    return [goal.side(defined(shift)), goal.put({name: add(name, shift)})]


@rule(["vector"])
def gram(goal: Goal, vectors: tuple[Term, ...]) -> list[Goal]:
    """The determinant of the inner products of some vectors is not negative."""
    require(len(vectors) <= MOST_IN_A_MINOR, "gram: too many vectors")
    minor = determinant([[dot(u, v) for v in vectors] for u in vectors])
    return [goal.side(defined(*vectors)), goal.assuming(at_least(minor))]


@rule("vector", "vector")
def cauchy_schwarz(goal: Goal, u: Term, v: Term) -> list[Goal]:
    """-|u||v| <= dot(u, v) <= |u||v|."""
    bounds = (at_least(mul(norm(u), norm(v)), scaled(side, dot(u, v))) for side in (1, -1))
    return [goal.side(defined(u, v)), goal.assuming(*bounds)]


@rule("vector", WEIGHTED)
def triangle(goal: Goal, total: Term, weighted: Weighted) -> list[Goal]:
    """If total = c1*v1 + c2*v2 + ..., its norm is at most |c1||v1| + |c2||v2| + ...."""
    gap = combination(minus(total, _total(weighted)))
    require(all(map(is_zero, gap.values())), "triangle: the parts do not add up")
    bound = add(*(mul(absolute(weight), norm(vector)) for weight, vector in weighted))
    needs = goal.side(defined(total, *(term for pair in weighted for term in pair)))
    return [needs, goal.assuming(at_least(bound, norm(total)))]


@rule([("number", "vector", "vector")])
def coordinatewise(goal: Goal, entries: tuple[tuple[Term, Term, Term], ...]) -> list[Goal]:
    """If the sum of c*x*y is not negative for all reals x, y, ..., neither is the sum of c*dot(x, y)."""
    taken = goal.free.union(*(term.free for entry in entries for term in entry))
    reals: dict[Term, Term] = {}
    for name in dict.fromkeys(name for entry in entries for name in entry[1:]):
        _require_names("coordinatewise", name)
        reals[name] = fresh(f"{name.value}_i", Sort.REAL, {*taken, *reals.values()})
    return [
        goal.side(defined(*(weight for weight, _, _ in entries))),
        goal.then(at_least(add(*(mul(weight, reals[x], reals[y]) for weight, x, y in entries)))),
        goal.assuming(at_least(add(*(mul(weight, dot(x, y)) for weight, x, y in entries)))),
    ]


@rule()
def in_entries(goal: Goal) -> list[Goal]:
    """Where every size is a numeral, name each entry, and compute as at a counterexample."""
    parts = list(subterms(*goal.given, goal.show))
    is_plain = all(not part.random and part.sort in _COMPUTED for part in parts)
    sizes = (size for part in parts for size in (part.value if part.op is Op.DIMENSION else part.kind.sizes))
    require(is_plain and all(size in range(MOST_IN_A_MINOR + 1) for size in sizes), "in_entries: not small")
    structure, taken = Structure({}, [ONE]), set(goal.free)
    for name in (name for name in ordered(goal.free) if name.sort in ARRAYS):
        entries = []
        for place in product(*(range(1, size + 1) for size in structure.shape(name.kind))):
            entries.append(fresh(f"{name.value}_{''.join(map(str, place))}", REAL, taken))
            taken.add(entries[-1])
        structure.values[name] = [tuple(entries)]
    return [Goal.of(map(structure.at, goal.given), structure.at(goal.show))]


def _at(context: Term, equation: Term, value: Term) -> Term:
    """A function of one name, at a value of the type of the equation's sides."""
    is_linear = equation.op is Op.EQ or (equation.op is Op.SAME and equation.args[0].sort in ARRAYS)
    require(is_linear and context.op is Op.FUN, "modulo: not an equation and a function")
    body, hole = context.args
    kind = REAL if equation.op is Op.EQ else equation.args[0].kind
    require(hole.kind is kind, "modulo: the function does not fit the equation")
    return substitute(body, {hole: value})


@rule([("value", "value", [("statement", "term")])], ["formula"])
def modulo(goal: Goal, changes: tuple[Change, ...], hypotheses: tuple[Term, ...]) -> list[Goal]:
    """Put each new term for its old one, in the conclusion and in copies of some hypotheses.

    old - new is a sum of terms f(g) - f(0), each for a function f and a proved equation g == 0.
    """
    require({*hypotheses} <= {*goal.given}, "modulo: no such hypothesis")
    terms: list[Term] = []
    for old, new, multiples in changes:
        require_alike("modulo", old, new)
        pairs = [(_at(f, equation, equation.args[0]), _at(f, equation, ZERO)) for equation, f in multiples]
        gap = minus(minus(old, new), add(*(minus(*map(normal, pair)) for pair in pairs)))
        weights = combination(gap).values() if gap.sort in ARRAYS else [gap]
        require(all(map(is_zero, weights)), "modulo: not an identity")
        terms += [old, new, *(there for there, _ in pairs)]
    equations = dict.fromkeys(equation for *_, multiples in changes for equation, _ in multiples)
    values = {old: new for old, new, _ in changes}
    return [
        goal.side(surely(defined(*terms, *equations))),
        *(goal.then(surely(equation)) for equation in equations),
        goal.assuming(*(put(formula, values) for formula in hypotheses)).then(put(goal.show, values)),
    ]
