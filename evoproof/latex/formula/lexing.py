"""From tokens to atoms: fonts, arguments and words are read here, and layout is dropped."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from evoproof.latex.formula import symbols, tree
from evoproof.latex.formula.arrays import array_atoms, follows_lone_brace, rows_as_list, with_text_conditions
from evoproof.latex.formula.atoms import ENDS_OPERAND, Atom, Role, extent, operand, printed
from evoproof.latex.formula.parsing import node_of
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.signs import add_sign, delimiter, sign_atom
from evoproof.latex.formula.spelling import letters, text_atoms
from evoproof.latex.formula.symbols import SPELLINGS
from evoproof.latex.formula.tree import Node, Symbol, Text, Unparsed
from evoproof.latex.tex.files import UNDECODED
from evoproof.latex.tex.places import Span
from evoproof.latex.tex.stream import Stream
from evoproof.latex.tex.text import CITATIONS, REFERENCES, inline_maths, plain_words
from evoproof.latex.tex.tokens import COMMENT, PICTURES, PROBLEM, Token, commands, spelled

MOST_NESTING = 60
_DIMENSION = re.compile(r"\s*-?\s*[\d.,]*\s*(pt|em|ex|mu|cm|mm|in|bp|\\[a-zA-Z]+)\s*")
_INFIX_FRACTIONS = commands("over choose atop")


class TooDeep(Exception):
    pass


class Lexer:
    def __init__(self, tokens: Sequence[Token], font: str = "", depth: int = 0) -> None:
        if depth > MOST_NESTING:
            raise TooDeep
        self.stream = Stream(tokens)
        self.font = font
        self.depth = depth
        self.atoms: list[Atom] = []

    def all(self) -> list[Atom]:
        while self.stream.rest:
            self.read(self.stream.rest.pop())
        return self.atoms

    def inner(self, tokens: Sequence[Token], font: str | None = None) -> list[Atom]:
        return Lexer(tokens, self.font if font is None else font, self.depth + 1).all()

    def argument(self, font: str | None = None) -> list[Atom]:
        r"""A group, or one symbol with its own arguments, as in `x^\frac{1}{2}`."""
        if self.stream.peek() in ("{", "}", ""):
            return self.inner(self.stream.argument(), font)
        single = Lexer([], self.font if font is None else font, self.depth + 1)
        single.stream = self.stream
        while not single.atoms and (token := self.stream.take()):
            if token.text.isdigit():
                return letters(token, single.font)
            single.read(token)
            if token.text == "{":
                break
        return single.atoms

    def span_from(self, token: Token) -> Span:
        """From `token` to the end of the argument just read."""
        return token.span.joined(self.stream.last.span) if self.stream.last else token.span

    def add(self, node: Node) -> None:
        self.atoms.append(operand(node))

    def read(self, token: Token) -> None:
        text = SPELLINGS.get(token.text, token.text)
        if text in symbols.SILENT or text[0] == COMMENT:
            return
        if text != token.text:
            token = token.saying(text)
        self.stream.last = token
        if reader := _READERS.get(text):
            reader(self, token)
        elif atom := sign_atom(token):
            add_sign(self.atoms, atom)
        elif text[0] == PROBLEM:
            self.add(Unparsed(text[1:], span=token.span))
        elif text.startswith(r"\begin{"):
            self.environment(token)
        elif text[0] == "\\":
            self.command(token)
        elif text in "0123456789":
            self.number(token)
        else:
            self.name(token)

    def name(self, token: Token) -> None:
        rest = self.stream.rest
        if self.font and token.text.isalpha():
            while rest and rest[-1].text.isalpha():
                token = token._replace(text=token.text + rest[-1].text, end=max(token.end, rest.pop().end))
        for atom in letters(token, self.font):
            add_sign(self.atoms, atom)

    def number(self, token: Token) -> None:
        rest = self.stream.rest
        digits, span = token.text, token.span
        while rest:
            ahead = "".join(part.text for part in rest[:-8:-1])
            found = re.match(r"(\d)|(\.)\d|(\{,\}|\\,)\d{3}(?!\d)| \d", ahead, re.ASCII)
            if not found or (found[2] and "." in digits):
                break
            for _ in range(3 if found[3] == "{,}" else 1):
                span = span.joined(rest.pop().span)
            digits += found[1] or found[2] or ""
        self.atoms += letters(Token(digits, *span), self.font)

    def stop(self, token: Token) -> None:
        rest = self.stream.rest
        follows_operand = bool(self.atoms) and self.atoms[-1].role in ENDS_OPERAND
        if rest and rest[-1].text == ".":
            while rest and rest[-1].text == ".":
                self.stream.last = rest.pop()
            self.add(Symbol(r"\dots", span=self.span_from(token)))
        elif rest and rest[-1].text.isdigit() and not follows_operand:
            self.number(token.saying("0."))
        else:
            self.atoms.append(Atom(Role.STOP, ".", token.span))

    def command(self, token: Token) -> None:
        if token.text.startswith(r"\end{"):
            return
        if token.text in symbols.NAMED:
            add_sign(self.atoms, operand(Symbol(token.text[1:], "rm", span=token.span)))
            return
        arguments = []
        while token.text not in symbols.LETTERS and self.stream.rest and self.stream.rest[-1].text == "{":
            tokens = self.stream.argument()
            if tokens:
                arguments.append(node_of(self.inner(tokens)))
        if arguments:
            self.add(tree.Command(token.text, tuple(arguments), span=self.span_from(token)))
        else:
            self.add(Symbol(token.text, "bf" if self.font == "bf" else "", span=token.span))

    def group(self, token: Token) -> None:
        for atom in self.inner(self.stream.until("}")):
            add_sign(self.atoms, atom)

    def script(self, token: Token) -> None:
        # The font of `\mathbf{x_i}` would make its index another name than the `i` outside.
        is_long_word = self.font == "rm" and any(len(part.text) > 1 for part in self.stream.rest[-2:])
        atoms = self.argument("rm" if is_long_word else "")
        span = self.span_from(token).joined(extent(atoms))
        while token.text == "^" and atoms and atoms[0].role is Role.PRIME:
            self.atoms.append(replace(atoms.pop(0), span=span))
        if printed(atoms):
            role = Role.SUP if token.text == "^" else Role.SUB
            self.atoms.append(Atom(role, token.text, span, node_of(atoms, is_script=True)))

    def fraction(self, token: Token) -> None:
        self.stream.option()
        top, bottom = node_of(self.argument()), node_of(self.argument())
        kind = tree.Fraction if token.text == r"\frac" else tree.Binomial
        self.add(kind(top, bottom, span=self.span_from(token)))

    def infix_fraction(self, token: Token) -> None:
        top, self.atoms = self.atoms, []
        bottom = self.all()
        span = extent([*top, *bottom]).joined(token.span)
        if token.text == r"\atop":
            self.atoms = [*top, Atom(Role.SEPARATOR, ",", token.span), *bottom]
        else:
            kind = tree.Fraction if token.text == r"\over" else tree.Binomial
            self.atoms = [operand(kind(node_of(top), node_of(bottom), span=span))]

    def root(self, token: Token) -> None:
        degree = self.stream.option()
        body = node_of(self.argument())
        self.add(tree.Root(body, node_of(self.inner(degree)) if degree else None, span=self.span_from(token)))

    def accent(self, token: Token) -> None:
        base = node_of(self.argument())
        self.add(tree.Accent(symbols.ACCENTS[token.text], base, span=self.span_from(token)))

    def in_font(self, token: Token) -> None:
        font = symbols.FONTS[token.text]
        if self.font == "bf" and font != "bf":
            font = "bf" if font in ("rm", "it") else "bf" + font
        self.extend(token, self.argument(font))

    def extend(self, token: Token, atoms: list[Atom]) -> None:
        """Add an argument's atoms. A single symbol stands where its whole command does."""
        if len(atoms) == 1 and atoms[0].node and atoms[0].role in (Role.OPERAND, Role.WORDS):
            span = self.span_from(token)
            atoms = [replace(atoms[0], span=span, node=replace(atoms[0].node, span=span))]
        for atom in atoms:
            add_sign(self.atoms, atom)

    def switch_font(self, token: Token) -> None:
        self.font = symbols.FONT_SWITCHES[token.text]

    def operator_name(self, token: Token) -> None:
        self.stream.accept("*")
        is_upright = token.text != r"\mathop"
        tokens = self.stream.argument()
        name = re.sub(r"\\[,;! ]|[ ~{}]", "", spelled(tokens))
        if re.fullmatch(r"[a-zA-Z][-a-zA-Z\d]+", name):
            self.extend(token, [operand(Symbol(name, "rm"))])
        else:
            self.extend(token, self.inner(tokens, "rm" if is_upright else ""))

    def spaced_as(self, token: Token) -> None:
        r"""`\mathrel` and `\mathbin` make a sign of anything."""
        atoms = self.argument()
        kept = printed(atoms)
        if len(kept) > 1 or (kept and kept[0].role is Role.OPERAND):
            name = "".join(latex(atom.node) if atom.node else atom.text for atom in kept)
            role = Role.RELATION if token.text == r"\mathrel" else Role.OPERATOR
            if role is Role.OPERATOR or not any(atom.role in (Role.SUB, Role.SUP) for atom in kept):
                atoms = [Atom(role, name, self.span_from(token))]
        self.extend(token, atoms)

    def stacked(self, token: Token) -> None:
        mark = self.argument("")
        base = printed(self.argument())
        span = self.span_from(token)
        role = Role.SUP if token.text == r"\overset" else Role.SUB
        if len(base) == 1 and base[0].role in (Role.RELATION, Role.CONNECTIVE):
            base[0].span = span
        elif not (base and (role is Role.SUB or base[0].role is Role.BIG)):
            self.add(tree.Command(token.text, (node_of(mark), node_of(base)), span=span))
            return
        self.atoms += base
        if printed(mark):
            add_sign(self.atoms, Atom(role, "", span, node_of(mark, is_script=True)))

    def long_arrow(self, token: Token) -> None:
        below = self.stream.option()
        above = node_of(self.argument(""))
        sign = SPELLINGS.get("\\" + token.text[2:], "=")
        role = Role.CONNECTIVE if sign in symbols.CONNECTIVES else Role.RELATION
        note = node_of(self.inner(below, "")) if below else None
        self.atoms.append(Atom(role, sign, self.span_from(token), above=above, below=note))

    def brace(self, token: Token) -> None:
        r"""`\underbrace` names a part, and the part stays where it is."""
        self.stream.option()
        self.atoms += self.argument()
        self.stream.accept(r"\limits")
        if self.stream.accept("_" if "under" in token.text else "^"):
            self.argument()

    def stack(self, token: Token) -> None:
        self.atoms += rows_as_list(self.argument())

    def sized(self, token: Token) -> None:
        following = self.stream.take()
        if following and (atom := delimiter(token, following)):
            self.atoms.append(atom)
        elif following:
            self.stream.push([following])

    def negated(self, token: Token) -> None:
        atoms = printed(self.argument())
        if len(atoms) == 1 and atoms[0].role is not Role.OPERAND:
            sign = r"\ne" if atoms[0].text == "=" else r"\not" + atoms[0].text
            self.atoms.append(Atom(Role.RELATION, sign, self.span_from(token)))
        else:
            self.add(tree.Command(token.text, (node_of(atoms),), span=self.span_from(token)))

    def text(self, token: Token) -> None:
        font = "rm" if token.text in REFERENCES | CITATIONS else symbols.TEXT_FONTS[token.text]
        if token.text in symbols.TEXT_FONTS:
            tokens = self.stream.argument()
        else:
            self.stream.accept("*")
            self.stream.option()
            tokens = [token, token.saying("{"), *self.stream.argument(), token.saying("}")]
        self.extend(token, self.words_and_maths(tokens, font))

    def words_and_maths(self, tokens: Sequence[Token], font: str) -> list[Atom]:
        stream = Stream(tokens)
        atoms: list[Atom] = []
        words: list[Token] = []
        maths_font = ""
        while stream.rest:
            token = stream.rest.pop()
            is_opener = token.text in ("$", r"\(", r"\ensuremath")
            if is_opener and (maths := inline_maths(token, stream)) is not None:
                atoms += text_atoms(words, font) + self.inner(maths, maths_font)
                words = []
                continue
            if token.text == r"\boldmath":
                maths_font = "bf"
            font = symbols.FONT_SWITCHES.get(token.text) or symbols.TEXT_FONTS.get(token.text) or font
            words.append(token)
        return atoms + text_atoms(words, font)

    def marginal(self, token: Token) -> None:
        """A label, a tag, or a footnote, which is dropped."""
        self.stream.accept("*")
        self.stream.option()
        tokens = self.stream.argument()
        span = self.span_from(token)
        if token.text == r"\label":
            self.atoms.append(Atom(Role.LABEL, spelled(tokens), span))
        elif token.text == r"\tag":
            inside = self.words_and_maths(tokens, "rm")
            self.atoms.append(Atom(Role.TAG, "", span, Text(*plain_words(tokens), span=span), inside=inside))

    def row(self, token: Token) -> None:
        self.atoms.append(Atom(Role.ROW, token.text, token.span))
        rest = self.stream.rest
        if rest and rest[-1].text == "*":
            rest.pop()
        if re.match(rf"\s*\[{_DIMENSION.pattern}\]", "".join(part.text for part in rest[:-12:-1])):
            self.stream.option()

    def skip(self, token: Token) -> None:
        if token.text in symbols.KERNS:
            length = ""
            while self.stream.rest and len(length) < 12 and not _DIMENSION.fullmatch(length):
                length += self.stream.rest.pop().text
        else:
            self.stream.accept("*")
            length = spelled(self.stream.argument())
        if "-" not in length and "mu" not in length:
            self.atoms.append(Atom(Role.GAP, "", token.span))

    def assignment(self, token: Token) -> None:
        self.stream.accept("=")
        while self.stream.peek() and self.stream.peek() in "-0123456789":
            self.stream.take()

    def environment(self, token: Token) -> None:
        name = token.text[7:-1]
        kind = name.rstrip("*")
        if kind in ("array", "subarray", "alignedat", "tabular", "IEEEeqnarraybox"):
            self.stream.option()
            self.stream.argument()
        elif kind in ("aligned", "gathered", "multlined") or name.endswith("matrix*"):
            ahead = "".join(part.text for part in self.stream.rest[:-4:-1])
            if re.fullmatch(r"\[[tbclr]\]", ahead):
                self.stream.option()
        if not (kind.endswith(("matrix", "cases", "array", "aligned", "tabular")) or kind in PICTURES):
            return
        body = self.stream.until(rf"\end{{{name}}}", token.text)
        span = self.span_from(token)
        if kind in PICTURES or kind == "tabular":
            self.add(Unparsed(f"a {kind} is not read", span=span))
        else:
            rows = self.inner(with_text_conditions(body) if name.endswith("cases*") else body)
            if follows_lone_brace(self.atoms, self.stream):
                kind = "cases"
            self.atoms += array_atoms(kind, rows, span, printed(self.atoms), is_outermost=not self.depth)


_SIZED = [size + side for size in symbols.SIZES for side in ("", "l", "r", "m")]
_READERS: dict[str, Callable[[Lexer, Token], None]] = {
    **dict.fromkeys("^_", Lexer.script),
    **dict.fromkeys(commands("frac binom"), Lexer.fraction),
    **dict.fromkeys(_INFIX_FRACTIONS, Lexer.infix_fraction),
    **dict.fromkeys(symbols.ACCENTS, Lexer.accent),
    **dict.fromkeys(symbols.FONTS, Lexer.in_font),
    **dict.fromkeys(symbols.FONT_SWITCHES, Lexer.switch_font),
    **dict.fromkeys([*symbols.TEXT_FONTS, *REFERENCES, *CITATIONS], Lexer.text),
    **dict.fromkeys(commands("operatorname operatornamewithlimits mathop"), Lexer.operator_name),
    **dict.fromkeys(commands("mathrel mathbin"), Lexer.spaced_as),
    **dict.fromkeys(commands("overset underset"), Lexer.stacked),
    **dict.fromkeys(
        commands("xrightarrow xleftarrow xRightarrow xLeftrightarrow xlongequal"), Lexer.long_arrow
    ),
    **dict.fromkeys(commands("underbrace overbrace underbracket overbracket"), Lexer.brace),
    **dict.fromkeys([*commands("left right middle mleft mright"), *_SIZED], Lexer.sized),
    **dict.fromkeys(commands("label tag footnote"), Lexer.marginal),
    **dict.fromkeys(symbols.KERNS | commands("hspace mspace"), Lexer.skip),
    **dict.fromkeys(commands("penalty predisplaypenalty postdisplaypenalty"), Lexer.assignment),
    "{": Lexer.group,
    "}": lambda lexer, token: lexer.add(Unparsed("a } closes nothing", span=token.span)),
    UNDECODED: lambda lexer, token: lexer.add(Unparsed("a character is not UTF-8", span=token.span)),
    ".": Lexer.stop,
    r"\\": Lexer.row,
    r"\sqrt": Lexer.root,
    r"\substack": Lexer.stack,
    r"\not": Lexer.negated,
}
