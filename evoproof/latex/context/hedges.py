"""Formulas that a sentence does not plainly assert: those that it denies, qualifies or only speaks of."""

from __future__ import annotations

import re
from itertools import pairwise

from evoproof.latex.context.cues import Cue, last_cue, words_round_cue
from evoproof.latex.context.governing import GOES_ON
from evoproof.latex.context.sentences import GOVERNING, Mention, Role, Sentence
from evoproof.latex.context.subjects import gives_a_numeral, subjects

DENIAL = (
    r"\b(?:not|cannot|never|no longer|unless|except|false|fails?|impossible|neither|nor"
    r"|trivial\w*|proved this)\b"
)
_QUALIFIED = (
    r"\b(?:in expectation|on average|up to (?:an? )?(?:\w+ )?(?:constant|factor|log|term|lower|order)|roughly"
    r"|approximately|heuristic|informal|intuitiv|asymptotically|eventually|in (?:probability"
    r"|distribution|law)"
    r"|typically|ideally|would|might)"
)
_VAGUE = r"\b(?:large|small|sufficiently|enough|almost all|infinitely|some|most|example|instance)\b"
_WORDY_CONDITION = r"\b(?:if|when|whenever|provided|unless|otherwise|on the event)\b"
_ASSERTING = (
    r"\b(?:since|because|that|have|get|obtain|so|thus|hence|therefore|then|as|gives|yields|implies"
    r"|in this case|follows (?:\w+ )?from)\W*$"
)
_NAMING = (
    r"\b(?:at|to|from|of|in|on|than|until|about|between|around|near|like|after|before|once|constraints?"
    r"|conditions?|equations?|events?|cases?|regime|region|range|term|requirement|statement)\W*$"
)
_SELECTING = (
    r"\b(?:probabilit\w+|chance|event|times?) (?:that|of|when)\W*$|\bconsider the (?:equation"
    r"|inequality|event)\W*$"
    r"|\b(?:(?:number|set|fraction|count|collection) of|those)\b[^,]*\b(?:with|such that"
    r"|where|for which|satisfying)\W*$"
)
# As in "evaluated at x = 0 and y = 1", even within an assumption.
_AT_A_PLACE = r"\b(?:at|around|near|about)(?: the (?:point|value))?[^\w◻]*(?:◻[^\w◻]*(?:and[^\w◻]*)?)*$"
_LISTING_CASES = r"\b(?:cases|possibilities|regimes|alternatives|according to whether|depending on)\b"
_COINING = (
    r"\b(?:we (?:say|call)|(?:is|are) (?:called|said)|meaning|to mean|defined? (?:an?|the) \w* ?relation)\b"
)
_OF_A_CASE = r"\s*(?:in|for) (?:the|this|that) [\w\s-]{0,25}case"
# Such words end the supposing that went before them.
_ASIDE = r"(?:\((?!\W*(?:i\.e|that is|and)\b)[^()]*\w[^()]*|[,;][^,;]*\bcase\W*)$"
_MOST_WORDS_BEFORE = 4


def _is_only_named(mention: Mention) -> bool:
    """Whether it is spoken of rather than asserted: "at n = 1", "the probability that x > 0"."""
    if mention.is_displayed or mention.expr is None or not mention.is_statement:
        return False
    if re.search(_SELECTING, "◻".join(other.lead for other in mention.up_to_here)):
        return True
    if re.search(_AT_A_PLACE, "◻".join(other.lead for other in mention.up_to_here)):
        return True
    is_value = gives_a_numeral(mention.expr)
    if is_value and re.search(r"\bwith\W*$", mention.lead):
        return True
    if mention.role is not Role.ASSERTION:
        aside = re.search(_ASIDE, mention.lead)
        is_aside = aside is not None and last_cue(aside[0]) is Cue.NONE
        return is_aside or re.match(_OF_A_CASE, mention.trail) is not None
    return not re.search(_ASSERTING, mention.lead) and (is_value or bool(re.search(_NAMING, mention.lead)))


def _is_astray(mention: Mention) -> bool:
    """Whether a condition after a formula is about something else: "..., which is tight for x = 1"."""
    is_last = all(other.role in GOVERNING for other in mention.sentence.mentions[len(mention.up_to_here) :])
    is_far = words_round_cue(mention.lead)[0] > _MOST_WORDS_BEFORE and not re.search(
        r"\bholds?\b", mention.lead
    )
    return mention.role in GOVERNING and is_last and is_far and not mention.is_leading


def _mark_alternatives(mention: Mention) -> None:
    before = mention.before
    if re.search(r"\b(?:or|either)\b", mention.lead) and (mention.is_statement or before is None):
        mention.is_doubtful = True
        for earlier in reversed(mention.up_to_here[:-1]):
            earlier.is_doubtful = True
            if not re.fullmatch(r"\W*(?:and)?\W*", earlier.lead):
                break
    is_repeated = mention.role in GOVERNING and re.search(
        r"\band (?:the \w+ )?(?:for|if|when)\W*$", mention.lead
    )
    if is_repeated and before and before.role in GOVERNING:
        is_same_subject = not set(subjects(mention.expr)).isdisjoint(subjects(before.expr))
        mention.is_doubtful |= is_same_subject
        before.is_doubtful |= is_same_subject


def _is_hedged(sentence: Sentence) -> bool:
    mentions = sentence.mentions
    conditions = [mention for mention in mentions if mention.role is Role.CONDITION]
    if len(re.findall(_WORDY_CONDITION, sentence.words)) > len(conditions) or sentence.says(_QUALIFIED):
        return True
    if not all(mention.is_statement or mention.is_parameter for mention in conditions):
        return True
    if any(m.role is Role.QUANTIFIER and re.search(_VAGUE, m.lead + m.trail[:25]) for m in mentions):
        return True
    # An arrow within one row may claim neither of its sides.
    rows = [(a, b) for a, b in pairwise(mentions) if a.item is b.item and a.clause.row == b.clause.row]
    return any(right.clause.joint in (r"\implies", r"\iff", r"\impliedby") for _, right in rows)


def mark_doubts(sentence: Sentence, previous: Sentence | None) -> None:
    is_denied = sentence.says(DENIAL) or sentence.says(_LISTING_CASES)
    is_qualified = sentence.says(_QUALIFIED)
    for mention in sentence.mentions:
        is_asserted = mention.role is Role.ASSERTION
        mention.is_doubtful |= is_denied and not (mention.is_displayed and is_asserted)
        mention.is_doubtful |= is_qualified and is_asserted and not mention.is_displayed
        mention.is_doubtful |= _is_only_named(mention) or _is_astray(mention)
        mention.is_doubtful |= mention.role is not Role.DEFINITION and sentence.says(_COINING)
        _mark_alternatives(mention)
    is_inherited = previous is not None and previous.is_hedged and sentence.says(GOES_ON)
    sentence.is_hedged = is_inherited or _is_hedged(sentence)
