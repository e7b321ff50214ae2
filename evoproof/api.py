"""`review`, `check` and `prove` as Python calls. Their results print as text, and as Markdown in Jupyter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from evoproof.audit import REVIEWER, runner
from evoproof.audit.model import Audit, Place, Step, Verdict, nearest
from evoproof.audit.nursery import preload
from evoproof.audit.plan import Plan, listed
from evoproof.audit.reading import read_claim
from evoproof.audit.runner import Options
from evoproof.audit.standing import CheckedAudit, CheckedStep, assess, exit_status
from evoproof.audit.theorem_file import read_theorems
from evoproof.audit.workers import Progress
from evoproof.errors import InputError
from evoproof.language import Claim, ClaimKeys
from evoproof.language.claim import CLAIM_KEYS
from evoproof.language.types import SHORT_FORMS
from evoproof.report import records, terminal

if TYPE_CHECKING:
    from evoproof.advice import Repair
    from evoproof.report.reviews import Review


class ProveOptions(TypedDict, total=False):
    """The options of `prove`, named as on the command line."""

    seconds: float
    memory: int
    repair: bool
    unneeded: bool
    tight: bool


class ProveKeywords(ClaimKeys, ProveOptions, total=False):
    """The keys of a claim, and the options."""


class CheckOptions(ProveOptions, total=False):
    """The further options of `check`."""

    jobs: int | None
    cache: bool
    thorough: bool
    seed: int


def review(
    paper: Place,
    *,
    root: Place | None = None,
    at: Sequence[str] = (),
    only: Sequence[str] = (),
    hints: Place | None = None,
    theorems: Place | Sequence[Place] = (),
    out: Place | None = None,
    seconds: float = 2,
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Review:
    """Give a status to every link of a paper: a main `.tex` file, a folder or a source archive.

    With `out`, write the report there. `at` ("FILE:LINE") and `only` (labels) pick links, and write none.
    """
    preload(REVIEWER)
    from evoproof.report.places import place_for_review
    from evoproof.report.review_writing import write_review
    from evoproof.report.reviews import Review
    from evoproof.reviewing.hints import read_hints
    from evoproof.reviewing.opening import open_paper
    from evoproof.reviewing.running import review_links
    from evoproof.reviewing.selecting import selected

    options = Options(seconds=seconds, jobs=jobs, cache=cache)
    if (at or only) and out is not None:
        raise InputError("a report covers a whole paper; leave out --out, or --at and --only")
    document = open_paper(Path(paper), None if root is None else Path(root))
    advice = read_hints(document, None if hints is None else Path(hints))
    links = selected(document, listed(at), listed(only))
    if out is not None:
        place_for_review(Path(paper), Path(out)).check_writable(with_page=True)
    reviewed = review_links(document, advice, links, options, progress, read_theorems(theorems))
    found = Review.of(document, advice, reviewed)
    return found if out is None else write_review(found, document, Path(paper), Path(out), options)


@dataclass(frozen=True, repr=False)
class Report:
    """What `check` found. `report["id"]` is a step, and `files` are the reports that were written."""

    audits: list[CheckedAudit]
    files: list[Path]

    @property
    def steps(self) -> list[CheckedStep]:
        return [checked for audit in self.audits for checked in audit.steps.values()]

    @property
    def status(self) -> int:
        """The command's exit status: 0 all as expected, 1 a failure or surprise, 3 something unknown."""
        return exit_status(self.steps)

    def __getitem__(self, id: str) -> CheckedStep:
        found = [audit.steps[id] for audit in self.audits if id in audit.steps]
        if len(found) != 1:
            raise KeyError(f"{len(found)} of the audits have a step {id!r}")
        return found[0]

    def to_json(self) -> dict[str, Any]:
        named = [
            (audit, checked) for audit in self.audits for checked in audit.results if checked.result.name
        ]
        return {
            "status": self.status,
            "results": [record for audit in self.audits for record in records.audit_records(audit)],
            "standings": [records.standing_record(audit, checked) for audit, checked in named],
        }

    def __repr__(self) -> str:
        return "\n".join(line for audit in self.audits for line in terminal.audit_lines(audit))

    def _repr_markdown_(self) -> str:
        from evoproof.report.markdown import for_notebook
        from evoproof.report.steps import alone

        return "\n\n".join(
            for_notebook(audit)
            if len(audit.steps) == len(audit.plan.steps)
            else "\n\n".join(alone(checked, named=True) for checked in audit.steps.values())
            for audit in self.audits
        )


def check(
    *audits: Place | Audit,
    out: Place | None = None,
    only: Sequence[str] = (),
    figures: bool = True,
    progress: Progress | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Check claim files, Python audits, folders of them or `Audit` objects; by default the bundled papers.

    With `out`, write the reports there. `only` picks steps by id, result or pattern, and writes no report.
    """
    from evoproof.audit.loading import find, load
    from evoproof.audit.sources import bundled_folder
    from evoproof.report.places import report_files
    from evoproof.report.writing import write_reports

    settings = Options(**options)
    if only and out is not None:
        raise InputError("a report covers a whole audit; leave out --only or --out")
    paths = (
        [Path(audit) for audit in audits if not isinstance(audit, Audit)] if audits else [bundled_folder()]
    )
    plans = [*map(load, find(paths)), *(Plan(audit) for audit in audits if isinstance(audit, Audit))]
    work = _selected(plans, listed(only))
    if out is not None:
        for files in report_files(plans, Path(out)):
            files.check_writable()
    outcomes = runner.run(work, settings, progress)
    checked = [assess(plan, found) for (plan, _), found in zip(work, outcomes, strict=True)]
    return Report(checked, [] if out is None else write_reports(checked, Path(out), settings, draw=figures))


def _selected(plans: Sequence[Plan], only: Sequence[str]) -> list[tuple[Plan, set[str]]]:
    for pattern in only:
        if not any(plan.select([pattern]) for plan in plans):
            names = [name for plan in plans for name in (*plan.steps, *plan.results)]
            raise InputError(f"no step or result matches --only {pattern!r}{nearest(pattern, names)}")
    chosen = [(plan, plan.needed_for(plan.select(only)) if only else set(plan.steps)) for plan in plans]
    return [(plan, names) for plan, names in chosen if names]


@dataclass(frozen=True, repr=False)
class Answer:
    """What `prove` found. It is true only when the claim is proved."""

    claim: Claim
    checked: CheckedStep

    @property
    def verdict(self) -> Verdict:
        return self.checked.verdict

    @property
    def witness(self) -> Mapping[str, Any] | None:
        """The counterexample, with exact values in claim syntax."""
        judgement = self.checked.outcome.judgement
        return judgement.witness if judgement else None

    @property
    def reason(self) -> str | None:
        """Whether the claim is "false" or "undefined" at the witness."""
        judgement = self.checked.outcome.judgement
        return judgement.reason if judgement else None

    @property
    def repairs(self) -> list[Repair]:
        return self.checked.outcome.repairs

    @property
    def status(self) -> int:
        return self.checked.status

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def to_json(self) -> dict[str, Any]:
        return {"status": self.status, "results": [records.step_record(self.checked)]}

    def plot(self) -> str | None:
        """Both sides around the counterexample as SVG, where there are numbers to plot."""
        from evoproof.report.figures import Drawing, drawn
        from evoproof.report.sides import failing

        failure = failing(self.checked.outcome, is_wanted=True)
        drawing = failure and drawn([failure], jobs=1, cache=False)[0]
        return drawing.svg if isinstance(drawing, Drawing) else None

    def __repr__(self) -> str:
        return "\n".join(terminal.step_lines(self.checked, named=False))

    def _repr_markdown_(self) -> str:
        from evoproof.report.steps import alone

        return alone(self.checked, named=False)


def prove(
    show: str | Claim,
    *,
    latex: bool = False,
    theorems: Place | Sequence[Place] = (),
    **keywords: Unpack[ProveKeywords],
) -> Answer:
    """Decide one claim, and search for repairs if it is refuted. A name that is not declared is real."""
    options: dict[str, Any] = {"repair": True, **keywords}
    parts = {key: options.pop(key) for key in CLAIM_KEYS if key in options}
    parts |= {key: listed(parts[key]) for key in (*SHORT_FORMS, "assume", "fixed") if key in parts}
    settings = Options(cache=False, **options)
    if isinstance(show, Claim):
        if any(parts.values()):
            raise InputError("a ready Claim takes no further names or assumptions; give them to Claim.parse")
        claim = show
    else:
        claim = read_claim(show, is_latex=latex, **parts, others_real=True)
    audit = Audit("claim", theorems=theorems)
    audit.result("").steps.append(Step("claim", "claim", claim=claim))
    plan = Plan(audit)
    (outcomes,) = runner.run([(plan, plan.steps)], settings)
    return Answer(claim, assess(plan, outcomes).steps["claim"])
