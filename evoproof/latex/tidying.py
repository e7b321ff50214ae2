"""Take the layout out of a formula, and give each symbol one spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from evoproof.latex.spacing import THIN, WIDE, with_plain_spaces
from evoproof.latex.old_tex import MOST_TOKENS, PROBLEM, Node, Stream, Unreadable, nested, tokens, written
from evoproof.latex.typesetting import GREEK


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
    r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
    r"\ne": r"\neq ≠",
    "<": r"\lt",
    ">": r"\gt",
    ":=": r"\coloneqq \coloneq \triangleq \eqqcolon \defeq \eqdef \doteq ≔",
    "-": "− –",
    r"\cdot": r"\cdotp · ⋅",
    r"\times": "×",
    "*": r"\ast ∗",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm …",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "|": r"\vert",
    r"\|": r"\Vert ‖",
    "^": r"\sp",
    "_": r"\sb",
    ":": r"\colon",
    r"\land": r"\wedge",
    r"\lor": r"\vee",
    r"\lnot": r"\neg",
    r"\top": r"\intercal",
    r"\quad": r"\qquad \hfill",
    r"\\": r"\cr \newline",
    r"\implies": r"\Rightarrow \Longrightarrow ⇒",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔",
    r"\text": r"\mbox \hbox \textrm \textnormal \textup \textit \textsf \textsc \texttt \textbf \emph",
    r"\mathrm": r"\operatorname \mathsf \mathtt",
    r"\mathbf": r"\boldsymbol \bm \pmb \vec",
    r"\mathbb": r"\mathds \mathbbm \Bbb",
    r"\mathcal": r"\mathscr",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\bar": r"\overline",
    r"\infty": "∞",
    r"\in": "∈",
    r"\sum": "∑",
    r"\forall": "∀",
    r"\lambda": "λ",
    r"\epsilon": "ϵ",
    r"\varepsilon": "ε",
    r"\mu": "µ",
    r"\ell": "ℓ",
    " ": r"\! \/ \negthinspace \xspace",
    THIN: r"\, \thinspace",
    WIDE: r"\; \: \> ~ \enspace \enskip \medspace \thickspace",
}
_SYMBOLS = {
    unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}"): f"\\{name}"
    for name in GREEK - {"ell"}
    if not (letter := name.upper().replace("LAMBDA", "LAMDA")).startswith("VAR")
} | {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_PAIRS = {
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    (r"\not", "="): r"\ne",
    (":", "="): ":=",
    ("=", ":"): ":=",
}
_SILENT = commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere qed allowbreak displaybreak"
    " numberthis tiny scriptscriptstyle mathinner"
    " nobreak relax protect mathstrut strut ensuremath mathop mathbin mathrel mathord mathopen mathclose"
    " boxed smash lefteqn shoveleft shoveright mathclap small footnotesize normalsize scriptsize"
)
_END_MARKS = commands("square Box blacksquare")
_SILENT_WITH_ARGUMENT = commands("tag color textcolor vspace phantom hphantom vphantom footnote")
_WORDS = ([r"\text"], [r"\mathrm"])
_SIZE = re.compile(r"\\(left|right|middle|mleft|mright|[bB]igg?[lrm]?)")
_OLD_FONTS = {r"\rm": r"\mathrm", r"\sf": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal"}
_LAYOUTS = re.compile(
    r"(equation|displaymath|math|(fl)?align(ed)?|eqnarray|gather(ed)?|multline?d?|split|dmath)\*?"
)
_LAYOUTS_WITH_ARGUMENT = re.compile(r"(align(ed)?at|IEEEeqnarray)\*?")
_RESTRICTION = re.compile(r"^(for|if|when|provided|assuming)\b|[<>]|\\[lg]e\b")
_WEAKER_SENSE = re.compile(r"[dDLpP?!]|whp|\\cdot|.*\\to.*|(\\rm)?(in)?(law|dist|prob|weak|asym|approx).*")
_LENGTH = re.compile(r"-?[\d.]+ ?(pt|em|ex|mm|cm|in|mu)")


def tidied(flat: Sequence[str]) -> list[Node]:
    """The formula's nodes without sizes, spacing, labels and annotations."""
    if len(flat) > MOST_TOKENS:
        raise Unreadable(f"longer than {MOST_TOKENS:,} symbols; split the formula")
    stream = Stream([WIDE if token[1:].isspace() else _SYMBOLS.get(token, token) for token in flat])
    done: list[str] = []
    while stream.rest:
        token = stream.rest.pop()
        if token in _OLD_FONTS and done[-1:] == ["{"]:
            done[-1:] = [_OLD_FONTS[token], "{"]
            if stream.rest[-1:] == [" "]:
                stream.rest.pop()
        elif token == "." and stream.rest[-2:] == [".", "."]:
            del stream.rest[-2:]
            done.append(r"\dots")
        elif token in _END_MARKS and [seen for seen in done[-6:] if seen.strip()][-1:] in (["."], [r"\quad"]):
            continue
        elif (pair := (token, stream.rest[-1] if stream.rest else "")) in _PAIRS:
            stream.take()
            done.append(_PAIRS[pair])
        else:
            done += _in_place_of(token, stream)
    return nested(with_plain_spaces(done))


def _in_place_of(token: str, stream: Stream) -> list[str]:
    if token[0] != "\\":
        return [token]
    if token in _SILENT_WITH_ARGUMENT or token == r"\hspace" or token.endswith("label"):
        stream.accept("*")
        argument = stream.argument()
        if token == r"\tag" and _RESTRICTION.search(written(argument)):
            return [r"\quad", r"\text", "{", "(", *argument, ")", "}"]
        return [r"\quad"] * (token == r"\hspace")
    if token in _SILENT:
        return []
    if size := _SIZE.fullmatch(token):
        return _sized(size[1], stream.take())
    if token in (r"\intertext", r"\shortintertext"):
        stream.argument()
        return [r"\\"]
    if token in (r"\overset", r"\stackrel", r"\underset"):
        stream.push(_annotated(stream.argument(), stream.argument()))
    elif token in (r"\underbrace", r"\overbrace"):
        marked = stream.argument()
        if stream.accept("_" if token == r"\underbrace" else "^") and stream.argument() in _WORDS:
            stream.argument()
        stream.push(["{", *marked, "}"])
    elif token in (r"\begin", r"\end"):
        return _environment(token, stream)
    else:
        if token in (r"\\", r"\mathrm"):
            stream.accept("*")
        if token == r"\\" and (option := stream.option()) and not _LENGTH.fullmatch("".join(option)):
            stream.push(["[", *option, "]"])
        return [token]
    return []


def _sized(size: str, fence: str) -> list[str]:
    side = "l" if size.endswith(("left", "l")) else "r" if size.endswith(("right", "r")) else ""
    if side and fence in ("|", r"\|"):
        return [f"\\{side}{'vert' if fence == '|' else 'Vert'}"]
    if size.endswith(("middle", "m")) and fence == "|":
        return [r"\mid"]
    return [] if fence in (".", "") else [{"<": r"\langle", ">": r"\rangle"}.get(fence, fence)]


def _annotated(note: list[str], symbol: list[str]) -> list[str]:
    """A relation without the label above it, unless the label changes what it says."""
    words = re.sub(r"\\(text|math[a-z]+|tiny|small|script[a-z]+)|[{} .$]", "", written(note))
    if words.lower() in ("def", r"\rmdef", r"\delta", r"\triangle"):
        return [":="]
    is_relation = written(symbol).strip("{}") in ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\implies", r"\iff")
    if not is_relation or _WEAKER_SENSE.fullmatch(words):
        problem = f"{PROBLEM}{written(symbol)} under {written(note)} has no meaning in a claim"
        return [problem, *symbol, problem]
    return symbol


def _environment(token: str, stream: Stream) -> list[str]:
    name = "".join(stream.argument())
    if _LAYOUTS_WITH_ARGUMENT.fullmatch(name):
        if token == r"\begin":
            stream.argument()
    elif not _LAYOUTS.fullmatch(name):
        while token == r"\begin" and stream.rest:
            if stream.take() == r"\end" and "".join(stream.argument()) == name:
                break
        return [f"{PROBLEM}the {name} environment has no meaning in a claim; state each case or entry alone"]
    elif token == r"\begin" and stream.rest[-3:] in (["]", place, "["] for place in "tbc"):
        stream.option()
    return []


def formula_nodes(source: str) -> list[Node]:
    """One formula as a user types it, with or without the marks of maths mode."""
    if re.search(r"(?<!\\)%", source) and "\n" not in source.strip():
        raise Unreadable("% starts a comment, which would hide the rest; remove it, or write a fraction")
    inner = re.fullmatch(r"\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\)|(.*)", source.strip(), re.DOTALL)
    assert inner and inner.lastindex
    return tidied(tokens(inner[inner.lastindex]))
