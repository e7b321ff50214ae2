"""What a claim means, as goals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from evoproof.kernel.definedness import defined, domain, holds
from evoproof.kernel.errors import require
from evoproof.kernel.facts import admissible
from evoproof.kernel.formulas import both, conjuncts, implies, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, normal, put, surely
from evoproof.kernel.numeric import constant_sign
from evoproof.language import Claim, Lemma
from evoproof.language.claim import stated_parts
from evoproof.language.terms import (
    BINDERS,
    FALSE,
    GROWTH,
    RELATIONS,
    TRUE,
    ZERO,
    Sort,
    Term,
    make,
    subterms,
    variable,
)

_SETTLING = {*RELATIONS, "chain", "and", "or", "not", "add", "mul", "neg", "div", "pow", "sqrt", "exp", "log"}
_SETTLING |= {"log2", "abs", "min", "max", "sinh", "cosh", "tanh"}


def growing(claim: Claim) -> Term | None:
    return None if claim.limit is None else variable(claim.limit, claim.sorts[claim.limit])


def eventual_parts(formula: Term) -> list[Term]:
    """A formula of a limit claim as parts that must all hold: plain ones, `f = O(g)` and `f = o(g)`."""
    if formula.op in ("Omega", "Theta"):
        same_sign, lower = make("ge", [make("mul", formula.args), ZERO]), make("O", formula.args[::-1])
        return [same_sign, lower] if formula.op == "Omega" else [same_sign, make("O", formula.args), lower]
    if formula.op == "and" and any(part.op in GROWTH for part in subterms(formula)):
        return [inner for part in formula.args for inner in eventual_parts(part)]
    return [formula]


def _settles(term: Term, n: Term) -> bool:
    """Whether it is built from exp, log and algebra, so that no sign in it changes for ever as n grows."""
    if n not in term.free or term is n:
        return True
    if term.op == "pow" and n in term.args[1].free and constant_sign(term.args[0]) != 1:
        return False
    return term.op in _SETTLING and all(_settles(arg, n) for arg in term.args)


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
        if part.op not in GROWTH and all(name.sort in (Sort.REAL, Sort.INT) for name in part.free)
    )
    return both(*(holds(part) for part in about_numbers if not _settles(part, n)))


def eventually_holds(part: Term, n: Term, among: Term) -> Term:
    """That a part holds for all large n that satisfy `among`."""
    if part.op in GROWTH:
        exists = _eventually_among(among, defined(*part.args), n)
        return both(exists, bind("asymptotically", implies(among, normal(part)), n))
    return _eventually_among(among, surely(holds(part)), n)


def _eventually_among(among: Term, formula: Term, n: Term) -> Term:
    left = (part for part in conjuncts(formula) if part not in conjuncts(among))
    return bind("eventually", both(*(implies(among, part) for part in left)), n)


def truth_of(claim: Claim, formula: Term) -> Term:
    """True where one of the claim's formulas holds, and false everywhere else."""
    n = growing(claim)
    if n is None:
        return surely(holds(formula))
    among = restriction(claim)
    return both(*(eventually_holds(part, n, among) for part in eventual_parts(formula)))


def _assumed(claim: Claim) -> Term:
    """The assumptions hold, and leave arbitrarily large values to the growing name."""
    n, among = growing(claim), restriction(claim)
    unbounded = TRUE if n is None or among is TRUE else negate(bind("eventually", negate(among), n))
    return both(*(truth_of(claim, formula) for formula in claim.assume), unbounded)


def _finite_moments(term: Term) -> Iterator[Term]:
    """The standing assumption: each expectation mentioned is finite, if what it averages is defined."""
    inner = [formula for arg in term.args if arg.args for formula in _finite_moments(arg)]
    if term.op in BINDERS:
        index, *limits = term.args[1:]
        wrapped = (bind("all", f, index, *map(normal, limits)) if index in f.free else f for f in inner)
        inner = [surely(implies(defined(*limits), formula)) for formula in wrapped]
    yield from inner
    if term.op in ("E", "Var"):
        exists = surely(domain(term.args[0]))
        yield implies(
            exists, both(*(part for part in conjuncts(domain(term)) if part not in conjuncts(exists)))
        )


def _throughout(claim: Claim, formula: Term) -> Term:
    n = growing(claim)
    return formula if n is None else _eventually_among(restriction(claim), formula, n)


def premises(claim: Claim) -> Term:
    formulas = (*claim.assume, claim.show)
    has_moments = any(term.op in ("E", "Var") for term in subterms(*formulas))
    finite = [_throughout(claim, f) for formula in formulas if has_moments for f in _finite_moments(formula)]
    return both(*finite, _assumed(claim))


def offered(lemma: Lemma, claim: Claim) -> Term:
    """What a lemma adds to the hypotheses of `claim`."""
    values = dict(lemma.values)
    used = {name for formula in (*lemma.claim.assume, lemma.claim.show) for name in formula.free}
    require(used <= values.keys(), f"uses: {lemma.name} lacks a value")
    normal_values = {name: normal(value) for name, value in values.items()}
    statement = put(implies(premises(lemma.claim), truth_of(lemma.claim, lemma.claim.show)), normal_values)
    return _throughout(claim, implies(surely(admissible(values)), statement))


def proof_goal(claim: Claim, lemmas: Iterable[Lemma] = ()) -> Goal:
    return Goal.of(
        [premises(claim), *(offered(lemma, claim) for lemma in lemmas)], truth_of(claim, claim.show)
    )


def vacuity_goal(claim: Claim) -> Goal:
    return Goal.of([_assumed(claim)], FALSE)
