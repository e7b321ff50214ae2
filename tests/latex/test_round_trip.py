import re
from contextlib import suppress
from fractions import Fraction

from hypothesis import example, given, settings
from hypothesis import strategies as st

from evoproof.errors import InputError
from evoproof.language import Claim
from evoproof.language.terms import E, make, number
from evoproof.latex import parse_claim, typeset

SORTS = {
    "real": ["x", "d", "lambda", "p_min", "x_1", "h2", "rate", "y'", "Delta", "H", "T", "omega", "O"],
    "int": ["n"],
    "function": ["f", "a"],
    "vector": ["u", "v"],
    "random": ["X"],
}
ATOMS = [*SORTS["real"], "n", "e", "pi", "0", "1", "2", "10", "0.125", "3/4", "norm(u - 2*v)", "dot(u, x*v)"]
ATOMS += ["E[X^2]", "Var[x*X]", "Pr[X > 1 and X < x]", "root(z^5 - z - 1, 1)"]
SHAPES = ["# + #", "# - #", "#*#", "#*#*#", "#/#", "#^#", "-#", "#!", "log(#, #)", "f(#, #)", "a(#)"]
SHAPES += [
    f"{name}(#)" for name in ("sqrt", "exp", "log", "log2", "abs", "floor", "ceil", "harmonic", "tanh")
]
SHAPES += ["binomial(#, #)", "min(#, #)", "sum(#*i, i, 1, #)", "sum(#, k, #, inf)", "prod(#, j, #, n)"]
FORMULAS = ["# <= #", "# < # == #", "# != #", "# >= # and (# > # or not # < #)", "all(# > k, k, 1, #)"]


def filled(shapes, parts):
    def fill(shape, values):
        values = iter(values)
        return re.sub("#", lambda _: f"({next(values)})", shape)

    return st.sampled_from(shapes).flatmap(
        lambda shape: st.tuples(*[parts] * shape.count("#")).map(lambda values: fill(shape, values))
    )


EXPRESSIONS = st.recursive(st.sampled_from(ATOMS), lambda parts: filled(SHAPES, parts), max_leaves=10)


def canonical(term):
    """LaTeX does not show how a product nests or where in it a minus stands, and e^x is exp(x)."""
    op, args = term.op, [canonical(arg) for arg in term.args] if term.op != "root" else term.args
    if not args:
        return term
    if op == "pow" and args[0] is E:
        return make("exp", args[1:])
    if op in ("mul", "div") and args[0].op == "neg":
        return make("neg", [canonical(make(op, [args[0].args[0], *args[1:]]))])
    if op == "mul" and any(arg.op == "mul" for arg in args):
        return make(op, [factor for arg in args for factor in (arg.args if arg.op == "mul" else [arg])])
    if op == "log" and args[1:] in ([E], [number(2)]):
        return make("log" if args[1] is E else "log2", args[:1])
    if op == "div" and all(arg.op == "num" for arg in args) and args[1].value:
        return number(Fraction(args[0].value) / args[1].value)
    return make(op, args, term.value)


@settings(derandomize=True, deadline=None, database=None, max_examples=250)
@given(filled(FORMULAS, EXPRESSIONS))
@example("exp(T)*x + d^T*x <= h2!*(x - 1)")
def test_a_typeset_claim_reads_back_as_itself(show):
    claim = Claim.parse(show, **SORTS)
    latex = typeset(claim.show)
    assert not re.search(r"[|<>*]|\\[,;!{}\\]|operatorname", latex), "GitHub would spoil this"
    assert canonical(parse_claim(latex, **SORTS).show) is canonical(claim.show), latex


def test_growth_rates_read_back():
    for rate in ("O", "o", "Omega", "Theta"):
        claim = Claim.parse(f"n! = {rate}(n^n/2)", int=["n"], limit="n")
        assert parse_claim(typeset(claim.show), int=["n"]) == claim


PIECES = (
    r"x n f e H E P O 1 2 . , : & \\ ( ) [ ] { } \{ \} | \| ^ _ ' ! + - / = < \le \in \frac \sqrt \binom \ln"
)
PIECES += r" \log \sum \prod \min \Pr \text \mathbb \hat \nabla \top \quad \forall \dots \infty"
PIECES += r" \over \left \implies"
PIECES += r" \sum_{i=1}^n x_i \text{for} \text{and} \langle \rangle \begin \overset \lor \mathbb{N} $"
PIECES += r" \; \sqrt[3] \text{OPT} \text{but} \text{since} \text{(by} \text{)} \text{then} x>0 \tag"


@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9), st.sampled_from(["", " <1", r" \quad x>0"]))
def test_any_other_input_is_read_or_refused_and_never_crashes(pieces, ending):
    with suppress(InputError):
        claim = parse_claim(" ".join(pieces) + ending)
        assert Claim.parse(**claim.to_json()) == claim
