"""Steps that run code: what passes, what is a violation, and what is merely unknown."""

import math
import os
import signal
import sys
import time
from fractions import Fraction

import pytest
from hypothesis import assume, given, strategies

from evoproof import Audit, Frequency, InputError, PValue, Series, Violation, binomial_interval, check


def checked(kind, code, *, check_options=None, **options):
    audit = Audit("paper")
    getattr(audit.result("Lemma 1"), kind)("step", **options)(code)
    return check(audit, **check_options or {})["step"]


def test_a_bounded_check_states_its_bounds_and_sees_the_thorough_flag():
    def code(run):
        return f"every n up to {100 if run.thorough else 10}"

    assert checked("bounded", code).outcome.details == ["Holds for every n up to 10."]
    step = checked("bounded", code, check_options={"thorough": True})
    assert (step.verdict, step.outcome.details) == ("bounded", ["Holds for every n up to 100."])


def test_a_violation_keeps_its_instance_and_the_evidence():
    def code(run):
        run.table("Sizes", ["n", "share"], [(3, 1 / 3)])
        run.plot("Loss", [Series("run", [1, 2], [0.5, 0.25])], x_label="n", y_label="loss")
        raise Violation("too large", n=3, x=Fraction(1, 7))

    step = checked("bounded", code)
    assert (step.verdict, step.status, step.outcome.instance) == ("violated", 1, {"n": "3", "x": "1/7"})
    assert step.outcome.evidence.tables[0].rows == [["3", "0.3333"]]
    assert step.outcome.evidence.plots[0].series[0].y == [0.5, 0.25]


@pytest.mark.parametrize("returned", [None, True, False, "", 7])
def test_a_bounded_check_without_bounds_is_no_pass(returned):
    assert checked("bounded", lambda run: returned).verdict == "unknown"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (lambda run: 1 / 0, "ZeroDivisionError at test_code_steps.py"),
        (lambda run: sys.exit(0), "SystemExit"),
        (lambda run: os._exit(3), "worker died"),
        (lambda run: os.kill(os.getpid(), signal.SIGKILL), "worker died (Killed"),
        (lambda run: pytest.skip(), "Skipped"),
    ],
)
def test_a_crash_is_unknown_whatever_is_expected(code, message):
    step = checked("bounded", code, expect="unknown")
    assert (step.verdict, step.status) == ("unknown", 3)
    assert message in step.outcome.error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_memory_limit():
    step = checked("bounded", lambda run: str(len(bytes(500 * 2**20))), check_options={"memory": 200})
    assert (step.verdict, step.outcome.error) == ("unknown", "it was stopped at its memory limit")


def test_a_hang_or_a_crash_costs_that_step_only():
    audit = Audit("paper")
    lemma = audit.result("Lemma 1")
    lemma.bounded("hangs", seconds=0.2)(lambda run: time.sleep(60))
    lemma.bounded("hangs-in-c", seconds=0.2)(lambda run: math.factorial(10**8))
    lemma.bounded("dies")(lambda run: os.kill(os.getpid(), signal.SIGKILL))
    lemma.bounded("leaves", seconds=0.2)(lambda run: os._exit(0))
    lemma.bounded("fine")(lambda run: "all")
    report = check(audit, jobs=1)
    assert [step.verdict for step in report.steps] == ["unknown"] * 4 + ["bounded"]
    assert report["hangs"].outcome.stopped_by_clock
    assert report.status == 3


def test_a_property_counts_its_cases_and_shrinks_a_failure():
    @given(n=strategies.integers(0, 10**6))
    def holds(n):
        assume(n % 2)
        assert n * n >= n

    assert checked("property", holds, cases=17).outcome.details == ["No violation in 17 generated cases."]

    def fails(run):
        @given(strategies.integers(0, 10**6))
        def test(n):
            assert n < 1000

        return test

    step = checked("property", fails)
    assert (step.verdict, step.outcome.instance) == ("violated", {"n": "1000"})


def test_a_property_that_crashes_names_its_case():
    @given(n=strategies.integers())
    def divides(n):
        assert 1 // (n - 1) < 2

    step = checked("property", divides, cases=500)
    assert step.verdict == "unknown" and "{'n': '1'}" in step.outcome.error


def test_a_property_that_tests_nothing_is_no_pass():
    @given(n=strategies.integers())
    def never_admitted(n):
        assume(False)

    @given(n=strategies.integers())
    def returns_its_answer(n):
        return n > n

    for code in (never_admitted, returns_its_answer, lambda run: None):
        assert checked("property", code).verdict == "unknown"


def test_a_property_may_return_observations():
    @given(trials=strategies.integers(1, 1000))
    def never_seen(trials):
        return Frequency("heads", 0, trials, at_least=0.5)

    step = checked("property", never_seen, cases=64, false_alarm=2**-10)
    # Each case gets just under 2^-16, half of it in this tail, and 2^-18 is the first power below that.
    assert step.verdict == "violated"
    assert step.outcome.instance["trials"] in ("17", "18")


def test_statistical_checks_share_their_false_alarm_rate():
    doubtful = PValue("the laws agree", 0.007)
    assert checked("statistical", lambda run: doubtful, false_alarm=0.01).verdict == "violated"
    step = checked("statistical", lambda run: [doubtful, PValue("other", 0.5)], false_alarm=0.01)
    assert (step.verdict, step.outcome.method) == ("tested", "sampling, compatible with the claim")
    assert checked("statistical", lambda run: []).verdict == "unknown"


@pytest.mark.parametrize(
    ("seen", "claim", "verdict", "words"),
    [
        ((400, 1000), {"at_least": Fraction(1, 4)}, "tested", "confirms a probability of at least 1/4"),
        ((245, 1000), {"at_least": 0.25}, "tested", "rules out only a probability below 0.214"),
        ((150, 1000), {"at_least": 0.25}, "violated", "excludes a probability of at least 0.25"),
        ((245, 1000), {"at_least": 0.25, "margin": 0.01}, "unknown", "too few"),
        ((1, 4), {"at_least": 0.99}, "unknown", "too few"),
        ((4, 4), {"at_least": 0.99}, "unknown", "below 0.316"),
        ((1, 24), {"at_least": 0.5}, "unknown", "too few"),
        ((8, 8), {"at_most": 0.5}, "unknown", "too few"),
        ((0, 1000), {"at_least": 0.001}, "unknown", "too few"),
        ((500, 1000), {"at_least": 0.5, "at_most": 0.5}, "tested", "below 0.463 or above 0.537"),
        ((460, 1000), {"at_least": 0.5, "at_most": 0.5}, "tested", "below 0.423 or above 0.538"),
    ],
)
def test_a_frequency_says_what_the_data_show(seen, claim, verdict, words):
    step = checked("statistical", lambda run: Frequency("good", *seen, **claim))
    assert step.verdict == verdict and words in step.outcome.details[0]
    assert ("confidence" in step.outcome.method) == words.startswith("confirms")


@pytest.mark.parametrize(("successes", "verdict"), [(4, "tested"), (3, "violated")])
def test_the_cases_of_a_property_count_together(successes, verdict):
    def few_trials(run):
        return given(n=strategies.integers())(lambda n: Frequency("good", successes, 4, at_least=0.99))

    assert checked("property", few_trials, cases=30, false_alarm=1e-6).verdict == verdict
    assert checked("property", few_trials, cases=2, false_alarm=1e-6).verdict == "unknown"


def test_seeded_runs_are_tested_and_never_bounded():
    assert checked("experiment", lambda run: "three runs").verdict == "tested"
    assert checked("bounded", lambda run: f"the run {run.rng().integers(9)}").verdict == "tested"


def test_binomial_bounds_leave_exactly_half_the_risk_in_each_tail():
    low, high = binomial_interval(7, 20, confidence=0.9)

    def chance(counts, p):
        return sum(math.comb(20, k) * p**k * (1 - p) ** (20 - k) for k in counts)

    assert chance(range(7, 21), low) == pytest.approx(0.05)
    assert chance(range(8), high) == pytest.approx(0.05)
    with pytest.raises(InputError):
        binomial_interval(21, 20)


def test_seeds_depend_on_the_option_and_not_on_the_run():
    def draws(**options):
        return checked(
            "bounded", lambda run: str(run.rng("key").random()), check_options=options
        ).outcome.details

    assert draws() == draws() != draws(seed=1)


def test_a_series_needs_a_known_style():
    with pytest.raises(InputError, match="one of line, dashed"):
        Series("loss", [1], [2], style="dotted")
