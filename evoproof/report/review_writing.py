"""Assembling the files of a review and putting them in the folder."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evoproof.audit.runner import Options
from evoproof.latex.document.model import Paper
from evoproof.report import account
from evoproof.report.arguments import arguments_of
from evoproof.report.folder import VERDICTS, TakenError
from evoproof.report.places import place_for_review
from evoproof.report.records import PROOF_FORMAT, by_key
from evoproof.report.review_page import review_pages
from evoproof.report.reviews import Review
from evoproof.report.web.page import web_page


def write_review(review: Review, paper: Paper, source: Path, out: Path, options: Options) -> Review:
    """Returns the review with the paths of its report and its page."""
    proofs = dict(_proofs(review))
    arguments = arguments_of(proofs, options)
    verdicts = {"verdicts": {id: proof["verdict"] for id, proof in proofs.items()}, "queries": {}}
    html = web_page(review, paper, arguments)
    taken: set[str] = set()
    while True:
        files = place_for_review(source, out, taken=taken)
        texts = review_pages(review, files.name, proofs, arguments) | {files.page: html}
        texts |= {f"{files.name}/proofs/{id}.json": by_key(proof) for id, proof in proofs.items()}
        texts[f"{files.name}/{VERDICTS}"] = json.dumps(verdicts, indent=1) + "\n"
        with suppress(TakenError):  # another run took the name just now
            files.replace(texts)
            return replace(review, file=out / files.report, page=out / files.page)
        taken.add(files.name)


def _proofs(review: Review) -> Iterator[tuple[str, dict[str, Any]]]:
    for id, link in zip(review.ids, review.links, strict=True):
        finding = account.checked(link)
        if finding.claim and finding.certificate:
            record = {"format": PROOF_FORMAT, "id": id} | _proof(finding.claim, finding.certificate)
            if finding.theorems:
                record |= {"verdict": "assumed", "theorems": finding.theorems}
            if finding.corrected and finding.corrected_certificate:
                record["repairs"] = [_proof(finding.corrected, finding.corrected_certificate)]
            yield id, record


def _proof(claim: dict[str, Any], certificate: dict[str, Any]) -> dict[str, Any]:
    return {"verdict": certificate["verdict"], "claim": claim, "lemmas": [], "certificate": certificate}
