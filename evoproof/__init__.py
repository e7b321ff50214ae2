"""A proof checker for referees and authors of theory papers.

The public names load on first use, so that importing evoproof costs nothing.
"""

import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evoproof.api import Answer as Answer
    from evoproof.api import Report as Report
    from evoproof.api import check as check
    from evoproof.api import prove as prove
    from evoproof.api import review as review
    from evoproof.audit.evidence import Run as Run
    from evoproof.audit.evidence import Series as Series
    from evoproof.audit.evidence import Violation as Violation
    from evoproof.audit.model import Audit as Audit
    from evoproof.audit.model import Result as Result
    from evoproof.audit.statistics import Frequency as Frequency
    from evoproof.audit.statistics import PValue as PValue
    from evoproof.audit.statistics import binomial_interval as binomial_interval
    from evoproof.errors import EvoproofError as EvoproofError
    from evoproof.errors import InputError as InputError
    from evoproof.language import Claim as Claim
    from evoproof.report.replaying import replay as replay
    from evoproof.report.reviews import Review as Review

__version__ = "0.1.0"

# A module whose file is newer than this may differ from the code in memory, which the cache must know.
IMPORTED_AT = time.time_ns()

_HOMES = {
    "Answer": "api",
    "Audit": "audit.model",
    "Claim": "language",
    "EvoproofError": "errors",
    "Frequency": "audit.statistics",
    "InputError": "errors",
    "PValue": "audit.statistics",
    "Report": "api",
    "Result": "audit.model",
    "Review": "report.reviews",
    "Run": "audit.evidence",
    "Series": "audit.evidence",
    "Violation": "audit.evidence",
    "binomial_interval": "audit.statistics",
    "check": "api",
    "prove": "api",
    "replay": "report.replaying",
    "review": "api",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'evoproof' has no attribute {name!r}")
        return getattr(import_module(f"evoproof.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
