"""A paper's displays, each with the theorem or section that it belongs to and the conditions said near it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pylatexenc.latexwalker import LatexEnvironmentNode, LatexMacroNode, LatexMathNode, LatexWalker
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec

from evoproof.latex.prose import clauses, hypotheses, nearby, running_text, says_exists, says_small
from evoproof.latex.source import Source

_DISPLAY = re.compile(
    r"(equation|displaymath|(fl)?align|alignat|eqnarray|IEEEeqnarray|gather|multline|dmath)\*?"
)
_USUAL = "theorem lemma corollary proposition claim fact observation definition remark example assumption"
_MARKUP = re.compile(r"(?s)\\(thanks|footnote).*|\\[a-zA-Z]+\*?(?=\s*\{)|\\(?![a-zA-Z\\])\W?|[{}$]")
_PROSE = re.compile(r"(?<= )[^\\{}$\[\]]{20,}")
_HEADING = re.compile(
    r"\\begin\{(?P<name>[^}]*)\}\s*(?P<title>[\[({].{0,150}?(\]|\)|\}(?!\s*[\])])))?", re.DOTALL
)
_RESULT = (
    r"(?:(?:the |\\[a-z]+\{)?[A-Za-z]+\}?[\s~]*)?\(?\\[a-zA-Z]*ref\*?[{\[](?P<label>[^]}]*)"
    r"|(?P<name>[A-Z][a-z]+[\s~]+[A-Z]?[\d.]*\d)"
)
_PROOF_OF = re.compile(rf"\b(?:of|for)\b(?!( the)? proof)[\s~]*(?:{_RESULT})?")
_ANNOUNCED = re.compile(rf"\b(?:prove|proving|[pP]roof\s+of|return\s+to)[\s~]+(?:{_RESULT})")
_PARAGRAPH = re.compile(r"\n\s*\n|\\(?:begin|end)\{([^}]*)\}|\\(?:sub)*section")
_REACH = 5_000  # how much of a theorem or a paragraph is searched for what the names are


@dataclass(frozen=True)
class Stretch:
    """LaTeX at a position of the source's text, which fixes what its macros mean."""

    latex: str
    position: int


@dataclass(frozen=True)
class Result:
    name: str
    hypotheses: tuple[Stretch, ...] = ()
    statement: range = range(0)


@dataclass(frozen=True)
class Display:
    """`context` holds the parts of the text that may say what its names are."""

    stretch: Stretch
    result: Result
    nearby: Mapping[Stretch, bool]  # what its sentence supposes, and whether after "for"
    context: tuple[range, ...]
    is_existential: bool
    is_near_a_point: bool


@dataclass(frozen=True)
class _Kind:
    title: str
    counter: str | None
    within: str = ""


def _context() -> Any:
    signatures = {
        "title": "[{",
        "section": "*[{",
        "subsection": "*[{",
        "chapter": "*[{",
        "newtheorem": "*{[{[",
    }
    context = LatexContextDb()
    context.add_context_category("structure", macros=[MacroSpec(*pair) for pair in signatures.items()])
    context.set_unknown_macro_spec(MacroSpec(""))
    context.set_unknown_environment_spec(EnvironmentSpec(""))
    return context


def _plain(latex: str) -> str:
    words = _MARKUP.sub("", latex[:300])
    return " ".join(re.sub(r"[\\~]", " ", words).split())


@dataclass
class Paper:
    source: Source
    title: str = ""
    displays: list[Display] = field(default_factory=list)
    inline: list[Stretch] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._kinds = {name: _Kind(name.capitalize(), name) for name in _USUAL.split()}
        self._counts: Counter[str] = Counter()
        self._numbers: dict[str, str] = {}
        self._section = self._latest = Result("Start of the paper")
        self._has_sections = False
        self._labelled: dict[str, Result] = {}
        self._numbered: dict[str, Result] = {}
        self._text = running_text(self.source.text)
        self._is_appendix = False
        # The walker is slow, so it is not shown plain prose: (where a cut is in its text, all cut so far).
        self._cuts = [(0, 0)]
        for prose in _PROSE.finditer(self.source.text):
            self._cuts.append((prose.start() - self._cuts[-1][1], self._cuts[-1][1] + len(prose[0])))
        walker = LatexWalker(
            _PROSE.sub("", self.source.text), latex_context=_context(), tolerant_parsing=True
        )
        self._visit(walker.get_latex_nodes()[0], None)

    def gaps(self) -> list[str]:
        """The plain words before each inline formula, and after the last."""
        text = self.source.text
        ends = [s.position + len(s.latex) + (2 if text[s.position] == "$" else 4) for s in self.inline]
        starts = [*(stretch.position for stretch in self.inline), len(text)]
        gaps = (text[end:start] for end, start in zip([0, *ends], starts, strict=True))
        return [" ".join(_MARKUP.sub("", gap).replace("~", " ").split()) for gap in gaps]

    def _position(self, walked: int) -> int:
        return walked + self._cuts[bisect_right(self._cuts, walked, key=lambda cut: cut[0]) - 1][1]

    def _latex(self, node: Any) -> str:
        return self.source.text[self._position(node.pos) : self._position(node.pos + node.len)]

    def _arguments(self, node: Any) -> list[str]:
        given = node.nodeargd.argnlist if node.nodeargd else []
        return [re.sub(r"^[{\[]|[}\]]$", "", self._latex(arg)).strip() if arg else "" for arg in given]

    def _visit(self, nodes: Sequence[Any], result: Result | None) -> None:
        for node in filter(None, nodes):
            name = node.environmentname if isinstance(node, LatexEnvironmentNode) else ""
            if isinstance(node, LatexMacroNode):
                self._macro(node)
            elif isinstance(node, LatexMathNode):
                latex = self._latex(node).removeprefix(node.delimiters[0]).removesuffix(node.delimiters[1])
                if node.displaytype == "display":
                    self._display(node, latex, result)
                else:
                    self.inline.append(Stretch(latex, self._position(node.pos)))
            elif _DISPLAY.fullmatch(name):
                self._display(node, self._latex(node), result)
            elif name in self._kinds:
                self._visit(node.nodelist, self._theorem(node, self._kinds[name]))
            elif "proof" in name.lower():
                proved = self._proved(node)
                self._visit(node.nodelist, proved)
                # A second proof with no heading may be that of an earlier theorem.
                self._latest = replace(proved, hypotheses=())
            else:
                self._visit(getattr(node, "nodelist", None) or [], result)

    def _proved(self, proof: Any) -> Result:
        """What a proof is of. Unless that is certain, it gets no hypotheses."""
        start, heading = self._position(proof.pos), _HEADING.match(self._latex(proof)[:300])
        title = heading["title"] or "" if heading else ""
        if heading and heading["name"].lower().endswith("of") and heading["name"].lower() != "proof":
            title = f"of {title[1:]}"
        titled = _PROOF_OF.search(title)
        named = titled or _ANNOUNCED.search(self.source.text[max(0, start - 200) : start].split(r"\end")[-1])
        if named is None:
            return self._latest
        if named["label"]:
            result = self._labelled.get(named["label"], Result(f"Proof of {named['label']}"))
            return result if titled or result is self._latest else replace(result, hypotheses=())
        # A class file may number theorems in its own way.
        name = _plain(named["name"] or title[named.end() : -1])
        result = self._numbered.get(name, Result(f"Proof of {name}"))
        return result if result is self._latest else replace(result, hypotheses=())

    def _macro(self, node: Any) -> None:
        self._is_appendix |= node.macroname == "appendix"
        match node.macroname, self._arguments(node):
            case "appendix", _:
                self._counts["chapter" if "chapter" in self._numbers else "section"] = 0
            case "title", [_, title]:
                self.title = _plain(title)
            case "newtheorem", [star, name, shared, title, within]:
                sharing = self._kinds.get(shared, _Kind("", name, within))
                self._kinds[name] = _Kind(
                    _plain(title) or name, None if star else sharing.counter, sharing.within
                )
            case ("chapter" | "section" | "subsection") as level, [star, _, title]:
                number = (
                    ""
                    if star
                    else self._step(level, {"section": "chapter", "subsection": "section"}.get(level, ""))
                )
                if level != "subsection":
                    self._has_sections = True
                    self._section = self._latest = Result(
                        f"{level.capitalize()} {number}" if number else _plain(title)
                    )

    def _step(self, counter: str, within: str) -> str:
        """The next number of a counter that restarts with each step of `within`."""
        prefix = self._numbers.get(within, "")
        key = f"{counter} {prefix}".strip()
        self._counts[key] += 1
        is_lettered = self._is_appendix and not prefix and counter in ("chapter", "section")
        own = chr(ord("A") + (self._counts[key] - 1) % 26) if is_lettered else str(self._counts[key])
        self._numbers[counter] = f"{prefix}.{own}" if prefix else own
        return self._numbers[counter]

    def _theorem(self, node: Any, kind: _Kind) -> Result:
        statement = self._latex(node)
        number = self._step(kind.counter, kind.within) if kind.counter else ""
        label = re.search(
            r"\\[a-z]*label\{([^}]*)\}", re.split(r"\\begin", statement.removeprefix(r"\begin"))[0]
        )
        name = f"{kind.title} {number}".strip() + (f" ({label[1]})" if label else "")
        start = self._position(node.pos)
        supposed = tuple(Stretch(f, start) for f in hypotheses(self._text[start : start + len(statement)]))
        result = Result(name, supposed, range(start, start + min(len(statement), _REACH)))
        self._numbered[f"{kind.title} {number}"] = result
        if not self._has_sections:
            self._section = Result(f"After {name}")
        if label:
            self._labelled[label[1]] = result
        if not re.match("remark|definition|example|assumption", kind.title, re.IGNORECASE):
            self._latest = result
        return result

    def _display(self, node: Any, latex: str, result: Result | None) -> None:
        text, start, end = self.source.text, self._position(node.pos), self._position(node.pos + node.len)
        before, after = clauses(self._text, start, end)
        owner = result or self._section
        near = {Stretch(latex, start): is_quantified for latex, is_quantified in nearby(before, after)}
        breaks = _PARAGRAPH.finditer(text, reach := max(0, start - _REACH), start)
        opening = max((b.end() for b in breaks if self._parts_text(b[1])), default=reach)
        lead = text[owner.statement.start : start] if start in owner.statement else before
        context = (owner.statement, range(opening, end + len(after)))
        self.displays.append(
            Display(
                Stretch(latex, start),
                owner,
                near,
                context,
                is_existential=says_exists(f"{lead} {after}"),
                is_near_a_point=any(says_small(text[part.start : part.stop]) for part in context),
            )
        )

    def _parts_text(self, environment: str | None) -> bool:
        return environment is None or environment in self._kinds or "proof" in environment.lower()
