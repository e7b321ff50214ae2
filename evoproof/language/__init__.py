"""The claim language: types, operators and terms, their parser and their printer."""

from evoproof.language.claim import Claim, ClaimKeys, Lemma
from evoproof.language.elaboration import IDENTITY, build
from evoproof.language.operators import Op
from evoproof.language.parser import parse_formula, parse_term
from evoproof.language.printing import text
from evoproof.language.signatures import IllTyped
from evoproof.language.terms import Term, links
from evoproof.language.types import Sort, Type, parse_type

__all__ = [
    "IDENTITY",
    "Claim",
    "ClaimKeys",
    "IllTyped",
    "Lemma",
    "Op",
    "Sort",
    "Term",
    "Type",
    "build",
    "links",
    "parse_formula",
    "parse_term",
    "parse_type",
    "text",
]
