"""Markdown pages that GitHub shows in full."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from evoproof import __version__
from evoproof.report.escaping import cell

MOST_CHARACTERS = 200_000
SIGNATURE = "Written by evoproof"
FOOTER = f"<sub>{SIGNATURE} {__version__}. `evoproof replay` on this folder checks the proofs again.</sub>"

Entry = TypeVar("Entry")


def page(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [columns, ["---"] * len(columns), *rows])


def folded(summary: str, *blocks: str) -> str:
    """`summary` is markup."""
    return "\n\n".join([f"<details><summary>{summary}</summary>", *blocks, "</details>"])


def paginated(entries: Iterable[Entry], share: Callable[[Entry], float]) -> list[list[Entry]]:
    """At least one page. `share` is how much of a page an entry fills."""
    pages: list[list[Entry]] = [[]]
    filled = 0.0
    for entry in entries:
        if pages[-1] and filled + share(entry) > 1:
            pages.append([])
            filled = 0.0
        pages[-1].append(entry)
        filled += share(entry)
    return pages
