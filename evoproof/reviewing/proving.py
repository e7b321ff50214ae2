from __future__ import annotations
from typing import NamedTuple, Any
from evoproof.language import Claim
from evoproof.search import decide

class Proof(NamedTuple):
    claim: Claim
    certificate: Any

def prove(problem, assumed, seconds):
    for some in ([], assumed[:6]):
        claim = problem.claim(some)
        d = decide(claim, seconds=seconds/2)
        if d.verdict == "proved":
            return Proof(claim, d.certificate)
    return None
