"""Checking a folder of reports again, by the kernel alone."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from graphlib import CycleError, TopologicalSorter
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from evoproof.audit.nursery import preload
from evoproof.audit.workers import Failure, Job, Task, Workers, check_jobs, check_seconds
from evoproof.errors import InputError
from evoproof.files import naming, read_text
from evoproof.report import smtlib
from evoproof.report.escaping import one_line
from evoproof.report.folder import MANIFEST, MOST_BYTES, STEPS, VERDICTS, ReportFiles, digest, source_of
from evoproof.report.pages import SIGNATURE
from evoproof.report.statement import sections
from evoproof.report.stored import KERNEL_VERDICTS, Confirmed, confirm
from evoproof.report.wording import counted

_LEAVES = ".leaves"  # ends the name of an exported folder; the name of a report has no dot


@dataclass(repr=False)
class Replay:
    """What `replay` found. `leaves_confirmed` is None when cvc5 was not asked."""

    reports: int = 0
    proofs: int = 0
    assumed: int = 0
    decided_again: int = 0
    queries: int = 0
    leaves: int = 0
    leaves_confirmed: int | None = None
    rejected: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        return 1 if self.rejected else 3 if self.unfinished else 0

    def to_json(self) -> dict[str, Any]:
        return {"status": self.status} | asdict(self)

    def __repr__(self) -> str:
        second = "cvc5 was not asked (the extra evoproof[cvc5] installs it)"
        if self.leaves_confirmed is not None:
            second = f"cvc5 confirmed {self.leaves_confirmed:,}"
        notes = []
        if self.decided_again:
            notes.append(f"Claims of format 1 that had to be decided again: {self.decided_again:,}")
        return "\n".join(
            [
                *(f"REJECTED {one_line(text)}" for text in self.rejected),
                *(f"UNFINISHED {one_line(text)}" for text in self.unfinished),
                f"{counted(self.reports, 'report')}: the kernel accepted {counted(self.proofs, 'proof')}; "
                f"{len(self.rejected):,} rejected, {counted(self.assumed, 'claim')} taken on trust",
                *notes,
                f"Stored queries that gave their answer again: {self.queries:,}",
                f"Solver leaves: {self.leaves:,}; {second}",
            ]
        )


def replay(
    folder: str | os.PathLike[str],
    *,
    export: str | os.PathLike[str] | None = None,
    seconds: float = 120,
    second_opinion: float = 2,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Replay:
    """Judge every stored proof against the statement that its report shows, and solve stored queries again.

    If cvc5 is installed it gets `second_opinion` seconds for each solver leaf. `export` receives the leaves.
    """
    check_seconds(seconds)
    check_seconds(second_opinion or seconds)
    check_jobs(jobs)
    reports = _reports_in(Path(folder))
    second_opinion = second_opinion if find_spec("cvc5") else 0
    found = Replay(len(reports), leaves_confirmed=0 if second_opinion else None)
    preload(__name__)
    with Workers(jobs=jobs, progress=progress) as workers:
        replays = [_ReportReplay(files, found, workers, seconds, second_opinion) for files in reports]
        workers.run()
    for each in replays:
        each.check_lemmas()
        if export is not None:
            each.export(Path(export))
    found.rejected.sort()
    found.unfinished.sort()
    return found


def _reports_in(folder: Path) -> list[ReportFiles]:
    if os.path.isfile(folder / MANIFEST):
        return [ReportFiles(folder.resolve().parent, folder.resolve().name)]
    with naming(folder, "read it as a folder of reports"):
        paths = list(folder.iterdir())
    names = set()
    for path in paths:
        # Other people's files may lie here. A report is known by its page or, failing that, by its manifest.
        with suppress(InputError):
            if path.suffix == ".md" and path.is_file() and _is_report(read_text(path, most_bytes=MOST_BYTES)):
                names.add(path.stem)
            elif path.suffix != _LEAVES and ReportFiles(folder, path.name).written():
                names.add(path.name)
    if not names:
        raise InputError(
            f"{folder}: holds no report; give the folder that `evoproof check` or `review` wrote to"
        )
    return [ReportFiles(folder, name) for name in sorted(names)]


def _is_report(text: str) -> bool:
    return bool(sections(text)) or f"\n<sub>{SIGNATURE} " in text


class _ReportReplay:
    """The tasks of one report, which start as it is made."""

    def __init__(
        self, files: ReportFiles, found: Replay, workers: Workers, seconds: float, second_opinion: float
    ) -> None:
        self.files, self.found, self.workers = files, found, workers
        self.seconds, self.second_opinion = seconds, second_opinion
        self.confirmed: dict[str, tuple[str, Confirmed]] = {}
        self.verdicts: dict[str, str] | None = None
        self.unfinished = False
        self.leaves: dict[str, str] = {}
        try:
            self._start()
        except InputError as error:
            found.rejected.append(str(error))

    def _reject(self, path: str, reason: str) -> None:
        self.found.rejected.append(f"{self.files.out / path}: {reason}")

    def _start(self) -> None:
        files, name = self.files, self.files.name
        stored = {path.stem for path in (files.out / name / "proofs").glob("*.json")}
        written = self._unedited()
        pages = [files.report, *(path for path in written if path.startswith(f"{name}/{STEPS}/"))]
        shown = [section for path in pages for section in sections(files.read(path))]
        for slug, verdict, section in shown:
            path = f"{name}/proofs/{slug}.json"
            if slug in stored:
                text = files.read(path)
                self.workers.add(
                    self._proof(path, text, verdict, section, digest(text) in written.get(path, ()))
                )
            elif verdict in KERNEL_VERDICTS:
                self._reject(path, f"is missing, and the report shows {verdict}")
        for slug in stored - {slug for slug, _, _ in shown}:
            self._reject(f"{name}/proofs/{slug}.json", "belongs to no step of the report")
        try:
            listing = json.loads(files.read(f"{name}/{VERDICTS}"))
            answers, self.verdicts = dict(listing["queries"]), dict(listing["verdicts"])
        except (LookupError, RecursionError, TypeError, ValueError):
            raise InputError(f"{files.out / name / VERDICTS}: lists no verdicts or queries") from None
        for path in (f"{name}/{path}" for path in answers if f"{name}/{path}" not in written):
            self._reject(path, "is not in the manifest")
        for path in filter(lambda path: path.endswith(".smt2"), written):
            self.workers.add(self._query(path, files.read(path), answers.get(path.removeprefix(f"{name}/"))))

    def _unedited(self) -> dict[str, list[str]]:
        """The manifest. The kernel vouches for the proofs; every other file has only its digest."""
        files, written = self.files, {}
        with suppress(InputError):
            written = files.written()
        if not written:
            raise InputError(f"{files.out / files.name / MANIFEST}: is missing or damaged")
        others = (path for path in written if not path.startswith(f"{files.name}/proofs/"))
        for path in sorted({files.report, f"{files.name}/{VERDICTS}", *others}):
            if digest(files.read(path)) not in written.get(path, ()):
                self._reject(path, "has been edited since it was written, or its manifest has")
        return written

    def _failed(self, path: str, failure: Failure) -> None:
        if failure.by_clock:
            self.unfinished = True
            self.found.unfinished.append(f"{self.files.out / path}: {failure.message}; raise --seconds")
        else:
            self._reject(path, failure.message)

    def _proof(self, path: str, text: str, shown: str, section: str, is_unedited: bool) -> Task:
        confirmed = yield Job(confirm, (text, shown, section, is_unedited), self.seconds)
        if isinstance(confirmed, Failure):
            self._failed(path, confirmed)
            return
        if self.verdicts is not None and self.verdicts.get(confirmed.id) != shown:
            self._reject(path, f"the report shows {shown}, and {VERDICTS} does not for {confirmed.id!r}")
        self.confirmed[path] = (shown, confirmed)
        self.found.proofs += confirmed.proofs
        self.found.decided_again += confirmed.decided_again
        self.found.assumed += confirmed.verdict == "assumed"
        for place, leaf in enumerate(dict.fromkeys(confirmed.leaves), 1):
            self.found.leaves += 1
            self.leaves[f"{Path(path).stem}.{place}.smt2"] = leaf
            if self.second_opinion:
                self.workers.add(self._leaf(path, place, leaf))

    def _leaf(self, path: str, place: int, leaf: str) -> Task:
        answer = yield Job(smtlib.cvc5_answer, (leaf, self.second_opinion), self.second_opinion + 0.5)
        if answer == "sat":
            self._reject(path, f"the solvers disagree on leaf {place}: Z3 says unsat and cvc5 says sat")
        self.found.leaves_confirmed = (self.found.leaves_confirmed or 0) + (1 if answer == "unsat" else 0)

    def _query(self, path: str, script: str, expected: object) -> Task:
        answer = yield Job(smtlib.z3_answer, (script,), self.seconds)
        if isinstance(answer, Failure):
            self._failed(path, answer)
        elif answer == "unknown":
            self.found.unfinished.append(f"{self.files.out / path}: Z3 answers unknown")
        elif answer != expected:
            self._reject(path, f"Z3 answers {answer}, and the report relies on {expected}")
        else:
            self.found.queries += 1

    def check_lemmas(self) -> None:
        """A lemma must be a confirmed claim, no weaker than what rests on it, and in no cycle."""
        by_id = {
            confirmed.id: (path, shown, confirmed) for path, (shown, confirmed) in self.confirmed.items()
        }
        premises: dict[str, list[str]] = {}
        for path, (shown, confirmed) in self.confirmed.items():
            for name, claim in confirmed.lemmas:
                source, source_shown, lemma = by_id.get(name, ("", "", None))
                if lemma is None and self.unfinished:
                    continue
                if lemma is None or lemma.claim != claim or lemma.verdict not in ("proved", "assumed"):
                    self._reject(path, f"its lemma {name!r} is no confirmed claim of this report")
                elif shown in ("proved", "vacuous") and source_shown != "proved":
                    self._reject(path, f"it is shown as {shown}, and its lemma {name!r} as {source_shown}")
                premises.setdefault(path, []).append(source)
        try:
            TopologicalSorter(premises).prepare()
        except CycleError as error:
            self._reject(error.args[1][0], "it rests on itself, through its lemmas")

    def export(self, folder: Path) -> None:
        target = ReportFiles(folder, self.files.name + _LEAVES, source_of(self.files.out, folder))
        target.replace({f"{target.name}/{name}": leaf for name, leaf in self.leaves.items()})
