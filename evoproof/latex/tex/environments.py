r"""Environments. Each leaves one token such as `\begin{align}` at either end, and a paper's own are expanded.

After the token of a declared theorem comes `THEOREM` with three arguments: its heading, its counter, and the
kind of section in which that starts again.
"""

from __future__ import annotations

from evoproof.latex.tex.definitions import counted_parameters, keyed, macro, specified_parameters, texts
from evoproof.latex.tex.engine import Engine, Handler
from evoproof.latex.tex.macros import Macro
from evoproof.latex.tex.stream import Runaway
from evoproof.latex.tex.tokens import Token, commands, spelled

THEOREM = r"\theorem heading"
RESTATABLE = r"\restated by"  # in a theorem; its argument names the command that states it again


def starred(names: str) -> frozenset[str]:
    return frozenset(name + star for name in names.split() for star in ("", "*"))


ONE_NUMBER = starred("equation displaymath multline dmath")
DISPLAYS = ONE_NUMBER | starred("align alignat flalign xalignat gather eqnarray IEEEeqnarray empheq")
LISTS = starred("enumerate itemize description list inparaenum inparaitem compactitem compactenum asparaenum")
ALGORITHMS = starred("algorithm algorithmic algorithm2e procedure function algorithmbox pseudocode")
ASIDES = starred("figure table abstract wrapfigure wraptable sidewaystable sidewaysfigure")
_KEPT = DISPLAYS | LISTS | ALGORITHMS | ASIDES
_KEPT |= starred("document proof cases array matrix pmatrix bmatrix split aligned thebibliography restatable")


def _keep(engine: Engine, name: str, opening: Macro, closing: Macro) -> None:
    if name not in _KEPT:
        engine.meanings.define(rf"\begin{{{name}}}", opening, is_global=True)
        engine.meanings.define(rf"\end{{{name}}}", closing, is_global=True)


def _new_environment(engine: Engine, token: Token) -> None:
    stream = engine.stream
    stream.accept("*")
    name = engine.name_argument()
    if "Document" in token.text:
        parameters = specified_parameters(stream.argument())
    else:
        parameters = counted_parameters(stream)
    opening = texts(stream.argument())
    if token.text.endswith("Environ"):
        if r"\BODY" not in opening:
            _hide(engine, name)
            return
        place = opening.index(r"\BODY")
        opening, closing = opening[:place], opening[place + 1 :]
    else:
        closing = texts(stream.argument())
    _keep(engine, name, macro(engine, opening, parameters), macro(engine, closing))


def _hide(engine: Engine, name: str) -> None:
    engine.meanings.define(
        rf"\begin{{{name}}}", Macro((r"\hidden body", "{", name or " ", "}")), is_global=True
    )


def _hidden_body(engine: Engine, token: Token) -> None:
    closer = [r"\end", "{", *spelled(engine.stream.argument()), "}"]
    rest = engine.stream.rest
    for place in range(len(rest) - 1, -1, -1):
        if rest[place].text == r"\end":
            written = spelled(reversed(rest[max(0, place - len(closer)) : place + 1]))
            if written.startswith("".join(closer)):
                del rest[place + 1 :]
                return
    engine.stream.searched += len(rest)
    raise Runaway(f"{''.join(closer)} is missing")


def _if_defined(name: str) -> tuple[str, ...]:
    return (r"\ifdef", "{", name, "}", "{", " ", name, "}", "{", "}")


def _heading(name: str, heading: tuple[str, ...], counter: str) -> Macro:
    # A paper restates a theorem by making its number a reference.
    number = _if_defined(rf"\the{name}")
    within = _if_defined(rf"\within@{counter}")
    return Macro((THEOREM, "{", *heading, *number, "}", "{", counter or " ", "}", "{", *within, "}"))


def _declare(engine: Engine, name: str, heading: tuple[str, ...], counter: str, within: str) -> None:
    if within:
        engine.meanings.define(rf"\within@{counter}", Macro((within,)), is_global=True)
    _keep(engine, name, _heading(name, heading, counter), Macro())


def _new_theorem(engine: Engine, token: Token) -> None:
    stream = engine.stream
    is_numbered = not stream.accept("*")
    stream.option()
    name = engine.name_argument()
    counter = spelled(stream.option() or []) or name
    heading = texts(stream.argument())
    within = spelled(stream.option() or [])
    _declare(engine, name, heading, counter if is_numbered else "", within)


def _declare_theorem(engine: Engine, token: Token) -> None:
    options = keyed(engine.stream.option() or [])
    name = engine.name_argument()
    options |= keyed(engine.stream.option() or [])

    def value(*keys: str) -> list[Token]:
        return next((options[key] for key in keys if key in options), [])

    heading = texts(value("name", "title", "heading")) or (name or " ",)
    counter = spelled(value("sibling", "numberlike", "sharenumber")) or name
    within = spelled(value("numberwithin", "parent", "within"))
    _declare(engine, name, heading, counter, within)


def _code(engine: Engine, name: str) -> tuple[Macro, Macro] | None:
    opening = engine.meanings.of(rf"\begin{{{name}}}")
    closing = engine.meanings.of(rf"\end{{{name}}}")
    if not isinstance(opening, Macro) or not isinstance(closing, Macro):
        return (opening, Macro()) if isinstance(opening, Macro) else None
    if opening.is_packaged and (engine.is_machinery(opening) or engine.is_machinery(closing)):
        return None
    return opening, closing


def _marker(engine: Engine, token: Token) -> tuple[str, Token]:
    name = engine.name_argument()
    last = engine.stream.last
    if last and last.source is token.source and last.end > token.end:
        token = token._replace(end=last.end)
    return name, token


def begin(engine: Engine, token: Token, name: str) -> None:
    if name == "document":
        engine.in_body = True
    else:
        engine.meanings.enter_group()
    marker = token.saying(rf"\begin{{{name}}}")
    engine.output.append(marker)
    if name.rstrip("*") == "restatable":
        _begin_restatable(engine, marker)
    elif code := _code(engine, name):
        engine.expand(code[0], marker)


def _begin_restatable(engine: Engine, marker: Token) -> None:
    stream = engine.stream
    title = stream.option()
    kind, command = engine.name_argument(), spelled(stream.argument())
    stream.push([marker.saying(text) for text in (RESTATABLE, "{", command.lstrip("\\") or " ", "}")])
    if title:
        stream.push([marker.saying("["), *title, marker.saying("]")])
    code = _code(engine, kind)
    is_declared = code is not None and THEOREM in code[0].body
    engine.expand(code[0] if code and is_declared else _heading(kind, (kind or " ",), ""), marker)


def end(engine: Engine, token: Token, name: str) -> None:
    if name == "document":
        engine.stream.rest.clear()
        return
    engine.stream.push([token.saying(text) for text in (r"\close environment", "{", name or " ", "}")])
    if code := _code(engine, name):
        engine.expand(code[1], token.saying(rf"\end{{{name}}}"))


def _begin(engine: Engine, token: Token) -> None:
    name, token = _marker(engine, token)
    begin(engine, token, name)


def _end(engine: Engine, token: Token) -> None:
    name, token = _marker(engine, token)
    end(engine, token, name)


def _close(engine: Engine, token: Token) -> None:
    engine.meanings.leave_group()
    engine.output.append(token.saying(rf"\end{{{spelled(engine.stream.argument())}}}"))


def bare_environment(engine: Engine, token: Token) -> bool:
    r"""Obey `\proof`, `\endproof` and the like, if that is what `token` is."""
    name = token.text[1:].removeprefix("end")
    if not (name in DISPLAYS or name == "proof" or rf"\begin{{{name}}}" in engine.meanings.current):
        return False
    if token.text.startswith(r"\end"):
        end(engine, token, name)
    else:
        begin(engine, token, name)
    return True


_NEW_ENVIRONMENTS = commands(
    "newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment"
    " DeclareDocumentEnvironment NewEnviron RenewEnviron"
)
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_NEW_ENVIRONMENTS, _new_environment),
    **dict.fromkeys(commands("newtheorem spnewtheorem newmdtheoremenv newshadetheorem"), _new_theorem),
    r"\declaretheorem": _declare_theorem,
    r"\excludecomment": lambda engine, _: _hide(engine, engine.name_argument()),
    r"\hidden body": _hidden_body,
    r"\begin": _begin,
    r"\end": _end,
    r"\close environment": _close,
}
