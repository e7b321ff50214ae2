"""Decide a claim: look for a counterexample and a proof in turn, and let the kernel judge what is found."""

from __future__ import annotations

import gc
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from flint import ctx

from evoproof.errors import InputError
from evoproof.kernel import Judgement, ProofError, verify
from evoproof.kernel.judgement import main_goal
from evoproof.kernel.meaning import vacuity_goal
from evoproof.kernel.numeric import PRECISIONS
from evoproof.kernel.proofs import Proof, decode, encode
from evoproof.kernel.solver import forget_answers
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Lemma
from evoproof.search import certificates
from evoproof.search.certificates import Certificate
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.offers import values_for
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.relevance import FEW, selections
from evoproof.search.forms.display import stated
from evoproof.search.forms.effort import Effort, Exhausted
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.methods.limits.thresholds import made_explicit
from evoproof.search.methods.stepwise.proving import Stepwise
from evoproof.search.methods.table import METHODS
from evoproof.search.models.candidates import Candidates
from evoproof.search.models.completing import completed, with_what_it_shares
from evoproof.search.models.simplest import simplest_case
from evoproof.search.wording.argument import is_notable, method, narrate
from evoproof.search.wording.sides import with_estimates

# Effort for the proof search after each depth of the search for points.
_TURNS = (200_000, 1_200_000, 500_000)
_TURN_FOR_STEPWISE = 600_000
_MOST_CANDIDATES = 6


@dataclass(frozen=True)
class Decision:
    """`verdict` is the kernel's, or "unknown"; then `left`, `slack` and `tried` say how far it got.

    `fault` is a defect of evoproof: its own proof was refused, or could not be put into words.
    """

    verdict: str
    judgement: Judgement | None = None
    certificate: Certificate | None = None
    method: str = ""
    argument: list[str] = field(default_factory=list)
    left: str | None = None
    slack: str | None = None
    tried: list[str] = field(default_factory=list)
    stopped_by_clock: bool = False
    fault: str = ""
    effort: int = field(default=0, compare=False)


def decide(
    claim: Claim,
    *,
    lemmas: Sequence[Lemma] = (),
    hint: Mapping[str, Any] | None = None,
    seconds: float = 10,
    share: float = 1,
    pruning: bool = True,
    refuting: bool = True,
    minimal: bool = False,
    stepwise: bool = False,
) -> Decision:
    """Prove or refute a claim, or say what is left. `hint` is a point to try first.

    The effort is counted and in proportion to `seconds`, so the verdict is the same on every run. Z3 can
    overrun any limit; only a process that can be killed, as in `evoproof check`, truly bounds the time.
    A `share` below 1 cuts the effort but not the time, for a quick try that a busy machine cannot change.
    Without `pruning`, no number guides the search and no counterexample is sought: a test of the kernel.
    Without `refuting`, only a proof is sought. A `minimal` proof keeps no assumption that it can do without;
    that of a claim with many assumptions always is. With `stepwise`, only the method that suits a paper's
    links is tried, which otherwise comes late.
    """
    forget_answers()
    with ctx.workprec(PRECISIONS[0]), _rare_collections():
        oracle = Oracle(Effort(seconds, share), METHODS, pruning=pruning, simplest_case=simplest_case)
        search = _Search(claim, lemmas, oracle, refuting and pruning)
        with suppress(Exhausted, ProofError, RecursionError):
            if stepwise:
                search.go_stepwise()
            else:
                search.run(hint)
            if minimal or len(claim.assume) > FEW:
                search.drop_unneeded()
        decision = search.decision
        if decision is None and search.best is not None:
            try:
                decision = explain(claim, search.best, lemmas=lemmas)
            except ProofError as error:
                fault = _reported("the kernel refused the proof that the search found", error)
                decision = replace(search.unknown(), fault=fault)
        return replace(decision or search.unknown(), effort=search.oracle.effort.spent)


def _reported(what: str, error: Exception) -> str:
    fault = f"{what} ({error}), which is a fault in evoproof"
    logging.getLogger(__name__).info(fault)
    return fault


@contextmanager
def _rare_collections() -> Iterator[None]:
    """The search makes many small objects and hardly any cycles."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000, 20, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def explain(claim: Claim, certificate: Certificate, *, lemmas: Sequence[Lemma] = ()) -> Decision:
    """Have the kernel check a certificate, and put its proof into words. Raises ProofError."""
    judgement = with_estimates(claim, verify(claim, certificate, lemmas=lemmas))
    proof = decode(certificate["proof"])
    if judgement.verdict == "refuted" and not is_notable(proof):
        return Decision("refuted", judgement, certificate, "evaluation")
    if any(isinstance(value, dict) and "recurrence" in value for value in (judgement.witness or {}).values()):
        return Decision("refuted", judgement, certificate, "evaluation along a recurrence")
    decision = Decision(judgement.verdict, judgement, certificate, method(claim.show, judgement.rules))
    try:
        return replace(decision, argument=narrate(main_goal(claim, certificate, lemmas), proof))
    except ProofError as error:
        fault = _reported("it could not be put into words", error)
        return replace(decision, argument=[f"The kernel accepted the proof, but {fault}."], fault=fault)


class _Prover(NamedTuple):
    """An engine for one choice of assumptions and lemmas, and what a certificate says of that choice."""

    engine: Engine
    keys: dict[str, Any]


class _Search:
    """`best` is the certificate to report if the effort ends now."""

    def __init__(self, claim: Claim, lemmas: Sequence[Lemma], oracle: Oracle, seeks_points: bool) -> None:
        self.claim, self.lemmas, self.oracle, self.seeks_points = claim, lemmas, oracle, seeks_points
        self.best: Certificate | None = None
        self.decision: Decision | None = None  # if the kernel has already accepted `best`
        self.example: dict[str, Any] | None = None
        self.failing: Candidates | None = None
        self.provers: list[_Prover] = []
        self._selections = selections(claim)
        self._first = next(self._selections)
        self._proof: Proof | None = None

    def run(self, hint: Mapping[str, Any] | None) -> None:
        if hint is not None and self._follow(hint):
            return
        core = self._core(self._first)
        admissible = Candidates(self.oracle, core, failing=False) if self.seeks_points else None
        self._add_provers(self._first)
        vacuity = (
            Engine(self.oracle, vacuity_goal(core)) if self.seeks_points or not self.oracle.pruning else None
        )
        for depth in range(1_000):
            turn = _TURNS[min(depth, len(_TURNS) - 1)]
            searching = depth < len(_TURNS) and admissible is not None
            if searching and self.best is None and self._refute(depth):
                return
            # Once there is a proof, the deepest search for a function or a law is not worth the wait.
            if (
                admissible
                and searching
                and (depth < 2 or self.best is None or admissible.hunt)
                and not self.example
            ):
                self._find_example(admissible, depth)
            if self.example is None and vacuity and core.assume and (proof := vacuity.run(turn / 3)):
                self.best = certificates.certificate("vacuous", proof, **self._keys(self._first))
                return
            # Points with functions, vectors or laws in them cost more, so proofs get a longer first turn.
            self._prove(3 * turn if depth == 0 and not (admissible and admissible.hunt) else turn)
            if (
                self.best is None
                and depth == 1
                and core == self.claim
                and not all(map(is_scalar, core.names))
            ):
                with self.oracle.effort.at_most(_TURN_FOR_STEPWISE):
                    self.go_stepwise()
            if self.best is not None and (
                self.example or not searching or self.best.get("assumptions", self._first) != self._first
            ):
                return
            if self.best is None and (wider := next(self._selections, None)) is not None:
                self._add_provers(wider)
            elif not searching and all(prover.engine.is_stuck for prover in self.provers):
                return

    def go_stepwise(self) -> None:
        keys = {"lemmas": [], **self._keys(list(range(len(self.claim.assume))))}
        goal = main_goal(self.claim, {"verdict": "proved", **keys}, ())
        if self.claim.limit is None and Stepwise(self.oracle).proves(goal):
            self._proof = self.oracle.proofs[goal]
            self.best = certificates.certificate("proved", self._proof, **keys, example=self.example)

    def _core(self, places: list[int]) -> Claim:
        """A name that nothing mentions only burdens the search for points."""
        return self.claim.with_only(places) if self._keys(places) else self.claim

    def _keys(self, places: list[int]) -> dict[str, Any]:
        is_whole = len(places) == len(self.claim.assume) and all(
            map(is_scalar, {*self.claim.names} - {*self.claim.with_only(places).names})
        )
        return {} if is_whole else {"assumptions": places}

    def _add_provers(self, places: list[int]) -> None:
        """The user's lemmas get the first try, but they can also distract."""
        offers = {lemma.name: values_for(lemma, self.claim) for lemma in self.lemmas}
        usable = [
            lemma
            for lemma in self.lemmas
            if offers[lemma.name]
            or all(is_scalar(name) or name in dict(lemma.values) for name in lemma.claim.names)
        ]
        for offered in [usable, []] if usable else [[]]:
            keys = {"lemmas": [lemma.name for lemma in offered], **self._keys(places)}
            if values := {lemma.name: offers[lemma.name] for lemma in offered if any(offers[lemma.name])}:
                keys["values"] = values
            goal = main_goal(self.claim, {"verdict": "proved", **keys}, self.lemmas)
            self.provers.append(_Prover(Engine(self.oracle, goal), keys))

    def _follow(self, hint: Mapping[str, Any]) -> bool:
        try:
            Witness(self.claim, hint)
        except (ProofError, AttributeError, LookupError, TypeError, ValueError) as problem:
            raise InputError(
                f"the witness cannot be read ({problem}); give one exact value for each name"
            ) from None
        self.best = certificates.refutation(self.oracle, self.claim, hint)
        if self.best is None:
            own = {name.value: hint[name.value] for name in self._core(self._first).names}
            self.example = certificates.example(self.oracle, self._core(self._first), own)
        return self.best is not None

    def _refute(self, depth: int) -> bool:
        if self.failing is None:
            self.failing = Candidates(
                self.oracle, self._core(with_what_it_shares(self.claim, self._first)), failing=True
            )
        part = self.failing.claim
        for point in islice(self.failing.at_depth(depth), _MOST_CANDIDATES):
            found = certificates.refutation(self.oracle, part, point)
            if found and part != self.claim:
                whole = completed(self.oracle, self.claim, part, point)
                found = None if whole is None else self._for_the_whole(found, whole)
            if found:
                self.best = found
                return True
        return False

    def _for_the_whole(self, of_a_part: Certificate, point: Mapping[str, Any]) -> Certificate | None:
        """The other assumptions mostly evaluate to true, and then the same proof serves."""
        certificate = of_a_part | {"witness": dict(point)}
        with suppress(ProofError):
            self.decision = explain(self.claim, certificate)
            return certificate
        return certificates.refutation(self.oracle, self.claim, point)

    def _find_example(self, admissible: Candidates, depth: int) -> None:
        points = islice(admissible.at_depth(depth), _MOST_CANDIDATES)
        examples = (certificates.example(self.oracle, admissible.claim, point) for point in points)
        self.example = next(filter(None, examples), None)
        if self.best is not None:
            self.best["example"] = self.example

    def _prove(self, turn: int) -> None:
        for engine, keys in self.provers:
            if self.best is None and (proof := engine.run(turn)):
                example = self.example if keys.get("assumptions", self._first) == self._first else None
                self.best = certificates.certificate("proved", proof, **keys, example=example)
                if self.claim.limit is not None:
                    proof = made_explicit(self.oracle, engine.root.goal, proof)
                    self.best["proof"] = encode(proof)
                self._proof = proof

    def drop_unneeded(self) -> None:
        """Leave out assumptions while the same proof still fits: many at once, then singly, last first."""
        if self.best is None or self._proof is None or self.best["verdict"] != "proved":
            return
        proof, best = self._proof, self.best
        kept = list(best.get("assumptions", range(len(self.claim.assume))))
        pending = [kept[: len(kept) // 2], kept[len(kept) // 2 :]]
        while pending:
            trial = pending.pop()
            fewer = best | {"assumptions": [place for place in kept if place not in trial]}
            if trial and certificates.still_fits(self.oracle, self.claim, fewer, self.lemmas, proof):
                kept = fewer["assumptions"]
                self.best = certificates.with_example_cut_down(self.oracle, self.claim, fewer)
            elif len(trial) > 1:
                pending += [trial[: len(trial) // 2], trial[len(trial) // 2 :]]

    def unknown(self) -> Decision:
        tried = [name for prover in self.provers for name in prover.engine.tried]
        return Decision(
            "unknown",
            method="search",
            left=stated(self.provers[0].engine.stuck_at()) if self.provers else None,
            slack=self.failing.slack() if self.failing else None,
            tried=list(
                dict.fromkeys([*(["a search for counterexamples"] if self.failing else []), "Z3", *tried])
            ),
            stopped_by_clock=self.oracle.effort.stopped_by_clock,
        )
