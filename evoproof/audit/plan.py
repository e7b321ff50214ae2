"""What rests on what: an audit's references, resolved and checked before anything runs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from evoproof.audit.model import Audit, Step, nearest
from evoproof.audit.theorem_file import read_theorems
from evoproof.errors import InputError
from evoproof.language import Claim, Lemma, parse_term
from evoproof.language.parser import Scope, plain_name
from evoproof.language.types import INT, REAL


class Node(NamedTuple):
    """A step or a numbered result, which may share a name."""

    name: str
    is_result: bool = False


@dataclass(frozen=True)
class Use:
    """One entry of `uses`: the id of a claim, and values for some of its names."""

    id: str
    values: Mapping[str, str]

    def lemma(self, claim: Claim, into: Claim) -> Lemma:
        return Lemma.parse(claim, values=self.values, into=into, name=self.id)


class Plan:
    """An audit that is fit to run. `path` and `read_at` say where and when it was read, if from a file.

    `file` is that path as it resolved then, since a Python audit may change the working folder.
    """

    def __init__(
        self, audit: Audit, *, path: Path | None = None, file: Path | None = None, read_at: int = 0
    ) -> None:
        self.audit = audit
        self.path = path
        self.file = file
        self.read_at = read_at
        self.steps = {step.id: step for step in audit.steps}
        self.results = {result.name: result for result in audit.results}
        self.uses: dict[str, list[Use]] = {}
        self.rests_on: dict[Node, list[Node]] = {}
        self.repaired_by: dict[str, list[str]] = {name: [] for name in self.steps}
        self.theorems = read_theorems(audit.theorems, path.parent if path else Path())
        self._check_names()
        for step in audit.steps:
            try:
                self._link(step)
            except InputError as error:
                raise self.error(
                    f"{'claim' if step.kind == 'claim' else 'step'} {step.id!r}: {error}"
                ) from None
        for result in audit.results:
            try:
                cited = [self._node(name) for name in listed(result.rests_on)]
            except InputError as error:
                raise self.error(f"{result.name}: {error}") from None
            own = [Node(step.id) for step in result.steps if not step.aside]
            self.rests_on[Node(result.name, True)] = own + cited
        self.order = self._order()

    def error(self, message: str) -> InputError:
        return InputError(f"{self.path or self.audit.paper}: {message}")

    def select(self, patterns: Sequence[str]) -> list[str]:
        """The ids of the steps whose id or result matches one of the patterns."""
        return [
            step.id
            for step in self.steps.values()
            if any(
                name == pattern or fnmatchcase(name, pattern)
                for pattern in patterns
                for name in (step.id, step.result)
            )
        ]

    def needed_for(self, ids: Iterable[str]) -> set[str]:
        """These steps, their repairs, and every step that their verdicts depend on."""
        seen = {Node(name) for name in ids}
        for node in reversed(self.order):
            if node in seen:
                seen.update(self._before(node))
        return {node.name for node in seen if not node.is_result}

    def _check_names(self) -> None:
        steps, results = self.audit.steps, self.audit.results
        for kind, names in (("id", [s.id for s in steps]), ("result", [r.name for r in results])):
            for name, count in Counter(names).items():
                if count > 1:
                    raise self.error(f"the {kind} {name!r} is used {count} times; rename all but one")
        if not steps:
            raise self.error("has no step to check; add a result with a claim")
        for result in results:
            if not result.steps:
                raise self.error(f"{result.name} has no step; add one, or list it under not_checked")

    def _link(self, step: Step) -> None:
        self.rests_on[Node(step.id)] = [self._node(name) for name in step.rests_on]
        self.uses[step.id] = [self._use(entry) for entry in step.uses]
        for use in self.uses[step.id]:
            lemma = self.steps[use.id].claim
            if lemma and step.claim:
                use.lemma(lemma, step.claim)
        if step.claim:
            _check_witness(step.witness or {}, step.claim)
        if step.part_of and self._step("part_of", step.part_of).part_of:
            raise InputError(f"part_of {step.part_of!r}, which is itself a part; name the main finding")
        for name in step.repairs:
            if self._step("repairs", name).kind == "gap":
                raise InputError(f"repairs the gap {name!r}; drop the gap and say what is missing in fills")
            self.repaired_by[name].append(step.id)

    def _step(self, key: str, name: str) -> Step:
        if name not in self.steps:
            remedy = nearest(name, list(self.steps)) or "; give the id of a step of this audit"
            raise InputError(f"{key} {name!r}, which does not exist{remedy}")
        return self.steps[name]

    def _node(self, name: str) -> Node:
        if name not in self.steps and name not in self.results:
            remedy = nearest(name, [*self.steps, *self.results]) or "; give a step's id or a result's name"
            raise InputError(f"rests_on {name!r}, which does not exist{remedy}")
        return Node(name, name not in self.steps)

    def _use(self, entry: str) -> Use:
        use = Use(entry, {}) if entry in self.steps else _read_use(entry, self.steps)
        if self._step("uses", use.id).kind != "claim":
            raise InputError(f"uses {use.id!r}, which is no formula; put it in rests_on")
        return use

    def _before(self, node: Node) -> list[Node]:
        if node.is_result:
            return self.rests_on[node]
        names = [*(use.id for use in self.uses[node.name]), *self.repaired_by[node.name]]
        return [*self.rests_on[node], *map(Node, names)]

    def _order(self) -> list[Node]:
        try:
            return list(
                TopologicalSorter({node: self._before(node) for node in self.rests_on}).static_order()
            )
        except CycleError as error:
            circle = " -> ".join(node.name for node in reversed(error.args[1]))
            raise self.error(f"{circle} goes round in a cycle; remove a uses, rests_on or repairs") from None


def listed(items: Sequence[str]) -> Sequence[str]:
    """One string counts as a list of one."""
    return [items] if isinstance(items, str) else items


def _check_witness(witness: Mapping[str, object], claim: Claim) -> None:
    """Refuse a hint that cannot be read, rather than pass over it in silence."""
    for name, value in witness.items():
        kind = claim.types.get(plain_name(name))
        if kind is None:
            remedy = nearest(name, list(claim.types)) or "; remove it"
            raise InputError(f"witness gives a value to {name!r}, which is no name of the claim{remedy}")
        if kind in (INT, REAL):
            try:
                parse_term(str(value), Scope(claim.types))
            except InputError as error:
                raise InputError(f"witness {name}, {error}") from None


def named_apart(lemmas: Sequence[Lemma]) -> list[Lemma]:
    """A proof cites a lemma by name, so a claim that is offered again gets a number."""
    seen: Counter[str] = Counter()
    renamed = []
    for lemma in lemmas:
        seen[lemma.name] += 1
        renamed.append(
            replace(lemma, name=f"{lemma.name} #{seen[lemma.name]}") if seen[lemma.name] > 1 else lemma
        )
    return renamed


def _read_use(entry: str, ids: Mapping[str, object]) -> Use:
    openings = [match.start() for match in re.finditer(r"\(", entry)]
    if not openings:
        return Use(entry.strip(), {})
    start = next((place for place in reversed(openings) if entry[:place].strip() in ids), openings[0])
    inside = entry[start + 1 :].rstrip()
    # Only an assignment holds a single "=", so a comma in front of one starts the next value.
    first, *parts = re.split(r"(?:^|,)\s*([^\W\d][\w']*)\s*=(?!=)", inside[:-1])
    values = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    if first.strip() or not inside.endswith(")") or 2 * len(values) != len(parts):
        raise InputError(f'cannot read uses {entry!r}; write "id" or "id(n = 2*m, x = 1/2)", each name once')
    return Use(entry[:start].strip(), values)
