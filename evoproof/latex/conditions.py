"""Side conditions as authors write them: `a, b > 0`, `p \\in (0, 1]`, `i = 1, \\dots, n`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from evoproof.latex.bounds import check_comma, is_name
from evoproof.latex.pieces import COMPARISONS, GAPS, Piece, Words, cut, has_relation, split
from evoproof.latex.old_tex import Node, Unreadable, nested, tokens, two_readings, without_spaces, written

_NUMBER_SET = re.compile(r"\{?\\math(?:bb|bf) ?\{?([NZR])\}?\}?(?:[_^]\{?(.+?)\}?)?")
_SIGNS = {"0": r"\ge 0", r"\ge0": r"\ge 0", ">0": "> 0", "++": "> 0", r"\ge1": r"\ge 1", "+": "> 0"}
_EVERY = [Words(f"for {word}".strip()) for word in ("", "all", "every", "each")]
_COMMA = frozenset(",")
_BREAKS = frozenset([r"\quad", r"\\", "&"])


def _scope_and_body(pieces: Sequence[Piece], place: int) -> tuple[list[Node], list[Node]]:
    """The two parts of a condition whose "for all" is at `place`."""
    body, scope = pieces[:place], pieces[place + 1 :]
    if not body:
        ends = [p for p, piece in enumerate(scope) if piece == ":"][:1]
        ends = ends or [p for p, piece in enumerate(scope) if piece in (",", *GAPS)][:1]
        if not ends:
            raise Unreadable(r"put a colon after the range, as in \forall i \in [n]: ...")
        scope, body = scope[: ends[0]], scope[ends[0] + 1 :]
    return _maths(scope), _maths(body)


def _maths(pieces: Sequence[Piece]) -> list[Node]:
    nodes: list[Node] = []
    for piece in pieces:
        if isinstance(piece, Words) and piece.text:
            raise Unreadable(f"the words '{piece.text[:60]}' stand inside the condition; state it in symbols")
        nodes += piece if isinstance(piece, list) else [piece] if isinstance(piece, str) else []
    while nodes and nodes[-1] in (" ", ",", ".", *GAPS):
        nodes.pop()
    return nodes


@dataclass
class Conditions:
    """Plain formulas, and the names that are said to be whole, real or vectors.

    In a draft, assuming too little does no harm.
    """

    formulas: list[list[Node]] = field(default_factory=list)
    whole: list[list[Node]] = field(default_factory=list)
    vectors: list[list[Node]] = field(default_factory=list)
    reals: list[list[Node]] = field(default_factory=list)
    is_draft: bool = False

    def add(self, nodes: Sequence[Node]) -> None:
        pieces = list(cut(nodes))
        if places := [place for place, piece in enumerate(pieces) if piece in _EVERY]:
            self._every(*_scope_and_body(pieces, places[0]))
            return
        solid = without_spaces(nodes)
        if solid[:1] == ["("] and len(split(nodes, COMPARISONS)) == 1 and solid[-1] == ")":
            nodes = solid[1:-1]
        items = [item for item in split(nodes, _COMMA)[::2] if without_spaces(item)]
        for item in items:
            if sum(map(has_relation, split(item, _BREAKS)[::2])) > 1:
                raise Unreadable(f"only a gap parts the relations in {written(item)}; state each bound alone")
        if r"\dots" in map(written, items):
            start = next((place for place, item in enumerate(items) if has_relation(item)), 0)
            first = split(items[start], COMPARISONS)
            if first[1:2] != [["="]] or first[3:] or any(map(has_relation, items[start + 1 :])):
                raise Unreadable(rf"\dots leaves {written(nodes)} to be guessed")
            for name in [*items[:start], first[0]]:
                self._range(name, [first[2], *items[start + 1 :]])
            return
        names: list[list[Node]] = []
        for place, item in enumerate(items):
            if not has_relation(item):
                names.append(item)
                continue
            subject, sign, *rest = split(item, COMPARISONS)
            if place > len(names):
                check_comma(items[place - len(names) - 1], item, names)
            if names and rest[1:]:
                raise Unreadable(f"the commas in {written(nodes)} read two ways; state each bound alone")
            for name in [*names, subject]:
                if sign == [r"\in"] and len(rest) == 1:
                    self._member(name, rest[0])
                else:
                    self.formulas.append([*name, *sign, *(node for part in rest for node in part)])
            names = []
        if names and (len(names) < len(items) or not all(map(is_name, names))):
            raise Unreadable(f"{written(nodes)} is not a condition that can be read; state each bound alone")

    def _every(self, scope: list[Node], body: list[Node]) -> None:
        ranges, inner = Conditions(), Conditions(is_draft=self.is_draft)
        ranges.add(scope)
        inner.add(body)
        whole = {*"ijk", *map(written, ranges.whole)}
        sides = [split(limits, COMPARISONS)[::2] for limits in ranges.formulas]
        indices = [written(limits[len(limits) == 3]) for limits in sides]
        if not indices or not whole.issuperset(indices) or len({*indices}) < len(indices):
            raise Unreadable(r"an assumption can range only over whole numbers, as in \forall i \in [n]: ...")
        if inner.whole or inner.vectors or ranges.vectors or not inner.formulas:
            raise Unreadable(f"{written(body)} is no bound; only bounds can be assumed for every index")
        for formula in inner.formulas:
            for limits in reversed(ranges.formulas):
                formula = ["(", r"\forall", *limits, ":", *formula, ")"]
            self.formulas.append(formula)

    def _member(self, name: list[Node], members: list[Node]) -> None:
        solid = without_spaces(members)
        if re.fullmatch(r"\{?\\mathbb ?\{?R\}?\}?\^(\{?[a-zA-Z2-9]\}?)", written(solid)):
            self.vectors.append(name)
            return
        if found := _NUMBER_SET.fullmatch(written(solid)):
            kind, sign = found[1], (found[2] or "").replace(" ", "")
            if sign and sign not in _SIGNS:
                raise Unreadable(f"claims have no set {written(solid)}")
            if sign == "+" and kind != "N" and not (kind == "Z" and "^" in solid):
                if not self.is_draft:
                    raise two_readings(
                        written(solid), *(rf"\mathbb{{{kind}}}_{{{s} 0}}" for s in (">", r"\ge"))
                    )
                sign = "0"
            (self.reals if kind == "R" else self.whole).append(name)
            if bound := _SIGNS.get(sign, r"\ge 1" * (kind == "N")):
                self.formulas.append([*name, *nested(tokens(bound))])
            return
        ends, fences = split(solid[1:-1], _COMMA)[::2], (solid[:1], solid[-1:])
        if fences == ([r"\{"], [r"\}"]) and (r"\dots" in solid or any(map(has_relation, ends))):
            self._range(name, ends)
        elif fences == ([r"\{"], [r"\}"]):
            self.formulas.append([node for value in ends for node in (r"\lor", *name, "=", *value)][1:])
        elif fences == (["["], ["]"]) and len(ends) == 1 and "." not in solid:
            self._range(name, [["1"], [r"\dots"], ends[0]])
        elif fences[0] in (["["], ["("]) and fences[1] in (["]"], [")"]) and len(ends) == 2:
            low = [] if r"\infty" in ends[0] else [*ends[0], r"\le" if solid[0] == "[" else "<"]
            high = [] if r"\infty" in ends[1] else [r"\le" if solid[-1] == "]" else "<", *ends[1]]
            self.formulas += [[*low, *name, *high]] * bool(low or high)
        else:
            raise Unreadable(f"claims have no set {written(solid)}")

    def _range(self, name: list[Node], items: list[list[Node]]) -> None:
        spelt = [written(item) for item in items]
        start = spelt[: spelt.index(r"\dots")] if r"\dots" in spelt else []
        counts = len(start) == 1 or ",".join(start) in ("0,1", "1,2", "2,3", "0,1,2", "1,2,3")
        if start and re.search("[a-zA-Z]", start[0]) and spelt[-1].isdigit():
            raise Unreadable(f"{', '.join(spelt)} may count down; give the smallest value first")
        if not counts or len(items) > len(start) + 2:
            raise Unreadable(f"claims have no set {', '.join(spelt)}")
        self.whole.append(name)
        self.formulas.append(
            [*items[0], r"\le", *name, *([r"\le", *items[-1]] if items[len(start) + 1 :] else [])]
        )
