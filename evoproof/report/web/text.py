"""The paper's theorems, proofs and algorithms, and each other paragraph that holds a display."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from evoproof.latex.document.model import (
    Citation,
    Display,
    Inline,
    Item,
    Kind,
    Link,
    Paper,
    Prose,
    Reference,
    Scope,
)
from evoproof.report.formulas.mathml import maths, stretches
from evoproof.report.markup import Content, append, element
from evoproof.report.web.displays import display

_SHOWN_WHOLE = (Kind.THEOREM, Kind.PROOF, Kind.ALGORITHM)
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}


class PaperText:
    """`anchors` has the id of what stands at each FILE:LINE."""

    def __init__(self, paper: Paper, sign: Callable[[Link], Element]) -> None:
        self.paper = paper
        self.sign = sign
        self.anchors: dict[str, str] = {}
        self.root = element("article")
        self._numbers = {scope: number for number, scope in enumerate(paper.scopes)}
        self._boxes = {paper.scopes[0]: self.root}
        self._titles: dict[Scope, list[Item]] = {}
        for (scope, _), group in groupby(paper.items, key=lambda item: (item.scope, item.paragraph)):
            items = list(group)
            if _is_title(scope, items):
                self._titles[scope] = items
            elif any(isinstance(item, Display) for item in items) or any(map(scope.within, _SHOWN_WHOLE)):
                self._add_paragraph(self._box(scope), items)

    def _box(self, scope: Scope) -> Element:
        """A scope appears with the first thing that is shown in it."""
        if scope not in self._boxes:
            assert scope.parent
            box = element(f"section.{scope.kind.value}", self._heading(scope), id=self._anchor(scope))
            self._box(scope.parent).append(box)
            self._boxes[scope] = box
        return self._boxes[scope]

    def _anchor(self, target: Scope | Item) -> str:
        return f"scope-{self._numbers[target]}" if isinstance(target, Scope) else f"item-{target.index}"

    def _heading(self, scope: Scope) -> Element | None:
        title = [self._inline(item) for item in self._titles.get(scope, ())]
        name = f"{scope.name.capitalize()} {scope.number}".strip()
        if scope.kind is Kind.SECTION:
            tag = "h2" if scope.name in ("part", "chapter", "section") else "h3"
            return element(tag, scope.number and element("span.number", scope.number), title)
        if scope.kind is Kind.PROOF:
            return element("h4", title if scope.title.lower().startswith("proof") else ("Proof ", title))
        if scope.kind in _SHOWN_WHOLE:
            label = element("span.tag", scope.labels[0]) if scope.labels else None
            return element("h4", name, element("span.title", " (", title, ")") if title else None, label)
        return element("h4", title) if title else None

    def _add_paragraph(self, box: Element, items: Sequence[Item]) -> None:
        for is_display, group in groupby(items, key=lambda item: isinstance(item, Display)):
            run = list(group)
            if not is_display:
                box.append(element("p", map(self._inline, run), id=self._anchor(run[0])))
            for item in run:
                anchor = self._anchor(item if is_display else run[0])
                if isinstance(item, Display):
                    append(box, display(item, self.sign, anchor))
                if isinstance(item, Display | Inline):
                    for line in range(item.span.line, item.span.last_line + 1):
                        self.anchors.setdefault(f"{item.span.file}:{line}", anchor)

    def _inline(self, item: Item) -> Content:
        match item:
            case Prose(text=text):
                for typed, printed in _LIGATURES.items():
                    text = text.replace(typed, printed)
                return text
            case Inline():
                return map(maths, stretches(item.formula))
            case Citation(keys=keys):
                return element("span.cited", f"[{', '.join(keys)}]")
            case Reference(labels=labels):
                return [(", " if at else "", self._reference(item, label)) for at, label in enumerate(labels)]
            case Display():
                return display(item, self.sign, self._anchor(item))
        return None

    def _reference(self, item: Item, label: str) -> Element:
        target = self.paper.labels.get(label)
        if target is None:
            return element("span.cited", label)
        before = self.paper.items[item.index - 1]
        words = before.text.lower() if isinstance(before, Prose) else ""
        if isinstance(target, Display):
            text = label if words.endswith("(") else f"({label})"
        elif not target.number:
            text = label
        else:
            is_named = (
                "".join(words.split()[-1:]).lstrip("(").startswith((target.name[:3], "sec", "app", "and"))
            )
            text = target.number if is_named else f"{target.name.capitalize()} {target.number}"
        return element("a", text, href=f"#{self._anchor(target)}")


def _is_title(scope: Scope, items: Sequence[Item]) -> bool:
    """A heading that was typed by hand has a title, but no items for it."""
    if not scope.title or items[0].index != scope.first or any(isinstance(item, Display) for item in items):
        return False
    words = [item.text.strip() for item in items if isinstance(item, Prose)]
    return scope.kind is Kind.SECTION or all(part in scope.title for part in words)
