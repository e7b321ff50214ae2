"""What the notation for means says: of several draws, and of sums over all the values of one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from evoproof.latex.expressions.model import (
    HOLE,
    NOTHING,
    Expr,
    Head,
    conjuncts,
    joined,
    number,
    parts_of,
    relation,
    replaced,
    throughout,
    with_binders,
)
from evoproof.latex.meaning.types import Types
from evoproof.latex.steps.implied import is_everything


def _draws(mean: Expr, types: Types) -> tuple[Expr, ...]:
    r"""What `\mathbb{E}_{X, Y}` averages over. An index there says what is given instead."""
    label = mean.args[-1] if mean.head is Head.MOMENT and mean.text == "E" else NOTHING
    is_list = label.head is Head.FIELD and label.text == f"_{{{', '.join(HOLE * len(label.args))}}}"
    is_counted = any(
        draw.head not in (Head.NAME, Head.UNKNOWN) or draw.text in types.whole for draw in label.args
    )
    return label.args if is_list and not is_counted else ()


def _in_turn(outer: Expr, means: list[Expr], types: Types) -> Iterator[Expr]:
    """To average over one thing and then another is to average over both."""
    inner = outer.args[0]
    first, second = _draws(inner, types), _draws(outer, types)
    for whole in means if first and second else ():
        if set(_draws(whole, types)) == {*first, *second} and set(first).isdisjoint(second):
            yield relation(outer, "=", replace(inner, args=(inner.args[0], whole.args[-1])))


def _factors(term: Expr) -> list[Expr]:
    is_product = term.head in (Head.TIMES, Head.CDOT)
    return [factor for arg in term.args for factor in _factors(arg)] if is_product else [term]


def _valued(event: Expr, name: Expr) -> tuple[Expr, list[Expr]] | None:
    """X and the rest, if the event is that X has the value `name`, and a rest without that name."""
    own = [part for part in conjuncts(event) if name in part.free]
    if len(own) != 1 or own[0].text != "=" or own[0].args[1] != name or name in own[0].args[0].free:
        return None
    return own[0].args[0], [part for part in conjuncts(event) if part not in own]


def _is_a_formula_in(name: Expr, weight: Expr, types: Types) -> bool:
    """Whether a random value may take the place of `name` in it."""
    is_plain = not any(part.bound or part.head is Head.MOMENT for part in parts_of(weight))
    return is_plain and (weight.symbols - {name.text}).isdisjoint(types.random)


def _over_all_values(total: Expr, types: Types) -> Iterator[Expr]:
    """The mean of a function of X, and the laws of total probability and total expectation."""
    name, factors = total.bound[0], _factors(total.args[0])
    for chance in (one for one in factors if one.head is Head.MOMENT and one.text == "Pr"):
        found = _valued(chance.args[0], name)
        if found is None or chance.args[1] is not NOTHING or factors.count(chance) > 1:
            continue
        (value, events), others = found, [one for one in factors if one is not chance]
        weight = joined(Head.TIMES, others or [number(1)])
        if not others and events:
            yield relation(total, "=", replace(chance, args=(joined(Head.AND, events), NOTHING)))
        elif events:
            continue
        elif weight.head is Head.MOMENT and weight.text in ("E", "Pr") and weight.args[1] == chance.args[0]:
            if name not in weight.args[0].free:
                yield relation(total, "=", replace(weight, args=(weight.args[0], NOTHING)))
        elif _is_a_formula_in(name, weight, types):
            yield relation(total, "=", Expr(Head.MOMENT, (replaced(weight, {name: value}), NOTHING), "E"))


def laws_of_means(link: Expr, types: Types) -> Iterator[Expr]:
    means = list(dict.fromkeys(part for part in parts_of(link) if _draws(part, types)))
    for part, binders in with_binders(link):
        laws = list(_in_turn(part, means, types)) if part in means else []
        if part.head is Head.OVER and part.text == "sum" and not part.bound[1:] and is_everything(part):
            laws += _over_all_values(part, types)
        yield from (throughout(binders, law) for law in laws)
