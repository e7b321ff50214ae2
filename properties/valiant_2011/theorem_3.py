"""Theorem 3. The form of the loss, and the scales. G is Lemma 2's gain and μ its radius."""

from evoproof import Claim, Frequency, Result, Run

from .fact import VOLUMES

result = Result(
    "Theorem 3",
    "Wide-scale noise evolves polynomials under squared loss",
    statement=(
        "For fixed degree and radius `r`, wide-scale random noise with suitable scales and a polynomial "
        "pool evolves polynomials with coefficients at most `r`, under squared loss and any distribution "
        "on the ball."
    ),
    rests_on=["Definitions 1-5", "Definitions 9-10", "Lemma 2"],
)

LEMMA_2 = {"μ": "ε/(6*σ*sqrt(k))", "G": "ε^2/(12*σ*k)"}
POSITIVE = "ε > 0 and σ > 0 and k >= 1"

# The loss is a quadratic form.


SIZES = {"m": "int", "k": "int"}
result.claim(
    "t3-form-point",
    "At one input, the loss is a semidefinite form in the coefficients",
    types=SIZES | {"M": "matrix[m,k]", "v": "vector[k]"},
    show="norm(M*v)^2 == dot(v, transpose(M)*M*v) and psd(transpose(M)*M)",
    note=(
        "`v` is the genome less the target. Row `j` of `M` holds the input's monomials, in the places "
        "of output `j`'s coefficients. This covers every degree and dimension."
    ),
)
result.claim(
    "t3-form",
    "Its expectation is the form of the expected matrix",
    types={"R": "random matrix"},
    vector=["v"],
    show="E[dot(v, R*v)] == dot(v, E[R]*v)",
    rests_on=["t3-form-point"],
    note="`R` is `transpose(M)*M`, at a random input.",
)


result.claim(
    "t3-form-psd",
    "That matrix is semidefinite, under any distribution",
    types=SIZES | {"M": "random matrix[m,k]"},
    show="psd(E[transpose(M)*M])",
)


@result.derived_claim(
    "t3-form-derived", "The form for lines with two outputs, as SymPy derives it", aside=True
)
def derived_form() -> Claim:
    from evoproof.symbolic import loss_form

    return loss_form(inputs=1, outputs=2, degree=1).equals_loss()


result.remark(
    'The introduction promises "constant progress" in each generation. The proof gives '
    "inverse-polynomial progress, which is enough."
)
result.remark(
    "The loss against an arbitrary function is such a form plus a constant. The constant is 0 for a target "
    "in the class, which is all that the theorem needs."
)

# Rescaling to fit Lemma 2.

IN_THE_BOX = ["k >= 1", "r > 0", "all(abs(h(i)) <= r and abs(f(i)) <= r, i, 1, k)"]
result.claim(
    "t3-scaling",
    "Scaling by 1/(2r) brings the genome within distance 1 of the target",
    int=["k"],
    real=["r"],
    function=["h", "f"],
    assume=IN_THE_BOX,
    show="sum(((h(i) - f(i))/(2*r))^2, i, 1, k) <= 1",
    expect="refuted",
    reason="false",
    severity="constant",
    fault="The scaling treats the class as a ball",
    source="second paragraph of the proof",
    printed=r"\sigma \le 4kb",
    comment=(
        r"Polynomials with each coefficient at most $r$ form a box of diameter $2r\sqrt{k}$, so "
        r"scaling by $1/(2r)$ does not give the $\|x\| \le 1$ of Lemma 2."
    ),
    defence=("If $r$ bounds the Euclidean length of the coefficient vector, the step is right as printed."),
    remedy=(r"Say which is meant. For the box, scale by $1/(2r\sqrt{k})$, which gives $\sigma \le 4k^2 b$."),
)
result.claim(
    "t3-scaling-repaired",
    "Scaling by 1/(2r √k) brings the genome within distance 1 of the target",
    int=["k"],
    real=["r"],
    function=["h", "f"],
    assume=IN_THE_BOX,
    show="sum(((h(i) - f(i))/(2*r*sqrt(k)))^2, i, 1, k) <= 1",
    repairs="t3-scaling",
)


result.claim(
    "t3-trace",
    "Scaling by 1/D gives a trace of at most k b (D/r)²",
    types={"A": "matrix[k,k]", "k": "int"},
    real=["r", "b", "D"],
    assume=["r > 0", "all(r^2*A[i,i] <= b, i, 1, k)"],
    show="D^2*trace(A) <= k*b*(D/r)^2",
    note=(
        "`r^2*A[i,i]` is the loss between 0 and a member of the class with one coefficient `r`. The "
        "bound is the paper's `4*k*b` for `D = 2*r`, and `4*k^2*b` for the diameter of the box."
    ),
)

# The range of scales.

result.claim(
    "t3-lower-scale",
    "The right radius is at least ε/(24 k √k)",
    real=["ε", "σ", "b"],
    int=["k"],
    let=LEMMA_2,
    assume=[POSITIVE, "ε < σ <= 4*k*b"],
    show="μ >= ε/(24*k*sqrt(k))",
    expect="refuted",
    reason="false",
    witness={"k": "2", "b": "144", "σ": "80", "ε": "1/10"},
    note="The counterexample is a real problem: lines with `r = 2`, tested at the single input 2.",
    severity="constant",
    fault="The lower scale loses a factor b",
    source="fourth paragraph of the proof",
    printed=r"\mu \ge \frac{\epsilon}{24k\sqrt{k}}",
    comment=(
        r"From $\sigma \le 4kb$ one gets only $\mu \ge \epsilon/(24kb\sqrt{k})$. The printed $\ell$ "
        "can be far too large, and simulated runs with it abort."
    ),
    defence=r"It is right for $b \le 1$, and $b$ is polynomial.",
    remedy=(
        r"Divide $\ell$ by $b$. With the scaling for the box, take $\ell = r\epsilon/(12bk^2)$ and $u "
        "= r/3$."
    ),
)


@result.derived_claim(
    "t3-lower-scale-instance",
    "The same bound, with the trace of a real problem",
    expect="refuted",
    reason="false",
    aside=True,
    note="Lines, tested at the single input `r`. SymPy derives the trace. The bound is exact at `r = 1`.",
)
def lower_scale_on_a_point_mass() -> Claim:
    from evoproof.symbolic import finite_support, loss_form

    line = loss_form(inputs=1, outputs=1, degree=1, distribution=finite_support([["r"]]))
    let = LEMMA_2 | {"σ": f"(2*r)^2 * ({line.trace})", "k": str(line.dimension)}
    return Claim.parse("μ >= ε/(24*k*sqrt(k))", assume=["0 < ε < 1", "r >= 1"], let=let)


result.claim(
    "t3-lower-scale-repaired",
    "In the original coordinates the right radius is at least r ε/(12 b k²)",
    let=LEMMA_2,
    assume=[POSITIVE, "r > 0", "σ <= 4*k^2*b"],
    show="2*r*sqrt(k) * μ >= r*ε/(12*b*k^2)",
    repairs="t3-lower-scale",
    rests_on=["t3-scaling-repaired", "t3-trace"],
)


@result.statistical("t3-lower-scale-run", "Simulated without the factor b", expect="violated", aside=True)
def without_b(run: Run) -> Frequency:
    from .theorem_3_runs import runs_at_the_target

    return runs_at_the_target(run, repaired=False)


@result.statistical("t3-lower-scale-run-repaired", "Simulated with the factor b", aside=True)
def with_b(run: Run) -> Frequency:
    from .theorem_3_runs import runs_at_the_target

    return runs_at_the_target(run, repaired=True)


result.claim(
    "t3-trace-above-epsilon",
    "The trace exceeds ε while the loss does",
    types={"A": "matrix"},
    vector=["x"],
    real=["ε", "σ"],
    assume=["ε > 0", "psd(A)", "trace(A) <= σ", "norm(x) <= 1", "dot(x, A*x) > ε"],
    show="σ > ε",
    uses=["l2-curvature(A = A, y = x)"],
)
result.claim(
    "t3-upper-scale",
    "So the right radius is below the upper scale, under either scaling",
    let=LEMMA_2,
    assume=[POSITIVE, "σ > ε", "r > 0"],
    show="μ < 1/(6*sqrt(k)) and 2*r*μ < r/(3*sqrt(k)) and 2*r*sqrt(k)*μ < r/3",
    rests_on=["t3-trace-above-epsilon"],
)

# A radius that is nearly right.

result.claim(
    "t3-overlap",
    "Balls whose log-radii are within 1/k share a constant fraction of their volume",
    int=["k"],
    real=["small", "large"],
    assume=["k >= 1", "0 < small <= large", "log(large) - log(small) <= 1/k"],
    show="(small/large)^k >= 1/e",
)
result.claim(
    "t3-larger-radius",
    "A slightly larger radius gives a good child with probability 1/(4e)",
    int=["k"],
    real=["μ", "radius", "good"],
    assume=["k >= 1", "0 < μ <= radius", "log(radius) - log(μ) <= 1/k", "good >= 1/4"],
    show="good * (μ/radius)^k >= 1/(4*e)",
    uses=["t3-overlap(small = μ, large = radius)"],
)
CAP_BEGINS = "exp(1/k)/(3*sqrt(k))"
result.claim(
    "t3-smaller-cap",
    "In a slightly smaller ball, the Fact's bound on the same cap is still at least 1/25",
    let={"a": CAP_BEGINS},
    assume=["k >= 1"],
    show="a <= 1 and 1/2 - a * 3*k*sqrt(k)/(4*k + 2) >= 1/25",
)
result.claim(
    "t3-smaller-radius",
    "So a slightly smaller radius gives a good child with probability 1/25",
    int=["k"],
    let={"a": CAP_BEGINS} | VOLUMES,
    assume=["k >= 1"],
    show="cap/(2*half) >= 1/25",
    uses=[f"fact-share(k = k, a = {CAP_BEGINS})", "t3-smaller-cap(k = k)"],
    note=(
        "Shared volume alone would not show this, since the smaller ball might miss the good quarter. "
        "But Lemma 2's cap reaches into it: in units of the smaller radius it begins at "
        "`exp(1/k)/(3*sqrt(k))` at the latest."
    ),
)
result.claim(
    "t3-window",
    ("The scales hold a window of such radii, which is drawn with inverse-polynomial probability"),
    let={"l": "r*ε/(12*b*k^2)", "u": "r/3"},
    assume=["k >= 1", "r > 0", "0 < ε <= b"],
    show="l*exp(1/k) <= u and (1/k)/log(u/l) >= ε/(4*b*k^3)",
    rests_on=["t3-lower-scale-repaired", "t3-upper-scale"],
    note="With `σ` at its bound, the right radius is `l` itself.",
)
