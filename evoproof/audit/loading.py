"""Finding audits and reading them."""

from __future__ import annotations

import importlib.util
import logging
import os
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import count
from pathlib import Path
from types import CodeType

from evoproof.audit import is_audit_file
from evoproof.audit.claim_file import read_claim_file
from evoproof.audit.model import Audit, nearest
from evoproof.audit.plan import Plan
from evoproof.audit.recognition import is_audit, is_safe_to_load
from evoproof.errors import InputError

AUDIT_PACKAGE = "evoproof_audit_"


class _SourceLoader(SourceFileLoader):
    """Never uses bytecode, which Python matches by size and second, so that it can hide a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _SiblingFinder:
    """Finds the files beside an audit, whenever they are imported."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(AUDIT_PACKAGE) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceLoader(name, spec.loader.path)
        return spec


_SIBLINGS = _SiblingFinder()
_loads = count()


def find(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the audits in the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = candidates(path)
        if path.is_dir():
            files = [file for file in files if _is_taken_up(file)]
        if not files:
            raise InputError(
                f"{path}: holds no *.claims.toml or audit_*.py that is an audit; "
                "name the file, or run `evoproof init`"
            )
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def candidates(path: Path) -> list[Path]:
    """The file itself, or the files in the folder that are named like audits."""
    if not os.path.exists(path):
        neighbours = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        raise InputError(f"{path}: no such file or folder{nearest(path.name, neighbours)}")
    return list(_walk(path)) if path.is_dir() else [path]


def _is_taken_up(file: Path) -> bool:
    if not file.is_fifo() and is_audit(file):
        return True
    logging.getLogger("evoproof").warning("Skipped %r: it states no claim and defines no Audit.", str(file))
    return False


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(files) if is_audit_file(name))


def _is_foreign(folder: Path) -> bool:
    is_environment = os.path.exists(folder / "pyvenv.cfg") or folder.name in ("node_modules", "site-packages")
    return is_environment or folder.name.startswith(".")


def load(path: Path) -> Plan:
    """Read a claim file, or run a Python audit to collect its steps."""
    read_at, file = time.time_ns(), path.resolve()
    if path.suffix == ".tex":
        raise InputError(f"{path}: is LaTeX; `evoproof extract {path}` makes a claim file of it")
    audit = run_python(path) if path.suffix == ".py" else read_claim_file(path)
    return Plan(audit, path=path, file=file, read_at=read_at)


def run_python(path: Path) -> Audit:
    if not is_safe_to_load(path):
        raise InputError(
            f"{path}: defines 0 audits, so it was not run; import Audit from evoproof, "
            'and define one at the top level, as audit = Audit("paper-id")'
        )
    # The folder becomes a package of its own, so two audits can each have a theorem_1.py.
    folder = path.resolve().parent
    package = ModuleSpec(f"{AUDIT_PACKAGE}{next(_loads)}", None, is_package=True)
    package.submodule_search_locations = [str(folder)]
    sys.modules[package.name] = importlib.util.module_from_spec(package)
    importlib.invalidate_caches()
    if _SIBLINGS not in sys.meta_path:
        sys.meta_path.insert(0, _SIBLINGS)
    name, file = f"{package.name}.{path.stem.replace('.', '_')}", str(path.resolve())
    spec = importlib.util.spec_from_file_location(name, file, loader=_SourceLoader(name, file))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        with redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(_explained(error, path, folder)) from error
    audits = list({id(value): value for value in vars(module).values() if isinstance(value, Audit)}.values())
    if len(audits) != 1:
        raise InputError(f'{path}: defines {len(audits)} audits; define one, as audit = Audit("paper-id")')
    return audits[0]


def _explained(error: BaseException, path: Path, folder: Path) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).parent == folder]
    place = f"{path.with_name(Path(frames[-1].filename).name)}:{frames[-1].lineno}" if frames else str(path)
    if isinstance(error, InputError):
        return f"{place}: {error}"
    message = f"{place}: {type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").exists():
        return f"{message}; import a file beside the audit as `from . import {error.name}`"
    return message
