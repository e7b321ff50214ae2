"""Theorem 15: deciding complexity takes nearly the time bound."""

from itertools import pairwise

from evoproof import Result, Run, Violation, machines

result = Result(
    "Theorem 15",
    "Deciding complexity needs the simulation time",
    statement=(
        "For some `S_n = O(log(n))` and polynomials `P` and `Q`, `C(T_n, S_n) > (T_n - Q(n))/P(n)`; and if "
        "`T_n` grows like `2^n`, then `C(T_n, S_n)` exceeds `T_n` over a polynomial."
    ),
    rests_on=["definition-14-decidable", "definition-14-finite"],
)

result.claim(
    "theorem-15-own-constant",
    "The short program has room for its own size bound",
    source="Step 2",
    note=(
        "The program that finds `y_n` must compute `S_n = C + D*log2(n)`, so it holds the constant `C` that "
        "bounds its own size. The paper passes over this circle, which is harmless: `C` takes only "
        "`2*log2(C)` bits beyond a fixed `c0`."
    ),
    real=["C", "c0"],
    assume=["c0 >= 0", "C >= 16", "C >= 2*c0"],
    show="c0 + 2*log2(C) <= C",
)


@result.bounded(
    "theorem-15-printed-count",
    "At most `2^S` integers are not complex, for any usual size",
    expect="violated",
    fault="The count of programs depends on how size is measured",
    source="step 3",
    printed=r"y_n \le 2^{S_n}",
    comment=(
        r"Section II allows any usual size, such as the number of states. There are then $2^{\Theta(S "
        r"\log S)}$ programs of size $S$, too many for the polynomial of step 4."
    ),
    defence=(
        "For size in bits, the usual choice in Kolmogorov complexity, the count is right up to a factor $2$."
    ),
    remedy="Say that size here is the length of a prefix-free code.",
)
def printed_count(run: Run) -> str:
    least = machines.smallest_complex(time=4, states=1)
    if least > 2**1:
        raise Violation(
            "the smallest complex integer exceeds `2^S`",
            size="the number of states",
            S=1,
            T=4,
            programs=machines.count_machines(1),
            smallest_complex_integer=least,
        )
    return "`S = 1`"


@result.bounded(
    "theorem-15-count",
    "With the length of a prefix-free code as size, the count holds",
    repairs="theorem-15-printed-count",
)
def count(run: Run) -> str:
    codes = sorted(map(machines.encode, machines.all_machines(1)))
    assert not any(later.startswith(code) for code, later in pairwise(codes))
    most, programs, rows = 200 if run.thorough else 40, 0, []
    for states in range(1, most + 1):
        programs += machines.count_machines(states)
        bits = machines.code_length(states)
        assert programs <= 2**bits
        if states <= 3:
            rows.append((bits, states, programs, machines.smallest_complex(time=6, states=states)))
            assert rows[-1][-1] <= 2**bits
    run.table("Sizes in bits, for `T = 6`", ["`S`", "states", "programs", "smallest complex integer"], rows)
    return f"the count of programs at each size up to {most} states, and the codes of all one-state tables"


result.claim(
    "theorem-15-plain-strings",
    "Plain bit strings are at most twice as many",
    source="Step 3",
    int=["S"],
    assume=["S >= 0"],
    show="sum(2^j, j, 0, S) < 2^(S + 1)",
)
result.claim(
    "theorem-15-polynomial",
    "`y_n` is at most a polynomial",
    source="Step 4",
    note="With `S_n` rounded up to an integer, and room for that factor of 2.",
    int=["n"],
    real=["C", "D"],
    assume=["n >= 1"],
    show="2^(ceil(C + D*log2(n)) + 1) <= 2^(C + 2) * n^D",
)
result.claim(
    "theorem-15-bound",
    "The lower bound",
    source="Steps 5 and 6",
    note="`y` is complex, so the short program that finds it, in `y + 1` tests, takes more than `T` steps.",
    assume=["Q + (y + 1)*C > T", "C >= 0", "0 < y + 1 <= P"],
    show="C > (T - Q)/P",
)
result.claim(
    "theorem-15-exponential",
    "An exponential `T_n` outgrows twice the polynomial `Q(n)`",
    int=["n"],
    real=["a", "b", "d"],
    limit="n",
    assume=["a > 0", "b > 0"],
    show="2*a*n^d <= b*2^n",
)
result.claim(
    "theorem-15-simplified",
    "Once `T_n >= 2*Q(n)`, the bound is `T_n` over a polynomial",
    assume=["C > (T - Q)/P", "P > 0", "T >= 2*Q"],
    show="C > T/(2*P)",
)
result.assumption(
    "theorem-15-berry",
    "A short program finds the smallest complex integer, which gives the theorem",
    source="Step 2",
    because=(
        "The usual argument from Berry's paradox: the program holds `n` and the decider, and tests the "
        "integers in turn. It should start at 0, which step 3 allows, and its overhead goes into `P`."
    ),
    states_result=True,
    rests_on=[
        "theorem-15-own-constant",
        "theorem-15-count",
        "theorem-15-polynomial",
        "theorem-15-bound",
        "theorem-15-exponential",
        "theorem-15-simplified",
    ],
)
result.claim(
    "theorem-15-increasing",
    "A strictly increasing `S_n` would outgrow `log(n)`",
    note="So `increasing` must be read as non-decreasing.",
    aside=True,
    int=["n"],
    function=["S"],
    assume=["n >= 0", "all(S(i + 1) >= S(i) + 1, i, 0, inf)"],
    show="S(n) >= S(0) + n",
)
result.remark("$S_n$ is first given and then chosen; the proof chooses it.", kind="typo")
