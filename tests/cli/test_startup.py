"""Heavy libraries load only where they are used."""

import subprocess
import sys

import pytest

HEAVY = {"z3", "cvc5", "flint", "sympy", "numpy", "scipy", "numba", "matplotlib", "lark"}


def imported_by(*arguments):
    """The packages that a Python command and its workers import."""
    run = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.splitlines()}


@pytest.mark.parametrize("arguments", [["--help"], ["init"]])
def test_help_imports_no_solver(write, arguments):
    imported = imported_by("-m", "evoproof", *arguments)
    assert "typer" in imported and not imported & HEAVY


def test_the_plugin_is_idle_in_another_project(write):
    write("test_theirs.py", "def test(request): assert request.config.pluginmanager.has_plugin('evoproof')")
    write("audit_log.py", "raise SystemExit('not ours to run')")
    assert not imported_by("-m", "pytest", "-s", "-p", "no:hypothesispytest") & HEAVY


def test_a_figure_is_drawn_once(write):
    write("a.claims.toml", '[[claim]]\nid = "a"\nshow = "x^2 >= x"\nexpect = "refuted"')
    write("b.claims.toml", '[[claim]]\nid = "b"\nshow = "x^2 >= 0"')
    drawn = ["matplotlib" in imported_by("-m", "evoproof", "check", f"{name}.claims.toml") for name in "baa"]
    assert drawn == [False, True, False]
