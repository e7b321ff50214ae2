"""Terms to SymPy expressions and back, node by node. No text is ever evaluated."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import sympy

from evoproof.errors import InputError
from evoproof.language import Sort, Term, parse_term, text
from evoproof.language.operators import OPERATORS, Op
from evoproof.language.terms import ONE, ZERO, make, number, variable
from evoproof.language.types import NUMBERS

Expression = Any
"""A SymPy expression. SymPy ships no types."""
Value = Term | str | int | Fraction
"""An exact value or expression: text is in claim syntax, so "0.1" is 1/10."""

LARGEST_ARGUMENT = 10**4
_FUNCTIONS: dict[Op, Any] = {op: getattr(sympy, op.record.sympy) for op in OPERATORS if op.record.sympy}
_CONSTANTS = {make(op): value for op, value in _FUNCTIONS.items() if isinstance(value, sympy.Expr)}
_CONSTANTS[make(Op.MINUS_INFINITY)] = -sympy.oo
_HEADS = {function: op for op, function in _FUNCTIONS.items()}
_BUILDERS: dict[Op, Any] = _FUNCTIONS | {
    Op.NEG: lambda a: -a,
    Op.DIV: lambda a, b: a / b,
    Op.LOG2: lambda a: sympy.log(a, 2),
    Op.SUM: lambda body, *limits: sympy.Sum(body, limits),
    Op.PROD: lambda body, *limits: sympy.Product(body, limits),
}
_EVALUATED_IN_FULL = {
    Op.POW: slice(1, 2),
    **dict.fromkeys((Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC), slice(None)),
}


def as_term(name: str, value: Value) -> Term:
    if isinstance(value, int | Fraction):
        return make(Op.NEG, [number(-value)]) if value < 0 else number(value)
    if not isinstance(value, str | Term):
        raise InputError(
            f'{name} is {value!r}, which is not exact; give an int, a Fraction or text such as "0.1"'
        )
    try:
        term = parse_term(value) if isinstance(value, str) else value
    except InputError as error:
        raise InputError(f"{name}, {error}") from None
    if term.sort is Sort.FORMULA:
        raise InputError(f"{name} is the statement {text(term)}; give an expression")
    return term


def total(terms: Iterable[Term]) -> Term:
    return _joined(Op.ADD, list(terms), ZERO)


def product(terms: Iterable[Term]) -> Term:
    return _joined(Op.MUL, [term for term in terms if term is not ONE], ONE)


def power(base: Term, exponent: int) -> Term:
    return ONE if exponent == 0 else base if exponent == 1 else make(Op.POW, [base, number(exponent)])


def difference(left: Term, right: Term) -> Term:
    return left if right is ZERO else make(Op.ADD, [left, make(Op.NEG, [right])])


def _joined(op: Op, terms: Sequence[Term], empty: Term) -> Term:
    return make(op, terms) if len(terms) > 1 else terms[0] if terms else empty


class Bridge:
    """Converts both ways. Names, and subterms that SymPy has no notion of, cross as remembered symbols.

    SymPy simplifies as it builds (x/x is 1), so a round trip may widen where a term is defined.
    """

    def __init__(self) -> None:
        self._expressions: dict[Term, Expression] = dict(_CONSTANTS)
        self._terms: dict[Expression, Term] = {value: term for term, value in _CONSTANTS.items()}

    def to_sympy(self, term: Term) -> Expression:
        if term not in self._expressions:
            self._expressions[term] = self._built(term)
        return self._expressions[term]

    def _built(self, term: Term) -> Expression:
        if term.op is Op.NUM:
            return sympy.Rational(*term.value.as_integer_ratio())
        if term.sort not in NUMBERS:
            raise InputError(f"{text(term)} is not a number; SymPy is given numeric expressions only")
        if term.op not in _BUILDERS or (term.op.record.binds and len(term.args) != 4):
            kind = {"integer" if term.sort is Sort.INT else "real": True}
            symbol = sympy.Symbol(term.value if term.op is Op.VAR else text(term), **kind)
            self._terms[symbol] = term
            return symbol
        args = [self.to_sympy(arg) for arg in term.args]
        for arg in args[_EVALUATED_IN_FULL.get(term.op, slice(0))]:
            if arg.is_Rational and abs(arg) > LARGEST_ARGUMENT:
                raise InputError(f"SymPy would write out {text(term)} in full; give it a name instead")
        return _BUILDERS[term.op](*args)

    def to_term(self, expression: Expression) -> Term:
        if expression in self._terms:
            return self._terms[expression]
        if expression.is_Symbol:
            return variable(expression.name, Sort.INT if expression.is_integer else Sort.REAL)
        if (expression.is_Mul or expression.is_Rational) and expression.as_coeff_Mul()[0].is_negative:
            return make(Op.NEG, [self.to_term(-expression)])
        if expression.is_Rational:
            return number(Fraction(int(expression.p), int(expression.q)))
        if expression.is_Add:
            return total(map(self.to_term, expression.as_ordered_terms(order="rev-lex")))
        if expression.is_Mul or expression.is_Pow:
            return self._quotient(expression)
        if isinstance(expression, sympy.Sum | sympy.Product):
            term = self.to_term(expression.function)
            for limits in expression.limits:
                op = Op.SUM if isinstance(expression, sympy.Sum) else Op.PROD
                term = make(op, [term, *map(self.to_term, limits)])
            return term
        if expression.func in _HEADS:
            return make(_HEADS[expression.func], map(self.to_term, expression.args))
        raise InputError(f"SymPy gave {expression}, which the claim language cannot state")

    def _quotient(self, expression: Expression) -> Term:
        coefficient, rest = expression.as_coeff_Mul(rational=True)
        above, below = [number(int(coefficient.p))], [number(int(coefficient.q))]
        for factor in rest.as_ordered_factors():
            if not factor.is_Pow:
                above.append(self.to_term(factor))
                continue
            inverted = factor.exp.is_Rational and factor.exp < 0
            base, exponent = self.to_term(factor.base), -factor.exp if inverted else factor.exp
            if exponent == sympy.S.Half:
                base = make(Op.SQRT, [base])
            elif exponent != 1:
                base = make(Op.POW, [base, self.to_term(exponent)])
            (below if inverted else above).append(base)
        bottom = product(below)
        return product(above) if bottom is ONE else make(Op.DIV, [product(above), bottom])
