"""Comparisons with matrices: rewrite by the equations, add facts in stages, and ask Z3."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from evoproof.kernel.formulas import COMPARISONS, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put, surely
from evoproof.language.operators import Op
from evoproof.language.terms import TRUE, Term
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.completing_squares import forms_in, squares
from evoproof.search.forms.shapes import SCALARS, is_scalar, parts, transcendental
from evoproof.search.forms.words import (
    closed_atoms,
    inner,
    is_square,
    letters,
    rank,
    splits,
    weights,
)
from evoproof.search.methods.lemmas.gathering import Instance, taking
from evoproof.search.methods.matrices.arithmetic import (
    Arithmetic,
    as_numbers,
    bare_atoms,
    follows,
    is_about_sizes,
    known_signs,
    roots_in,
    with_named_norms,
)
from evoproof.search.methods.matrices.gauges import EUCLIDEAN, FROBENIUS, with_form
from evoproof.search.methods.matrices.norms import Norms, not_negative, plain_gauge
from evoproof.search.methods.matrices.order import Order
from evoproof.search.methods.matrices.setting import Setting, cited
from evoproof.search.methods.reductions import dropping, is_opaque, outermost

EQUATIONS, FORMS, NORMS, THE_REST = range(4)
_CALLS = (Op.APPLY, Op.GRAD)
_MOST_FORMULAS = 70
_MOST_LEFT_TO_NUMBERS = 10


def _is_a_fact(each: Instance) -> bool:
    return any(step[0] == "cite" for step in each.steps)


class Estimate:
    """`known` has each instance under the formula to which the equations rewrite it."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.oracle = setting, setting.oracle
        self.known: dict[Term, Instance] = {}
        self.useful: list[Term] = []
        self.likely: list[Term] = []  # those that suffice at sample values of the parameters
        self._asked: set[tuple[Term, frozenset[Term]]] = set()
        self._squares: set[Term] = set()
        self._stated: list[Instance] = []

    def _add(self, instances: Iterable[Instance]) -> None:
        for each in instances:
            if each.formula.op in (*COMPARISONS, Op.OR) and not each.formula.random:
                self.oracle.effort.spend(150 + 3 * each.formula.size if each.steps else 20)
                self._stated.append(each)
                self.known.setdefault(self.setting.rewritten(each.formula), each)

    def _triggered(self, level: int) -> list[Instance]:
        gathering = self.setting.gathering
        stated = (self.setting.show, *(each.formula for each in self.setting.comparisons))
        gathering.see(*map(self.setting.rewritten, stated))
        gathering.cite(level)
        calls = {*parts(*map(self.setting.rewritten, stated), ops=_CALLS)}
        facts = [
            each
            for each in gathering.found.values()
            if _is_a_fact(each) and calls.issuperset(parts(self.setting.rewritten(each.formula), ops=_CALLS))
        ]
        own = {*outermost(self.setting.rewritten(self.setting.show))}
        # To prove a matrix semidefinite costs much, so that waits for a fact about the conclusion.
        return [
            each
            for each in facts
            if level
            or any(is_opaque(atom) and atom.sort in SCALARS for atom in own & {*outermost(each.formula)})
            or all(c.op not in (Op.PSD, Op.PD) or c in self.setting.stated_orders for c in each.conditions)
        ]

    def _of_equations(self) -> Iterator[Instance]:
        """Their consequences for numbers that rewriting misses."""
        actions = [e for e in self.setting.equations if e.formula.args[0].sort is Sort.VECTOR]
        leads = (lead for lead in self.setting.rewriter.rules if lead.op is Op.MATMUL)
        ends = [lead.args[-1] for lead in leads if lead.sort is Sort.VECTOR]
        for each, v in product(actions, ends):
            if v.kind is (u := each.formula.args[0]).kind:
                yield from cited("zero is orthogonal to every vector", each, u=u, v=v)
        if parts(*self.setting.formulas, ops=(Op.DET,)):
            for each in self.setting.equations:
                gap = each.formula.args[0]
                if is_square(gap) and len(letters(lead := max(weights(gap), key=rank))) > 1:
                    name = "equal matrices have equal determinants"
                    yield from cited(name, each, A=lead, B=self.setting.reduced(lead))

    def stages(self) -> Iterator[int]:
        """Pauses whenever more is known, with the number of the next stage."""
        setting = self.setting
        self._add(setting.comparisons)
        yield EQUATIONS
        if setting.complete():
            self.known, stated, self._stated = {}, self._stated, []
            self._add(stated)
            yield FORMS
        order = Order(setting)
        norms = Norms(setting, order)
        show = setting.rewritten(setting.show)
        own = [*forms_in(show), *roots_in(show)]
        forms = [*own, *(form for formula in self.known for form in (*forms_in(formula), *roots_in(formula)))]
        arrays = [*norms.measured[EUCLIDEAN], *norms.measured[FROBENIUS]]
        completed = [array for form in forms_in(show) for array in squares(form, (), setting.reduced)]
        points = {each: order.points(each, forms[:6]) for each in order.known}
        for each in order.known:
            self._add(order.at(each, [*points[each], *(arrays if bare_atoms(show) else ())]))
        self._add([*order.bounds, *order.traces(), *self._of_equations(), *self._triggered(0)])
        bare = self._bare()
        plain = (x for x in arrays if bare.issuperset(closed_atoms(setting.reduced(inner(x, x)))))
        before = {*self.known}
        self._add(each for array in (*completed, *plain) for each in not_negative(array))
        self._squares = self.known.keys() - before
        yield NORMS
        products = order.add_products() if bare_atoms(show) else []
        if at_points := [found for each in products for found in order.at(each, order.points(each, own))]:
            self._add(at_points)
            yield NORMS
        for each, found in points.items():
            for array in (array for array in found if array.sort is Sort.VECTOR):
                norms.note(with_form(each), array)
        for each in self._triggered(0):
            if each.formula.op in COMPARISONS and all(map(setting.gathering.is_plain, each.conditions)):
                norms.read(setting.rewritten(each.formula), word_by_word=True)
        self._add([*norms.triangles(), *norms.of_matrices()])
        self._add(norms.inner_products(self._bare()))
        yield THE_REST
        for each in products or order.add_products():
            self._add(order.at(each, [*order.points(each, own), *arrays]))
        stated = self._triggered(1)
        self._add(stated)
        for each in stated:
            if each.formula.op is Op.OR and setting.is_usable(each):
                norms.read(each.formula)
        for atom in sorted(bare_atoms(show), key=rank)[-4:]:
            for left, _, right in splits(atom, 0):
                if left is not right and abs(len(letters(left)) - len(letters(right))) <= 1:
                    norms.note(plain_gauge(left), left)
                    norms.note(plain_gauge(right), right)
        for array in arrays:
            for atom in (atom for atom in weights(array) if atom.op is Op.MATMUL):
                norms.note(plain_gauge(atom), atom.args[-1])
        for each in order.known:
            self._add(order.at(each, norms.measured[EUCLIDEAN]))
        self._add([*norms.triangles(), *norms.inner_products(self._bare())])
        yield THE_REST + 1

    def _bare(self) -> set[Term]:
        formulas = (self.setting.rewritten(self.setting.show), *self.known)
        return {atom for formula in formulas if formula not in self._squares for atom in bare_atoms(formula)}

    def _needed(self) -> list[Term] | None:
        """Z3 does better without further roots, so it is first asked with the formulas that bring in none."""
        show = self.setting.rewritten(self.setting.show)
        if show is TRUE:
            return []
        own = roots_in(
            show, *(formula for formula, each in self.known.items() if not _is_a_fact(each))
        ).keys()
        plain = [formula for formula in self.known if roots_in(formula).keys() <= own]
        needed = self._needed_among(show, plain)
        if needed is None and len(plain) < len(self.known):
            needed = self._needed_among(show, list(self.known))
        return needed

    def _needed_among(self, show: Term, formulas: list[Term]) -> list[Term] | None:
        if (mark := (show, frozenset(formulas))) in self._asked:
            return None
        self._asked.add(mark)
        arithmetic = Arithmetic(self.oracle, self.setting.goal, show, formulas)
        near = arithmetic.useful[:_MOST_FORMULAS]
        usable = [formula for formula in near if self.setting.is_usable(self.known[formula])]
        self.known = {f: each for f, each in self.known.items() if f in usable or f not in near}
        self.useful = arithmetic.bearing(usable)
        if (show, frozenset(self.useful)) in self._asked - {mark}:
            return None
        self._asked.add((show, frozenset(self.useful)))
        needed = arithmetic.needed(self.useful)
        self.likely = arithmetic.likely or self.likely
        return needed

    def plan(self, formulas: Sequence[Term]) -> tuple[Plan, Plan]:
        """A plan that leaves a goal about numbers with these formulas, and that goal's hole."""
        plan, instances = Plan(self.setting.goal), [self.known[formula] for formula in formulas]
        stated = [tighten(surely(each.formula)) for each in instances]
        onward, kept = self.setting.rewriting(taking(plan, instances), stated)
        for size, value in known_signs(self.oracle, self.setting.goal, kept).items():
            onward = onward.apply("rewrite", size, value)
            kept = list(Goal.of((put(formula, {size: value}) for formula in kept), TRUE).given)
        others = (h for h in onward.goal.given if not (h in kept or is_scalar(h) or is_about_sizes(h)))
        return plan, dropping(onward, others)

    def proof(self, last_stage: int) -> Plan | None:
        for coming in self.stages():
            if (needed := self._needed()) is not None:
                plan, onward = self.plan(needed)
                if not self.oracle.is_evident(onward.goal):
                    onward = with_named_norms(onward)
                    if not follows(self.oracle, onward.goal):
                        as_numbers(onward)
                return plan
            if coming > last_stage:
                break
        return None


def estimate(oracle: Oracle, goal: Goal, *, last_stage: int) -> Proposals:
    if goal.show.op not in (*COMPARISONS, Op.OR, Op.FALSE):
        return
    attempt = Estimate(Setting(oracle, goal, is_lean=last_stage < THE_REST))
    if (plan := attempt.proof(last_stage)) is not None:
        yield -1, plan
    elif attempt.likely or 0 < len(attempt.useful) <= _MOST_LEFT_TO_NUMBERS:
        plan, onward = attempt.plan(attempt.likely or attempt.useful)
        numbers = as_numbers(with_named_norms(onward))
        if not oracle.is_false(numbers.goal):
            yield 0 if attempt.likely else 0.2 if transcendental(goal.show) else 0.9, plan
