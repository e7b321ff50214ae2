"""From an expression to a typed term. What has no known meaning becomes an unknown function of its parts."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from evoproof.language import IllTyped, Op, Sort, Term, build
from evoproof.language.operators import BY_NAME, O_TERMS
from evoproof.language.syntax import MOST_DEPTH, MOST_DIGITS, MOST_NODES
from evoproof.language.terms import ONE, PI, E, as_kind, free_names, make, number
from evoproof.language.types import REAL, SHARED_SIZE
from evoproof.latex.expressions.model import FORMULAS, HOLE, NOTHING, Expr, Head, Unreadable, plain, relation
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning import algebra, averages, formulas
from evoproof.latex.meaning.base import HIDDEN, KINDS, Elaboration
from evoproof.latex.meaning.entropy import by_joint_entropies
from evoproof.latex.meaning.shapes import ARRAYS, BASIS, EIGENVALUES, ENTRIES, LABELLED_INNER, Shape

_PARTS = {
    Head.TIMES: algebra.product,
    Head.CDOT: algebra.product,
    Head.POWER: algebra.power,
    Head.TRANSPOSE: algebra.transpose,
    Head.INNER: algebra.inner_product,
    Head.BARS: algebra.size,
    Head.NORM: algebra.size,
    Head.FUNCTION: algebra.function,
    Head.RANGED: averages.ranged,
    Head.LIMIT: averages.ranged,
    Head.OVER: averages.over,
    Head.MOMENT: averages.moment,
}
_IDENTITIES = ("I", r"\mathbf{I}", r"\vec{I}", r"\mathrm{I}", r"\mathrm{Id}", r"\mathbb{I}")


class Elaborator(Elaboration):
    def statement(self, expr: Expr, *, is_assumed: bool) -> Term:
        """Raises Unreadable."""
        self.is_assumed, self.goal = is_assumed, None if is_assumed else expr
        try:
            term = self.formula(expr)
        except IllTyped as error:
            raise Unreadable(f"its parts do not fit together: {error}") from None
        except RecursionError:
            raise Unreadable("it is nested too deeply; split the formula") from None
        if term.depth > MOST_DEPTH or term.size > MOST_NODES:
            raise Unreadable("it is nested too deeply, or too large; split the formula")
        return term

    def formula(self, expr: Expr) -> Term:
        match expr.head:
            case Head.RELATION:
                return formulas.relation(self, expr)
            case Head.AND:
                parts = [self.formula(arg) for arg in expr.args]
                return formulas.as_chain(parts) if expr.text == "chain" else formulas.all_of(parts)
            case Head.OR:
                return make(Op.OR, map(self.formula, expr.args))
            case Head.NOT:
                return make(Op.NOT, [self._opposed(expr.args[0])])
            case Head.IMPLIES:
                condition, conclusion = self._opposed(expr.args[0]), self.formula(expr.args[1])
                return (
                    conclusion if condition is formulas.ALWAYS else make(Op.IMPLIES, [condition, conclusion])
                )
            case Head.ALL:
                return formulas.quantified(self, expr)
            case Head.PROPERTY:
                return formulas.described(self, expr)
        return self.fitted(expr, Shape.EVENT)

    def _opposed(self, expr: Expr) -> Term:
        self.is_assumed = not self.is_assumed
        try:
            return self.formula(expr)
        finally:
            self.is_assumed = not self.is_assumed

    def value(self, expr: Expr) -> Term:
        term = self._value(expr)
        self.notation.setdefault(term, {})[expr] = None
        return term

    def _value(self, expr: Expr) -> Term:
        if expr.head in _PARTS:
            return _PARTS[expr.head](self, expr)
        if expr.head in FORMULAS:
            return self.formula(expr)
        shape, args = self.shape(expr), expr.args
        is_linear = shape is Shape.SCALAR or shape in ARRAYS
        match expr.head:
            case Head.NUMBER if len(expr.text) > MOST_DIGITS:
                raise Unreadable(f"a number may have {MOST_DIGITS:,} digits")
            case Head.NUMBER:
                return number(Fraction(expr.text))
            case Head.CONSTANT if expr.text != "inf":
                return E if expr.text == "e" else PI
            case Head.NAME:
                return self._name(expr)
            case Head.ADD if is_linear:
                return make(Op.ADD, [self.fitted(arg, shape) for arg in args])
            case Head.NEGATIVE if is_linear:
                return make(Op.NEG, [self.value(args[0])])
            case Head.DIVIDE if is_linear:
                return _quotient(self.value(args[0]), self.fitted(args[1], Shape.SCALAR))
            case Head.INDICATOR:
                return make(Op.INDICATOR, [self.formula(args[0])])
            case Head.GRADIENT:
                return self._gradient(expr)
            case Head.UNKNOWN if (known := self._notation(expr)) is not None:
                return known
            case Head.GROWTH:
                return self._rate(expr)
        holes = tuple(arg if arg is NOTHING else plain(HOLE) for arg in args)
        return self.opaque(written(replace(expr, args=holes)), self.parts(expr), shape, expr)

    def _notation(self, expr: Expr) -> Term | None:
        """Unknown notation that has a meaning at some types."""
        if expr.text.startswith(LABELLED_INNER):
            return algebra.labelled(self, expr)
        if expr.text == BASIS:
            return algebra.basis_vector(self, expr.args[0])
        return algebra.entry(self, expr) if expr.text in ENTRIES and not self.alone else None

    def _name(self, name: Expr) -> Term:
        if name in self.bound:
            return self.bound[name]
        if joint := by_joint_entropies(name, self.types):
            return self.value(joint)
        kind = self.kind(name)
        if kind.sort is Sort.MATRIX and _is_identity(name):
            return make(Op.IDENTITY, (), (SHARED_SIZE,))
        if (
            name.text in EIGENVALUES
            and self.shape(name.args[0]) is Shape.MATRIX
            and not self.is_complex(name)
        ):
            return build(BY_NAME[EIGENVALUES[name.text]], self.parts(name))
        if not name.letter:
            self.unknown.append(written(name))
        is_random = name.text in self.types.random
        shapes = self.types.arguments.get(name.text, ())
        args = self.parts(name)
        if len(shapes) == len(args):
            args = [as_kind(arg, KINDS[shape]) for arg, shape in zip(args, shapes, strict=True)]
        running = [
            term for index, term in self.bound.items() if index in self.types.hidden.get(name.text, ())
        ]
        if running:
            return self.applied(f"{name.text} at", [*args, *running], kind.with_randomness(is_random))
        term = self.applied(name.text, args, kind.with_randomness(is_random))
        if name.letter:
            self.symbols.written[term.args[0] if args else term] = name.text
        return term

    def _gradient(self, expr: Expr) -> Term:
        call = expr.args[0]
        place = len(call.args) - call.calls
        point = self.value(call.args[place])
        if self.shape(call) is not Shape.SCALAR or point.sort is not Sort.VECTOR:
            is_random = call.text in self.types.random
            self.unknown.append(written(expr))
            return self.applied(
                rf"\nabla {call.text}", self.parts(call), KINDS[self.shape(expr)].with_randomness(is_random)
            )
        hole = self.index(plain("point"), point.kind)
        with self.binding({plain("point"): hole}):
            body = self.value(
                replace(call, args=(*call.args[:place], plain("point"), *call.args[place + 1 :]))
            )
        return build(Op.GRAD, [body.args[0] if len(call.args) == 1 else make(Op.FUN, [body, hole]), point])

    def _rate(self, expr: Expr) -> Term:
        """Without a limit, each O-term is a quantity of its own, which may change with every bound name."""
        if self.has_limit:
            return make(O_TERMS[expr.text], [self.fitted(expr.args[0], Shape.SCALAR)])
        self.unknown.append(written(expr))
        self.rates[expr] += 1
        text = f"{expr.text} {self.rates[expr]} {written(expr)}"
        kind = REAL.with_randomness(bool(self.types.random))
        if not self.bounds_rates:
            return self.applied(text, list(self.bound.values()), kind)
        indices = list(free_names(self.bound.values()))
        share, most = self.applied(text, indices, kind), self.value(HIDDEN)
        bounds = [make(Op.LE, [make(Op.ABS, [share]), most])] if expr.text != "Omega" else []
        bounds += [make(Op.GE, [make(Op.MUL, [most, share]), ONE])] if expr.text in ("Omega", "Theta") else []
        bound = formulas.all_of(bounds)
        for index in indices:
            bound = make(Op.EVERY, [bound, index])
        self.implied[bound] = relation(expr, r"\text{ is within a factor }", HIDDEN)
        return make(Op.MUL, [share, self.fitted(expr.args[0], Shape.SCALAR)])


def _is_identity(name: Expr) -> bool:
    """`I`, or `I_d` with its size."""
    letter, _, size = written(name).partition("_")
    return letter in _IDENTITIES and re.fullmatch(r"|\{[dnmpND](?: \\times [dnmpND])?\}", size) is not None


def _quotient(top: Term, bottom: Term) -> Term:
    """`1/2` is a number, as in claim syntax."""
    is_numeral = all(part.op is Op.NUM and part.sort is Sort.INT for part in (top, bottom))
    if is_numeral and bottom.value > 1 and (top.value / bottom.value).denominator == bottom.value:
        return number(top.value / bottom.value)
    return make(Op.DIV, [top, bottom])
