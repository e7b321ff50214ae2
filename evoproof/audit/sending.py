"""Bringing the function of a user's step into a worker."""

from __future__ import annotations

import functools
import io
import marshal
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from evoproof.audit.model import Step
from evoproof.audit.plan import Plan
from evoproof.errors import InputError

# State that means nothing in another process.
_MADE_ANEW: dict[type, Callable[[], Any]] = {
    threading.local: threading.local,
    type(threading.Lock()): threading.Lock,
    type(threading.RLock()): threading.RLock,
}


def fetcher(plan: Plan, step: Step) -> Callable[[], Step]:
    """A call that gives the step in a worker. That runs an audit's file itself; other steps are sent."""
    if plan.file:
        return functools.partial(_step_in, plan.file, step.id)
    try:
        return functools.partial(pickle.loads, _by_value(step))
    except Exception as error:
        raise InputError(
            f"it cannot be sent to a worker ({error}); create that inside the function, "
            "or check the audit as a file"
        ) from None


def _step_in(file: Path, id: str) -> Step:
    return _steps_in(file)[id]


@functools.cache
def _steps_in(file: Path) -> dict[str, Step]:
    from evoproof.audit.loading import run_python

    return {step.id: step for step in run_python(file).steps}


def _by_value(step: Step) -> bytes:
    """With the present values of its module's names. To import that module might run the user's script."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CodeType):  # cloudpickle would drop the file's name, which errors cite
                return marshal.loads, (marshal.dumps(value),)
            if type(value) in _MADE_ANEW:
                return _MADE_ANEW[type(value)], ()
            if isinstance(value, functools._lru_cache_wrapper) and value.__module__ in (home, "__main__"):
                return _cached, (value.__wrapped__, value.cache_parameters())
            if isinstance(value, FunctionType) and hasattr(value, "is_hypothesis_test"):
                return _given, _parts_of_given(value)
            return super().reducer_override(value)

    home = getattr(step.code, "__module__", "")
    is_imported = home in sys.modules and home not in cloudpickle.list_registry_pickle_by_value()
    if is_imported:
        cloudpickle.register_pickle_by_value(sys.modules[home])
    try:
        Pickler(stream := io.BytesIO()).dump(step)
    finally:
        if is_imported:
            cloudpickle.unregister_pickle_by_value(sys.modules[home])
    return stream.getvalue()


def _parts_of_given(test: Any) -> tuple[Any, ...]:
    """What Hypothesis wraps round a test cannot be pickled, so the worker wraps it again."""
    examples = getattr(test, "hypothesis_explicit_examples", [])
    return test.hypothesis.inner_test, test.hypothesis._given_kwargs, examples


def _given(body: Callable[..., Any], strategies: dict[str, Any], examples: list[Any]) -> Any:
    from hypothesis import given

    test: Any = given(**strategies)(body)
    test.hypothesis_explicit_examples = examples
    return test


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
