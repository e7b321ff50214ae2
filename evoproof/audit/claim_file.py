"""Reading a claim file. Its text is data: nothing in it is ever run."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from evoproof.audit.model import Audit, Result, Step
from evoproof.audit.reading import read_claim
from evoproof.audit.tables import FLAG, LIST, TABLE, TEXT, toml_document, type_table, typed_table
from evoproof.errors import InputError
from evoproof.files import read_text
from evoproof.language import Claim
from evoproof.language.types import SHORT_FORMS

MOST_ERRORS = 10
MOST_ITEMS = 1_000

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
    **dict.fromkeys(("not_checked", "theorems"), LIST),
    "context": TABLE,
}

# In double quotes TOML turns \frac, \beta, \times, \right and \neq into control characters.
EATEN_BACKSLASH = re.compile(r"[\f\b\t\r][a-z]|\n(?:e|eq|u|ot|abla|leq|geq)\b")


def read_claim_file(path: Path) -> Audit:
    """The audit that a claim file states. Every malformed claim is named in one error."""
    source = read_text(path)
    try:
        document = toml_document(source)
        entries = document.pop("claim", [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise InputError("each claim starts with the line [[claim]], in double brackets")
        header = typed_table(document, FILE_KEYS, others=("claim",))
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


def _line(source: str, index: int, count: int) -> str:
    headers = list(re.finditer(r"^[ \t]*\[\[[ \t]*claim[ \t]*\]\]", source, re.MULTILINE))
    line = len(headers) == count and source.count("\n", 0, headers[index].start()) + 1
    return f":{line}" if line else ""


def _definitions(table: Mapping[str, Any]) -> dict[str, str]:
    for name, value in table.items():
        if type(value) not in (str, int, Decimal):
            raise InputError(f'let {name} must be a formula in quotes, such as {name} = "1/2"')
    return {name: _exact(value) for name, value in table.items()}


def _context(table: Mapping[str, Any]) -> dict[str, Any]:
    try:
        context = typed_table(table, CONTEXT_KEYS)
        return context | {
            "let": _definitions(context.get("let", {})),
            "types": type_table(context.get("types", {})),
        }
    except InputError as error:
        raise InputError(f"[context]: {error}") from None


def _step(entry: Mapping[str, Any], context: Mapping[str, Any]) -> Step:
    keys = typed_table(entry, CLAIM_KEYS)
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
    types = type_table(keys.get("types", {}))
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
