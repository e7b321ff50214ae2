"""Loading Python audits, and running nothing else."""

import sys
from pathlib import Path

import pytest

from evoproof import InputError, check

AUDIT = """
    from pathlib import Path
    from evoproof import Audit
    from . import bounds

    audit = Audit(Path(__file__).parent.name)

    @audit.result("Lemma 1").bounded("step")
    def step(run):
        from . import late
        return f"{bounds.N} {late.N} {Path(__file__).with_name('data.txt').read_text()} {run.thorough}"
"""


@pytest.fixture
def paper(write, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def paper(folder, number):
        write(f"{folder}/bounds.py", f"N = {number}")
        write(f"{folder}/late.py", f"N = {number}")
        write(f"{folder}/data.txt", str(number))
        return write(f"{folder}/audit_paper.py", AUDIT)

    return paper


def outcome(path, **options):
    return check(path, **options)["step"].outcome


def test_two_audits_keep_their_own_siblings(paper):
    report = check(paper("one", 1), paper("two", 2))
    assert [step.outcome.details for step in report.steps] == [
        ["Holds for 1 1 1 False."],
        ["Holds for 2 2 2 False."],
    ]


@pytest.mark.parametrize(
    ("name", "text", "bounds"),
    [("bounds.py", "N = 2", "2 1 1"), ("late.py", "N = 2", "1 2 1"), ("data.txt", "2", "1 1 2")],
)
def test_a_quick_edit_is_seen(paper, write, name, text, bounds):
    path = paper("one", 1)
    assert outcome(path).details == ["Holds for 1 1 1 False."]
    write(f"one/{name}", text)
    assert outcome(path).details == [f"Holds for {bounds} False."]


RAN = "open('ran', 'w')\n"


@pytest.mark.parametrize(
    "source",
    [
        "",
        "# adapted from evoproof\nclass Audit: pass\naudit = Audit()",
        "from firm import Audit\naudit = Audit('2020')",
        "import evoproof, logging\naudit = logging.getLogger('audit')",
        "from evoproof import Audit\ndef test_it():\n    audit = Audit('a')",
        "from evoproof import Audit\nif __name__ == '__main__':\n    audit = Audit('a')",
    ],
)
def test_what_is_no_audit_is_not_run(write, caplog, source):
    write("a.claims.toml", '[[claim]]\nid = "a"\nshow = "x^2 >= 0"')
    write("jwt.claims.toml", '[[claim]]\nid = "sub"\nshow = true')
    write("audit_old.py", "print 'of Python 2'")
    path = write("audit_log.py", RAN + source)
    assert [step.step.id for step in check(".").steps] == ["a"]
    assert all(name in caplog.text for name in ("audit_log.py", "audit_old.py", "jwt.claims.toml"))
    with pytest.raises(InputError, match="not run"):
        check(path)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "source",
    [
        "import evoproof as ep\npaper = ep.Audit('a')",
        "from evoproof import Audit as A\npaper: A = A('a')",
        "from evoproof import *\nif True:\n    paper = Audit('a')",
        "from evoproof import Audit\ndef make(): return Audit('a')\naudit = paper = make()",
        "from .common import make\naudit = paper = make()",
        "from . import common\naudit = paper = common.make()",
    ],
)
def test_an_audit_is_found_however_it_is_made(write, source):
    write("common.py", "from evoproof import Audit\ndef make(): return Audit('a')")
    write("audit_a.py", f"{source}\npaper.result('L').bounded('step')(lambda run: 'all')")
    assert outcome(".").verdict == "bounded"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("audit_a.py", b"from evoproof import Audit\naudit = Audit("),
        ("audit_a.py", "from\xa0evoproof import Audit\naudit = Audit('a')".encode()),
        ("a.claims.toml", "[[claim]]\nid = “a”\nshow\xa0= “x > 0”".encode()),
        ("a.claims.toml", '[[claim]]\nid = "a"\nshow = "x > 0"'.encode("utf-16")),
    ],
)
def test_a_damaged_audit_in_a_folder_is_not_passed_over(write, name, content):
    write("good.claims.toml", '[[claim]]\nid = "a"\nshow = "x^2 >= 0"')
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        check(".")


START = "from evoproof import Audit\naudit = Audit('a')\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (START + "audit.result('L').claim('c', show='2n > 0')", "audit_a.py:3: claim 'c': show"),
        (
            START + "audit.result('L').claim('c', show='1 > 0', expekt='proved')",
            "audit_a.py:3: step 'c'.*expekt",
        ),
        (
            START + "audit.result('L').derived_claim('c')(lambda: 'x > 0')",
            "audit_a.py: claim 'c'.*Claim.parse",
        ),
        (START + "import sibling", "from . import sibling"),
        (START + "raise SystemExit(0)", "audit_a.py:3: SystemExit"),
        (START, "no step to check"),
        ("x = (", "SyntaxError"),
        ("x = 1", "defines 0 audits"),
    ],
)
def test_a_broken_audit_is_bad_input(write, source, message):
    write("sibling.py", "")
    with pytest.raises(InputError, match=message):
        check(write("audit_a.py", source))


def test_an_unknown_kind_of_remark_is_bad_input(write):
    path = write("audit_a.py", "from evoproof import Audit\nAudit('a').remark('Oops.', kind='slip')")
    with pytest.raises(InputError, match=r"audit_a\.py:2: .*typo, extraction, remark, not 'slip'"):
        check(path)
