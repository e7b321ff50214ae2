"""What there is to say about a step, as plain sentences with formulas in backticks.

The terminal, the report and the comments to the authors all take their words from here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from evoproof.audit.model import WEAKER, Verdict
from evoproof.kernel.bounds import Bounds
from evoproof.kernel.facts import source
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.normal import normal
from evoproof.language import Claim
from evoproof.language.claim import stated_parts
from evoproof.language.operators import Op
from evoproof.language.terms import Term, subterms
from evoproof.language.types import NUMBERS, Sort
from evoproof.report.one_value import hint_of_all

if TYPE_CHECKING:
    from evoproof.advice import Repair
    from evoproof.audit.outcome import Chain, Outcome
    from evoproof.audit.standing import CheckedResult, CheckedStep
    from evoproof.audit.theorem_file import Theorem
    from evoproof.kernel import Judgement

ON_TRUST = "Your theorems, taken on trust"


class Item(NamedTuple):
    """A labelled sentence, and any lines under it. Two leading spaces nest a line."""

    label: str
    text: str = ""
    lines: Sequence[str] = ()


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listing(names: Iterable[str], most: int = 4) -> str:
    """Such as "A, B and C", or "A, B, C, D and 5 more"."""
    shown = list(names)
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def tally(steps: Iterable[CheckedStep]) -> str:
    counts = Counter(checked.verdict for checked in steps)
    return ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in get_args(Verdict) if counts[verdict])


def sentence(text: str) -> str:
    text = text.strip()
    return text if text.endswith((".", "?", "!")) or not text else f"{text}."


def point(values: Mapping[str, Any]) -> str:
    """A witness in words. Its random variables share one law, which is stated once."""
    named = [name for name, value in values.items() if isinstance(value, Mapping) and "law" in value]
    plain = (name for name, value in values.items() if not _is_random(value) and name not in named)
    parts = [_value(name, values[name]) for name in (*plain, *named)]
    law = {name: value for name, value in values.items() if _is_random(value)}
    if law:
        outcomes = zip(*(_at_outcomes(name, value["values"]) for name, value in law.items()), strict=True)
        weights = next(iter(law.values()))["weights"]
        chances = (f"`{_tuple(o)}` with probability `{w}`" for o, w in zip(outcomes, weights, strict=True))
        parts.append(f"`{_tuple(list(law))}` equal to {' and '.join(chances)}")
    return ", ".join(parts) + (", independently" if named[1:] else "")


def _at_outcomes(name: str, values: Sequence[Any]) -> list[Any]:
    """The table of a random function speaks of it by name."""
    return [_value(name, each).replace("`", "") if isinstance(each, Mapping) else each for each in values]


def _is_random(value: Any) -> bool:
    return isinstance(value, Mapping) and "weights" in value


def _tuple(items: Sequence[Any]) -> str:
    return _entries(items[0] if len(items) == 1 else list(items))


def _value(name: str, value: Any) -> str:
    match value:
        case {"law": law}:
            return f"`{name} ~ {law}`"
        case {"index": index, "along": along}:
            return f"`{name} = {along}` for all large whole `{index}`"
        case {"arguments": arguments, "values": values, "otherwise": otherwise}:
            general = f"`{name}({', '.join(arguments)}) = {_entries(otherwise)}`"
            special = ", ".join(f"`{name}({place}) = {_entries(there)}`" for place, there in values.items())
            if rule := value.get("recurrence"):
                start = f"{arguments[0]} >= {rule['from']}"
                step = f"`{name}({arguments[0]}) = {_entries(rule['step'])}` for whole `{start}`"
                special = f"{special}, {step}," if special else f"{step},"
            return f"{special} and otherwise {general}" if special else general
    return f"`{name} = {_entries(value)}`"


def _entries(value: Any) -> str:
    """A number as it is; a vector, a set or the rows of a matrix in brackets."""
    if isinstance(value, Mapping):
        return _value("", value).replace("`", "")
    return f"({', '.join(map(_entries, value))})" if isinstance(value, list) else str(value)


def claim_in_words(claim: Claim) -> str:
    """A whole claim on one line."""
    keys = claim.to_json()
    conditions = [f"`{formula}`" for formula in keys.get("assume", ())]
    kinds = {"int": "integer", "random": "random"} | ({"vector": "vector"} if "types" in keys else {})
    conditions[:0] = (f"{word} `{', '.join(keys[kind])}`" for kind, word in kinds.items() if kind in keys)
    conditions += [f"finite `{claim.text(moment)}`" for moment in taken_as_finite(claim)]
    conditions[:0] = (f"`{name}: {kind}`" for name, kind in keys.get("types", {}).items())
    growth = f" as `{claim.limit}` grows" if claim.limit else ""
    if fixed := _fixed_names(claim.limit, claim.names):
        growth += f" with `{', '.join(fixed)}` fixed"
    return f"`{keys['show']}`{growth}" + (f" for {', '.join(conditions)}" if conditions else "")


def _fixed_names(limit: str | None, names: Iterable[Term]) -> list[str]:
    return [name.value for name in names if limit and name.value != limit and name.sort is not Sort.FUNCTION]


def taken_as_finite(claim: Claim) -> list[Term]:
    """The expectations that could be infinite, were it not for the rule that those mentioned are not."""
    moments = (
        term for term in subterms(*claim.assume, claim.show) if term.op in (Op.EXPECTATION, Op.VARIANCE)
    )
    return [moment for moment in moments if not _is_bounded(moment.args[0], claim)]


def _is_bounded(body: Term, claim: Claim) -> bool:
    sure = [normal(part) for formula in claim.assume for part in stated_parts(formula) if part.random]
    if body.sort not in NUMBERS:
        return False
    within = Bounds(part for formula in sure for part in conjuncts(formula)).range(normal(body))
    return bool(within.low.is_finite() and within.high.is_finite())


def counterexample(judgement: Judgement) -> str:
    """Such as "false at `n = 1`"."""
    return f"{judgement.reason} at {point(judgement.witness)}" if judgement.witness else str(judgement.reason)


def side_values(judgement: Judgement) -> list[str]:
    """Plain numbers and names are left out: the witness shows those."""
    sides = [
        (side, value) for side, value in judgement.sides if side not in (value, *(judgement.witness or ()))
    ]
    return [f"`{side}` is {_shown_value(value)}" for side, value in sides]


def _shown_value(value: str) -> str:
    return value if value[:1].isalpha() and "(" not in value else f"`{value}`"


def repair_label(checked: CheckedStep) -> str:
    return "Holds after this change" if checked.step.draft else "Proved repair"


def repair_in_words(repair: Repair) -> str:
    return f"{repair.description}, which gives {claim_in_words(repair.claim)}"


def standing_in_words(checked: CheckedResult) -> str:
    is_weak = checked.statement_verdict in WEAKER
    caveat = f"only {checked.statement_verdict}"
    if checked.repaired_statement_stands:
        return "false as stated; stands as repaired" + (f" ({caveat})" if is_weak else "")
    if checked.standing == "false as stated":
        if checked.statement_verdict == "assumed":
            return "false as stated; its repair is only assumed"
        if checked.statement_verdict != "gap" and any(c.failed and not c.repairs for c in checked.support):
            return "false as stated; as repaired, it has a gap"
        return "false as stated; no repair stands"
    if checked.standing.startswith("stands") and any(step.step.draft for step in checked.support):
        return f"{checked.standing} (as drafted; compare the drafts with the paper)"
    if is_weak and checked.standing.startswith("stands"):
        return f"{checked.standing} (statement {caveat})"
    return checked.standing


def verdict_qualifier(checked: CheckedStep) -> str:
    """What follows the verdict's word: the method, and how the verdict compares with `expect`."""
    step, outcome = checked.step, checked.outcome
    parts = [outcome.method] if outcome.method and checked.verdict == outcome.verdict != "unknown" else []
    if outcome.theorems:
        parts.insert(0, f"proved from {trusted(outcome.theorems)}")
    if checked.needs_conditions:
        parts.append("a draft that needs side conditions")
    if outcome.stopped_by_clock:
        parts.append("stopped by the clock")
    if step.expect and checked.status:
        parts.append(f"EXPECTED {step.expect}" + (f" as {step.reason}" if step.reason else ""))
    return "; ".join(parts)


def account(checked: CheckedStep, argument: Sequence[str] = ()) -> Iterator[Item]:
    """Everything that the run found out about a step, except repairs and evidence."""
    outcome, judgement = checked.outcome, checked.outcome.judgement
    if checked.weakened_by:
        names = ", ".join(f"`{name}`" for name in checked.weakened_by)
        state = "does not hold as it stands" if checked.verdict == "gap" else f"is {checked.verdict}"
        yield Item("Weakened", f"By itself this is {outcome.verdict}, but it rests on what {state}: {names}.")
    if checked.needs_conditions:
        yield Item("Draft", "Copy the side conditions from the paper's text. Until then this is no finding.")
    if outcome.error:
        yield Item("Could not be checked", sentence(outcome.error))
    if outcome.details:
        label = "Reason" if outcome.verdict in ("assumed", "gap") else "Result"
        single = len(outcome.details) == 1
        yield Item(label, sentence(outcome.details[0])) if single else Item(label, "", outcome.details)
    if outcome.instance:
        yield Item("Instance", point(outcome.instance))
    if judgement and outcome.verdict == "refuted":
        yield Item("Counterexample", sentence(counterexample(judgement)), side_values(judgement))
        if outcome.claim and (hint := hint_of_all(outcome.claim)):
            yield Item("Hint", hint)
    if outcome.verdict == "vacuous":
        yield Item("Vacuous", "The assumptions contradict each other, so the claim says nothing.")
    yield from _argument(outcome, argument)
    if outcome.chain:
        yield _chain(outcome.chain)
    yield from _advice(outcome)


def argument_item(lines: Sequence[str]) -> Item:
    return Item("Argument", "", lines) if lines[1:] else Item("Argument", lines[0])


def _argument(outcome: Outcome, argument: Sequence[str]) -> Iterator[Item]:
    decision, judgement = outcome.decision, outcome.judgement
    if decision is None:
        return
    if (lines := argument or decision.argument) and outcome.verdict != "unknown":
        yield argument_item(lines)
    if judgement is None:
        if decision.left:
            yield Item("Left to show", _formula(decision.left))
        if decision.slack:
            yield Item("Smallest slack seen", decision.slack)
        if decision.tried:
            yield Item("Tried", sentence(", ".join(decision.tried)))
        return
    if outcome.theorems:
        yield Item(ON_TRUST, "", [*map(theorem_in_words, outcome.theorems)])
    if outcome.lemmas_used:
        yield Item("Lemmas used", ", ".join(f"`{name}`" for name in outcome.lemmas_used))
    if judgement.facts:
        cited = [f"{_cited(name)}: {_formula(fact)}" for name, fact in judgement.facts]
        yield Item("Textbook facts used", "", cited)
    if judgement.verdict == "proved" and outcome.claim and outcome.claim.assume:
        is_whole = len(judgement.assumptions_used) == len(outcome.claim.assume)
        if not is_whole:
            used = (outcome.claim.text(outcome.claim.assume[place]) for place in judgement.assumptions_used)
            yield Item("Assumptions used", ", ".join(f"`{formula}`" for formula in used) or "none")
        if judgement.example is None:
            yield Item(
                "Caution",
                "No point that satisfies the assumptions was found; they may contradict each other.",
            )
        elif judgement.example:
            which = "The assumptions" if is_whole else "Those assumptions"
            yield Item(f"{which} hold at", point(judgement.example))


def trusted(theorems: Iterable[Theorem]) -> str:
    return f"{listing([theorem.label for theorem in theorems])}, taken on trust"


def theorem_in_words(theorem: Theorem) -> str:
    cited = f", after {theorem.source}" if theorem.source else ""
    return f"{theorem.label}{cited}: {claim_in_words(theorem.claim)}"


def _cited(fact: str) -> str:
    return f"{fact} ({source(fact)})" if source(fact) else fact


def _formula(text: str) -> str:
    return text if "`" in text else f"`{text}`"


def link_in_words(link: Claim, judgement: Judgement | None) -> str:
    state = judgement.verdict if judgement else "unknown"
    words = counterexample(judgement) if judgement and state == "refuted" else state
    return f"`{link.text(link.show)}` is {words}"


def _part(outcome: Outcome) -> str:
    assert outcome.claim
    return link_in_words(outcome.claim, outcome.judgement)


def _chain(chain: Chain) -> Item:
    lines = [f"link {place}: {_part(link)}" for place, link in enumerate(chain.links, 1)]
    return Item("Link by link", "", lines + ([f"the two ends: {_part(chain.ends)}"] if chain.ends else []))


def _advice(outcome: Outcome) -> Iterator[Item]:
    if outcome.unneeded is not None:
        dropped = ", ".join(f"`{formula}`" for formula in outcome.unneeded)
        yield Item("Assumptions not needed", dropped or "none found")
    if outcome.tight is not None:
        yield Item(
            "Tight at",
            "; ".join(point(where) or "every point" for where in outcome.tight) or "no point found",
        )


def finding_in_words(checked: CheckedStep) -> str:
    """One or two courteous sentences on what is wrong with a step, without its repair."""
    step, outcome = checked.step, checked.outcome
    if not checked.failed:
        return sentence(f"The proof omits a step: {step.fills}")
    if checked.weakened_by:
        return f"It rests on {', '.join(f'`{name}`' for name in checked.weakened_by)}, which does not hold."
    if outcome.claim is None or outcome.judgement is None:
        first = sentence(outcome.details[0])
        return f"{first} Instance: {point(outcome.instance)}." if outcome.instance else first
    if outcome.verdict == "vacuous":
        return f"The assumptions of {claim_in_words(outcome.claim)} contradict each other."
    values = " and ".join(side_values(outcome.judgement))
    words = f"{claim_in_words(outcome.claim)} is {counterexample(outcome.judgement)}"
    words = f"{words}, where {values}." if values else f"{words}."
    if outcome.chain:
        failing = [
            str(place) for place, link in enumerate(outcome.chain.links, 1) if link.verdict == "refuted"
        ]
        ends = outcome.chain.ends.verdict if outcome.chain.ends else None
        if failing:
            words += f" Failing link: {', '.join(failing)}."
        if ends == "proved":
            words += " The two ends still compare as claimed."
        if ends == "refuted":
            words += " The two ends do not compare as claimed."
    return words
