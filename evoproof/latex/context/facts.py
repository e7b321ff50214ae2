"""The statements of one theorem, proof or section, each with the stretch in which it may be used."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.phrases import Description, described_formulas
from evoproof.latex.context.sentences import GOVERNING, Mention, Role, Sentence
from evoproof.latex.context.subjects import defined_by, subjects
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import Expr, Head, conjuncts
from evoproof.latex.tex.places import Span

_TURN = (
    r"^\W*(?:conversely|otherwise|for the (?:converse|other|second|reverse|opposite))\b"
    r"|\b(?:other|second|last) case\b|\binducti\w+ step\b"
    r"|^\W*(?:now|next|finally|on the other hand|similarly|if instead)\b.*\b(?:suppose|assume|case|instead)\b"
    r"|\b(?:suppose|assume) (?:now|next|instead)\b|^\W*(?:part |case )?\(?(?:[ivx]+|[b-h]|[2-9])\)"
)
_ABSURD = r"\b(?:a contradiction|contradict(?:s|ing)|absurd)\b"
_LIKELY = r"with (?:high |overwhelming )?probability|w\.p\.|w\.h\.p|on (?:the|this|that) event|almost every"


@dataclass(eq=False)
class Fact:
    """It may be used up to the item `until`. A link's fact is that one relation."""

    expr: Expr
    mention: Mention
    role: Role
    until: int
    link: Link | None = None
    rank: int = field(default=0, repr=False)  # its place among the facts of its passage

    @property
    def sentence(self) -> Sentence:
        return self.mention.sentence

    @property
    def place(self) -> int:
        return self.mention.item.index

    @property
    def span(self) -> Span:
        return self.link.span if self.link else self.mention.item.span

    @property
    def defined(self) -> Expr | None:
        return defined_by(self.expr) if self.role is Role.DEFINITION else None

    @property
    def is_pathwise(self) -> bool:
        """Whether it may hold on an event only, and so says nothing of means and probabilities."""
        is_case = self.role is Role.CONDITION or self.mention.cue is Cue.CASE
        return is_case or self.sentence.says(_LIKELY)


def facts_of(
    sentence: Sentence, described: list[Description], links: dict[Mention, list[tuple[Link, Expr]]], end: int
) -> Iterator[Fact]:
    """`end` is where the sentence ends."""
    until = end if sentence.is_hedged else sentence.scope.end
    for mention in sentence.mentions:
        own_until = end if mention.role in GOVERNING else until
        if mention in links:
            for link, expr in links[mention]:
                is_derived = mention.role is Role.DEFINITION and link.place > 0 and link.relation.sign != "=:"
                role = Role.DEFINITION if link.relation.sign in (":=", "=:") else mention.role
                yield Fact(expr, mention, Role.ASSERTION if is_derived else role, own_until, link)
        elif mention.expr is not None and mention.is_statement:
            for place, part in enumerate(conjuncts(mention.expr)):
                is_derived = mention.role is Role.DEFINITION and place > 0 and part.head is Head.RELATION
                yield Fact(part, mention, Role.ASSERTION if is_derived else mention.role, own_until)
        for description in described:
            if description.mention is mention:
                role = Role.SUPPOSITION if mention.role is Role.DEFINITION else mention.role
                yield from (Fact(expr, mention, role, own_until) for expr in described_formulas(description))


def introduced_by(mention: Mention) -> list[Expr]:
    """The names to which a mention gives a new meaning."""
    if mention.expr is None:
        return []
    if mention.role is Role.DEFINITION:
        name = defined_by(mention.expr)
        return [name] if name else []
    is_fresh = mention.cue in (Cue.LET, Cue.EXISTS, Cue.DEFINE) and re.search(
        r"(?:\b(?:let|fix|choose|pick|exists?|some|define|denote by|and)|,)\s(?:[\w-]+\s){0,3}$", mention.lead
    )
    return subjects(mention.expr) if is_fresh and mention.role is Role.SUPPOSITION else []


def key_of(name: Expr) -> tuple[str, tuple[Expr, ...]]:
    """`x_0` and `x_{k+1}` are defined apart."""
    return name.text, tuple(arg for arg in name.args if not arg.free)


def is_naming(fact: Fact) -> bool:
    """Whether it coins a name, and makes no choice: "Let e = x - y be the error"."""
    mention = fact.mention
    is_described = mention.cue is Cue.LET and re.match(r"\s*(?:be|denote) the\b", mention.trail) is not None
    return is_described or mention.cue is Cue.DEFINE or fact.expr.text in (":=", "=:")


def close_scopes(sentences: list[Sentence], facts: list[Fact], first_use: Mapping[str, Sentence]) -> None:
    """End each supposition, and what was derived under it, where the text moves on from it."""
    by_sentence: dict[Sentence, list[Fact]] = {}
    for fact in facts:
        by_sentence.setdefault(fact.sentence, []).append(fact)
    alive: list[Fact] = []
    introduced: dict[tuple[str, tuple[Expr, ...]], int] = {}
    branch: Sentence | None = None

    # A new symbol with just one definition has no other meaning in another case.
    defined = Counter(name.text for fact in facts if (name := defined_by(fact.expr)))
    coined = [
        fact
        for fact in facts
        if (name := fact.defined) and is_naming(fact)
        if defined[name.text] == 1 and first_use.get(name.text) is fact.sentence
    ]

    def end(since: int, now: int, symbol: str | None = None) -> None:
        for fact in alive:
            is_ended = symbol in fact.expr.symbols if symbol else fact not in coined
            if fact.sentence.first >= since and is_ended:
                fact.until = min(fact.until, now)
        alive[:] = [fact for fact in alive if fact.until > now]

    for place, sentence in enumerate(sentences):
        is_after_absurd = (
            place > 0 and sentences[place - 1].says(_ABSURD) and sentences[place - 1] is not branch
        )
        if branch and (sentence.says(_TURN) or is_after_absurd or _is_alternative(sentence, branch)):
            end(branch.first, sentence.first)
            branch = None
        for mention in sentence.mentions:
            for name in introduced_by(mention):
                since = introduced.get(key_of(name))
                if since is not None and since != sentence.first:
                    end(since, sentence.first, name.text)
                introduced[key_of(name)] = sentence.first
        if opens_branch(sentence):
            branch = sentence
        alive += by_sentence.get(sentence, [])


def opens_branch(sentence: Sentence) -> bool:
    return sentence.says(
        r"\b(?:suppose|assume)\b|^\W*(?:\w+\W+){0,2}(?:if|when)\b|\b(?:the|first|base) case\b"
    )


def _branch_symbols(sentence: Sentence) -> set[str]:
    supposed = [m for m in sentence.mentions if m.role in (Role.CONDITION, Role.SUPPOSITION) and m.expr]
    return {symbol for mention in supposed if mention.expr for symbol in mention.expr.symbols}


def _is_alternative(sentence: Sentence, branch: Sentence) -> bool:
    """Whether it supposes something else of the same names."""
    if not opens_branch(sentence):
        return False
    own, earlier = _branch_symbols(sentence), _branch_symbols(branch)
    return own <= earlier or earlier <= own
