"""`evoproof replay`: check the stored proofs again."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from evoproof.cli import load_for_workers
from evoproof.cli.output import JobsOption, JsonOption, json_writer, progress_line, say


def replay(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder of reports that `review` or `check` wrote.")
    ],
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each solver leaf there, as SMT-LIB.")
    ] = None,
    seconds: Annotated[
        float, typer.Option(metavar="N", help="The time limit for each proof or query.")
    ] = 120,
    second_opinion: Annotated[
        float,
        typer.Option(metavar="N", min=0, max=10**6, help="Seconds that cvc5 gets for each leaf; 0 skips it."),
    ] = 2,
    jobs: JobsOption = None,
    json: JsonOption = None,
) -> None:
    """Check every stored proof with the kernel alone, against the statement that its report shows.

    Exit status: 0 all confirmed, 1 something is rejected, 3 something ran out of time, 2 bad input.
    """
    load_for_workers("evoproof.report.replaying")
    from evoproof.report import replaying

    write_json = json_writer(json, "replay")
    with progress_line() as progress:
        found = replaying.replay(
            folder,
            export=export,
            seconds=seconds,
            second_opinion=second_opinion,
            jobs=jobs,
            progress=progress,
        )
    write_json(found.to_json())
    say(str(found), json)
    sys.exit(found.status)
