"""What holds in a passage because the paper said so elsewhere: definitions and standing assumptions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact, introduced_by, is_naming, key_of
from evoproof.latex.context.generality import is_any_step
from evoproof.latex.context.lists import cited_items, item_of, picked
from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.problems import starred
from evoproof.latex.context.results import cited_scope
from evoproof.latex.context.scenery import Scenery
from evoproof.latex.context.sentences import GOVERNING, Role
from evoproof.latex.context.subjects import subjects
from evoproof.latex.document.model import Kind, Scope
from evoproof.latex.expressions.model import EQUALS, Expr, Head, parts_of

_PASSING = (
    r"\b(?:example|instance|e\.g\.|special case|simplicity|illustrat\w+|experiments?|for now|the moment\b)"
)
_LASTING = (
    r"\b(?:throughout|henceforth|from now on|always|in this (?:paper|work|thesis|article)"
    r"|rest of th\w+ paper)\b"
)
_RECALLING = (
    r"\b(?:iterates?|generated|produced|computed|output|returned|algorithm|as (?:defined|in|above|before))\b"
)
_CHOOSING = r"\b(?:choos\w+|choice|setting|taking|pick\w*|substitut\w+|plugging)\b"
_LETTER = re.compile(r"\\?[a-zA-Z]+")
_MOST_SECTIONS = 16
_PARAGRAPHS_REACHED = 2
_SETTING = re.compile(
    r"prelim|setting|set-?up|notation|problem|model|assum|formulation|background", re.IGNORECASE
)


def division(scope: Scope) -> Scope:
    """The chapter, or in an article the section."""
    sections = [outer for outer in scope.outwards() if outer.kind is Kind.SECTION and outer.name != "part"]
    return sections[-1] if sections else scope


def _is_choice(fact: Fact) -> bool:
    """Whether it gives a name a numerical value, as examples do, or one for a single use of a result."""
    expr = fact.expr
    if expr.head is not Head.RELATION or expr.text not in EQUALS:
        return False
    is_put_in = expr.text == "=" and re.match(r"\s*(?:gives|yields|shows|implies)\b", fact.mention.trail)
    return bool(is_put_in) or not all(arg.symbols for arg in expr.args)


def is_lasting(fact: Fact) -> bool:
    return fact.sentence.says(_LASTING)


def _is_closed(passage: Passage) -> bool:
    """Whether what it says is, as a rule, for itself alone."""
    return passage.is_result or passage.is_assumption or passage.scope.kind is Kind.PROOF


class Standing:
    def __init__(self, context: Context) -> None:
        self.context = context
        passages = list(context.passages.values())
        self.definitions: list[tuple[Fact, Passage]] = []
        self.suppositions: list[tuple[Fact, Passage]] = []
        self.assumptions = [passage for passage in passages if passage.is_assumption]
        self.meanings = Counter[str]()
        supposed = [m for passage in passages for m in passage.mentions if m.role is not Role.DEFINITION]
        self.introductions = Counter(name.text for mention in supposed for name in introduced_by(mention))
        scenery = Scenery(context)
        for passage in passages:
            defining = {(name.text, fact.expr.args) for fact in passage.facts if (name := fact.defined)}
            self.meanings.update(text for text, _ in defining)
            is_box = passage.scope.kind is Kind.ALGORITHM
            if passage.is_figure:
                rules = [
                    fact for fact in passage.facts if fact.link and fact.defined and fact.defined.indices
                ]
                self.definitions += [(fact, passage) for fact in rules if not fact.sentence.is_hedged]
                continue
            if not (passage.is_running_text or passage.is_definition or is_box):
                self.definitions += [(fact, passage) for fact in passage.facts if self._coins(fact, passage)]
                continue
            for fact in (*passage.facts, *scenery.described(passage)):
                if fact.sentence.says(_PASSING) or (fact.sentence.is_hedged and not is_box):
                    continue
                if (
                    fact.defined
                    and not (_is_choice(fact) and fact.defined.is_plain)
                    and "nabla" not in fact.defined.text
                ):
                    self.definitions.append((fact, passage))
                elif fact.role is Role.SUPPOSITION and passage.is_running_text and not _is_choice(fact):
                    self.suppositions.append((fact, passage))
        self.definitions = [
            (fact, home) for fact, home in self.definitions if not _is_closed(home) or self._is_unique(fact)
        ]
        for fact, home in starred(passages):
            if not self.meanings[text := fact.expr.args[0].text]:
                self.definitions.append((fact, home))
                self.meanings[text] = 1
        self.definitions.sort(key=lambda pair: pair[0].place)
        divisions = dict.fromkeys(division(passage.scope) for passage in passages)
        sections = [scope for scope in divisions if scope.kind is Kind.SECTION]
        # In an article, the setting is told at the start. Notes and books start afresh in each part.
        is_article = len(sections) <= _MOST_SECTIONS and all(scope.name != "chapter" for scope in sections)
        self.opening = sections[:4] if is_article else []
        self.users: dict[Scope, list[Scope]] = {}  # the theorems whose proofs cite a lemma
        for passage in passages:
            for scope in self._cited_by(passage) if context.served_by(passage) else ():
                self.users.setdefault(scope, []).extend(context.served_by(passage))
        self.cited = {scope for p in passages if p.is_result for scope in self._cited_by(p)}

    def _coins(self, fact: Fact, home: Passage) -> bool:
        """Whether a theorem or a proof defines a symbol there that the paper has not used before."""
        name, mention = fact.defined, fact.mention
        if name is None or not _is_closed(home) or _is_choice(fact) or fact.sentence.is_hedged:
            return False
        is_plain = (
            mention.cue is Cue.DEFINE or fact.expr.text in (":=", "=:") or not _LETTER.fullmatch(name.text)
        )
        is_first = self.context.first_use.get(name.text) is mention.sentence
        return is_first and is_plain and fact.until >= home.scope.end and not mention.governors

    def _cited_by(self, passage: Passage) -> set[Scope]:
        scopes = [cited_scope(self.context, label) for label in passage.references]
        found = {outer for scope in scopes if scope for outer in scope.outwards()}
        found.update(picked([one.scope for one in self.assumptions], list(found), passage))
        return found.union(*(cited_items(self.context.paper, items, passage) for items in self._lists))

    @cached_property
    def _lists(self) -> list[list[Scope]]:
        """The items of each list that supposes something in the running text."""
        lists = {item.parent for fact, _ in self.suppositions if (item := item_of(fact.sentence.scope))}
        return [[scope for scope in self.context.paper.scopes if scope.parent is one] for one in lists]

    def particular(self, fact: Fact, home: Passage) -> set[Expr]:
        """The names that are introduced or bounded beside a fact, and so are not meant for all values."""
        stated = [mention for mention in home.mentions if mention.role is not Role.QUANTIFIER]
        stated = [mention for mention in stated if home.is_result or not is_any_step(mention)]
        if home.is_running_text:
            near = [one for one in stated if one.sentence.paragraph == fact.sentence.paragraph]
            stated = [one for one in stated if (one in near and not is_lasting(fact)) or introduced_by(one)]
        return {name for mention in stated for name in subjects(mention.expr) if name.is_plain}

    def defined_beside(self, home: Passage) -> set[Expr]:
        """The names with a definition before a passage ends. In a book, that is within its chapter."""
        part = division(home.scope)
        start = part.first if part.name == "chapter" else 0
        return {
            name
            for fact, _ in self.definitions
            if (name := fact.defined) and start <= fact.place < home.scope.end
        }

    def facts_for(self, passage: Passage, own: Sequence[Passage]) -> Iterator[tuple[Fact, Passage]]:
        """`own` are the passage, the proofs round it and their theorems."""
        served = self.context.served_by(passage)[-1:]
        anchors = [
            *served,
            passage.scope,
            *(user for theorem in served for user in self.users.get(theorem, [])[:1]),
        ]
        mentions = [mention for part in own if not part.is_running_text for mention in part.mentions]
        mentions = [
            mention
            for mention in mentions
            if not mention.sentence.says(_RECALLING) or mention.role is Role.DEFINITION
        ]
        fresh = [name for mention in mentions for name in introduced_by(mention)]
        supposed = [
            m.expr for m in mentions if m.expr and m.role is Role.SUPPOSITION and m.expr.head is Head.RANGED
        ]
        fresh += [
            name for expr in supposed for name in parts_of(expr) if name.head is Head.NAME and name.args
        ]
        fresh += [
            name for part in own if part.is_running_text for fact in part.facts if (name := fact.defined)
        ]
        shadowed = {name.text for name in fresh if not name.args or name.free}
        letters = {name.text for name in fresh if name.is_plain}
        shadowed |= {
            name.text
            for fact, _ in self.definitions
            if (name := fact.defined) and name.calls and name.letter in letters
        }
        yield from self._assumed(own, anchors[0])
        yield from self._defined(anchors, own, shadowed)
        cited = {scope for part in own for scope in self._cited_by(part)}
        for fact, home in reversed(self.suppositions):
            if home in own or any(
                name.text in shadowed for name in subjects(fact.expr) or fact.expr.args[:1]
            ):
                continue
            item = item_of(fact.sentence.scope)
            if item and any(item in items and not self.cited.isdisjoint(items) for items in self._lists):
                # Theorems pick theirs from this list.
                yield from [(fact, home)] if item in cited else []
                continue
            lasting = replace(fact, until=home.scope.end) if item and not fact.sentence.is_hedged else fact
            if any(self._reaches(lasting, home, at) for at in anchors[:2]):
                yield fact, home

    def _assumed(self, own: Sequence[Passage], anchor: Scope) -> Iterator[tuple[Fact, Passage]]:
        """An assumption stands unless theorems pick theirs by citing them."""
        cited = {scope for part in own for scope in self._cited_by(part)}
        says_all = any(re.search(r"\bassumptions\b(?!\W*§)", part.words) for part in own if part.is_result)
        for assumption in self.assumptions:
            scope = assumption.scope
            is_near = division(scope) is division(anchor) or division(anchor).name != "chapter"
            is_standing = scope.first < anchor.first and is_near and (says_all or scope not in self.cited)
            if scope in cited or is_standing:
                yield from (
                    (fact, assumption)
                    for fact in assumption.facts
                    if fact.role not in (*GOVERNING, Role.GOAL)
                )

    def _defined(
        self, anchors: list[Scope], own: Sequence[Passage], shadowed: set[str]
    ) -> Iterator[tuple[Fact, Passage]]:
        """For each symbol, the last definition that is in force."""
        earlier: dict[object, list[tuple[Fact, Passage]]] = {}
        for fact, home in self.definitions:
            name = fact.defined
            if (
                name
                and home not in own
                and name.text not in shadowed
                and fact.place < max(a.first for a in anchors)
            ):
                earlier.setdefault(key_of(name), []).append((fact, home))
        chosen = [found for versions in earlier.values() if (found := self._in_force(versions, anchors))]
        for fact, _ in sorted(chosen, key=lambda pair: -pair[0].place):
            versions = earlier[key_of(fact.defined or fact.expr)]
            yield from (pair for pair in versions if pair[0].sentence is fact.sentence)

    def _in_force(
        self, versions: list[tuple[Fact, Passage]], anchors: list[Scope]
    ) -> tuple[Fact, Passage] | None:
        """A symbol with rival definitions has only one that stands nearby."""
        for anchor in anchors:
            near = [
                pair
                for pair in versions
                if pair[0].place < anchor.first and division(pair[1].scope) is division(anchor)
            ]
            if near:
                fact, home = near[-1]
                is_kept = _is_firm(fact, home) or self._is_unique(fact) or self._reaches(fact, home, anchor)
                return near[-1] if is_kept else None
        fact, home = versions[-1]
        name = fact.defined
        assert name is not None
        if name.letter.startswith(r"\mathrm") or (self._is_unique(fact) and "^" in name.text):
            # A word or a marked letter is coined for one purpose.
            return versions[-1]
        is_only = bool(name.indices) or self.meanings[name.text] == 1
        is_agreed = all(
            other.expr.args == fact.expr.args or other.sentence is fact.sentence for other, _ in versions
        )
        is_kept = _is_firm(fact, home) or any(self._reaches(fact, home, anchor) for anchor in anchors)
        return versions[-1] if is_only and is_agreed and is_kept else None

    def _is_unique(self, fact: Fact) -> bool:
        """Whether the paper gives its symbol this meaning and no other, and not as a choice among values."""
        name = fact.defined
        is_single = name is not None and self.meanings[name.text] == 1 and not self.introductions[name.text]
        return is_single and not fact.sentence.says(_CHOOSING)

    def _reaches(self, fact: Fact, home: Passage, anchor: Scope) -> bool:
        """Whether what a section supposes in passing still holds at a theorem or a proof."""
        if fact.place > anchor.first or fact.until < min(anchor.first, home.scope.end):
            return False
        is_setting = any(
            _SETTING.search(outer.title) for outer in home.scope.outwards() if outer.kind is Kind.SECTION
        )
        is_article = division(home.scope) in self.opening or division(home.scope) is division(anchor)
        if is_lasting(fact) or (is_setting and is_article and not fact.sentence.says(_CHOOSING)):
            return fact.mention.cue in (Cue.SUPPOSE, Cue.LET, Cue.WHERE, Cue.DEFINE, Cue.NONE, Cue.THEN)
        if not home.scope.first <= anchor.first < home.scope.end:
            return False
        paragraphs = self.context.paper.items[anchor.first].paragraph - fact.sentence.paragraph
        return fact.sentence.says(r"\bwe (?:\w+ )?(?:assume|suppose)\b") or paragraphs <= _PARAGRAPHS_REACHED


def _is_firm(fact: Fact, home: Passage) -> bool:
    """Whether it is a definition to keep, and not a choice for the moment."""
    if not home.is_running_text or (is_naming(fact) and fact.mention.cue is not Cue.LET):
        return True
    is_chosen = fact.sentence.says(_CHOOSING) and fact.expr.text not in (":=", "=:")
    return (is_naming(fact) or fact.mention.is_displayed) and not is_chosen
