"""Steps shared by the tactics that reduce vectors and random variables to numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from evoproof.kernel.algebra import (
    add,
    divide,
    expand,
    minus,
    mul,
    negative,
    power,
    primitive,
    remembered,
    scaled,
    split,
    summands,
)
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.definedness import conditions
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, TRUE, TWO, ZERO, Term, fresh, number, subterms
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.engine.citations import citations
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import (
    SCALARS,
    coefficients,
    formulas_of,
    is_root,
    is_scalar,
    mentions_functions,
    needs_lemmas,
    parts,
    transcendental,
)


def mentions(sort: Sort, *terms: Term) -> bool:
    return any((name.kind.result or name).sort is sort for term in terms for name in term.free)


def has(sort: Sort, goal: Goal) -> bool:
    return mentions(sort, *formulas_of(goal))


def mentions_randomness(*terms: Term) -> bool:
    return any(name.random for term in terms for name in term.free)


def has_randomness(goal: Goal) -> bool:
    return mentions_randomness(*formulas_of(goal))


def dropping(plan: Plan, hypotheses: Iterable[Term]) -> Plan:
    dropped = tuple(hypotheses)
    return plan.apply("drop", dropped) if dropped else plan


def names_for(goal: Goal, atoms: Iterable[Term], stem: str) -> dict[Term, Term]:
    names: dict[Term, Term] = {}
    for atom in atoms:
        names[atom] = fresh(stem, Sort.REAL, {*goal.free, *names.values()})
    return names


def naming(plan: Plan, names: dict[Term, Term]) -> Plan:
    """Go on with each atom replaced by its name, the outer ones first."""
    for atom in sorted(names, key=lambda atom: -atom.size):
        if atom in subterms(*formulas_of(plan.goal)):
            plan = plan.apply("generalise", names[atom], atom)
    return plan


@remembered
def is_opaque(term: Term) -> bool:
    """Whether the tactics for numbers and for names of vectors know nothing of its value."""
    if not term.args and term.op not in (Op.DIMENSION, Op.IDENTITY):
        return False
    if term.sort in ARRAYS:
        return term.sort is Sort.VECTOR and term.op not in (Op.ADD, Op.MUL)
    if term.sort not in SCALARS or term.op is Op.DOT:
        return False
    if term.op.record.binds or term.op.record.averages:
        return not is_scalar(term) and (
            mentions_functions(term) or needs_lemmas(term) or mentions_randomness(term)
        )
    return term.op is Op.DIMENSION or any(arg.sort not in (*SCALARS, Sort.FORMULA) for arg in term.args)


@remembered
def outermost(term: Term) -> tuple[Term, ...]:
    """Its names and opaque terms, other than those inside an opaque term."""
    if term.op is Op.VAR or is_opaque(term):
        return (term,)
    if term.op.record.binds:
        return ()
    return tuple(dict.fromkeys(atom for arg in term.args for atom in outermost(arg)))


def _is_readable(formula: Term) -> bool:
    """Whether it only compares numbers, or equates vectors."""
    if formula.op in (Op.AND, Op.OR):
        return all(map(_is_readable, formula.args))
    return formula.op in COMPARISONS or (formula.op is Op.SAME and formula.args[0].sort is Sort.VECTOR)


def as_names(plan: Plan) -> Plan:
    """Go on with a fresh name for each opaque term, and with only the hypotheses that compare them."""
    if plan.goal.show.op is Op.SURELY:
        plan = plan.apply("pointwise")
    plan = plan.apply("drop", tuple(h for h in plan.goal.given if not _is_readable(h)))
    while atoms := [atom for atom in parts(*formulas_of(plan.goal)) if is_opaque(atom)]:
        atom = max(reversed(atoms), key=lambda atom: atom.size)
        if atom.op.record.within[0] >= 0:
            plan = plan.apply("cut", at_least(atom, number(Fraction(atom.op.record.within[0]))))
        stem = atom.args[0].value if atom.op is Op.APPLY else "g" if atom.op is Op.GRAD else "S"
        plan = plan.apply("generalise", fresh(f"{stem}_", atom.type, plan.goal.free), atom)
    return plan


def where_defined(plan: Plan, terms: Iterable[Term], is_known: Callable[[Term], bool]) -> Plan:
    """Go on in the case that the terms are defined. The other cases are left as holes."""
    for condition in dict.fromkeys(condition for term in terms for condition in conditions(term)):
        if condition.op in COMPARISONS and not is_known(condition):
            sides = [condition.args[0], negative(condition.args[0])] if condition.op is Op.NE else []
            signs = (at_least(side, strict=True) for side in sides if is_known(at_least(side)))
            plan.apply("cases", next(signs, condition))
            plan = plan.premises[1]
    return plan


def adding_up(plan: Plan, fact: Term, weighted: Sequence[tuple[Term, Term]], rest: Term) -> Plan:
    """Prove f >= 0 or f > 0, where f is `fact` plus the weighted hypotheses plus `rest`.

    It is given that fact >= 0. The holes left are the signs of the weights and, last, of `rest`.
    """
    lower = minus(plan.goal.show.args[0], fact)
    if lower is ZERO and plan.goal.show.op is Op.GE:
        return plan
    plan = dropping(plan.apply("estimate", lower, False), Goal.of([at_least(fact)], TRUE).given)
    left = add(rest, *(mul(weight, formula.args[0]) for weight, formula in weighted))
    if plan.goal.show.op in INEQUALITIES:
        plan = plan.apply("factor", number(1 / primitive(lower)[0]), left)
    for weight, formula in weighted:
        if plan.goal.show.op not in INEQUALITIES:
            return plan
        piece, unit = mul(weight, formula.args[0]), 1 / primitive(left)[0]
        left = minus(left, piece)
        onward = plan.apply("estimate", scaled(unit, left), formula.op is Op.GT and rest is ZERO)
        gap, plan = plan.premises[1], onward
        if weight.op is not Op.NUM and formula.op is Op.EQ:
            gap.apply("rewrite", formula.args[0], ZERO)
        elif weight.op is not Op.NUM and gap.goal.show.op in INEQUALITIES:
            gap.apply("factor", scaled(1 / primitive(piece)[0], weight), formula.args[0])
    return plan


def with_named_root(plan: Plan, square: Term) -> Plan:
    """Go on with a name r >= 0 for the square root of a term. An atom is then replaced by r^2."""
    name, root = fresh("r", Sort.REAL, plan.goal.free), power(square, HALF)
    plan = plan.apply("define", name, root)
    for lemma in (at_least(name), compare(Op.EQ, power(name, TWO), square)):
        onward = plan.apply("cut", lemma)
        plan.premises[1].apply("rewrite", name, root)
        plan = onward
    content, core = split(root)
    plan = plan.apply("rewrite", core, scaled(1 / content, name))
    return plan.apply("rewrite", square, power(name, TWO)) if square.op in (Op.VAR, Op.DOT) else plan


def _slope(formula: Term, name: Term) -> Term | None:
    """What multiplies the name, if the formula is a comparison that is linear in it."""
    linear = coefficients(formula.args[0], [name]) if formula.op in (*INEQUALITIES, Op.EQ) else None
    return linear[0].get(name) if linear and name not in linear[1].free else None


def _without_squares(plan: Plan, roots: frozenset[Term]) -> Plan:
    """Go on with r*s >= |c| in place of r^2*s^2 >= c^2, where r and s are among the `roots`."""
    for formula in plan.goal.given if roots else ():
        sides = (
            sorted(summands(formula.args[0]), key=lambda side: split(side)[0]) if formula.op is Op.GE else []
        )
        if [split(side)[0] for side in sides] == [-1, 1] and sides[1].free and sides[1].free <= roots:
            small, large = (put(sides[i], {x: power(x, HALF) for x in sides[i].free}) for i in (0, 1))
            if not any(map(is_root, parts(small, large))) and negative(small).op is Op.VAR:
                for lemma in (at_least(large, small), at_least(large, negative(small))):
                    onward = plan.apply("cut", lemma)
                    dropping(plan.premises[1], [h for h in plan.goal.given if not h.free <= formula.free])
                    plan = onward
                plan = plan.apply("drop", (formula,))
    return plan


def compacted(oracle: Oracle, plan: Plan, names: Iterable[Term]) -> Plan:
    """Go on without those of the names that an equation fixes or that are bounded on one side only."""
    names = list(names)
    before = plan.goal.free
    for name in names:
        if power(name, HALF) in parts(plan.goal.show):
            plan = with_named_root(plan, name)
    plan = _without_squares(plan, plan.goal.free - before)
    while True:
        plan = dropping(plan, [h for h in plan.goal.given if h.op is Op.EQ and is_zero(h.args[0])])
        goal = plan.goal
        oracle.effort.spend(3 * sum(formula.size for formula in formulas_of(goal)))
        options = []
        for name in names:
            slopes = {h: _slope(h, name) for h in formulas_of(goal) if name in h.free}
            plain = {h: slope for h, slope in slopes.items() if slope is not None and slope.op is Op.NUM}
            sides = {slope.value > 0 for slope in plain.values()}
            if (
                plain == slopes
                and len(sides) == 1
                and all(h.op is not Op.EQ and h is not goal.show for h in plain)
            ):
                plan = dropping(plan, plain)
            awkward = (
                sum(slope is None for slope in slopes.values()),
                sum(s.size for s in slopes.values() if s),
            )
            options += [
                ((*awkward, h.size), name, minus(name, divide(h.args[0], slope)))
                for h, slope in plain.items()
                if h.op is Op.EQ and h in goal.given
            ]
        if options:
            _, name, value = min(options, key=lambda option: option[0])
            plan = plan.apply("rewrite", name, expand(value))
            names.remove(name)
        if plan.goal == goal:
            return dropping(plan, [h for h in goal.given if h.op is Op.GE and _says_nothing(h, goal)])


def _says_nothing(formula: Term, goal: Goal) -> bool:
    simple = tuple(h for h in goal.given if len(h.free) == 1 and h is not formula)
    return is_zero(formula.args[0]) or (len(formula.free) > 1 and bounds_of(simple).shows(formula))


def is_promising(oracle: Oracle, goal: Goal, *, patient: bool) -> bool:
    """Whether to go on with a goal about numbers. Unless `patient`, an algebraic one must fall to Z3 now."""
    if oracle.is_evident(goal):
        return True
    if goal.show.op in (*COMPARISONS, Op.OR, Op.FALSE) and not any(map(transcendental, formulas_of(goal))):
        if oracle.z3(goal, citations(goal, 0), 200_000 if patient else 20_000):
            return True
        # Z3 does better once the roots in the conclusion are squared away.
        return patient != any(map(is_root, parts(goal.show))) and not oracle.is_false(goal)
    return not patient and not oracle.is_false(goal)
