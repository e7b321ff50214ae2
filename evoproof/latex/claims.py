"""From one formula in LaTeX to a claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Unpack

from evoproof.errors import InputError
from evoproof.language import Claim, ClaimKeys, Op, Sort, Term, Type, parse_formula, text
from evoproof.language.claim import declared_types, stated_parts
from evoproof.language.parser import plain_name
from evoproof.language.terms import free_names, make
from evoproof.language.types import REAL, function_type
from evoproof.latex.context.remarks import clauses_of
from evoproof.latex.context.single import Statement, statement_of
from evoproof.latex.expressions import model
from evoproof.latex.expressions.doubts import doubts_in_text, doubts_in_trees, suggests_harmonic
from evoproof.latex.expressions.habits import EULER, PI, Habits, use_of
from evoproof.latex.expressions.model import (
    Expr,
    Head,
    Unreadable,
    conjuncts,
    for_all,
    implies,
    joined,
    parts_of,
)
from evoproof.latex.expressions.reader import Reader
from evoproof.latex.expressions.writing import written
from evoproof.latex.formula import reading
from evoproof.latex.formula.printing import latex as printed
from evoproof.latex.formula.tree import Formula, Node, walk
from evoproof.latex.meaning.alone import declared_spellings, types_alone
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.formulas import ALWAYS
from evoproof.latex.meaning.rates import as_rate, growing_name, has_rate
from evoproof.latex.meaning.roots import with_plain_roots
from evoproof.latex.meaning.symbols import spelling


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise InputError(f"{part}: {error}") from None
    except RecursionError:
        raise InputError(f"{part}: it is nested too deeply; split the formula") from None


def _habits(trees: Sequence[Node], declared: Mapping[str, Type]) -> Habits:
    habits = Habits(words={"gamma function"})
    habits.study(trees)
    habits.iterates.clear()
    habits.names = {letter for letter in (EULER, PI) if spelling(printed(letter)) in declared}
    if suggests_harmonic(trees) and not any(name.partition("_")[0] == "H" for name in declared):
        habits.words.add("harmonic")
    for node in (node for tree in trees for node in walk(tree)):
        if (use := use_of(node)) is None:
            continue
        stem = spelling(printed(use.core))
        kind = (
            declared.get(spelling(printed(node)))
            or declared.get(spelling(printed(node)).replace("_", ""))
            or (None if use.has_subscript else declared.get(stem))
        )
        if kind is not None:
            habits.chosen[use] = "call" if kind.sort is Sort.FUNCTION else "product"
        if any(name in declared and declared[name].sort is Sort.FUNCTION for name in (stem, f"{stem}_seq")):
            habits.running.add(use.core)
    return habits


def _statements(sources: Sequence[str], declared: Mapping[str, Type]) -> list[Statement]:
    formulas: list[Formula] = [reading.parse_formula(source) for source in sources]
    trees = [clause.body for formula in formulas for clause in clauses_of(formula)]
    reader = Reader(_habits(trees, declared), alone=True)
    doubts = [doubt for source in sources for doubt in doubts_in_text(source)]
    doubts += doubts_in_trees(trees, declared, reader.habits)
    if doubts:
        raise Unreadable(doubts[0])
    found = [statement_of(formula, reader) for formula in formulas]
    if reader.doubts:
        raise Unreadable(reader.doubts[0])
    return found


def _assumption(statement: Statement) -> Expr:
    """With "for", it speaks of every value of the names."""
    body = joined(statement.joint or Head.AND, statement.shown)
    conditions = [part for condition in statement.conditions for part in conjuncts(condition)]
    stretch = model.stretch_of(statement.names[0], conditions) if len(statement.names) == 1 else None
    if stretch:
        return Expr(Head.RANGED, (body, *stretch), "all", tuple(statement.names))
    return for_all(statement.names, implies(conditions, body))


def _check_conditions(shown: Expr, assumed: Sequence[Expr], declared: Mapping[str, Type]) -> None:
    """Refuse what the author hardly means of one arbitrary number."""
    parts = list(parts_of(shown))
    indices = {name for part in parts for name in part.bound} - shown.free
    stated = {part for formula in assumed for part in parts_of(formula)}
    for formula in assumed:
        for name in (part for part in parts_of(formula) if part.head is Head.NAME and part.args):
            if stray := [i for i in name.free & indices & formula.free if spelling(i.text) not in declared]:
                raise Unreadable(
                    rf"the condition on {written(name)} may be meant for every {stray[0].text};"
                    rf" assume \forall {stray[0].text} \in [n]: ..."
                )
        if (
            formula.text == "="
            and formula.args[0].calls
            and not formula.args[0].free.isdisjoint(formula.args[1].free)
        ) and any(part.text == formula.args[0].text and part not in stated for part in parts):
            raise Unreadable(
                f"{written(formula.args[0])} = ... may define the function or give one value;"
                " write its values out"
            )
        if not formula.symbols and model.holds(formula, Head.CONSTANT) and model.INFINITY not in stated:
            raise Unreadable(f"the condition {written(formula)} would be about the constant; rename it")
    is_free = r"\gamma" in shown.symbols and "gamma" not in declared and model.plain(r"\gamma") not in stated
    if is_free and any(part.text == "harmonic" for part in parts):
        raise Unreadable(r"\gamma beside H_n may be Euler's constant, which claims lack; declare or bound it")


def _term(work: Elaborator, formula: Expr, *, is_assumed: bool) -> Term:
    term = as_rate(work, formula)
    if term is None and formula.head is Head.AND and model.holds(formula, Head.GROWTH):
        return make(Op.AND, [_term(work, part, is_assumed=is_assumed) for part in formula.args])
    term = term or work.statement(formula, is_assumed=is_assumed)
    if work.rates:
        raise Unreadable("an O-term is read only in a comparison of numbers")
    if work.unknown:
        raise Unreadable(f"{work.unknown[0]} has no meaning in a claim")
    return term


def _terms(sources: Sequence[str], declared: Mapping[str, Type]) -> tuple[Term, list[Term]]:
    """What the first source shows; and its conditions, with the other sources."""
    main, *others = _statements(sources, declared)
    shown = joined(main.joint or Head.AND, main.shown)
    assumed = [*main.conditions, *map(_assumption, others)]
    _check_conditions(shown, assumed, declared)
    work = Elaborator(types_alone([shown], assumed, declared), alone=True)
    for text_of_name, spelt in declared_spellings([shown, *assumed], declared).items():
        work.symbols.reserve(text_of_name, spelt)
    for name in sorted(
        shown.free.union(*(formula.free for formula in assumed)), key=lambda name: (len(name.text), name.text)
    ):
        work.symbols.reserve(name.text)
    show = _term(work, shown, is_assumed=False)
    terms = [_term(work, formula, is_assumed=True) for formula in assumed]
    return show, [part for term in terms for part in stated_parts(term) if part is not ALWAYS]


def _written_type(name: Term) -> str:
    is_plain = name.kind.parameters and name.type is function_type((REAL,) * len(name.kind.parameters), REAL)
    return "function" if is_plain else str(name.type)


def parse_claim(latex: str, *, others_real: bool = False, **keys: Unpack[ClaimKeys]) -> Claim:
    """`Claim.parse` for a formula in LaTeX. Each assumption may be LaTeX or claim syntax.

    Undeclared names take the type that their notation shows. What reads two ways raises InputError.
    """
    known = declared_types(keys)[1]
    declared = dict.fromkeys(map(plain_name, keys.get("let") or {}), REAL) | known
    assume = keys.get("assume", ())
    verbatim = dict(enumerate([assume] if isinstance(assume, str) else assume, 1))
    sources = [latex]
    with _reading("latex"):
        show, assumed = _terms(sources, declared)
    while True:
        # One assumption may show that a name in another, such as a_0, is a term of a sequence.
        found = {name.value: name for name in free_names([show, *assumed]) if name.value not in declared}
        types = {spelt: name.type for spelt, name in found.items()} | declared
        place = next(
            (place for place, source in verbatim.items() if not _is_claim_syntax(source, types)), None
        )
        if place is None:
            break
        sources.append(verbatim.pop(place))
        with _reading(f"assume {place}"):
            show, assumed = _terms(sources, declared)
    is_open = others_real or not known
    if is_open:
        keys["types"] = {
            **(keys.get("types") or {}),
            **{spelt: _written_type(name) for spelt, name in found.items()},
        }
    with _reading("latex"):
        keys["assume"] = [*verbatim.values(), *(text(formula, types) for formula in assumed)]
        keys["limit"] = keys.get("limit") or growing_name(show)
        if has_rate(show) and not keys["limit"]:
            raise Unreadable(
                'which name grows while the others stay fixed is unclear; say it with limit = "n", or'
                " --limit n"
            )
        return with_plain_roots(Claim.parse(text(show, types), others_real=is_open, **keys))


def _is_claim_syntax(source: str, names: Mapping[str, Type]) -> bool:
    """Claim syntax wins unless it would make a new name of a product or a term: `np`, `a_0`."""
    try:
        used = parse_formula(source, names).free
    except InputError:
        return False
    indexed = {
        name.removesuffix("_seq") for name, kind in names.items() if kind.sort in (Sort.FUNCTION, Sort.VECTOR)
    }
    return not any(
        (new[1:] and set(new) <= {*names, "e"}) or new.rpartition("_")[0] in indexed
        for new in {name.value for name in used} - {*names}
    )
