"""Questions about the shape of normal terms and goals."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from evoproof.kernel.algebra import add, expand, factors, mul, remembered, summands
from evoproof.kernel.definedness import conditions
from evoproof.kernel.errors import require
from evoproof.kernel.goal import Goal
from evoproof.language.operators import AVERAGING, BINDERS, OPERATORS, Op
from evoproof.language.terms import FALSE, INFINITY, ONE, TRUE, ZERO, Term, fresh, ordered, subterms
from evoproof.language.types import INT, REAL, Sort

SCALARS = (Sort.REAL, Sort.INT)
DISCRETE = frozenset({Op.FACTORIAL, Op.HARMONIC, Op.BINOMIAL, Op.SUM, Op.PROD})
TRANSCENDENTAL = frozenset({Op.LOG, *DISCRETE, *(op for op in OPERATORS if op.record.ball)})
_CLOSED = BINDERS | AVERAGING | {Op.EXPECTATION, Op.SURELY, Op.FINITE, Op.CONVERGES, Op.ROOT}
_TYPED = frozenset(
    {Op.EVERY, Op.SOME, Op.SUP, Op.INF, Op.INTEGRAL, Op.LIM, Op.DIFF, Op.MEAN, Op.ENTRY, Op.P_NORM}
)
_TYPED |= {Op.INDEPENDENT, Op.DISTRIBUTED, Op.IDENTICAL}
LARGEST = 100_000  # symbols, written out; substitution doubles that cheaply, but walking a term is not cheap
_GREED = 1.2
_UNSAMPLED = frozenset(
    {
        Op.EVENTUALLY,
        Op.ASYMPTOTICALLY,
        Op.CONVERGES,
        Op.SURELY,
        Op.FINITE,
        Op.EVERY,
        Op.SOME,
        Op.INTEGRAL,
        Op.LIM,
        Op.DIFF,
        Op.FUN,
    }
)


@remembered
def _parts(term: Term) -> tuple[Term, ...]:
    return tuple(subterms(term, opaque=_CLOSED))


def parts(*terms: Term, ops: Collection[Op] | None = None) -> list[Term]:
    """Subterms outside binders and expectations, inner ones first, optionally only those with these heads."""
    found = (part for term in terms for part in _parts(term) if ops is None or part.op in ops)
    return list(dict.fromkeys(found))


def is_power(term: Term) -> bool:
    """A power whose exponent is not a number."""
    return term.op is Op.POW and term.args[1].op is not Op.NUM


def is_root(term: Term) -> bool:
    return term.op is Op.POW and term.args[1].op is Op.NUM and term.args[1].sort is not Sort.INT


@remembered
def transcendental(term: Term) -> tuple[Term, ...]:
    """The atoms with names in them that are not algebraic."""
    return tuple(part for part in _parts(term) if part.free and (part.op in TRANSCENDENTAL or is_power(part)))


@remembered
def is_recurrence(formula: Term) -> bool:
    """A hypothesis about all indices that relates several values of one function."""
    called = [part.args[0] for part in subterms(formula) if part.op is Op.APPLY and formula.op is Op.ALL]
    return len(called) > len({*called})


def scalar_names(*terms: Term) -> list[Term]:
    return ordered({name for term in terms for name in term.free if name.type in (REAL, INT)})


@remembered
def is_scalar(term: Term) -> bool:
    """Whether values for its names are all that it takes to evaluate it."""
    if not term.args:
        return (term.type in (REAL, INT) and term.op is not Op.DIMENSION) or term in (TRUE, FALSE)
    return term.op not in _UNSAMPLED and all(map(is_scalar, term.args))


def stand_in(goal: Goal, binder: Term) -> Term:
    """A fresh name for a binder's own."""
    kind = binder.args[1].kind
    return fresh({Sort.INT: "i", Sort.REAL: "s", Sort.ITEM: "a"}.get(kind.sort, "u"), kind, goal.free)


def formulas_of(goal: Goal) -> tuple[Term, ...]:
    return (*goal.given, goal.show)


@remembered
def needs_whole(term: Term, x: Term) -> bool:
    """Whether the term only makes sense for whole x."""
    if x not in term.free or term is x:
        return False
    if term.op in BINDERS:
        return any(x in limit.free for limit in term.args[2:]) or needs_whole(term.args[0], x)
    return term.op in DISCRETE or term.op is Op.APPLY or any(needs_whole(arg, x) for arg in term.args)


def separate(term: Term, x: Term) -> tuple[Term, Term, Term]:
    """`(a, core, b)` with term = a*core + b, where a and b are free of x."""
    fixed = add(*(part for part in summands(term) if x not in part.free))
    groups: dict[Term, Term] = {}
    for part in summands(term):
        if x in part.free:
            core = mul(*(factor for factor in factors(part) if x in factor.free))
            groups[core] = add(groups.get(core, ZERO), mul(*(f for f in factors(part) if x not in f.free)))
    if len(groups) == 1:
        ((core, coefficient),) = groups.items()
        return coefficient, core, fixed
    return ONE, add(*(part for part in summands(term) if x in part.free)), fixed


def coefficients(term: Term, atoms: Iterable[Term]) -> tuple[dict[Term, Term], Term] | None:
    """The term as a linear combination of `atoms` plus a rest, if it is one."""
    require(term.size <= LARGEST, "a term has grown too large")
    atoms = frozenset(atoms)
    found: dict[Term, Term] = {}
    rest = []
    for part in summands(term):
        inside = [factor for factor in factors(part) if not atoms.isdisjoint(_parts(factor))]
        if not inside:
            rest.append(part)
            continue
        inner = ({inside[0]: ONE}, ZERO) if inside[0] in atoms else None
        if inside[0].op is Op.ADD:
            inner = coefficients(inside[0], atoms)
        if inner is None or inside[1:]:
            return None
        outside = mul(*(factor for factor in factors(part) if factor is not inside[0]))
        rest.append(mul(outside, inner[1]))
        for atom, coefficient in inner[0].items():
            found[atom] = add(found.get(atom, ZERO), mul(outside, coefficient))
    return found, add(*rest)


def polynomial_in(term: Term, x: Term) -> list[Term] | None:
    """The coefficients of `term` as a polynomial in the atom x, the constant first."""
    totals: dict[int, Term] = {}
    for part in summands(expand(term)):
        inside = [factor for factor in factors(part) if x in _parts(factor) or x in factor.free]
        degree = 0
        if inside:
            base, exponent = inside[0].args if inside[0].op is Op.POW else (inside[0], ONE)
            if inside[1:] or base is not x or exponent.op is not Op.NUM or exponent.value not in range(40):
                return None
            degree = int(exponent.value)
        totals[degree] = add(totals.get(degree, ZERO), mul(*(f for f in factors(part) if f not in inside)))
    return [totals.get(degree, ZERO) for degree in range(max(totals, default=0) + 1)]


@remembered
def difficulty(term: Term) -> float:
    """A rough measure of how hard it is to settle a term's sign; the search prefers easy goals."""
    atoms = transcendental(term)
    # A derivative or a difference removes all logarithms at once, but none that sit inside another atom.
    logs = sum(atom.op in (Op.LOG, Op.FACTORIAL, Op.HARMONIC) for atom in atoms)
    nested = sum(bool(transcendental(atom.args[0])) for atom in atoms if atom.args[0].op is not Op.FACTORIAL)
    roots = sum(1 for part in _parts(term) if is_root(part) and part.free)
    hardness = 0.4 * (len(atoms) - logs + min(logs, 1)) + 0.12 * logs + 0.3 * nested + 0.15 * roots
    if term.op in BINDERS:
        return difficulty(term.args[0]) + (0.4 if term.op in DISCRETE else 0)
    bodies = sum(difficulty(part) for part in _parts(term) if part.op in BINDERS)
    # A name that stands inside no atom is nearly free: it goes to one of its bounds, or to Z3.
    entangled = frozenset().union(*(atom.free for atom in atoms)) if atoms else term.free
    names = 0.3 * len(term.free) + 0.4 * len(entangled) + 0.2 * len(parts(term, ops=(Op.APPLY,)))
    # With one name, however long the formula, bisection and derivatives nearly always get through.
    return names + (hardness + 0.3 * bodies + term.size / 60) * (0.5 if len(term.free) == 1 else 1)


def complexity(goal: Goal) -> float:
    return _GREED * max(map(difficulty, goal.show.args if goal.show.op is Op.AND else [goal.show]))


@remembered
def is_about_sequences(term: Term) -> bool:
    """Whether it has only numbers in it, and values of functions from numbers to numbers."""
    if term.op is Op.APPLY:
        return not term.random and term.sort in SCALARS and all(map(is_about_sequences, term.args[1:]))
    if not term.args:
        return is_scalar(term) or term is INFINITY
    return term.op not in _UNSAMPLED - {Op.CONVERGES} and all(map(is_about_sequences, term.args))


def mentions_functions(*terms: Term) -> bool:
    return any(name.sort is Sort.FUNCTION for term in terms for name in term.free)


@remembered
def needs_lemmas(term: Term) -> bool:
    """Whether it has more in it than numbers, sequences and random ones of those, and names of vectors."""
    if term.op in _TYPED or term.sort in (Sort.MATRIX, Sort.ITEM, Sort.SET, Sort.SIGMA):
        return True
    if term.op is Op.APPLY:
        is_plain = not term.args[0].random and all(part.sort in SCALARS for part in (term, *term.args[1:]))
        return not is_plain or any(map(needs_lemmas, term.args[1:]))
    if term.sort is Sort.VECTOR and (term.random or term.op not in (Op.VAR, Op.ADD, Op.MUL, Op.ORIGIN)):
        return True
    return (
        term.sort is Sort.FUNCTION
        or (term.op is Op.VAR and term.sort is Sort.FORMULA)
        or any(map(needs_lemmas, term.args))
    )


def routine_parts(conjunction: Term) -> set[Term]:
    """The parts that only say that the others are defined, or that a sequence grows."""
    parts = conjunction.args
    rates = [part for part in parts if part.op is Op.ASYMPTOTICALLY]
    routine = {condition for part in parts for condition in conditions(part)}
    routine |= {part for part in rates if part.args[0].args[0] is ONE and part is not parts[-1]}
    return routine | {part for part in parts if part.op is Op.EVENTUALLY and parts[-1] in rates}
