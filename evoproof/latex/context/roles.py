"""The part that each formula plays in its sentence."""

from __future__ import annotations

import re

from evoproof.latex.context.cues import (
    ASSUMED,
    CONDITIONS,
    NAMINGS,
    RANGES,
    SUPPOSITIONS,
    Cue,
    last_cue,
    words_round_cue,
)
from evoproof.latex.context.governing import ENDS_CONDITIONS, carried, govern
from evoproof.latex.context.hedges import DENIAL, mark_doubts
from evoproof.latex.context.sentences import GOVERNING, Mention, Role, Sentence
from evoproof.latex.context.subjects import defined_by, gives_a_numeral, subjects
from evoproof.latex.document.model import Kind
from evoproof.latex.expressions.model import INDEX_LETTERS, ORDERS, Expr, conjuncts, parts_of

_ROLES = {Cue.GOAL: Role.GOAL, Cue.IF: Role.CONDITION}
_ROLES |= dict.fromkeys(RANGES, Role.QUANTIFIER) | dict.fromkeys(SUPPOSITIONS, Role.SUPPOSITION)
_OPENING_A_LIST = {Cue.GOAL: Cue.GOAL} | dict.fromkeys((Cue.SUPPOSE, Cue.LET, Cue.IF), Cue.SUPPOSE)
_LISTING_ASSUMPTIONS = (
    r"\b(?:make|impose|use|need|require|adopt|rel(?:y|ies) on|under) the following (?:\w+ ){0,2}assumptions\b"
)
_TO_DENOTE = r"\s*to (?:denote|represent)\b"
_AND = r"\W*and\W*$"
_DEFINING = r"\b(?:where|with|given by|take|taking)\b(?:\W+\w+){0,3}\W*$|^\W*(?:and)?\W*$"
_INTRODUCING = r"\b(?:let|fix|choose|pick|set|define|take|where|with)\W*$"
_SUBSTITUTING = r"\b(?:setting|taking|choosing|letting|putting|substituting|plugging)\b"
_REWORDING = r"\b(?:equivalent\w*|that is|i\.e\.|in other words|amounts to|same as|rearrang\w+|reduces to)"
_JUSTIFYING = r"^\W*(?:indeed|to (?:see|prove|show|verify) (?:this|it|why)|this is because|proof)\b"


def _assign(sentence: Sentence, mode: Cue) -> None:
    """`outer` is the mode to return to after an inner condition: "suppose that for all x, ..."."""
    outer, has_formula = mode, False
    for mention in sentence.mentions:
        cue = _cue_after(mention) or last_cue(mention.lead, mode)
        if cue is not Cue.NONE:
            is_open = mode in (Cue.GOAL, *SUPPOSITIONS) and mode is not Cue.WHERE
            if is_open and cue in CONDITIONS:
                outer = Cue.NONE if mode is Cue.LET and has_formula else mode
            mode = outer if cue is Cue.THEN and outer in (Cue.GOAL, Cue.SUPPOSE) else cue
            if mode in (Cue.SUPPOSE, Cue.WHERE) and _narrows_a_range(mention):
                mode = Cue.IF
            if mode in CONDITIONS and mention.is_displayed and _follows_a_wordy_condition(mention):
                mode = outer
            has_formula = False
        elif mode in CONDITIONS | SUPPOSITIONS and _ends_introduction(mention, mode, has_formula):
            mode = outer
        if cue is Cue.NONE and mode not in CONDITIONS and _is_a_bare_range(mention):
            mention.cue, mention.role = Cue.FOR, Role.QUANTIFIER
            continue
        has_formula |= mention.is_statement or (mode in RANGES and not mention.is_parameter)
        mention.cue, mention.role = mode, _ROLES.get(mode, Role.ASSERTION)
        if mention.is_statement:
            _refine(mention)


def _cue_after(mention: Mention) -> Cue | None:
    """As in "we use R = max r to denote the largest", and "f is assumed to be convex"."""
    if re.search(r"\b(?:use|write)\s*$", mention.lead) and re.match(_TO_DENOTE, mention.trail):
        return Cue.DEFINE
    is_assumed = re.match(rf"\s*{ASSUMED}\b", mention.trail) and last_cue(mention.lead) not in CONDITIONS
    return Cue.SUPPOSE if is_assumed else None


def _opened_list(sentence: Sentence) -> Cue:
    """The part that it gives to the items after it."""
    if sentence.says(_LISTING_ASSUMPTIONS) and not sentence.says(rf"{DENIAL}|\b(?:one|some|any) of\b|either"):
        return Cue.SUPPOSE
    return _OPENING_A_LIST.get(last_cue(sentence.words), Cue.NONE)


def _is_a_bare_range(mention: Mention) -> bool:
    """As `t >= 1` is after a comma in a display about `x_t`."""
    before, clause, names = mention.before, mention.clause, subjects(mention.expr)
    if before is None or before.expr is None or mention.expr is None or before.item is not mention.item:
        return False
    indices = {name for part in parts_of(before.expr) for index in part.indices for name in index.free}
    are_limits = all(part.text in (*ORDERS, r"\in") for part in conjuncts(mention.expr))
    is_aside = mention.is_displayed and clause.joint in (",", r"\quad") and clause.words is None
    are_indices = bool(names) and all(name in indices and name.text in INDEX_LETTERS for name in names)
    return is_aside and are_limits and are_indices and before.is_statement


def _follows_a_wordy_condition(mention: Mention) -> bool:
    """As the display does in "If the graph is planar, ..."."""
    is_first = mention.before is None or mention.before.item is not mention.item
    return is_first and mention.clause.words is None and words_round_cue(mention.lead)[1] > 2


def _narrows_a_range(mention: Mention) -> bool:
    """As the second formula does in "for all x such that x > 0"."""
    before, expr = mention.before, mention.expr
    if before is None or before.role not in GOVERNING or re.search("suppos|assum", mention.lead):
        return False
    if not mention.is_statement and re.search(r"\b(?:with|where)\b", mention.lead):
        return False
    if "where" not in mention.lead or expr is None:
        return True
    return not expr.free.isdisjoint(subjects(before.expr)) and defined_by(expr) is None


def _ends_introduction(mention: Mention, mode: Cue, has_formula: bool) -> bool:
    """Whether this is what the formulas before it lead up to: "For x > 0, x^2 > 0"."""
    before = mention.before
    if before is None or mention.expr is None:
        return False
    if not has_formula:
        is_new_display = mention.is_displayed and before.item is not mention.item
        is_parted = mode in CONDITIONS or (mode in (Cue.WHERE, Cue.EXISTS) and not mention.lead.strip(" ,:"))
        return is_new_display and is_parted
    if re.search(ENDS_CONDITIONS, mention.lead) or (
        mention.lead.strip().endswith(":") and mode is not Cue.DEFINE
    ):
        return True
    if mention.is_displayed:
        return _is_a_new_display(mention, before, mode)
    if mode not in CONDITIONS or re.match(_AND, mention.lead) or last_cue(mention.trail) is Cue.THEN:
        return False
    return _is_long(mention) or (mention is mention.sentence.mentions[-1] and before.is_leading)


def _is_a_new_display(mention: Mention, before: Mention, mode: Cue) -> bool:
    is_apart = before.item is not mention.item or mention.clause.joint == "\\\\"
    if mode in CONDITIONS and is_apart and not before.is_leading:
        return not mention.trail.strip(" ,").startswith("then")
    if re.match(_AND, mention.lead):
        return False
    if mode in NAMINGS and before.is_displayed:
        return is_apart and not (mention.expr and defined_by(mention.expr))
    return before.item is not mention.item or (mode in CONDITIONS and _is_long(mention))


def _is_long(mention: Mention) -> bool:
    """Whether it is more than a bound on a name."""
    return mention.is_statement and not any(name.is_plain for name in subjects(mention.expr))


def _is_a_root(equation: Expr) -> bool:
    """`h(x) = 0` says something of x, and does not define h."""
    name = defined_by(equation)
    return name is not None and bool(name.calls and name.free) and gives_a_numeral(equation)


def _refine(mention: Mention) -> None:
    """The formula's own form decides where the words are weak."""
    expr, cue = mention.expr, mention.cue
    assert expr is not None
    is_equation = defined_by(expr) is not None
    if cue is Cue.FOR and (is_equation or not subjects(expr)):
        mention.role = Role.CONDITION
    if cue in NAMINGS and gives_a_numeral(expr) and re.search(_SUBSTITUTING, mention.lead):
        mention.role = Role.CONDITION
        return
    if conjuncts(expr)[0].text in (":=", "=:") and is_equation and mention.role is not Role.CONDITION:
        mention.role = Role.DEFINITION
    elif mention.is_displayed and cue is Cue.WHERE and not re.search(_DEFINING, mention.lead):
        mention.role, mention.cue = Role.ASSERTION, Cue.NONE
    elif cue in NAMINGS and is_equation and not (cue is Cue.WHERE and _is_a_root(expr)):
        mention.role = Role.DEFINITION
    elif mention.is_displayed:
        is_unnamed = cue in (Cue.LET, Cue.WHERE) and not re.search(_INTRODUCING, mention.lead)
        is_derivation = mention.role is Role.GOAL and len(conjuncts(expr)) > 2
        if is_unnamed or is_derivation or (mention.role is Role.QUANTIFIER and _is_long(mention)):
            mention.role = Role.ASSERTION


def _open_case(sentence: Sentence) -> None:
    """A sentence that only names a case supposes it: "Consider the case x > 0"."""
    stated = [mention for mention in sentence.mentions if mention.is_statement]
    is_heading = sentence.scope.kind is Kind.CASE and sentence.first == sentence.scope.first
    is_named = sentence.says(r"\bcase\b") and not sentence.says(r"\b(?:then|is|follows|holds|was)\b")
    are_conditions = all(m.role is Role.CONDITION or (is_heading and m.cue is Cue.NONE) for m in stated)
    if (is_heading or is_named) and are_conditions:
        for mention in stated:
            mention.role, mention.cue = Role.SUPPOSITION, Cue.CASE


def _turn_into_goals(sentence: Sentence) -> None:
    for mention in sentence.mentions:
        if mention.role is Role.ASSERTION:
            mention.role = Role.GOAL


def assign_roles(sentences: list[Sentence], default: Cue) -> None:
    """`default` holds where there is no cue: an assumption supposes all that it says."""
    still_open: list[Mention] = []
    in_list = Cue.NONE
    previous: Sentence | None = None
    for sentence in sentences:
        is_listed = sentence.scope is not sentences[0].scope
        mode = in_list if is_listed and in_list is not Cue.NONE else default
        if (
            previous
            and sentence.says(_REWORDING)
            and any(m.role is Role.GOAL for m in previous.mentions[-2:])
        ):
            mode = Cue.GOAL
        _assign(sentence, mode)
        if not is_listed:
            in_list = _opened_list(sentence)
        mark_doubts(sentence, previous)
        _open_case(sentence)
        still_open = govern(sentence, carried(previous, sentence, still_open) if previous else [])
        if previous and sentence.says(_JUSTIFYING):
            _turn_into_goals(previous)
        previous = sentence
