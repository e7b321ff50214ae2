"""What stands beside a relation in its row: conditions, reasons, and words that cannot be read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evoproof.latex.bounds import is_bound, is_domain, is_name, may_quantify, subjects
from evoproof.latex.pieces import (
    ARROWS,
    COMPARISONS,
    CONTINUES,
    GAPS,
    PUNCTUATION,
    Piece,
    Words,
    cut,
    has_relation,
    spelt,
    split,
)
from evoproof.latex.old_tex import Node, Unreadable, without_spaces, written

CONDITION = re.compile(
    r"(for( all| every| each| any)?|if|when(ever)?|provided( that)?|where|with|assuming|as long as|such that)"
)
RANGE = re.compile(r"(\\?[a-zA-Z]+ , )*\\?[a-zA-Z]+ ?=[^=]*, \\dots")
REMARK_LABEL = re.compile(r"\((\w|[ivx]+|[\d.]+|\*|\\(star|cdot|dagger)|\\(text|eqref|ref|because).*)\)")
_REASON = r"(by|since|because|using|from)\b"
_OPENING = r"[(\[] ?(\\text\{)? ?"
_BRACKETED_CONDITION = re.compile(rf"{_OPENING}(for|if|when|provided|assuming|where)\b", re.IGNORECASE)
_CITES = re.compile(rf"({_OPENING})?{_REASON}( that| the (inequality|bound|fact that))?", re.IGNORECASE)
_NAMES_A_REASON = re.compile(
    rf"^({_OPENING})?(?i:{_REASON})|^{_OPENING}([A-Z][\w-]|\\(eqref|[cC]?ref|because)|(\w|[ivx]+|\d[\w.]*)\}}?[)\]])"
    r"|\b(inequality|bound|definition|hypothesis|induction|convexity|concavity|independence|linearity)\b"
)
_RESTRICTS = re.compile(r"\b(for|if|when|whenever|provided|assuming|unless|except|only|not)\b", re.IGNORECASE)
_OWN_WORDS = re.compile(r"\b(some|exists?|subject to|otherwise|or|no)\b|s\.t\b")


@dataclass
class Asides:
    """`remarks` are words that may restrict the relation and could not be read."""

    conditions: list[list[Node]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def relations(pieces: Sequence[Piece]) -> list[list[Node]]:
    return [piece for piece in pieces if isinstance(piece, list) and has_relation(piece)]


def starts_with_bound(pieces: Sequence[Piece]) -> bool:
    """Whether these open with `x > 0`, `a, b > 0`, `(x > 0)` or `i = 1, ..., n`."""
    if RANGE.match(spelt(pieces)):
        return True
    for piece in pieces:
        if isinstance(piece, list) and not is_name(piece):
            return is_bound(piece) or _is_bracketed_bound(piece)
        if not isinstance(piece, list) and piece != ",":
            break
    return False


def _is_bracketed_bound(nodes: list[Node]) -> bool:
    solid = without_spaces(nodes)
    items = split(solid[1:-1], frozenset(","))[::2]
    is_plain = is_bound(items[-1]) and all(is_name(item) or is_bound(item) for item in items)
    return solid[0] == "(" and solid[-1] == ")" and is_plain


def _in_symbols(pieces: Sequence[Piece]) -> Unreadable:
    return Unreadable(f"the words '{spelt(pieces)[:60]}' are part of the statement; state it in symbols")


def condition_or_result(nodes: Sequence[Node]) -> Unreadable:
    return Unreadable(
        rf"{written(nodes)[:60]} reads two ways; write \text{{for}} or \text{{such that}} before a condition,"
        r" or give each result alone"
    )


def asides(statement: Sequence[Node] | None, pieces: Sequence[Piece], *, is_closed: bool = False) -> Asides:
    """Read the rest of a row. `is_closed` says that a colon or "then" shows where the conditions end."""
    start = next((p for p, piece in enumerate(pieces) if piece not in (*GAPS, *PUNCTUATION, Words(""))), None)
    if start is None:
        return Asides()
    pieces = pieces[start:]
    if end := _reason_end(pieces):
        first, rest = _reason(statement, pieces[:end]), asides(statement, pieces[end:])
        return Asides(first.conditions + rest.conditions, first.remarks + rest.remarks)
    words = spelt(pieces)
    if statement is None or _OWN_WORDS.search(words) or any(piece in (*ARROWS, ":") for piece in pieces):
        raise _in_symbols(pieces)
    for place, piece in enumerate(pieces):
        if _is_unknown(piece):
            # Words that open like a condition can only restrict; any others may deny or conclude.
            if relations(pieces[place:]) and not CONDITION.match(words):
                raise _in_symbols(pieces[place:])
            return Asides(remarks=[words])
    return _conditions(statement, pieces, is_closed)


def _is_unknown(piece: Piece) -> bool:
    if isinstance(piece, Words):
        return piece.text not in ("", "and") and not CONDITION.fullmatch(piece.text.removeprefix("and "))
    return isinstance(piece, list) and bool(re.fullmatch(r"\\text\{[\w ]+\}", written(piece)))


def _reason_end(pieces: Sequence[Piece]) -> int:
    """How many of the pieces are a label, a remark in brackets or a justification."""
    first = spelt(pieces[:1])
    if isinstance(pieces[0], list):
        return int(bool(REMARK_LABEL.fullmatch(first)))
    if first.startswith(("(", "[")):
        depth = 0
        for place, piece in enumerate(pieces, 1):
            depth += sum((mark in "([") - (mark in ")]") for mark in spelt([piece]))
            if depth <= 0:
                return place
    elif not re.match(_REASON, first, re.IGNORECASE):
        return 0
    ends = (p for p, piece in enumerate(pieces) if piece in (*GAPS, *ARROWS, ";") or _continues(piece))
    return next(ends, len(pieces))


def _continues(piece: Piece) -> bool:
    return isinstance(piece, list) and (first := without_spaces(piece)[0]) in CONTINUES and first != "-"


def _reason(statement: Sequence[Node] | None, pieces: Sequence[Piece]) -> Asides:
    """A justification changes nothing, except that "since x > 0" is what the step starts from."""
    words = spelt(pieces)
    if statement is not None and _BRACKETED_CONDITION.match(words):
        return asides(statement, _unbracketed(pieces))
    if isinstance(pieces[0], list) and r"\text" not in pieces[0]:
        return Asides()
    inside = [piece for piece in _unbracketed(pieces) if piece not in (",", ".", Words(""), Words("and"))]
    cited = relations(inside)
    prose = spelt([piece for piece in inside if isinstance(piece, Words)])
    is_cited = bool(_CITES.fullmatch(prose)) and len(cited) == len(inside) - 1
    if is_cited and prose.lower() in ("since", "because") and all(map(is_bound, cited)):
        return Asides(cited)
    is_formula = any(isinstance(piece, list) and any(node in CONTINUES for node in piece) for piece in inside)
    is_named = _NAMES_A_REASON.search(words) and not (is_formula or _RESTRICTS.search(words))
    is_doubtful = not (is_cited or is_named) or re.search(r"[<>]|\\[lg]e\b", prose)
    return Asides(remarks=[words] if is_doubtful else [])


def _unbracketed(pieces: Sequence[Piece]) -> list[Piece]:
    if isinstance(pieces[0], list):
        return list(cut(without_spaces(pieces[0])[1:-1]))
    return [Words(piece.text.strip("()[] ")) if isinstance(piece, Words) else piece for piece in pieces]


@dataclass
class _Item:
    """A stretch of maths, the last words that introduced a condition, and what joins it to the one before."""

    nodes: list[Node]
    introduction: str
    joints: list[Piece]


def _items(pieces: Sequence[Piece]) -> Iterator[_Item]:
    introduction = ""
    joints: list[Piece] = []
    last: _Item | None = None
    for piece in pieces:
        if not isinstance(piece, list):
            if isinstance(piece, Words) and piece.text not in ("", "and"):
                introduction = piece.text.removeprefix("and ")
                piece = Words(introduction)
            joints.append(piece)
        elif last and joints == ["&"] and not has_relation(last.nodes):
            last.nodes += piece
            joints = []
        else:
            yield (last := _Item(list(piece), introduction, joints))
            joints = []


def _conditions(statement: Sequence[Node], pieces: Sequence[Piece], is_closed: bool) -> Asides:
    items = list(_items(pieces))
    if not items:
        return Asides(remarks=[spelt(pieces)])
    runs: list[list[Node]] = []
    stated: list[list[Node]] = []  # the relations since the last introduction
    for place, item in enumerate(items):
        nodes = item.nodes
        if _continues(nodes):
            raise Unreadable(f"{written(nodes)[:60]} comes after the words beside the relation; move them")
        supposed = (e.nodes for e in items[:place] if e.introduction and not e.introduction.startswith("for"))
        if item.introduction.startswith("for") and any(may_quantify(nodes, other) for other in supposed):
            raise Unreadable(
                f"'for {written(nodes)[:60]}' may govern the condition or the whole; give the condition as an"
                " assumption"
            )
        if Words(item.introduction) in item.joints and item.introduction:
            # In "A if B, C if D", C is a result.
            if stated[1:] and not is_closed and item.introduction not in ("such that", "with", "where"):
                raise condition_or_result(stated[-1])
            stated = []
        if has_relation(nodes):
            is_range = bool(
                RANGE.match(" , ".join(written(later.nodes) for later in items[place : place + 6]))
            )
            is_first = bool(item.introduction) and not stated
            if not (is_closed or is_first or is_range or _goes_on(item, statement)):
                raise condition_or_result(nodes)
            stated.append(nodes)
        if runs and Words("and") in item.joints and is_name(runs[-1]) and has_relation(nodes):
            raise Unreadable(
                f"{written(nodes)[:60]} may be meant for {written(runs[-1])} too; state each bound alone"
            )
        if runs and all(joint in (",", "&", Words("")) for joint in item.joints):
            runs[-1] += [",", *nodes]
        else:
            runs.append(list(nodes))
    unmarked = [item.nodes for item in items if not item.introduction]
    is_evident = RANGE.match(spelt(pieces)) or all(map(_is_bracketed_bound, unmarked))
    if not is_evident and not is_domain(unmarked, statement):
        raise condition_or_result(next(iter(relations(unmarked)), unmarked[0]))
    is_stated = any(isinstance(node, str) and node in COMPARISONS for node in runs[-1])
    if not is_stated and not items[-1].introduction.startswith("for"):
        return Asides(remarks=[spelt(pieces)])
    return Asides(runs)


def _goes_on(item: _Item, statement: Sequence[Node]) -> bool:
    """Whether a relation that has no introduction of its own belongs to the conditions."""
    if "." in item.joints:
        return False
    if not item.introduction:
        return is_bound(item.nodes) or _is_bracketed_bound(item.nodes)
    is_joined = [joint for joint in item.joints if joint != Words("")] == [Words("and")]
    if is_joined and not item.introduction.startswith("for"):
        return True
    bounded = subjects(item.nodes)
    is_apart = r"\quad" in item.joints or ";" in item.joints
    return bool(bounded) and not (is_apart and bounded & subjects(statement))
