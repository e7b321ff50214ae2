"""Running a bounded check, an experiment, a Hypothesis property or a statistical check, inside a worker."""

from __future__ import annotations

import functools
import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from typing import Any, get_args

from evoproof.audit.cache import cache_folder
from evoproof.audit.evidence import Evidence, Plot, Query, Run, Series, Table, Violation, instance_of
from evoproof.audit.model import Step, Verdict
from evoproof.audit.outcome import Outcome
from evoproof.audit.statistics import CONFIDENCE, Assessment, Observation, Support, pooled
from evoproof.errors import InputError
from evoproof.language import Claim

METHODS = {
    "bounded": "bounded check",
    "experiment": "seeded runs",
    "property": "Hypothesis",
    "statistical": "sampling",
}
MOST_POOLED_SHOWN = 8


def run_code(step: Step, run: Run) -> dict[str, Any]:
    """What the step's function came to, as JSON: a derived claim, or the fields of an outcome."""
    assert step.code
    if step.kind == "claim":
        claim = step.code()
        if not isinstance(claim, Claim):
            raise InputError(f"its function returned {type(claim).__name__}; return Claim.parse(...)")
        return claim.to_json()
    if not __debug__:
        raise InputError("Python is skipping every assert; run it without -O or PYTHONOPTIMIZE")
    check = {"property": _property, "statistical": _statistical}.get(step.kind, _instances)
    try:
        outcome = check(step, step.code, run)
    except AssertionError as error:
        outcome = _violated(error)
    kept = {"verdict": outcome.verdict, "details": outcome.details, "instance": outcome.instance}
    return kept | {"method": outcome.method or METHODS[step.kind], "evidence": asdict(run.evidence)}


def outcome_from(data: dict[str, Any]) -> Outcome:
    """The outcome that `run_code` described."""
    parts = data["evidence"]
    evidence = Evidence(
        parts["notes"],
        [Table(**table) for table in parts["tables"]],
        [Plot(**plot | {"series": [Series(**line) for line in plot["series"]]}) for plot in parts["plots"]],
        [Query(**query) for query in parts["queries"]],
    )
    return Outcome(
        data["verdict"], data["method"], details=data["details"], instance=data["instance"], evidence=evidence
    )


def _violated(error: AssertionError, **arguments: str) -> Outcome:
    message = str(error) or f"`{traceback.extract_tb(error.__traceback__)[-1].line}` failed"
    instance = arguments | (error.instance if isinstance(error, Violation) else {})
    return Outcome("violated", details=[message], instance=instance)


def _instances(step: Step, code: Callable[..., Any], run: Run) -> Outcome:
    tried = code(run)
    if not isinstance(tried, str) or not tried.strip():
        raise InputError('its function returns its bounds in words, such as "every n up to 50"')
    details = [f"Holds for {tried.removesuffix('.')}."]
    if step.kind == "experiment" or run.has_drawn:
        return Outcome("tested", METHODS["experiment"], details=details)
    return Outcome("bounded", details=details)


def _observations(observed: Any) -> list[Observation]:
    observations = [observed] if isinstance(observed, Observation) else observed
    if not isinstance(observations, list | tuple) or not observations:
        raise InputError("a statistical check returns a Frequency or a PValue, or a list of them")
    return list(observations)


def _judged(observations: list[Observation], false_alarm: float) -> list[Assessment]:
    """The least favourable first."""
    judged = [observation.judge(false_alarm / len(observations)) for observation in observations]
    return sorted(judged, key=lambda each: get_args(Support).index(each.support))


def _outcome_of(step: Step, judged: list[Assessment]) -> Outcome:
    meanings: dict[Support, tuple[Verdict, str]] = {
        "excluded": ("violated", f"false-alarm rate {step.false_alarm:g}"),
        "too few trials": ("unknown", "too few trials"),
        "compatible": ("tested", "compatible with the claim"),
        "confirmed": ("tested", f"confidence {CONFIDENCE:.0%}"),
    }
    verdict, strength = meanings[judged[0].support]
    return Outcome(verdict, f"{METHODS[step.kind]}, {strength}", details=[each.sentence for each in judged])


def _statistical(step: Step, code: Callable[..., Any], run: Run) -> Outcome:
    assert step.false_alarm
    return _outcome_of(step, _judged(_observations(code(run)), step.false_alarm))


def _ignore_loaded_modules() -> None:
    """Hypothesis draws constants from the loaded modules too, which differ from one worker to the next.

    It has no setting for that. If its internals change, runs only become less repeatable.
    """
    with suppress(ImportError, AttributeError):
        providers: Any = import_module("hypothesis.internal.conjecture.providers")
        providers._get_local_constants = providers.Constants


def _property(step: Step, code: Callable[..., Any], run: Run) -> Outcome:
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(cache_folder() / "hypothesis"))
    import hypothesis

    test: Any = code if hypothesis.is_hypothesis_test(code) else code(run)
    if not hypothesis.is_hypothesis_test(test):
        raise InputError("a property is a @given test, or a function of the Run that returns one")
    cases = step.thorough_cases if run.thorough else step.cases
    body = test.hypothesis.inner_test
    passed = 0
    last: dict[str, str] = {}
    # A case that is drawn again repeats its randomness, and must not count twice.
    by_case: dict[str, list[Observation]] = {}
    share = step.false_alarm and step.false_alarm / (cases + 1)  # the last share is for all cases together

    @functools.wraps(body)
    def counted(**arguments: Any) -> None:
        nonlocal passed, last
        last = instance_of(arguments)
        observed = body(**arguments)
        if observed is not None:
            if share is None:
                raise InputError("a property asserts; to return observations, give it a false_alarm rate")
            observations = by_case[repr(last)] = _observations(observed)
            if (worst := _judged(observations, share)[0]).support == "excluded":
                raise Violation(worst.sentence)
        passed += 1

    _ignore_loaded_modules()
    test.hypothesis.inner_test = counted
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=cases,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        phases=[phase for phase in hypothesis.Phase if phase is not hypothesis.Phase.explain],
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
        verbosity=hypothesis.Verbosity.quiet,
    )
    try:
        hypothesis.seed(run.seed)(settings(test))()
    except AssertionError as error:
        outcome = _violated(error, **last)
        outcome.method = f"Hypothesis, false-alarm rate {step.false_alarm:g}" if step.false_alarm else ""
        return outcome
    except Exception as error:
        error.add_note(f"(last case: {last})")
        raise
    if not share or not by_case:
        return Outcome("tested", details=[f"No violation in {passed:,} generated cases."])
    together = pooled(each for observations in by_case.values() for each in observations)
    outcome = _outcome_of(step, _judged(together, share)[:MOST_POOLED_SHOWN])
    outcome.details += [f"The counts are added up over {len(by_case):,} generated cases."]
    return outcome
