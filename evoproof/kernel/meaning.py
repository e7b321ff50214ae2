"""What a claim means, as goals."""

from __future__ import annotations

from collections.abc import Iterable

from evoproof.kernel.definedness import defined, finite_moments, has_moments, holds
from evoproof.kernel.errors import require
from evoproof.kernel.facts import admissible, sizes_for
from evoproof.kernel.formulas import at_least, both, compare, conjuncts, implies, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, normal, put, surely
from evoproof.kernel.numeric import constant_sign
from evoproof.kernel.o_terms import for_every, for_some, with_factors
from evoproof.language import Claim, Lemma
from evoproof.language.claim import stated_parts
from evoproof.language.elaboration import build, has_o_term
from evoproof.language.operators import GROWTH, Op
from evoproof.language.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    as_kind,
    dimension,
    fresh,
    links,
    make,
    subterms,
    variable,
    with_sizes,
)
from evoproof.language.types import INT, REAL, SHARED_SIZE, Sort


def growing(claim: Claim) -> Term | None:
    return None if claim.limit is None else variable(claim.limit, claim.types[claim.limit])


def eventual_parts(formula: Term) -> list[Term]:
    """A formula of a limit claim as parts that must all hold.

    They are plain formulas, `f = O(g)`, `f = o(g)`, and comparisons of two sides with O-terms inside.
    """
    if formula.op is Op.CHAIN and has_o_term(formula):
        return [part for link in links(formula) for part in eventual_parts(build(link.op, link.args))]
    if formula.op in (Op.OMEGA, Op.THETA):
        same_sign, lower = make(Op.GE, [make(Op.MUL, formula.args), ZERO]), make(Op.BIG_O, formula.args[::-1])
        return (
            [same_sign, lower] if formula.op is Op.OMEGA else [same_sign, make(Op.BIG_O, formula.args), lower]
        )
    if formula.op is Op.AND and _is_about_growth(formula):
        return [inner for part in formula.args for inner in eventual_parts(part)]
    return [formula]


def _is_about_growth(formula: Term) -> bool:
    return has_o_term(formula) or any(part.op in GROWTH for part in subterms(formula))


def _settles(term: Term, n: Term) -> bool:
    """Whether it is built from exp, log and algebra, so that no sign in it changes for ever as n grows."""
    if n not in term.free or term is n:
        return True
    if term.op is Op.POW and n in term.args[1].free and constant_sign(term.args[0]) != 1:
        return False
    return term.op.record.settles and all(_settles(arg, n) for arg in term.args)


def restriction(claim: Claim) -> Term:
    """The values of the growing name that the assumptions leave, such as the even ones.

    An assumption that settles holds for all large values or for none, and so need not be listed here.
    """
    n = growing(claim)
    if n is None:
        return TRUE
    stated = (part for formula in claim.assume for part in stated_parts(formula))
    about_numbers = (
        part
        for part in stated
        if not _is_about_growth(part) and all(name.type in (REAL, INT) for name in part.free)
    )
    return both(*(holds(part) for part in about_numbers if not _settles(part, n)))


def eventually_holds(part: Term, n: Term, among: Term, *, is_assumed: bool = False) -> Term:
    """That a part holds for all large n that satisfy `among`.

    It must for every choice of the O-terms on its left and some of those on its right; if assumed, for some.
    """
    if has_o_term(part):
        plain, left, right = with_factors(part, n)
        true = eventually_holds(plain, n, among)
        return for_some([*left, *right], true) if is_assumed else for_every(left, for_some(right, true))
    if part.op in GROWTH:
        exists = _eventually_among(among, defined(*part.args), n)
        return both(exists, bind(Op.ASYMPTOTICALLY, implies(among, normal(part)), n))
    return _eventually_among(among, surely(holds(part)), n)


def _eventually_among(among: Term, formula: Term, n: Term) -> Term:
    left = (part for part in conjuncts(formula) if part not in conjuncts(among))
    return bind(Op.EVENTUALLY, both(*(implies(among, part) for part in left)), n)


def truth_of(claim: Claim, formula: Term, *, is_assumed: bool = False) -> Term:
    """True where one of the claim's formulas holds, and false everywhere else."""
    n = growing(claim)
    if n is None:
        return surely(holds(formula))
    among = restriction(claim)
    return both(
        *(eventually_holds(part, n, among, is_assumed=is_assumed) for part in eventual_parts(formula))
    )


def _assumed(claim: Claim) -> Term:
    """The assumptions hold, and leave arbitrarily large values to the growing name."""
    n, among = growing(claim), restriction(claim)
    unbounded = TRUE if n is None or among is TRUE else negate(bind(Op.EVENTUALLY, negate(among), n))
    stated = (truth_of(claim, formula, is_assumed=True) for formula in claim.assume)
    return both(*stated, unbounded, _sized(claim))


def _throughout(claim: Claim, formula: Term) -> Term:
    n = growing(claim)
    return formula if n is None else _eventually_among(restriction(claim), formula, n)


def _sized(claim: Claim) -> Term:
    """Each name that is a size is the dimension which it labels."""
    names = [variable(size, INT) for size in claim.sizes if isinstance(size, str) and size != SHARED_SIZE]
    return both(*(both(at_least(name, ONE), compare(Op.EQ, name, dimension(name.value))) for name in names))


def premises(claim: Claim) -> Term:
    formulas = [formula for formula in (*claim.assume, claim.show) if has_moments(formula)]
    finite = [_throughout(claim, f) for formula in formulas for f in finite_moments(formula)]
    return both(*finite, _assumed(claim))


def _restricted(value: Term, name: Term) -> Term:
    """A function stands for a sequence at the integers only, which matters to `increasing`."""
    if name.kind.parameters != (INT,) or value.kind.parameters == (INT,):
        return value
    index = fresh("i", INT, value.free)
    return normal(make(Op.FUN, [make(Op.APPLY, [value, index]), index]))


def offered(lemma: Lemma, claim: Claim) -> Term:
    """What a lemma adds to the hypotheses of `claim`. It holds for all values of a name that has none."""
    own = lemma.claim
    statement = implies(premises(own), truth_of(own, own.show))
    values = dict(lemma.values)
    for name in reversed(own.names):
        if name not in values and name in statement.free:
            require(not name.random and name.sort is not Sort.FUNCTION, f"uses: {lemma.name} lacks a value")
            statement = bind(Op.EVERY, statement, name)
    sizes = sizes_for(values)
    statement = with_sizes(statement, sizes)
    sized = {with_sizes(name, sizes): value for name, value in values.items()}
    normal_values = {
        name: _restricted(as_kind(normal(value), value.kind), name) for name, value in sized.items()
    }
    return _throughout(claim, implies(surely(admissible(values)), put(statement, normal_values)))


def proof_goal(claim: Claim, lemmas: Iterable[Lemma] = ()) -> Goal:
    return Goal.of(
        [premises(claim), *(offered(lemma, claim) for lemma in lemmas)], truth_of(claim, claim.show)
    )


def vacuity_goal(claim: Claim) -> Goal:
    return Goal.of([_assumed(claim)], FALSE)
