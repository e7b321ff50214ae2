"""Ways to write the same paper: with other macros, spacing, environments and files."""

import ast
import random
import re
from string import ascii_lowercase

# Spellings of one notation; an author keeps to one.
_SPELLINGS = {
    "Eq": ["="],
    "Lt": ["<"],
    "Gt": [">"],
    "LtE": [r"\le ", r"\leq ", r"\leqslant "],
    "GtE": [r"\ge ", r"\geq ", r"\geqslant "],
    "brackets": ["(#1)", r"\left(#1\right)", r"\bigl(#1\bigr)", r"\Big(#1\Big)", r"{\left(#1\right)}"],
    "fraction": [r"\frac{#1}{#2}", r"\tfrac{#1}{#2}", r"\dfrac{#1}{#2}", r"{#1\over #2}"],
    "times": [r"\cdot "],
    "abs": [r"\lvert #1\rvert ", r"\left|#1\right|", r"\bigl\lvert #1\bigr\rvert "],
    "max": [r"\max\{#1,#2\}", r"\max(#1,#2)", r"\max\left\{#1,#2\right\}"],
    "min": [r"\min\{#1,#2\}", r"\min(#1,#2)", r"\operatorname{min}\left(#1,#2\right)"],
    "square": [r"\|#1\|^2", r"\left\lVert #1\right\rVert^{2}", r"{\Vert #1\Vert}^2"],
    "inner": [r"\langle #1,#2\rangle ", r"\left\langle #1,#2\right\rangle ", r"\left<#1,#2\right>"],
    "mean": [r"\mathbb{E}[#1]", r"\mathbb E\left[#1\right]", r"\operatorname{\mathbb{E}}\big[#1\big]"],
    "sum": [r"\sum_{i=1}^n ", r"\sum^{n}_{i=1}", r"\sum\limits_{i = 1}^{n}", r"\displaystyle\sum_{i=1}^n "],
    "w": ["w_{#1}", "{w}_{#1}"],
    "reals": [r"\mathbb{R}", r"\mathbb R", r"{\mathbb R}"],
}
_SPACES = ["", " ", "  ", r"\,", r"\;", r"\!", "\n", "%\n", " % = 0\n"]
_DISPLAYS = [
    (r"\[", "", r"\]"),
    ("$$", "", "$$"),
    (r"\begin{equation}", "", r"\end{equation}"),
    (r"\begin{align*}", "&", r"\end{align*}"),
    (r"\begin{gather}", "", r"\nonumber\end{gather}"),
    (r"\begin{eqnarray*}", "&", r"\end{eqnarray*}"),
    (r"\begin{equation*}\begin{split}", "&", r"\end{split}\end{equation*}"),
]
_SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(5)


class Style:
    def __init__(self, seed: int | str) -> None:
        self._draw = draw = random.Random(seed)
        self._spaces = draw.sample(_SPACES, 3)
        self.definitions: list[str] = []
        self.files: dict[str, str] = {}
        self._spelled = {name: self._by_macro(draw.choice(ways)) for name, ways in _SPELLINGS.items()}

    def _by_macro(self, spelling: str) -> str:
        """Sometimes a macro for it, or a macro for such a macro."""
        if self._draw.random() < 0.6:
            return spelling
        name, count = "\\q" + "".join(self._draw.choices(ascii_lowercase, k=6)), spelling.count("#")
        parameters = [f"#{k + 1}" for k in range(count)]
        heads = [
            rf"\newcommand{{{name}}}[{count}]",
            rf"\providecommand*{name}[{count}]",
            rf"\def{name}{''.join(parameters)}",
            rf"\NewDocumentCommand{{{name}}}{{{'m' * count}}}",
        ]
        self.definitions.append(f"{self._draw.choice(heads)}{{{spelling}}}")
        return self._by_macro(name + ("".join(f"{{{one}}}" for one in parameters) or " "))

    def spelled(self, name: str, *parts: str) -> str:
        return re.sub(r"#(\d)", lambda found: parts[int(found[1]) - 1], self._spelled[name])

    def in_a_file(self, text: str) -> str:
        """The text, or sometimes a command that reads it."""
        if self._draw.random() < 0.7:
            return text
        name = f"{self._draw.choice(['', 'parts/'])}part{len(self.files)}"
        self.files[f"{name}.tex"] = text + "\n"
        return self._draw.choice([rf"\input{{{name}}}", rf"\input{{{name}.tex}}", rf"\input {name} "])

    def inline(self, node: ast.Compare) -> str:
        return self._draw.choice(["$%s$", r"\(%s\)"]) % self._relation(node, "")

    def display(self, node: ast.Compare) -> str:
        opening, tab, closing = self._draw.choice(_DISPLAYS)
        return f"{opening} {self._relation(node, tab)}{self._draw.choice(['.', ' .', r' {}.'])} {closing}"

    def _joined(self, *parts: str) -> str:
        return "".join(part + self._draw.choice(self._spaces) for part in parts[:-1]) + parts[-1]

    def _relation(self, node: ast.Compare, tab: str) -> str:
        parts = [self._text(node.left)]
        for op, side in zip(node.ops, node.comparators, strict=True):
            parts += [tab + self.spelled(type(op).__name__), self._text(side)]
        return self._joined(*parts)

    def _text(self, node: ast.expr, least: int = _SUM) -> str:
        text, strength = self._written(node)
        return text if strength >= least else self.spelled("brackets", text)

    def _written(self, node: ast.expr) -> tuple[str, int]:
        """Its text, and how tightly that holds together."""
        match node:
            case ast.Constant() | ast.Name():
                return ast.unparse(node), _ATOM
            case ast.UnaryOp(_, operand):
                return "-" + self._text(operand, _PRODUCT), _SUM
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                sign = "+" if isinstance(op, ast.Add) else "-"
                return self._joined(
                    self._text(left, _least_before(left)), sign, self._text(right, _SIGNED)
                ), _SUM
            case ast.BinOp(left, ast.Mult(), right):
                # A letter before a bracket could be a call, and two numbers would run together.
                times = [] if isinstance(right, ast.Name | ast.Call) else [self.spelled("times")]
                return self._joined(self._text(left, _PRODUCT), *times, self._text(right, _POWER)), _PRODUCT
            case ast.BinOp(left, ast.Div(), right):
                return self.spelled("fraction", self._text(left), self._text(right)), _POWER
            case ast.BinOp(left, ast.Pow(), right):
                power = self._text(right)
                is_bare = len(power) == 1 and self._draw.random() < 0.5
                return f"{self._text(left, _ATOM)}^{power if is_bare else f'{{{power}}}'}", _POWER
            case ast.Call(ast.Name("total"), [body]):
                return self.spelled("sum") + self._text(body, _PRODUCT), _SIGNED
            case ast.Call(ast.Name(name), arguments):
                strength = _ATOM if name in ("abs", "w") else _POWER
                return self.spelled(name, *map(self._text, arguments)), strength
        raise ValueError(ast.dump(node))


def _least_before(node: ast.expr) -> int:
    """A sum that is followed by a term gets brackets, since it would read two ways."""
    return _PRODUCT if isinstance(node, ast.Call) else _SUM
