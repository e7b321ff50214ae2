"""`evoproof init`: write a commented claim file to start from, or an example paper."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from evoproof.outputs import claim_file
from evoproof.report.escaping import one_line

DEFAULT_NAME = "paper.claims.toml"
EXAMPLE_PAPER = "descent.tex"


def init(
    path: Annotated[Path, typer.Argument(help="The file to write, or a folder for it.")] = Path(),
    paper: Annotated[bool, typer.Option("--paper", help="Write a short paper to try `review` on.")] = False,
) -> None:
    """Write a commented example of a claim file, or an example paper."""
    from importlib.resources import files

    if path.is_dir():
        path /= EXAMPLE_PAPER if paper else DEFAULT_NAME
    elif not paper and path.suffix != ".toml":
        path = path.with_name(f"{path.name.removesuffix('.claims')}.claims.toml")
    example = files(__package__).joinpath(EXAMPLE_PAPER if paper else "example.toml")
    claim_file(path).write(example.read_bytes())
    name = one_line(shlex.quote(str(path)))
    if paper:
        typer.echo(f"Wrote {name}. Now run:\n  evoproof review {name}")
    else:
        typer.echo(f"Wrote {name}. Edit it, then run:\n  evoproof check {name} --repair")
