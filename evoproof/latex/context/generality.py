"""The names for whose every value a statement is meant. In doubt, a name stands for one value."""

from __future__ import annotations

import re
from collections.abc import Sequence

from evoproof.latex.context.cues import Cue
from evoproof.latex.context.facts import Fact, introduced_by
from evoproof.latex.context.passages import Passage, range_ends
from evoproof.latex.context.phrases import is_only_a_type
from evoproof.latex.context.sentences import Mention, Role
from evoproof.latex.context.subjects import defined_by, first_relation, subjects
from evoproof.latex.expressions.model import EQUALS, INDEX_LETTERS, Expr, Head, parts_of

_EXISTS = r"\bthere (?:exists?|is|are)\b|\bfor some\b"

_CONSTANT_EXISTS = r"\b(?:exists?|some) (?:an? |some )?(?:\w+ )?(?:constant|scalar|number)"
_EACH = r"\b(?:each|every|all(?: the)?) (?:[\w-]+ ){0,2}$"
_AT_EACH_STEP = r"\b(?:each|every|in|at) (?:round|time|(?:time[- ]?)?step|iteration|episode)\s*$"
_POINT = re.compile(r"(?:\\(?:mathbf|boldsymbol|vec)\{)?[uvwxyz]\}?'?")


def _indices(expr: Expr) -> set[Expr]:
    names = [part for part in parts_of(expr) if part.head is Head.NAME]
    used = {free for name in names for index in name.indices for free in index.free}
    return {name for name in used & expr.free if name.text.rstrip("'") in INDEX_LETTERS}


def _unknowns(expr: Expr) -> frozenset[Expr]:
    """The names on one side only of an equation."""
    if expr.head is not Head.RELATION or expr.text not in EQUALS:
        return frozenset()
    left, right = expr.args
    arguments = {arg for part in parts_of(expr) if part.head is Head.NAME for arg in part.args}
    return (left.free ^ right.free) - arguments


def is_any_step(mention: Mention) -> bool:
    """As t is in "In round t the learner plays x", where a protocol is told."""
    is_index = mention.expr is not None and mention.expr.text in INDEX_LETTERS
    return is_index and re.search(_AT_EACH_STEP, mention.lead) is not None


def quantified(fact: Fact) -> set[Expr]:
    """The names of each "for all" that governs it, unless something is then said to exist for them."""
    sentence = fact.sentence
    marks = [place for place, mention in enumerate(sentence.mentions) if re.search(_EXISTS, mention.lead)]
    if sentence.is_hedged or (sentence.says(_EXISTS) and not marks):
        return set()
    is_of_each = not marks and re.search(_EACH, fact.mention.lead) and fact.expr.head is Head.PROPERTY
    names = _indices(fact.expr.args[0]) if is_of_each else set()
    for governor in fact.mention.governors:
        is_inner = not marks or (
            governor.sentence is sentence and sentence.mentions.index(governor) > marks[-1]
        )
        is_described = not governor.is_statement and re.match(
            r"\s*(?:in|of|on|that|which|from)\b", governor.trail
        )
        words = re.sub(r".*\b(?:for|all|any|every|each)\b", "", governor.lead)
        is_plain = not re.sub(
            r"\b(?:and|real|integers?|numbers?|vectors?|points?|times?|rounds?|steps?|iterations?)\b|\W",
            "",
            words,
        )
        if governor.role is Role.QUANTIFIER and is_inner and is_plain and not is_described:
            own = {name for name in subjects(governor.expr) if name.is_plain}
            # A bare "for" may also mean "for some": x = qm + r for r < q.
            names |= own - _unknowns(fact.expr) if governor.cue is Cue.FOR else own
    return names


def parameters(fact: Fact) -> set[Expr]:
    """Those of a definition: k in `x_{k+1} = x_k - g_k`, and x in `f(x) = x^2`."""
    name = fact.defined
    if name is None or fact.sentence.says(_EXISTS):
        return set()
    siblings = [
        defined_by(other.expr) for other in fact.sentence.mentions if other.expr and other.is_statement
    ]
    rivals = [other for other in siblings if other and other.text == name.text and other != name]
    if any(other.free >= name.free for other in rivals):
        # Rules for both r_k and r_{k+1} are about one k.
        return set()
    equation = first_relation(fact.expr)
    value = equation.args[0 if equation.text == "=:" else 1]
    if value.is_plain:
        return set()
    own = {arg for arg in name.args if arg.is_plain} | _indices(name)
    return own & value.free


def placeholders(fact: Fact) -> set[Expr]:
    """The bare letters at which a supposition takes a function: x in `|f(x)| <= B`."""
    if fact.sentence.is_hedged or (fact.sentence.says(_EXISTS) and not fact.sentence.says(_CONSTANT_EXISTS)):
        return set()
    if fact.sentence.says(r"\b(?:on|over|near|within|neighbou?rhood|at|locally)\b"):
        return set()
    calls = [part for part in parts_of(fact.expr) if part.head is Head.NAME and part.letter]
    spoken_of = {mention.expr for mention in fact.sentence.mentions}
    names = {arg for call in calls for arg in call.arguments if arg.is_plain and _POINT.fullmatch(arg.text)}
    pairs = [call.arguments[:2] for call in calls if [arg.text for arg in call.arguments[:2]] == ["s", "a"]]
    return (names.union(*pairs) & fact.expr.free) - spoken_of


def _of_each_step(fact: Fact, home: Passage) -> set[Expr]:
    """t in a theorem's "Let eta_t <= 1", if the theorem neither names t nor concludes something of it."""
    if not home.is_result or fact.role is not Role.SUPPOSITION:
        return set()
    named = {name for mention in home.mentions for name in subjects(mention.expr)}
    claimed = [other.expr.free for other in home.facts if other.role is Role.ASSERTION]
    return running_indices(fact, [], named.union(*claimed))


def fixed_names(passages: Sequence[Passage]) -> set[Expr]:
    """The names that the text gives a particular value, or supposes something of."""
    fixed: set[Expr] = set()
    for passage in passages:
        for fact in passage.facts:
            if fact.role in (Role.SUPPOSITION, Role.CONDITION, Role.DEFINITION):
                fixed |= fact.expr.free - parameters(fact) - quantified(fact) - _of_each_step(fact, passage)
        for mention in passage.mentions:
            if mention.role in (Role.SUPPOSITION, Role.CONDITION) and not mention.is_statement:
                fixed.update(subjects(mention.expr))
    return fixed


def running_indices(fact: Fact, passages: Sequence[Passage], fixed: set[Expr]) -> set[Expr]:
    """The indices that nothing fixes, so that what is shown of them is shown of all."""
    is_inductive = any(re.search(r"\binducti", passage.words) for passage in passages)
    if is_inductive or fact.sentence.is_hedged or fact.sentence.says(_EXISTS):
        return set()
    is_deduced = fact.mention.is_displayed or fact.mention.cue is Cue.THEN or fact.expr.head is Head.PROPERTY
    if fact.role is Role.ASSERTION and not is_deduced:
        return set()
    named = {m.expr for m in fact.sentence.mentions if m.role is not Role.QUANTIFIER}
    ends = range_ends([fact.expr]).union(*(passage.range_ends for passage in passages))
    return {name for name in _indices(fact.expr) - fixed - named - ends if not name.text.isupper()}


def arbitrary_names(lemma: Passage) -> set[Expr]:
    """The names that a lemma brings in, and of which it says nothing in words but their type."""
    names = {name for mention in lemma.mentions for name in introduced_by(mention) if name.is_plain}
    names.update(name for fact in lemma.facts for name in quantified(fact))
    harmless = [description for description in lemma.described if is_only_a_type(description)]
    for description in lemma.described:
        if description not in harmless:
            names.difference_update(description.names, description.parameters)
    for mention in lemma.mentions:
        is_typed = any(set(subjects(mention.expr)) <= set(description.names) for description in harmless)
        if mention.expr and not mention.is_statement and mention.role is not Role.QUANTIFIER and not is_typed:
            names -= mention.expr.free
    return set() if re.search(_EXISTS, lemma.words) else names
