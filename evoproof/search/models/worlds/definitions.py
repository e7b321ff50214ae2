"""Functions that a premise gives by a formula, which a world puts in their place."""

from __future__ import annotations

from collections.abc import Sequence

from evoproof.language.operators import Op
from evoproof.language.terms import Term, fresh, make, substitute
from evoproof.search.models.worlds.roles import Roles


def _equation(premise: Term) -> tuple[Term, Term] | None:
    """The call and its value. Defining a function beyond the stated range contradicts nothing."""
    bound: list[Term] = []
    while premise.op in (Op.ALL, Op.EVERY, Op.IMPLIES):
        bound += [] if premise.op is Op.IMPLIES else premise.args[1:2]
        premise = premise.args[1 if premise.op is Op.IMPLIES else 0]
    for call, value in (premise.args, premise.args[::-1]) if premise.op is Op.EQ else ():
        is_general = call.op is Op.APPLY and sorted(map(id, call.args[1:])) == sorted(map(id, bound))
        if is_general and call.args[0] not in value.free and (call.random or not value.random):
            return call, value
    return None


class Definitions:
    """Sequences are left alone: a table of their values serves as well."""

    def __init__(self, premises: Sequence[Term], roles: Roles) -> None:
        self.sources: dict[Term, Term] = {}  # for each function, its premise
        self._rules: dict[Term, tuple[Sequence[Term], Term]] = {}
        self._done: dict[Term, Term] = {}
        for premise in premises:
            if (equation := _equation(premise)) is None:
                continue
            (function, *parameters), value = equation[0].args, equation[1]
            varies = any((function, place) in roles.varying for place in range(len(parameters)))
            if varies and function not in self._rules and not self._leads_to(value, function):
                self._rules[function], self.sources[function] = (parameters, value), premise

    def _leads_to(self, term: Term, function: Term) -> bool:
        inner = (self._rules[name][1] for name in term.free if name in self._rules)
        return function in term.free or any(self._leads_to(value, function) for value in inner)

    def inlined(self, term: Term) -> Term:
        """Raises ProofError where a value cannot stand for its call."""
        if term.free.isdisjoint(self._rules):
            return term
        if term not in self._done:
            self._done[term] = self._inlined(term)
        return self._done[term]

    def _inlined(self, term: Term) -> Term:
        if term.op is Op.VAR:
            parameters, value = self._rules[term]
            return make(Op.FUN, [self.inlined(value), *parameters])
        if term.op is Op.APPLY and term.args[0] in self._rules:
            parameters, value = self._rules[term.args[0]]
            arguments = map(self.inlined, term.args[1:])
            return substitute(self.inlined(value), dict(zip(parameters, arguments, strict=True)))
        if term.op.record.binds and term.args[1] in self._mentioned(term.args[0]):
            body, index, *limits = term.args
            other = fresh(index.value, index.kind, [*body.free, *self._mentioned(body), index])
            term = make(term.op, [substitute(body, {index: other}), other, *limits])
        return make(term.op, map(self.inlined, term.args), term.value)

    def _mentioned(self, term: Term) -> set[Term]:
        """The names that its functions' formulas bring in, which a binder must not capture."""
        rules = [self._rules[name] for name in term.free if name in self._rules]
        return {name for parameters, value in rules for name in self.inlined(value).free - {*parameters}}
