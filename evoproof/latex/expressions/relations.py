"""Relations, and the sets that a name may be said to lie in."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from evoproof.latex.expressions.dots import family_of
from evoproof.latex.expressions.events import is_braced_statement, operands
from evoproof.latex.expressions.habits import is_dots, peeled, use_of
from evoproof.latex.expressions.model import (
    EQUALS,
    HOLE,
    INCLUSIONS,
    INFINITY,
    Expr,
    Head,
    Unreadable,
    implies,
    joined,
    number,
    relation,
    shifted,
    unknown,
)
from evoproof.latex.expressions.state import Reading
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    Blank,
    Bracket,
    Cases,
    Chain,
    Infix,
    Listing,
    Node,
    Number,
    Relation,
    Symbol,
    Text,
)

_LAWS = {"d", "D", r"\mathcal{D}", r"\mathcal{L}", "law", "dist", "p", "P", r"\mathbb{P}", "?", "!"}
_FIELDS = {"R": "R", "Q": "R", "N": "N", "Z": "Z", "C": "C"}


def _stretch(reading: Reading, items: tuple[Node, ...]) -> Expr | None:
    r"""`1, \dots, n`, `0, 1, \dots` and `1, 2, \dots, n`."""
    places = [place for place, item in enumerate(items) if is_dots(item)]
    if len(places) != 1 or places[0] == 0 or len(items) - places[0] > 2:
        return None
    start = [reading.expr(item) for item in items[: places[0]]]
    end = reading.expr(items[-1]) if len(items) > places[0] + 1 else INFINITY
    if any(shifted(before, 1) != after for before, after in pairwise(start)):
        return None
    if end.head is Head.NUMBER and start[0].head is not Head.NUMBER:
        reading.doubts.append("these numbers count down; give the smallest first")
        return Expr(Head.INTEGERS, (end, start[0]))
    if any(limit.head is Head.NAME and limit.args and limit.letter == start[0].letter for limit in (end,)):
        return None
    return Expr(Head.INTEGERS, (start[0], end))


def _space(reading: Reading, node: Node) -> Expr | None:
    scripts = peeled(node)
    core = scripts.base
    if isinstance(core, Bracket) and scripts.sup is not None and core.left in ("[", r"\{", "("):
        name = "box"
    elif isinstance(core, Symbol) and core.name in _FIELDS and core.font in ("bb", "bf"):
        name = _FIELDS[core.name]
    elif core == Symbol(r"\Re"):
        name = "R"
    else:
        return None
    sizes: list[Node] = []
    for script, is_size in ((scripts.sub, False), (scripts.sup, True)):
        if script is None:
            continue
        mark = latex(script).replace(" ", "")
        if mark in ("+", r"\ge0") and name in ("R", "Z"):
            if mark == "+":
                reading.doubt(node, r"\ge 0", "> 0")
            name += "+"
        elif mark == "0" and name == "N":
            name = "N0"
        elif mark in (">0", "++", "+", "*", r"\ast", r"\ge1"):
            name = {"R": "R>", "Z": "N"}.get(name, name) if mark != "*" else name
        elif not is_size:
            return None
        elif isinstance(script, Infix) and script.operator == r"\times":
            sizes = [script.left, script.right]
        else:
            sizes = [script]
    return Expr(Head.SPACE, tuple(reading.expr(size) for size in sizes), name)


def read_set(reading: Reading, node: Node) -> Expr:
    """What follows the sign for membership."""
    if space := _space(reading, node):
        return space
    if not isinstance(node, Bracket):
        return reading.expr(node)
    items = (
        node.body.items if isinstance(node.body, Listing) and node.body.separator in ",;" else (node.body,)
    )
    if isinstance(node.body, Listing) and items == (node.body,):
        return reading.expr(node)
    if any(map(is_dots, items)):
        return _stretch(reading, items) or reading.expr(node)
    if node.left == r"\{":
        return Expr(Head.CHOICES, tuple(map(reading.expr, items)))
    if node.left in ("(", "[") and node.right in (")", "]") and len(items) == 2:
        return Expr(Head.INTERVAL, tuple(map(reading.expr, items)), node.left + node.right)
    if (node.left, node.right) == ("[", "]") and len(items) == 1:
        if "[n] from 0" in reading.habits.whole.words:
            return unknown(f"[{HOLE}]", reading.expr(items[0]))
        return Expr(Head.INTEGERS, (number(1), reading.expr(items[0])))
    return reading.expr(node)


def read_whole_set(reading: Reading, node: Node) -> Expr:
    """An operand of a union or an inclusion, where `[n]` is more than n."""
    found = read_set(reading, node)
    return found if found.head is Head.INTEGERS else reading.expr(node)


def _are_events(reading: Reading, left: Node, sign: str, right: Node) -> bool:
    """Whether it equates or includes events, and is not about the values of two names."""
    if reading.alone or sign not in (*EQUALS, *INCLUSIONS):
        return False
    parts = [*operands(left), *operands(right)]
    if not all(use_of(part) or is_braced_statement(part) for part in parts):
        return False
    is_of_sets = sign in INCLUSIONS or parts != [left, right]
    return any(map(is_braced_statement, parts)) or (is_of_sets and any(map(reading.habits.is_event, parts)))


def _sign(mark: Relation) -> str:
    """A sign with a letter above it, as for equality in law, is another relation."""
    for note in (mark.above, mark.below):
        words = (
            note.words.strip() if isinstance(note, Text) else note.name if isinstance(note, Symbol) else ""
        )
        if note is not None and (words in _LAWS or latex(note) in _LAWS):
            return rf"\overset{{{words or latex(note)}}}{{{mark.sign}}}"
    return mark.sign


def _members(node: Node) -> list[Node]:
    if isinstance(node, Listing) and node.separator == ",":
        return [item for item in node.items if not is_dots(item) and not isinstance(item, Blank)]
    return [node]


def read_relation(reading: Reading, left: Node, mark: Relation, right: Node) -> Expr:
    sign = _sign(mark)
    if sign == r"\equiv" and not reading.alone and "congruence" not in reading.habits.whole.words:
        sign = "="
    if is_dots(left) or is_dots(right):
        raise Unreadable("the dots stand for steps that are left out")
    if _are_events(reading, left, sign, right):
        return relation(reading.event(left), sign, reading.event(right))
    if sign in INCLUSIONS:
        whole = read_whole_set(reading, right)
        return joined(
            Head.AND, [relation(read_whole_set(reading, one), sign, whole) for one in _members(left)]
        )
    if isinstance(right, Cases):
        return _by_cases(reading, left, mark, right)
    if sign == "=" and isinstance(right, Listing) and right.separator == ",":
        values = _stretch(reading, right.items) or read_set(reading, Bracket(r"\{", right, r"\}"))
        if all(isinstance(item, Number) for item in right.items) or values.head is Head.INTEGERS:
            return joined(Head.AND, [relation(reading.expr(name), r"\in", values) for name in _members(left)])
        return relation(reading.expr(left), sign, reading.expr(right))
    others = (
        [read_set(reading, right)]
        if sign in (r"\in", r"\notin", r"\not\in")
        else [reading.expr(part) for part in _members(right)]
    )
    if sign == r"\in" and others[0].head is Head.GROWTH:
        sign = "="
    members = [reading.expr(one) for one in _members(left)]
    stated = [relation(one, sign, other) for one in members for other in others]
    if sign in ("=", ":=") and stated[0].args[0].head is Head.OVER:
        stated[0] = objective(stated[0])
    is_listed = isinstance(left, Listing) and any(map(is_dots, left.items)) and not reading.alone
    if is_listed and len(others) == 1 and (family := family_of(members, others[0].symbols)):
        stated.append(replace(family, args=(relation(family.args[0], sign, others[0]), *family.args[1:])))
    return joined(Head.AND, stated)


def objective(expr: Expr) -> Expr:
    r"""`f(x) := v` for `\min_x f(x) = v` and `\min_x \{f(x) = v\}`, if v has x. It lists the problem."""
    problem = expr.args[0] if expr.head is Head.RELATION else expr
    if problem.head is not Head.OVER or problem.text not in ("inf", "sup"):
        return expr
    equation = problem.args[0] if problem is expr else replace(expr, args=(problem.args[0], expr.args[1]))
    # Square brackets round a relation were read as an indicator.
    if equation.head is Head.INDICATOR or equation.text == rf"\{{ {HOLE} \}}":
        equation = equation.args[0]
    if equation.head is not Head.RELATION or equation.text not in ("=", ":="):
        return expr
    call, value = equation.args
    if (
        call.head is not Head.NAME
        or call.arguments != problem.bound
        or not value.free.issuperset(problem.bound)
    ):
        return expr
    return replace(equation, text=":=", listed=(replace(problem, args=(call, problem.args[1])),))


def _by_cases(reading: Reading, left: Node, mark: Relation, right: Cases) -> Expr:
    stated = [reading.event(condition) for condition in right.conditions if not isinstance(condition, Blank)]
    otherwise = Expr(Head.NOT, (joined(Head.OR, stated),)) if stated else unknown(r"\text{otherwise}")
    cases = []
    for value, condition in zip(right.values, right.conditions, strict=True):
        when = otherwise if isinstance(condition, Blank) else reading.event(condition)
        cases.append(implies([when], read_relation(reading, left, mark, value)))
    return joined(Head.AND, cases)


def read_chain(reading: Reading, chain: Chain) -> Expr:
    pairs = zip(chain.sides, chain.relations, chain.sides[1:], strict=False)
    links = tuple(read_relation(reading, left, mark, right) for left, mark, right in pairs)
    return Expr(Head.AND, links, "chain") if links[1:] else links[0]
