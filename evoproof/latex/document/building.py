"""Walk through a paper's tokens, and sort them into prose, formulas and scopes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evoproof.errors import InputError
from evoproof.latex.document import displays, headings
from evoproof.latex.document.algorithms import rewrite_keyword
from evoproof.latex.document.model import Citation, Comment, Display, Inline, Kind, Reference, Scope
from evoproof.latex.document.numbering import Numbering
from evoproof.latex.document.scopes import Outline
from evoproof.latex.document.unfenced import LONGEST_HEADING, Unfenced
from evoproof.latex.tex import environments
from evoproof.latex.tex.files import UNDECODED
from evoproof.latex.tex.places import Notice, Span
from evoproof.latex.tex.stream import Runaway, Stream
from evoproof.latex.tex.text import (
    CITATIONS,
    REFERENCES,
    inline_maths,
    labels_after,
    plain_words,
    printed_text,
)
from evoproof.latex.tex.tokens import COMMENT, PARAGRAPH, PICTURES, Token, commands, spelled

MOST_FAULTS = 200
_MOST_NESTING = 100
_WITH_AN_ARGUMENT = environments.starred("alignat xalignat IEEEeqnarray empheq minipage tabular multicols")
_UNREAD = PICTURES | {"thebibliography", "biblist"}
_END_MARKS = commands("qed QED qedsymbol blacksquare square Box")


@dataclass
class _Frame:
    """An open environment. `outer` is the scope that was open before it."""

    name: str
    outer: Scope
    is_plain: bool = True  # it opens no scope of its own


class Builder:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.outline = Outline()
        self.stream = Stream(tokens)
        self.notices: list[Notice] = []
        self.title = ""
        self.relabelled: dict[Scope, Scope] = {}  # a theorem with the label of an earlier one
        self.unfenced = Unfenced(self.outline)
        self._frames: list[_Frame] = []
        self._restatable: dict[str, Scope] = {}
        self._numbering = Numbering()
        self._depth = 0

    def _notice(self, token: Token, message: str) -> None:
        self.notices.append(Notice(token.span, message))
        if len(self.notices) > MOST_FAULTS:
            raise InputError(
                f"{self.notices[0]}; with over {MOST_FAULTS} such faults, the paper cannot be read"
            )

    def read_all(self) -> None:
        rest, outline = self.stream.rest, self.outline
        while rest:
            token = rest.pop()
            text = token.text
            if text[0].isalpha() or text == " ":
                if text[0].isupper() and self._begins_a_paragraph():
                    self.unfenced.at_first_word([token, *rest[:-LONGEST_HEADING:-1]])
                outline.write(text, token)
                continue
            try:
                self._read(token)
            except Runaway as error:
                self._notice(token, f"after {text}, {error}")

    def _begins_a_paragraph(self) -> bool:
        """Titles and footnotes do not count."""
        words = self.outline.words
        return self.outline.is_fresh and not self._depth and all(word in " (" for word in words)

    def _read(self, token: Token) -> None:
        text, outline = token.text, self.outline
        self.stream.last = token
        is_command = text[0] == "\\"
        if is_command and outline.scope.within(Kind.ALGORITHM) and rewrite_keyword(token, self.stream):
            return
        if reader := _READERS.get(text):
            reader(self, token)
        elif text.startswith(r"\begin{"):
            self._begin(token, text[7:-1])
        elif text.startswith(r"\end{"):
            self._end(text[5:-1])
        elif text[0] == COMMENT:
            outline.add(Comment, token.span, text[1:])
        elif text in self._restatable:
            self._restate(token)
        elif words := printed_text(token):
            outline.write(words, token)

    def _inside(self, tokens: Sequence[Token]) -> None:
        if self._depth > _MOST_NESTING:
            raise Runaway(f"titles or footnotes nest deeper than {_MOST_NESTING}")
        outer, self.stream = self.stream, Stream(tokens)
        self._depth += 1
        self.read_all()
        self._depth -= 1
        self.stream = outer

    def _span_from(self, token: Token) -> Span:
        return token.span.joined((self.stream.last or token).span)

    def _entitle(self, scope: Scope, tokens: Sequence[Token] | None) -> None:
        if not tokens:
            return
        scope.title, cited = plain_words(tokens)
        self.outline.cited[scope] = self.outline.cited.get(scope, ()) + cited
        self._inside(tokens)
        self.outline.new_paragraph()

    # Maths

    def inline(self, token: Token) -> None:
        rest = self.stream.rest
        if token.text == "$" and rest and rest[-1].text == "$":
            rest.pop()
            self.display(token, "$$")
            return
        tokens = inline_maths(token, self.stream)
        if tokens is None:
            self._notice(token, f"a {token.text} is not closed in its paragraph")
        elif spelled(tokens) in _END_MARKS:
            self.unfenced.at_end_mark()
        elif spelled(tokens):
            self._comments_in(tokens)
            self.outline.add(Inline, self._span_from(token), tokens)

    def display(self, token: Token, name: str = r"\[") -> None:
        tokens = displays.body_of(name, self.stream)
        whole = self._span_from(token)
        parts = list(displays.stretches(tokens))
        for maths, words in parts:
            if spelled(maths):
                self._add_display(
                    maths, name, whole if len(parts) == 1 else maths[0].span.joined(maths[-1].span)
                )
            self._inside(words)

    def _add_display(self, tokens: list[Token], name: str, span: Span) -> None:
        outline = self.outline
        self._comments_in(tokens)
        labels = displays.labels_in(tokens)
        display = outline.items[-1] if outline.items else None
        is_next = display and display.scope is outline.scope and not "".join(outline.words).strip()
        if is_next and isinstance(display, Display) and displays.goes_on(display.tokens, tokens):
            display.tokens += [tokens[0].saying(r"\\"), *tokens]
            display.environment, display.span = "gather", display.span.joined(span)
        else:
            display = outline.add(Display, span, tokens, name)
        display.labels += labels
        for label in labels:
            outline.labels.setdefault(label, display)

    def _comments_in(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if token.text[0] == COMMENT:
                self.outline.add(Comment, token.span, token.text[1:])

    # Commands

    def reference(self, token: Token) -> None:
        labels = labels_after(self.stream)
        self.outline.add(Reference if token.text in REFERENCES else Citation, self._span_from(token), labels)

    def label(self, token: Token) -> None:
        self.stream.option()
        label = spelled(self.stream.argument())
        scope = self.outline.scope
        scope.labels.append(label)
        earlier = self.outline.labels.setdefault(label, scope)
        if isinstance(earlier, Scope) and earlier is not scope and earlier.kind is scope.kind is Kind.THEOREM:
            self.relabelled[scope] = earlier

    def section(self, token: Token) -> None:
        name = token.text[1:]
        is_numbered = not self.stream.accept("*")
        self.stream.option()
        title = self.stream.argument()
        lower = headings.SECTIONS[headings.SECTIONS.index(name) :]
        if name.endswith("paragraph") and self.unfenced.open(*plain_words(title), token):
            self._entitle(self.outline.scope, title)
            return
        if not name.endswith("paragraph") or not self.outline.scope.within(Kind.PROOF):
            self.unfenced.close()
        for scope in list(self.outline.scope.outwards()):
            if scope.kind not in (Kind.SECTION, Kind.CASE):
                break
            if scope.name in lower:
                self.outline.close(scope)
        section = self.outline.open(Kind.SECTION, name, token.span)
        section.number = self._numbering.next_section(name) if is_numbered else ""
        self._entitle(section, title)

    def appendix(self, token: Token) -> None:
        self._numbering.begin_appendix()

    def item(self, token: Token) -> None:
        outline = self.outline
        holder = next((scope for scope in outline.scope.outwards() if scope.kind is not Kind.CASE), None)
        if holder and holder.kind is Kind.ITEM:
            outline.close(holder)
        title = self.stream.option()
        if outline.scope.kind is not Kind.LIST:
            outline.new_paragraph()
            self.stream.push(title or [])
            return
        self._entitle(outline.open(Kind.ITEM, "item", token.span), title)

    def footnote(self, token: Token) -> None:
        self.stream.option()
        tokens = self.stream.argument()
        paragraph = self.outline.paragraph
        scope = self.outline.open(Kind.ASIDE, token.text[1:], token.span)
        self._inside(tokens)
        self.outline.close(scope)
        self.outline.paragraph = paragraph

    def paper_title(self, token: Token) -> None:
        self.stream.option()
        self.title = self.title or plain_words(self.stream.argument())[0]

    def space(self, token: Token) -> None:
        if token.text == UNDECODED:
            message = "a character is not UTF-8, and was read as a space; save the file as UTF-8"
            if not any(old.message == message and old.span.source is token.source for old in self.notices):
                self.notices.append(Notice(token.span, message))
        elif token.text == r"\hspace":
            self.stream.accept("*")
            self.stream.argument()
        elif self.stream.rest and self.stream.rest[-1].text == "[":
            self.stream.option()
        self.outline.write(" ", token)

    # Environments

    def _begin(self, token: Token, name: str) -> None:
        outline, stream = self.outline, self.stream
        if name in _WITH_AN_ARGUMENT:
            stream.option()
            stream.argument()
        if name in environments.DISPLAYS:
            if name.startswith("dmath") and stream.rest and stream.rest[-1].text == "[":
                stream.option()
            self.display(token, name)
        elif name == "math":
            outline.add(Inline, token.span, stream.until(r"\end{math}"))
        elif name in _UNREAD:
            stream.until(rf"\end{{{name}}}", token.text)
        elif len(self._frames) > _MOST_NESTING:
            raise Runaway(f"environments nest deeper than {_MOST_NESTING}")
        elif name != "document":
            scope = self._open(token, name)
            self._frames.append(_Frame(name, (scope.parent if scope else None) or outline.scope, not scope))

    def _open(self, token: Token, name: str) -> Scope | None:
        outline, stream = self.outline, self.stream
        if stream.accept(environments.THEOREM):
            return self._declared_theorem(token, name)
        if headings.is_proof(name):
            if outline.scope.kind is Kind.PROOF and outline.scope.first == len(outline.items):
                self._entitle(outline.scope, stream.option())
                return None
            self.unfenced.close()
            scope = outline.open(Kind.PROOF, "proof", token.span)
            has_argument = name != "proof" and stream.peek() == "{"
            self._entitle(scope, stream.argument() if has_argument else stream.option())
            return scope
        if (standard := headings.standard_name(name)) and not stream.peek().startswith(r"\begin{"):
            return self._theorem(token, standard, stream.option())
        for plain, names in _PLAIN_SCOPES:
            if name in names:
                stream.option()
                return outline.open(plain, name.rstrip("*"), token.span)
        return None

    def _declared_theorem(self, token: Token, name: str) -> Scope:
        heading, cited = plain_words(self.stream.argument())
        counter, within = spelled(self.stream.argument()), spelled(self.stream.argument())
        if heading.lower().startswith("proof"):
            scope = self.outline.open(Kind.PROOF, "proof", token.span)
            self._entitle(scope, self.stream.option())
            return scope
        kind = headings.name_in(heading) or headings.standard_name(name) or heading.lower() or name
        scope = self._theorem(token, kind, self.stream.option())
        self.outline.cited[scope] = self.outline.cited.get(scope, ()) + cited
        if written := re.search(r"\b[A-Z]?[\d.]*\d", heading):
            scope.number = written[0]
        elif counter and not cited:
            scope.number = self._numbering.next_theorem(counter, within)
        if cited:
            scope.title = f"{scope.title} restated".strip()
        return scope

    def _theorem(self, token: Token, name: str, title: list[Token] | None) -> Scope:
        self.unfenced.close()
        scope = self.outline.open(Kind.THEOREM, name, token.span)
        self._entitle(scope, title)
        return scope

    def restatable(self, token: Token) -> None:
        self._restatable["\\" + spelled(self.stream.argument())] = self.outline.scope

    def _restate(self, token: Token) -> None:
        self.stream.accept("*")
        original = self._restatable[token.text]
        scope = self._theorem(token, original.name, None)
        scope.restates = original
        self.outline.close(scope)

    def _end(self, name: str) -> None:
        places = [place for place, frame in enumerate(self._frames) if frame.name == name]
        if not places:
            return
        frame = self._frames[places[-1]]
        del self._frames[places[-1] :]
        opened = list(self.outline.scope.outwards())
        if frame.outer not in opened:
            return
        for scope in opened[: opened.index(frame.outer)]:
            if not frame.is_plain or scope in self.unfenced.scopes:
                self.outline.close(scope)


_PLAIN_SCOPES = (
    (Kind.LIST, environments.LISTS),
    (Kind.ALGORITHM, environments.ALGORITHMS),
    (Kind.ASIDE, environments.ASIDES),
)
_READERS: dict[str, Callable[[Builder, Token], None]] = {
    **dict.fromkeys(["$", r"\(", r"\ensuremath"], Builder.inline),
    **dict.fromkeys(REFERENCES | CITATIONS, Builder.reference),
    **dict.fromkeys([f"\\{name}" for name in headings.SECTIONS], Builder.section),
    **dict.fromkeys(commands("footnote footnotetext thanks caption"), Builder.footnote),
    **dict.fromkeys([UNDECODED, r"\hspace", r"\\"], Builder.space),
    **dict.fromkeys(_END_MARKS, lambda builder, _: builder.unfenced.at_end_mark()),
    PARAGRAPH: lambda builder, _: builder.unfenced.at_paragraph(),
    r"\[": Builder.display,
    environments.RESTATABLE: Builder.restatable,
    r"\label": Builder.label,
    r"\item": Builder.item,
    r"\appendix": Builder.appendix,
    r"\title": Builder.paper_title,
}
