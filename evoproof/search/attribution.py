"""An argument that names what each routine step needs, found by checking the step again with less.

That costs a query for each hypothesis, so only reports ask for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from evoproof.kernel.formulas import both, conjuncts, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.judgement import main_goal
from evoproof.kernel.meaning import truth_of
from evoproof.kernel.proofs import Proof, decode
from evoproof.kernel.rules import apply_rule
from evoproof.language import Claim, Lemma, Op, Term, links
from evoproof.language.claim import stated_parts
from evoproof.language.terms import FALSE, TRUE
from evoproof.search.certificates import Certificate, fits
from evoproof.search.forms.shapes import routine_parts
from evoproof.search.wording.argument import by_z3, narrate, routine_sentence
from evoproof.search.wording.formulas import code, is_technical
from evoproof.search.wording.reasons import reason

_MOST_TRIED = 24
Part = TypeVar("Part")


def attributed_argument(claim: Claim, certificate: Certificate, lemmas: Sequence[Lemma] = ()) -> list[str]:
    """For a certificate that proves the claim."""
    goal, proof = main_goal(claim, certificate, lemmas), decode(certificate["proof"])
    return narrate(goal, proof, partial(_routine, _as_stated(claim), goal.show))


def _as_stated(claim: Claim) -> dict[Term, str]:
    """The claim's own words for the normal form of each link of its assumptions and conclusion."""
    words: dict[Term, str] = {}
    for formula in (claim.show, *claim.assume):
        for link in (link for part in stated_parts(formula) for link in links(part)):
            meaning = truth_of(claim, link, is_assumed=formula is not claim.show)
            if len(parts := _telling_parts(meaning)) == 1:
                words |= dict.fromkeys((parts[0], tighten(parts[0])), f"`{claim.text(link)}`")
    return words


def _telling_parts(formula: Term) -> list[Term]:
    routine = routine_parts(formula) if formula.op is Op.AND else set()
    return [part for part in conjuncts(formula) if part not in routine and not is_technical(part)]


def _routine(
    words: dict[Term, str], conclusion: Term, goal: Goal, proof: Proof, stated: bool
) -> Iterator[str]:
    def shown(formula: Term) -> str:
        return words.get(formula) or code(formula)

    separate = _link_by_link(goal, proof)
    if goal.show in (TRUE, FALSE) or not separate or len(goal.given) > _MOST_TRIED:
        yield from routine_sentence(goal, proof, stated)
        return
    is_just_seen = (stated or goal.show is conclusion) and len(separate) == 1
    order = list(words)
    separate.sort(key=lambda link: order.index(link[0].show) if link[0].show in words else len(order))
    for link, own in separate:
        hypotheses, facts = _needed(link, own)
        grounds = [shown(one) for one in hypotheses if not is_technical(one)]
        grounds += [f"a textbook fact ({name})" for name in facts]
        subject = "This" if is_just_seen else " and ".join(map(shown, _telling_parts(link.show)))
        formula = both(*_telling_parts(link.show))
        clause = reason(hypotheses, formula) if _asks_z3(own) else None
        method = " by algebra" if clause else by_z3(formula) if _asks_z3(own) else ""
        if grounds:
            yield f"{subject} follows from {' and '.join(grounds)}{method}."
        else:
            yield f"{subject} needs no hypothesis; it holds{method or ' by expanding and evaluating'}."
        if clause:
            yield f"Indeed, {clause}."


def _link_by_link(goal: Goal, proof: Proof) -> list[tuple[Goal, Proof]]:
    """Each telling part of the conclusion with its proof; or the whole, where the proof does not divide."""
    parts = _telling_parts(goal.show)
    if len(parts) > 1 and proof.rule == "parts":
        branches = zip(apply_rule(proof.rule, goal, proof.arguments), proof.premises, strict=True)
        return [(subgoal, own) for subgoal, own in branches if subgoal.show in parts]
    if 1 < len(parts) <= _MOST_TRIED and all(fits(goal.then(part), proof) for part in parts):
        return [(goal.then(part), proof) for part in parts]
    return [(goal, proof)] if parts else []


def _needed(goal: Goal, proof: Proof) -> tuple[list[Term], list[str]]:
    """Hypotheses and facts with which the proof still fits, none of which it can lose."""
    facts = _fewest(list(dict.fromkeys(_facts(proof))), lambda kept: fits(goal, _citing(proof, kept)))
    proof = _citing(proof, facts)
    return _fewest(goal.given, lambda kept: fits(Goal(tuple(kept), goal.show), proof)), facts


def _fewest(parts: Sequence[Part], is_enough: Callable[[list[Part]], bool]) -> list[Part]:
    kept = list(parts)
    for part in reversed(parts):
        if is_enough(fewer := [other for other in kept if other is not part]):
            kept = fewer
    return kept


def _asks_z3(proof: Proof) -> bool:
    return proof.rule == "z3" or any(map(_asks_z3, proof.premises))


def _facts(proof: Proof) -> Iterator[str]:
    if proof.rule == "z3":
        yield from (name for name, _ in proof.arguments[0])
    for premise in proof.premises:
        yield from _facts(premise)


def _citing(proof: Proof, names: Sequence[str]) -> Proof:
    if proof.rule == "z3":
        cited, *rest = proof.arguments
        return replace(proof, arguments=(tuple(one for one in cited if one[0] in names), *rest))
    return replace(proof, premises=tuple(_citing(premise, names) for premise in proof.premises))
