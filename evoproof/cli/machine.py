"""`evoproof machine`: run, decide, learn and count Turing machines."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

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
    examples: Annotated[Path, typer.Argument(metavar="EXAMPLES.csv", help="Rows of an input and an output.")],
    integers: Annotated[bool, typer.Option("--integers", help="They are decimal numbers, not bits.")] = False,
    fitness: Annotated[
        str | None, typer.Option(metavar="FORMULA", help='What to minimise, such as "time + 8*size".')
    ] = None,
    algorithm: Annotated[
        Literal["search", "population", "genetic"],
        typer.Option(help="Theorem 11's optimum, Theorem 12's algorithm, or genetic programming."),
    ] = "search",
    effort: Annotated[
        int | None, typer.Option(metavar="TIMES", min=1, max=10**6, help="Search this many times as long.")
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=10**6, help="Rounds (50), or generations (100)."),
    ] = None,
    seed: Annotated[int | None, typer.Option(show_default="0", help="Decides what is random.")] = None,
    cutoff: Annotated[
        str | None, typer.Option(metavar="L", show_default="linear", help="L(m): log, linear or a number.")
    ] = None,
    printed: Annotated[
        bool | None, typer.Option("--printed", help="Forget errors, as Theorem 12 is printed.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the genetic programme's bloat (.png, .svg, .pdf)."),
    ] = None,
    json: JsonOption = None,
) -> None:
    """Find a small, fast machine that fits the examples. Exits with 1 if it gets one wrong."""
    from inspect import signature

    from evoproof import machines
    from evoproof.cli import learning

    write_json = json_writer(json, "machine learn")
    learner = learning.LEARNERS[algorithm]
    given = {
        "effort": effort,
        "rounds": rounds,
        "seed": seed,
        "cutoff": cutoff,
        "printed": printed,
        "plot": plot,
    }
    options = {name: value for name, value in given.items() if value is not None}
    if idle := [name for name in options if name not in signature(learner).parameters]:
        raise InputError(
            f"--{idle[0]} has no meaning for --algorithm {algorithm}: drop it, or choose another."
        )
    sample = machines.read_examples(examples, integers=integers)
    found = learner(sample, fitness, **options)
    runs = [machines.run(found.machine, x, steps=found.steps) for x, _ in sample]
    errors = sum(not each.replies(y) for each, (_, y) in zip(runs, sample, strict=True))
    size, mean_time = found.machine.size, sum(each.steps for each in runs) / len(runs)
    diagram = machines.state_diagram(found.machine) if size <= MOST_STATES_DRAWN else None
    record = {"machine": str(found.machine), "states": size, "mean_time": mean_time, "examples": len(sample)}
    record |= {"errors": errors, "fitness": found.fitness, "optimal": False, "diagram": diagram}
    write_json(record | found.data)
    fit = f"gets {errors:,} wrong of" if errors else "fits"
    lines = [
        _shown(str(found.machine)),
        f"It {fit} {_count(len(sample), 'example')} with {_count(size, 'state')}, "
        f"in {mean_time:.4g} steps on average.",
        *found.lines,
    ]
    say("\n".join([*lines, "", diagram] if diagram else lines), json)
    raise typer.Exit(1 if errors else 0)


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
