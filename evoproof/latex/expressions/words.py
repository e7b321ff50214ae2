"""Words that an author typed as separate letters: `Var(X)`, `nnz(A)`, `cost`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from evoproof.latex.formula.tree import Node, Scripts, Symbol

_STANDARD = {"Var", "Cov", "Pr", "log", "ln", "exp", "sin", "cos", "max", "min", "det", "Tr", "tr", "sgn"}
_USUAL = {"opt", "alg", "err", "eps", "reg", "gap", "val", "vol", "deg", "dim", "len", "mse", "sum", "avg"}
_PRONOUNCEABLE = re.compile(r"(?=.{4})[A-Za-z][a-z]*(?:[aeou][a-z]*|i[a-z]+)")
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def _letter(node: Node) -> Symbol | None:
    core = node.base if isinstance(node, Scripts) else node
    is_latin = isinstance(core, Symbol) and len(core.name) == 1 and core.name.lower() in _ALPHABET
    return core if isinstance(core, Symbol) and is_latin and not core.font else None


def _touch(left: Node, right: Node) -> bool:
    return left.span.end == right.span.start or left.span == right.span


def tight_runs(factors: Sequence[Node]) -> Iterator[tuple[int, str]]:
    """Where three or more italic letters are typed without a space, of which only the last has scripts."""
    start, word = 0, ""
    for place, factor in enumerate([*factors, Node()]):
        letter, before = _letter(factor), factors[place - 1]
        if letter and word and isinstance(before, Symbol) and _touch(before, letter):
            word += letter.name
            continue
        if len(word) > 2:
            yield start, word
        start, word = place, letter.name if letter else ""


def is_a_word(word: str, letters: Collection[str] | None = None) -> bool:
    """`letters` are those that the paper also uses by themselves."""
    if word.lower() in _USUAL or (_PRONOUNCEABLE.fullmatch(word) and "".join(sorted(word)) not in _ALPHABET):
        return True
    is_one_case = word[1:].islower() or word.isupper()
    return letters is not None and is_one_case and len(set(word).difference(letters)) > 1


def with_nouns(factors: Sequence[Node], letters: Collection[str], bound: Collection[str]) -> list[Node]:
    """With one symbol for each word. A run with a bound letter is a word only if it looks like one."""
    done = list(factors)
    for start, word in reversed(list(tight_runs(factors))):
        if is_a_word(word, letters if set(word).isdisjoint(bound) else None):
            last, noun = done[start + len(word) - 1], Symbol(word, "rm")
            done[start : start + len(word)] = [
                replace(last, base=noun) if isinstance(last, Scripts) else noun
            ]
    return done


def _is_letter(node: Node) -> bool:
    return (
        isinstance(node, Symbol) and node.name.isalpha() and node.name.isascii() and node.font in ("", "rm")
    )


def function_word(factors: list[Node], *, has_arguments: bool, alone: bool) -> int:
    """How many of the last factors, which stand before a bracket, spell the name of a function."""
    run: list[Symbol] = []
    for factor in reversed(factors):
        is_blackboard = isinstance(factor, Symbol) and factor.name == "V"
        if not isinstance(factor, Symbol) or not (_is_letter(factor) or is_blackboard):
            break
        run.insert(0, factor)
    for start in range(len(run) - 1):
        word = "".join(letter.name for letter in run[start:])
        if word in _STANDARD and (word == "Var" or not alone):
            return len(run) - start
    is_tight = all(_touch(left, right) for left, right in pairwise(run))
    is_italic = (
        all(not letter.font for letter in run) and len({letter.name.islower() for letter in run[1:]}) == 1
    )
    return len(run) if len(run) > 2 and is_tight and is_italic and has_arguments and not alone else 0
