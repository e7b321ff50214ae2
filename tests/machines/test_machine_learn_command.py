import json
from fractions import Fraction

import pytest
from typer.testing import CliRunner

from evoproof import machines
from evoproof.cli.fitness import read_fitness
from evoproof.cli.machine import app
from evoproof.errors import InputError


@pytest.fixture
def learn(tmp_path):
    def invoke(*options, rows=tuple(f"{n},{n}" for n in range(15))):
        (path := tmp_path / "examples.csv").write_text("\n".join(rows))
        arguments = ["learn", str(path), "--integers", "--json", "-", *map(str, options)]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        data = json.loads(result.output)
        assert result.exit_code == bool(data["errors"])
        return data

    return invoke


def test_integers_stand_for_their_bit_strings(learn):
    rows = ["n,twice and one", ",", *(f"{n},{2 * n + 1}" for n in range(15))]
    machine = machines.Machine.parse(learn(rows=rows)["machine"])
    assert machines.to_integer(machines.run(machine, machines.from_integer(100)).output) == 201


def test_the_fitness_decides_the_machine(learn):
    rows = ["4,0", "15,1"]
    assert learn(rows=rows)["states"] == 1
    assert learn("--fitness", "time + size", rows=rows)["states"] == 2


def test_a_fitness_is_exact():
    assert read_fitness("(time + 0.5)^2 * 2^size / 3")(Fraction(3, 2), 4) == Fraction(64, 3)


@pytest.mark.parametrize(
    "formula",
    ["time - size", "1/size", "2^time", "0.5^size", "states", "3", "(time^8)^8", "time^0.5", "2 size"],
)
def test_a_fitness_that_may_fall_or_explode_is_refused(formula):
    with pytest.raises(InputError, match="--fitness"):
        read_fitness(formula)


def test_the_population_settles_only_if_it_remembers_errors(learn):
    def late_machines(*options):
        history = learn("--algorithm", "population", "--rounds", 80, "--cutoff", "log", *options)["history"]
        return {each["machine"] for each in history[50:]}

    assert late_machines() == {"rAoAiZ"}
    assert len(late_machines("--printed")) > 1


def test_the_genetic_programme_repeats_with_its_seed_and_draws_its_bloat(learn, tmp_path):
    options = ("--algorithm", "genetic", "--rounds", 4)
    first = learn(*options, "--plot", tmp_path / "bloat.svg")
    assert first == learn(*options) != learn(*options, "--seed", 1)
    assert first["history"][-1]["errors"] == first["errors"]
    assert "mean number of states" in (tmp_path / "bloat.svg").read_text()


@pytest.mark.parametrize(
    ("options", "rows", "message"),
    [
        ([], ["-1,2", "1,2"], "Row 1, column 1: '-1' is not an integer"),
        (["--printed"], ["1,2"], "--printed has no meaning for --algorithm search"),
        (["--algorithm", "population", "--cutoff", "sqrt"], ["1,2"], "give log, linear"),
        (["--algorithm", "population", "--rounds", 1], ["1,2"], "allow more --rounds"),
    ],
)
def test_bad_input(learn, options, rows, message):
    with pytest.raises(InputError, match=message):
        learn(*options, rows=rows)
