"""Small values for the names that count or index, at which the premises about them alone hold."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from evoproof.kernel import numeric
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import Term, number, subterms
from evoproof.language.types import INT
from evoproof.search.forms.effort import Effort

_MOST_TRIES = 200
_LENGTHS, _INDICES = (3, 2, 4), (2, 1, 3)
_FRACTIONS = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 4))


def _options(name: Term, formulas: Sequence[Term], usual: Sequence[int]) -> list[Fraction]:
    own = [part.value for part in subterms(*formulas) if part.op is Op.NUM and part.kind is INT]
    stated = [value + step for value in own for step in (0, 1)]
    wholes = dict.fromkeys(map(Fraction, [*usual, 1, 3, 4, 0, 5, 6, 8, *stated, 16]))
    return [*wholes] if name.kind is INT else [*wholes, *_FRACTIONS]


def drawn_numbers(
    names: Sequence[Term], formulas: Sequence[Term], seed: int, effort: Effort
) -> dict[Term, float]:
    """If the premises cannot all be met, the later names meet as many as they can.

    Names differ from each other and from seed to seed, so that fewer formulas agree by accident.
    """
    binders = [part for part in subterms(*formulas) if part.op in BINDERS]
    lengths = {name for part in binders for limit in part.args[3:] for name in limit.free}
    sizes = {size for part in subterms(*formulas) for size in part.kind.all_sizes}
    own = [formula for formula in formulas if formula.free and formula.free <= {*names}]
    checks = {name: [one for one in own if max(one.free, key=names.index) is name] for name in names}
    options = {}
    for group, usual in (
        ([n for n in names if n in lengths], _LENGTHS),
        ([n for n in names if n not in lengths], _INDICES),
    ):
        for place, name in enumerate(group, seed):
            turned = [usual[(place + step) % len(usual)] for step in range(len(usual))]
            options[name] = _options(name, [one for one in own if name in one.free], turned)
    options |= {name: [Fraction(2), Fraction(3), Fraction(1)] for name in names if name.value in sizes}
    tries = 0

    def broken(name: Term, values: dict[Term, Fraction]) -> int:
        nonlocal tries
        tries += 1
        point = {each: numeric.value(number(value), {}) for each, value in values.items()}
        count = 0
        for formula in checks[name]:
            effort.spend(3 * formula.size)
            with suppress(numeric.Undecided):
                try:
                    count += not numeric.truth(formula, point)
                except numeric.Undefined:
                    count += 1
        return count

    def completed(values: dict[Term, Fraction]) -> dict[Term, Fraction] | None:
        if len(values) == len(names):
            return values
        name = names[len(values)]
        for value in options[name]:
            trial = values | {name: value}
            if tries < _MOST_TRIES and not broken(name, trial) and (found := completed(trial)) is not None:
                return found
        return None

    found = completed({})
    if found is None:
        found = {}
        for name in names:
            found[name] = min(options[name], key=lambda value: broken(name, found | {name: value}))
    return {name: float(value) for name, value in found.items()}
