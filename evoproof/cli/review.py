"""`evoproof review`: check a paper as it is."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from evoproof.audit import REVIEWER
from evoproof.cli import load_for_workers
from evoproof.cli.output import JobsOption, JsonOption, TheoremsOption, json_writer, paint, progress_line, say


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
    theorems: TheoremsOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", show_default="reports", help="Where the report, page and proofs go."),
    ] = None,
    json: JsonOption = None,
    seconds: Annotated[float, typer.Option(metavar="N", help="The time limit for each link.")] = 2,
    jobs: JobsOption = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Print every link, with the premises used.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Review again whenever a file changes.")] = False,
) -> None:
    """Give a status to every step of a paper's derivations, from its LaTeX alone.

    Exit status: 1 a link is suspect, 2 bad input, otherwise 0.
    """
    is_partial = bool(at or only)
    options: dict[str, Any] = {"root": root, "at": at or (), "only": only or (), "hints": hints}
    options |= {"out": out or (None if is_partial else Path("reports")), "seconds": seconds, "jobs": jobs}
    once = partial(
        _once, paper, json, verbose or is_partial, cache=not no_cache, theorems=theorems or (), **options
    )
    if watch:
        from evoproof.cli.watch import keep_reviewing

        keep_reviewing(paper, root, [*filter(None, [hints]), *(theorems or ())], once)
    once()


def _once(paper: Path, json: Path | None, verbose: bool, **options: Any) -> None:
    load_for_workers(REVIEWER)
    from evoproof import api
    from evoproof.report import actions
    from evoproof.reviewing.opening import folder_of

    write_json = json_writer(json, "review")
    with progress_line() as progress:
        found = api.review(paper, progress=progress, **options)
    write_json(found.to_json() if json else None)
    text = "\n".join(found.lines(paint, verbose=verbose))
    if actions.in_actions():
        text = actions.without_commands(text)
        for command in actions.workflow_commands(found, folder_of(paper)):
            typer.echo(command, err=str(json) == "-")
    say(text, json)
    sys.exit(found.status)
