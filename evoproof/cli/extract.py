"""`evoproof extract`: from a paper's LaTeX to a claim file."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from evoproof.cli.output import JsonOption, json_writer, say
from evoproof.errors import InputError
from evoproof.outputs import claim_file

if TYPE_CHECKING:
    from evoproof.latex.drafts import Extraction

_REASONS_SHOWN = 10


def extract(
    paper: Annotated[Path, typer.Argument(metavar="PAPER", help="A main .tex file, a folder or an archive.")],
    root: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder above the paper's own that it may read from.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            show_default="PAPER.claims.toml",
            help="The new claim file; - means standard output.",
        ),
    ] = None,
    log: Annotated[
        Literal["e", "2"] | None,
        typer.Option(help=r"The base of a bare \log, if the paper leaves it in doubt."),
    ] = None,
    json: JsonOption = None,
) -> None:
    """Write a draft claim for each link of a LaTeX paper, with its premises."""
    from evoproof.latex import drafts
    from evoproof.reviewing.opening import open_paper

    out = out or Path(f"{paper.stem}.claims.toml")
    if str(out) == "-" == str(json):
        raise InputError("--out and --json cannot both be standard output; give one of them a file")
    output = None if str(out) == "-" else claim_file(out)
    write_json = json_writer(json, "extract")
    found = drafts.drafts_of(open_paper(paper, root), paper, log=log)
    if output is None:
        typer.echo(found.to_toml().encode(), nl=False)
    else:
        output.write(found.to_toml().encode(errors="replace"))
        closing = [
            f"Wrote {len(found.drafts)} draft claim(s) to {out}. Compare them with the paper, then run",
            f"  evoproof check {shlex.quote(str(out))} --repair",
        ]
        lines = _summary(found) + (closing if found.drafts else [f"Nothing could be read; {out} lists why."])
        say("\n".join(lines), json)
    write_json(found.to_json())


def _summary(found: Extraction) -> list[str]:
    """The counts and the first reasons."""
    counts = found.relations
    lines = [
        f"{counts.total()} displayed relation(s): {counts['whole']} read, {counts['part']} read in part,"
        f" {counts['none']} not read.",
        *(f"  {reason}" for reason in found.not_read[:_REASONS_SHOWN]),
    ]
    if found.not_read[_REASONS_SHOWN:]:
        lines.append(f"  ... and {len(found.not_read) - _REASONS_SHOWN} more, under not_checked in the file.")
    return lines
