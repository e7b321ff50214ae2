"""The conditions that a paper's sentences put on a display. Too few do no harm; one too many does."""

from __future__ import annotations

import re
from collections.abc import Iterator

_INLINE = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)", re.DOTALL)
_SUPPOSING = re.compile(
    r"\b(let|suppose|assume|fix|given|for|where|with|provided|if|when|whenever|since|because)"
    r"( that| all| any| every| each| an?)?( fixed| real| positive)?( integers?| numbers?| constants?)?[ ~]*$",
    re.IGNORECASE,
)
_SWITCHING = r"otherwise|else|alternatively|instead|conversely|(other|opposite|remaining) case"
_UNCLEAR = re.compile(
    rf"\b({_SWITCHING}|n?or|n?either|unless|except|excluding|outside|other than|apart from|(can)?not|no|never"
    r"|fails?|false|resp|respectively|(and|but) also|as well as"
    r"|(even|(?<!and )only)\s+(for|if|when))\b|n't\b",
    re.IGNORECASE,
)
_STARTS_AFRESH = re.compile(r"\b(let|suppose|assume)\b", re.IGNORECASE)
_OTHERWISE = re.compile(rf"\b((?i:{_SWITCHING})|Or)\b")
_CASE = re.compile(r"\b([iI]f|[wW]hen(ever)?|For)\b")
_NEXT_CASE = re.compile(r"(\b(but|while|whereas)|;|[^\s,][\s,]+and),?\s+(if|when(ever)?|for)\b")
_COMPARES = re.compile(r"[<>=]|\\([lgn]eq?|in)(slant)?\b")
_CONCLUSION = re.compile(r"\b[tT]hen\b|\\item|\\\[|\$\$|\\begin")
_FULL_STOP = re.compile(r"\.(?:\$|\s*(?:\\\]|\$\$|\\end\{[^}]*\}))?\s+(?=[A-Z])")
_CLAUSE_END = re.compile(r"\.\s|\n\s*\n|\\item|\\(?:begin|end)\b|\\\[|\\\]|\$\$")
_ASIDE = re.compile(r"\b(we|so|hence|thus|which|while|but)\b|\band\s+(?!(for|all|any|every)\b)[a-z]")
_SUBJECT = re.compile(r"\\(?![lg]eq?\b)[a-zA-Z]+|\b[a-zA-Z]")
_EXISTS = re.compile(r"\b([tT]here\s+(exists?|is|are)|[fF]or\s+(some|a\s+suitable))\b|\\exists")


def _suppositions(sentence: str, end: int | None = None) -> list[str]:
    """The inline formulas before `end` that follow words such as "let", and those joined on by "and"."""
    if _UNCLEAR.search(_INLINE.sub("$", sentence)):
        return []
    found: list[str] = []
    start, is_supposed, has_concluded = 0, False, False
    for formula in _INLINE.finditer(sentence[:end]):
        before, latex = " ".join(sentence[start : formula.start()].split()), formula[1] or formula[2]
        is_joined = is_supposed and before in (",", "and", ", and")
        is_supposed = is_joined or bool(_SUPPOSING.search(before[-60:]))
        if _NEXT_CASE.search(before) or (has_concluded and (is_supposed or _CASE.search(before))):
            found, has_concluded = [], False
        subject = _SUBJECT.findall(latex)[:1]
        if re.match(r",? ?and (for|if|when)\b", before) and subject in (
            _SUBJECT.findall(f)[:1] for f in found
        ):
            return []  # "for x > 1 and for x < 0" means either
        if is_supposed:
            found.append(latex)
        else:
            has_concluded |= bool(_COMPARES.search(latex))
        start = formula.end()
    rest = sentence[start:end]
    return [] if _NEXT_CASE.search(f"{'$' * has_concluded}{rest}") else found


def hypotheses(statement: str) -> Iterator[str]:
    """What a theorem supposes for all of its parts."""
    conclusion = _CONCLUSION.search(statement, 1)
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
        yield from _suppositions(sentence, reach)


def clauses(text: str, start: int, end: int) -> tuple[str, str]:
    """The words that lead up to a display, and those that go on from it."""
    before = _CLAUSE_END.split(text[max(0, start - 400) : start])[-1]
    return before, _CLAUSE_END.split(text[end : end + 400])[0]


def nearby(before: str, after: str) -> list[str]:
    """What a display's own sentence supposes."""
    found = _suppositions(before) if before.count("$") % 2 == 0 else []
    if re.match(r"\s*(for|where|when|whenever|if|provided|with)\b", after):
        aside = _ASIDE.search(after)
        found += _suppositions(after, aside.start() if aside else None)
    return found


def says_exists(words: str) -> bool:
    return bool(_EXISTS.search(words))
