"""Read one formula. Whatever it holds, the answer is a tree."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.latex.formula.clauses import formula_of
from evoproof.latex.formula.lexing import MOST_NESTING, Lexer, TooDeep
from evoproof.latex.formula.tree import Chain, Clause, Formula, Node, Relation, Unparsed, children
from evoproof.latex.tex.macros import Meaning
from evoproof.latex.tex.places import SourceFile
from evoproof.latex.tex.reading import expand_text
from evoproof.latex.tex.stream import Runaway
from evoproof.latex.tex.tokens import PROBLEM, Token

MOST_TOKENS = 20_000
OWN_FAULT = "evoproof failed on it"


def read_formula(tokens: Sequence[Token]) -> Formula:
    """`tokens` hold no macros."""
    if len(tokens) > MOST_TOKENS:
        problems = (token.text[1:] for token in tokens if token.text[0] == PROBLEM)
        return _unparsed(tokens, next(problems, f"it is longer than {MOST_TOKENS:,} symbols"))
    try:
        formula = formula_of(Lexer(tokens).all())
        if len(tokens) > 2 * MOST_NESTING:
            _check_depth(formula)
        return formula
    except Runaway as error:
        return _unparsed(tokens, str(error))
    except (TooDeep, RecursionError):
        return _unparsed(tokens, f"it nests deeper than {MOST_NESTING}")
    except Exception as error:  # a fault of ours in one display must not cost the whole paper
        return _unparsed(tokens, f"{OWN_FAULT} ({type(error).__name__}: {error})")


def _check_depth(formula: Formula) -> None:
    """Whoever reads the tree may then recurse freely."""
    level: list[Node] = list(formula.clauses)
    for _ in range(2 * MOST_NESTING):
        level = [child for node in level for child in children(node)]
    if level:
        raise TooDeep


def _unparsed(tokens: Sequence[Token], reason: str) -> Formula:
    """One link stands for the whole formula, so that it is reported and not passed over."""
    span = tokens[0].span.joined(tokens[-1].span)
    side = Unparsed(reason, span=span)
    chain = Chain((side, side), (Relation("=", span=span),), span=span)
    return Formula((Clause(chain, span=span),))


def parse_formula(text: str, macros: dict[str, Meaning] | None = None) -> Formula:
    """A formula given as a string, with the macros of a paper if it belongs to one."""
    return read_formula(expand_text(SourceFile("formula", text), macros).tokens)
