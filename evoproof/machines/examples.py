"""Samples of inputs with the outputs wanted, and the CSV files that hold them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from evoproof.errors import InputError
from evoproof.machines.bits import from_integer, require_bits

MOST_BITS = 1_000_000
"""The most bits in a sample, inputs and outputs together."""
MOST_BYTES = 8_000_000

_INPUT_NAME = re.compile(r"(inputs?|in|x)(?![a-z])", re.IGNORECASE)
_OUTPUT_NAME = re.compile(r"(expected|target)?[ _]?(outputs?|out|y|expected|target)(?![a-z])", re.IGNORECASE)
# Spreadsheet users protect leading zeros by typing '0011 or ="0011".
_CELL = re.compile(r"""'?([01]*)|'([01]*)'|="([01]*)"|ε""")


class Example(NamedTuple):
    """The pair (x, y) of the paper."""

    input: str
    output: str


def examples_of(function: Callable[[str], str], inputs: Iterable[str]) -> list[Example]:
    """The values of `function` on these inputs, as a sample."""
    return [Example(bits, function(bits)) for bits in inputs]


def checked_sample(pairs: Iterable[tuple[str, str]], places: Sequence[str] = ()) -> list[Example]:
    """The pairs as a sample that some machine fits; `places` names them in errors."""
    examples = [Example(*pair) for pair in pairs]
    if not examples:
        raise InputError("There are no examples: give at least one input with its output.")
    if sum(len(x) + len(y) for x, y in examples) > MOST_BITS:
        raise InputError(f"The examples hold more than the limit of {MOST_BITS:,} bits: use fewer.")
    first: dict[str, tuple[str, str]] = {}
    for index, (x, y) in enumerate(examples):
        place = places[index] if places else f"example {index + 1}"
        require_bits(x, f"The input of {place}")
        require_bits(y, f"The output of {place}")
        other_place, other = first.setdefault(x, (place, y))
        if other != y:
            raise InputError(
                f"The examples contradict each other: the input {_shown(x)} has the output {_shown(other)} "
                f"in {other_place} and {_shown(y)} in {place}. Correct or delete one of them."
            )
    return examples


def read_examples(path: str | Path, *, integers: bool = False) -> list[Example]:
    """Read a CSV file of inputs and outputs. Leading zeros and empty cells are data; a header is optional.

    With `integers` the cells are decimal numbers, which stand for bit strings as in `from_integer`.
    """
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_BYTES + 1)
        return _parse(text, integers)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class _Row(NamedTuple):
    number: int
    cells: list[str]
    quoted: bool


def _parse(text: str, integers: bool) -> list[Example]:
    if len(text) > MOST_BYTES:
        raise InputError(f"The file is larger than the limit of {MOST_BYTES:,} bytes: use fewer examples.")
    if "\0" in text:
        raise InputError("This is not UTF-8 text (it may be UTF-16 or a workbook): save it as CSV UTF-8.")
    rows = _rows(text)
    start, columns = _layout(rows)
    # An empty row of a wider table cannot be an example, which would fill the other columns.
    wide = any(any(row.cells[2:]) for row in rows[max(start - 1, 0) :])
    # Files joined end to end repeat their header.
    header = rows[start - 1].cells if start else None
    rows = [row for row in rows[start:] if row.cells != header and (any(row.cells) or not (wide or integers))]
    examples = _settle_bare_rows(
        rows, [_example(row, columns, _coded if integers else _bits) for row in rows]
    )
    return checked_sample(examples.values(), [f"row {number}" for number in examples])


def _rows(text: str) -> list[_Row]:
    lines = io.StringIO(text).readlines()
    separator = max(",;\t|", key=lambda mark: sum(mark in line for line in lines))
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [
            _Row(reader.line_num, [c.strip() for c in cells], '"' in lines[reader.line_num - 1])
            for cells in reader
        ]
    except csv.Error as error:
        raise InputError(f"Cannot read row {reader.line_num} as CSV: {error}.") from None
    return [row for row in rows if row.cells not in ([], [""]) and not _is_comment(row)]


def _is_comment(row: _Row) -> bool:
    """A spreadsheet's error value, such as #N/A or #REF!, is a damaged example and no comment."""
    return re.match("```|#(?![A-Z/0]+[!?]|N/A)", row.cells[0]) is not None and not _named_columns(row)


def _named_columns(row: _Row) -> tuple[int, int] | None:
    cells = [cell.lstrip("# ") for cell in row.cells]
    inputs, outputs = (
        [i for i, c in enumerate(cells) if name.match(c)] for name in (_INPUT_NAME, _OUTPUT_NAME)
    )
    if not inputs or not outputs:
        return None
    if len(inputs) + len(outputs) > 2:
        raise InputError(f"Row {row.number} names several input or output columns: keep one of each.")
    return inputs[0], outputs[0]


def _layout(rows: list[_Row]) -> tuple[int, tuple[int, int] | None]:
    """Where the examples start, and the columns that a header gives them."""
    after_titles = 0
    for index, row in enumerate(rows):
        if columns := _named_columns(row):
            return index + 1, columns
        filled = [cell for cell in row.cells if cell]
        # A mistyped first example must be reported, not taken for a title.
        if any(_CELL.fullmatch(cell) or re.fullmatch(r"-?\d\S*", cell) for cell in filled):
            break
        if filled:
            after_titles = index + 1
    return after_titles, None


def _example(row: _Row, columns: tuple[int, int] | None, read: Callable[[_Row, int], str]) -> Example:
    if columns is None and any(row.cells[2:]):
        raise InputError(f"Row {row.number} has more than two cells: head two columns input and output.")
    columns = columns or (0, 1)
    if len(row.cells) <= max(columns):
        raise InputError(
            f"Row {row.number} has too few cells ({_shown(row.cells[0])}): write the input, a comma and the "
            "output. Keep the comma when either is the empty string."
        )
    return Example(*(read(row, column) for column in columns))


def _coded(row: _Row, column: int) -> str:
    cell = row.cells[column]
    if not re.fullmatch("[0-9]{1,4000}", cell):
        raise InputError(
            f"Row {row.number}, column {column + 1}: {_shown(cell)} is not an integer from 0 up. "
            "Write up to 4,000 decimal digits."
        )
    return from_integer(int(cell))


def _bits(row: _Row, column: int) -> str:
    cell = row.cells[column]
    if match := _CELL.fullmatch(cell):
        return "".join(match.groups(""))
    numeric = re.fullmatch(r"\d+[.,]\d+(E[+-]?\d+)?|\dE[+-]?\d+", cell, re.IGNORECASE)
    remedy = (
        "It was saved as a number, which drops leading zeros: format the column as text and enter it again."
        if numeric
        else "Write only 0 and 1, or nothing for the empty string; decimal numbers need --integers."
    )
    raise InputError(f"Row {row.number}, column {column + 1}: {_shown(cell)} is not a bit string. {remedy}")


def _settle_bare_rows(rows: list[_Row], examples: list[Example]) -> dict[int, Example]:
    """The examples by row. A lone comma is (empty, empty), and also how a spreadsheet saves a blank row.

    It counts once, as data, unless the other rows make it doubtful.
    """
    bare = {row.number for row in rows if not any(row.cells) and not row.quoted}
    others = {
        row.number: example for row, example in zip(rows, examples, strict=True) if row.number not in bare
    }
    if not bare:
        return others
    first = min(bare)
    rivals = [number for number, (x, y) in others.items() if y and not x]
    ratios = {len(x) / len(y) if y else 0 for x, y in others.values()}
    expected = first == rows[0].number or 0 in ratios or len(ratios) <= 1
    if rivals:
        raise InputError(
            f"The examples contradict each other: row {first} is empty, which gives the empty input the "
            f"empty output, and row {rivals[0]} gives it another. If row {first} is a blank row, delete it."
        )
    if not expected:
        raise InputError(
            f"Row {first} is empty, and no other output is. If it is just a blank row, delete it; "
            'if the empty input has the empty output, write "","".'
        )
    return dict(sorted((others | {first: Example("", "")}).items()))


def _shown(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:37] + "...") if cell else "'' (an empty cell)"
