"""A link's finding in the cache. A cached proof or counterexample is checked again, never believed.

Places are left out of the key and the value, so that an edit elsewhere in the paper keeps both.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from evoproof.audit.cache import Entry
from evoproof.audit.claim_steps import DAMAGED
from evoproof.kernel import verify
from evoproof.language import Claim
from evoproof.latex.document.model import Link
from evoproof.reviewing.finding import CONFIRMED, Finding, SourceEdit, Value


class Kept:
    """`read` is the finding before any search, with every premise that may be used."""

    def __init__(self, link: Link, read: Finding, seconds: float, *, is_indirect: bool) -> None:
        self.span = link.span
        self.premises = read.premises
        key = vars(read) | {"premises": [premise.formula for premise in read.premises]}
        # An edit quotes the author's text, so a change of spelling or layout there must be a new entry.
        self.entry = Entry.of("link", key, _lines(link), seconds, is_indirect, enabled=True)

    def get(self) -> Finding | None:
        if stored := self.entry.get():
            with suppress(*DAMAGED):
                finding = self._placed(stored)
                if _is_vouched_for(finding):
                    return finding
        return None

    def put(self, finding: Finding) -> None:
        edit = finding.edit
        if set(finding.premises) <= set(self.premises) and (edit is None or edit.file == self.span.file):
            placeless = {
                "premises": [self.premises.index(one) for one in finding.premises],
                "edit": edit and [edit.line - self.span.line, edit.old, edit.new],
            }
            self.entry.put(vars(finding) | placeless)

    def _placed(self, stored: dict[str, Any]) -> Finding:
        placed: dict[str, Any] = {
            "premises": [self.premises[at] for at in stored["premises"]],
            "values": [Value(*pair) for pair in stored["values"]],
        }
        if stored["edit"]:
            offset, old, new = stored["edit"]
            placed["edit"] = SourceEdit(self.span.file, self.span.line + offset, old, new)
        return Finding(**stored | placed)


def _lines(link: Link) -> list[str]:
    span = link.extent.joined(link.left.span)
    return span.source.text.split("\n")[span.line - 1 : span.last_line]


def _is_vouched_for(finding: Finding) -> bool:
    if finding.status in CONFIRMED:
        return _verdict(finding.claim, finding.certificate) == "proved"
    if finding.corrected and _verdict(finding.corrected, finding.corrected_certificate) != "proved":
        return False
    return finding.status != "suspect" or _verdict(finding.claim, finding.certificate) == "refuted"


def _verdict(claim: dict[str, Any] | None, certificate: dict[str, Any] | None) -> str:
    if claim is None or certificate is None:
        return "unknown"
    return verify(Claim.parse(**claim), certificate).verdict
