"""Sentences for the rules that bring in facts, hypotheses and definitions, and that add them up."""

from __future__ import annotations

from evoproof.kernel.algebra import minus
from evoproof.kernel.goal import Goal
from evoproof.kernel.gradients import gradient
from evoproof.kernel.normal import instance, normal
from evoproof.kernel.proofs import Proof
from evoproof.kernel.records import stated
from evoproof.kernel.rings import is_zero
from evoproof.language import text
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TRUE, Term, make
from evoproof.language.types import NUMBERS
from evoproof.search.forms.display import plain, written
from evoproof.search.wording.formulas import code, news_of


def lemma_sentence(goal: Goal, step: Proof, subgoals: list[Goal], left: str) -> str | None:
    """`left` is what remains to be shown."""
    match step.rule, step.arguments:
        case "cite", (name, _):
            news = "" if _ends_in_combination(step) else news_of(goal, subgoals[-1])
            return f"Use the fact: {name}. It gives {news}." if news else f"Use the fact: {name}."
        case "instantiate", (hypothesis, value) if not _ends_in_combination(step):
            return f"Use {code(hypothesis)} at {code(value)}."
        case "detach", _ if news := news_of(goal, subgoals[-1]):
            return f"The condition of a hypothesis is met, so {news}."
        case "rewrite", (old, new) if not _is_rearrangement(old, new):
            return f"Substitute `{written(old)} = {written(new)}`."
        case "congruence", (binder, index, body):
            return (
                f"Inside {code(binder)}, substitute `{written(instance(binder, index))} = {written(body)}`."
            )
        case "unfold", (formula,) if formula.op.record.definition:
            meaning = stated(formula.op, formula.op.record.definition, [*map(plain, formula.args)])
            return f"By definition, {code(formula)} means `{text(meaning)}`."
        case "differentiate", (function, u, formula):
            call, slope = (written(normal(make(op, [function, u]))) for op in (Op.APPLY, Op.GRAD))
            found = f"`{slope} = {written(gradient(formula, u)[0])}`"
            if call == written(formula):
                return f"Differentiating gives {found}."
            return f"Differentiating `{call} = {written(formula)}` gives {found}."
        case "exhibit", (value,):
            if subgoals[-1].show is TRUE:
                return f"The value {code(value)} will do."
            return f"Take the value {code(value)}; it is enough to show {left}."
        case "linearise", _:
            if subgoals[-1].show is TRUE or step.premises[-1].rule == "combine":
                return "Expand by linearity."
            return f"By linearity, it is enough to show {left}."
        case "combine", (weighted, _) if weighted:
            return _combination(weighted, None if subgoals[-1].show is TRUE else left)
    return None


def _ends_in_combination(step: Proof) -> bool:
    """If so, the combination lists the instances, and they need not be stated twice."""
    return step.rule == "combine" or (bool(step.premises) and _ends_in_combination(step.premises[-1]))


def _is_rearrangement(old: Term, new: Term) -> bool:
    if new.op is Op.DIMENSION and new.value == (old.value,):
        return True
    return old.sort in NUMBERS and new.sort in NUMBERS and is_zero(minus(old, new))


def _multiple(weight: Term, formula: Term) -> str:
    return code(formula) if weight is ONE else f"{code(formula)}, times {code(weight)}"


def _combination(weighted: tuple[tuple[Term, Term], ...], left: str | None) -> str:
    multiples = [_multiple(weight, formula) for weight, formula in weighted]
    if len(multiples) == 1:
        if left is None:
            return f"The conclusion follows from {multiples[0]}."
        return f"By {multiples[0]}, it is enough to show {left}."
    heading = "The conclusion follows by adding up these:" if left is None else "Add up these:"
    ending = [] if left is None else [f"It remains to show {left}."]
    return "\n".join([heading, *(f"  {multiple}" for multiple in multiples), *ending])
