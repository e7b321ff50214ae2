"""The operators, with one record for each. Its formulas are in claim syntax, and the kernel trusts them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from typing import TYPE_CHECKING, overload


class Form(Enum):
    """How an operator is written in a claim."""

    CALL = auto()  # sin(x), or pi
    BRACKET = auto()  # E[X]
    SYNTAX = auto()  # x + y; the grammar knows it
    INTERNAL = auto()  # only goals and proofs have it


@dataclass(frozen=True)
class Operator:
    name: str
    # Alternatives joined by `|`, in which sizes are variables. Without any, `signatures.py` has a rule.
    signatures: str = ""
    form: Form = Form.CALL
    is_variadic: bool = False  # the last parameter repeats
    keeps_whole: bool = False  # whole arguments give a whole value
    binds: bool = False  # the second argument is a name, bound in the first
    averages: bool = False  # it binds the outcome, so its value is not random
    parameters: str = "x y"  # the arguments' names in the formulas below; u and v are a function's points
    defined_if: str = ""
    means: str = ""  # normal forms have this in its place
    definition: str = ""  # what the rule `unfold` and a counterexample put in its place
    derivative: str = ""  # with one, the function is analytic wherever it is defined
    ball: str = ""  # the method of Arb's balls that encloses its value
    at_zero: int | None = None
    zero_at: str = ""  # a place where it vanishes, as a hint for the search
    for_large: str = ""  # equal to it where x > 0, and can be expanded as x grows
    within: tuple[float, float] = (-inf, inf)
    is_increasing: bool = False
    parity: int = 0  # 1 if even, -1 if odd
    quarter_turn: str = ""  # its value at x + pi/2, if its value at x + pi is minus that at x
    settles: bool = False  # built from exp, log and algebra, so it cannot oscillate for ever
    latex: str = ""
    sympy: str = ""

    def __set_name__(self, owner: type[Op], attribute: str) -> None:
        op = BY_NAME[self.name] = owner(self.name)
        op.record = self
        setattr(owner, attribute, op)

    if TYPE_CHECKING:
        # In the body of Op a record becomes an operator, whose `record` is a record again.
        @overload
        def __get__(self, instance: None, owner: type[Op]) -> Op: ...
        @overload
        def __get__(self, instance: Op, owner: type[Op]) -> Operator: ...
        def __get__(self, instance: Op | None, owner: type[Op]) -> Op | Operator: ...


_REAL = "real -> real"
_COMPARISON = "real, real -> formula"
_SQUARE = "matrix[n,n]"
_LINEAR = ("real", "vector[n]", "matrix[m,n]")
_EQUATION = " | ".join(f"{kind}, {kind} -> formula" for kind in (*_LINEAR, "item", "set"))
_SHAPE = "(real -> real) -> formula | (vector[n] -> real) -> formula"
_SHAPE_WITH_CONSTANT = "(real -> real), real -> formula | (vector[n] -> real), real -> formula"
_SETS = "set, set -> set"
_SYNTAX, _INTERNAL, _BRACKET = Form.SYNTAX, Form.INTERNAL, Form.BRACKET


BY_NAME: dict[str, Op] = {}


class Op(str):
    """The head of a term. It equals its name, and `record` says all that is particular to it.

    It is no Enum only because Python 3.11 is slow to look up an Enum's members.
    """

    record: Operator

    def __reduce__(self) -> tuple[object, ...]:
        return _named, (str(self),)

    # Leaves. A term's `value` is the Fraction, the name, or the sizes.
    NUM = Operator("num", form=_SYNTAX)
    VAR = Operator("var", form=_SYNTAX)
    ORIGIN = Operator("origin", form=_SYNTAX)  # the zero vector or matrix
    IDENTITY = Operator("identity", latex=r"\mathrm{I}")
    DIMENSION = Operator("dimension", form=_INTERNAL, within=(1, inf))
    E = Operator("e", "real", means="exp(1)", ball="const_e", latex="e", sympy="E")
    PI = Operator("pi", "real", ball="pi", latex=r"\pi", sympy="pi")
    EULER = Operator(
        "euler", "real", _INTERNAL, ball="const_euler", latex=r"\gamma_{\mathrm{Euler}}", sympy="EulerGamma"
    )
    INFINITY = Operator("inf", "infinite", latex=r"\infty", sympy="oo")
    MINUS_INFINITY = Operator("-inf", "infinite", _SYNTAX, latex=r"-\infty")
    TRUE = Operator("true", "formula", _INTERNAL)
    FALSE = Operator("false", "formula", _INTERNAL)

    # Arithmetic
    ADD = Operator("add", form=_SYNTAX, settles=True, sympy="Add")
    MUL = Operator("mul", form=_SYNTAX, settles=True, sympy="Mul")
    NEG = Operator("neg", " | ".join(f"{t} -> {t}" for t in _LINEAR), _SYNTAX, keeps_whole=True, settles=True)
    DIV = Operator("div", " | ".join(f"{t}, real -> {t}" for t in _LINEAR), _SYNTAX, settles=True)
    POW = Operator("pow", "real, real -> real", _SYNTAX, settles=True, sympy="Pow")
    SQRT = Operator("sqrt", _REAL, defined_if="x >= 0", means="x^(1/2)", settles=True, sympy="sqrt")
    ABS = Operator("abs", _REAL, keeps_whole=True, settles=True, sympy="Abs")
    MIN = Operator("min", _REAL, is_variadic=True, keeps_whole=True, settles=True, latex=r"\min", sympy="Min")
    MAX = Operator("max", _REAL, is_variadic=True, keeps_whole=True, settles=True, latex=r"\max", sympy="Max")
    FLOOR = Operator("floor", "real -> int", sympy="floor")
    CEIL = Operator("ceil", "real -> int", means="-floor(-x)", sympy="ceiling")
    ROOT = Operator("root", "int -> real", _SYNTAX, is_variadic=True)  # coefficients; `value` picks the root
    CASES = Operator("cases", " | ".join(f"formula, {t}, {t} -> {t}" for t in _LINEAR), keeps_whole=True)

    # Functions of a number
    EXP = Operator(
        "exp", _REAL, derivative="exp(x)", ball="exp", at_zero=1, settles=True, latex=r"\exp", sympy="exp"
    )
    LOG = Operator(
        "log", f"{_REAL} | real, real -> real", derivative="1/x", settles=True, latex=r"\ln", sympy="log"
    )
    LOG2 = Operator("log2", _REAL, defined_if="x > 0", means="log(x)/log(2)", settles=True, latex=r"\log_{2}")
    SINH = Operator(
        "sinh",
        _REAL,
        means="(exp(x) - exp(-x))/2",
        ball="sinh",
        at_zero=0,
        settles=True,
        latex=r"\sinh",
        sympy="sinh",
    )
    COSH = Operator(
        "cosh",
        _REAL,
        means="(exp(x) + exp(-x))/2",
        ball="cosh",
        at_zero=1,
        settles=True,
        latex=r"\cosh",
        sympy="cosh",
    )
    TANH = Operator(
        "tanh",
        _REAL,
        means="1 - 2/(1 + exp(2*x))",
        ball="tanh",
        at_zero=0,
        settles=True,
        latex=r"\tanh",
        sympy="tanh",
    )
    SIN = Operator(
        "sin",
        _REAL,
        derivative="cos(x)",
        ball="sin",
        at_zero=0,
        within=(-1, 1),
        parity=-1,
        quarter_turn="cos(x)",
        zero_at="pi",
        latex=r"\sin",
        sympy="sin",
    )
    COS = Operator(
        "cos",
        _REAL,
        derivative="-sin(x)",
        ball="cos",
        at_zero=1,
        within=(-1, 1),
        parity=1,
        quarter_turn="-sin(x)",
        zero_at="pi/2",
        latex=r"\cos",
        sympy="cos",
    )
    TAN = Operator(
        "tan",
        _REAL,
        defined_if="cos(x) != 0",
        means="sin(x)/cos(x)",
        ball="tan",
        at_zero=0,
        latex=r"\tan",
        sympy="tan",
    )
    ATAN = Operator(
        "atan",
        _REAL,
        derivative="1/(1 + x^2)",
        ball="atan",
        at_zero=0,
        for_large="pi/2 - atan(1/x)",
        within=(-2, 2),
        is_increasing=True,
        parity=-1,
        settles=True,
        latex=r"\arctan",
        sympy="atan",
    )
    GAMMA = Operator(
        "Gamma", _REAL, defined_if="x > 0", ball="gamma", within=(0.875, inf), latex=r"\Gamma", sympy="gamma"
    )
    FACTORIAL = Operator("factorial", "real -> int", defined_if="x == floor(x) and x >= 0", sympy="factorial")
    HARMONIC = Operator("harmonic", _REAL, defined_if="x == floor(x) and x >= 0", sympy="harmonic")
    BINOMIAL = Operator(
        "binomial",
        "real, real -> int",
        defined_if="x == floor(x) and x >= 0 and y == floor(y)",
        sympy="binomial",
    )

    # Comparisons and logic. A chain's `value` is the relations between its sides.
    LT = Operator("lt", _COMPARISON, _SYNTAX, settles=True, latex=r"\lt")
    LE = Operator("le", _COMPARISON, _SYNTAX, settles=True, latex=r"\le")
    GT = Operator("gt", _COMPARISON, _SYNTAX, settles=True, latex=r"\gt")
    GE = Operator("ge", _COMPARISON, _SYNTAX, settles=True, latex=r"\ge")
    EQ = Operator("eq", _EQUATION, _SYNTAX, settles=True, latex="=")
    NE = Operator("ne", _EQUATION, _SYNTAX, settles=True, latex=r"\ne")
    SAME = Operator("same", _EQUATION, _INTERNAL, latex="=")  # the normal equation of what is not a number
    CHAIN = Operator("chain", form=_SYNTAX, settles=True)
    AND = Operator("and", "formula -> formula", _SYNTAX, is_variadic=True, settles=True)
    OR = Operator("or", "formula -> formula", _SYNTAX, is_variadic=True, settles=True)
    NOT = Operator("not", "formula -> formula", _SYNTAX, settles=True)
    IMPLIES = Operator("implies", "formula, formula -> formula", means="not x or y", settles=True)
    INDICATOR = Operator("indicator", "formula -> int", within=(0, 1), latex=r"\mathbf{1}")
    DEFINED = Operator("defined")

    # Binders: a body, a name, and two limits, a set or nothing.
    SUM = Operator("sum", binds=True, latex=r"\sum")
    PROD = Operator("prod", binds=True, latex=r"\prod")
    SUP = Operator("sup", binds=True, latex=r"\sup")
    INF = Operator("infimum", binds=True, latex=r"\inf")
    ALL = Operator("all", binds=True, latex=r"\forall")
    EXISTS = Operator("exists", binds=True, latex=r"\exists")
    # In normal forms `all` and `exists` run through the integers from a limit on, and these through a type.
    EVERY = Operator("every", form=_INTERNAL, binds=True, latex=r"\forall")
    SOME = Operator("some", form=_INTERNAL, binds=True, latex=r"\exists")
    INTEGRAL = Operator("integral", binds=True, latex=r"\int")
    LIM = Operator("lim", binds=True, latex=r"\lim")
    DIFF = Operator("diff", binds=True)  # the derivative in the bound name, at the third argument
    CONVERGES = Operator("converges", " | ".join(f"{t} -> formula" for t in _LINEAR), _INTERNAL)

    # Growth
    BIG_O = Operator("O", _COMPARISON, _SYNTAX, latex="O")
    LITTLE_O = Operator("o", _COMPARISON, _SYNTAX, latex="o")
    OMEGA = Operator("Omega", _COMPARISON, _SYNTAX, latex=r"\Omega")
    THETA = Operator("Theta", _COMPARISON, _SYNTAX, latex=r"\Theta")
    # Inside an expression each of these is its own unnamed function, so only `kernel.o_terms` may read them.
    O_TERM = Operator("O_term", _REAL, _SYNTAX, latex="O")
    LITTLE_O_TERM = Operator("o_term", _REAL, _SYNTAX, latex="o")
    OMEGA_TERM = Operator("Omega_term", _REAL, _SYNTAX, latex=r"\Omega")
    LITTLE_OMEGA_TERM = Operator("omega_term", _REAL, _SYNTAX, latex=r"\omega")
    THETA_TERM = Operator("Theta_term", _REAL, _SYNTAX, latex=r"\Theta")
    EVENTUALLY = Operator("eventually", form=_INTERNAL, binds=True)
    ASYMPTOTICALLY = Operator("asymptotically", form=_INTERNAL, binds=True)

    # Functions
    APPLY = Operator("apply", form=_SYNTAX)
    FUN = Operator("fun", binds=True)
    GRAD = Operator(
        "grad",
        "(real -> real), real -> real | (vector[n] -> real), vector[n] -> vector[n]",
        parameters="f x",
        defined_if="differentiable(f) or differentiable(f, x)",
        latex=r"\nabla",
    )
    DIFFERENTIABLE = Operator(
        "differentiable",
        f"{_SHAPE_WITH_CONSTANT.split(' | ')[0]} | {_SHAPE} | (vector[n] -> real), vector[n] -> formula",
    )
    CONTINUOUS = Operator("continuous", _SHAPE)
    CONVEX = Operator(
        "convex",
        _SHAPE,
        parameters="f",
        definition="all(all(all(f(t*u + (1 - t)*v) <= t*f(u) + (1 - t)*f(v), t: real, 0, 1), v), u)",
    )
    CONCAVE = Operator(
        "concave",
        _SHAPE,
        parameters="f",
        definition="all(all(all(f(t*u + (1 - t)*v) >= t*f(u) + (1 - t)*f(v), t: real, 0, 1), v), u)",
    )
    STRONGLY_CONVEX = Operator(
        "strongly_convex",
        _SHAPE_WITH_CONSTANT,
        parameters="f mu",
        definition="all(all(all(f(t*u + (1 - t)*v)"
        " <= t*f(u) + (1 - t)*f(v) - mu/2*t*(1 - t)*norm(u - v)^2,"
        " t: real, 0, 1), v), u)",
    )
    LIPSCHITZ = Operator(
        "lipschitz",
        f"{_SHAPE_WITH_CONSTANT} | (vector[n] -> vector[m]), real -> formula",
        parameters="f G",
        definition="all(all(norm(f(u) - f(v)) <= G*norm(u - v), v), u)",
    )
    SMOOTH = Operator(
        "smooth",
        _SHAPE_WITH_CONSTANT,
        parameters="f L",
        definition="differentiable(f) and all(all(norm(grad(f, u) - grad(f, v)) <= L*norm(u - v), v), u)",
    )
    INCREASING = Operator(
        "increasing",
        "(real -> real) -> formula | (int -> real) -> formula",
        parameters="f",
        definition="all(all(u > v or f(u) <= f(v), v), u)",
    )
    DECREASING = Operator(
        "decreasing",
        "(real -> real) -> formula | (int -> real) -> formula",
        parameters="f",
        definition="all(all(u > v or f(u) >= f(v), v), u)",
    )

    # Vectors and matrices
    DOT = Operator("dot", "vector[n], vector[n] -> real | real, real -> real")
    NORM = Operator("norm", f"vector[n] -> real | {_REAL}")
    P_NORM = Operator(
        "p_norm", "vector[n], real -> real | vector[n], infinite -> real", _SYNTAX, within=(0, inf)
    )
    IS_NORM = Operator(
        "is_norm",
        "(vector[n] -> real) -> formula",
        parameters="f",
        definition="all(all(f(u + v) <= f(u) + f(v), v), u) and all(all(f(t*u) == abs(t)*f(u), t: real), u)"
        " and all(norm(u)^2 == 0 or f(u) > 0, u)",
    )
    VECTOR = Operator("vector")  # by its coordinates
    MATRIX = Operator("matrix")  # by its rows
    ENTRY = Operator("entry", "vector[n], real -> real | matrix[m,n], real, real -> real", _SYNTAX)
    MATMUL = Operator("matmul", form=_SYNTAX)
    MATPOW = Operator(
        "matpow", f"{_SQUARE}, real -> {_SQUARE}", _SYNTAX, defined_if="y == floor(y) and y >= 0"
    )
    TRANSPOSE = Operator("transpose", "matrix[m,n] -> matrix[n,m]")
    INV = Operator("inv", f"{_SQUARE} -> {_SQUARE}", defined_if="det(x) != 0")
    OUTER = Operator("outer", "vector[m], vector[n] -> matrix[m,n]")
    TRACE = Operator("trace", f"{_SQUARE} -> real", latex=r"\mathrm{tr}")
    DET = Operator("det", f"{_SQUARE} -> real", latex=r"\det")
    SPECTRAL_NORM = Operator("spectral_norm", "matrix[m,n] -> real", _SYNTAX, within=(0, inf))
    FROBENIUS = Operator("frobenius", "matrix[m,n] -> real", means="sqrt(trace(transpose(x)*x))")
    EIGMIN = Operator("eigmin", f"{_SQUARE} -> real", defined_if="symmetric(x)", latex=r"\lambda_{\min}")
    EIGMAX = Operator("eigmax", f"{_SQUARE} -> real", defined_if="symmetric(x)", latex=r"\lambda_{\max}")
    SYMMETRIC = Operator("symmetric", f"{_SQUARE} -> formula", means="transpose(x) == x")
    PSD = Operator("psd", f"{_SQUARE} -> formula", definition="symmetric(x) and all(dot(u, x*u) >= 0, u)")
    PD = Operator(
        "pd", f"{_SQUARE} -> formula", definition="symmetric(x) and all(norm(u)^2 == 0 or dot(u, x*u) > 0, u)"
    )

    # Finite sets. In normal forms a set's members are element(S, 1), ..., element(S, size(S)), all different.
    SIZE = Operator("size", "set -> int", within=(0, inf))
    ELEMENT = Operator("element", "set, real -> item", _INTERNAL)
    MEMBER = Operator("member", "item, set -> formula", definition="exists(s == x, s, y)")
    SUBSET = Operator("subset", "set, set -> formula", means="all(member(s, y), s, x)")
    UNION = Operator("union", _SETS, latex=r"\cup")
    INTERSECTION = Operator("intersection", _SETS, latex=r"\cap")
    DIFFERENCE = Operator("difference", _SETS, latex=r"\setminus")

    # Probability. E, Var and Pr may have a condition as their second argument.
    EXPECTATION = Operator("E", form=_BRACKET, averages=True, latex=r"\mathbb{E}")
    VARIANCE = Operator("Var", form=_BRACKET, averages=True, latex=r"\mathrm{Var}")
    PROBABILITY = Operator("Pr", form=_BRACKET, averages=True, latex=r"\Pr")
    COVARIANCE = Operator(
        "Cov",
        "real, real -> real",
        _BRACKET,
        averages=True,
        means="E[(x - E[x])*(y - E[y])]",
        latex=r"\mathrm{Cov}",
    )
    CONDITIONAL = Operator("conditional", form=_INTERNAL, averages=True)  # the normal E[X | G] for a sigma G
    # E or `conditional`, extended in a linear way to what has no finite expectation. It is not monotone.
    MEAN = Operator("mean", form=_INTERNAL, averages=True)
    SURELY = Operator("surely", "formula -> formula", _INTERNAL, averages=True)
    FINITE = Operator("finite", " | ".join(f"{t} -> formula" for t in _LINEAR), averages=True)
    SIGMA = Operator("sigma", averages=True, latex=r"\sigma")  # what some random values generate
    KNOWN = Operator("known", averages=True)
    FILTRATION = Operator("filtration", "(int -> sigma) -> formula")
    INDEPENDENT = Operator("independent", averages=True)
    IDENTICAL = Operator(
        "identical", "real, real -> formula", averages=True, definition="all(Pr[x <= u] == Pr[y <= u], u)"
    )
    DISTRIBUTED = Operator("distributed", "real, law -> formula", _SYNTAX, averages=True, latex=r"\sim")
    NORMAL = Operator("Normal", "real, real -> law", defined_if="y > 0")
    BERNOULLI = Operator("Bernoulli", "real -> law", defined_if="0 <= x <= 1")
    BINOMIAL_LAW = Operator(
        "Binomial", "real, real -> law", defined_if="x == floor(x) and x >= 0 and 0 <= y <= 1"
    )
    GEOMETRIC = Operator("Geometric", "real -> law", defined_if="0 < x <= 1")
    POISSON = Operator("Poisson", "real -> law", defined_if="x >= 0")
    UNIFORM = Operator("Uniform", "real, real -> law", defined_if="x < y")
    EXPONENTIAL = Operator("Exponential", "real -> law", defined_if="x > 0")


def _named(name: str) -> Op:
    return BY_NAME[name]


OPERATORS = tuple(BY_NAME.values())
RELATIONS = {Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">=", Op.EQ: "==", Op.NE: "!="}
GROWTH = frozenset({Op.BIG_O, Op.LITTLE_O, Op.OMEGA, Op.THETA})
# By the name that each has in a claim.
O_TERMS = {op.removesuffix("_term"): op for op in OPERATORS if op.endswith("_term")}
BINDERS = frozenset(op for op in OPERATORS if op.record.binds)
AVERAGING = frozenset(op for op in OPERATORS if op.record.averages)
MOMENTS = frozenset(op for op in OPERATORS if op.record.form is Form.BRACKET)
# Operators that share their name in a claim with another; the arguments tell them apart.
WRITTEN_AS = {Op.INF: "inf", Op.P_NORM: "norm", Op.SPECTRAL_NORM: "norm", Op.EVERY: "all", Op.SOME: "exists"}
WRITTEN_AS |= {op: name for name, op in O_TERMS.items()}
