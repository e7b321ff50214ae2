"""Read a claim that a person wrote, and refuse what is legal but can only be a slip."""

from __future__ import annotations

import re
from typing import Any

from evoproof.errors import InputError
from evoproof.language import Claim, Sort
from evoproof.language.operators import MOMENTS, Op
from evoproof.language.parser import plain_name
from evoproof.language.terms import ordered, subterms
from evoproof.language.types import REAL

_GROUPED_DIGITS = re.compile(r"\d+,0\d\d\b")


def read_claim(source: str, *, is_latex: bool = False, **parts: Any) -> Claim:
    """`parts` are the arguments of `Claim.parse`."""
    if is_latex:
        from evoproof.latex import parse_claim

        claim = parse_claim(source, **parts)
    else:
        claim = Claim.parse(source, **parts)
        for formula in (source, *parts.get("assume", ()), *(parts.get("let") or {}).values()):
            if digits := _GROUPED_DIGITS.search(formula):
                raise InputError(f"{digits[0]} reads as two numbers; remove the comma")
    _check_randomness(claim, {*map(plain_name, [*parts.get("real", ()), *(parts.get("types") or ())])})
    return claim


def _check_randomness(claim: Claim, said_real: set[str]) -> None:
    """A name that is fixed only by default would make E[X^2] == E[X]^2 true."""
    for term in subterms(claim.show, *claim.assume):
        if term.op not in MOMENTS and not (term.random and term.sort is Sort.FORMULA):
            continue
        is_idle = term.op in MOMENTS and not any(
            arg.random for arg in term.args[: 2 if term.op is Op.COVARIANCE else 1]
        )
        for name in ordered(term.free):
            if name.type is REAL and name.value not in said_real and (is_idle or name.value[0].isupper()):
                raise InputError(
                    f"{name.value} in {claim.text(term)} would be a constant. If it is random, add "
                    f'random = ["{name.value}"], or --random {name.value}; if not, declare it under real'
                )
        if is_idle:
            raise InputError(
                f"nothing in {claim.text(term)} is random; declare what is, "
                "as in --type 'X: int -> random real'"
            )
