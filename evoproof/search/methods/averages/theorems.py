"""Upper bounds on a mean from the theorems whose `use` is "bound", and the values for their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice
from typing import Self, TypeVar

from evoproof.kernel.algebra import divide, expand, extreme, minus, negative, power, scaled
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import FACTS, readings, source
from evoproof.kernel.formulas import indicator, positive
from evoproof.kernel.normal import bind, expectation
from evoproof.kernel.simplify import Simplifier
from evoproof.language.operators import Op
from evoproof.language.terms import MINUS_ONE, ONE, TWO, ZERO, Term, fresh, make, subterms
from evoproof.language.types import NUMBERS, REAL
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients
from evoproof.search.forms.solving import zeros
from evoproof.search.methods.averages.evaluating import Evaluation
from evoproof.search.methods.averages.identities import sigmas_for, values_in
from evoproof.search.methods.averages.knowledge import Knowledge, affine_parts, has_means, mean_atoms
from evoproof.search.methods.averages.laws import has_head, inside, law_of, mentioned_in, with_supports
from evoproof.search.methods.averages.levels import Level, alternatives, level_of
from evoproof.search.methods.averages.library import (
    about,
    consequences,
    law_values,
    looked_up,
    names_of,
    shape,
)
from evoproof.search.methods.base import recording

_MOST_TRIED = 8
_MOST_FOR_A_TERM = 4


class Estimating(Evaluation):
    """Once a `theorem` has bounded one tail, the other is left to those of the same source."""

    theorem = ""

    def estimates(self, term: Term, side: int) -> Iterator[tuple[Self, Term]]:
        """Terms that seem to be above it (side 1) or below, each with a branch that has the reasons."""
        raise NotImplementedError

    def bounds_without_means(self, term: Term, side: int) -> Iterator[Term]:
        found = (bound for _, bound in islice(self.estimates(term, side), _MOST_TRIED))
        return (bound for bound in found if not has_means(bound))

    def best(self, term: Term, side: int) -> Term:
        """The first estimate, whose reasons are kept."""
        known, bound = next(self.estimates(term, side))
        self.adopt(known)
        return bound


Known = TypeVar("Known", bound=Estimating)


def solved_bound(known: Knowledge, formula: Term, atom: Term, side: int) -> Term | None:
    """What an inequality puts above the atom (side 1), or below it."""
    linear = coefficients(formula.args[0], [atom]) if formula.op in (Op.GE, Op.GT) else None
    if not linear or atom not in linear[0] or known.sign(linear[0][atom], strict=True) != -side:
        return None
    return divide(negative(linear[1]), linear[0][atom])


def included(known: Knowledge, chance: Term, others: Sequence[Term]) -> bool:
    """Go on knowing that a probability is at most the sum of others, as its event implies one of theirs."""
    weighted = ((MINUS_ONE, chance.args[0]), *((ONE, other.args[0]) for other in others if other.args))
    return chance in others or known.take("average", weighted, Op.GE)


def _variance(value: Term) -> Term:
    return expectation(power(minus(value, expectation(value)), TWO))


def _simplified(known: Knowledge, term: Term) -> Term:
    return Simplifier(recording(known.oracle, known.goal)[0], apart=True, taken=known.goal.free).visit(term)


class _Values:
    """Values for the names of a theorem, found when first asked for. `known` gains their reasons."""

    def __init__(self, known: Estimating, body: Term, tail: Level | None) -> None:
        self.known, self.tail = known, tail
        self.found: dict[str, Term | None] = dict(values_in(known, body))
        self.value = self.found.get("Z")

    def get(self, name: str) -> Term | None:
        if name not in self.found:
            self.found[name] = None
            if self.value is not None and name in ("level", "t", "delta", "spread") and self.tail:
                self.found[name] = self._of_the_tail(name, self.value, self.tail)
            elif self.value is not None and name in ("low", "high"):
                with_supports(self.known, self.value)
                self.found[name] = self.known.limit(self.value, 1 if name == "high" else -1)
            elif self.value is not None and self.value.op is Op.SUM and "n" in self.found:
                self.found[name] = self._of_the_terms(name, self.value)
        return self.found[name]

    def beside(self, given: dict[str, Term], name: str) -> Term | None:
        return given.get(name) or self.get(name)

    def _of_the_tail(self, name: str, value: Term, tail: Level) -> Term | None:
        known = self.known
        if name == "spread":
            is_worth_it = self.get("t") is not None and known.holds(make(Op.FINITE, [power(value, TWO)]))
            return known.best(_variance(value), 1) if is_worth_it else None
        if name == "level":
            if not known.holds(make(Op.FINITE, [value])):
                return None
            mean = known.value(expectation(value))
            is_centred = not has_means(expand(minus(known.value(tail.level), mean)))
            return mean if is_centred else known.best(mean, tail.side)
        if (level := self.get("level")) is None or (name == "delta" and level is ZERO):
            return None
        gap = factored(expand(scaled(tail.side, minus(known.value(tail.level), level))))
        if has_means(gap):
            return None
        return gap if name == "t" else factored(divide(gap, level))

    def _of_the_terms(self, name: str, total: Term) -> Term | None:
        there, body, index = inside(self.known, total)
        if name == "F":
            return next((bind(Op.FUN, sigma, index) for sigma in sigmas_for(there, body)), None)
        if name == "V2":
            variances = bind(Op.SUM, _variance(body), index, *total.args[2:])
            return self.known.best(variances, 1)
        with_supports(there, body)
        low, high = there.limit(body, -1), there.limit(body, 1)
        if low is None or high is None:
            return None
        if name == "w":
            return self.known.simplified(bind(Op.SUM, power(minus(high, low), TWO), index, *total.args[2:]))
        if name == "c":
            mean = there.value(expectation(body))
            most = _simplified(there, extreme(Op.MAX, minus(high, mean), minus(mean, low)))
            return None if index in most.free else most
        return bind(Op.FUN, low if name == "a" else high, index) if name in ("a", "b") else None


def _best_factors(known: Estimating, fact: str, values: _Values, atom: Term) -> Iterator[Term]:
    """Values of s: where the bound is least as a function of it, and those that the goal has."""
    s = fresh("s", REAL, known.goal.free)
    trial = type(known)(known.oracle, known.goal.assuming(positive(s)), known.prover)
    for formula in consequences(looked_up(fact, partial(values.beside, {"s": s}))):
        for own in (
            own for own in mean_atoms(formula) if s not in own.free and own.args[0].op is atom.args[0].op
        ):
            bound = solved_bound(trial, formula, own, 1)
            for plain in islice(trial.bounds_without_means(bound, 1), 1) if bound else ():
                with suppress(ProofError):
                    places = zeros(derivative(_simplified(trial, plain), s), s)
                    yield from (p for p in places if known.sign(p) == 1)
    formulas = (known.root.show, *known.root.given)
    for exponential in (part for part in subterms(*formulas) if part.op is Op.EXP and part.random):
        slope = affine_parts(exponential.args[0])[0]
        if slope.free <= known.goal.free and (side := known.sign(slope)):
            yield scaled(side, slope)


def _chosen(known: Estimating, fact: str, values: _Values, atom: Term) -> Iterator[dict[str, Term]]:
    """Values for the names that leave a choice."""
    if "p" in names_of(fact) and shape(atom.args[0]) is Op.EXISTS:
        there, body, index = inside(known, atom.args[0].args[0])
        chance = expectation(indicator(body))
        bounds = islice(there.bounds_without_means(chance, 1), _MOST_FOR_A_TERM)
        yield from ({"p": bind(Op.FUN, bound, index)} for bound in chain(bounds, [chance]))
    elif "s" in names_of(fact) and "s" not in values.found:
        yield from ({"s": s} for s in dict.fromkeys(_best_factors(known, fact, values, atom)))
    else:
        yield {}


@cache
def _needs_independence(fact: str) -> bool:
    return any(has_head(part, Op.INDEPENDENT) for part in readings(fact)[0].assume)


def _is_on_the_side(known: Knowledge, chance: Term, tails: Sequence[Level]) -> bool:
    """Whether a theorem's event may follow from each of the tails."""
    found = level_of(known, chance.args[0].args[0]) if chance.args[0].op is Op.INDICATOR else None
    if found is None or not tails:
        return False
    return found.value.op is Op.ABS or [(tail.value, tail.side) for tail in tails] == [
        (found.value, found.side)
    ]


def by_theorems(start: Known, atom: Term) -> Iterator[tuple[Known, Term]]:
    body = atom.args[0]
    found = level_of(start, body.args[0]) if body.op is Op.INDICATOR else None
    tails = [found] if found and found.op in (Op.GE, Op.GT) else []
    if found and found.value.op is Op.ABS and (sides := alternatives(found)):
        tails = list(filter(None, (level_of(start, side) for side in sides)))
    if (shape(body) is Op.INDICATOR and not tails) or body.sort not in NUMBERS:
        return
    base = start.branch()
    values = _Values(base, indicator(tails[0].formula) if tails else body, tails[0] if tails else None)
    value = values.value if mentioned_in(base, body, Op.DISTRIBUTED) else None
    law = law_of(base, value) if value else None
    facts = [*(about("bound", law.op, shape(body)) if law else ()), *about("bound", None, shape(body))]
    for fact in facts:
        is_other = tails and start.theorem and source(start.theorem) != source(fact)
        if is_other or (_needs_independence(fact) and not mentioned_in(base, body, Op.INDEPENDENT)):
            continue
        if tails[1:] and "abs(" not in FACTS[fact]["show"]:
            continue
        fixed = dict(law_values(fact, {"Z": law} if law else {}))
        for chosen in _chosen(base, fact, values, atom):
            cited = looked_up(fact, partial(values.beside, fixed | chosen))
            for formula in consequences(cited):
                own = [
                    each for each in mean_atoms(formula) if each is atom or _is_on_the_side(base, each, tails)
                ]
                bound = solved_bound(base, formula, own[0], 1) if own else None
                known = base.branch()
                if cited and bound and known.take("cite", *cited) and included(known, atom, own[:1]):
                    known.theorem = fact if tails else known.theorem
                    yield known, known.simplified(bound) if has_head(bound, Op.SUM) else bound
