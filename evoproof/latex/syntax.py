"""From tidied LaTeX to a parse tree: names, numbers, arguments and which bar opens."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

from evoproof.latex.spacing import WORD_FONTS
from evoproof.latex.old_tex import (
    MOST_NESTING,
    PROBLEM,
    Node,
    Unreadable,
    flattened,
    two_readings,
    without_spaces,
    written,
)
from evoproof.latex.tidying import commands
from evoproof.latex.typesetting import GREEK
from evoproof.latex.words import ENDS_OPERAND, check_word

RELATIONS = {"<": "lt", r"\le": "le", ">": "gt", r"\ge": "ge", "=": "eq", r"\ne": "ne"}
FENCES = {"(": ")", "[": "]", r"\{": r"\}"}
FENCES |= {f"\\l{kind}": f"\\r{kind}" for kind in ("floor", "ceil", "angle", "vert", "Vert")}
_FUNCTIONS = {name: name for name in ("ln", "log", "lg", "exp", "min", "max", "sinh", "cosh", "tanh", "Pr")}
_FUNCTIONS |= {"Var": "Var", "var": "Var", "Prob": "Pr", "root": "root"}
_UPRIGHT = {"E": "E", "P": "Pr", "V": "Var"}
_TYPES = {
    **dict.fromkeys([*RELATIONS, r"\in"], "RELATION"),
    **dict.fromkeys("+-", "SIGN"),
    **dict.fromkeys([r"\cdot", r"\times", "*"], "TIMES"),
    "/": "SLASH",
    "!": "FACTORIAL",
    ",": "_COMMA",
    ":": "_COLON",
    r"\infty": "INFINITY",
    r"\dots": "DOTS",
    r"\lor": "_OR",
    r"\land": "_AND",
    r"\lnot": "_NOT",
    r"\forall": "_FORALL",
}
_FONTS = commands("mathrm text mathit mathbf mathbb mathcal mathfrak")
_ACCENTS = commands("hat tilde bar check dot ddot underline mathcal mathfrak")
# Typed without a backslash these print as products of letters, which no author means.
_WORD = re.compile(
    "log|ln|exp|sin|cos|tan|m(in|ax|od)|sqrt|opt|^(var|err|reg|val|len|de[gt]|dim|gap|vol|alg|eps|pi|Pr)$"
    "|^(and|or|for|iff?|but|not|all)$"
)
_LACKS = {
    "integrals": commands("int iint oint"),
    "derivatives": commands("partial"),
    "limits": commands("lim limsup liminf to rightarrow longrightarrow"),
    "suprema or infima": commands("sup inf arg"),
    "trigonometric functions": commands("sin cos tan cot arcsin arccos arctan"),
    "sets": commands("cup cap subset subseteq supset supseteq setminus bigcup bigcap emptyset notin #"),
    "approximate comparisons": commands("approx sim simeq lesssim gtrsim ll gg asymp propto"),
    "conditional probabilities or divisibility": commands("mid"),
    "congruences": commands("equiv pmod bmod mod"),
    "matrices": commands("det preceq succeq succ prec otimes"),
    "existence statements": commands("exists"),
}


@cache
def _grammar() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", keep_all_tokens=True)


def parse(nodes: Sequence[Node]) -> Tree[Token]:
    lexer = _Lexer(nodes)
    parser = _grammar().parse_interactive()
    for place, token in enumerate([*lexer.tokens, Token("$END", "")]):
        try:
            tree: Tree[Token] = parser.feed_token(token)
        except UnexpectedToken:
            seen = " ".join(lexer.tokens[max(0, place - 5) : place + 1])
            problem = f"unexpected {token} in '{seen}'" if token else "the formula ends too early"
            raise Unreadable(f"{problem}; check that each operator has its operands") from None
    for branch in tree.iter_subtrees():
        branch.children = [c for c in branch.children if not (isinstance(c, Token) and c.type[0] == "_")]
    return tree


def suffixed(name: str, suffix: str) -> str:
    """`name` with one more subscript; primes stay last."""
    stem = name.rstrip("'")
    return f"{stem}_{suffix}{name[len(stem) :]}"


def letter_of(name: str) -> str:
    """`name` without its subscripts and primes."""
    return name.rstrip("'").split("_")[0]


def _is_letter(node: Node) -> bool:
    return isinstance(node, str) and node.isascii() and node.isalpha()


def _is_digit(node: Node) -> bool:
    return isinstance(node, str) and node.isascii() and node.isdigit()


def _argument(rest: list[Node], owner: str) -> list[Node]:
    """Take one TeX argument off `rest`, which is reversed."""
    while rest[-1:] == [" "]:
        rest.pop()
    if not rest:
        raise Unreadable(f"{owner} lacks an argument")
    node = rest.pop()
    if isinstance(node, list):
        return node
    if owner in ("^", "_", r"\sqrt") and _is_digit(node) and rest and _is_digit(rest[-1]):
        raise two_readings(
            f"{owner}{node}{rest[-1]}", f"{owner}{{{node}{rest[-1]}}}", f"{owner}{{{node}}} {rest[-1]}"
        )
    return [node, _argument(rest, node)] if node in _FONTS | _ACCENTS else [node]


def _next(rest: list[Node]) -> Node:
    return next((node for node in reversed(rest) if node != " "), "")


class _Lexer:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.tokens: list[Token] = []
        self.open: list[str] = []
        source = written(nodes)
        self.has_two_epsilons = bool(re.search(r"\\epsilon(?![a-zA-Z])", source))
        self.runs_with: defaultdict[str, set[str]] = defaultdict(set)
        for run in set(re.findall(r"\\[a-zA-Z]+|([a-zA-Z]+)", source)):
            for letter in set(run):
                self.runs_with[letter].add(run)
        # ||x|| is a norm only where every bar has a twin; ||x| - |y|| is not.
        self.bars_are_doubled = "|" not in source.replace(r"\|", " ").replace("||", "")
        self.words: list[tuple[int, bool]] = []  # where each upright name is, and whether it is spaced
        self.read(nodes)
        self.expect_closed(0)
        for place, is_spaced in self.words:
            check_word(self.tokens, place, is_spaced=is_spaced)

    def emit(self, kind: str, value: str) -> None:
        self.tokens.append(Token(kind, value))

    def expect_closed(self, depth: int) -> None:
        if self.open[depth:]:
            if self.open[-1] in ("|", r"\|"):
                raise Unreadable(
                    "a bar has no partner; claims have no conditional probabilities or divergences"
                )
            raise Unreadable(f"{self.open[-1]} is never closed; check the brackets")

    def group(self, nodes: Sequence[Node], *, is_label: bool = False) -> None:
        self.emit("_BEGIN", "{")
        self.open.append("{")
        depth = len(self.open)
        self.read(nodes, is_label=is_label)
        self.expect_closed(depth)
        self.open.pop()
        self.emit("_END", "}")

    def read(self, nodes: Sequence[Node], *, is_label: bool = False) -> None:
        for infix, kind, name in ((r"\over", "FRACTION", r"\frac"), (r"\choose", "BINOMIAL", r"\binom")):
            if infix in nodes:
                self.emit(kind, name)
                self.group(nodes[: nodes.index(infix)])
                return self.group(nodes[nodes.index(infix) + 1 :])
        rest = list(reversed(nodes))
        while rest:
            node = rest.pop()
            if isinstance(node, list):
                self.braces(node, rest, is_label)
            elif _is_letter(node):
                self.letters(node, rest, is_label)
            elif _is_digit(node) or (node == "." and rest and _is_digit(rest[-1])):
                self.number(node, rest)
            elif node == " " and rest[-2:] == ["=", "!"]:
                raise two_readings("a != b", r"a \ne b", "a! = b")
            elif node not in (" ", "&", r"\quad", r"\\"):
                self.symbol(node, rest)

    def braces(self, nodes: list[Node], rest: list[Node], is_label: bool) -> None:
        """Braces do not print, so they group only under a power."""
        inside = without_spaces(nodes)
        if len(inside) > 1 and _next(rest) in ("^", "!"):
            self.emit("BRACED", "")
            self.group(nodes)
        elif r"\over" in nodes or r"\choose" in nodes:
            self.read(nodes, is_label=is_label)
        else:
            rest.extend([" ", *reversed(nodes), " "])

    def number(self, digits: str, rest: list[Node]) -> None:
        while rest:
            if _is_digit(rest[-1]) or (rest[-1] in (".", ["."]) and rest[1:] and _is_digit(rest[-2])):
                digits += "".join(flattened(rest.pop()))
            elif rest[-1] in (" ", [","]) and re.match(r"\d{3}(?!\d)", written(rest[-2:-6:-1])):
                rest.pop()
            else:
                break
        if digits.count(".") > 1 or rest[-1:] == [[","]]:
            raise Unreadable(
                f"the number that starts {digits[:20]} is not clear; write decimals with a point"
            )
        if re.match(r"[eE]-?\d", written(rest[:-4:-1])):
            raise Unreadable(
                rf"{digits}e... reads two ways; write {digits} \cdot 10^{{...}} or {digits} \cdot e"
            )
        if re.match(r",\d{3}(?!\d)", written(rest[:-6:-1])) and len(digits) <= 3 and "." not in digits:
            raise Unreadable(f"{digits},... reads as one number or two; remove the comma, or add a space")
        self.emit("NUMBER", digits)

    def letters(self, run: str, rest: list[Node], is_label: bool) -> None:
        while rest and _is_letter(rest[-1]):
            run += str(rest.pop())
        if is_label and len(run) > 2 and not set(run) <= set("ijkl"):
            return self.emit("NAME", run)
        if run in ("Pr", "Var") and _next(rest) in ("(", "["):
            return self.emit("FUNCTION", run)
        strangers = [letter for letter in run if self.runs_with[letter] <= {run}]
        is_long = len(run) > 3 or (len(run) == 3 and run.isupper())
        if not is_label and (_WORD.search(run) or (is_long and len(strangers) > 1)):
            word = rf"\{run}" if run in (*_FUNCTIONS, "pi", "sqrt") else rf"\mathrm{{{run}}}"
            raise Unreadable(f"{run} reads two ways; write {word}, or space the factors: {' '.join(run)}")
        if (
            not is_label
            and (digits := re.match(r"\d+(?![\d.]| ?\^)", written(rest[:-9:-1])))
            and rest[-1] != " "
        ):
            raise two_readings(f"{run}{digits[0]}", f"{run}_{{{digits[0]}}}", rf"{run} \cdot {digits[0]}")
        for letter in run[:-1]:
            self.emit("NAME", letter)
        self.name(run[-1], rest, "JOINED_NAME" if run[1:] and run[-2] in strangers else "NAME")

    def name(self, name: str, rest: list[Node], kind: str = "NAME") -> None:
        """A name with its primes and stars, which may come after its subscript."""
        scripts = []
        while (mark := _next(rest)) in ("'", "^", "_"):
            _argument(rest, name)
            script: list[Node] = ["'"] if mark == "'" else _argument(rest, str(mark))
            decoration = written(script).replace(r"\prime", "'").replace(" ", "")
            if mark != "_" and decoration and not decoration.strip("'"):
                name += decoration
            elif mark == "^" and decoration in ("*", r"\cdot", r"\star"):
                name = suffixed(name, "star")
            elif mark == "^" and decoration in ("+", "-"):
                name = suffixed(name, "plus" if decoration == "+" else "minus")
            elif decoration in ("+", "-"):
                name = suffixed(name, "pos" if decoration == "+" else "neg")
            else:
                scripts.append((str(mark), script))
        self.emit(kind, name)
        for mark, script in scripts:
            self.script(mark, script, is_label=mark == "_")

    def script(self, mark: str, script: list[Node], *, is_label: bool = False) -> None:
        if mark == "^" and re.fullmatch(r"\{?(\\top|\\(mathrm|text) ?\{?T\}?)\}?", written(script)):
            return self.emit("TRANSPOSE", r"^\top")
        if mark == "^" and re.match(r"\\underline|\\bar ?\{?[a-z]", written(script)):
            raise Unreadable("a bar on an exponent may mean a falling or rising power; write the product out")
        self.emit("SUPERSCRIPT" if mark == "^" else "SUBSCRIPT", mark)
        self.group(script, is_label=is_label)

    def symbol(self, symbol: str, rest: list[Node]) -> None:
        if symbol in _TYPES:
            self.emit(_TYPES[symbol], symbol)
        elif symbol in (r"\sum", r"\prod"):
            self.operator(symbol, rest)
        elif symbol in ("^", "_"):
            self.script(symbol, _argument(rest, symbol))
        elif symbol in (r"\frac", r"\binom"):
            self.emit("FRACTION" if symbol == r"\frac" else "BINOMIAL", symbol)
            self.group(_argument(rest, symbol))
            self.group(_argument(rest, symbol))
        elif symbol == r"\sqrt":
            self.root(rest)
        elif symbol in (*FENCES, *FENCES.values(), "|", r"\|"):
            self.fence(symbol, rest)
        elif symbol[1:] in _FUNCTIONS:
            self.emit("FUNCTION", _FUNCTIONS[symbol[1:]])
        elif symbol[1:] in GREEK:
            self.name(self.spelt([symbol]), rest)
        elif symbol == r"\nabla":
            self.name(f"grad_{self.spelt(_argument(rest, symbol))}", rest)
        elif symbol in _FONTS | _ACCENTS:
            self.styled(symbol, _argument(rest, symbol), rest)
        else:
            raise _unknown(symbol)

    def operator(self, symbol: str, rest: list[Node]) -> None:
        """A minus straight after the limits is the sign of the body."""
        self.emit("OPERATOR", symbol)
        while _next(rest) in ("^", "_"):
            self.symbol(str(_argument(rest, symbol)[0]), rest)
        if _next(rest) == "-":
            self.emit("NEGATIVE", str(_argument(rest, symbol)[0]))

    def root(self, rest: list[Node]) -> None:
        self.emit("ROOT", r"\sqrt")
        if _next(rest) == "[" and "]" in rest:
            _argument(rest, "[")
            self.group(list(iter(rest.pop, "]")))
        if _next(rest) == "(":
            raise Unreadable(r"\sqrt(x) prints a root over the bracket alone; write \sqrt{x}")
        self.group(_argument(rest, r"\sqrt"))

    def styled(self, style: str, inside: list[Node], rest: list[Node]) -> None:
        word = written(inside).strip("{}")
        if style == r"\mathrm" and word.startswith(
            (r"\math", r"\text")
        ):  # an operator made of a styled letter
            return rest.extend(reversed([r"\Pr"] if re.fullmatch(r".*\bP\}? ?r", word) else inside))
        is_applied = _next(rest) in ("(", "[", r"\{", "_")
        if style in (r"\mathrm", r"\text") and word in _FUNCTIONS:
            self.emit("FUNCTION", _FUNCTIONS[word])
        elif style in _FONTS - _ACCENTS - {r"\mathit"} and word in _UPRIGHT and (is_applied or word == "E"):
            self.emit("FUNCTION", _UPRIGHT[word])
        elif style == r"\mathbf" and word in ("Pr", "Var"):
            self.emit("FUNCTION", word)
        elif (style, word) == (r"\mathrm", "H") and _next(rest) == "_":
            self.emit("FUNCTION", "harmonic")
        elif (style, word) == (r"\mathcal", "O"):
            self.name("O", rest)
        elif style in (r"\mathrm", r"\text") and word in ("and", "or"):
            self.emit(f"_{word.upper()}", word)
        elif style in (r"\mathrm", r"\text") and word in ("d", "i"):
            raise Unreadable(f"an upright {word} is a differential or imaginary; claims have neither")
        elif style in _ACCENTS and word in ("O", r"\mathcal{O", r"\mathcal O", r"\Omega", r"\Theta"):
            raise Unreadable("claims have no growth rates that hide logarithms; write the factors out")
        else:
            if style in WORD_FONTS and not word.startswith("\\"):
                self.words.append((len(self.tokens), " " in flattened(inside)))
            self.name(self.spelt([style, inside]), rest)

    def spelt(self, nodes: Sequence[Node]) -> str:
        """The name for a letter or a word in its fonts and accents."""
        match without_spaces(nodes):
            case [list(inner)]:
                return self.spelt(inner)
            case [r"\varepsilon"] if not self.has_two_epsilons:
                return "epsilon"
            case [str(letter)] if _is_letter(letter) or letter[1:] in GREEK:
                return letter.lstrip("\\")
            case [str(style), inner] if style in _ACCENTS or style == r"\mathbf":
                return suffixed(self.spelt([inner]), style[1:].removeprefix("math"))
            case [r"\mathrm" | r"\text" | r"\mathit", inner]:
                word = written(inner if isinstance(inner, list) else [inner]).replace(r"\_", "_")
                if re.fullmatch(r"[a-zA-Z_]\w*", word, re.ASCII):
                    return word
                if word[1:] in GREEK:
                    return word[1:]
                raise Unreadable(f"the words '{word[:40]}' stand inside the formula; state it in symbols")
            case [r"\mathbb", _]:
                raise Unreadable(f"claims have no sets or indicators such as {written(nodes)}")
        raise Unreadable(f"{written(nodes)[:40]} is not a name; put a font or an accent on one letter only")

    def fence(self, symbol: str, rest: list[Node]) -> None:
        if symbol == "|" and self.bars_are_doubled and rest[-1:] == ["|"]:
            symbol = r"\|"
            rest.pop()
        opener = symbol
        if symbol in ("|", r"\|"):
            opener = r"\lvert" if symbol == "|" else r"\lVert"
            after_operand = bool(self.tokens) and self.tokens[-1].type in ENDS_OPERAND
            if after_operand and self.open[-1:] == [symbol]:
                self.open.pop()
                return self.emit("CLOSE", FENCES[opener])
            if after_operand and _next(rest) in ("+", "-") and FENCES[opener] in self.tokens:
                raise Unreadable(r"the bars pair up in two ways; write \lvert and \rvert")
        if opener in FENCES:
            if len(self.open) > MOST_NESTING:
                raise Unreadable(f"brackets nest deeper than {MOST_NESTING}; split the formula")
            self.open.append(symbol)
            return self.emit("OPEN", opener)
        if not self.open or FENCES.get(self.open[-1]) != symbol:
            self.expect_closed(len(self.open) - (self.open[-1:] in (["|"], [r"\|"])))
            raise Unreadable(f"{symbol} does not close the last bracket opened; check the brackets")
        self.open.pop()
        self.emit("CLOSE", symbol)


def _unknown(symbol: str) -> Unreadable:
    if symbol == ":=":
        return Unreadable("this is a definition, so there is nothing to check; claims can use it under let")
    if symbol.startswith(PROBLEM):
        return Unreadable(symbol.removeprefix(PROBLEM))
    for topic, symbols in _LACKS.items():
        if symbol in symbols:
            return Unreadable(f"claims have no {topic} ({symbol})")
    return Unreadable(
        f"{ascii(symbol)[1:-1] if not symbol.isprintable() else symbol} has no meaning in a claim"
    )
