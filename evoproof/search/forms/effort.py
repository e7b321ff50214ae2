"""Counted effort. It makes a verdict the same on every run; the clock is only the backstop."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

# One unit is a little under a microsecond on the benchmark machine. A machine half as fast still finishes by
# the count. The first second is worth more, because that is where most proofs are found.
_UNITS_PER_SECOND = 600_000
_MORE_IN_THE_FIRST_SECOND = 250_000
_SHARE_OF_CLOCK = 0.9


class Exhausted(Exception):
    """The claim's effort, or its time, is used up."""


class _TurnOver(Exception):
    pass


class Effort:
    def __init__(self, seconds: float, share: float = 1) -> None:
        self.renew(seconds, share)

    def renew(self, seconds: float, share: float = 1) -> None:
        self.spent = 0
        self.total = int(share * (seconds * _UNITS_PER_SECOND + min(1, seconds) * _MORE_IN_THE_FIRST_SECOND))
        self.deadline = time.monotonic() + _SHARE_OF_CLOCK * seconds
        self.stopped_by_clock = False
        self._turn_ends = math.inf

    @contextmanager
    def at_most(self, units: int) -> Iterator[None]:
        """Leave the block quietly once it has spent this much."""
        outer, self._turn_ends = self._turn_ends, min(self._turn_ends, self.spent + units)
        try:
            yield
        except _TurnOver:
            if self.spent > outer:
                raise
        finally:
            self._turn_ends = outer

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The block's time belongs to another search."""
        left = self.seconds_left
        yield
        self.deadline = time.monotonic() + left

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.total:
            raise Exhausted
        if self.spent > self._turn_ends:
            raise _TurnOver
        if self.seconds_left < 0:
            self.stopped_by_clock = True
            raise Exhausted
