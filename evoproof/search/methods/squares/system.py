"""A goal as polynomials in its atoms, and the steps by which the kernel accepts a certificate for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, minus, mul, power, primitive, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.rings import Polynomial, Ring
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_root, parts

_MOST_ATOMS = 9
MOST_MONOMIALS = 2_500
EFFORT_FOR_A_TERM = 170  # to write one monomial of a certificate, expand it and bound it


class Known(NamedTuple):
    """A polynomial, and the same value as a term whose sign interval arithmetic sees."""

    polynomial: Polynomial
    term: Term


class Reduced(NamedTuple):
    """The goal's expression is `multiplier * (polynomial + gap)`; neither multiplier nor gap is negative."""

    multiplier: Term
    polynomial: Polynomial
    gap: Term = ZERO


def as_fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def by_degree(polynomial: Polynomial, place: int | None = None) -> dict[int, Polynomial]:
    """The parts of each total degree, or of each degree in one variable."""
    groups: dict[int, dict[Any, Any]] = {}
    for powers, coefficient in polynomial.terms():
        groups.setdefault(int(sum(powers) if place is None else powers[place]), {})[powers] = coefficient
    return {degree: polynomial.context().from_dict(groups[degree]) for degree in sorted(groups)}


def variables(*polynomials: Polynomial) -> list[int]:
    return sorted({place for p in polynomials for place, degree in enumerate(p.degrees()) if degree > 0})


class System:
    """Raises ProofError if the goal is too large."""

    def __init__(self, oracle: Oracle, goal: Goal, proves: Callable[[Goal], bool]) -> None:
        require(bool(goal.show.args), "squares: nothing is compared")
        self._proves = proves
        self.oracle, self.goal, f = oracle, goal, goal.show.args[0]
        own = set(Ring([f]).atoms)
        usable = [
            h
            for h in goal.given
            if h.op in (Op.GT, Op.GE, Op.EQ)
            and all(atom.op is Op.VAR or atom in own for atom in Ring(h.args).atoms)
        ]
        bases = [atom.args[0] for atom in parts(f) if is_root(atom) and atom.args[0].op is not Op.VAR]
        self.ring = ring = Ring([f, *bases, *(h.args[0] for h in usable)], all_defined=True)
        require(0 < len(ring.atoms) <= _MOST_ATOMS, "squares: too many atoms")
        self._signs: list[Term] = []
        self.inequalities: list[Known] = []
        self.equations: list[Known] = []
        for h in usable:
            (self.equations if h.op is Op.EQ else self.inequalities).extend(self._cleared(h.args[0]))
        for atom, x in zip(ring.atoms, ring.context.gens(), strict=True):
            sides = [side for side in (1, -1) if self._is_evident(at_least(scaled(side, atom)))]
            if sides and all(known.polynomial != sides[0] * x for known in self.inequalities):
                self.inequalities.append(Known(sides[0] * x, scaled(sides[0], atom)))
            if is_root(atom) and atom.args[0] in bases:
                top, bottom = ring.quotient(atom.args[0])
                if not (relation := x ** atom.args[1].value.denominator * bottom - top).is_zero():
                    self.equations.append(Known(relation, ZERO))
        top, bottom = ring.quotient(f)
        require(len(top) <= MOST_MONOMIALS, "squares: too many monomials")
        oracle.effort.spend(300 + 30 * f.size + 10 * len(top))
        sign, below = self._signed(bottom)
        self.target = self.stripped(Reduced(power(below, number(-1)), top * sign))

    def _is_evident(self, formula: Term) -> bool:
        self.oracle.effort.spend(5 * formula.size)
        return bounds_of(self.goal.given).shows(formula)

    def _signed(self, bottom: Polynomial) -> tuple[Polynomial, Term]:
        """A polynomial s, and the positive denominator s*bottom as a term."""
        constant, factors = bottom.factor()
        sign, terms = self.ring.one / constant, []
        for factor, count in factors:
            term = self.ring.term(factor)
            side = self._side(term) if count % 2 else 1
            sign *= side or factor
            degree = int(count) + 1 if side is None else int(count)
            terms.append(power(scaled(side or 1, term), number(degree)))
        return sign, mul(*terms)

    def _side(self, term: Term) -> int | None:
        for side, strict in product(sorted(self.oracle.seen_signs(self.goal, term)), (True, False)):
            if self._proves(self.goal.then(sign := at_least(scaled(side, term), strict=strict))):
                self._signs += [] if self._is_evident(sign) else [sign]
                return side
        return None

    def _cleared(self, term: Term) -> Iterator[Known]:
        top, bottom = self.ring.quotient(term)
        sign, below = self._signed(bottom)
        if self._is_evident(at_least(below)) and not top.is_constant():
            yield Known(top * sign, mul(term, below))

    def stripped(self, reduced: Reduced) -> Reduced:
        """With the factors whose sign is plain moved into the multiplier, if there is no gap."""
        multiplier, polynomial, gap = reduced
        if gap is not ZERO or polynomial.is_zero():
            return reduced
        self.oracle.effort.spend(20 * len(polynomial))
        strict = self.goal.show.op is Op.GT
        for factor, count in polynomial.factor()[1]:
            if len(factor) > 30 and count == 1:
                continue
            term = self.ring.term(factor)
            side = next(
                (s for s in (1, -1) if self._is_evident(at_least(scaled(s, term), strict=strict))), None
            )
            moved = int(count if side else 0 if strict else count - count % 2)
            polynomial /= ((side or 1) * factor) ** moved
            multiplier = mul(multiplier, power(scaled(side or 1, term), number(moved)))
        return Reduced(multiplier, polynomial)

    def term(self, polynomial: Polynomial) -> Term:
        self.oracle.effort.spend(EFFORT_FOR_A_TERM * len(polynomial) // 2)
        return self.ring.term(polynomial)

    @property
    def is_signed(self) -> bool:
        """Whether each of the target's variables occurs in a linear inequality."""
        linear = (known.polynomial for known in self.inequalities if known.polynomial.total_degree() == 1)
        return {*variables(self.target.polynomial)} <= {*variables(*linear)}

    def about(self, polynomial: Polynomial) -> tuple[list[Known], list[Known]]:
        """The inequalities and equations that are linked to the polynomial's variables."""
        linked, everything = set(variables(polynomial)), self.inequalities + self.equations
        for _ in everything:
            for used in (set(variables(known.polynomial)) for known in everything):
                linked |= used if used & linked else set()
        inequalities, equations = (
            [known for known in group if linked & set(variables(known.polynomial))]
            for group in (self.inequalities, self.equations)
        )
        return inequalities, equations

    def without_equations(self) -> Iterator[Reduced]:
        """The target with one nonlinear hypothesis built in: made homogeneous, or less a variable."""
        inequalities, equations = self.about(self.target.polynomial)
        for known in [*equations, *(k for k in inequalities if k.polynomial.total_degree() > 1)]:
            pieces, levels = by_degree(known.polynomial), by_degree(self.target.polynomial)
            if len(pieces) == 2 and len(levels) > 1:
                (low, below), (high, above) = pieces.items()
                step, top = high - low, max(levels)
                if all((top - degree) % step == 0 for degree in levels):
                    graded = {(top - degree) // step: part for degree, part in levels.items()}
                    yield from self._substituted(known, graded, -above, below)
        for known in equations:
            for place in variables(known.polynomial)[::-1]:
                pieces, x = by_degree(known.polynomial, place), self.ring.context.gen(place)
                if list(pieces) == [0, 1]:
                    graded = {k: part / x**k for k, part in by_degree(self.target.polynomial, place).items()}
                    yield from self._substituted(known, graded, -pieces[0], pieces[1] / x)
                    break

    def _substituted(
        self, known: Known, graded: dict[int, Polynomial], top: Polynomial, bottom: Polynomial
    ) -> Iterator[Reduced]:
        """The sum of graded[k] * (top/bottom)^k, which is the target where the hypothesis is tight."""
        most = max(graded)
        side = next((s for s in (1, -1) if self._is_evident(positive(self.ring.term(s * bottom)))), None)
        if side is None or most * max(top.total_degree(), bottom.total_degree()) > 40:
            return
        top, bottom = side * top, side * bottom
        result: Polynomial = sum(part * top**k * bottom ** (most - k) for k, part in graded.items())
        quotient = (self.target.polynomial * bottom**most - result) / known.polynomial
        if len(result) + len(quotient) <= MOST_MONOMIALS:
            multiplier = mul(self.target.multiplier, power(self.ring.term(bottom), number(-most)))
            yield Reduced(multiplier, result, mul(known.term, self.term(quotient)))

    def rewritten(self, plan: Plan, multiplier: Term, rest: Term, gap: Term = ZERO) -> Plan:
        """From the goal, which compares `multiplier * (rest + gap)` with 0, to that for `rest`."""
        onward = plan.apply("factor", multiplier, add(rest, gap))
        self.justify(plan)
        if gap is ZERO or not onward.goal.show.args:
            return onward
        return onward.apply("estimate", scaled(1 / primitive(add(rest, gap))[0], rest), False)

    def justify(self, plan: Plan) -> None:
        """Give the side goals of a factoring the signs of the denominators."""
        for premise in plan.premises[:2]:
            for sign in self._signs if not self.oracle.is_evident(premise.goal) else ():
                premise = premise.apply("cut", sign)


def certified(plan: Plan, multiplier: Term, pieces: Iterable[Term]) -> None:
    """The compared expression is a multiple of the sum of these pieces, none of which is negative."""
    pieces = list(pieces)
    rest = add(*pieces)
    plan = plan.apply("factor", multiplier, rest)
    # A hypothesis that stands alone dissolves in the sum, so each of those is taken off in its own step.
    for piece in (piece for piece in pieces if piece.op is Op.ADD):
        if plan.goal.show.args and not bounds_of(plan.goal.given).shows(plan.goal.show):
            content, rest = primitive(rest)[0], minus(rest, piece)
            plan = plan.apply("estimate", scaled(1 / content, rest), rest is ZERO)


def monomial(coefficient: Any, bases: Sequence[Term], powers: Sequence[int]) -> Term:
    factors = (power(base, number(int(k))) for base, k in zip(bases, powers, strict=False) if k)
    return mul(number(as_fraction(coefficient)), *factors)
