"""Reading a user's file of theorems, which has the format of the library's files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from evoproof.audit.model import Place
from evoproof.audit.reading import read_claim
from evoproof.audit.tables import FLAG, LIST, TABLE, TEXT, toml_document, type_table, typed_table
from evoproof.errors import InputError
from evoproof.files import read_text
from evoproof.kernel.facts import typings
from evoproof.language import Claim, Lemma
from evoproof.language.claim import declared_types
from evoproof.language.parser import plain_name

MOST_THEOREMS = 1_000
_KEYS = {"show": TEXT, "assume": LIST, "types": TABLE, "source": TEXT}
# These tell the search when to try a fact of the library. A user's theorem is matched by its statement.
_KEYS |= {"triggers": TABLE, "use": TEXT, **dict.fromkeys(("unordered", "concludes", "proves_finite"), FLAG)}


class Theorem(NamedTuple):
    """A claim that is taken on the user's word. `file` is a bare name, as reports get passed on."""

    name: str
    file: str
    source: str
    claim: Claim

    @property
    def label(self) -> str:
        """What a certificate cites it by."""
        return f"{self.name} ({self.file})"

    def lemma(self, into: Claim) -> Lemma:
        return Lemma(self.label, self.claim, (), into)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"claim": self.claim.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Theorem:
        return cls(str(data["name"]), str(data["file"]), str(data["source"]), Claim.parse(**data["claim"]))


def read_theorems(files: Place | Iterable[Place], folder: Path = Path()) -> list[Theorem]:
    """Those of one file or of several. A relative path starts at `folder`."""
    paths = [folder / file for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    distinct = {os.path.realpath(path): path for path in paths}
    theorems = [theorem for path in distinct.values() for theorem in _read(path)]
    for label, count in Counter(theorem.label for theorem in theorems).items():
        if count > 1:
            raise InputError(f"there are {count} theorems {label!r}; rename all but one, or their files")
    return theorems


def _read(path: Path) -> list[Theorem]:
    # A claim file may come from someone else, so it cannot have a device or any other file read.
    if path.suffix.lower() != ".toml" or not os.path.isfile(path):
        raise InputError(f"{path}: is no file of theorems; give a .toml file that exists")
    source = read_text(path)
    try:
        entries = toml_document(source)
        shared = _types(typed_table({"types": entries.pop("types", {})}, _KEYS))
        if not entries or not all(isinstance(entry, dict) for entry in entries.values()):
            raise InputError('each theorem starts with its name in brackets, such as ["my bound"]')
        if len(entries) > MOST_THEOREMS:
            raise InputError(f"has more than the limit of {MOST_THEOREMS:,} theorems; split it")
        return [each for name, entry in entries.items() for each in _theorems(name, entry, shared, path.name)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _types(keys: Mapping[str, Any]) -> dict[str, str]:
    """They are read at once, so that a slip in [types] is not blamed on the first theorem."""
    written = {name: plain_name(kind) for name, kind in type_table(keys.get("types", {})).items()}
    declared_types({"types": typings(written)[0]})
    return written


def _theorems(name: str, entry: Mapping[str, Any], shared: dict[str, str], file: str) -> Iterator[Theorem]:
    """One about a `point` is two."""
    try:
        keys = typed_table(entry, _KEYS)
        if "show" not in keys:
            raise InputError('has nothing to show; add a line such as show = "x^2 >= 0"')
        claims = []
        for types in typings(shared | _types(keys)):
            claim = read_claim(keys["show"], assume=keys.get("assume", ()), types=types, others_real=True)
            claims.append(claim.with_only(range(len(claim.assume))))
    except InputError as error:
        raise InputError(f"theorem {name!r}: {error}") from None
    for place, claim in enumerate(dict.fromkeys(claims)):
        yield Theorem(f"{name}, for numbers" if place else name, file, keys.get("source", ""), claim)
