"""`evoproof init`: write a commented claim file to start from."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from evoproof.outputs import claim_file
from evoproof.report.escaping import one_line

DEFAULT_NAME = "paper.claims.toml"


def init(
    path: Annotated[Path, typer.Argument(help="The file to write, or a folder for it.")] = Path(DEFAULT_NAME),
) -> None:
    """Write a commented example of a claim file."""
    from importlib.resources import files

    if path.is_dir():
        path /= DEFAULT_NAME
    elif path.suffix != ".toml":
        path = path.with_name(f"{path.name.removesuffix('.claims')}.claims.toml")
    claim_file(path).write(files(__package__).joinpath("example.toml").read_bytes())
    name = one_line(shlex.quote(str(path)))
    typer.echo(f"Wrote {name}. Edit it, then run:\n  evoproof check {name} --repair")
