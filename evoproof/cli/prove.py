"""`evoproof prove`: decide one claim."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from evoproof.audit import PROVER
from evoproof.cli import load_for_workers
from evoproof.cli.output import (
    JsonOption,
    MemoryOption,
    SecondsOption,
    TheoremsOption,
    TightOption,
    UnneededOption,
    json_writer,
    paint,
    say,
)
from evoproof.errors import InputError
from evoproof.outputs import ImageFile

SETTINGS = {"ignore_unknown_options": True}  # a formula may start with a minus sign


def _names(option: str, meaning: str) -> Any:
    return typer.Option(option, metavar="NAME", help=f"{meaning} Repeat it, or separate names by commas.")


def _split(given: list[str] | None) -> list[str]:
    return [name for names in given or () for name in names.replace(",", " ").split()]


def _typed(declarations: list[str]) -> dict[str, str]:
    types = {}
    for declaration in declarations:
        names, colon, kind = declaration.partition(":")
        if not colon or not names.strip():
            raise InputError(
                f'--type {declaration!r} needs a name and a type, as in --type "x: int -> vector"'
            )
        for name in _split([names]):
            if name in types:
                raise InputError(f"{name!r} is declared twice; remove one declaration")
            types[name] = kind
    return types


def prove(
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help='What to show, such as "log(1+x) <= x".')],
    assume: Annotated[
        list[str] | None, typer.Option(metavar="FORMULA", help="An assumption. Repeat it for more.")
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type",
            metavar="NAME: TYPE",
            help='A name and its type, such as "x: int -> vector". Repeat it for more.',
        ),
    ] = None,
    integers: Annotated[list[str] | None, _names("--int", "An integer. Undeclared names are real.")] = None,
    real: Annotated[list[str] | None, _names("--real", "A real number that is not random.")] = None,
    function: Annotated[list[str] | None, _names("--function", "An unknown function or sequence.")] = None,
    vector: Annotated[list[str] | None, _names("--vector", "A vector of any dimension.")] = None,
    random: Annotated[list[str] | None, _names("--random", "A random variable.")] = None,
    limit: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name that grows without bound.")
    ] = None,
    fixed: Annotated[
        list[str] | None, _names("--fixed", "A name that stays fixed as the limit grows.")
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Read the formulas as LaTeX.")] = False,
    theorems: TheoremsOption = None,
    seconds: SecondsOption = 10,
    memory: MemoryOption = 2048,
    unneeded: UnneededOption = False,
    tight: TightOption = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE.svg", help="Plot both sides around a counterexample."),
    ] = None,
    json: JsonOption = None,
) -> None:
    """Prove or refute one claim, and repair it if it is false.

    Exit status: 0 proved, even from your theorems, 1 refuted or vacuous, 3 unknown, 2 bad input.
    """
    load_for_workers(PROVER)
    from evoproof import api
    from evoproof.report.terminal import step_lines

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"{plot}: a plot is written as SVG; end its name in .svg")
    image = ImageFile(plot, "plot") if plot else None
    write_json = json_writer(json, "prove")
    declared = {"int": integers, "function": function, "vector": vector, "random": random}
    declared |= {"real": real, "fixed": fixed}
    parts: dict[str, Any] = {sort: _split(names) for sort, names in declared.items()}
    parts |= {"seconds": seconds, "memory": memory, "unneeded": unneeded, "tight": tight}
    parts |= {"theorems": theorems or ()}
    answer = api.prove(
        formula, types=_typed(types or []), assume=assume or (), limit=limit, latex=latex, **parts
    )
    write_json(answer.to_json())
    say("\n".join(step_lines(answer.checked, paint=paint, named=False)), json)
    if image and (drawing := answer.plot()):
        image.write(drawing.encode())
    elif plot:
        typer.echo("No plot: that needs a counterexample made of numbers, within a float's range.", err=True)
    sys.exit(answer.status)
