"""How a paper uses its letters. This settles notation that reads two ways."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from evoproof.latex.expressions.events import operands
from evoproof.latex.expressions.transposes import marks_in
from evoproof.latex.expressions.words import tight_runs
from evoproof.latex.formula.printing import latex
from evoproof.latex.formula.tree import (
    Accent,
    BigOperator,
    Bracket,
    Chain,
    Factorial,
    Fraction,
    Infix,
    Listing,
    Node,
    Number,
    Product,
    Root,
    Scripts,
    Sum,
    Symbol,
    Text,
    children,
    walk,
)

MARKS = frozenset({"*", r"\ast", r"\star", "+", "-", r"\pm", r"\dagger", r"\circ", r"\sharp", r"\flat"})
MARKS |= {r"\perp", r"\bullet", r"\prime", r"\diamond", r"\uparrow", r"\downarrow", r"\natural"}
DOTS = frozenset({r"\dots", r"\ldots", r"\cdots", r"\dotsb", r"\dotsc", r"\dotsm", "..."})
DIFFERENTIALS = (Symbol("d"), Symbol("d", "rm"), Symbol(r"\partial"))
EULER, PI, DELTA = Symbol("e"), Symbol(r"\pi"), Symbol(r"\Delta")


_ITERATES = {*"uvwxyzFQVWXYZ", r"\theta", r"\pi"}

_PROBABILITIES = (Symbol("P", "bb"), Symbol("P", "bf"), Symbol("Pr", "rm"), Symbol("P", "rm"))

Limits = tuple[Chain, Node | None]


class Use(NamedTuple):
    """A name as far as its role goes: `F_t` and `F_{t+1}` are one use, and `F` is another."""

    core: Node
    has_subscript: bool = False
    mark: Node | None = None


def peeled(node: Node) -> Scripts:
    return node if isinstance(node, Scripts) else Scripts(node)


def is_dots(node: Node) -> bool:
    return isinstance(node, Symbol) and node.name in DOTS


def is_letter(node: Node) -> bool:
    while isinstance(node, Accent):
        node = peeled(node.base).base
    if isinstance(node, Text):
        return True
    return isinstance(node, Symbol) and node.name not in DOTS and node.name != r"\infty"


def is_mark(node: Node | None) -> bool:
    """Whether a script is part of the name: a star, a sign or a word."""
    if isinstance(node, Symbol):
        return node.name in MARKS or (node.font in ("rm", "sf", "tt", "sc", "it") and node.name != "T")
    if isinstance(node, Product):
        return all(isinstance(factor, Symbol) and factor.name in MARKS for factor in node.factors)
    return isinstance(node, Text)


def use_of(node: Node) -> Use | None:
    scripts = peeled(node)
    if not is_letter(scripts.base):
        return None
    mark = scripts.sup if is_mark(scripts.sup) else None
    return Use(scripts.base, scripts.sub is not None, mark)


def bracket_of(node: Node) -> Bracket | None:
    """The round or square bracket that a factor is, under its scripts."""
    core = peeled(node.base if isinstance(node, Factorial) else node).base
    return core if isinstance(core, Bracket) and core.left in ("(", "[") else None


def is_argument(body: Node) -> bool:
    """Whether nobody would put brackets round this just to multiply by it."""
    if isinstance(body, Product) and len(body.factors) == 2:
        inner = bracket_of(body.factors[1])
        return bool(use_of(body.factors[0]) and inner and is_argument(inner.body))
    if isinstance(body, Bracket):
        return body.left in ("|", r"\|", r"\{")
    if isinstance(body, Scripts) and isinstance(body.sup, Number) and body.sup.digits not in "01":
        return False
    return isinstance(body, Listing | Number | Chain) or use_of(body) is not None


def holds_arguments(node: Node) -> bool:
    """Whether this factor is a bracket that can only belong to the name before it."""
    bracket = bracket_of(node)
    if bracket is None or (bracket.left == "[" and isinstance(bracket.body, Chain)):
        return False
    return is_argument(bracket.body) and (node is bracket or not isinstance(bracket.body, Product | Bracket))


@dataclass
class Habits:
    """What a part of the paper shows; `wider` is the whole paper, which counts where the part is silent."""

    wider: Habits | None = None
    functions: Counter[Use] = field(default_factory=Counter)
    numbers: Counter[Use] = field(default_factory=Counter)
    sequences: set[Node] = field(default_factory=set)  # letters with a subscript that is no numeral
    running: set[Node] = field(default_factory=set)  # letters with a subscript that is computed or bound
    iterates: set[Use] = field(default_factory=set)  # names whose superscript is an index
    names: set[Node] = field(default_factory=set)  # e and pi, where they are introduced as names
    constants: set[Node] = field(default_factory=set)  # e, pi and Delta, where they are used as numbers
    words: set[str] = field(default_factory=set)  # those of the prose that bear on notation
    letters: set[str] = field(default_factory=set)  # those that also stand outside every run of letters
    firsts: set[Use] = field(default_factory=set)  # names with the superscript 1, so that 2 is no square
    squared: set[Use] = field(default_factory=set)  # letters that are squared or cubed, as only numbers are
    varying: set[str] = field(default_factory=set)  # letters with a dot, or with a `d` before them on top
    indexed: dict[Node, set[Node]] = field(default_factory=dict)  # what a letter with no range runs through
    ranges: dict[Node, set[Limits]] = field(default_factory=dict)  # the limits of the sums over a letter
    events: set[Use] = field(default_factory=set)  # names whose probability is taken
    chosen: dict[Use, str] = field(default_factory=dict)  # by the user: call, product, index or power

    @property
    def whole(self) -> Habits:
        return self.wider or self

    def is_function(self, use: Use) -> bool | None:
        if self.chosen.get(use) in ("call", "product"):
            return self.chosen[use] == "call"
        if use in self.functions or use in self.numbers:
            return 2 * self.functions[use] >= self.numbers[use]
        return self.wider.is_function(use) if self.wider else None

    def is_iterate(self, use: Use) -> bool:
        if self.chosen.get(use) in ("index", "power"):
            return self.chosen[use] == "index"
        return use in self.iterates or (use in self.whole.iterates and use not in self.squared)

    def usual_range(self, letter: Node) -> Limits | None:
        """The limits that every sum over this letter has, if it has any."""
        found = self.ranges.get(letter) or self.whole.ranges.get(letter, set())
        return next(iter(found)) if len(found) == 1 else None

    def usual_start(self, letter: Node) -> Node | None:
        """The number at which every sum over this letter starts."""
        starts = {limit.sides[1] for limit, top in self.whole.ranges.get(letter, ()) if top}
        start = starts.pop() if len(starts) == 1 else None
        return start if isinstance(start, Number) else None

    def first_alike(self, letter: Node) -> str:
        r"""i for j, in a paper that has both `\sum_i a_i` and `\sum_j a_j`. Otherwise nothing."""
        indexed = self.whole.indexed
        alike = [other for other, families in indexed.items() if families & indexed.get(letter, set())]
        return min((other.name for other in alike if isinstance(other, Symbol)), default="")

    def is_event(self, node: Node) -> bool:
        """Whether its probability is taken nearby, or anywhere if its letter is one for events."""
        use = use_of(node)
        is_usual = use and isinstance(use.core, Symbol) and (use.core.name == "E" or use.core.font == "cal")
        return use in (self.whole if is_usual else self).events

    def is_constant(self, letter: Node) -> bool:
        return letter not in self.names and (letter in self.constants or letter not in self.whole.names)

    def add(self, other: Habits) -> None:
        self.functions.update(other.functions)
        self.numbers.update(other.numbers)
        self.sequences |= other.sequences
        self.running |= other.running
        self.iterates |= other.iterates
        self.names |= other.names
        self.words |= other.words
        self.letters |= other.letters
        self.firsts |= other.firsts
        self.events |= other.events
        self.varying |= other.varying
        for letter, families in other.indexed.items():
            self.indexed.setdefault(letter, set()).update(families)
        for letter, limits in other.ranges.items():
            self.ranges.setdefault(letter, set()).update(limits)

    def study(self, formulas: Iterable[Node]) -> None:
        for formula in formulas:
            if formula == PI:
                self.names.add(formula)
            letters = Counter[str]()
            for node in walk(formula):
                self._note(node)
                if isinstance(node, Symbol) and not node.font:
                    letters[node.name] += 1
                elif isinstance(node, Product):
                    letters.subtract("".join(word for _, word in tight_runs(node.factors)))
            self.letters.update(+letters)

    def _note(self, node: Node) -> None:
        match node:
            case Fraction(top=Product(factors=(mark, name))) if mark in DIFFERENTIALS:
                self.varying.add(latex(peeled(name).base))
            case Accent("dot", name):
                self.varying.add(latex(peeled(name).base))
        match node:
            case Product():
                self._note_factors(node.factors)
            case Sum() | Fraction() | Root() | Infix(operator=r"\cdot" | "/"):
                self.numbers.update(use for part in children(node) if (use := use_of(part)))
            case Scripts():
                self._note_scripts(node)
            case Chain():
                self._note_chain(node)
            case Bracket(left=r"\|" | r"\langle"):
                self._note_vectors(node.body)
            case BigOperator(sub=Node() as limit):
                self._note_index(limit, node.body)
                if (
                    node.name == "sum"
                    and isinstance(limit, Chain)
                    and limit.relations[0].sign in ("=", r"\in")
                ):
                    self.ranges.setdefault(limit.sides[0], set()).add((limit, node.sup))
            case Accent(base=Scripts(sub=Node(), sup=None) as inner):
                self._note_scripts(replace(inner, base=Accent(node.accent, inner.base)))
            case Infix(operator=r"\pmod" | r"\bmod" | r"\mod") | Symbol(name="mod"):
                self.words.add("congruence")
            case Symbol(name="ln" | "log", font="rm"):
                self.words.add(rf"\{node.name}")

    def _note_factors(self, factors: tuple[Node, ...]) -> None:
        self.words.update(marks_in(factors))
        if factors[-1] == DELTA:
            self.constants.add(DELTA)
        if factors[:2] == (Number("2"), PI):
            self.constants.add(PI)
        for place, factor in enumerate(factors):
            if factor == Symbol("log", "rm") and factors[place + 1 : place + 2] == (EULER,):
                self.words.add("other base")
            if (use := use_of(factor)) is None:
                continue
            following = bracket_of(factors[place + 1]) if factors[place + 1 :] else None
            if following and use.core in _PROBABILITIES:
                self.events.update(filter(None, map(use_of, operands(following.body))))
            if following and holds_arguments(factors[place + 1]):
                self.functions[use] += 1
                if use == Use(Symbol("P")) and isinstance(following.body, Chain):
                    self.words.add("plain P")
                if use == Use(Symbol("E")) and following.left == "[":
                    self.words.add("plain E")
            elif not following and (place == 0 or peeled(factors[place - 1]).base != Symbol(r"\nabla")):
                self.numbers[use] += 1

    def _note_scripts(self, node: Scripts) -> None:
        if node.base == EULER and node.sub is None:
            self.constants.add(EULER)
        if isinstance(node.sup, Symbol) and (exponent := use_of(node.sup)) and not is_mark(node.sup):
            self.numbers[exponent] += 1
        if (use := use_of(node)) is None:
            return
        is_numbered = node.sub is not None or (isinstance(node.base, Symbol) and node.base.name in _ITERATES)
        if is_numbered and node.sup in (Number("0"), Number("1")):
            self.iterates.add(use)
        if is_numbered and node.sup == Number("1"):
            self.firsts.add(use)
        if node.sub is None:
            self.squared.update([use] if node.sup in (Number("2"), Number("3")) else [])
            return
        if not isinstance(node.sub, Number) and not is_mark(node.sub):
            self.sequences.add(node.base)
        if any(isinstance(part, Sum | Number) for part in children(node.sub)) or isinstance(node.sub, Sum):
            self.running.add(node.base)

    def _note_chain(self, chain: Chain) -> None:
        left, sign = chain.sides[0], chain.relations[0].sign
        if left in (EULER, PI) and sign in (r"\in", ":="):
            self.names.add(left)
        if sign in ("<", ">", r"\le", r"\ge") and any(isinstance(side, Number) for side in chain.sides):
            self.numbers.update(use for side in chain.sides if (use := use_of(side)))
        if sign not in ("=", ":=", r"\gets") or not isinstance(left, Scripts):
            return
        is_step = isinstance(left.sup, Sum) and left.sup.terms[1:] == (Number("1"),)
        if is_step and isinstance(chain.sides[1], Sum | BigOperator) and (use := use_of(left)):
            self.iterates.add(use)

    def _note_vectors(self, body: Node) -> None:
        """A small letter that is added within a norm is a vector, and so has no powers."""
        if isinstance(body, Sum | Listing):
            for part in children(body):
                self._note_vectors(part)
        elif isinstance(body, Scripts) and isinstance(body.base, Symbol) and body.base.name.islower():
            is_index = isinstance(body.sup, Symbol | Sum) and not is_mark(body.sup)
            if is_index and body.sup not in (Symbol("T"), Symbol(r"\top")) and body.base != EULER:
                self.iterates.add(Use(body.base, body.sub is not None))

    def _note_index(self, limit: Node, body: Node) -> None:
        letters = {part for part in walk(limit) if isinstance(part, Symbol)}
        for part in walk(body):
            if isinstance(part, Scripts) and part.sub and not letters.isdisjoint(walk(part.sub)):
                self.running.add(part.base)
                if part.sub == limit and isinstance(limit, Symbol):
                    self.indexed.setdefault(limit, set()).add(part.base)
