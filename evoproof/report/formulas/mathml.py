"""A formula's tree as MathML Core, which browsers typeset by themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from evoproof.latex.formula import symbols, tree
from evoproof.latex.formula.reading import parse_formula
from evoproof.latex.formula.tree import Formula, Node
from evoproof.report.formulas.glyphs import ACCENTS, glyph, in_font
from evoproof.report.markup import Content, element

_TALL = (tree.Fraction, tree.Binomial, tree.BigOperator, tree.Matrix, tree.Cases)
_SIGNS = symbols.RELATIONS | symbols.OPERATORS | symbols.SIGNS
_LONGEST_SOURCE = 300
_SPACE = "\xa0"


@lru_cache(maxsize=4096)
def parsed(latex: str) -> Formula | None:
    """None unless all of it is understood."""
    formula = parse_formula(latex)
    nodes = (node for clause in formula.clauses for node in tree.walk(clause))
    return None if not formula.clauses or any(isinstance(n, tree.Unparsed) for n in nodes) else formula


def maths(content: Content, *, large: bool = False) -> Element:
    return element("math", content, **({"displaystyle": "true"} if large else {}))


def stretches(formula: Formula) -> Iterator[list[Element]]:
    """The formula in pieces, between which a line may break. Browsers break no line within `math`."""
    for place, clause in enumerate(formula.clauses):
        if lead := lead_of(clause, is_first=place == 0):
            yield lead
        yield from pieces(clause.body)


def lead_of(clause: tree.Clause, *, is_first: bool) -> list[Element]:
    """The mark and the words before a clause."""
    lead = []
    if clause.joint in (",", ";", ":"):
        lead.append(element("mtext", clause.joint + _SPACE))
    elif clause.joint not in ("", r"\quad", r"\\"):
        lead.append(operator(clause.joint))
    elif not is_first:
        lead.append(element("mtext", _SPACE))
    if clause.words:
        lead.append(element("mtext", _words(clause.words) + _SPACE))
    return lead


def pieces(node: Node) -> Iterator[list[Element]]:
    match node:
        case tree.Chain(sides, relations):
            yield from pieces(sides[0])
            for relation, side in zip(relations, sides[1:], strict=True):
                first, *rest = pieces(side)
                yield from ([typeset(relation), *first], *rest)
        case tree.Sum(signs, terms):
            yield [_first_term(node)]
            yield from ([operator(s), typeset(term)] for s, term in zip(signs[1:], terms[1:], strict=True))
        case _:
            yield [typeset(node)]


def operator(name: str) -> Element:
    shown = glyph(name)
    if shown.isalpha() or shown[0] == "\\":
        return element("mtext", f"{_SPACE}{shown}{_SPACE}")
    if name == "/":
        return element("mo", shown, lspace="0", rspace="0")
    return element("mo", shown, form="infix", stretchy="false")


def _row(*content: Content) -> Element:
    return element("mrow", *content)


def typeset(node: Node) -> Element:
    match node:
        case tree.Symbol():
            return _symbol(node)
        case tree.Number(digits):
            return element("mn", digits)
        case tree.Text():
            return element("mtext", _words(node))
        case tree.Unparsed():
            return element("mtext.source", " ".join(node.span.text.split())[:_LONGEST_SOURCE])
        case tree.Command(name, (left, tree.Scripts(tree.Symbol(sign)) as middle, right)) if sign == name:
            return _row(typeset(left), _scripts(operator(name), middle), typeset(right))
        case tree.Command(name, arguments):
            braced = (_bracket(tree.Bracket(r"\{", argument, r"\}")) for argument in arguments)
            return _row(element("mtext.source", name), braced)
        case tree.Accent("underline", base):
            return element("mrow.underline", typeset(base))
        case tree.Accent("bar", base) if not isinstance(base, tree.Symbol):
            return element("mrow.overline", typeset(base))
        case tree.Accent(accent, tree.Symbol() as base) if len(glyph(base.name)) == 1:
            return element("mi", _letters(base, "it") + ACCENTS[accent], mathvariant="normal")
        case tree.Accent(accent, base):
            return element("mover", typeset(base), element("mo", ACCENTS[accent]), accent="true")
        case tree.Scripts(base):
            return _scripts(typeset(base), node)
        case tree.Factorial(base):
            return _row(typeset(base), element("mi", "!"))
        case tree.Fraction(top, bottom):
            return element("mfrac", typeset(top), typeset(bottom))
        case tree.Binomial(top, bottom):
            stack = element("mfrac", typeset(top), typeset(bottom), linethickness="0")
            return _row(_fence("(", "prefix", True), stack, _fence(")", "postfix", True))
        case tree.Root(body, None):
            return element("msqrt", typeset(body))
        case tree.Root(body, Node() as degree):
            return element("mroot", typeset(body), typeset(degree))
        case tree.Bracket():
            return _bracket(node)
        case tree.BigOperator():
            return _big_operator(node)
    return _compound(node)


def _compound(node: Node) -> Element:
    match node:
        case tree.Product(factors):
            return _row(_factors(factors))
        case tree.Infix(name, left, right):
            return _row(typeset(left), operator(name), typeset(right))
        case tree.Sum() | tree.Chain():
            return _row(pieces(node))
        case tree.Relation(sign, above, below):
            return _attached(
                ("munder", "mover", "munderover"), operator(sign), _script(below), _script(above)
            )
        case tree.Listing(separator, items):
            mark = r"\mid" if separator == "|" else separator
            return _row(typeset(items[0]), ((operator(mark), typeset(item)) for item in items[1:]))
        case tree.Phrase(parts):
            return _row(typeset(parts[0]), ((element("mtext", _SPACE), typeset(part)) for part in parts[1:]))
        case tree.Cases(values, conditions):
            rows = [
                [typeset(value), _condition(when)] for value, when in zip(values, conditions, strict=True)
            ]
            return _row(_fence(r"\{", "prefix", True), _table("mtable.cases", rows))
        case tree.Matrix(cells):
            return _table("mtable", [[*map(typeset, row)] for row in cells])
    return _row()


def _script(node: Node | None) -> Element | None:
    """A script, in which TeX sets no space round a sign and browsers would."""
    if node is None:
        return None
    script = typeset(node)
    for sign in script.iter("mo"):
        sign.attrib |= {"lspace": "0", "rspace": "0"}
    return script


def _words(text: tree.Text) -> str:
    cited = ", ".join(text.references)
    if "()" in text.words and cited:
        return text.words.replace("()", f"({cited})", 1)
    return f"{text.words} ({cited})".strip() if cited else text.words


def _letters(symbol: tree.Symbol, usual_font: str = "") -> str:
    return in_font(glyph(symbol.name), symbol.font or usual_font)


def _symbol(symbol: tree.Symbol) -> Element:
    if symbol.name in _SIGNS:
        return element("mo", glyph(symbol.name), lspace="0", rspace="0", stretchy="false")
    if glyph(symbol.name).startswith("\\"):
        return element("mtext.source", symbol.name)
    is_upright = symbol.font or (symbol.name in symbols.LETTERS and not glyph(symbol.name).islower())
    return element("mi", _letters(symbol), **({"mathvariant": "normal"} if is_upright else {}))


def _first_term(total: tree.Sum) -> Element:
    if total.signs[0] == "+":
        return typeset(total.terms[0])
    return _row(element("mo", glyph(total.signs[0]), form="prefix"), typeset(total.terms[0]))


def _attached(tags: Sequence[str], base: Element, low: Element | None, high: Element | None) -> Element:
    """`tags` are for a script below, above, and both."""
    if low is None and high is None:
        return base
    return element(tags[0] if high is None else tags[1] if low is None else tags[2], base, low, high)


def _scripts(base: Element, node: tree.Scripts) -> Element:
    if node.primes:
        base = element("msup", base, element("mo", "′" * node.primes, lspace="0", rspace="0"))
    return _attached(("msub", "msup", "msubsup"), base, _script(node.sub), _script(node.sup))


def _fence(name: str, form: str, is_tall: bool) -> Element | None:
    if name in ("", "."):
        return None
    return element("mo", glyph(name), form=form, **({} if is_tall else {"stretchy": "false"}))


def _is_tall(node: Node) -> bool:
    if isinstance(node, tree.Scripts):
        return _is_tall(node.base)
    return isinstance(node, _TALL) or any(map(_is_tall, tree.children(node)))


def _bracket(node: tree.Bracket) -> Element:
    is_tall = _is_tall(node.body)
    return _row(
        _fence(node.left, "prefix", is_tall), typeset(node.body), _fence(node.right, "postfix", is_tall)
    )


def _big_operator(node: tree.BigOperator) -> Element:
    if node.name in symbols.WITH_LIMITS:
        sign = element("mo", node.name, movablelimits="true", lspace="0.1em", rspace="0.17em")
    else:
        sign = element("mo", glyph(f"\\{node.name}"), form="prefix")
    tags = ("msub", "msup", "msubsup") if node.name.endswith("int") else ("munder", "mover", "munderover")
    return _row(_attached(tags, sign, _script(node.sub), _script(node.sup)), typeset(node.body))


def _is_word(node: Node) -> bool:
    if isinstance(node, tree.Scripts):
        return _is_word(node.base)
    return isinstance(node, tree.Text) or (isinstance(node, tree.Symbol) and len(glyph(node.name)) > 1)


def _factors(factors: Sequence[Node]) -> Iterator[Element]:
    for before, factor in zip([None, *factors], factors, strict=False):
        is_argument = isinstance(factor.base if isinstance(factor, tree.Scripts) else factor, tree.Bracket)
        if before and (_is_word(factor) or (_is_word(before) and not is_argument)):
            yield element("mspace", width="0.17em")
        yield typeset(factor)


def _condition(condition: Node) -> Element:
    if isinstance(condition, tree.Blank):
        return element("mtext", "otherwise")
    return _row(element("mtext", f"if{_SPACE}"), typeset(condition))


def _table(name: str, rows: Sequence[Sequence[Element]]) -> Element:
    return element(name, (element("mtr", (element("mtd", cell) for cell in row)) for row in rows))
