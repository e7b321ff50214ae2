"""Read a claim that a person wrote, and refuse what is legal but can only be a slip."""

from __future__ import annotations

import re
from typing import Any

from evoproof.errors import InputError
from evoproof.language import Claim, Sort
from evoproof.language.parser import plain_name
from evoproof.language.terms import MOMENTS, ordered, subterms

_GROUPED_DIGITS = re.compile(r"\d+,0\d\d\b")


def read_claim(source: str, *, is_latex: bool = False, **parts: Any) -> Claim:
    """`parts` are the arguments of `Claim.parse`."""
    if is_latex:
        from evoproof.latex import parse_claim

        return parse_claim(source, **parts)
    claim = Claim.parse(source, **parts)
    for formula in (source, *parts.get("assume", ()), *(parts.get("let") or {}).values()):
        if digits := _GROUPED_DIGITS.search(formula):
            raise InputError(f"{digits[0]} reads as two numbers; remove the comma")
    _check_random_names(claim, {*map(plain_name, parts.get("real", ()))})
    return claim


def _check_random_names(claim: Claim, said_real: set[str]) -> None:
    """A name that is real only by default would make E[X^2] == E[X]^2 true."""
    for moment in (term for term in subterms(claim.show, *claim.assume) if term.op in MOMENTS):
        for name in (name for name in ordered(moment.free) if name.sort is Sort.REAL):
            if name.value not in said_real and (name.value[0] in "XYZ" or not moment.args[0].random):
                raise InputError(
                    f"{name.value} in {claim.text(moment)} would be a constant;"
                    f' add random = ["{name.value}"], or --random {name.value}'
                )
