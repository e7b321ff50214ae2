"""Each fault planted in the simulator makes a statistical check of the audit fail."""

import math
from pathlib import Path

import numpy as np
import pytest

from evoproof import Run, evolution
from evoproof.audit.code_steps import run_code
from evoproof.audit.loading import load
from evoproof.evolution import Scheme, SelNB, WideScaleNoise, descent, estimates, lineage, noise

AUDIT = Path(__file__).parents[2] / "properties" / "valiant_2011" / "audit_valiant.py"


def sphere_for_ball(patch):
    def unit_sphere(count, dimension, rng):
        points = rng.standard_normal((count, dimension))
        return points / np.linalg.norm(points, axis=1, keepdims=True)

    patch.setattr(noise, "unit_ball", unit_sphere)


def shared_sample(patch):
    def estimate(self, genomes):
        return self._problem.losses(genomes) @ self._draws.take(len(genomes))[0]

    patch.setattr(estimates._MultinomialEstimator, "__call__", estimate)


def best_child(patch):
    def choose(self, changes, counts, rng):
        best = int(np.argmin(changes))
        return best if self.survives(changes[best]) else None

    patch.setattr(SelNB, "choose", choose)


def best_child_of_a_lazy_pool(patch):
    def advance(self, parent):
        pool = parent + self._steps.take(self._rule.pool_size)
        changes = self.estimator(pool) - self.estimator(parent[None])
        return pool[changes.argmin()] if self._rule.survives(changes.min()) else None

    patch.setattr(descent.LazyGenerations, "__call__", advance)


def flipped_answer_bit(patch):
    right = Scheme.reads_as_above
    patch.setattr(Scheme, "reads_as_above", lambda self, bit: not right(self, bit))


def smaller_ball(patch):
    patch.setattr(evolution, "unit_ball", lambda *arguments: noise.unit_ball(*arguments) / 4)


def only_the_jump(patch):
    right = Scheme.final_children
    patch.setattr(Scheme, "final_children", lambda self, *arguments: (right(self, *arguments)[1],) * 2)


def no_restarts(patch):
    patch.setattr(lineage._Lineage, "idle", lambda self: self.skip(math.inf))


def only_the_largest_scale(patch):
    patch.setattr(
        WideScaleNoise, "steps", lambda self, *arguments: 9 * self.upper * self.unit_steps(*arguments)
    )


def one_way_steps(patch):
    def steps(self, count, dimension, rng):
        return np.tile(self.upper * np.eye(1, dimension), (count, 1))

    patch.setattr(WideScaleNoise, "steps", steps)


def timid_steps(patch):
    patch.setattr(
        WideScaleNoise, "steps", lambda self, *arguments: self.lower / 99 * self.unit_steps(*arguments)
    )


def always_backward_steps(patch):
    patch.setattr(evolution, "SelNB", lambda monotone, **rule: SelNB(**rule))


PLANTED = [
    (sphere_for_ball, "def9-law"),
    (shared_sample, "def4-fresh-samples"),
    (best_child, "def4-choice"),
    (best_child_of_a_lazy_pool, "def4-choice"),
    (flipped_answer_bit, "l1-simulated"),
    (flipped_answer_bit, "l1-answer-run-repaired"),
    (flipped_answer_bit, "t2-simulated"),
    (only_the_jump, "l1-jump-run-repaired"),
    (no_restarts, "t1-waiting-run-repaired"),
    (no_restarts, "t1-simulated"),
    (smaller_ball, "fact-sampled"),
    (timid_steps, "l2-simulated"),
    (only_the_largest_scale, "t3-lower-scale-run-repaired"),
    (one_way_steps, "t3-simulated"),
    (one_way_steps, "f3-simulated"),
    (only_the_largest_scale, "c-norms"),
    (always_backward_steps, "c-backtracking"),
]


@pytest.fixture(scope="module")
def steps():
    return load(AUDIT).steps


def test_every_statistical_check_that_should_pass_has_a_planted_fault(steps):
    passing = {step.id for step in steps.values() if step.false_alarm and step.expect != "violated"}
    assert passing == {name for _, name in PLANTED}


@pytest.mark.parametrize(("plant", "name"), PLANTED)
def test_a_planted_fault_is_caught(plant, name, steps, monkeypatch):
    plant(monkeypatch)
    assert run_code(steps[name], Run())["verdict"] == "violated"
