"""What the commands share: their common options, JSON, colour and progress."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from evoproof.outputs import json_bytes, json_file

COLOURS = {
    **dict.fromkeys(("proved", "stands", "follows"), "green"),
    **dict.fromkeys(("bounded", "tested"), "cyan"),
    **dict.fromkeys(
        ("refuted", "violated", "vacuous", "false as stated", "gap", "has a gap", "suspect"), "red"
    ),
    **dict.fromkeys(("unknown", "undecided", "unread"), "magenta"),
    **dict.fromkeys(("stands with repairs", "conditional"), "yellow"),
}


JsonOption = Annotated[
    Path | None,
    typer.Option("--json", metavar="FILE", help="Write JSON to FILE; - means standard output alone."),
]
SecondsOption = Annotated[float, typer.Option(metavar="N", help="The time limit for each claim.")]
MemoryOption = Annotated[int, typer.Option(metavar="MB", help="The memory limit for each worker.")]
JobsOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, show_default="one per core, up to 8", help="The number of workers."),
]
UnneededOption = Annotated[
    bool, typer.Option("--unneeded", help="Name the assumptions that a proved claim can do without.")
]
TheoremsOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE.toml", help="Theorems of your own, to take on trust. Repeat it for more."),
]
TightOption = Annotated[bool, typer.Option("--tight", help="Find where a proved inequality is an equality.")]


def json_writer(path: Path | None, command: str) -> Callable[[Any], None]:
    """What writes the command's JSON: to the file, to standard output for `-`, or nowhere for None."""
    if path is None:
        return lambda _: None
    if str(path) == "-":
        return lambda data: typer.echo(json_bytes(data).decode(), nl=False)
    output = json_file(path, command)
    return lambda data: output.write(json_bytes(data))


def say(text: str, json: Path | None) -> None:
    """Print for a person, unless standard output carries the JSON."""
    if str(json) != "-":
        encoding = sys.stdout.encoding or "utf-8"
        typer.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def paint(text: str, word: str) -> str:
    return text if os.environ.get("NO_COLOR") else typer.style(text, fg=COLOURS.get(word), bold=True)


@contextmanager
def progress_line() -> Iterator[Callable[[int, int], None] | None]:
    """A counter on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    try:
        yield lambda done, total: typer.echo(f"\rChecked {done:,} of {total:,}", nl=False, err=True)
    finally:
        typer.echo("\r\x1b[K", nl=False, err=True)
