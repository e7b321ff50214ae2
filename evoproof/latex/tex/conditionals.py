"""Conditionals. One that cannot be decided is taken as false, and what the other branch held is noted."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from evoproof.latex.tex.definitions import DEFINERS
from evoproof.latex.tex.engine import Engine, Handler
from evoproof.latex.tex.macros import NO_VALUE, TRUE, Macro, Primitive
from evoproof.latex.tex.stream import Runaway, Stream
from evoproof.latex.tex.tokens import Token, commands, is_blank, spelled

_ALWAYS = {
    **dict.fromkeys(commands("iftrue ifmmode ifpdf ifpdftex ifPDFTeX"), True),
    **dict.fromkeys(commands("iffalse ifxetex ifluatex ifXeTeX ifLuaTeX ifvmode"), False),
}
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_NUMBERS = re.compile(r"(-?\d{1,9})([<=>])(-?\d{1,9})")


def is_conditional(engine: Engine, name: str, following: str) -> bool:
    r"""Whether `name` is closed by a `\fi`. Those of packages that take their branches in braces are not."""
    meaning = engine.meanings.current.get(name)
    if isinstance(meaning, Primitive):
        name = meaning.name
    elif meaning:
        return False
    if not name.startswith(r"\if") or name == r"\iff":
        return False
    return name in _ALWAYS or name in _TESTS or (name not in HANDLERS and following != "{")


def _skip(engine: Engine, *, stops_at_else: bool) -> list[Token]:
    r"""Take the tokens up to and including the `\fi`, or the `\else`, of the present conditional."""
    rest = engine.stream.rest
    depth = 0
    for place in range(len(rest) - 1, -1, -1):
        text = rest[place].text
        if text[0] != "\\":
            continue
        if depth == 0 and (text == r"\fi" or (stops_at_else and text == r"\else")):
            skipped = rest[place:][::-1]
            del rest[place:]
            return skipped
        is_named = place + 1 < len(rest) and rest[place + 1].text in (r"\newif", r"\let")
        if text == r"\fi":
            depth -= 1
        elif not is_named and is_conditional(engine, text, rest[place - 1].text):
            depth += 1
    engine.stream.searched += len(rest)
    raise Runaway(r"a \fi is missing")


def branch(engine: Engine, token: Token, is_true: bool | None) -> None:
    if is_true:
        engine.open_conditionals += 1
        return
    skipped = _skip(engine, stops_at_else=True)
    if skipped[-1].text == r"\else":
        engine.open_conditionals += 1
    is_switch = is_true is False and not token.span.text.startswith(r"\iffalse")
    if is_switch and skipped[-1].text == r"\fi" and _is_an_appendix(engine, token, skipped):
        engine.stream.push(skipped[:-1])
    elif is_true is None:
        _doubt(engine, token, skipped)


def _doubt(engine: Engine, token: Token, skipped: Sequence[Token]) -> None:
    if engine.in_package:
        return
    printed = [part.text for part in skipped if part.text not in (" ", "{", "*")]
    for text, following in pairwise(printed):
        if text in DEFINERS:
            engine.doubtful.add(following)
    if not {"$", r"\[", r"\input"}.isdisjoint(printed):
        engine.notice(token, f"{token.text} cannot be decided, so its first branch was not read")


def _primitive_conditional(engine: Engine, token: Token) -> None:
    test = _TESTS.get(token.text)
    branch(engine, token, test(engine) if test else _ALWAYS.get(token.text))


def _unless(engine: Engine, token: Token) -> None:
    following = engine.stream.take()
    meaning = engine.meanings.of(following.text if following else "")
    name = meaning.name if isinstance(meaning, Primitive) else ""
    verdict = _TESTS[name](engine) if name in _TESTS else _ALWAYS.get(name)
    branch(engine, token, None if verdict is None else not verdict)


def _else(engine: Engine, token: Token) -> None:
    if engine.open_conditionals:
        engine.open_conditionals -= 1
        _skip(engine, stops_at_else=False)


def _fi(engine: Engine, token: Token) -> None:
    engine.open_conditionals = max(0, engine.open_conditionals - 1)


def _is_defined(engine: Engine, name: str) -> bool:
    return engine.meanings.of(name) != Primitive(name) or name in engine.handlers


def _same_meaning(engine: Engine) -> bool:
    tokens = [engine.stream.take(), engine.stream.take()]
    names = [token.text if token else "" for token in tokens]
    if any("undefined" in name.lower() for name in names):
        return not any(_is_defined(engine, name) for name in names)
    if tokens[0] and names[1] == r"\relax" and not tokens[0].span.text.startswith(names[0]):
        return not _is_defined(engine, names[0])  # a name that \csname made
    return engine.meanings.of(names[0]) == engine.meanings.of(names[1])


def _next_expanded(engine: Engine) -> Token | None:
    while token := engine.stream.take():
        if not (isinstance(engine.meanings.of(token.text), Macro) and engine.obey(token)):
            return token
    return None


def _same_character(engine: Engine) -> bool:
    first, second = _next_expanded(engine), _next_expanded(engine)
    return bool(first and second and first.text == second.text)


def _number(engine: Engine) -> str:
    digits = ""
    while token := _next_expanded(engine):
        if token.text not in "-0123456789":
            engine.stream.push([token])
            break
        digits += token.text
        if engine.stream.rest and is_blank(engine.stream.rest[-1]):
            break
    return digits


def _compared(text: str) -> bool | None:
    found = _NUMBERS.fullmatch(text)
    return bool(_COMPARISONS[found[2]](int(found[1]), int(found[3]))) if found else None


def _numbers_compare(engine: Engine) -> bool | None:
    left = _number(engine)
    if not left or engine.stream.peek() not in _COMPARISONS:
        return None
    return _compared(left + spelled(engine.stream.argument()) + _number(engine))


_TESTS: dict[str, Callable[[Engine], bool | None]] = {
    r"\ifx": _same_meaning,
    r"\if": _same_character,
    r"\ifnum": _numbers_compare,
    r"\ifdefined": lambda engine: _is_defined(engine, spelled(engine.stream.argument())),
    r"\ifcsname": lambda engine: _is_defined(
        engine, "\\" + spelled(engine.expanded(engine.stream.until(r"\endcsname")))
    ),
}


def _is_on(engine: Engine, switch: str) -> bool | None:
    meaning = engine.meanings.of(rf"\if{switch}")
    return _ALWAYS.get(meaning.name) if isinstance(meaning, Primitive) else None


def _holds(engine: Engine, tokens: Sequence[Token]) -> bool | None:
    """A test of the ifthen package, if it is a single one."""
    stream = Stream(tokens)
    is_negated = stream.accept(r"\not") or stream.accept(r"\NOT")
    verdict: bool | None
    if stream.accept(r"\equal"):
        verdict = spelled(engine.expanded(stream.argument())) == spelled(engine.expanded(stream.argument()))
    elif stream.accept(r"\isempty"):
        verdict = not spelled(stream.argument())
    elif stream.accept(r"\boolean"):
        verdict = _is_on(engine, spelled(stream.argument()))
    elif stream.accept(r"\isundefined"):
        verdict = not _is_defined(engine, spelled(stream.argument()))
    else:
        return _compared(spelled(engine.expanded(tokens)).replace(" ", ""))
    if verdict is None or stream.peek():
        return None
    return verdict != is_negated


def _if_then_else(engine: Engine, token: Token) -> None:
    verdict = _holds(engine, engine.stream.argument())
    first, second = engine.stream.argument(), engine.stream.argument()
    if verdict is None:
        _doubt(engine, token, first)
    taken, skipped = (first, second) if verdict else (second, first)
    if not spelled(taken) and _is_an_appendix(engine, token, skipped):
        taken = skipped
    engine.stream.push(taken)


def _is_an_appendix(engine: Engine, token: Token, skipped: Sequence[Token]) -> bool:
    """The short version of a paper switches off the appendix, which is where its proofs are."""
    if not engine.in_body or not any(part.text == r"\appendix" for part in skipped):
        return False
    engine.notice(token, "a switch leaves the appendix out of this version; it was read all the same")
    return True


def _next_is(engine: Engine, token: Token) -> None:
    wanted = engine.stream.take()
    first, second = engine.stream.argument(), engine.stream.argument()
    text = "{" if wanted is None or wanted.text == r"\bgroup" else wanted.text
    engine.stream.push(first if engine.stream.peek() == text else second)


def _starred(engine: Engine, token: Token) -> None:
    first, second = engine.stream.argument(), engine.stream.argument()
    engine.stream.push(first if engine.stream.accept("*") else second)


def _written(engine: Engine) -> str:
    return spelled(engine.stream.argument())


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys([*_ALWAYS, *_TESTS], _primitive_conditional),
    r"\unless": _unless,
    r"\else": _else,
    r"\fi": _fi,
    r"\ifthenelse": _if_then_else,
    r"\@ifnextchar": _next_is,
    r"\@ifstar": _starred,
    r"\IfBooleanTF": lambda engine, _: engine.choose(_written(engine) == TRUE),
    r"\IfNoValueTF": lambda engine, _: engine.choose(_written(engine) == NO_VALUE),
    r"\ifblank": lambda engine, _: engine.choose(not _written(engine)),
    r"\ifdefempty": lambda engine, _: engine.choose(not engine.name_argument()),
    r"\ifstrequal": lambda engine, _: engine.choose(_written(engine) == _written(engine)),
    r"\IfStrEq": lambda engine, _: engine.choose(engine.name_argument() == engine.name_argument()),
    r"\ifdef": lambda engine, _: engine.choose(_is_defined(engine, _written(engine))),
    r"\ifcsdef": lambda engine, _: engine.choose(_is_defined(engine, "\\" + engine.name_argument())),
    r"\@ifpackageloaded": lambda engine, _: engine.choose(_written(engine) in engine.packages),
}


def unknown_conditional(engine: Engine, token: Token) -> bool:
    r"""Obey an `\if...` that nothing defines, if that is what `token` is."""
    if not is_conditional(engine, token.text, engine.stream.peek()):
        return False
    branch(engine, token, None)
    return True
