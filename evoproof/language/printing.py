"""Terms as claim syntax, with just the brackets that reading them back needs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz

from evoproof.language.syntax import MOST_DIGITS
from evoproof.language.terms import GROWTH, MOMENTS, RELATIONS, Term, make, number, variable

_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(9)
_OTHER_SPELLINGS = {"e": "E", "pi": "π", "log": "ln", "Omega": "Ω", "Theta": "Θ", "inf": "∞"}


def text(term: Term, *, shadowed: Collection[str] = ()) -> str:
    """Built-in names among `shadowed` are spelt in another way."""
    return _Printer(shadowed).text(term)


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
                power = x if degree == 1 else make("pow", [x, number(degree)])
                part = power if part.value == 1 else make("mul", [part, power])
            parts.append(make("neg", [part]) if coefficient.value < 0 else part)
    return text(make("add", parts))


@dataclass(frozen=True)
class _Printer:
    shadowed: Collection[str]

    def text(self, term: Term) -> str:
        return self.print(term)[0]

    def at(self, term: Term, level: int) -> str:
        printed, binding = self.print(term)
        return printed if binding >= level else f"({printed})"

    def spelling(self, name: str) -> str:
        """No declared name starts with a dot, so `.log` is always the built-in one."""
        ways = (name, _OTHER_SPELLINGS.get(name, name), f".{name}")
        return next(way for way in ways if way not in self.shadowed)

    def print(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        match op:
            case "num":
                return _number(term.value)
            case "var":
                return term.value, _ATOM
            case "add":
                signed = (("-", arg.args[0]) if arg.op == "neg" else ("+", arg) for arg in args[1:])
                return self.at(args[0], _PRODUCT) + "".join(
                    f" {s} {self.at(arg, _PRODUCT)}" for s, arg in signed
                ), _SUM
            case "mul":
                first = self.at(args[0], _SIGNED if args[0].op == "mul" else _PRODUCT)
                return "*".join([first, *(self.at(arg, _POWER) for arg in args[1:])]), _PRODUCT
            case "div":
                return f"{self.at(args[0], _PRODUCT)}/{self.at(args[1], _POWER)}", _PRODUCT
            case "neg":
                return f"-{self.at(args[0], _POWER)}", _SIGNED
            case "pow":
                return f"{self.at(args[0], _ATOM)}^{self.at(args[1], _ATOM)}", _POWER
            case "or" | "and":
                level = _OR if op == "or" else _AND
                return f" {op} ".join(self.at(arg, level + 1) for arg in args), level
            case "not":
                return f"not {self.at(args[0], _SUM)}", _NOT
            case "apply":
                return f"{args[0].value}({', '.join(map(self.text, args[1:]))})", _ATOM
            case "root":
                return f"{self.spelling(op)}({_polynomial(term)}, {term.value})", _ATOM
        if op in RELATIONS or op == "chain":
            pairs = zip(term.value or [op], args[1:], strict=True)
            return self.text(args[0]) + "".join(
                f" {RELATIONS[name]} {self.text(side)}" for name, side in pairs
            ), _COMPARISON
        if op in GROWTH:
            return f"{self.text(args[0])} = {self.spelling(op)}({self.text(args[1])})", _COMPARISON
        if op in MOMENTS:
            return f"{op}[{self.text(args[0])}]", _ATOM
        return (
            f"{self.spelling(op)}({', '.join(map(self.text, args))})" if args else self.spelling(op)
        ), _ATOM
