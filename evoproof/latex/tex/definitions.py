r"""The commands that define: `\def`, `\let`, `\newcommand` and their many relatives."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.latex.tex.engine import Engine, Handler
from evoproof.latex.tex.macros import (
    Delimited,
    Flag,
    Macro,
    Mandatory,
    Meaning,
    Optional,
    Parameter,
    Primitive,
    Script,
)
from evoproof.latex.tex.stream import Runaway, Stream, split, unbraced
from evoproof.latex.tex.text import REFERENCES
from evoproof.latex.tex.tokens import COMMENT, Token, commands, is_blank, spelled

# Papers and classes redefine these for the sake of appearance only.
KEPT = commands(
    "left right middle begin end label ref pageref cref Cref autoref cite input include item caption footnote"
    " part chapter section subsection subsubsection paragraph subparagraph appendix title maketitle author"
    " par \\ [ ] ( ) { } , ; ! quad qquad frac sqrt sum prod int text tag qed qedhere proof endproof"
    " newtheorem newcommand renewcommand def let relax else fi usepackage overline underbrace overbrace"
    " bibliography tableofcontents and thanks mathcal mathbb mathbf mathrm widebar widecheck"
)
_OWN_WAY_ONLY = commands("eqref citep citet emph textbf textit bf it rm cal sf tt sc em qedsymbol QED")


def texts(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if token.text[0] != COMMENT)


def define(engine: Engine, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
    is_global, engine.next_is_global = is_global or engine.next_is_global, False
    if name in KEPT or not name.startswith("\\"):
        return
    if engine.in_package and _is_built_in(engine, name):
        return
    engine.meanings.define(name, meaning, is_global=is_global)


def _is_built_in(engine: Engine, name: str) -> bool:
    """Whether a class's version of `name` would only be a more intricate one."""
    return name in _OWN_WAY_ONLY or name in engine.handlers or name in engine.built_in


def macro(
    engine: Engine, body: Sequence[str], parameters: Sequence[Parameter] = (), prefix: Sequence[str] = ()
) -> Macro:
    return Macro(tuple(body), tuple(parameters), tuple(prefix), is_packaged=engine.in_package)


def _name(engine: Engine) -> str:
    engine.stream.accept("*")
    tokens = engine.stream.argument()
    if len(tokens) > 2 and tokens[0].text == r"\csname":
        return "\\" + spelled(engine.expanded(tokens[1:-1]))
    return spelled(tokens)


def counted_parameters(stream: Stream) -> list[Parameter]:
    """Read the `[2][default]` of a definition."""
    digit = spelled(stream.option() or [])
    default = stream.option()
    parameters: list[Parameter] = [Mandatory()] * (int(digit) if digit in [*"123456789"] else 0)
    if parameters and default is not None:
        parameters[0] = Optional(texts(unbraced(default)), nests=False)
    return parameters


def specified_parameters(specification: Sequence[Token]) -> list[Parameter]:
    """Those of an xparse specification such as `s O{x} m`."""
    stream = Stream(specification)
    parameters: list[Parameter] = []
    while token := stream.take():
        kind = token.text
        if kind in "mv":
            parameters.append(Mandatory())
        elif kind in "st":
            parameters.append(Flag("*" if kind == "s" else spelled(stream.argument())))
        elif kind in "oOgGdDrR":
            parameters.append(_optional(kind, stream))
        elif kind in "eE":
            parameters += [Script(mark.text) for mark in stream.argument() if not is_blank(mark)]
            if kind == "E":
                stream.argument()
        elif kind == "u":
            parameters.append(Delimited(texts(stream.argument()) or (" ",)))
        elif kind in ">=":
            stream.argument()
    return parameters


def _optional(kind: str, stream: Stream) -> Optional:
    opener, closer = "{}" if kind in "gG" else "[]"
    if kind in "dDrR":
        opener, closer = spelled(stream.argument()), spelled(stream.argument())
    default = texts(stream.argument()) if kind.isupper() else Optional().default
    return Optional(default, opener, closer)


def _new_command(engine: Engine, token: Token) -> None:
    name = _name(engine)
    if "Document" in token.text:
        parameters = specified_parameters(engine.stream.argument())
    else:
        parameters = counted_parameters(engine.stream)
    body = texts(engine.stream.argument())
    if not (token.text.lower().startswith(r"\provide") and name in engine.meanings.current):
        define(engine, name, macro(engine, body, parameters))


def _def(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name = "\\" + engine.name_argument() if "cs" in token.text else spelled(stream.argument())
    pattern = stream.until("{")
    body = stream.until("}")
    if token.text.endswith(("edef", "xdef")):
        body = engine.expanded(body)
    stretches: list[list[str]] = [[]]
    for part in pattern:
        if part.text[0] == "#":
            stretches.append([])
        elif not is_blank(part):
            stretches[-1].append(part.text)
    prefix, *closers = stretches
    parameters: list[Parameter] = [Delimited(tuple(each)) if each else Mandatory() for each in closers]
    meaning = macro(engine, texts(body), parameters, prefix)
    define(engine, name, meaning, is_global=token.text.endswith(("gdef", "xdef")))


def _let(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name = spelled(stream.argument())
    stream.accept("=")
    other = spelled(stream.argument()) if token.text != r"\let" else _single(stream)
    if other in (r"\relax", r"\undefined", r"\@undefined"):
        define(engine, name, Primitive(name))
    elif other.startswith("\\"):
        define(engine, name, engine.meanings.of(other))
    elif other not in ("", "{", "}"):
        define(engine, name, macro(engine, [other]))


def _single(stream: Stream) -> str:
    token = stream.take()
    return token.text if token else ""


def _operator(engine: Engine, token: Token) -> None:
    name = _name(engine)
    define(engine, name, macro(engine, (r"\operatorname", "{", *texts(engine.stream.argument()), "}")))


def _paired_delimiter(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name = _name(engine)
    has_body, has_wings = "DelimiterX" in token.text, token.text.endswith("PP")
    parameters = counted_parameters(stream) if has_body else [Mandatory()]
    before = texts(stream.argument()) if has_wings else ()
    left, right = texts(stream.argument()), texts(stream.argument())
    after = texts(stream.argument()) if has_wings else ()
    inside = texts(stream.argument()) if has_body else ("#1",)
    body = (*before, r"\left", *(left or "."), *inside, r"\right", *(right or "."), *after)
    # The star and the size come first, and move the other arguments on by two.
    moved = [
        f"#{int(text[1]) + 2}" if len(text) == 2 and text[0] == "#" and text < "#8" else text for text in body
    ]
    define(engine, name, macro(engine, moved, [Flag("*"), Optional(), *parameters]))


def _new_switch(engine: Engine, token: Token) -> None:
    name = spelled(engine.stream.argument())
    define(engine, name, Primitive(r"\iffalse"), is_global=True)
    for value in ("true", "false"):
        setter = Macro((r"\let", name, rf"\if{value}"))
        define(engine, f"\\{name[3:]}{value}", setter, is_global=True)


def keyed(tokens: Sequence[Token]) -> dict[str, list[Token]]:
    """The values of a list such as `name={x}, sort=a`."""
    values = {}
    for entry in split(tokens, ","):
        signs = [place for place, token in enumerate(entry) if token.text == "="]
        if signs:
            value = entry[signs[0] + 1 :]
            while value and is_blank(value[0]):
                value = value[1:]
            values[spelled(entry[: signs[0]])] = value
    return values


def _glossary_entry(engine: Engine, token: Token) -> None:
    key = engine.name_argument()
    values = keyed(engine.stream.argument())
    printed = values.get("text", values.get("name", []))
    define(engine, rf"\gls@{key}", Macro(texts(printed)), is_global=True)


def _global(engine: Engine, token: Token) -> None:
    engine.next_is_global = engine.stream.peek() in (r"\def", r"\edef", r"\let", r"\long", r"\expandafter")


def _command_name(engine: Engine, token: Token) -> None:
    name = spelled(engine.expanded(engine.stream.until(r"\endcsname")))
    engine.stream.push([token.saying("\\" + (name or "relax"))])


def _expand_after(engine: Engine, token: Token) -> None:
    stream = engine.stream
    held = stream.take()
    second = stream.take()
    if second and not (_is_expandable(engine, second.text) and engine.obey(second)):
        stream.push([second])
    stream.push([held] if held else [])


def _is_expandable(engine: Engine, name: str) -> bool:
    is_primitive = name.startswith(r"\if") or name in (r"\csname", r"\expandafter", r"\else", r"\fi")
    return is_primitive or isinstance(engine.meanings.of(name), Macro)


def _no_expand(engine: Engine, token: Token) -> None:
    engine.output += engine.stream.argument()


def _for_each(engine: Engine, token: Token) -> None:
    r"""`\foreach \x in {A,...,Z} {body}`, with which papers define whole alphabets."""
    stream = engine.stream
    name = spelled(stream.until("in"))
    values = [spelled(value) for value in split(stream.argument(), ",")]
    body = stream.argument()
    if len(values) == 3 and values[1] == "..." and len(values[0]) == len(values[2]) == 1:
        values = [chr(code) for code in range(ord(values[0]), ord(values[2]) + 1)][:52]
    engine.charge(len(values) * len(body), token)
    for value in reversed([value for value in values if value]):
        stream.push([part.saying(value) if part.text == name else part for part in body])


def _keep_arguments_whole(engine: Engine, token: Token) -> None:
    r"""Brace a macro that is itself an argument, as in `\frac\top\bottom`, before it falls into tokens."""
    stream = engine.stream
    engine.output.append(token)
    taken: list[Token] = []
    for _ in range(2 if token.text in _WITH_TWO else 1):
        meaning = engine.meanings.of(stream.peek())
        is_macro = isinstance(meaning, Macro) and not meaning.parameters
        if not is_macro and not (stream.peek() == "{" and token.text in _WITH_TWO):
            break
        try:
            argument = stream.argument()
        except Runaway:
            break
        last = stream.last or token
        taken += [(argument[0] if argument else last).saying("{"), *argument, last.saying("}")]
    stream.push(taken)


def kind_of_reference(engine: Engine, token: Token) -> bool:
    r"""Read `\lemref{x}` and `\eqlabel{x}`, which packages make by the dozen, as `\ref` and `\label`."""
    if engine.stream.peek() not in ("{", "*") or token.text in REFERENCES or token.text.endswith("pageref"):
        return False
    for plain in ("ref", "label"):
        if token.text.endswith(plain):
            engine.output.append(token.saying("\\" + plain))
            return True
    return False


_WITH_TWO = commands("frac dfrac tfrac nicefrac binom overset underset stackrel")
_WITH_ONE = commands(
    "sqrt hat widehat tilde widetilde bar overline vec dot mathbf boldsymbol bm mathrm mathcal mathbb text"
)
_NEW_COMMANDS = commands(
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"
    " NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand"
    " NewExpandableDocumentCommand"
)
_DEFS = commands("def gdef edef xdef csdef csgdef csedef csxdef")
_LETS = commands("let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy")
_DELIMITERS = commands("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP")
DEFINERS = _NEW_COMMANDS | _DEFS | _LETS | _DELIMITERS | {r"\DeclareMathOperator"}

HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_NEW_COMMANDS, _new_command),
    **dict.fromkeys(_DEFS, _def),
    **dict.fromkeys(_LETS, _let),
    **dict.fromkeys(_DELIMITERS, _paired_delimiter),
    **dict.fromkeys(commands("begingroup bgroup"), lambda engine, _: engine.meanings.enter_group()),
    **dict.fromkeys(commands("endgroup egroup"), lambda engine, _: engine.meanings.leave_group()),
    **dict.fromkeys(commands("noexpand unexpanded string"), _no_expand),
    **dict.fromkeys(_WITH_ONE | _WITH_TWO, _keep_arguments_whole),
    r"\DeclareMathOperator": _operator,
    r"\newif": _new_switch,
    r"\newglossaryentry": _glossary_entry,
    r"\global": _global,
    r"\csname": _command_name,
    r"\expandafter": _expand_after,
    r"\foreach": _for_each,
}
