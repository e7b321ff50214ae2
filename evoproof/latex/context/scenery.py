"""What a paper supposes by describing its setting: "the rewards r(s, a) lie in [0, 1]"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact
from evoproof.latex.context.passages import Context, Passage
from evoproof.latex.context.sentences import Role
from evoproof.latex.context.subjects import subjects
from evoproof.latex.expressions.model import ORDERS, Expr, Head

_DEDUCING = r"\b(?:then|thus|hence|therefore|so|impl\w+|follows|show\w*|prove\w*|since|because|\[cite\])"
_PARAMETER = re.compile(
    r"\\(?:alpha|beta|gamma|delta|(?:var)?epsilon|eta|kappa|lambda|mu|rho|sigma|tau)\b.*|[A-Z](?:_.*)?"
)


def _ranged(expr: Expr) -> Expr | None:
    """The name to which it gives a set to lie in, or a numerical bound."""
    names = subjects(expr) if expr.head is Head.RELATION else []
    is_bound = expr.text in ORDERS and any(side.head is Head.NUMBER for side in expr.args)
    return names[0] if len(names) == 1 and (expr.text == r"\in" or is_bound) else None


class Scenery:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._ranges: dict[str, list[Fact]] = {}
        for passage in context.passages.values():
            for fact in passage.facts:
                if (name := _ranged(fact.expr)) and not fact.mention.is_displayed:
                    self._ranges.setdefault(name.text, []).append(fact)

    def described(self, home: Passage) -> Iterator[Fact]:
        """As suppositions."""
        for fact in home.facts:
            mention = fact.mention
            is_told = fact.role is Role.ASSERTION and not (
                mention.is_displayed or fact.sentence.says(_DEDUCING)
            )
            if is_told and (self._has_a_property(fact) or self._introduces(fact)):
                yield replace(fact, role=Role.SUPPOSITION)

    def _has_a_property(self, fact: Fact) -> bool:
        """As in "The losses are convex", and "he observes a convex loss f"."""
        if fact.expr.head is not Head.PROPERTY or fact.mention.cue is not Cue.NONE:
            return False
        is_new = fact.expr.args[0].text not in self._met_before(fact)
        return fact.sentence.says(r"^\W*(?:the|each|all|every) ") or (
            is_new and re.search(r"\ban? (?:[\w-]+ ){1,3}$", fact.mention.lead) is not None
        )

    def _met_before(self, fact: Fact) -> set[str]:
        return {text for text, first in self.context.first_use.items() if first.first < fact.sentence.first}

    def _introduces(self, fact: Fact) -> bool:
        """A sequence, function or parameter, with a range that the paper nowhere gives otherwise."""
        name = _ranged(fact.expr)
        if name is None or not (name.args or _PARAMETER.fullmatch(name.text)):
            return False
        others = [one.expr for one in self._ranges[name.text] if one.mention is not fact.mention]
        return self.context.first_use.get(name.text) is fact.sentence and all(
            other.args[1:] == fact.expr.args[1:] or other.args[1].head is Head.SPACE for other in others
        )
