"""Tie proofs to their theorems, restatements to first statements, and displays to those before them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

from evoproof.latex.document.headings import RESULTS, name_in
from evoproof.latex.document.model import Display, Item, Kind, Maths, Paper, Prose, Reference, Scope
from evoproof.latex.tex.tokens import is_blank

NOT_PROVED = frozenset({"definition", "remark", "example", "assumption", "notation", "condition", "note"})
_NUMBERED = re.compile(r"\b([A-Za-z]+)\.? ?\(?((?:[A-Z]\.?)?\d+(?:\.\d+)*)")
_SAYS_RESTATED = re.compile(r"restat|repeat|recall|revisit|formal|full|precise|detailed|again", re.IGNORECASE)
_PROOF_OF = re.compile(r"\W*(?:\w+ ){0,3}(?:proofs?|derivations?)\b", re.IGNORECASE)
_LEADS_UP = re.compile(
    r"\b(?:prove|proving|proof of|establish)\s(?:[\w,]+\s){0,4}?"
    r"\(?(?:<(?P<cited>\d)>|(?P<typed>[A-Z][a-z]+ [A-Z]?[\d.]*\d))[^.<]{0,80}[.:]?\s*$"
)
_LEAST_RESTATED = 40  # characters; shorter statements may coincide


class Linker:
    """`cited` has the labels in each scope's title."""

    def __init__(self, paper: Paper, cited: Mapping[Scope, tuple[str, ...]]) -> None:
        self.paper = paper
        self.cited = cited
        self.theorems = [scope for scope in paper.scopes if scope.kind is Kind.THEOREM]
        self.proved: set[Scope | None] = set()
        self.numbered = {(scope.name, scope.number): scope for scope in reversed(self.theorems)}

    def _named(self, words: str, labels: Iterable[str]) -> Scope | None:
        """The theorem that these references or a typed number point to."""
        for label in labels:
            target = self.paper.labels.get(label)
            scope = target.scope if isinstance(target, Display) else target
            if scope and (theorem := scope.within(Kind.THEOREM)):
                return theorem
        for name, number in _NUMBERED.findall(words):
            if "[cite]" not in words and (theorem := self.numbered.get((name_in(name) or "", number))):
                return theorem
        return None

    def find_restatements(self, typed: Collection[Scope]) -> None:
        """The numbers of those in `typed` were written by hand."""
        statements: dict[str, Scope] = {}
        for theorem in self.theorems:
            first = theorem.restates or self._restated_by_title(theorem)
            if theorem in typed and theorem.number:
                first = first or self.numbered[theorem.name, theorem.number]
            wording = self._wording(theorem)
            if len(wording) >= _LEAST_RESTATED:
                first = first or statements.setdefault(wording, theorem)
            if first and first is not theorem and first.restates is not theorem:
                theorem.restates = first.restates or first

    def _restated_by_title(self, theorem: Scope) -> Scope | None:
        named = self._named(theorem.title, self.cited.get(theorem, ()))
        is_bare = len(re.findall(r"[A-Za-z]{2,}", theorem.title)) <= 1
        return named if is_bare or _SAYS_RESTATED.search(theorem.title) else None

    def _wording(self, theorem: Scope) -> str:
        items = self.paper.items[theorem.first : theorem.end]
        if theorem.title and items:
            items = [item for item in items if item.paragraph != items[0].paragraph]
        return "".join(map(_spelled, items)).replace(" ", "")

    def find_what_proofs_serve(self) -> None:
        waiting: list[Scope] = []  # statements so far; the latest is the likeliest
        for scope in self.paper.scopes:
            if scope.kind is Kind.THEOREM:
                waiting.append(scope)
            elif scope.kind is Kind.PROOF:
                scope.derives = self._displays_in_title(scope)
                theorem = self._served(scope, waiting)
                scope.serves = (theorem.restates or theorem) if theorem else None
                self.proved.add(scope.serves)
            elif scope.kind is Kind.SECTION and _PROOF_OF.match(scope.title):
                scope.derives = self._displays_in_title(scope)
                theorem = self._named(scope.title, self.cited.get(scope, ()))
                scope.serves = (theorem.restates or theorem) if theorem else None

    def _served(self, proof: Scope, earlier: list[Scope]) -> Scope | None:
        """None where it is not clear: a proof under the wrong hypotheses would confirm false steps."""
        nearest = self._nearest(proof, earlier)
        is_adjacent = nearest is not None and nearest.end == proof.first
        kind = name_in(proof.title)
        theorem = self._announced(proof)
        is_miscounted = (theorem is None or theorem in self.proved) and not self.cited.get(proof)
        if nearest and is_adjacent and kind == nearest.name and is_miscounted:
            return nearest
        if theorem:
            return theorem
        if proof.derives:
            return None
        if subject := re.search(r"\bof\b(.*)", proof.title):
            titled = [one for one in earlier if one.title and one.title.lower() in subject[1].lower()]
            return titled[-1] if titled else nearest if is_adjacent and kind is None else None
        return self._led_up_to(proof) or nearest

    def _led_up_to(self, proof: Scope) -> Scope | None:
        """The theorem of a last sentence such as "We can now prove Lemma 2"."""
        words = ""
        labels: list[str] = []
        for item in self.paper.items[max(0, proof.first - 6) : proof.first]:
            if item.scope is not proof.parent:
                words, labels = "", []
            elif isinstance(item, Reference):
                words += f"<{len(labels)}>"
                labels += item.labels[:1]
            else:
                words += item.text if isinstance(item, Prose) else "$"
        found = _LEADS_UP.search(words)
        if not found:
            return None
        return self._named(found["typed"] or "", labels[int(found["cited"]) :][:1] if found["cited"] else [])

    def _displays_in_title(self, scope: Scope) -> list[Display]:
        targets = (self.paper.labels.get(label) for label in self.cited.get(scope, ()))
        return [target for target in targets if isinstance(target, Display)]

    def _announced(self, proof: Scope) -> Scope | None:
        """The theorem named by the proof's title, or by first words such as "of Lemma 2"."""
        if named := self._named(proof.title, self.cited.get(proof, ())):
            return named
        opening = self.paper.items[proof.first : min(proof.first + 2, proof.end)]
        if not opening or not isinstance(opening[0], Prose):
            return None
        found = re.match(
            r"\W*(?:proof\W*)?(?:sketch )?(?:(?:of|for)\b|\()[^.:]{0,30}(?:\.\d+)*", opening[0].text, re.I
        )
        if not found:
            return None
        is_whole = found.end() == len(opening[0].text)
        labels = opening[-1].labels if is_whole and isinstance(opening[-1], Reference) else ()
        return self._named(found[0], labels)

    def _nearest(self, proof: Scope, earlier: list[Scope]) -> Scope | None:
        """The statement just before the proof; failing that, what its section is said to prove."""
        assert proof.parent
        around = set(proof.parent.outwards())
        section = next((scope for scope in proof.parent.outwards() if scope.serves), None)
        for theorem in reversed(earlier):
            if section and theorem.first < section.first:
                break
            is_adjacent = not self.paper.items[theorem.end : proof.first]
            holder = theorem.parent.within(Kind.PROOF) if theorem.parent else None
            if (holder and holder not in around) or (theorem.name in NOT_PROVED and not is_adjacent):
                continue
            if is_adjacent or theorem in around:
                return theorem
            if (theorem.restates or theorem) in self.proved:
                if section:
                    continue
                return None
            if theorem.name in RESULTS or theorem.parent in around:
                return theorem
        return section.serves if section else None


def _spelled(item: Item) -> str:
    if isinstance(item, Maths):
        tokens = [token.text for token in item.tokens if not is_blank(token)]
        return re.sub(r"\\label\{[^{}]*\}|\\nonumber|\\notag", "", "".join(tokens))
    return item.text if isinstance(item, Prose) else ""


def chain_displays(paper: Paper) -> None:
    last: dict[Scope, Display] = {}
    for display in paper.displays:
        holder = next(s for s in display.scope.outwards() if s.kind not in (Kind.LIST, Kind.ITEM))
        display.previous = last.get(holder)
        last[holder] = display
