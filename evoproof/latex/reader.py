"""From a parse tree to a term. Every name is real here; sorts.py says afterwards what each one is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from lark import Token

from evoproof.language.operators import GROWTH
from evoproof.language.parser import parse_term
from evoproof.language.terms import INFINITY, ONE, PI, TWO, E, Term, make, number, variable
from evoproof.language.types import Sort
from evoproof.latex.notation import Branch, Factor, Notation, factors, leaves, lone
from evoproof.latex.products import Product, joined, negated, quotient
from evoproof.latex.roots import radical
from evoproof.latex.sorts import is_count
from evoproof.latex.syntax import RELATIONS, suffixed
from evoproof.latex.old_tex import Unreadable, two_readings
from evoproof.latex.typesetting import GREEK, typeset

_FENCED = {r"\lvert": "abs", r"\lVert": "norm", r"\lfloor": "floor", r"\lceil": "ceil", r"\langle": "dot"}
_number = lru_cache(maxsize=256)(parse_term)
# As arbitrary names these would refute what is true of the usual functions.
_STANDARD = re.compile(
    "(ar?c?)?(sin|cos|tan|cot|sec|csc)h?|sinc|sgn|sign|abs|sqrt|floor|ceil|round|frac|mod|div|gcd|lcm|erfc?"
    "|poly(log)?|logit|sigmoid|softplus|relu|cov|corr|re|im|tr|det|sup|inf|lim",
    re.IGNORECASE,
)
_RANGE = r"give the index both its limits, as in \sum_{i=1}^{n}"


class Reader:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def term(self, tree: Branch) -> Term:
        parts = tree.children
        match tree.data:
            case "disjunction" | "conjunction" | "denial":
                op = {"disjunction": "or", "conjunction": "and", "denial": "not"}[tree.data]
                terms = [self.term(part) for part in parts]
                if any(term.sort is not Sort.FORMULA for term in terms):
                    raise Unreadable(r"\land and \lor join statements; for numbers write \min or \max")
                return make(op, terms)
            case "comparison":
                return self.comparison(parts[::2], parts[1::2])
            case "total":
                return self.total(parts)
            case "forall":
                return make("all", [self.term(parts[1]), *self.range(parts[0], None)])
        if len(parts) > 1:
            raise Unreadable("a list stands where one expression belongs; claims have no tuples")
        return self.term(parts[0])

    def comparison(self, sides: Sequence[Branch], signs: Sequence[Token]) -> Term:
        if (growth := self.growth(sides[-2], signs[-1], sides[-1])) is not None:
            return make("and", [self.comparison(sides[:-1], signs[:-1]), growth]) if signs[1:] else growth
        interval = lone(sides[1]) if [*signs] == [r"\in"] else None
        if interval and interval.is_interval:
            sign = Token("RELATION", "<" if interval.fence == "(" else r"\le")
            return self.comparison([interval.inside[0], sides[0], interval.inside[1]], [sign, sign])
        if r"\in" in signs:
            raise Unreadable(r"claims have no sets (\in); state the bounds")
        relations = tuple(RELATIONS[sign] for sign in signs)
        terms = [self.term(side) for side in sides]
        if INFINITY in terms:
            raise Unreadable(r"claims compare finite numbers; \infty is only the upper limit of a sum")
        return make("chain", terms, relations) if relations[1:] else make(relations[0], terms)

    def growth(self, left: Branch, sign: Token, right: Branch) -> Term | None:
        """`f = O(g)`, and `f = h + O(g)` as `f - h = O(g)`."""
        *known, last = right.children
        match factors(last):
            case [name, bracket] if self.is_growth(name, bracket) and sign in ("=", r"\in"):
                if name.marks or bracket.marks or (known and name.head not in ("O", "o")):
                    return None
                size = self.term(left)
                if known[:-1]:
                    size = make("add", [size, make("neg", [self.total(known[:-1])])])
                return make(name.head.value, [size, self.primary(bracket)])
        return None

    def is_growth(self, name: Factor, bracket: Factor) -> bool:
        is_free = name.kind == "NAME" and name.head not in self.notation.declared
        return is_free and name.head in GROWTH and bracket.fence == "(" and not name.subscript

    def total(self, parts: Sequence[Branch]) -> Term:
        has_sign = isinstance(parts[0], Token)
        signs = ["+"] * (not has_sign) + [str(sign) for sign in parts[not has_sign :: 2]]
        products = [
            Product(self, part, is_subtracted=sign == "-")
            for sign, part in zip(signs, parts[has_sign::2], strict=True)
        ]
        terms = [product.term for product in products]
        for place, product in enumerate(products[:-1]):
            product.check_reach(signs[place + 1], products[place + 1 :])
        first = negated(terms[0]) if signs[0] == "-" else terms[0]
        rest = (make("neg", [t]) if s == "-" else t for s, t in zip(signs[1:], terms[1:], strict=True))
        return joined("add", [first, *rest])

    def range(self, below: Branch | None, above: Branch | None) -> tuple[Term, Term, Term]:
        """The index, its first value and its last."""
        while below is not None and below.data == "group" and len(below.children) == 1:
            below = below.children[0]
        if below is None or below.data != "comparison":
            raise Unreadable(_RANGE)
        sides, signs = below.children[::2], " ".join(below.children[1::2])
        name = lone(sides[len(sides) == 3])
        if name is None or name.kind != "NAME" or name.marks:
            raise Unreadable(_RANGE)
        index, members = variable(name.spelling), lone(sides[1])
        if above is not None and signs == "=":
            return index, self.term(sides[1]), self.term(above)
        if above is None and signs == r"\ge" and name.head.islower():
            return index, self.rounded(sides[1], "ceil"), INFINITY
        # Over j > i the sum may be of pairs, or end where the sum over i does.
        is_tail = name.head.islower() and {"i", "j", *self.notation.indices}.isdisjoint(leaves(sides[1]))
        if above is None and signs == ">" and is_tail:
            return index, self.next_to(sides[1], 1), INFINITY
        if above is None and re.fullmatch(r"(<|\\le) (<|\\le)", signs):
            low = self.next_to(sides[0], 1) if signs.startswith("<") else self.rounded(sides[0], "ceil")
            high = self.next_to(sides[2], -1) if signs.endswith("<") else self.rounded(sides[2], "floor")
            return index, low, high
        if above is None and signs == r"\in" and members and (ends := self.ends(members)):
            return index, *ends
        raise Unreadable(_RANGE)

    def rounded(self, limit: Branch, op: str) -> Term:
        term = self.term(limit)
        declared = {**dict.fromkeys(self.notation.reals, Sort.REAL), **self.notation.declared}
        return term if is_count(term, declared) else make(op, [term])

    def next_to(self, limit: Branch, step: int) -> Term:
        """The first whole number past a strict limit."""
        term = self.term(limit)
        if term.op == "num" and term.sort is Sort.INT:
            return number(term.value + step)
        usual = (
            Sort.INT if term.op == "var" and term.value in {*"ijkmnN"} - self.notation.reals else Sort.REAL
        )
        if term.op != "var" or self.notation.declared.get(term.value, usual) is not Sort.INT:
            term = make("floor" if step > 0 else "ceil", [term])
        return make("add", [term, ONE if step > 0 else negated(ONE)])

    def ends(self, members: Factor) -> tuple[Term, Term] | None:
        """The first and last of `[n]` or `{a, ..., b}`."""
        if members.marks or members.subscript or not members.is_bracket:
            return None
        if members.fence == "[" and len(members.inside) == 1:
            return ONE, self.term(members.inside[0])
        return self.listed(members.inside) if members.fence == r"\{" else None

    def listed(self, items: Sequence[Branch]) -> tuple[Term, Term] | None:
        dots = next((place for place, item in enumerate(items) if leaves(item) == [r"\dots"]), 0)
        if not dots or len(items) > dots + 2:
            return None
        first, *others = map(self.term, items[:dots])
        if others and (first.op != "num" or others != [number(first.value + k) for k in range(1, dots)]):
            return None
        return first, self.term(items[-1]) if items[dots + 1 :] else INFINITY

    def primary(self, factor: Factor) -> Term:
        """A factor without its marks."""
        head = factor.head
        if factor.kind == "NAME":
            return self.name(factor)
        if factor.subscript and not (factor.fence == r"\lVert" and leaves(factor.subscript) == ["2"]):
            raise Unreadable(
                "a subscript on a bracket or a number; of the norms, claims have only the Euclidean"
            )
        match factor.kind:
            case "NUMBER":
                return _number(head.value)
            case "INFINITY":
                return INFINITY
            case "fraction":
                top, bottom = head.children[1:]
                if leaves(top)[0] == leaves(bottom)[0] == "d" and factors(bottom)[1:]:
                    raise Unreadable("claims have no derivatives; write the derivative out")
                return quotient(self.term(top), self.term(bottom))
            case "binomial":
                return make("binomial", map(self.term, head.children[1:]))
            case "root":
                *degree, radicand = map(self.term, head.children[1:])
                return radical(radicand, *degree)
            case "braced":
                inner = self.term(head.children[1])
                if lone(head.children[1]) is None or inner.op == "pow":
                    raise Unreadable(
                        f"braces do not print, so the power on {typeset(inner)} is unclear; use brackets"
                    )
                return inner
            case "fenced" if len(factor.inside) == 1 + (factor.fence == r"\langle"):
                inside = [self.term(item) for item in factor.inside]
                return make(_FENCED[factor.fence], inside) if factor.fence in _FENCED else inside[0]
            case "fenced":
                raise Unreadable("claims have no tuples, intervals or sets")
        raise Unreadable(r"\dots leaves terms or digits to be guessed; write a \sum, a \prod or a bound")

    def name(self, factor: Factor, arguments: Sequence[Term] = ()) -> Term:
        notation, head, spelling = self.notation, factor.head.value, factor.spelling
        run_on = spelling.replace("_", "")  # a declared x1 is written x_1
        if run_on[1:].isdigit() and run_on in notation.declared and spelling not in notation.declared:
            spelling = run_on
        is_declared = spelling in notation.declared or head in notation.declared
        letter = head.split("_")[0]
        if not is_declared and (
            head in notation.habits.matrices or (head[0].isupper() and head == f"{letter}_bf")
        ):
            raise Unreadable(f"{letter} is a matrix, and claims have none")
        if not is_declared and (arguments or head == "mod") and _STANDARD.fullmatch(head):
            raise Unreadable(f"{head} is not read with its usual meaning; write it out, or declare the name")
        if head.endswith(("_plus", "_minus")) and letter not in notation.habits.superscripted:
            raise Unreadable(
                r"a superscript + or - may be a label or a positive part; write a subscript or \max"
            )
        is_part = head.endswith(("_pos", "_neg")) and letter in {*"fxyzXYZ", *notation.bare, *notation.called}
        if is_part and not is_declared:
            raise two_readings(
                f"{letter}_+ or {letter}_-", rf"\max({letter}, 0)", f"a name such as {letter}_1"
            )
        is_constant = is_declared or spelling[2:] in {*"012", *GREEK}
        if head == "C" and factor.subscript and factor.exponent and not is_constant:
            raise two_readings("C_n^k", r"\binom{n}{k}", "(C_n)^k")
        if head == "H" and factor.subscript and notation.habits.harmonic and not (is_declared or arguments):
            size = self.term(factor.subscript)
            if notation.has_logarithm_or_sum and size not in (TWO, INFINITY):  # those are entropies
                return make("harmonic", [size])
            if size.free or notation.has_logarithm_or_sum:
                raise two_readings("H_n", r"\mathrm{H}_n (a harmonic number)", "another letter")
        if notation.is_indexed(factor):
            assert factor.subscript is not None
            arguments = [
                *(part for item in factor.subscript.children for part in self.indices(item)),
                *arguments,
            ]
            is_taken = head in notation.bare | notation.called | {"e", "pi"}
            spelling = suffixed(head, "seq") if is_taken and head not in notation.declared else head
        if arguments:
            return make("apply", [variable(spelling, Sort.FUNCTION), *arguments])
        if spelling in ("e", "pi") and spelling not in notation.declared.keys() | notation.indices:
            return E if spelling == "e" else PI
        return variable(spelling)

    def indices(self, item: Branch) -> list[Term]:
        """`ij` in a subscript is two indices; `2i` and `i+1` are one."""
        letters = factors(item)
        if len(letters) == 1 and letters[0].is_bracket and not letters[0].marks:
            raise Unreadable(
                "a subscript in brackets may be a rank or an index; drop them, or use another letter"
            )
        if letters and all(letter.kind == "NAME" and not letter.marks for letter in letters):
            return [self.name(letter) for letter in letters]
        index, symbols = self.term(item), leaves(item)
        parts = index.args if index.op == "add" else [index]
        summands = (part.args[0] if part.op == "neg" else part for part in parts)
        for first, *others in (part.args for part in summands if part.op == "mul"):
            is_multiple = first.op == "num" and first.value > 1 and not others[1:] and symbols[0] != "("
            if not is_multiple and all(symbol.type != "TIMES" for symbol in symbols):
                raise two_readings(
                    f"the subscript {''.join(symbols)}", "a comma between indices", r"\cdot in a product"
                )
        return [index]

    def marked(self, term: Term, factor: Factor) -> Term:
        """`term` under the powers and factorials that follow `factor`."""
        for place, (kind, group) in enumerate(factor.marks):
            if kind == "SUPERSCRIPT":
                if factor.kind == "NAME" and term is not E:
                    self.check_is_power(factor, group)
                term = make("exp", [self.term(group)]) if term is E else make("pow", [term, self.term(group)])
            elif kind == "FACTORIAL" and place:
                raise Unreadable("a factorial after a power reads two ways; add brackets")
            elif kind == "FACTORIAL":
                term = make("factorial", [term])
        return term

    def check_is_power(self, name: Factor, group: Branch) -> None:
        exponent, letter = lone(group), name.head.split("_")[0]
        if name.spelling in self.notation.declared:
            return
        is_index = bool(exponent and exponent.fence == "(" and not exponent.marks)
        is_index |= letter in self.notation.habits.superscripted and (leaves(group) != ["2"])
        is_index |= letter.isupper() and leaves(group) in (["c"], ["T"])
        if is_index:
            shown = f"{typeset(variable(name.spelling))}^{{{' '.join(leaves(group))}}}"
            raise Unreadable(
                f"the superscript of {shown} may be a label or a power; subscript it, or bracket the base"
            )

    def factor(self, factor: Factor) -> Term:
        return self.marked(self.primary(factor), factor)
