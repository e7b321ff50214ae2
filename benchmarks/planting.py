"""Slips planted in the text of true claims. They are made without the repair search's own edits."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from evoproof.errors import InputError
from evoproof.language import Claim

_NAME = r"\b[^\W\d]\w*\b(?![(\[])"
_OPERAND = r"(?:\w+\([^()]*\)|\w+\[[^\[\]]*\]|\([^()]*\)|\w+)(?:\^\w+)?"
_Instead = Callable[[re.Match[str], Claim], list[str]]
SLIPS: dict[str, tuple[str, _Instead]] = {
    "sign": (r" [-+] ", lambda found, _: [" + " if found[0] == " - " else " - "]),
    "constant": (
        r"(?<![\w.^])[2-9](?![\w.])",
        lambda found, _: [str(other) for other in (2, 3, 4, 2 * int(found[0]), int(found[0]) - 1)],
    ),
    "lost factor": (rf"(?<![\w^]){_OPERAND}\*|/{_OPERAND}", lambda *_: [""]),
    "lost term": (rf" [-+] {_OPERAND}(?:[*/]{_OPERAND})*", lambda *_: [""]),
    "square": (rf"\^2\b|{_NAME}(?![\^,])", lambda found, _: ["" if found[0] == "^2" else f"{found[0]}^2"]),
    "lost root or bar": (r"\b(?:sqrt|abs|log|inv|transpose|floor|ceil)(?=\()", lambda *_: [""]),
    "index": (
        rf"(?<=[(,]) ?{_NAME}(?=\))",
        lambda found, claim: [f"{found[0]} {sign} 1" for sign in "+-" if _is_whole(found[0].strip(), claim)],
    ),
    "letter": (
        _NAME,
        lambda found, claim: [
            name.value
            for name in claim.names
            if name.type is claim.types.get(found[0]) and name in claim.show.free
        ],
    ),
    "bracket": (r"(?<=[*/])\(([^()]* [-+] [^()]*)\)", lambda found, _: [found[1]]),
    "direction": (r" [<>]", lambda found, _: [" >" if found[0] == " <" else " <"]),
    "relation": (r" [<>]= ", lambda found, _: [" == ", f"{found[0][:2]} "]),
}


def _is_whole(name: str, claim: Claim) -> bool:
    return str(claim.types.get(name, "int")) == "int"


def planted(claim: Claim, draw: Random) -> Iterator[tuple[str, Claim]]:
    """One slip of each kind that fits, in random order. The claim may still be true."""
    keys = claim.to_json()
    show = keys.pop("show")
    for kind in draw.sample(list(SLIPS), len(SLIPS)):
        pattern, instead = SLIPS[kind]
        options = [
            show[: found.start()] + new + show[found.end() :]
            for found in re.finditer(pattern, show)
            for new in instead(found, claim)
            if new != found[0]
        ]
        try:
            if options:
                yield kind, replace(claim, show=Claim.parse(draw.choice(options), **keys).show)
        except InputError:
            continue
