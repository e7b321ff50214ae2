"""State diagrams, space-time pictures and plots of bloat."""

import io
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from evoproof.errors import InputError
from evoproof.machines.bits import to_cells
from evoproof.machines.machine import HALT, Machine, reads, state_name
from evoproof.machines.simulator import DEFAULT_STEPS, Run, run, trace
from evoproof.outputs import ImageFile

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PICTURED_CELLS = 1_000_000
_PIXELS = 800
_TEXT_ROWS, _TEXT_COLUMNS = 120, 100


def state_diagram(machine: Machine) -> str:
    """The machine as a Mermaid state diagram. Undefined entries are left out."""

    def node(index: int) -> str:
        return "[*]" if index == HALT else state_name(index).replace("{", "S").rstrip("}")

    lines = ["stateDiagram-v2", f"    [*] --> {node(0)}"]
    for index, state in enumerate(machine.states):
        for symbol, entry in enumerate(state):
            if entry is None:
                continue
            if reads(state):
                label = f"read {('0', '1', 'end')[symbol]}"
            else:
                label = f"cell {symbol}, write {entry.write}, {'left' if entry.move < 0 else 'right'}"
            label += f", output {entry.emit}" if entry.emit else ""
            lines.append(f"    {node(index)} --> {node(entry.next)}: {label}")
    return "\n".join(lines)


def _sampling(machine: Machine, bits: str, steps: int, rows: int, most_cells: int) -> tuple[Run, int]:
    """The whole run, and the steps between rows."""
    whole = run(machine, bits, steps=steps)
    if len(whole.tape) > most_cells:
        larger = ", or draw to an image file, which holds more" if most_cells < MOST_PICTURED_CELLS else ""
        raise InputError(
            f"The run uses {len(whole.tape):,} cells, and this picture holds {most_cells:,}: "
            f"allow fewer steps{larger}."
        )
    return whole, max(1, -(-whole.steps // rows))


def _aligned(now: Run, whole: Run) -> tuple[str, int]:
    """The tape and the head in the frame of the whole run, with a spare cell at each side."""
    margin = 1 + whole.origin - now.origin
    return ("0" * margin + now.tape).ljust(len(whole.tape) + 2, "0"), margin + now.head


def space_time_text(machine: Machine, bits: str = "", *, steps: int = DEFAULT_STEPS) -> str:
    """The work tape over time, as text: # is a one, and brackets mark the head. Long runs are sampled."""
    whole, every = _sampling(machine, bits, steps, _TEXT_ROWS, _TEXT_COLUMNS)
    lines = []
    for now in trace(machine, bits, steps=whole.steps, every=every):
        tape, head = _aligned(now, whole)
        cells = tape.replace("0", ".").replace("1", "#")
        row = f"{' '.join(cells[:head]):>{2 * head}}[{cells[head]}]{' '.join(cells[head + 1 :])}"
        output = now.output if len(now.output) <= 24 else "..." + now.output[-21:]
        lines.append(f"{now.steps:>{len(str(whole.steps))}} {row:<{2 * len(cells) + 1}} {output}".rstrip())
    return "\n".join(lines)


def picture_saver(path: str | Path) -> Callable[["Figure"], None]:
    """What writes a figure to this file. The place is checked now, before the work to draw it."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot draw to {path}: end the name in .png, .svg or .pdf.")
    file = ImageFile(Path(path), "picture")

    def save(figure: "Figure") -> None:
        image = io.BytesIO()
        figure.savefig(image, format=suffix[1:], dpi=150)
        file.write(image.getvalue())

    return save


def draw_space_time(
    machine: Machine, bits: str = "", *, path: str | Path, steps: int = DEFAULT_STEPS
) -> None:
    """Draw the work tape over time to a .png, .svg or .pdf file, which may replace only an earlier picture.

    Long runs are sampled.
    """
    save = picture_saver(path)
    import numpy
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    whole, every = _sampling(machine, bits, steps, _PIXELS, MOST_PICTURED_CELLS)
    width, left = len(whole.tape) + 2, -whole.origin - 1
    edges = numpy.arange(0, width, -(-width // _PIXELS))
    rows, heads = [], []
    for now in trace(machine, bits, steps=whole.steps, every=every):
        tape, head = _aligned(now, whole)
        ones = numpy.add.reduceat(numpy.frombuffer(to_cells(tape), numpy.uint8), edges, dtype=float)
        rows.append(ones / numpy.diff(edges, append=width))
        heads.append(left + head)
    figure = Figure(figsize=(7, 7), layout="constrained")
    axes = figure.add_subplot(xlabel="cell (dark is 1)", ylabel="step", title=str(machine)[:70])
    extent = (left - 0.5, left + width - 0.5, (len(rows) - 0.5) * every, -0.5 * every)
    axes.imshow(rows, cmap="Blues", vmin=0, vmax=1.2, aspect="auto", extent=extent, interpolation="nearest")
    if every == 1:
        axes.scatter(heads, range(len(heads)), s=max(1, 300 / len(rows)), color="darkorange", linewidths=0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    save(figure)


def bloat_figure(sizes: Mapping[str, Sequence[float]]) -> "Figure":
    """The mean size of a population by generation, with one curve for each named fitness."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="generation", ylabel="mean number of states")
    for fitness, curve in sizes.items():
        axes.plot(range(1, len(curve) + 1), curve, label=fitness)
    axes.set_ylim(bottom=0)
    axes.legend(title="fitness")
    return figure
