"""A question for Z3, as the SMT-LIB text that is both solved and stored."""

from dataclasses import dataclass
from typing import Any

import z3

from evoproof.errors import EvoproofError

Term = Any
"""A Z3 term."""


class UndecidedError(EvoproofError):
    """Z3 gave up on a query about machines."""


@dataclass(frozen=True)
class Query:
    """Asks for values that make a formula true. A check holds when its query has none."""

    smtlib: str

    @classmethod
    def of(cls, formula: Term, *, logic: str = "QF_BV") -> "Query":
        """The query for a Z3 formula."""
        solver = z3.Solver(ctx=formula.ctx)
        solver.add(formula)
        return cls(f"(set-logic {logic})\n{solver.to_smt2()}")

    def solve(self) -> dict[str, int] | None:
        """The bit-vectors and truth values of a solution, by name; None if there is no solution."""
        solver = z3.Solver(ctx=z3.Context())
        solver.from_string(self.smtlib)
        if not satisfiable(solver):
            return None
        model = solver.model()
        values = {name.name(): model[name] for name in model.decls()}
        return {
            name: value.as_long() if z3.is_bv(value) else int(z3.is_true(value))
            for name, value in values.items()
            if z3.is_bv(value) or z3.is_bool(value)
        }


def satisfiable(solver: Term, *assumptions: Term) -> bool:
    """Z3's answer. Giving up is an error, so that it never reads as either answer."""
    answer = solver.check(*assumptions)
    if answer == z3.unknown:
        # Z3 takes Ctrl-C for itself while it solves. No limit is set here that could cancel it otherwise.
        if solver.reason_unknown() in ("canceled", "interrupted", "interrupted from keyboard"):
            raise KeyboardInterrupt
        raise UndecidedError(f"Z3 gave up ({solver.reason_unknown()}): ask about a smaller bound.")
    return bool(answer == z3.sat)
