"""From a parse tree to a well-sorted term: names, calls and numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fractions import Fraction
from math import prod
from typing import Any, NoReturn

from lark import Token, Tree

from evoproof.errors import InputError
from evoproof.language.elaboration import IDENTITY, build
from evoproof.language.operators import BY_NAME, MOMENTS, O_TERMS, OPERATORS, RELATIONS, Form, Op
from evoproof.language.signatures import IllTyped
from evoproof.language.syntax import MOST_DEPTH, MOST_DIGITS, MOST_NODES, FormulaError, parse_tree
from evoproof.language.terms import (
    INFINITY,
    PI,
    E,
    Term,
    fresh,
    make,
    number,
    substitute,
    subterms,
    usual_type,
    variable,
)
from evoproof.language.types import ARRAYS, INT, REAL, Sort, Type, parse_type

CONSTANTS = {"e": E, "E": E, "pi": PI, "π": PI, "inf": INFINITY, "∞": INFINITY, "identity": IDENTITY}
# What a claim may call by name.
CALLS = {str(op): op for op in OPERATORS if op.record.form is Form.CALL and op not in (*CONSTANTS, Op.INF)}
CALLS |= {"inf": Op.INF, "ln": Op.LOG, "arctan": Op.ATAN}
_GROWTH_NAMES = O_TERMS | {"Ω": Op.OMEGA_TERM, "ω": Op.LITTLE_OMEGA_TERM, "Θ": Op.THETA_TERM}
_RELATION_NAMES = {symbol: op for op, symbol in RELATIONS.items()}
_RELATION_NAMES |= {"=": Op.EQ, "≠": Op.NE, **dict.fromkeys("≤⩽≦", Op.LE), **dict.fromkeys("≥⩾≧", Op.GE)}
_REMEDIES = {
    Sort.VECTOR: "; use dot(x, y) or norm(x)",
    Sort.FORMULA: "; check the brackets",
    Sort.INFINITE: "; inf is only a limit",
}
_RANGES = {Op.INTEGRAL: ", low, high", Op.LIM: ", place", Op.DIFF: "", Op.FUN: ""}
_ON_AN_INTERVAL = (Op.INCREASING, Op.DECREASING, Op.CONVEX, Op.CONCAVE)
_HOLE = "_"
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
    """What names mean. `definitions` yields the term for each name given by `let`.

    A bound name has the type that `bound` gives it, and otherwise the usual one for its binder.
    """

    types: Mapping[str, Type] = field(default_factory=dict)
    others_real: bool = True
    definitions: Mapping[str, Callable[[], Term]] = field(default_factory=dict)
    bound: Mapping[str, Type] = field(default_factory=dict)


def parse_term(source: str, types: Mapping[str, Type] | Scope | None = None) -> Term:
    """Read an expression or a formula. Given plain `types`, the names not among them are real."""
    scope = types if isinstance(types, Scope) else Scope(types or {})
    return _Reader(source, scope).term(parse_tree(source))


def parse_formula(source: str, types: Mapping[str, Type] | Scope | None = None) -> Term:
    """Read something that is true or false."""
    term = parse_term(source, types)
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

    def build(self, node: Node, op: Op, *args: Term, value: Any = None) -> Term:
        try:
            term = build(op, args, value)
        except IllTyped as error:
            if error.place is None or error.place >= len(args):
                self.fail(node, str(error))
            culprit = args[error.place]
            remedy = _REMEDIES.get(culprit.sort, "")
            if culprit.sort is Sort.FUNCTION and "function" not in str(error):
                remedy = f"; give it an argument, as in {culprit!r}(t)"
            elif culprit.sort is Sort.FUNCTION or (culprit.sort in ARRAYS and "a number" not in str(error)):
                remedy = f", which is a {culprit.kind}"
            self.fail(node, f"{error} in place of {culprit!r}{remedy}")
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
        return self.build(node, Op.OR, *map(self.term, parts))

    def read_conjunction(self, node: Node, *parts: Node) -> Term:
        return self.build(node, Op.AND, *map(self.term, parts))

    def read_denial(self, node: Node, part: Node) -> Term:
        return self.build(node, Op.NOT, self.term(part))

    def read_comparison(self, node: Node, *parts: Node) -> Term:
        relations = tuple(_RELATION_NAMES[token] for token in parts[1::2])
        sides = map(self.term, parts[::2])
        if len(relations) == 1:
            return self.build(node, relations[0], *sides)
        return self.build(node, Op.CHAIN, *sides, value=relations)

    def read_distributed(self, node: Node, value: Node, sign: Token, law: Node) -> Term:
        return self.build(sign, Op.DISTRIBUTED, self.term(value), self.term(law))

    def read_typed(self, node: Node, name: Token, kind: Token) -> Term:
        self.fail(kind, "only a bound name takes a type here; declare any other under types")

    def read_total(self, node: Node, first: Node, *rest: Node) -> Term:
        parts = [self.read_signed(sign, sign, part) for sign, part in zip(rest[::2], rest[1::2], strict=True)]
        return self.build(node, Op.ADD, self.term(first), *parts) if parts else self.term(first)

    def read_signed(self, node: Node, sign: Token, part: Node) -> Term:
        return self.term(part) if sign == "+" else self.build(node, Op.NEG, self.term(part))

    def read_product(self, node: Node, first: Node, *rest: Node) -> Term:
        factors = [self.term(first)]

        def joined() -> Term:
            return self.build(node, Op.MUL, *factors) if factors[1:] else factors[0]

        for sign, part in zip(rest[::2], map(self.term, rest[1::2]), strict=True):
            if sign not in "/∕":
                factors.append(part)
            elif _in_lowest_terms(top := joined(), part):
                factors = [number(top.value / part.value)]
            else:
                factors = [self.build(sign, Op.DIV, top, part)]
        return joined()

    def read_power(self, node: Node, base: Node, caret: Token, exponent: Node) -> Term:
        return self.build(caret, Op.POW, self.term(base), self.term(exponent))

    def read_superscript(self, node: Node, base: Node, digits: Token) -> Term:
        exponent = self.read_number(digits, plain_name(digits.lstrip("⁻")))
        return self.build(
            node, Op.POW, self.term(base), make(Op.NEG, [exponent]) if "⁻" in digits else exponent
        )

    def read_factorial(self, node: Node, part: Node) -> Term:
        return self.build(node, Op.FACTORIAL, self.term(part))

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
        if name in scope.types:
            return variable(name, scope.types[name])
        if name.removeprefix(".") in CONSTANTS:
            return CONSTANTS[name.removeprefix(".")]
        if name.startswith("."):
            self.fail(node, f"{name[1:]} is no built-in constant; remove the dot")
        # Names such as size, trace, sigma and Gamma are common for numbers too.
        is_standard = name in CALLS and CALLS[name].record.sympy and CALLS[name] is not Op.GAMMA
        if is_standard or name in ("log2", "ln", "dot", "norm"):
            self.fail(node, f"{name} is a function; write {name}(...)")
        if any(unicodedata.decomposition(letter).startswith("<super>") for letter in token):
            self.fail(node, f"{token} has a raised letter; write a power with ^")
        if scope.others_real:
            return variable(name)
        nearest = get_close_matches(name, [*scope.types, *scope.definitions, *self.indices], 1, 0)
        self.fail(
            node,
            f"{name!r} is not declared; did you mean {nearest[0]!r}? If not, add it to real, int or types",
        )

    def builtin(self, token: Token) -> str:
        """The name of the built-in function that a call means; empty if it means a declared one."""
        name = plain_name(token)
        declared = self.scope.types.get(name)
        return "" if declared and declared.sort is Sort.FUNCTION else name.removeprefix(".")

    def read_call(self, node: Node, token: Token, *parts: Node) -> Term:
        name = self.builtin(token)
        if not name:
            return self.call(node, self.read_name(node, token), parts)
        if name in CALLS and CALLS[name].record.binds:
            return self.binder(node, CALLS[name], parts)
        if name in _ON_AN_INTERVAL and len(parts) == 3:
            return self.on_an_interval(node, CALLS[name], *map(self.term, parts))
        if name in CALLS:
            return self.build(node, CALLS[name], *map(self.term, parts))
        if name == Op.ROOT:
            return self.root(node, parts)
        # omega(x + 1) with a number omega lacks its `*`.
        if name in _GROWTH_NAMES and not (name in ("omega", "ω") and plain_name(token) in self.scope.types):
            if len(parts) != 1:
                self.fail(node, f"{name}(...) takes one argument")
            return self.build(node, _GROWTH_NAMES[name], self.term(parts[0]))
        if name in MOMENTS:
            self.fail(node, f"write {name}[...] with square brackets, or {name}*(...) for a product")
        nearest = get_close_matches(name.lower(), CALLS, 1, 0.7)
        guess = f"{nearest[0]}(...)" if nearest and name not in self.scope.types else f"{name}*(...)"
        self.fail(
            node, f"{name!r} is not a function; did you mean {guess}? If not, declare it under function"
        )

    def on_an_interval(self, node: Node, op: Op, function: Term, *limits: Term) -> Term:
        """A short form: the property's definition, with both of its points between the limits."""
        self.build(node, op, function)
        own, point = variable("f", function.type), (*function.kind.parameters, REAL)[0]
        definition = parse_term(op.record.definition, Scope({"f": own.type}, bound={"u": point, "v": point}))
        (body, v), u = definition.args[0].args, definition.args[1]
        taken = function.free.union(*(limit.free for limit in limits))
        first, second = (fresh(name.value, point, taken) for name in (u, v))
        body = substitute(body, {own: function, u: first, v: second})
        return self.build(node, Op.ALL, self.build(node, Op.ALL, body, second, *limits), first, *limits)

    def call(self, node: Node, function: Term, parts: tuple[Node, ...]) -> Term:
        """With a hole, as in f(i, _), it is the function of what fills that."""
        holes = [
            place for place, part in enumerate(parts) if part.data == "name" and part.children[0] == _HOLE
        ]
        if not holes or _HOLE in (*self.scope.types, *self.indices):
            return self.build(node, Op.APPLY, function, *map(self.term, parts))
        if holes[1:]:
            self.fail(node, "a call takes one hole")
        others = [self.term(part) for place, part in enumerate(parts) if place != holes[0]]
        kinds = function.kind.parameters[holes[0] :]
        hole = fresh("u", kinds[0] if kinds else REAL, function.free.union(*(other.free for other in others)))
        others.insert(holes[0], hole)
        return self.build(node, Op.FUN, self.build(node, Op.APPLY, function, *others), hole)

    def binder(self, node: Node, op: Op, parts: tuple[Node, ...]) -> Term:
        if len(parts) < 2 or parts[1].data not in ("name", "typed"):
            self.fail(
                node, f"write {node.children[0]}(body, i{_RANGES.get(op, ', low, high')}), where i is a name"
            )
        name, limits = plain_name(parts[1].children[0]), [self.term(part) for part in parts[2:]]
        is_in_place = op is Op.DIFF and not limits
        if is_in_place:
            limits = [self.read_name(parts[1], parts[1].children[0])]
        kind = self.bound_type(parts[1], op, limits)
        # Read under a name that no user can write, so that a definition's own names are not captured.
        hidden = variable(f"{name}#{self.depth}", kind)
        if is_in_place and limits[0].op is Op.VAR and limits[0].type in (REAL, INT):
            # diff(y, x) moves the claim's own x, and with it the definitions that mention x.
            hidden = limits[0]
        body = replace(self, indices={**self.indices, name: hidden}).term(parts[0])
        taken = {other.value for other in body.free - {hidden}}
        taken |= {s.op for s in subterms(body) if s in (E, PI)}
        while name in taken:
            name += "'"
        index = variable(name, kind)
        return self.build(node, op, substitute(body, {hidden: index}), index, *limits)

    def bound_type(self, node: Node, op: Op, limits: Sequence[Term]) -> Type:
        name, *stated = node.children
        if stated:
            try:
                return parse_type(plain_name(stated[0][1:]))
            except InputError as error:
                self.fail(stated[0], str(error))
        usual, declared = usual_type(op, limits), self.scope.bound.get(plain_name(name))
        # The index of all(F, i, low, high) is whole even where `real` lists a free name that is spelt alike.
        if declared is None and not (op is Op.ALL and limits):
            declared = self.scope.types.get(plain_name(name))
        if declared is None or (limits and op not in (Op.ALL, Op.EXISTS, Op.SUP, Op.INF)):
            return usual
        return declared if not limits or (usual is INT and declared is REAL) else usual

    def read_bracket(self, node: Node, head: Node, inside: Node, given: Node = None) -> Term:
        name = plain_name(head.children[0]) if head.data == "name" else ""
        declared = self.indices[name].kind if name in self.indices else self.scope.types.get(name)
        op = Op.PROBABILITY if name == "P" else BY_NAME.get(name.removeprefix("."))
        if op in MOMENTS and not (declared and declared.sort in ARRAYS):
            assert op is not None
            if op is not Op.COVARIANCE and inside.children[1:]:
                self.fail(node, f"{name}[...] takes one argument; join events by 'and'")
            if op is Op.COVARIANCE and given:
                self.fail(node, "Cov takes no condition; write it with E")
            return self.build(
                node, op, *map(self.term, [*inside.children, *(given.children if given else ())])
            )
        if given or (
            name and name not in self.scope.definitions and not (declared and declared.sort in ARRAYS)
        ):
            remedy = f"write {name or 'a'}(...) for a sequence"
            self.fail(node, f"only E, Var, Cov, Pr, vectors and matrices take square brackets; {remedy}")
        return self.build(node, Op.ENTRY, self.term(head), *map(self.term, inside.children))

    def root(self, node: Node, parts: tuple[Node, ...]) -> Term:
        from flint import fmpq, fmpq_poly

        usage = "write root(polynomial in one name, k) for its k-th smallest real root"

        def polynomial(term: Term) -> Any:
            if term.op in (Op.NUM, Op.VAR):
                return fmpq_poly([0, 1] if term.free else [fmpq(*term.value.as_integer_ratio())])
            inner = [polynomial(arg) for arg in term.args]
            if term.op in (Op.ADD, Op.MUL, Op.NEG):
                return -inner[0] if term.op is Op.NEG else sum(inner) if term.op is Op.ADD else prod(inner)
            if (
                term.op is Op.POW
                and term.args[0].op is Op.VAR
                and term.args[1].value in range(_MOST_ROOT_DEGREE)
            ):
                return inner[0] ** int(term.args[1].value)
            self.fail(node, usage)

        terms = [_Reader(self.source, Scope(), {}, self.depth).term(part) for part in parts]
        if (
            len(terms) != 2
            or len(terms[0].free) != 1
            or terms[1].op is not Op.NUM
            or terms[1].sort is not Sort.INT
        ):
            self.fail(node, usage)
        whole = polynomial(terms[0]).numer()
        if not 1 <= whole.degree() <= _MOST_ROOT_DEGREE:
            self.fail(node, usage)
        return self.build(node, Op.ROOT, *(number(int(c)) for c in whole.coeffs()), value=int(terms[1].value))


def _in_lowest_terms(top: Term, bottom: Term) -> bool:
    if not all(part.op is Op.NUM and part.sort is Sort.INT for part in (top, bottom)) or bottom.value < 2:
        return False
    return bool((top.value / bottom.value).denominator == bottom.value)
