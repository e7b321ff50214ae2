"""Facts and quantified hypotheses as lemmas, indexed by the shapes that make them worth using."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, islice, product
from typing import NamedTuple

from evoproof.kernel.algebra import remembered
from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import FACTS, parameters, readings, scopes
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.normal import instance, normal, put
from evoproof.language import parse_term
from evoproof.language.operators import BY_NAME, Op
from evoproof.language.parser import Scope
from evoproof.language.terms import INFINITY, Term, subterms, variable, with_sizes
from evoproof.language.types import Size, Sort
from evoproof.search.engine.matching import Binding, matches, open_names, unknown

Key = tuple[Op, Term | None]
# Terms of these shapes are too common to say where a hypothesis is wanted.
_PLAIN = frozenset(
    {Op.NUM, Op.VAR, Op.ADD, Op.MUL, Op.AND, Op.OR, Op.NOT, Op.GT, Op.GE, Op.EQ, Op.NE, Op.SAME, Op.SURELY}
)
_WEAK = frozenset(
    {Op.POW, Op.EXP, Op.LOG, Op.ABS, Op.MIN, Op.MAX, Op.FLOOR, Op.DOT, Op.ELEMENT, Op.INDICATOR}
)


class Trigger(NamedTuple):
    """Patterns that must all be matched, and then values for further names."""

    patterns: tuple[Term, ...]
    assigned: tuple[tuple[Term, Term], ...] = ()


class Schema(NamedTuple):
    """A fact by its name, or a hypothesis. `names` are those that need values, in order."""

    source: str | Term
    names: tuple[Term, ...]
    triggers: tuple[Trigger, ...]
    is_unordered: bool = False  # exchanging two values gives the same instance


def _key(term: Term) -> Key:
    head = term.args[0] if term.op in (Op.APPLY, Op.GRAD) else None
    return term.op, None if head is None or open_names(head) else head


@remembered
def shapes_in(term: Term) -> tuple[Term, ...]:
    """The subterms that no binder's name occurs in, and that are worth matching."""
    found = (part for part in subterms(term) if part.op not in _PLAIN and part.free <= term.free)
    return tuple(found)


class Pool:
    """The terms that lemmas are matched against, by head."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self._by_key: dict[Key, dict[Term, None]] = {}
        self.terms: dict[Term, None] = {}
        self.add(terms)

    def add(self, terms: Iterable[Term]) -> None:
        for term in terms:
            self.terms[term] = None
            for key in {_key(term), (term.op, None)}:
                self._by_key.setdefault(key, {})[term] = None

    def add_points(self, points: Iterable[Term]) -> None:
        """Values for a name that no shape pins down."""
        self._by_key.setdefault((Op.VAR, None), {}).update(dict.fromkeys(points))

    def _matching(
        self, patterns: Sequence[Term], binding: Binding, used: tuple[Term, ...] = ()
    ) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        with suppress(ProofError):
            # `smooth` says two things, of which the last is its own.
            pattern = put(patterns[0], binding)
            pattern = conjuncts(pattern)[-1] if pattern.op is Op.AND else pattern
            for term in list(self._by_key.get(_key(pattern), ())):
                # Two values of a function in one trigger are meant to be different ones.
                if term in used and term.op is Op.APPLY:
                    continue
                for extended in matches(pattern, term, binding):
                    yield from self._matching(patterns[1:], extended, (*used, term))

    def instances(self, lemma: Schema, most: int) -> Iterator[tuple[Term, ...]]:
        """Values for the lemma's names: at most `most` for each trigger and each function it is about."""
        seen: set[object] = set()
        for trigger in lemma.triggers:
            is_about_one = isinstance(lemma.source, str) and trigger.patterns[0].sort is Sort.FORMULA
            subjects = islice(self._matching(trigger.patterns[:1], {}), most) if is_about_one else [{}]
            for subject in subjects:
                bindings = self._matching(trigger.patterns[1:] if is_about_one else trigger.patterns, subject)
                yield from islice(_new_values(lemma, trigger, bindings, seen), most)


def _new_values(
    lemma: Schema, trigger: Trigger, bindings: Iterable[Binding], seen: set[object]
) -> Iterator[tuple[Term, ...]]:
    for binding in bindings:
        try:
            complete = binding | {name: put(value, binding) for name, value in trigger.assigned}
            values = tuple(complete[name] for name in lemma.names)
        except (ProofError, KeyError):
            continue
        mark = frozenset(values) if lemma.is_unordered else values
        if mark not in seen and (isinstance(lemma.source, Term) or _are_distinct(lemma.names, values)):
            seen.add(mark)
            yield values


def _are_distinct(names: Sequence[Term], values: Sequence[Term]) -> bool:
    """A fact that compares two points says nothing of a point and itself."""
    pairs = [
        (a, b)
        for a, b in combinations(zip(names, values, strict=True), 2)
        if {a[0].value, b[0].value} == {"?x", "?y"}
    ]
    return all(a[1] is not b[1] for a, b in pairs)


@cache
def facts(level: int, heads: frozenset[Op], sizes: tuple[Size, ...]) -> list[Schema]:
    """The facts with a trigger of this level or a lower one whose first pattern has one of these heads."""
    found = []
    for name in FACTS:
        sources = [
            s for own, listed in FACTS[name].get("triggers", {}).items() if int(own) <= level for s in listed
        ]
        sources = [source for source in sources if _first_head(name, source) in heads]
        found += _as_lemmas(name, tuple(sources), sizes) if sources else []
    return found


@cache
def _first_head(name: str, source: str) -> Op:
    """Most are told by how they are written, which saves reading facts that no goal needs."""
    head = BY_NAME.get(source.partition("(")[0], INFINITY.op)
    if head is not INFINITY.op and not head.record.means and not head.record.binds:
        return head
    return normal(parse_term(source.split(";")[0], scopes(name)[0])).op


@cache
def _as_lemmas(name: str, sources: tuple[str, ...], sizes: tuple[Size, ...]) -> list[Schema]:
    found = []
    for scope, claim in zip(scopes(name), readings(name), strict=True):
        for chosen in product(sizes, repeat=len(claim.sizes)):
            resized = dict(zip(claim.sizes, chosen, strict=True))

            def pattern(source: str, scope: Scope = scope, resized: dict[Size, Size] = resized) -> Term:
                return as_pattern(with_sizes(parse_term(source, scope), resized))

            triggers = []
            for steps in (source.split(";") for source in sources):
                assigned = [step.split(":=") for step in steps if ":=" in step]
                patterns = tuple(pattern(step) for step in steps if ":=" not in step)
                triggers.append(
                    Trigger(patterns, tuple((pattern(own), pattern(value)) for own, value in assigned))
                )
            names = tuple(as_pattern(with_sizes(own, resized)) for own in parameters(claim))
            found.append(Schema(name, names, tuple(triggers), FACTS[name].get("unordered", False)))
    return found


def as_pattern(term: Term) -> Term:
    return put(term, {name: unknown(name) for name in term.free})


def concluding(sizes: tuple[Size, ...]) -> Iterator[Schema]:
    """The facts that are used backwards: the trigger of each is what it shows."""
    for name in (name for name in FACTS if FACTS[name].get("concludes")):
        yield from _as_lemmas(name, (FACTS[name]["show"],), sizes)


def _leaves(formula: Term, names: tuple[Term, ...]) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """What a hypothesis comes to under its quantifiers and guards, with an open name for each quantifier."""
    if formula.op in (Op.ALL, Op.EVERY):
        name = variable(f"?{len(names)}", formula.args[1].kind)
        yield from _leaves(instance(formula, name), (*names, name))
    elif formula.op in (Op.SURELY, Op.AND) or (formula.op is Op.OR and _is_quantified(formula.args[-1])):
        for part in formula.args[-1:] if formula.op is Op.OR else formula.args:
            yield from _leaves(part, names)
    else:
        yield names, formula


@remembered
def _is_quantified(formula: Term) -> bool:
    if formula.op in (Op.SURELY, Op.AND, Op.OR):
        return any(map(_is_quantified, formula.args))
    return formula.op in (Op.ALL, Op.EVERY)


def _candidates(body: Term) -> list[Term]:
    """The least parts of a body with open names and a shape to match; telling ones if there are any."""
    found = [part for part in shapes_in(body) if open_names(part)]
    for family in (part for part in shapes_in(body) if part.op is Op.FUN and open_names(part)):
        # One member of a family is wanted wherever it is applied.
        found.append(instance(family, variable("?point", family.args[1].kind)))
    telling = [part for part in found if part.op not in _WEAK] or found
    return [
        part
        for part in telling
        if not any(
            other is not part and other in subterms(part) and open_names(other) == open_names(part)
            for other in telling
        )
    ]


@lru_cache(maxsize=4096)
def of_hypothesis(formula: Term) -> tuple[Schema, ...]:
    """One lemma for each thing that a quantified hypothesis says."""
    found = []
    for names, body in _leaves(formula, ()) if _is_quantified(formula) else ():
        parts = _candidates(body)
        groups: list[tuple[Term, ...]] = [(part,) for part in parts if {*names} <= part.free]
        if not groups:
            groups = [pair for pair in combinations(parts, 2) if {*names} <= pair[0].free | pair[1].free]
        if len(names) > 1:
            # f(u + v) tells its names only once f(u) and f(v) have.
            lesser = [part for part in parts if len(part.free & {*names}) == 1]
            groups += [(*lesser, *group) for group in groups if len(lesser) == 2 and len(group) == 1]
            # A hypothesis about each point is wanted at the conclusion's points.
            for point in (name for name in names if name.sort is Sort.VECTOR):
                groups += [(part, point) for part in parts if {*names} - part.free == {point}]
        if names:
            found.append(Schema(formula, names, tuple(map(Trigger, groups))))
    return tuple(found)


def indices(formula: Term, terms: Iterable[Term]) -> Iterator[Term]:
    """The values of a hypothesis' outermost bound name at which it mentions one of the terms."""
    pool = Pool(terms)
    name = variable("?0", formula.args[1].kind)
    opened_up = [body for _, body in _leaves(formula, ())]
    # Inside a sum, the sum's own index may be anything.
    for body in opened_up:
        for part in subterms(body):
            if part.op is Op.APPLY and name in part.free:
                pattern = put(part, {own: unknown(own) for own in part.free - body.free})
                yield from (
                    values[0]
                    for values in pool.instances(Schema(formula, (name,), (Trigger((pattern,)),)), 16)
                )
