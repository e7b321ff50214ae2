"""The example paper, at any length."""

from importlib.resources import files


def example(copies: int = 1) -> str:
    """With its results so many times over."""
    text = files("evoproof.cli").joinpath("descent.tex").read_text(encoding="utf-8")
    head, start, rest = text.partition(r"\begin{lemma}")
    results, end, _ = (start + rest).partition(r"\end{document}")
    further = "".join(results.replace(r"\label{", rf"\label{{{n}-") for n in range(1, copies))
    return head + results + further + end
