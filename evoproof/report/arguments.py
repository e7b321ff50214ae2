"""The arguments of a report, which name the hypotheses and facts that each step of a proof needs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from evoproof.audit.cache import Entry
from evoproof.audit.nursery import preload
from evoproof.audit.runner import Options
from evoproof.audit.workers import Failure, Job, Task, Workers
from evoproof.language import Claim, Lemma

_SECONDS = 10


def arguments_of(proofs: Mapping[str, Mapping[str, Any]], options: Options) -> dict[str, list[str]]:
    """For each stored proof of a proved claim, unless putting it into words takes too long."""
    entries = {
        id: Entry.of("argument", proof["claim"], proof["lemmas"], proof["certificate"], enabled=options.cache)
        for id, proof in proofs.items()
        if proof["verdict"] == "proved"
    }
    arguments = {
        id: [*map(str, found)] for id, entry in entries.items() if isinstance(found := entry.get(), list)
    }
    if missing := [id for id in entries if id not in arguments]:
        preload("evoproof.search.attribution")

        def task(id: str) -> Task:
            lines = yield Job(_argument, (proofs[id],), _SECONDS)
            if not isinstance(lines, Failure):
                arguments[id] = lines
                entries[id].put(lines)

        with Workers(jobs=options.jobs) as workers:
            for id in missing:
                workers.add(task(id))
            workers.run()
    return arguments


def _argument(proof: Mapping[str, Any]) -> list[str]:
    from evoproof.search.attribution import attributed_argument

    claim = Claim.parse(**proof["claim"])
    lemmas = [Lemma.from_json(data, into=claim) for data in proof["lemmas"]]
    return attributed_argument(claim, proof["certificate"], lemmas)
