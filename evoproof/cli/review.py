"""`evoproof review`: check a paper as it is."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from evoproof.cli.output import JobsOption, JsonOption, json_writer, paint, progress_line, say


def review(
    paper: Annotated[
        Path, typer.Argument(metavar="PAPER", help="A main .tex file, a folder, or a source archive.")
    ],
    root: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder above the paper's own that it may read from.")
    ] = None,
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE:LINE", help="Check only the links on this line, and write no report."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL", help="Check only this theorem, proof or equation, and write no report."
        ),
    ] = None,
    hints: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Types, assumptions and readings, one to a line.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", show_default="reports", help="Where the report and proofs go."),
    ] = None,
    json: JsonOption = None,
    seconds: Annotated[float, typer.Option(metavar="N", help="The time limit for each link.")] = 2,
    jobs: JobsOption = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Print every link, with the premises used.")
    ] = False,
) -> None:
    """Give a status to every step of a paper's derivations, from its LaTeX alone.

    Exit status: 1 a link is suspect, 2 bad input, otherwise 0.
    """
    from evoproof import api

    write_json = json_writer(json, "review")
    is_partial = bool(at or only)
    with progress_line() as progress:
        found = api.review(
            paper,
            root=root,
            at=at or (),
            only=only or (),
            hints=hints,
            out=out or (None if is_partial else Path("reports")),
            seconds=seconds,
            jobs=jobs,
            cache=not no_cache,
            progress=progress,
        )
    write_json(found.to_json() if json else None)
    say("\n".join(found.lines(paint, verbose=verbose or is_partial)), json)
    sys.exit(found.status)
