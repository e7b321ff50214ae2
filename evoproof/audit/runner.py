"""Checking the steps of audits, in parallel and each after the lemmas it uses."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from typing import Any

from evoproof.audit import PROVER, code_steps, sending, sources
from evoproof.audit.cache import Entry, forget_old
from evoproof.audit.evidence import Run, seed_from
from evoproof.audit.model import CODE_SECONDS, Step
from evoproof.audit.nursery import preload
from evoproof.audit.outcome import Chain, Outcome
from evoproof.audit.plan import Plan, named_apart
from evoproof.audit.theorem_file import Theorem
from evoproof.audit.workers import MEMORY_MB, Failure, Job, Progress, Task, Workers, check_jobs, check_seconds
from evoproof.errors import InputError
from evoproof.language import Claim, Lemma, Term, links
from evoproof.language.operators import Op
from evoproof.language.terms import make

THOROUGH_TIME_FACTOR = 20
ASSUMED_SECONDS = 1.0
THEOREM_SECONDS = 5.0  # to match the user's theorems, and to seek a counterexample to those used
MOST_LINKS = 50

Key = tuple[int, str]


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to check. docs/commands.md describes each."""

    seconds: float = 10.0
    jobs: int | None = None
    memory: int = MEMORY_MB
    cache: bool = True
    thorough: bool = False
    seed: int = 0
    repair: bool = False
    unneeded: bool = False
    tight: bool = False

    def __post_init__(self) -> None:
        check_seconds(self.seconds)
        check_jobs(self.jobs)
        if not 100 <= self.memory <= 2**30:
            raise InputError(f"memory is counted in MB, from 100 to 2^30, not {self.memory}")


def run(
    work: Sequence[tuple[Plan, Collection[str]]], options: Options, progress: Progress | None = None
) -> list[dict[str, Outcome]]:
    """The outcome of each given step of each plan. The steps must include the lemmas that they use."""
    return _Runner(work, options, progress).run()


class _Runner:
    def __init__(
        self, work: Sequence[tuple[Plan, Collection[str]]], options: Options, progress: Progress | None
    ) -> None:
        self.plans = [plan for plan, _ in work]
        self.options = options
        self.outcomes: list[dict[str, Outcome]] = [{} for _ in work]
        self.digests: dict[int, str] = {}
        self.steps = {
            (index, name): step
            for index, (plan, names) in enumerate(work)
            for name, step in plan.steps.items()
            if name in names
        }
        self.order: TopologicalSorter[Key] = TopologicalSorter(
            {
                (index, name): [(index, use.id) for use in self.plans[index].uses[name]]
                for index, name in self.steps
            }
        )
        self.workers = Workers(
            jobs=options.jobs,
            memory=options.memory,
            progress=progress and (lambda ended, _: progress(ended, len(self.steps))),
        )

    def run(self) -> list[dict[str, Outcome]]:
        has_claims = any(step.kind == "claim" for step in self.steps.values())
        preload(PROVER if has_claims else __name__)
        if self.options.cache:
            preload(sources.fingerprint)
            forget_old()
            # A user's code can read anything, in ways that Python cannot watch. Ours reads no data.
            self.digests = {
                index: sources.digest_of(plan.path.resolve().parent)
                for index, plan in enumerate(self.plans)
                if plan.path and sources.is_bundled(plan.path)
            }
        if has_claims:
            from evoproof.audit import claim_steps

            self.prover = claim_steps
        self.order.prepare()
        with self.workers:
            self._start_ready()
            self.workers.run()
        return self.outcomes

    def _start_ready(self) -> None:
        # Code tends to take longest, so it starts first and the claims fill the gaps.
        for key in sorted(self.order.get_ready(), key=lambda key: self.steps[key].kind == "claim"):
            self.workers.add(self._task(key))

    def _task(self, key: Key) -> Task:
        step = self.steps[key]
        start = time.perf_counter()
        if step.kind == "claim":
            try:
                outcome = yield from self._claim_step(key)
            except InputError as error:
                raise self.plans[key[0]].error(f"claim {step.id!r}: {error}") from None
        elif step.code:
            data, cached = yield from self._code(key)
            outcome = _failed(data) if isinstance(data, Failure) else code_steps.outcome_from(data)
            outcome.cached = cached
        else:
            outcome = Outcome("gap" if step.kind == "gap" else "assumed", details=[step.because])
        outcome.seconds = outcome.seconds or time.perf_counter() - start
        self.outcomes[key[0]][step.id] = outcome
        self.order.done(key)
        self._start_ready()

    def _code(self, key: Key) -> Generator[Job, Any, tuple[Any, bool]]:
        plan, options, digest = self.plans[key[0]], self.options, self.digests.get(key[0])
        entry = Entry.of("code", digest, key[1], options.seed, options.thorough, enabled=bool(digest))
        if data := entry.get():
            return data, True
        step = self.steps[key]
        seconds = (step.seconds or CODE_SECONDS) * (THOROUGH_TIME_FACTOR if options.thorough else 1)
        run = Run(seed=seed_from(options.seed, step.id), thorough=options.thorough)
        try:
            fetch = sending.fetcher(plan, step)
        except InputError as error:
            return Failure(str(error), bad_input=True), False
        data = yield Job(code_steps.run_code, (run,), seconds, setup=fetch)
        is_worth_keeping = digest and not isinstance(data, Failure)
        if is_worth_keeping and plan.path and sources.is_as_loaded(plan.path.resolve().parent, plan.read_at):
            entry.put(data)
        return data, False

    def _claim_step(self, key: Key) -> Generator[Job, Any, Outcome]:
        step, seconds = self.steps[key], self.options.seconds
        start = time.perf_counter()
        derived, _ = (None, False) if step.claim else (yield from self._code(key))
        if isinstance(derived, Failure):
            if derived.bad_input:
                raise InputError(derived.message)
            return _failed(derived)
        claim = step.claim or Claim.parse(**derived or {})
        lemmas = self._lemmas(key, claim)
        limit = min(seconds, ASSUMED_SECONDS) if step.assumed else seconds
        theorems = [] if step.assumed else self.plans[key[0]].theorems
        outcome = yield from self._decide(claim, lemmas, step, limit, theorems)
        outcome.seconds = time.perf_counter() - start
        if step.assumed and outcome.verdict in ("proved", "unknown"):
            return Outcome("assumed", details=[step.assumed], claim=claim)
        if (
            outcome.verdict in ("refuted", "unknown")
            and 1 < len(links(claim.show)) <= MOST_LINKS
            and not outcome.error
        ):
            outcome.chain = yield from self._chain(claim, lemmas, step)
        yield from self._advise(key, claim, outcome)
        return outcome

    def _lemmas(self, key: Key, claim: Claim) -> list[tuple[str, Lemma]]:
        offered = []
        for use in self.plans[key[0]].uses[key[1]]:
            source = self.outcomes[key[0]][use.id]
            if source.claim and source.verdict in ("proved", "assumed"):
                offered.append(use.lemma(source.claim, claim))
        return list(zip([lemma.name for lemma in offered], named_apart(offered), strict=True))

    def _decide(
        self,
        claim: Claim,
        lemmas: list[tuple[str, Lemma]],
        step: Step,
        seconds: float,
        theorems: Sequence[Theorem] = (),
    ) -> Generator[Job, Any, Outcome]:
        arguments = (
            claim,
            [lemma for _, lemma in lemmas],
            theorems,
            step.witness,
            seconds,
            self.options.cache,
        )
        allowed = with_grace(seconds) + (with_grace(seconds) + THEOREM_SECONDS if theorems else 0)
        answer = yield Job(self.prover.decided, arguments, allowed)
        if isinstance(answer, Failure):
            if answer.bad_input and (step.witness or theorems):
                raise InputError(answer.message)
            return replace(_failed(answer), claim=claim)
        decision, cached = answer
        outcome = Outcome(decision.verdict, decision.method, claim=claim, decision=decision, lemmas=lemmas)
        outcome.cached, outcome.stopped_by_clock = cached, decision.stopped_by_clock
        outcome.error = decision.fault if decision.verdict == "unknown" else ""
        used = decision.judgement.lemmas_used if decision.judgement else ()
        outcome.theorems = [theorem for theorem in theorems if theorem.label in used]
        return replace(outcome, verdict="assumed") if outcome.theorems else outcome

    def _chain(self, claim: Claim, lemmas: list[tuple[str, Lemma]], step: Step) -> Generator[Job, Any, Chain]:
        parts, ends = links(claim.show), _ends(claim.show)
        shows = [*parts, ends] if ends else parts
        outcomes = []
        for show in shows:
            seconds = self.options.seconds / len(shows)
            outcomes.append((yield from self._decide(replace(claim, show=show), lemmas, step, seconds)))
        return Chain(outcomes[: len(parts)], outcomes[-1] if ends else None)

    def _advise(self, key: Key, claim: Claim, outcome: Outcome) -> Task:
        step, options, prover = self.steps[key], self.options, self.prover

        def advice(subject: str, function: Callable[..., Any], *arguments: Any) -> Generator[Job, Any, Any]:
            found = yield Job(function, (claim, options.seconds, *arguments), with_grace(options.seconds))
            if isinstance(found, Failure):
                outcome.evidence.notes.append(f"The search for {subject} did not finish: {found.message}.")
                return None
            return found

        if options.repair and outcome.verdict == "refuted" and not step.aside:
            repairs = yield from advice("a repair", prover.repairs_of, outcome.decision, options.cache)
            outcome.repairs = repairs or []
            if repairs == [] and not self.plans[key[0]].repaired_by[step.id]:
                outcome.evidence.notes += ["No repair was found."]
        if options.unneeded and outcome.verdict == "proved":
            outcome.unneeded = yield from advice("unneeded assumptions", prover.unneeded_in)
        if options.tight and outcome.verdict == "proved":
            outcome.tight = yield from advice("tight points", prover.tight_in)


def with_grace(seconds: float) -> float:
    """When to kill a search that was given `seconds`: it needs a moment to stop and say what is left."""
    return 1.05 * seconds + 1


def _failed(failure: Failure) -> Outcome:
    if failure.by_clock:
        return Outcome("unknown", stopped_by_clock=True)
    return Outcome("unknown", error=failure.message)


def _ends(chain: Term) -> Term | None:
    """What the links of a chain say of its two ends, if they all point one way."""
    relations = set(chain.value) - {Op.EQ}
    for weak, strict in ((Op.EQ, None), (Op.LE, Op.LT), (Op.GE, Op.GT)):
        if relations <= {weak, strict}:
            return make(strict if strict and strict in relations else weak, (chain.args[0], chain.args[-1]))
    return None
