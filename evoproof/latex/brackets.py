"""Square brackets and braces that group nothing may be the integer part and the fractional part."""

from __future__ import annotations

from evoproof.language.terms import Term
from evoproof.latex.notation import Factor, leaves, lone
from evoproof.latex.old_tex import Unreadable, two_readings
from evoproof.latex.typesetting import typeset


def groups(bracket: Factor, *, is_factor: bool, is_divisor: bool) -> bool:
    """Whether there is a reason for the bracket. A minus before it makes it a factor."""
    inside = bracket.inside[0]
    if inside.data != "total" or bracket.inside[1:]:
        return True
    only, symbols = lone(inside), leaves(inside)
    if only and not only.marks and only.kind in ("NAME", "NUMBER"):
        return False
    is_sum, divides = len(inside.children) > 2, "/" in symbols or r"\frac" in symbols
    if bracket.exponent or (bracket.marks and not divides):
        return True
    if is_sum:
        return is_factor or ("(" in symbols and not divides)  # or the outer level of nested brackets
    return is_divisor and only is None and not divides


def idle(bracket: Factor, inside: Term) -> Unreadable:
    shown = typeset(inside)
    floor = rf"\lfloor {shown} \rfloor"
    if bracket.fence == "[":
        return two_readings(f"[{shown}]", f"{floor} for the integer part", f"({shown})")
    return two_readings(rf"\{{{shown}\}}", f"{shown} - {floor} for the fractional part", f"({shown})")
