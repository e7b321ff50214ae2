"""A star or a prime as the mark of a transpose, in a paper that writes `Q^* Q` or `X'X`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from evoproof.latex.formula.tree import Accent, Bracket, Listing, Node, Scripts, Symbol

_STARS = (Symbol("*"), Symbol(r"\ast"))
_TOPS = (Symbol(r"\top"), Symbol(r"\intercal"), *(Symbol("T", font) for font in ("", "rm", "sf")))
_ADJOINT, _TOP = Symbol("H", "rm"), Symbol(r"\top")


def _mark(node: Node) -> str:
    if not isinstance(node, Scripts):
        return ""
    if node.primes:
        return "prime" if node.primes == 1 and node.sup is None else ""
    return "star" if node.sup in _STARS else "top" if node.sup in _TOPS else ""


def _unmarked(node: Node) -> Node:
    assert isinstance(node, Scripts)
    return replace(node, sup=None, primes=0) if node.sub else node.base


def _letter(node: Node) -> str:
    while isinstance(node, Scripts | Accent):
        node = node.base
    return node.name if isinstance(node, Symbol) and node.font in ("", "bf") else ""


def marks_in(factors: Sequence[Node]) -> Iterator[str]:
    """The marks that a product shows to be those of transposes."""
    for place, factor in enumerate(factors):
        if not (mark := _mark(factor)) or _letter(factor) in ("c", "C"):
            continue
        bare = _unmarked(factor)
        is_gram = bare in factors[place + 1 : place + 3] or (mark == "star" and bare in factors[:place][-1:])
        if is_gram and (len(_letter(bare)) == 1 or isinstance(bare, Bracket)):
            yield f"{mark} transposes"


def _is_transposed(factors: Sequence[Node], place: int) -> bool:
    """Not so `x^*` and `x'` by themselves, or `f'(x)`."""
    factor, following = factors[place], factors[place + 1 : place + 2]
    bare, letter = _unmarked(factor), _letter(factor)
    if isinstance(bare, Bracket):
        return bare.left in ("(", "[") and not isinstance(bare.body, Listing)
    if bare in factors[:place][-1:]:
        return letter not in ("c", "C")
    if _mark(factor) == "star" and letter.strip("\\")[:1].isupper():
        return True
    is_array = len(letter) == 1 or letter in (r"\beta", r"\theta", r"\varepsilon", r"\epsilon")
    if not (following and is_array) or letter in ("c", "C", "f", "g", "h"):
        return False
    core = following[0].base if isinstance(following[0], Scripts) else following[0]
    return bool(_letter(core) or (isinstance(core, Bracket) and core.left == "(" and not _letter(core.body)))


def with_transposes(factors: Sequence[Node], words: Collection[str]) -> list[Node]:
    """A paper that has the usual sign for a transpose means something else by these marks."""
    done = list(factors)
    if "matrices" not in words or "top transposes" in words:
        return done
    for place, factor in enumerate(factors):
        if f"{_mark(factor)} transposes" in words and _is_transposed(factors, place):
            assert isinstance(factor, Scripts)
            done[place] = replace(factor, sup=_ADJOINT if _mark(factor) == "star" else _TOP, primes=0)
    return done
