"""A link's counterexample, exact and checked by the kernel."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evoproof.errors import InputError, ProofError
from evoproof.kernel.normal import normal
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Op, Term, text
from evoproof.language.terms import ONE, TWO, make, number, subterms
from evoproof.language.types import NUMBERS, REAL
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.algebra import LOG_BASE
from evoproof.reviewing.confirming import cited, cited_by
from evoproof.reviewing.doubting import Doubt
from evoproof.reviewing.finding import Finding, Value
from evoproof.reviewing.notation import in_notation
from evoproof.search import decide
from evoproof.search.forms.display import plain
from evoproof.search.forms.effort import Exhausted
from evoproof.search.models.worlds.exact import exact_points
from evoproof.search.models.worlds.experiments import Sample
from evoproof.search.models.worlds.graph import NoValue

Values = dict[str, Any]
_BARE_LOG = re.compile(r"\\log(?!_)")
_SHARE_FOR_A_POINT, _SHARE_FOR_A_SEARCH = 0.15, 0.5


def refuted(doubt: Doubt, finding: Finding) -> Finding | None:
    """The finding with a counterexample, and the premises that it meets exactly. Its own come first."""
    needed = [one.term for one in cited_by(finding, doubt.problem)]
    for premises, claim, hint in _trials(doubt, needed):
        with suppress(InputError):
            share = _SHARE_FOR_A_POINT if hint else _SHARE_FOR_A_SEARCH
            decision = decide(claim, hint=hint, seconds=doubt.seconds, share=share)
            judgement = decision.judgement
            if judgement and judgement.verdict == "refuted" and judgement.reason == "false":
                return replace(
                    finding,
                    claim=claim.to_json(),
                    premises=cited([one for one in doubt.problem.assumptions if one.term in premises]),
                    certificate=decision.certificate,
                    witness=judgement.witness,
                    values=_values(doubt, claim, judgement.witness or {}),
                )
    return None


def _trials(doubt: Doubt, needed: Collection[Term]) -> Iterator[tuple[Sequence[Term], Claim, Values | None]]:
    """With ever fewer premises, since one equation with an irrational root spoils a point."""
    goal, sample = doubt.problem.goal, doubt.failure
    if sample is None or not _fails_in_each_base(doubt, sample):
        return
    used = [one for one in doubt.stated if one in needed]
    names = goal.free.union(*(one.free for one in used))
    met = [one for one in doubt.stated if one not in sample.scene.left_out]
    own = [one for one in met if one.free <= names]
    few = [one for one in own if one in used or one in doubt.bounds]
    tiers = [(own, own), (few, own), (doubt.bounds, [])]
    for premises, others in dict.fromkeys((tuple(first), tuple(second)) for first, second in tiers):
        sample.scene.effort.renew(doubt.seconds, _SHARE_FOR_A_SEARCH)
        with suppress(Exhausted):
            yield from (
                (premises, *trial) for trial in list(exact_points(sample, premises, [*others, *doubt.usual]))
            )
    signs = [sign for sign in doubt.signs if sign not in sample.scene.left_out]
    yield few, Claim((), (*few, *signs), goal), None


def _in_base(term: Term, base: Term) -> Term:
    args = [_in_base(arg, base) for arg in term.args]
    if term.op in (Op.LOG, Op.LOG2) and len(args) == 1:
        return make(Op.LOG, [*args, base])
    return make(term.op, args, term.value) if args else term


def _fails_in_each_base(doubt: Doubt, sample: Sample) -> bool:
    """Many authors never say which logarithm they mean."""
    problem = doubt.problem
    base = problem.work.symbols.variable(LOG_BASE, REAL)
    bases = (TWO, make(Op.EXP, [ONE]), number(10))
    cases = [make(Op.EQ, [base, usual]) for usual in bases if base in problem.goal.free]
    if _BARE_LOG.search(written(problem.link)):
        cases += [make(Op.NOT, [_in_base(problem.goal, usual)]) for usual in bases]
    sample.scene.effort.renew(doubt.seconds)
    with suppress(Exhausted, NoValue):
        return all(map(sample.fails_where, cases))
    return False


def _values(doubt: Doubt, claim: Claim, data: Values) -> list[Value]:
    """Of the symbols and the sides. Nothing, unless all are numbers; the witness then says more."""
    goal = claim.show
    symbols = [part for part in subterms(goal, opaque=(Op.APPLY,)) if part.op in (Op.VAR, Op.APPLY)]
    if not all(part.sort in NUMBERS and not part.random and part.free <= goal.free for part in symbols):
        return []
    with suppress(ProofError):
        witness = Witness(claim, data)
        shown = dict.fromkeys([*symbols, *(side for side in goal.args if side.free)])
        return [
            Value(in_notation(doubt.problem, part), text(plain(witness.at(normal(part))))) for part in shown
        ]
    return []
