"""A formula's tree as LaTeX with no macros of the paper's. It reads back as the same tree."""

from __future__ import annotations

from collections.abc import Iterable

from evoproof.latex.formula import tree
from evoproof.latex.formula.symbols import NAMED, WITH_LIMITS
from evoproof.latex.formula.tree import Node

_BARS = {"|": (r"\lvert ", r"\rvert"), r"\|": (r"\lVert ", r"\rVert")}
_SEPARATORS = {",": ", ", ";": "; ", "|": r" \mid "}


def latex(node: Node) -> str:
    match node:
        case tree.Symbol():
            return _symbol(node)
        case tree.Number(digits):
            return digits
        case tree.Text(words, references):
            cited = [rf"\ref{{{label}}}" for label in references]
            return rf"\text{{{' '.join([words, *cited]).strip()}}}"
        case tree.Command(name, (left, tree.Scripts(tree.Symbol(sign)) as middle, right)) if sign == name:
            return _joined([left, middle, right])
        case tree.Command(name, arguments):
            return name + "".join(map(_braced, arguments))
        case tree.Accent(accent, base):
            return f"\\{accent}{_braced(base)}"
        case tree.Scripts(base, sub, sup, primes):
            written = _braced(base) if isinstance(base, tree.Scripts | tree.Blank) else latex(base)
            return written + "'" * primes + _limits(sub, sup)
        case tree.Factorial(base):
            return f"{latex(base)}!"
        case tree.Fraction(top, bottom):
            return rf"\frac{_braced(top)}{_braced(bottom)}"
        case tree.Binomial(top, bottom):
            return rf"\binom{_braced(top)}{_braced(bottom)}"
        case tree.Root(body, degree):
            return rf"\sqrt[{latex(degree)}]{_braced(body)}" if degree else rf"\sqrt{_braced(body)}"
        case tree.Bracket():
            return _bracket(node)
        case tree.BigOperator(name, sub, sup, body):
            is_word = name in WITH_LIMITS and f"\\{name}" not in NAMED
            head = rf"\operatorname*{{{name}}}" if is_word else f"\\{name}"
            return f"{head}{_limits(sub, sup)} {latex(body)}".strip()
    return _compound(node)


def _compound(node: Node) -> str:
    match node:
        case tree.Product(factors):
            written = ""
            for factor in factors:
                is_argument = isinstance(factor, tree.Bracket) and factor.left in "(["
                written += latex(factor) if is_argument or not written else f" {latex(factor)}"
            return written
        case tree.Infix(operator, left, right):
            return f"{latex(left)} {operator} {latex(right)}"
        case tree.Sum(signs, terms):
            first = {"+": "", "-": "-"}.get(signs[0], f"{signs[0]} ") + latex(terms[0])
            return first + "".join(
                f" {s} {latex(term)}" for s, term in zip(signs[1:], terms[1:], strict=True)
            )
        case tree.Relation(sign):
            return sign
        case tree.Chain(sides, relations):
            later = (part for pair in zip(relations, sides[1:], strict=True) for part in pair)
            return _joined([sides[0], *later])
        case tree.Listing(separator, items):
            return _SEPARATORS.get(separator, f" {separator} ").join(map(latex, items))
        case tree.Phrase(parts):
            return r"\ ".join(map(latex, parts))
        case tree.Cases(values, conditions):
            rows = (
                f"{latex(value)} & {_condition(when)}" for value, when in zip(values, conditions, strict=True)
            )
            return _environment("cases", rows)
        case tree.Matrix(cells):
            return _environment("matrix", (" & ".join(map(latex, row)) for row in cells))
        case tree.Clause(body, _, words):
            return _joined([words, body] if words else [body])
        case tree.Unparsed():
            return r"\text{?}"
    return ""


def _joined(nodes: Iterable[Node]) -> str:
    return " ".join(filter(None, map(latex, nodes)))


def _braced(node: Node) -> str:
    return f"{{{latex(node)}}}"


def _limits(sub: Node | None, sup: Node | None) -> str:
    written = ""
    for mark, script in (("_", sub), ("^", sup)):
        if script:
            inside = latex(script)
            written += mark + (inside if len(inside) == 1 else f"{{{inside}}}")
    return written


def _symbol(symbol: tree.Symbol) -> str:
    name, font = symbol.name, symbol.font
    if not font:
        return name
    if font == "rm" and f"\\{name}" in NAMED:
        return f"\\{name}"
    if font == "sc" or (font == "rm" and not name.isalpha()):
        return rf"\text{font}{{{name}}}"
    if font.startswith("bf") and (font != "bf" or name[0] == "\\"):
        return rf"\boldsymbol{{{_symbol(tree.Symbol(name, font[2:]))}}}"
    return rf"\math{font}{{{name}}}"


def _bracket(bracket: tree.Bracket) -> str:
    left, right = _BARS.get(bracket.left, (bracket.left, bracket.right))
    if left == ".":
        left, right = r"\left.", rf"\right{right}"
    return (
        f"{left} {latex(bracket.body)}{right}" if left[-1].isalpha() else left + latex(bracket.body) + right
    )


def _condition(condition: Node) -> str:
    return r"\text{otherwise}" if isinstance(condition, tree.Blank) else rf"\text{{if }} {latex(condition)}"


def _environment(name: str, rows: Iterable[str]) -> str:
    return rf"\begin{{{name}}} " + r" \\ ".join(rows) + rf" \end{{{name}}}"
