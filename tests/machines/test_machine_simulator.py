import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machine_reference import CHAMPION, bit_strings, cases, machines, naive_run

import evoproof
from evoproof.errors import InputError
from evoproof.machines import (
    Entry,
    Machine,
    all_machines,
    compiler,
    count_machines,
    from_integer,
    random_machine,
    run,
    simulator,
    space_time_text,
    state_diagram,
    to_integer,
    trace,
)


def summary(result):
    return result.halted, result.steps, result.output, result.space, result.ones


@cases(300)
@given(machines(), bit_strings(6), st.integers(0, 200))
def test_the_simulator_agrees_with_a_naive_one(machine, bits, steps):
    assert summary(run(machine, bits, steps=steps)) == naive_run(machine, bits, steps)


def test_the_compiled_simulator_agrees_with_a_naive_one(monkeypatch):
    monkeypatch.setattr(compiler, "best", lambda loop, steps: compiler.compiled(loop))
    random = Random(0)
    for _ in range(1500):
        machine, steps = random_machine(random.randint(1, 6), random), random.randint(0, 700)
        bits = from_integer(random.randrange(200))
        assert summary(run(machine, bits, steps=steps)) == naive_run(machine, bits, steps)


@pytest.mark.parametrize(
    ("text", "steps", "ones"),
    [
        ("1RB1LB_1LA1RZ", 6, 4),
        ("1RB1RH_1LB0RC_1LC1LA", 21, 5),
        ("1RB1RD_0RC1RB_1LC1LA", 14, 6),
        ("1RB1LB_1LA0LC_1RZ1LD_1RD0RA", 107, 13),
        ("1RB1LB_1LA0LC_---1LD_1RD0RA", 107, 12),
        (CHAMPION, 47_176_870, 4_098),
    ],
)
def test_busy_beavers_give_their_published_figures(text, steps, ones):
    result = run(Machine.parse(text))
    assert (result.halted, result.steps, result.ones) == (True, steps, ones)
    assert not run(Machine.parse(text), steps=steps - 1).halted


@cases(100)
@given(machines(30))
def test_a_machine_survives_printing_and_packing(machine):
    assert Machine.parse(str(machine)) == machine == Machine.from_table(machine.table)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("", 1),
        ("1RB", 4),
        ("1RB1LB_", 8),
        ("1RB2LB", 4),
        ("1RB1LB1RA", 7),
        ("rAB", 4),
        ("1rb1lb", 1),
        ("\x1b[2J", 1),
    ],
)
def test_a_malformed_machine_is_refused_with_its_column(text, column):
    with pytest.raises(InputError, match=f"column {column}:") as error:
        Machine.parse(text)
    assert "\x1b" not in str(error.value)


@pytest.mark.parametrize("state", [(Entry(1),) * 3, (Entry(0),) * 2, (Entry(0, move=1),) * 3, (None,)])
def test_a_table_that_the_loops_could_not_run_is_refused(state):
    with pytest.raises(InputError, match="State A is malformed"):
        Machine((state,))


@pytest.mark.parametrize(("text", "tape"), [("1RA1RA", "work tape"), ("rAiAiAi", "output")])
def test_a_run_stops_at_the_stated_memory_limit(monkeypatch, text, tape):
    monkeypatch.setattr(simulator, "MOST_CELLS", 256)
    assert run(Machine.parse(text), steps=256).steps == 256
    with pytest.raises(InputError, match=f"The {tape} reached the limit"):
        run(Machine.parse(text), steps=257)


def test_tables_are_counted_and_integers_coded():
    assert len(set(all_machines(1))) == count_machines(1) == 792
    assert (count_machines(2), count_machines(3)) == (4_100_625, 65_548_320_768)
    assert [from_integer(number) for number in range(5)] == ["", "0", "1", "00", "01"]
    assert all(to_integer(from_integer(number)) == number for number in range(70))


def test_a_trace_ends_with_the_run():
    beaver = Machine.parse("1RB1LB_1LA1RZ")
    assert [now.steps for now in trace(beaver, every=4)] == [0, 4, 6]
    assert [now.steps for now in trace(beaver, steps=5, every=4)] == [0, 4, 5]
    assert space_time_text(beaver).splitlines()[3:5] == ["3  . .[.]# # .", "4  .[.]# # # ."]
    assert "B --> [*]: cell 1, write 1, right" in state_diagram(beaver)


def test_compiled_code_runs_where_nothing_can_be_cached(tmp_path):
    # A file in the place of each cache folder stops even a user who may write anywhere.
    package = tmp_path / "evoproof"
    shutil.copytree(Path(evoproof.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    blocked = package / "machines" / "__pycache__"
    blocked.touch()
    environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    environment |= {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    script = f"import evoproof.machines as m; print(m.__file__, m.run(m.Machine.parse({CHAMPION!r})).ones)"
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert shown.split() == [str(package / "machines" / "__init__.py"), "4098"]


def test_trouble_with_the_cache_of_compiled_code_only_costs_time(tmp_path):
    script = f"import evoproof.machines as m; print(m.run(m.Machine.parse({CHAMPION!r})).ones)"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}

    def ones(**options):
        return int(subprocess.check_output([sys.executable, "-c", script], env=environment, **options))

    assert ones(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))) == 4098
    assert ones() == 4098
    for pattern in ("*.nbi", "*.nbc"):
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:100])
        assert ones() == 4098
        assert path.stat().st_size > 100
