"""What a report says, and in which order."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from evoproof import Audit, Claim, Series, check, prove
from evoproof.report.sides import Failing, plot_of_sides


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


def test_the_first_screen_has_the_standings_then_the_findings_worst_first(out):
    report = (out / "sample.md").read_text()
    order = ["**false as stated**", "**has a gap**", "## Findings", "1. 🔴 **refuted** · Lemma 1", "2. 🔴"]
    order += ["```mermaid", "n0 --> n1", "$$\nx^{2}", "Holds for every n up to 3.", "- The appendix"]
    places = [report.index(part) for part in [*order, "## Comments to the authors"]]
    assert places == sorted(places)


def test_the_comments_name_the_failing_link_and_leave_drafts_out(out):
    comments = " ".join((out / "sample.md").read_text().split("## Comments to the authors")[1].split())
    assert "It can be replaced by: `x^2 >= x` for `x >= 1`." in comments
    assert "Theorem 2, equation (7)." in comments
    assert "Failing link: 2. The two ends still compare as claimed." in comments
    assert "Lemma 1: The index starts at 1." in comments
    assert "y^3" not in comments


def test_every_link_and_figure_leads_somewhere(out):
    report = (out / "sample.md").read_text()
    inline = [child for token in MarkdownIt().parse(report) for child in token.children or ()]
    for target in [child.attrs["href"] for child in inline if child.type == "link_open"]:
        assert f'<a id="{target[1:]}">' in report if target.startswith("#") else (out / target).is_file()
    figures = [ElementTree.parse(out / child.attrs["src"]) for child in inline if child.type == "image"]
    assert len(figures) == 3
    assert {"$squares$", "_n"} <= {text.strip() for text in figures[2].getroot().itertext()}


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
    markdown = report.files[0].read_text()
    html = MarkdownIt().enable("table").render(markdown)
    assert html.count("<h1") == 1
    assert (
        "<img" not in html
        and 'href="b"' not in html
        and "--&gt; n9" not in html.split("language-mermaid")[1].split("</pre>")[0]
    )
    assert "\x1b" not in markdown + str(report)


def test_a_report_names_no_absolute_path(write, tmp_path, monkeypatch):
    path = write("private/a.claims.toml", '[[claim]]\nid = "a b"\nshow = "1 < 2"').resolve()
    assert "evoproof check private/a.claims.toml --only 'a b'" in check(path, out="out").files[0].read_text()
    monkeypatch.chdir("out")
    assert str(tmp_path) not in check(path, out=Path()).files[0].read_text()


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
    plot = plot_of_sides(Failing(claim, witness))
    left, _, failures = plot.series
    assert (plot.x_label, left.label) == (x_label, first_curve)
    assert 0 < len(failures.x) < len(left.x)
    assert not claim.assume or min(left.x) > 0


def test_results_render_in_jupyter():
    assert "$$\nx^{2}" in prove("x^2 >= 0")._repr_markdown_()
    assert "## Findings" in check(sample_audit())._repr_markdown_()
    assert "**proved** `repaired`" in check(sample_audit(), only=["repaired"])._repr_markdown_()


def test_a_report_without_a_verdict_does_not_clear_the_paper(tmp_path):
    audit = Audit("bare", title="A paper")
    audit.result("Lemma 1").claim("hard", show="n^7 + 12345 != m^2", int=["n", "m"], seconds=0.05)
    check(audit, out=tmp_path, cache=False)
    report = (tmp_path / "bare.md").read_text()
    assert "Nothing was decided" in report and "found to fail" not in report
