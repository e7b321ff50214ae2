"""What a formula with no paper round it states, and under which conditions. A doubt is an error."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from evoproof.latex.context.remarks import clauses_of
from evoproof.latex.context.subjects import subjects
from evoproof.latex.expressions.model import FORMULAS, ORDERS, Expr, Head, Unreadable, conjuncts, parts_of
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.expressions.writing import written
from evoproof.latex.formula.tree import Blank, Bracket, Chain, Clause, Formula, Number, Symbol

_FOR_ALL = re.compile(r"for (?:all|any|every|each)")
_CONDITION = re.compile(
    r"for|if|when(?:ever)?|provided(?: that)?|where|with|assuming(?: that)?|such that|s\.t|since"
)
_REASON = re.compile(r"(?:by|using|from|see)\b(?!.*\b(?:and|if|for|when)$).*")
_NAMED_REASON = re.compile(r"\([A-Z][\w'-]+(?:[ -][\w'-]+){0,2}\)")


@dataclass
class Statement:
    """`names` are those that a "for all" brings in. `joint` joins what is `shown`."""

    shown: list[Expr] = field(default_factory=list)
    conditions: list[Expr] = field(default_factory=list)
    names: list[Expr] = field(default_factory=list)
    joint: Head | None = None


def _words(clause: Clause) -> str:
    return clause.words.words.strip("()[] ,.:;").lower() if clause.words else ""


def _is_decoration(clause: Clause) -> bool:
    """An equation's number, or the box that ends a proof."""
    body = clause.body
    is_number = isinstance(body, Bracket) and isinstance(body.body, Number) and bool(clause.joint)
    return is_number or (isinstance(body, Symbol) and body.name in (r"\square", r"\blacksquare", r"\Box"))


def _bounded(expr: Expr) -> list[Expr]:
    """The names of a plain bound, such as `0 < x < 1` or `|x| < 1`."""
    parts = conjuncts(expr)
    if not all(part.head is Head.RELATION and part.text in (*ORDERS, r"\in", r"\ne") for part in parts):
        return []
    first = parts[0].args[0]
    names = subjects(first.args[0] if first.head is Head.BARS else expr)
    return names if all(name.is_plain for name in names) else []


def _is_about(name: Expr, shown: Expr) -> bool:
    """Whether the name is a variable of the relation, and not what it is solved for."""
    sides = [side for part in conjuncts(shown) for side in part.args]
    is_argument = any(name in part.args for part in parts_of(shown) if part.head is Head.NAME)
    uses = Counter(part for side in dict.fromkeys(sides) for part in parts_of(side))
    return name not in sides and (is_argument or uses[name] > 1)


class _Sorter:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.found = Statement()
        self.mode = "shown"  # or "before" and "after" for conditions, or "reason"
        self.opening = ""
        self.last: Expr | None = None

    def add(self, clause: Clause, *, is_last: bool) -> None:
        words, raw = _words(clause), clause.words.words if clause.words else ""
        if clause.joint in (r"\iff", r"\impliedby") or words in ("iff", "if and only if"):
            raise Unreadable("these are several statements with their own conditions; give one at a time")
        if words.startswith(("for some", "there exist")) or (words and clause.joint == r"\implies"):
            raise Unreadable(f"the words '{words}' are part of the statement, and have no meaning in a claim")
        is_reason = bool(_REASON.fullmatch(words) or _NAMED_REASON.fullmatch(raw.strip()))
        if is_reason and isinstance(clause.body, Chain) and isinstance(clause.body.sides[0], Blank):
            raise Unreadable(f"a relation sign comes after the words '{words}'; put them at the end")
        if is_reason and self.found.shown:
            self.mode = "reason"
        elif isinstance(clause.body, Blank) or _is_decoration(clause):
            if words:
                raise Unreadable(f"the words '{words}' may restrict it; state them as assumptions")
        else:
            self._sort(clause, words, self.reader.statement(clause.body), is_last=is_last)

    def _sort(self, clause: Clause, words: str, expr: Expr, *, is_last: bool) -> None:
        found = self.found
        self._check_shared_limits(clause, expr)
        if clause.joint == r"\implies" or words in ("implies", "then"):
            self._turn_into_conditions(words)
        elif _FOR_ALL.fullmatch(words) or _CONDITION.fullmatch(words):
            self._open_conditions(words, expr)
        elif words not in ("", "and", "or"):
            raise Unreadable(f"the word '{words}' may restrict it, or has no meaning in a claim")
        elif self.mode == "before" and not words and (clause.joint == ":" or is_last or not _bounded(expr)):
            self.mode = "shown"
        elif self.mode == "shown" and found.shown:
            self._continue(clause, words, expr)
        elif (
            (
                self.mode == "after"
                and (not _bounded(expr) or words == "or")
                and (words != "and" or not subjects(expr) or not subjects(expr)[0].is_plain)
            )
            or self.mode == "reason"
            or words == "or"
        ):
            raise _two_ways(expr)
        self._keep(expr, words)

    def _keep(self, expr: Expr, words: str) -> None:
        found, self.last = self.found, expr
        if self.mode == "reason":
            return
        if self.mode == "shown":
            found.shown.append(expr)
        elif expr.head in FORMULAS:
            found.conditions.append(expr)
        elif not _FOR_ALL.fullmatch(words):
            raise Unreadable(
                f"{written(expr)} is not a condition, and the words round it may restrict the claim"
            )
        if self.mode != "shown" and (words.startswith("for") or (found.names and words in ("", "and"))):
            found.names += subjects(expr)

    def _open_conditions(self, words: str, expr: Expr) -> None:
        found = self.found
        if words == self.opening and words in ("if", "when") and self.mode == "after":
            raise _two_ways(expr)
        self.opening = words
        if _FOR_ALL.fullmatch(words) and self.mode == "after" and found.conditions and not found.names:
            raise Unreadable(
                "the 'for all' may govern the condition before it, or the whole; give it as an assumption"
            )
        if len(found.shown) > 1 and self.mode == "shown" and found.conditions:
            raise _two_ways(expr)
        self.mode = (
            "reason" if words == "since" and not _bounded(expr) else "after" if found.shown else "before"
        )

    def _turn_into_conditions(self, words: str) -> None:
        found = self.found
        if len(found.shown) > 1 or self.mode == "after":
            raise Unreadable("it is not clear how far the arrow reaches; give its conditions as assumptions")
        found.conditions += found.shown
        found.shown, self.mode = [], "shown"

    def _continue(self, clause: Clause, words: str, expr: Expr) -> None:
        """Another statement, or a bound that is a condition."""
        found = self.found
        joint = Head.OR if words == "or" or clause.joint == r"\lor" else Head.AND
        if found.joint not in (None, joint):
            raise Unreadable("'and' and 'or' are mixed; add brackets")
        if clause.joint == ":" and not words:
            raise _two_ways(found.shown[-1])
        names = _bounded(expr)
        is_range = any(part.head is Head.INTEGERS for part in parts_of(expr))
        is_limit = names and any(not side.free for part in conjuncts(expr) for side in part.args[:2] or ())
        if (
            clause.joint in (",", r"\quad")
            and not words
            and (is_limit or is_range or r"\in" in written(expr))
        ):
            if found.conditions or not (is_range or all(_is_about(name, found.shown[-1]) for name in names)):
                raise _two_ways(expr)
            self.mode = "after"
            found.names += names
        else:
            found.joint = joint

    def _check_shared_limits(self, clause: Clause, expr: Expr) -> None:
        """`0 < a, b < 1` may bound both names on both sides."""
        last = self.last
        if clause.joint != "," or clause.words or last is None or last.text not in ORDERS:
            return
        first = conjuncts(expr)[0]
        is_alike = first.text in ORDERS and ("<" in first.text or "le" in first.text) == (
            "<" in last.text or "le" in last.text
        )
        if is_alike and not last.args[0].symbols and last.args[1].head is Head.NAME is first.args[0].head:
            raise Unreadable(
                f"{written(last)}, {written(expr)} reads two ways; give each name its own limits"
            )


def _two_ways(expr: Expr) -> Unreadable:
    return Unreadable(
        rf"{written(expr)} reads two ways; write \text{{for}} before a condition, or \text{{and}}"
        r" before a second statement"
    )


def statement_of(formula: Formula, reader: Reader) -> Statement:
    """Raises Unreadable."""
    sorter, clauses = _Sorter(reader), clauses_of(formula)
    for clause in clauses:
        sorter.add(clause, is_last=clause is clauses[-1])
    if not sorter.found.shown:
        raise Unreadable(
            "there is no formula here" if not sorter.found.conditions else "nothing follows the conditions"
        )
    if any(expr.head not in FORMULAS and expr.text != "all" for expr in sorter.found.shown):
        raise Unreadable(r"this is not a statement; compare it, as in '... \ge 0'")
    return sorter.found
