"""Types: how they are written, what has which, and what a bound name ranges over."""

import pickle

import pytest

from evoproof.errors import InputError
from evoproof.language import Claim, parse_term, parse_type, text
from evoproof.language.types import SHORT_FORMS
from tests.kernel.notation import lines

WRITTEN = {
    **dict.fromkeys("AB", "matrix"),
    **dict.fromkeys("uv", "vector"),
    **dict.fromkeys("ST", "set"),
    **dict.fromkeys("mn", "int"),
    "M": "matrix[m,n]",
    "w": "vector[n]",
    "X": "random real",
    "N": "random int",
    "V": "random vector",
    "C": "event",
    "F": "sigma",
    "H": "int -> sigma",
    "s": "item",
    "c": "item -> real",
    "f": "vector -> real",
    "h": "int, vector -> real",
    "z": "int -> vector",
    "x": "real",
}
TYPES = {name: parse_type(kind) for name, kind in WRITTEN.items()}
# Each is printed as it stands here.
TERMS = {
    "int": "size(union(S, T)); indicator(x > 0); cases(x > 0, n, 1)",
    "real": """
        norm(A); norm(u, inf); u[1]; M[1, n]; trace(A*B); h(n, u); E[X | C]; Cov[X, N]; Pr[C and X > 0]
        sum(c(t), t, S); sup(f(t), t: vector); inf(t, t: real, 0, 1); integral(t, t, 0, inf); lim(1/t, t, inf)
        diff(x^2, x); Gamma(x)
    """,
    "random real": "f(V); E[X | F]; Var[X | H(n)]; Pr[C | sigma(X)]; sum(i, i, 1, N); E[X] + X",
    "vector": "A*u; 2*A*B*u; grad(f, u); grad(h(n, _), u); E[V]; sum(z(i), i, 1, n)",
    "random vector": "z(N); X*u; E[V | F]",
    "vector[m]": "M*w",
    "matrix": "A*B; A^2; inv(A); outer(u, v); A + x*identity",
    "matrix[n,n]": "transpose(M)*M + identity",
    "matrix[m,m]": "M*transpose(M) + identity",
    "vector -> real": "h(n, _)",
    "real -> real": "fun(t^2, t)",
    "int -> int": "fun(t^2, t: int)",
    "formula": """
        u == 0; psd(B - A); member(s, S); known(X, F); X ~ Normal(0, 1); smooth(f, x); independent(X, C)
    """,
    "event": "X > 0; C or x > 0; all(i < X, i, 1, n)",
}


def _listed(sources):
    return [source.strip() for line in sources.strip().splitlines() for source in line.split(";")]


@pytest.mark.parametrize("kind", TERMS)
def test_a_term_has_its_type_and_survives_printing_and_pickle(kind):
    for source in _listed(TERMS[kind]):
        term = parse_term(source, TYPES)
        assert (str(term.type), text(term, TYPES)) == (kind, source)
        assert pickle.loads(pickle.dumps(term)) is term


@pytest.mark.parametrize(
    "source",
    _listed("""
        u*v; u*A; A + 1; A + u; u + w; M*u; M*M; inv(M); trace(M); dot(u, w); u < v; A == u; s + 1
        S == s; C + 1; X ~ 1; x + inf; all(x, i); all(x > 0, X)
        f(x); f(u, u); h(u, n); c(1); grad(z, n); convex(z); convex(h); size(s); member(S, s); u[1, 1]; A[1]
        E[C]; Pr[X]; Var[V]; E[X | H(N)]; E[X | C, F]; known(X, x > 0, f > 0); X ~ Normal(X, 1)
        sum(x, t); sum(x, t: real, 0, 1); prod(u, i, 1, n); sum(x, i, -inf, 0); sup(u, i)
        all(x > 0, t: vector, 0, 1); integral(x, t: int, 0, 1); all(x > 0, F)
    """),
)
def test_an_ill_typed_term_is_refused(source):
    with pytest.raises(InputError):
        parse_term(source, TYPES)


def test_a_type_reads_back_and_survives_pickle():
    for source in [*WRITTEN.values(), "int -> random vector[n]", "int -> event", "random matrix[2,n]"]:
        kind = parse_type(source)
        assert str(kind) == source and pickle.loads(pickle.dumps(kind)) is kind
    assert parse_type("int→random") is parse_type("int -> (random real)")


@pytest.mark.parametrize(
    "source",
    [
        "",
        "(" * 500 + "real" + ")" * 500,
        *lines("""
            number | formula | law | int, int | int -> | vector[0] | vector[n,m]
            matrix[n] | vector[n | real[2]
            random sigma | random real -> real | int -> int -> real | (int -> real) -> real | real real
        """),
    ],
    ids=lambda source: source[:24],
)
def test_what_is_no_type(source):
    with pytest.raises(InputError, match="cannot read the type"):
        parse_type(source)


def test_the_short_keys_equal_types():
    show, names = "a(n) > x*norm(u) + E[X]", dict(zip(SHORT_FORMS, "xnauX", strict=True))
    short = Claim.parse(show, **{key: [name] for key, name in names.items()})
    assert short == Claim.parse(show, types={name: key for key, name in names.items()})


@pytest.mark.parametrize(
    ("show", "key", "kind"),
    [
        ("all(t^2 >= t, t)", "real", "real"),
        ("exists(2*t == 1, t, 0, 1)", "real", "real"),
        ("0 == sup(t*(1 - t), t, 0, 1)", "real", "real"),
        ("all(norm(t)^2 >= norm(t), t)", "vector", "vector"),
        ("all(t^2 >= t, t)", "int", "int"),
        ("0 == sum(t, t, 0, 1)", "real", "int"),
        ("0 == integral(t, t, 0, 1)", "int", "real"),
    ],
)
def test_a_bound_name_follows_either_kind_of_declaration(show, key, kind):
    for keys in ({key: ["t"]}, {"types": {"t": key}}):
        shown = Claim.parse(show, **keys).show
        binder = shown if shown.op.record.binds else shown.args[1]
        assert str(binder.args[1].type) == kind


def test_only_types_makes_all_run_through_an_interval():
    assert str(Claim.parse("all(t^2 >= t, t, 0, 1)", real=["t"]).show.args[1].type) == "int"
    assert str(Claim.parse("all(t^2 >= t, t, 0, 1)", types={"t": "real"}).show.args[1].type) == "real"


@pytest.mark.parametrize("declared", ["real", "int", "vector", "item"])
@pytest.mark.parametrize("kind", ["real", "int"])
def test_a_bound_name_keeps_its_type_in_a_stored_claim(declared, kind):
    bound = f"t: {kind}"
    parts = [
        f"all(t > 0, {bound})",
        f"all(t > 0, {bound}, 0, 1)",
        f"exists(exists(t > 0, {bound}), t: int, 0, 1)",
        f"sup(t, {bound}, 0, 1) > 0",
        f"increasing(fun(t^3, {bound}))",
    ]
    claim = Claim.parse("t == t", assume=parts, types={"t": declared})
    assert Claim.parse(**claim.to_json()) == claim == pickle.loads(pickle.dumps(claim))


def test_a_size_is_a_whole_name_of_the_claim():
    assert str(Claim.parse("norm(w) >= 0", types={"w": "vector[n]"}).types["n"]) == "int"
    for keys in ({"real": ["n"]}, {"int": ["n"], "limit": "n"}):
        with pytest.raises(InputError, match="size"):
            Claim.parse("norm(w) >= 0", types={"w": "vector[n]"}, **keys)


@pytest.mark.parametrize("name", ["Gamma", "sigma", "size", "trace"])
def test_a_common_name_of_a_number_needs_no_declaration(name):
    claim = Claim.parse(f"{name} > Gamma(2)")
    assert list(claim.types) == [name] and Claim.parse(**claim.to_json()) == claim
