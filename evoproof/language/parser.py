"""From a parse tree to a well-sorted term: names, calls and numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fractions import Fraction
from math import prod
from typing import Any, NoReturn

from lark import Token, Tree

from evoproof.language.sorts import FUNCTIONS, mismatch
from evoproof.language.syntax import MOST_DEPTH, MOST_DIGITS, MOST_NODES, FormulaError, parse_tree
from evoproof.language.terms import (
    GROWTH,
    INFINITY,
    MOMENTS,
    PI,
    RELATIONS,
    E,
    Sort,
    Term,
    make,
    number,
    substitute,
    subterms,
    variable,
)

CONSTANTS = {"e": E, "E": E, "pi": PI, "π": PI, "inf": INFINITY, "∞": INFINITY}
_ALIASES = {"ln": "log", "Ω": "Omega", "Θ": "Theta"}
_RELATION_NAMES = {symbol: op for op, symbol in RELATIONS.items()}
_RELATION_NAMES |= {"=": "eq", "≠": "ne", **dict.fromkeys("≤⩽≦", "le"), **dict.fromkeys("≥⩾≧", "ge")}
_BINDERS = ("sum", "prod", "all")
_MOST_ROOT_DEGREE = 200
Node = Any  # a Tree or a Token


def plain_name(name: str) -> str:
    """One spelling for each letter. Letters that LaTeX tells apart, such as ϕ and φ, stay apart."""
    return "".join(map(_plain_letter, unicodedata.normalize("NFC", str(name))))


def _plain_letter(letter: str) -> str:
    """A PDF yields italic letters for plain ones, and a keyboard the micro sign for mu."""
    if letter.isdigit() or letter == "µ":
        return unicodedata.normalize("NFKC", letter)
    if unicodedata.name(letter, "").startswith(("MATHEMATICAL ITALIC", "FULLWIDTH")) or letter == "ℎ":
        return chr(int(unicodedata.decomposition(letter).split()[1], 16))
    return letter


@dataclass(frozen=True)
class Scope:
    """What names mean. `definitions` yields the term for each name given by `let`."""

    sorts: Mapping[str, Sort] = field(default_factory=dict)
    others_real: bool = True
    definitions: Mapping[str, Callable[[], Term]] = field(default_factory=dict)


def parse_term(source: str, sorts: Mapping[str, Sort] | Scope | None = None) -> Term:
    """Read an expression or a formula. Given plain `sorts`, the names not among them are real."""
    scope = sorts if isinstance(sorts, Scope) else Scope(sorts or {})
    return _Reader(source, scope).term(parse_tree(source))


def parse_formula(source: str, sorts: Mapping[str, Sort] | Scope | None = None) -> Term:
    """Read something that is true or false."""
    term = parse_term(source, sorts)
    if term.sort is not Sort.FORMULA:
        raise FormulaError(source, len(source), "this is not a statement; compare it, as in '... >= 0'")
    return term


@dataclass(frozen=True)
class _Reader:
    source: str
    scope: Scope
    indices: Mapping[str, Term] = field(default_factory=dict)
    depth: int = 0

    def fail(self, node: Node, problem: str) -> NoReturn:
        position = node.start_pos if isinstance(node, Token) else node.meta.start_pos
        raise FormulaError(self.source, position or 0, problem)

    def build(self, node: Node, op: str, *args: Term, value: Any = None) -> Term:
        if problem := mismatch(op, args):
            self.fail(node, problem)
        term = make(op, args, value)
        if term.depth > MOST_DEPTH or term.size > MOST_NODES:
            self.fail(
                node, f"deeper than {MOST_DEPTH} or larger than {MOST_NODES:,} symbols; split the claim"
            )
        return term

    def term(self, node: Tree[Token]) -> Term:
        if self.depth > MOST_DEPTH:
            self.fail(node, f"nested deeper than {MOST_DEPTH}; split the claim")
        reader = replace(self, depth=self.depth + 1)
        result: Term = getattr(reader, f"read_{node.data}")(node, *node.children)
        return result

    def read_disjunction(self, node: Node, *parts: Node) -> Term:
        return self.build(node, "or", *map(self.term, parts))

    def read_conjunction(self, node: Node, *parts: Node) -> Term:
        return self.build(node, "and", *map(self.term, parts))

    def read_denial(self, node: Node, part: Node) -> Term:
        return self.build(node, "not", self.term(part))

    def read_comparison(self, node: Node, *parts: Node) -> Term:
        relations = tuple(_RELATION_NAMES[token] for token in parts[1::2])
        if relations == ("eq",) and (growth := self.growth(node, parts[0], parts[2])):
            return growth
        sides = map(self.term, parts[::2])
        if len(relations) == 1:
            return self.build(node, relations[0], *sides)
        return self.build(node, "chain", *sides, value=relations)

    def growth(self, node: Node, left: Node, right: Node) -> Term | None:
        """`f = O(g)`; `f = h + O(g)` as `f - h = O(g)`; and `f = h - O(g)` as `h - f = O(g)`."""
        *known, last = right.children if right.data in ("total", "signed") else [right]
        if last.data != "call" or (name := self.builtin(last.children[0])) not in GROWTH:
            return None
        if len(last.children) != 2:
            self.fail(last, f"{name}(...) takes one argument")
        size = self.term(left)
        is_subtracted = bool(known) and known[-1] != "+"
        if known[:-1]:
            main = self.read_total(right, *known[:-1])
            larger, smaller = (main, size) if is_subtracted else (size, main)
            size = self.build(node, "add", larger, self.build(node, "neg", smaller))
        elif is_subtracted:
            size = self.build(node, "neg", size)
        return self.build(last, name, size, self.term(last.children[1]))

    def read_total(self, node: Node, first: Node, *rest: Node) -> Term:
        parts = [self.read_signed(sign, sign, part) for sign, part in zip(rest[::2], rest[1::2], strict=True)]
        return self.build(node, "add", self.term(first), *parts) if parts else self.term(first)

    def read_signed(self, node: Node, sign: Token, part: Node) -> Term:
        return self.term(part) if sign == "+" else self.build(node, "neg", self.term(part))

    def read_product(self, node: Node, first: Node, *rest: Node) -> Term:
        factors = [self.term(first)]

        def joined() -> Term:
            return self.build(node, "mul", *factors) if factors[1:] else factors[0]

        for sign, part in zip(rest[::2], map(self.term, rest[1::2]), strict=True):
            if sign not in "/∕":
                factors.append(part)
            elif _in_lowest_terms(top := joined(), part):
                factors = [number(top.value / part.value)]
            else:
                factors = [self.build(sign, "div", top, part)]
        return joined()

    def read_power(self, node: Node, base: Node, caret: Token, exponent: Node) -> Term:
        return self.build(caret, "pow", self.term(base), self.term(exponent))

    def read_superscript(self, node: Node, base: Node, digits: Token) -> Term:
        exponent = self.read_number(digits, plain_name(digits.lstrip("⁻")))
        return self.build(
            node, "pow", self.term(base), make("neg", [exponent]) if "⁻" in digits else exponent
        )

    def read_factorial(self, node: Node, part: Node) -> Term:
        return self.build(node, "factorial", self.term(part))

    def read_number(self, node: Node, digits: str) -> Term:
        mantissa, _, exponent = digits.lower().partition("e")
        if len(digits) > MOST_DIGITS or abs(int(exponent or 0)) + len(mantissa) > MOST_DIGITS:
            self.fail(node, f"a number may have {MOST_DIGITS:,} digits; write a larger one as a power")
        if mantissa.isdigit() and mantissa != "1" and re.match("[-+]", exponent):
            both = f"'{mantissa}*10^({exponent})' or '{mantissa}*e {exponent[0]} {exponent[1:]}'"
            self.fail(node, f"{digits} reads two ways; write {both}")
        return number(Fraction(digits))

    def read_name(self, node: Node, token: Token) -> Term:
        name, scope = plain_name(token), self.scope
        if name in self.indices:
            return self.indices[name]
        if name in scope.definitions:
            return scope.definitions[name]()
        if name in scope.sorts:
            return variable(name, scope.sorts[name])
        if name.removeprefix(".") in CONSTANTS:
            return CONSTANTS[name.removeprefix(".")]
        if name.startswith("."):
            self.fail(node, f"{name[1:]} is no built-in constant; remove the dot")
        if self.builtin(token) in FUNCTIONS:
            self.fail(node, f"{name} is a function; write {name}(...)")
        if any(unicodedata.decomposition(letter).startswith("<super>") for letter in token):
            self.fail(node, f"{token} has a raised letter; write a power with ^")
        if scope.others_real:
            return variable(name)
        nearest = get_close_matches(name, [*scope.sorts, *scope.definitions, *self.indices], 1, 0)
        self.fail(
            node, f"{name!r} is not declared; did you mean {nearest[0]!r}? If not, add it to real or int"
        )

    def builtin(self, token: Token) -> str:
        name = plain_name(token)
        return "" if self.scope.sorts.get(name) is Sort.FUNCTION else _ALIASES.get(name, name.lstrip("."))

    def read_call(self, node: Node, token: Token, *parts: Node) -> Term:
        name = self.builtin(token)
        if not name:
            return self.build(node, "apply", self.read_name(node, token), *map(self.term, parts))
        if name in _BINDERS:
            return self.binder(node, name, parts)
        if name in FUNCTIONS:
            return self.build(node, name, *map(self.term, parts))
        if name == "root":
            return self.root(node, parts)
        if name in GROWTH:
            self.fail(node, f"{name}(...) stands last on the right of '=', as in 'f = {name}(g)'")
        if name in MOMENTS:
            self.fail(node, f"write {name}[...] with square brackets, or {name}*(...) for a product")
        if re.fullmatch("(a|arc)?(sin|cos|tan|cot)", name):
            self.fail(
                node, f"the language has no {name}; name its value, and assume the bounds that you need"
            )
        nearest = get_close_matches(name.lower(), [*FUNCTIONS, *_BINDERS], 1, 0.7)
        guess = f"{nearest[0]}(...)" if nearest and name not in self.scope.sorts else f"{name}*(...)"
        self.fail(
            node, f"{name!r} is not a function; did you mean {guess}? If not, declare it under function"
        )

    def binder(self, node: Node, op: str, parts: tuple[Node, ...]) -> Term:
        if len(parts) != 4 or parts[1].data != "name":
            self.fail(node, f"write {op}(body, i, low, high), where i is a name")
        name = plain_name(parts[1].children[0])
        # Read under a name that no user can write, so that a definition's own names are not captured.
        hidden = variable(f"{name}#{self.depth}", Sort.INT)
        body = replace(self, indices={**self.indices, name: hidden}).term(parts[0])
        taken = {other.value for other in body.free} | {s.op for s in subterms(body) if s in (E, PI)}
        while name in taken:
            name += "'"
        index = variable(name, Sort.INT)
        return self.build(node, op, substitute(body, {hidden: index}), index, *map(self.term, parts[2:]))

    def read_moment(self, node: Node, token: Token, part: Node) -> Term:
        name = "Pr" if token == "P" else plain_name(token)
        if name not in MOMENTS:
            self.fail(node, f"only E, Var and Pr take square brackets; write {name}(...) for a sequence")
        return self.build(node, name, self.term(part))

    def root(self, node: Node, parts: tuple[Node, ...]) -> Term:
        from flint import fmpq, fmpq_poly

        usage = "write root(polynomial in one name, k) for its k-th smallest real root"

        def polynomial(term: Term) -> Any:
            if term.op in ("num", "var"):
                return fmpq_poly([0, 1] if term.free else [fmpq(*term.value.as_integer_ratio())])
            inner = [polynomial(arg) for arg in term.args]
            if term.op in ("add", "mul", "neg"):
                return -inner[0] if term.op == "neg" else sum(inner) if term.op == "add" else prod(inner)
            if (
                term.op == "pow"
                and term.args[0].op == "var"
                and term.args[1].value in range(_MOST_ROOT_DEGREE)
            ):
                return inner[0] ** int(term.args[1].value)
            self.fail(node, usage)

        terms = [_Reader(self.source, Scope(), {}, self.depth).term(part) for part in parts]
        if (
            len(terms) != 2
            or len(terms[0].free) != 1
            or terms[1].op != "num"
            or terms[1].sort is not Sort.INT
        ):
            self.fail(node, usage)
        whole = polynomial(terms[0]).numer()
        if not 1 <= whole.degree() <= _MOST_ROOT_DEGREE:
            self.fail(node, usage)
        return self.build(node, "root", *(number(int(c)) for c in whole.coeffs()), value=int(terms[1].value))


def _in_lowest_terms(top: Term, bottom: Term) -> bool:
    if not all(part.op == "num" and part.sort is Sort.INT for part in (top, bottom)) or bottom.value < 2:
        return False
    return bool((top.value / bottom.value).denominator == bottom.value)
