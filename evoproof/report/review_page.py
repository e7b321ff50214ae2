"""A review as a Markdown page, with a stored proof for each confirmed link."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from evoproof.report import as_checked
from evoproof.report.escaping import code, prose
from evoproof.report.folder import VERDICTS, TakenError
from evoproof.report.places import place_for_review
from evoproof.report.records import PROOF_FORMAT, by_key
from evoproof.report.reviews import Review, count_statuses, message, telling_hint
from evoproof.report.statement import head
from evoproof.report.wording import counted
from evoproof.reviewing.finding import CONFIRMED, ReviewedLink

MOST_UNFOLDED = 12

_SECTIONS = {
    "suspect": ("Suspect", "Each fails under everything that the paper was seen to say."),
    "conditional": ("Conditional", "Each follows under conditions that the paper was not seen to state."),
    "open": ("Open", "These are left to the reader. Being open says nothing against a step."),
    "unread": ("Unread", "These were not checked."),
}


def write_review(review: Review, paper: Path, out: Path) -> Path:
    confirmed = {
        id: link for id, link in zip(review.ids, review.links, strict=True) if link.status in CONFIRMED
    }
    verdicts = {"verdicts": dict.fromkeys(confirmed, "proved"), "queries": {}}
    taken: set[str] = set()
    while True:
        files = place_for_review(paper, out, taken=taken)
        texts = {f"{files.name}/proofs/{id}.json": by_key(_proof(id, link)) for id, link in confirmed.items()}
        texts[f"{files.name}/{VERDICTS}"] = json.dumps(verdicts, indent=1) + "\n"
        texts[files.report] = "\n\n".join([*_findings(review), *_proofs(confirmed, files.name)]) + "\n"
        with suppress(TakenError):  # another run took the name just now
            files.replace(texts)
            return out / files.report
        taken.add(files.name)


def _proof(id: str, link: ReviewedLink) -> dict[str, Any]:
    record = {"format": PROOF_FORMAT, "id": id, "verdict": "proved"}
    return record | {"claim": link.claim, "lemmas": [], "certificate": link.certificate}


def _findings(review: Review) -> Iterator[str]:
    yield f"# Review of {prose(review.title)}"
    yield review.summary
    yield "A link is one relation sign of a display. Each was checked by itself; the prose between was not."
    for title, lines in (("Notices", review.notices), ("Hints given", review.hints)):
        if lines:
            yield f"## {title}"
            yield _folded([f"- {code(line)}" for line in lines], "line")
    if review.links:
        yield _table(review)
    for status, (title, meaning) in _SECTIONS.items():
        if links := [link for link in review.links if link.status == status]:
            yield f"## {title}"
            yield meaning
            entries = [_entry(link) for link in links]
            yield "\n".join(entries) if status == "suspect" else _folded(entries, "link")


def _table(review: Review) -> str:
    results: dict[str, list[ReviewedLink]] = defaultdict(list)
    for link in review.links:
        results[link.result or "Elsewhere"].append(link)
    statuses = [status for status, count in review.counts.items() if count]
    rows = [f"| Result | {' | '.join(statuses)} |", "|---|" + "--:|" * len(statuses)]
    for result, links in results.items():
        counts = count_statuses(links)
        cells = [prose(result.replace("`", "'")), *(str(counts[status] or "") for status in statuses)]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)


def _folded(lines: Sequence[str], noun: str) -> str:
    text = "\n".join(lines)
    if len(lines) <= MOST_UNFOLDED:
        return text
    return f"<details><summary>{counted(len(lines), noun)}</summary>\n\n{text}\n\n</details>"


def _entry(link: ReviewedLink) -> str:
    where = ", ".join(filter(None, [code(link.place), prose(link.result)]))
    entry = f"- {where}: {message(link, code, prose)}"
    return f"{entry}. Hint: {code(hint)}" if (hint := telling_hint(link)) else entry


def _proofs(confirmed: dict[str, ReviewedLink], folder: str) -> Iterator[str]:
    if not confirmed:
        return
    yield "## Confirmed"
    yield "The kernel proved each from the premises shown. `evoproof replay` checks the stored proofs again."
    yield f"<details><summary>{counted(len(confirmed), 'link')}</summary>"
    for id, link in confirmed.items():
        yield head(id, code(link.place), "proved", f"[stored proof]({folder}/proofs/{id}.json)")
        yield code(link.latex)
        lines = [f"- If {code(condition)}" for condition in link.conditions]
        lines += [f"- From {code(f'{one.file}:{one.line}')}: {code(one.formula)}" for one in link.premises]
        lines += [f"- Reading: {prose(reading)}" for reading in link.readings]
        if lines:
            yield "\n".join(lines)
        yield as_checked.block(_proof(id, link))
    yield "</details>"
