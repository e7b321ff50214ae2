"""A formula on one line of plain text, such as ε²/(72bk), for a form that takes no LaTeX."""

from __future__ import annotations

import re
import unicodedata
from xml.etree.ElementTree import Element

from evoproof.report.formulas.mathml import maths, parsed, stretches

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SINGLE = re.compile(r"[\d.]+|[^\W\d][\u0300-\u036f]?|[∞∗⊤]")
_ONE_FACTOR = re.compile(rf"(?:{_SINGLE.pattern}|\([^()]*\))[⁰¹²³⁴⁵⁶⁷⁸⁹]*")
_NO_SUM = re.compile(r"(?:[^ ()]|\([^()]*\))+")


def plain(latex: str) -> str:
    """The LaTeX itself where it is not understood."""
    formula = parsed(latex)
    if formula is None:
        return latex
    return " ".join(_flat(maths(stretches(formula))).split())


def _grouped(text: str, bare: re.Pattern[str] = _SINGLE) -> str:
    return text if bare.fullmatch(text) else f"({text})"


def _script(mark: str, text: str) -> str:
    if mark == "^" and text.isascii() and text.isdigit():
        return text.translate(_RAISED)
    return text if not text.strip("′") else mark + _grouped(text)


def _flat(node: Element) -> str:
    parts = [_flat(child).strip() for child in node] if node.tag not in ("math", "mrow") else []
    match node.tag:
        case "mo" if node.get("form") == "infix":
            return f"{node.text} " if node.text in (",", ";") else f" {node.text} "
        case "mi" if any(map(unicodedata.combining, node.text or "")):
            return unicodedata.normalize("NFKC", node.text or "")
        case "mspace":
            return " "
        case "mfrac" if node.get("linethickness"):
            return " choose ".join(_grouped(part) for part in parts)
        case "mfrac":
            return f"{_grouped(parts[0], _NO_SUM)}/{_grouped(parts[1], _ONE_FACTOR)}"
        case "msqrt":
            return f"√{_grouped(parts[0])}"
        case "mroot":
            return f"{_grouped(parts[0])}^(1/{_grouped(parts[1])})"
        case "mover" if node.get("accent"):
            return _grouped(parts[0]) + parts[1]
        case "msub" | "munder" | "msubsup" | "munderover":
            return parts[0] + "".join(map(_script, "_^", parts[1:]))
        case "msup" | "mover":
            return parts[0] + _script("^", parts[1])
        case "mtr" | "mtable":
            return (", " if node.tag == "mtr" else "; ").join(parts)
    if node.get("class") == "overline":
        return f"bar({_row(node)})"
    return node.text or _row(node)


def _row(row: Element) -> str:
    """On one line, a fraction needs brackets beside a factor, and a script or root a space after it."""
    text = ""
    for place, child in enumerate(row):
        part = _flat(child)
        neighbours = [*row[max(place - 1, 0) : place], *row[place + 1 : place + 2]]
        is_factor = any(other.tag != "mo" or other.text == "/" for other in neighbours)
        is_fraction = child.tag == "mfrac" and not child.get("linethickness")
        is_open = (
            place and row[place - 1].tag not in ("mi", "mn", "mo", "mrow", "mfrac") and child.tag != "mo"
        )
        text += " " * bool(is_open and text[-1:] != "′") + (
            f"({part})" if is_fraction and is_factor else part
        )
    return text
