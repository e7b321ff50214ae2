"""Which conditions govern each formula of a sentence."""

from __future__ import annotations

import re

from evoproof.latex.context.cues import RANGES, Cue, last_cue
from evoproof.latex.context.reasons import is_reason
from evoproof.latex.context.sentences import GOVERNING, Mention, Role, Sentence
from evoproof.latex.context.subjects import defined_by, subjects

ENDS_CONDITIONS = r"\b(?:otherwise|in general|else)\b"
GOES_ON = r"^\W*(?:then|in (?:this|that) case)\b"
_CONCLUDES = r"^\W*(?:hence|thus|therefore|so|consequently|it follows|this implies)\b"
_NEW_PART = r"\b(?:and|but|while|whereas|then|so|hence|thus|therefore|that)\b|;"
_CONTRAST = r"\b(?:while|whereas|but)\b|;"


def _has_own_conclusion(condition: Mention) -> bool:
    later = condition.sentence.mentions[len(condition.up_to_here) :]
    following = next((mention for mention in later if mention.role not in GOVERNING), None)
    return following is not None and re.match(r"\W*(?:then|we)\b", following.lead) is not None


def _survivors(before: list[Mention], condition: Mention, *, has_concluded: bool) -> list[Mention]:
    """The conditions that still hold beside a new one. After a conclusion, only other ranges do."""
    own, kept = set(subjects(condition.expr)), []
    is_contrast = re.search(_CONTRAST, condition.lead) is not None
    for old in before:
        is_other = own.isdisjoint(subjects(old.expr))
        is_joint = old.sentence is condition.sentence and not is_contrast
        if (is_other and old.role is Role.QUANTIFIER) if has_concluded else (is_other or is_joint):
            kept.append(old)
    return kept


def _governed(waiting: list[Mention], condition: Mention) -> list[Mention]:
    """In "A <= B, since 1 + x <= 2x for x >= 1" the range is the reason's alone, if A and B have no x."""
    reason, names = waiting[-1], condition.expr.free if condition.expr else frozenset()
    if not (is_reason(reason) and reason.expr and condition.cue in RANGES and names <= reason.expr.free):
        return waiting
    return [one for one in waiting if one is reason or not (one.expr and names.isdisjoint(one.expr.free))]


def govern(sentence: Sentence, inherited: list[Mention]) -> list[Mention]:
    """Give each formula its conditions. Returns those that are still open at the end."""
    before = list(inherited)
    waiting: list[Mention] = []  # conclusions that a condition after them would govern
    is_trailing = has_concluded = False
    for mention in sentence.mentions:
        if re.search(ENDS_CONDITIONS, mention.lead):
            before = []
        if mention.role not in GOVERNING:
            mention.governors = list(before)
            if mention.is_statement:
                waiting = [mention] if is_trailing else [*waiting, mention]
                is_trailing, has_concluded = False, True
        elif not mention.is_parameter:
            leads_on = _has_own_conclusion(mention)
            begins_trailing = bool(waiting) and not leads_on and not re.search(_NEW_PART, mention.lead)
            goes_on_trailing = is_trailing and not (leads_on and last_cue(mention.lead) is not Cue.NONE)
            is_trailing = begins_trailing or goes_on_trailing
            if is_trailing:
                for conclusion in _governed(waiting, mention):
                    conclusion.governors.append(mention)
            else:
                before = [*_survivors(before, mention, has_concluded=has_concluded), mention]
                waiting, has_concluded = [], False
    return before


def carried(previous: Sentence, sentence: Sentence, still_open: list[Mention]) -> list[Mention]:
    """The conditions of one sentence that reach into the next."""
    if previous.scope is not sentence.scope:
        return []
    if sentence.says(GOES_ON):
        return still_open
    if sentence.says(_CONCLUDES) and any(mention.is_displayed for mention in previous.mentions):
        return [mention for mention in still_open if not (mention.expr and defined_by(mention.expr))]
    is_running_on = previous.paragraph == sentence.paragraph
    defined = {defined_by(mention.expr) for mention in sentence.mentions if mention.expr}
    closed = [one for one in previous.mentions if one.role in GOVERNING and one not in still_open]
    contrasted = {name for one in closed for name in subjects(one.expr)}
    return [
        mention
        for mention in still_open
        # The last of several cases ends with its sentence.
        if contrasted.isdisjoint(subjects(mention.expr))
        # A `\forall` governs its own sentence alone.
        if mention.role is Role.QUANTIFIER and is_running_on and mention.clause.words is None
        if defined.isdisjoint(subjects(mention.expr))
    ]
