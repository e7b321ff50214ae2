"""Transition tables and the automaton's step as bit-vector terms. Every query is built from these.

A bit string is a register: its first bit is the lowest, and a one above its last bit marks the end.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import z3

from evoproof.machines.automaton import Configuration
from evoproof.machines.machine import END, HALT, Entry, Machine, State, reads
from evoproof.machines.smt.query import Term

_EMITS, _EMITS_ONE, _WRITES_ONE, _MOVES_RIGHT, _NEXT = range(5)


def register(bits: str) -> int:
    """The register that holds a bit string."""
    return int("1" + bits[::-1], 2)


def bit(vector: Term, position: int) -> Term:
    """Whether a bit of a bit-vector is one."""
    return z3.Extract(position, position, vector) == 1


def select(index: Term, options: Sequence[Term]) -> Term:
    """`options[index]`, or the last option for an index past them."""
    chosen = options[-1]
    for position, option in enumerate(options[:-1]):
        chosen = z3.If(index == position, option, chosen)
    return chosen


class Symbol(NamedTuple):
    """What the input head sees: the end, or else a bit."""

    end: Term
    one: Term


class Action(NamedTuple):
    """What a table does in a state, given the input symbol and the work bit."""

    reads: Term
    halts: Term
    next: Term
    emits: Term
    emits_one: Term
    writes_one: Term
    moves_right: Term


class Table:
    """A transition table of `size` states: an unknown one, or that of `machine`.

    A next state past the last one halts, so every value of the unknowns is a machine. Each table has
    a Z3 context of its own, which keeps one query's cost independent of the queries before it.
    """

    def __init__(self, size: int, machine: Machine | None = None) -> None:
        self.size, self.context, self.state_bits = size, z3.Context(), size.bit_length()
        width = _NEXT + self.state_bits
        if machine is None:
            self.reads = [z3.Bool(f"reads_{state}", self.context) for state in range(size)]
            self.entries = [[self.unknown(f"entry_{s}_{i}", width) for i in range(3)] for s in range(size)]
        else:
            self.reads = [self.truth(reads(state)) for state in machine.states]
            self.entries = [
                [self.value(self._word(e), width) for e in (*s, None)[:3]] for s in machine.states
            ]

    def unknown(self, name: str, width: int) -> Term:
        """A free bit-vector."""
        return z3.BitVec(name, width, self.context)

    def value(self, number: int, width: int) -> Term:
        """A constant bit-vector."""
        return z3.BitVecVal(number, width, self.context)

    def truth(self, holds: bool) -> Term:
        """A constant formula."""
        return z3.BoolVal(holds, self.context)

    def symbol(self, symbol: int) -> Symbol:
        """A constant symbol."""
        return Symbol(self.truth(symbol == END), self.truth(symbol == 1))

    def unknown_symbol(self, name: str) -> Symbol:
        """A free symbol."""
        return Symbol(z3.Bool(f"{name}_end", self.context), z3.Bool(f"{name}_one", self.context))

    def action(self, state: Term, symbol: Symbol, work_bit: Term) -> Action:
        """Look up an entry."""
        reading = select(state, self.reads)
        on_zero, on_one, on_end = (select(state, column) for column in zip(*self.entries, strict=True))
        on_bit = z3.If(z3.If(reading, symbol.one, work_bit), on_one, on_zero)
        word = z3.If(z3.And(reading, symbol.end), on_end, on_bit)
        target = z3.Extract(_NEXT + self.state_bits - 1, _NEXT, word)
        return Action(reading, z3.UGE(target, self.size), target, *(bit(word, flag) for flag in range(_NEXT)))

    def _word(self, entry: Entry | None) -> int:
        target, emit, write, move = entry or Entry(HALT)
        flags = (emit != "") << _EMITS | (emit == "1") << _EMITS_ONE | write << _WRITES_ONE
        return flags | (move > 0) << _MOVES_RIGHT | (self.size if target == HALT else target) << _NEXT


def machine_in(solution: Mapping[str, int], size: int) -> Machine:
    """The machine that a solution gives to an unknown table."""

    def entry(word: int, reading: bool) -> Entry:
        target = word >> _NEXT if word >> _NEXT < size else HALT
        emit = str(word >> _EMITS_ONE & 1) if word >> _EMITS & 1 else ""
        if reading:
            return Entry(target, emit)
        return Entry(target, emit, word >> _WRITES_ONE & 1, 1 if word >> _MOVES_RIGHT & 1 else -1)

    def state(index: int) -> State:
        reading = bool(solution.get(f"reads_{index}"))
        return tuple(
            entry(solution.get(f"entry_{index}_{i}", 0), reading) for i in range(3 if reading else 2)
        )

    return Machine(tuple(map(state, range(size))))


class Node(NamedTuple):
    """A state of the automaton. Once it has accepted or rejected, the other fields mean nothing."""

    state: Term
    tape: Term
    head: Term
    """A mask with a one at the head's cell."""
    visited: Term
    """A mask with a one at each cell visited."""
    owed: Term
    """The register of the output still to be written."""
    ended: Term
    accepted: Term
    rejected: Term

    @property
    def running(self) -> Term:
        """Whether the run goes on."""
        return z3.Not(z3.Or(self.accepted, self.rejected))

    @property
    def key(self) -> Term:
        """The configuration as one bit-vector."""
        one = z3.BitVecVal(1, 1, self.state.ctx)
        return z3.Concat(
            self.state, self.tape, self.head, self.visited, self.owed, z3.If(self.ended, one, ~one)
        )


class Step(NamedTuple):
    """The node after a step, and whether the step used up an input bit."""

    node: Node
    consumes: Term


class SymbolicAutomaton:
    """`Automaton` in Z3's terms, on `cells` cells. The output is a bit string or an unknown register."""

    def __init__(self, table: Table, *, output: str | Term, cells: int) -> None:
        self.table, self.cells, self.width = table, cells, max(cells, 1)
        self.output = table.value(register(output), len(output) + 1) if isinstance(output, str) else output

    @property
    def start(self) -> Node:
        """The initial state."""
        return self.node(Configuration())._replace(rejected=self.table.truth(self.cells < 1))

    def node(self, configuration: Configuration) -> Node:
        """A state of `Automaton`, as constants."""
        state, tape, head, cells, ended, emitted = configuration
        table = self.table
        return Node(
            state=table.value(state, table.state_bits),
            tape=table.value(tape, self.width),
            head=table.value(1 << head, self.width),
            visited=table.value((1 << cells) - 1, self.width),
            owed=z3.LShR(self.output, emitted),
            ended=table.truth(ended),
            accepted=table.truth(False),
            rejected=table.truth(False),
        )

    def unknown_node(self, name: str) -> Node:
        """Any state that has neither accepted nor rejected."""
        free = Node(
            *(z3.Const(f"{name}_{field}", term.sort()) for field, term in self.start._asdict().items())
        )
        return free._replace(accepted=self.table.truth(False), rejected=self.table.truth(False))

    def admits(self, node: Node, symbol: Symbol) -> Term:
        """Whether the symbol can come next."""
        return z3.Implies(node.ended, symbol.end)

    def step(self, node: Node, symbol: Symbol) -> Step:
        """One step. A WORK state ignores the symbol."""
        action = self.table.action(node.state, symbol, node.tape & node.head != 0)
        astray = z3.And(action.emits, z3.Or(node.owed == 1, bit(node.owed, 0) != action.emits_one))
        owed = z3.If(action.emits, z3.LShR(node.owed, 1), node.owed)

        right, left = (
            z3.And(z3.Not(action.reads), way) for way in (action.moves_right, z3.Not(action.moves_right))
        )
        grows_left = z3.And(left, bit(node.head, 0))
        written = z3.If(action.writes_one, node.tape | node.head, node.tape & ~node.head)
        tape = z3.If(action.reads, node.tape, z3.If(grows_left, written << 1, written))
        head = z3.If(
            right, node.head << 1, z3.If(z3.And(left, z3.Not(grows_left)), z3.LShR(node.head, 1), node.head)
        )
        visited = z3.If(grows_left, node.visited << 1, node.visited) | head
        last = self.width - 1
        overflows = z3.Or(z3.And(right, bit(node.head, last)), z3.And(grows_left, bit(node.visited, last)))

        running = node.running
        accepts = z3.And(running, action.halts, z3.Not(astray), owed == 1)
        rejects = z3.And(running, z3.Or(astray, z3.If(action.halts, owed != 1, overflows)))
        ended = z3.Or(node.ended, z3.And(action.reads, symbol.end))
        verdicts = z3.Or(node.accepted, accepts), z3.Or(node.rejected, rejects)
        after = Node(action.next, tape, head, visited, owed, ended, *verdicts)
        return Step(after, z3.And(running, action.reads, z3.Not(symbol.end)))

    def run(self, source: str | Term, steps: int) -> list[tuple[Node, Term]]:
        """The nodes of a run on a bit string or a register, the start included, each with the input left."""
        unread = self.table.value(register(source), len(source) + 1) if isinstance(source, str) else source
        history = [(self.start, unread)]
        for _ in range(steps):
            node, consumes = self.step(history[-1][0], Symbol(unread == 1, bit(unread, 0)))
            unread = z3.If(consumes, z3.LShR(unread, 1), unread)
            history.append((node, unread))
        return history
