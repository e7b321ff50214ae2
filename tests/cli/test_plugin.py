"""pytest runs claim files and Python audits, one item for each step."""

import pytest

CLAIMS = """
    [[claim]]
    id = "holds"
    show = "x^2 >= 0"
    [[claim]]
    id = "fails"
    show = "x^2 > 0"
    [[claim]]
    id = "known-fault"
    show = "x^2 > 0"
    expect = "refuted"
"""
AUDIT = """
    from evoproof import Audit
    from . import lemma

    audit = Audit("paper", results=[lemma.result])
"""
LEMMA = """
    from evoproof import Result

    result = Result("Lemma")
    result.bounded("small")(lambda run: "all")
    result.bounded("crashes")(lambda run: 1 / 0)
"""


@pytest.fixture
def project(pytester):
    pytester.makefile(".claims.toml", a=CLAIMS)
    pytester.makepyfile(audit_paper=AUDIT, lemma=LEMMA)
    return pytester


def test_each_step_is_an_item_and_unknown_fails(project):
    run = project.runpytest_subprocess()
    run.assert_outcomes(passed=3, failed=2)
    run.stdout.fnmatch_lines(["*Counterexample: false at x = 0*", "*ZeroDivisionError*"])


def test_steps_can_be_named(project):
    project.runpytest_subprocess("audit_paper.py::small", "a.claims.toml::holds").assert_outcomes(passed=2)


def test_files_that_only_look_like_audits_are_left_to_their_project(pytester):
    pytester.makefile(".claims.toml", jwt='issuer = "me"', car='[[claim]]\nid = "a"\nsum = 5', bad="= =")
    pytester.makepyfile(
        audit_test="from evoproof import Audit\ndef test_it(): assert Audit('a').paper == 'a'",
        audit_log="import evoproof\nraise SystemExit('not ours to run')",
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_a_malformed_file_is_a_collection_error(pytester):
    pytester.makefile(".claims.toml", a='[[claim]]\nid = "a"\nshow = "2n > 0"')
    run = pytester.runpytest_subprocess()
    run.assert_outcomes(errors=1)
    run.stdout.fnmatch_lines(["*a.claims.toml:1: claim 'a': show*"])
