"""Words within maths: a name, a thing described in words, or a remark beside the formula."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from evoproof.latex.formula.atoms import BETWEEN_OPERANDS, LAYOUT, Atom, Role
from evoproof.latex.formula.tree import Symbol, Text
from evoproof.latex.tex.places import Span

_LINKING = (
    "if|iff|and|or|for|forall|all|any|each|every|some|where|when|whenever|while|with|otherwise|else|then|so"
    "|thus|hence|therefore|but|since|because|by|from|using|as|on|in|is|are|provided|unless|such|subject|see|cf"
)
_LINKING_WORD = re.compile(_LINKING, re.IGNORECASE)
_OPENS_A_REMARK = re.compile(
    rf"[(\[]|\W*(?:(?:{_LINKING})\b|s\.\s?t\.|a\.\s?[se]\.|w\.\s?p|i\.\s?e\.|$)", re.I
)
_GIVING_REASONS = ("due", "according", "recall", "note", "applying", "thanks")
_MARK = re.compile(r"\(\w{1,4}\)")
_NAME = re.compile(r"[^\W\d_]+(?:[-\d][^\W_]*)*")


def is_name(words: str) -> bool:
    return bool(_NAME.fullmatch(words)) and not _LINKING_WORD.fullmatch(words)


def is_linking(word: str) -> bool:
    return bool(_LINKING_WORD.fullmatch(word))


def words_atom(words: str, span: Span, references: tuple[str, ...] = ()) -> Atom:
    words = " ".join(words.split())
    return Atom(Role.WORDS, words, span, Text(words, references, span=span))


def references_of(atom: Atom) -> tuple[str, ...]:
    return atom.node.references if isinstance(atom.node, Text) else ()


def merged(first: Atom, second: Atom) -> Atom:
    references = references_of(first) + references_of(second)
    atom = words_atom(f"{first.text} {second.text}", first.span.joined(second.span), references)
    atom.row = first.row
    return atom


def with_settled_words(atoms: Sequence[Atom]) -> list[Atom]:
    """Join words that stand together, and make operands of those that an operator needs."""
    done: list[Atom] = []
    for atom in atoms:
        if atom.role is Role.WORDS or atom.is_word:
            last = next((at for at in reversed(range(len(done))) if done[at].role is not Role.SPACE), None)
            if last is not None and _run_together(done[last], atom):
                done[last:] = [merged(done[last], atom)]
                continue
        done.append(atom)
    for place, atom in enumerate(done):
        if atom.role is Role.WORDS and _is_operand(atom, done[:place], done[place + 1 :]):
            node = Symbol(atom.text, "rm", span=atom.span) if is_name(atom.text) else atom.node
            done[place] = replace(atom, role=Role.OPERAND, node=node)
    return done


def _run_together(first: Atom, second: Atom) -> bool:
    if first.role is Role.WORDS:
        return second.role is Role.WORDS
    return first.is_word and bool(references_of(second))


def _is_operand(words: Atom, before: Sequence[Atom], after: Sequence[Atom]) -> bool:
    previous = next((atom for atom in reversed(before) if atom.role not in LAYOUT), None)
    if previous and previous.role in BETWEEN_OPERANDS and previous.row == words.row:
        return not is_linking(words.text)
    following = next((atom for atom in after if atom.role not in LAYOUT), None)
    if not following or following.row != words.row:
        return False
    if references_of(words):  # an equation's number may stand for its expression
        return previous is None and not words.text.strip("() ") and following.role in BETWEEN_OPERANDS
    if previous is None and _MARK.fullmatch(words.text):
        return following.role in BETWEEN_OPERANDS
    if _OPENS_A_REMARK.match(words.text):
        return False
    return following.role in (Role.RELATION, Role.OPERATOR) or following.text == "+"


def is_remark(group: Atom) -> bool:
    """Whether these brackets hold a reason, as in "(by Lemma 2)"."""
    first = next((atom for atom in group.inside if atom.role not in LAYOUT), None)
    if group.role is not Role.GROUP or group.text not in "([" or not first:
        return False
    cites = any(references_of(atom) for atom in group.inside)
    word = first.text.partition(" ")[0]
    return cites or (first.role is Role.WORDS and (is_linking(word) or word.lower() in _GIVING_REASONS))
