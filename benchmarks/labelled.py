"""Claim files whose entries say, under `expect`, what the verdict should be."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from evoproof.language import Claim
from evoproof.language.claim import CLAIM_KEYS

CLAIMS = Path(__file__).with_name("claims")


class Labelled(NamedTuple):
    claim: Claim
    expect: str
    family: str


def labelled(path: Path) -> list[Labelled]:
    return [
        Labelled(
            Claim.parse(**{key: entry[key] for key in ("show", *CLAIM_KEYS) if key in entry}),
            entry["expect"],
            entry.get("family", ""),
        )
        for entry in tomllib.loads(path.read_text(encoding="utf-8"))["claim"]
    ]
