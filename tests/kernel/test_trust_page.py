"""docs/trust.md lists exactly what is trusted."""

import ast
import inspect
import re
import sys
from pathlib import Path

from evoproof.kernel.facts import FACTS
from evoproof.kernel.rules import RULES

ROOT = Path(__file__).parents[2]
SECTIONS = dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## )", (ROOT / "docs/trust.md").read_text("utf-8")))
MODULES = [path for name in ("kernel", "language") for path in (ROOT / "evoproof" / name).rglob("*.py")]
NODES = [node for path in MODULES for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def test_each_rule_with_its_arguments():
    listed = re.findall(r"(?m)^\|[^|]*\| `(\w+)` \|([^|]*)\|", SECTIONS["Rules"])
    arguments = {name: list(inspect.signature(rule.function).parameters)[1:] for name, rule in RULES.items()}
    assert sorted((name, re.findall(r"\w+", names)) for name, names in listed) == sorted(arguments.items())


def test_each_file_of_facts():
    listed = re.findall(r"\(\.\./evoproof/kernel/theories/(\w+)\.toml\)", SECTIONS["Facts"])
    assert set(listed) == {fact["theory"] for fact in FACTS.values()}


def test_each_module():
    names = {path.relative_to(ROOT / "evoproof").with_suffix("").as_posix() for path in MODULES}
    listed = re.findall(r"`((?:kernel|language)/[\w/]+)`", SECTIONS["Code"] + SECTIONS["Rules"])
    assert set(listed) == {name for name in names if not name.endswith("__init__")}


def test_each_library():
    imported = [alias.name for node in NODES if isinstance(node, ast.Import) for alias in node.names]
    imported += [node.module for node in NODES if isinstance(node, ast.ImportFrom)]
    outside = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names - {"evoproof"}
    assert set(re.findall(r"(?m)^\| `(\w+)`", SECTIONS["Libraries"])) == outside
