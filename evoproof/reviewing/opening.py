"""The paper in a main file, a folder or a source archive."""

from __future__ import annotations

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from evoproof.errors import InputError
from evoproof.latex.document.model import Paper
from evoproof.latex.document.reading import read_paper
from evoproof.latex.tex.files import read_source
from evoproof.reviewing.archives import MOST_MEMBERS, is_archive, unpack

_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{\s*([^{}\s]{1,200})")
_NOT_PAPERS = frozenset({"standalone", "subfiles", "beamer", "letter"})
_USUAL_NAMES = frozenset({"main", "ms", "paper"})


def open_paper(path: Path, root: Path | None = None) -> Paper:
    if os.path.isdir(path):
        return read_paper(main_file(path, str(path)), root or path)
    if not os.path.isfile(path):
        raise InputError(f"{path}: is no file or folder; give the paper's main .tex file")
    if not is_archive(path):
        return read_paper(path, root)
    if root is not None:
        raise InputError("an archive reads only its own files; leave out --root")
    with tempfile.TemporaryDirectory(prefix="evoproof-") as temporary:
        folder = Path(temporary)
        unpack(path, folder)
        return read_paper(main_file(folder, str(path)), folder)


def folder_of(path: Path) -> Path | None:
    """The main file's folder, from which the paper's files are named. An archive has none."""
    if os.path.isdir(path):
        return main_file(path, str(path)).parent
    return None if is_archive(path) else path.parent


def main_file(folder: Path, name: str) -> Path:
    r"""The one file with a `\documentclass` that is nearest the top, or has a usual name."""
    files = _tex_files(folder, name)
    if not files:
        raise InputError(f"{name}: holds no .tex file")
    candidates = files if len(files) == 1 else [path for path in files if _is_a_paper(path)]
    if not candidates:
        raise InputError(rf"{name}: no .tex file has a \documentclass; name the main file")
    depth = min(len(path.parts) for path in candidates)
    candidates = [path for path in candidates if len(path.parts) == depth]
    candidates = [path for path in candidates if path.stem.lower() in _USUAL_NAMES] or candidates
    if len(candidates) > 1:
        listed = ", ".join(path.relative_to(folder).as_posix() for path in candidates[:8])
        raise InputError(f"{name}: holds several papers ({listed}); name the main file")
    return candidates[0]


def _tex_files(folder: Path, name: str) -> list[Path]:
    found = []
    seen = 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [inner for inner in folders if not inner.startswith(".")]
        seen += len(folders) + len(files)
        if seen > MOST_MEMBERS:
            raise InputError(f"{name}: holds more than {MOST_MEMBERS:,} files; name the main file")
        paths = (Path(parent, file) for file in files if not file.startswith("."))
        found += [path for path in paths if path.suffix.lower() == ".tex" and not path.is_symlink()]
    return sorted(found)


def _is_a_paper(path: Path) -> bool:
    with suppress(InputError):
        found = _CLASS.search(re.sub("%.*", "", read_source(path, path.name).text))
        return found is not None and found[1] not in _NOT_PAPERS
    return False
