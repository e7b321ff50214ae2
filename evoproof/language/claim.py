"""A claim: declared names, assumptions, and what to show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypedDict, Unpack

from evoproof.errors import InputError
from evoproof.language.elaboration import has_o_term
from evoproof.language.operators import AVERAGING, BINDERS, GROWTH, O_TERMS, RELATIONS, WRITTEN_AS, Op
from evoproof.language.parser import Scope, parse_formula, parse_term, plain_name
from evoproof.language.printing import text
from evoproof.language.signatures import fits
from evoproof.language.syntax import MOST_DEPTH, FormulaError
from evoproof.language.terms import Term, free_names, links, subterms, variable
from evoproof.language.types import INT, REAL, SHARED_SIZE, SHORT_FORMS, Size, Sort, Type, parse_type


class ClaimKeys(TypedDict, total=False):
    """What a claim has besides `show`, as in a claim file. The keys of SHORT_FORMS list names of one type."""

    assume: Sequence[str]
    types: Mapping[str, str] | None
    real: Sequence[str]
    int: Sequence[str]
    function: Sequence[str]
    vector: Sequence[str]
    random: Sequence[str]
    let: Mapping[str, str] | None
    limit: str | None
    fixed: Sequence[str]


CLAIM_KEYS = tuple(ClaimKeys.__annotations__)


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise InputError(f"{part}, {error}") from None


def _checked_name(name: str, taken: Mapping[str, Any]) -> str:
    name = plain_name(name)
    if not name.rstrip("'").isidentifier() or name in ("and", "or", "not", "inf"):
        raise InputError(f"{name!r} cannot be a name; use letters, digits and _, one name to a string")
    if name in taken:
        raise InputError(f"{name!r} is declared twice; remove one declaration")
    return name


@dataclass(frozen=True)
class Claim:
    """`show` is defined and true wherever every assumption is. `names` holds every declared variable."""

    names: tuple[Term, ...]
    assume: tuple[Term, ...]
    show: Term
    limit: str | None = None

    def __post_init__(self) -> None:
        formulas = (*self.assume, self.show)
        names = {*self.names, *free_names(formulas)}
        sizes = {size for term in subterms(*names, *formulas) for size in term.kind.all_sizes}
        names |= {variable(size, INT) for size in sizes - {SHARED_SIZE} if isinstance(size, str)}
        object.__setattr__(self, "names", tuple(sorted(names, key=lambda name: name.value)))
        if len(self.types) != len(names):
            twice = next(name.value for name in self.names if self.types[name.value] is not name.type)
            raise InputError(f"{twice} is used with two types, and a size must be an int; rename one of them")
        if self.limit is not None and self.types.get(self.limit) not in (REAL, INT):
            raise InputError(f"limit {self.limit!r} is not a real or int name of this claim; declare it")
        if self.limit in sizes:
            raise InputError(f"limit {self.limit!r} is the size of a vector or a matrix, which cannot grow")
        for part in (part for formula in formulas for part in stated_parts(formula) if has_o_term(part)):
            if self.limit is not None:
                _check_o_terms(part)
        arities: dict[Term, int] = {}
        for term in subterms(*formulas):
            if (term.op in GROWTH or term.op in O_TERMS.values()) and self.limit is None:
                name = WRITTEN_AS.get(term.op, term.op)
                raise InputError(f'{name}(...) needs to know what grows; add limit = "n", or --limit n')
            if term.op is not Op.AND and any(_has_growth(arg) for arg in term.args):
                raise InputError("growth rates can only be joined by 'and'; state them as separate claims")
            if term.op in GROWTH and term.random:
                raise InputError("a growth rate compares numbers; put the random variable inside E[...]")
            for function, count in _calls(term):
                if arities.setdefault(function, count) != count:
                    raise InputError(f"{function.value} is called with different numbers of arguments")

    @cached_property
    def types(self) -> dict[str, Type]:
        return {name.value: name.type for name in self.names}

    @cached_property
    def sizes(self) -> list[Size]:
        """Those of its vectors and matrices."""
        terms = subterms(*self.names, *self.assume, self.show)
        return list(dict.fromkeys(size for term in terms for size in term.kind.all_sizes))

    @classmethod
    def parse(cls, show: str, *, others_real: bool = False, **keys: Unpack[ClaimKeys]) -> Claim:
        """Read a claim from the keys of a claim file. With `others_real`, undeclared names are real."""
        stated, types = declared_types(keys)
        scope = _with_definitions(Scope(types, others_real or not types, bound=stated), keys.get("let") or {})
        assumptions = []
        for place, source in enumerate(_listed("assume", keys.get("assume", ())), 1):
            with _reading(f"assume {place}"):
                assumptions.append(parse_formula(source, scope))
        with _reading("show"):
            shown = parse_formula(show, scope)
        # A name that has a type only in order to be bound is no name of the claim.
        bound = {term.args[1].value for term in subterms(shown, *assumptions) if term.op in BINDERS}
        limit = keys.get("limit") and plain_name(keys["limit"] or "")
        only_bound = (stated.keys() & bound) - {limit}
        declared = tuple(variable(name, kind) for name, kind in types.items() if name not in only_bound)
        claim = cls(declared, tuple(assumptions), shown, limit)
        claim._check_fixed([plain_name(name) for name in _listed("fixed", keys.get("fixed", ()))])
        return claim

    @property
    def tied(self) -> list[str]:
        """The names that an assumption relates to the growing one, though they do not grow with it."""
        parts = (part for formula in self.assume for part in stated_parts(formula))
        names = free_names(part for part in parts if self.limit and _ties(part, self.limit))
        return [name.value for name in names if name.value != self.limit]

    def _check_fixed(self, fixed: list[str]) -> None:
        for name in fixed:
            if name not in self.types or name == self.limit:
                raise InputError(f"fixed lists {name!r}, which grows or is no name of the claim; remove it")
        for name in self.tied:
            if name not in fixed:
                raise InputError(
                    f"an assumption ties {name} to {self.limit}, which grows. If {name} may change with "
                    f"{self.limit}, declare it a function and write {name}({self.limit}); if it stays fixed, "
                    f'add fixed = ["{name}"], or --fixed {name}'
                )

    def with_only(self, places: Iterable[int]) -> Claim:
        """With only these of its assumptions, and only the names that it then needs."""
        growing = tuple(name for name in self.names if name.value == self.limit)
        return Claim(growing, tuple(self.assume[place] for place in sorted({*places})), self.show, self.limit)

    def to_json(self) -> dict[str, Any]:
        """The keys of a claim file, with definitions expanded; `Claim.parse` reads them back."""
        keys: dict[str, Any] = {
            key: [name for name, kind in self.types.items() if kind is short]
            for key, short in SHORT_FORMS.items()
        }
        keys["types"] = {
            name: str(kind) for name, kind in self.types.items() if kind not in SHORT_FORMS.values()
        }
        keys |= {"limit": self.limit, "fixed": self.tied}
        keys["assume"] = [self.text(formula) for formula in self.assume]
        return {key: value for key, value in keys.items() if value} | {"show": self.text(self.show)}

    def text(self, term: Term) -> str:
        """Claim syntax that reads back right even where a name of this claim shadows a built-in one."""
        return text(term, self.types)


def stated_parts(formula: Term) -> list[Term]:
    """The parts that a formula joins by `and`."""
    if formula.op is not Op.AND:
        return [formula]
    return [leaf for part in formula.args for leaf in stated_parts(part)]


def _ties(formula: Term, limit: str) -> bool:
    """Whoever writes a(n) has said what changes with n, and `all(..., i, 1, n)` only sets a range."""

    def grows(term: Term) -> bool:
        return any(name.value == limit for name in term.free)

    while formula.op is Op.ALL:
        formula = formula.args[0]
    return grows(formula) and not any(term.op is Op.APPLY and grows(term) for term in subterms(formula))


def _has_growth(term: Term) -> bool:
    return term.op in GROWTH or (term.op is Op.AND and any(map(_has_growth, term.args)))


def _check_o_terms(part: Term) -> None:
    if part.op not in (*RELATIONS, Op.CHAIN):
        raise InputError(
            "comparisons with O-terms can only be joined by 'and'; state them as separate claims"
        )
    if any(link.op is Op.NE and has_o_term(link) for link in links(part)):
        # Some choice of an O-term differs from anything, which is not what `f != O(g)` is taken to say.
        raise InputError("'!=' does not deny a growth rate; refute the claim with '=' instead")
    if part.random:
        raise InputError("a growth rate compares numbers; put the random variable inside E[...]")
    for term in (term for term in subterms(*part.args) if has_o_term(term)):
        is_total = term.op in (Op.SUM, Op.PROD, Op.INTEGRAL) and not any(map(has_o_term, term.args[1:]))
        if term.sort is Sort.FORMULA or term.op in AVERAGING or (term.op in BINDERS and not is_total):
            raise InputError(
                f"an O-term cannot stand there in {text(term)}; "
                "declare a function for it, and assume its growth"
            )


def _calls(term: Term) -> list[tuple[Term, int]]:
    """The functions among its arguments whose type leaves their number of arguments open, and that number."""
    count = len(term.args) - 1 if term.op is Op.APPLY else 1
    return [(arg, count) for arg in term.args if arg.sort is Sort.FUNCTION and not arg.kind.parameters]


def declared_types(keys: ClaimKeys) -> tuple[dict[str, Type], dict[str, Type]]:
    """The types that `types` gives, and those with the short forms added."""
    if strange := sorted(keys.keys() - {*CLAIM_KEYS}):
        raise TypeError(f"a claim has no key {strange[0]!r}")
    stated: dict[str, Type] = {}
    for name, source in (keys.get("types") or {}).items():
        try:
            stated[_checked_name(name, stated)] = parse_type(plain_name(source))
        except InputError as error:
            raise InputError(f"types {name}: {error}") from None
    types = dict(stated)
    given: Mapping[str, Any] = keys
    for key, kind in SHORT_FORMS.items():
        for name in _listed(key, given.get(key, ())):
            types[_checked_name(name, types)] = kind
    return stated, types


def _listed(key: str, items: Sequence[str]) -> Sequence[str]:
    if isinstance(items, str):
        raise InputError(f'{key} must be a list; write {key} = ["{items}"]')
    return items


def _with_definitions(scope: Scope, let: Mapping[str, str]) -> Scope:
    sources: dict[str, str] = {}
    for name, source in let.items():
        sources[_checked_name(name, {**scope.types, **sources})] = source
    read: dict[str, Term] = {}
    pending: list[str] = []

    def definition(name: str) -> Term:
        if name in pending:
            raise InputError(f"let {' -> '.join([*pending, name])} goes round in a circle; break the cycle")
        if len(pending) > MOST_DEPTH // 5:
            raise InputError(f"let {name} rests on too many later definitions; define each before its use")
        if name not in read:
            pending.append(name)
            with _reading(f"let {name}"):
                read[name] = parse_term(sources[name], scope)
            if has_o_term(read[name]):
                raise InputError(
                    f"let {name} has an O-term, which is another function each time; write it out"
                )
            pending.pop()
        return read[name]

    scope = replace(scope, definitions={name: partial(definition, name) for name in sources})
    for name in sources:
        definition(name)
    return scope


@dataclass(frozen=True)
class Lemma:
    """A claim offered as a fact, with values from the using claim for some of its names.

    It holds for all values of the other names, and the search finds those that it needs by matching.
    """

    name: str
    claim: Claim
    values: tuple[tuple[Term, Term], ...]
    into: Claim

    @classmethod
    def parse(cls, claim: Claim, *, values: Mapping[str, str] | None = None, into: Claim, name: str) -> Lemma:
        given = {plain_name(key): source for key, source in (values or {}).items()}
        if strange := sorted(given.keys() - claim.types.keys()):
            raise InputError(f"{name} has no name {strange[0]!r}; its names are {', '.join(claim.types)}")
        pairs = []
        for own in (own for own in claim.names if own.value in given):
            with _reading(f"uses {name}, value of {own.value}"):
                value = parse_term(given[own.value], Scope(into.types, others_real=not into.types))
            if not can_stand_for(own, value):
                raise InputError(
                    f"{name} needs a value of type {own.type} for {own.value}, not {text(value)}"
                )
            pairs.append((own, value))
        return cls(name, claim, tuple(pairs), into)

    def to_json(self) -> dict[str, Any]:
        values = {own.value: self.into.text(value) for own, value in self.values}
        return {"name": self.name, "claim": self.claim.to_json(), "values": values}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], *, into: Claim) -> Lemma:
        return cls.parse(Claim.parse(**data["claim"]), values=data["values"], into=into, name=data["name"])


def can_stand_for(
    name: Term, value: Term, sizes: dict[Size, Size] | None = None, *, at_outcome: bool = False
) -> bool:
    """Being whole is left to the kernel. `sizes` records what the named sizes of `name` stand for."""
    may_be_random = name.random or at_outcome
    return fits(name.kind, value.kind, {} if sizes is None else sizes) and (may_be_random or not value.random)
