"""What the cache may reuse, and for how long it keeps it."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from evoproof import check
from evoproof.audit import sources
from evoproof.audit.cache import Entry

CLAIMS = '[[claim]]\nid = "a"\nshow = "x^2 >= 0"'
START = """
    import os, sqlite3, subprocess
    from evoproof import Audit

    audit = Audit("paper")

    @audit.result("Lemma").bounded("step")
    def step(run):
"""


def test_any_check_removes_every_old_entry_and_nothing_else(write):
    path = write("a.claims.toml", CLAIMS)
    check(path)  # so that the next run writes nothing
    entries = [Entry.of(number, enabled=True) for number in range(201)]
    for entry in entries:
        entry.put(1)
    recent, *old = (entry.path for entry in entries)
    draft, foreign = recent.with_name(f".evoproof-{'0' * 16}.tmp"), recent.with_name("mine.json")
    for file in (*old, draft, foreign):
        file.touch()
        os.utime(file, (0, 0))
    assert check(path)["a"].outcome.cached
    assert [file for file in (*old, draft, recent, foreign) if file.exists()] == [recent, foreign]


@pytest.mark.parametrize(
    "reading",
    [
        "sqlite3.connect('rows.db').execute('select min(n) from rows').fetchone()[0]",
        "int(os.environ['LEAST'])",
        "int(subprocess.check_output(['cat', 'least.txt']))",
    ],
)
def test_a_users_step_sees_new_data_however_it_reads_it(write, monkeypatch, reading):
    path = write("paper/audit_paper.py", f"{START}        assert {reading} > 0\n        return 'all rows'")
    verdicts = []
    for least in (1, -1):
        with closing(sqlite3.connect("rows.db", isolation_level=None)) as database:
            database.execute("create table if not exists rows (n)")
            database.execute("insert into rows values (?)", [least])
        monkeypatch.setenv("LEAST", str(least))
        write("least.txt", str(least))
        verdicts.append(check(path)["step"].verdict)
    assert verdicts == ["bounded", "violated"]


def test_a_step_of_a_bundled_audit_is_reused(cli):
    runs = [cli("check", "--only", "t2-count-listed", "--json", "-", "--jobs", 1) for _ in range(2)]
    assert ['"cached": true' in run.stdout for run in runs] == [False, True]


@pytest.fixture
def bundled(write, monkeypatch):
    """A stand-in for a bundled audit, with this step."""
    monkeypatch.setattr(sources, "bundled_folder", lambda: Path("properties").resolve())
    monkeypatch.setattr(sources, "PACKAGE", Path("package").resolve())

    def bundled(body):
        return write(f"properties/{sources.BUNDLED[0]}", f"{START}        {body}")

    return bundled


def outcome(path, **options):
    return check(path, **options)["step"].outcome


def test_a_bundled_step_is_reused_until_its_code_or_the_options_change(bundled, write):
    path = bundled("from . import late; return late.WORDS")
    write(path.with_name("late.py"), "WORDS = 'one'")
    assert [outcome(path).cached, outcome(path).cached] == [False, True]
    for options in ({"cache": False}, {"seed": 1}, {"thorough": True}):
        assert not outcome(path, **options).cached
    write(path.with_name("late.py"), "WORDS = 'two'")
    assert outcome(path).details == ["Holds for two."]


def test_an_audit_put_beside_the_bundled_ones_is_a_users(bundled, write):
    path = write("properties/mine/audit_mine.py", f"{START}        return 'all'")
    assert [outcome(path).cached, outcome(path).cached] == [False, False]


def test_code_edited_during_the_run_poisons_nothing(bundled, write):
    edit = "subprocess.run(f'sleep 0.05; echo WORDS = 2 > {os.path.dirname(__file__)}/late.py', shell=True)"
    path = bundled(f"{edit}; from . import late; return str(late.WORDS)")
    write(path.with_name("late.py"), "WORDS = 1")
    assert outcome(path).details == ["Holds for 2."]
    write(path.with_name("late.py"), "WORDS = 1")
    assert not outcome(path).cached


def test_unknown_is_never_cached(bundled):
    path = bundled("raise RuntimeError")
    assert [(found.verdict, found.cached) for found in (outcome(path), outcome(path))] == [
        ("unknown", False)
    ] * 2


def test_a_damaged_or_unwritable_cache_only_costs_time(bundled, write, monkeypatch):
    path = bundled("return 'all'")
    outcome(path)
    (entry,) = Path(os.environ["EVOPROOF_CACHE"]).rglob("*.json")
    for damage in ("{", "[]", entry.read_text().replace('"bounded"', '"violated"')):
        entry.write_text(damage)
        assert outcome(path).verdict == "bounded"
    monkeypatch.setenv("EVOPROOF_CACHE", str(write("a-file", "")))
    assert outcome(path).verdict == "bounded"


def test_another_version_of_a_library_gives_other_keys(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    (tmp_path / "library-1.dist-info").mkdir()
    before = sources.fingerprint.__wrapped__()
    (tmp_path / "library-1.dist-info").rename(tmp_path / "library-2.dist-info")
    assert sources.fingerprint.__wrapped__() != before


def test_other_facts_or_another_grammar_give_other_keys(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "PACKAGE", tmp_path)
    seen = set()
    for name in ("rules.py", "facts.toml", "grammar.lark"):
        (tmp_path / name).write_text("changed")
        seen.add(sources.fingerprint.__wrapped__())
    assert len(seen) == 3
