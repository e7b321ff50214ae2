"""A goal's negation as a polynomial problem in SMT-LIB.

Each atom becomes a variable, tied down by its definition or its range. Only + - * and comparisons are
emitted. A point where the goal fails gives a solution, so no solution means that the goal is valid.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpz

from evoproof.kernel.algebra import add, minus, mul, negative, power
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import require
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import (
    COMPARISONS,
    at_least,
    both,
    compare,
    conjuncts,
    either,
    equal,
    implies,
    negate,
)
from evoproof.kernel.goal import Goal, implicit
from evoproof.kernel.rings import Polynomial, Ring
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, ONE, TRUE, ZERO, Term, make, number, ordered
from evoproof.language.types import Sort

Citation = tuple[str, tuple[Term, ...]]
_SYMBOLS = {Op.GT: ">", Op.GE: ">=", Op.EQ: "=", Op.NE: "distinct"}
_RANGE_BITS = 30


class Problem(NamedTuple):
    text: str
    atoms: tuple[Term, ...]  # the atom behind each variable x0, x1, ...
    degree: int
    monomials: int
    integers: bool


def _expressions(formula: Term) -> Iterator[Term]:
    if formula.op in COMPARISONS:
        yield formula.args[0]
    elif formula.op in (Op.AND, Op.OR):
        for part in formula.args:
            yield from _expressions(part)


def _definition(atom: Term) -> Term | None:
    args = atom.args
    match atom.op:
        case Op.ABS | Op.MAX | Op.MIN:
            choices = [args[0], negative(args[0])] if atom.op is Op.ABS else args
            gaps = [minus(choice, atom) if atom.op is Op.MIN else minus(atom, choice) for choice in choices]
            return both(*map(_unfolded(Op.GE), gaps), either(*map(_unfolded(Op.EQ), gaps)))
        case Op.FLOOR:
            return both(at_least(args[0], atom), at_least(add(atom, ONE), args[0], strict=True))
        case Op.CASES:
            then, otherwise = (_unfolded(Op.EQ)(minus(atom, value)) for value in args[1:])
            return either(both(args[0], then), both(negate(args[0]), otherwise))
        case Op.INDICATOR:
            return either(
                both(args[0], compare(Op.EQ, atom, ONE)), both(negate(args[0]), compare(Op.EQ, atom))
            )
        case Op.POW if args[1].op is Op.NUM and args[1].value.numerator == 1 and args[1].value <= 1:
            raised = make(Op.POW, [atom, number(args[1].value.denominator)])
            return (
                _unfolded(Op.EQ)(make(Op.ADD, [raised, negative(args[0])]))
                if 1 / args[1].value <= 12
                else None
            )
        case Op.ROOT:
            return _unfolded(Op.EQ)(add(*(mul(c, power(atom, number(k))) for k, c in enumerate(args))))
    return None


def _unfolded(op: Op) -> Callable[[Term], Term]:
    """A comparison with 0 that is left as it is; normalising would erase a definition."""
    return lambda term: make(op, [term, ZERO])


class _Writer:
    def __init__(self, goal: Goal, citations: tuple[Citation, ...]) -> None:
        self.bounds, self.known = bounds_of(goal.given), implicit(goal)
        self.degree = self.monomials = 0
        self.statements: dict[Term, int] = {}  # formulas that Z3 sees only as true or not
        self.formulas = [
            *goal.given,
            negate(goal.show),
            *(c for c in ordered(self.known) if self._is_news(c)),
        ]
        self.formulas += [self._guarded(*fact_instance(*citation)) for citation in citations]
        described: list[Term] = []
        while True:
            self.ring = Ring(part for formula in self.formulas for part in _expressions(formula))
            require(len(self.ring.atoms) <= 200, "z3: too many atoms")
            count = len(self.formulas)
            for atom in self.ring.atoms:
                if atom not in described:
                    self.formulas += self._describe(atom, described)
                    described.append(atom)
            if len(self.formulas) == count:
                break

    def _is_news(self, formula: Term) -> bool:
        return not self.bounds.shows(formula)

    def _guarded(self, premise: Term, consequence: Term) -> Term:
        open_parts = (part for part in conjuncts(premise) if part not in self.known and self._is_news(part))
        return implies(both(*open_parts), consequence)

    def _describe(self, atom: Term, others: list[Term]) -> Iterator[Term]:
        if (definition := _definition(atom)) is not None:
            yield self._guarded(domain(atom), definition)
        for other in others if atom.op is Op.APPLY else ():
            if other.op is Op.APPLY and other.args[0] is atom.args[0] and len(other.args) == len(atom.args):
                same = both(*map(equal, atom.args[1:], other.args[1:]))
                if same is not FALSE and all(
                    part.op is not Op.SAME or part.args[0].sort is Sort.ITEM for part in conjuncts(same)
                ):
                    yield self._guarded(both(domain(atom), domain(other), same), compare(Op.EQ, atom, other))

    def ranges(self) -> Iterator[str]:
        """An atom that is undefined may take any value, so also one in its range."""
        for place, atom in enumerate(self.ring.atoms):
            if atom.op is not Op.VAR:
                within = self.bounds.range(atom)
                for side, end, is_open in (
                    (1, within.low, within.low_open),
                    (-1, within.high, within.high_open),
                ):
                    if (bound := _outward(end, side)) is not None:
                        symbol = (">" if side > 0 else "<") + ("" if is_open else "=")
                        yield f"({symbol} (* {bound.q}.0 x{place}) {_numeral(bound.p)})"

    def formula(self, formula: Term) -> str:
        if formula.op in (Op.AND, Op.OR):
            return f"({formula.op} {' '.join(map(self.formula, formula.args))})"
        if formula.op is Op.NOT:
            return f"(not {self.formula(formula.args[0])})"
        if formula in (TRUE, FALSE):
            return str(formula.op)
        if formula.op in (Op.EXISTS, Op.SOME):
            return f"(not {self.formula(negate(formula))})"
        if formula.op not in COMPARISONS:
            return f"p{self.statements.setdefault(formula, len(self.statements))}"
        top, bottom = self.ring.quotient(formula.args[0])
        if bottom.is_one():
            return self._comparison(formula.op, top)
        if formula.op in (Op.EQ, Op.NE):
            return f"(and {self._comparison(formula.op, top)} {self._comparison(Op.NE, bottom)})"
        constant, parts = bottom.factor()
        top, unsigned = top * constant, self.ring.one
        for part, count in parts:
            if count % 2:
                # A factor of the bottom is not 0 where the comparison is true.
                term = self.ring.term(part)
                side = next((s for s in (ONE, number(-1)) if self.bounds.shows(at_least(mul(s, term)))), None)
                top, unsigned = (top, unsigned * part) if side is None else (top * int(side.value), unsigned)
        if unsigned.is_one():
            return self._comparison(formula.op, top)
        cases = (
            f"(and {self._comparison(Op.GT, s * unsigned)} {self._comparison(formula.op, s * top)})"
            for s in (1, -1)
        )
        return f"(or {' '.join(cases)})"

    def _comparison(self, op: Op, polynomial: Polynomial) -> str:
        content = fmpq(0)
        for coefficient in polynomial.coeffs():
            content = content.gcd(coefficient)
        polynomial = polynomial / content if content else polynomial
        self.degree = max(self.degree, int(polynomial.total_degree()))
        self.monomials += len(polynomial)
        parts = []
        for powers, coefficient in polynomial.terms():
            names = [f"x{place}" for place, count in enumerate(powers) for _ in range(count)]
            parts.append(
                f"(* {_numeral(coefficient.p)} {' '.join(names)})" if names else _numeral(coefficient.p)
            )
        written = f"(+ {' '.join(parts)})" if parts[1:] else parts[0] if parts else "0.0"
        used = (
            atom for atom, degree in zip(self.ring.atoms, polynomial.degrees(), strict=False) if degree > 0
        )
        if op in (Op.GT, Op.NE) and all(atom.sort is Sort.INT for atom in used):
            return f"(>= {written} 1.0)" if op is Op.GT else f"(or (>= {written} 1.0) (<= {written} (- 1.0)))"
        return f"({_SYMBOLS[op]} {written} 0.0)"


def _numeral(n: fmpz) -> str:
    return f"{n}.0" if n >= 0 else f"(- {-n}.0)"


def _outward(end: Any, side: int) -> Any:
    """A short rational at or beyond an end point (below it if `side` is 1); None if there is none to give."""
    with ctx.workprec(_RANGE_BITS):
        size = abs(end)
        if not end.is_finite() or (size > 2**60 and (end > 0) != (side > 0)):
            return None
        if size > 2**60:
            return fmpq(side * 2**59)
        if size < arb(2) ** -60:
            return fmpq(0) if side * end >= 0 else fmpq(-side, 2**59)
        mantissa, exponent = ((end + 0).lower() if side > 0 else (end + 0).upper()).man_exp()
    return mantissa * fmpq(2) ** int(exponent)


@lru_cache(maxsize=256)
def problem(goal: Goal, citations: tuple[Citation, ...], integers: bool) -> Problem:
    """Unless `integers` is set, whole atoms are relaxed to reals after tightening strict comparisons."""
    writer = _Writer(goal, citations)
    assertions = dict.fromkeys([*writer.ranges(), *map(writer.formula, writer.formulas)])
    lines = [
        f"(declare-const k{place} Int) (define-fun x{place} () Real (to_real k{place}))"
        if integers and atom.sort is Sort.INT
        else f"(declare-const x{place} Real)"
        for place, atom in enumerate(writer.ring.atoms)
    ]
    lines += [f"(declare-const p{place} Bool)" for place in writer.statements.values()]
    logic = "ALL" if integers else "QF_NRA" if writer.degree > 1 else "QF_LRA"
    text = "\n".join(
        [f"(set-logic {logic})", *lines, *(f"(assert {a})" for a in assertions), "(check-sat)\n"]
    )
    return Problem(text, tuple(writer.ring.atoms), writer.degree, writer.monomials, integers)
