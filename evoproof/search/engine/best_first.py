"""Best-first search for a proof. A goal needs one plan, and a plan needs all its holes."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.kernel.numeric import NoValue
from evoproof.kernel.proofs import Proof
from evoproof.language.operators import Op
from evoproof.search.engine.oracle import Oracle, Tactic
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import LARGEST, complexity, formulas_of, is_scalar

Task = Callable[[], object]
# No sample can prune a limit, so a plan that needs one without a short proof is probably wrong.
_UNSETTLED_LIMIT = 1.2
_MOMENTUM = 0.5


@dataclass(eq=False)
class Node:
    goal: Goal
    cost: float
    after: frozenset[str] = frozenset()  # the tactics that led here
    shadow: float = 0
    searched: bool = False
    waiting: list[Attempt] = field(default_factory=list)
    parked: list[tuple[float, Task]] = field(default_factory=list)


@dataclass(eq=False)
class Attempt:
    node: Node
    plan: Plan
    holes: list[Goal]
    cost: float
    first_cost: float
    after: frozenset[str]


def _leaves_a_likely_goal(attempt: Attempt) -> bool:
    """A step may give away too much, and only samples of numbers would show it."""
    return len(attempt.holes) == 1 and all(map(is_scalar, formulas_of(attempt.holes[0])))


class Engine:
    """`run` can be called again to go on from where it stopped."""

    def __init__(self, oracle: Oracle, goal: Goal) -> None:
        self.oracle = oracle
        self.tried: dict[str, None] = {}
        self._queue: list[tuple[float, int, Node, Task]] = []
        self._ticket = count()
        self._nodes: dict[Goal, Node] = {}
        self.root = self._open(goal, 0, frozenset())

    def run(self, units: float = float("inf")) -> Proof | None:
        """Search until there is a proof, nothing is left to try, or `units` of effort are spent."""
        stop = self.oracle.effort.spent + units
        while self._queue and self.root.goal not in self.oracle.proofs and self.oracle.effort.spent < stop:
            priority, _, node, task = heapq.heappop(self._queue)
            if node.goal in self.oracle.proofs:
                self._wake(node)
            elif self.oracle.is_known_false(node.goal):
                continue
            elif not self._is_needed(node, set()):
                node.parked.append((priority, task))
            else:
                try:
                    task()
                except (ProofError, NoValue, RecursionError):
                    # A rule refused what a tactic proposed, or a number was out of reach.
                    continue
                finally:
                    if node.goal in self.oracle.proofs:
                        self._wake(node)
        return self.oracle.proofs.get(self.root.goal)

    @property
    def is_stuck(self) -> bool:
        return not self._queue

    def stuck_at(self) -> Goal:
        """The simplest goal that would still finish the proof, by steps that lose nothing visible."""
        node, seen = self.root, set()
        while node not in seen:
            seen.add(node)
            waiting = ((inner, a) for inner in self._nodes.values() for a in inner.waiting if a.node is node)
            onward = [inner for inner, a in waiting if a.cost == node.cost or _leaves_a_likely_goal(a)]
            simplest = min(onward, key=lambda inner: inner.cost + complexity(inner.goal), default=node)
            if simplest.cost == node.cost or complexity(simplest.goal) < complexity(node.goal):
                node = simplest
        return node.goal

    def _push(self, priority: float, node: Node, task: Task) -> None:
        heapq.heappush(self._queue, (priority, next(self._ticket), node, task))

    def _is_needed(self, node: Node, seen: set[Node]) -> bool:
        if node is self.root or node in seen or node.goal in self.oracle.proofs:
            return node is self.root
        seen.add(node)
        return any(self._is_needed(attempt.node, seen) for attempt in node.waiting)

    def _open(self, goal: Goal, cost: float, after: frozenset[str]) -> Node:
        if goal not in self._nodes:
            node = self._nodes[goal] = Node(goal, cost, after)
            self._push(cost + complexity(goal) / 2, node, partial(self._expand, node))
        return self._nodes[goal]

    def _unpark(self, node: Node, seen: set[Node]) -> None:
        seen.add(node)
        for priority, task in node.parked:
            self._push(priority, node, task)
        node.parked = []
        for inner in self._nodes.values():
            if inner not in seen and any(attempt.node is node for attempt in inner.waiting):
                self._unpark(inner, seen)

    def _expand(self, node: Node) -> None:
        if self.oracle.is_evident(node.goal):
            return
        for clean_up in self.oracle.methods.clean_ups:
            try:
                plan = clean_up(self.oracle, node.goal)
            except ProofError:
                continue
            if node.goal in self.oracle.proofs or self.oracle.is_known_false(node.goal):
                return
            # A clean-up loses nothing, so no other step is tried beside it.
            if plan is not None and not any(map(self._is_ancestor(node), plan.holes())):
                self._start(node, plan, node.cost, node.after)
                if plan.step and plan.step[0] == "simplify":
                    self._push(
                        node.cost, node, partial(self._propose, node, self.oracle.methods.beside_simplifying)
                    )
                return
        node.searched, base = True, node.cost + complexity(node.goal)
        for tactic in self.oracle.methods.suited_to(node.goal):
            if not (tactic.only_once and tactic.name in node.after):
                self._push(base + tactic.cost, node, partial(self._propose, node, tactic))

    def _is_ancestor(self, node: Node) -> Callable[[Goal], bool]:
        line = [node]
        while line[-1].waiting and line[-1].waiting[0].node not in line:
            line.append(line[-1].waiting[0].node)
        return {ancestor.goal for ancestor in line}.__contains__

    def _propose(self, node: Node, tactic: Tactic, shadow: float = 0) -> None:
        if shadow < node.shadow:
            later = node.cost + complexity(node.goal) + tactic.cost + node.shadow
            self._push(later, node, partial(self._propose, node, tactic, node.shadow))
            return
        self.oracle.effort.spend(20)
        for extra, plan in tactic.propose(self.oracle, node.goal):
            self.tried[tactic.name] = None
            holes = list(plan.holes())
            self.oracle.effort.spend(200 + 15 * sum(hole.show.size for hole in holes))
            cost, after = node.cost + tactic.cost + shadow + extra, node.after | {tactic.name}
            if tactic.shadow and extra <= 0:
                if self._start(node, plan, cost, after):
                    node.shadow = max(node.shadow, shadow + tactic.shadow)
            else:
                open_holes = [hole for hole in holes[::-1][:3] if not self.oracle.is_evident(hole)]
                hardest = complexity(open_holes[0]) if open_holes else 0
                self._push(cost + hardest, node, partial(self._start, node, plan, cost, after))

    def _start(self, node: Node, plan: Plan, cost: float, after: frozenset[str]) -> bool:
        """Whether the plan survives the samples and is under way."""
        holes = list(dict.fromkeys(plan.holes()))
        if any(map(self._is_ancestor(node), holes)):
            return False
        if any(formula.size > LARGEST for hole in holes for formula in formulas_of(hole)):
            return False
        if any(not self.oracle.is_evident(hole) and self.oracle.is_false(hole) for hole in reversed(holes)):
            return False
        # Side conditions mostly have short proofs. Of the rest, the hardest decides, so it goes first.
        holes = [hole for hole in holes if hole is holes[-1] or not self.oracle.proves(hole)]
        if cost > node.cost and any(map(self.oracle.fails_at_small_sizes, holes[-2:])):
            return False
        cost += _UNSETTLED_LIMIT * sum(hole.show.op is Op.EVENTUALLY for hole in holes[:-1])
        holes.sort(key=lambda hole: (hole.show.op is not Op.EVENTUALLY, -complexity(hole)))
        self._advance(Attempt(node, plan, holes, cost, cost, after))
        return True

    def _advance(self, attempt: Attempt) -> None:
        proofs = self.oracle.proofs
        attempt.holes = [hole for hole in attempt.holes if hole not in proofs]
        if not attempt.holes:
            proofs.setdefault(attempt.node.goal, attempt.plan.finished(proofs.__getitem__))
            attempt.node.searched |= attempt.cost < attempt.first_cost
            self._wake(attempt.node)
            return
        known = attempt.holes[0] in self._nodes
        inner = self._open(attempt.holes[0], attempt.cost, attempt.after)
        dormant = known and not self._is_needed(inner, set())
        inner.waiting.append(attempt)
        if dormant:
            self._unpark(inner, set())

    def _wake(self, node: Node) -> None:
        waiting, node.waiting = node.waiting, []
        for attempt in waiting:
            # A plan with a real part of its work behind it is the likelier to succeed.
            if node.searched:
                attempt.cost -= _MOMENTUM
            self._advance(attempt)
