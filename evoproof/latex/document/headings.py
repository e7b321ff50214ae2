"""What a heading or an environment's name announces."""

from __future__ import annotations

import re

SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
RESULTS = frozenset({"theorem", "lemma", "proposition", "corollary", "claim", "fact", "observation"})

_NAMES = {
    "theorem": "thm theo",
    "lemma": "lem lemm lma sublemma",
    "proposition": "prop propn",
    "corollary": "cor coro corol",
    "claim": "clm",
    "definition": "defn def defi dfn",
    "assumption": "assum assump ass asm assumptions",
    "remark": "rem rmk remarks",
    "example": "ex exmp eg examples",
    "conjecture": "conj",
    **dict.fromkeys(
        ["fact", "observation", "condition", "hypothesis", "notation", "property", "exercise"], ""
    ),
}
_STANDARD = {short: name for name, shorts in _NAMES.items() for short in (name, *shorts.split())}


def standard_name(environment: str) -> str | None:
    """The kind of statement that an environment of a usual name holds."""
    return _STANDARD.get(environment.lower().rstrip("*"))


def name_in(heading: str) -> str | None:
    """The kind of statement that a printed heading such as "Main Theorem" names."""
    words = re.findall(r"[a-z]+", heading.lower())
    return next((_STANDARD[word] for word in words if word in _STANDARD), None)


def is_proof(environment: str) -> bool:
    name = environment.lower().rstrip("*")
    return "proof" in name or name in ("pf", "prf", "pfof", "solution")
