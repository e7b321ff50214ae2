"""Drawing plots as SVG whose bytes depend on the data alone."""

from __future__ import annotations

import io
import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from evoproof.audit.cache import Entry
from evoproof.audit.evidence import Plot
from evoproof.audit.nursery import preload
from evoproof.audit.workers import Failure, Job, Task, Workers
from evoproof.report.escaping import one_line
from evoproof.report.sides import Failing, plot_of_sides

DRAWING_SECONDS = 60  # matplotlib builds a font list on its first use
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555")
STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "dashed": {"linestyle": "--"},
    "points": {"linestyle": "", "marker": "o", "markersize": 4},
    "faults": {"linestyle": "", "marker": "o", "markersize": 3.5, "color": "#cf222e"},
    "steps": {"drawstyle": "steps-post"},
}
SETTINGS: dict[Any, Any] = {
    "svg.hashsalt": "evoproof",
    "svg.fonttype": "none",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Drawing(NamedTuple):
    caption: str
    svg: str


def drawn(
    subjects: Sequence[Plot | Failing], *, jobs: int | None, cache: bool
) -> list[Drawing | Failure | None]:
    """A drawing of each. Only one that the cache lacks imports matplotlib, and only in a worker."""
    keys = [
        asdict(s) if isinstance(s, Plot) else [s.claim.to_json(), s.witness, s.is_wanted] for s in subjects
    ]
    entries = [Entry.of("figure", key, enabled=cache) for key in keys]
    drawings: dict[int, Drawing | Failure | None] = {}
    for index, entry in enumerate(entries):
        match entry.get():
            case {"drawing": [str(caption), str(svg)]}:
                drawings[index] = Drawing(caption, svg)
            case {"drawing": None}:
                drawings[index] = None

    def task(index: int) -> Task:
        drawing = drawings[index] = yield Job(_drawing, (subjects[index],), DRAWING_SECONDS)
        if not isinstance(drawing, Failure):
            entries[index].put({"drawing": drawing})

    if len(drawings) < len(subjects):
        preload(__name__)
    with Workers(jobs=jobs) as workers:
        for index in range(len(subjects)):
            if index not in drawings:
                workers.add(task(index))
        workers.run()
    return [drawings[index] for index in range(len(subjects))]


def _drawing(subject: Plot | Failing) -> Drawing | None:
    plot = subject if isinstance(subject, Plot) else plot_of_sides(subject)
    return Drawing(plot.caption, _svg(plot)) if plot else None


def _svg(plot: Plot) -> str:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", SETTINGS]):
        figure = Figure(figsize=(6.4, 3.2), layout="constrained")
        axes = figure.add_subplot(xlabel=_label(plot.x_label), ylabel=_label(plot.y_label))
        axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
        lines = []
        for index, series in enumerate(plot.series):
            x, y, low, high = (
                list(map(float, values)) for values in (series.x, series.y, series.low, series.high)
            )
            colour = COLOURS[index % len(COLOURS)]
            look: dict[str, Any] = {"color": colour} | STYLES[series.style]
            lines += axes.plot(x, y, **look)
            if low and series.style == "points":
                axes.vlines(x, low, high, color=colour, linewidth=1)
            elif low:
                axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
        axes.grid(alpha=0.25)
        labels = [_label(series.label) for series in plot.series]
        columns = max(1, min(3, 80 // (8 + max(map(len, labels), default=0))))
        figure.legend(lines, labels, loc="outside upper center", ncols=columns, frameon=False)
        output = io.StringIO()
        figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
    return output.getvalue()


def _label(text: str) -> str:
    return one_line(text).replace("`", "").replace("$", r"\$")
