"""Changes that a test makes inside the workers, which inherit nothing from the test's own process."""

import logging
import pkgutil

from evoproof.errors import ProofError

JUDGE = "evoproof.reviewing.judging:Reviewer.judge"


def prepared(changes, prepare):
    for change in changes:
        change()
    prepare()


def wrap(target, wrapper):
    """Replace a function, named as "module:path", by one that is given the original first."""
    home, _, name = target.rpartition(".") if "." in target.partition(":")[2] else target.rpartition(":")
    owner = pkgutil.resolve_name(home)
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **options: wrapper(original, *arguments, **options))


def judged_by_hand(findings, judge, reviewer, link, seconds):
    """`findings` has the finding for some lines, or a function to call in its place."""
    found = findings.get(link.span.line) or judge(reviewer, link, seconds)
    return found() if callable(found) else found


def refused(*_, **__):
    """A planted fault, which must not stop the worker."""
    logging.getLogger("evoproof.search.decision").handlers = []
    raise ProofError("planted")


class _Stopping(logging.Handler):
    def emit(self, record):
        raise SystemExit(record.getMessage())


def stop_at_faults():
    log = logging.getLogger("evoproof.search.decision")
    log.setLevel(logging.INFO)
    log.handlers = [_Stopping()]
