"""Expressions in the paper's own notation."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from evoproof.latex.expressions.model import FORMULAS, HOLE, NOTHING, Expr, Head

_FIXED = {
    Head.NOTHING: "",
    Head.DIVIDE: r"\frac{◻}{◻}",
    Head.BARS: "|◻|",
    Head.INNER: r"\langle ◻, ◻ \rangle",
    Head.GRADIENT: r"\nabla ◻",
    Head.INDICATOR: r"\mathbb{1}[◻]",
    Head.NOT: r"\lnot (◻)",
    Head.IMPLIES: r"◻ \implies ◻",
    Head.INTEGERS: r"\{◻, \dots, ◻\}",
}
_FUNCTIONS = {
    "sqrt": r"\sqrt{◻}",
    "root": r"\sqrt[◻]{◻}",
    "floor": r"\lfloor ◻ \rfloor",
    "ceil": r"\lceil ◻ \rceil",
    "floor of a limit": r"\lfloor ◻ \rfloor",
    "ceil of a limit": r"\lceil ◻ \rceil",
    "binomial": r"\binom{◻}{◻}",
    "factorial": "(◻)!",
    "harmonic": "H_{◻}",
    "logarithm": r"\log_{◻}(◻)",
    "log": r"\ln(◻)",
    "bare log": r"\log(◻)",
}
_CONSTANTS = {"e": "e", "pi": r"\pi", "inf": r"\infty"}
_MOMENTS = {"E": r"\mathbb{E}", "Pr": r"\Pr", "Var": r"\mathrm{Var}", "Cov": r"\mathrm{Cov}"}
_LOOSE = {Head.ADD, Head.NEGATIVE, Head.RANGED, Head.OVER, Head.LIMIT, *FORMULAS}
_TIGHT = {Head.NAME, Head.NUMBER, Head.CONSTANT, Head.BARS, Head.NORM, Head.INNER, Head.MOMENT}


def filled(template: str, parts: Sequence[str]) -> str:
    """Parts beyond the holes are those that the notation leaves unwritten."""
    first, *pieces = template.split(HOLE)
    return first + "".join(part + piece for part, piece in zip(parts, pieces, strict=False))


def _operand(expr: Expr) -> str:
    return f"({written(expr)})" if expr.head in _LOOSE else written(expr)


def _base(expr: Expr) -> str:
    is_tight = expr.head in _TIGHT and not (expr.head is Head.NAME and "^" in expr.text)
    return written(expr) if is_tight else f"({written(expr)})"


def _sum(terms: Sequence[Expr]) -> str:
    pieces = [written(terms[0])]
    for term in terms[1:]:
        if term.head is Head.NEGATIVE:
            pieces.append(f"- {_operand(term.args[0])}")
        else:
            pieces.append(f"+ {_operand(term) if term.head is Head.ADD else written(term)}")
    return " ".join(pieces)


def _moment(expr: Expr) -> str:
    *operands, given = expr.args
    inside = ", ".join(map(written, operands))
    if given.head is Head.FIELD and given.text.startswith("_"):
        return f"{_MOMENTS[expr.text]}{written(given)}[{inside}]"
    condition = "" if given is NOTHING else rf" \mid {written(given)}"
    return f"{_MOMENTS[expr.text]}[{inside}{condition}]"


def _binder(expr: Expr) -> str:
    body, *limits = expr.args
    names = ", ".join(map(written, expr.bound))
    inside = f"({written(body)})" if body.head is Head.ADD else written(body)
    if expr.text == "derivative":
        slope = rf"\frac{{d}}{{d {names}}} ({written(body)})"
        return (
            slope
            if limits == [*expr.bound]
            else rf"\left. {slope} \right|_{{{names} = {written(limits[0])}}}"
        )
    if expr.head is Head.LIMIT:
        return rf"\lim_{{{names} \to {written(limits[0])}}} {inside}"
    if expr.text in ("all", "exists"):
        is_ranged = expr.head is Head.RANGED
        where = (
            rf"{names} = {written(limits[0])}, \dots, {written(limits[1])}"
            if is_ranged
            else written(limits[0])
        )
        return (r"\forall" if expr.text == "all" else r"\exists") + f" {where or names}: {inside}"
    if expr.head is Head.OVER:
        return rf"\{expr.text}_{{{written(limits[0]) or names}}} {inside}"
    low, high = map(written, limits)
    if expr.text == "integral":
        return rf"\int_{{{low}}}^{{{high}}} {inside} \, d{names}"
    return rf"\{expr.text}_{{{names} = {low}}}^{{{high}}} {inside}"


def written(expr: Expr) -> str:
    """LaTeX without the paper's macros, but for the parts that were given a spelling."""
    if expr.spelling:
        return expr.spelling
    args, text = expr.args, expr.text
    match expr.head:
        case Head.BARS if text == "norm":
            return written(args[0])
        case Head.NUMBER:
            return text
        case Head.CONSTANT:
            return _CONSTANTS[text]
        case Head.ADD:
            return _sum(args)
        case Head.NEGATIVE:
            return f"-{_operand(args[0])}"
        case Head.TIMES:
            is_numeral = any(arg.head is Head.NUMBER for arg in args[1:])
            return (r" \cdot " if is_numeral else " ").join(map(_operand, args))
        case Head.CDOT:
            return r" \cdot ".join(map(_operand, args))
        case Head.POWER:
            return f"{_base(args[0])}^{{{written(args[1])}}}"
        case Head.TRANSPOSE:
            return _base(args[0]) + ("^T" if text else r"^\top")
        case Head.RANGED | Head.OVER | Head.LIMIT:
            return _binder(expr)
        case Head.MOMENT:
            return _moment(expr)
    return _with_parts(expr, [written(arg) for arg in args])


def _with_parts(expr: Expr, parts: list[str]) -> str:
    text, listed = expr.text, ", ".join(parts)
    match expr.head:
        case Head.NAME | Head.UNKNOWN | Head.FIELD:
            return filled(text, parts)
        case Head.NORM:
            return rf"\|{listed}\|" + (f"_{{{text}}}" if text else "")
        case Head.FUNCTION if text in _FUNCTIONS:
            return filled(_FUNCTIONS[text], parts)
        case Head.FUNCTION | Head.PROPERTY | Head.GROWTH:
            return rf"\mathrm{{{text.replace('_', ' ')}}}({listed})"
        case Head.RELATION:
            return f" {text} ".join(parts)
        case Head.AND:
            return r" \land ".join(parts)
        case Head.OR:
            return "(" + r" \lor ".join(parts) + ")"
        case Head.ALL:
            return rf"\forall {', '.join(map(written, expr.bound))}: {listed}"
        case Head.INTERVAL:
            return text[0] + listed + text[1]
        case Head.CHOICES:
            return rf"\{{{listed}\}}"
        case Head.SPACE if text == "box":
            return rf"\text{{box}}^{{{listed}}}"
        case Head.SPACE:
            sizes = r" \times ".join(parts)
            return (
                rf"\mathbb{{{text[0]}}}" + (f"_{text[1]}" if text[1:] else "") + (sizes and f"^{{{sizes}}}")
            )
    return filled(_FIXED[expr.head], parts)


def lifted(expr: Expr, bound: Collection[Expr]) -> Expr:
    """An unknown binder as a function of its largest parts that do not depend on the bound names."""
    parts: list[Expr] = []

    def skeleton(part: Expr, names: frozenset[Expr]) -> Expr:
        if part.head is Head.NOTHING or part.head is Head.NUMBER:
            return part
        if part.free.isdisjoint(names) and part.head not in FORMULAS and part.head is not Head.FIELD:
            parts.append(part)
            # Numbered, since a template's holes need not be in the order of its arguments.
            return Expr(Head.NAME, text=f"⟦{len(parts) - 1}⟧")
        return replace(part, args=tuple(skeleton(arg, names.union(part.bound)) for arg in part.args))

    shape = replace(expr, args=tuple(skeleton(arg, frozenset(bound)) for arg in expr.args))
    text = written(shape)
    order = sorted(range(len(parts)), key=lambda place: text.find(f"⟦{place}⟧") % (len(text) + 1))
    for place in order:
        text = text.replace(f"⟦{place}⟧", HOLE)
    return Expr(Head.NAME, tuple(parts[place] for place in order), text, calls=len(parts))
