"""Cut a display into stretches of maths, words, and the separators between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from evoproof.latex.syntax import FENCES, RELATIONS
from evoproof.latex.old_tex import Node, without_spaces, written
from evoproof.latex.tidying import commands

COMPARISONS = frozenset({*RELATIONS, ":="}) | commands(
    "in notin approx sim simeq lesssim gtrsim ll gg asymp propto equiv subset subseteq supset supseteq"
    " preceq succeq prec succ to rightarrow longrightarrow gets leftarrow mapsto cong"
)
CONTINUES = (*COMPARISONS, "+", "-", "*", "/", *commands("cdot times pm land lor"))
GAPS = ("&", r"\quad")
PUNCTUATION = (",", ";", ".")
ARROWS = (r"\implies", r"\iff")
_SPELT_ARROWS = {
    **dict.fromkeys(["implies", "implies that"], r"\implies"),
    **dict.fromkeys(["iff", "if and only if"], r"\iff"),
}
_KEYWORD = re.compile(
    r"\(|(for|if|when|whenever|provided|where|with|assuming|as|by|since|because|using|from|and|then|so|hence"
    r"|thus|otherwise|subject|such|s\.t|a\.s|w\.[hp])\b"
)


@dataclass(frozen=True)
class Words:
    text: str


Piece: TypeAlias = list[Node] | Words | str  # maths, words or a separator


def spelt(pieces: Sequence[Piece]) -> str:
    words = (p.text if isinstance(p, Words) else written([p] if isinstance(p, str) else p) for p in pieces)
    return " ".join(word for word in words if word not in GAPS).strip(" ,.")


def depths(nodes: Sequence[Node]) -> Iterator[tuple[Node, int]]:
    """Each node with the number of brackets open around it."""
    depth = 0
    for node in nodes:
        depth -= node in FENCES.values()
        yield node, depth
        depth += isinstance(node, str) and node in FENCES


def split(nodes: Sequence[Node], marks: frozenset[str]) -> list[list[Node]]:
    """The stretches between the marks that stand outside brackets, alternating with those marks."""
    parts: list[list[Node]] = [[]]
    for node, depth in depths(nodes):
        if isinstance(node, str) and node in marks and depth <= 0:
            parts += [[node], []]
        else:
            parts[-1].append(node)
    return parts


def has_relation(nodes: Sequence[Node]) -> bool:
    return len(split(nodes, COMPARISONS)) > 1


def _unwrapped(nodes: Sequence[Node]) -> Iterator[Node]:
    """Braces round a relation, or round nothing, only adjust the spacing."""
    before: Node = ""
    for node in nodes:
        is_argument = before in ("^", "_", r"\text") or isinstance(before, list)
        if isinstance(node, list) and not is_argument and (not node or has_relation(node)):
            yield from _unwrapped(node)
        else:
            yield node
        before = before if node == " " else node


def cut(nodes: Sequence[Node]) -> Iterator[Piece]:
    piece: list[Node] = []
    rest = list(depths(list(_unwrapped(nodes))))[::-1]
    while rest:
        node, depth = rest.pop()
        ahead = next((other for other, _ in reversed(rest) if other != " "), "") if node == r"\text" else ""
        found: list[Piece] = []
        if node == r"\text" and isinstance(ahead, list) and depth <= 0 and _is_prose(piece, ahead):
            while rest.pop()[0] == " ":
                pass
            for place, stretch in enumerate(_split_at_dollars(ahead)):
                found.append(stretch if place % 2 else _words(stretch))
        elif node == r"\forall" and depth <= 0:
            found = [Words("for all")]
        elif depth <= 0 and node in (r"\\", ":", *GAPS, *PUNCTUATION, *ARROWS):
            after = written([other for other, _ in rest[:-5:-1]]) if rest and rest[-1][0] != " " else ""
            is_numeric = (node == "." and after[:1].isdigit()) or (node == "," and re.match(r"\d{3}", after))
            found = [] if is_numeric else [str(node)]
        if found:
            yield from (
                part for part in [piece, *found] if not isinstance(part, list) or without_spaces(part)
            )
            piece = []
        else:
            piece.append(node)
    if without_spaces(piece):
        yield piece


def _split_at_dollars(nodes: Sequence[Node]) -> list[list[Node]]:
    stretches: list[list[Node]] = [[]]
    for node in nodes:
        if node in ("$", r"\(", r"\)"):
            stretches.append([])
        else:
            stretches[-1].append(node)
    return stretches


def _uncapitalised(words: str) -> str:
    return words[:1].lower() + words[1:]


def _words(nodes: list[Node]) -> Piece:
    text = written(nodes).strip(" ,.:;")
    plain = _uncapitalised(text)
    return _SPELT_ARROWS.get(plain) or Words(plain if _KEYWORD.match(plain) else text)


def _is_prose(before: list[Node], inside: list[Node]) -> bool:
    words = _uncapitalised(written(inside))
    if words.strip(" ,") in _SPELT_ARROWS:
        return True
    is_name = re.fullmatch(r"\w+", words) and not _KEYWORD.fullmatch(words)
    return not is_name and (
        not without_spaces(before) or not words.strip(",.;") or bool(_KEYWORD.match(words.lstrip(", ")))
    )
