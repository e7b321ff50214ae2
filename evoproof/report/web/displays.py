"""A display, row by row, with a button for each relation sign."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from evoproof.latex.document.model import Display, Link
from evoproof.latex.formula import tree
from evoproof.report.formulas.mathml import lead_of, maths, pieces
from evoproof.report.markup import element

_LONGEST_LEFT_SIDE = 16  # symbols; a longer one has a row to itself


@dataclass
class _Row:
    """Rows are aligned at their first sign, which begins `right`."""

    number: int
    left: list[Element] = field(default_factory=list)
    right: list[Element] = field(default_factory=list)

    def add(self, parts: Iterator[list[Element]]) -> None:
        (self.right or self.left).extend(maths(part, large=True) for part in parts if part)


def display(item: Display, sign: Callable[[Link], Element], anchor: str) -> Element:
    rows = sorted(_rows(item, sign), key=lambda row: row.number)
    is_left_long = any(_symbols(row.left) > _LONGEST_LEFT_SIDE for row in rows)
    grid = element("div.rows")
    for row in rows:
        if len(rows) == 1 or not row.right:
            grid.append(element("div.whole", row.left, row.right))
        elif is_left_long and row.left:
            grid.extend([element("div.whole", row.left), element("div.right", row.right)])
        else:
            grid.extend([element("div.left", row.left), element("div.right", row.right)])
    tags = [row.tag.words for row in item.formula.rows if row.tag and row.tag.words]
    names = " ".join(f"({name})" for name in (*item.labels, *tags))
    return element("div.display", grid, element("div.tag", names) if names else None, id=anchor)


def _symbols(parts: list[Element]) -> int:
    return sum(len(text) for part in parts for text in part.itertext())


def _rows(item: Display, sign: Callable[[Link], Element]) -> list[_Row]:
    links = {id(link.relation): link for link in item.links}
    rows: dict[int, _Row] = {}
    for clause in item.formula.clauses:
        # A remark beside a chain joins the row that it stands on.
        row = rows.setdefault(clause.row, _Row(clause.row))
        row.add(iter([lead_of(clause, is_first=not (row.left or row.right))]))
        if not isinstance(clause.body, tree.Chain):
            row.add(pieces(clause.body))
            continue
        row.add(pieces(clause.body.sides[0]))
        for place, relation in enumerate(clause.body.relations):
            if place:
                row = rows.setdefault(relation.row, _Row(relation.row))
            row.right.append(sign(links[id(relation)]))
            row.add(pieces(clause.body.sides[place + 1]))
    return list(rows.values())
