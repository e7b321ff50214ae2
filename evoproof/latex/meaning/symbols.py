"""A name in the claim language for each symbol of the paper."""

from __future__ import annotations

import re
import unicodedata
from itertools import count

from evoproof.language import Term, Type
from evoproof.language.terms import variable
from evoproof.latex.expressions.model import HOLE

_LONGEST = 20
_ACCENTS = ("hat", "bar", "tilde", "dot", "ddot", "vec", "check", "underline", "breve", "overline")
_SILENT = re.compile(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|bm|operatorname|left|right|begin|end|mid)\b")
_MARKS = {"^{*}": " star ", "{+}": " pos ", "{-}": " neg ", r"\nabla": " grad ", r"\|": " norm "}
_RESERVED = {"and", "or", "not", "inf"}


def spelling(text: str) -> str:
    r"""`\hat{x}_{i}` is x_hat_i."""
    for mark, word in _MARKS.items():
        text = text.replace(mark, word)
    plain = re.sub(r"\\var(?=epsilon)", r"\\", _SILENT.sub(" ", unicodedata.normalize("NFKC", text)))
    words = re.findall(r"[^\W_]+", plain.replace(HOLE, " "))
    if len(words) > 1 and words[0] in _ACCENTS:
        words[:2] = words[1], words[0]
    if words[:1] == ["1"]:
        words[0] = "ones"
    name = "_".join(words)[:_LONGEST].rstrip("_") or "op"
    if not name.isidentifier() or name in _RESERVED:
        name = "op_" + re.sub(r"[^a-zA-Z0-9_]", "", name)
    return name + "'" * text.split("(")[0].count("'")


class Symbols:
    """Two symbols never share a name, nor does one symbol at two types."""

    def __init__(self) -> None:
        self._variables: dict[tuple[str, Type], Term] = {}
        self.written: dict[Term, str] = {}  # the `text` of each variable that is a letter of the paper
        self._owners: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._used: set[str] = set()

    def reserve(self, text: str, name: str | None = None) -> None:
        """Keep a name for this symbol: by default, its own spelling."""
        self._owners.setdefault(self._spellings.setdefault(text, name or spelling(text)), text)

    def variable(self, text: str, kind: Type) -> Term:
        if (text, kind) not in self._variables:
            own = self._spellings.get(text) or spelling(text)
            stem, primes = own.rstrip("'"), "'" * own.count("'")
            others = [f"{stem}_seq{primes}"] if "_{" + HOLE in text else []
            numbered = (f"{stem}_{place}{primes}" for place in count(2))
            name = next(
                name for names in ([own, *others], numbered) for name in names if self._is_free(name, text)
            )
            self._used.add(name)
            self._variables[text, kind] = variable(name, kind)
        return self._variables[text, kind]

    def _is_free(self, name: str, text: str) -> bool:
        return name not in self._used and self._owners.get(name, text) == text
