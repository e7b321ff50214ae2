"""The only place where a claim gets a verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from flint import ctx

from evoproof.errors import InputError
from evoproof.kernel import facts, numeric
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import proof_goal, restriction, vacuity_goal
from evoproof.kernel.polynomials import problem
from evoproof.kernel.proofs import Proof, check, decode
from evoproof.kernel.sides import sides
from evoproof.kernel.witnesses import Witness
from evoproof.language import Claim, Lemma

FORMAT = 2
# Format 1 has the same layout, but some of its proofs no longer fit the goals that the rules return.
_READABLE = (1, FORMAT)
Steps = list[tuple[Goal, Proof]]


@dataclass(frozen=True)
class Judgement:
    """What the kernel accepted. `example` satisfies the assumptions; None if no such point is known."""

    verdict: str
    witness: dict[str, Any] | None = None
    reason: str | None = None
    example: dict[str, Any] | None = None
    sides: list[tuple[str, str]] = field(default_factory=list)
    facts: list[tuple[str, str]] = field(default_factory=list)
    lemmas_used: list[str] = field(default_factory=list)
    assumptions_used: list[int] = field(default_factory=list)  # their places, from 0
    rules: list[str] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)


def verify(claim: Claim, certificate: Mapping[str, Any], *, lemmas: Sequence[Lemma] = ()) -> Judgement:
    """Check a certificate against a claim, taking `lemmas` as true. Raises ProofError otherwise."""
    try:
        return _verify(claim, certificate, lemmas)
    except (
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        ArithmeticError,
        RecursionError,
        InputError,
    ) as error:
        raise ProofError(f"the certificate is malformed ({type(error).__name__}: {error})") from error


def lemmas_cited(certificate: Mapping[str, Any], lemmas: Sequence[Lemma]) -> list[Lemma]:
    names = certificate.get("lemmas", [])
    require({*names} <= {lemma.name for lemma in lemmas}, "the proof uses a lemma that is not on offer")
    return [lemma for lemma in lemmas if lemma.name in names]


def _instances(certificate: Mapping[str, Any], lemmas: Sequence[Lemma], into: Claim) -> Iterator[Lemma]:
    """Each cited lemma, with the further values that the certificate gives it, if it gives any."""
    for lemma in lemmas_cited(certificate, lemmas):
        for values in certificate.get("values", {}).get(lemma.name) or [{}]:
            more = Lemma.parse(lemma.claim, values=values, into=into, name=lemma.name).values
            yield replace(lemma, values=tuple((dict(lemma.values) | dict(more)).items()))


def cut_down(claim: Claim, certificate: Mapping[str, Any]) -> Claim:
    """The claim with only the assumptions that the proof uses. If that holds, so does the whole."""
    if "assumptions" not in certificate or certificate["verdict"] == "refuted":
        return claim
    places = certificate["assumptions"]
    require(all(type(place) is int and place >= 0 for place in places), "an assumption's place is malformed")
    smaller = claim.with_only(places)
    require(restriction(smaller) is restriction(claim), "an assumption that restricts the limit must stay")
    return smaller


def main_goal(claim: Claim, certificate: Mapping[str, Any], lemmas: Sequence[Lemma]) -> Goal:
    """What the certificate's proof has to prove."""
    match certificate["verdict"]:
        case "proved":
            return proof_goal(cut_down(claim, certificate), _instances(certificate, lemmas, claim))
        case "vacuous":
            return vacuity_goal(cut_down(claim, certificate))
        case "refuted":
            return _refutation_goal(Witness(claim, certificate["witness"]), certificate)
    raise ProofError("the certificate has no verdict that the kernel gives")


def _refutation_goal(witness: Witness, certificate: Mapping[str, Any]) -> Goal:
    return witness.refutation_goal(certificate["reason"], certificate.get("part", 0))


def _verify(claim: Claim, certificate: Mapping[str, Any], lemmas: Sequence[Lemma]) -> Judgement:
    require(certificate["format"] in _READABLE, f"this version reads proof formats up to {FORMAT} only")
    verdict = certificate["verdict"]
    proof = decode(certificate["proof"])
    if verdict == "refuted":
        witness = Witness(claim, certificate["witness"])
        steps = check(_refutation_goal(witness, certificate), proof)
        _cross_check(witness, shown=False)
        point = dict(certificate["witness"])
        return Judgement(verdict, point, certificate["reason"], point, sides(witness), **_basis(steps))
    steps = check(main_goal(claim, certificate, lemmas), proof)
    places = sorted({*certificate.get("assumptions", range(len(claim.assume)))})
    if verdict == "vacuous":
        return Judgement(verdict, assumptions_used=places, **_basis(steps))
    example = certificate.get("example")
    if example is not None:
        witness = Witness(cut_down(claim, certificate), example["point"])
        check(witness.example_goal(), decode(example["proof"]))
        _cross_check(witness, shown=None if certificate.get("lemmas") else True)
    used = list(dict.fromkeys(lemma.name for lemma in lemmas_cited(certificate, lemmas)))
    return Judgement(
        verdict,
        example=example and dict(example["point"]),
        lemmas_used=used,
        assumptions_used=places,
        **_basis(steps),
    )


def _cross_check(witness: Witness, *, shown: bool | None) -> None:
    """Plain evaluation of the claim as written, which does not use normal forms, must not disagree."""
    claim = witness.claim
    if claim.limit is not None or len(witness.values) < len(claim.names):
        return
    for formula, expected in [*((part, True) for part in claim.assume), (claim.show, shown)]:
        try:
            with ctx.workprec(numeric.PRECISIONS[0]):
                point = {name: numeric.value(term, {}) for name, term in witness.values.items()}
                outcome = numeric.truth(formula, point)
        except numeric.Undecided:
            continue
        except numeric.Undefined:
            outcome = False
        require(expected in (None, outcome), "evaluation at the point contradicts the proof")


def _basis(steps: Steps) -> dict[str, Any]:
    cited, queries = [], []
    for goal, step in steps:
        if step.rule == "z3":
            cited += [name for name, _ in step.arguments[0]]
            queries.append(problem(goal, *step.arguments[:2]).text)
        elif step.rule == "cite":
            cited.append(step.arguments[0])
    return {
        "facts": [(name, facts.statement(name)) for name in dict.fromkeys(cited)],
        "rules": sorted({step.rule for _, step in steps}),
        "queries": list(dict.fromkeys(queries)),
    }
