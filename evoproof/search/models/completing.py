"""From values for some of a claim's names to values for all, at which its other assumptions hold too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

from evoproof.kernel.algebra import mul
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Op, text
from evoproof.language.terms import FALSE, HALF, TRUE, Term, free_names, substitute, subterms, variable
from evoproof.language.types import SHARED_SIZE, VECTOR, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.relevance import clusters
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.models.candidates import Candidate, Candidates
from evoproof.search.models.sketches import Sizes

_MOST_ENLARGEMENTS = 3


def with_what_it_shares(claim: Claim, places: Sequence[int]) -> list[int]:
    """Only numbers are carried over to the other assumptions, so one that shares more has to come along."""
    chosen = set(places)
    while True:
        names = claim.with_only(chosen).names
        fixed = {name for name in names if not is_scalar(name) or name.value in (claim.limit, *claim.sizes)}
        others = (place for place in range(len(claim.assume)) if place not in chosen)
        more = [group for group in clusters(claim.assume, others, {*names}) if _touches(claim, group, fixed)]
        if not more:
            return sorted(chosen)
        chosen.update(*more)


def _touches(claim: Claim, group: list[int], fixed: set[Term]) -> bool:
    return any(not fixed.isdisjoint(claim.assume[place].free) for place in group)


def completed(oracle: Oracle, claim: Claim, part: Claim, point: Candidate) -> Candidate | None:
    """`point` has values for the names of `part`. The rest may need more dimensions or outcomes."""
    if len(part.names) == len(claim.names):
        return point
    witness = Witness(part, point)
    sizes = Sizes(witness.structure.sizes[SHARED_SIZE], weights=tuple(witness.structure.weights))
    for _ in range(_MOST_ENLARGEMENTS):
        rest = _for_the_rest(oracle, claim, part, witness.values, sizes)
        if rest is not None:
            values = point | rest
            return {name.value: values[name.value] for name in claim.names}
        if witness.laws is not TRUE:
            break
        halves = tuple(mul(HALF, weight) for weight in sizes.weights for _ in range(2))
        can_pad = all(name.type is VECTOR for name in part.names if name.kind.all_sizes)
        sizes = Sizes(sizes.dimension + 1 if can_pad else sizes.dimension, weights=halves)
        point = {name.value: _enlarged(name, point[name.value], sizes) for name in part.names}
    return None


def _enlarged(name: Term, value: Any, sizes: Sizes) -> Any:
    """The same value, with each outcome cut in two, or with a further coordinate that is 0."""
    if name.random:
        return {
            "weights": list(map(text, sizes.weights)),
            "values": [x for x in value["values"] for _ in range(2)],
        }
    return value + ["0"] * (sizes.dimension - len(value)) if name.type is VECTOR else value


def _for_the_rest(
    oracle: Oracle, claim: Claim, part: Claim, numbers: Mapping[Term, Term], sizes: Sizes
) -> Candidate | None:
    others = (place for place, formula in enumerate(claim.assume) if not formula.free <= {*part.names})
    groups = [
        [claim.assume[place] for place in group] for group in clusters(claim.assume, others, {*part.names})
    ]
    problems = [[substitute(formula, numbers) for formula in group] for group in groups]
    mentioned = {*part.names}.union(*(formula.free for problem in problems for formula in problem))
    problems += [[name] for name in claim.names if name not in mentioned]
    solve = cache(partial(_solution, oracle, sizes))
    values: Candidate = {}
    for problem in problems:
        # Groups that differ only in their names have the same solution.
        free = free_names(problem)
        own = [term for term in subterms(*problem) if term in free]
        aliases = {name: variable(f"other{place}", name.type) for place, name in enumerate(own)}
        found = solve(tuple(substitute(term, aliases) for term in problem))
        if found is not None and (len(found) > len(own) or "recurrence" in str(found)):
            # These values speak of names.
            found, aliases = solve(tuple(problem)), {}
        if found is None:
            return None
        names = {alias.value: name.value for name, alias in aliases.items()}
        values = {names.get(key, key): value for key, value in found.items()} | values
    return values


def _solution(oracle: Oracle, sizes: Sizes, problem: tuple[Term, ...]) -> Candidate | None:
    """Values at which these formulas hold. A bare name may have any value."""
    names = tuple(term for term in problem if term.op is Op.VAR and term.sort is not Sort.FORMULA)
    claim = Claim(names, tuple(term for term in problem if term not in names), FALSE)
    candidates = Candidates(oracle, claim, failing=False, within=sizes)
    return next((point for depth in (0, 1) for point in islice(candidates.at_depth(depth), 1)), None)
