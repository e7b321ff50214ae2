"""Text with formulas in it. Each kind of output dresses the pieces in its own way."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from evoproof.errors import EvoproofError
from evoproof.language import Claim, parse_term
from evoproof.language.parser import Scope
from evoproof.latex import typeset

# As in pandoc, a dollar beside a space or before a digit is money.
_MARKED = re.compile(r"`([^`]+)`|(?<!\\)\$(?!\s)((?:[^$`\\]|\\.)+)(?<!\s)\$(?!\d)")


class Latex(str):
    """A formula."""


class Code(str):
    """Source text, or claim syntax."""


class Place(str):
    """FILE:LINE, or FILE:LINE:COLUMN for a link."""


Line = Sequence[str]
"""Pieces in order. A plain string is words."""


def pieces(text: str) -> list[str]:
    """Of text in which `backticks` mark code and $dollars$ mark LaTeX."""
    kinds = (str, Code, Latex)
    return [kinds[place % 3](part) for place, part in enumerate(_MARKED.split(text)) if part]


def with_formulas(line: Line, claim: Claim | None) -> list[str]:
    """With LaTeX for the code that is a formula about the claim's names."""
    return [_formula(piece, claim) if claim and isinstance(piece, Code) else piece for piece in line]


def _formula(code: Code, claim: Claim) -> str:
    with suppress(EvoproofError):
        return Latex(typeset(parse_term(code, Scope(claim.types))))
    return code
