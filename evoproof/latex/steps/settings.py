"""The types in one stretch of a passage, and the premises that fit them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import FORMULAS, INFINITY, Expr, Head, holds, implies, parts_of
from evoproof.latex.meaning.conventions import known_values
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types, Typing
from evoproof.latex.steps.gradients import gradient_of
from evoproof.latex.steps.optima import consequences, first_order
from evoproof.latex.steps.surroundings import Premise, Surroundings


def related(premises: Sequence[Premise], symbols: frozenset[str], around: Surroundings) -> list[Premise]:
    """Without the definitions from elsewhere of symbols that never come up."""
    reached = set(symbols).union(*(_symbols(p.fact.expr) for p in premises if p.home in around.own))
    waiting = [premise for premise in premises if premise.home not in around.own]
    while found := [premise for premise in waiting if _is_about(premise, reached)]:
        reached.update(*(_symbols(premise.fact.expr) for premise in found))
        waiting = [premise for premise in waiting if premise not in found]
    return [premise for premise in premises if premise not in waiting]


def _symbols(expr: Expr) -> frozenset[str]:
    """With those within an argmin."""
    return expr.symbols.union(*(inner.symbols for side in expr.args for inner in side.listed))


def _is_about(premise: Premise, symbols: set[str]) -> bool:
    expr, name = premise.fact.expr, premise.fact.defined
    if name is not None:
        return name.text in symbols
    if expr.head is Head.RANGED:
        expr = expr.args[0]
    if expr.head is Head.PROPERTY:
        return any(text.startswith(expr.args[0].text.partition("(")[0]) for text in symbols)
    own = expr.symbols - {name.text for name in premise.general}
    return not own or not own.isdisjoint(symbols)


class Setting:
    """`symbols` are those of the passage, the commonest first."""

    def __init__(
        self, around: Surroundings, typing: Typing, link: Link, extra: Sequence[str], hinted: Sequence[Expr]
    ) -> None:
        self.around, self.typing = around, typing
        labels = dict.fromkeys([*extra, *(label for passage in around.own for label in passage.references)])
        cited = [
            premise for label in labels for premise in around.cited(label, link, is_asked_for=True) if premise
        ]
        own = [expr for passage in around.own for expr in passage.exprs]
        symbols = frozenset[str]().union(*(expr.symbols for expr in own))
        borrowed = related([*cited, *around.inherited], symbols, around)
        borrowed = [
            premise for premise in borrowed if self._agrees(premise, typing.firm_shapes(around.passage))
        ]
        facts = [*(fact for passage in around.own for fact in passage.facts), *(p.fact for p in borrowed)]
        definitions = [(name, fact.expr) for fact in facts if (name := fact.defined)]
        exprs = [*hinted, *(expr for premise in borrowed for expr in (premise.fact.expr, *premise.guards))]
        exprs += [fact.expr for fact in facts if fact.expr.args[-1:] and fact.expr.args[-1].listed]
        for fact in facts:
            exprs += [*consequences(fact.expr, ()), *first_order(fact.expr, (), (), is_euclidean=False)]
        self.types: Types = typing.types(around.passage, link.display.index, exprs, definitions)
        parts = [part for expr in own if expr.head in FORMULAS for part in parts_of(expr)]
        uses = Counter(part.text for part in parts if part.head is Head.NAME)
        self.symbols = [text for text, _ in uses.most_common()]
        self.rules = [rule for _, rule in definitions]
        self._firm = {
            text: shape for text, shape in self.types.shapes.items() if text not in self.types.mended
        }
        self.exprs = own
        self.known = known_values(own, self.rules, self.types)
        self.differentiated = {part.args[0].text for part in parts if part.head is Head.GRADIENT}
        self.differentiated |= {
            name.text for name, rule in definitions if _has_a_gradient(name, rule, self.differentiated)
        }
        # Where something tends to a number, an O-term need not be about large values.
        arrows = [part.args for part in parts if part.head is Head.RELATION and part.text == r"\to"]
        self.has_point_limit = any(name.is_plain and point.head is Head.NUMBER for name, point in arrows)

    def admits(self, premise: Premise) -> bool:
        """Whether it can be read with the types of this place."""
        expr = implies(premise.guards, premise.fact.expr)
        if not expr.symbols <= self.types.shapes.keys() or any(map(_compares_infinity, parts_of(expr))):
            return False
        is_averaged = holds(expr, Head.MOMENT) and not self.types.random
        return not is_averaged and self._agrees(premise, self._firm)

    def _agrees(self, premise: Premise, shapes: Mapping[str, Shape]) -> bool:
        """Whether its symbols mean here what they mean where it stands."""
        if premise.home in self.around.own:
            return True
        home = self.typing.firm_shapes(premise.home)
        return all(
            shapes.get(text, home[text]) is home[text] for text in premise.fact.expr.symbols if text in home
        )

    def general(self, premise: Premise) -> set[Expr]:
        """Without the names on which another symbol of the premise may depend."""
        general, expr = set(premise.general), implies(premise.guards, premise.fact.expr)
        for text in expr.unbound_symbols - {name.text for name in general}:
            general -= self.types.hidden.get(text, frozenset())
        for part in parts_of(expr):
            owner = next((name for name in general if part.letter == name.text and part != name), None)
            if owner is not None and part.head is Head.NAME and "'" not in part.text and "*" not in part.text:
                is_sibling = not part.calls and part.text.startswith(f"{owner.text}_")
                if not (is_sibling and self.types.shape(part) is self.types.shape(owner)):
                    general.remove(owner)
        return general


def _has_a_gradient(name: Expr, rule: Expr, differentiated: set[str]) -> bool:
    """As a Bregman divergence has, in a proof that takes the gradient of its function."""
    slope = name.calls and gradient_of(rule.args[-1], name.arguments[0], is_euclidean=False)
    return isinstance(slope, Expr) and all(
        part.args[0].text in differentiated for part in parts_of(slope) if part.head is Head.GRADIENT
    )


def _compares_infinity(part: Expr) -> bool:
    """Infinity is no number, so nothing may be computed from such a premise."""
    sides = [side for side in part.args if side.head is not Head.INTERVAL]
    return part.head is Head.RELATION and any(INFINITY in (side, *side.args[:1]) for side in sides)
