"""Split a display into its relations: join the rows of a chain, and tell premises from conclusions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from evoproof.latex.asides import (
    CONDITION,
    REMARK_LABEL,
    asides,
    condition_or_result,
    relations,
    starts_with_bound,
)
from evoproof.latex.bounds import check_comma, subjects
from evoproof.latex.pieces import (
    ARROWS,
    COMPARISONS,
    CONTINUES,
    GAPS,
    PUNCTUATION,
    Piece,
    Words,
    cut,
    depths,
    has_relation,
    split,
)
from evoproof.latex.old_tex import PROBLEM, Node, Unreadable, without_spaces, written

_STRAY = PROBLEM + "a stretch after a break or a gap is joined on by no sign; add the operator"
_BY_CHANCE = re.compile(r"\bw\. ?(h\. ?)?p\b|\bwhp\b|with (high )?prob")


@dataclass
class Statement:
    """One relation or chain. `remarks` are words beside it that may restrict it and could not be read."""

    nodes: list[Node]
    conditions: list[list[Node]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def parts(self) -> list[list[Node]]:
        """Sides and the signs between them, alternating."""
        return split(self.nodes, COMPARISONS)


def _is_alternative(nodes: Sequence[Node]) -> bool:
    return any(depth <= 0 and re.fullmatch(r"\{ ?or ?\}", written([node])) for node, depth in depths(nodes))


class _Display:
    def __init__(self) -> None:
        self.found: list[Statement] = []
        self.leading: list[list[Node]] = []  # conditions that stand before the relations that they govern
        self.arrow = ""
        self.current: Statement | None = None
        self.has_columns = False  # whether the last row set relations side by side

    def row(self, pieces: list[Piece]) -> None:
        own: Statement | None = None  # the statement that this row has written to
        is_list, has_arrow = False, any(piece in ARROWS for piece in pieces)
        had_columns, self.has_columns, last = self.has_columns, False, self.current
        if self.current and not (has_arrow or self.arrow):
            self.leading = []
        if Words("and") in pieces and any(map(_is_alternative, relations(pieces))):
            raise Unreadable('"and" beside "or" reads two ways; add brackets')
        for place, piece in enumerate(pieces):
            if piece in ARROWS:
                self.arrow, own = str(piece), None
            elif own and has_relation(own.nodes) and piece in (":", Words("then")):
                raise condition_or_result(own.nodes)
            elif isinstance(piece, str) or piece in (Words(""), Words("and"), Words("then")):
                continue
            elif own is None and isinstance(piece, Words) and CONDITION.fullmatch(piece.text):
                return self.leading_conditions(pieces[place:])
            elif isinstance(piece, Words) and own is None and piece.text in ("so", "hence", "thus"):
                continue
            elif isinstance(piece, Words) or (own and self.is_aside(own, pieces, place)):
                return self.asides(own or self.current, pieces[place:])
            else:
                before, own = own, self.maths(pieces, place, own)
                is_list |= before is not None and before is not own
                self.has_columns = is_list and pieces.count("&") > 2
                if had_columns and own is last:
                    raise Unreadable("which column this row continues is unclear; give one chain at a time")
            if is_list and has_arrow:
                raise Unreadable(r"how far the arrow reaches is unclear; join the relations with \land")

    def is_aside(self, own: Statement, pieces: Sequence[Piece], place: int) -> bool:
        piece, before = pieces[place], pieces[place - 1]
        assert isinstance(piece, list)
        if without_spaces(own.nodes)[-1] in CONTINUES or not has_relation(own.nodes):
            return False
        following = next((p for p in pieces[place + 1 :] if p not in GAPS), None)
        is_side = isinstance(following, list) and without_spaces(following)[0] in COMPARISONS
        is_word = re.fullmatch(r"\\text\{[\w ]+\}", written(piece)) and not is_side
        if is_word or REMARK_LABEL.fullmatch(written(piece)):
            return True
        if before == "," and isinstance(pieces[place - 2], list):
            check_comma(own.nodes, piece)
        joints = takewhile(lambda p: not isinstance(p, list), reversed(pieces[:place]))
        is_apart = r"\quad" in pieces[:place] or before in PUNCTUATION or pieces[place - 2] in ("&", ",")
        return is_apart and starts_with_bound(pieces[place:]) and {Words("and"), "."}.isdisjoint(joints)

    def maths(self, pieces: Sequence[Piece], place: int, own: Statement | None) -> Statement:
        piece, last = pieces[place], self.current
        assert isinstance(piece, list)
        first = without_spaces(piece)[0]

        def relation_follows() -> bool:
            return any(has_relation(part) for part in pieces[place:] if isinstance(part, list))

        if last is not None and not self.arrow:
            is_open = without_spaces(last.nodes)[-1] in CONTINUES
            goes_on = first in CONTINUES
            is_listed = own is not None and any(p in PUNCTUATION for p in pieces[max(0, place - 2) : place])
            if first == "-" and not is_open and has_relation(last.nodes):
                if is_listed or (place == 0 and pieces[1:2] == ["&"] and relation_follows()):
                    goes_on = False
                elif has_relation(piece) and (own is not None or "&" not in pieces[:place]):
                    raise Unreadable("a minus after a break may continue the relation or start a new one")
            if is_open or goes_on:
                last.nodes += [" ", *piece]
                return last
            if (own is last and not has_relation(last.nodes)) or not relation_follows():
                last.nodes += [" ", _STRAY, " ", *piece]
                return last
        self.current = Statement(list(piece), list(self.leading))
        if self.arrow and last is not None:
            self.implication(last, self.current)
        self.found.append(self.current)
        self.arrow = ""
        return self.current

    def implication(self, premise: Statement, conclusion: Statement) -> None:
        # The node lists are shared, so rows that continue the conclusion reach both directions.
        conclusion.conditions += [premise.nodes]
        if self.arrow == r"\iff":
            self.found.append(Statement(premise.nodes, [*self.leading, conclusion.nodes]))
        if premise.conditions == self.leading:
            self.found = [statement for statement in self.found if statement is not premise]

    def leading_conditions(self, pieces: list[Piece]) -> None:
        ends = [p for p, piece in enumerate(pieces) if piece in (":", Words("then"))]
        is_closed = bool(ends)
        if not ends and not self.current:
            last = max((p for p, piece in enumerate(pieces) if relations([piece])), default=0)
            ends = [p for p, piece in enumerate(pieces[:last]) if piece in (",", r"\quad")][-1:]
        if not ends:
            return self.asides(self.current, pieces)
        before, after = pieces[: ends[0]], pieces[ends[0] + 1 :]
        if not is_closed and relations(before)[1:] and subjects(relations(after)[0]):
            raise condition_or_result(relations(before)[-1])
        found = asides([], before, is_closed=is_closed)
        if found.remarks:
            raise Unreadable(
                f"the words '{found.remarks[0]}' restrict the relation; state them as assumptions"
            )
        # Quantifiers pile up until a relation comes.
        self.leading = [*([] if self.current else self.leading), *found.conditions]
        self.current = None
        self.row(after)

    def asides(self, owner: Statement | None, pieces: list[Piece]) -> None:
        found = asides(owner.nodes if owner else None, pieces)
        if owner:
            owner.conditions += found.conditions
            owner.remarks += found.remarks
        elif found.remarks and relations(pieces):
            raise Unreadable(f"the words '{found.remarks[0][:60]}' come before the relation; remove them")


def statements(nodes: Sequence[Node]) -> list[Statement]:
    if _BY_CHANCE.search(written(nodes)):
        raise Unreadable(r"this is said to hold only with some probability; state it with \Pr")
    display = _Display()
    rows: list[list[Piece]] = [[]]
    for piece in cut(nodes):
        if piece == r"\\":
            rows.append([])
        else:
            rows[-1].append(piece)
    for pieces in rows:
        display.row(pieces)
    if display.arrow or (display.leading and not display.current):
        raise Unreadable("nothing follows the arrow or the conditions; give the conclusion")
    return display.found
