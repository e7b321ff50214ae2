"""Run the usual benchmarks, or those named, and rewrite their sections of docs/benchmarks.md."""

import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).parent
PAGE = FOLDER.parent / "docs" / "benchmarks.md"
ONLY_BY_NAME = {"ablation", "reader", "soundness"}  # they take longest
LIBRARIES = ("z3-solver", "python-flint", "sympy", "numpy", "numba")


def _introduction() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        "# Benchmarks\n\n"
        "`make bench` writes this page, but for the long sections; `python -m benchmarks NAME` writes any "
        "one section. Measured on "
        f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}, under {platform.system()}, "
        f"with Python {platform.python_version()}, {libraries}.\n"
    )


def main() -> None:
    # Whole commands come first: they are what a user waits for.
    paths = sorted(FOLDER.glob("[a-z]*.py"), key=lambda path: (path.stem != "doors", path.stem))
    names = [path.stem for path in paths if "\ndef measure(" in path.read_text(encoding="utf-8")]
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"no benchmark is called {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    page = PAGE.read_text(encoding="utf-8") if PAGE.exists() else ""
    _, *parts = re.split(r"^<!-- benchmarks\.(\w+) -->\n", page, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    for name in sys.argv[1:] or [name for name in names if name not in ONLY_BY_NAME]:
        print(f"Measuring {name}", file=sys.stderr)
        # Each has its own process, so that none profits from what another compiled or imported.
        command = [sys.executable, "-m", f"benchmarks.{name}"]
        sections[name] = subprocess.check_output(command, cwd=FOLDER.parent, encoding="utf-8")
        shown = [
            f"<!-- benchmarks.{each} -->\n{sections[each].strip()}\n" for each in names if each in sections
        ]
        PAGE.write_text("\n".join([_introduction(), *shown]), encoding="utf-8")


if __name__ == "__main__":
    main()
