"""The flat pieces of a formula, before brackets are paired and operators ranked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from evoproof.latex.formula.tree import Node
from evoproof.latex.tex.places import NOWHERE, Span


class Role(Enum):
    OPERAND = auto()
    GROUP = auto()  # a pair of brackets with `inside`
    BIG = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()  # opens, closes or separates
    SUB = auto()
    SUP = auto()
    PRIME = auto()
    BANG = auto()
    SIGN = auto()
    OPERATOR = auto()
    MODULO = auto()
    RELATION = auto()
    CONNECTIVE = auto()
    SEPARATOR = auto()
    STOP = auto()
    WORDS = auto()
    SPACE = auto()
    GAP = auto()
    COLUMN = auto()
    ROW = auto()
    LABEL = auto()
    TAG = auto()


LAYOUT = frozenset({Role.SPACE, Role.GAP, Role.COLUMN, Role.ROW, Role.LABEL, Role.TAG})
POSTFIX = frozenset({Role.SUB, Role.SUP, Role.PRIME, Role.BANG})
ENDS_OPERAND = POSTFIX | {Role.OPERAND, Role.GROUP, Role.CLOSE}
BETWEEN_OPERANDS = frozenset({Role.SIGN, Role.OPERATOR, Role.MODULO, Role.RELATION})


@dataclass(eq=False, slots=True)
class Atom:
    """`is_word` marks an operand that was typed as text, and so may turn out to be a remark."""

    role: Role
    text: str
    span: Span
    node: Node | None = None
    above: Node | None = None
    below: Node | None = None
    inside: list[Atom] = field(default_factory=list)
    closer: str = ""
    row: int = 0
    is_word: bool = False


def operand(node: Node) -> Atom:
    return Atom(Role.OPERAND, "", node.span, node)


def extent(parts: Sequence[Atom | Node]) -> Span:
    span = NOWHERE
    for part in parts:
        span = span.joined(part.span)
    return span


def split(atoms: Sequence[Atom], is_cut: Callable[[Atom], bool]) -> tuple[list[list[Atom]], list[Atom]]:
    """The stretches between cuts, and the cuts."""
    stretches: list[list[Atom]] = [[]]
    cuts = []
    for atom in atoms:
        if is_cut(atom):
            cuts.append(atom)
            stretches.append([])
        else:
            stretches[-1].append(atom)
    return stretches, cuts


def printed(atoms: Sequence[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.role not in LAYOUT]


def has_relation(atoms: Sequence[Atom]) -> bool:
    return any(atom.role is Role.RELATION for atom in atoms)
