"""Reading a user's TOML file as tables of known keys, with a remedy for each slip."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from evoproof.audit.model import nearest
from evoproof.errors import InputError

TEXT, LIST, FLAG, TABLE = "text in quotes", 'a list such as ["a", "b"]', "true or false", "a table"
# The TOML reader takes quadratic time and memory on a.b.c.d...
DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){200}""")


def toml_document(source: str) -> dict[str, Any]:
    if DEEP_KEY.search(source):
        raise InputError("holds a key that is nested too deeply, with 200 dots or more; shorten it")
    try:
        return tomllib.loads(source, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = source.split("\n")[int(place[1]) - 1].strip(" \t") if place else ""
        if "\\" in line:
            remedy = "put text with backslashes in single quotes"
        elif re.search("[“”‘’]", line):
            remedy = 'use straight quotes (")'
        elif re.search(r"[^\S \t]", line):
            remedy = "the line holds a no-break or other special space; retype its spaces"
        elif line.startswith("```"):
            remedy = "remove the Markdown fence"
        else:
            remedy = 'write each key once, as key = "text" or key = ["text", "text"]'
        raise InputError(f"is not valid TOML: {error}; {remedy}\n    {line[:200]}".rstrip()) from None
    except (RecursionError, ValueError):
        raise InputError(
            "holds brackets nested too deeply or a number too long; put formulas in quotes"
        ) from None


def typed_table(
    table: Mapping[str, Any], kinds: Mapping[str, str], *, others: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The table with every key known and every value of its kind. One string counts as a list of one."""
    typed = {}
    for key, value in table.items():
        if key not in kinds:
            known = [*kinds, *others]
            raise InputError(
                f"unknown key {key!r}{nearest(key, known) or '; the keys are ' + ', '.join(known)}"
            )
        kind = kinds[key]
        typed[key] = value = [value] if kind == LIST and isinstance(value, str) else value
        fits = isinstance(value, {TEXT: str, LIST: list, FLAG: bool, TABLE: dict}[kind])
        if not fits or (kind == LIST and not all(isinstance(item, str) for item in value)):
            raise InputError(f"{key} must be {kind}")
    return typed


def type_table(table: Mapping[str, Any]) -> dict[str, str]:
    for name, value in table.items():
        if not isinstance(value, str):
            raise InputError(f'types {name} must be a type in quotes, such as {name} = "int -> vector"')
    return dict(table)
