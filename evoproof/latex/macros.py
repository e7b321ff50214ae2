"""A paper's own macros: what each one meant at each place in the text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from evoproof.latex.old_tex import Macro, Stream
from evoproof.latex.tidying import commands

_COMMANDS = commands("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd")
_DEFS = commands("def gdef edef xdef")
_ENVIRONMENTS = commands("newenvironment renewenvironment")
_TOO_CLEVER = commands(
    "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand"
    " DeclarePairedDelimiterX"
)
DEFINERS = _COMMANDS | _DEFS | _ENVIRONMENTS | _TOO_CLEVER
DEFINERS |= commands("let DeclareMathOperator DeclarePairedDelimiter")
# Papers redefine these for the sake of spacing only.
_KEPT = commands("left right begin end label input include [ ] ( )")
_OPAQUE = Macro(problem="is defined by more than plain substitution, so it is not expanded")
_CONDITIONAL = Macro(problem=r"has two definitions under an \if, and which one counts is not known")


def _compact(flat: Sequence[str]) -> tuple[str, ...]:
    return tuple(" " if token.isspace() else token for token in flat)


class Macros:
    """Definitions by position in the flattened text. One made inside a group ends with the group."""

    def __init__(self) -> None:
        self.history: dict[str, list[tuple[int, Macro | None]]] = {}
        self.groups: list[dict[str, Macro | None]] = []
        self.open_conditionals = 0

    def at(self, position: int, name: str) -> Macro | None:
        meanings = self.history.get(name, [])
        place = bisect_right(meanings, position, key=lambda meaning: meaning[0])
        return meanings[place - 1][1] if place else None

    def enter_group(self) -> None:
        self.groups.append({})

    def leave_group(self, position: int) -> None:
        for name, earlier in (self.groups.pop() if self.groups else {}).items():
            self.history[name].append((position, earlier))

    def define(self, definer: str, stream: Stream, position: int) -> None:
        """Read the definition that follows `definer`."""
        stream.accept("*")
        name = "".join(stream.argument()).strip()
        meanings = {name: self._meaning(definer, stream, position)}
        if definer in _ENVIRONMENTS:
            meanings = {rf"\begin{name}": meanings[name], rf"\end{name}": Macro(_compact(stream.argument()))}
        for name, macro in meanings.items():
            earlier = self.at(position, name)
            if name in _KEPT or (definer == r"\providecommand" and earlier):
                continue
            if self.open_conditionals and earlier not in (None, macro):
                macro = _CONDITIONAL
            if self.groups and definer not in (r"\gdef", r"\xdef"):
                self.groups[-1].setdefault(name, earlier)
            self.history.setdefault(name, []).append((position, macro))

    def _meaning(self, definer: str, stream: Stream, position: int) -> Macro | None:
        if definer == r"\let":
            stream.accept("=")
            other = stream.take()
            if other in (r"\relax", r"\undefined", r"\@undefined"):
                return None
            return self.at(position, other) or Macro((r"\noexpand", other))
        if definer == r"\DeclareMathOperator":
            return Macro((r"\operatorname", "{", *_compact(stream.argument()), "}"))
        if definer == r"\DeclarePairedDelimiter":
            body = (r"\left", *stream.argument(), "#1", r"\right", *stream.argument())
            return Macro(_compact(body), 1, is_delimiter=True)
        if definer in _TOO_CLEVER:
            for _ in range(3 if stream.option() else 2):
                stream.argument()
            return _OPAQUE
        if definer in _DEFS:
            pattern = "".join(stream.until("{")).strip()
            body, count = _compact(stream.until("}")), len(pattern) // 2
            is_plain = pattern == "".join(f"#{place + 1}" for place in range(count))
            return Macro(body, count) if is_plain and definer in (r"\def", r"\gdef") else _OPAQUE
        digit, default = "".join(stream.option() or "0").strip(), stream.option()
        body = _compact(stream.argument())
        if digit not in [*"0123456789"]:
            return _OPAQUE
        return Macro(body, int(digit), None if default is None else _compact(default))
