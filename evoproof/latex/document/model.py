"""A paper: items in reading order, each within a tree of scopes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from evoproof.latex.formula.reading import read_formula
from evoproof.latex.formula.tree import Blank, Chain, Clause, Formula, Node, Relation
from evoproof.latex.tex.environments import ONE_NUMBER
from evoproof.latex.tex.macros import Meaning
from evoproof.latex.tex.places import Notice, SourceFile, Span
from evoproof.latex.tex.tokens import Token


class Kind(Enum):
    PAPER = "paper"
    SECTION = "section"  # `name` is "chapter", "section", "subsection", "paragraph", ...
    THEOREM = "theorem"  # any such environment: `name` is "lemma", "definition", "assumption", "remark", ...
    PROOF = "proof"
    CASE = "case"  # from "Case 1" to the next case, or to the end of what holds it
    LIST = "list"
    ITEM = "item"
    ALGORITHM = "algorithm"  # each line is a paragraph, and keywords are words: "for", "if", "end for"
    ASIDE = "aside"  # a footnote, figure, table or abstract


@dataclass(eq=False)
class Scope:
    """Holds `Paper.items[first:end]`, those of its title first. `serves` is a theorem as first stated."""

    kind: Kind
    name: str
    span: Span
    parent: Scope | None = field(default=None, repr=False)
    first: int = 0
    end: int = 0
    title: str = ""
    number: str = ""  # of a theorem or section, as far as it can be counted
    labels: list[str] = field(default_factory=list)
    serves: Scope | None = field(default=None, repr=False)  # of a proof, or a "Proof of" section
    derives: list[Display] = field(default_factory=list, repr=False)  # as "Proof of (3)" does
    restates: Scope | None = field(default=None, repr=False)  # of a theorem: its first statement

    def outwards(self) -> Iterator[Scope]:
        """This scope, then those round it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def within(self, kind: Kind) -> Scope | None:
        return next((scope for scope in self.outwards() if scope.kind is kind), None)

    @property
    def heading(self) -> str:
        """As a reader would cite it: "Lemma 1.1 (lem:flip)"."""
        name = f"{self.name.capitalize()} {self.number}".strip()
        known_as = self.labels[0] if self.labels and self.kind is Kind.THEOREM else self.title
        return f"{name} ({known_as})" if known_as and (self.kind is Kind.THEOREM or not self.number) else name

    def holds(self, item: Item) -> bool:
        return self.first <= item.index < self.end


@dataclass(eq=False)
class Item:
    """`index` is its place in `Paper.items`. Paragraphs are numbered through the whole paper."""

    span: Span
    scope: Scope = field(repr=False)
    index: int
    paragraph: int


@dataclass(eq=False)
class Prose(Item):
    """Plain words with single spaces, also at the ends: `$L$-smooth` differs from `$L$ is`."""

    text: str


@dataclass(eq=False)
class Reference(Item):
    r"""`\ref`, `\eqref`, `\cref` and their like."""

    labels: tuple[str, ...]


@dataclass(eq=False)
class Citation(Item):
    keys: tuple[str, ...]


@dataclass(eq=False)
class Comment(Item):
    """What follows `% evoproof:` on a line. One within a display comes just before that display."""

    text: str


@dataclass(eq=False)
class Maths(Item):
    tokens: list[Token] = field(repr=False)

    @cached_property
    def formula(self) -> Formula:
        return read_formula(self.tokens)


@dataclass(eq=False)
class Inline(Maths):
    pass


@dataclass(eq=False)
class Display(Maths):
    """`previous` is the display before it in the same proof, theorem or section."""

    environment: str = ""
    labels: list[str] = field(default_factory=list)
    previous: Display | None = field(default=None, repr=False)

    @cached_property
    def links(self) -> list[Link]:
        """One for each relation sign outside brackets."""
        links: list[Link] = []
        for clause in self.formula.clauses:
            if not isinstance(clause.body, Chain):
                continue
            sides = clause.body.sides
            for place, relation in enumerate(clause.body.relations):
                left = sides[place]
                if isinstance(left, Blank) and not links and self.previous:
                    left = self.previous.last_side
                links.append(Link(self, clause, place, left, relation, sides[place + 1]))
        return links

    @property
    def last_side(self) -> Node:
        """What a chain in the next display would go on from."""
        for clause in reversed(self.formula.clauses):
            is_main = clause is self.formula.clauses[0] or clause.joint in (r"\\", r"\implies", r"\iff")
            if is_main and not isinstance(clause.body, Blank):
                return clause.body.sides[-1] if isinstance(clause.body, Chain) else clause.body
        return Blank()


@dataclass(eq=False)
class Link:
    """A relation sign of a display with its sides. It is number `place` of its clause's chain, from 0."""

    display: Display = field(repr=False)
    clause: Clause = field(repr=False)
    place: int
    left: Node
    relation: Relation
    right: Node

    @property
    def span(self) -> Span:
        return self.relation.span

    @property
    def result(self) -> str:
        """The theorem that it serves or stands in; failing that, its section."""
        scopes = list(self.display.scope.outwards())
        for scope in scopes:
            if theorem := scope.serves or (scope.kind is Kind.THEOREM and (scope.restates or scope)):
                return theorem.heading
        sections = [scope for scope in scopes if scope.kind is Kind.SECTION]
        numbered = [scope for scope in sections if scope.number]
        return (numbered or sections)[0].heading if sections else ""

    @property
    def extent(self) -> Span:
        """From its left side, if that is in the same display, to the end of its right side."""
        assert isinstance(self.clause.body, Chain)
        return self.span.joined(self.clause.body.sides[self.place].span).joined(self.right.span)

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of its row, or of the whole display if that has one number."""
        if self.display.environment in ONE_NUMBER:
            return tuple(self.display.labels)
        return self.display.formula.rows[self.relation.row].labels


@dataclass(eq=False)
class Paper:
    """`labels` leads to the display, or else the innermost scope, in which each label stands."""

    items: list[Item]
    scopes: list[Scope]  # in the order in which they open; the first is the whole paper
    labels: dict[str, Display | Scope]
    notices: list[Notice]
    title: str = ""
    sources: list[SourceFile] = field(default_factory=list, repr=False)
    macros: dict[str, Meaning] = field(default_factory=dict, repr=False)  # for `parse_formula`

    @property
    def displays(self) -> list[Display]:
        return [item for item in self.items if isinstance(item, Display)]

    @property
    def links(self) -> list[Link]:
        return [link for display in self.displays for link in display.links]
