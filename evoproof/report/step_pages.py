"""The further pages of an audit's report: each result with all its steps."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from evoproof.audit.model import WEAKER, Remark
from evoproof.audit.plan import Node, listed
from evoproof.audit.standing import CheckedAudit, CheckedResult, CheckedStep
from evoproof.report import graph, steps, wording
from evoproof.report.escaping import code, prose, slugs
from evoproof.report.folder import STEPS
from evoproof.report.formulas.github import MOST_ON_A_PAGE, Maths
from evoproof.report.pages import MOST_CHARACTERS, folded, page, paginated
from evoproof.report.statement import badge, head

REMARK_LABELS = {"typo": "Typo", "extraction": "Possibly damage from text extraction", "remark": "Remark"}


@dataclass(frozen=True)
class Attachment:
    """A file of the report: a figure, a proof or a query. `path` is from the report's own folder."""

    caption: str
    path: str
    is_figure: bool = False


def step_slugs(audit: CheckedAudit) -> dict[str, str]:
    """The name of each step's anchor and files."""
    return dict(zip(audit.plan.steps, slugs(audit.plan.steps, fallback="step"), strict=True))


class _Body(NamedTuple):
    checked: CheckedStep
    blocks: list[str]
    share: float  # of a page


class _Page(NamedTuple):
    result: CheckedResult
    bodies: list[_Body]
    is_first: bool


@dataclass
class StepPages:
    """`command` reruns the audit, where a command can. `attachments` and `arguments` are by the step's id.

    Without the report's `name`, the pages are parts of one document.
    """

    audit: CheckedAudit
    name: str = ""
    command: Sequence[str] = ()
    attachments: Mapping[str, Sequence[Attachment]] = field(default_factory=dict)
    arguments: Mapping[str, Sequence[str]] = field(default_factory=dict)
    maths: Callable[[], Maths] = Maths

    def render(self) -> dict[str, str]:
        """Each page by its path."""
        return {f"{self.name}/{STEPS}/{file}": page(self._blocks(own)) for file, own in self._pages.items()}

    def link(self, node: Node, text: str = "", *, from_first_page: bool = False) -> str:
        shown = prose(text or node.name or "Claims") if text or node.is_result else code(node.name)
        folder = f"{self.name}/{STEPS}/" if from_first_page else ""
        return f"[{shown}]({folder + self._files[node] if self.name else ''}#{self._anchors[node]})"

    def links(self, checked: Iterable[CheckedStep], *, from_first_page: bool = False) -> str:
        return ", ".join(self.link(Node(each.step.id), from_first_page=from_first_page) for each in checked)

    @cached_property
    def _anchors(self) -> dict[Node, str]:
        results = self.audit.plan.results
        anchors = {Node(name): f"step-{slug}" for name, slug in step_slugs(self.audit).items()}
        pairs = zip(results, slugs(results, fallback="claims"), strict=True)
        return anchors | {Node(name, True): f"result-{slug}" for name, slug in pairs}

    @cached_property
    def _pages(self) -> dict[str, _Page]:
        pages = [
            _Page(result, bodies, number == 0)
            for result in self.audit.results
            for number, bodies in enumerate(paginated(map(self._body, result.steps), lambda body: body.share))
        ]
        names = slugs((own.result.result.name for own in pages), fallback="claims")
        return {f"{name}.md": own for name, own in zip(names, pages, strict=True)}

    @cached_property
    def _files(self) -> dict[Node, str]:
        files = {
            Node(own.result.result.name, True): file for file, own in self._pages.items() if own.is_first
        }
        return files | {
            Node(b.checked.step.id): file for file, own in self._pages.items() for b in own.bodies
        }

    def _body(self, checked: CheckedStep) -> _Body:
        maths = self.maths()
        blocks = [*steps.body(checked, maths, self.arguments.get(checked.step.id, ()))]
        return _Body(
            checked, blocks, max(maths.spent / MOST_ON_A_PAGE, sum(map(len, blocks)) / MOST_CHARACTERS)
        )

    def _blocks(self, own: _Page) -> Iterator[str]:
        result = own.result.result
        title = prose(result.name or "Claims") + (f": {prose(result.title)}" if result.title else "")
        if own.is_first:
            yield f'<a id="{self._anchors[Node(result.name, True)]}"></a>'
        yield f"# {title}" if own.is_first else f"# {title} (continued)"
        if self.name:
            files = [file for file, other in self._pages.items() if other.result is own.result]
            parts = [f"[part {number}]({file})" for number, file in enumerate(files, 1) if files[1:]]
            yield " · ".join([f"[The first page](../../{self.name}.md)", *parts])
        if own.is_first and result.name:
            yield standing(own.result)
            yield result.statement and f"> {prose(result.statement)}"
            yield "\n".join(self._caveats(own.result))
        if own.is_first and (diagram := graph.of_steps(self.audit, own.result.steps)):
            yield folded("How its steps rest on each other", diagram)
        for body in own.bodies:
            yield from self._step(body)

    def _caveats(self, checked: CheckedResult) -> Iterator[str]:
        result = checked.result
        premises = self.audit.plan.rests_on[Node(result.name, True)]
        cited = premises[len(premises) - len(listed(result.rests_on)) :]
        if cited:
            yield f"- **Rests on:** {', '.join(map(self.link, cited))}"
        groups = {
            "Failed, and not repaired in the audit": [
                c for c in checked.support if c.failed and not c.repairs
            ],
            "Repaired": [c for c in checked.support if c.repairs],
            "Undecided": [c for c in checked.support if c.verdict == "unknown"],
            **{f"Only {verdict}": checked.only(verdict) for verdict in WEAKER},
        }
        yield from (f"- **{label}:** {self.links(found)}" for label, found in groups.items() if found)
        if not checked.adds_up:
            yield "- **Not itself proved:** that the steps add up to the result"
        yield from (f"- **Not checked:** {prose(part)}" for part in listed(result.not_checked))
        # A typo may hold formulas, and is on the first page.
        yield from (remark(one) for one in result.remarks if one.kind != "typo")

    def _step(self, body: _Body) -> Iterator[str]:
        checked, step = body.checked, body.checked.step
        slug = self._anchors[Node(step.id)].removeprefix("step-")
        qualifier = prose(wording.verdict_qualifier(checked))
        role = " · an aside, on which no result rests" if step.aside else ""
        if step.states_result:
            role += " · the result's own statement"
        yield head(slug, prose(step.title or step.id), checked.verdict, qualifier) + role
        yield from body.blocks
        related = {
            "Rests on": self.audit.plan.rests_on[Node(step.id)],
            "Repairs": [Node(name) for name in step.repairs],
            "Repaired by": [Node(repair.step.id) for repair in checked.repairs],
        }
        yield " · ".join(
            f"**{label}:** {', '.join(map(self.link, nodes))}" for label, nodes in related.items() if nodes
        )
        attached = self.attachments.get(step.id, ())
        for figure in attached:
            if figure.is_figure:
                yield from (f"![Figure](../{figure.path})", prose(figure.caption))
        footer = [f"Rerun: {code(shlex.join([*self.command, *_only(step.id)]))}"] if self.command else []
        footer += [_file(file) for file in attached if not file.is_figure]
        yield (footer and f"<sub>{' · '.join(footer)}</sub>") or ""


def _file(file: Attachment) -> str:
    return f"[{prose(file.caption)}](../{file.path})" if file.path else prose(file.caption)


def _only(name: str) -> list[str]:
    return [f"--only={name}"] if name.startswith("-") else ["--only", name]


def standing(checked: CheckedResult) -> str:
    return badge(checked.standing) + wording.standing_in_words(checked).removeprefix(checked.standing)


def remark(one: Remark) -> str:
    return f"- **{REMARK_LABELS[one.kind]}:** {prose(one.text)}"
