"""A claim: declared names, assumptions, and what to show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from evoproof.errors import InputError
from evoproof.language.parser import Scope, parse_formula, parse_term, plain_name
from evoproof.language.printing import text
from evoproof.language.syntax import MOST_DEPTH, FormulaError
from evoproof.language.terms import (
    GROWTH,
    INFINITY,
    Sort,
    Term,
    free_names,
    subterms,
    variable,
)

DECLARATIONS = (Sort.REAL, Sort.INT, Sort.FUNCTION, Sort.VECTOR, Sort.RANDOM)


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
        object.__setattr__(self, "names", tuple(sorted(names, key=lambda name: name.value)))
        if len(self.sorts) != len(names):
            raise InputError("one name is used with two sorts; rename one of them")
        if self.limit is not None and self.sorts.get(self.limit) not in (Sort.REAL, Sort.INT):
            raise InputError(f"limit {self.limit!r} is not a real or int name of this claim; declare it")
        arities: dict[Term, int] = {}
        for term in subterms(*formulas):
            if term.op in GROWTH and self.limit is None:
                raise InputError(f'{term.op}(...) needs to know what grows; add limit = "n", or --limit n')
            if term.op != "and" and any(part.op in GROWTH for part in subterms(*_formulas_in(term))):
                raise InputError("growth rates can only be joined by 'and'; state them as separate claims")
            if term.op in GROWTH and term.random:
                raise InputError("a growth rate compares numbers; put the random variable inside E[...]")
            if term.op == "apply" and arities.setdefault(term.args[0], len(term.args)) != len(term.args):
                raise InputError(f"{term.args[0].value} is called with different numbers of arguments")

    @property
    def sorts(self) -> dict[str, Sort]:
        return {name.value: name.sort for name in self.names}

    @classmethod
    def parse(
        cls,
        show: str,
        *,
        assume: Sequence[str] = (),
        real: Sequence[str] = (),
        int: Sequence[str] = (),
        function: Sequence[str] = (),
        vector: Sequence[str] = (),
        random: Sequence[str] = (),
        let: Mapping[str, str] | None = None,
        limit: str | None = None,
        fixed: Sequence[str] = (),
        others_real: bool = False,
    ) -> Claim:
        """Read a claim from the keys of a claim file. With `others_real`, undeclared names are real."""
        sorts: dict[str, Sort] = {}
        for sort, names in zip(DECLARATIONS, (real, int, function, vector, random), strict=True):
            for name in _listed(sort, names):
                sorts[_checked_name(name, sorts)] = sort
        scope = _with_definitions(Scope(sorts, others_real or not sorts), let or {})
        assumptions = []
        for place, source in enumerate(_listed("assume", assume), 1):
            with _reading(f"assume {place}"):
                assumptions.append(parse_formula(source, scope))
        with _reading("show"):
            shown = parse_formula(show, scope)
        declared = tuple(variable(name, sort) for name, sort in sorts.items())
        claim = cls(declared, tuple(assumptions), shown, limit and plain_name(limit))
        claim._check_fixed([plain_name(name) for name in _listed("fixed", fixed)])
        return claim

    @property
    def tied(self) -> list[str]:
        """The names that an assumption relates to the growing one, though they do not grow with it."""
        parts = (part for formula in self.assume for part in stated_parts(formula))
        names = free_names(part for part in parts if self.limit and _ties(part, self.limit))
        return [name.value for name in names if name.value != self.limit]

    def _check_fixed(self, fixed: list[str]) -> None:
        for name in fixed:
            if name not in self.sorts or name == self.limit:
                raise InputError(f"fixed lists {name!r}, which grows or is no name of the claim; remove it")
        for name in self.tied:
            if name not in fixed:
                raise InputError(
                    f"an assumption ties {name} to {self.limit}, which grows. If {name} may change with "
                    f"{self.limit}, declare it a function and write {name}({self.limit}); if it stays fixed, "
                    f'add fixed = ["{name}"], or --fixed {name}'
                )

    def to_json(self) -> dict[str, Any]:
        """The keys of a claim file, with definitions expanded; `Claim.parse` reads them back."""
        declared = {sort.value: [n.value for n in self.names if n.sort is sort] for sort in DECLARATIONS}
        keys = {**declared, "limit": self.limit, "fixed": self.tied}
        keys["assume"] = [self.text(formula) for formula in self.assume]
        return {key: value for key, value in keys.items() if value} | {"show": self.text(self.show)}

    def text(self, term: Term) -> str:
        """Claim syntax that reads back right even where a name of this claim shadows a built-in one."""
        return text(term, shadowed=self.sorts)


def stated_parts(formula: Term) -> list[Term]:
    """The parts that a formula joins by `and`."""
    if formula.op != "and":
        return [formula]
    return [leaf for part in formula.args for leaf in stated_parts(part)]


def _ties(formula: Term, limit: str) -> bool:
    """Whoever writes a(n) has said what changes with n, and `all(..., i, 1, n)` only sets a range."""

    def grows(term: Term) -> bool:
        return any(name.value == limit for name in term.free)

    while formula.op == "all":
        formula = formula.args[0]
    return grows(formula) and not any(term.op == "apply" and grows(term) for term in subterms(formula))


def _formulas_in(term: Term) -> list[Term]:
    return [arg for arg in term.args if arg.sort is Sort.FORMULA]


def _listed(key: str, items: Sequence[str]) -> Sequence[str]:
    if isinstance(items, str):
        raise InputError(f'{key} must be a list; write {key} = ["{items}"]')
    return items


def _with_definitions(scope: Scope, let: Mapping[str, str]) -> Scope:
    sources: dict[str, str] = {}
    for name, source in let.items():
        sources[_checked_name(name, {**scope.sorts, **sources})] = source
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
            pending.pop()
        return read[name]

    scope = replace(scope, definitions={name: partial(definition, name) for name in sources})
    for name in sources:
        definition(name)
    return scope


@dataclass(frozen=True)
class Lemma:
    """A claim offered as a fact, with a value from the using claim for each of its names."""

    name: str
    claim: Claim
    values: tuple[tuple[Term, Term], ...]
    into: Claim

    @classmethod
    def parse(cls, claim: Claim, *, values: Mapping[str, str] | None = None, into: Claim, name: str) -> Lemma:
        """Names without a value map to the name of `into` that is spelt the same."""
        given = {plain_name(key): source for key, source in (values or {}).items()}
        if strange := sorted(given.keys() - claim.sorts.keys()):
            raise InputError(f"{name} has no name {strange[0]!r}; its names are {', '.join(claim.sorts)}")
        used = free_names([*claim.assume, claim.show])
        pairs = []
        for own in claim.names:
            if own.value in given:
                with _reading(f"uses {name}, value of {own.value}"):
                    value = parse_term(given[own.value], Scope(into.sorts, others_real=not into.sorts))
            elif own.value in into.sorts:
                value = variable(own.value, into.sorts[own.value])
            elif own in used:
                raise InputError(f'{name} needs a value for {own.value!r}; write "{name}({own.value} = ...)"')
            else:
                continue
            if not fits(own, value):
                raise InputError(
                    f"{name} needs a value of sort {own.sort} for {own.value}, not {text(value)}"
                )
            pairs.append((own, value))
        return cls(name, claim, tuple(pairs), into)

    def to_json(self) -> dict[str, Any]:
        values = {own.value: self.into.text(value) for own, value in self.values}
        return {"name": self.name, "claim": self.claim.to_json(), "values": values}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], *, into: Claim) -> Lemma:
        return cls.parse(Claim.parse(**data["claim"]), values=data["values"], into=into, name=data["name"])


def fits(name: Term, value: Term) -> bool:
    """Whether `value` is the kind of thing that `name` stands for. Being whole is left to the kernel."""
    if name.sort in (Sort.FUNCTION, Sort.VECTOR):
        return value.sort is name.sort and not value.random
    is_number = value.sort in (Sort.REAL, Sort.INT, Sort.RANDOM) and value is not INFINITY
    return is_number and (name.sort is Sort.RANDOM or not value.random)
