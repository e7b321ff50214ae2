"""What the links of one passage share: its theorem, what it inherits, and what it may cite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact
from evoproof.latex.context.generality import (
    arbitrary_names,
    fixed_names,
    is_any_step,
    parameters,
    placeholders,
    quantified,
    running_indices,
)
from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.reasons import is_reason
from evoproof.latex.context.results import (
    cited_scope,
    conclusions,
    first_statement,
    hypotheses,
    is_equivalence,
    resting_on,
    result_of,
)
from evoproof.latex.context.sentences import GOVERNING, Mention, Role
from evoproof.latex.context.standing import Standing, is_lasting
from evoproof.latex.context.subjects import subjects
from evoproof.latex.document.model import Display, Kind, Link, Scope
from evoproof.latex.expressions.model import (
    NOTHING,
    Expr,
    Head,
    conjuncts,
    for_all,
    implies,
    parts_of,
    relation,
)


@dataclass(frozen=True)
class Premise:
    """`fact` holds where its `guards` do, for all values of the `general` names."""

    fact: Fact
    home: Passage
    guards: tuple[Expr, ...] = ()
    general: frozenset[Expr] = frozenset()

    @property
    def names(self) -> frozenset[Expr]:
        return self.fact.expr.free.union(*(guard.free for guard in self.guards))


class Surroundings:
    """What all the links of one passage share."""

    def __init__(self, context: Context, standing: Standing, passage: Passage) -> None:
        self.context, self.standing, self.passage = context, standing, passage
        self.theorems = context.statements_for(passage)
        outer = [
            context.passages.get(scope)
            for scope in passage.scope.outwards()
            if scope.kind is Kind.PROOF or scope.serves
        ]
        self.proofs = list(dict.fromkeys([passage, *filter(None, outer)]))
        self.own = [*self.proofs, *self.theorems]
        self.fixed = fixed_names(self.own)
        self.claimed = {sides_of(fact.expr) for theorem in self.theorems for fact in conclusions(theorem)}

    @cached_property
    def barred(self) -> set[Scope]:
        """The results that it may serve, and those that rest on them."""
        aims = [cited_scope(self.context, label) for label in self._aims]
        served = [result for scope in aims if scope and (result := result_of(self.context, scope))]
        return resting_on(self.context, [*self.context.served_by(self.passage), *served])

    @cached_property
    def _aims(self) -> set[str]:
        """The labels of what the text sets out to prove."""
        sentences = [sentence for proof in self.proofs for sentence in proof.sentences]
        derived = [display for scope in self.passage.scope.outwards() for display in scope.derives]
        aims = {label for sentence in sentences for label in sentence.aims}
        return aims.union(*(display.labels for display in derived))

    @cached_property
    def _derived(self) -> set[Expr]:
        """The sides of its own links."""
        return {side for fact in self.passage.facts if fact.link for side in sides_of(fact.expr)}

    @cached_property
    def _proved_elsewhere(self) -> set[Scope]:
        return {scope.serves for scope in self.context.paper.scopes if scope.serves}

    @cached_property
    def inherited(self) -> list[Premise]:
        """From outside the passage and its theorem."""
        found = []
        for fact, home in self.standing.facts_for(self.passage, self.own):
            general = parameters(fact) | quantified(fact)
            if fact.role is not Role.DEFINITION:
                general |= running_indices(fact, [], self.standing.particular(fact, home))
                general |= self._points(fact, home)
                general |= {one.expr for one in fact.sentence.mentions if one.expr and is_any_step(one)}
            found.append(_premise(fact, home, general))
        return [premise for premise in found if premise]

    def _points(self, fact: Fact, home: Passage) -> set[Expr]:
        """The arguments in a supposition that can only stand for all points."""
        in_use = set() if home.is_assumption or is_lasting(fact) else self._in_derivation
        return (
            placeholders(fact)
            - self.standing.particular(fact, home)
            - self.standing.defined_beside(home)
            - in_use
        )

    @cached_property
    def _in_derivation(self) -> set[Expr]:
        claimed = [fact.expr for theorem in self.theorems for fact in conclusions(theorem)]
        exprs = [*claimed, *(expr for proof in self.proofs for expr in proof.exprs)]
        return {name for expr in exprs for name in expr.free}

    def stated(self, fact: Fact, home: Passage, active: Sequence[Mention]) -> Premise | None:
        """A fact of the passage or of its theorem. `active` are the conditions of the link."""
        general = parameters(fact) | quantified(fact)
        ranges: list[Expr] = []
        if fact.role is Role.ASSERTION:
            running = running_indices(fact, self.own, self.fixed) - general
            ranges = [other.expr for other in self._ranges if other.expr.free & running]
            for name, within in (
                _ranges_in_its_sentence(fact, running).items() if is_reason(fact.mention) else ()
            ):
                if len(within) == 1:
                    ranges += within
                else:
                    running.remove(name)
            general |= running
        elif home in self.theorems and fact.role is Role.SUPPOSITION:
            general |= running_indices(fact, [], self.standing.particular(fact, home)) | self._points(
                fact, home
            )
        return _premise(fact, home, general, ranges, () if general else active)

    @cached_property
    def _ranges(self) -> list[Fact]:
        return [
            fact for theorem in self.theorems for fact in hypotheses(theorem) if fact.role is Role.QUANTIFIER
        ]

    def cited(self, label: str, link: Link, *, is_asked_for: bool = False) -> Iterator[Premise | None]:
        target = self.context.paper.labels.get(label)
        if target is None or label in self._aims:
            return
        scope = target.scope if isinstance(target, Display) else target
        home = self.context.passage_of(scope)
        if home is None or home in self.own or result_of(self.context, scope) in self.barred:
            return
        if isinstance(target, Display):
            facts = _labelled(home, target, label)
            if target.index > link.display.index and not (home.is_result or home.is_assumption):
                facts = [fact for fact in facts if fact.role is Role.DEFINITION]
        elif target.kind in (Kind.THEOREM, Kind.ALGORITHM, Kind.ITEM):
            facts = [fact for fact in home.facts if target.holds(fact.mention.item)]
        else:
            return
        # A derivation that names no theorem may be the proof of this one.
        is_unproved = home.is_result and first_statement(home.scope) not in self._proved_elsewhere
        if is_unproved and not self.theorems and not is_asked_for:
            if self.passage.scope.kind is Kind.PROOF or home.scope.first > link.display.index:
                return
            facts = [fact for fact in facts if sides_of(fact.expr).isdisjoint(self._derived)]
        yield from self._borrowed(home, facts)

    def _borrowed(self, home: Passage, facts: list[Fact]) -> Iterator[Premise | None]:
        """Facts of another passage, each under the hypotheses that it has there."""
        theorems = [home] if home.is_result else self.context.statements_for(home)
        supposed = [fact for theorem in theorems for fact in hypotheses(theorem)]
        claimed = conclusions(home) if home.is_result else facts
        if home.is_result and is_equivalence(home):
            return
        for fact in facts:
            if fact.role in (*GOVERNING, Role.GOAL) or sides_of(fact.expr) in self.claimed:
                continue
            if fact.role is Role.DEFINITION and not (home.is_result and fact in claimed):
                yield _premise(fact, home, parameters(fact) | quantified(fact))
                continue
            is_supposed = fact.role is Role.SUPPOSITION and home.scope.kind is Kind.PROOF
            if fact not in claimed or is_supposed or self._is_unusable(fact, home):
                continue
            local = [
                other for other in home.facts if other.role is Role.SUPPOSITION and other.rank < fact.rank
            ]
            local = [other for other in local if home.scope.kind is Kind.PROOF and other.until > fact.place]
            general = quantified(fact) | running_indices(
                fact, [home, *theorems], fixed_names([home, *theorems])
            )
            if home.is_result:
                general |= arbitrary_names(home) | self._points(fact, home)
            needed = [other for other in (*supposed, *local) if other.mention not in fact.mention.governors]
            guards = [_closed(other) for other in needed if not other.defined or other.defined in general]
            wordy = [other for governor in fact.mention.governors for other in home.facts_at(governor)]
            guards += [other.expr for other in wordy if not other.mention.is_statement]
            yield _premise(fact, home, general, guards)

    def _is_unusable(self, fact: Fact, home: Passage) -> bool:
        """Whether it has a condition that was not read, or speaks of a thing whose name is taken here."""
        conditions = [other for other in fact.mention.governors if other.role is Role.CONDITION]
        is_read = conditions and all(home.facts_at(other) for other in conditions) and home.is_result
        existing = {
            name for other in home.mentions if other.cue is Cue.EXISTS for name in subjects(other.expr)
        }
        return (fact.sentence.is_hedged and not is_read) or not existing.isdisjoint(
            fact.expr.free & self.fixed
        )


def _ranges_in_its_sentence(fact: Fact, indices: set[Expr]) -> dict[Expr, set[Expr]]:
    """A reason given for the terms of a sum speaks only of those that the sum runs through."""
    found: dict[Expr, set[Expr]] = {}
    displayed = [other.expr for other in fact.sentence.mentions if other.expr and other.is_displayed]
    for binder in (part for expr in displayed for part in parts_of(expr)):
        for name in indices.intersection(binder.bound):
            if binder.head is Head.RANGED:
                within = relation(name, r"\in", Expr(Head.INTEGERS, binder.args[1:]))
                found.setdefault(name, set()).add(within)
            elif binder.head is Head.OVER and binder.args[1] is not NOTHING:
                found.setdefault(name, set()).add(binder.args[1])
    return found


def _closed(fact: Fact) -> Expr:
    conditions = [
        governor.expr for governor in fact.mention.governors if governor.expr and governor.is_statement
    ]
    return for_all(quantified(fact) | parameters(fact), implies(conditions, fact.expr))


def _labelled(home: Passage, display: Display, label: str) -> list[Fact]:
    """The chain whose row carries the label, or else the whole display."""
    facts = [fact for fact in home.facts if fact.mention.item is display]
    chains = {fact.mention for fact in facts if fact.link and label in fact.link.labels}
    return [fact for fact in facts if fact.mention in chains] or facts


def sides_of(expr: Expr) -> frozenset[Expr]:
    return frozenset(expr.args) if expr.head is Head.RELATION else frozenset([expr])


def _premise(
    fact: Fact, home: Passage, general: set[Expr], guards: Iterable[Expr] = (), active: Sequence[Mention] = ()
) -> Premise | None:
    governors = [governor for governor in fact.mention.governors if governor not in active]
    if fact.expr.text == r"\to":
        return None
    if fact.mention.is_doubtful or any(
        governor.is_doubtful or governor.expr is None for governor in governors
    ):
        return None
    if fact.role is not Role.ASSERTION:
        governors = [
            g
            for g in governors
            if g.role is not Role.QUANTIFIER or not fact.expr.free.isdisjoint(subjects(g.expr))
        ]
    if fact.role is Role.DEFINITION and fact.defined and home.definitions[fact.defined.text] == 1:
        # A symbol with just one definition has no meaning outside that one's range.
        governors = [governor for governor in governors if governor.role is not Role.QUANTIFIER]
    conditions = [
        part
        for governor in governors
        if governor.expr and governor.is_statement
        for part in conjuncts(governor.expr)
    ]
    all_guards = tuple(guard for guard in dict.fromkeys([*conditions, *guards]) if guard.text != r"\to")
    mentioned = fact.expr.free.union(*(guard.free for guard in all_guards))
    return Premise(fact, home, all_guards, frozenset(general & mentioned))
