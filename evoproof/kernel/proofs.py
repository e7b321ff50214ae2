"""Proofs as data: checking them, and their JSON form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal
from evoproof.kernel.numeric import rational
from evoproof.kernel.rules import apply_rule
from evoproof.language.operators import BY_NAME, Op
from evoproof.language.terms import Term, make, number, subterms, variable
from evoproof.language.types import INT, parse_signature, parse_type

MOST_TERM_SIZE = 1_000_000


@dataclass(frozen=True, eq=False)
class Proof:
    """A rule, its arguments, and a proof of each goal that it returns. Unchecked until `check` accepts it."""

    rule: str
    arguments: tuple[Any, ...] = ()
    premises: tuple[Proof, ...] = ()


def check(goal: Goal, proof: Proof) -> list[tuple[Goal, Proof]]:
    """Each distinct step with the goal that it proves. Raises ProofError unless the proof is complete."""
    steps: dict[tuple[Goal, Proof], None] = {}
    pending = [(goal, proof)]
    while pending:
        if (step := pending.pop()) not in steps:
            steps[step] = None
            goal, proof = step
            subgoals = apply_rule(proof.rule, goal, proof.arguments)
            require(
                len(subgoals) == len(proof.premises), f"{proof.rule}: {len(subgoals)} premises are needed"
            )
            pending += reversed(list(zip(subgoals, proof.premises, strict=True)))
    return list(steps)


def _terms_in(argument: Any) -> Iterator[Term]:
    if isinstance(argument, Term):
        yield argument
    elif isinstance(argument, tuple):
        for item in argument:
            yield from _terms_in(item)


def encode(proof: Proof) -> dict[str, Any]:
    """Two tables in which each entry refers only to earlier ones. The last step is the whole proof."""
    places: dict[Proof, int] = {}

    def number_steps(step: Proof) -> None:
        if step not in places:
            for premise in step.premises:
                number_steps(premise)
            places[step] = len(places)

    number_steps(proof)
    used = subterms(*(term for step in places for term in _terms_in(step.arguments)))
    terms = {term: place for place, term in enumerate(used)}

    def entry(term: Term) -> list[Any]:
        if term.op is Op.NUM:
            return [str(term.op), str(rational(term))]
        if term.op is Op.VAR:
            return [str(term.op), term.value, str(term.type)]
        stored = [str(term.op), [terms[arg] for arg in term.args]]
        return (
            stored
            if term.value is None
            else [*stored, term.value if term.op is Op.ROOT else list(term.value)]
        )

    def argument(item: Any) -> Any:
        if isinstance(item, Term):
            return {"term": terms[item]}
        if isinstance(item, Op):
            return str(item)
        return list(map(argument, item)) if isinstance(item, tuple) else item

    steps = [[step.rule, argument(step.arguments), [places[p] for p in step.premises]] for step in places]
    return {"terms": list(map(entry, terms)), "steps": steps}


def _decode_term(entry: list[Any], earlier: dict[int, Term]) -> Term:
    match entry:
        case [Op.NUM, str(digits)]:
            value = fmpq(digits)
            return number(Fraction(int(value.p), int(value.q)))
        case [Op.VAR, str(name), str(kind)]:
            return variable(
                name,
                parse_signature(kind)
                if kind == "formula" or kind.endswith("> formula")
                else parse_type(kind),
            )
        case [Op.ROOT, list(places), place] if type(place) is int:
            coefficients = [earlier[each] for each in places]
            require(
                all(term.op is Op.NUM and term.kind is INT for term in coefficients),
                "a stored root is malformed",
            )
            return make(Op.ROOT, coefficients, place)
        case [Op.ORIGIN | Op.IDENTITY | Op.DIMENSION as op, [], list(sizes)]:
            require(
                all(type(size) is str or (type(size) is int and size > 0) for size in sizes),
                "a stored size is malformed",
            )
            return make(op, (), tuple(sizes))
        case [str(op), list(places)] if op in BY_NAME and op not in (Op.CHAIN, Op.ROOT):
            term = make(BY_NAME[op], (earlier[place] for place in places))
            require(term.size <= MOST_TERM_SIZE, "a stored term is too large")
            return term
    raise ProofError("a stored term is malformed")


def _as_in_a_goal(term: Term) -> Term:
    """Its normal form, unless it is a part of that: `smooth` grows `differentiable` beside it."""
    form = normal(term)
    return term if form.op in (Op.AND, Op.OR) and term in form.args else form


def decode(data: Any) -> Proof:
    terms: dict[int, Term] = {}
    for entry in data["terms"]:
        terms[len(terms)] = _decode_term(entry, terms)

    def argument(item: Any) -> Any:
        if isinstance(item, dict):
            return _as_in_a_goal(terms[item["term"]])
        return tuple(map(argument, item)) if isinstance(item, list) else item

    steps: dict[int, Proof] = {}
    for name, arguments, premises in data["steps"]:
        steps[len(steps)] = Proof(name, argument(arguments), tuple(steps[place] for place in premises))
    return steps[len(steps) - 1]
