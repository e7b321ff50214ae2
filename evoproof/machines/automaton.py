"""The automaton A'_f of Lemma 7: a machine's configurations, paired with how much of C it has written."""

from collections.abc import Hashable
from enum import Enum
from typing import NamedTuple

from evoproof.machines.bits import require_bits
from evoproof.machines.machine import END, HALT, Entry, Machine, reads


class Configuration(NamedTuple):
    """A state of the automaton. Cells count from the leftmost one visited."""

    state: int = 0
    tape: int = 0
    """Bit i is cell i."""
    head: int = 0
    cells: int = 1
    ended: bool = False
    """Whether the machine has seen the end of its input."""
    emitted: int = 0


class Sink(Enum):
    """Where a run ends: it halted with the output C, or it can no longer do so within its cells."""

    ACCEPT = "accept"
    REJECT = "reject"


def input_symbols(ended: bool) -> tuple[int, ...]:
    """What a READ state can see. No input has a bit after its end."""
    return (END,) if ended else (END, 0, 1)


class Automaton:
    """Follows `machine` for as long as it keeps to `cells` cells and writes a prefix of `output`.

    Both deciders walk it. Override a method to try a variant of their construction.
    """

    def __init__(self, machine: Machine, *, output: str, cells: int) -> None:
        self.machine = machine
        self.output = require_bits(output, "The output")
        self.cells = cells

    def symbols(self, configuration: Configuration) -> tuple[int | None, ...]:
        """What the next step can read from the input; None where it reads nothing."""
        reading = reads(self.machine.states[configuration.state])
        return input_symbols(configuration.ended) if reading else (None,)

    def identity(self, configuration: Configuration) -> Hashable:
        """What makes two configurations the same state of the automaton."""
        return configuration

    def progresses(self, symbol: int | None) -> bool:
        """Whether a step uses up input, so that no input can make a run repeat it for ever."""
        return symbol in (0, 1)

    def successor(self, configuration: Configuration, symbol: int | None) -> Configuration | Sink:
        """One step."""
        state, tape, head, cells, ended, emitted = configuration
        entry = self.machine.states[state][tape >> head & 1 if symbol is None else symbol] or Entry(HALT)
        if not self.output.startswith(entry.emit, emitted):
            return Sink.REJECT
        emitted += len(entry.emit)
        if entry.next == HALT:
            return Sink.ACCEPT if emitted == len(self.output) else Sink.REJECT
        if entry.move:
            tape = tape & ~(1 << head) | entry.write << head
            head += entry.move
            if not 0 <= head < cells:
                cells += 1
            if head < 0:
                tape, head = tape << 1, 0
        if cells > self.cells:
            return Sink.REJECT
        return Configuration(entry.next, tape, head, cells, ended or symbol == END, emitted)
