"""Terms as claim syntax, with just the brackets that reading them back needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz

from evoproof.language.operators import GROWTH, MOMENTS, RELATIONS, WRITTEN_AS, Op
from evoproof.language.syntax import MOST_DIGITS
from evoproof.language.terms import Term, make, number, substitute, usual_type, variable
from evoproof.language.types import ARRAYS, REAL, Type

_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(9)
_OTHER_SPELLINGS = {
    Op.E: Op.EXPECTATION,
    Op.PI: "π",
    Op.LOG: "ln",
    Op.OMEGA: "Ω",
    Op.THETA: "Θ",
    Op.OMEGA_TERM: "Ω",
    Op.THETA_TERM: "Θ",
    Op.INFINITY: "∞",
}


def text(term: Term, declared: Mapping[str, Type] | None = None) -> str:
    """It reads back right where the names are `declared` so, even if they shadow built-in ones."""
    return _Printer(declared or {}).text(term)


def _number(value: Fraction) -> tuple[str, int]:
    if value < 0:
        printed, level = _number(-value)
        return f"-{printed}", min(level, _SIGNED)
    # FLINT prints integers of any length; Python stops at 4,300 digits.
    top, bottom = str(fmpz(value.numerator)), str(fmpz(value.denominator))
    if bottom == "1":
        return top, _ATOM
    for places in range(1, min(len(top) + len(bottom) - 2, MOST_DIGITS)):
        if 10**places % value.denominator == 0:
            digits = str(fmpz(int(value * 10**places))).zfill(places + 1)
            if len(digits) < len(top) + len(bottom) - 1:
                return f"{digits[:-places]}.{digits[-places:]}", _ATOM
            break
    return f"{top}/{bottom}", _PRODUCT


def _polynomial(term: Term) -> str:
    x, parts = variable("x"), []
    for degree, coefficient in reversed(list(enumerate(term.args))):
        if coefficient.value:
            part = number(abs(coefficient.value))
            if degree:
                power = x if degree == 1 else make(Op.POW, [x, number(degree)])
                part = power if part.value == 1 else make(Op.MUL, [part, power])
            parts.append(make(Op.NEG, [part]) if coefficient.value < 0 else part)
    return text(make(Op.ADD, parts))


@dataclass(frozen=True)
class _Printer:
    declared: Mapping[str, Type]

    def text(self, term: Term) -> str:
        return self.print(term)[0]

    def at(self, term: Term, level: int) -> str:
        printed, binding = self.print(term)
        return printed if binding >= level else f"({printed})"

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def spelling(self, op: Op) -> str:
        """No declared name starts with a dot, so `.log` is always the built-in one."""
        name = WRITTEN_AS.get(op, str(op))
        if name not in self.declared or (op in MOMENTS and self.declared[name].sort not in ARRAYS):
            return name
        other = _OTHER_SPELLINGS.get(op)
        return other if other and other not in self.declared else f".{name}"

    def print(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        match op:
            case Op.NUM:
                return _number(term.value)
            case Op.VAR:
                return term.value, _ATOM
            case Op.ORIGIN:
                return "0", _ATOM
            case Op.DIMENSION:
                return term.value[0] or "dimension", _ATOM
            case Op.MINUS_INFINITY:
                return f"-{self.spelling(Op.INFINITY)}", _SIGNED
            case Op.ADD:
                signed = (("-", arg.args[0]) if arg.op is Op.NEG else ("+", arg) for arg in args[1:])
                rest = "".join(f" {sign} {self.at(arg, _PRODUCT)}" for sign, arg in signed)
                return self.at(args[0], _PRODUCT) + rest, _SUM
            case Op.MUL | Op.MATMUL:
                return self.product(term), _PRODUCT
            case Op.DIV:
                return f"{self.at(args[0], _PRODUCT)}/{self.at(args[1], _POWER)}", _PRODUCT
            case Op.NEG:
                return f"-{self.at(args[0], _POWER)}", _SIGNED
            case Op.POW | Op.MATPOW:
                return f"{self.at(args[0], _ATOM)}^{self.at(args[1], _ATOM)}", _POWER
            case Op.OR | Op.AND:
                level = _OR if op is Op.OR else _AND
                return f" {op} ".join(self.at(arg, level + 1) for arg in args), level
            case Op.NOT:
                return f"not {self.at(args[0], _SUM)}", _NOT
            case Op.APPLY:
                return f"{self.text(args[0])}({self.listed(args[1:])})", _ATOM
            case Op.ENTRY:
                return f"{self.at(args[0], _ATOM)}[{self.listed(args[1:])}]", _ATOM
            case Op.ROOT:
                return f"{self.spelling(op)}({_polynomial(term)}, {term.value})", _ATOM
            case Op.SAME | Op.DISTRIBUTED:
                sign = "==" if op is Op.SAME else "~"
                return f"{self.text(args[0])} {sign} {self.text(args[1])}", _COMPARISON
            case Op.COVARIANCE:
                return f"{self.spelling(op)}[{self.listed(args)}]", _ATOM
            case Op.EXPECTATION | Op.VARIANCE | Op.PROBABILITY | Op.CONDITIONAL | Op.MEAN:
                head = self.spelling(op if op in MOMENTS else Op.EXPECTATION)
                return f"{head}[{' | '.join(map(self.text, args))}]", _ATOM
        if op in RELATIONS or op is Op.CHAIN:
            pairs = zip(term.value or [op], args[1:], strict=True)
            rest = "".join(f" {RELATIONS[name]} {self.text(side)}" for name, side in pairs)
            return self.text(args[0]) + rest, _COMPARISON
        if op in GROWTH:
            return f"{self.text(args[0])} = {self.spelling(op)}({self.text(args[1])})", _COMPARISON
        if op.record.binds:
            return self.binder(term), _ATOM
        return (f"{self.spelling(op)}({self.listed(args)})" if args else self.spelling(op)), _ATOM

    def product(self, term: Term) -> str:
        first, *rest = term.args
        written = [
            self.at(first, _SIGNED if first.op in (Op.MUL, Op.MATMUL) or term.op is Op.MATMUL else _PRODUCT)
        ]
        for factor in rest:
            # The reader gathers the matrices of a product at its end.
            is_tail = term.op is Op.MUL and factor.op is Op.MATMUL and factor is rest[-1]
            written.append(self.text(factor) if is_tail else self.at(factor, _POWER))
        return "*".join(written)

    def binder(self, term: Term) -> str:
        body, index, *limits = term.args
        if (
            term.op is Op.FUN
            and body.op is Op.APPLY
            and [index in arg.free for arg in body.args].count(True) == 1
        ):
            is_plain = (
                index in body.args
                and (body.args[0].kind.parameters or (REAL,) * len(body.args))[body.args.index(index) - 1]
                is index.kind
            )
            if is_plain and "_" not in self.declared:
                return self.text(substitute(body, {index: variable("_", index.kind)}))
        name = index.value
        declared = self.declared.get(name, index.kind)
        follows_declaration = not limits or (declared is REAL and term.op in (Op.EXISTS, Op.SUP, Op.INF))
        is_usual = index.kind is usual_type(term.op, limits) and (
            declared is index.kind or not follows_declaration
        )
        if not is_usual and term.op not in (Op.EVENTUALLY, Op.ASYMPTOTICALLY):
            name += f": {index.kind}"
        inner = _Printer({index.value: index.kind, **self.declared})
        written = [inner.text(body), name, *map(self.text, limits)]
        if term.op is Op.DIFF and limits == [index]:
            written.pop()
        return f"{self.spelling(term.op)}({', '.join(written)})"


# A term shows itself in claim syntax. That is set here, so that terms need not know the printer.
Term.__repr__ = text  # type: ignore[assignment]
