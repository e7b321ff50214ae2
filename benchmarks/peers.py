"""Z3, cvc5 and SymPy, each given a claim directly, as a user without evoproof would give it."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy

from evoproof.language import Claim
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import Term
from evoproof.language.types import Sort
from evoproof.report.smtlib import cvc5_answer, z3_answer
from evoproof.symbolic.bridge import Bridge

_VERDICTS = {"unsat": "proved", "sat": "refuted", "unknown": "unknown"}
_SYMBOLS = {**RELATIONS, Op.EQ: "=", Op.NE: "distinct", Op.ADD: "+", Op.MUL: "*", Op.NEG: "-"}
_SYMBOLS |= {connective: connective for connective in (Op.AND, Op.OR, Op.NOT)}


class _Script:
    """SMT-LIB that is satisfiable where a claim fails."""

    def __init__(self, claim: Claim) -> None:
        self.lines: list[str] = []
        self.domain: list[str] = []
        self.written: dict[Term, str] = {}
        self.solutions: dict[str, str] = {}
        for place, name in enumerate(claim.names):
            if name.sort not in (Sort.REAL, Sort.INT) or claim.limit:
                raise NotImplementedError
            self.lines.append(f"(declare-const x{place} {name.sort.title()})")
            self.written[name] = f"x{place}" if name.sort is Sort.REAL else f"(to_real x{place})"
        assertions = [*map(self._holds, claim.assume), f"(not {self._holds(claim.show)})"]
        self.text = "\n".join([*self.lines, *(f"(assert {each})" for each in assertions), "(check-sat)"])

    def _holds(self, formula: Term) -> str:
        self.domain = ["true"]
        return f"(and {self._write(formula)} {' '.join(self.domain)})"

    def _solution(self, where: str, equation: str) -> str:
        """A name for the `@` that solves an equation."""
        if equation not in self.solutions:
            name = self.solutions[equation] = f"y{len(self.solutions)}"
            self.lines.append(f"(declare-const {name} Real)")
            self.lines.append(f"(assert (=> {where} {equation.replace('@', name)}))")
        self.domain.append(where)
        return self.solutions[equation]

    def _log(self, x: str) -> str:
        return self._solution(f"(> {x} 0.0)", f"(= (exp @) {x})")

    def _root(self, x: str, degree: int) -> str:
        return self._solution(f"(>= {x} 0.0)", f"(and (>= @ 0.0) (= (* {'@ ' * degree}) {x}))")

    def _quotient(self, top: str, bottom: str) -> str:
        self.domain.append(f"(distinct {bottom} 0.0)")
        return f"(/ {top} {bottom})"

    def _power(self, base: str, exponent: Term) -> str:
        if base == "(exp 1.0)":
            return f"(exp {self._write(exponent)})"
        value = Bridge().to_sympy(exponent)
        if not value.is_Rational:
            return self._real_power(base, self._write(exponent))
        root = base if value.q == 1 else self._root(base, value.q)
        product = f"(* 1.0 1.0 {f'{root} ' * abs(value.p)})"
        return product if value >= 0 else self._quotient("1.0", product)

    def _real_power(self, x: str, y: str) -> str:
        size = f"(exp (* {y} {self._log(f'(ite (= {x} 0.0) 1.0 (abs {x}))')}))"
        self.domain.append(f"(or (> {x} 0.0) (ite (= {x} 0.0) (>= {y} 0.0) (is_int {y})))")
        signed = f"(ite (or (> {x} 0.0) (is_int (/ {y} 2.0))) {size} (- {size}))"
        return f"(ite (and (= {x} 0.0) (> {y} 0.0)) 0.0 {signed})"

    def _write(self, term: Term) -> str:
        if term.op is Op.POW:
            return self._power(self._write(term.args[0]), term.args[1])
        match term.op, [self._write(arg) for arg in term.args]:
            case Op.VAR, _:
                return self.written[term]
            case Op.NUM, _:
                return f"(/ {term.value.numerator}.0 {term.value.denominator}.0)"
            case op, args if op in _SYMBOLS:
                return f"({_SYMBOLS[op]} {' '.join(args)})"
            case Op.CHAIN, sides:
                links = zip(term.value, pairwise(sides), strict=True)
                return f"(and {' '.join(f'({_SYMBOLS[op]} {a} {b})' for op, (a, b) in links)})"
            case Op.DIV, [top, bottom]:
                return self._quotient(top, bottom)
            case Op.SQRT, [x]:
                return self._root(x, 2)
            case Op.ABS, [x]:
                return f"(ite (>= {x} 0.0) {x} (- {x}))"
            case Op.MIN | Op.MAX, args:
                return reduce(lambda a, b: f"(ite ({'<>'[term.op == 'max']} {a} {b}) {a} {b})", args)
            case Op.FLOOR, [x]:
                return f"(to_real (to_int {x}))"
            case Op.CEIL, [x]:
                return f"(- (to_real (to_int (- {x}))))"
            case Op.E | Op.EXP, args:
                return f"(exp {args[0] if args else '1.0'})"
            case Op.PI, _:
                return "real.pi"
            case Op.LOG, [x]:
                return self._log(x)
            case Op.LOG | Op.LOG2, [x, *base]:
                return self._quotient(self._log(x), self._log(base[0] if base else "2.0"))
            case Op.SINH | Op.COSH | Op.TANH, [x]:
                odd, even = (f"(/ ({sign} (exp {x}) (exp (- {x}))) 2.0)" for sign in "-+")
                return {Op.SINH: odd, Op.COSH: even, Op.TANH: f"(/ {odd} {even})"}[term.op]
        raise NotImplementedError


def _z3(claim: Claim) -> str:
    return _VERDICTS[z3_answer(_Script(claim).text)]


def _cvc5(claim: Claim) -> str:
    return _VERDICTS[cvc5_answer(_Script(claim).text, seconds=600)]


def _statement(bridge: Bridge, formula: Term) -> Any:
    if formula.op in (Op.AND, Op.OR, Op.NOT):
        return getattr(sympy, formula.op.title())(*(_statement(bridge, part) for part in formula.args))
    relations = formula.value if formula.op is Op.CHAIN else [formula.op]
    sides = pairwise(bridge.to_sympy(side).doit() for side in formula.args)
    return sympy.And(*(sympy.Rel(*pair, RELATIONS[op]) for op, pair in zip(relations, sides, strict=True)))


def _solved(claim: Claim, given: Any, show: Any) -> Any:
    (x,), (name,) = (given & show).free_symbols, claim.names
    real = sympy.Dummy(real=True)
    domain = given.subs(x, real).as_set() & sympy.S.Reals
    failures = sympy.Union(
        *(sympy.solveset(~p.subs(x, real), real, domain) for p in sympy.And.make_args(show))
    )
    return (failures & sympy.S.Integers if name.sort is Sort.INT else failures).is_empty


def _simplified(_: Claim, given: Any, show: Any) -> Any:
    """With the signs that the assumptions state outright built into the symbols."""
    signed: dict[Any, Any] = {}
    for fact in (part for part in sympy.And.make_args(given) if hasattr(part, "gts") and part.gts.is_Symbol):
        if fact.lts.subs(signed).is_nonnegative:
            is_strict = fact.rel_op in "<>" or fact.lts.subs(signed).is_positive
            sign = {"positive" if is_strict else "nonnegative": True}
            signed[fact.gts] = sympy.Symbol(fact.gts.name, **sign, integer=fact.gts.is_integer)
    parts = [part.subs(signed) for part in sympy.And.make_args(show)]
    parts = [p.func(sympy.factor(sympy.simplify(p.lhs - p.rhs)), 0) if p.is_Relational else p for p in parts]
    return {sympy.true: True, sympy.false: False}.get(sympy.And(*parts))


def _sympy(claim: Claim) -> str:
    bridge = Bridge()
    given = sympy.And(*(_statement(bridge, formula) for formula in claim.assume))
    show = _statement(bridge, claim.show)
    for method in (_simplified, _solved, lambda _, given, show: sympy.ask(show, given)):
        with suppress(Exception):  # SymPy gives up through many kinds of exception
            if (holds := method(claim, given, show)) is not None:
                return "proved" if holds else "refuted"
    return "unknown"


PEERS: dict[str, Callable[[Claim], str]] = {"Z3": _z3, "cvc5": _cvc5, "SymPy": _sympy}
