"""How far a slash, a function, a sum or a name before a bracket reaches. Disputed readings are refused."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lark import Token

from evoproof.language.operators import MOMENTS
from evoproof.language.parser import parse_term
from evoproof.language.printing import text
from evoproof.language.terms import TWO, E, Term, make, subterms, variable
from evoproof.language.types import Sort
from evoproof.latex.brackets import groups, idle
from evoproof.latex.notation import Branch, Factor, holds_arguments, leaves
from evoproof.latex.sorts import is_vector, may_be_random
from evoproof.latex.old_tex import Unreadable, two_readings
from evoproof.latex.typesetting import typeset, typeset_factor

if TYPE_CHECKING:
    from evoproof.latex.reader import Reader

_LOGARITHMS = ("ln", "log", "lg")


def joined(op: str, terms: Sequence[Term]) -> Term:
    return make(op, terms) if terms[1:] else terms[0]


def quotient(top: Term, bottom: Term) -> Term:
    return make("div", [top, bottom])


def negated(term: Term) -> Term:
    """A leading minus goes on the first factor, where claim syntax has it."""
    if term.op in ("mul", "div"):
        return make(term.op, [negated(term.args[0]), *term.args[1:]])
    return make("neg", [term])


def _times(*terms: Term) -> Term:
    return make("mul", terms)


def _holds_one_number(bracket: Factor) -> bool:
    return [leaf.type for leaf in leaves(bracket.head)[1:-1]] == ["NUMBER"]


def _either(written: str, first: Term, second: Term) -> Unreadable:
    return two_readings(written, typeset(first), typeset(second))


class Product:
    """One product, read from left to right. `open_ended` is the big operator that it ends in, if any."""

    def __init__(self, reader: Reader, tree: Branch, *, is_subtracted: bool) -> None:
        self.reader, self.notation = reader, reader.notation
        self.rest = [item if isinstance(item, Token) else Factor.of(item) for item in reversed(tree.children)]
        self.items = self.rest[::-1]
        self.is_subtracted = is_subtracted
        self.open_ended: Term | None = None
        self.is_enclosed = False
        self.loose_mean: Term | None = None  # an expectation that may reach over the factors after it
        self.has_operator = any(isinstance(item, Factor) and item.kind == "OPERATOR" for item in self.rest)
        self.term = self.remainder()

    @property
    def adjacent(self) -> Factor | None:
        """The next factor, if no sign stands before it."""
        return self.rest[-1] if self.rest and isinstance(self.rest[-1], Factor) else None

    def take(self, owner: str) -> Factor:
        if (factor := self.adjacent) is None:
            raise Unreadable(f"{owner} lacks its argument")
        self.rest.pop()
        return factor

    def remainder(self, index: Term | None = None) -> Term:
        """The rest of the product, up to a big operator that takes `index` for its own."""
        terms = [self.operand()]
        while self.rest and not self.rebinds(index):
            following = self.adjacent
            if following is not None:
                self.check_juxtaposition(terms[-1], following)
                terms.append(self.next_operand())
            elif (sign := self.rest.pop()) != "/":
                terms.append(self.next_operand())
                if sign == r"\cdot" and all(is_vector(term, self.notation.declared) for term in terms[-2:]):
                    terms[-2:] = [make("dot", terms[-2:])]
            else:
                top, bottom = joined("mul", terms), self.next_operand()
                if self.adjacent:
                    more = self.operand()
                    written = f"{typeset_factor(top)}/{typeset_factor(bottom)} {typeset_factor(more)}"
                    raise _either(
                        written, quotient(top, _times(bottom, more)), _times(quotient(top, bottom), more)
                    )
                terms = [quotient(top, bottom)]
        return joined("mul", terms)

    def next_operand(self) -> Term:
        """Many write E(X - a)(Y - b) for the mean of the product."""
        mean, term = self.loose_mean, self.operand()
        names = (part for part in subterms(term, opaque=MOMENTS) if part.op == "var")
        if mean is not None and any(may_be_random(name, mean, self.notation.declared) for name in names):
            inside = make("E", [_times(*mean.args, term)])
            raise _either(f"the end of {typeset(mean)}", inside, _times(term, mean))
        return term

    def rebinds(self, index: Term | None) -> bool:
        following = self.adjacent or self.rest[-2]
        assert isinstance(following, Factor)
        return (
            following.kind == "OPERATOR"
            and self.reader.range(following.subscript, following.exponent)[0] is index
        )

    def check_juxtaposition(self, before: Term, factor: Factor) -> None:
        if before.op == "num" and factor.kind == "NUMBER" and not factor.marks:
            raise Unreadable(rf"two numbers stand side by side; write {text(before)} \cdot {factor.head}")
        is_fraction = (
            factor.kind == "fraction" and [t.type for t in leaves(factor.head)[1:]] == ["NUMBER"] * 2
        )
        if before.op == "num" and is_fraction:
            part = self.reader.primary(factor)
            raise _either(f"{text(before)}{typeset(part)}", make("add", [before, part]), _times(before, part))
        is_symbol = (
            factor.fence == "(" and holds_arguments(factor) and leaves(factor.head)[1].type != "NUMBER"
        )
        if factor.fence == "(" and not (factor.marks or self.rest[1:]) and _holds_one_number(factor):
            raise Unreadable(
                rf"({leaves(factor.head)[1]}) may be an equation's number; remove it or write \cdot"
            )
        if is_symbol and not factor.marks and before.op not in ("num", "var"):
            raise Unreadable(
                rf"the bracket after {typeset(before)} may hold its argument; for a product write \cdot"
            )
        if before is variable("Delta") and factor.kind == "NAME" and "Delta" not in self.notation.declared:
            raise two_readings(r"\Delta x", r"\Delta \cdot x", r"a name such as \Delta_x")

    def operand(self) -> Term:
        factor = self.take("an operator")
        last, bracket = factor, self.adjacent
        if factor.kind == "OPERATOR":
            return self.big_operator(factor)
        if factor.kind == "FUNCTION":
            return self.function(factor)
        if factor.kind == "NAME" and bracket and bracket.is_bracket and self.is_moment(factor, bracket):
            return self.function(replace(factor, head=Token("FUNCTION", "E" if factor.head == "E" else "Pr")))
        if factor.head == "E" and bracket and {"E", factor.spelling}.isdisjoint(self.notation.declared):
            raise two_readings("E before a factor", r"\mathbb{E}[X]", r"E \cdot X")
        if (
            factor.kind == "NAME"
            and bracket
            and bracket.fence in ("(", "[")
            and self.is_call(factor, bracket)
        ):
            last = self.take(factor.head)
            arguments = self.arguments(last)
            if E in arguments and factor.head not in self.notation.declared:
                raise Unreadable(
                    f"in {factor.head}(e), e may be a name or Euler's number; declare or rename it"
                )
            term = self.reader.marked(self.reader.name(factor, arguments), last)
        else:
            term = self.reader.factor(factor)
            if factor.fence in ("[", r"\{"):
                self.check_groups(factor)
        return self.transposed(term, last)

    def check_groups(self, bracket: Factor) -> None:
        before = self.items[: -len(self.rest) - 1]
        is_factor = self.is_subtracted or len(self.items) > 1
        if not groups(bracket, is_factor=is_factor, is_divisor=before[-1:] == ["/"]):
            raise idle(bracket, self.reader.primary(bracket))

    def transposed(self, term: Term, factor: Factor) -> Term:
        following = self.adjacent
        if ("TRANSPOSE", None) in factor.marks:
            if following is None or len(factor.marks) > 1 or following.exponent:
                raise Unreadable(r"a transpose is read only in an inner product x^\top y")
            other = self.operand()
            if self.adjacent:
                raise Unreadable(r"claims have no matrices; a transpose is read only in x^\top y")
            return make("dot", [term, other])
        is_followed = following and (following.kind == "NAME" or following.is_bracket)
        if is_followed and factor.exponent and leaves(factor.exponent) == ["T"]:
            base = term.args[0]
            is_number = term.op == "exp" or not base.free or (base.op == "add" and not base.args[0].free)
            if not is_number:
                raise two_readings("x^T y", r"x^\top y", r"x^T \cdot y")
        return term

    def arguments(self, bracket: Factor) -> list[Term]:
        if bracket.subscript:
            raise Unreadable("a subscript on a bracket has no meaning in a claim")
        return [self.reader.term(item) for item in bracket.inside]

    def is_moment(self, name: Factor, bracket: Factor) -> bool:
        if name.head in self.notation.declared or (name.head == "E" and "E" in self.notation.bare):
            return False
        if name.head == "E" and bracket.fence == "(" and leaves(bracket.inside[0]) in (["G"], ["H"], ["S"]):
            raise two_readings("E(G)", r"\mathbb{E}[G]", "another letter for the function")
        is_event = bracket.inside[0].data not in ("total", "forall")
        return bool(name.head == "E" or (name.head == "P" and is_event))

    def is_call(self, name: Factor, bracket: Factor) -> bool:
        if self.reader.is_growth(name, bracket) or (
            name.head == "omega" and "omega" not in self.notation.bare
        ):
            raise Unreadable(
                f"{name.head}(...) is read only in f = O(g) or f = h + O(g), with O, o, Omega or Theta"
            )
        if name.spelling in ("Gamma", "zeta") and name.spelling not in {
            *self.notation.declared,
            *self.notation.bare,
        }:
            raise Unreadable(
                rf"claims have no \{name.head} function; for a product write \{name.head} \cdot (...)"
            )
        if ("FACTORIAL", None) in name.marks:
            return False
        verdict, shown = self.notation.takes(name, bracket), typeset(variable(name.spelling))
        is_glued = name.head.type == "JOINED_NAME" and name.head not in ("f", "g", "h")
        if verdict is None:
            inside = ", ".join(map(typeset, self.arguments(bracket)))
            raise Unreadable(
                rf"{shown}({inside}) reads two ways; write {shown} \cdot ({inside}) for a product,"
                f" or declare {name.spelling} under function"
            )
        if verdict and (name.marks or bracket.fence == "["):
            raise Unreadable(f"a power or square brackets on the function {shown} read in several ways")
        if verdict and is_glued and name.spelling not in self.notation.declared:
            raise Unreadable(
                rf"the letters before {shown}(...) may be part of its name; use \mathrm or a space"
            )
        return verdict

    def function(self, head: Factor) -> Term:
        name, power = head.head.value, head.exponent
        if name == "harmonic" and head.subscript:
            return self.reader.marked(make(name, [self.reader.term(head.subscript)]), head)
        if head.subscript and name in ("min", "max"):
            raise Unreadable(
                f"claims have no {name} over a range; name it, and assume that it bounds each term"
            )
        if head.subscript and name != "log":
            raise Unreadable(f"claims have no {name} over a subscript; drop it if it only names the law")
        if power is not None and leaves(power)[0] in ("-", "("):
            raise Unreadable(f"this power of {name} may mean an inverse or an iterate; write it out")
        factor = self.adjacent
        if factor is not None and factor.is_bracket:
            self.rest.pop()
            arguments = self.arguments(factor)
            term = self.applied(head, arguments)
            is_clear = name in ("exp", "min", "max") or (name in MOMENTS and factor.fence == "[")
            is_clear &= not (name == "E" and arguments[0].op == "add")
            if factor.marks and not (is_clear or name in ("Pr", "Var")):
                inner = self.applied(head, [self.reader.marked(arguments[0], factor)])
                raise _either(f"what follows {typeset(term)}", self.reader.marked(term, factor), inner)
            if name == "E" and not is_clear:
                self.loose_mean = term
            return self.reader.marked(self.reader.marked(term, head), factor)
        argument = self.operand()
        if name == "E":
            self.loose_mean = self.applied(head, [argument])
        term = self.reader.marked(self.applied(head, [argument]), head)
        self.check_argument_ends(head, argument, term)
        return term

    def check_argument_ends(self, head: Factor, argument: Term, term: Term) -> None:
        """Without brackets, an argument is one factor, and what follows must be clearly outside it."""
        if not self.rest or self.rest[-1] in (r"\cdot", r"\times", "*"):
            return
        is_slash = self.adjacent is None
        following = self.rest[-1 - is_slash]
        assert isinstance(following, Factor)
        is_own = (
            is_slash
            and argument.op != "num"
            and argument.free
            and {n.value for n in argument.free} <= {*leaves(following.head)}
        )
        if following.kind in ("FUNCTION", "OPERATOR") or is_own:
            return
        del self.rest[len(self.rest) - is_slash :]
        more, op = self.operand(), "div" if is_slash else "mul"
        inside = self.reader.marked(self.applied(head, [make(op, [argument, more])]), head)
        written = f"\\{head.head} {typeset(argument)}{'/' if is_slash else ' '}{typeset_factor(more)}"
        raise _either(written, inside, make(op, [term, more]))

    def applied(self, head: Factor, arguments: Sequence[Term]) -> Term:
        name = head.head.value
        if name == "root":
            return parse_term(f"root({', '.join(map(text, arguments))})")
        if name == "Pr":
            if any(event.sort is not Sort.FORMULA for event in arguments):
                raise Unreadable("claims have no named events; write the event as a comparison")
            return make(name, [joined("and", arguments)])
        if name in ("min", "max") and len(arguments) < 2:
            raise Unreadable(f"{name} needs its values listed, as in \\{name}(a, b)")
        if name not in ("min", "max") and len(arguments) > 1:
            raise Unreadable(f"{name} takes one argument")
        if name not in _LOGARITHMS:
            return make(name, arguments)
        if head.subscript:
            base = self.reader.term(head.subscript)
        elif name == "lg":
            raise two_readings(r"\lg", r"\log_2", r"\log_{10}")
        elif name == "log" and self.notation.habits.log == "unclear":
            raise Unreadable(r"this paper's \log may be natural or binary; say which with --log e or --log 2")
        else:
            base = TWO if name == "log" and self.notation.habits.log == "2" else E
        return make("log2" if base is TWO else "log", [*arguments, *[base] * (base not in (E, TWO))])

    def big_operator(self, head: Factor) -> Term:
        op, limits = head.head[1:], self.reader.range(head.subscript, head.exponent)
        first, length = self.adjacent, len(self.rest)
        if first and first.kind == "NEGATIVE" and not (first.marks or first.subscript):
            self.rest.pop()
            body = negated(self.remainder(limits[0]))
        else:
            body = self.remainder(limits[0])
        is_alone = length == len(self.rest) + 1
        term = make(op, [body, *limits])
        if op == "prod" and body.op in ("mul", "div") and not is_alone:
            *inner, last = body.args
            if limits[0] not in last.free:
                outside = make(body.op, [make(op, [joined("mul", inner), *limits]), last])
                raise _either("the end of this product", term, outside)
        self.is_enclosed |= is_alone and first is not None and first.is_bracket and not first.marks
        self.open_ended = term
        return term

    def check_reach(self, sign: str, later: Sequence[Product]) -> None:
        """Refuse a sum whose body might go on past the next plus or minus."""
        operators = [term for term in subterms(self.term) if term.op in ("sum", "prod")]
        strays = {term.args[1] for term in operators} & {name for other in later for name in other.term.free}
        if self.open_ended is None:
            return
        if not strays and (self.open_ended.op == "prod" or self.is_enclosed or later[0].has_operator):
            return
        body, *limits = self.open_ended.args
        more = later[0].term if sign == "+" else make("neg", [later[0].term])
        inside = make(self.open_ended.op, [make("add", [body, more]), *limits])
        raise _either(f"the end of this \\{self.open_ended.op}", make("add", [self.open_ended, more]), inside)
