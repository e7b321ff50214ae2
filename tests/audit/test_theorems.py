"""A user's theorems are taken on trust, and everything that rests on one says so."""

import json

import pytest

import evoproof
from evoproof.audit.theorem_file import read_theorems
from evoproof.errors import InputError
from evoproof.kernel import facts
from evoproof.report.replaying import replay

NAME, SHOW = "the midpoint rule", "2*g(1) <= integral(g(u), u, 0, 2)"
LIBRARY = f"""
[types]
f = "real -> real"

["{NAME}"]
source = "A book"
assume = ["convex(f)", "a < b"]
show = "f((a + b)/2)*(b - a) <= integral(f(s), s, a, b)"

["Minkowski for determinants"]
types = {{ A = "matrix[n,n]", B = "matrix[n,n]", n = "int" }}
assume = ["psd(A)", "psd(B)"]
show = "det(A + B)^(1/n) >= det(A)^(1/n) + det(B)^(1/n)"
"""
CLAIMS = f"""
theorems = ["mine.toml"]

[context]
types = {{ g = "real -> real" }}
assume = ["convex(g)"]

[[claim]]
id = "small"
show = "{SHOW}"

[[claim]]
id = "plain"
show = "2*g(1) <= g(0) + g(2)"
"""
PAPER = r"""\documentclass{article}\begin{document}
\begin{proof} Let $g\colon \mathbb{R} \to \mathbb{R}$ be a convex function. Then
\[ 2 g(1) \le \int_0^2 g(u) \, du. \]
\end{proof}\end{document}
"""
QUICK = {"seconds": 0.4, "jobs": 1}


def test_a_claim_file_its_report_and_the_cache(write, tmp_path):
    library, claims = write("in/mine.toml", LIBRARY), write("in/steps.claims.toml", CLAIMS)
    report = evoproof.check(claims, out="out", figures=False, **QUICK)
    assert [step.verdict for step in report.steps] == ["assumed", "proved"]
    assert [theorem["name"] for theorem in report.to_json()["results"][0]["theorems"]] == [NAME]
    assert f"{NAME} (mine.toml), taken on trust" in repr(report)
    assert NAME in report.files[0].read_text("utf-8")
    assert evoproof.check(claims, **QUICK)["small"].outcome.cached

    write(library, LIBRARY.replace("a, b)", "a, b) + 1"))
    assert evoproof.check(claims, **QUICK)["small"].verdict == "unknown"

    library.unlink()
    found = replay("out", jobs=1, second_opinion=0)
    assert (found.status, found.proofs, found.assumed) == (0, 2, 1)
    stored = next((tmp_path / "out").rglob("small.json"))
    stored.write_text(stored.read_text("utf-8").replace("a < b", "a <= b"), "utf-8")
    assert replay("out", jobs=1, second_opinion=0).status == 1


def test_a_link_of_a_paper(write):
    paper, library = write("paper.tex", PAPER), write("mine.toml", LIBRARY)
    review = evoproof.review(paper, theorems=[library], out="out", **QUICK)
    (link,) = review.links
    assert link.status == "conditional" and [theorem["name"] for theorem in link.theorems] == [NAME]
    assert "taken on trust" in repr(review) and "taken on trust" in review.file.read_text("utf-8")
    assert NAME in review.page.read_text("utf-8") and NAME in json.dumps(review.to_json())
    found = replay("out", jobs=1, second_opinion=0)
    assert (found.status, found.proofs, found.assumed) == (0, 1, 1)
    assert evoproof.review(paper, **QUICK).links[0].status == "open"


def test_a_theorem_is_used_under_its_conditions_and_at_other_sizes(write):
    keys = {"types": {"P": "matrix[d,d]", "Q": "matrix[d,d]", "d": "int"}, "seconds": 1, "repair": False}
    show, keys["theorems"] = "det(P + Q)^(1/d) >= det(P)^(1/d) + det(Q)^(1/d)", write("mine.toml", LIBRARY)
    answer = evoproof.prove(show, assume=["psd(P)", "psd(Q)"], **keys)
    assert answer.verdict == "assumed" and not answer
    assert evoproof.prove(show, assume=["psd(P)", "det(Q) > 0"], **keys).verdict in ("refuted", "unknown")


def test_a_false_theorem_stops_the_run(write):
    library = write("mine.toml", LIBRARY.replace("a, b)", "a, b) - 1"))
    with pytest.raises(InputError, match=f"mine.toml: theorem '{NAME}' is false"):
        evoproof.prove(SHOW, types={"g": "real -> real"}, assume="convex(g)", theorems=library, seconds=0.4)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('show = "x^2 >= 0"', "starts with its name in brackets"),
        ('[[claim]]\nshow = "x^2 >= 0"', "starts with its name in brackets"),
        ('[a]\nassume = ["x > 0"]', "theorem 'a': has nothing to show"),
        ('[a]\nasume = ["x > 0"]\nshow = "x >= 0"', "did you mean 'assume'"),
        ('[a]\nshow = "2x >= 0"', "theorem 'a': show, column 2"),
        ('[a]\nshow = "E[X] >= 0"', "If it is random"),
        ('types = 3\n[a]\nshow = "x >= 0"', "types must be a table"),
        ('[types]\nx = "reel"\n[a]\nshow = "x >= 0"', "(?<=toml: )types x: cannot read"),
        ("[a", "not valid TOML"),
    ],
)
def test_a_slip_in_the_file_is_named(write, text, problem):
    with pytest.raises(InputError, match=f"mine.toml: .*{problem}"):
        read_theorems(write("mine.toml", text))


@pytest.mark.parametrize("name", ["absent.toml", "notes.txt"])
def test_only_a_toml_file_is_read(write, name):
    write("notes.txt", LIBRARY)
    with pytest.raises(InputError, match="is no file of theorems"):
        read_theorems([name])


def test_a_file_of_the_library_is_read_as_the_kernel_reads_it():
    theorems = read_theorems(f"{facts.__file__.removesuffix('facts.py')}theories/expectations.toml")
    names = [name for name in facts.FACTS if facts.FACTS[name]["theory"] == "expectations"]
    assert {theorem.claim for theorem in theorems} == {one for name in names for one in facts.readings(name)}
