"""`evoproof machine`: run, decide, learn and count Turing machines."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from evoproof.cli.output import JsonOption, json_writer, say
from evoproof.errors import InputError

app = typer.Typer(help="Run, decide, learn and count Turing machines.", no_args_is_help=True)

MachineArgument = Annotated[
    str,
    typer.Argument(metavar="MACHINE", help="Such as rABZo_rBAZi, or a Busy Beaver string: 1RB1LB_1LA1RZ."),
]
# A machine whose first entry is undefined starts with a dash, and is no option.
DASHES = {"ignore_unknown_options": True}
LONGEST_SHOWN = 2_000
MOST_STATES_DRAWN = 30


class Method(StrEnum):
    """Who decides."""

    paper = "paper"
    z3 = "z3"


def _shown(bits: str) -> str:
    if len(bits) > LONGEST_SHOWN:
        return f"{bits[:60]}... ({len(bits):,} characters; --json gives them all)"
    return bits or "(empty)"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


@app.command(context_settings=DASHES)
def run(
    machine: MachineArgument,
    bits: Annotated[str, typer.Option("--input", metavar="BITS", help="The input; empty by default.")] = "",
    steps: Annotated[
        int | None, typer.Option(metavar="N", show_default="50,000,000", help="Stop after this many steps.")
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print the work tape over time.")] = False,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the work tape over time (.png, .svg or .pdf).")
    ] = None,
    json: JsonOption = None,
) -> None:
    """Run a machine on an input."""
    from evoproof import machines

    write_json = json_writer(json, "machine run")
    table = machines.Machine.parse(machine)
    result = machines.run(table, bits, steps=machines.DEFAULT_STEPS if steps is None else steps)
    if picture:
        machines.draw_space_time(table, bits, path=picture, steps=result.steps)
    if trace:
        say(machines.space_time_text(table, bits, steps=result.steps) + "\n", json)
    write_json({key: getattr(result, key) for key in ("halted", "steps", "output", "space", "ones")})
    taken = _count(result.steps, "step")
    say(
        (f"Halted after {taken}." if result.halted else f"Still running after {taken}; --steps allows more.")
        + f"\noutput  {_shown(result.output)}"
        + f"\nspace   {result.space:,} ({_count(table.size, 'state')} and {_count(len(result.tape), 'cell')})"
        + f"\nones    {result.ones:,}",
        json,
    )


@app.command(context_settings=DASHES)
def decide(
    machine: MachineArgument,
    output: Annotated[str, typer.Option(metavar="BITS", help="The reply wanted; '' is the empty one.")],
    time: Annotated[int | None, typer.Option(metavar="K", help="At most this many steps (Lemma 4).")] = None,
    space: Annotated[
        int | None, typer.Option(metavar="K", help="At most this many states plus cells (Lemma 7).")
    ] = None,
    method: Annotated[Method, typer.Option(help="The paper's procedure, or Z3 on its own.")] = Method.paper,
    json: JsonOption = None,
) -> None:
    """Decide whether a machine gives one output on every input, within a time or a space bound."""
    from importlib import import_module

    from evoproof import machines

    write_json = json_writer(json, "machine decide")
    table = machines.Machine.parse(machine)
    deciders = import_module("evoproof.machines.smt") if method is Method.z3 else machines
    if time is not None and space is None:
        answer, bound = deciders.decide_time(table, time=time, output=output), _count(time, "step")
    elif space is not None and time is None:
        answer, bound = deciders.decide_space(table, space=space, output=output), f"space {space:,}"
    else:
        raise InputError("Give exactly one bound: --time K or --space K.")
    write_json({"member": answer.member} | ({} if answer.member else {"input": answer.input}))
    if answer.member:
        say(f"Yes: on every input it halts with the output {_shown(output)} within {bound}.", json)
        return
    seen = machines.run(table, answer.input, steps=max(answer.steps, 1))
    if time is not None and (seen.steps > time or (seen.steps == time and not seen.halted)):
        fault = f"does not halt within {bound}"
    elif seen.halted and seen.output != output:
        fault = f"halts with the output {_shown(seen.output)}"
    elif not output.startswith(seen.output):
        fault = f"writes {_shown(seen.output)}, which does not begin the output wanted"
    elif space is not None and machines.run(table, answer.input, steps=answer.steps + 1).space > space:
        fault = f"needs more than {bound}"
    else:
        fault = "never halts"
    say(f"No: on the input {_shown(answer.input)} it {fault}.", json)


@app.command()
def learn(
    examples: Annotated[Path, typer.Argument(metavar="EXAMPLES.csv", help="Rows of input and output bits.")],
    effort: Annotated[
        int, typer.Option(metavar="TIMES", min=1, max=10**6, help="Search this many times as long.")
    ] = 1,
    json: JsonOption = None,
) -> None:
    """Find a small, fast machine that fits the examples (Theorem 11)."""
    from evoproof import machines

    write_json = json_writer(json, "machine learn")
    sample = machines.read_examples(examples)
    learned = machines.learn(sample, effort=effort * machines.DEFAULT_EFFORT)
    size, mean_time = learned.machine.size, float(learned.mean_time)
    diagram = machines.state_diagram(learned.machine) if size <= MOST_STATES_DRAWN else None
    found = {"machine": str(learned.machine), "states": size, "mean_time": mean_time, "examples": len(sample)}
    write_json(found | {"optimal": learned.optimal, "may_memorise": learned.may_memorise, "diagram": diagram})
    lines = [
        _shown(str(learned.machine)),
        f"It fits {_count(len(sample), 'example')} with {_count(size, 'state')}, "
        f"in {mean_time:.4g} steps on average.",
        "No machine of any size has a lower (mean time + 1) * 4^states."
        if learned.optimal
        else "It is the best one found; --effort 10 searches longer for a smaller or faster one.",
    ]
    if learned.may_memorise:
        lines.append(
            "It is large for so few examples, and may only have memorised them. Short inputs help most."
        )
    say("\n".join([*lines, "", diagram] if diagram else lines), json)


@app.command()
def census(
    states: Annotated[int, typer.Option(metavar="N", help="The number of states, up to 5.")],
    steps: Annotated[int, typer.Option(metavar="T", help="Cut a machine off after this many steps.")],
    json: JsonOption = None,
) -> None:
    """Run every one-tape machine in tree normal form on a blank tape."""
    from evoproof import machines

    write_json = json_writer(json, "machine census")
    found = machines.census(states, steps=steps)
    write_json({key: value if isinstance(value, int) else str(value) for key, value in vars(found).items()})
    say(
        f"machines    {found.machines:,}\n"
        f"halting     {found.halting:,} within {_count(steps, 'step')}\n"
        f"most steps  {found.most_steps:,}  {found.steps_champion}\n"
        f"most ones   {found.most_ones:,}  {found.ones_champion}",
        json,
    )
