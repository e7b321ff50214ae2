"""An exact counterexample near one that was found in floating point."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from evoproof.language import Claim, Op, Sort, Term
from evoproof.language.terms import free_names, fresh, substitute, subterms
from evoproof.search.models.worlds.demands import all_of
from evoproof.search.models.worlds.experiments import Sample
from evoproof.search.models.worlds.graph import NoValue, nodes_under
from evoproof.search.models.worlds.names import Place
from evoproof.search.models.worlds.scenes import Scene
from evoproof.search.models.worlds.solving import simplified
from evoproof.search.models.worlds.witnesses import witness


def _with_named_sets(scene: Scene, formulas: Sequence[Term]) -> list[Term]:
    """The kernel reads no function whose values are sets, so each such value gets a name."""
    free = free_names(formulas)
    names: dict[Term, Term] = {}
    for part in subterms(*formulas):
        if part.op is Op.APPLY and part.sort is Sort.SET and not part.random and part.free <= {*free}:
            names[part] = fresh("S", part.type, [*free, *names.values()])
            scene.world.names.values[Place(names[part], (), 0)] = scene.value(part)
    return [substitute(formula, names) for formula in formulas]


def exact_points(
    sample: Sample, premises: Collection[Term], others: Collection[Term]
) -> Iterator[tuple[Claim, dict[str, Any]]]:
    """A claim with these premises, and values for the kernel to try. They meet the `others` roughly.

    The second claim has each general premise only where the scene applied it.
    """
    scene, show = sample.scene, sample.scene.claim.show
    with suppress(NoValue):
        failure = scene.failure(show)
        own = [one for one in scene.kept if one.premise in premises]
        needed = set(nodes_under(row.value for row in all_of([failure, *(one.demand for one in own)]) or ()))
        met = (one.demand for one in scene.kept if one.premise in premises or one.premise in others)
        point = simplified(all_of([failure, *met]), sample.point, needed)
        general = [one for one in scene.claim.assume if one in premises and not scene.is_inlined(one)]
        applied = dict.fromkeys(one.formula for one in own)
        for assumed in dict.fromkeys([tuple(map(scene.inlined, general)), tuple(applied)]):
            shown, *given = _with_named_sets(scene, [scene.inlined(show), *assumed])
            claim = Claim((), tuple(given), shown)
            yield claim, witness(scene, claim, point, needed)
