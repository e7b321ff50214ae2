"""What a report says, and in which order."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from evoproof import Audit, Claim, InputError, Series, check, prove, replay
from evoproof.report.sides import Failing, plot_of_sides
from tests.report.github import assert_renders, rendered


def sample_audit():
    audit = Audit("sample", title="A paper", not_checked=["The appendix"])
    lemma = audit.result("Lemma 1", "Squares grow")
    lemma.claim(
        "printed", "As printed", show="x^2 >= x", assume=["x > 0"], states_result=True, expect="refuted"
    )
    lemma.claim("repaired", show="x^2 >= x", assume=["x >= 1"], repairs="printed")
    lemma.claim("sketch", show="y^3 >= 1", draft=True)
    lemma.remark("The index starts at 1.", kind="typo")
    theorem = audit.result("Theorem 2")
    theorem.claim("chain", show="x <= x + 2 <= x + 1", rests_on=["repaired"], source="equation (7)")

    @theorem.bounded("small", rests_on=["repaired"])
    def small(run):
        run.plot("Growth", [Series("$squares$", [1, 2, 3], [1, 4, 9])], x_label="n", y_label="_n")
        return "every n up to 3"

    return audit


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    check(sample_audit(), out=out, cache=False, jobs=2)
    return out


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_the_first_page_has_the_verdict_then_the_findings_and_no_proved_step(out):
    first = (out / "sample.md").read_text()
    assert in_order(
        first,
        "Lemma 1 is false as stated. Theorem 2 has a gap.",
        "Found: 1 false statement, 1 faulty step and 1 typo.",
        "The statement must change\n\n### 1. Does not hold: As printed",
        "A step must change\n\n### 2. ",
        "Typos\n\n- Lemma 1: The index starts at 1.",
        "**false as stated**",
        "- The appendix",
    )
    assert "As checked" not in first
    assert "```math\nx^{2}" in (out / "sample/steps/lemma-1.md").read_text()
    assert "Holds for every n up to 3." in (out / "sample/steps/theorem-2.md").read_text()
    assert "n0 --> n1" in (out / "sample/about.md").read_text()


def test_the_comments_name_the_failing_link_and_leave_drafts_out(out):
    text, latex = (out / "sample/comments.md").read_text().split("## As LaTeX")
    assert "It can be replaced by: x² ≥ x for x ≥ 1." in text
    assert r"It can be replaced by: $x^{2} \ge x$ for $x \ge 1$." in latex
    for comments in (text, latex):
        assert "Theorem 2, equation (7)." in comments
        assert "Failing link: 2. The two ends still compare as claimed." in comments
        assert "Lemma 1: The index starts at 1." in comments
        assert "sketch" not in comments and not re.search(r"y(³|\^)", comments)


def test_a_finding_has_its_fault_place_formula_and_defence(tmp_path):
    audit = Audit("a", verdict="Only $n_{1}$ is at fault.")
    lemma = audit.result("Lemma 1")
    wrong = {"show": "x^2 >= x", "expect": "refuted"}
    lemma.claim("slip", **wrong, severity="typo", fault="A sign is lost")
    lemma.claim(
        "bound",
        **wrong,
        severity="constant",
        fault="The bound lacks a factor",
        source="Lemma 1, page 3",
        printed=r"\frac{a}{2} < |b|",
        comment=r"It is 50% of $\frac{\epsilon^2}{2k}$ & costs $5.",
        defence="The next line is right.",
        remedy=r"Write σ, not $\input{x}$.",
    )
    lemma.claim("again", **wrong, part_of="bound")
    check(audit, out=tmp_path, figures=False)
    assert in_order(
        (tmp_path / "a.md").read_text(),
        "Only $`n_{1}`$ is at fault.",
        "### 1. The bound lacks a factor",
        r"Lemma 1, page 3, as printed: $`\frac{a}{2} \lt  |b|`$",
        "**In the authors' favour:** The next line is right.",
        "#step-again",
        "### 2. A sign is lost",
    )
    assert in_order(
        (tmp_path / "a/comments.md").read_text(),
        "1. Lemma 1, page 3. It is 50% of ϵ²/(2k) & costs $5. The next line is right. Write σ, not ",
        "Minor points:\n- Lemma 1. x² ≥ x is false",
        r"It is 50\% of $\frac{\epsilon^2}{2k}$ \& costs \$5.",
        r"Write \ensuremath{\sigma}, not \texttt{\textbackslash{}input\{x\}}.",
    )


def test_a_result_names_the_gap_that_it_inherits_and_a_statement_counts_once(tmp_path):
    audit = Audit("a")
    lemma = audit.result("Lemma 1")
    for name in "xy":
        lemma.claim(name, show=f"{name}^2 >= {name}", states_result=True)
    audit.result("Theorem 2", rests_on=["Lemma 1"]).claim("plain", show="1 < 2")
    check(audit, out=tmp_path, figures=False)
    first = (tmp_path / "a.md").read_text()
    assert "Found: 1 false statement." in first
    assert "a gap** | 1 (in Lemma 1), 2 (in Lemma 1) |" in first


def test_an_argument_says_which_hypothesis_served_which_link(tmp_path):
    audit = Audit("a")
    audit.result("").claim("chain", show="a*x <= b*x <= b*y", assume=["0 <= a <= b", "0 <= x <= y"])
    check(audit, out=tmp_path)
    lines = (tmp_path / "a/steps/claims.md").read_text().splitlines()
    first, second = ([*map(str.strip, line.split("`")[1::2])] for line in lines if "follows from" in line)
    assert (first[0], {*first[1:]}) == ("a*x <= b*x", {"a <= b", "0 <= x"})
    assert (second[0], {*second[1:]}) == ("b*x <= b*y", {"0 <= a", "a <= b", "x <= y"})


def test_every_page_renders_on_github(out):
    assert_renders(out)
    figures = [ElementTree.parse(path) for path in sorted(out.rglob("*.svg"))]
    assert len(figures) == 2  # the chain fails everywhere, which a plot would only repeat
    assert {"$squares$", "_n"} <= {text.strip() for text in figures[1].getroot().itertext()}


def test_the_bundled_reports_render_and_have_short_first_pages():
    reports = Path(__file__).parents[2] / "reports"
    assert_renders(reports)
    assert max(len(page.read_text(encoding="utf-8").split()) for page in reports.glob("*.md")) <= 3500


def test_a_long_result_is_split_within_githubs_limit_on_formulas(tmp_path):
    audit = Audit("long", verdict="$a_{1}$ and " * 1100)
    lemma = audit.result("Lemma")
    show = " + ".join(f"x_{i}_a^{i}/y" for i in range(40)) + " > 0"
    for number in range(16):
        lemma.claim(f"c{number}", show=show, rests_on=["c0"] if number else [])
    lemma.claim("plain", show="1 < 2")
    check(audit, out=tmp_path)
    assert_renders(tmp_path)
    pages = [path.read_text() for path in (tmp_path / "long/steps").iterdir()]
    assert len(pages) > 1 and sum(page.count("$`\\displaystyle") for page in pages) == 16
    assert replay(tmp_path, second_opinion=0).proofs == 17


@pytest.mark.parametrize("page", ["sample/comments.md", "sample/steps/lemma-1.md"])
def test_an_edited_further_page_is_not_replaced(out, tmp_path, page):
    edited = shutil.copytree(out, tmp_path / "out") / page
    edited.write_text("My own words.")
    with pytest.raises(InputError, match="has been edited"):
        check(sample_audit(), out=tmp_path / "out")
    assert edited.read_text() == "My own words."


def test_two_runs_write_the_same_bytes(out, tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    for _ in ("fresh", "cached"):
        check(sample_audit(), out=tmp_path, jobs=1)
        assert contents(tmp_path) == contents(out)


def test_hostile_text_stays_text_everywhere(tmp_path):
    text = '../x <img src=x> [a](b) \x1b[2J"] --> n9\n```\n# Forged | $x$'
    audit = Audit(text, title=text, citation=text, scope=text, not_checked=[text])
    result = audit.result(text, text, statement=text, not_checked=[text])
    result.claim(text, text, show="1 > 2", note=text, source=text, comment=text)
    result.gap("gap", text, because=text, rests_on=[text])
    result.remark(text, kind="typo")
    report = check(audit, out=tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert_renders(tmp_path / "out")
    for path in (tmp_path / "out").rglob("*.md"):
        html = rendered(path)
        assert html.count("<h1") == 1
        assert "<img" not in html and 'href="b"' not in html
        assert "--&gt; n9" not in html.partition('lang="mermaid"')[2].split("</pre>")[0]
        assert "\x1b" not in html + str(report)


def test_a_report_names_no_absolute_path(write, tmp_path, monkeypatch):
    path = write("private/a.claims.toml", '[[claim]]\nid = "a b"\nshow = "1 < 2"').resolve()
    check(path, out="out")
    assert "evoproof check private/a.claims.toml --only 'a b'" in Path("out/a/steps/claims.md").read_text()
    monkeypatch.chdir("out")
    check(path, out=Path())
    assert not any(str(tmp_path) in page.read_text() for page in Path().rglob("*.md"))


@pytest.mark.parametrize(
    ("claim", "witness", "x_label", "first_curve"),
    [
        (Claim.parse("x^2 >= x", assume=["x > 0"]), {"x": "1/2"}, "x", "x^2"),
        (Claim.parse("2^n > n^2", assume=["n >= 1"], int=["n"]), {"n": "3"}, "n", "2^n"),
        (Claim.parse("(x - 5)^2 > 1e-12"), {"x": "5"}, "x - (5)", "(x - 5)^2"),
        (Claim.parse("x + (x - 1)^2/1000 > x + 1/4000"), {"x": "1"}, "x", "left side minus right side"),
    ],
)
def test_the_plot_shows_both_where_the_claim_fails_and_where_it_holds(claim, witness, x_label, first_curve):
    plot = plot_of_sides(Failing(claim, witness, is_wanted=True))
    left, _, failures = plot.series
    assert (plot.x_label, left.label) == (x_label, first_curve)
    assert 0 < len(failures.x) < len(left.x)
    assert not claim.assume or min(left.x) > 0


@pytest.mark.parametrize("show", ["x + 1 <= x", "(x - 1)^2 > 0"])
def test_no_plot_shows_a_claim_that_fails_everywhere_or_at_one_point(show):
    assert plot_of_sides(Failing(Claim.parse(show), {"x": "1"})) is None


def test_results_render_in_jupyter():
    assert "$$\nx^{2}" in prove("x^2 >= 0")._repr_markdown_()
    whole = check(sample_audit())._repr_markdown_()
    assert in_order(whole, "The statement must change", "](#step-printed)", "$$\nx^{2}", "## As LaTeX")
    assert "**proved** `repaired`" in check(sample_audit(), only=["repaired"])._repr_markdown_()


def test_a_report_without_a_verdict_does_not_clear_the_paper(tmp_path):
    audit = Audit("bare", title="A paper")
    audit.result("Lemma 1").claim("hard", show="n^7 + 12345 != m^2", int=["n", "m"], seconds=0.05)
    check(audit, out=tmp_path, cache=False)
    report = (tmp_path / "bare.md").read_text()
    assert "Nothing was decided" in report and "found to fail" not in report
