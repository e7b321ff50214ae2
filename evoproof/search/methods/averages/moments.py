"""Write every expectation in terms of moments, state what is always true of those, and pass to numbers.

Splitting on events first gives moments on each cell, such as E[X^2*indicator(X > t)]. Markov's, Chebyshev's,
Cantelli's and the Paley-Zygmund inequalities and union bounds are then algebra.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from typing import Any

from evoproof.kernel.algebra import (
    absolute,
    add,
    base_and_exponent,
    expand,
    factors,
    minus,
    mul,
    negative,
    power,
    primitive,
    scaled,
    split,
    summands,
)
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, both, conjuncts, negate, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import expectation, normal, put
from evoproof.kernel.rings import is_zero
from evoproof.kernel.rules.expectations import at_outcome, finiteness
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, ONE, TRUE, ZERO, Term, make, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, formulas_of, parts
from evoproof.search.methods.averages.expectations import (
    Polynomial,
    all_to_numbers,
    at_an_outcome,
    in_numbers,
    means,
    polynomial,
    sure,
)
from evoproof.search.methods.base import Proposals
from evoproof.search.methods.reductions import (
    has_randomness,
    is_promising,
    names_for,
)
from evoproof.search.sampling.landscape import fraction

Fact = tuple[Any, ...]  # a rule and its arguments
Cell = tuple[Term, dict[Term, Term]]  # an event, and what the piecewise terms are there
_MOST_CELLS = 16
_MOST_MOMENTS = 30
_MOST_SINGLES = 8


def branches(term: Term) -> list[Cell]:
    if term.op is Op.INDICATOR:
        return [(term.args[0], {term: ONE}), (negate(term.args[0]), {term: ZERO})]
    if term.op is Op.ABS:
        sign = at_least(term.args[0])
        return [(sign, {term: term.args[0]}), (negate(sign), {term: negative(term.args[0])})]
    side = 1 if term.op is Op.MAX else -1
    return [
        (
            both(
                *(
                    at_least(scaled(side, minus(a, b)), strict=j < i)
                    for j, b in enumerate(term.args)
                    if j != i
                )
            ),
            {term: a},
        )
        for i, a in enumerate(term.args)
    ]


def _piecewise(body: Term) -> Iterator[Term]:
    """The piecewise terms in which `body` is a polynomial, inner ones first."""
    if body.random and (
        body.op in (Op.ADD, Op.MUL, Op.ABS, Op.MAX, Op.MIN)
        or (body.op is Op.POW and body.args[1].sort is Sort.INT)
    ):
        for arg in body.args:
            yield from _piecewise(arg)
    if body.random and body.op in (Op.INDICATOR, Op.ABS, Op.MAX, Op.MIN):
        yield body


def _consequences(formula: Term) -> list[Term]:
    """For a bound on an absolute value, what may follow without it: two bounds, and one on the square."""
    sizes = [p for p in parts(formula, ops=(Op.ABS,)) if p.random][-1:] if formula.op in INEQUALITIES else []
    linear = coefficients(formula.args[0], sizes) if sizes else None
    if not linear or (weight := linear[0][sizes[0]]).op is not Op.NUM or not weight.value:
        return []
    inner, bound = sizes[0].args[0], scaled(-1 / weight.value, linear[1])
    squared = at_least(mul(weight, minus(mul(inner, inner), mul(bound, bound))))
    return [squared, *(put(formula, {sizes[0]: scaled(side, inner)}) for side in (1, -1) if weight.value < 0)]


def _exponents(monomial: Term) -> dict[Term, Fraction]:
    """The logarithm of the monomial's size, as a combination of atoms."""
    found: dict[Term, Fraction] = {}
    for base, exponent in map(base_and_exponent, factors(monomial)):
        if base.op is Op.EXP:
            pairs = [(make(Op.EXP, [rest]), c) for c, rest in map(split, summands(expand(base.args[0])))]
        elif exponent.op is not Op.NUM:
            pairs = [(power(base, split(exponent)[1]), split(exponent)[0])]
        else:
            pairs = [(base.args[0] if base.op is Op.ABS else base, exponent.value)]
        for atom, count in pairs:
            size = absolute(atom)
            found[size] = found.get(size, Fraction(0)) + count
    return found


def _share(mean: Term, first: Term, second: Term) -> Fraction | None:
    """t, if |mean| is first^t*second^(1 - t) for some 0 < t < 1."""
    c, a, b = map(_exponents, (mean, first, second))
    events = [
        {atom for atom in side if atom.op is Op.ABS and atom.args[0].op is Op.INDICATOR} for side in (c, a, b)
    ]
    atoms = {*a, *b, *c}.difference(*events)
    gaps = [(c.get(x, 0) - b.get(x, 0), a.get(x, 0) - b.get(x, 0)) for x in atoms]
    shares = {Fraction(top) / bottom if bottom else Fraction(-1) for top, bottom in gaps if top or bottom}
    if len(shares) != 1 or not events[0] >= events[1] | events[2]:
        return None
    return share if 0 < (share := shares.pop()) < 1 and share.denominator <= 6 else None


class Moments:
    """`linear` holds facts for `start`; `holder` holds groups of facts, each with one Hölder inequality."""

    def __init__(self, oracle: Oracle, goal: Goal, *, split_cells: bool) -> None:
        self.oracle, self.root = oracle, goal
        self.goal, self._finite = goal, {ONE: True}
        self._outcome, self._names = at_an_outcome(goal)
        self._cuts: list[Term] = []
        self.bodies = [atom.args[0] for atom in means(*formulas_of(goal))]
        self.cells = self._cells() if split_cells else [(TRUE, {})]
        self.linear: list[Fact] = []
        self.holder: list[list[Fact]] = []
        self._moments: dict[Term, dict[Term, None]] = {event: {ONE: None} for event, _ in self.cells}

    def start(self, facts: Sequence[Fact]) -> tuple[Plan, Plan]:
        """A plan that adds the facts, and its last hole."""
        onward = plan = Plan(self.root)
        for lemma in self._cuts:
            onward = onward.apply("cut", lemma)
        for fact in facts:
            self.oracle.effort.spend(300)
            onward = onward.apply(*fact)
        return plan, onward

    def holds(self, formula: Term, event: Term = TRUE) -> bool:
        """Whether the formula is quickly seen to be true at every outcome in the event."""
        goal = self._outcome.assuming(at_outcome(event, self._names)).then(at_outcome(formula, self._names))
        return self.oracle.proves(goal.put(names_for(goal, means(*formulas_of(goal)), "m")))

    def _cells(self) -> list[Cell]:
        cells: list[Cell] = [(TRUE, {})]
        splits = [
            branches(term) for term in dict.fromkeys(t for body in self.bodies for t in _piecewise(body))
        ]
        for formula in (formula for formula in sure(self.root) if formula.op is Op.OR):
            splits.append(
                [(both(*map(negate, formula.args[:i]), part), {}) for i, part in enumerate(formula.args)]
            )
        for split_up in splits:
            finer = []
            for event, values in cells:
                options = [
                    (put(case, values), {t: put(v, values) for t, v in own.items()}) for case, own in split_up
                ]
                possible = [option for option in options if not self.holds(negate(option[0]), event)]
                # The one part of a disjunction that is left is news about the cell.
                finer += [
                    (both(event, case) if possible[1:] or not own else event, values | own)
                    for case, own in possible
                ]
            if len(finer) > _MOST_CELLS:
                break
            cells = finer
        return cells

    def is_finite(self, body: Term) -> bool:
        if body not in self._finite:
            wanted = finiteness(self.goal, body)
            self._finite[body] = all(self.oracle.holds(self.goal, part) for part in conjuncts(wanted))
            for part in conjuncts(wanted) if self._finite[body] else ():
                self._cuts.append(part)
                self.goal = self.goal.assuming(part)
        return self._finite[body]

    def _in_cell(self, body: Term, cell: Cell) -> Polynomial:
        """Monomials whose expectations may not be finite are kept together."""
        weights = polynomial(put(body, cell[1]))
        if self.is_finite(body) and not all(self.is_finite(_on(cell[0], m)) for m in weights):
            whole = {m: w for m, w in weights.items() if not self.is_finite(_on(cell[0], m))}
            content, lump = primitive(add(*map(mul, whole, whole.values())))
            if len(whole) > 1 and self.is_finite(scaled(content, lump)) and len(self.cells) == 1:
                return {m: w for m, w in weights.items() if m not in whole} | {scaled(content, lump): ONE}
            return {body: ONE}
        return weights

    def _identity(self, body: Term) -> None:
        weighted = [(ONE, body)]
        for cell in self.cells:
            weights = self._in_cell(body, cell)
            self._moments[cell[0]] |= dict.fromkeys(weights)
            weighted += [(negative(weight), _on(cell[0], m)) for m, weight in weights.items()]
        if weighted[1:] != [(negative(ONE), body)]:
            self.linear.append(("average", tuple(weighted), Op.EQ))

    def collect(self) -> bool:
        """False if there are too many moments."""
        for body in [*self.bodies, ONE] if len(self.cells) > 1 else [*self.bodies]:
            self._identity(body)
        for formula in (f for f in sure(self.root) if f.op in INEQUALITIES and len(self.cells) == 1):
            # A bound on one moment's body may go through another that the goal does not mention.
            known = self._moments[self.cells[0][0]]
            missing = [m for m in polynomial(formula.args[0]) if m not in known]
            if (
                len(missing) == 1
                and len(polynomial(formula.args[0]).keys() - {ONE}) > 1
                and self.is_finite(missing[0])
            ):
                known[missing[0]] = None
        if sum(map(len, self._moments.values())) > _MOST_MOMENTS:
            return False
        for cell in self.cells:
            self._constraints(cell)
            written = self.bodies if len(self.cells) == 1 else []
            bodies = dict.fromkeys([*self._moments[cell[0]], *written])
            signed = [body for body in bodies if self._range(body, cell[0])]
            for first, second in combinations(signed, 2):
                self._between(first, second, bodies, cell[0])
        if [event for event, _ in self.cells] == [TRUE]:
            self._covariances()
        return True

    def _covariances(self) -> None:
        """A covariance is at most the product of the standard deviations, if all five moments are at hand."""
        moments = self._moments[TRUE].keys()
        for a, b in combinations((m for m in moments if m is not ONE and mul(m, m) in moments), 2):
            if mul(a, b) in moments and a.free.isdisjoint(b.free):
                x, y = (minus(m, expectation(m)) for m in (a, b))
                bodies = mul(x, y), mul(x, x), mul(y, y)
                identities = (
                    ((ONE, t), *((negative(w), m) for m, w in polynomial(t).items())) for t in bodies
                )
                holder = ("holder", bodies[0], bodies[1], 1, bodies[2], 1)
                self.holder.append([*(("average", identity, Op.EQ) for identity in identities), holder])

    def _between(self, first: Term, second: Term, bodies: Iterable[Term], event: Term) -> None:
        """Hölder's inequality for each geometric mean of two bodies whose expectation is at hand."""
        ends = _on(event, first), _on(event, second)
        shares = {mean: share for mean in bodies if (share := _share(mean, first, second))}
        if event is TRUE and (sure(self.root) or any(map(any, map(_piecewise, self.bodies)))):
            # The square of a body may be below the product for some other reason than its shape.
            for mean in (body for body in self.bodies if body not in (first, second, *shares)):
                is_related = mean.free & (first.free | second.free) and {first, second} <= {ONE, *self.bodies}
                if is_related and self.holds(at_least(mul(first, second), mul(mean, mean))):
                    shares[mean] = Fraction(1, 2)
        for mean, share in shares.items():
            p, q = share.numerator, share.denominator - share.numerator
            self.holder.append([("holder", _on(event, mean), ends[0], p, ends[1], q)])
        moments = self._moments[event].keys()
        pairs = [base_and_exponent(factor) for end in (first, second) for factor in factors(end)]
        # Two squares that were both multiplied out, or both left whole, have a product that may be known.
        alike = (first in moments) == (second in moments) and Fraction(1, 2) not in shares.values()
        if alike and event is TRUE and all(k.op is Op.NUM and k.value % 2 == 0 for _, k in pairs):
            root = expand(mul(*(power(base, mul(HALF, k)) for base, k in pairs)))
            weights = polynomial(root)
            if not weights.keys() <= moments:
                # The square of their sum or difference gives the product too.
                gaps = ((body, minus(body, add(first, second))) for body in self.bodies)
                third = next(
                    (b for b, gap in gaps if is_zero(minus(mul(gap, gap), scaled(4, mul(root, root))))), None
                )
                if third is None or ONE in (first, second) or third in (first, second):
                    return
                weights = {third: HALF, first: negative(HALF), second: negative(HALF)}
                root = add(*map(mul, weights, weights.values()))
            identity = ((ONE, root), *((negative(w), m) for m, w in weights.items()))
            self.holder.append([("average", identity, Op.EQ), ("holder", root, first, 1, second, 1)])

    def _range(self, monomial: Term, event: Term) -> bool:
        """State the constant bounds of a monomial; whether it is never negative."""
        if monomial is ONE and event is TRUE:
            return True
        there = self._outcome.assuming(at_outcome(event, self._names))
        within = bounds_of(there.given).range(at_outcome(monomial, self._names))
        signed = bool(within.low >= 0) or self.holds(at_least(monomial), event)
        is_positive = within.signs == {1} or (signed and event is TRUE and self.holds(positive(monomial)))
        ends = [(1, ZERO, is_positive)] if signed else []
        for side, end, strict in ((1, within.low, within.low_open), (-1, within.high, within.high_open)):
            is_news = monomial is not ONE and (1e-9 < abs(end) < 1e9 or (end == 0 and side < 0))
            if is_news and fraction(end).denominator <= 1024:
                ends.append((side, number(fraction(end)), strict))
        for side, bound, strict in ends:
            weighted = (number(side), _on(event, monomial)), (scaled(-side, bound), _on(event, ONE))
            self.linear.append(("average", weighted, Op.GT if strict and event is TRUE else Op.GE))
        return signed

    def _constraints(self, cell: Cell) -> None:
        """Average each condition of the cell, and its products with others and with monomials."""
        event, values = cell
        stated = [put(formula, values) for formula in (*sure(self.root), *conjuncts(event))]
        stated += [f for formula in stated for f in _consequences(formula) if self.holds(f, event)]
        limits = list(dict.fromkeys(f for f in stated if f.op in (*INEQUALITIES, Op.EQ) and f.random))
        moments = self._moments[event]
        even = [m for m in moments if m is not ONE and not any(k % 2 for k in _exponents(m).values())]
        options = [(f.args[0], f.op if event is TRUE or f.op is Op.EQ else Op.GE) for f in limits]
        for f, g in combinations_with_replacement(limits, 2):
            if f is not g or f.op is Op.EQ:
                options.append((mul(f.args[0], g.args[0]), Op.EQ if Op.EQ in (f.op, g.op) else Op.GE))
        for f, g in combinations(limits, 2):
            # A name with no moment of its own may cancel.
            if (total := add(f.args[0], g.args[0])).random and not total.free >= f.free & g.free:
                options.append((total, Op.GE))
        for f, monomial in product(limits, moments):
            if f.op is Op.EQ or (monomial in even and not parts(monomial, ops=(Op.EXP,))):
                options.append((mul(f.args[0], monomial), Op.EQ if f.op is Op.EQ else Op.GE))
        for term, op in dict.fromkeys(options):
            weights = polynomial(term)
            if weights.keys() <= moments.keys() and (
                len(weights) > 1 or op is Op.EQ or term.op is not Op.VAR
            ):
                self.linear.append(("average", tuple((w, _on(event, m)) for m, w in weights.items()), op))


def _on(event: Term, monomial: Term) -> Term:
    return mul(monomial, normal(make(Op.INDICATOR, [event])))


def is_about_means(goal: Goal) -> bool:
    return has_randomness(goal) and goal.show.op in (*COMPARISONS, Op.OR, Op.FALSE, Op.SURELY)


def moments(oracle: Oracle, goal: Goal, *, split_cells: bool, patient: bool = False) -> Proposals:
    if not is_about_means(goal):
        return
    found = Moments(oracle, goal, split_cells=split_cells)
    if (split_cells and found.cells == [(TRUE, {})]) or not found.collect():
        return
    singles = found.holder if 1 < len(found.holder) <= _MOST_SINGLES else []
    choices = [[], *reversed(singles)]
    if found.holder:
        choices.append([fact for group in found.holder for fact in group])
    for place, chosen in enumerate(choices[-1:] if patient else choices):
        plan, last = found.start([*found.linear, *chosen])
        last = in_numbers(oracle, last)
        if is_promising(oracle, last.goal, patient=patient):
            all_to_numbers(oracle, plan, brief=True)
            yield (-9 if last.goal in oracle.proofs else 0.1 * place), plan
            if last.goal in oracle.proofs:
                return
