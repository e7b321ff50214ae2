"""`evoproof check`: check audits and write their reports."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from evoproof.audit import PROVER
from evoproof.cli import load_for_workers
from evoproof.cli.output import (
    JobsOption,
    JsonOption,
    MemoryOption,
    SecondsOption,
    TightOption,
    UnneededOption,
    json_writer,
    paint,
    progress_line,
    say,
)
from evoproof.report.escaping import one_line


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Claim files, Python audits or folders. By default, the two bundled papers.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", show_default="reports", help="Where reports and proofs go.")
    ] = None,
    json: JsonOption = None,
    seconds: SecondsOption = 10,
    jobs: JobsOption = None,
    memory: MemoryOption = 2048,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Raise the bounds and run long experiments.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of fuzzed and statistical checks.")] = 0,
    repair: Annotated[
        bool, typer.Option("--repair", help="Search for a proved repair of each refuted claim.")
    ] = False,
    unneeded: UnneededOption = False,
    tight: TightOption = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Show this step, result or pattern in full, and write no report."),
    ] = None,
    no_figures: Annotated[bool, typer.Option("--no-figures", help="Draw no figures in the reports.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Print every step in full.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
) -> None:
    """Check claim files and Python audits, and write a report on each.

    Exit status: 0 all holds or is as expected, 1 something fails, 3 something is unknown, 2 bad input.
    """
    options: dict[str, Any] = {"out": out or (None if only else Path("reports")), "only": only or ()}
    options |= {"seconds": seconds, "jobs": jobs, "memory": memory, "cache": not no_cache, "seed": seed}
    options |= {"thorough": thorough, "repair": repair, "unneeded": unneeded, "tight": tight}
    once = partial(_once, paths or [], json, verbose or bool(only), figures=not no_figures, **options)
    if watch:
        from evoproof.cli.watch import keep_checking

        keep_checking(paths or [], once)
    once()


def _once(paths: list[Path], json: Path | None, verbose: bool, **options: Any) -> None:
    load_for_workers(PROVER)
    from evoproof import api
    from evoproof.report.terminal import audit_lines

    write_json = json_writer(json, "check")
    with progress_line() as progress:
        report = api.check(*paths, progress=progress, **options)
    write_json(report.to_json() if json else None)
    blocks = [[*audit_lines(audit, paint=paint, verbose=verbose)] for audit in report.audits]
    for lines, file in zip(blocks, report.files, strict=False):
        lines.append(f"  Report: {one_line(str(file))}")
    say("\n\n".join(map("\n".join, blocks)), json)
    sys.exit(report.status)
