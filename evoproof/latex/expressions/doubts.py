"""Notation that one formula by itself leaves in doubt. In a paper, the rest of it usually tells."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from evoproof.latex.expressions.habits import Habits, bracket_of, is_mark, peeled, use_of
from evoproof.latex.expressions.words import is_a_word, tight_runs
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    BigOperator,
    Bracket,
    Chain,
    Node,
    Number,
    Product,
    Scripts,
    Sum,
    Symbol,
    walk,
)

_TYPED = {
    r"\d,\d{3}(?!\d)": "{} may be one number or two; remove the comma, or put a space after it",
    r"\de-\d": r"{} reads two ways; write \cdot 10^{{-k}} or \cdot e - k",
    r"\w\s+!=": r"{} reads two ways; write \ne or '! ='",
    r"(?<!\\)%": "{} starts a comment in LaTeX; write a share as a fraction",
    r"\d\.\d+(?:\.\.\.|\\l?dots)": "the dots of {} stand for digits; give bounds instead",
    r"(?<![\w}^_])\{[^{}()\[\]|]*\w\s*[-+][^{}()\[\]|]*\}\^": "in {} the braces do not print; write ( and )",
    r"\\(?:implies|Rightarrow)\W*$": "nothing follows {}",
    r":=": "{} makes a definition; give it under let",
}
_WORDS = {
    "log",
    "ln",
    "exp",
    "sin",
    "cos",
    "max",
    "min",
    "sqrt",
    "for",
    "and",
    "if",
    "OPT",
    "ALG",
    "Var",
    "Pr",
}
_USUAL = {"sgn", "sign", "mod", "gcd", "lcm", "erf", "deg", "dim", "rank", "Re", "Im", "logit", "sd", "poly"}
_WIDE_SPACE = re.compile(r"~|\\[; ]|\\q?quad")
_SET_OFF = re.compile(r"\}?(?:~|\\[; ]|\\q?quad)+\s*[-(\w]")
_LINKING = re.compile(
    r"always|never|therefore|unless|except|but|while|whereas|thus|hence|not|only", re.IGNORECASE
)


def _two_ways(shown: str, first: str, second: str) -> str:
    return f"{shown} reads two ways; write {first} or {second}"


def doubts_in_text(source: str) -> Iterator[str]:
    for pattern, message in _TYPED.items():
        if found := re.search(pattern, source):
            yield message.format(found[0])


def _is_word(node: Node) -> bool:
    return isinstance(node, Symbol) and node.font in ("rm", "it") and len(node.name) > 1


def _in_product(node: Product, declared: Collection[str], habits: Habits) -> Iterator[str]:
    factors = node.factors
    for is_letter, run in groupby(
        factors, lambda f: isinstance(f, Symbol) and not f.font and len(f.name) == 1
    ):
        letters = "".join(map(latex, run))
        if is_letter and letters in _WORDS and not set(letters) <= set(declared):
            yield _two_ways(letters, rf"\mathrm{{{letters}}}", r" \cdot ".join(letters))
    for _, word in tight_runs(factors):
        if word not in _WORDS and is_a_word(word) and not set(word) <= set(declared):
            yield _two_ways(word, rf"\mathrm{{{word}}}", r" \cdot ".join(word))
    for place, (first, second) in enumerate(pairwise(factors)):
        shown, core = f"{latex(first)} {latex(second)}", peeled(second).base
        yield from _at_gap(first, second)
        if isinstance(first, Bracket) and first.left == "|" and isinstance(first.body, Number):
            yield _two_ways(shown, r"\left| and \right| round the outer part", "round each part")
        is_bars = isinstance(core, Bracket) and core.left == "|"
        is_capital = isinstance(core, Symbol) and core.name in ("X", "Y", "Z")
        if first == Symbol("E") and "E" not in declared and (is_bars or is_capital):
            yield _two_ways(shown, r"\mathbb{E}[...]", r"E \cdot ...")
        is_between = (
            bool(factors[place + 2 :]) and not bracket_of(factors[place + 2]) and not _is_operator(second)
        )
        if _is_word(second) and (
            _LINKING.fullmatch(latex(second)[8:-1])
            or first == Number("0")
            or (is_between and use_of(factors[place + 2]))
        ):
            yield rf"the word '{latex(second)[8:-1]}' has no meaning here; write \cdot to multiply by it"
        if peeled(first).sup == Symbol("T") and "T" not in declared and use_of(first) and use_of(second):
            yield _two_ways(shown, r"^\top for a transpose", r"\cdot after a power")
        if (
            peeled(first).sup == Sum(("-",), (Number("1"),))
            and (use := use_of(first))
            and habits.is_function(use)
        ):
            yield f"{shown} reads several ways; give the inverse a name of its own"
        if (
            isinstance(first, Symbol)
            and first.name in _USUAL
            and first.name not in declared
            and _is_word(first)
        ):
            yield f"{first.name} has a usual meaning that claims lack; declare it a function if any will do"


def _gap(first: Node, second: Node) -> str:
    return first.span.source.text[first.span.end : second.span.start]


def _at_gap(first: Node, second: Node) -> Iterator[str]:
    gap = _gap(first, second)
    if "\\\\" in gap:
        yield f"{latex(second)} is joined on by no sign; begin its row with one"
    if _WIDE_SPACE.search(gap) and isinstance(second, Bracket) and isinstance(second.body, Number):
        yield f"{latex(second)} may be the equation's number; remove it, or write \\cdot before it"


def _in_chain(node: Chain) -> Iterator[str]:
    for side in node.sides if all(mark.sign != r"\in" for mark in node.relations) else ():
        if isinstance(side, Bracket) and side.left == "[":
            yield _two_ways(
                latex(side), "no brackets", rf"\lfloor {latex(side.body)} \rfloor for the integer part"
            )
        if isinstance(side, Bracket) and side.left == r"\{" and use_of(side.body):
            name = latex(side.body)
            yield _two_ways(latex(side), name, rf"{name} - \lfloor {name} \rfloor for the fractional part")
    for side in node.sides[1:-1]:
        for first, second in pairwise(side.factors if isinstance(side, Product) else ()):
            if _WIDE_SPACE.search(_gap(first, second)):
                yield f"only a space parts {latex(first)} from {latex(second)}; write a comma or \\cdot"


def _is_operator(node: Node) -> bool:
    return isinstance(node, Symbol) and node.name in (
        "log",
        "ln",
        "exp",
        "sin",
        "cos",
        "tan",
        "Var",
        "det",
        "tr",
    )


def _in_scripts(node: Scripts, names: Collection[str]) -> Iterator[str]:
    shown, base = latex(node), latex(node.base)
    if Symbol("+") in (node.sub, node.sup) and use_of(node) and shown.replace("+", "-") not in names:
        yield _two_ways(shown, rf"\max({base}, 0) for the positive part", "another name")
    if (
        node.base == Symbol("C")
        and isinstance(node.sub, Symbol)
        and isinstance(node.sup, Symbol)
        and not is_mark(node.sub)
        and not is_mark(node.sup)
    ):
        yield _two_ways(shown, rf"\binom{{{latex(node.sub)}}}{{{latex(node.sup)}}}", "brackets for a power")
    if (
        isinstance(node.sub, Bracket)
        and node.sub.left == "("
        and use_of(node)
        and not _is_operator(node.base)
    ):
        yield f"in {shown} the subscript may be a rank or an index; give the name another subscript"
    if node.sup is not None and latex(node.sup).startswith((r"\underline", r"\overline", r"\bar")):
        yield f"{shown} may be a falling or rising factorial; write it as a product"


def doubts_in_trees(trees: Sequence[Node], declared: Collection[str], habits: Habits) -> Iterator[str]:
    """`declared` are the names that have a declaration."""
    nodes = [node for tree in trees for node in walk(tree)]
    names = {latex(node) for node in nodes if isinstance(node, Scripts)}
    for node in nodes:
        if isinstance(node, Product):
            yield from _in_product(node, declared, habits)
        elif _is_word(node) and _SET_OFF.match(node.span.source.text, node.span.end):
            yield rf"the word '{node.span.text}' has no meaning here; write \cdot to multiply by it"
        elif isinstance(node, Chain):
            yield from _in_chain(node)
        elif isinstance(node, Scripts):
            yield from _in_scripts(node, names)
            is_numbered = node.base == Symbol("H") and node.sub is not None and "H" not in declared
            if (
                is_numbered
                and (isinstance(node.sub, Number) or "harmonic" not in habits.words)
                and not any(name.startswith("H_") for name in declared)
            ):
                yield _two_ways(
                    latex(node),
                    rf"\mathrm{{H}}_{{{latex(node.sub or node)}}} for a harmonic number",
                    "declare it",
                )


def suggests_harmonic(trees: Sequence[Node]) -> bool:
    """Whether a logarithm or a sum stands near, beside which `H_n` is a harmonic number."""
    nodes = [node for tree in trees for node in walk(tree)]
    return any(
        isinstance(node, BigOperator) or node in (Symbol("log", "rm"), Symbol("ln", "rm")) for node in nodes
    )
