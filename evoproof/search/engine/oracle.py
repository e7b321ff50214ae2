"""What the search knows about one claim: its samples, its proofs so far, and a quick way to settle signs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from evoproof.kernel.algebra import mul, negative, power, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.polynomials import Citation, problem
from evoproof.kernel.proofs import Proof
from evoproof.kernel.rings import factorise, is_zero
from evoproof.kernel.solver import solve
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, INFINITY, ONE, ZERO, Term, number, subterms
from evoproof.language.types import Sort
from evoproof.search.engine.citations import citations
from evoproof.search.engine.plan import Plan, by
from evoproof.search.engine.relevance import is_crowded, nearest
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.quadratic_forms import on_a_line
from evoproof.search.forms.shapes import (
    formulas_of,
    is_about_sequences,
    is_scalar,
    mentions_functions,
    parts,
    scalar_names,
    stand_in,
)
from evoproof.search.sampling.points import Failure
from evoproof.search.sampling.samples import Samples
from evoproof.search.sampling.solutions import values_in
from evoproof.search.sampling.unrolling import Unrolled, rules_of, small_sizes

EVIDENT = Proof("evident")
_QUICK_Z3 = 20_000
_LARGEST_QUICK = 150
_EFFORT_IN_A_CROWD, _EFFORT_OF_A_TEST = 25_000, 60_000


Proposals = Iterator[tuple[float, Plan]]  # each plan with its extra cost


class Tactic(NamedTuple):
    name: str
    cost: float
    propose: Callable[[Oracle, Goal], Proposals]
    # Once a plan of this tactic at no extra cost is under way, the goal's other tactics cost this much more.
    shadow: float = 0
    # Whether it leaves a conclusion about unknown functions alone, until their values have become names.
    for_numbers: bool = False
    # Whether it is kept from the goals that a tactic of the same name has led to.
    only_once: bool = False


class Methods(NamedTuple):
    """All that the search may try."""

    clean_ups: Sequence[
        Callable[[Oracle, Goal], Plan | None]
    ]  # they lose nothing, so nothing is tried beside one
    beside_simplifying: Tactic
    suited_to: Callable[[Goal], Sequence[Tactic]]
    quick_plans: Callable[[Oracle, Goal], Iterator[Plan]]  # for goals that Z3 cannot read


class Oracle:
    """Lasts for one claim, so that no verdict depends on what was checked before."""

    def __init__(
        self,
        effort: Effort,
        methods: Methods,
        *,
        pruning: bool = True,
        simplest_case: Callable[[Goal], Goal | None] = lambda _: None,
    ) -> None:
        self._simplest_case = simplest_case
        self.effort, self.methods, self.pruning = effort, methods, pruning
        self.proofs: dict[Goal, Proof] = {}
        # For each set of hypotheses, the signs that were asked for and look true but have no short proof.
        self.wanted: dict[tuple[Term, ...], list[Term]] = {}
        # For each series, what a conclusion says it is at most; its partial sums may stay below that too.
        self.ceilings: dict[Term, Term] = {}
        self._not_evident: set[Goal] = set()
        self.dead_ends: set[tuple[object, ...]] = set()
        self._not_quick: set[Goal] = set()
        self._false: dict[Goal, bool] = {}
        self._samples: dict[tuple[tuple[Term, ...], frozenset[Term]], Samples] = {}
        self._z3_tried: dict[tuple[str, str], float] = {}

    def samples(self, goal: Goal, *terms: Term) -> Samples | None:
        """Points for the names of the goal and of `terms`; None if they cannot be evaluated at a point."""
        if not all(map(is_scalar, (*goal.given, *terms))):
            return None
        names = scalar_names(*formulas_of(goal), *terms)
        key = goal.given, frozenset(names)
        if key not in self._samples:
            self.effort.spend(100 * len(names))
            self._samples[key] = Samples(goal.given, names, self.effort)
        return self._samples[key]

    def seen_signs(self, goal: Goal, term: Term) -> set[int]:
        """The signs that `term` takes at the samples; both if there are no samples to go by."""
        samples = self.samples(goal, term)
        return {1, -1} if samples is None else samples.signs(term)

    def is_false(self, goal: Goal) -> bool:
        """Whether a sample, or an earlier solution of Z3's, shows the goal to be invalid."""
        if goal not in self._false:
            numbers = on_a_line(goal) or goal
            samples = self.samples(numbers, numbers.show) if self.pruning else None
            point = samples and samples.falsifier(numbers.show)
            self._false[goal] = point is not None or (goal.show is FALSE and not goal.given)
        return self._false[goal]

    def is_known_false(self, goal: Goal) -> bool:
        return self._false.get(goal, False)

    def fails_at_small_sizes(self, goal: Goal) -> bool:
        """`is_false` for a goal about unknown functions; it costs far more."""
        if not self.pruning or not mentions_functions(*formulas_of(goal)):
            return False
        if not all(map(is_about_sequences, formulas_of(goal))):
            self.effort.spend(20 * sum(formula.size for formula in formulas_of(goal)))
            simplest = self._simplest_case(goal)
            if simplest is None or not all(map(is_about_sequences, formulas_of(simplest))):
                return False
            with self.effort.at_most(_EFFORT_OF_A_TEST):
                return self.is_false(simplest) or self.fails_at_small_sizes(simplest)
            return False
        if INFINITY in subterms(goal.show) or any(
            h.op is Op.NOT or (parts(h, ops=(Op.SUM,)) and INFINITY in subterms(h)) for h in goal.given
        ):
            return False
        # A false bound on a recurrence shows best where every step is tight.
        tight = rules_of(goal, goal.free, [Op.EQ, Op.GE])
        for fixed, rules in zip(small_sizes(goal, (2, 1, 3, 0)), (tight, None), strict=False):
            self.effort.spend(60 * sum(formula.size for formula in formulas_of(goal)))
            try:
                unrolled = Unrolled(goal, fixed, rules=rules)
            except (ProofError, RecursionError):
                continue
            (given, show), names = unrolled.goal, scalar_names(*formulas_of(unrolled.goal))
            usable = unrolled.is_faithful and len(names) < 16 and all(map(is_scalar, (*given, show)))
            if usable and Samples(given, names, self.effort, most=8).falsifier(show):
                return True
        return False

    def is_evident(self, goal: Goal) -> bool:
        """Whether it is already proved, or interval arithmetic shows it."""
        if goal not in self.proofs and goal not in self._not_evident:
            self._not_evident.add(goal)
            self.effort.spend(10 * goal.show.size + 20 * len(goal.given))
            if bounds_of(goal.given).shows(goal.show):
                self.proofs[goal] = EVIDENT
        return goal in self.proofs

    def proves(self, goal: Goal) -> bool:
        """Try for a short proof, without search."""
        if goal in self.proofs or goal in self._not_quick:
            return goal in self.proofs
        self._not_quick.add(goal)
        if self.is_evident(goal):
            return True
        try:
            if self.is_false(goal):
                return False
            if not self._short_proof(goal) and goal.show.op in (Op.GT, Op.GE, Op.NE):
                self.wanted.setdefault(goal.given, []).append(goal.show)
        except ProofError:
            return False
        return goal in self.proofs

    def _short_proof(self, goal: Goal) -> bool:
        show = goal.show
        if show.op is Op.AND:
            return self.settles(by(goal, "parts"))
        if show.size > _LARGEST_QUICK and show.op in COMPARISONS and not is_zero(show.args[0]):
            return False
        if show.op is Op.OR and any(self.is_evident(goal.then(part)) for part in show.args):
            return False
        if show.op in (Op.ALL, Op.EVERY):
            return self.settles(by(goal, "introduce", stand_in(goal, show)))
        if is_crowded(goal):
            # Most side conditions are false, and with fewer hypotheses that shows sooner.
            near = nearest(goal)
            if far := tuple(h for h in goal.given if h not in near):
                with self.effort.at_most(_EFFORT_IN_A_CROWD):
                    self.settles(by(goal, "drop", far))
                return goal in self.proofs
        if show.op in COMPARISONS and (plan := self._by_factors(goal)) and self.settles(plan):
            return True
        if any(self.settles(plan) for plan in self.methods.quick_plans(self, goal)):
            return True
        if any(name.sort is Sort.FUNCTION for name in goal.free) and show.op is not Op.FALSE:
            # The plans above have already asked Z3, with the instances that it needs.
            return False
        return show.op in (*COMPARISONS, Op.OR, Op.FALSE) and self.z3(goal, citations(goal, 0), _QUICK_Z3)

    def _by_factors(self, goal: Goal) -> Plan | None:
        f, op = goal.show.args[0], goal.show.op
        if op in (Op.GE, Op.EQ) and is_zero(f):
            return by(goal, "factor", ONE, ZERO)
        if op is Op.NE:
            side = next(iter(signs)) if len(signs := self.seen_signs(goal, f)) == 1 else None
            return by(goal, "cut", at_least(scaled(side, f), strict=True)) if side else None
        self.effort.spend(30 * f.size)
        product = mul(*(power(factor, number(count)) for factor, count in factorise(f)))
        if op in INEQUALITIES and product is not f and self.is_evident(goal.then(compare(op, product))):
            return by(goal, "factor", ONE, product)
        return None

    def settles(self, plan: Plan) -> bool:
        """Finish a plan if each of its holes has a short proof."""
        if not all(map(self.proves, plan.holes())):
            return False
        self.proofs.setdefault(plan.goal, plan.finished(self.proofs.__getitem__))
        return True

    def holds(self, goal: Goal, formula: Term) -> bool:
        return self.proves(goal.then(formula))

    def sign(self, goal: Goal, term: Term, *, strict: bool = False) -> int | None:
        """1 if the term is proved never negative (or, if `strict`, positive), -1 for the mirror image."""
        options = ((1, at_least(term, strict=strict)), (-1, at_least(negative(term), strict=strict)))
        for attempt in (self.is_evident, self.proves):
            for side, formula in options:
                if attempt(goal.then(formula)):
                    return side
        return None

    def z3(
        self,
        goal: Goal,
        cited: tuple[Citation, ...],
        effort: int,
        *,
        integers: bool = False,
        method: str = "",
    ) -> bool:
        """Whether Z3 proves the goal within `effort` of its own resource units."""
        self.effort.spend(600 + 12 * sum(formula.size for formula in formulas_of(goal)) + 250 * len(cited))
        query = problem(goal, cited, integers)
        method = method or ("smt" if integers or query.degree <= 1 else "nlsat")
        # Z3 does not count the work on large polynomials, so those wait for a larger allowance.
        weight = query.monomials * query.degree**2
        if self._z3_tried.get((query.text, method), 0) >= effort or (
            method == "nlsat" and weight > effort / 2
        ):
            return False
        answer = solve(
            query, method, effort=effort, seconds=min(0.3 + effort / 2e5, self.effort.seconds_left / 2)
        )
        self._z3_tried[query.text, method] = float("inf") if answer.status == "sat" else effort
        if answer.status == "unsat":
            self.proofs[goal] = Proof("z3", (cited, integers, method))
            return True
        self.effort.spend(1500 + (effort if answer.status == "unknown" else answer.effort))
        if answer.status == "sat" and self.pruning and all(map(is_scalar, formulas_of(goal))):
            names = scalar_names(*formulas_of(goal))
            if Failure(goal, names, self.effort).at(values_in(answer.model, query, names, integers=integers)):
                self._false[goal] = True
        return False
