"""Turing machines with an input, a work and an output tape, and their one-line notation."""

import itertools
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from evoproof.errors import InputError
from evoproof.machines import loops

HALT = -1
END = loops.END
"""The symbol that a READ state sees once the input is used up; the other two are the bits."""

_LETTERS = 25  # A to Y, since Z always halts
_EMITS = {"": "", "o": "0", "i": "1"}
_MOVES = {"L": -1, "R": 1}
_TARGET = r"(?P<next>[A-Z]|\{[1-9][0-9]{0,8}\})(?P<emit>[oi]?)"
_READ_ENTRY = re.compile(rf"-|{_TARGET}")
_WORK_ENTRY = re.compile(rf"---|(?P<write>[01])(?P<move>[LR]){_TARGET}")


class Entry(NamedTuple):
    """One transition. The entries of a READ state neither write nor move."""

    next: int
    emit: str = ""
    write: int = 0
    move: int = 0

    def __str__(self) -> str:
        action = f"{self.write}{'L' if self.move < 0 else 'R'}" if self.move else ""
        return action + state_name(self.next) + {"": "", "0": "o", "1": "i"}[self.emit]

    def packed(self) -> int:
        """The entry as the loops read it."""
        emit = loops.EMITS | (loops.EMITS_ONE * int(self.emit)) if self.emit else 0
        target = loops.HALTS if self.next == HALT else self.next * loops.ROW << loops.NEXT
        return self.write | emit | target | self.move << loops.MOVE

    @classmethod
    def unpacked(cls, word: int) -> "Entry":
        """The inverse of `packed`."""
        emit = ("1" if word & loops.EMITS_ONE else "0") if word & loops.EMITS else ""
        target = HALT if word & loops.HALTS else loops.next_row(word) // loops.ROW
        return cls(target, emit, word & 1, word >> loops.MOVE)


State = tuple[Entry | None, ...]
"""Three entries (input 0, 1, end) for a READ state, two (work bit 0, 1) for a WORK state.

None is an undefined entry: it takes one step, changes nothing and halts.
"""


def reads(state: State) -> bool:
    """Whether this is a READ state."""
    return len(state) == 3


def defined(state: State) -> tuple[Entry, ...]:
    """The state with each undefined entry replaced by the first entry of the enumeration, which halts."""
    return tuple(entry or Entry(HALT, move=0 if reads(state) else -1) for entry in state)


def state_name(index: int) -> str:
    """A to Y, then {26}, {27}, ...; Z is the halting state."""
    if index == HALT:
        return "Z"
    return chr(ord("A") + index) if index < _LETTERS else f"{{{index + 1}}}"


@dataclass(frozen=True)
class Machine:
    """A transition table. It starts in its first state, on a blank work tape."""

    states: tuple[State, ...]

    def __post_init__(self) -> None:
        if not self.states:
            raise InputError("A machine needs at least one state.")
        for index, state in enumerate(self.states):
            if len(state) not in (2, 3) or not all(self._allows(state, e) for e in state if e):
                raise InputError(
                    f"State {state_name(index)} is malformed: give three entries that neither write nor "
                    "move, or two that write a bit and move by 1 or -1, each leading to a state or HALT."
                )

    def _allows(self, state: State, entry: Entry) -> bool:
        if reads(state):
            acts = entry.write == entry.move == 0
        else:
            acts = entry.write in (0, 1) and entry.move in (-1, 1)
        return acts and HALT <= entry.next < self.size and entry.emit in ("", "0", "1")

    @classmethod
    def parse(cls, text: str) -> "Machine":
        """Read a machine such as `rABZo_rBAZi`, or a Busy Beaver string such as `1RB1LB_1LA1RZ`."""
        text = text.strip()
        rows = text.split("_")
        starts = itertools.accumulate((len(row) + 1 for row in rows), initial=0)
        return cls(tuple(_parse_state(text, next(starts), row, len(rows)) for row in rows))

    @property
    def size(self) -> int:
        """The number of states, |x| in the paper."""
        return len(self.states)

    @cached_property
    def table(self) -> "array[int]":
        """The table as the loops read it."""
        table = array("q", [loops.UNDEFINED]) * (self.size * loops.ROW)
        for index, state in enumerate(self.states):
            row = index * loops.ROW
            if reads(state):
                table[row] = table[row + 1] = loops.READS
            for symbol, entry in enumerate(state):
                if entry:
                    loops.define(table, row, symbol, entry.packed())
        return table

    @classmethod
    def from_table(cls, table: "array[int]") -> "Machine":
        """The inverse of `table`."""
        states = []
        for row in range(0, len(table), loops.ROW):
            first, count = (row + loops.READ_ENTRIES, 3) if table[row] == loops.READS else (row, 2)
            words = table[first : first + count]
            states.append(tuple(None if word == loops.UNDEFINED else Entry.unpacked(word) for word in words))
        return cls(tuple(states))

    def __str__(self) -> str:
        return "_".join(
            ("r" if reads(state) else "")
            + "".join(str(entry or ("-" if reads(state) else "---")) for entry in state)
            for state in self.states
        )

    def __repr__(self) -> str:
        return f"Machine.parse({str(self)!r})"


def _parse_state(text: str, start: int, row: str, size: int) -> State:
    reading = row.startswith("r")
    position = start + 1 if reading else start
    entries: list[Entry | None] = []
    for _ in range(3 if reading else 2):
        match = (_READ_ENTRY if reading else _WORK_ENTRY).match(text, position)
        if not match:
            wanted = (
                "a READ state has three entries, each a capital letter with an optional o or i, or -"
                if reading
                else "a WORK state has two entries such as 1RB, 0LZi or ---, and a READ state starts with r"
            )
            raise _syntax_error(text, position, wanted)
        position = match.end()
        entries.append(_entry(match.groupdict(), size) if match["next"] else None)
    if position != start + len(row):
        raise _syntax_error(text, position, "the state is complete: tapes are binary, and _ separates states")
    return tuple(entries)


def _entry(fields: dict[str, str], size: int) -> Entry:
    name = fields["next"]
    target = int(name[1:-1]) - 1 if name.startswith("{") else ord(name) - ord("A")
    return Entry(
        HALT if name == "Z" or target >= size else target,
        _EMITS[fields["emit"]],
        int(fields.get("write", 0)),
        _MOVES.get(fields.get("move", ""), 0),
    )


def _syntax_error(text: str, position: int, wanted: str) -> InputError:
    start = max(0, position - 40)
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[start : position + 40])
    return InputError(
        f"Cannot read the machine at column {position + 1}: {wanted}.\n"
        f"  {shown}\n  {' ' * (position - start)}^\n"
        "Two examples: rABZo_rBAZi (parity) and 1RB1LB_1LA1RZ (a Busy Beaver)."
    )


@lru_cache
def all_entries(size: int, *, reading: bool) -> tuple[Entry, ...]:
    """Every entry of a READ or a WORK state, in the order of the enumeration."""
    actions = [(0, 0)] if reading else [(write, move) for write in (0, 1) for move in (-1, 1)]
    return tuple(
        Entry(target, emit, write, move)
        for target in range(HALT, size)
        for emit in ("", "0", "1")
        for write, move in actions
    )


def all_states(size: int) -> list[State]:
    """Every fully defined state of a machine of this size, READ states first."""
    return [
        *itertools.product(all_entries(size, reading=True), repeat=3),
        *itertools.product(all_entries(size, reading=False), repeat=2),
    ]


def all_machines(size: int) -> Iterator[Machine]:
    """Every fully defined table of this size, in lexicographic order: 792, then 4,100,625, then 6.6e10."""
    return map(Machine, itertools.product(all_states(size), repeat=size))


def count_machines(size: int) -> int:
    """How many tables `all_machines` yields."""
    return int((27 * (size + 1) ** 3 + 144 * (size + 1) ** 2) ** size)


def random_state(size: int, random: Random) -> State:
    """A READ or a WORK state with equal chance, its entries drawn uniformly."""
    reading = random.random() < 0.5
    return tuple(random.choices(all_entries(size, reading=reading), k=3 if reading else 2))


def random_machine(size: int, random: Random) -> Machine:
    """A machine of independent random states."""
    return Machine(tuple(random_state(size, random) for _ in range(size)))
