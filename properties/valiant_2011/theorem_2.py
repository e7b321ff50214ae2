"""Theorem 2: Theorem 1, with the ellipsoid method as the optimiser."""

from collections.abc import Callable

from evoproof import Frequency, Result, Run

result = Result(
    "Theorem 2",
    "Polynomials are evolvable under every convex loss",
    statement=(
        "For fixed degree and radius `r`, and any convex loss that is bounded on the ball of radius `r`, "
        "polynomials with coefficients at most `r` are evolvable under all distributions on that ball."
    ),
    rests_on=["Theorem 1"],
)

result.claim(
    "t2-count",
    "There are m binomial(n + d, n) coefficients: the count obeys Pascal's rule",
    int=["n", "d"],
    assume=["n >= 1", "d >= 1"],
    show="binomial(n + d, n) == binomial(n - 1 + d, n - 1) + binomial(n + d - 1, n)",
    note="A monomial either lacks the last input, or is that input times one of lower degree.",
)


@result.bounded("t2-count-listed", "Listing the monomials agrees", aside=True)
def listed(run: Run) -> str:
    from itertools import product

    from evoproof.evolution import Polynomials

    for n, d in product(range(1, 7), range(5)):
        space = Polynomials(inputs=n, outputs=2, degree=d)
        monomials = {powers for powers in product(range(d + 1), repeat=n) if sum(powers) <= d}
        assert monomials == set(map(tuple, space.exponents.tolist())), (n, d)
        assert space.dimension == 2 * len(monomials), (n, d)
    return "up to 6 inputs and degree 4"


result.claim(
    "t2-linear",
    "Each output is linear in the coefficients",
    real=["λ"],
    vector=["g", "h", "monomials"],
    show="dot(λ*g + (1 - λ)*h, monomials) == λ*dot(g, monomials) + (1 - λ)*dot(h, monomials)",
    note="So at each input, a convex loss is convex in the coefficients.",
)
result.claim(
    "t2-convex",
    "Taking expectations keeps convexity",
    real=["λ"],
    random=["mixed", "first", "second"],
    assume=["0 <= λ <= 1", "mixed <= λ*first + (1 - λ)*second"],
    show="E[mixed] <= λ*E[first] + (1 - λ)*E[second]",
    rests_on=["t2-linear"],
    note="The three variables are the losses of two hypotheses and of their mixture, on one random input.",
)
result.assumption(
    "t2-ellipsoid",
    "Bounded convex functions on a bounded domain are weakly optimisable",
    because=(
        "Cited: L. Lovász, An Algorithmic Theory of Numbers, Graphs, and Convexity, chapter 2. The "
        "simulations run such a method."
    ),
)

# A loss that is bounded on the ball, but not polynomially on the values that the class takes.

STEEP = {"against_plus": "exp((v - sqrt(n))^2) - 1", "against_minus": "exp((v + sqrt(n))^2) - 1"}
result.claim(
    "t2-any-convex-loss",
    "The theorem holds for the convex loss exp((x - y)²) - 1",
    int=["n"],
    limit="n",
    show="2^(-n) * (exp(n) - 1) <= 1/2",
    expect="refuted",
    reason="false",
    states_result=True,
    rests_on=["t2-rare-point", "t2-best-guess"],
    note=(
        "Take `r = d = m = 1`, and as target the sum of the inputs or its negative. Let the input be 0, "
        "except that with probability `2^(-n)` all its coordinates are `1/sqrt(n)`. The targets differ "
        "only there, where they are `sqrt(n)` and `-sqrt(n)`. Evolution almost never sees that point, so "
        "it ends the same way for both, and for one of them the loss is at least the left side. The "
        "theorem would make it at most `ε = 1/2`. This reduction is argued in words; its inequalities are "
        "this step and the next two."
    ),
    fault="The loss needs a polynomial bound on the values of the class",
    source="statement",
    printed=r"L \text{ bounded on the radius } r \text{ ball}",
    comment=(
        "If each coefficient is at most $r$, the polynomials take values far outside the ball of "
        "radius $r$, where a convex loss can be exponentially large. Take $L(x, y) = e^{(x - y)^2} - "
        r"1$, $r = d = m = 1$ and the targets $\pm \sum_i x_i$. Let the input be $\mathbf{0}$, except "
        r"that with probability $2^{-n}$ every coordinate is $1/\sqrt{n}$. Evolution almost never sees "
        "that point, so it ends with expected loss about $2^{-n} e^n$ or more on one of the targets."
    ),
    defence=(
        "Section 2 itself warns of such rare points, and Theorem 1 has the right hypothesis. If $r$ "
        "bounds the Euclidean length of the coefficient vector, as the proof of Theorem 3 suggests, "
        "this example is outside the class."
    ),
    remedy=(
        "Assume, as in Theorem 1, a polynomial bound $b(n, m)$ on $L$ over the values that the class "
        "takes. The $L_1$ and squared losses have one."
    ),
)
result.claim(
    "t2-rare-point",
    "Polynomially many samples almost never include a point of probability 2^-n",
    int=["n", "power"],
    limit="n",
    show="n^power * 2^(-n) = o(1)",
)
result.claim(
    "t2-best-guess",
    "At that point, no output does better on both targets than 0",
    let=STEEP,
    assume=["n >= 1"],
    show="(against_plus + against_minus)/2 >= exp(n) - 1",
)
result.claim(
    "t2-values",
    "The values of the class are polynomially bounded",
    int=["k"],
    real=["r", "R"],
    function=["h", "monomial"],
    assume=["k >= 1", "all(abs(h(i)) <= r and abs(monomial(i)) <= R, i, 1, k)"],
    show="abs(sum(h(i)*monomial(i), i, 1, k)) <= k*r*R",
    note="Here `R` is `max(1, r^d)`. So any loss that grows polynomially has a polynomial bound `b`.",
)


@result.property(
    "t2-simulated",
    "The theorem, for convex losses with a polynomial bound on the values of the class",
    false_alarm=1e-6,
    repairs="t2-any-convex-loss",
    rests_on=["t2-convex", "t2-values"],
    note=(
        "This follows from Theorem 1 and the steps above. The runs put the ellipsoid method through "
        "selection, for smooth and non-smooth losses, and stop at the first finished genome within `ε`."
    ),
    cases=12,
)
def simulated(run: Run) -> Callable[..., Frequency]:
    from evoproof.evolution import Problem, evolve

    from .instances import CONVEX_LOSSES, far_corner, for_all, guarantee, problems

    @for_all(
        problem=problems(most_coefficients=6 if run.thorough else 3, losses=CONVEX_LOSSES, ball=run.thorough)
    )
    def test(problem: Problem) -> Frequency:
        rng, start = run.rng(problem), far_corner(problem)
        runs = [
            evolve(problem, method="ellipsoid", epsilon=0.01, start=start, seed=rng).run for _ in range(4)
        ]
        return guarantee(runs, 0.01)

    return test
