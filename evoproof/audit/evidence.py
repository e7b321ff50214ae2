"""What a step that runs code is given, and what it can leave for the report."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Literal, SupportsFloat, get_args

from evoproof.errors import EvoproofError, InputError

if TYPE_CHECKING:
    import numpy


class Violation(EvoproofError, AssertionError):
    """Raised by a check that fails. The keywords are the instance that reproduces the failure."""

    def __init__(self, message: str, /, **instance: object) -> None:
        super().__init__(message)
        self.instance = instance_of(instance)


def shown(value: object) -> str:
    """A value as an instance lists it: in full, and on one line."""
    return " ".join(str(value.tolist() if hasattr(value, "tolist") else value).split())


Style = Literal["line", "dashed", "points", "steps", "faults"]


@dataclass(frozen=True)
class Series:
    """One curve of a plot; `low` and `high` add a band, such as a confidence interval."""

    label: str
    x: Iterable[SupportsFloat]
    y: Iterable[SupportsFloat]
    low: Iterable[SupportsFloat] = ()
    high: Iterable[SupportsFloat] = ()
    style: Style = "line"

    def __post_init__(self) -> None:
        if self.style not in get_args(Style):
            raise InputError(f"series {self.label!r}: the style is one of {', '.join(get_args(Style))}")
        # Six digits are more than a figure shows, and keep its bytes clear of rounding noise.
        columns = {
            name: [float(f"{float(value):.6g}") for value in getattr(self, name)]
            for name in ("x", "y", "low", "high")
        }
        size = len(columns["x"])
        if len(columns["y"]) != size or {len(columns["low"]), len(columns["high"])} not in ({0}, {size}):
            raise InputError(f"series {self.label!r}: x, y and any low and high need the same length")
        for name, column in columns.items():
            object.__setattr__(self, name, column)


@dataclass(frozen=True)
class Plot:
    """A figure, kept as data until a report draws it."""

    caption: str
    series: list[Series]
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Table:
    """A table of text."""

    caption: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Query:
    """An SMT-LIB script with one `check-sat`, and the answer that the check relied on."""

    name: str
    smtlib: str
    answer: str


@dataclass
class Evidence:
    """Everything that a step leaves for the report beside its verdict."""

    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)


class Run:
    """The argument of a step that runs code: its seed, the `--thorough` flag, and a place for evidence."""

    def __init__(self, *, seed: int = 0, thorough: bool = False) -> None:
        self.seed = seed
        self.thorough = thorough
        self.evidence = Evidence()
        self.has_drawn = False

    def rng(self, *key: object) -> numpy.random.Generator:
        """A fresh NumPy generator that depends only on the seed and on `key`."""
        import numpy

        self.has_drawn = True
        return numpy.random.default_rng(seed_from(self.seed, *key))

    def note(self, text: str) -> None:
        """Add a sentence to the step's section of the report."""
        self.evidence.notes.append(str(text))

    def table(self, caption: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Add a table. Floats are rounded to four digits; everything else goes through `str`."""
        cells = [[_cell(value) for value in row] for row in rows]
        if any(len(row) != len(columns) for row in cells):
            raise InputError(f"table {caption!r}: every row needs {len(columns)} cells, one per column")
        self.evidence.tables.append(Table(caption, list(columns), cells))

    def plot(
        self,
        caption: str,
        series: Sequence[Series],
        *,
        x_label: str,
        y_label: str,
        log_x: bool = False,
        log_y: bool = False,
    ) -> None:
        """Add a figure, which the report draws from the data."""
        self.evidence.plots.append(Plot(caption, list(series), x_label, y_label, log_x, log_y))

    def query(self, name: str, smtlib: str, *, answer: Literal["sat", "unsat"]) -> None:
        """Store a query that the check has solved, so that `evoproof replay` can solve it again."""
        if answer not in ("sat", "unsat"):
            raise InputError(f"query {name!r}: the answer is 'sat' or 'unsat', not {answer!r}")
        self.evidence.queries.append(Query(name, smtlib, answer))


def seed_from(*key: object) -> int:
    """A 32-bit seed that depends only on the text of `key`."""
    return int.from_bytes(hashlib.sha256(repr([shown(part) for part in key]).encode()).digest()[:4])


def _cell(value: object) -> str:
    inexact = isinstance(value, Real) and not hasattr(value, "denominator")
    return f"{value:.4g}" if inexact else shown(value)


def instance_of(arguments: Mapping[str, object]) -> dict[str, str]:
    """The arguments of a failing call, as text."""
    return {name: shown(value) for name, value in arguments.items()}
