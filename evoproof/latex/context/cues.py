"""The words that give the formula after them its part."""

from __future__ import annotations

import re
from enum import Enum

ASSUMED = r"(?:is|are) (?:\w+ )?(?:assumed|supposed|taken) to"


class Cue(Enum):
    """Each value is a pattern. Where two match at one place, the first counts."""

    NONE = r"(?!)"
    SHOWN = (
        r"(?:have|has|had|been|be|is|was|were|just|already) (?:shown|proved|proven|established)"
        r"|(?:easy|straightforward|hard|difficult|simple|possible) to (?:show|prove|verify|check)"
        r"|(?:can|may) (?:easily |readily )?(?:show|prove|verify|check)"
    )
    GOAL = (
        r"show|showing|prove|proving|claim|need|needs|want|wish|suffices?|sufficient to|enough to|remains"
        r"|goal|aim|verify|check|requires?|required|solve|solving|establish|ensure|would like|conjecture"
        r"|whether"
    )
    EXISTS = r"there (?:exists?|is|are)|for some|we can (?:find|choose|pick)"
    FOR_ALL = r"for (?:all|any|every|each|arbitrary)|given any"
    IF = (
        r"if|iff|when|whenever|provided|as long as|so long as|in (?:the )?case|on the event|conditioned on"
        r"|case \(?(?:\d+|[ivx]+|[a-d])|unless"
    )
    SUPPOSE = (
        r"suppose|supposing|assume|assuming|such that|s\.t\.|satisfying|subject to|without loss"
        rf"|w\.l\.o\.g|wlog|{ASSUMED}"
    )
    DEFINE = (
        r"define[ds]?|defining|denote[ds]?|denoting|introduce|introducing|shorthand|abbreviate"
        r"|(?:we (?:\w+ )?)?(?:use|adopt) (?:the )?(?:following )?(?:notations?|shorthands?|abbreviations?)"
    )
    LET = r"let|letting|fix|fixing|choose|choosing|pick|picking|set|setting|put|putting|select"
    WHERE = r"where|with|take|taking|consider|write|writing|given by|given|substituting|plugging"
    FOR = r"for"
    THEN = (
        r"then|we (?:\w+ )?(?:have|get|obtain|find|see|conclude|deduce|arrive|know|use|used|bound|compute)"
        r"|one (?:has|gets|obtains)|it holds|hence|thus|therefore|so|consequently|follows|implies|imply"
        r"|gives?|yields?|leads?|shows|proves|note|notice|observe|recall|recalling|noting|since|because"
        r"|using|becomes|means|satisfies|is bounded|reduces|simplifies|results in|by"
    )
    CASE = r"(?!)case"  # a sentence that only names a case


RANGES = frozenset({Cue.FOR, Cue.FOR_ALL})
CONDITIONS = RANGES | {Cue.IF}
NAMINGS = frozenset({Cue.LET, Cue.WHERE, Cue.DEFINE})
SUPPOSITIONS = NAMINGS | {Cue.SUPPOSE, Cue.EXISTS}

_ANY = re.compile("|".join(rf"(?P<{cue.name}>\b(?:{cue.value})(?![\w-]))" for cue in Cue))
_NOUNS = re.compile(
    r"\b(?:an?|the|any|every|this|that|of|finite|convex|closed|open|compact|same) set(?:ting)?\b"
)
_MOST_WORDS_AFTER = 3


def last_cue(words: str, mode: Cue = Cue.NONE) -> Cue:
    """`mode` is the cue that is in force before the words."""
    found, words = Cue.NONE, _NOUNS.sub("", words)
    for match in _ANY.finditer(words):
        cue, current = Cue[match.lastgroup or "NONE"], mode if found is Cue.NONE else found
        is_complement = match[0] in ("by", "satisfies") and current not in (Cue.NONE, Cue.WHERE, *RANGES)
        is_part_of_goal = current is Cue.GOAL and cue in (Cue.SUPPOSE, Cue.WHERE, Cue.EXISTS)
        # "For" and "with" have many uses; only just before a formula do they introduce it.
        is_far = len(words[match.end() :].split()) > _MOST_WORDS_AFTER
        is_loose = cue in (Cue.FOR, Cue.WHERE) and is_far and match[0] not in ("consider", "where")
        if not (is_complement or is_loose or (is_part_of_goal and match[0] != "suppose")):
            found = cue
    return found


def words_round_cue(words: str) -> tuple[int, int]:
    """How many words stand before and after the last cue."""
    matches = list(_ANY.finditer(words))
    if not matches:
        return 0, len(re.findall(r"\w+", words))
    before, after = words[: matches[-1].start()], words[matches[-1].end() :]
    return len(re.findall(r"\w+", before)), len(re.findall(r"\w+", after))
