"""A paper as passages: the own text of each theorem, proof, algorithm and section."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from evoproof.latex.context.braces import named_parts
from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact, close_scopes, facts_of
from evoproof.latex.context.phrases import Declaration, Description, declarations, descriptions
from evoproof.latex.context.roles import assign_roles
from evoproof.latex.context.sentences import GOVERNING, Mention, Role, Sentence, owner_of, sentences_of
from evoproof.latex.context.subjects import defined_by
from evoproof.latex.document.model import Display, Kind, Link, Paper, Scope
from evoproof.latex.expressions.habits import EULER, Habits, Use, use_of
from evoproof.latex.expressions.model import Expr, Head, Unreadable, joined, parts_of
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.expressions.relations import objective, read_set
from evoproof.latex.formula.tree import Chain, Number, Scripts

_WORDS = {
    "harmonic": r"\bharmonic (?:number|sum|series)",
    "gamma function": r"\bgamma function",
    "base 2": r"log\w*\b[^.]{0,60}(?:\bbinary\b|base[- ](?:2|two))|(?:binary|base[- ](?:2|two)) log",
    "other base": r"\bbits\b|log\w*\b[^.]{0,60}\bbase\b",
    "base e": r"\bnatural log|log\w* (?:is|are) natural",
    "other norm": r"\b(?:any|arbitrary|a|some|general|dual|given) norm\b|\b(?:banach|normed) space",
    "integer part": r"\b(?:integer|integral|fractional) part|\bequivalence class",
    "composition": r"\bcompos(?:ition|ed|ing)\b|\biterates? of\b|\biterated\b|\bself-map",
    "convolution": r"\bconvol",
    "congruence": r"\bcongruen|\bmod(?:ulo)?\b|\bequivalence (?:relation|class)|\bisomorph",
    "constraints": r"\bconstrain|\bproject(?:ion|ed)|\bproximal|\bfeasible|\bsubgradient",
    "convexity": r"(?<!non-)(?<!non )\bconvex,? (?:\w+ )?(?:(?:sub)?set|body|domain|region|compact|closed)"
    r"|\b(?:closed|compact|bounded),? (?:and )?convex",
    "other subgradients": r"\b(?:clarke|fr\S+chet|limiting) sub|\b(?:weakly|quasi|non)[- ]?convex",
    "projections": r"\bproject(?:ion|ed)",
    "matrices": r"\bmatri(?:x|ces)\b",
    "pseudo-inverse": r"\bpseudo-? ?inverse|\bpenrose",
    "basis": r"\b(?:standard|canonical|coordinate|unit) (?:basis|vector)",
    "signed measure": r"\b(?:signed|complex)[- ](?:\w+ )?measure|\bstieltjes|\bbounded variation",
    "complex": r"\bcomplex\b",
    "entropy": r"\bentrop(?:y|ies)|\bmutual information",
    "signed entropy": r"\bdifferential entrop|\bquantum|\bvon neumann",
    "cross entropy": r"\bcross[- ]entrop",
    "vectors": r"\bvectors?\b",
    "generic constants": r"(?:from|between) (?:line|place|one line|one occurrence) to",
}
_UPDATE = (
    r"\b(?:updates?|iterat\w+|algorithm|method|recurs\w+|recurrence|scheme|dynamics|rule"
    r"|sequences?|descent|repeat)\b"
)
_SUPPOSING = re.compile(".*(?:assum|hypothes|condition|axiom|setting)")
_DEFINING = re.compile("def|notation|convention")
_INFORMAL = re.compile("rem|exam|exer|note|problem|question|solution")


def range_ends(exprs: Iterable[Expr]) -> set[Expr]:
    parts = (part for expr in exprs for part in parts_of(expr))
    return {part.args[-1] for part in parts if part.head in (Head.RANGED, Head.INTEGERS)}


@dataclass(eq=False)
class LinkReading:
    """A link as an expression, or the reason why it is none."""

    mention: Mention
    expr: Expr | None
    doubts: list[str]
    reason: str = ""


@dataclass(eq=False)
class Passage:
    scope: Scope
    sentences: list[Sentence]
    habits: Habits
    facts: list[Fact] = field(default_factory=list)
    described: list[Description] = field(default_factory=list)
    declared: list[Declaration] = field(default_factory=list)
    exprs: list[Expr] = field(default_factory=list)

    def _is_named(self, pattern: re.Pattern[str]) -> bool:
        return self.scope.kind is Kind.THEOREM and pattern.match(self.scope.name.lower()) is not None

    @property
    def is_assumption(self) -> bool:
        return self._is_named(_SUPPOSING)

    @property
    def is_definition(self) -> bool:
        return self._is_named(_DEFINING)

    @property
    def is_result(self) -> bool:
        is_other = self.is_assumption or self.is_definition or self._is_named(_INFORMAL)
        return self.scope.kind is Kind.THEOREM and not is_other

    @property
    def is_running_text(self) -> bool:
        return self.scope.kind in (Kind.SECTION, Kind.PAPER) and self.scope.serves is None

    @property
    def is_figure(self) -> bool:
        return self.scope.kind is Kind.ASIDE and self.scope.name.startswith("figure")

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for sentence in self.sentences for mention in sentence.mentions]

    @cached_property
    def references(self) -> list[str]:
        return [label for sentence in self.sentences for label in (*sentence.references, *sentence.remarked)]

    @cached_property
    def definitions(self) -> Counter[str]:
        """How many rules each symbol has. A value at one place is a rival of a rule for `f(x)` or `x_k`."""
        rules = [name for fact in self.facts if (name := fact.defined) and name.free]
        unshifted = {name.text for name in rules if all(arg.is_plain for arg in name.args)}
        values = [name for fact in self.facts if (name := defined_by(fact.expr)) and name.text in unshifted]
        single = [name for name in values if not all(arg.free for arg in name.args)]
        return Counter(name.text for name in (*rules, *single))

    @cached_property
    def range_ends(self) -> set[Expr]:
        return range_ends(self.exprs)

    def facts_at(self, mention: Mention) -> list[Fact]:
        return [fact for fact in self.facts if fact.mention is mention]

    @cached_property
    def words(self) -> str:
        return ". ".join(sentence.words for sentence in self.sentences)


class Context:
    """`chosen` holds the readings that the user gave, for the scopes that they hold in."""

    def __init__(self, paper: Paper, chosen: Mapping[Scope, Mapping[Use, str]] | None = None) -> None:
        self.paper = paper
        self.habits = Habits()
        self.passages = {
            scope: Passage(scope, sentences, Habits(self.habits)) for scope, sentences in sentences_of(paper)
        }
        self.links: dict[Link, LinkReading] = {}
        self.first_use: dict[str, Sentence] = {}
        for passage in self.passages.values():
            self._study(passage)
        for passage in self.passages.values():
            for theorem in self.statements_for(passage):
                passage.habits.add(theorem.habits)
            for scope in self.scopes_round(passage)[::-1]:
                passage.habits.chosen.update((chosen or {}).get(scope, {}))
            self._read(passage)

    def passage_of(self, scope: Scope) -> Passage | None:
        return self.passages.get(owner_of(scope))

    def served_by(self, passage: Passage) -> list[Scope]:
        """The theorems that it helps to prove, innermost first."""
        return [scope.serves for scope in passage.scope.outwards() if scope.serves is not None]

    def statements_for(self, passage: Passage) -> list[Passage]:
        """Each served theorem, as it was last stated before the passage."""
        found = []
        for theorem in self.served_by(passage):
            versions = [theorem, *self._restatements.get(theorem, [])]
            stated = [self.passages[s] for s in versions if s in self.passages and self.passages[s].sentences]
            earlier = [version for version in stated if version.scope.first <= passage.scope.first]
            found += earlier[-1:] or stated[:1]
        return found

    def scopes_round(self, passage: Passage) -> list[Scope]:
        served = [scope for theorem in self.served_by(passage) for scope in theorem.outwards()]
        return list(dict.fromkeys([passage.scope, *served[:1], *passage.scope.outwards(), *served]))

    @cached_property
    def _restatements(self) -> dict[Scope, list[Scope]]:
        found: dict[Scope, list[Scope]] = {}
        for scope in self.paper.scopes:
            if scope.restates is not None:
                found.setdefault(scope.restates, []).append(scope)
        return found

    def _study(self, passage: Passage) -> None:
        habits = passage.habits
        habits.study(mention.clause.body for mention in passage.mentions)
        habits.words.update(name for name, pattern in _WORDS.items() if re.search(pattern, passage.words))
        for mention in passage.mentions:
            if mention.clause.body == EULER and not re.search(r"base|euler", mention.lead + mention.trail):
                habits.names.add(EULER)
            body = mention.clause.body
            is_iterate = re.match(
                r" (?:is|be|denotes?) [^,]{0,30}\b(?:iterate|at (?:time|step|iteration))", mention.trail
            )
            if is_iterate and isinstance(body, Scripts) and body.sup and (use := use_of(body)):
                habits.iterates.add(use)
            is_base = mention.sentence.says(r"\bbase\b") and mention.sentence.says(r"\blog")
            if is_base and mention.clause.body in (EULER, Number("2")):
                habits.words.add("base e" if mention.clause.body == EULER else "base 2")
        self.habits.add(habits)

    def _read(self, passage: Passage) -> None:
        links: dict[Mention, list[tuple[Link, Expr]]] = {}
        for mention in passage.mentions:
            if isinstance(mention.item, Display) and any(
                link.clause is mention.clause for link in mention.item.links
            ):
                links[mention] = self._read_links(passage, mention, mention.item)
                if links[mention]:
                    mention.expr = joined(Head.AND, (expr for _, expr in links[mention]))
            else:
                mention.expr = _expression(passage.habits, mention)
        passage.exprs = [mention.expr for mention in passage.mentions if mention.expr is not None]
        assign_roles(passage.sentences, Cue.SUPPOSE if passage.is_assumption else Cue.NONE)
        self._find_definitions(passage)
        for sentence in passage.sentences:
            described = list(descriptions(sentence))
            passage.described += described
            passage.declared += declarations(sentence, described)
            end = sentence.mentions[-1].item.index + 1 if sentence.mentions else sentence.first
            passage.facts += facts_of(sentence, described, links, end)
        self._name_parts(passage)
        for rank, fact in enumerate(passage.facts):
            fact.rank = rank
        if passage.scope.kind is not Kind.ALGORITHM:
            close_scopes(passage.sentences, passage.facts, self.first_use)

    def _name_parts(self, passage: Passage) -> None:
        """A name under a brace holds from its display on, until another brace takes it."""
        last = {fact.mention.item: fact for fact in passage.facts if fact.link}
        for display, fact in last.items():
            in_use = {text for text, sentence in self.first_use.items() if sentence.first <= display.index}
            for definition in named_parts(display.tokens, passage.habits, in_use):
                name = definition.args[0]
                for earlier in passage.facts[:]:
                    if earlier.place < display.index and name in parts_of(earlier.expr):
                        earlier.until = min(earlier.until, display.index)
                        if earlier.sentence is fact.sentence:
                            passage.facts.remove(earlier)
                named = Fact(definition, fact.mention, Role.DEFINITION, fact.until)
                passage.facts.insert(passage.facts.index(fact) + 1, named)
                passage.exprs.append(definition)

    def _read_links(self, passage: Passage, mention: Mention, display: Display) -> list[tuple[Link, Expr]]:
        read = []
        for link in display.links:
            if link.clause is not mention.clause:
                continue
            reader = Reader(passage.habits)
            try:
                expr = reader.link(link.left, link.relation, link.right, mention.clause.body)
            except (Unreadable, RecursionError) as error:
                reason = str(error) if isinstance(error, Unreadable) else "it is nested too deeply"
                self.links[link] = LinkReading(mention, None, [], reason)
                continue
            self.links[link] = LinkReading(mention, expr, reader.doubts)
            read.append((link, expr))
        return read

    def _find_definitions(self, passage: Passage) -> None:
        """Equations that define without saying so: an update rule, or the first use of a symbol."""
        is_box = passage.scope.kind is Kind.ALGORITHM
        names = [defined_by(expr) for expr in passage.exprs]
        assigned = Counter(name for name in names if name)
        for mention in passage.mentions:
            if mention.expr is None or not mention.is_statement:
                continue
            name = defined_by(mention.expr)
            if name and mention.role not in (*GOVERNING, Role.GOAL) and not passage.is_result:
                is_stated = mention.role is Role.ASSERTION and mention.cue is Cue.NONE
                is_recalled = (
                    passage.is_running_text or passage.is_figure or mention.sentence.says(r"\brecall")
                )
                is_step = name.indices and mention.sentence.says(_UPDATE) and is_recalled
                is_new = name.text not in self.first_use and not name.text.startswith("\\nabla")
                if (
                    is_box
                    or (passage.is_definition and mention.cue is not Cue.SUPPOSE)
                    or (is_stated and is_new)
                ) or (is_step and len(mention.expr.args) == 2 and mention.expr.head is Head.RELATION):
                    mention.role = Role.DEFINITION
            if is_box and name:
                is_updated = any(part == name for part in list(parts_of(mention.expr))[2:])
                mention.is_doubtful |= assigned[name] > 1 or is_updated or _is_in_branch(passage, mention)
            for text in mention.expr.symbols:
                self.first_use.setdefault(text, mention.sentence)


def _is_in_branch(box: Passage, mention: Mention) -> bool:
    earlier = " ".join(sentence.words for sentence in box.sentences[: mention.sentence.number + 1])
    return len(re.findall(r"\bif\b", earlier)) > 2 * len(re.findall(r"\bend ?if\b", earlier))


def _expression(habits: Habits, mention: Mention) -> Expr | None:
    reader, body = Reader(habits), mention.clause.body
    try:
        if isinstance(body, Chain) and [mark.sign for mark in body.relations] == [r"\to"]:
            return Expr(Head.RELATION, tuple(read_set(reader, side) for side in body.sides), r"\to")
        return objective(reader.statement(body))
    except (Unreadable, RecursionError):
        return None
