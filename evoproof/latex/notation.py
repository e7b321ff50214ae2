"""What a letter stands for: a number, a function or a sequence, judged from how the author uses it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

from lark import Token, Tree

from evoproof.language.types import Sort
from evoproof.latex.syntax import letter_of, parse, suffixed
from evoproof.latex.old_tex import Node, Unreadable
from evoproof.latex.typesetting import GREEK

Branch = Any  # a Tree or a Token
_NUMBER_LETTERS = {*"nmkcijCKLMN", "lambda", "epsilon", "delta", "mu", "alpha", "beta", "gamma", "eta"}
FUNCTION_LETTERS = {*"fghFG", "phi", "varphi", "psi", "Phi", "Psi", "ell", "grad"}
_OTHER_BASE = (
    r"base[- ~$]*(2|two|10|ten)|(binary|decimal|common) log|[lL]og[^.]{0,40}\b(binary|decimal)|\bbits\b"
)
_LETTER = r"(?<![a-zA-Z\\])(?:\\([a-zA-Z]+)|([a-zA-Z]+))\}?(?:_(?:\w|\\[a-zA-Z]+|\{[^{}]*\}))?"


@dataclass(frozen=True)
class Habits:
    """What a whole paper shows about its notation. A lone formula has the defaults."""

    functions: frozenset[str] = frozenset()
    superscripted: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()
    harmonic: bool = True
    log: Literal["e", "2", "unclear"] = "e"

    @classmethod
    def of(cls, maths: str, prose: str, log: Literal["e", "2"] | None) -> Habits:
        def letters(before: str, after: str) -> frozenset[str]:
            return frozenset(greek or run[-1] for greek, run in re.findall(before + _LETTER + after, maths))

        lone_argument = r"\((?:\\[a-zA-Z]+|\w)(?:_\w|_\{[^{}]*\})?[),]"
        in_norm, in_space = r"(?:\\\||\\lVert) ?", r" ?\\in ?\\mathbb ?\{?R\}?\^\{?"
        starred = letters("", r"\^\{?(?:\*|\\star)") & letters("", r"\^\{[a-zA-Z] ?[-+] ?1\}")
        matrices = letters("", rf"(?:\^\{{?(?:\\top|T\b)|{in_space}[^{{}}$]*\\times)")
        is_other_base = re.search(_OTHER_BASE, prose) or re.search(
            r"\\l[ng](?![a-z])|\\log(_\{?2|[ ({]+e\b)", maths
        )
        return cls(
            functions=letters("", lone_argument),
            superscripted=starred | letters(in_norm, r"\^") | letters("", r"\^(?:[01]|\{[01]\})"),
            vectors=letters(in_norm, r" ?(?:[-+^]|\\\||\\rVert)")
            | letters("", rf"(?:{in_space}[a-z]| ?= ?\(\w_\{{?1)"),
            matrices=frozenset(letter for letter in matrices if letter[0].isupper()),
            harmonic="harmonic" in prose.lower(),
            log=log or ("unclear" if is_other_base else "e"),
        )


@dataclass(frozen=True)
class Factor:
    """A primary with its subscript and the other marks after it, as (token type, argument)."""

    head: Branch
    subscript: Branch | None
    marks: tuple[tuple[str, Branch | None], ...]

    @classmethod
    def of(cls, tree: Branch) -> Factor:
        head, *rest = tree.children
        inner = lone(head.children[1]) if isinstance(head, Tree) and head.data == "braced" else None
        if inner and inner.fence and not (inner.marks or inner.subscript):
            head = inner.head  # braces round a bracket change nothing in print
        marks = [
            (mark.type, after if isinstance(after, Tree) else None)
            for mark, after in pairwise([*rest, None])
            if isinstance(mark, Token)
        ]
        subscripts = [group for kind, group in marks if kind == "SUBSCRIPT"]
        others = tuple(mark for mark in marks if mark[0] != "SUBSCRIPT")
        kinds = [kind for kind, _ in others]
        if subscripts[1:] or kinds.count("SUPERSCRIPT") > 1:
            raise Unreadable("a double subscript or superscript; add brackets")
        if kinds.count("FACTORIAL") > 1:
            raise Unreadable("claims have no double factorial; write (n!)! for a repeated one")
        return cls(head, subscripts[0] if subscripts else None, others)

    @property
    def kind(self) -> str:
        return str(self.head.type.removeprefix("JOINED_") if isinstance(self.head, Token) else self.head.data)

    @property
    def fence(self) -> str:
        return str(self.head.children[0]) if self.kind == "fenced" else ""

    @property
    def inside(self) -> list[Branch]:
        return list(self.head.children[1:-1])

    @property
    def is_bracket(self) -> bool:
        return self.fence in ("(", "[", r"\{")

    @property
    def is_interval(self) -> bool:
        return self.fence in ("(", "[") and len(self.inside) == 2 and not (self.marks or self.subscript)

    @property
    def exponent(self) -> Branch | None:
        return next((group for kind, group in self.marks if kind == "SUPERSCRIPT"), None)

    @property
    def spelling(self) -> str:
        """A name with its subscript as a label."""
        return suffixed(self.head, _label(self.subscript)) if self.subscript else str(self.head.value)


def _label(group: Branch) -> str:
    return "_".join("".join(leaves(item)).replace("'", "p") for item in group.children)


def leaves(branch: Branch) -> list[Token]:
    return [branch] if isinstance(branch, Token) else list(branch.scan_values(lambda _: True))


def factors(branch: Branch) -> list[Factor]:
    """The factors of a branch that is one product of juxtaposed things; otherwise none."""
    while isinstance(branch, Tree) and branch.data in ("group", "total") and len(branch.children) == 1:
        branch = branch.children[0]
    if isinstance(branch, Token) or branch.data != "product":
        return []
    return (
        [Factor.of(c) for c in branch.children] if all(isinstance(c, Tree) for c in branch.children) else []
    )


def lone(branch: Branch) -> Factor | None:
    found = factors(branch)
    return found[0] if len(found) == 1 else None


def plain(nodes: Sequence[Node]) -> Factor | None:
    """The name that these are, if they are one."""
    try:
        found = lone(parse(nodes))
    except (Unreadable, RecursionError):
        return None
    return found if found and found.kind == "NAME" and not found.marks else None


def _neighbours(tree: Branch) -> Iterator[tuple[Factor, Factor | None]]:
    for product in tree.find_data("product"):
        row = [Factor.of(child) if isinstance(child, Tree) else None for child in product.children]
        yield from ((factor, after) for factor, after in pairwise([*row, None]) if factor)


def holds_arguments(bracket: Factor) -> bool:
    """Nobody brackets a list or a lone symbol in order to multiply by it."""
    only = lone(bracket.inside[0])
    is_symbol = bool(only and only.kind in ("NAME", "NUMBER") and not only.marks and "." not in only.head)
    return len(bracket.inside) > 1 or is_symbol


@dataclass
class Notation:
    """How the names are used across all the formulas of one claim."""

    declared: Mapping[str, Sort]
    habits: Habits
    reals: set[str]  # said to be real, and so not taken to count anything
    bare: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)
    has_logarithm_or_sum: bool = False

    def study(self, trees: Sequence[Branch]) -> None:
        pairs = [pair for tree in trees for pair in _neighbours(tree)]
        ranges = [factor.subscript for factor, _ in pairs if factor.kind == "OPERATOR" and factor.subscript]
        for scope in [*ranges, *(every.children[0] for tree in trees for every in tree.find_data("forall"))]:
            sides = (scope.children[0] if scope.data == "group" else scope).children[::2]
            if index := lone(sides[len(sides) == 3]):
                self.indices.add(index.spelling)
        for factor, after in pairs:
            self.has_logarithm_or_sum |= factor.kind in ("OPERATOR", "FUNCTION") and factor.head != "exp"
            if factor.kind != "NAME":
                continue
            if not (after and (after.fence in ("(", "[") or (after.is_bracket and factor.head == "E"))):
                self.bare.add(factor.spelling)
            elif holds_arguments(after):
                self.called.add(factor.spelling)
            if factor.subscript and not self.is_label(factor):
                self.sequences.add(str(factor.head))

    def is_label(self, name: Factor) -> bool:
        """Whether the subscript can be part of the name: it is no expression and no index runs in it."""
        return all(
            leaf.type in ("NAME", "JOINED_NAME", "NUMBER", "FUNCTION", "SUBSCRIPT")
            and leaf not in self.indices
            and "." not in leaf
            for leaf in leaves(name.subscript)
        )

    def is_indexed(self, name: Factor) -> bool:
        """Whether a subscripted name is a term of a sequence."""
        if name.subscript is None or (name.spelling in self.declared and self.is_label(name)):
            return False
        has_word = any(leaf.isalpha() and is_word(leaf) for leaf in leaves(name.subscript))
        is_sequence = name.head in self.sequences or self.declared.get(name.head) is Sort.FUNCTION
        return not self.is_label(name) or (is_sequence and not has_word)

    def takes(self, name: Factor, bracket: Factor) -> bool | None:
        """Whether `name` is applied to the bracket (True) or multiplies it (False); None if it is unclear."""
        spelling, letter = name.spelling, letter_of(name.head)
        if spelling in self.declared:
            return self.declared[spelling] is Sort.FUNCTION
        if spelling in self.indices:
            return False
        if spelling in ("e", "pi"):
            return None if holds_arguments(bracket) else False
        if spelling in self.called:
            return None if spelling in self.bare else True
        in_paper = letter in self.habits.functions
        if spelling in self.bare:
            return None if in_paper and name.head not in leaves(bracket.head) else False
        if letter in ("f", "grad") or (in_paper and letter in FUNCTION_LETTERS):
            return True
        if in_paper or letter in FUNCTION_LETTERS or is_word(letter):
            return None
        shape = [leaf.type for leaf in leaves(bracket.inside[0])]
        is_sum = len(bracket.inside[0].children) > 2
        is_plain_letter = letter.islower() and shape != ["NAME", "SIGN", "NUMBER"]
        is_factor = is_sum or bracket.marks or name.marks
        return False if is_factor and (letter in _NUMBER_LETTERS or is_plain_letter) else None


def is_word(name: str) -> bool:
    return len(name) > 1 and name not in GREEK
