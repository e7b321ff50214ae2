"""Solving a stored SMT-LIB script again. It may come from a stranger, so it may only state and ask."""

from __future__ import annotations

import re

from evoproof.errors import InputError

COMMANDS = {"set-info", "set-logic", "declare-const", "declare-fun", "declare-sort", "declare-datatypes"}
COMMANDS |= {"declare-datatype", "define-const", "define-fun", "define-sort", "assert", "check-sat"}
_TOKEN = re.compile(r';[^\n]*|"[^"\\]*"|\|[^|\\]*\||[()"|]|[^\s()";|]+')


def _commands(script: str) -> list[str]:
    """The name of each command. Others than ours can write files, or assert less than they seem to."""
    names, depth, opened = [], 0, False
    for token in _TOKEN.findall(script):
        if token.startswith(";"):
            continue
        if opened:
            names.append(token)
        if token in ('"', "|", "#") or (depth == 0 and token != "(") or (opened and token not in COMMANDS):
            raise InputError(f"it holds {token[:40]!r}, where a query may only declare, assert and check")
        opened = token == "(" and depth == 0
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
    return names


def z3_answer(script: str) -> str:
    """Z3's answer: sat, unsat or unknown."""
    import z3

    if _commands(script).count("check-sat") > 1:
        raise InputError("it holds more than one check-sat")
    context = z3.Context()
    logic = re.search(r"^\(set-logic (QF_\w+)\)", script, re.MULTILINE)
    solver = z3.SolverFor(logic[1], ctx=context) if logic else z3.Solver(ctx=context)
    try:
        solver.from_string(script)
    except z3.Z3Exception as error:
        raise InputError(f"Z3 cannot read it: {error}") from None
    return str(solver.check())


def cvc5_answer(script: str, seconds: float) -> str:
    """cvc5's answer to a polynomial query that the kernel wrote: sat, unsat or unknown."""
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(max(1, round(1000 * seconds))))
    if "set-logic" not in _commands(script):
        solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "leaf")
    while not (command := parser.nextCommand()).isNull():
        if command.getCommandName() != "check-sat" and "(error" in (
            said := command.invoke(solver, parser.getSymbolManager())
        ):
            raise InputError(f"cvc5 cannot read it: {said}")
    result = solver.checkSat()
    return "unsat" if result.isUnsat() else "sat" if result.isSat() else "unknown"
