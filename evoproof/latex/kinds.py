"""What a paper says that its names are, and whether a claim has read them so."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from evoproof.language import Claim, Sort, Term
from evoproof.language.terms import PI, E, subterms
from evoproof.latex.notation import plain
from evoproof.latex.pieces import COMPARISONS, split
from evoproof.latex.syntax import letter_of
from evoproof.latex.old_tex import Node, Unreadable, written

# An "element" lies in a set of which nothing is known; claims have nothing for what is "foreign".
# A "name" is an e or a pi that the text introduces, and so no constant.
Kind: TypeAlias = Literal["vector", "random", "element", "foreign", "name", "real", "constant"]

_REALS = (
    r"(\\math(bb|bf|rm))?[NZQR](_(0|\+\+?|-|(>|<|\\[lg]e)\d))?"
    r"|[\[(\]].*[\])\[]|\\\{((?!\\in\b|\\math).)*\\\}"
)
_NUMBERS = re.compile(rf"({_REALS})(\^[+*-]|\^>0)?(\\(setminus|backslash|cup|cap).*)?")
_TUPLES = re.compile(rf"({_REALS})\^((?!\\times).)+")
_FOREIGN = re.compile(r"\\math(bb|bf)([CFHK]|Z[_/])|.*(\^.*|[\])])\\times")
_VERB_CUES = ("we", "We", "and", "to", "can", "may", "now", "then", "us", "also", "is", "be", "are", ",")
# Nothing follows that would make the word an adjective.
_LAST = r"(?!,? (?!(?:and )?(?:let|assume|suppose)|and \$|such|with|then)[\w$])"
_NOUN = (
    r"(?P<noun>(?:random (?:[\w-]+ )?)?(?:vectors?|matri(?:x|ces))"
    r"|(?P<random>random (?:[\w-]+ ){0,2}?variables?|r\.v\.s?|(?:random|Rademacher) signs?"
    rf"|(?:noise|Rademacher|Gaussian|Bernoulli|standard normal)(?: variables?|{_LAST}))"
    rf"|(?P<real>reals?(?: numbers?)?{_LAST})|(?P<constant>constants?{_LAST})"
    r"|complex(?: numbers?)?|(?:semi-?)?definite|Hermitian|PSD"
    rf"|{''.join(f'(?<!{cue} )' for cue in _VERB_CUES)}set|sets"
    r"|(?:operator|quaternion|tensor|subset|event|permutation|string|(?<!other )word)s?)(?![\w-])"
)
_ADJECTIVES = r"(?:(?!(?:of|in|on|for|with|the|that|and let|to|from|than)\b|and \$)[\w.,$-]+ ){0,5}?"
_NAMED_AFTER = re.compile(rf"(?:be|is|are|denotes?|an?) (?:the )?{_ADJECTIVES}{_NOUN}")
_NAMED_BEFORE = re.compile(rf"\b{_NOUN}$")
_PLURAL = re.compile("(s|real|complex|definite|Hermitian|PSD)$")
_OF_CONSTANT = re.compile("Euler|base|logarithm|natural|constant")
_OBSTACLES = {
    "vector": "makes # a vector, and claims have no such sequences or functions",
    "random": "makes # random, and claims have no random sequences or vectors",
    "element": "puts # in a set that is not known to hold real numbers",
    "foreign": "says that # is no real number, and claims have nothing of its kind",
}
_JOINTS = (",", "and", ", and")
_CONSTANTS = {"e": E, "pi": PI}
_COMMA = frozenset(",")


@dataclass(frozen=True)
class Said:
    """That a name is of some kind. With a subscript, `letter` is said of a whole family."""

    name: str
    letter: str
    is_family: bool
    kind: Kind

    def covers(self, name: str) -> bool:
        is_wide = self.is_family or self.kind == "foreign"
        return name == self.name or (is_wide and letter_of(name) == self.letter)


def _said(listed: Sequence[Node], kind: Kind | None) -> Iterator[Said]:
    for item in split(listed, _COMMA)[::2]:
        if kind and (name := plain(item)):
            yield Said(name.spelling, letter_of(name.head), name.subscript is not None, kind)


def _kind_of_members(members: Sequence[Node]) -> Kind | None:
    spelt = re.sub(r"(?<!\\)[{}]| |\\quad|\.$", "", written(members))
    if _FOREIGN.match(spelt):
        return "foreign"
    if re.match(r"\\math(bb|bf)R", spelt) and _NUMBERS.fullmatch(spelt):
        return "real"
    return None if _NUMBERS.fullmatch(spelt) else "vector" if _TUPLES.fullmatch(spelt) else "element"


def _kind_of_noun(words: re.Match[str]) -> Kind:
    named: tuple[Kind, ...] = ("random", "real", "constant")
    other: Kind = "vector" if words["noun"].startswith("vector") else "foreign"
    return next((kind for kind in named if words[kind]), other)


def in_symbols(nodes: Sequence[Node]) -> Iterator[Said]:
    """From `x, y \\in S`, `A \\subseteq S`, `X \\sim D` and `f : S \\to T`."""
    parts = split(nodes, COMPARISONS | {":"})
    for place in range(1, len(parts), 2):
        names, sign, members = parts[place - 1], parts[place][0], split(parts[place + 1], _COMMA)[0]
        if place > 1 and parts[place - 2] != [":"]:  # the first item ends the relation before
            names = [node for item in split(names, _COMMA)[2:] for node in item] or names
        if sign == r"\in":
            yield from _said(names, _kind_of_members(members))
        elif sign in (r"\subset", r"\subseteq", r"\succeq", r"\succ", r"\sim"):
            yield from _said(names, "random" if sign == r"\sim" else "foreign")
        elif sign in (r"\to", r"\rightarrow") and parts[1] == [":"]:
            kind = _kind_of_members(members)
            yield from _said(parts[0], None if kind in ("element", "real") else kind)


def in_sentences(formulas: Sequence[list[Node]], gaps: Sequence[str]) -> list[list[Said]]:
    """What is said of each inline formula's names. `gaps` are the words before each, and after the last."""
    found = [list(in_symbols(nodes)) for nodes in formulas]
    for place, nodes in enumerate(formulas):
        names, *rest = split(nodes, COMPARISONS | {":"})
        is_introduced = rest[:1] in ([], [["="]], [[":="]], [[r"\in"]], [[":"]])
        if is_introduced and not _OF_CONSTANT.search(f"{gaps[place][-40:]} {gaps[place + 1][:40]}"):
            found[place] += [said for said in _said(names, "name") if said.name in _CONSTANTS]
    first = 0
    for last in range(len(formulas)):
        if gaps[last + 1] in _JOINTS and last + 1 < len(formulas):
            continue
        # An adjective may be a formula, as in "be an $n \times n$ matrix".
        after = _NAMED_AFTER.match(" $ ".join(gaps[last + 1 : last + 3]).replace("$ -", "$-"))
        for words, own in ((_NAMED_BEFORE.search(gaps[first][-60:]), first), (after, last)):
            if words is None:
                continue
            kind, is_plural = _kind_of_noun(words), bool(_PLURAL.search(words["noun"]))
            for place in range(first, last + 1) if is_plural else [own]:
                names, *rest = split(formulas[place], COMPARISONS)
                if kind in ("random", "real", "constant") or rest[:1] in ([], [["="]], [[":="]], [[r"\in"]]):
                    found[place] += _said(names, kind)
        first = last + 1
    return found


def _is_only_argument(name: Term, claim: Claim) -> bool:
    return all(term.op == "apply" for term in subterms(claim.show) if name in term.args)


def corrections(claim: Claim, said: Iterable[Said]) -> dict[str, Sort]:
    """The sorts that the claim's names should have had. Refuses a name that no sort fits."""
    sorts: dict[str, Sort] = {}
    for fact in said:
        if fact.kind == "name" and _CONSTANTS[fact.name] in subterms(claim.show, *claim.assume):
            raise Unreadable(f"the text uses {fact.name} as a name, and a claim would read the constant")
        for name in (name for name in claim.names if fact.kind != "name" and fact.covers(name.value)):
            if fact.kind in ("real", "constant"):
                # These only undo a guess from the letter. "X is constant" is usually a case of a random X.
                is_guess = name.sort is (Sort.INT if fact.kind == "real" else Sort.RANDOM)
                if is_guess and not (fact.kind == "constant" and fact.letter in ("X", "Y", "Z")):
                    sorts[name.value] = Sort.REAL
                continue
            is_number = name.sort in (Sort.REAL, Sort.INT)
            is_opaque = is_number and fact.kind != "random" and _is_only_argument(name, claim)
            if name.sort.value == fact.kind or is_opaque:
                continue
            if fact.kind == "element" and not (is_number or (name.sort is Sort.FUNCTION and fact.is_family)):
                continue
            if not is_number or fact.kind in ("element", "foreign"):
                raise Unreadable(f"the text {_OBSTACLES[fact.kind].replace('#', name.value)}")
            sorts[name.value] = Sort(fact.kind)
    return sorts
