"""Letters with their accents, scripts and arguments."""

from __future__ import annotations

import re
from dataclasses import replace

from evoproof.latex.expressions.habits import (
    EULER,
    PI,
    Use,
    bracket_of,
    holds_arguments,
    is_mark,
    peeled,
    use_of,
)
from evoproof.latex.expressions.model import CONJUGATE, HOLE, ITERATED, Expr, Head, function, number, unknown
from evoproof.latex.expressions.state import Factors, Reading
from evoproof.latex.expressions.writing import written
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    Accent,
    Blank,
    Bracket,
    Chain,
    Factorial,
    Listing,
    Node,
    Number,
    Product,
    Scripts,
    Sum,
    Symbol,
    walk,
)

_TRANSPOSES = (
    Symbol(r"\top"),
    Symbol(r"\intercal"),
    *(Symbol("T", font) for font in ("rm", "sf", "tt", "sc")),
)
_ADJOINTS = (Symbol("H", "rm"), Symbol("H", "sf"))
_INVERSE = Sum(("-",), (Number("1"),))
USUAL_FUNCTIONS = {*"fghFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell"}


def _is_word(reading: Reading, node: Node) -> bool:
    """Whether italic letters in a script spell a label, as in p_{end}."""
    if not isinstance(node, Product) or len(node.factors) < 3:
        return False
    letters = [factor.name for factor in node.factors if isinstance(factor, Symbol) and len(factor.name) == 1]
    if len(letters) < len(node.factors) or set(letters) <= set("ijklmn") - {"m"}:
        return False
    return not set(letters) <= {name.text for name in reading.bound}


def script_parts(reading: Reading, node: Node) -> tuple[str, list[Expr]]:
    """The template and the indices of a script."""
    if is_mark(node) or isinstance(node, Blank) or _is_word(reading, node):
        return latex(node).replace(" ", ""), []
    if isinstance(node, Chain) and any(isinstance(side, Blank) for side in node.sides):
        stated = [reading.expr(side) for side in node.sides if not isinstance(side, Blank)]
        return latex(node) + "{}" * len(stated), stated
    if isinstance(node, Listing):
        items = [script_parts(reading, item) for item in node.items]
        separator = ", " if node.separator == "," else f" {node.separator} "
        return separator.join(text for text, _ in items), [part for _, parts in items for part in parts]
    if isinstance(node, Bracket) and node.left in ("(", "["):
        text, parts = script_parts(reading, node.body)
        return node.left + text + node.right, parts
    if isinstance(node, Product) and _are_indices(node.factors):
        return ", ".join(HOLE * len(node.factors)), [reading.expr(factor) for factor in node.factors]
    if isinstance(node, Sum) and any(isinstance(t, Product) and _are_indices(t.factors) for t in node.terms):
        reading.doubt(f"the index {latex(node)}", "a comma between indices", r"\cdot in a product")
    return HOLE, [reading.expr(node)]


def _are_indices(factors: tuple[Node, ...]) -> bool:
    """`ij` and `1j` are two indices, and `2j` is one."""
    if isinstance(factors[0], Number) and factors[0].digits not in ("0", "1"):
        return False
    return all(isinstance(factor, Number) or use_of(factor) for factor in factors)


def _core(reading: Reading, node: Node) -> tuple[str, str, list[Expr]]:
    """The letter, the template and the indices of what stands under the scripts."""
    if isinstance(node, Accent):
        letter, text, parts = _core(reading, node.base)
        return letter, rf"\{node.accent}{{{text}}}", parts
    if isinstance(node, Scripts):
        inner = _scripted(reading, node, is_index=True)
        return inner.letter, inner.text, list(inner.args)
    return latex(node), latex(node), []


def _scripted(reading: Reading, node: Scripts, *, is_index: bool) -> Expr:
    """The name with its subscript, and with its superscript if that `is_index`."""
    match node:
        # \hat{x_t} prints much like \hat{x}_t.
        case Scripts(Accent(accent, Scripts(inner, index, None, 0)), None):
            node = replace(node, base=Accent(accent, inner), sub=index)
    letter, text, parts = _core(reading, node.base)
    text += "'" * node.primes
    if node.sub is not None:
        habits = reading.habits.whole
        is_fixed = node.base not in (habits.running if reading.alone else habits.sequences)
        if is_fixed and isinstance(node.sub, Number | Symbol) and not _is_bound(reading, node.sub):
            text += f"_{{{latex(node.sub)}}}"
        else:
            below, indices = script_parts(reading, node.sub)
            text, parts = f"{text}_{{{below}}}", parts + indices
    if node.sup is not None and is_index:
        above, indices = script_parts(reading, node.sup)
        text, parts = f"{text}^{{{above}}}", parts + indices
    return Expr(Head.NAME, tuple(parts), text.replace(r"\ast", "*").replace(r"\star", "*"), letter=letter)


def _is_bound(reading: Reading, node: Node) -> bool:
    return any(name.text == latex(node) for name in reading.bound)


def _is_superscript_a_label(reading: Reading, node: Scripts, use: Use) -> bool:
    """Nobody raises to the power of a policy, a parameter vector or a set."""
    if node.base == EULER or node.sup is None or reading.habits.chosen.get(use) == "power":
        return False
    if node.sup == Number("2"):
        return use in reading.habits.firsts
    first = node.sup.terms[0] if isinstance(node.sup, Sum) else node.sup
    core = peeled(first.base if isinstance(first, Accent) else first).base
    if not isinstance(core, Symbol):
        return False
    is_parameter = core.name == r"\theta" and latex(node.base).strip("}")[-1].isupper()
    return (
        core == PI or node.sup == EULER or is_parameter or (core.font in ("bf", "cal") and core.name != "T")
    )


def _is_label(reading: Reading, node: Scripts, use: Use) -> bool:
    """Whether the superscript belongs to the name."""
    above = node.sup
    if above is None or above in (*_TRANSPOSES, *_ADJOINTS):
        return False
    is_complement = above == Symbol("c") and latex(node.base) in ("A", "B", "E", "S") and not reading.alone
    if is_mark(above) or is_complement or isinstance(above, Listing):
        return True
    if isinstance(above, Bracket) and above.left in ("(", "["):
        is_index = not isinstance(above.body, Sum) or isinstance(above.body.terms[-1], Number)
        if is_index and node.base != EULER:
            reading.doubt(node, "a subscript for a label", "no brackets for a power")
            return True
    if _is_word(reading, above) and node.base != EULER and not reading.alone:
        return True
    if not reading.alone and _is_superscript_a_label(reading, node, use):
        return True
    is_vector = isinstance(node.base, Accent | Symbol) and re.search(
        r"mathbf\W+(?:\w+\{)?[a-z]\}", latex(node.base)
    )
    return bool(reading.habits.is_iterate(use) or is_vector) and above not in (
        Number("2"),
        _INVERSE,
        Symbol("T"),
    )


def raised(reading: Reading, base: Expr, above: Node | None) -> Expr:
    """`base` with a superscript that is no part of a name."""
    if above is None:
        return base
    if above in _TRANSPOSES:
        return Expr(Head.TRANSPOSE, (base,))
    if above in _ADJOINTS:
        return Expr(Head.TRANSPOSE, (unknown(CONJUGATE, base),))
    if (
        above == Symbol("T")
        and not _is_bound(reading, above)
        and base.head not in (Head.CONSTANT, Head.NUMBER)
    ):
        return Expr(Head.TRANSPOSE, (base,), "T")
    if isinstance(above, Sum) and above.signs == ("-",) and above.terms[0] in _TRANSPOSES:
        return Expr(Head.TRANSPOSE, (raised(reading, base, _INVERSE),))
    if above == Symbol("+"):
        return function("max", base, number(0))
    is_decorated = any(part in _TRANSPOSES or is_mark(part) for part in _factors_of(above))
    if isinstance(above, Listing) or (is_decorated and base.head is not Head.CONSTANT):
        text, parts = script_parts(reading, above)
        return unknown(f"({HOLE})^{{{text}}}", base, *parts)
    if base == Expr(Head.CONSTANT, text="e"):
        return function("exp", reading.expr(above))
    return Expr(Head.POWER, (base, reading.expr(above)))


def _factors_of(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Product):
        return tuple(factor for factor in node.factors if isinstance(factor, Symbol) and factor.font != "rm")
    return (node,)


def with_scripts(reading: Reading, value: Expr, node: Node) -> Expr:
    """`value` under the scripts and the factorial that its closing bracket carries."""
    if isinstance(node, Factorial):
        return function("factorial", with_scripts(reading, value, node.base))
    scripts = peeled(node)
    if scripts.sub == Symbol("+"):
        value = function("max", value, number(0))
    elif scripts.sub is not None:
        text, parts = script_parts(reading, scripts.sub)
        value = unknown(f"[{HOLE}]_{{{text}}}", value, *parts)
    if scripts.primes:
        value = unknown(f"({HOLE})" + "'" * scripts.primes, value)
    return raised(reading, value, scripts.sup)


def _is_call(reading: Reading, node: Scripts, use: Use, following: Node) -> bool:
    bracket = bracket_of(following)
    if bracket is None or (
        bracket.left == "[" and (isinstance(bracket.body, Chain) or peeled(following).sub)
    ):
        return False
    chosen = reading.habits.chosen.get(use)
    if chosen in ("call", "product"):
        return chosen == "call" or isinstance(bracket.body, Listing)
    if (
        bracket is following
        and bracket.left == "["
        and not isinstance(bracket.body, Sum)
        and not reading.alone
    ):
        return True
    if peeled(bracket.body).sup in _TRANSPOSES and not isinstance(bracket.body, Listing):
        return False
    if node.sup in (*_TRANSPOSES, *_ADJOINTS, Symbol("T")) and not isinstance(bracket.body, Listing):
        return (
            node.sup != Symbol("T") and holds_arguments(following) and bool(reading.habits.is_function(use))
        )
    if peeled(following).sup in _TRANSPOSES and reading.habits.is_function(use) is False:
        return isinstance(bracket.body, Listing)
    if isinstance(node.base, Accent) and node.base.accent in ("dot", "ddot"):
        use = use._replace(core=node.base.base)
    known = reading.habits.is_function(use)
    is_compound = isinstance(bracket.body, Product | Bracket) or peeled(bracket.body).sup is not None
    if holds_arguments(following) and (known is not False or not is_compound):
        return True
    if _is_bound(reading, node):
        return False
    if known is not None:
        return known
    if any(part == node for part in walk(bracket.body)) or node.base in (EULER, PI):
        return False
    if node.base == Symbol(r"\Pi") and node.sub is not None and "projections" in reading.habits.whole.words:
        return True
    is_word = not isinstance(node.base, Symbol) or node.base.font in ("rm", "cal", "sf", "tt", "sc", "it")
    if is_word or not isinstance(bracket.body, Sum):
        return True
    name = latex(node.base)
    if name in USUAL_FUNCTIONS and name != "f":
        shown = latex(node) + latex(bracket)
        reading.doubt(shown, rf"{latex(node)} \cdot {latex(bracket)}", "declare it a function")
    return name in USUAL_FUNCTIONS


def called(reading: Reading, name: Expr, bracket: Bracket) -> Expr:
    text, parts = reading.listed(bracket.body)
    left, right = ("[", "]") if bracket.left == "[" else ("(", ")")
    args = (*name.args, *parts)
    return replace(name, args=args, text=name.text + left + text + right, calls=name.calls + len(parts))


def _is_part_of(name: Expr, member: Expr) -> bool:
    return name.letter == member.text or name.text.startswith(tuple(member.text + mark for mark in "_^(["))


def _with_dependence(reading: Reading, name: Expr) -> Expr:
    """Under a sum over x, `x_i`, `x(t)` and `\\hat x` change with x."""
    if name in reading.bound or "'" in name.text:
        return name
    owners = [member for member in reading.members if _is_part_of(name, member)]
    if not owners:
        return name
    return replace(name, args=(*name.args, owners[-1]), text=name.text + " ", calls=name.calls + 1)


def _constant(reading: Reading, node: Scripts) -> Expr | None:
    if node.sub is not None or node.primes or is_mark(node.sup) or _is_bound(reading, node.base):
        return None
    is_power = node.sup is not None and node.sup not in _TRANSPOSES and not isinstance(node.sup, Number)
    if node.base == Symbol("e", "rm") or (node.base == EULER and is_power and not reading.alone):
        return Expr(Head.CONSTANT, text="e")
    if node.base in (EULER, PI) and reading.habits.is_constant(node.base):
        return Expr(Head.CONSTANT, text="e" if node.base == EULER else "pi")
    return None


def read_name(reading: Reading, node: Scripts, rest: Factors, *, as_function: bool = False) -> Expr:
    """The name at `node`, applied to the bracket at the front of `rest` if that holds its arguments."""
    use = use_of(node)
    assert use is not None
    bracket = bracket_of(rest[0]) if rest else None
    is_call = bracket is not None and (
        (as_function and peeled(bracket.body).sup not in _TRANSPOSES) or _is_call(reading, node, use, rest[0])
    )
    if not is_call and (constant := _constant(reading, node)):
        return raised(reading, constant, node.sup)
    if not is_call and _is_prefix(reading, node, rest):
        operand = reading.factor(rest)
        return prefixed(latex(node), operand)
    # Where functions are composed, f^2(x) may be f(f(x)).
    is_square = node.sup == Number("2") and "composition" not in reading.habits.whole.words
    may_be_iterated = is_call and is_square and node.base != Symbol(r"\sigma")
    is_label = _is_label(reading, node, use) or (is_call and not is_square and node.sup not in _TRANSPOSES)
    name = _scripted(reading, node, is_index=is_label)
    above = None if is_label else node.sup
    if bracket is None or not is_call:
        return raised(reading, _with_dependence(reading, name), above)
    closing = rest.popleft()
    name = called(reading, name, bracket)
    while closing is bracket and rest and isinstance(rest[0], Bracket) and bracket_of(rest[0]):
        is_word = isinstance(rest[0].body, Product) and all(
            isinstance(f, Symbol) for f in rest[0].body.factors
        )
        if not (is_word or holds_arguments(rest[0])) or isinstance(rest[0].body, Number):
            break
        closing = bracket = rest[0]
        rest.popleft()
        name = called(reading, name, bracket)
    value = raised(reading, _with_dependence(reading, name), above)
    if may_be_iterated and value.head is Head.POWER and name.calls == 1:
        reading.doubt(f"{latex(node)}{latex(bracket)}", "the power after the bracket", "two calls")
        value = replace(value, text=ITERATED)
    return with_scripts(reading, value, closing)


def _is_prefix(reading: Reading, node: Scripts, rest: Factors) -> bool:
    r"""Whether `\Delta x` is one quantity."""
    if node != Scripts(Symbol(r"\Delta")) or not rest or use_of(rest[0]) is None:
        return False
    if reading.habits.chosen.get(Use(node.base)) == "product" or node.base in reading.habits.constants:
        return False
    reading.doubt(rf"\Delta {latex(rest[0])}", rf"\Delta \cdot {latex(rest[0])}", "one letter")
    return True


def prefixed(prefix: str, operand: Expr) -> Expr:
    """An operator such as a derivative, which acts on a name and not on its value."""
    if operand.head in (Head.POWER, Head.TRANSPOSE):
        return replace(operand, args=(prefixed(prefix, operand.args[0]), *operand.args[1:]))
    if operand.is_plain:
        return Expr(Head.NAME, (operand,), f"{prefix} {HOLE}", letter=operand.letter, calls=1)
    if operand.head is Head.NAME:
        return replace(operand, text=f"{prefix} {operand.text}")
    return sealed(prefix, operand)


def sealed(prefix: str, operand: Expr, *others: Expr) -> Expr:
    """A function of the names in `operand` that only the very same text shares."""
    names = sorted(operand.free.union(*(other.free for other in others)), key=lambda name: name.text)
    listed = (operand,) if not prefix or prefix.startswith("_") else ()
    return Expr(
        Head.NAME, tuple(names), f"{prefix} ({written(operand)})".strip(), calls=len(names), listed=listed
    )
