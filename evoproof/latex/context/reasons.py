"""Formulas that are given as grounds."""

from __future__ import annotations

import re

from evoproof.latex.context.sentences import Mention

REASON = r"\b(?:since|because|using|use[sd]?|as|by|due to|from|fact|recall\w*|noting)\b"


def is_reason(mention: Mention) -> bool:
    """Whether it is given as the ground for what stands before it."""
    return mention is not mention.sentence.mentions[0] and re.search(REASON, mention.lead) is not None
