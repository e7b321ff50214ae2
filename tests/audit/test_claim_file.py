"""Claim files: what they mean, and what a malformed one is told."""

from pathlib import Path

import pytest

from evoproof import Claim, InputError
from evoproof.audit.claim_file import read_claim_file
from evoproof.audit.loading import find, load

GOOD = """\
title = "Rüntime"

[context]
int = ["n"]
assume = ["n >= 2"]
let = { half = 0.5 }

[[claim]]
id = "a"
real = "x"
let = { y = "x*half" }
assume = "x > 0"
show = "y < n*x"
witness = { n = 3, x = 1e-3 }
"""


def test_the_context_counts_as_the_claims_own(write):
    plan = load(write("paper.claims.toml", GOOD))
    step = plan.steps["a"]
    assert step.claim == Claim.parse(
        "y < n*x", assume=["n >= 2", "x > 0"], int=["n"], real=["x"], let={"y": "x*0.5"}
    )
    assert step.witness == {"n": "3", "x": "0.001"}
    assert (plan.audit.paper, plan.audit.title) == ("paper", "Rüntime")


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf" + GOOD.encode(), *(GOOD.replace("\n", end).encode() for end in ("\r\n", "\r"))]
)
def test_a_file_as_people_save_it(write, saved):
    clean = load(write("paper.claims.toml", GOOD)).audit
    Path("paper.claims.toml").write_bytes(saved)
    assert load(Path("paper.claims.toml")).audit == clean


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    (tmp_path / "a.toml").write_bytes(GOOD.encode(encoding))
    with pytest.raises(InputError, match="not UTF-8"):
        load(tmp_path / "a.toml")


CLAIM = '[[claim]]\nid = "a"\n'
SHOWN = CLAIM + 'show = "x^2 >= 0"\n'


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("\n\n" + CLAIM + 'show = "2n > 0"', ["a.toml:3: claim 'a': show", "column", "2*n"]),
        (CLAIM + 'int = ["count"]\nshow = "cuont > 0"', ["claim 'a'", "count"]),
        ('[context]\nassume = ["x > 0"]\n' + SHOWN + 'assume = ["x >"]', ["claim 'a': assume 1"]),
        ('[context]\nassume = ["x >"]\n' + SHOWN, ["[context] assume 1"]),
        ('[context]\nreal = ["x"]\n' + SHOWN + 'int = ["x"]', ["declared twice"]),
        ('[context]\nlet = { p = "1" }\n' + SHOWN + 'let = { p = "2" }', ["'p' is defined twice"]),
        (SHOWN + 'Assume = ["x > 0"]', ["unknown key 'Assume'; did you mean 'assume'?"]),
        (SHOWN.replace("claim", "claims"), ["did you mean 'claim'?"]),
        ('[claim]\nid = "a"', ["[[claim]]"]),
        (CLAIM, ["nothing to show"]),
        ('[[claim]]\nshow = "1 > 0"', ["claim number 1", "needs an id"]),
        (CLAIM + "show = 3", ["show must be text in quotes"]),
        (SHOWN + "assume = [1]", ["assume must be a list"]),
        (SHOWN + 'expect = "true"', ["is no verdict"]),
        (SHOWN + 'reason = "false"', ['expect = "refuted"']),
        (SHOWN + 'witness = { z = "1" }', ["no name of the claim"]),
        (SHOWN + 'witness = { x = "1 +" }', ["claim 'a': witness x"]),
        (SHOWN + SHOWN, ["'a' is used 2 times"]),
        (SHOWN + 'uses = ["a"]', ["cycle"]),
        (SHOWN + 'uses = ["b"]', ["claim 'a': uses 'b', which does not exist"]),
        (
            SHOWN + '[[claim]]\nid = "b"\nshow = "y > 0"\nuses = ["a(x = y > 0)"]',
            ["needs a value of type real for x"],
        ),
        (SHOWN + '[[claim]]\nid = "b"\nshow = "y > 0"\nuses = ["a(y)"]', ["cannot read uses"]),
        (CLAIM + "show = “x > 0”", ["line 3", "straight quotes"]),
        (CLAIM + 'latex = "x \\le 1"', ["single quotes"]),
        (CLAIM + 'latex = "\\frac{1}{x} > \\beta"', ["lost a backslash"]),
        (CLAIM + 'show =\xa0"x > 0"', ["no-break"]),
        ("", ["has no claim"]),
        pytest.param("a = " + "[" * 10_000, ["nested too deeply"], id="nested"),
        pytest.param("a" + ".a" * 100_000 + " = 1", ["nested too deeply"], id="dots"),
        pytest.param(SHOWN + f"assume = {['x > 0'] * 1001}", ["limit of 1,000"], id="assumptions"),
        pytest.param("a = " + "9" * 10_000, ["too long"], id="digits"),
        pytest.param(CLAIM + f'show = "{"(" * 10_000}x{")" * 10_000} > 0"', ["claim 'a'"], id="brackets"),
    ],
)
def test_a_malformed_file_gets_the_place_and_a_remedy(write, text, parts):
    with pytest.raises(InputError) as raised:
        load(write("a.toml", text))
    assert str(raised.value).startswith("a.toml")
    assert [part for part in parts if part not in str(raised.value)] == []


def test_every_malformed_claim_is_named_at_once(write):
    with pytest.raises(InputError, match=r"(?s)claim 'a'.*claim 'c'"):
        load(write("a.toml", CLAIM + '[[claim]]\nid = "b"\nshow = "1 > 0"\n[[claim]]\nid = "c"'))


def test_claim_text_is_never_run(write):
    with pytest.raises(InputError):
        load(write("a.toml", CLAIM + """show = "__import__('os').mkdir('ran') > 0" """))
    assert not Path("ran").exists()


def test_an_endless_file_is_refused():
    with pytest.raises(InputError, match="larger than the limit"):
        load(Path("/dev/zero"))


def test_values_in_uses_may_hold_commas_and_ids_brackets(write):
    lemma = '[[claim]]\nid = "eq (3)"\nshow = "x^2 + y^2 >= 0"\n'
    plan = load(write("a.toml", lemma + SHOWN + 'uses = ["eq (3)(x = max(x, 1), y = (x + 1)/2)"]'))
    (use,) = plan.uses["a"]
    assert (use.id, use.values) == ("eq (3)", {"x": "max(x, 1)", "y": "(x + 1)/2"})


def test_a_folder_is_searched_for_the_two_patterns(write):
    wanted = ["p/a.claims.toml", "p/deep/audit_b.py"]
    for name in [*wanted, "p/pyproject.toml", "p/.git/c.claims.toml", "p/env/pyvenv.cfg", "p/env/audit_c.py"]:
        write(name, "from evoproof import Audit\naudit = Audit('a')" if name.endswith(".py") else SHOWN)
    assert find([Path("p"), Path("p/a.claims.toml")]) == [Path(name) for name in wanted]
    with pytest.raises(InputError, match=r"did you mean 'a.claims.toml'"):
        find([Path("p/a.claim.toml")])


def test_an_assumed_entry_with_no_formula_is_a_statement_in_words(write):
    words = '[[claim]]\nid = "model"\ntitle = "Bits flip independently"\nassumed = "modelling"\n'
    step = load(write("a.toml", words)).steps["model"]
    assert (step.kind, step.because, step.claim) == ("assumption", "modelling", None)
    with pytest.raises(InputError, match="has nothing to show"):
        load(write("b.toml", words + 'assume = ["x > 0"]'))


def test_a_claim_file_describes_its_findings(tmp_path):
    path = tmp_path / "a.claims.toml"
    claim = '[[claim]]\nid = "a"\nshow = "1/2 > 1"\nseverity = "constant"\nfault = "Too small"\n'
    path.write_text(f"verdict = 'One slip.'\n{claim}printed = '\\frac12 > 1'\n")
    audit = read_claim_file(path)
    (step,) = audit.steps
    assert (audit.verdict, step.severity, step.printed) == ("One slip.", "constant", r"\frac12 > 1")
    path.write_text(f'{claim}printed = "\\frac12 > 1"\n')
    with pytest.raises(InputError, match="printed lost a backslash"):
        read_claim_file(path)
