"""Runs the loops interpreted while that is cheaper than loading numba, and compiled from then on."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from inspect import getmembers, isfunction
from typing import Any, TypeVar, cast

from evoproof.machines import loops

Loop = TypeVar("Loop", bound=Callable[..., Any])

SMALL_JOB = 512
"""So few steps take no longer to interpret than a call into compiled code does."""

_WORTH_COMPILING = 1_000_000  # steps; interpreting them takes about as long as loading cached code
_steps_asked: dict[object, int] = {}


def best(loop: Loop, steps: int) -> Loop:
    """The form of `loop` to use for about this many more steps. Both forms give the same results."""
    if steps <= SMALL_JOB:
        return loop
    _steps_asked[loop] = _steps_asked.get(loop, 0) + steps
    return cast(Loop, compiled(loop)) if _steps_asked[loop] > _WORTH_COMPILING else loop


@cache
def compiled(loop: Callable[..., Any]) -> Any:
    """`loop` as machine code, kept on disk where numba finds a folder that it may write to."""
    dispatcher = _numba().njit(loop, nogil=True)
    with suppress(RuntimeError, OSError):  # a read-only installation and no usable home folder
        dispatcher._cache = _forgiving_cache(loop)
    return dispatcher


def _forgiving_cache(loop: Callable[..., Any]) -> Any:
    """What `cache=True` installs, except that a damaged file or a full disk only costs time."""
    base: Any = import_module("numba.core.caching").FunctionCache

    class ForgivingCache(base):  # type: ignore[misc]
        def load_overload(self, sig: Any, target_context: Any) -> Any:
            with suppress(Exception):  # unpickling a damaged file can raise anything
                return super().load_overload(sig, target_context)
            with suppress(OSError):
                self.flush()
            return None

        def save_overload(self, sig: Any, data: Any) -> None:
            with suppress(Exception):
                super().save_overload(sig, data)

    return ForgivingCache(loop)


@cache
def _numba() -> Any:
    import numba.extending

    for _, function in getmembers(loops, isfunction):
        numba.extending.register_jitable(forceinline=True)(function)
    return numba
