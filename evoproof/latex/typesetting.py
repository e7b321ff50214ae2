"""Terms as LaTeX that GitHub renders and that the reader reads back.

Markdown and GitHub's filter spoil `\\,`, `|`, `<`, `*` and `\\operatorname`, so none of them is written.
"""

from __future__ import annotations

import re

from evoproof.language.elaboration import build
from evoproof.language.operators import GROWTH, MOMENTS, RELATIONS, Op
from evoproof.language.parser import parse_term
from evoproof.language.printing import text
from evoproof.language.terms import E, Term, make, number, subterms
from evoproof.language.types import Sort

GREEK = frozenset(
    {"alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu"}
    | {"nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "ell"}
    | {"varepsilon", "vartheta", "varkappa", "varpi", "varrho", "varsigma", "varphi"}
    | {"Gamma", "Delta", Op.THETA, "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", Op.OMEGA}
)

_OR, _AND, _NOT, _COMPARISON, _SUM, _SIGNED, _OPERATOR, _PRODUCT, _FRACTION, _CALL, _POWER, _ATOM = range(12)
_FENCES = {
    "(": ("(", ")"),
    "[": ("[", "]"),
    Op.ABS: (r"\lvert ", r"\rvert"),
    Op.NORM: (r"\lVert ", r"\rVert"),
    Op.SPECTRAL_NORM: (r"\lVert ", r"\rVert"),
    Op.SIZE: (r"\lvert ", r"\rvert"),
    Op.FLOOR: (r"\lfloor ", r"\rfloor"),
    Op.CEIL: (r"\lceil ", r"\rceil"),
    Op.DOT: (r"\langle ", r"\rangle"),
}
_INFIX = (Op.UNION, Op.INTERSECTION, Op.DIFFERENCE)
_TALL = (r"\frac", r"\binom", r"\sum", r"\prod")


def typeset(term: Term) -> str:
    """`term` as LaTeX, without dollar signs."""
    return _set(term)[0]


def _name(name: str) -> str:
    stem = name.rstrip("'")
    parts = stem.split("_")
    if not all(parts):
        return r"\mathit{" + stem.replace("_", r"\_") + "}" + name[len(stem) :]
    head, *labels = (
        f"\\{part}" if part in GREEK else part if len(part) == 1 or part.isdigit() else rf"\mathit{{{part}}}"
        for part in parts
    )
    if stem in ("e", "pi"):  # a declared name, which must not look like the constant
        head = rf"\mathit{{{stem}}}"
    return head + (f"_{{{','.join(labels)}}}" if labels else "") + name[len(stem) :]


def _fenced(kind: str, inside: str) -> str:
    left, right = _FENCES[kind]
    if any(tall in inside for tall in _TALL):
        return rf"\left{left}{inside}\right{right}"
    return f"{left}{inside}{right}"


def _at(term: Term, level: int) -> str:
    written, binding = _set(term)
    return written if binding >= level else _fenced("(", written)


def _listed(args: tuple[Term, ...]) -> str:
    return ", ".join(map(typeset, args))


def _number(term: Term) -> tuple[str, int]:
    if term.value < 0:
        return f"-{typeset(number(-term.value))}", _SIGNED
    top, _, bottom = text(term).partition("/")
    return (rf"\frac{{{top}}}{{{bottom}}}", _FRACTION) if bottom else (top, _ATOM)


def _sum(args: tuple[Term, ...]) -> str:
    written = ""
    for place, arg in enumerate(args, 1):
        sign, size = ("-", arg.args[0]) if arg.op is Op.NEG else ("+", arg)
        # Without brackets, what follows a big operator could be taken for part of it.
        level = _OPERATOR if place == len(args) else _PRODUCT
        if written:
            written += f" {sign} {_at(size, level)}"
        else:
            written = typeset(arg) if _set(arg)[1] == _SIGNED else _at(arg, level)
    return written


def _product(args: tuple[Term, ...]) -> tuple[str, int]:
    first, *rest = args
    if first.op is Op.NEG:
        return _negated(build(Op.MUL, [first.args[0], *rest]))
    written, before = _at(first, _PRODUCT), first
    for arg in rest:
        factor = _at(arg, _FRACTION)
        # Side by side, these would look like one number, a mixed number, a transpose, a call or a word.
        is_named = (
            before.op is Op.VAR
            or (not before.args and before.op is not Op.NUM)
            or before.op in (Op.MUL, Op.POW, Op.APPLY)
        )
        apart = (
            factor[0].isdigit()
            or written.endswith("^{T}")
            or (factor.startswith(r"\frac") and written[-1].isdigit())
            or (factor.startswith(("(", r"\left(")) and is_named and not written.endswith(")"))
            or (factor.startswith(r"\mathit") or r"\mathit" in typeset(before))
        )
        written, before = written + (r" \cdot " if apart else " ") + factor, arg
    return written, _PRODUCT


def _negated(term: Term) -> tuple[str, int]:
    return f"-{_at(term, _PRODUCT)}", _SIGNED


def _is_flat(term: Term) -> bool:
    return not any(part.op in (Op.DIV, Op.SUM, Op.PROD, Op.BINOMIAL, Op.EXP) for part in subterms(term))


def _set(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case Op.NUM:
            return _number(term)
        case Op.VAR:
            is_numbered = term.sort is not Sort.FUNCTION and re.fullmatch(r"[a-zA-Z]\d+", term.value)
            return _name(f"{term.value[0]}_{term.value[1:]}" if is_numbered else term.value), _ATOM
        case Op.ADD:
            return _sum(args), _SUM
        case Op.MUL | Op.MATMUL:
            return _product(args)
        case Op.NEG:
            return _negated(args[0])
        case Op.DIV:
            return rf"\frac{{{typeset(args[0])}}}{{{typeset(args[1])}}}", _FRACTION
        case Op.POW | Op.MATPOW:
            return f"{_at(args[0], _ATOM)}^{{{typeset(args[1])}}}", _POWER
        case Op.EXP if _is_flat(args[0]):
            return _set(make(Op.POW, [E, args[0]]))
        case Op.SQRT:
            return rf"\sqrt{{{typeset(args[0])}}}", _POWER
        case Op.FACTORIAL:
            return f"{_at(args[0], _ATOM)}!", _POWER
        case Op.BINOMIAL:
            return rf"\binom{{{typeset(args[0])}}}{{{typeset(args[1])}}}", _ATOM
        case Op.HARMONIC:
            return rf"\mathrm{{H}}_{{{typeset(args[0])}}}", _POWER
        case Op.LOG if len(args) == 2:
            return rf"\log_{{{typeset(args[1])}}}" + _fenced("(", typeset(args[0])), _CALL
        case Op.APPLY:
            return typeset(args[0]) + _fenced("(", _listed(args[1:])), _CALL
        case Op.SUM | Op.PROD | Op.SUP | Op.INF | Op.LIM | Op.INTEGRAL:
            return _big_operator(term), _OPERATOR
        case Op.ALL | Op.EXISTS | Op.EVERY | Op.SOME:
            return _fenced("(", f"{op.record.latex} {_range(term)}: {typeset(args[0])}"), _ATOM
        case Op.FUN:
            return _fenced("(", rf"{typeset(args[1])} \mapsto {typeset(args[0])}"), _ATOM
        case Op.DIFF:
            slope = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{typeset(args[1])}}} {_at(args[0], _ATOM)}"
            at = rf"\left.{slope}\right\rvert_{{{typeset(args[1])} = {typeset(args[2])}}}"
            return slope if args[1] is args[2] else at, _OPERATOR
        case Op.GRAD:
            return rf"\nabla {_at(args[0], _ATOM)}" + _fenced("(", typeset(args[1])), _CALL
        case Op.ORIGIN:
            return "0", _ATOM
        case Op.ENTRY:
            return f"{_fenced('[', typeset(args[0]))}_{{{_listed(args[1:])}}}", _POWER
        case Op.VECTOR:
            return _fenced("(", _listed(args)) + r"^{\top}", _POWER
        case Op.MATRIX if all(row.op is Op.VECTOR for row in args):
            rows = r" \cr ".join(" & ".join(map(typeset, row.args)) for row in args)
            return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", _ATOM
        case Op.IDENTICAL:
            return rf"{typeset(args[0])} \overset{{d}}{{=}} {typeset(args[1])}", _COMPARISON
        case Op.TRANSPOSE | Op.INV:
            return _at(args[0], _ATOM) + ("^{-1}" if op is Op.INV else r"^{\top}"), _POWER
        case Op.OUTER:
            return rf"{_at(args[0], _POWER)} {_at(args[1], _ATOM)}^{{\top}}", _PRODUCT
        case Op.PSD | Op.PD:
            return typeset(args[0]) + (r" \succeq 0" if op is Op.PSD else r" \succ 0"), _COMPARISON
        case Op.P_NORM | Op.FROBENIUS:
            which = typeset(args[1]) if args[1:] else r"\mathrm{F}"
            return f"{_fenced(Op.NORM, typeset(args[0]))}_{{{which}}}", _POWER
        case Op.MEMBER | Op.SUBSET | Op.DISTRIBUTED | Op.SAME:
            sign = op.record.latex or (r"\in" if op is Op.MEMBER else r"\subseteq")
            return f"{typeset(args[0])} {sign} {typeset(args[1])}", _COMPARISON
        case Op.IMPLIES:
            return rf"{_at(args[0], _AND)} \Rightarrow {_at(args[1], _AND)}", _OR
        case Op.OR | Op.AND:
            return rf" \l{op} ".join(_at(arg, _NOT) for arg in args), _OR if op is Op.OR else _AND
        case Op.NOT:
            return rf"\lnot {_at(args[0], _SUM)}", _NOT
        case Op.ROOT:
            return rf"\mathrm{{root}}({_polynomial(term)}, {term.value})", _CALL
    if op in RELATIONS or op is Op.CHAIN:
        pairs = zip(term.value or [op], args[1:], strict=True)
        return typeset(args[0]) + "".join(f" {r.record.latex} {typeset(s)}" for r, s in pairs), _COMPARISON
    head = op.record.latex or r"\mathrm{" + op.replace("_", r"\_") + "}"
    if op in GROWTH:
        return f"{typeset(args[0])} = {head}{_fenced('(', typeset(args[1]))}", _COMPARISON
    if op in _INFIX:
        return f" {head} ".join(_at(arg, _ATOM) for arg in args), _SUM
    if op in _FENCES:
        return _fenced(op, _listed(args)), _ATOM
    if op in MOMENTS:
        inside = _listed(args) if op is Op.COVARIANCE else r" \mid ".join(map(typeset, args))
        # Many write E[X - Y]^2 for the mean of the square.
        return head + _fenced("[", inside), _CALL if op is Op.EXPECTATION and args[0].op is Op.ADD else _ATOM
    return (head + _fenced("(", _listed(args)), _CALL) if args else (head, _ATOM)


def _range(binder: Term) -> str:
    index, *limits = binder.args[1:]
    if len(limits) < 2:
        return typeset(index) + "".join(rf" \in {typeset(within)}" for within in limits)
    low, high = map(typeset, limits)
    within = rf"\lbrace {low}, \dots, {high}\rbrace" if index.sort is Sort.INT else f"[{low}, {high}]"
    return rf"{typeset(index)} \in {within}"


def _big_operator(term: Term) -> str:
    op, (body, index, *limits) = term.op, term.args
    inside = _at(body, _FRACTION if op is Op.PROD else _OPERATOR)
    if op is Op.INTEGRAL:
        return (
            rf"\int_{{{typeset(limits[0])}}}^{{{typeset(limits[1])}}} {inside}\ \mathrm{{d}}{typeset(index)}"
        )
    if op is Op.LIM:
        return rf"\lim_{{{typeset(index)} \to {typeset(limits[0])}}} {inside}"
    if op in (Op.SUM, Op.PROD) and limits[1:]:
        return (
            f"{op.record.latex}_{{{typeset(index)}={typeset(limits[0])}}}^{{{typeset(limits[1])}}} {inside}"
        )
    return f"{op.record.latex}_{{{_range(term)}}} {inside}"


def _polynomial(root: Term) -> str:
    return typeset(parse_term(text(root).removeprefix("root(").rpartition(",")[0]))
