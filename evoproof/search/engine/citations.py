"""Which instances of the facts about numbers to offer Z3 for a goal."""

from __future__ import annotations

from functools import lru_cache

from evoproof.kernel.goal import Goal
from evoproof.kernel.polynomials import Citation
from evoproof.kernel.rings import Ring
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.search.engine.lemmas import Pool, facts
from evoproof.search.forms.shapes import TRANSCENDENTAL, formulas_of, parts

_MOST_FOR_A_TRIGGER = 10
_HEADS = (TRANSCENDENTAL | {Op.POW}) - {Op.SUM, Op.PROD}


def citations(goal: Goal, level: int) -> tuple[Citation, ...]:
    """Level 0 orders the atoms; higher levels add tangents, at a neutral point and then between atoms."""
    atoms = (
        atom for atom in parts(*formulas_of(goal), ops=_HEADS) if atom.op is not Op.POW or _is_opaque(atom)
    )
    return _instances(tuple(atom for atom in atoms if not atom.random and atom.args), level)


@lru_cache(maxsize=1024)
def _instances(atoms: tuple[Term, ...], level: int) -> tuple[Citation, ...]:
    pool = Pool(atoms)
    found = []
    for lemma in facts(level, frozenset(atom.op for atom in atoms), ()):
        for values in pool.instances(lemma, _MOST_FOR_A_TRIGGER):
            # Z3 is told the range of each constant anyway.
            if (
                any(value.free for value in values)
                or len(values) < 2
                or lemma.triggers[0].patterns[0].op not in (Op.EXP, Op.LOG)
            ):
                found.append((str(lemma.source), values))
    return tuple(found)


def _is_opaque(power: Term) -> bool:
    """Whether Z3 knows nothing of it as a polynomial or a root."""
    exponent = power.args[1]
    if not power.free or exponent.op is not Op.NUM:
        return bool(power.free)
    return exponent.value.denominator > 12 or (exponent.value.numerator != 1 and power in Ring([power]).atoms)
