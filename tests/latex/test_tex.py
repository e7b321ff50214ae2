"""Tokens, macros, conditionals and files."""

import pytest

from evoproof.errors import InputError
from evoproof.latex.document.reading import read_paper, read_text
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import Unparsed, walk
from evoproof.latex.tex import files


def links(paper):
    return [f"{latex(link.left)} {link.relation.sign} {latex(link.right)}" for link in paper.links]


def faults(link):
    return [
        node.reason for side in (link.left, link.right) for node in walk(side) if isinstance(node, Unparsed)
    ]


@pytest.mark.parametrize(
    ("definitions", "written", "meant"),
    [
        (r"\newcommand\p[2][2]{(#2)^{#1}}", r"\p{a} + \p[n]b", "(a)^2 + (b)^n"),
        (r"\def\ip<#1,#2>{\langle #1, #2\rangle}", r"\ip<a,{b,c}>", r"\langle a, b, c\rangle"),
        (r"\let\old\phi \renewcommand\phi{\old + 1}", r"\phi", r"\phi + 1"),
        (r"\newcommand\k{1}\providecommand\k{2}", r"\k", "1"),
        (r"\def\k{1}\edef\k{\k 2}", r"\k", "12"),
        (r"\DeclareMathOperator*{\am}{arg\,min}", r"\am_x f", r"\operatorname*{argmin}_x f"),
        (
            r"\DeclarePairedDelimiter\n{\lVert}{\rVert}",
            r"\n*{a} + \n[\big]{b}",
            r"\lVert a\rVert + \lVert b\rVert",
        ),
        (r"\DeclarePairedDelimiterX\ip[2]{\langle}{\rangle}{#1,#2}", r"\ip*ab", r"\langle a, b\rangle"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}\let\oldabs\abs\def\abs{\@ifstar{\oldabs}{\oldabs*}}",
            r"\abs{a} + \abs*{b}",
            r"\lvert a\rvert + \lvert b\rvert",
        ),
        (
            r"\NewDocumentCommand\E{s o m}{E\IfValueT{#2}{_{#2}}\IfBooleanTF{#1}{(#3)}{[#3]}}",
            r"\E{a} + \E*[t]{b}",
            "E[a] + E_t(b)",
        ),
        (r"\newcommand\w[1][]{\ifthenelse{\equal{#1}{}}{w}{w_{#1}}}", r"\w + \w[t]", "w + w_t"),
        (r"\def\w#1{\ifx\relax#1\relax w\else w_#1\fi}", r"\w{} + \w{t}", "w + w_t"),
        (
            r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\all AB\all",
            r"\cA + \cB",
            r"\mathcal{A} + \mathcal{B}",
        ),
        (
            r"\foreach \x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\mathbb{\x}}}",
            r"\bB",
            r"\mathbb{B}",
        ),
        (r"\def\t{a+b}\def\u{c+d}", r"\frac\t\u + \sqrt\t", r"\frac{a + b}{c + d} + \sqrt{a + b}"),
        (r"\newglossaryentry{r}{name={\ensuremath{\eta}}, description={rate}}", r"\gls{r}", r"\eta"),
        (r"\def\half{\mathpalette\h@lf{x}}\def\h@lf#1#2{{#1\frac{#2}{2}}}", r"\half", r"\frac{x}{2}"),
        (r"\newif\iflong \longtrue \iflong\def\k{6}\else\def\k{7}\fi", r"\k", "6"),
        (r"\newtoggle{t}\iftoggle{t}{\def\k{6}}{\def\k{7}}", r"\k", "7"),
        (r"\def\v{2}\ifnum\v>1 \def\k{6}\else\def\k{7}\fi", r"\k", "6"),
        (r"\usepackage{physics}", r"\norm{a}", r"\lVert a\rVert"),
        (r"\def\tall#1{\setbox0\hbox{#1}\box0}", r"\tall{a+b}", r"\tall{a + b}"),
        ("", r"\textcolor{red}{a + \smashoperator[r]{\sum_i} b}", r"a + \sum_i b"),
    ],
)
def test_macros_are_expanded(definitions, written, meant):
    assert links(read_text(rf"{definitions} \[ x = {written} \]")) == [f"x = {meant}"]


def test_a_macro_has_the_meaning_that_it_has_at_that_place():
    text = r"\newcommand\c{2} \[\c < 3\] \begin{proof}\renewcommand\c{3}\[\c < 4\]\end{proof} \[\c < 5\]"
    assert links(read_text(text)) == ["2 < 3", "3 < 4", "2 < 5"]


def test_a_macro_defined_under_an_undecided_conditional_is_not_guessed():
    (link,) = read_text(r"\ifdim\a>\b\def\m{8}\else\def\m{9}\fi \[\m < 9\]").links
    assert "two definitions" in faults(link)[0]


def test_a_sign_stands_where_it_or_its_macro_is_typed():
    text = "\\def\\LE{\\le}\\def\\id#1{#1}\n\\[ é \\LE b\n\t\\id{c = d} \\overset{(a)}{<} e \\]"
    assert [(link.span.line, link.span.column) for link in read_text(text).links] == [(2, 6), (3, 8), (3, 13)]


def test_what_is_not_printed_is_not_read():
    text = r"""\newcommand{\ignore}[1]{}\excludecomment{old}\begin{document}
    % \[ 1 < 0 \]
    \iffalse \[ 2 < 0 \] \ifx a b \fi \fi \begin{verbatim} \[ 3 < 0 \] \end{verbatim} \ignore{\[ 4 < 0 \]}
    \verb|\[ 5 < 0 \]| \begin{old}\[ 6 < 0 \]\end{old} \begin{tikzpicture} \[ 7 < 0 \] \end{tikzpicture}
    100\% \[ 0 < 1 \] \end{document} \[ 8 < 0 \]"""
    assert links(read_text(text)) == ["0 < 1"]


def test_an_appendix_that_a_switch_leaves_out_is_read_and_named():
    text = r"\newif\iffull\begin{document}\iffull\[1<0\]\fi"
    text += r"\iffull\appendix\[0<1\]\fi\iffalse\appendix\[2<0\]\fi"
    paper = read_text(text)
    assert links(paper) == ["0 < 1"]
    assert ["appendix" in notice.message for notice in paper.notices] == [True]


def test_a_paper_has_its_own_ways_to_open_a_display():
    text = r"""\def\be{\begin{equation}}\def\ee{\end{equation}}\newenvironment{eq}{\align}{\endalign}
    \newcommand\al[1]{\begin{align*}#1\end{align*}} \be 1<2 \ee \begin{eq}2<3\end{eq} \al{3&<4} $$4<5$$"""
    assert links(read_text(text)) == ["1 < 2", "2 < 3", "3 < 4", "4 < 5"]


def test_a_macro_bomb_spoils_only_its_own_formula():
    paper = read_text(r"\def\a{\a\a}\def\b#1{\b{#1#1}} \[\b x<1\]" + r"\[\a<1\]" * 50 + r"\[1<2\]")
    assert all("recursive" in faults(link)[0] for link in paper.links[:-1])
    assert (len(paper.links), links(paper)[-1]) == (52, "1 < 2")


@pytest.mark.parametrize(
    "fault",
    [r"\newcommand{\a}{", "$x", r"\begin{align} a", r"\[ a", "}", r"\iffalse", r"\end{proof}", r"\section{"],
)
def test_a_fault_does_not_cost_the_next_display(fault):
    assert links(read_text(f"{fault}\n\n\\[ 1 < 2 \\]")) == ["1 < 2"]


def test_files_are_read_in_place_and_named_from_the_main_folder(write):
    write("p/house.cls", r"\newtheorem{lemma}{Lemma}\def\one{1}\def\section{\@startsection{a}{b}}")
    write("p/style.sty", r"\def\two{2}\DeclareOption{big}{\def\two{3}}\ProcessOptions")
    write("p/parts/a.tex", r"\[ \one < \two \] \endinput \[ 1 < 0 \]")
    write("p/parts/b.tex", r"\input{c}")
    write("p/parts/c.tex", "\n\\[ 3 < 4 \\]")
    write("p/d.tex", r"\documentclass[main]{subfiles}\begin{document}\[ 4 < 5 \]\end{document}")
    write("p/plot.pgf", r"\[ 1 < 0 \]")
    main = r"\documentclass{house}\usepackage[big]{amsmath,style}\begin{document}\input parts/a "
    paper = read_paper(write("p/main.tex", main + r"\import{parts/}{b}\subfile{d}\input{plot.pgf}\[5<6\]"))
    assert links(paper) == ["1 < 3", "3 < 4", "4 < 5", "5 < 6"]
    places = [(link.span.file, link.span.line) for link in paper.links]
    assert places == [("parts/a.tex", 1), ("parts/c.tex", 2), ("d.tex", 1), ("main.tex", 1)]
    assert not paper.notices


def test_a_package_above_the_folder_is_named_and_read_only_with_a_root(write, tmp_path):
    write("macros.sty", r"\let\oldlog\log\renewcommand\log{\oldlog_2}")
    main = write("p/main.tex", r"\usepackage{../macros} \[ \log x \le x - 1 \]")
    assert str(read_paper(main).notices[0]).startswith("main.tex:1:1: ../macros.sty was not read")
    assert links(read_paper(main, tmp_path)) == [r"\log_2 x \le x - 1"]
    with pytest.raises(InputError, match="within the root"):
        read_paper(main, tmp_path / "elsewhere")


def test_nothing_outside_the_folder_is_read(write, tmp_path):
    outside = write("outside.tex", r"\[ 42 > 0 \]").resolve()
    names = ["../outside", outside, "link", "up/outside", "loop", "main", "|touch made"]
    main = write("p/main.tex", "".join(f"\\input{{{name}}}\n" for name in names) + r"\import{../}{outside}")
    (main.parent / "link.tex").symlink_to(outside)
    (main.parent / "up").symlink_to(tmp_path)
    (main.parent / "loop.tex").symlink_to("loop.tex")
    paper = read_paper(main)
    assert not paper.links
    assert ["outside the" in notice.message for notice in paper.notices] == [True] * 4 + [False] * 3 + [True]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("Let ", "Let\xa0").encode(),
        lambda text: text.replace("Let ", "Let\xa0").encode("latin-1"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    text = "Let $x > 0$. % so\n\n\\[ x \\le\n 2x \\]\n"
    (tmp_path / "paper.tex").write_bytes(saved(text))

    def outline(paper):
        return [(str(item.span), item.paragraph, getattr(item, "text", "")) for item in paper.items]

    assert outline(read_paper(tmp_path / "paper.tex")) == outline(read_text(text))


@pytest.mark.parametrize(
    ("content", "cause"),
    [("x".encode("utf-16"), "not UTF-8"), (b"%PDF-1.5", "LaTeX source"), (b"x" * 1001, "larger than 1,000")],
    ids=["utf-16", "pdf", "huge"],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(files, "MOST_BYTES", 1000)
    (tmp_path / "paper.tex").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_paper(tmp_path / "paper.tex")
