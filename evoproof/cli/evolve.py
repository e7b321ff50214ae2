"""`evoproof evolve`: run one of Valiant's algorithms on a polynomial target."""

from __future__ import annotations

import json as json_text
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from evoproof.cli.output import JsonOption, json_writer, say
from evoproof.errors import InputError

if TYPE_CHECKING:
    from evoproof.evolution import Distribution, Evolution, Polynomials, Problem, Repairs
    from evoproof.evolution.methods import Method
    from evoproof.evolution.runs import Progress

PROBLEM, SELECTION, LIMITS = "Problem", "Noise and selection (the proof's values by default)", "Limits"
BLOCKS = "▁▂▃▄▅▆▇█"
CURVE_WIDTH, CURVE_HEIGHT = 60, 6
ENDINGS = {
    "reached": "Reached epsilon",
    "aborted": "Aborted, because no child survived,",
    "generations": "Stopped by the limit on generations",
    "budget": "Stopped by --budget",
}


def _option(text: str, panel: str | None = None, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, **settings)


def evolve(
    inputs: Annotated[int, _option("n, the number of inputs.", PROBLEM)] = 2,
    outputs: Annotated[int, _option("m, the number of outputs.", PROBLEM)] = 1,
    degree: Annotated[int, _option("d, the largest degree.", PROBLEM)] = 1,
    radius: Annotated[float, _option("r, the bound on coefficients and on inputs.", PROBLEM)] = 1.0,
    loss: Annotated[str, _option("squared, or l and an exponent: l1, l2, l0.5.", PROBLEM)] = "squared",
    target: Annotated[
        str | None, _option("Coefficients, as JSON or a JSON file. Random by default.", PROBLEM)
    ] = None,
    start: Annotated[str | None, _option("The first genome, in the same way.", PROBLEM)] = None,
    distribution: Annotated[
        str | None,
        _option("ball, or points and weights as JSON or a JSON file. 32 random points by default.", PROBLEM),
    ] = None,
    method: Annotated[Literal["noise", "axes", "ellipsoid"], _option("The mutation algorithm.")] = "noise",
    epsilon: Annotated[float, _option("The expected loss to reach.")] = 0.05,
    seed: Annotated[int, _option("Decides everything that is random.")] = 0,
    printed: Annotated[bool, typer.Option("--printed", help="Follow the paper without its repairs.")] = False,
    undo: Annotated[
        list[str] | None,
        _option("Run one step as printed, such as loss-bound or answer-bit. Repeatable.", metavar="REPAIR"),
    ] = None,
    lower_scale: Annotated[float | None, _option("l, the least scale of the noise.", SELECTION)] = None,
    upper_scale: Annotated[float | None, _option("u, its largest scale.", SELECTION)] = None,
    tolerance: Annotated[float | None, _option("t.", SELECTION)] = None,
    pool_size: Annotated[int | None, _option("p.", SELECTION)] = None,
    sample_size: Annotated[int | None, _option("s.", SELECTION)] = None,
    monotone: Annotated[
        bool, typer.Option("--monotone", help="Never step uphill.", rich_help_panel=SELECTION)
    ] = False,
    generations: Annotated[int | None, _option("The proof's g by default.", LIMITS)] = None,
    keep_going: Annotated[
        bool,
        typer.Option(
            "--keep-going", help="Run every generation, even after epsilon.", rich_help_panel=LIMITS
        ),
    ] = False,
    budget: Annotated[
        float | None, _option("The most estimates to draw. By default, a minute or two at most.", LIMITS)
    ] = None,
    json: JsonOption = None,
) -> None:
    """Evolve a polynomial by mutation and selection. Exits with 0 if it ends within epsilon, else 1."""
    from evoproof import evolution

    write_json = json_writer(json, "evolve")
    space = evolution.Polynomials(inputs=inputs, outputs=outputs, degree=degree, radius=radius)
    problem = evolution.draw_problem(
        space,
        loss=evolution.named_loss(loss),
        target=_read("target", target),
        distribution=_distribution(distribution, space),
        seed=seed,
    )
    with _progress_bar(epsilon) as progress:
        result = evolution.evolve(
            problem,
            method=method,
            epsilon=epsilon,
            seed=seed,
            start=_read("start", start),
            repairs=_repairs(method, printed, undo or []),
            generations=generations,
            stop_early=not keep_going,
            budget=budget,
            lower=lower_scale,
            upper=upper_scale,
            tolerance=tolerance,
            pool_size=pool_size,
            sample_size=sample_size,
            monotone=monotone,
            progress=progress,
        )
    say("\n".join(_summary(problem, result, epsilon)), json)
    write_json(result.to_json() | {"method": method, "epsilon": epsilon, "seed": seed})
    raise typer.Exit(0 if result.run.reached else 1)


def _repairs(method: Method, printed: bool, undone: list[str]) -> Repairs:
    from evoproof.evolution.methods import repairs_of
    from evoproof.evolution.parameters import Repairs

    known = {str(repair.name).lower().replace("_", "-"): repair for repair in repairs_of(method)}
    repairs = Repairs.NONE if printed else Repairs.ALL
    for name in undone:
        if (repair := known.get(name.lower().replace("_", "-"))) is None:
            raise InputError(f"--undo {name}: the repairs of --method {method} are {', '.join(known)}")
        repairs &= ~repair
    return repairs


def _read(option: str, given: str | None) -> Any:
    """JSON given in place or in a file. From the output of an earlier run, the key of the same name."""
    if given is None:
        return None
    inline = given.lstrip().startswith(("[", "{"))
    place = f"--{option}" if inline else f"--{option} {given}"
    try:
        data = json_text.loads(given if inline else Path(given).read_bytes())
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}; give JSON, such as [0.5, -1], or a JSON file") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not valid JSON ({error}); correct it") from None
    data = data.get(option, data) if isinstance(data, dict) else data
    if data is None:
        raise InputError(f"{place}: the value is null; give numbers")
    return data


def _distribution(given: str | None, space: Polynomials) -> Distribution | None:
    from evoproof.evolution import FiniteSupport, UniformBall

    data = given if given == "ball" else _read("distribution", given)
    if data is None:
        return None
    if data == "ball":
        return UniformBall(space.inputs, space.radius)
    if not isinstance(data, dict):
        return FiniteSupport(data)
    if "points" not in data or data.keys() - {"points", "weights"}:
        raise InputError(f'--distribution has the keys {list(data)}; give "points", and "weights" if unequal')
    return FiniteSupport(data["points"], data.get("weights"))


@contextmanager
def _progress_bar(epsilon: float) -> Iterator[Progress | None]:
    """Fills as the loss falls from where it began to epsilon, on a logarithmic scale."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        yield None
        return
    columns = (progress.BarColumn(), progress.TimeElapsedColumn(), progress.TextColumn("{task.description}"))
    with progress.Progress(*columns, console=console, transient=True) as bar:
        task, highest = bar.add_task("", total=1), 2 * epsilon

        def update(generation: int, loss: float) -> None:
            nonlocal highest
            highest = max(highest, loss)
            done = math.log(highest / max(loss, epsilon)) / math.log(highest / epsilon)
            bar.update(task, completed=done, description=f"generation {generation:,}  loss {loss:.4g}")

        yield update


def _chart(curve: list[tuple[int, float]], epsilon: float) -> list[str]:
    """The loss on a logarithmic scale, one column for each stretch of the simulated generations."""
    top = max(loss for _, loss in curve)
    bottom = max(min(epsilon, top / 2, *(loss for _, loss in curve)), epsilon / 1000)
    if len(curve) < 2 or top <= bottom:
        return []
    columns = [curve[round(at * (len(curve) - 1) / (CURVE_WIDTH - 1))][1] for at in range(CURVE_WIDTH)]
    levels = len(BLOCKS) * CURVE_HEIGHT - 1
    heights = [round(levels * math.log(max(loss / bottom, 1), top / bottom)) for loss in columns]
    lines = []
    for row in reversed(range(CURVE_HEIGHT)):
        label = {CURVE_HEIGHT - 1: f"{top:.3g}", 0: f"{bottom:.3g}"}.get(row, "")
        cells = (height - row * len(BLOCKS) for height in heights)
        bars = "".join(" " if cell < 0 else BLOCKS[min(cell, len(BLOCKS) - 1)] for cell in cells)
        lines.append(f"{label:>9} │{bars}".rstrip())
    return [*lines, f"{'':>10} expected loss (log scale) over the generations that were simulated", ""]


def _polynomials(space: Polynomials, coefficients: Any) -> list[str]:
    rows = coefficients.reshape(space.outputs, -1)
    terms = (zip(row, space.monomial_names, strict=True) for row in rows)
    sums = (" + ".join(f"{c:.4g}*{name}".removesuffix("*1") for c, name in row) for row in terms)
    return [f"  y{index} = {text.replace('+ -', '- ')}" for index, text in enumerate(sums, 1)]


def _summary(problem: Problem, result: Evolution, epsilon: float) -> list[str]:
    run, rule, space = result.run, result.rule, problem.space
    lines = _chart(run.curve, epsilon)
    count = f"{run.generations:,}" if run.generations < 10**12 else f"{run.generations:.3g}"
    lines += [
        f"{ENDINGS[run.ending]} after {count} generations: expected loss {run.loss:.4g}.",
        f"Tolerance {rule.tolerance:.3g}, pool size {rule.pool_size:.6g}, sample size {rule.sample_size:.6g}"
        + (f", from {result.guarantee} as repaired." if result.guarantee else "."),
    ]
    if result.breaches:
        lines.append(f"No guarantee applies: {'; '.join(result.breaches)}.")
    if space.dimension <= 24:
        lines += ["Target", *_polynomials(space, problem.target)]
        if run.coefficients is not None:
            lines += ["Evolved", *_polynomials(space, run.coefficients)]
    return lines + [f"Approximation: {sentence}" for sentence in run.approximations]
