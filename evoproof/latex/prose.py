"""The conditions that a paper's sentences put on a display. Too few do no harm; one too many does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_INLINE = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)", re.DOTALL)
_SUPPOSING = re.compile(
    r"\b(?P<word>let|suppose|assume|fix|given|for|where|with|provided|if|when|whenever|since|because)"
    r"( that| all| any| every| each| an?)?( fixed| real| positive)?( integers?| numbers?| constants?)?[ ~]*$",
    re.IGNORECASE,
)
# "For" and "if" govern what follows only at the start of a clause; elsewhere they end what went before.
_OPENS_CLAUSE = re.compile(
    r"([,:;]|\b(and|then|that|so|thus|hence|now|therefore|but|while|have|get|obtain|gives|implies|yields"
    r"|following( \w+){0,3})|\((\w|[ivx]+)\))$",
    re.IGNORECASE,
)
_TRAILING = re.compile(r"\s*(for|where|when|whenever|if|provided|with)\b")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_MARGIN = re.compile(
    rf"\\(?:footnote|label|[a-z]*todo|marginpar){_GROUP}|(?<=\\begin)\{{[^}}]*\}}(?:\s*\[(?:[^][]|\[[^]]*\])*\])?"
    r"|(?<=\\end)\{[^}]*\}|(?<=\\item)\[[^]]*\]|\\(?:noindent|smallskip|medskip)\b"
)
_SWITCHING = r"otherwise|else|alternatively|instead|conversely|(other|opposite|remaining) case"
_UNCLEAR = re.compile(
    rf"\b({_SWITCHING}|n?or|n?either|unless|except|excluding|outside|other than|apart from|(can)?not|no|never"
    r"|trivial(ly)?|obvious|immediate|vacuous(ly)?|nothing|done|(al)?though"
    r"|fails?|false|resp|respectively|(and|but) also|as well as"
    r"|(even|(?<!and )only)\s+(for|if|when))\b|n't\b",
    re.IGNORECASE,
)
_STARTS_AFRESH = re.compile(r"\b(let|suppose|assume)\b", re.IGNORECASE)
_OTHERWISE = re.compile(rf"\b((?i:{_SWITCHING})|Or)\b")
_CASE = re.compile(r"\b([iI]f|[wW]hen(ever)?|For)\b")
_NEXT_CASE = re.compile(r"(\b(but|while|whereas)|;|[^\s,][\s,]+and),?\s+(if|when(ever)?|for)\b")
_COMPARES = re.compile(r"[<>=]|\\([lgn]eq?|in)(slant)?\b")
_CONCLUSION = re.compile(r"\b[tT]hen\b|\\item|\\\[|\$\$|\\begin|(?<![\w$'])\([ia1]\)\s")
_FULL_STOP = re.compile(r"\.(?:\$|\s*(?:\\\]|\$\$|\\end\b))?\s+(?=[A-Z])")
_CLAUSE_END = re.compile(r"\.\s|\n\s*\n|\\item|\\(?:begin|end)\b|\\\[|\\\]|\$\$")
_ASIDE = re.compile(r"\b(we|so|hence|thus|which|while|but)\b|\band\s+(?!(for|all|any|every)\b)[a-z]")
_SUBJECT = re.compile(r"\\(?![lg]eq?\b)[a-zA-Z]+|\b[a-zA-Z]")
_FINITE_LIMIT = re.compile(
    r"\\(to|(long)?rightarrow|downarrow|searrow)\s*\{?\d"
    r"|\b(tend|go|approach)\w* (to )?(zero|\$?\d)|\bsmall \$"
)
_EXISTS = re.compile(
    r"\b([tT]here\s+(exists?|(is|are)(?!\s+\$[\d\\]))|[fF]or\s+(some|a\s+suitable))\b|\\exists"
)


class Supposed(NamedTuple):
    """An inline formula. After "for" it may bring in a name afresh, as in "for all x > 0"."""

    latex: str
    is_quantified: bool


def running_text(text: str) -> str:
    """The text with spaces for footnotes, labels and the names and titles of environments."""
    return _MARGIN.sub(lambda margin: " " * len(margin[0]), text)


def _suppositions(sentence: str, end: int | None = None) -> list[Supposed]:
    """The inline formulas before `end` that follow words such as "let", and those joined on by "and"."""
    if _UNCLEAR.search(_INLINE.sub("$", sentence)):
        return []
    found: list[Supposed] = []
    start, is_supposed, is_quantified, has_concluded = 0, False, False, False
    for formula in _INLINE.finditer(sentence[:end]):
        before, latex = " ".join(sentence[start : formula.start()].split()), formula[1] or formula[2]
        is_joined = is_supposed and before in (",", "and", ", and")
        word = _SUPPOSING.search(before, max(0, len(before) - 60))
        if word and word["word"].lower() in ("for", "if", "when", "whenever"):
            lead = before[: word.start()].strip()
            is_first = not (start or lead)
            is_attached = lead == "," and _COMPARES.search(sentence, 0, start) and not has_concluded
            word = word if is_first or (_OPENS_CLAUSE.search(lead) and not is_attached) else None
        is_quantified = bool(word and word["word"].lower() == "for") or (is_joined and is_quantified)
        is_supposed = is_joined or bool(word)
        if _NEXT_CASE.search(before) or (has_concluded and (is_supposed or _CASE.search(before))):
            found, has_concluded = [], False
        subject = _SUBJECT.findall(latex)[:1]
        if re.match(r",? ?and (for|if|when)\b", before) and subject in (
            _SUBJECT.findall(f.latex)[:1] for f in found
        ):
            return []  # "for x > 1 and for x < 0" means either
        if is_supposed:
            found.append(Supposed(latex, is_quantified))
        else:
            has_concluded |= bool(_COMPARES.search(latex))
        start = formula.end()
    rest = sentence[start:end]
    return [] if _NEXT_CASE.search(f"{'$' * has_concluded}{rest}") else found


def hypotheses(statement: str) -> Iterator[str]:
    """What a theorem supposes for all of its parts."""
    statement = statement.removeprefix(r"\begin")
    conclusion = _CONCLUSION.search(statement)
    opening = conclusion.start() if conclusion else len(statement)
    ends = [stop.end() for stop in _FULL_STOP.finditer(statement)]
    later = statement[next((end for end in ends if end > opening), len(statement)) :]
    if _STARTS_AFRESH.search(later) or (
        _OTHERWISE.search(statement) and not _CASE.search(statement, 0, opening)
    ):
        return
    for start, end in zip([0, *ends], [*ends, len(statement)], strict=True):
        sentence, reach = statement[start:end], max(0, opening - start)
        is_one_of_several = statement[end:] or _NEXT_CASE.search(sentence, max(0, reach - 1))
        if (case := _CASE.search(sentence)) and (is_one_of_several or _CASE.search(sentence, case.end())):
            reach = min(reach, case.start())  # only what comes before the cases is common to them
        yield from (supposed.latex for supposed in _suppositions(sentence, reach))


def clauses(text: str, start: int, end: int) -> tuple[str, str]:
    """The words that lead up to a display, and those that go on from it."""
    reach = max(0, start - 400)
    stops = list(_CLAUSE_END.finditer(text, reach, start))
    before = text[stops[-1].end() if stops else reach : start]
    if stops and stops[-1][0] in (r"\]", "$$", r"\end") and _TRAILING.match(before):
        before = ""  # these words go on from the last display
    return before, _CLAUSE_END.split(text[end : end + 400])[0]


def nearby(before: str, after: str) -> list[Supposed]:
    """What a display's own sentence supposes."""
    found = _suppositions(before) if before.count("$") % 2 == 0 else []
    if _TRAILING.match(after):
        aside = _ASIDE.search(after)
        found += _suppositions(after, aside.start() if aside else None)
    return found


def says_small(words: str) -> bool:
    """Whether something tends to a finite value, so that O(...) may be about that."""
    return bool(_FINITE_LIMIT.search(words))


def says_exists(words: str) -> bool:
    return bool(_EXISTS.search(words))
