"""A review as workflow commands, from which GitHub Actions marks the lines of a pull request."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from evoproof.report import account
from evoproof.report.reviews import Review, link_lines

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def workflow_commands(review: Review, folder: Path | None) -> Iterator[str]:
    """`folder` is the main file's; an archive has none, and no lines to mark."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    marked = [("error", "".join(account.fault(link)), link) for link in review.suspects]
    marked += [("notice", "A condition may be missing", link) for link in review.conditional]
    for level, title, link in marked:
        properties: dict[str, object] = {}
        if folder is not None:
            file = os.path.relpath((folder / link.file).resolve(), workspace)
            properties = {"file": file, "line": link.line, "col": link.column}
        properties["title"] = f"evoproof: {title}"
        listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
        message = "\n".join(link_lines(link))
        yield f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"


def without_commands(text: str) -> str:
    """The text for a log, in which nothing from the paper can be taken for a command."""
    token = secrets.token_hex(16)
    return f"::stop-commands::{token}\n{text}\n::{token}::"
