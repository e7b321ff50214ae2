"""From comparisons of norms and inner products to a question for Z3, and to the few that it needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice

from flint import fmpq

from evoproof.kernel.algebra import divide, expand, minus, power, remembered, scaled
from evoproof.kernel.formulas import COMPARISONS, at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, HALF, ONE, TRUE, TWO, ZERO, Term, fresh, number, variable
from evoproof.language.types import REAL
from evoproof.search.engine.citations import citations
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import (
    SCALARS,
    coefficients,
    formulas_of,
    is_root,
    is_scalar,
    parts,
    scalar_names,
    transcendental,
)
from evoproof.search.forms.words import CLOSED, closed_atoms, is_about_matrices
from evoproof.search.methods.lemmas.gathering import Step
from evoproof.search.methods.reductions import as_names, dropping, is_opaque, names_for, naming

_EFFORTS = (("smt", 15_000), ("nlsat", 25_000))
_EFFORT_TO_THIN_OUT = 100_000
_FEW = 3
_MOST_SAMPLES, _MOST_POINTS = 12, 3


def roots_in(*terms: Term) -> dict[Term, list[Term]]:
    """The squared norms that stand under a root, each with its powers."""
    found: dict[Term, list[Term]] = {}
    for part in parts(*terms, ops=(Op.POW,)):
        base = part.args[0]
        is_plain = closed_atoms(base) and not any(is_root(p) and closed_atoms(p) for p in parts(base))
        if is_root(part) and part.args[1].value.denominator == 2 and is_plain:
            found.setdefault(base, []).append(part)
    return found


@remembered
def bare_atoms(term: Term) -> frozenset[Term]:
    """The inner products and traces outside roots."""
    if term.op in CLOSED:
        return frozenset([term])
    if is_root(term) or term.op.record.binds or term.op.record.averages or is_opaque(term):
        return frozenset()
    return frozenset().union(*map(bare_atoms, term.args))


def known_signs(oracle: Oracle, goal: Goal, formulas: Iterable[Term]) -> dict[Term, Term]:
    """What the absolute value of each weight is, where its sign is plain."""
    weights = (part for part in parts(*formulas, ops=(Op.ABS,)) if not is_about_matrices(part))
    signs = {part: oracle.sign(goal, part.args[0]) for part in weights if not closed_atoms(part)}
    return {part: scaled(side, part.args[0]) for part, side in signs.items() if side}


def _eliminations(ties: Sequence[Term], bare: Collection[Term]) -> Iterator[tuple[Term, Term]]:
    """Solve each tie of a norm to its square for an inner product, if possible one that only ties have."""
    pending = sorted(ties, key=lambda tie: len(closed_atoms(tie)))
    while pending:
        tie = pending.pop(0)
        linear = coefficients(tie, closed_atoms(tie))
        options = (
            [atom for atom, weight in linear[0].items() if weight.op is Op.NUM and weight.value]
            if linear
            else []
        )
        if linear and options:
            atom = min(options, key=lambda atom: (atom in bare, -atom.size))
            value = expand(minus(atom, divide(tie, linear[0][atom])))
            yield atom, value
            pending = [expand(put(other, {atom: value})) for other in pending]


@remembered
def _unknowns(formula: Term) -> frozenset[Term]:
    """Its parts that only other formulas can bound."""
    if formula.op is Op.VAR:
        return frozenset([formula] if formula.value.startswith("norm.") else ())
    if formula.op in CLOSED or (formula.sort in SCALARS and is_opaque(formula)):
        return frozenset(() if formula.op is Op.DIMENSION else [formula])
    return frozenset().union(*map(_unknowns, formula.args))


def _is_worth_keeping(tie: Term) -> bool:
    """A parallelogram law between several norms is seldom needed, and always slows Z3."""
    return tie is not TRUE and (bool(closed_atoms(tie)) or len(_unknowns(tie)) <= 2)


class Arithmetic:
    """A conclusion and some comparisons, with a name for each norm. `useful` are those that may matter."""

    def __init__(self, oracle: Oracle, goal: Goal, show: Term, formulas: Sequence[Term]) -> None:
        self.oracle = oracle
        self._numbers = [h for h in goal.given if is_scalar(h) or is_about_sizes(h)]
        formulas = [formula for formula in dict.fromkeys(formulas) if formula is not TRUE]
        oracle.effort.spend(3 * sum(formula.size for formula in (show, *formulas)))
        roots = roots_in(show, *formulas)
        names = {base: variable(f"norm.{place}") for place, base in enumerate(roots)}
        values = {p: power(names[base], scaled(2, p.args[1])) for base in roots for p in roots[base]}
        self._signs = {name: at_least(name) for name in names.values()}
        ties = [expand(minus(base, power(name, TWO))) for base, name in names.items()]
        signs = known_signs(oracle, goal, formulas)
        named = [put(put(formula, values), signs) for formula in (show, *formulas)]
        solved: dict[Term, Term] = {}
        for atom, value in _eliminations(ties, {atom for f in named for atom in closed_atoms(f)}):
            oracle.effort.spend(40 * len(ties))
            solved = {old: put(new, {atom: value}) for old, new in solved.items()} | {atom: value}
        self.show, *others = (put(formula, solved) for formula in named)
        self._ties = [t for tie in ties if _is_worth_keeping(t := compare(Op.EQ, expand(put(tie, solved))))]
        self.likely: list[Term] = []
        self._named = dict(zip(formulas, others, strict=True))
        self.useful = self.bearing(formulas)

    def bearing(self, formulas: Sequence[Term]) -> list[Term]:
        return self._bearing(formulas)[0]

    def _bearing(self, formulas: Sequence[Term]) -> tuple[list[Term], list[Term]]:
        """The formulas, and all that is stated, less what has an unknown that nothing else could bound."""
        own = {self._named[f]: None for f in formulas if self._named[f] is not TRUE}
        while True:
            stated = {unknown for formula in (self.show, *own) for unknown in _unknowns(formula)}
            ties = [tie for tie in self._ties if _unknowns(tie) <= stated]
            counts = Counter(
                unknown for formula in (self.show, *own, *ties) for unknown in _unknowns(formula)
            )
            lonely = [
                formula for formula in own if any(counts[unknown] == 1 for unknown in _unknowns(formula))
            ]
            if not lonely:
                break
            for formula in lonely:
                del own[formula]
        firsts = {self._named[f]: f for f in reversed(formulas)}
        return [f for f in formulas if self._named[f] in own and firsts[self._named[f]] is f], [*own, *ties]

    def _goal(self, formulas: Sequence[Term]) -> Goal:
        given = self._bearing(formulas)[1]
        names = self.show.free.union(*(formula.free for formula in given))
        signs = [sign for name, sign in self._signs.items() if name in names]
        for _ in range(2):
            numbers = [h for h in self._numbers if not h.free.isdisjoint(names) or is_about_sizes(h)]
            names = names.union(*(h.free for h in numbers))
        return Goal.of([*numbers, *signs, *given], self.show)

    def _points(self, goal: Goal) -> list[dict[Term, Term]]:
        """Plain values for the parameters, at which Z3 has much less to do."""
        names = [name for name in scalar_names(*formulas_of(goal)) if name not in self._signs]
        numbers = tuple(h for h in goal.given if is_scalar(h) and h.free <= {*names})
        samples = self.oracle.samples(Goal(numbers, TRUE), *names) if names and self.oracle.pruning else None
        found = []
        for point in islice(samples or (), _MOST_SAMPLES):
            if all(isinstance(point[name], fmpq) and point[name].height_bits() < 24 for name in names):
                found.append(
                    {name: number(Fraction(int(point[name].p), int(point[name].q))) for name in names}
                )
        return sorted(found, key=lambda point: -len({*point.values()} - {ZERO, ONE}))[:_MOST_POINTS]

    def _thinned(
        self, formulas: list[Term], point: dict[Term, Term], certain: Collection[Term]
    ) -> list[Term]:
        kept, doubtful = formulas, [formula for formula in formulas if formula not in certain]
        pending = [doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]]
        with self.oracle.effort.at_most(_EFFORT_TO_THIN_OUT):
            while pending and len(kept) > 1:
                trial = [formula for formula in pending.pop() if formula in kept]
                fewer = self.bearing([formula for formula in kept if formula not in trial])
                if trial and fewer and follows(self.oracle, self._goal(fewer).put(point), patient=False):
                    kept = fewer
                elif len(trial) > 1:
                    pending += [trial[: len(trial) // 2], trial[len(trial) // 2 :]]
        return kept

    def needed(self, formulas: Sequence[Term]) -> list[Term] | None:
        """A few of the formulas from which Z3 gets the conclusion. `likely` gets those that do at samples."""
        everything = self.bearing(formulas)
        whole = self._goal(everything)
        points = self._points(whole) if len(everything) > _FEW else []
        for point in points:
            if follows(self.oracle, self._goal(self.likely).put(point), patient=False) and self.likely:
                continue
            if not follows(self.oracle, whole.put(point)):
                self.likely = []
                return None
            self.likely = list(dict.fromkeys(self.likely + self._thinned(everything, point, self.likely)))
            if follows(self.oracle, self._goal(self.likely)):
                return self.likely
            if transcendental(self.show):
                return None
        return self._thinned(everything, {}, ()) if follows(self.oracle, whole) else None


def is_about_sizes(formula: Term) -> bool:
    return formula.op in COMPARISONS and any(parts(formula, ops=(Op.DIMENSION,))) and not _unknowns(formula)


def follows(oracle: Oracle, goal: Goal, *, patient: bool = True) -> bool:
    if oracle.is_evident(goal):
        return True
    if goal.show.op not in (*COMPARISONS, Op.OR) and goal.show is not FALSE:
        return False
    cited = citations(goal, 0)
    efforts = _EFFORTS if patient else _EFFORTS[:1]
    return any(oracle.z3(goal, cited, effort, method=method) for method, effort in efforts)


def with_named_norms(plan: Plan) -> Plan:
    """Go on as `Arithmetic` does, by the kernel's rules."""
    bare = {atom for formula in formulas_of(plan.goal) for atom in bare_atoms(formula)}
    ties = []
    for base, powers in roots_in(*formulas_of(plan.goal)).items():
        name, root = fresh("r", REAL, plan.goal.free), power(base, HALF)
        plan = plan.apply("define", name, root)
        ties.append(compare(Op.EQ, base, power(name, TWO)))
        steps: list[Step] = [("cut", at_least(name)), ("cut", ties[-1])]
        # The root itself comes last, since its definition goes with it.
        others = sorted({*powers, root}, key=lambda own: (own is root, own.order))
        steps += [("rewrite", own, power(name, scaled(2, own.args[1]))) for own in others]
        for step in steps:
            onward = plan.apply(*step)
            if step[1] is not root:
                plan.premises[1].apply("rewrite", name, root)
            plan = onward
    ties.sort(key=lambda tie: len(closed_atoms(tie)))
    left = []
    while ties:
        tie = ties.pop(0)
        solved = next(_eliminations([tie.args[0]], bare), None) if tie.op is Op.EQ else None
        if solved is None:
            left.append(tie)
            continue
        onward = plan.apply("rewrite", *solved)
        if plan.premises[1].goal.show is not tie:
            unit = factored(divide(plan.premises[1].goal.show.args[0], tie.args[0]))
            plan.premises[1].apply("combine", ((unit, tie),), ZERO)
        plan = onward
        ties, left = ([put(other, dict([solved])) for other in own] for own in (ties, left))
    stated = {atom for f in formulas_of(plan.goal) if f not in left for atom in closed_atoms(f)}
    spare = [tie for tie in left if not stated.issuperset(closed_atoms(tie))]
    return dropping(plan, [*spare, *(h for h in plan.goal.given if h.op is Op.EQ and is_zero(h.args[0]))])


def as_numbers(plan: Plan) -> Plan:
    """Go on with a name for each inner product, trace and norm."""
    atoms = closed_atoms(*formulas_of(plan.goal))
    for atom in (atom for atom in atoms if atom.op is Op.DOT and atom.args[0] is atom.args[1]):
        plan = plan.apply("cut", at_least(atom))
    return as_names(naming(plan, names_for(plan.goal, atoms, "q")))
