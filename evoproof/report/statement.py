"""The head of a step's section: its verdict and its claim as typeset maths. `replay` reads the verdict."""

from __future__ import annotations

import re

from evoproof.language import Claim, Term
from evoproof.language.claim import stated_parts
from evoproof.latex import typeset
from evoproof.report.formulas.github import LONGEST_DISPLAY, Maths
from evoproof.report.wording import taken_as_finite

MARKS = {
    **dict.fromkeys(("proved", "stands"), "🟢"),
    **dict.fromkeys(("bounded", "tested"), "🔵"),
    **dict.fromkeys(("refuted", "violated", "vacuous", "false as stated"), "🔴"),
    **dict.fromkeys(("gap", "has a gap"), "🟠"),
    **dict.fromkeys(("unknown", "undecided"), "🟣"),
    **dict.fromkeys(("assumed", "open"), "⚪"),
    "stands with repairs": "🟡",
}
_TYPE_WORDS = {
    "int": "integer",
    "real": "real",
    "function": "any function",
    "vector": "any vector",
    "random real": "any random variable",
}
_SECTION = re.compile(r'^<a id="step-([\w-]+)"></a>\n\n### .*\n\n\S+ \*\*(\w+)\*\*.*\n\n', re.MULTILINE)


def badge(word: str) -> str:
    """A verdict or a standing, with its colour."""
    return f"{MARKS[word]} **{word}**"


def head(slug: str, title: str, verdict: str, qualifier: str) -> str:
    """The title and the qualifier are Markdown."""
    return f'<a id="step-{slug}"></a>\n\n### {title}\n\n{badge(verdict)}' + (
        f" ({qualifier})" if qualifier else ""
    )


def sections(report: str) -> list[tuple[str, str, str]]:
    """The slug, the verdict and the text after the head, for each step that a report shows."""
    parts = _SECTION.split(report)
    return list(zip(parts[1::3], parts[2::3], parts[3::3], strict=True))


def statement(claim: Claim, maths: Maths) -> str:
    """The whole claim: its names and assumptions, then what it shows on a line of its own."""

    def inline(terms: list[Term]) -> str:
        return ", ".join(maths.inline(typeset(term)) for term in terms)

    groups: dict[str, list[Term]] = {words: [] for words in _TYPE_WORDS.values()}
    for name in claim.names:
        groups.setdefault(_TYPE_WORDS.get(str(name.type), f"any `{name.type}`"), []).append(name)
    lead = " and ".join(f"{words} {inline(names)}" for words, names in groups.items() if names)
    lead = f"For {lead}" if lead else ""
    if claim.assume:
        conditions = [part for formula in claim.assume for part in stated_parts(formula)]
        lead += f"{' with' if lead else 'If'} {inline(conditions)}"
    if finite := taken_as_finite(claim):
        lead += f", provided that {inline(finite)} {'are' if finite[1:] else 'is'} finite"
    if claim.limit:
        lead += f", for all large {inline([name for name in claim.names if name.value == claim.limit])}"
    shown = [typeset(claim.show)]
    if len(shown[0]) > LONGEST_DISPLAY and len(parts := stated_parts(claim.show)) > 1:
        shown = [typeset(part) for part in parts]
        lead += f"{', each' if lead else 'Each'} of these {len(parts)}"
    lines = [*map(maths.display, shown)]
    return "\n\n".join([f"{lead}:", *lines] if lead else lines)
