"""From LaTeX to a claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from evoproof.errors import InputError
from evoproof.language import Claim, Sort, Term, parse_formula, text
from evoproof.language.claim import DECLARATIONS
from evoproof.language.operators import BINDERS
from evoproof.language.parser import plain_name
from evoproof.language.terms import PI, E, free_names, make, ordered, subterms, variable
from evoproof.latex.conditions import Conditions
from evoproof.latex.notation import Habits, Notation, plain
from evoproof.latex.products import joined
from evoproof.latex.reader import Reader
from evoproof.latex.roots import with_plain_roots
from evoproof.latex.sorts import growing_name, random_names, whole_names, with_vectors
from evoproof.latex.statements import statements
from evoproof.latex.syntax import parse
from evoproof.latex.old_tex import Node, Unreadable, written
from evoproof.latex.tidying import formula_nodes
from evoproof.latex.typesetting import typeset


@contextmanager
def bounded_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Unreadable("nested too deeply; split the formula") from None


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        with bounded_depth():
            yield
    except Unreadable as error:
        raise InputError(f"{part}: {error}") from None


def read_formulas(
    shown: Sequence[Sequence[Node]],
    conditions: Conditions,
    *,
    declared: Mapping[str, Sort],
    habits: Habits,
) -> tuple[Term, list[Term], dict[str, Sort]]:
    """What is shown, what is assumed, and the sorts that the notation gives to undeclared names."""
    trees = [parse(nodes) for nodes in [*shown, *conditions.formulas]]
    for nodes in conditions.vectors:
        said = plain(nodes)
        if said is None or declared.get(said.spelling, Sort.VECTOR) is not Sort.VECTOR:
            raise Unreadable(f"{written(nodes)} cannot be a vector here; give it a name of its own")
        declared = {**declared, said.spelling: Sort.VECTOR}
    notation = Notation(declared, habits, {said.spelling for said in map(plain, conditions.reals) if said})
    notation.study(trees)
    reader = Reader(notation)
    formulas = [reader.term(tree) for tree in trees]
    if any(formula.sort is not Sort.FORMULA for formula in formulas):
        raise Unreadable(r"this is not a statement; compare it, as in '... \ge 0'")
    _check_definitions(formulas[: len(shown)], formulas[len(shown) :])
    formulas, vectors = with_vectors(formulas, declared, habits.vectors)
    _check_names(formulas[: len(shown)], formulas[len(shown) :], declared)
    sorts = dict.fromkeys(whole_names(formulas[: len(shown)]) - notation.reals, Sort.INT)
    random = random_names(formulas, declared)
    for nodes in conditions.whole:
        name = reader.term(parse(nodes))
        if name.op == "var" and name.value in random:
            formulas.append(make("eq", [name, make("floor", [name])]))
        elif name.op != "var" or declared.get(name.value, Sort.INT) is not Sort.INT:
            shown_name = written(nodes)
            raise Unreadable(
                rf"{shown_name} cannot be an int here; write {shown_name} = \lfloor {shown_name} \rfloor"
            )
        sorts[name.value] = Sort.INT
    sorts |= {name.value: name.sort for name in free_names(formulas) if name.sort is Sort.FUNCTION}
    sorts |= dict.fromkeys(vectors, Sort.VECTOR) | dict.fromkeys(random, Sort.RANDOM)
    sorts = {name.value: sorts.get(name.value, Sort.REAL) for name in free_names(formulas)}
    return joined("and", formulas[: len(shown)]), formulas[len(shown) :], sorts


def _check_definitions(shown: Sequence[Term], assumed: Sequence[Term]) -> None:
    """Refuse `f(x) = x^2` as a fact about one point if f is also used at another."""
    known = {*subterms(*assumed)}
    others = {term.args[0] for term in subterms(*shown) if term.op == "apply" and term not in known}
    for value, body in (formula.args for formula in assumed if formula.op == "eq"):
        if value.op == "apply" and value.args[0] in others and body.free & {*value.args[1:]}:
            raise Unreadable(
                f"{typeset(value)} = ... may define the function or give one value; write its values out"
            )


def _check_names(shown: Sequence[Term], assumed: Sequence[Term], declared: Mapping[str, Sort]) -> None:
    """Refuse a free name that the author hardly means as one arbitrary number."""
    parts = list(subterms(*shown))
    indices = {term.args[1] for term in parts if term.op in BINDERS} - {*free_names(shown)}
    for term in subterms(*assumed, opaque=BINDERS):
        if term.op == "apply" and (stray := ordered(term.free & indices)) and stray[0].value not in declared:
            raise Unreadable(
                rf"the condition on {typeset(term)} may be meant for every {typeset(stray[0])};"
                rf" assume \forall {typeset(stray[0])} \in [n]: ..."
            )
    is_free = {name.value for name in free_names(shown)} - {
        *declared,
        *(n.value for n in free_names(assumed)),
    }
    for formula in (formula for formula in assumed if not formula.free):
        if constant := next((term for term in subterms(formula) if term in (E, PI)), None):
            raise Unreadable(f"a condition on {typeset(constant)} would be about the constant; rename it")
    if "gamma" in is_free and any(term.op == "harmonic" for term in parts):
        raise Unreadable(r"\gamma beside H_n may be Euler's constant, which claims lack; declare or bound it")
    i, powers = variable("i"), subterms(*(term for term in parts if term.op == "exp"))
    is_index = "i" in whole_names(shown) or any(term.op == "apply" and i in term.args for term in parts)
    if "i" in is_free and not is_index and any(term.op == "mul" and i in term.free for term in powers):
        raise Unreadable(r"i in e^{i t} may be imaginary, and claims have only real numbers; declare it")


def declarations(sorts: Mapping[str, Sort]) -> dict[str, Any]:
    return {sort.value: sorted(name for name in sorts if sorts[name] is sort) for sort in DECLARATIONS}


def parse_claim(
    latex: str,
    *,
    assume: Sequence[str] = (),
    real: Sequence[str] = (),
    int: Sequence[str] = (),
    function: Sequence[str] = (),
    vector: Sequence[str] = (),
    random: Sequence[str] = (),
    let: Mapping[str, str] | None = None,
    limit: str | None = None,
    fixed: Sequence[str] = (),
    others_real: bool = False,
) -> Claim:
    """`Claim.parse` for a formula in LaTeX. Each assumption may be LaTeX or claim syntax.

    Undeclared names take the sort that their notation shows. What reads two ways raises InputError.
    """
    given: dict[str, Any] = {
        "real": real,
        "int": int,
        "function": function,
        "vector": vector,
        "random": random,
    }
    known = Claim.parse("0 == 0", **given).sorts
    declared = dict.fromkeys(map(plain_name, let or {}), Sort.REAL) | known
    conditions = Conditions()
    with _reading("latex"):
        found = statements(formula_nodes(latex))
        if not found:
            raise Unreadable("there is no formula here")
        for statement in found:
            if statement.remarks:
                raise Unreadable(
                    f"the words '{statement.remarks[0]}' may restrict it; state them as assumptions"
                )
            if statement.conditions and found[1:]:
                raise Unreadable("these are several statements with their own conditions; give one at a time")
            for condition in statement.conditions:
                conditions.add(condition)
        shown = [statement.nodes for statement in found]
        read = partial(read_formulas, shown, conditions, declared=declared, habits=Habits())
        show, assumed, sorts = read()
    verbatim = dict(enumerate([assume] if isinstance(assume, str) else assume, 1))
    # One assumption may show that a name in another, such as a_0, is a term of a sequence.
    while place := next((p for p in verbatim if not _is_claim_syntax(verbatim[p], sorts | declared)), 0):
        with _reading(f"assume {place}"):
            conditions.add(formula_nodes(verbatim.pop(place)))
            show, assumed, sorts = read()
    with _reading("latex"):
        if others_real or not known:
            given = declarations({name: sort for name, sort in sorts.items() if name not in declared} | known)
        claim = Claim.parse(
            text(show),
            assume=[*verbatim.values(), *map(text, assumed)],
            let=let,
            fixed=fixed,
            limit=limit or growing_name([show]),
            others_real=others_real or not known,
            **given,
        )
        return with_plain_roots(claim)


def _is_claim_syntax(source: str, names: Mapping[str, Sort]) -> bool:
    """Claim syntax wins unless it would make a new name of a product or a term: `np`, `a_0`."""
    try:
        used = parse_formula(source, names).free
    except InputError:
        return False
    indexed = {n.removesuffix("_seq") for n, sort in names.items() if sort in (Sort.FUNCTION, Sort.VECTOR)}
    return not any(
        (new[1:] and set(new) <= {*names, "e"}) or new.rpartition("_")[0] in indexed
        for new in {name.value for name in used} - {*names}
    )
