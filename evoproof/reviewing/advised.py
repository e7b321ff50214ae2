"""What the user's hints mean."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from evoproof.errors import InputError
from evoproof.latex.context.phrases import Declaration, Sort
from evoproof.latex.context.subjects import subjects
from evoproof.latex.document.model import Link, Paper, Scope
from evoproof.latex.expressions.habits import Habits, Use, use_of
from evoproof.latex.expressions.model import (
    FORMULAS,
    Expr,
    Head,
    Unreadable,
    conjuncts,
    for_all,
    implies,
    joined,
)
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.formula.reading import parse_formula
from evoproof.latex.formula.tree import Blank, Formula, Product
from evoproof.reviewing.hints import Hint

_READINGS = ("index", "power", "call", "product")
_BASES = {"base 2": "2", "base e": "e"}
_SORTS = {sort.value: sort for sort in Sort if sort is not Sort.MEMBER} | {"integer": Sort.INT}


class Advice:
    """Raises InputError for a hint that has no meaning."""

    def __init__(self, paper: Paper, hints: Sequence[Hint]) -> None:
        self.hints, self.macros = hints, paper.macros
        self.chosen: dict[Scope, dict[Use, str]] = defaultdict(dict)
        self.log: str | None = None
        for hint in hints:
            if hint.kind == "read":
                self._choose(hint)
            if hint.kind == "use" and hint.text not in paper.labels:
                raise InputError(f"{hint.span}: the paper has no label {hint.text!r}")

    def _choose(self, hint: Hint) -> None:
        notation, _, reading = (part.strip() for part in hint.text.rpartition(" as "))
        if notation == r"\log" and reading in _BASES:
            self.log = _BASES[reading]
            return
        clauses = parse_formula(notation, self.macros).clauses
        body = clauses[0].body if len(clauses) == 1 else Blank()
        use = use_of(body.factors[0] if isinstance(body, Product) else body)
        if use is None or reading not in _READINGS:
            raise InputError(
                rf"{hint.span}: write 'read x^k as index' or 'as power', 'read g(x) as call' or 'as product',"
                r" or 'read \log as base 2' or 'as base e'"
            )
        self.chosen[hint.scope][use] = reading

    def declared(self, habits: Habits) -> dict[Scope, list[Declaration]]:
        found: dict[Scope, list[Declaration]] = defaultdict(list)
        for hint in (hint for hint in self.hints if hint.kind == "type"):
            notation, _, words = hint.text.rpartition(":")
            names = [
                name
                for _, expr in _clauses(hint, parse_formula(notation, self.macros), habits)
                for name in subjects(expr)
            ]
            if not names or not words.split() or not set(words.split()) <= _SORTS.keys():
                raise InputError(
                    f"{hint.span}: write 'type x_t, y: random vector', with words among {', '.join(_SORTS)}"
                )
            found[hint.scope] += [
                Declaration(name.text, _SORTS[word], 0) for name in names for word in words.split()
            ]
        return found

    def assumed(self, habits: Habits) -> list[tuple[Hint, Expr]]:
        return [
            (hint, _assumption(hint, parse_formula(hint.text, self.macros), habits))
            for hint in self.hints
            if hint.kind == "assume"
        ]

    def at(self, link: Link, kind: str, scopes: Sequence[Scope]) -> list[Hint]:
        return [hint for hint in self.hints if hint.kind == kind and applies(hint, link, scopes)]


def applies(hint: Hint, link: Link, scopes: Sequence[Scope]) -> bool:
    return hint.link is link if hint.link else hint.scope in scopes


def _clauses(hint: Hint, formula: Formula, habits: Habits) -> list[tuple[str, Expr]]:
    """Each with the words before it."""
    try:
        clauses = formula.clauses
        return [
            (clause.words.words if clause.words else "", Reader(habits).statement(clause.body))
            for clause in clauses
        ]
    except Unreadable as error:
        raise InputError(f"{hint.span}: {error}") from None


def _assumption(hint: Hint, formula: Formula, habits: Habits) -> Expr:
    r"""Relations, of which those after `\forall` give names and their ranges."""
    stated, ranges = list[Expr](), list[Expr]()
    is_range = False
    for clause, (words, expr) in zip(formula.clauses, _clauses(hint, formula, habits), strict=True):
        is_range = words.strip().startswith("for") or (is_range and clause.joint != ":")
        if words.strip() not in ("", "and", "for", "for all") or clause.joint in (
            r"\lor",
            r"\implies",
            r"\iff",
        ):
            raise InputError(
                rf"{hint.span}: an assumption is relations, perhaps with \forall; give one to a line"
            )
        (ranges if is_range else stated).append(expr)
    if not stated or any(expr.head not in FORMULAS for expr in stated):
        raise InputError(rf"{hint.span}: an assumption compares something, as in 'assume \eta L \le 1'")
    names = [name for expr in ranges for name in subjects(expr)]
    bounds = [part for expr in ranges if expr.head in FORMULAS for part in conjuncts(expr)]
    return for_all(names, implies(bounds, joined(Head.AND, stated)))
