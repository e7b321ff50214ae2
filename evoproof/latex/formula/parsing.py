"""From atoms with paired brackets to a tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from evoproof.latex.formula import tree
from evoproof.latex.formula.atoms import (
    BETWEEN_OPERANDS,
    ENDS_OPERAND,
    POSTFIX,
    Atom,
    Role,
    extent,
    has_relation,
    operand,
    printed,
    split,
)
from evoproof.latex.formula.brackets import nested
from evoproof.latex.formula.remarks import with_settled_words
from evoproof.latex.formula.symbols import WITH_LIMITS
from evoproof.latex.formula.tree import Blank, Node, Scripts, Symbol, Unparsed

_SEPARATORS = (":", "|", r"\|", "|||", ";", ",")
_LOGIC = {r"\wedge": r"\land", r"\vee": r"\lor", "and": r"\land", "or": r"\lor"}
_SMALL_OPERATORS = (r"\cup", r"\cap", r"\sqcup", r"\vee", r"\wedge", r"\oplus", r"\otimes")
_BETWEEN = {"bigcup": r"\cup", "bigcap": r"\cap"}  # with no limits, between two sets
_LOOSEST_FIRST = ((r"\iff",), (r"\implies", r"\impliedby"), (r"\lor",), (r"\land",))


def node_of(atoms: Sequence[Atom], *, is_script: bool = False) -> Node:
    """The tree of an argument, a script or a cell."""
    bars = [atom for atom in atoms if atom.role is Role.BAR]
    if is_script and len(bars) == 1:  # a restriction, as in `f_{|A}`
        atoms = [replace(atom, role=Role.SEPARATOR) if atom in bars else atom for atom in atoms]
    return _enclosed(nested(atoms), is_script=is_script)


def _enclosed(atoms: Sequence[Atom], *, is_script: bool = False) -> Node:
    settled = with_logic(with_settled_words(with_scripts(printed(without_echoes(atoms)))))
    return _listing(settled, 0, is_script)


def without_echoes(atoms: Sequence[Atom]) -> list[Atom]:
    """Keep one of a sign that ends a row and is repeated to begin the next."""
    done: list[Atom] = []
    last: Atom | None = None
    has_broken = False
    for atom in atoms:
        if atom.role is Role.ROW:
            has_broken = True
        elif printed([atom]):
            if has_broken and last and atom.role in BETWEEN_OPERANDS and atom.text == last.text:
                has_broken = False
                continue
            last, has_broken = atom, False
        done.append(atom)
    return done


def with_scripts(atoms: Sequence[Atom]) -> list[Atom]:
    """Attach scripts, primes and factorial signs to what they follow."""
    done: list[Atom] = []
    for atom in atoms:
        if atom.role not in POSTFIX:
            done.append(atom)
            continue
        while done and done[-1].role is Role.SPACE:
            done.pop()
        base = done[-1] if done else None
        if base and atom.role in (Role.SUB, Role.SUP) and _takes_limits(base, atom):
            is_prefix = len(done) == 1 or done[-2].role not in ENDS_OPERAND
            if base.text in _SMALL_OPERATORS and is_prefix:
                base = replace(base, role=Role.BIG, text=f"big{base.text[1:]}")
            done[-1] = _with_limit(base, atom)
        elif base and base.role in (Role.OPERAND, Role.GROUP, Role.WORDS):
            done[-1] = replace(operand(_scripted(primary(base), atom)), row=base.row)
        elif atom.role in (Role.PRIME, Role.BANG):
            done.append(replace(operand(Symbol(atom.text, span=atom.span)), row=atom.row))
        else:
            done.append(replace(operand(_scripted(Blank(), atom)), row=atom.row))
    return done


def _takes_limits(base: Atom, script: Atom) -> bool:
    if base.role is Role.BIG or base.role in BETWEEN_OPERANDS or base.role is Role.CONNECTIVE:
        return True
    return script.role is Role.SUB and isinstance(base.node, Symbol) and base.node.name in WITH_LIMITS


def _with_limit(base: Atom, script: Atom) -> Atom:
    if isinstance(base.node, Symbol):
        base = replace(base, role=Role.BIG, text=base.node.name, node=None, is_word=False)
    span = base.span.joined(script.span)
    if script.role is Role.SUB:
        return replace(base, below=script.node, span=span)
    return replace(base, above=script.node, span=span)


def _scripted(base: Node, mark: Atom) -> Node:
    span = base.span.joined(mark.span)
    if mark.role is Role.BANG:
        return tree.Factorial(base, span=span)
    scripts = base if isinstance(base, Scripts) else Scripts(base)
    if mark.role is Role.SUB:
        return replace(scripts if scripts.sub is None else Scripts(base), sub=mark.node, span=span)
    if scripts.sup is not None:
        scripts = Scripts(base)
    if mark.role is Role.SUP:
        return replace(scripts, sup=mark.node, span=span)
    return replace(scripts, primes=scripts.primes + 1, span=span)


def primary(atom: Atom) -> Node:
    if atom.role is Role.GROUP:
        return tree.Bracket(atom.text, _enclosed(atom.inside), atom.closer, span=atom.span)
    return atom.node or Symbol(atom.text, span=atom.span)


def with_logic(atoms: Sequence[Atom]) -> list[Atom]:
    r"""`\wedge` and `\vee` are connectives between comparisons, and operators elsewhere."""
    done = list(atoms)
    cuts = [place for place, atom in enumerate(atoms) if atom.role is Role.OPERATOR and atom.text in _LOGIC]
    start = 0
    for place, end in zip(cuts, [*cuts[1:], len(atoms)], strict=False):
        after = split(atoms[place + 1 : end], _ends_a_statement)[0][0]
        before = split(atoms[start:place], _ends_a_statement)[0][-1]
        are_compared = has_relation(before) and has_relation(after)
        is_named_so = atoms[place].span.text in _LOGIC.values()
        is_logic = are_compared and (is_named_so or not _could_be_a_chain(before, after))
        if is_logic or _is_enclosed_statement(before) or _is_enclosed_statement(after):
            done[place] = replace(atoms[place], role=Role.CONNECTIVE, text=_LOGIC[atoms[place].text])
            start = place + 1
    return done


def _is_enclosed_statement(atoms: Sequence[Atom]) -> bool:
    kept = [atom for atom in printed(atoms) if atom.node != Symbol(r"\lnot")]
    if len(kept) != 1 or kept[0].role is not Role.GROUP or kept[0].text != "(":
        return False
    parts, _ = split(kept[0].inside, lambda atom: atom.text in _LOGIC)
    return has_relation(parts[0]) or _is_enclosed_statement(parts[0])


def _ends_a_statement(atom: Atom) -> bool:
    return atom.role in (Role.SEPARATOR, Role.ROW, Role.CONNECTIVE, Role.WORDS)


def _could_be_a_chain(before: Sequence[Atom], after: Sequence[Atom]) -> bool:
    r"""`0 \le a \wedge b \le 1` more likely bounds a minimum than joins two comparisons."""
    signs = {atom.text for atom in (*before, *after) if atom.role is Role.RELATION}
    is_spaced = after[0].role in (Role.GAP, Role.SPACE)
    return not is_spaced and signs != {"="} and (signs <= {"<", r"\le", "="} or signs <= {">", r"\ge", "="})


def _listing(atoms: list[Atom], level: int, is_script: bool) -> Node:
    for place, separator in enumerate(_SEPARATORS[level:], level):
        items, cuts = split(atoms, lambda atom, text=separator: _is_separator(atom, text))  # type: ignore[misc]
        if separator == "," and is_script:
            items = shared_sides(items, cuts)
            if len(items) == 1:
                break
        if cuts:
            nodes = tuple(_listing(item, place + 1, is_script) for item in items)
            return tree.Listing(separator, nodes, span=extent(atoms))
    return _phrase(atoms)


def _is_separator(atom: Atom, text: str) -> bool:
    return atom.role is Role.SEPARATOR and atom.text == text


def shared_sides(items: list[list[Atom]], commas: list[Atom]) -> list[list[Atom]]:
    r"""Join the items that are one statement, as in `x, y \in S` and `i = 1, \dots, n`."""
    if not any(has_relation(item) for item in items):
        return items
    joined = [list(items[0])]
    for place, comma in enumerate(commas, 1):
        item, last = items[place], joined[-1]
        if not has_relation(last) or (not has_relation(item) and _continues_a_list(last, items[place:])):
            last += [comma, *item]
        else:
            joined.append(list(item))
    return joined


def _continues_a_list(statement: list[Atom], later: list[list[Atom]]) -> bool:
    if not any(has_relation(item) for item in later):
        return True
    ends_in_dots = statement[-1].node == Symbol(r"\dots")
    return ends_in_dots or any(
        isinstance(atom.node, tree.Number) or atom.node == Symbol(r"\dots") for atom in later[0][:1]
    )


def _phrase(atoms: list[Atom]) -> Node:
    atoms = [_as_connective(atom) if 0 < place < len(atoms) - 1 else atom for place, atom in enumerate(atoms)]
    stretches, words = split(atoms, lambda atom: atom.role is Role.WORDS)
    if not words:
        return _logic(atoms, 0)
    parts: list[Node] = []
    for stretch, word in zip(stretches, [*words, None], strict=True):
        if stretch:
            parts.append(_logic(stretch, 0))
        if word:
            parts.append(primary(word))
    return parts[0] if len(parts) == 1 else tree.Phrase(tuple(parts), span=extent(atoms))


def _as_connective(atom: Atom) -> Atom:
    if atom.role is Role.WORDS and atom.text in _LOGIC:
        return replace(atom, role=Role.CONNECTIVE, text=_LOGIC[atom.text], node=None)
    return atom


def _logic(atoms: list[Atom], level: int) -> Node:
    for place, names in enumerate(_LOOSEST_FIRST[level:], level):
        cuts = [at for at, atom in enumerate(atoms) if atom.role is Role.CONNECTIVE and atom.text in names]
        if cuts:
            left, right = _logic(atoms[: cuts[-1]], place), _logic(atoms[cuts[-1] + 1 :], place + 1)
            return tree.Infix(atoms[cuts[-1]].text, left, right, span=extent(atoms))
    return chain(atoms, is_enclosed=True)


def chain(atoms: list[Atom], *, is_enclosed: bool = False) -> Node:
    """A chain of relations, or a single side."""
    if is_enclosed and len(atoms) == 1 and atoms[0].role is Role.RELATION:
        return primary(atoms[0])
    sides, signs = split(atoms, lambda atom: atom.role is Role.RELATION)
    nodes = tuple(_side(side, is_enclosed) for side in sides)
    if not signs:
        return nodes[0]
    relations = tuple(
        tree.Relation(sign.text, sign.above, sign.below, (side or [sign])[-1].row, span=sign.span)
        for sign, side in zip(signs, sides[1:], strict=True)
    )
    return tree.Chain(nodes, relations, span=extent(atoms))


def _side(atoms: list[Atom], is_enclosed: bool) -> Node:
    if not atoms:
        return Blank()
    items, commas = split(atoms, lambda atom: atom.role is Role.SEPARATOR)
    if commas:
        nodes = tuple(_side(item, is_enclosed) for item in items)
        return tree.Listing(commas[0].text, nodes, span=extent(atoms))
    for place in reversed(range(len(atoms))):
        if atoms[place].role is Role.MODULO:
            left, right = _side(atoms[:place], is_enclosed), _side(atoms[place + 1 :], is_enclosed)
            return tree.Infix(atoms[place].text, left, right, span=extent(atoms))
    return _Side(_with_bare_signs(atoms) if is_enclosed else atoms).sum()


def _with_bare_signs(atoms: list[Atom]) -> list[Atom]:
    r"""Make symbols of the signs that lack an operand, as in `x^*`, `0^+` and `f(\cdot)`."""
    done = list(atoms)
    for place in reversed(range(len(done))):
        if done[place].role not in (Role.SIGN, Role.OPERATOR):
            break
        done[place] = _as_symbol(done[place])
        if place == 1 and done[0].role is Role.SIGN and done[0].text != atoms[1].text:
            break
    if done[0].role is Role.OPERATOR:
        done[0] = _as_symbol(done[0])
    return done


def _as_symbol(sign: Atom) -> Atom:
    node: Node = Symbol(sign.text, span=sign.span)
    if sign.above or sign.below:
        node = Scripts(node, sign.below, sign.above, span=sign.span)
    return operand(node)


class _Side:
    """Sums, operators and products, by recursive descent."""

    def __init__(self, atoms: list[Atom]) -> None:
        self.rest = atoms[::-1]
        self.last = atoms[0]

    def next_is(self, *roles: Role) -> bool:
        return bool(self.rest) and self.rest[-1].role in roles

    def take(self) -> Atom:
        self.last = self.rest.pop()
        return self.last

    def sum(self) -> Node:
        start = self.rest[-1]
        signs = [self.take().text if self.next_is(Role.SIGN) else "+"]
        terms = [self.term()]
        while self.rest:
            sign = self.take()
            signs.append(sign.text)
            terms.append(self.term())
            if sign.above or sign.below:
                terms[-1] = Unparsed(f"a {sign.text} carries a script", span=sign.span)
        if signs == ["+"]:
            return terms[0]
        return tree.Sum(tuple(signs), tuple(terms), span=extent([start, *terms]))

    def term(self) -> Node:
        left = self.product()
        while self.next_is(Role.OPERATOR):
            sign = self.take()
            right = self.product()
            span = extent([left, sign, right])
            if sign.above or sign.below:
                left = tree.Command(sign.text, (left, primary(_as_symbol(sign)), right), span=span)
            else:
                left = tree.Infix(sign.text, left, right, span=span)
        return left

    def product(self) -> Node:
        if self.next_is(Role.SIGN):
            sign = self.take()
            negated = self.product()
            return tree.Sum((sign.text,), (negated,), span=extent([sign, negated]))
        factors: list[Node] = []
        while self.rest and not self.next_is(Role.SIGN, Role.OPERATOR):
            atom = self.take()
            is_bare = atom.role is Role.BIG and atom.text in _BETWEEN and not (atom.below or atom.above)
            if is_bare and len(factors) == 1 and isinstance(factors[0], tree.Bracket):
                right = self.product()
                return tree.Infix(_BETWEEN[atom.text], factors[0], right, span=extent([*factors, right]))
            factors.append(self.big_operator(atom) if atom.role is Role.BIG else primary(atom))
        if not factors:
            sign = self.rest[-1] if self.rest else self.last
            return Unparsed(f"a {sign.text} lacks an operand", span=sign.span)
        return factors[0] if len(factors) == 1 else tree.Product(tuple(factors), span=extent(factors))

    def big_operator(self, atom: Atom) -> Node:
        body = self.term() if self.rest else Blank()
        return tree.BigOperator(atom.text, atom.below, atom.above, body, span=extent([atom, body]))
