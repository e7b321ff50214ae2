"""Which name each audit's report takes in a folder, so that it replaces no report of another source."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from evoproof.audit.plan import Plan
from evoproof.audit.sources import is_bundled
from evoproof.errors import InputError
from evoproof.language import Claim
from evoproof.report.escaping import loses_letters, slugs
from evoproof.report.folder import VERDICTS, ReportFiles, digest, source_of
from evoproof.report.migration import migrated

_COMMAND = re.compile(r"^<sub>Rerun: `+ ?evoproof check(.*?) --only", re.MULTILINE)


def report_files(plans: Sequence[Plan], out: Path) -> list[ReportFiles]:
    places: list[ReportFiles] = []
    for plan in plans:
        places.append(place_for(plan, out, taken={files.name for files in places}))
    return places


def place_for(plan: Plan, out: Path, *, taken: Collection[str]) -> ReportFiles:
    return _place(plan.audit.paper, _source(plan, out), out, taken, lambda files: _is_report_of(plan, files))


def place_for_review(paper: Path, out: Path, *, taken: Collection[str] = ()) -> ReportFiles:
    name = re.sub(r"(\.(tex|tar|gz|tgz|zip))+$", "", paper.resolve().name)
    return _place(name, digest(f"the review of {source_of(paper, out)}"), out, taken, _has_this_source)


def _has_this_source(files: ReportFiles) -> bool:
    with suppress(InputError):
        return files.recorded_source() == files.source
    return False


def _place(
    paper: str, source: str, out: Path, taken: Collection[str], is_own: Callable[[ReportFiles], bool]
) -> ReportFiles:
    """The earlier report, or else the first of NAME, NAME-2, NAME-3 ... that no other source has."""
    # A slug keeps Latin letters only, which may leave nothing to tell a paper by.
    (stem,) = slugs([f"{digest(paper)[:8]}-{paper}" if loses_letters(paper) else paper], fallback="audit")
    numbered = sorted(path.name for path in out.glob(f"{stem}-[0-9]*/"))
    for name in (stem, *numbered):
        files = ReportFiles(out, name, source)
        if name not in taken and re.fullmatch(rf"{stem}(-\d+)?", name) and is_own(files):
            return files
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    places = (ReportFiles(out, name, source) for name in names if name not in taken)
    return next(files for files in places if not files.written())


def _source(plan: Plan, out: Path) -> str:
    if plan.path is None:
        return digest(f"the Audit object {plan.audit.paper}")
    if is_bundled(plan.path):
        return digest(f"the bundled audit {plan.audit.paper}")
    return source_of(plan.path, out)


def _is_report_of(plan: Plan, files: ReportFiles) -> bool:
    with suppress(InputError, LookupError, TypeError, ValueError):
        if recorded := files.recorded_source():
            return recorded == files.source
        return bool(files.written()) and _seems_report_of(plan, files)
    return False


def _seems_report_of(plan: Plan, files: ReportFiles) -> bool:
    """A manifest of version 0.1.0 records no source, but the report shows the command that wrote it."""
    commands = _COMMAND.findall(files.read(files.report))
    if plan.path is None or not commands:
        return plan.path is None and not commands
    words = shlex.split(commands[-1])
    if not words or words[0].startswith("--"):
        return is_bundled(plan.path)
    named, path = Path(words[0]), plan.path.resolve()
    if path.parts[-len(named.parts) :] != named.parts:
        return False
    # The command does not say where it was run. Unless that was beside the reports, the claims must agree.
    steps = json.loads(files.read(f"{files.name}/{VERDICTS}"))["verdicts"].keys()
    if (files.out.resolve().parent / named) == path and steps & plan.steps.keys():
        return True
    records = (json.loads(files.read(name)) for name in files.written() if "/proofs/" in name)
    proofs = (migrated(record) if record["format"] == 1 else record for record in records)
    return steps <= plan.steps.keys() and all(
        plan.steps[proof["id"]].claim in (None, Claim.parse(**proof["claim"])) for proof in proofs
    )
