"""How long `review` takes.

CORPUS names a tab-separated table with the columns `source`, a folder beside it, and `main`, a file in that.
If it has a column `kind`, only the rows that say "paper" count. Without it, the example paper stands in.
"""

import csv
import json
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.commands import EVOPROOF, Row, Run, in_a_new_folder, table, timed
from benchmarks.example import example

COPIES = 5
FIRST_RESULT = (
    "import evoproof, sys; evoproof.review("
    "sys.argv[1], root=sys.argv[2], jobs=2, cache=False, progress=lambda *_: sys.exit())"
)


class Times(NamedTuple):
    links: int
    whole: float
    first: float
    edited: float
    one_link: float


def _review(main: Path, *options: str) -> Run:
    return timed(*EVOPROOF, "review", str(main), *options)


def _times(root: Path, main: Path) -> Times:
    options = "--root", str(root), "--jobs", "2"
    whole = _review(main, *options, "--json", "links.json").seconds
    links = json.loads(Path("links.json").read_text(encoding="utf-8"))["links"]
    checked = [link for link in links if link["status"] not in ("given", "unread")] or links
    middle = checked[len(checked) // 2]
    first = timed(sys.executable, "-c", FIRST_RESULT, str(main), str(root)).seconds
    one_link = _review(main, *options, "--no-cache", "--at", f"{middle['file']}:{middle['line']}").seconds
    _edit(main.parent, middle)
    return Times(len(links), whole, first, _review(main, *options).seconds, one_link)


def _edit(folder: Path, link: dict[str, Any]) -> None:
    """Add 0 before the link's sign."""
    path, place = folder / link["file"], link["column"] - 1
    lines = path.read_text("utf-8", "surrogateescape").split("\n")
    line = lines[link["line"] - 1]
    lines[link["line"] - 1] = f"{line[:place]}+ 0 {line[place:]}"
    path.write_text("\n".join(lines), "utf-8", "surrogateescape")


def _example(copies: int) -> Path:
    main = Path(f"example-{copies}/descent.tex")
    main.parent.mkdir(exist_ok=True)
    main.write_text(example(copies), encoding="utf-8")
    return main


def _papers(corpus: Path | None) -> Iterator[tuple[str, Times]]:
    if corpus is None:
        main = _example(1)
        yield "The example paper", _times(main.parent, main)
        return
    for row in csv.DictReader(corpus.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        if row.get("kind", "paper") == "paper":
            root = Path(shutil.copytree(corpus.parent / row["source"], Path("papers", row["source"])))
            yield row["source"], _times(root, root / row["main"])


def _summary(papers: list[Times]) -> Iterator[Row]:
    def spread(times: list[float]) -> str:
        return f"median {median(times):.1f} s, longest {max(times):.1f} s"

    links = sum(paper.links for paper in papers)
    each = sum(paper.whole for paper in papers) / links
    yield f"A link, on average over {links:,}, reading included", f"{each:.2f} s", "0.3 s"
    yield "The first result", spread([paper.first for paper in papers]), "3 s"
    yield "Again, after editing one display", spread([paper.edited for paper in papers]), "3 s"
    yield "One link with `--at`", spread([paper.one_link for paper in papers]), "3 s"


def _scaling() -> Iterator[Row]:
    short, long, alone = (
        _review(_example(copies), "--no-cache", "--jobs", jobs)
        for copies, jobs in ((COPIES, "2"), (10 * COPIES, "2"), (10 * COPIES, "1"))
    )
    yield (
        f"The example's results {10 * COPIES} times over, against {COPIES} times",
        f"{long.seconds:.1f} s, {long.seconds / short.seconds:.1f}x the time",
        "12x",
    )
    yield "The longer one: peak memory of all processes", f"{long.megabytes:.0f} MB", "2 GB"
    yield (
        "The longer one: `--jobs 2` against `--jobs 1`",
        f"{alone.seconds / long.seconds:.2f}x as fast",
        "1.8x",
    )


def measure() -> str:
    corpus = Path(name).resolve() if (name := os.environ.get("CORPUS")) else None
    with in_a_new_folder():
        _review(_example(1), "--no-cache")  # warms the disk cache and writes bytecode
        papers = dict(_papers(corpus))
        rows = [*_summary([*papers.values()]), *_scaling()]
    method = (
        "Wall time of whole processes, with two workers and reports; one run of each. The edit and `--at` "
        "take a paper's middle link. `make bench CORPUS=FILE` takes the papers from a table, "
        "as `benchmarks/reviews.py` describes."
    )
    each = [
        [name, str(links), *(f"{one:.1f} s" for one in times)] for name, (links, *times) in papers.items()
    ]
    heads = "Paper", "Links", "Whole review", "First result", "After an edit", "`--at`"
    return "\n\n".join(["## Reviewing a paper", method, table(rows), table(each, heads)])


if __name__ == "__main__":
    print(measure())
