"""Candidates for a limit claim: values of the parameters, and a sequence along which the limit is taken."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from math import inf
from typing import Any

from evoproof.errors import InputError
from evoproof.kernel.algebra import absolute, extreme, minus, negative, split, summands
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, compare, conjuncts, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import eventual_parts, growing, proof_goal, restriction
from evoproof.kernel.normal import normal, opened, put
from evoproof.kernel.scales import SignNeeded, TooShort
from evoproof.kernel.witnesses import REASONS, Witness
from evoproof.language import Claim
from evoproof.language.elaboration import has_o_term
from evoproof.language.operators import GROWTH, RELATIONS, Op
from evoproof.language.terms import FALSE, MINUS_ONE, TRUE, Term, number, subterms, variable
from evoproof.language.types import INT, REAL, Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.display import written
from evoproof.search.forms.shapes import SCALARS, is_scalar
from evoproof.search.methods.limits.expanding import Recorded, about_parameters
from evoproof.search.models.numbers import Hunt

Candidate = dict[str, Any]
_MOST_REGIONS = (3, 16, 40)
_EFFORT_WITH_O_TERMS = (100_000, 600_000, 2_000_000)
_MOST_FUNCTIONS = (6, 30, 120)
_PLAIN_FUNCTIONS = ("1", "t", "0", "1/(1 + abs(t))", "t^2", "sqrt(abs(t))", "2*t", "-t", "1/(1 + t^2)", "2^t")
# An O-term inside an expression mostly fails between functions that are nearly equal.
_NEAR_FUNCTIONS = ("t", "t + 1", "1", "abs(t)^(2/3)", "t + sqrt(abs(t))", *_PLAIN_FUNCTIONS)


def _is_numeric(name: Term) -> bool:
    return not name.random and all(
        part.sort in SCALARS for part in (name.kind.result or name.kind, *name.kind.parameters)
    )


class Sequences:
    def __init__(self, oracle: Oracle, claim: Claim, *, failing: bool) -> None:
        self.oracle, self.claim, self.failing = oracle, claim, failing
        self.n = growing(claim)
        self.parameters = [name for name in claim.names if name.sort in SCALARS and name is not self.n]
        self.goal = proof_goal(claim)
        self._seen: list[Candidate] = []

    def at_depth(self, depth: int) -> Iterator[Candidate]:
        """Those that a short proof confirms; at the greatest depth, also a few that need a search."""
        claim = self.claim
        if not all(_is_numeric(name) for name in claim.names):
            return
        # With O-terms, a failed try at a point costs more than most proofs.
        is_dear = self.failing and any(map(has_o_term, (*claim.assume, claim.show)))
        if is_dear and self.oracle.proves(self.goal):
            return
        stop = self.oracle.effort.spent + (_EFFORT_WITH_O_TERMS[depth] if is_dear else inf)
        varied = (self.failing and depth) or restriction(claim) is not TRUE
        sequences = list(dict.fromkeys(self._sequences())) if varied else ["k"]
        tried = []
        for values in islice(self._regions(self._plain(), 4), _MOST_REGIONS[depth]):
            for functions, along in product(islice(self._functions(), _MOST_FUNCTIONS[depth]), sequences):
                point = {**values, **functions, str(claim.limit): {"index": "k", "along": along}}
                tried.append({name.value: point[name.value] for name in claim.names})
                if tried[-1] not in self._seen and self.oracle.effort.spent < stop:
                    self._seen.append(tried[-1])
                    if self._is_confirmed(tried[-1]):
                        yield tried[-1]
        yield from tried[:2] if depth == 2 else ()

    def _is_confirmed(self, point: Candidate) -> bool:
        self.oracle.effort.spend(800 * len(point))
        with suppress(ProofError, InputError):
            witness = Witness(self.claim, point)
            if not self.oracle.proves(witness.example_goal()):
                return False
            ways = product(REASONS, range(len(eventual_parts(self.claim.show))))
            goals = (witness.refutation_goal(reason, part) for reason, part in ways)
            return not self.failing or any(
                all(self.oracle.holds(goal, part) for part in reversed(conjuncts(goal.show)))
                for goal in goals
            )
        return False

    def _plain(self) -> Goal:
        return Goal.of(filter(is_scalar, about_parameters(self.goal).given), FALSE)

    def _regions(self, region: Goal, splits: int) -> Iterator[Candidate]:
        """A point from each region of the parameters in which the expansions keep their shape."""
        pending = [(region, splits)]
        for region, splits in pending:
            if self.oracle.is_evident(region):
                continue
            hunt = Hunt(region, self.parameters, self.oracle.effort)
            points = (values for depth in (0, 1) for values in hunt.found(depth))
            if (values := next(points, None)) is not None:
                yield {name.value: written(value) for name, value in values.items()}
                if splits and self.parameters and (term := self._turning_term(region)) is not None:
                    sides = positive(negative(term)), compare(Op.EQ, term), positive(term)
                    pending += [(region.assuming(side), splits - 1) for side in sides]
                elif splits and self.failing and has_o_term(self.claim.show):
                    # At the least value of a count, an error term often vanishes.
                    counts = (name for name in self.parameters if name.sort is Sort.INT)
                    pending += [(region.assuming(positive(minus(k, values[k]))), 0) for k in counts]

    def _turning_term(self, region: Goal) -> Term | None:
        """A term in the parameters whose sign some expansion needs, and does not know in this region."""
        for formula in subterms(*self.goal.given, self.goal.show, opaque=(Op.EVENTUALLY, Op.ASYMPTOTICALLY)):
            try:
                self._settle(region.then(formula))
            except SignNeeded as needed:
                if needed.term.free and needed.term.free <= {*self.parameters} and is_scalar(needed.term):
                    return needed.term
            except ProofError:
                continue
        return None

    def _settle(self, goal: Goal) -> None:
        if goal.show.op in COMPARISONS and goal.show not in goal.given:
            Recorded(self.oracle, goal, variable("#"), 1).sign(goal.show.args[0])
        if goal.show.op not in (Op.EVENTUALLY, Op.ASYMPTOTICALLY):
            return
        body, x = opened(goal.show, goal.free)
        for length in (4, 7):
            expansion = Recorded(self.oracle, goal, x, length)
            with suppress(TooShort):
                if body.op in GROWTH:
                    f, g = (expansion.from_leading(expansion.of(side))[0].terms for side in body.args)
                    if f and g:
                        expansion.order(f[0][0], g[0][0])
                for part in subterms(body, opaque=COMPARISONS):
                    if part.op in COMPARISONS:
                        expansion.eventual_sign(part.args[0])
                return

    def _sequences(self) -> Iterator[str]:
        """Arguments at which the claim's integer parts and signs jump, and their neighbours."""
        yield "k"
        for term in subterms(restriction(self.claim), normal(self.claim.show)):
            if self.n not in term.free:
                continue
            cores = ["2*k"] if term.op is Op.POW and term.args[0] is MINUS_ONE else []
            for inner in subterms(term) if term.op is Op.FLOOR else ():
                if inner.op is Op.LOG and inner.args[0].op is Op.NUM:
                    cores.append(f"{written(inner.args[0])}^k")
                elif inner.op is Op.POW and inner.args[1].op is Op.NUM and inner.args[1].sort is not Sort.INT:
                    cores += [f"k^{inner.args[1].value.denominator}", "k^2 + k"]
            for coefficient, _ in map(split, summands(term.args[0])) if term.op is Op.FLOOR else ():
                cores.append(f"{coefficient.denominator}*k")
            steps = ["", " + 1", " - 1"]
            if self.claim.types[str(self.claim.limit)] is REAL:
                steps.append(" + 1/2")
            yield from (core + step for core in cores for step in steps)

    def _functions(self) -> Iterator[Candidate]:
        """Each unknown function as one of the claim's own sides, or a plain function."""
        formulas = (*self.claim.assume, self.claim.show)
        arities = {
            term.args[0].value: len(term.args) - 1 for term in subterms(*formulas) if term.op is Op.APPLY
        }
        names = [name.value for name in self.claim.names if name.sort is Sort.FUNCTION]
        large = {self.n: extreme(Op.MAX, absolute(variable("t")), number(3))} if self.n else {}
        compared = (term for term in subterms(*formulas) if term.op in (*GROWTH, *RELATIONS, Op.CHAIN))
        sides = [side for term in compared for side in term.args if side.free <= large.keys()]
        sides = [side for side in sides if not has_o_term(side)]
        plain = _NEAR_FUNCTIONS if any(map(has_o_term, formulas)) else _PLAIN_FUNCTIONS
        own = [written(put(side, large)) for side in sides] if names else []
        bodies = list(dict.fromkeys([*own, *plain, *(f"{k}*({s})" for s in own for k in ("2", "1/2"))]))
        ranks = sorted(islice(product(range(len(bodies)), repeat=len(names)), 10_000), key=sum)
        for chosen in ranks:
            yield {
                name: {
                    "arguments": ["t", *(f"t{i}" for i in range(1, arities.get(name, 1)))],
                    "values": {},
                    "otherwise": f"ceil({bodies[rank]})"
                    if self.claim.types[name].result is INT
                    else bodies[rank],
                }
                for name, rank in zip(names, chosen, strict=True)
            }
