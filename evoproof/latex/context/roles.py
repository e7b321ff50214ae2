"""The part that each formula plays in its sentence, and the conditions that govern it."""

from __future__ import annotations

import re
from itertools import pairwise

from evoproof.latex.context.sentences import Mention, Role, Sentence
from evoproof.latex.document.model import Kind
from evoproof.latex.expressions.model import EQUALS, FORMULAS, Expr, Head, conjuncts

_CUES = {
    "shown": r"(?:have|has|had|been|be|is|was|were|just|already) (?:shown|proved|proven|established)"
    r"|(?:easy|straightforward|hard|difficult|simple|possible) to (?:show|prove|verify|check)"
    r"|(?:can|may) (?:easily |readily )?(?:show|prove|verify|check)",
    "goal": r"show|showing|prove|proving|claim|need|needs|want|wish|suffices?|sufficient to|enough to|remains"
    r"|goal|aim|verify|check|requires?|required|solve|solving|establish|ensure|would like|conjecture|whether",
    "exists": r"there (?:exists?|is|are)|for some|we can (?:find|choose|pick)",
    "quantifier": r"for (?:all|any|every|each|arbitrary)|given any",
    "condition": r"if|iff|when|whenever|provided|as long as|so long as|in (?:the )?case|on the event|conditioned on"
    r"|case \(?(?:\d+|[ivx]+|[a-d])|unless",
    "suppose": r"suppose|supposing|assume|assuming|such that|s\.t\.|satisfying|subject to|without loss|w\.l\.o\.g"
    r"|wlog",
    "define": r"define[ds]?|defining|denote[ds]?|denoting|introduce|introducing|shorthand|abbreviate",
    "let": r"let|letting|fix|fixing|choose|choosing|pick|picking|set|setting|put|putting|select",
    "where": r"where|with|take|taking|consider|write|writing|given by|given|substituting|plugging",
    "for": r"for",
    "then": r"then|we (?:\w+ )?(?:have|get|obtain|find|see|conclude|deduce|arrive|know|use|used|bound|compute)"
    r"|one (?:has|gets|obtains)|it holds|hence|thus|therefore|so|consequently|follows|implies|imply|gives?|yields?"
    r"|leads?|shows|proves|note|notice|observe|recall|recalling|noting|since|because|using|becomes|means"
    r"|satisfies|is bounded|reduces|simplifies|results in|by",
}
_CUE = re.compile("|".join(rf"(?P<{name}>\b(?:{words})(?![\w-]))" for name, words in _CUES.items()))
_ROLES = {
    "goal": Role.GOAL,
    "quantifier": Role.QUANTIFIER,
    "for": Role.QUANTIFIER,
    "condition": Role.CONDITION,
    **dict.fromkeys(("exists", "suppose", "define", "let", "where"), Role.SUPPOSITION),
}
_NOUNS = re.compile(
    r"\b(?:a|an|the|any|every|this|that|of|finite|convex|closed|open|compact|same) (?:set|setting)\b"
)
_DENIAL = r"\b(?:not|cannot|never|no longer|unless|except|false|fails?|impossible|neither|nor|trivial\w*|proved this)\b"
_VAGUE = r"\b(?:large|small|sufficiently|enough|almost all|infinitely|some|most|example|instance)\b"
_NEW_PART = re.compile(r"\b(?:and|but|while|whereas|then|so|hence|thus|therefore|that)\b|;")
_DEFINING = r"\b(?:where|with|given by|take|taking)\b(?:\W+\w+){0,3}\W*$|^\W*(?:and)?\W*$"
_ASSERTING = r"\b(?:since|because|that|have|get|obtain|so|thus|hence|therefore|then|as|gives|yields|implies|follows (?:\w+ )?from)\W*$"
_NAMING = (
    r"\b(?:at|to|from|of|in|on|than|until|about|between|around|near|like|after|before|once|constraints?"
    r"|conditions?|equations?|events?|cases?|regime|region|range|term|requirement|statement)\W*$"
)
_STOPS = re.compile(r"\b(?:otherwise|in general|else)\b")
_REWORDING = r"\b(?:equivalent\w*|that is|i\.e\.|in other words|amounts to|same as|rearrang\w+|reduces to)"
GOVERNING = (Role.CONDITION, Role.QUANTIFIER)


def is_statement(mention: Mention) -> bool:
    return mention.expr is not None and mention.expr.head in FORMULAS


def defined_by(expr: Expr) -> Expr | None:
    """The name that an equation could define."""
    first = conjuncts(expr)[0]
    if first.head is Head.IMPLIES:
        first = first.args[1]
    if first.head is not Head.RELATION or first.text not in (*EQUALS, r"\gets", r"\equiv"):
        return None
    name, value = reversed(first.args) if first.text == "=:" else first.args
    return (
        name if name.head is Head.NAME and name.letter and name != value and name not in value.free else None
    )


def subjects(expr: Expr | None) -> list[Expr]:
    """The names that a clause is about: x in `x`, `x, y > 0` and `0 < x < c`."""
    if expr is None:
        return []
    if expr.head is Head.NAME:
        return [expr] if expr.letter else [name for part in expr.listed for name in subjects(part)]
    if expr.head is Head.UNKNOWN and set(expr.text) <= set(r"◻,()\{} "):
        return [name for arg in expr.args if arg.head not in FORMULAS for name in subjects(arg)]
    parts = [part for part in conjuncts(expr) if part.head is Head.RELATION]
    middles = [left.args[1] for left, right in pairwise(parts) if left.args[1] == right.args[0]]
    sides = middles or [part.args[1] if part.args[0].head is Head.NUMBER else part.args[0] for part in parts]
    return [name for side in sides if side.head in (Head.NAME, Head.UNKNOWN) for name in subjects(side)]


def _last_cue(words: str, mode: str) -> str:
    found = ""
    for cue in _CUE.finditer(_NOUNS.sub("", words)):
        name, current = cue.lastgroup or "", found or mode
        is_complement = cue[0] in ("by", "satisfies") and current not in ("", "for", "quantifier", "where")
        is_inner = current == "goal" and name in ("suppose", "where", "exists") and cue[0] != "suppose"
        # "For" and "with" have many uses; only just before a formula do they introduce it.
        words_after = len(_NOUNS.sub("", words)[cue.end() :].split())
        is_loose = name in ("for", "where") and words_after > 3 and cue[0] not in ("consider", "where")
        if not (is_complement or is_inner or is_loose):
            found = name
    return found


def _assign(sentence: Sentence, mode: str) -> None:
    outer, has_formula = mode, False
    for mention in sentence.mentions:
        cue = _last_cue(mention.lead, mode)
        if not cue and mode in (
            "for",
            "quantifier",
            "condition",
            "let",
            "where",
            "exists",
            "suppose",
            "define",
        ):
            if _ends_introduction(mention, mode, has_formula):
                mode = outer
        elif cue:
            if mode in ("goal", "suppose", "define", "let", "exists") and cue in (
                "for",
                "quantifier",
                "condition",
            ):
                outer = mode if mode != "let" or not has_formula else ""
            mode = outer if cue == "then" and outer in ("goal", "suppose") else cue
            if mode in ("suppose", "where") and _narrows_a_range(mention):
                mode = "condition"
            has_formula = False
        has_formula |= is_statement(mention) or (mode in ("for", "quantifier") and not mention.is_parameter)
        mention.cue, mention.role = mode, _ROLES.get(mode, Role.ASSERTION)
        _refine(mention)


def _narrows_a_range(mention: Mention) -> bool:
    """As the second formula does in "for all x such that x > 0"."""
    mentions = mention.sentence.mentions
    place = mentions.index(mention)
    if place == 0 or mentions[place - 1].role not in GOVERNING or re.search("suppos|assum", mention.lead):
        return False
    is_about = mention.expr is None or not mention.expr.free.isdisjoint(subjects(mentions[place - 1].expr))
    return "where" not in mention.lead or (is_about and not (mention.expr and defined_by(mention.expr)))


def _ends_introduction(mention: Mention, mode: str, has_formula: bool) -> bool:
    """Whether this is what the conditions before it lead up to: "For x > 0, x^2 > 0"."""
    mentions = mention.sentence.mentions
    place = mentions.index(mention)
    if place == 0 or mention.expr is None:
        return False
    before = mentions[place - 1]
    if mention.is_displayed and mode in ("where", "exists", "for", "quantifier") and not has_formula:
        return before.item is not mention.item and not mention.lead.strip(" ,:")
    if not has_formula:
        return False
    if _STOPS.search(mention.lead) or (mention.lead.strip().endswith(":") and mode != "define"):
        return True
    has_concluded = any(other.role is Role.ASSERTION and is_statement(other) for other in mentions[:place])
    if mention.is_displayed and not before.is_displayed and before.role in GOVERNING and has_concluded:
        return _last_cue(mention.trail, "") != "then" or not mention.trail.strip(" ,").startswith("then")
    if (
        re.match(r"\W*and\W*$", mention.lead)
        or _last_cue(mention.trail, "") == "then"
        and not mention.is_displayed
    ):
        return False
    if mode in ("let", "where", "define") and before.is_displayed:
        return not defined_by(mention.expr) and mention.clause.joint == "\\\\"
    if mention.is_displayed:
        return before.item is not mention.item or (
            mode in ("for", "quantifier", "condition") and _is_long(mention)
        )
    return mode in ("for", "quantifier", "condition") and (
        _is_long(mention) or mention is mentions[-1] and _opens(before)
    )


def _opens(mention: Mention) -> bool:
    """Whether only conditions stand before it and in it, so that a conclusion is still to come."""
    mentions = mention.sentence.mentions
    earlier = mentions[: mentions.index(mention) + 1]
    return all(other.role in GOVERNING or not is_statement(other) for other in earlier)


def _is_long(mention: Mention) -> bool:
    return is_statement(mention) and not any(name.is_plain for name in subjects(mention.expr))


def _refine(mention: Mention) -> None:
    """The formula's own form decides where the words are weak."""
    expr = mention.expr
    if expr is None or not is_statement(mention):
        return
    first = conjuncts(expr)[0]
    is_equation = defined_by(expr) is not None
    if mention.role is Role.QUANTIFIER and (is_equation or not subjects(expr)) and mention.cue == "for":
        mention.role = Role.CONDITION
    if first.text in (":=", "=:") and is_equation and mention.role is not Role.CONDITION:
        mention.role = Role.DEFINITION
    elif mention.is_displayed and mention.cue == "where" and not re.search(_DEFINING, mention.lead):
        mention.role, mention.cue = Role.ASSERTION, ""
    elif mention.cue in ("define", "let", "where") and is_equation:
        mention.role = Role.DEFINITION
    elif (
        mention.cue in ("define", "let", "where")
        and mention.is_displayed
        and mention.lead.strip(" ,") not in ("where", "with")
    ):
        is_adjacent = re.search(r"\b(?:let|fix|choose|pick|set|define|take)\W*$", mention.lead)
        if not is_adjacent and mention.cue != "define":
            mention.role = Role.ASSERTION
    if mention.is_displayed and mention.role is Role.GOAL and len(conjuncts(expr)) > 2:
        mention.role = Role.ASSERTION
    if mention.is_displayed and mention.role is Role.QUANTIFIER and _is_long(mention):
        mention.role = Role.ASSERTION


def _is_only_named(mention: Mention) -> bool:
    """Whether a formula in the text is spoken of rather than asserted: "at n = 1", "the constraint x > 0"."""
    if mention.is_displayed or mention.role is not Role.ASSERTION or not is_statement(mention):
        return False
    is_introduced = re.search(_ASSERTING, mention.lead) is not None
    name = defined_by(mention.expr) if mention.expr else None
    is_value = name is not None and mention.expr is not None and mention.expr.symbols == name.symbols
    return not is_introduced and (is_value or re.search(_NAMING, mention.lead) is not None)


def _mark_doubts(sentence: Sentence) -> None:
    mentions = sentence.mentions
    is_denied = sentence.says(_DENIAL)
    for place, mention in enumerate(mentions):
        mention.is_doubtful |= is_denied and not (mention.is_displayed and mention.role is Role.ASSERTION)
        mention.is_doubtful |= _is_only_named(mention)
        if re.search(r"\b(?:or|either)\b", mention.lead) and (is_statement(mention) or place == 0):
            mention.is_doubtful = True
            for earlier in reversed(mentions[:place]):
                earlier.is_doubtful = True
                if not re.fullmatch(r"\W*(?:and)?\W*", earlier.lead):
                    break
        is_repeated = (
            place and mention.role in GOVERNING and re.search(r"\band (?:for|if|when)\W*$", mention.lead)
        )
        if is_repeated and mentions[place - 1].role in GOVERNING and _opens(mentions[place - 1]):
            if set(subjects(mention.expr)) & set(subjects(mentions[place - 1].expr)):
                mention.is_doubtful = mentions[place - 1].is_doubtful = True
        is_wordy = mention.role is Role.CONDITION and not is_statement(mention)
        if is_wordy or (
            mention.role is Role.QUANTIFIER and re.search(_VAGUE, mention.lead + mention.trail[:25])
        ):
            sentence.is_hedged = True
    conditions = len(
        re.findall(r"\b(?:if|when|whenever|provided|unless|otherwise|on the event)\b", sentence.words)
    )
    if conditions > sum(mention.role is Role.CONDITION for mention in mentions):
        sentence.is_hedged = True
    for left, right in pairwise(mentions):
        # An arrow within one row may claim neither of its sides.
        is_arrow = right.clause.joint in (r"\implies", r"\iff", r"\impliedby")
        if is_arrow and left.item is right.item and left.clause.row == right.clause.row:
            sentence.is_hedged = True


def _govern(sentence: Sentence, carried: list[Mention]) -> list[Mention]:
    """Give each formula its conditions. Returns those that are still open at the end."""
    before, waiting = list(carried), list[Mention]()
    is_after, has_concluded = False, False
    for mention in sentence.mentions:
        if _STOPS.search(mention.lead):
            before = []
        if mention.role not in GOVERNING:
            if is_after and is_statement(mention):
                waiting = []
            mention.governors = list(before)
            if is_statement(mention):
                waiting.append(mention)
                is_after, has_concluded = False, True
            continue
        starts = _last_cue(mention.lead, "") != ""
        is_trailing = waiting and not _NEW_PART.search(mention.lead) and not _has_own_conclusion(mention)
        if mention.is_parameter:
            continue
        if is_trailing or (is_after and not (starts and _has_own_conclusion(mention))):
            for earlier in waiting:
                earlier.governors.append(mention)
            is_after = True
            continue
        own = set(subjects(mention.expr))
        if has_concluded:
            before = [
                old for old in before if old.role is Role.QUANTIFIER and own.isdisjoint(subjects(old.expr))
            ]
        is_contrast = re.search(r"\b(?:while|whereas|but)\b|;", mention.lead) is not None
        before = [
            old
            for old in before
            if (old.sentence is sentence and not is_contrast) or own.isdisjoint(subjects(old.expr))
        ]
        before.append(mention)
        waiting, is_after, has_concluded = [], False, False
    return before


def _has_own_conclusion(condition: Mention) -> bool:
    mentions = condition.sentence.mentions
    later = next((m for m in mentions[mentions.index(condition) :] if m.role not in GOVERNING), None)
    return bool(later and re.match(r"\W*(?:then|we)\b", later.lead))


def _carried(previous: Sentence, sentence: Sentence, still_open: list[Mention]) -> list[Mention]:
    """The conditions of one sentence that reach into the next."""
    if previous.scope is not sentence.scope:
        return []
    if sentence.says(r"^\W*(?:then|in (?:this|that) case)\b"):
        return still_open
    has_display = any(mention.is_displayed for mention in previous.mentions)
    if has_display and sentence.says(
        r"^\W*(?:hence|thus|therefore|so|consequently|it follows|this implies)\b"
    ):
        return [mention for mention in still_open if not (mention.expr and defined_by(mention.expr))]
    is_running_on = previous.paragraph == sentence.paragraph
    return [mention for mention in still_open if mention.role is Role.QUANTIFIER and is_running_on]


def _open_case(sentence: Sentence) -> None:
    """A sentence that only names a case supposes it: "Consider the case x > 0"."""
    stated = [mention for mention in sentence.mentions if is_statement(mention)]
    is_heading = sentence.scope.kind is Kind.CASE and sentence.first == sentence.scope.first
    is_case = is_heading or (
        sentence.says(r"\bcase\b") and not sentence.says(r"\b(?:then|is|follows|holds|was)\b")
    )
    if is_case and all(
        mention.role is Role.CONDITION or (is_heading and not mention.cue) for mention in stated
    ):
        for mention in stated:
            mention.role, mention.cue = Role.SUPPOSITION, "case"


def assign_roles(sentences: list[Sentence], default: str) -> None:
    """`default` is the cue that holds where there is none: "suppose" in an assumption."""
    still_open: list[Mention] = []
    list_mode = ""
    for place, sentence in enumerate(sentences):
        if sentence.scope is sentences[0].scope:
            list_mode = ""
        is_goal = place > 0 and any(
            mention.role is Role.GOAL for mention in sentences[place - 1].mentions[-2:]
        )
        _assign(sentence, "goal" if is_goal and sentence.says(_REWORDING) else list_mode or default)
        if sentence.scope is sentences[0].scope:
            last = _last_cue(sentence.words, "")
            list_mode = {"suppose": "suppose", "let": "suppose", "goal": "goal", "condition": "suppose"}.get(
                last, ""
            )
        _mark_doubts(sentence)
        _open_case(sentence)
        carried = _carried(sentences[place - 1], sentence, still_open) if place else []
        if (
            place
            and sentences[place - 1].is_hedged
            and sentence.says(r"^\W*(?:then|in (?:this|that) case)\b")
        ):
            sentence.is_hedged = True
        still_open = _govern(sentence, carried)
        if place and sentence.says(
            r"^\W*(?:indeed|to (?:see|prove|show|verify) (?:this|it|why)|this is because|proof)\b"
        ):
            for mention in sentences[place - 1].mentions:
                if mention.role is Role.ASSERTION:
                    mention.role = Role.GOAL
