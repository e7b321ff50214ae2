"""Cut the rows of a formula into clauses, and let a chain go on from row to row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from evoproof.latex.formula.atoms import (
    BETWEEN_OPERANDS,
    LAYOUT,
    Atom,
    Role,
    extent,
    has_relation,
    printed,
    split,
)
from evoproof.latex.formula.brackets import nested
from evoproof.latex.formula.parsing import chain, shared_sides, with_logic, with_scripts, without_echoes
from evoproof.latex.formula.remarks import is_remark, merged, with_settled_words, words_atom
from evoproof.latex.formula.tree import Clause, Formula, Row, Symbol, Text

_WEAKEST_FIRST = ("", r"\quad", ",", ";", ":", r"\\", r"\lor", r"\land", r"\iff", r"\impliedby", r"\implies")
_OMISSIONS = (Symbol(r"\vdots"), Symbol(r"\dots"))  # a row of nothing else stands for steps left out
_BREAKS = frozenset({Role.WORDS, Role.CONNECTIVE, Role.SEPARATOR, Role.STOP})
_AWAITS_OPERAND = BETWEEN_OPERANDS | {Role.BIG}


@dataclass
class _Draft:
    joint: str
    words: Atom | None
    row: int
    atoms: list[Atom] = field(default_factory=list)
    is_after_mark: bool = False  # its row begins with &
    comma: Atom | None = None  # the one before it, if nothing else parts it from the draft before

    @property
    def is_unfinished(self) -> bool:
        return bool(self.atoms) and self.atoms[-1].role in _AWAITS_OPERAND


def formula_of(atoms: Sequence[Atom]) -> Formula:
    rows = _number_rows(atoms)
    kept = _with_tags_as_remarks(atoms)
    settled = with_logic(with_settled_words(with_scripts(without_echoes(nested(kept)))))
    cutter = _Cutter()
    for row in split(settled, lambda atom: atom.role is Role.ROW)[0]:
        if any(atom.node not in _OMISSIONS for atom in printed(row)):
            cutter.read_row(row)
    return Formula(tuple(_clause(draft) for draft in _with_shared_sides(cutter.drafts)), rows)


def _number_rows(atoms: Sequence[Atom]) -> tuple[Row, ...]:
    rows = [Row()]
    for atom in atoms:
        atom.row = len(rows) - 1
        text = atom.node if isinstance(atom.node, Text) else None
        if atom.role is Role.ROW:
            rows.append(Row())
        elif atom.role is Role.LABEL:
            rows[-1] = replace(rows[-1], labels=(*rows[-1].labels, atom.text))
        elif atom.role is Role.TAG:
            rows[-1] = replace(rows[-1], tag=text)
    return tuple(rows)


def _with_tags_as_remarks(atoms: Sequence[Atom]) -> list[Atom]:
    done: list[Atom] = []
    remarks: list[Atom] = []
    for atom in atoms:
        if atom.role is Role.ROW:
            done += [*remarks, atom]
            remarks = []
        elif atom.role is Role.TAG and has_relation(atom.inside):
            opening = [] if atom.inside[0].role is Role.WORDS else [words_atom("since", atom.span)]
            remarks = [replace(part, row=atom.row) for part in (*opening, *atom.inside)]
        elif atom.role not in (Role.LABEL, Role.TAG):
            done.append(atom)
    return done + remarks


class _Cutter:
    """`main` is the clause that a row continues, unless its column says otherwise."""

    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self.main: _Draft | None = None
        self.current: _Draft | None = None
        self.before_words: _Draft | None = None  # what a row such as `\text{so} &= c` goes on with
        self.columns: dict[int, _Draft] = {}
        self.joint = ""
        self.words: Atom | None = None
        self.comma: Atom | None = None
        self.is_punctuated = self.is_after_mark = False

    def read_row(self, row: list[Atom]) -> None:
        self._begin_row(row)
        self.is_after_mark = _is_after_mark(row)
        column = 0
        for place, atom in enumerate(row):
            if atom.role is Role.COLUMN:
                column += 1
                self._enter_column(column, row[place + 1 :])
            elif atom.role is Role.GAP:
                self._gap(row[place + 1 :])
            elif atom.role is not Role.SPACE:
                self._read(atom, row[place + 1 :])
                if atom.role is Role.RELATION and self.current and column:
                    self.columns.setdefault(column, self.current)
        if self.words:
            self._start(self.words.row)
            self.current = None

    def _begin_row(self, row: list[Atom]) -> None:
        unfinished = self.current if self.current and self.current.is_unfinished else None
        if unfinished:
            return
        if self.main and self.main.atoms and self._continues(self.main, row):
            self.current, self.joint, self.comma = self.main, "", None
        elif self.drafts:
            self._part(r"\\")
            self.before_words = self.main
            is_remark_only = printed(row)[0].role is Role.WORDS or _is_an_aside(row)
            if has_relation(row) or not is_remark_only:
                self.main, self.columns = None, {}
        self.is_punctuated = False

    def _continues(self, main: _Draft, row: list[Atom]) -> bool:
        first = printed(row)[0]
        if first.role in (Role.RELATION, Role.OPERATOR, Role.MODULO) or main.is_unfinished:
            return first.role is not Role.WORDS
        if first.role in _BREAKS or is_remark(first) or _is_an_aside(row):
            return False
        if first.text == "+" and first.role is Role.SIGN:
            return True
        if self.is_punctuated:
            return False
        opening = _first_clause(row)
        if not has_relation(main.atoms):
            return first.role is Role.SIGN or self.current is main
        if not has_relation(opening):
            # A product goes on only if the row looks like it; otherwise this is the next left side.
            is_indented = any(atom.role in (Role.GAP, Role.SPACE) for atom in row[: row.index(first)])
            is_a_factor = (
                is_indented or first.role is Role.GROUP or (_is_after_mark(row) and not main.is_after_mark)
            )
            return first.role is Role.SIGN or (self.current is main and is_a_factor)
        # A row that begins with a minus goes on with a side if it is indented, and is a statement otherwise.
        marks = [atom for atom in opening if atom.role in (Role.COLUMN, Role.GAP, Role.RELATION)]
        is_indented = row.index(marks[0]) < row.index(first)
        return first.role is Role.SIGN and is_indented and not _is_aligned_at_its_sign(opening)

    def _enter_column(self, column: int, rest: list[Atom]) -> None:
        following = printed(rest)[:1]
        earlier = self.columns.get(column)
        if following and following[0].role is Role.RELATION and earlier and earlier is not self.current:
            if not self.words and self.joint in ("", r"\quad", ","):
                self.current, self.joint, self.comma = earlier, "", None
        elif column > 1 and self.current and self.current.atoms:
            self._gap(rest, is_column=True)

    def _gap(self, rest: list[Atom], *, is_column: bool = False) -> None:
        self.comma = None
        following = printed(rest)[:1]
        if not self.current or not self.current.atoms or self.current.is_unfinished or not following:
            return
        first = following[0]
        is_operator = first.role in BETWEEN_OPERANDS and not (first.text == "-" and _is_a_range(rest))
        if is_operator or first.role in _BREAKS or self.current.atoms[-1].row != first.row:
            if first.role is Role.WORDS:
                self._part(r"\quad")
            return
        stretch = _first_clause(rest, at_gaps=True)
        if first.is_word and len(printed(stretch)) == 1:
            first.role, first.node = Role.WORDS, words_atom(first.text, first.span).node
        is_statement = has_relation(_first_clause(rest, through_commas=True))
        if has_relation(self.current.atoms) and (is_statement or _is_an_aside(stretch) or is_column):
            self._part(r"\quad")

    def _read(self, atom: Atom, rest: list[Atom]) -> None:
        if atom.role is Role.WORDS:
            self._part("")
            self.words = merged(self.words, atom) if self.words else atom
        elif atom.role is Role.CONNECTIVE:
            self._part(atom.text)
            self.main, self.columns = None, {}
        elif atom.role is Role.SEPARATOR and atom.text in ",;:":
            is_alone = self.current is not None
            self._part(atom.text)
            self.comma = atom if atom.text == "," and is_alone else None
            self.is_punctuated = True
        elif atom.role is Role.STOP and _ends_a_sentence(rest):
            self._part(";")
            self.is_punctuated = True
        else:
            if is_remark(atom) and self.current and not self.current.is_unfinished:
                self._part(r"\quad")
            if atom.role is Role.SEPARATOR:
                is_compared = has_relation(_first_clause(rest)) or bool(
                    self.current and has_relation(self.current.atoms)
                )
                role = Role.MODULO if is_compared else Role.RELATION
                atom = replace(atom, role=role, text=r"\mid" if atom.text == "|" else r"\parallel")
            if atom.role is Role.RELATION and self.words and self.joint == r"\\" and self.before_words:
                self._start(atom.row)
                self.current = self.main = self.before_words
            (self.current or self._start(atom.row)).atoms.append(atom)
            self.is_punctuated = False

    def _part(self, joint: str) -> None:
        self.current, self.comma = None, None
        self.joint = max(self.joint, joint, key=_WEAKEST_FIRST.index)

    def _start(self, row: int) -> _Draft:
        draft = self.current = _Draft(self.joint, self.words, row, [], self.is_after_mark, self.comma)
        self.drafts.append(draft)
        if self.main is None or not has_relation(self.main.atoms):
            self.main = draft
        self.joint, self.words, self.comma = "", None, None
        return draft


def _is_after_mark(row: list[Atom]) -> bool:
    return any(atom.role is Role.COLUMN for atom in row[: row.index(printed(row)[0])])


def _is_an_aside(atoms: list[Atom]) -> bool:
    """Whether this is one pair of brackets round a comparison, some words, or a short mark such as (*)."""
    kept = [atom for atom in printed(atoms) if atom.role not in (Role.STOP, Role.SEPARATOR)]
    if len(kept) != 1 or kept[0].role is not Role.GROUP or kept[0].text not in "([":
        return False
    inside = printed(kept[0].inside)
    has_words = any(atom.role is Role.WORDS for atom in inside) or any(atom.is_word for atom in inside[:1])
    is_a_mark = len(inside) <= 3 and not any(atom.role is Role.SIGN for atom in inside)
    return has_words or (kept[0].text == "(" and (has_relation(inside) or is_a_mark))


def _is_a_range(atoms: list[Atom]) -> bool:
    r"""`-1 \le x \le 1`"""
    return [atom.role for atom in printed(atoms)[:3]] == [Role.SIGN, Role.OPERAND, Role.RELATION]


def _ends_a_sentence(rest: list[Atom]) -> bool:
    following = [atom for atom in rest if atom.role is not Role.SPACE][:1]
    return not following or following[0].role in LAYOUT | _BREAKS


def _first_clause(atoms: list[Atom], *, at_gaps: bool = False, through_commas: bool = False) -> list[Atom]:
    clause: list[Atom] = []
    for atom in atoms:
        is_gap = atom.role in (Role.GAP, Role.COLUMN) and bool(printed(clause[-1:]))
        if (at_gaps and is_gap) or (atom.role in _BREAKS and not (through_commas and atom.text == ",")):
            break
        clause.append(atom)
    return clause


def _is_aligned_at_its_sign(row: list[Atom]) -> bool:
    """Whether the row has its alignment mark at its relation sign, as a statement of its own would."""
    kept = [atom for atom in row if atom.role not in (Role.SPACE, Role.GAP)]
    place = next(place for place, atom in enumerate(kept) if atom.role is Role.RELATION)
    return any(atom.role is Role.COLUMN for atom in kept[max(1, place - 1) : place + 2])


def _with_shared_sides(drafts: list[_Draft]) -> list[_Draft]:
    runs: list[list[_Draft]] = []
    for draft in drafts:
        if draft.comma and runs and not draft.words:
            runs[-1].append(draft)
        else:
            runs.append([draft])
    done = []
    for run in runs:
        if len(run) == 1:
            done += run
            continue
        commas = [draft.comma for draft in run[1:] if draft.comma]
        items = [draft.atoms for draft in run]
        if any(has_relation(item) for item in items):
            statements = shared_sides(items, commas)
        else:
            statements = [
                [*items[0], *(atom for draft in run[1:] for atom in (draft.comma, *draft.atoms) if atom)]
            ]
        done.append(replace(run[0], atoms=statements[0]))
        done += [_Draft(",", None, atoms[0].row, atoms) for atoms in statements[1:]]
    return done


def _clause(draft: _Draft) -> Clause:
    words = draft.words.node if draft.words and isinstance(draft.words.node, Text) else None
    span = extent([*([draft.words] if draft.words else []), *draft.atoms])
    return Clause(chain(draft.atoms), draft.joint, words, draft.row, span=span)
