"""Kinds of step that papers take: each is proved, and is not once it asks for too much."""

import pytest

from evoproof.language import Claim
from evoproof.search import decide

TYPES = {
    **dict.fromkeys("AB", "set"),
    **dict.fromkeys("XY", "random real"),
    "M": "random matrix",
    "a": "int -> real",
    "b": "int, int -> real",
    "f": "real -> real",
    "h": "vector -> real",
    "w": "item -> real",
    **dict.fromkeys("mn", "int"),
}
# The assumptions, a conclusion with a gap, and what makes it true and false.
STEPS = [
    ("c > 0; E[norm(M)^2] <= 1", "Pr[norm(M) > c] <= {}", "1/c^2", "1/(2*c^2)"),
    ("finite(X)", "integral(Pr[X > u], u, 0, inf) == E[{}]", "max(X, 0)", "X"),
    ("subset(A, B); all(w(s) >= 0, s, B); sum(w(s), s, A) >= 1", "sum(w(s), s, B) >= {}", "1", "2"),
    ("subset(A, B); all(w(s) >= 0, s, B); sum(w(s), s, B) <= 2", "sum(w(s), s, A) <= {}", "2", "1"),
    (
        "subset(A, B); size(A) >= 1",
        "sup(sup(w(s) - w(t), s, A), t, A) {} sup(sup(w(s) - w(t), s, B), t, B)",
        "<=",
        ">=",
    ),
    ("sup(a(i), i, 1, inf) > 1", "exists(a(i) > {}, i, 1, inf)", "1", "2"),
    (
        "all(sum(a(i)*b(i, j), i, 1, n) <= 0, j, 1, m)",
        "sum(a(i)*sum(b(i, j), j, 1, m), i, 1, n) {} 0",
        "<=",
        ">=",
    ),
    ("integral(f(x), x, 0, 1) >= 2", "integral(f(x)*indicator(f(x) >= 1), x, 0, 1) >= {}", "1", "3"),
    ("0 <= c <= 1", "integral(exp(x^2), x, -1, 1) >= (1 - c)*exp(c^2) + {}", "0", "3"),
    ("lim(f(x)/x, x, 0) == 3", "lim(f(x), x, 0) == {}", "0", "3"),
    ("all(h(u) == norm(u)^2/2, u: vector)", "smooth(h, {})", "1", "1/2"),
    ("c > 0", "sqrt(c^2/n + o(1/n)) == c/sqrt(n)*(1 + o({}))", "1", "1/n"),
]


def claim(given, show):
    text = f"{given} {show}"
    names = {*"".join(letter if letter.isalpha() else " " for letter in text).split()}
    types = {name: kind for name, kind in TYPES.items() if name in names}
    limit = "n" if " o(" in text else None
    return Claim.parse(show, assume=given.split(";"), types=types, limit=limit, others_real=True)


@pytest.mark.parametrize(("given", "show", "true", "false"), STEPS, ids=[step[1] for step in STEPS])
def test_only_the_true_step_is_proved(given, show, true, false):
    assert decide(claim(given, show.format(true)), seconds=60, share=0.1, refuting=False).verdict == "proved"
    assert (
        decide(claim(given, show.format(false)), seconds=60, share=0.002, pruning=False).verdict == "unknown"
    )


def test_a_counterexample_may_need_independent_copies():
    stated = claim("independent(X, Y); identical(X, Y)", "Var[(X + Y)/2] == Var[X]/4")
    witness = decide(stated, seconds=60, share=0.1).judgement.witness
    assert sorted(witness["X"]["values"]) == sorted(witness["Y"]["values"])
