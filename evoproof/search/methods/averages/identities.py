"""Ways to make a mean simpler: by linearity, laws, independence and conditioning."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from evoproof.kernel.algebra import add, base_and_exponent, exp, expand, factors, minus, mul, summands
from evoproof.kernel.formulas import equal
from evoproof.kernel.linearity import Lineariser
from evoproof.kernel.normal import bind, expectation, normal, opened, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ZERO, Term, fresh, make, subterms
from evoproof.language.types import ARRAYS, INT, NUMBERS, REAL
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, parts
from evoproof.search.methods.averages.evaluating import Evaluation
from evoproof.search.methods.averages.finiteness import root_of
from evoproof.search.methods.averages.knowledge import (
    MEANS,
    Knowledge,
    affine_parts,
    mean_atoms,
    related,
    sources,
)
from evoproof.search.methods.averages.laws import has_head, inside, law_of, mentioned_in, terms_of
from evoproof.search.methods.averages.levels import level_of
from evoproof.search.methods.averages.library import about, citation, law_values, looked_up, shape
from evoproof.search.methods.base import recording

_MOST_SPLITS = 8
_MOST_CONDITIONINGS = 2


def _as_expectations(term: Term) -> Term:
    """With E wherever linearity has left its extension."""
    if not has_head(term, Op.MEAN):
        return term
    args = [_as_expectations(arg) for arg in term.args]
    return normal(make(Op.EXPECTATION if term.op is Op.MEAN else term.op, args, term.value))


def _linearly(known: Evaluation, atom: Term, new: Term) -> Term | None:
    def linearise(plan: Plan) -> None:
        holds, signs = recording(known.oracle, plan.goal)
        Lineariser(holds, plan.goal.free).visit(plan.goal.show)
        for sign in signs:
            plan = plan.apply("cut", sign)
        plan.apply("drop", tuple(h for h in plan.goal.given if h not in signs)).apply(
            "linearise", tuple(signs)
        )

    return new if new is not atom and known.cut(equal(atom, new), linearise) else None


def by_linearity(known: Evaluation, atom: Term) -> Term | None:
    """Sums stay whole, as their squares have facts of their own."""
    if atom.op not in MEANS or (atom.op is Op.EXPECTATION and atom.args[0].op is Op.INDICATOR):
        return None
    names: dict[Term, Term] = {}
    for total in parts(atom.args[0], ops=(Op.SUM, Op.CONDITIONAL)):
        is_towered = (
            total.op is Op.CONDITIONAL and atom.args[1:] in ((), total.args[1:]) and total is atom.args[0]
        )
        is_known = atom.args[1:] and total.random and known.holds(make(Op.KNOWN, [total, atom.args[1]]))
        if total.random and not is_known and not is_towered:
            names[total] = fresh("whole", total.type, {*known.goal.free, *names.values()})
    holds, hidden = recording(known.oracle, known.goal)[0], {*names.values()}
    lineariser = Lineariser(
        lambda formula: hidden.isdisjoint(formula.free) and holds(formula), known.goal.free
    )
    linear = _as_expectations(lineariser.visit(put(atom, names)))
    return _linearly(known, atom, put(linear, {name: total for total, name in names.items()}))


def with_a_sum_drawn_out(known: Evaluation, atom: Term) -> Term | None:
    if atom.op not in MEANS:
        return None
    body = atom.args[0]
    totals = [part for part in (body.args if body.op is Op.DOT else factors(body)) if part.op is Op.SUM]
    if len(totals) != 1 or any(end.random or end is INFINITY for end in totals[0].args[2:]):
        return None
    each, index = opened(totals[0], known.goal.free)
    terms = normal(make(Op.EXPECTATION, [put(body, {totals[0]: each}), *atom.args[1:]]))
    return _linearly(known, atom, bind(Op.SUM, terms, index, *totals[0].args[2:]))


def term_by_term(known: Evaluation, total: Term) -> Term | None:
    if total.op in MEANS or any(end.random for end in total.args[2:]):
        return None
    there, body, index = inside(known, total)
    value = there.value(body)
    if value is body:
        return None
    value = min(value, expand(value), key=lambda term: (len(mean_atoms(term)), term.size))
    new = bind(total.op, value, index, *total.args[2:])
    is_proved = known.cut(equal(total, new), lambda plan: plan.apply("congruence", total, index, value))
    return known.simplified(new) if is_proved else None


def values_in(known: Knowledge, body: Term) -> dict[str, Term]:
    """What the names of a fact stand for, as concentration.toml has it."""
    if body.op is Op.INDICATOR and body.args[0].op in (Op.ALL, Op.EXISTS):
        return terms_of(body.args[0])
    pair = body.args if body.op in (Op.DOT, Op.MUL) else ()
    if len({*pair}) == len(pair) == 2 and all(each.op is Op.SUM for each in pair):
        return terms_of(pair[0]) | {"Y": terms_of(pair[1])["X"]}
    if body.op is Op.INDICATOR and (found := level_of(known, body.args[0])):
        values = {"Z": found.value, "u": found.level, "k": found.level}
    elif body.op is Op.EXP:
        values = dict(zip("sZ", affine_parts(body.args[0]), strict=False))
    elif body.op is Op.DOT and (root := root_of(body)) is not None:
        values = {"Z": root}
    else:
        values = dict(zip("Zk", base_and_exponent(body), strict=True))
    value = values["Z"]
    if value.op is Op.CONDITIONAL:
        return values | {"V": value.args[0], "F": value.args[1]}
    is_total = value.op in (Op.SUM, Op.PROD, Op.SUP, Op.INF) and len(value.args) == 4
    return values | terms_of(value) if is_total else values


def at_a_point(body: Term, value: Term, point: Term) -> Term:
    """The body with `point` for the random value outside brackets."""

    def visit(part: Term) -> Term:
        if part is value or not part.random or not part.args or part.op in MEANS:
            return point if part is value else part
        return make(part.op, map(visit, part.args), part.value)

    return normal(visit(body))


def _candidates(known: Evaluation, body: Term, values: dict[str, Term]) -> Iterator[dict[str, Term]]:
    """Choices of the value Z that may have a law, with the body as a function f of it if it is one."""
    stated = (each.formula for each in related(known.goal, body))
    options = [formula.args[0] for formula in stated if formula.op is Op.DISTRIBUTED]
    point = fresh("z", REAL, known.goal.free)
    for value in filter(None, dict.fromkeys([values.get("Z"), *options])):
        if value.sort in NUMBERS and value.op is not Op.INDICATOR:
            own = values if value is values.get("Z") else {"Z": value}
            function = at_a_point(body, value, point)
            yield own if function.random else own | {"f": bind(Op.FUN, function, point)}


def _by_facts(known: Evaluation, atom: Term, use: str) -> Term | None:
    body = atom.args[0]
    values = values_in(known, body)
    for fact in about(use, None, shape(body)) if "X" in values else ():
        if (found := known.cited_value(atom, looked_up(fact, values.get))) is not None:
            return found
    if body.sort not in NUMBERS or not mentioned_in(known, body, Op.DISTRIBUTED):
        return None
    for own in _candidates(known, body, values):
        if (law := law_of(known, own["Z"])) is not None:
            for fact in about(use, law.op, shape(body)):
                named = own | dict(law_values(fact, {"Z": law}))
                if (found := known.cited_value(atom, looked_up(fact, named.get))) is not None:
                    return found
    return None


def _pairs(body: Term) -> Iterator[tuple[Term, ...]]:
    """Ways to see it as a product of two."""
    if body.op is Op.DOT:
        yield body.args
    pieces = [
        piece
        for factor in factors(body)
        for piece in (map(exp, summands(expand(factor.args[0]))) if factor.op is Op.EXP else [factor])
    ]
    for size in range(1, len(pieces) // 2 + 1):
        for group in combinations(pieces, size):
            yield mul(*group), mul(*(piece for piece in pieces if piece not in group))


def _as_a_product(known: Evaluation, atom: Term) -> Term | None:
    if not mentioned_in(known, atom, Op.INDEPENDENT):
        return None
    for pair in islice(_pairs(atom.args[0]), _MOST_SPLITS):
        first, second = sorted(pair, key=lambda side: side.sort in ARRAYS)
        name = "the mean of a product of independent values"
        if first.sort in NUMBERS and second.sort in ARRAYS:
            name = "the mean of an independent multiple of a vector"
        if first is not second and known.holds(make(Op.INDEPENDENT, [first, second])):
            return known.cited_value(atom, citation(name, V=first, W=second))
    return None


def by_facts(known: Evaluation, atom: Term) -> Term | None:
    """What a law or independence says of the mean of a single product."""
    is_passed_over = known.is_last_resort and shape(atom.args[0]) is Op.ALL
    if atom.op is not Op.EXPECTATION or is_passed_over:
        return None
    return _as_a_product(known, atom) or _by_facts(known, atom, "value")


def by_an_identical_law(known: Evaluation, atom: Term) -> Term | None:
    """In a function of nothing else, the second of two values with identical laws stands for the first."""
    body, point = atom.args[0], fresh("z", REAL, known.goal.free)
    if atom.op is not Op.EXPECTATION or not mentioned_in(known, body, Op.IDENTICAL):
        return None
    for each in (each for each in related(known.goal, body) if each.formula.op is Op.IDENTICAL):
        first, second = each.formula.args
        function = at_a_point(body, first, point)
        if first is not second and not function.random and known.use(each):
            values = {"X": first, "Y": second, "f": bind(Op.FUN, function, point)}
            if known.take("cite", *citation("identical laws give equal means", **values)):
                return expectation(at_a_point(body, first, second))
    return None


def written_out(known: Evaluation, atom: Term) -> Term | None:
    return (
        _by_facts(known, atom, "last value") if known.is_last_resort and atom.op is Op.EXPECTATION else None
    )


def given_a_sigma(known: Evaluation, atom: Term) -> Term | None:
    if atom.op is not Op.CONDITIONAL:
        return None
    body, sigma = atom.args
    if body.op is Op.CONDITIONAL and known.holds(make(Op.KNOWN, [sigma, body.args[1]])):
        return known.cited_value(
            atom, citation("the smaller sigma wins", V=body.args[0], F=sigma, G=body.args[1])
        )
    if (root := root_of(body) if body.sort in NUMBERS else None) is not None and root.op is Op.SUM:
        values = terms_of(root) | {"F": sigma}
        name = "the square of a sum of terms that are orthogonal given a sigma"
        return known.cited_value(atom, looked_up(name, values.get))
    if mentioned_in(known, body, Op.INDEPENDENT) and known.holds(make(Op.INDEPENDENT, [body, sigma])):
        return known.cited_value(atom, citation("an independent sigma tells nothing", V=body, F=sigma))
    return None


def sigmas_for(known: Knowledge, body: Term) -> list[Term]:
    """Those on which the body, or a hypothesis about a part of it, conditions."""
    stated = [each.formula for each in related(known.root, body) if each.formula.random]
    own = {part for part in parts(body) if part.random and part.op in (Op.VAR, Op.APPLY)}
    means = [
        mean for mean in parts(*stated, ops=(Op.CONDITIONAL,)) if not own.isdisjoint(parts(mean.args[0]))
    ]
    return list(dict.fromkeys(mean.args[1] for mean in (*parts(body, ops=(Op.CONDITIONAL,)), *means)))


def _tells_of_chances(known: Knowledge, event: Term) -> bool:
    """Conditional means of values say nothing of the conditional chance of an event."""
    means = (part for part in subterms(*known.root.given) if part.op is Op.CONDITIONAL)
    return any(has_head(mean, Op.INDICATOR) for mean in means) or mentioned_in(known, event, Op.INDEPENDENT)


def by_conditioning(known: Evaluation, atom: Term) -> Term | None:
    """Condition first on a sigma, given which the body's mean is simpler."""
    if atom.op not in MEANS or known.conditionings >= _MOST_CONDITIONINGS:
        return None
    body = atom.args[0]
    if body.op is Op.INDICATOR and not _tells_of_chances(known, body):
        return None
    for sigma in sigmas_for(known, body):
        if atom.args[1:] and (
            sigma is atom.args[1] or not known.holds(make(Op.KNOWN, [atom.args[1], sigma]))
        ):
            continue
        trial = known.branch()
        trial.conditionings += 1
        new = trial.value(given := expectation(body, sigma))
        left = {*parts(new, ops=(Op.CONDITIONAL,))} - {*parts(body)}
        if new in (body, given) or (left and body.op not in (Op.ADD, Op.POW)):
            continue
        cited = citation("the mean of a conditional mean", V=body, W=new, F=sigma)
        if atom.args[1:]:
            cited = citation("conditioning in two steps", V=body, W=new, F=atom.args[1], G=sigma)
        if trial.take("cite", *cited):
            value = trial.expanded(expectation(new, *atom.args[1:]))
            known.adopt(trial)
            return value
    return None


def without_conditioning(known: Evaluation, atom: Term) -> Term | None:
    """A known multiple of a conditional mean has the mean of that multiple of the value."""
    body = atom.args[0]
    means = parts(body, ops=(Op.CONDITIONAL,)) if atom.op is Op.EXPECTATION else []
    if len(means) != 1 or means[0] not in (body.args if body.op is Op.DOT else factors(body)):
        return None
    plain = at_a_point(body, means[0], means[0].args[0])
    if body.args.count(means[0]) != 1 or not known.holds(make(Op.KNOWN, [body, means[0].args[1]])):
        return None
    cited = citation("the mean of a conditional mean", V=plain, W=body, F=means[0].args[1])
    return expectation(plain) if known.take("cite", *cited) else None


def _partitions(known: Evaluation, atom: Term) -> Iterator[tuple[Term, Term]]:
    """Random integers whose values a sum or a hypothesis goes through, each with that binder."""
    for formula in (known.root.show, *known.root.given):
        binders = (
            part for part in subterms(formula) if part.op in (Op.SUM, Op.ALL) and part.free <= formula.free
        )
        for binder in binders if has_head(formula, Op.INDICATOR) else ():
            events = (part.args[0] for part in subterms(binder) if part.op is Op.INDICATOR)
            for event in (event for event in events if event.op is Op.EQ and binder.args[1] in event.free):
                value = affine_parts(event.args[0])[1]
                is_summed = formula is known.root.show and sources(atom) <= sources(binder)
                if (
                    value.kind is INT
                    and value.free <= formula.free
                    and (is_summed or value in parts(atom.args[0]))
                ):
                    yield value, binder


def by_partition(known: Evaluation, atom: Term) -> Term | None:
    """Go through the values of a random integer."""
    body = atom.args[0]
    for value, binder in islice(_partitions(known, atom), 1) if atom.op is Op.EXPECTATION else ():
        events = (part.args[0] for part in parts(body, ops=(Op.INDICATOR,)))
        if not any(event.op is Op.EQ and value in parts(event) for event in events):
            index = fresh("i", INT, known.goal.free)
            values = terms_of(binder) | {"J": value, "X": bind(Op.FUN, at_a_point(body, value, index), index)}
            return known.cited_value(atom, looked_up("the law of total expectation", values.get))
    return None


def _factor_of(body: Term, value: Term) -> Term:
    """What multiplies a number or a vector in a body that is linear in it."""
    if value.sort in NUMBERS:
        linear = coefficients(body, [value])
        return linear[0].get(value, ZERO) if linear else ZERO
    products = [part for part in parts(body, ops=(Op.DOT,)) if part.args.count(value) == 1]
    linear = coefficients(body, products)
    weights = linear[0].items() if linear else ()
    return add(*(mul(weight, part.args[1 - part.args.index(value)]) for part, weight in weights))


def as_a_martingale(known: Evaluation, atom: Term) -> Term | None:
    """A sum of known multiples of noise has mean 0, even if its terms are not known to have means."""
    total = atom.args[0]
    if atom.op is not Op.EXPECTATION or total.op is not Op.SUM or "n" not in (values := terms_of(total)):
        return None
    there, body, index = inside(known, total)
    for sigma in sigmas_for(there, body):
        calls = (call for call in parts(body, ops=(Op.APPLY,)) if call.args[0].random)
        for call in (call for call in calls if not there.holds(make(Op.KNOWN, [call, sigma]))):
            noise = minus(call, there.value(expectation(call, sigma)))
            terms = {"W": _factor_of(body, call), "D": noise, "F": sigma}
            if terms["W"] is not ZERO and noise is not ZERO:
                values |= {name: bind(Op.FUN, term, index) for name, term in terms.items()}
                return known.cited_value(atom, looked_up("a martingale transform has mean 0", values.get))
    return None
