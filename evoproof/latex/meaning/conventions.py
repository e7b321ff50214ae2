"""What papers take for granted without saying so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evoproof.latex.expressions.model import (
    NOTHING,
    Expr,
    Head,
    number,
    parts_of,
    replaced,
    shifted,
)
from evoproof.latex.meaning.randomness import names_outside
from evoproof.latex.meaning.types import Types


def _at_step(expr: Expr, step: Expr) -> list[Expr]:
    return [
        part for part in parts_of(expr) if part.head is Head.NAME and step in part.indices and part.letter
    ]


def _iterates(rules: Sequence[Expr]) -> set[tuple[str, int]]:
    """Each symbol whose value at k + 1 is made from what belongs to step k, with the place of that index."""
    found = set()
    for rule in rules:
        name = rule.args[0]
        for place, index in enumerate(name.indices if rule.head is Head.RELATION else ()):
            is_next = index.head is Head.ADD and index == shifted(index.args[0], 1)
            if is_next and not _at_step(rule.args[1], index):
                found.add((name.text, place))
    return found


def _held_fixed(moment: Expr) -> Iterator[Expr]:
    r"""x in `E_\xi f(x, \xi)`."""
    averaged = [label for label in moment.args[-1].args if label.head is Head.NAME]
    for call in parts_of(moment.args[0]):
        if call.head is Head.NAME and call.arguments[1:] and call.arguments[-1] in averaged:
            point, sample = call.arguments[0], call.arguments[-1]
            if point.head is Head.NAME and point not in averaged and point.args in ((), sample.args):
                yield point


def known_values(exprs: Sequence[Expr], rules: Sequence[Expr], types: Types) -> list[Expr]:
    """What a conditional mean leaves fixed. At step k that is `x_k`, if the step makes `x_{k+1}`."""
    parts = list(dict.fromkeys(part for expr in exprs for part in parts_of(expr)))
    iterates, found = _iterates(rules), dict[Expr, None]()
    for moment in (part for part in parts if part.head is Head.MOMENT):
        given = moment.args[-1]
        steps = [name for name in given.free if name.text in types.whole]
        if given.head is not Head.FIELD and not (given.head is Head.NAME and "mathcal" in given.text):
            continue
        names = list(_held_fixed(moment))
        for step in steps if len(steps) == 1 else ():
            following = shifted(step, 1)
            names += [replaced(name, {following: step}) for name in _at_step(moment.args[0], following)]
            names += [
                name
                for name in parts
                if name.head is Head.NAME
                and step in name.indices
                and (name.text, name.args.index(step)) in iterates
            ]
        if steps and shifted(steps[0], -1) in parts_of(given):
            # Authors differ on whether step k - 1 has made `x_k`. One who writes it beside the mean says so.
            beside = {name for expr in exprs if moment in parts_of(expr) for name in names_outside(expr)}
            names = [name for name in names if name in beside]
        for name in names:
            is_simple = all(arg.is_plain and arg.text not in types.random for arg in name.args)
            if name.text not in given.symbols and name.text in types.random and is_simple:
                found[Expr(Head.PROPERTY, (name, given), "known")] = None
    return list(found)


def fixed_starts(link: Expr, exprs: Sequence[Expr], rules: Sequence[Expr], types: Types) -> list[Expr]:
    """The first terms of random iterations, where they stand beside a mean that is a number."""
    moments = [part for part in parts_of(link) if part.head is Head.MOMENT]
    if not moments or any(moment.args[-1] is not NOTHING for moment in moments):
        return []
    names = {part for expr in exprs for part in parts_of(expr) if part.head is Head.NAME}
    iterates = {text for text, _ in _iterates(rules)} | {
        n.text for n in names if n.args and n.args[0].head is Head.ADD
    }
    return [
        name
        for name in dict.fromkeys(names_outside(link))
        if name.text in types.random & iterates
        and (
            name.args == (number(0),)
            or (name.args == (number(1),) and replace(name, args=(number(0),)) not in names)
        )
    ]


def unwritten_step(chain: Expr, types: Types) -> Expr | None:
    """k, if a chain takes a bare mean of `x_{k+1}` and has the random `x_k` outside every mean."""
    moments = [part for part in parts_of(chain) if part.head is Head.MOMENT]
    if any(moment.args[-1] is not NOTHING for moment in moments):
        return None
    for name in names_outside(chain):
        if name.text in types.random and len(name.args) == 1 and name.args[0] in chain.free:
            following = replace(name, args=(shifted(name.args[0], 1),))
            is_averaged = any(following in parts_of(moment) for moment in moments)
            if is_averaged and following not in names_outside(chain):
                return name.args[0]
    return None


def implicit_step(stated: Expr, rules: Sequence[Expr], types: Types) -> Expr | None:
    """k, if only iterates `x_k` are random beside its bare means, and those average what step k draws."""
    moments = [part for part in parts_of(stated) if part.head is Head.MOMENT]
    beside = [name for name in names_outside(stated) if name.text in types.random]
    iterates = _iterates(rules)
    steps = {name.args[place] for name in beside for text, place in iterates if text == name.text}
    if len(steps) != 1 or not moments or any(moment.args[-1] is not NOTHING for moment in moments):
        return None
    (step,) = steps
    made = {text for text, _ in iterates}
    is_fresh = all(
        _at_step(moment, shifted(step, 1))
        or any(name.text in types.random - made for name in _at_step(moment, step))
        for moment in moments
    )
    return step if step.is_plain and is_fresh and all(name.text in made for name in beside) else None


def past_of(step: Expr) -> Expr:
    return Expr(Head.FIELD, (step,), r"_{\text{before } ◻}")


def given_the_past(expr: Expr, step: Expr, field: Expr | None = None) -> Expr:
    """With each bare mean of what belongs to this step taken given the steps before it."""
    if step in expr.bound:
        return expr
    args = tuple(given_the_past(arg, step, field) for arg in expr.args)
    if expr.head is Head.MOMENT and args[-1] is NOTHING and step in expr.free:
        args = (*args[:-1], field or past_of(step))
    return replace(expr, args=args) if args else expr
