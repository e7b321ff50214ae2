"""The status of a link."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from evoproof.latex.context.passages import Context
from evoproof.latex.document.model import Link, Paper
from evoproof.latex.expressions.model import Expr, Unreadable
from evoproof.latex.expressions.writing import written
from evoproof.latex.steps.problems import Problem
from evoproof.latex.steps.reading import Steps
from evoproof.reviewing.advised import Advice, applies
from evoproof.reviewing.conditions import offers
from evoproof.reviewing.confirming import attempts, cited, first_confirmed
from evoproof.reviewing.finding import Finding
from evoproof.reviewing.hints import Hint
from evoproof.reviewing.leftover import leftover
from evoproof.reviewing.proving import prove
from evoproof.reviewing.rewriting import with_edit

_QUICK_TRIES = 2
_SHARE_FOR_A_CONCLUSION = 0.25


class Reviewer:
    """Raises InputError for a hint that has no meaning."""

    def __init__(self, paper: Paper, hints: Sequence[Hint] = ()) -> None:
        self.advice = Advice(paper, hints)
        context = Context(paper, self.advice.chosen)
        self.steps = Steps(context, self.advice.declared(context.habits), self.advice.log)
        self.assumed = self.advice.assumed(context.habits)

    def read(self, link: Link) -> Finding:
        """The finding before any search: `given`, `unread`, or `open` with every premise that may be used."""
        return self.reported(link, self._read(link)[0])

    def judge(self, link: Link, seconds: float) -> Finding:
        found = self._judged(link, seconds)
        if found.status == "suspect" and not self._may_be_blamed(link, found, seconds):
            return self.read(link)
        return self.reported(link, found)

    def _may_be_blamed(self, link: Link, suspect: Finding, seconds: float) -> bool:
        """A conclusion is blamed only if its correction is what the last display of its proof arrives at."""
        closing = self.steps.closing(link)
        if closing is None:
            return True
        if suspect.edit is None or not closing.ends_at_its_last_link:
            return False
        spans = {one.span for one in closing.last.display.links}
        corrected = self.problem(link, with_edit(link, suspect.edit, self.steps.context))
        last = [one.term for one in corrected.assumptions if one.span in spans]
        proof = prove(corrected, last, seconds, _SHARE_FOR_A_CONCLUSION)
        return proof is not None and any(premise in last for premise in proof.claim.assume)

    def reported(self, link: Link, found: Finding) -> Finding:
        """A theorem's conclusion stays `given` whatever its check has found, unless that is a slip."""
        reason = self.steps.why_given(link)
        if reason is None or found.status in ("given", "suspect"):
            return found
        return Finding("given", reason=reason, closing=found)

    def problem(self, link: Link, instead: Expr | None = None) -> Problem:
        """With the user's hints. `instead` is another goal at the link's place. Raises Unreadable."""
        scopes = self.steps.scopes(link)
        labels = [hint.text for hint in self.advice.at(link, "use", scopes)]
        assumed = [(expr, hint.span) for hint, expr in self.assumed if applies(hint, link, scopes)]
        return self.steps.problem(link, labels, assumed, instead)

    def _read(self, link: Link) -> tuple[Finding, Problem | None]:
        steps, scopes = self.steps, self.steps.scopes(link)
        if dismissals := self.advice.at(link, "dismiss", scopes):
            return Finding("given", reason=f"dismissed: {dismissals[0].text}".removesuffix(": ")), None
        if (reason := steps.why_given(link)) and not steps.closing(link):
            return Finding("given", reason=reason), None
        try:
            problem = self.problem(link)
        except Unreadable as error:
            return Finding("unread", reason=str(error)), None
        rest = leftover(problem.link, [one.expr for one in problem.assumptions])
        left, running = written(rest), sorted(name.text for name in rest.free - problem.link.free)
        finding = Finding(
            "open",
            problem.claim(one.term for one in problem.assumptions).to_json(),
            cited(problem.assumptions),
            left=left,
            hint=f"assume {left}" + (rf" \quad \forall {', '.join(running)}" if running else ""),
            readings=list(dict.fromkeys([*steps.context.links[link].doubts, *problem.readings])),
        )
        return finding, problem

    def _judged(self, link: Link, seconds: float) -> Finding:
        finding, problem = self._read(link)
        if problem is None:
            return finding
        offered = list(offers(problem))
        tries = attempts(problem, offered)
        found = first_confirmed(problem, islice(tries, _QUICK_TRIES), seconds)
        if found is None:
            # These need numpy, whose threads must stay out of the process that workers are forked from.
            from evoproof.reviewing.doubting import Doubt
            from evoproof.reviewing.suspecting import suspect

            doubt = Doubt(problem, offered, seconds)
            found = None if doubt.is_hopeless else first_confirmed(problem, tries, seconds)
            found = found or suspect(link, doubt, has_two_readings=bool(finding.readings))
        return replace(found, readings=finding.readings) if found else finding
