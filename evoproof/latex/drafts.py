"""From a paper's LaTeX to draft claims: one for each displayed relation, or the reason why there is none."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from evoproof.errors import InputError
from evoproof.language import Claim, Sort, Term, text
from evoproof.language.operators import GROWTH
from evoproof.latex.bounds import introduced, is_bound, mentions
from evoproof.latex.claims import bounded_depth, declarations, read_formulas
from evoproof.latex.conditions import Conditions
from evoproof.latex.kinds import Said, corrections, in_sentences, in_symbols
from evoproof.latex.notation import Habits
from evoproof.latex.paper import Display, Paper, Stretch
from evoproof.latex.roots import with_plain_roots
from evoproof.latex.sorts import growing_name
from evoproof.latex.source import Source
from evoproof.latex.statements import Statement, statements
from evoproof.latex.old_tex import Node, Unreadable, expanded, tokens, written
from evoproof.latex.tidying import tidied

MOST_SYMBOLS = 1_000_000
MOST_LINKS = 100
MOST_CONDITIONS = 20
MOST_DISPLAYS = 5_000


@dataclass(frozen=True)
class Draft:
    """A claim as it was read. Its side conditions may be incomplete."""

    id: str
    result: str
    source: str
    latex: str
    claim: Claim
    note: str

    def to_json(self) -> dict[str, Any]:
        """The keys of its entry in the claim file."""
        keys = {"id": self.id, "result": self.result, "source": self.source, "latex": self.latex}
        return keys | self.claim.to_json() | {"draft": True} | ({"note": self.note} if self.note else {})


@dataclass
class Extraction:
    """`relations` counts the displayed relations read in `whole`, in `part` and not at all (`none`)."""

    title: str
    drafts: list[Draft] = field(default_factory=list)
    not_read: list[str] = field(default_factory=list)
    relations: Counter[str] = field(default_factory=Counter)

    def to_json(self) -> dict[str, Any]:
        counts = {kind: self.relations[kind] for kind in ("whole", "part", "none")}
        claims = [draft.to_json() for draft in self.drafts]
        return {"title": self.title, "relations": counts, "claims": claims, "not_checked": self.not_read}

    def to_toml(self) -> str:
        """The claim file."""
        lines = [
            "# Compare each `show` with its `latex`, add side conditions to `assume`, put whole numbers",
            "# under `int`, and then remove `draft`. Until then a refutation is not counted as an error.",
            f"title = {_toml(self.title)}",
            "not_checked = [",
            *(f"    {_toml(reason)}," for reason in self.not_read),
            "]",
        ]
        order = {result: place for place, result in enumerate(dict.fromkeys(d.result for d in self.drafts))}
        for draft in sorted(self.drafts, key=lambda draft: order[draft.result]):
            lines += ["", "[[claim]]", *(f"{key} = {_toml(value)}" for key, value in draft.to_json().items())]
        return "\n".join(lines) + "\n"


def _printable(words: str) -> str:
    return "".join(character if character.isprintable() else " " for character in words)


def _toml(value: Any) -> str:
    if isinstance(value, str):
        value = _printable(value)
        if "\\" in value and "'" not in value:
            return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)


def extract(path: Path | str, *, log: Literal["e", "2"] | None = None) -> Extraction:
    """Read a paper. `log` is the base of a bare `\\log`, for a paper that leaves it in doubt."""
    try:
        with bounded_depth():
            paper = Paper(Source(Path(path)))
    except Unreadable as error:
        raise InputError(f"{Path(path).name}: {error}") from None
    if not paper.displays and not paper.source.problems:
        raise InputError(f"{path} has no displayed formula; give the paper's main .tex file")
    if len(paper.displays) > MOST_DISPLAYS:
        raise InputError(f"{path} has more than {MOST_DISPLAYS:,} displays; extract one part at a time")
    return _Extractor(paper, paper.title or Path(path).name, log).extraction


def _excerpt(latex: str) -> str:
    line = " ".join(re.sub(r"\\(begin|end|label)\{[^}]*\}", "", latex).split())
    return line if len(line) <= 80 else f"{line[:77]}..."


class _Extractor:
    def __init__(self, paper: Paper, title: str, log: Literal["e", "2"] | None) -> None:
        self.source = paper.source
        self.extraction = Extraction(title, not_read=list(map(_printable, self.source.problems)))
        self.ids: Counter[str] = Counter()
        self.spent = 0
        self.known: dict[Stretch, list[Node] | Unreadable] = {}
        stretches = [*paper.inline, *(display.stretch for display in paper.displays)]
        maths = " $ ".join(map(written, self.readable(stretches)))
        self.habits = Habits.of(maths, self.source.text, log)
        self.says_log = log is not None
        self.positions = [stretch.position for stretch in paper.inline]
        inline = [nodes if isinstance(nodes := self.nodes(s), list) else [] for s in paper.inline]
        self.said = in_sentences(inline, paper.gaps())
        for display in paper.displays:
            self.display(display)

    def nodes(self, stretch: Stretch) -> list[Node] | Unreadable:
        def macro(name: str) -> Any:
            found = self.source.macros.at(stretch.position, name)
            self.spent += len(found.body) + 1 if found else 0
            return found

        if stretch not in self.known:
            try:
                self.known[stretch] = tidied(expanded(tokens(stretch.latex), macro))
            except Unreadable as error:
                self.known[stretch] = error
            if self.spent > MOST_SYMBOLS:
                place = self.source.place(stretch.position)
                raise InputError(f"{place}: macros have added {MOST_SYMBOLS:,} symbols; is one recursive?")
        return self.known[stretch]

    def display(self, display: Display) -> None:
        place, nodes = self.source.place(display.stretch.position), self.nodes(display.stretch)
        try:
            if isinstance(nodes, Unreadable):
                raise nodes
            with bounded_depth():
                found = statements(nodes)
        except Unreadable as error:
            self.extraction.relations["none"] += 1
            return self.refuse(place, display.stretch.latex, str(error))
        for statement in found:
            self.statement(statement, display, place)

    def refuse(self, place: str, latex: str, reason: str) -> None:
        self.extraction.not_read.append(_printable(f"{place}: {reason}. In: {_excerpt(latex)}"))

    def statement(self, statement: Statement, display: Display, place: str) -> None:
        parts = statement.parts
        count = len(parts) // 2
        if not 0 < count <= MOST_LINKS:
            reason = f"a chain may have {MOST_LINKS} links" if count else "this compares nothing"
            self.extraction.relations["none"] += bool(count)
            return self.refuse(place, written(statement.nodes), reason)

        def stretch(first: int, last: int) -> list[Node]:
            return [node for part in parts[2 * first : 2 * last + 3] for node in part]

        read = partial(self.claim, statement=statement, display=display)
        is_compound = r"\land" in statement.nodes or r"\lor" in statement.nodes
        runs = _runs(count, lambda first, last: _attempt(read, stretch(first, last)), is_compound)
        for first, last, outcome in runs:
            which = f"link {first + 1}" if first == last else f"links {first + 1} to {last + 1}"
            which = f"{which} of {count}" if runs[1:] else ""
            latex = written(stretch(first, last))
            if isinstance(outcome, Claim):
                notes = self.notes(statement, display, outcome, latex, which)
                self.draft(outcome, latex, display, place, notes)
            else:
                self.refuse(f"{place}, {which}" if which else place, latex, outcome)
        kinds = {isinstance(outcome, Claim) for _, _, outcome in runs}
        self.extraction.relations["part" if len(kinds) > 1 else "whole" if all(kinds) else "none"] += 1

    def claim(self, nodes: list[Node], *, statement: Statement, display: Display) -> Claim:
        """Read by the notation alone, and then again if the text says that a name is something else."""
        claim = self.read(nodes, statement, display, {})
        if claim.limit and display.is_near_a_point:
            raise Unreadable(
                "the text has something tend to a point, and claims have only growth without bound"
            )
        said = list(self.said_of(statement, display))
        if sorts := corrections(claim, said):
            try:
                claim = self.read(nodes, statement, display, sorts)
            except InputError as error:
                kinds = ", ".join(f"{name} as {sort}" for name, sort in sorts.items())
                raise Unreadable(f"the text gives {kinds}, and then: {_reason(error)}") from None
            if unsettled := corrections(claim, said):
                raise Unreadable(f"the text says two things of {min(unsettled)}")
        return claim

    def said_of(self, statement: Statement, display: Display) -> Iterator[Said]:
        for condition in statement.conditions:
            yield from in_symbols(condition)
        for part in display.context:
            first, last = (bisect_left(self.positions, end) for end in (part.start, part.stop))
            yield from (fact for facts in self.said[first:last] for fact in facts)

    def read(
        self, nodes: list[Node], statement: Statement, display: Display, declared: Mapping[str, Sort]
    ) -> Claim:
        read = partial(read_formulas, [nodes], declared=declared, habits=self.habits)
        conditions = Conditions(is_draft=True)
        show, assumed, sorts = read(conditions)
        claim = _checked(show, assumed, sorts)
        for condition in [*statement.conditions, *self.supposed(statement, display)][:MOST_CONDITIONS]:
            is_own = condition in statement.conditions
            trial = deepcopy(conditions)
            try:
                trial.add(condition)
                reading = read(trial)
                new = [formula for formula in reading[1] if formula not in assumed]
                if is_own or (reading[0] is show and all(f.free <= show.free and f is not show for f in new)):
                    claim = _checked(*reading)
                    conditions, (show, assumed, sorts) = trial, reading
            except InputError as error:
                if is_own and (remark := f"{written(condition)} ({error})") not in statement.remarks:
                    statement.remarks.append(remark)
        return with_plain_roots(claim)

    def readable(self, stretches: Iterable[Stretch]) -> list[list[Node]]:
        return [found for stretch in stretches if isinstance(found := self.nodes(stretch), list)]

    def supposed(self, statement: Statement, display: Display) -> list[list[Node]]:
        """The bounds in the prose. A theorem's do not bind a name that is quantified afresh."""
        scopes = self.readable(stretch for stretch, is_quantified in display.nearby.items() if is_quantified)
        fresh = {name for scope in (*scopes, *statement.conditions) for name in introduced(scope)}
        general = [h for h in self.readable(display.result.hypotheses) if not mentions(h, fresh)]
        return list(filter(is_bound, [*general, *self.readable(display.nearby)]))

    def notes(
        self, statement: Statement, display: Display, claim: Claim, latex: str, which: str
    ) -> Iterator[str]:
        if which:
            yield f"{which.capitalize()} in the chain."
        if display.is_existential:
            yield "The text says that something exists, but this draft is about all values."
        for remark in statement.remarks:
            yield f"Not read, and perhaps a side condition: {_excerpt(remark)}."
        if re.search(r"\\log(?!_)", latex) and not self.says_log and claim.show.op not in GROWTH:
            yield r"\log is read as the natural logarithm."

    def draft(self, claim: Claim, latex: str, display: Display, place: str, notes: Iterator[str]) -> None:
        stem = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"\.tex:", ":", place).lower()))
        self.ids[stem] += 1
        name = stem if self.ids[stem] == 1 else f"{stem}.{self.ids[stem]}"
        self.extraction.drafts.append(Draft(name, display.result.name, place, latex, claim, " ".join(notes)))


def _runs(
    count: int, read: Callable[[int, int], Claim | str], is_compound: bool
) -> list[tuple[int, int, Claim | str]]:
    """A chain's longest stretches of links that read as one claim, and the reasons for those between."""

    def is_one_claim(outcome: Claim | str) -> bool:
        # A growth rate stays apart: with it, the links before would hold only for large n.
        return isinstance(outcome, Claim) and outcome.limit is None

    whole = read(0, count - 1)
    if count == 1 or is_compound or is_one_claim(whole):
        return [(0, count - 1, whole)]
    runs: list[tuple[int, int, Claim | str]] = []
    singles = [(link, link, read(link, link)) for link in range(count)]
    for key, group in groupby(singles, lambda single: is_one_claim(single[2]) or single[2]):
        alike = list(group)
        first, last = alike[0][0], alike[-1][0]
        joined = read(first, last) if key is True and first < last else alike[0][2]
        runs += [(first, last, joined)] if isinstance(key, str) or is_one_claim(joined) else alike
    return runs


def _attempt(read: Callable[[list[Node]], Claim], nodes: list[Node]) -> Claim | str:
    try:
        with bounded_depth():
            return read(nodes)
    except InputError as error:
        return _reason(error)


def _reason(error: InputError) -> str:
    return re.sub(r"^show, column \d+: ", "", str(error).splitlines()[0])


def _checked(show: Term, assumed: Sequence[Term], sorts: Mapping[str, Sort]) -> Claim:
    """Through claim syntax, so that the claim is exactly what `check` will read."""
    assume = [text(formula) for formula in dict.fromkeys(assumed)]
    return Claim.parse(text(show), assume=assume, limit=growing_name([show]), **declarations(sorts))
