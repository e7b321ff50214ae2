"""The characters that LaTeX's commands and fonts print."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from functools import cache
from html.entities import html5

from evoproof.latex.formula import symbols

# HTML names most symbols as LaTeX does. These are the ones that it lacks or means otherwise.
_PAIRS = r"""
    \epsilon ϵ  \varepsilon ε  \phi ϕ  \varphi φ  \partial ∂  \infty ∞  \dots …  \vdots ⋮  \ddots ⋱  \lnot ¬
    \cdot ⋅  \circ ∘  \star ⋆  \bullet ∙  \to →  \gets ←  \implies ⟹  \impliedby ⟸  \iff ⟺  \land ∧  \lor ∨
    \exists ∃  \| ‖  \llbracket ⟦  \rrbracket ⟧  \asymp ≍  \lll ⋘  \preceq ⪯  \succeq ⪰  \models ⊨
    \leadsto ⇝  \lhd ⊲  \unlhd ⊴  \iint ∬  \fint ⨏  \bigtimes ⨉  \bmod mod  \pmod mod  \{ {  \} }  \# #  \% %
    \$ $  \& &  \_ _  - −  * ∗  ' ′  := ≔  =: ≕  ||| ⦀  \boxdot ⊡
"""
_OWN: dict[str, str] = dict(re.findall(r"(\S+) (\S+)", _PAIRS))
_NAMED_ALIKE = symbols.LETTERS | symbols.RELATIONS | symbols.OPERATORS | symbols.BIG_OPERATORS
_NAMED_ALIKE |= symbols.OPENERS | symbols.CLOSERS
_FONTS = {
    "bf": "BOLD",
    "bb": "DOUBLE-STRUCK",
    "cal": "SCRIPT",
    "scr": "SCRIPT",
    "frak": "FRAKTUR",
    "sf": "SANS-SERIF",
    "tt": "MONOSPACE",
    "it": "ITALIC",
    "bfit": "BOLD ITALIC",
    "bfcal": "BOLD SCRIPT",
}
ACCENTS = {
    "hat": "\u0302",
    "bar": "\u0304",
    "tilde": "\u0303",
    "vec": "\u20d7",
    "check": "\u030c",
    "dot": "\u0307",
    "ddot": "\u0308",
    "dddot": "\u20db",
    "breve": "\u0306",
    "acute": "\u0301",
    "grave": "\u0300",
    "mathring": "\u030a",
    "underline": "\u0332",
}


@cache
def glyph(name: str) -> str:
    """What a symbol prints. An unknown command stays as it is typed."""
    if name in _OWN or not name.startswith("\\"):
        return _OWN.get(name, name)
    if name.startswith("\\not\\") or name[:5] in (r"\not=", r"\not<", r"\not>"):
        return unicodedata.normalize("NFC", glyph(name[4:]) + "\u0338")
    if name.startswith(r"\var") and name[4:5].isupper() and name in symbols.LETTERS:
        return glyph(f"\\{name[4:]}")
    if name[1:] in symbols.WITH_LIMITS:
        return name[1:]
    found = html5.get(f"{name[1:]};", "")
    return found if found and (name in _NAMED_ALIKE or unicodedata.category(found[0]) == "Sm") else name


def in_font(text: str, font: str) -> str:
    """Browsers know no fonts for maths but Unicode's own alphabets."""
    style = _FONTS.get(font) or _FONTS.get(font[:2])
    return "".join(_styled(letter, style) for letter in text) if style else text


@cache
def _styled(letter: str, style: str) -> str:
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    # Letters such as the real numbers' are older than their alphabets, and stand apart under shorter names.
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(candidate)
    return "ℎ" if (letter, style) == ("h", "ITALIC") else letter
