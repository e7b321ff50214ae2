"""The few hypotheses that speak of what is left of a conclusion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from math import log

from evoproof.kernel.algebra import remembered
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES
from evoproof.kernel.goal import Goal, implicit
from evoproof.language.operators import Op
from evoproof.language.terms import Term, subterms
from evoproof.language.types import INT, Sort
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.methods.averages.knowledge import has_means
from evoproof.search.methods.lemmas.rewriting import AVERAGES

_MARKED = frozenset({Op.VAR, Op.APPLY, Op.GRAD, Op.DOT, Op.SUM, Op.EXPECTATION, Op.CONDITIONAL})
_SHORT = 12
_ALREADY_SERVED, _BROUGHT_IN = 0.3, 0.5


@remembered
def _outline(term: Term) -> Hashable | None:
    """The term with all indices alike. None if it has another bound name, which may stand for anything."""
    if term.op is Op.VAR:
        return "index" if term.kind is INT else None if term.value.startswith("#") else term
    if term.op is Op.FUN:
        return term.args[0].args[:1]
    inner = [_outline(arg) for arg in term.args]
    if None in inner:
        return None
    return term.op, term.value, frozenset(inner) if term.op in (Op.ADD, Op.MUL, Op.DOT) else tuple(inner)


@remembered
def _marks(formula: Term) -> frozenset[Hashable]:
    outlines = {_outline(part) for part in subterms(formula) if part.op in _MARKED}
    slopes = {(Op.GRAD, _outline(part.args[0])) for part in subterms(formula) if part.op is Op.GRAD}
    return frozenset((outlines | slopes | formula.free) - {None, "index"})


def _weight(mark: Hashable) -> float:
    return 3 if isinstance(mark, tuple) and mark[0] in AVERAGES else 1


def _core(formula: Term) -> Term:
    """What it says under its quantifiers and guards."""
    while formula.op in (Op.ALL, Op.EVERY, Op.OR, Op.SURELY):
        formula = formula.args[-1 if formula.op is Op.OR else 0]
    return formula


def _is_light(formula: Term) -> bool:
    """A sign, a property or a condition for being defined, which costs little to carry."""
    core = _core(formula)
    if core.op in (Op.EQ, Op.SAME):
        return False
    return core.op not in COMPARISONS or core.op is Op.NE or (core.size <= _SHORT and not has_means(core))


def ranked(goal: Goal, most: int) -> list[Term]:
    """The weighty hypotheses that best cover the conclusion's parts, and bring in the fewest others."""
    marks = {h: _marks(h) for h in goal.given if not _is_light(h) and h not in implicit(goal)}
    counts = Counter(mark for own in marks.values() for mark in own)
    rarity = {mark: _weight(mark) / log(2 + count) for mark, count in counts.items()}
    wanted = dict.fromkeys(_marks(goal.show), 1.0)

    def fit(formula: Term) -> float:
        shared = sum(sorted(rarity[mark] * wanted[mark] for mark in marks[formula] if mark in wanted))
        new = sum(mark not in wanted for mark in marks[formula])
        return round(shared / (len(marks[formula]) / 4 + new + 2), 6)

    chosen: list[Term] = []
    while marks and len(chosen) < most and fit(best := max(marks, key=fit)):
        chosen.append(best)
        for mark in marks.pop(best):
            wanted[mark] = wanted[mark] * _ALREADY_SERVED if mark in wanted else _BROUGHT_IN
    return chosen


def comparisons(goal: Goal, most: int) -> list[Term]:
    """Those, and the short bounds on its unknown values."""
    unknown = {name for name in goal.show.free if not is_scalar(name)}
    short = [h for h in goal.given if _is_light(h) and _core(h).op in INEQUALITIES and h.free & unknown]
    return [*ranked(goal, most), *short]


def is_a_property(formula: Term) -> bool:
    """One of a function, such as convexity, which brings many facts with it."""
    core = _core(formula)
    return bool(core.args) and core.args[0].sort is Sort.FUNCTION and core.op is not Op.DIFFERENTIABLE


def others_than(chosen: Sequence[Term], goal: Goal) -> list[Term]:
    """All other weighty hypotheses, and the light ones that are about other things."""
    names = goal.show.free.union(*(h.free for h in chosen))
    is_averaged = any(map(has_means, (goal.show, *chosen))) or _core(goal.show).op is Op.FINITE
    light = [h for h in goal.given if _is_light(h) and (is_averaged or _core(h).op is not Op.FINITE)]
    # A property or a bound may bring in a constant, as smoothness does.
    near = [h for h in light if len(h.free - names) <= (len(h.free) > 1)]
    names = names.union(*(h.free for h in near))
    kept = {*chosen, *implicit(Goal(tuple(chosen), goal.show)), *(h for h in light if h.free <= names)}
    return [h for h in goal.given if h not in kept]
