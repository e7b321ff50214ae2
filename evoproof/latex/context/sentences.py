"""A paper's items as sentences, in which words and formulas alternate."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.remarks import clauses_of
from evoproof.latex.document.model import Citation, Display, Item, Kind, Maths, Paper, Prose, Reference, Scope
from evoproof.latex.expressions.model import FORMULAS, Expr
from evoproof.latex.formula.tree import Blank, Clause, Text, walk

_ABBREVIATIONS = (
    r"i\.e|e\.g|i\.i\.d|w\.r\.t|w\.l\.o\.g|a\.s|a\.e|s\.t|w\.p|r\.v|cf|resp|al|vs|viz|pp"
    r"|(?:(?:in)?eqn?|equ|thm|th|lem|prop|cor|defn?|assu?mp?|alg|app|fig|sect?|ch|chap|ref|cond|rem)s?"
)
_STOP = re.compile(rf"(\b(?:{_ABBREVIATIONS})\.)|[.?!](?=\s|$|\))", re.IGNORECASE)
_ENDS_IN_STOP = re.compile(
    r"(?<!\\right)(?<!\.)\.(\s|\\[\\,;! ]|\\(end|label)\{[^}]*\}|\\[a-zA-Z]+|\\[\])]|[$}%])*$"
)
_GOES_ON = re.compile(r"\s*(?:for|where|with|if|when|provided|since|because)\b")
_JOINTS = {
    r"\implies": " implies ",
    r"\iff": " means ",
    r"\impliedby": " because ",
    r"\lor": " or ",
    ":": " : ",
}
_JOINTS |= {r"\land": " and ", ",": " , ", ";": " , ", r"\quad": " , ", "\\\\": " , "}
_AIM = re.compile(
    r"(?<!in the )(?<!from the )(?<!as the )\b(?:proof of|prov(?:e|es|ing)|show(?:s|ing)?"
    r"|establish\w*|verify|claim in)"
    r"(?: (?!using|by|from|that|via|with|use|apply|follows)[\w.§]+,?){0,4}\W*$"
)
# What the paper does state otherwise shadows the rule anyway.
_PROVISO = re.compile(r"\bunless (?:\w+ ){0,2}otherwise(?: (?:stated|specified|noted|mentioned))?,?", re.I)
_OWNERS = (Kind.THEOREM, Kind.PROOF, Kind.ALGORITHM, Kind.ASIDE, Kind.SECTION, Kind.PAPER)


class Role(Enum):
    DEFINITION = auto()
    SUPPOSITION = auto()  # "let", "suppose": it lasts
    CONDITION = auto()  # "if": it governs a part of its sentence
    QUANTIFIER = auto()  # "for all"
    ASSERTION = auto()
    GOAL = auto()  # "we show that"


GOVERNING = (Role.CONDITION, Role.QUANTIFIER)


@dataclass(eq=False)
class Mention:
    """One clause of a formula. `lead` and `trail` are the words up to its neighbours, in lower case."""

    item: Maths
    clause: Clause
    sentence: Sentence = field(repr=False)
    lead: str
    trail: str = ""
    role: Role = Role.ASSERTION
    cue: Cue = Cue.NONE
    expr: Expr | None = None
    governors: list[Mention] = field(default_factory=list, repr=False)
    is_doubtful: bool = False  # it may be denied, or one of several alternatives

    @cached_property
    def up_to_here(self) -> list[Mention]:
        mentions = self.sentence.mentions
        return mentions[: mentions.index(self) + 1]

    @property
    def before(self) -> Mention | None:
        return self.up_to_here[-2] if self.up_to_here[1:] else None

    @property
    def is_leading(self) -> bool:
        """Whether nothing up to it is asserted, so that a conclusion is still to come."""
        return not any(other.is_statement and other.role is Role.ASSERTION for other in self.up_to_here)

    @property
    def is_statement(self) -> bool:
        return self.expr is not None and self.expr.head in FORMULAS

    @property
    def is_parameter(self) -> bool:
        """As L is in "L-smooth"."""
        return re.match(r"-| (?:smooth|strongly|lipschitz)", self.trail) is not None

    @property
    def is_displayed(self) -> bool:
        return isinstance(self.item, Display)


@dataclass(eq=False)
class Sentence:
    """`words` has ◻ for each mention and "§" for each reference."""

    scope: Scope
    paragraph: int
    first: int
    number: int = 0
    words: str = ""
    mentions: list[Mention] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    remarked: list[str] = field(default_factory=list)  # the labels in tags, and above relation signs
    aims: list[str] = field(default_factory=list)  # the labels in "to prove (3)"
    is_hedged: bool = False  # it has a condition in words alone

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.words) is not None


def owner_of(scope: Scope) -> Scope:
    """The theorem, proof, algorithm, aside or section whose own text this is."""
    for outer in scope.outwards():
        is_minor = outer.kind is Kind.SECTION and "paragraph" in outer.name and outer.serves is None
        if outer.kind in _OWNERS and not is_minor:
            return outer
    return scope


class _Splitter:
    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self.current: Sentence | None = None
        self.lead = ""
        self.last: Item | None = None

    def open(self, item: Item) -> Sentence:
        if self.current is None:
            self.current = Sentence(item.scope, item.paragraph, item.index, len(self.sentences))
            self.sentences.append(self.current)
        return self.current

    def close(self) -> None:
        if self.current and self.current.mentions:
            self.current.mentions[-1].trail = self.lead
        self.current, self.lead = None, ""

    def say(self, item: Item, words: str) -> None:
        words = _PROVISO.sub("", words)
        if words.strip() or self.current:
            self.open(item).words += words.lower()
            self.lead += words.lower()

    def prose(self, item: Item, text: str) -> None:
        start = 0
        for stop in _STOP.finditer(text):
            if not stop[1]:
                self.say(item, text[start : stop.start()])
                self.close()
                start = stop.end()
        self.say(item, text[start:])

    def cite(self, item: Item, words: Text | None) -> None:
        if words:
            self.open(item).references += words.references
            self.say(item, f" {words.words} ")

    def maths(self, item: Maths) -> None:
        for place, clause in enumerate(clauses_of(item.formula)):
            if place or clause.joint in (r"\implies", r"\iff"):
                self.say(item, _JOINTS.get(clause.joint, " "))
            self.cite(item, clause.words)
            if not isinstance(clause.body, Blank):
                sentence = self.open(item)
                if sentence.mentions:
                    sentence.mentions[-1].trail = self.lead
                sentence.mentions.append(Mention(item, clause, sentence, self.lead))
                sentence.words += "◻"
                self.lead = ""
        for row in item.formula.rows:
            self.open(item).remarked += row.tag.references if row.tag else ()
        for link in item.links if isinstance(item, Display) else ():
            notes = [
                part for note in (link.relation.above, link.relation.below) if note for part in walk(note)
            ]
            self.open(item).remarked += [
                label for note in notes if isinstance(note, Text) for label in note.references
            ]

    def add(self, item: Item) -> None:
        last = self.last
        if isinstance(item, Prose) and not item.text.strip() and isinstance(last, Display):
            return
        if last and self.current:
            # Authors leave blank lines round a display in the middle of a sentence.
            is_break = item.paragraph != last.paragraph and not isinstance(item, Display)
            if isinstance(last, Display) and isinstance(item, Prose):
                is_break = item.text.lstrip()[:1].isupper()
            if isinstance(last, Maths) and _ENDS_IN_STOP.search(last.span.text[-80:]):
                is_break = not (isinstance(item, Prose) and _GOES_ON.match(item.text))
            if is_break or item.scope is not last.scope:
                self.close()
        self.last = item
        match item:
            case Prose():
                self.prose(item, item.text)
            case Reference():
                sentence = self.open(item)
                sentence.references += item.labels
                if _AIM.search(sentence.words):
                    sentence.aims += item.labels
                self.say(item, "§")
            case Citation():
                self.say(item, "[cite]")
            case Maths():
                self.maths(item)


def sentences_of(paper: Paper) -> Iterator[tuple[Scope, list[Sentence]]]:
    """Each owner with its sentences. A footnote does not break the sentence that it stands in."""
    splitters: dict[Scope, _Splitter] = {}
    for item in paper.items:
        owner = owner_of(item.scope)
        splitter = splitters.setdefault(owner, _Splitter())
        is_title = (
            owner.kind is Kind.THEOREM
            and owner.title
            and item.paragraph == paper.items[owner.first].paragraph
        )
        if not is_title:
            splitter.add(item)
    for owner, splitter in splitters.items():
        splitter.close()
        yield owner, splitter.sentences
