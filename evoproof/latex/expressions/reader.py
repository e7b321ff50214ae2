"""The reader of formula trees."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from evoproof.latex.expressions.binders import read_binder, read_events
from evoproof.latex.expressions.blocks import table
from evoproof.latex.expressions.dots import with_dots
from evoproof.latex.expressions.events import Quantified, complemented, quantified
from evoproof.latex.expressions.habits import bracket_of, holds_arguments, is_dots, peeled, use_of
from evoproof.latex.expressions.integrals import between_limits
from evoproof.latex.expressions.model import (
    HOLE,
    INDEX_LETTERS,
    INFINITY,
    NOTHING,
    ORDERS,
    Expr,
    Head,
    Unreadable,
    conjuncts,
    for_all,
    function,
    implies,
    joined,
    negative,
    number,
    stretch_of,
    unknown,
)
from evoproof.latex.expressions.names import raised, read_name, script_parts, sealed, with_scripts
from evoproof.latex.expressions.operators import is_statement, read_operator
from evoproof.latex.expressions.ranges import index_nodes
from evoproof.latex.expressions.reach import factors_of, with_reach
from evoproof.latex.expressions.relations import read_chain, read_relation, read_whole_set
from evoproof.latex.expressions.state import Factors, Reading
from evoproof.latex.expressions.transposes import with_transposes
from evoproof.latex.expressions.words import function_word, with_nouns
from evoproof.latex.expressions.writing import lifted, written
from evoproof.latex.formula import tree
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import BigOperator, Bracket, Infix, Listing, Node, Product, Sum, Symbol

_LOGIC = {r"\land": Head.AND, r"\lor": Head.OR, r"\implies": Head.IMPLIES}
_EVENTS = _LOGIC | {r"\cap": Head.AND, r"\wedge": Head.AND, r"\cup": Head.OR, r"\vee": Head.OR}
_EXTREMES = {r"\wedge": "min", r"\vee": "max"}
_NUMERIC = {Head.NUMBER, Head.DIVIDE, Head.FUNCTION, Head.BARS, Head.NORM, Head.MOMENT}
_NORMS = {"1": "1", r"\infty": r"\infty"}
_NORMS |= dict.fromkeys(("2", "op", "sp", r"2\to2", r"\ell_2"), "2") | dict.fromkeys(
    ("F", "Fro", "fro", "HS"), "F"
)
_ZEROS = (tree.Number("0"), *(Symbol("0", font) for font in ("", "bf", "bb", "rm", "sf", "cal")))
_UPRIGHT = re.compile(r"\\(?:mathrm|mathsf|mathit|text)\b|[{} ]")


def _is_a_number(expr: Expr) -> bool:
    """Whether its form alone shows that."""
    if expr.head in (Head.TIMES, Head.CDOT, Head.ADD, Head.NEGATIVE):
        return any(map(_is_a_number, expr.args))
    return expr.head in _NUMERIC or (expr.is_plain and expr.text in INDEX_LETTERS)


class Reader(Reading):
    def statement(self, node: Node) -> Expr:
        """A whole clause."""
        self.whole = node
        return self.expr(node)

    def link(self, left: Node, mark: tree.Relation, right: Node, within: Node) -> Expr:
        self.whole = within
        return read_relation(self, left, mark, right)

    def expr(self, node: Node) -> Expr:
        match node:
            case tree.Unparsed():
                raise Unreadable(node.reason)
            case tree.Blank():
                raise Unreadable("a side or an operand is missing")
            case tree.Chain():
                return read_chain(self, node)
            case Sum():
                return self._sum(node)
            case Infix():
                return self._infix(node)
            case Listing(":") if (found := quantified(node)) and not (found.is_some and self.alone):
                return self._quantified(found)
            case Listing():
                text, parts = self.listed(node)
                if any(map(is_dots, node.items)):
                    return sealed("", unknown(text, *parts))
                return unknown(text, *parts)
            case tree.Phrase():
                return self._phrase(node)
            case Product(factors=(Symbol(name=r"\neg" | r"\lnot"), _)):
                return self.event(node)
        return self.product(factors_of(node))

    def event(self, node: Node) -> Expr:
        if inner := complemented(node):
            return Expr(Head.NOT, (self.event(inner),))
        if found := quantified(node):
            return self._quantified_event(found)
        match node:
            case Bracket(left="(" | "[" | r"\{") if (
                not isinstance(node.body, Listing) or node.body.separator == "," or quantified(node.body)
            ):
                return self.event(node.body)
            case BigOperator(name="bigcup" | "bigcap") if joint := read_events(self, node):
                return joint
            case tree.Chain((BigOperator(name="bigcup" | "bigcap") as union, *others), (mark, *_)) if (
                mark.sign in ORDERS
            ):
                return self.event(replace(union, body=replace(node, sides=(union.body, *others))))
            case Infix() if node.operator in _EVENTS:
                return Expr(_EVENTS[node.operator], (self.event(node.left), self.event(node.right)))
            case Listing(separator=",") if not any(map(is_dots, node.items)):
                return Expr(Head.AND, tuple(map(self.event, node.items)))
            case Infix(operator=r"\setminus"):
                return Expr(Head.AND, (self.event(node.left), Expr(Head.NOT, (self.event(node.right),))))
            case Product(factors=(Symbol(name=r"\neg" | r"\lnot"), denied)):
                return Expr(Head.NOT, (self.event(denied),))
            case tree.Phrase(parts=(first, tree.Text() as word, second)) if word.words.strip() in (
                "and",
                "or",
            ):
                head = Head.AND if word.words.strip() == "and" else Head.OR
                return Expr(head, (self.event(first), self.event(second)))
        return self.expr(node)

    def _quantified_event(self, found: Quantified) -> Expr:
        """Over a named set or an index, it has the range of the sum in a union bound."""
        is_some, limit, body = found
        is_member = isinstance(limit, tree.Chain) and limit.relations[0].sign == r"\in"
        is_listed = is_member and conjuncts(self.expr(limit))[0].args[-1].head is Head.NAME
        is_counted = any(latex(name) in "ijk" for name in index_nodes(limit))
        if (is_listed or is_counted) and not self.alone:
            union = BigOperator("bigcup" if is_some else "bigcap", limit, None, body)
            return read_events(self, union) or self._quantified(found)
        return self._quantified(found)

    def _quantified(self, found: Quantified) -> Expr:
        is_some, limit, body = found
        names = [name for name in map(self.expr, index_nodes(limit)) if name.is_plain]
        if len(names) != len(index_nodes(limit)):
            raise Unreadable(f"it is not clear what {latex(limit)} ranges over")
        with self.binding(names):
            conditions = conjuncts(self.expr(limit)) if isinstance(limit, tree.Chain) else []
            stated = self.event(body)
        if len(names) == 1 and (stretch := stretch_of(names[0], conditions)):
            return Expr(Head.RANGED, (stated, *stretch), "exists" if is_some else "all", tuple(names))
        if is_some:
            return Expr(Head.NOT, (for_all(names, implies(conditions, Expr(Head.NOT, (stated,)))),))
        return for_all(names, implies(conditions, stated))

    def _phrase(self, node: tree.Phrase) -> Expr:
        pieces = [latex(part) if isinstance(part, tree.Text) else HOLE for part in node.parts]
        parts = [self.expr(part) for part in node.parts if not isinstance(part, tree.Text)]
        # Words may bind names, so only the same text is the same thing.
        return sealed("", unknown(" ".join(pieces), *parts))

    def _sum(self, node: Sum) -> Expr:
        signs, nodes = with_reach(self, node)
        terms = []
        for sign, term in zip(signs, nodes, strict=True):
            value = NOTHING if is_dots(term) else self.expr(term)
            if isinstance(term, Infix) and term.operator in _EXTREMES and value.head is Head.FUNCTION:
                # It is unclear how far its operands reach.
                value = unknown(f"{HOLE} {term.operator} {HOLE}", *value.args)
            if sign in (r"\pm", r"\mp"):
                raise Unreadable(rf"{sign} stands for two formulas")
            terms.append(negative(value) if sign == "-" and value is not NOTHING else value)
        while NOTHING in terms:
            place = terms.index(NOTHING)
            # Before further dots, all terms but the first may belong to the next run.
            end = (
                place + 1 + (terms[place + 1] is not NOTHING) if NOTHING in terms[place + 1 :] else len(terms)
            )
            terms[:end] = with_dots("sum", terms[:place], terms[place + 1 : end])
        return joined(Head.ADD, terms)

    def _infix(self, node: Infix) -> Expr:
        if node.operator in _LOGIC:
            return self.event(node)
        if node.operator == "/":
            return self._quotient(node)
        if node.operator in (r"\cdot", r"\times") and any(map(is_dots, (*factors_of(node.left), node.right))):
            return self.product((*factors_of(node.left), node.right))
        if node.operator in (r"\cup", r"\cap", r"\setminus"):
            return unknown(f"{HOLE} {node.operator} {HOLE}", self._set(node.left), self._set(node.right))
        sides = self.expr(node.left), self.expr(node.right)
        if node.operator in ("*", r"\ast") and self._is_product(sides):
            return Expr(Head.CDOT, sides, r"\times")
        if node.operator in _EXTREMES and not self.alone and any(map(_is_a_number, sides)):
            return function(_EXTREMES[node.operator], *sides)
        if node.operator in (r"\cdot", r"\times"):
            if (
                isinstance(node.left, Product)
                and peeled(node.left.factors[0]).base == Symbol("E", "bb")
                and not bracket_of(node.left.factors[1])
            ):
                self.doubt(node, "brackets round all of it", "round a part")
            return Expr(Head.CDOT, sides, node.operator)
        return unknown(f"{HOLE} {node.operator} {HOLE}", *sides)

    def _is_product(self, sides: tuple[Expr, Expr]) -> bool:
        """Between two names, a star may be a convolution or a group's operation."""
        return "convolution" not in self.habits.whole.words and any(map(_is_a_number, sides))

    def _set(self, node: Node) -> Expr:
        """Here braces never just group."""
        is_single = isinstance(node, Bracket) and node.left == r"\{" and isinstance(node.body, Sum | Product)
        return unknown(rf"\{{ {HOLE} \}}", self.expr(node)) if is_single else read_whole_set(self, node)

    def _quotient(self, node: Infix) -> Expr:
        top = self.expr(node.left)
        if top.head is Head.FUNCTION and "log" in top.text and not bracket_of(factors_of(node.left)[-1]):
            is_logarithm = peeled(factors_of(node.right)[0]).base in (Symbol("log", "rm"), Symbol("ln", "rm"))
            if not is_logarithm and node.right != factors_of(node.left)[-1]:
                self.doubt(node, "brackets round the argument", r"\frac")
        rest = deque(factors_of(node.right)) if isinstance(node.right, Product) else None
        if rest is None:
            return Expr(Head.DIVIDE, (top, self.expr(node.right)))
        first = self.factor(rest)
        if not rest:
            return Expr(Head.DIVIDE, (top, first))
        whole, left = latex(node.right), latex(node.left)
        below, beside = (
            rf"\frac{{{left}}}{{{whole}}}",
            rf"\frac{{{left}}}{{{written(first)}}} {' '.join(map(latex, rest))}",
        )
        is_coefficient = top.head is Head.NUMBER and isinstance(peeled(rest[0]).base, Bracket)
        if isinstance(rest[0], BigOperator) or (is_coefficient and first.head is Head.NUMBER):
            self.doubt(node, beside, below)
            return Expr(Head.TIMES, (Expr(Head.DIVIDE, (top, first)), self.product(rest)))
        self.doubt(node, below, beside)
        return Expr(Head.DIVIDE, (top, self.expr(node.right)))

    def product(self, factors: Iterable[Node]) -> Expr:
        rest, parts = deque(self._with_words(factors)), list[Expr]()
        if len(rest) == 1 and is_dots(rest[0]):
            return unknown(r"\dots")
        while rest:
            if is_dots(rest[0]):
                rest.popleft()
                after = []
                while rest:
                    after.append(self.factor(rest))
                return joined(Head.TIMES, with_dots("prod", parts, after))
            self._check_neighbours(rest)
            parts.append(self.factor(rest))
        return joined(Head.TIMES, parts)

    def _with_words(self, factors: Iterable[Node]) -> list[Node]:
        """Also without a full stop that stands among them."""
        done: list[Node] = []
        for factor in factors:
            has_arguments = holds_arguments(factor)
            if bracket_of(factor) and (
                count := function_word(done, has_arguments=has_arguments, alone=self.alone)
            ):
                word = "".join(letter.name for letter in done[-count:] if isinstance(letter, Symbol))
                done[-count:] = [Symbol(word, "rm")]
            if done[-1:] == [Symbol("arg", "rm")] and isinstance(factor, BigOperator):
                done[-1] = replace(factor, name=f"arg{factor.name}")
            elif factor != Symbol(".") or not done:
                done.append(factor)
        bound = [name.text for name in self.bound]
        if self.alone:
            return done
        return with_transposes(with_nouns(done, self.habits.whole.letters, bound), self.habits.whole.words)

    def _check_neighbours(self, rest: Factors) -> None:
        if len(rest) < 2:
            return
        first, second = rest[0], rest[1]
        pair = f"{latex(first)} {latex(second)}" if isinstance(second, tree.Number | tree.Fraction) else ""
        numerals = (first, second.top, second.bottom) if isinstance(second, tree.Fraction) else (second, None)
        is_mixed = all(isinstance(part, tree.Number) for part in numerals)
        is_operator = isinstance(core := peeled(first).base, Symbol) and core.font in ("rm", "bb")
        if is_mixed or (isinstance(second, tree.Number) and not is_operator):
            self.doubt(pair, rf"{latex(first)} \cdot {latex(second)}", "one number or name")

    def factor(self, rest: Factors) -> Expr:
        node = rest.popleft()
        if isinstance(node, tree.Factorial):
            return function("factorial", self.expr(node.base))
        if isinstance(node, tree.Accent) and isinstance(node.base, BigOperator) and rest:
            operands = [self.expr(limit) for limit in (node.base.sub, node.base.sup) if limit]
            body = self.product(rest)
            rest.clear()
            return sealed(latex(node), body, *operands)
        if peeled(node).base in _ZEROS and peeled(node).sup is None:
            return number(0)
        if operator := read_operator(self, node, rest):
            return operator
        if use_of(node):
            return read_name(self, peeled(node), rest)
        value = self._scripted(node)
        following = bracket_of(rest[0]) if rest else None
        if (
            following
            and bracket_of(node)
            and holds_arguments(following)
            and following is rest[0]
            and not isinstance(following.body, tree.Number | Product)
        ):
            rest.popleft()
            text, parts = self.listed(following.body)
            return unknown(f"({HOLE})({text})", value, *parts)
        return value

    def _scripted(self, node: Node) -> Expr:
        scripts = peeled(node)
        core = scripts.base
        if isinstance(core, tree.Blank) and node is not core:
            text, parts = script_parts(self, scripts.sup or scripts.sub or core)
            return unknown(f"{{}}{'^' if scripts.sup else '_'}{{{text}}}", *parts)
        if difference := between_limits(self, scripts):
            return difference
        if isinstance(core, Bracket) and isinstance(scripts.sub, tree.Chain):
            # A family or an evaluation, whose subscript may bind a name.
            limits = [limit for limit in (scripts.sub, scripts.sup) if limit]
            label = latex(replace(scripts, base=Symbol(core.left + core.right))).partition("_")[2]
            return sealed(f"_{label}", self.expr(core.body), *map(self.expr, limits))
        if isinstance(core, Bracket) and scripts.sub is not None and core.left not in ("(", "["):
            return raised(self, self._subscripted(core, scripts.sub), scripts.sup)
        if isinstance(core, Bracket) and core.left == "[" and scripts.sub is None:
            self._check_square(core)
        if scripts.primes:
            return raised(self, sealed("'" * scripts.primes, self._atom(core)), scripts.sup)
        return with_scripts(self, self._atom(core), node)

    def _check_square(self, node: Bracket) -> None:
        is_sum = isinstance(node.body, Sum) and len(node.body.terms) > 1
        if not (is_sum or isinstance(node.body, Product | Listing | tree.Chain)):
            inside = latex(node.body)
            self.doubt(node, f"({inside})", rf"\lfloor {inside} \rfloor for the integer part")

    def _subscripted(self, node: Bracket, below: Node) -> Expr:
        label = _NORMS.get(_UPRIGHT.sub("", latex(below)))
        if node.left == r"\|" and label:
            return Expr(Head.NORM, (self.expr(node.body),), label)
        if (
            node.left == r"\langle"
            and label in ("2", "F")
            and (inner := self._bracket(node)).head is Head.INNER
        ):
            return replace(inner, text=label)
        if node.left in (".", r"\{"):
            return sealed(f"_{{{latex(below)}}}", self.expr(node.body), self.expr(below))
        inside, parts = self.listed(node.body)
        text, indices = script_parts(self, below)
        value = unknown(f"{node.left} {inside} {node.right}_{{{text}}}", *parts, *indices)
        return Expr(Head.BARS, (value,), "norm") if parts and node.left in (r"\|", "|", "|||") else value

    def _atom(self, node: Node) -> Expr:
        match node:
            case tree.Number():
                return number(node.digits)
            case Symbol(name=r"\infty"):
                return INFINITY
            case Symbol():
                return unknown(latex(node))
            case tree.Fraction():
                return Expr(Head.DIVIDE, (self.expr(node.top), self.expr(node.bottom)))
            case tree.Binomial():
                return function("binomial", self.expr(node.top), self.expr(node.bottom))
            case tree.Root(degree=None):
                return function("sqrt", self.expr(node.body))
            case tree.Root(degree=Node() as degree):
                return function("root", self.expr(degree), self.expr(node.body))
            case Bracket():
                return self._bracket(node)
            case BigOperator():
                return read_binder(self, node)
            case tree.Command():
                holes = f"{{{HOLE}}}" * len(node.arguments)
                return sealed("", unknown(node.name + holes, *map(self.expr, node.arguments)))
            case tree.Accent():
                return sealed(rf"\{node.accent}", self.expr(node.base))
            case tree.Matrix() | tree.Cases():
                return self._table(node)
        return self.expr(node)

    def _table(self, node: tree.Matrix | tree.Cases) -> Expr:
        rows = (
            node.rows
            if isinstance(node, tree.Matrix)
            else tuple(zip(node.values, node.conditions, strict=True))
        )
        cells = [
            [NOTHING if isinstance(cell, tree.Blank) else self.expr(cell) for cell in row] for row in rows
        ]
        return table("pmatrix" if isinstance(node, tree.Matrix) else "cases", cells)

    def _bracket(self, node: Bracket) -> Expr:
        body, pair = node.body, node.left + node.right
        if isinstance(body, tree.Blank):
            return unknown(f"{node.left} {node.right}")
        if isinstance(body, Listing):
            return self._listing(node, body)
        if is_statement(body) and pair in ("[]", r"\llbracket\rrbracket"):
            return Expr(Head.INDICATOR, (self.event(body),))
        value = self.expr(body)
        if pair == "||" and not isinstance(body, tree.Matrix):
            return Expr(Head.BARS, (value,))
        if pair == r"\|\|":
            return Expr(Head.NORM, (value,))
        if pair in (r"\lfloor\rfloor", r"\lceil\rceil"):
            return function("floor" if "floor" in pair else "ceil", value)
        if pair == "[]" and "integer part" in self.habits.words:
            return unknown(f"[{HOLE}]", value)
        if pair in ("()", "[]", "..") or (pair == r"\{\}" and isinstance(body, Sum | Product | BigOperator)):
            return value
        return unknown(f"{node.left} {HOLE} {node.right}", value)

    def _listing(self, node: Bracket, body: Listing) -> Expr:
        if node.left == "(" and body.separator == ":" and isinstance(body.items[0], tree.Phrase):
            return self.expr(body)
        if node.left == r"\langle" and len(body.items) == 2 and body.separator in (",", "|"):
            return Expr(Head.INNER, tuple(map(self.expr, body.items)))
        if node.left == r"\{" and body.separator in (":", "|", ";"):
            names = [name for name in map(self.expr, index_nodes(body.items[0])) if name.is_plain]
            is_image = not isinstance(body.items[0], tree.Chain) and use_of(body.items[0]) not in map(
                use_of, index_nodes(body.items[0])
            )
            with self.binding(names, are_numbers=False):
                text, parts = self.listed(body)
            whole = unknown(rf"\{{{text}\}}", *parts)
            return sealed("", whole) if is_image or len(names) != 1 else lifted(whole, names)
        text, parts = self.listed(body)
        whole = unknown(f"{node.left} {text} {node.right}", *parts)
        return sealed("", whole) if any(map(is_dots, body.items)) else whole
