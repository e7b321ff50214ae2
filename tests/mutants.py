"""Mutation-test the trusted base with mutmut: `python -m tests.mutants [GROUP...]`.

Each group of modules is mutated in its own copy under build/mutants, and run against its own tests only.
A run repeats only the survivors and what has changed.
tests/kernel/survivors.md gives the reasons for the survivors.
"""

from __future__ import annotations

import ast
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

ROOT = Path(__file__).parent.parent
# A package, its modules, and their test files in the same package of tests/; the most dangerous come first.
GROUPS = {
    "rules": (
        "kernel",
        "rules/logic rules/inequalities rules/analysis rules/sums rules/registry goal gradients",
        "rules typed_rules",
    ),
    "verdicts": (
        "kernel",
        "witnesses structures grids meaning judgement proofs facts sides errors",
        "verdicts typed_verdicts tampering",
    ),
    "normal": ("kernel", "definedness algebra formulas normal arrays records", "normal_forms typed_verdicts"),
    "encoding": ("kernel", "polynomials solver", "encoding"),
    "ranges": ("kernel", "intervals bounds boxes", "ranges"),
    "rewriting": ("kernel", "simplify linearity rings calculus", "rewriting typed_rules"),
    "numeric": ("kernel", "numeric", "numeric"),
    "structures": ("kernel", "rules/vectors rules/expectations", "structure_rules rules"),
    "growth": ("kernel", "rules/growth series scales", "growth_rules series"),
    "language": (
        "language",
        "syntax parser types operators signatures elaboration terms claim printing",
        "terms types parser printing claim slips",
    ),
}
SURVIVED = (0, 5, 33, None)  # the tests passed, or none was run
TIMED_OUT = (-24, 24, 36, 152, 255)
CONFIGURATION = """
[tool.pytest.ini_options]
pythonpath = ["."]

[tool.mutmut]
source_paths = ["evoproof"]
only_mutate = {modules}
pytest_add_cli_args_test_selection = {tests}
pytest_add_cli_args = ["--assert=plain", "--tb=no", "--noconftest", "-p", "tests.kernel.conftest"]
disable_mutation_types = ["string.lower", "string.upper", "assignment", "lambda"]
timeout_multiplier = 4.0
timeout_constant = 2.0
use_git_change_detection = false
on_dependency_change = "ignore"
"""


class _Prepare(ast.NodeTransformer):
    """mutmut passes over decorated functions, so apply decorators by hand; and messages need no mutants."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.AST]:
        self.generic_visit(node)
        if node.col_offset:
            return [node]
        decorators, node.decorator_list = node.decorator_list, []
        return [node, *(ast.parse(f"{node.name} = {ast.unparse(d)}({node.name})") for d in decorators)]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", "")
        if name == "require":
            node.args = node.args[:1]
        elif name in ("ProofError", "TooShort"):
            node.args = []
        return self.generic_visit(node)


def _copy(group: str) -> tuple[Path, list[str]]:
    package, modules, tests = GROUPS[group]
    folder = ROOT / "build" / "mutants" / group
    paths = [f"evoproof/{package}/{name}.py" for name in modules.split()]
    for name in ("evoproof", "tests"):
        shutil.copytree(
            ROOT / name, folder / name, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    for path in (folder / path for path in paths):
        path.write_text(ast.unparse(_Prepare().visit(ast.parse(path.read_text("utf-8")))), "utf-8")
    errors = folder / "evoproof/kernel/errors.py"
    errors.write_text(errors.read_text("utf-8").replace("problem: str", 'problem: str = ""'), "utf-8")
    files = [f"tests/{package}/test_{name}.py" for name in tests.split()]
    (folder / "pyproject.toml").write_text(CONFIGURATION.format(modules=paths, tests=files), "utf-8")
    return folder, paths


def _statuses(module: Path) -> dict[str, int | None]:
    """The exit status of each mutant's tests."""
    return dict(json.loads(Path(f"{module}.meta").read_text("utf-8"))["exit_code_by_key"])


def _changes(module: Path, names: list[str]) -> Iterator[str]:
    nodes = ast.walk(ast.parse(module.read_text("utf-8")))
    functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    for name in (name.rpartition(".")[2] for name in names):
        old, new = (
            ast.unparse(functions[f]).replace(f, "") for f in (f"{name.rpartition('_')[0]}_orig", name)
        )
        blocks = SequenceMatcher(None, old.split(" "), new.split(" "), autojunk=False).get_grouped_opcodes(3)
        for block in blocks:
            before = " ".join(" ".join(old.split(" ")[block[0][1] : block[-1][2]]).split())
            after = " ".join(" ".join(new.split(" ")[block[0][3] : block[-1][4]]).split())
            yield f"  {module.stem}.{name}:  {before}  ->  {after}"


def main() -> None:
    for group in sys.argv[1:] or GROUPS:
        folder, paths = _copy(group)
        modules = [folder / "mutants" / path for path in paths]
        known = {n: s for m in modules if Path(f"{m}.meta").exists() for n, s in _statuses(m).items()}
        # mutmut runs a mutant again only if its function has changed, or if it is named.
        runs = [[], [name for name, status in known.items() if status in SURVIVED + TIMED_OUT]]
        (folder / "mutants" / "mutmut-stats.json").unlink(missing_ok=True)
        with (folder / "log").open("w") as log:
            for names in runs if runs[1] else runs[:1]:
                command = [sys.executable, "-m", "mutmut", "run", "--max-children", "1", *names]
                subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=True)
        total = alive = slow = 0
        for module in modules:
            statuses = _statuses(module)
            survivors = [name for name, status in statuses.items() if status in SURVIVED]
            total, alive = total + len(statuses), alive + len(survivors)
            slow += sum(status in TIMED_OUT for status in statuses.values())
            for change in _changes(module, survivors):
                print(change)
        print(
            f"{group}: {total} mutants, {total - alive} killed ({slow} by the clock), {alive} survived",
            flush=True,
        )


if __name__ == "__main__":
    main()
