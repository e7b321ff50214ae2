import json
import subprocess
import sys

import numpy as np
import pytest

from evoproof import evolution
from evoproof.evolution import Polynomials, Repairs, draw_problem


def evolve(*arguments):
    command = [sys.executable, "-c", "from evoproof.cli import main; main()", "evolve", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(("method", "loss", "power"), [("noise", "squared", 2), ("ellipsoid", "l1", 1)])
def test_the_json_alone_reproduces_the_loss(method, loss, power):
    done = evolve("--inputs", 1, "--outputs", 2, "--method", method, "--loss", loss, "--json", "-")
    data = json.loads(done.stdout)
    assert (done.returncode, done.stderr, data["reached"], data["monomials"]) == (0, "", True, ["1", "x1"])
    points, weights = (np.array(data["distribution"][key]) for key in ("points", "weights"))
    errors = np.c_[np.ones(len(points)), points] @ (np.array(data["coefficients"]) - data["target"]).T
    assert data["loss"] == pytest.approx(weights @ (np.abs(errors) ** power).sum(axis=1))


def test_an_earlier_run_gives_the_problem(tmp_path):
    saved = tmp_path / "run.json"
    assert "Reached epsilon" in evolve("--seed", 1, "--json", saved).stdout
    again = evolve(
        "--target", saved, "--start", saved, "--distribution", saved, "--generations", 0, "--json", "-"
    )
    first, second = json.loads(saved.read_text()), json.loads(again.stdout)
    assert (again.returncode, second["ending"], second["target"]) == (1, "generations", first["target"])
    assert second["loss"] == pytest.approx(first["curve"][0][1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "[1,"], "--target: not valid JSON"),
        (["--start", "nowhere.json"], "nowhere.json"),
        (["--undo", "search"], "are box, loss-bound"),
    ],
)
def test_bad_input(arguments, message):
    done = evolve(*arguments)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


LINE = draw_problem(Polynomials(inputs=1, outputs=1, degree=1), target=[0.1, 0.1])


@pytest.mark.parametrize(
    ("options", "guarantee", "breach"),
    [
        ({}, "Theorem 3", ""),
        ({"method": "axes"}, "Footnote 3", ""),
        ({"method": "ellipsoid", "repairs": ~Repairs.BOX}, "Theorem 2", ""),
        ({"repairs": ~Repairs.BOX}, None, "undone"),
        ({"generations": 1}, None, "stopped before"),
        ({"upper": 0.2}, None, "by hand"),
    ],
)
def test_a_guarantee_is_named_only_where_it_applies(options, guarantee, breach):
    result = evolution.evolve(LINE, start=[0.6, 0.6], **options)
    assert result.guarantee == guarantee and breach in " ".join(result.breaches)


def test_no_guarantee_covers_a_genome_that_leaves_the_class():
    corner = draw_problem(Polynomials(inputs=5, outputs=1, degree=1), target=[1] * 6)
    result = evolution.evolve(corner, start=[-1, 1, 1, 1, 1, 1])
    assert result.run.reached and result.guarantee is None and "left the class" in result.breaches[0]


def test_a_run_of_fixed_length_with_its_own_scales_and_one_repair_undone():
    options = "--generations 150 --keep-going --lower-scale 0.001 --upper-scale 0.5 --undo overshoot --json -"
    data = json.loads(evolve(*options.split()).stdout)
    parameters = data["parameters"]
    assert (data["generations"], parameters["lower"], parameters["upper"]) == (150, 0.001, 0.5)
    assert data["curve"][-2][1] < 0.05
    assert parameters["gain"] == pytest.approx(0.05**2 / (12 * parameters["sigma"] * 3))
