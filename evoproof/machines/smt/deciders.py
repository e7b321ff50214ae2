"""Lemmas 4 and 7 for a given machine, decided by Z3 without the tree or the graph search."""

from itertools import count

import z3

from evoproof.errors import InputError
from evoproof.machines.bits import require_bits, require_range
from evoproof.machines.deciders import Answer
from evoproof.machines.machine import Machine, reads
from evoproof.machines.simulator import MOST_STEPS
from evoproof.machines.smt.encoding import Node, SymbolicAutomaton, Table
from evoproof.machines.smt.query import Term, satisfiable

MOST_UNROLLED = 200
"""The longest runs that Z3 is asked about."""

_MOST_MILLISECONDS = 30_000


def decide_time(machine: Machine, *, time: int, output: str) -> Answer:
    """Lemma 4, by asking for a failing run of each length up to `time`."""
    require_range(time, "The time bound", 0, MOST_STEPS)
    return _unroll(machine, output, time + 1, time)


def decide_space(machine: Machine, *, space: int, output: str) -> Answer:
    """Lemma 7, by asking for a failing or idly looping run of each length, until all longer ones repeat."""
    require_range(space, "The space bound", 0, MOST_STEPS)
    return _unroll(machine, output, space - machine.size, None)


def _unroll(machine: Machine, output: str, cells: int, time: int | None) -> Answer:
    table = Table(machine.size, machine)
    require_bits(output, "The output")
    reachable = 1 if all(map(reads, machine.states)) else MOST_UNROLLED + 1
    automaton = SymbolicAutomaton(table, output=output, cells=min(cells, reachable))
    solver = z3.SolverFor("QF_BV", ctx=table.context)
    solver.set(timeout=_MOST_MILLISECONDS)
    node = automaton.start
    bits: list[tuple[Term, Term]] = []
    past: list[tuple[Term, Term]] = []  # each earlier configuration, and whether no bit was read since
    for clock in count():
        key = z3.simplify(node.key)
        loops = [z3.And(idle, key == earlier) for earlier, idle in past]
        fails = z3.And(z3.Not(node.accepted), z3.Or(node.rejected, table.truth(clock == time), *loops))
        if satisfiable(solver, fails):
            return Answer(False, _input(solver.model(), bits), clock)
        solver.add(node.running, *(key != earlier for earlier, _ in past))
        if not satisfiable(solver):
            break
        if clock == MOST_UNROLLED:
            raise InputError(
                f"This machine has runs of more than {MOST_UNROLLED} steps, which is the limit for Z3: "
                "use the paper's procedure."
            )
        symbol = table.unknown_symbol(f"symbol_{clock}")
        solver.add(automaton.admits(node, symbol))
        node, consumes = automaton.step(node, symbol)
        node = Node(*(_named(solver, term) for term in node))
        bits.append((consumes, symbol.one))
        if time is None:
            past = [(k, z3.And(idle, z3.Not(consumes))) for k, idle in [*past, (key, table.truth(True))]]
    return Answer(True)


def _named(solver: Term, term: Term) -> Term:
    """The term's value, or else a new name for it, so that later steps do not repeat its history."""
    term = z3.simplify(term)
    if z3.is_const(term):
        return term
    name = z3.FreshConst(term.sort())
    solver.add(name == term)
    return name


def _input(model: Term, bits: list[tuple[Term, Term]]) -> str:
    def holds(formula: Term) -> bool:
        return bool(z3.is_true(model.eval(formula, model_completion=True)))

    return "".join("1" if holds(one) else "0" for consumed, one in bits if holds(consumed))
