"""Equations between vectors and matrices as rewriting rules, completed as for a Gröbner basis.

Each reduction comes with the multiples of equations that the rule `modulo` needs to check it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, affine, divide, expand, minus, mul, negative, split, summands
from evoproof.kernel.arrays import combination, dot, inverse, matmul, outer, trace, transpose
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import equal
from evoproof.kernel.normal import bind, rebuild
from evoproof.kernel.rules.vectors import Change
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TRUE, ZERO, Term, as_kind, number, subterms, variable
from evoproof.language.types import NUMBERS, REAL, Sort
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients
from evoproof.search.forms.words import (
    CLOSED,
    Word,
    array_arguments,
    closed_atoms,
    flipped,
    identity,
    letters,
    rank,
    tidied,
    weights,
)
from evoproof.search.methods.lemmas.gathering import Instance, bare, taking

Context = Callable[[Term], Term]
Multiple = tuple[Term, Context]  # an equation g == 0 and a function f; it stands for f(g) - f(0)
_MOST_MULTIPLES = 400
_MOST_TERMS = 40


class Reduction(NamedTuple):
    """A term is `rest` plus the `multiples`."""

    rest: Term
    multiples: tuple[Multiple, ...] = ()

    def inside(self, context: Context) -> Reduction:
        """For a linear context."""
        composed = tuple((equation, partial(_composed, context, f)) for equation, f in self.multiples)
        return Reduction(context(self.rest), composed)


def _composed(second: Context, first: Context, hole: Term) -> Term:
    return second(first(hole))


def _between(before: Sequence[Term], after: Sequence[Term], middle: Term) -> Term:
    return matmul(*before, middle, *after)


def scale_of(equation: Term, gap: Term) -> Term:
    """The number by which the normal equation's side must be multiplied to give `gap`."""
    own, theirs = (split(summands(side)[0])[0] for side in (gap, equation.args[0]))
    return number(own / theirs)


def change(old: Term, new: Term, multiples: Iterable[Multiple]) -> Change:
    """As the kernel takes it: with one function for each equation."""
    contexts: dict[Term, list[Context]] = {}
    for equation, context in multiples:
        contexts.setdefault(equation, []).append(context)
    functions = []
    for equation, own in contexts.items():
        hole = variable("#hole", REAL if equation.op is Op.EQ else equation.args[0].kind)
        if (body := add(*(context(hole) for context in own))) is not ZERO:
            functions.append((equation, bind(Op.FUN, body, hole)))
    return old, new, tuple(functions)


class _Rule(NamedTuple):
    equation: Term
    weight: Term  # of the leading word in it


class Rewriter:
    """`can_divide` says whether a coefficient is surely not 0. `kept` letters are eliminated last."""

    def __init__(self, effort: Effort, can_divide: Callable[[Term], bool], kept: Iterable[Term]) -> None:
        self._effort, self._can_divide, self._kept = effort, can_divide, frozenset(kept)
        self.rules: dict[Term, _Rule] = {}  # by their leading atoms
        self._words: dict[Word, Term] = {}
        self._sources: dict[Term, Instance | tuple[Multiple, ...]] = {}
        self._done: dict[Term, Reduction] = {}
        self._overlapped: set[object] = set()

    def reduced(self, term: Term) -> Term:
        return self.reduction(term).rest

    def reduction(self, term: Term) -> Reduction:
        """Of a vector, a matrix, or a linear combination of inner products and traces. Coefficients stay."""
        if not self.rules:
            return Reduction(term)
        if term.sort in NUMBERS:
            linear = coefficients(term, closed_atoms(term))
            pieces, constant = linear or ({}, term)
        else:
            pieces, constant = combination(term), ZERO
        each = {atom: self._of_atom(atom) for atom in pieces}
        if not any(found.multiples for found in each.values()):
            return Reduction(term)
        scaled = [found.inside(partial(mul, pieces[atom])) for atom, found in each.items()]
        multiples = tuple(multiple for found in scaled for multiple in found.multiples)
        self._effort.spend(12 * len(pieces) + 3 * len(multiples))
        require(len(multiples) <= _MOST_MULTIPLES, "rewriting takes too many steps")
        rest = add(constant, *(found.rest for found in scaled))
        return Reduction(expand(rest) if term.sort in NUMBERS else tidied(rest), multiples)

    def _onwards(self, first: Reduction) -> Reduction:
        then = self.reduction(first.rest)
        return Reduction(then.rest, first.multiples + then.multiples)

    def _of_atom(self, atom: Term) -> Reduction:
        if atom not in self._done:
            self._effort.spend(30)
            # A way back to this atom ends there.
            self._done[atom] = Reduction(atom)
            if (first := next(self._steps(atom), None)) is not None:
                self._effort.spend(120)
                self._done[atom] = self._onwards(first)
            elif atom.op in CLOSED:
                self._done[atom] = next(self._by_other_views(atom), self._done[atom])
        return self._done[atom]

    def _steps(self, atom: Term) -> Iterator[Reduction]:
        if atom in self.rules:
            yield self._by_rule(atom)
        for part, context in _parts(atom):
            if (found := self._of_atom(part)).multiples:
                yield found.inside(context)
        if atom.op is Op.MATMUL:
            word = atom.args
            for start in range(len(word)):
                for stop in range(start + 2, len(word) + 1):
                    if word[start:stop] in self._words:
                        found = self._by_rule(self._words[word[start:stop]])
                        yield found.inside(partial(_between, word[:start], word[stop:]))
        elif atom.op in (Op.INV, Op.MATPOW, Op.APPLY, Op.GRAD):
            yield from self._by_arguments(atom)

    def _by_rule(self, lead: Term) -> Reduction:
        equation, weight = self.rules[lead]
        others = (pair for pair in weights(equation.args[0]).items() if pair[0] is not lead)
        rest = add(*(mul(factored(divide(negative(own), weight)), atom) for atom, own in others))
        return Reduction(rest, ((equation, lambda hole: divide(hole, weight)),))

    def _by_arguments(self, letter: Term) -> Iterator[Reduction]:
        for argument in array_arguments(letter):
            rest, multiples = self.reduction(argument)
            gap = expand(minus(argument, rest))
            if multiples and gap is not ZERO:
                equation = self._derived(gap, multiples)
                context = partial(_with_argument, letter, argument, rest, scale_of(equation, gap))
                yield Reduction(context(ZERO), ((equation, context),))

    def _by_other_views(self, atom: Term) -> Iterator[Reduction]:
        """An inner product read from the right, or a trace from another letter, may hold a leading word."""
        for word, context in _views(atom):
            if (found := self.reduction(word)).multiples:
                there = self._onwards(found.inside(context))
                linear = coefficients(there.rest, [atom])
                if linear and (own := linear[0].get(atom, ONE)).op is Op.NUM and own is not ONE:
                    # It has come back with another weight, as the form of a skew matrix does.
                    there = there._replace(rest=linear[1]).inside(partial(mul, divide(ONE, minus(ONE, own))))
                if all(rank(other) < rank(atom) for other in closed_atoms(there.rest)):
                    yield there

    def _derived(self, gap: Term, multiples: tuple[Multiple, ...]) -> Term:
        """The equation that a sum of multiples is 0."""
        equation = equal(gap, ZERO)
        if equation not in self._sources:
            unit = divide(ONE, scale_of(equation, expand(gap)))
            self._sources[equation] = Reduction(ZERO, multiples).inside(partial(mul, unit)).multiples
        return equation

    def add(self, stated: Instance) -> None:
        if stated.formula.op is Op.SAME and stated.formula not in self._sources:
            self._sources[stated.formula] = stated
            self._take(stated.formula, lambda hole: hole)

    def _take(self, equation: Term, context: Context) -> bool:
        """Make a rule of what an equation says in a linear context, unless the rules already say it."""
        rest, multiples = self.reduction(context(equation.args[0]))
        if rest is ZERO or len(weights(rest)) > _MOST_TERMS:
            return False
        taken_back = Reduction(ZERO, multiples).inside(negative).multiples
        equation = self._derived(rest, ((equation, context), *taken_back))
        if equation is TRUE or (lead := self._lead(equation.args[0])) is None:
            return False
        self.rules[lead] = _Rule(equation, weights(equation.args[0])[lead])
        stale = [other for other in self.rules if other is not lead and _occurs(lead, other)]
        again = [self.rules.pop(other).equation for other in stale]
        self._words = {other.args: other for other in self.rules if other.op is Op.MATMUL}
        self._done = {}
        self._effort.spend(300)
        for other in again:
            self._take(other, lambda hole: hole)
        if lead.sort is Sort.MATRIX:
            self._take(equation, transpose)
        return True

    def _lead(self, gap: Term) -> Term | None:
        """A letter that the equation defines, or else its largest word."""
        own = weights(gap)
        defined = [
            atom
            for atom in own
            if letters(atom) == (atom,)
            and atom.op not in (Op.TRANSPOSE, Op.INV, Op.MATPOW)
            and all(atom not in subterms(other, weight) for other, weight in own.items() if other is not atom)
            and atom not in subterms(own[atom])
        ]

        def preference(atom: Term) -> tuple[Any, ...]:
            lateness = sum(affine(arg)[2] for arg in atom.args[1:] if arg.sort in NUMBERS)
            is_named = atom.op in (Op.VAR, Op.APPLY)
            # Of W = V + U, it is W that is defined.
            beside = sum(split(other)[0] * split(own[atom])[0] > 0 for other in own.values())
            is_hard = own[atom].op is not Op.NUM
            return is_hard, not is_named, -lateness if is_named else 0, atom in self._kept, beside

        options = [*sorted(defined, key=preference), max(own, key=rank)]
        usable = (atom for atom in options if letters(atom) and (atom.random or not gap.random))
        return next((atom for atom in usable if self._can_divide(own[atom])), None)

    def complete(self, invertible: Sequence[Term], longest: int, most: int) -> bool:
        """Add what follows where leading words overlap, the shortest first. Whether anything was new."""
        is_new = False
        for _ in range(most):
            pending = (
                o for o in self._overlaps(invertible) if o[0] <= longest and o[1:] not in self._overlapped
            )
            if (overlap := min(pending, key=lambda overlap: overlap[0], default=None)) is None:
                break
            self._overlapped.add(overlap[1:])
            self._effort.spend(200 + 3 * len(self.rules) ** 2)
            _, equation, before, after = overlap
            is_new |= self._take(equation, partial(_between, before, after))
        return is_new

    def _overlaps(self, invertible: Sequence[Term]) -> Iterator[tuple[int, Term, Word, Word]]:
        """Words to put before and after an equation. Rewriting goes from the left, so by the other rule."""
        leads = [
            (letters(lead), rule.equation) for lead, rule in self.rules.items() if lead.op is not Op.OUTER
        ]
        undone = {letter: inverse(letter) for letter in invertible}
        undone |= {other: letter for letter, other in undone.items() if letters(other) == (other,)}
        for word, equation in leads:
            if word[0] in undone:
                yield len(word) + 1, equation, (undone[word[0]],), ()
            if word[-1] in undone:
                yield len(word) + 1, equation, (), (undone[word[-1]],)
            for other, _ in leads:
                for shared in range(1, min(len(word), len(other))):
                    if other[-shared:] == word[:shared]:
                        yield len(word) + len(other) - shared, equation, other[:-shared], ()

    def apply(self, plan: Plan, changes: Sequence[Change], hypotheses: Sequence[Term] = ()) -> Plan:
        """Go on with the changes made, and with a proof of each equation that the rules rest on."""
        onward = plan.apply("modulo", tuple(changes), tuple(hypotheses))
        for premise in plan.premises[1:-1]:
            equation = bare(premise.goal.show)
            source = self._sources.get(equation)
            self._effort.spend(300)
            if isinstance(source, Instance):
                taking(premise, [source])
            elif source is not None:
                self.apply(premise, [change(equation.args[0], ZERO, source)])
        return onward


def _with_argument(letter: Term, old: Term, new: Term, scale: Term, hole: Term) -> Term:
    value = as_kind(add(new, mul(scale, hole)), old.kind)
    return rebuild(letter, [value if arg is old else arg for arg in letter.args])


def _parts(atom: Term) -> Iterator[tuple[Term, Context]]:
    """The arguments in which an atom is linear, each with its context."""
    args = atom.args
    match atom.op:
        case Op.MATMUL:
            for place, letter in enumerate(args):
                yield letter, partial(_between, args[:place], args[place + 1 :])
        case Op.DOT | Op.OUTER:
            join = dot if atom.op is Op.DOT else outer
            yield args[0], lambda hole: join(hole, args[1])
            yield args[1], partial(join, args[0])
        case Op.TRACE | Op.TRANSPOSE:
            yield args[0], trace if atom.op is Op.TRACE else transpose


def _views(atom: Term) -> Iterator[tuple[Term, Context]]:
    word = letters(atom)
    if atom.op is Op.DOT:
        yield matmul(*flipped(word[1:-1]), word[0]), partial(dot, word[-1])
        return
    for start in range(1, len(word)):
        yield matmul(*word[start:], *word[:start]), trace
    yield matmul(identity(word[-1].kind.sizes[1]), *flipped(word)), trace


def _occurs(lead: Term, other: Term) -> bool:
    word = letters(lead)
    for part in subterms(other):
        inside = part.args if part.op is Op.MATMUL else (part,)
        if part is lead or any(inside[start : start + len(word)] == word for start in range(len(inside))):
            return True
    return False
