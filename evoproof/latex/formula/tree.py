r"""The formula tree. Nodes are equal when they print alike: places and layout do not count.

From loosest to tightest: `Listing`, `Phrase`, logical `Infix`, `Chain`, `Sum`, other `Infix`, `Product`,
`Scripts`. Commands that print alike have one spelling: `\le` for `\leq` and `≤`, `\|` for `\lVert`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from evoproof.latex.tex.places import NOWHERE, Span


@dataclass(frozen=True)
class Node:
    """What a macro makes has the span of the macro's call, and its arguments keep their own."""

    span: Span = field(default=NOWHERE, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Blank(Node):
    """Nothing is written here, as before the sign that opens a continued chain."""


@dataclass(frozen=True)
class Unparsed(Node):
    """Something that has no tree, such as a bracket that never closes. It spoils only what holds it."""

    reason: str


@dataclass(frozen=True)
class Symbol(Node):
    r"""A letter, a word in one font, or a command: `x`, `\alpha`, `\nabla`, `\dots`, an unknown `\foo`.

    `font` is "", "rm", "bf", "bb", "cal", "scr", "frak", "sf", "tt", "sc" or, for a word, "it".
    `\log`, `\operatorname{log}`, `\mathrm{log}` and `\text{log}` are all `Symbol("log", "rm")`, and
    `\mathbb{1}` is `Symbol("1", "bb")`. A sign with no operand, as in `x^*` or `f(\cdot)`, is a symbol too.
    """

    name: str
    font: str = ""


@dataclass(frozen=True)
class Command(Node):
    r"""An unknown command with arguments in braces, or an operator sign with scripts between two operands."""

    name: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Number(Node):
    digits: str  # "12" or "0.5"


@dataclass(frozen=True)
class Text(Node):
    r"""Words within maths. `references` are the labels that they cite; `\cite` leaves "[cite]"."""

    words: str
    references: tuple[str, ...] = ()


@dataclass(frozen=True)
class Accent(Node):
    accent: str  # "hat", "bar", "tilde", "dot", "ddot", "vec", "check", "underline", ...
    base: Node


@dataclass(frozen=True)
class Scripts(Node):
    """`f(x)^2` is the product of `f` and `(x)^2`: a script belongs to the one thing before it."""

    base: Node
    sub: Node | None = None
    sup: Node | None = None
    primes: int = 0


@dataclass(frozen=True)
class Factorial(Node):
    base: Node


@dataclass(frozen=True)
class Fraction(Node):
    top: Node
    bottom: Node


@dataclass(frozen=True)
class Binomial(Node):
    top: Node
    bottom: Node


@dataclass(frozen=True)
class Root(Node):
    body: Node
    degree: Node | None = None


@dataclass(frozen=True)
class Bracket(Node):
    r"""`left` is one of `( [ \{ \langle \lfloor \lceil \llbracket | \| |||`, or "." for `\left.`."""

    left: str
    body: Node
    right: str


@dataclass(frozen=True)
class BigOperator(Node):
    r"""`name` is "sum", "int", "bigcup" and so on; or, with a subscript, "max", "lim", "argmin" and so on.

    `body` runs to the next sign that adds or compares, and holds an integral's `dx`. Whether later terms
    belong to it is a matter of meaning. The rows of a `\substack` are a `Listing` with commas.
    """

    name: str
    sub: Node | None
    sup: Node | None
    body: Node


@dataclass(frozen=True)
class Product(Node):
    r"""Two or more things side by side: `2x`, but also `f(x)`, `\log x` and `\mathbb{E}[X]`."""

    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Infix(Node):
    r"""`\cdot \times / * \circ \otimes \cup \cap \setminus \wedge \vee` and the like, grouped leftwards.

    `a/bc` has the product `bc` on its right. `\bmod`, `\pmod` and `\mid` are looser than a sum. Between
    comparisons, the operator may be `\land`, `\lor`, `\implies`, `\impliedby` or `\iff`.
    """

    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Sum(Node):
    r"""One of `+ - \pm \mp` for each term, the first too. `-x` is a sum of one term."""

    signs: tuple[str, ...]
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Relation(Node):
    r"""`sign` is `= < > \le \ge \ne := =: \in \subset \subseteq \sim \approx \preceq \to`, and so on.

    `:=` also stands for `\triangleq` and for "def" above `=`. A negated sign begins with `\not`.
    `row` is the row of the display on which the side after the sign ends.
    """

    sign: str
    above: Node | None = field(default=None, compare=False)
    below: Node | None = field(default=None, compare=False)
    row: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Chain(Node):
    """One more side than relations."""

    sides: tuple[Node, ...]
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Listing(Node):
    r"""Items between separators. Loosest first, these are `:`, `|` (also for `\mid`), `\|`, `;` and `,`."""

    separator: str
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Phrase(Node):
    r"""Words and formulas in turn, within brackets: `\Pr[A \text{ wins in round } t]`."""

    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Cases(Node):
    """A condition lacks its "if" or "for"; that of "otherwise" is `Blank`."""

    values: tuple[Node, ...]
    conditions: tuple[Node, ...]


@dataclass(frozen=True)
class Matrix(Node):
    rows: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Clause(Node):
    r"""One statement or expression of a formula, with what leads up to it.

    `joint` is the strongest mark since the clause before: `\implies`, `\impliedby`, `\iff`, `\land`, `\lor`,
    `\\`, ":", ";", ",", `\quad` (also for a new column), or "". `words` are those just before it: `\forall`
    gives "for all" and `\exists` "there exists". Words that end a row have a `Blank` body.
    `x, y \in S` and `i = 1, \dots, n` are single chains, with a `Listing` for a side.
    A chain that goes on in later rows is one clause, and remarks beside its rows come after it.
    """

    body: Node
    joint: str = ""
    words: Text | None = None
    row: int = field(default=0, compare=False)  # where it begins


@dataclass(frozen=True)
class Row:
    r"""`tag` is the text of `\tag`. One that holds a comparison is also a remark beside the row."""

    labels: tuple[str, ...] = ()
    tag: Text | None = None


@dataclass(frozen=True)
class Formula:
    """All of one display, or of one pair of dollar signs."""

    clauses: tuple[Clause, ...]
    rows: tuple[Row, ...] = (Row(),)

    def beside(self, relation: Relation) -> list[Clause]:
        """The clauses that begin after `relation` on the row where its right side ends."""
        for place, clause in enumerate(self.clauses):
            if isinstance(clause.body, Chain) and any(own is relation for own in clause.body.relations):
                return [later for later in self.clauses[place + 1 :] if later.row == relation.row]
        return []


def children(node: Node) -> Iterator[Node]:
    for name, part in node.__dataclass_fields__.items():
        if part.compare:
            yield from _nodes_in(getattr(node, name))


def _nodes_in(value: object) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _nodes_in(item)


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything within it, parents first."""
    yield node
    for child in children(node):
        yield from walk(child)
