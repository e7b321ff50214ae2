"""Reading a claim file. Its text is data: nothing in it is ever run."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from evoproof.audit.model import Audit, Result, Step, nearest
from evoproof.audit.reading import read_claim
from evoproof.errors import InputError
from evoproof.files import read_text
from evoproof.language import Claim
from evoproof.language.types import SHORT_FORMS

MOST_ERRORS = 10
MOST_ITEMS = 1_000

TEXT, LIST, FLAG, TABLE = "text in quotes", 'a list such as ["a", "b"]', "true or false", "a table"
LISTS = (*SHORT_FORMS, "fixed", "assume")
CONTEXT_KEYS = {**dict.fromkeys(LISTS, LIST), "types": TABLE, "let": TABLE, "limit": TEXT}
STEP_KEYS = {
    **dict.fromkeys(("id", "title", "result", "expect", "reason", "assumed", "fills", "latex"), TEXT),
    **dict.fromkeys(("source", "family", "note", "comment"), TEXT),
    **dict.fromkeys(("severity", "fault", "printed", "defence", "remedy", "part_of"), TEXT),
    **dict.fromkeys(("uses", "rests_on", "repairs"), LIST),
    **dict.fromkeys(("states_result", "aside", "minor", "draft"), FLAG),
    "witness": TABLE,
}
CLAIM_KEYS = {**CONTEXT_KEYS, "show": TEXT, **STEP_KEYS}
FILE_KEYS = {
    **dict.fromkeys(("title", "citation", "scope", "verdict"), TEXT),
    "not_checked": LIST,
    "context": TABLE,
}

# The TOML reader takes quadratic time and memory on a.b.c.d...
DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){200}""")
# In double quotes TOML turns \frac, \beta, \times, \right and \neq into control characters.
EATEN_BACKSLASH = re.compile(r"[\f\b\t\r][a-z]|\n(?:e|eq|u|ot|abla|leq|geq)\b")


def read_claim_file(path: Path) -> Audit:
    """The audit that a claim file states. Every malformed claim is named in one error."""
    source = read_text(path)
    try:
        document = _document(source)
        entries = document.pop("claim", [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise InputError("each claim starts with the line [[claim]], in double brackets")
        header = _typed(document, FILE_KEYS, others=("claim",))
        context = _context(header.pop("context", {}))
        if not entries and header.get("not_checked"):
            raise InputError("has no claim, only entries under not_checked; restate some of those as claims")
        if not entries:
            raise InputError("has no claim; start one with [[claim]] (`evoproof init` writes an example)")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None

    results: dict[str, Result] = {}
    errors: list[str] = []
    for index, entry in enumerate(entries):
        try:
            step = _step(entry, context)
            results.setdefault(step.result, Result(step.result)).steps.append(step)
        except InputError as error:
            name = repr(entry["id"]) if isinstance(entry.get("id"), str) else f"number {index + 1}"
            errors.append(f"{path}{_line(source, index, len(entries))}: claim {name}: {error}")
        if len(errors) == MOST_ERRORS:
            errors.append(f"{path}: stopped reading after {MOST_ERRORS} errors")
            break
    if errors:
        raise InputError("\n".join(errors))
    return Audit(path.stem.removesuffix(".claims"), results=list(results.values()), **header)


def _document(source: str) -> dict[str, Any]:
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


def _line(source: str, index: int, count: int) -> str:
    headers = list(re.finditer(r"^[ \t]*\[\[[ \t]*claim[ \t]*\]\]", source, re.MULTILINE))
    line = len(headers) == count and source.count("\n", 0, headers[index].start()) + 1
    return f":{line}" if line else ""


def _typed(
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


def _definitions(table: Mapping[str, Any]) -> dict[str, str]:
    for name, value in table.items():
        if type(value) not in (str, int, Decimal):
            raise InputError(f'let {name} must be a formula in quotes, such as {name} = "1/2"')
    return {name: _exact(value) for name, value in table.items()}


def _types(table: Mapping[str, Any]) -> dict[str, str]:
    for name, value in table.items():
        if not isinstance(value, str):
            raise InputError(f'types {name} must be a type in quotes, such as {name} = "int -> vector"')
    return dict(table)


def _context(table: Mapping[str, Any]) -> dict[str, Any]:
    try:
        context = _typed(table, CONTEXT_KEYS)
        return context | {
            "let": _definitions(context.get("let", {})),
            "types": _types(context.get("types", {})),
        }
    except InputError as error:
        raise InputError(f"[context]: {error}") from None


def _step(entry: Mapping[str, Any], context: Mapping[str, Any]) -> Step:
    keys = _typed(entry, CLAIM_KEYS)
    if EATEN_BACKSLASH.search(keys.get("printed", "")):
        raise InputError(
            r"printed lost a backslash in double quotes; use single ones: printed = '\frac{1}{n}'"
        )
    if "assumed" in keys and not keys.keys() & {*CONTEXT_KEYS, "show", "latex", "uses", "witness"}:
        return Step(keys.pop("id", ""), "assumption", because=keys.pop("assumed"), **keys)
    let = _definitions(keys.get("let", {}))
    if twice := sorted(let.keys() & context["let"].keys()):
        raise InputError(f"{twice[0]!r} is defined twice, here and in [context]; remove one definition")
    lists = {key: [*context.get(key, ()), *keys.get(key, ())] for key in LISTS}
    types = _types(keys.get("types", {}))
    if twice := sorted(types.keys() & context["types"].keys()):
        raise InputError(f"{twice[0]!r} is declared twice, here and in [context]; remove one declaration")
    tables = {"let": context["let"] | let, "types": context["types"] | types}
    for key, items in (lists | tables).items():
        if len(items) > MOST_ITEMS:
            raise InputError(f"{key} has more than the limit of {MOST_ITEMS:,} entries; split the claim")
    limit = keys.get("limit", context.get("limit"))
    try:
        claim = _parsed(keys, **lists, **tables, limit=limit)
    except InputError as error:
        raise InputError(_counted_in_place(str(error), len(context.get("assume", ())))) from None
    options = {key: value for key, value in keys.items() if key in STEP_KEYS}
    if "witness" in options:
        options["witness"] = _exact(options["witness"])
    return Step(options.pop("id", ""), "claim", claim=claim, **options)


def _counted_in_place(message: str, shared: int) -> str:
    """Number an assumption within its own list, not after those of the context."""

    def renumber(match: re.Match[str]) -> str:
        place = int(match[1])
        return f"[context] assume {place}" if place <= shared else f"assume {place - shared}"

    return re.sub(r"^assume (\d+)", renumber, message)


def _parsed(keys: Mapping[str, Any], **parts: Any) -> Claim:
    if "show" in keys:
        return read_claim(keys["show"], **parts)
    if "latex" not in keys:
        raise InputError('has nothing to show; add a line such as show = "x^2 >= 0"')
    if EATEN_BACKSLASH.search(keys["latex"]):
        raise InputError(r"latex lost a backslash in double quotes; use single ones: latex = '\frac{1}{n}'")
    return read_claim(keys["latex"], is_latex=True, **parts)


def _exact(value: Any) -> Any:
    """The value with each number in it as text, which the claim language reads exactly."""
    if isinstance(value, dict):
        return {key: _exact(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_exact(item) for item in value]
    return str(value).lower() if isinstance(value, Decimal) else str(value)
