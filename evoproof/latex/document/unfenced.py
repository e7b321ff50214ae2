"""Proofs, statements and cases that no environment fences in, and only their first words announce."""

from __future__ import annotations

import re
from collections.abc import Sequence

from evoproof.latex.document.headings import standard_name
from evoproof.latex.document.model import Kind, Prose, Scope
from evoproof.latex.document.scopes import Outline
from evoproof.latex.tex.stream import Runaway
from evoproof.latex.tex.text import plain_words, printed_text
from evoproof.latex.tex.tokens import PARAGRAPH, Token

LONGEST_HEADING = 40  # tokens

_PROOF = re.compile(
    r"\s*(?:Sketch of (?:the )?|Alternative )?Proof(?: sketch)?(?:\s*[.:(]|\s+of\b|\s*$)", re.I
)
_CASE = re.compile(
    r"\s*\(?(?:(?P<sub>Sub-?case)|Case)\s*(?:\(?(?:\d+[a-z.\d]*|[ivxIVX]+|[A-Za-z])\b|[:(]|$)"
    r"|\s*(?:Base case|Inducti(?:on|ve) (?:step|case))\b"
)
_STATEMENT = re.compile(
    r"(?P<name>[A-Z][a-z]+)\s*(?P<number>(?:[A-Z]\.?)?\d+(?:\.\d+)*)?\s*(?:\(.*\))?[\s.:]*"
)


class Unfenced:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.scopes: set[Scope] = set()

    def at_first_word(self, ahead: Sequence[Token]) -> None:
        """Open what a paragraph announces, given its first tokens."""
        if heading := _set_off(ahead):
            try:
                if self.open(*plain_words(heading), ahead[0]):
                    return
            except Runaway:
                return
        words = "".join("\n" if token.text == PARAGRAPH else printed_text(token) for token in ahead)
        self._open_proof_or_case(re.split(r"[$\n]", words)[0], ahead[0])

    def open(self, words: str, cited: tuple[str, ...], token: Token) -> bool:
        """Open what a heading announces, if anything."""
        found = _STATEMENT.fullmatch(words)
        name = standard_name(found["name"]) if found else None
        if not found or not name:
            return self._open_proof_or_case(words, token)
        if self._has_just_opened(Kind.THEOREM) or self._has_just_opened(Kind.PROOF):
            return False
        self.close()
        theorem = self.outline.open(Kind.THEOREM, name, token.span)
        theorem.number = found["number"] or ""
        self.outline.cited[theorem] = cited
        self.scopes.add(theorem)
        return True

    def _open_proof_or_case(self, words: str, token: Token) -> bool:
        outline = self.outline
        if found := _CASE.match(words):
            name = "subcase" if found["sub"] else "case"
            for scope in list(outline.scope.outwards()):
                if scope.kind is not Kind.CASE:
                    break
                if name in ("case", scope.name):
                    outline.close(scope)
            outline.open(Kind.CASE, name, token.span)
            return True
        if not _PROOF.match(words) or self._has_just_opened(Kind.PROOF):
            return False
        self.close()
        self.scopes.add(outline.open(Kind.PROOF, "proof", token.span))
        return True

    def _has_just_opened(self, kind: Kind) -> bool:
        return self.outline.scope.kind is kind and self.outline.scope.first == len(self.outline.items)

    def close(self) -> None:
        for scope in list(self.outline.scope.outwards()):
            if scope in self.scopes:
                self.outline.close(scope)
            elif scope.kind not in (Kind.CASE, Kind.SECTION):
                break

    def at_end_mark(self) -> None:
        proof = self.outline.scope.within(Kind.PROOF)
        if proof in self.scopes:
            self.outline.close(proof)

    def at_paragraph(self) -> None:
        """A statement ends with the first paragraph that is more than a heading, and ends a sentence."""
        outline = self.outline
        outline.new_paragraph()
        if outline.scope.kind is not Kind.THEOREM or outline.scope not in self.scopes:
            return
        items = outline.items[outline.scope.first :]
        if len(items) > 3 and not (isinstance(items[-1], Prose) and not items[-1].text.strip().endswith(".")):
            outline.close(outline.scope)


def _set_off(ahead: Sequence[Token]) -> Sequence[Token]:
    r"""The tokens up to the brace that ends a `\textbf` or the like, if one does soon."""
    depth = 0
    for place, token in enumerate(ahead):
        if token.text == "{":
            depth += 1
        elif token.text == "}":
            if depth == 0:
                return ahead[:place]
            depth -= 1
    return []
