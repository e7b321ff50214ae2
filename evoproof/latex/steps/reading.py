"""A paper, ready to give any of its links as a problem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.phrases import Declaration
from evoproof.latex.context.standing import Standing
from evoproof.latex.document.model import Link, Scope
from evoproof.latex.expressions.model import Expr, Unreadable
from evoproof.latex.meaning.types import Typing
from evoproof.latex.steps.closing import Closing, closing_of
from evoproof.latex.steps.given import why_given
from evoproof.latex.steps.premises import premises_for
from evoproof.latex.steps.problems import Problem, problem_of
from evoproof.latex.steps.settings import Setting
from evoproof.latex.steps.surroundings import Surroundings
from evoproof.latex.tex.places import Span


class Steps:
    """`declared` and `log` are the user's word on types, and on the base of a bare logarithm."""

    def __init__(
        self, context: Context, declared: Mapping[Scope, Sequence[Declaration]], log: str | None = None
    ) -> None:
        self.context = context
        self.standing = Standing(context)
        self.typing = Typing(context, declared, log)
        self._surroundings: dict[Passage, Surroundings] = {}
        self._settings: dict[object, Setting] = {}

    def passage(self, link: Link) -> Passage:
        passage = self.context.passage_of(link.display.scope)
        assert passage is not None
        return passage

    def scopes(self, link: Link) -> list[Scope]:
        """Those round the link, and round the theorem that it serves."""
        return [*link.display.scope.outwards(), *self.context.scopes_round(self.passage(link))]

    def why_given(self, link: Link) -> str | None:
        return why_given(link, self.context.links[link].mention, self.passage(link))

    def closing(self, link: Link) -> Closing | None:
        """For a link of a theorem's statement that can be checked against the proof."""
        passage = self.passage(link)
        return closing_of(link, passage, self.context) if passage.is_result else None

    def problem(
        self,
        link: Link,
        labels: Sequence[str] = (),
        assumed: Sequence[tuple[Expr, Span]] = (),
        instead: Expr | None = None,
        *,
        from_its_proof: bool = True,
    ) -> Problem:
        """`labels` and `assumed` are further premises, and `instead` is another goal. Raises Unreadable."""
        reading, closing = self.context.links[link], self.closing(link) if from_its_proof else None
        if reading.expr is None:
            raise Unreadable(reading.reason)
        place = closing.last if closing else link
        passage = self.passage(place)
        if passage not in self._surroundings:
            self._surroundings[passage] = Surroundings(self.context, self.standing, passage)
        around = self._surroundings[passage]
        key = (passage, _redeclarations(passage, place), tuple(labels), tuple(expr for expr, _ in assumed))
        if key not in self._settings:
            self._settings[key] = Setting(around, self.typing, place, labels, key[-1])
        premises = closing.premises(around) if closing else premises_for(link, around, labels)
        return problem_of(self._settings[key], link, instead or reading.expr, premises, assumed)


def _redeclarations(passage: Passage, link: Link) -> int:
    """How often a symbol has changed its type before the link."""
    last: dict[str, Declaration] = {}
    count = 0
    for declaration in passage.declared:
        earlier = last.get(declaration.symbol, declaration)
        if earlier.sort is not declaration.sort and earlier.place < declaration.place <= link.display.index:
            count += 1
        last[declaration.symbol] = declaration
    return count
