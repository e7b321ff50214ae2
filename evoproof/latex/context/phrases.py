"""The standard phrases: what "let A be positive definite" or "f is L-smooth" says of a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum

from evoproof.latex.context.cues import ASSUMED
from evoproof.latex.context.sentences import Mention, Sentence
from evoproof.latex.context.subjects import subjects
from evoproof.latex.expressions.dots import family_of
from evoproof.latex.expressions.model import (
    HOLE,
    INDEX_LETTERS,
    NOTHING,
    ORDERS,
    Expr,
    Head,
    conjuncts,
    for_all,
    implies,
    negative,
    number,
    plain,
    relation,
    shifted,
)
from evoproof.latex.expressions.writing import lifted

ANY_POINT, OTHER_POINT = plain(r"\mathrm{point}"), plain(r"\mathrm{other}")


class Sort(Enum):
    """What a name may be declared to be."""

    REAL = "real"
    INT = "int"
    COMPLEX = "complex"
    VECTOR = "vector"
    MATRIX = "matrix"
    SET = "set"
    MEMBER = "member"  # of a set about which nothing is known
    EVENT = "event"
    RANDOM = "random"
    CONSTANT = "constant"


@dataclass(frozen=True)
class Declaration:
    """`symbol` is a name's text. That of a function's values ends in an open bracket."""

    symbol: str
    sort: Sort
    place: int


@dataclass
class Description:
    """The words about some names. `parameters` are the formulas within them, one for each ◻."""

    mention: Mention
    names: list[Expr]
    words: str
    parameters: list[Expr] = field(default_factory=list)


_NOUNS = {
    Sort.MATRIX: r"matri(?:x|ces)|(?:semi-?)?definite|hermitian|psd|operators?",
    Sort.VECTOR: r"vectors?",
    Sort.EVENT: r"events?",
    Sort.SET: (
        r"(?:sub)?sets?|(?:sub)?groups?|graphs?|strings?|trees?|(?:sub)?spaces?|permutations?"
        r"|intervals?"
    ),
    Sort.COMPLEX: r"complex",
    Sort.INT: r"integers?|natural numbers?|whole numbers?",
    Sort.REAL: r"reals?|scalars?|numbers?|constants?|step[- ]?sizes?|learning rate",
}
_NO_COUNT = r"\b(?:condition|expected|average|mean|effective)\b.*\bnumber of\b"
_RANDOM = (
    r"\b(?:random|i\.?i\.?d|independent|gaussian|rademacher|bernoulli|noise$|martingale"
    r"|stochastic|drawn|sampled|poisson|(?:stopping|hitting) time|distributed)"
)
_CONSTANT = r"\b(?:constants?|deterministic|non-?random|parameters?|step[- ]?sizes?|learning rate)\b"
_HEAD_END = re.compile(
    r"\b(?:of(?<!number of)|in|on|over|from|with|for|that|which|whose|such|where|to|at|by)\b"
)
_VERB = re.compile(rf"^\s*(?:{ASSUMED} be|is|are|be|denotes?|(?=an? ))\s*")
_END = re.compile(r"\b(?:then|we|let|so|hence|thus|if|it|and (?:that|assume|suppose))\b|[;:]")
_BEFORE = re.compile(
    r"\b(?:an?|any|all|every|each|the|some|two|for|given|with)\s((?:(?:◻-)?[\w.-]+,?\s+){1,5})$"
)
_FUNCTIONAL = {
    "strongly_convex": r"◻[- ]strongly[- ]convex",
    "smooth": r"◻[- ](?:lipschitz[- ])?smooth|◻[- ]lipschitz(?:ian)?(?:[- ]continuous)? gradients?",
    "lipschitz": r"◻[- ]lipschitz\b(?![- ]smooth|(?:[- ]continuous)? (?:gradient|hessian|derivative))",
}
_WITH_CONSTANT = re.compile(
    r"((?:lipschitz[- ])?smooth|strongly[- ]convex|lipschitz(?:[- ]continuous)?(?: gradients?)?)"
    r"(?: function)? with (?:an? |the )?(?:[\w-]+ ){0,2}(?:constant|parameter|modulus)\s*$"
)
_HAS_GRADIENT = re.compile(r"(?:'s)?\s*(?:has|have|(?:is|are) with) (?:an? )?")
_OF_GRADIENT = re.compile(r"\b(gradient|derivative|hessian|jacobian)s? of (?:[\w-]+ ){0,3}$")
_REASON = re.compile(r"\b(?:by|from|using|uses?|due to) (?:the )?([◻\w -]+) of (?:the function )?$")
_QUALITIES = {
    "convexity": "convex on its domain",
    "concavity": "concave on its domain",
    "◻-smoothness": "◻-smooth",
    "◻-strong convexity": "◻-strongly convex",
    "◻-lipschitz continuity": "◻-lipschitz",
}
_PLAIN = {
    "convex": (
        r"(?<![-\w])(?<!quasi )(?<!weakly )convex\b(?! (?:set|subset|domain|combination|hull|body"
        r"|conjugate))"
    ),
    "concave": r"(?<![-\w])(?<!log )(?<!exp )(?<!ically )(?<!tially )(?<!quasi )concave\b",
    "increasing": r"(?<![-\w])increasing|non-?decreasing",
    "decreasing": r"(?<![-\w])decreasing|non-?increasing",
    "pd": r"positive[- ]definite",
    "psd": r"positive[- ]semi-?definite|\bpsd\b",
    "symmetric": r"\bsymmetric\b(?=.*matri)",
}
_STEPS = {"increasing": r"\ge", "decreasing": r"\le"}
_SIGNS = {r"(?<![-\w])positive\b(?![- ](?:semi|def|part))": ">", r"\bnon-?negative\b": r"\ge"}


def descriptions(sentence: Sentence) -> Iterator[Description]:
    mentions = sentence.mentions
    group: list[Mention] = []
    for place, mention in enumerate(mentions):
        if mention.is_parameter or mention.expr is None:
            continue
        group.append(mention)
        following = mentions[place + 1] if mentions[place + 1 :] else None
        if following and re.fullmatch(r"\s*(?::|,|,? ?and)\s*", mention.trail):
            is_signature = following.expr is not None and following.expr.text in (r"\to", r"\mapsto")
            if is_signature or not mention.is_statement:
                continue
        names = [name for one in group if one.expr and one.expr.text != r"\to" for name in subjects(one.expr)]
        if mention.expr.text.startswith(r"\nabla (") and len(mention.expr.args) == 1:
            names = [replace(mention.expr, text=rf"\nabla {HOLE}")]
        if names:
            yield from _before(mentions, group[0], names)
            yield from _as_a_reason(group[0], names)
            if (verb := _VERB.match(mention.trail)) and (verb[0].strip() or "and" in group[0].lead):
                yield _of_gradient(_after(mentions[place:], names, verb.end()), group[0].lead)
            elif has := _HAS_GRADIENT.match(mention.trail):
                found = _after(mentions[place:], names, has.end())
                if re.match(_FUNCTIONAL["smooth"], found.words) and "gradient" in found.words:
                    yield found
        group = []


def _before(mentions: list[Mention], first: Mention, names: list[Expr]) -> Iterator[Description]:
    words, parameters, place = first.lead, list[Expr](), mentions.index(first)
    while place and (earlier := mentions[place - 1]).is_parameter and earlier.expr:
        words, parameters, place = f"{earlier.lead}◻{words}", [earlier.expr, *parameters], place - 1
    found = _BEFORE.search(words)
    if (
        found
        and not re.search(r"\b(?:and|of)\s+$", words)
        and not _HEAD_END.search(found[1])
        and not _END.search(found[1])
    ):
        kept = found[1].count("◻")
        yield Description(first, names, found[1].strip(), parameters[len(parameters) - kept :])


def _as_a_reason(mention: Mention, names: list[Expr]) -> Iterator[Description]:
    """As in "by the L-smoothness of f"."""
    before = mention.before
    found = _REASON.search(
        f"{before.lead}◻{mention.lead}" if before and before.is_parameter else mention.lead
    )
    if found and found[1] in _QUALITIES and not mention.is_statement:
        parameters = [before.expr] if before and before.expr and "◻" in found[1] else []
        yield Description(mention, names, _QUALITIES[found[1]], parameters)


def _after(mentions: list[Mention], names: list[Expr], start: int) -> Description:
    words, parameters = mentions[0].trail[start:], list[Expr]()
    for mention in mentions[1:]:
        if (phrase := _WITH_CONSTANT.search(words)) and (constant := subjects(mention.expr)[:1]):
            parameters.insert(words[: phrase.start()].count("◻"), constant[0])
            words = f"{words[: phrase.start()]}◻-{phrase[1]}{mention.trail}"
            continue
        is_size = mention.expr is not None and mention.expr.text == r"\times"
        if _END.search(words) or mention.expr is None or not (mention.is_parameter or is_size):
            break
        words += "◻" + mention.trail
        parameters.append(mention.expr)
    return Description(mentions[0], names, _END.split(words)[0].strip(), parameters)


def _of_gradient(description: Description, lead: str) -> Description:
    """A function is smooth if its gradient is Lipschitz. Nothing else said of that is true of it."""
    spoken_of = _OF_GRADIENT.search(lead)
    gradients = [
        name for name in description.names if name.text.startswith(r"\nabla ") and "^" not in name.text
    ]
    if spoken_of is None and not gradients:
        return description
    if (spoken_of and spoken_of[1] != "gradient") or not re.match(
        _FUNCTIONAL["lipschitz"], description.words
    ):
        return replace(description, words="") if spoken_of else description
    functions = [
        name.args[0]
        if name.text == rf"\nabla {HOLE}"
        else replace(name, text=name.text.removeprefix("\\nabla "))
        for name in gradients
    ]
    words = re.sub(r"lipschitz(?:[- ]continuous)?", "smooth", description.words, count=1)
    return replace(description, names=functions or description.names, words=words)


def _head(description: Description) -> str:
    """The words up to the first preposition, which say what the thing itself is."""
    return _HEAD_END.split(description.words)[0].strip(" ,").removesuffix(" and")


def is_only_a_type(description: Description) -> bool:
    rest = re.sub(
        rf"\b(?:{_NOUNS[Sort.REAL]}|integers?|vectors?|positive|non-?negative)\b", "", description.words
    )
    return not re.sub(r"\b(?:an?|any|two|arbitrary|and|in)\b|\W", "", rest)


def described_sorts(description: Description) -> Iterator[Sort]:
    head = _head(description)
    if re.search(r"\bnot\b", head) or description.words.startswith("set "):
        return
    if re.search(r"\bnumber of\b", head):
        yield Sort.REAL if re.search(_NO_COUNT, head) else Sort.INT
        return
    if not re.search(r"\b(?:function|map|mapping|norm|size|space)s?$", head) or "step" in head:
        ending = r"\b" if _VERB.match(description.mention.trail) else "$"
        sort = next(
            (sort for sort, nouns in _NOUNS.items() if re.search(rf"\b(?:{nouns}){ending}", head)), None
        )
        expr = description.mention.expr
        is_compared = expr is not None and expr.text in (*ORDERS, r"\in")
        if sort and not (is_compared and sort in (Sort.EVENT, Sort.SET)):
            yield sort
    if re.search(_CONSTANT, head):
        yield Sort.CONSTANT
    elif re.search(_RANDOM, head) and "independent of" not in description.words:
        yield Sort.RANDOM


def described_formulas(description: Description) -> Iterator[Expr]:
    head, words = _head(description), description.words
    if re.search(r"\b(?:not|or|either|non-?convex|locally|piecewise|almost)\b", words):
        return
    # A function of one number may have the property on a part of the line only.
    is_partial = re.search(r"\b(?:on|over|for|in|near|respect|w\.r\.t)\b", words) is not None
    is_other_norm = re.search(r"respect|w\.r\.t|\bnorm\b|\bin\b", words) is not None
    listed = description.mention.expr and description.mention.expr.listed
    if listed and len(description.names) > 1 and (family := family_of(description.names)):
        for said in described_formulas(replace(description, names=[family.args[0]])):
            if said.text != "independent":
                yield replace(family, args=(said, *family.args[1:]))
    for name in description.names:
        for title, pattern in _FUNCTIONAL.items():
            found = re.search(pattern, words if title == "smooth" else head)
            if found and not is_other_norm and description.parameters[words[: found.start()].count("◻") :]:
                parameter = description.parameters[words[: found.start()].count("◻")]
                yield Expr(Head.PROPERTY, (name, parameter), title)
        for title, pattern in _PLAIN.items():
            if re.search(pattern, head.replace("strongly-", "strongly ")):
                is_restricted = is_partial and title in ("convex", "concave", "increasing", "decreasing")
                yield Expr(Head.PROPERTY, (name, NOTHING) if is_restricted else (name,), title)
                if title in _STEPS and not is_partial and re.search(r"sequence|sizes?$|rates?$", head):
                    yield from _monotone(name, title)
        for pattern, sign in _SIGNS.items():
            if re.search(pattern, head) and not is_partial:
                yield relation(name, sign, number(0))
        if re.search(r"\b(?:orthogonal|orthonormal) matri(?:x|ces)$", description.words):
            gram = Expr(Head.TIMES, (Expr(Head.TRANSPOSE, (name,)), name))
            yield relation(gram, "=", plain("I"))
        if re.search(r"\borthogonal (?:projector|projection matri)", head) and not name.calls:
            yield relation(Expr(Head.TIMES, (name, name)), "=", name)
            yield Expr(Head.PROPERTY, (name,), "symmetric")
        if re.search(r"\bunit vectors?\b", head):
            yield relation(Expr(Head.NORM, (name,)), "=", number(1))
    yield from _of_randomness(description, head)
    yield from _minimised(description)
    yield from _diameter(description)


def _monotone(name: Expr, title: str) -> Iterator[Expr]:
    """Of a sequence."""
    if len(name.args) == 1 and not name.calls and name.args[0].text in INDEX_LETTERS:
        following = replace(name, args=(shifted(name.args[0], 1),))
        yield for_all(name.args, relation(following, _STEPS[title], name))


def _minimised(description: Description) -> Iterator[Expr]:
    """A minimiser of f, as `x = argmin f`, if no range is in sight."""
    mentions = description.mention.sentence.mentions
    later = mentions[mentions.index(description.mention) + 1 :]
    if (
        not re.fullmatch(r"(?:an?|the|any) (?:unique |global )*minimi[sz]er of", description.words)
        or not later
    ):
        return
    function, point = later[0].expr, ANY_POINT
    is_last = not (later[0].trail.strip(" ,") or later[1:]) or re.match(r",? and (?:let\b|$)", later[0].trail)
    if function and function.is_plain and is_last:
        call = replace(function, args=(point,), text=f"{function.text}({HOLE})", calls=1)
        problem = Expr(Head.OVER, (call, NOTHING), "argmin", (point,))
        yield relation(description.names[0], r"\in", replace(lifted(problem, [point]), listed=(problem,)))


def _diameter(description: Description) -> Iterator[Expr]:
    """From "K is a set of diameter D" and "D is the diameter of K"."""
    later = description.mention.sentence.mentions[len(description.mention.up_to_here) :]
    others = subjects(later[0].expr) if later else []
    if (
        len(description.names) != 1
        or len(others) != 1
        or re.search(r"\bnorm\b|respect|\bin\b", later[0].trail)
    ):
        return
    if re.search(
        r"\b(?:with|of) (?:a |finite |bounded )*diameter(?: at most| bounded by)?$", description.words
    ):
        region, size = description.names[0], others[0]
    elif re.fullmatch(r"(?:the|an upper bound on the) diameter of(?: the set)?", description.words):
        region, size = others[0], description.names[0]
    else:
        return
    gap = Expr(Head.NORM, (Expr(Head.ADD, (ANY_POINT, negative(OTHER_POINT))),))
    inside = [relation(point, r"\in", region) for point in (ANY_POINT, OTHER_POINT)]
    yield for_all([ANY_POINT, OTHER_POINT], implies(inside, relation(gap, r"\le", size)))


def _of_randomness(description: Description, head: str) -> Iterator[Expr]:
    names, mentions = description.names, description.mention.sentence.mentions
    later = mentions[mentions.index(description.mention) + 1 :]
    other = later[0].expr if later else None
    if (
        re.search(r"unbiased (?:estimat\w+|approximation) (?:of|for)$", description.words)
        and other
        and len(names) == 1
        and not later[0].is_statement
    ):
        means = [Expr(Head.MOMENT, (part, NOTHING), "E") for part in (names[0], other)]
        yield relation(means[0], "=", means[1])
    is_mutual = re.search(r"\bi\.?i\.?d|\bindependent\b", head) and not re.search(
        r"wise|linear|condition", head
    )
    if is_mutual and not re.search(r"independent of|given|condition", description.words):
        yield Expr(Head.PROPERTY, tuple(names), "independent")


def _space_sorts(space: Expr) -> list[Sort]:
    if space.head is Head.SPACE:
        shape = [Sort.MATRIX if space.args[1:] else Sort.VECTOR] if space.args else []
        if space.text == "C":
            return [Sort.COMPLEX, *shape]
        return shape or [Sort.REAL if space.text[0] == "R" else Sort.INT]
    if space.head is Head.CHOICES:
        return [Sort.REAL] if all(not arg.free for arg in space.args) else [Sort.MEMBER]
    return [{Head.INTERVAL: Sort.REAL, Head.INTEGERS: Sort.INT}.get(space.head, Sort.MEMBER)]


def formula_sorts(expr: Expr) -> Iterator[tuple[Expr, Sort]]:
    """What a relation declares, whether it is supposed or asserted."""
    for part in conjuncts(expr):
        if part.head is not Head.RELATION:
            continue
        left, right = part.args
        if part.text == r"\in":
            yield from ((left, sort) for sort in _space_sorts(right))
            yield right, Sort.SET
        elif part.text in (r"\subset", r"\subseteq", r"\supset", r"\supseteq", r"\subsetneq"):
            yield from ((left, Sort.SET), (right, Sort.SET))
        elif part.text == r"\sim" and right.head in (Head.NAME, Head.UNKNOWN):
            yield left, Sort.RANDOM
        elif part.text in (r"\succeq", r"\succ") and right == number(0):
            yield left, Sort.MATRIX


def declarations(sentence: Sentence, described: list[Description]) -> Iterator[Declaration]:
    for description in described:
        for sort in described_sorts(description):
            yield from (Declaration(name.text, sort, sentence.first) for name in description.names)
    for place, mention in enumerate(sentence.mentions):
        if mention.expr is None:
            continue
        for name, sort in formula_sorts(mention.expr):
            if name.head is Head.NAME:
                yield Declaration(name.text, sort, sentence.first)
        if mention.expr.text == r"\to" and place and mention.lead.strip() == ":":
            for name in subjects(sentence.mentions[place - 1].expr):
                yield from _signature(name, mention, sentence.first)


def _signature(name: Expr, arrow: Mention, place: int) -> Iterator[Declaration]:
    assert arrow.expr is not None
    for sort in _space_sorts(arrow.expr.args[1]):
        if sort is not Sort.MEMBER:
            yield Declaration(f"{name.text}(", sort, place)
    if not arrow.sentence.says(r"random|hash") and arrow.expr.args[0].text != r"\Omega":
        yield Declaration(f"{name.text}(", Sort.CONSTANT, place)
