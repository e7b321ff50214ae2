"""Operators with a standard meaning: logarithms, expectations, gradients and their like."""

from __future__ import annotations

import re
from dataclasses import replace

from evoproof.latex.expressions.habits import DIFFERENTIALS, bracket_of, is_dots, is_mark, peeled, use_of
from evoproof.latex.expressions.model import (
    HOLE,
    NOTHING,
    Expr,
    Head,
    Unreadable,
    derivative,
    function,
    joined,
    number,
    parts_of,
    replaced,
    unknown,
)
from evoproof.latex.expressions.names import prefixed, raised, read_name, script_parts, sealed, with_scripts
from evoproof.latex.expressions.ranges import index_nodes, mentions
from evoproof.latex.expressions.state import Factors, Reading
from evoproof.latex.expressions.writing import filled, written
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    Accent,
    BigOperator,
    Bracket,
    Chain,
    Factorial,
    Fraction,
    Listing,
    Node,
    Number,
    Phrase,
    Product,
    Scripts,
    Sum,
    Symbol,
    walk,
)

_FUNCTIONS = {
    name: name for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det", "min", "max")
}
_FUNCTIONS |= {"logdet": "logdet", "ln": "log", "log": "bare log", "arctan": "atan"}
_FUNCTIONS |= dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace")
_QUOTIENTS = {"cot": ("cos", "sin"), "sec": ("", "cos"), "csc": ("", "sin"), "coth": ("cosh", "sinh")}
_FUNCTIONS |= {name: name for name in _QUOTIENTS}
_ANGULAR = {"sin", "cos", "tan", "sinh", "cosh", "tanh", *_QUOTIENTS}
_OTHERS = {"lg", "arcsin", "arccos", "sgn", "sign", "Re", "Im", "rank", "dim"}
_OTHERS |= {
    "diag",
    "deg",
    "diam",
    "supp",
    "dom",
    "ker",
    "vol",
    "span",
    "gcd",
    "lcm",
    "erf",
    "sup",
    "inf",
}
_MOMENTS = {"E": "E", "P": "Pr", "Pr": "Pr", "Prob": "Pr", "Var": "Var", "var": "Var", "V": "Var"}
_MOMENTS |= {"Cov": "Cov", "cov": "Cov"}
_EVENT = re.compile(r"(?:\\(?:bar|overline)\{)?(?:[ABE]|\\mathcal\{[ABEG]\})\}?(?:_\S+?)?(?:\^\{?c\}?)?")
_RATES = {"O": "O", "o": "o", r"\Omega": "Omega", r"\varOmega": "Omega", r"\Theta": "Theta"}
_RATES[r"\varTheta"] = "Theta"


def _opening(rest: Factors) -> Bracket | None:
    """The bracket of any usual kind that comes next."""
    if not rest:
        return None
    core = peeled(rest[0]).base
    return core if isinstance(core, Bracket) and core.left == r"\{" else bracket_of(rest[0])


def is_statement(node: Node) -> bool:
    if isinstance(node, Bracket):
        return node.left in ("(", "[", r"\{") and is_statement(node.body)
    if isinstance(node, Listing):
        return is_statement(node.items[0])
    return isinstance(node, Chain | Phrase)


def _word(node: Node) -> str:
    core = peeled(node).base
    if isinstance(core, Symbol) and (core.font == "rm" or core.name in (r"\Re", r"\Im")):
        return core.name.lstrip("\\")
    return ""


def _moment_name(reading: Reading, node: Node, rest: Factors) -> str | None:
    core = peeled(node).base
    if isinstance(core, Symbol) and core.name.startswith("\\") and core.name[1:] in _MOMENTS:
        core = Symbol(core.name[1:], "bb")  # a macro whose definition is missing
    if not isinstance(core, Symbol) or core.name not in _MOMENTS or not rest:
        return None
    opening = _opening(rest)
    if len(core.name) > 1 or core.font == "bb":
        return _MOMENTS[core.name] if opening or core.name in ("E", "Var") else None
    if core.name == "P":
        is_special = core.font in ("rm", "sf") or (node == Symbol("P") and "plain P" in reading.habits.words)
        return "Pr" if opening and (is_special or is_statement(opening.body)) else None
    if core.name == "E" and core.font in ("bf", "rm", "sf"):
        return "E"
    if core != Symbol("E") or opening is None:
        return None
    is_usual = "plain E" in reading.habits.whole.words and not isinstance(opening.body, Listing)
    return "E" if opening.left != "(" or (is_usual and node == core) else None


def _draws_a_name(script: Node | None, operand: Node) -> bool:
    r"""Whether the script is `x \sim D` for an x of the operand, which is then no function of one value."""
    draws = [part for part in walk(script) if isinstance(part, Chain)] if script else []
    return any(draw.relations[0].sign == r"\sim" and mentions(operand, index_nodes(draw)) for draw in draws)


def _as_an_extremum(word: str, operand: Node) -> BigOperator | None:
    r"""`\sup_{x \in S} f(x)` for `\sup \{f(x) : x \in S\}`, if it is clear that x alone runs."""
    match operand:
        case Bracket(r"\{", Listing(":" | "|", (body, limit))) if word in ("sup", "inf", "max", "min"):
            pass
        case _:
            return None
    clauses = limit.items if isinstance(limit, Listing) and limit.separator == "," else (limit,)
    names = index_nodes(limit)
    is_range = all(isinstance(clause, Chain) for clause in clauses) and not isinstance(body, Chain | Listing)
    return (
        BigOperator(word, limit, None, body)
        if is_range and len(names) == 1 and mentions(body, names)
        else None
    )


def read_operator(reading: Reading, node: Node, rest: Factors) -> Expr | None:
    """None if `node` is no standard operator."""
    scripts, word = peeled(node), _word(node)
    if isinstance(node, Fraction):
        return _derivative(reading, node, rest)
    if isinstance(scripts.base, Accent) and scripts.base.base == Symbol(r"\nabla") and rest:
        return _gradient(reading, scripts, rest)
    if not isinstance(scripts.base, Symbol):
        return None
    use = use_of(node)
    if use and reading.habits.chosen.get(use) in ("call", "product"):
        return None
    if rest and node == scripts.base and (extremum := _as_an_extremum(word, rest[0])) and not reading.alone:
        rest.popleft()
        return reading.expr(extremum)
    if rest and (word in _FUNCTIONS or word in _OTHERS):
        return _function(reading, scripts, word, rest)
    if moment := _moment_name(reading, node, rest):
        return _moment(reading, scripts, moment, rest)
    if rest and _draws_a_name(scripts.sub, rest[0]):
        raise Unreadable(f"{latex(node)} binds a name, and is not known as a mean or a probability")
    if scripts.base.name in (r"\nabla", r"\partial") and rest:
        return _gradient(reading, scripts, rest)
    return _indicator(reading, scripts, rest) or _special(reading, scripts, rest)


def _is_simple(reading: Reading, rest: Factors) -> bool:
    """Whether the next factor may still belong to a function's argument without brackets."""
    node = rest[0].base if isinstance(rest[0], Factorial) else rest[0]
    core = peeled(node).base
    if isinstance(core, Symbol) and (core.font in ("rm", "bb") or core in DIFFERENTIALS[1:]):
        return False
    use = use_of(node)
    if use and len(rest) > 1 and bracket_of(rest[1]) and reading.habits.is_function(use):
        return False
    if isinstance(core, BigOperator):
        return core.name == "prod"
    return isinstance(core, Symbol | Number) and not is_dots(core)


def _function(reading: Reading, node: Scripts, word: str, rest: Factors) -> Expr:
    name, opening, closing = _FUNCTIONS.get(word), _opening(rest), None
    if word == "tan" and node.sup == Sum(("-",), (Number("1"),)):
        name, node = "atan", replace(node, sup=None)
    is_wrapped = name in ("log", "bare log") and rest and isinstance(rest[0], Factorial)
    if opening and not is_wrapped:
        closing = rest.popleft()
        is_set = opening.left == r"\{" and isinstance(opening.body, Listing) and opening.body.separator != ","
        text, args = (HOLE, [reading.expr(opening)]) if is_set else reading.listed(opening.body)
        if name in ("log", "bare log") and peeled(closing).sup is not None:
            reading.doubt(rf"\{word}{latex(closing)}", "the power on the logarithm", "within the bracket")
    else:
        factors = [reading.factor(rest)]
        while rest and _is_simple(reading, rest) and factors[0].head is not Head.FUNCTION:
            factors.append(reading.factor(rest))
        text, args = HOLE, [joined(Head.TIMES, factors)]
        is_multiple = name in _ANGULAR and all(
            part.head in (Head.NUMBER, Head.CONSTANT) for part in factors[:-1]
        )
        if (factors[1:] and not is_multiple) or is_wrapped or (rest and bracket_of(rest[0])):
            shown = written(args[0])
            reading.doubt(rf"\{word} {shown} ...", rf"\{word}({shown})", "brackets round a smaller argument")
    is_inverse = isinstance(node.sup, Sum | Bracket) or is_mark(node.sup)
    is_listed = (
        bool(args)
        and set(text) <= {HOLE, ",", " "}
        and not any(is_dots(part) for part in walk(closing or node))
    )
    if name == "bare log" and node.sub is not None and len(args) == 1 and not is_inverse:
        value = function("logarithm", reading.expr(node.sub), args[0])
    elif (
        name
        and is_listed
        and node.sub is None
        and not is_inverse
        and (len(args) > 1) == (name in ("min", "max"))
    ):
        value = _applied(name, args)
    else:
        head, parts = _scripts_text(reading, node if is_inverse else replace(node, sup=None))
        value = unknown(f"{head}({text})", *parts, *args)
    if not is_inverse:
        value = raised(reading, value, node.sup)
    return with_scripts(reading, value, closing) if closing else value


def _applied(name: str, args: list[Expr]) -> Expr:
    if name == "logdet":
        return function("bare log", function("det", *args))
    if name not in _QUOTIENTS:
        return function(name, *args)
    return Expr(Head.DIVIDE, tuple(function(part, *args) if part else number(1) for part in _QUOTIENTS[name]))


def _scripts_text(reading: Reading, node: Scripts) -> tuple[str, list[Expr]]:
    text, parts = latex(node.base), []
    for mark, script in (("_", node.sub), ("^", node.sup)):
        if script is not None:
            template, indices = script_parts(reading, script)
            text += f"{mark}{{{template}}}"
            parts += indices
    return text, parts


def _operand_factors(rest: Factors) -> list[Node]:
    """All up to the next expectation."""
    factors = [rest.popleft()]
    while rest and peeled(rest[0]).base not in (Symbol("E", "bb"), Symbol("E", "bf"), Symbol("P", "bb")):
        factors.append(rest.popleft())
    return factors


def _moment(reading: Reading, node: Scripts, name: str, rest: Factors) -> Expr:
    opening, closing = _opening(rest), None
    body: Node
    if opening and (name != "E" or not _reaches_past(reading, opening, rest)):
        body, closing = opening.body, rest.popleft()
    else:
        factors = _operand_factors(rest)
        body = Product(tuple(factors)) if factors[1:] else factors[0]
        if factors[1:] and not opening and not (len(factors) == 2 and bracket_of(factors[1])):
            reading.doubt(f"{latex(node)} {latex(body)}", "brackets round all of it", "round a part")
    condition = None
    if isinstance(body, Listing) and body.separator == "|" and len(body.items) == 2:
        body, condition = body.items
    if name == "Pr":
        operands = [reading.event(body)]
    elif name == "Cov" and isinstance(body, Listing) and len(body.items) == 2:
        operands = [reading.expr(item) for item in body.items]
    else:
        operands = [reading.expr(body)]
    given = NOTHING if condition is None else _given(reading, condition)
    is_power = isinstance(node.sup, Number)
    label = replace(node, sup=None) if is_power else node
    if label.sub is not None or label.sup is not None:
        operands, given = _under_label(reading, label, operands, given)
    value = Expr(Head.MOMENT, (*operands, given), name)
    if is_power:
        value = raised(reading, value, node.sup)
    return with_scripts(reading, value, closing) if closing else value


def _reaches_past(reading: Reading, opening: Bracket, rest: Factors) -> bool:
    """Whether `E (X - a)^2` and `E (X - a)(Y - b)` average more than the bracket."""
    is_raised = peeled(rest[0]).sup is not None
    follows = peeled(rest[1]).base if len(rest) > 1 else None
    is_continued = opening.left == "(" and (bracket_of(follows or Node()) or isinstance(follows, Symbol))
    if not isinstance(opening.body, Sum) or follows == Symbol("E", "bb") or not (is_raised or is_continued):
        return False
    reading.doubt(rf"\mathbb{{E}}{latex(rest[0])} ...", r"\mathbb{E}[...] round all", r"(\mathbb{E}[...])")
    return opening.left == "("


def _given(reading: Reading, node: Node) -> Expr:
    if isinstance(node, Listing) and any(is_dots(item) for item in node.items):
        text, parts = reading.listed(node)
        return Expr(Head.FIELD, tuple(parts), text)
    return reading.event(node)


def _under_label(
    reading: Reading, node: Scripts, operands: list[Expr], given: Expr
) -> tuple[list[Expr], Expr]:
    r"""A script on E names a sigma-field. In `E_{x \sim D}`, x is a new random value that D determines."""
    text, parts = _scripts_text(reading, node)
    text = text.removeprefix(latex(node.base))
    for place, part in enumerate(parts):
        if part.head is Head.RELATION and part.text in (r"\sim", r"\in", r"\gets") and part.args[0].is_plain:
            name, law = part.args
            drawn = Expr(Head.NAME, (law,), rf"({name.text} \sim {HOLE})", letter=name.letter, calls=1)
            operands = [replaced(operand, {name: drawn}) for operand in operands]
            parts[place] = Expr(Head.UNKNOWN, (law,), rf"{name.text} \sim {HOLE}")
    if given is not NOTHING:
        text, parts = rf"{text}_{{\mid {HOLE}}}", [*parts, given]
    return operands, Expr(
        Head.FIELD, tuple(parts), "_" + text.removeprefix("_") if text[0] == "_" else "_{}" + text
    )


def _gradient(reading: Reading, node: Scripts, rest: Factors) -> Expr:
    is_named = (
        use_of(rest[0]) is not None
        and _word(rest[0]) not in _FUNCTIONS
        and not _moment_name(reading, rest[0], rest)
    )
    operand = read_name(reading, peeled(rest.popleft()), rest, as_function=True) if is_named else None
    if operand is None:
        operand = reading.factor(rest)
    head, parts = _scripts_text(reading, replace(node, sup=None) if isinstance(node.sup, Number) else node)
    if isinstance(node.sup, Number):
        head += f"^{{{node.sup.digits}}}"
    return _differentiated(head, parts, operand)


def _differentiated(head: str, parts: list[Expr], operand: Expr) -> Expr:
    if operand.head in (Head.POWER, Head.TRANSPOSE) and operand.args[0].head is Head.NAME:
        return replace(operand, args=(_differentiated(head, parts, operand.args[0]), *operand.args[1:]))
    if head == r"\nabla" and operand.head is Head.NAME and operand.calls and operand.letter:
        return Expr(Head.GRADIENT, (operand,))
    if operand.head is Head.NAME and operand.args and all(part.is_plain for part in parts):
        # In a subscript, a letter may name the variable as well as give its value.
        label = filled(head, [part.text for part in parts])
        hidden = "{}" * len(parts)
        named = prefixed(label, operand)
        return replace(
            named, args=(*named.args, *parts), text=named.text + hidden, calls=named.calls + len(parts)
        )
    return sealed(filled(head, [written(part) for part in parts]), operand, *parts)


def _starts_with_d(node: Node) -> tuple[Node, ...] | None:
    factors = node.factors if isinstance(node, Product) else (node,)
    return factors[1:] if peeled(factors[0]).base in DIFFERENTIALS and not peeled(factors[0]).sub else None


def _shows_all_that_varies(reading: Reading, operand: Expr, variable: Expr) -> bool:
    """Not so `x y` in a text that also has `y(x)`, or a derivative of y."""
    others = {part.letter for part in parts_of(operand) if part.head is Head.NAME and not part.calls}
    called = {latex(use.core) for use in reading.habits.functions} | reading.habits.whole.varying
    is_explicit = variable.is_plain and variable in operand.free and not reading.alone
    return is_explicit and called.isdisjoint(others - {variable.letter})


def _derivative(reading: Reading, node: Fraction, rest: Factors) -> Expr | None:
    top, bottom = _starts_with_d(node.top), _starts_with_d(node.bottom)
    if top is None or not bottom or use_of(bottom[0]) is None:
        return None
    variables = [reading.expr(factor) for factor in bottom if peeled(factor).base not in DIFFERENTIALS]
    if not top and rest:
        top = tuple(rest)
        rest.clear()
    operand = reading.product(top) if top else NOTHING
    if rest and (point := bracket_of(rest[0])):
        rest.popleft()
        text, args = reading.listed(point.body)
        slope = sealed(rf"\frac{{d}}{{{latex(node.bottom)}}}", operand, *variables)
        return unknown(f"{HOLE}({text})", slope, *args)
    if not variables[1:] and _shows_all_that_varies(reading, operand, variables[0]):
        return derivative(operand, variables[0], variables[0])
    return sealed(rf"\frac{{d}}{{{latex(node.bottom)}}}", operand, *variables)


def _indicator(reading: Reading, node: Scripts, rest: Factors) -> Expr | None:
    core = node.base
    assert isinstance(core, Symbol)
    is_certain = core.name in ("1", "I") and core.font == "bb"
    if not (is_certain or core.name in ("1", "I", r"\chi")) or node.sup is not None:
        return None
    opening = _opening(rest)
    if node.sub is not None and is_statement(node.sub):
        return Expr(Head.INDICATOR, (reading.event(node.sub),))
    is_named = node.sub is not None and _EVENT.fullmatch(latex(node.sub)) and core.font in ("bb", "bf")
    if node.sub is not None and is_named and not opening and (is_certain or core.name == "1"):
        return Expr(Head.INDICATOR, (reading.event(node.sub),))
    is_event = opening and (
        is_statement(opening.body) or (is_certain and not isinstance(opening.body, Listing))
    )
    if node.sub is None and opening and is_event:
        return with_scripts(reading, Expr(Head.INDICATOR, (reading.event(opening.body),)), rest.popleft())
    return None


def _special(reading: Reading, node: Scripts, rest: Factors) -> Expr | None:
    """Letters that have their standard meaning only where the paper shows it."""
    core, words = node.base, reading.habits.whole.words
    assert isinstance(core, Symbol)
    bracket = bracket_of(rest[0]) if rest else None
    if bracket and node == Scripts(core) and not isinstance(bracket.body, Listing):
        if core.name in _RATES and bracket.left == "(":
            value = Expr(Head.GROWTH, (reading.expr(bracket.body),), _RATES[core.name])
            return with_scripts(reading, value, rest.popleft())
        if core == Symbol(r"\Gamma") and "gamma function" in words:
            return with_scripts(reading, function("Gamma", reading.expr(bracket.body)), rest.popleft())
    is_harmonic = core == Symbol("H", "rm") or (core == Symbol("H") and "harmonic" in words)
    if is_harmonic and node.sub is not None and not bracket and not isinstance(node.sub, Listing):
        return raised(reading, function("harmonic", reading.expr(node.sub)), node.sup)
    if core == Symbol("root", "rm") and bracket and reading.alone and isinstance(bracket.body, Listing):
        rest.popleft()
        return function("algebraic", *reading.listed(bracket.body)[1])
    return None
