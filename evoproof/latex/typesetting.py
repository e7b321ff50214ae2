"""Terms as LaTeX that GitHub renders and that the reader reads back.

Markdown and GitHub's filter spoil `\\,`, `|`, `<`, `*` and `\\operatorname`, so none of them is written.
"""

from __future__ import annotations

import re

from evoproof.language.parser import parse_term
from evoproof.language.printing import text
from evoproof.language.terms import GROWTH, MOMENTS, E, Sort, Term, make, number, subterms

GREEK = frozenset(
    {"alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu"}
    | {"nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "ell"}
    | {"varepsilon", "vartheta", "varkappa", "varpi", "varrho", "varsigma", "varphi"}
    | {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"}
)

_OR, _AND, _NOT, _COMPARISON, _SUM, _SIGNED, _OPERATOR, _PRODUCT, _FRACTION, _CALL, _POWER, _ATOM = range(12)
_RELATIONS = {"lt": r"\lt", "le": r"\le", "gt": r"\gt", "ge": r"\ge", "eq": "=", "ne": r"\ne"}
_CONSTANTS = {"e": "e", "pi": r"\pi", "inf": r"\infty", "euler": r"\gamma_{\mathrm{Euler}}"}
_FENCES = {
    "(": ("(", ")"),
    "[": ("[", "]"),
    "abs": (r"\lvert ", r"\rvert"),
    "norm": (r"\lVert ", r"\rVert"),
    "floor": (r"\lfloor ", r"\rfloor"),
    "ceil": (r"\lceil ", r"\rceil"),
    "dot": (r"\langle ", r"\rangle"),
}
_HEADS = {
    **{name: f"\\{name}" for name in ("exp", "min", "max", "sinh", "cosh", "tanh", "Pr", "Omega", "Theta")},
    "log": r"\ln",
    "log2": r"\log_{2}",
    "E": r"\mathbb{E}",
    "O": "O",
    "o": "o",
}
_TALL = (r"\frac", r"\binom", r"\sum", r"\prod")


def typeset(term: Term) -> str:
    """`term` as LaTeX, without dollar signs."""
    return _set(term)[0]


def typeset_factor(term: Term) -> str:
    """`term` with the brackets that it needs in a product."""
    return _at(term, _PRODUCT)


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
        sign, size = ("-", arg.args[0]) if arg.op == "neg" else ("+", arg)
        # Without brackets, what follows a big operator could be taken for part of it.
        level = _OPERATOR if place == len(args) else _PRODUCT
        if written:
            written += f" {sign} {_at(size, level)}"
        else:
            written = typeset(arg) if _set(arg)[1] == _SIGNED else _at(arg, level)
    return written


def _product(args: tuple[Term, ...]) -> tuple[str, int]:
    first, *rest = args
    if first.op == "neg":
        return _negated(make("mul", [first.args[0], *rest]))
    written, before = _at(first, _PRODUCT), first
    for arg in rest:
        factor = _at(arg, _FRACTION)
        # Side by side, these would look like one number, a mixed number, a transpose, a call or a word.
        is_named = before.op == "var" or before.op in _CONSTANTS or before.op in ("mul", "pow", "apply")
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
    return not any(part.op in ("div", "sum", "prod", "binomial", "exp") for part in subterms(term))


def _set(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case "num":
            return _number(term)
        case "var":
            is_numbered = term.sort is not Sort.FUNCTION and re.fullmatch(r"[a-zA-Z]\d+", term.value)
            return _name(f"{term.value[0]}_{term.value[1:]}" if is_numbered else term.value), _ATOM
        case "add":
            return _sum(args), _SUM
        case "mul":
            return _product(args)
        case "neg":
            return _negated(args[0])
        case "div":
            return rf"\frac{{{typeset(args[0])}}}{{{typeset(args[1])}}}", _FRACTION
        case "pow":
            return f"{_at(args[0], _ATOM)}^{{{typeset(args[1])}}}", _POWER
        case "exp" if _is_flat(args[0]):
            return _set(make("pow", [E, args[0]]))
        case "sqrt":
            return rf"\sqrt{{{typeset(args[0])}}}", _POWER
        case "factorial":
            return f"{_at(args[0], _ATOM)}!", _POWER
        case "binomial":
            return rf"\binom{{{typeset(args[0])}}}{{{typeset(args[1])}}}", _ATOM
        case "harmonic":
            return rf"\mathrm{{H}}_{{{typeset(args[0])}}}", _POWER
        case "log" if len(args) == 2:
            return rf"\log_{{{typeset(args[1])}}}" + _fenced("(", typeset(args[0])), _CALL
        case "apply":
            return typeset(args[0]) + _fenced("(", _listed(args[1:])), _CALL
        case "sum" | "prod":
            body, index, low, high = args
            inside = _at(body, _FRACTION if op == "prod" else _OPERATOR)
            return rf"\{op}_{{{typeset(index)}={typeset(low)}}}^{{{typeset(high)}}} {inside}", _OPERATOR
        case "all" | "exists":
            body, index, low, high = args
            scope = rf"{typeset(index)} \in \lbrace {typeset(low)}, \dots, {typeset(high)}\rbrace"
            word = r"\forall" if op == "all" else r"\exists"
            return _fenced("(", f"{word} {scope}: {typeset(body)}"), _ATOM
        case "or" | "and":
            return rf" \l{op} ".join(_at(arg, _NOT) for arg in args), _OR if op == "or" else _AND
        case "not":
            return rf"\lnot {_at(args[0], _SUM)}", _NOT
        case "root":
            return rf"\mathrm{{root}}({_polynomial(term)}, {term.value})", _CALL
    if op in _RELATIONS or op == "chain":
        pairs = zip(term.value or [op], args[1:], strict=True)
        return typeset(args[0]) + "".join(f" {_RELATIONS[r]} {typeset(s)}" for r, s in pairs), _COMPARISON
    if op in GROWTH:
        return f"{typeset(args[0])} = {_HEADS[op]}{_fenced('(', typeset(args[1]))}", _COMPARISON
    if op in _CONSTANTS:
        return _CONSTANTS[op], _ATOM
    if op in _FENCES:
        return _fenced(op, _listed(args)), _ATOM
    head = _HEADS.get(op, rf"\mathrm{{{op}}}")
    if op in MOMENTS:
        # Many write E[X - Y]^2 for the mean of the square.
        return head + _fenced("[", _listed(args)), _CALL if op == "E" and args[0].op == "add" else _ATOM
    return (head + _fenced("(", _listed(args)), _CALL) if args else (head, _ATOM)


def _polynomial(root: Term) -> str:
    return typeset(parse_term(text(root).removeprefix("root(").rpartition(",")[0]))
