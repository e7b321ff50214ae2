"""A second evaluator of claim text. It shares no code with evoproof, and no library.

    from tests.independent import check, truth, value
    check({"int": ["n"], "assume": ["n >= 1"], "show": "n^2 > n"}, {"n": "1"})   # "false"
    truth("log(x) < x", {"x": "0"})                                               # "undefined"

A point maps names to Fractions, or to the JSON values of a witness. Numbers are Fractions while they can be,
and otherwise mpmath intervals; a comparison that these do not settle is "unsure". What reaches to infinity
(`all` and `sum` up to `inf`, growth rates, quantifiers over a type, properties of a function) is judged on
samples, so there an answer is evidence, not proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from tests import independent_laws as laws
from tests import independent_numbers as numbers
from tests import independent_o_terms as o_terms
from tests.independent_numbers import Undefined, Unsure, precision, sign
from tests.independent_parser import Tree, names, negative, parse
from tests.independent_scope import Illegal, Scope, each, is_law

__all__ = ["Undefined", "Unsure", "check", "truth", "value"]

GROWTH = {"O", "o", "Omega", "Theta", "omega"}
# Each rung has four times the logarithm of the one before, or failing that four times its size.
_LADDERS = ([2 ** (8 * 4**i) for i in range(6)], [4**i for i in range(2, 7)])
_BOTH_PARITIES = [{"index": "k", "along": along} for along in ("k", "k + 1")]


def _outcome(compute: Callable[[], bool], ties: bool, size: int = 0) -> str:
    for bits, snaps in ((200, False), (1200 + size, ties)):
        try:
            with precision(bits, snaps=snaps):
                return "true" if compute() else "false"
        except Undefined:
            return "undefined"
        except (Unsure, RecursionError):
            pass
    return "unsure"


def value(expression: str, point: Mapping[str, Any] | None = None, *, bits: int = 200) -> Any:
    """A Fraction, an mpmath interval, or a tuple of these for a vector. Raises Undefined or Unsure."""
    with precision(bits):
        return Scope(point or {}).of(parse(expression))


def truth(
    formula: str,
    point: Mapping[str, Any] | None = None,
    *,
    let: Mapping[str, str] | None = None,
    types: Mapping[str, str] | None = None,
    ties: bool = False,
    strict_order: bool = True,
) -> str:
    """One of "true", "false", "undefined" and "unsure".

    With `ties`, numbers that agree to 300 digits count as equal. Without `strict_order`, `and`, `or` and
    `all` are read as in the kernel's goals, where a part that settles them outweighs an undefined one.
    """
    tree = parse(formula)
    return _outcome(lambda: Scope(point or {}, let or {}, types or {}, strict_order).surely(tree), ties)


def check(
    claim: Mapping[str, Any], point: Mapping[str, Any], *, ties: bool = False, quick: bool = False
) -> str:
    """What a claim, given by the keys of a claim file, does at a point.

    "excluded" if the point is no legal value or fails an assumption; "holds"; "false" or "undefined" for a
    counterexample; or "unsure". A `quick` answer rests on fewer terms, and is for screening.
    """
    if laws.has_named_laws(point):
        return laws.check(claim, point)

    def judge(formula: str, at: Mapping[str, Any]) -> str:
        scope = Scope(at, claim.get("let", {}), claim.get("types", {}), quick=quick)
        if claim.get("limit") is not None:
            return _eventually(
                parse(formula), scope, claim["limit"], ties, is_assumed=formula != claim["show"]
            )
        return _outcome(lambda: replace(scope, terms_seen=[0], unfolded={}).surely(parse(formula)), ties)

    try:
        sure = True
        for outcome in _assumptions(claim, point, judge):
            if outcome in ("false", "undefined"):
                return "excluded"
            sure &= outcome == "true"
        return judge(claim["show"], point).replace("true", "holds") if sure else "unsure"
    except Illegal:
        return "excluded"


def _assumptions(
    claim: Mapping[str, Any], point: Mapping[str, Any], judge: Callable[..., str]
) -> Iterator[str]:
    assume = claim.get("assume", [])
    for formula in [*_legal(claim, point), *assume]:
        yield judge(formula, point)
    if (limit := claim.get("limit")) is None:
        return
    # What does not restrict the limit must hold beside the sequence too, wherever the restrictions do.
    restrictions = [formula for formula in assume if _restricts(claim, formula, point)]
    for beside in ({**point, limit: sequence} for sequence in _BOTH_PARITIES):
        if all(judge(formula, beside) == "true" for formula in restrictions):
            outcomes = (judge(formula, beside) for formula in assume)
            yield from (outcome for outcome in outcomes if outcome != "unsure")


def _mentioned(formula: str, let: Mapping[str, str]) -> set[str]:
    own = names(parse(formula))
    return own.union(*(_mentioned(let[name], let) for name in own & let.keys()))


def _restricts(claim: Mapping[str, Any], formula: str, point: Mapping[str, Any]) -> bool:
    mentioned = _mentioned(formula, claim.get("let", {}))
    others = (point[name] for name in mentioned & point.keys() - {claim["limit"]})
    is_scalar = not any(isinstance(given, dict | list) for given in others)
    return claim["limit"] in mentioned and is_scalar and not mentioned & GROWTH


def _legal(claim: Mapping[str, Any], point: Mapping[str, Any]) -> Iterator[str]:
    for name, given in point.items():
        if name in claim.get("int", []) or claim.get("types", {}).get(name) in ("int", "random int"):
            yield f"{name} == floor({name})"
        elif isinstance(given, str) or name == claim.get("limit"):
            yield f"abs({name}) > -1"
        if is_law(given):
            yield " and ".join(f"{weight} > 0" for weight in given["weights"])
            yield f"{' + '.join(given['weights'])} == 1"


def _eventually(formula: Tree, scope: Scope, limit: str, ties: bool, *, is_assumed: bool = False) -> str:
    if not names(formula) & GROWTH - scope.point.keys():

        def sample(at: Scope, size: int) -> Any:
            outcome = _outcome(lambda: replace(at, terms_seen=[0]).surely(formula), ties, size)
            return None if outcome == "unsure" else outcome

        outcomes = set(_climb(scope, limit, sample)[-2:])
        return outcomes.pop() if len(outcomes) == 1 else "unsure"
    if formula[0] == "and":
        parts = {_eventually(part, scope, limit, ties, is_assumed=is_assumed) for part in formula[1:]}
        return next(outcome for outcome in ("undefined", "false", "unsure", "true") if outcome in parts)
    if formula[4:]:
        links = [("chain", [sign], *formula[at + 2 : at + 4]) for at, sign in enumerate(formula[1])]
        return _eventually(("and", *links), scope, limit, ties, is_assumed=is_assumed)
    if not o_terms.is_rate(formula):
        climb = partial(_climb, scope, limit, ladders=[o_terms.LADDER])
        return o_terms.judged(
            formula, limit, climb, lambda plain: _eventually(plain, scope, limit, ties), is_assumed
        )
    _, _, f, right = formula
    if right[1] == "+":
        f, right = ("call", "+", f, negative(right[2])), right[3]
    if right[1] == "*":
        f, right = negative(f), right[3]
    return _growth(right[1], f, right[2], scope, limit, ties)


def _growth(kind: str, f: Tree, g: Tree, scope: Scope, limit: str, ties: bool) -> str:
    def sizes(at: Scope, size: int) -> Any:
        for bits in (200, 1200 + size):
            try:
                with precision(bits, snaps=ties and bits > 200):
                    top, bottom = each(replace(at, terms_seen=[0]).of, [f, g])
                    return numbers.ratio(top, bottom), sign(top) * sign(bottom) < 0
            except Undefined:
                return "undefined"
            except Unsure:
                pass
        return None

    samples = _climb(scope, limit, sizes)
    if not samples or "undefined" in samples:
        return "undefined" if samples[-2:] == ["undefined"] * 2 else "unsure"
    ratios, opposed = map(list, zip(*samples, strict=True))
    if kind in ("Omega", "Theta") and any(opposed):
        return "false" if all(opposed) else "unsure"
    if all(map(numbers.is_indeterminate, ratios)):
        return "true"
    up, down = numbers.unbounded(ratios), numbers.unbounded([numbers.inverse(r) for r in ratios])
    needs = {"O": [(up, False)], "o": [(down, True)], "Omega": [(down, False)]}
    pairs = needs.get(kind, needs["O"] + needs["Omega"])
    if any(seen is (not wanted) for seen, wanted in pairs):
        return "false"
    return "true" if all(seen is wanted for seen, wanted in pairs) else "unsure"


def _climb(
    scope: Scope, limit: str, sample: Callable[[Scope, int], Any], ladders: Any = _LADDERS
) -> list[Any]:
    """Samples at the highest three rungs in a row that yield one, lowest first; none if there are fewer."""
    sequence = scope.point[limit]
    for ladder in ladders:
        samples: list[Any] = []
        for k in reversed(ladder):
            try:
                place = value(sequence["along"], {sequence["index"]: k})
                size = 4 * int(place).bit_length() if isinstance(place, Fraction) else 0
                found = sample(
                    replace(scope, point={**scope.point, limit: place}, unfolded={}), min(size, 3000)
                )
            except (Undefined, Unsure):
                found = None
            samples = [] if found is None else [found, *samples]
            if len(samples) == 3:
                return samples
    return []
