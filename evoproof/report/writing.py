"""Assembling the files of each report and putting them in the folder."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from evoproof.audit.evidence import Plot
from evoproof.audit.plan import Plan
from evoproof.audit.runner import Options
from evoproof.audit.sources import is_bundled
from evoproof.audit.standing import CheckedAudit
from evoproof.audit.workers import Failure
from evoproof.report import figures, records
from evoproof.report.arguments import arguments_of
from evoproof.report.folder import VERDICTS, ReportFiles, TakenError
from evoproof.report.markdown import report_pages
from evoproof.report.places import place_for
from evoproof.report.sides import Failing, failing
from evoproof.report.step_pages import Attachment, StepPages, step_slugs

MOST_PLOTS_OF_SIDES = 12


def write_reports(audits: Sequence[CheckedAudit], out: Path, options: Options, *, draw: bool) -> list[Path]:
    """Write one report for each audit, and return their paths."""
    plots = [_plots(audit) if draw else [] for audit in audits]
    drawings = iter(
        figures.drawn([plot for own in plots for _, plot in own], jobs=options.jobs, cache=options.cache)
    )
    places: list[ReportFiles] = []
    for audit, own in zip(audits, plots, strict=True):
        own_drawings = [(step, next(drawings)) for step, _ in own]
        places.append(_write_report(audit, own_drawings, out, options, {files.name for files in places}))
    return [out / files.report for files in places]


def _write_report(
    audit: CheckedAudit,
    drawings: Sequence[tuple[str, figures.Drawing | Failure | None]],
    out: Path,
    options: Options,
    taken: set[str],
) -> ReportFiles:
    proofs = {id: proof for id, checked in audit.steps.items() if (proof := records.proof_record(checked))}
    arguments, command = arguments_of(proofs, options), rerun_command(audit.plan, options)
    while True:
        files = place_for(audit.plan, out, taken=taken)
        bundle = _Bundle(audit, files.name)
        for step, drawing in drawings:
            bundle.add_figure(step, drawing)
        bundle.add_proofs_and_queries(proofs)
        pages = report_pages(StepPages(audit, files.name, command, bundle.attachments, arguments))
        with suppress(TakenError):  # another run took the name just now
            files.replace(bundle.texts | pages)
            return files
        taken = taken | {files.name}


def rerun_command(plan: Plan, options: Options) -> list[str]:
    """The command that checks this audit again. A report gets passed on, so it names no one's home folder."""
    if plan.path is None:
        return []
    path, here, default = plan.path.resolve(), Path.cwd(), Options()
    words = ["evoproof", "check"]
    if not is_bundled(path):
        name = str(path.relative_to(here)) if path.is_relative_to(here) else path.name
        words.append(f"./{name}" if name.startswith("-") else name)
    if options.seconds != default.seconds:
        words += ["--seconds", f"{options.seconds:g}"]
    if options.seed != default.seed:
        words += ["--seed", str(options.seed)]
    return words + [
        f"--{flag}" for flag in ("thorough", "repair", "unneeded", "tight") if getattr(options, flag)
    ]


def _plots(audit: CheckedAudit) -> list[tuple[str, Plot | Failing]]:
    weighty = [
        c for finding in audit.findings if finding.severity != "typo" for c in (finding, *finding.parts)
    ]
    sides = ((c.step.id, failure) for c in weighty if (failure := failing(c.outcome)))
    evidence = [(name, plot) for name, c in audit.steps.items() for plot in c.outcome.evidence.plots]
    return [*islice(sides, MOST_PLOTS_OF_SIDES), *evidence]


class _Bundle:
    """The files beside one report."""

    def __init__(self, audit: CheckedAudit, name: str) -> None:
        self.audit = audit
        self.name = name
        self.slugs = step_slugs(audit)
        self.texts: dict[str, str] = {}
        self.attachments: dict[str, list[Attachment]] = defaultdict(list)

    def _attach(self, step: str, caption: str, path: str, text: str) -> None:
        self.texts[f"{self.name}/{path}"] = text
        self.attachments[step].append(Attachment(caption, path, path.endswith(".svg")))

    def add_figure(self, step: str, drawing: figures.Drawing | Failure | None) -> None:
        if isinstance(drawing, Failure):
            self.attachments[step].append(Attachment(f"a figure could not be drawn: {drawing.message}", ""))
        elif drawing:
            path = f"figures/{self.slugs[step]}.{len(self.attachments[step]) + 1}.svg"
            self._attach(step, drawing.caption, path, drawing.svg)

    def add_proofs_and_queries(self, proofs: Mapping[str, dict[str, Any]]) -> None:
        answers = {}
        for step, checked in self.audit.steps.items():
            if proof := proofs.get(step):
                caption = "stored proof" if proof["certificate"] else "stored claim"
                self._attach(step, caption, f"proofs/{self.slugs[step]}.json", records.by_key(proof))
            for place, query in enumerate(checked.outcome.evidence.queries, 1):
                path = f"queries/{self.slugs[step]}.{place}.smt2"
                self._attach(step, f"query {query.name}", path, query.smtlib.replace("\r", ""))
                answers[path] = query.answer
        verdicts = {
            "standings": {c.result.name: c.standing for c in self.audit.results if c.result.name},
            "verdicts": {step: checked.verdict for step, checked in self.audit.steps.items()},
            "queries": answers,
        }
        self.texts[f"{self.name}/{VERDICTS}"] = json.dumps(verdicts, indent=1, ensure_ascii=False) + "\n"
