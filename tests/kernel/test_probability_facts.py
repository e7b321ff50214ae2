"""Each fact of probability holds at samples, and fails at some sample that lacks just one assumption."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from random import Random

import pytest

from evoproof.kernel.facts import FACTS, readings
from tests import independent_laws
from tests.fuzzer.coins import THEORIES, Coins
from tests.independent import Undefined, Unsure, truth
from tests.independent_parser import parse
from tests.independent_scope import Scope

NAMES = [name for name in FACTS if FACTS[name]["theory"] in THEORIES]
LEAST_HELD, MOST_POINTS = 6, 700
SUM, MEAN = "sum(X(i), i, m, n)", "sum(E[X(i)], i, m, n)"
# Formulas for the names that a bound is about, at which it is sharpest. A random one is taken anywhere.
SHARP = {
    "a": ["X(t)", "X"],
    "b": ["X(t)", "X"],
    "low": ["Z"],
    "high": ["Z"],
    "level": [MEAN],
    "w": ["sum((b(i) - a(i))^2, i, m, n)"],
    "V2": ["sum(Var[X(i)], i, m, n)"],
    "spread": ["Var[Z]"],
    "c": ["abs(X(n) - E[X(n)])"],
    "p": ["Pr[A(t)]"],
    "u": ["Z", SUM, "X(n)"],
    "t": ["abs(Z - E[Z])", f"abs({SUM} - {MEAN})"],
    "delta": [f"abs({SUM}/level - 1)"],
    "W": ["E[V | G]", "E[V | F]"],
    "Y": ["E[X | F]"],
    "U": ["a*V + b*W"],
}
LAWS = [
    "Bernoulli(p)",
    "Binomial(3, 1/4)",
    "Poisson(2)",
    "Uniform(-1, 2)",
    "Exponential(1/2)",
    "Normal(1, 4)",
]
PARAMETERS = {"p": ["1/2", "1/4", "1", "0", "1/10"], "N": ["0", "1", "2", "5"], "M": ["1", "3"], "m": ["1"]}
PARAMETERS |= {
    "n": ["-1", "0", "1", "2", "2"],
    "k": ["-2", "-1", "0", "1", "2", "3", "6"],
    "a": ["-1", "0", "1/2"],
}
NUMBERS = ["0", "1", "1", "1/2", "2", "-1", "-1/2", "3", "-3"]


def keys_of(name, random):
    kind, reading = random.choice(list(zip(("vector", "real"), readings(name), strict=False)))
    bound = {own: text.replace("point", kind) for own, text in FACTS[name]["types"].items()}
    free = {each.value: str(each.type) for each in reading.names}
    return bound | free, free


def as_text(value):
    return list(map(as_text, value)) if isinstance(value, tuple) else str(Fraction(value))


def sharpened(name, formula, point, types, random):
    """The name's value from the formula's: the least or the largest for a bound, and else any."""
    scope = Scope(point, types=types)
    choose = min if name in ("a", "low") else max if name in ("b", "high", "c") else random.choice

    def at(place):
        return [there.at("t", place).of(parse(formula)) for _, there in scope.outcomes()]

    if "random" in types[name]:
        return {"weights": list(map(str, scope.weights())), "values": list(map(as_text, at(0)))}
    if "->" not in types[name]:
        return as_text(choose(at(0)))
    return {
        "arguments": ["t"],
        "values": {str(t): as_text(choose(at(t))) for t in range(10)},
        "otherwise": "0",
    }


def on_coins(name, random):
    (types, free), coins = keys_of(name, random), Coins(random)
    point = {own: coins.of_type(kind) for own, kind in free.items()}
    point |= {"m": "1"} if "m" in point and random.random() < 0.85 else {}
    for own in (own for own in SHARP if own in free and random.random() < 0.85):
        usable = (
            f
            for f in SHARP[own]
            if ("(t)" in f) == ("->" in free[own])
            and {*re.findall(r"\b[A-DF-Zmn]\b|level", f)} <= free.keys() - {own}
        )
        with suppress(StopIteration, Undefined, Unsure, TypeError):
            point[own] = sharpened(own, next(usable), point, types, random)
    return point, lambda formula: truth(formula, point, types=types, ties=True)


def by_laws(name, random):
    """Mostly with the laws that the fact assumes, and independent."""
    free, point = keys_of(name, random)[1], {}
    assumed = dict(
        re.findall(r"(\w)(?:\(i\))? ~ (\w+\(.*?\)\)?)(?:, i,|$)", "\n".join(FACTS[name]["assume"]), re.M)
    )
    for own, kind in free.items():
        if own in assumed:
            law = assumed[own].replace("(i)", "(t)") if random.random() < 0.8 else random.choice(LAWS[1:])
            point[own] = {"law": law}
        elif "->" in kind:
            point[own] = {"arguments": ["t"], "otherwise": random.choice(["t^2 + 1", "t", "1/(1 + t^2)"])}
        else:
            point[own] = random.choice(PARAMETERS.get(own, NUMBERS))
    if "Y" in point and random.random() < 0.3:
        point |= {"Y": {"same": "Z"}} | {
            a: point[b]
            for a, b in zip(("nu", "w", "q", "M"), ("mu", "v", "r", "N"), strict=True)
            if a in point
        }
    if "X" in point and random.random() < 0.3:
        point |= {"X": {"same": "first"}, "first": point["X"]}
        point |= {own: {"arguments": ["t"], "otherwise": "1"} for own in free if free[own] == "int -> real"}
    return point, lambda formula: independent_laws.truth(formula, point)


def one_coin(chance, faces, n="1", a="-1", b="1", **numbers):
    """Every term of X is the first face with that chance, and otherwise the second. F knows nothing."""
    constant = {"arguments": ["t"], "values": {}}
    values = [constant | {"otherwise": face} for face in faces.split()]
    point = {"X": {"weights": [chance, f"1 - {chance}"], "values": values}, "m": "1", "n": n, **numbers}
    return point | {own: constant | {"otherwise": x} for own, x in (("a", a), ("b", b), ("F", ["0", "0"]))}


def process(times, first, second, d, blind="t < -9"):
    """Two equally likely outcomes, each with a time and a path. F tells them apart unless it is `blind`."""
    paths = [{"arguments": ["t"], "otherwise": path} for path in (first, second)]
    sigmas = {"arguments": ["t"], "otherwise": ["0", f"indicator(not {blind})"]}
    random = {"Z": times.split(), "X": paths}
    return {own: {"weights": ["1/2", "1/2"], "values": x} for own, x in random.items()} | {
        "F": sigmas,
        "d": d,
    }


def function(formula):
    return {"arguments": ["t"], "otherwise": formula}


def variable(times, first, second, h, low="1", high="3", **blind):
    return process(times, first, second, "0", **blind) | {"h": function(h), "low": low, "high": high}


def levels(times, first, second, p, n="2", **blind):
    return process(times, first, second, "0", **blind) | {"p": function(p), "m": "0", "n": n}


FALL, HALVING = "max(3 - t, 0)", "8*indicator(t <= 3)/2^t"
# Samples seldom drift, so these points stand in for them. The first six of each meet all assumptions.
DRIFTING = {
    "the additive drift theorem": [
        *(process(times, FALL, FALL, d) for times in ("3 3", "1 3", "0 2") for d in ("1", "1/2")),
        process("9 9", "3 - t", "3 - t", "1"),
        process("2 0", "indicator(t == 0)", "100*indicator(t == 1)", "1", blind="t == 1"),
        process("3 3", FALL, FALL, "2"),
        process("3 3", FALL, FALL, "-1"),
    ],
    "the multiplicative drift theorem": [
        *(process(times, HALVING, HALVING, d) for times in ("4 4", "1 4", "0 2") for d in ("1/2", "1/4")),
        process("1 1", "1 - 9*t", "1 - 9*t", "2"),
        process("9 0", "1 + indicator(t == 0)", "0", "1/2", blind="t >= 1"),
        process("4 4", HALVING, HALVING, "1"),
        process("20 20", "1/2^t", "1/2^t", "1/2"),
        process("0 0", "1/10", "1/10", "1"),
        process("4 4", HALVING, HALVING, "-1"),
    ],
    "the variable drift theorem": [
        *(variable(times, FALL, FALL, h) for times in ("3 3", "0 2") for h in ("1", "t/3")),
        *(variable(times, HALVING, HALVING, "t/2", high="8") for times in ("4 4", "1 4")),
        variable("1 11", "cases(t == 0, 1, -10)", "cases(t == 0, 1, 11 - t)", "1", high="1", blind="t == 0"),
        variable("9 0", "1", "0", "1/2", high="1", blind="t >= 0"),
        variable("3 3", FALL, FALL, "2"),
        variable("20 20", "1/2^t", "1/2^t", "t/2", high="1"),
        variable(
            "1 20", "indicator(t == 0)", "min(1 + t, 3/2)", "indicator(t <= 1)/4", high="1", blind="t == 0"
        ),
        variable("3 3", FALL, FALL, "-1"),
        variable("3 3", FALL, FALL, "cases(t <= -1, 1/10, 1)", low="-1"),
        variable("0 0", "0", "0", "cases(t < 1, 1/10, 1)", high="0"),
        variable("3 3", FALL, FALL, "1", high="1"),
    ],
    "the fitness-level theorem": [
        *(levels(times, "t", "t", p) for times in ("3 3", "1 3", "0 2") for p in ("1", "1/(1 + t^2)")),
        levels("1 2", "t", "max(t - 1, 0)", "1/2", n="0", blind="t == 0"),
        levels("9 0", "0", "t", "1/2", n="0", blind="t >= 0"),
        levels("9 9", "t - 2*floor(t/2)", "1 - t + 2*floor(t/2)", "1/2", n="1", blind="t >= 0"),
        levels("3 3", "t - 3", "t - 3", "1", n="0"),
        levels("3 3", "t", "t", "1", n="0"),
        levels("9 9", "0", "0", "1"),
        levels("3 3", "t", "t", "-1"),
    ],
}
# Points that lack one assumption, where samples seldom find one.
RARE = {
    "the Chernoff bound for the upper tail": [
        one_coin("1/100", "100 0", level="1", delta="99"),
        one_coin("9/10", "1 -9", level="1/100", delta="99"),
        one_coin("1/4", "1 0", n="12", level="3", delta="3"),
    ],
    "the Chernoff bound for the lower tail": [
        one_coin("99/100", "1 -49", level="1/2", delta="99"),
        one_coin("1/10", "100 0", level="10", delta="1"),
        one_coin("1/2", "1 0", n="8", level="4", delta="1"),
        one_coin("1/2", "1 0", level="1/2", delta="-1"),
    ],
    **{
        name: [
            one_coin("1/2", "1 -1", w="1/10", t="1"),
            one_coin("1/2", "1 -1", n="4", w="16", t="4"),
            one_coin("1/2", "1 -1", a="0", w="1", t="1"),
            one_coin("1/2", "1 -1", b="0", w="1", t="1"),
            one_coin("1/2", "0 0", a="0", b="0", w="0", t="1"),
            one_coin("1/2", "1 -1", w="4", t="-1"),
            one_coin("1/2", "1 1", n="4", a="0", w="4", t="4"),
        ]
        for name in ("Hoeffding's inequality", "the Azuma-Hoeffding inequality")
    },
    "Azuma's inequality for a supermartingale": [
        *(one_coin(p, "t-1 1-t", n="2", w="4", t=t) for p in ("1/2", "1/3") for t in ("0", "1/2", "1")),
        one_coin("1/2", "t t", n="2", a="1", w="1/10", t="1"),
        one_coin("1/2", "t-1 1-t", n="5", w="16", t="4"),
        one_coin("1/2", "t-1 1-t", n="2", a="0", w="1", t="1"),
        one_coin("1/2", "t-1 1-t", n="2", b="0", w="1", t="1"),
        one_coin("1/2", "t-1 1-t", n="2", w="1/10", t="1"),
        one_coin("1/2", "-t -t", n="0", w="1", t="1"),
        one_coin("1/2", "0 0", n="2", a="0", b="0", w="0", t="1"),
        one_coin("1/2", "t-1 1-t", n="2", w="4", t="-1"),
    ],
    "Bernstein's inequality": [
        one_coin("1/2", "1 -1", n="8", c="1", V2="8", t="8"),
        one_coin("1/100", "99 -1", c="0", V2="99", t="99"),
        one_coin("1/2", "1 -1", c="1", V2="1/100", t="1"),
        one_coin("1/2", "0 0", c="0", V2="0", t="0"),
        one_coin("1/2", "1 -1", c="1", V2="1", t="-1"),
    ],
}


def points(name):
    types = keys_of(name, Random(0))[0]
    for point in (RARE | DRIFTING).get(name, []):
        yield point, lambda formula, point=point: truth(formula, point, types=types, ties=True)
    draw = by_laws if any("~" in formula for formula in FACTS[name].get("assume", [])) else on_coins
    yield from (draw(name, Random(seed)) for seed in range(0 if name in DRIFTING else MOST_POINTS))


def is_for_finiteness(name, formula):
    """On a finite law every mean is finite, so no sample can show a need for these."""
    return "finite(" in formula + FACTS[name]["show"] or "known(sum(dot(" in formula


def lacking(assume, judge):
    """The first two assumptions that are not true."""
    outcomes = ((formula, judge(formula)) for formula in assume)
    return dict(islice((pair for pair in outcomes if pair[1] != "true"), 2))


@pytest.mark.parametrize("name", NAMES)
def test_a_fact_holds_and_needs_each_assumption(name):
    assume, show = FACTS[name].get("assume", []), FACTS[name]["show"]
    unneeded, held = {formula for formula in assume if not is_for_finiteness(name, formula)}, 0
    for point, judge in points(name):
        unmet = lacking(assume, judge)
        if not unmet:
            assert judge(show) in ("true", "unsure"), point
            held += 1
        elif len(unmet) == 1 and unmet.keys() <= unneeded and "unsure" not in unmet.values():
            unneeded -= unmet.keys() if judge(show) in ("false", "undefined") else set()
        if held >= LEAST_HELD and not unneeded:
            return
    pytest.fail(f"{held} samples met the assumptions; none showed a need for {unneeded}")
