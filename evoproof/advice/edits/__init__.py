"""The small edits that undo a slip in a formula. They are candidates only: the caller tests and proves."""

from evoproof.advice.edits.catalogue import edits_of
from evoproof.advice.edits.edit import Change, Edit, Slip, changes
from evoproof.advice.edits.solving import solved_edits

__all__ = ["Change", "Edit", "Slip", "changes", "edits_of", "solved_edits"]
