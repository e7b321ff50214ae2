"""The block in a step's section that says what the kernel checked, in a form that no typesetting changes."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from evoproof.report.escaping import fenced

_BLOCK = re.compile(r"^<details><summary>As checked</summary>\n\n`{3,}json\n(.*)\n", re.MULTILINE)


def summary(record: Mapping[str, Any]) -> dict[str, Any]:
    """A stored proof without its certificates."""
    certificate = record["certificate"] or {}
    shown = {"verdict": record["verdict"], "claim": record["claim"]}
    shown |= {key: certificate[key] for key in ("reason", "witness") if key in certificate}
    shown |= {"theorems": record["theorems"]} if "theorems" in record else {}
    return shown | {key: list(map(summary, record[key])) for key in ("links", "repairs") if key in record}


def block(record: Mapping[str, Any]) -> str:
    text = fenced(json.dumps(summary(record), ensure_ascii=False), "json")
    return f"<details><summary>As checked</summary>\n\n{text}\n\n</details>"


def shown_in(section: str) -> Any:
    """What a section's block says; None if it has none."""
    found = _BLOCK.search(section)
    return found and json.loads(found[1])
