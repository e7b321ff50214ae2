"""A proof as a short argument that a referee can follow. Routine side conditions are left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby, islice
from typing import Any

from evoproof.kernel.algebra import add, divide, mul
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import both, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import normal, put
from evoproof.kernel.proofs import Proof
from evoproof.kernel.rings import is_zero
from evoproof.kernel.rules import apply_rule
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, INFINITY, ONE, TRUE, ZERO, Term, links
from evoproof.language.types import ARRAYS, Sort
from evoproof.search.forms.display import written
from evoproof.search.forms.shapes import routine_parts
from evoproof.search.wording.calculus import CALCULUS_METHODS, SELF_CONTAINED, calculus_sentence
from evoproof.search.wording.chances import chance_sentence, needs_no_words
from evoproof.search.wording.formulas import code, is_technical, news_of
from evoproof.search.wording.lemmas import lemma_sentence
from evoproof.search.wording.limits import leading_terms, o_term_sentence
from evoproof.search.wording.reasons import case_distinctions, reason
from evoproof.search.wording.squares import certificate_sentence
from evoproof.search.wording.structures import structure_sentence
from evoproof.search.wording.sums import sum_sentence

Routine = Callable[[Goal, Proof, bool], Iterator[str]]
"""Words a proof that is only algebra, given whether the reader has just seen its conclusion."""

_MOST_LINES = 40
_MOST_APART = 3
# The rules that give a proof its character, with the name of each as a method.
METHODS = {
    "induction": "induction",
    **CALCULUS_METHODS,
    "termwise": "comparison of terms",
    "partial_sums": "partial sums",
    "attained": "extrema",
    "extremum_at": "extrema",
    "extremum_within": "extrema",
    "exchange": "rearranging sums",
    "reindex": "rearranging sums",
    "holder": "Hölder's inequality",
    "average": "a pointwise inequality",
    "average_given": "a pointwise inequality",
    "regroup": "independence",
    "distinct_terms": "independence",
    "measurable": "measurability",
    "coordinatewise": "a quadratic form",
    "triangle": "the triangle inequality",
    "cauchy_schwarz": "Cauchy-Schwarz",
    "cauchy_schwarz_sums": "Cauchy-Schwarz",
    "in_entries": "coordinates",
    "gram": "a Gram matrix",
    "modulo": "rewriting products",
    "monotone": "monotonicity",
    "concave": "concavity",
    "minimum": "local minima",
    "absorb": "absorbing O-terms",
    "exhibit_function": "a choice of O-terms",
    "compose": "a change of variable",
    "dominant": "asymptotic expansion",
    "orders": "orders of growth",
    "take_logs": "logarithms",
    "cite": "textbook bounds",
    "estimate": "estimates",
    "differentiate": "differentiation",
    "exhibit": "an example",
    "combine": "a linear combination",
    "linearise": "linearity",
    "congruence": "substitution",
    "bisect": "interval bisection",
    "z3": "Z3",
}
_GIVING_A_BOUND = ("cite", "extremum_at", "extremum_within")
_NOTABLE = {*METHODS, "unfold", "detach", "at_member", "rewrite arrays"} - {"z3"}


def method(show: Term, rules: list[str]) -> str:
    if names := list(dict.fromkeys(name for rule, name in METHODS.items() if rule in rules)):
        return ", ".join(names[:3])
    if _is_identity(show):
        return "algebra" if show.free else "evaluation"
    return "algebra" if "factor" in rules else "interval arithmetic"


def _is_identity(show: Term) -> bool:
    """Whether it consists of equations, or of comparisons whose sides have one normal form."""
    if show.op in (Op.AND, Op.ALL):
        return all(map(_is_identity, show.args if show.op is Op.AND else show.args[:1]))
    with suppress(ProofError):
        return all(
            link.op is Op.EQ or (link.op in (Op.LE, Op.GE) and len({*map(normal, link.args)}) == 1)
            for link in links(show)
        )
    return False


def narrate(goal: Goal, proof: Proof, routine: Routine | None = None) -> list[str]:
    without_repeats = (line for line, _ in groupby(_tell(goal, proof, routine or routine_sentence)))
    lines = list(islice(without_repeats, _MOST_LINES + 1))
    if len(lines) > _MOST_LINES:
        lines[-1] = "The stored proof has the remaining steps."
    return lines or ["It is plain after simplifying."]


@lru_cache(maxsize=4096)
def _uses(step: Proof) -> frozenset[str]:
    return frozenset([_kind(step)]).union(*map(_uses, step.premises))


def _kind(step: Proof) -> str:
    """Its rule, except where the arguments make it more or less telling than that rule usually is."""
    match step.rule, step.arguments:
        case "combine", ((), _):
            return "factor"
        case "modulo", (changes, _) if not any(multiples for *_, multiples in changes):
            return "simplify"
        case "unfold", (formula,) if formula.op is Op.SAME:
            return "simplify"
        case "rewrite", (old, _) if old.sort in ARRAYS:
            return "rewrite arrays"
    return step.rule


def is_notable(step: Proof) -> bool:
    """Whether it is more than algebra and bookkeeping."""
    return not _uses(step).isdisjoint(_NOTABLE)


def _indented(heading: str, lines: Iterable[str]) -> Iterator[str]:
    first, *rest = list(lines) or ["It is plain."]
    if rest:
        yield from (heading, *(f"  {line}" for line in (first, *rest)))
    else:
        yield f"{heading} {first[0].lower() if first[1].islower() else first[0]}{first[1:]}"


def _tell(goal: Goal, step: Proof, routine: Routine, *, stated: bool = False) -> Iterator[str]:
    """`stated` says that the reader has just seen the goal's conclusion."""
    if (sentence := certificate_sentence(step, partial(code, goal.show))) is not None:
        yield sentence
        return
    if not is_notable(step):
        yield from routine(goal, step, stated)
        return
    branches = _branches(goal, step)
    if rest := _after_detour(step, branches):
        yield from _tell(*rest, routine, stated=stated)
        return
    if step.rule in ("cases", "alternatives", "parts"):
        # The first branch of `cases` only shows that its condition is defined.
        yield from _tell_branches(
            goal, step.rule, branches[1:] if step.rule == "cases" else branches, routine, stated
        )
        return
    sentence = _sentence(goal, step, [subgoal for subgoal, _ in branches])
    yield from sentence.splitlines() if sentence else []
    if step.rule in ("dominant", "orders", "absorb") or not branches:
        return
    for subgoal, premise in _side_branches(step, branches):
        is_limit = step.rule not in ("cut", "induction") and _is_eventual(subgoal.show)
        is_said = needs_no_words(step, subgoal.show) or (step.rule == "estimate" and _cited(premise))
        if is_notable(premise) and not is_limit and not is_said:
            yield from _indented(
                f"To show {code(_last_part(subgoal.show))}:", _tell(subgoal, premise, routine, stated=True)
            )
    if step.rule in _GIVING_A_BOUND and sentence and goal.show in branches[-1][0].given:
        return
    last = _last_part(_reduced(*branches[-1]).show)
    yield from _tell(
        *branches[-1],
        routine,
        stated=stated
        if sentence is None
        else code(last) in sentence or (stated and last.size == goal.show.size),
    )


def _branches(goal: Goal, step: Proof) -> list[tuple[Goal, Proof]]:
    return list(zip(apply_rule(step.rule, goal, step.arguments), step.premises, strict=True))


def _side_branches(step: Proof, branches: list[tuple[Goal, Proof]]) -> Iterator[tuple[Goal, Proof]]:
    """All but the last, with a fact's conditions one by one."""
    if step.rule in SELF_CONTAINED:
        return
    if step.rule == "integrate":
        branches = branches[-2:]
    for subgoal, premise in branches[:-1]:
        if step.rule == "modulo" and subgoal.show.op is not Op.EQ:
            continue  # its sentence names the equations between matrices
        if step.rule == "cite" and premise.rule == "parts" and subgoal.show.op is Op.AND:
            yield from _branches(subgoal, premise)
        else:
            yield subgoal, premise


def _after_detour(step: Proof, branches: list[tuple[Goal, Proof]]) -> tuple[Goal, Proof] | None:
    """Where the proof goes on, if its first steps only lead back to the same statement."""
    if _kind(step) == "rewrite" and branches[-1][0].show is TRUE:
        return next((branch for branch in branches if is_notable(branch[1])), None)
    if step.rule == "factor" and branches[-1][1].rule == "factor":
        inner = branches[-1][1]
        if not mul(step.arguments[0], inner.arguments[0]).free:
            return _branches(*branches[-1])[-1]
    return None


def routine_sentence(goal: Goal, step: Proof, stated: bool) -> Iterator[str]:
    """One line for a proof that is only algebra and bookkeeping."""
    subject, rules = "This" if stated else code(_last_part(goal.show)), _uses(step)
    if goal.show is FALSE:
        yield "The hypotheses contradict each other" + (", as Z3 confirms." if "z3" in rules else ".")
    elif step.rule == "combine" and step.arguments == ((), ZERO):
        yield "Expanding shows that both sides are the same."
    elif "z3" in rules:
        yield from _with_reasons(goal, stated)
    elif "rewrite" in rules and "cases" in rules:
        yield f"{subject} holds for each of the few values, by evaluation."
    elif "factor" in rules:
        yield f"{subject} is plain after expanding and factoring."
    elif goal.show is not TRUE:
        yield f"{subject} is plain from the hypotheses."


def _with_reasons(goal: Goal, stated: bool) -> Iterator[str]:
    parts = conjuncts(_last_part(goal.show))
    bounds = bounds_of(goal.given)
    telling = [part for part in parts if part.op is not Op.NE and not bounds.shows(part)] or list(parts)
    for part in telling if len(telling) <= _MOST_APART else [both(*telling)]:
        subject = "This" if stated and len(telling) == 1 else code(part)
        clause = reason(goal.given, part)
        yield f"{subject} follows{f' by algebra: {clause}' if clause else by_z3(part)}."


def by_z3(formula: Term) -> str:
    """The end of a sentence about what Z3 has proved, where no short reason is known."""
    cases = ", ".join(map(code, case_distinctions(formula)))
    return f" by algebra{cases and f' in each case of {cases}'}, which Z3 confirms"


def _tell_branches(
    goal: Goal, rule: str, branches: list[tuple[Goal, Proof]], routine: Routine, stated: bool
) -> Iterator[str]:
    unsaid = routine_parts(goal.show) if rule == "parts" else set()
    live = [b for b in branches if b[0].show not in unsaid and not bounds_of(b[0].given).contradictory]
    live = [b for b in live if rule != "parts" or b[1].rule != "evident"]
    live = [b for b in live if not is_technical(b[0].show)] or live
    if len(live) == 1:
        yield from _tell(*live[0], routine, stated=stated)
        return
    for subgoal, premise in live:
        added = news_of(goal, subgoal)
        heading = (
            f"To show {code(subgoal.show)}:" if rule == "parts" else f"If {added}:" if added else "Otherwise:"
        )
        yield from _indented(heading, _tell(subgoal, premise, routine, stated=True))


def _last_part(formula: Term) -> Term:
    """A conjunction's earlier parts mostly say that its last is defined."""
    routine = routine_parts(formula) if formula.op is Op.AND else set()
    return both(*(part for part in conjuncts(formula) if part not in routine))


def _cited(step: Proof) -> str | None:
    """The fact from which a bound follows at once, if it does."""
    if step.rule == "cite":
        return str(step.arguments[0])
    return next(filter(None, map(_cited, step.premises)), None) if step.rule in ("factor", "cut") else None


def _is_eventual(formula: Term) -> bool:
    return formula.op is Op.EVENTUALLY or (formula.op is Op.AND and any(map(_is_eventual, formula.args)))


def _at_end(goal: Goal, x: Term, end: tuple[Term, bool], side: int) -> str:
    place, attained = end
    if attained:
        tight = is_zero(put(goal.show.args[0], {x: place}))
        where = f"at `{x.value} = {written(place)}`"
        return f"with equality {where}" if tight else where
    if place is INFINITY:
        return f"as `{x.value}` tends to {'minus infinity' if side > 0 else 'infinity'}"
    return f"as `{x.value}` tends to {code(place)}"


def _reduced(goal: Goal, step: Proof) -> Goal:
    """The goal after the routine steps that its proof begins with."""
    while step.rule in ("simplify", "split_range", "drop", "forget") or (
        step.rule == "factor" and not step.arguments[0].free
    ):
        onward = apply_rule(step.rule, goal, step.arguments)[-1]
        if onward.show is TRUE:
            break
        goal, step = onward, step.premises[-1]
    return goal


def _sentence(goal: Goal, step: Proof, subgoals: list[Goal]) -> str | None:
    """What a step does; None for mere bookkeeping."""
    arguments: tuple[Any, ...] = step.arguments
    left = code(_last_part(_reduced(subgoals[-1], step.premises[-1]).show)) if subgoals else ""
    for own_words in (o_term_sentence, chance_sentence):
        if (sentence := own_words(goal, step, subgoals)) is not None:
            return sentence or None
    match step.rule, arguments:
        case "bisect", _:
            return f"Interval bisection confirms {code(goal.show)}."
        case "cut", (lemma,) if is_notable(step.premises[1]):
            return f"We first need {code(lemma)}."
        case "factor", (multiplier, _) if multiplier.free:
            inverse = divide(ONE, multiplier)
            clears = inverse.size < multiplier.size
            return (
                f"{'Multiply' if clears else 'Divide'} by {code(inverse if clears else multiplier)}: {left}."
            )
        case "estimate", _:
            fact, bound = _cited(step.premises[1]), code(subgoals[1].show)
            if subgoals[-1].show is TRUE:
                return f"This is a textbook bound ({fact})." if fact else f"This follows from {bound}."
            reason = f"By a textbook bound ({fact})" if fact else f"Since {bound}"
            return f"{reason}, it is enough to show {left}."
        case "take_logs", _:
            return f"Take logarithms: {left}."
        case "exponentiate", _:
            return f"Exponentiate both sides: {left}."
        case "raise_sides", (_, _, degree):
            action = "Square both sides" if degree == 2 else f"Raise both sides to the power {degree}"
            return f"{action}: {left}."
        case "define", (name, term):
            return f"Let `{name.value} = {written(term)}`."
        case "generalise", (name, term):
            if term.op is Op.VAR:
                return f"Treat `{name.value}` as real."
            return f"Write `{name.value}` for {code(term)}."
        case "contradict", _:
            return f"Suppose not; it is enough to show {left}."
        case "introduce", (index,):
            return (
                f"Take any `{index.value}` in the range."
                if goal.show.args[2:]
                else f"Take any `{index.value}`."
            )
        case "monotone", (x, end, side, _):
            slope = "difference" if x.sort is Sort.INT else "derivative"
            condition = "" if subgoals[-1].show is TRUE else f" if {left}"
            start = f"It holds {_at_end(goal, x, end, side)}"
            return f"{start}, and the {slope} in `{x.value}` has the right sign{condition}."
        case "concave" | "minimum", (x, low, high, *_):
            ends = f"It holds {_at_end(goal, x, low, 1)} and {_at_end(goal, x, high, -1)}"
            if step.rule == "minimum":
                return f"{ends}, so look only where the derivative in `{x.value}` is 0."
            return f"{ends}, and the gap is concave in `{x.value}` if {left}."
        case "induction", (motive, k, start, stop, _, _):
            return f"By induction on `{k.value}` from {code(start)} to {code(stop)}, {code(motive)}."
        case "termwise", (_, k, low, high, _, _) if subgoals[1].show is not TRUE:
            each = code(_last_part(subgoals[1].show))
            return f"Add up {each} for `{k.value}` from {code(low)} to {code(high)}."
        case "cauchy_schwarz_sums", _:
            news = news_of(goal, subgoals[-1])
            return f"By Cauchy-Schwarz, {news}." if news else None
        case "split_range", (total, middle) if add(middle, ONE) is not total.args[3]:
            return f"Split {code(total)} after index {code(middle)}."
        case "reindex", (total, direction, _):
            return f"{'Shift the index of' if direction > 0 else 'Reverse'} {code(total)}."
        case "exchange", (total, *_):
            return f"Exchange the order of summation in {code(total)}."
        case "dominant" | "orders", (recipe, *_):
            return leading_terms(goal, recipe)
        case "subsequences", (modulus,):
            return f"Take the residues modulo {modulus} one by one."
        case "each_term", _:
            return f"The number of terms is fixed, so it is enough to show {left}."
        case "divergent", _:
            return f"The series diverges if {left}."
        case "summable", _:
            return f"The series converges if {left}."
        case "use_growth", (hypothesis, constant):
            return f"Use {code(hypothesis)} with the constant {code(constant)}."
        case "for_large", (x, condition):
            return f"Take `{x.value}` so large that {code(condition)}." if condition is not TRUE else None
        case "big_o", (constant,):
            return f"Take the constant {code(constant)}."
        case "little_o", (constant,):
            return f"Take any constant `{constant.value} > 0`."
        case "partial_sums", _:
            fresh = sorted(name.value for name in subgoals[-1].free - goal.free if name.sort is Sort.REAL)
            return "Pass to partial sums" + "".join(f", with any `{name} > 0`" for name in fresh) + "."
        case "bounded_series", (bound,):
            return f"The series converges, since {code(bound)} bounds its absolute partial sums."
    return (
        lemma_sentence(goal, step, subgoals, left)
        or calculus_sentence(goal, step, subgoals)
        or structure_sentence(goal, step, subgoals)
        or sum_sentence(goal, step, subgoals)
    )
