"""An audit as its author states it: numbered results, their steps, and what rests on what."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, Unpack, get_args

from evoproof.audit.reading import read_claim
from evoproof.errors import InputError
from evoproof.language import Claim, ClaimKeys
from evoproof.language.claim import CLAIM_KEYS

if TYPE_CHECKING:
    from evoproof.audit.evidence import Run
    from evoproof.audit.statistics import Observation

Verdict = Literal[
    "proved", "refuted", "vacuous", "bounded", "tested", "violated", "gap", "assumed", "unknown"
]
Kind = Literal["claim", "bounded", "experiment", "property", "statistical", "assumption", "gap"]
Severity = Literal["statement", "construction", "step", "constant", "omission", "typo"]
RemarkKind = Literal["typo", "extraction", "remark"]
Place = str | os.PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])

WEAKER: tuple[Verdict, ...] = ("bounded", "tested", "assumed")
"""The verdicts that hold without being proved, the strongest first."""
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""How much of the paper a finding changes, the worst first."""
CODE_SECONDS = 120.0


class StepOptions(TypedDict, total=False):
    """The options that every step takes; docs/audits.md describes them."""

    expect: Verdict
    rests_on: Sequence[str]
    states_result: bool
    repairs: str | Sequence[str]
    fills: str
    aside: bool
    minor: bool
    source: str
    note: str
    severity: Severity
    fault: str
    printed: str
    comment: str
    defence: str
    remedy: str
    part_of: str


class ClaimOptions(StepOptions, total=False):
    """The further options of a claim."""

    uses: Sequence[str]
    witness: Mapping[str, str]
    reason: Literal["false", "undefined"]
    assumed: str


class StatedClaim(ClaimKeys, ClaimOptions, total=False):
    """The keywords of `Result.claim`."""


@dataclass(frozen=True)
class Step:
    """One thing to check. `claim` or `code` says what, unless it is an assumption or a gap in words."""

    id: str
    kind: Kind
    title: str = ""
    result: str = ""
    _: KW_ONLY
    claim: Claim | None = None
    code: Callable[..., Any] | None = None
    because: str = ""
    expect: Verdict | None = None
    reason: str | None = None
    rests_on: Sequence[str] = ()
    uses: Sequence[str] = ()
    repairs: Sequence[str] = ()
    witness: Mapping[str, str] | None = None
    states_result: bool = False
    fills: str = ""
    aside: bool = False
    minor: bool = False
    assumed: str = ""
    draft: bool = False
    latex: str = ""
    source: str = ""
    family: str = ""
    note: str = ""
    severity: Severity | None = None
    fault: str = ""
    printed: str = ""
    comment: str = ""
    defence: str = ""
    remedy: str = ""
    part_of: str = ""
    seconds: float | None = None
    cases: int = 0
    thorough_cases: int = 0
    false_alarm: float | None = None

    def __post_init__(self) -> None:
        for name in ("rests_on", "uses", "repairs"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if not isinstance(self.id, str) or not self.id.strip():
            raise InputError('a step needs an id, such as "one-bit-flip"')
        if self.expect not in (None, *get_args(Verdict)):
            raise InputError(
                f"expect = {self.expect!r} is no verdict; use one of {', '.join(get_args(Verdict))}"
            )
        if self.severity not in (None, *SEVERITIES):
            raise InputError(f"severity is one of {', '.join(SEVERITIES)}, not {self.severity!r}")
        if self.reason is not None and (
            self.expect != "refuted" or self.reason not in ("false", "undefined")
        ):
            raise InputError('reason is "false" or "undefined", and goes with expect = "refuted"')
        if self.false_alarm is not None and not 0 < self.false_alarm < 1:
            raise InputError("false_alarm is a probability strictly between 0 and 1, such as 1e-6")


@dataclass(frozen=True)
class Remark:
    """Something worth telling the authors that changes no standing."""

    text: str
    kind: RemarkKind = "remark"

    def __post_init__(self) -> None:
        if self.kind not in get_args(RemarkKind):
            raise InputError(
                f"a remark's kind is one of {', '.join(get_args(RemarkKind))}, not {self.kind!r}"
            )


def nearest(name: str, known: Sequence[str]) -> str:
    """A suggestion to end an error message with, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), list(by_folded), n=1)
    return f"; did you mean {by_folded[close[0]]!r}?" if close else ""


@dataclass
class Result:
    """A numbered result of a paper, such as "Lemma 2", and the steps of its proof."""

    name: str
    title: str = ""
    _: KW_ONLY
    statement: str = ""
    rests_on: Sequence[str] = ()
    not_checked: Sequence[str] = ()
    conjecture: bool = False
    steps: list[Step] = field(default_factory=list, init=False)
    remarks: list[Remark] = field(default_factory=list, init=False)

    def claim(
        self,
        id: str,
        title: str = "",
        *,
        show: str | Claim,
        **keys: Unpack[StatedClaim],
    ) -> str:
        """Add a formula for the prover to decide, and return its id."""
        given: dict[str, Any] = dict(keys)
        parts = {key: value for key in CLAIM_KEYS if (value := given.pop(key, None))}
        try:
            if isinstance(show, Claim) and parts:
                raise InputError(f"a ready Claim takes no {', '.join(parts)}; give them to Claim.parse")
            claim = show if isinstance(show, Claim) else read_claim(show, **parts)
        except InputError as error:
            raise InputError(f"claim {id!r}: {error}") from None
        return self._add(id, "claim", title, claim=claim, **given)

    def derived_claim(
        self, id: str, title: str = "", **options: Unpack[ClaimOptions]
    ) -> Callable[[Callable[[], Claim]], Callable[[], Claim]]:
        """Decorate a function that builds a claim when it is needed, from SymPy for example."""
        return self._decorator(id, "claim", title, **options)

    def bounded(
        self, id: str, title: str = "", *, seconds: float = CODE_SECONDS, **options: Unpack[StepOptions]
    ) -> Callable[[Callable[[Run], str]], Callable[[Run], str]]:
        """Decorate a function that checks every instance within bounds, and returns those bounds in words."""
        return self._decorator(id, "bounded", title, seconds=seconds, **options)

    def experiment(
        self, id: str, title: str = "", *, seconds: float = CODE_SECONDS, **options: Unpack[StepOptions]
    ) -> Callable[[Callable[[Run], str]], Callable[[Run], str]]:
        """Decorate a function that checks some random instances or runs, and returns which in words."""
        return self._decorator(id, "experiment", title, seconds=seconds, **options)

    def property(
        self,
        id: str,
        title: str = "",
        *,
        cases: int = 100,
        thorough_cases: int | None = None,
        false_alarm: float | None = None,
        seconds: float = CODE_SECONDS,
        **options: Unpack[StepOptions],
    ) -> Callable[[Function], Function]:
        """Decorate a Hypothesis test, or a function of the `Run` that returns one."""
        counts = {"cases": cases, "thorough_cases": thorough_cases or 10 * cases}
        return self._decorator(
            id, "property", title, false_alarm=false_alarm, seconds=seconds, **counts, **options
        )

    def statistical(
        self,
        id: str,
        title: str = "",
        *,
        false_alarm: float = 1e-6,
        seconds: float = CODE_SECONDS,
        **options: Unpack[StepOptions],
    ) -> Callable[[Callable[[Run], Observation | Sequence[Observation]]], Callable[[Run], object]]:
        """Decorate a function that samples, and returns a `Frequency` or `PValue`, or several."""
        return self._decorator(id, "statistical", title, false_alarm=false_alarm, seconds=seconds, **options)

    def assumption(self, id: str, title: str, *, because: str, **options: Unpack[StepOptions]) -> str:
        """Add a statement in words that is taken on trust, with the citation or reason."""
        return self._add(id, "assumption", title, because=because, **options)

    def gap(self, id: str, title: str, *, because: str, **options: Unpack[StepOptions]) -> str:
        """Record a step that the paper needs and does not give, and that no repair supplies."""
        return self._add(id, "gap", title, because=because, **options)

    def remark(self, text: str, *, kind: RemarkKind = "remark") -> None:
        """Record a typo, damage from text extraction, or another point that changes no standing."""
        self.remarks.append(Remark(text, kind))

    def _add(self, id: str, kind: Kind, title: str, **options: Any) -> str:
        try:
            self.steps.append(Step(id, kind, title, self.name, **options))
        except (InputError, TypeError) as error:
            raise InputError(f"step {id!r}: {str(error).removeprefix('Step.__init__() ')}") from None
        return id

    def _decorator(self, id: str, kind: Kind, title: str, **options: Any) -> Callable[[Function], Function]:
        def register(code: Function) -> Function:
            self._add(id, kind, title, code=code, **options)
            return code

        return register


@dataclass
class Audit:
    """The audit of one paper. `paper` is a short id, such as "valiant-2011", that names the report."""

    paper: str
    _: KW_ONLY
    title: str = ""
    citation: str = ""
    scope: str = ""
    verdict: str = ""
    results: Sequence[Result] = ()
    not_checked: Sequence[str] = ()
    theorems: Place | Sequence[Place] = ()
    remarks: list[Remark] = field(default_factory=list, init=False)

    def result(
        self,
        name: str,
        title: str = "",
        *,
        statement: str = "",
        rests_on: Sequence[str] = (),
        not_checked: Sequence[str] = (),
        conjecture: bool = False,
    ) -> Result:
        """Add a numbered result and return it."""
        result = Result(
            name,
            title,
            statement=statement,
            rests_on=rests_on,
            not_checked=not_checked,
            conjecture=conjecture,
        )
        self.results = [*self.results, result]
        return result

    def remark(self, text: str, *, kind: RemarkKind = "remark") -> None:
        """Record a point about the paper as a whole that changes no standing."""
        self.remarks.append(Remark(text, kind))

    @property
    def steps(self) -> list[Step]:
        """Every step, in the order of the paper."""
        return [step for result in self.results for step in result.steps]
