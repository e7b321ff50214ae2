"""A review in Markdown: a short first page, and further pages for the links that are no finding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from evoproof.report import account, as_checked
from evoproof.report.comments import COMMENTS, comments_page, review_comments
from evoproof.report.escaping import code, prose
from evoproof.report.folder import STEPS
from evoproof.report.formulas.github import Maths
from evoproof.report.pages import FOOTER, MOST_CHARACTERS, folded, page, paginated, table
from evoproof.report.pieces import Code, Latex, Line
from evoproof.report.reviews import SCOPE, Review, count_statuses
from evoproof.report.statement import head
from evoproof.report.steps import bullet
from evoproof.report.wording import argument_item, counted
from evoproof.reviewing.finding import ReviewedLink

MOST_UNFOLDED = 12


def review_pages(
    review: Review, name: str, proofs: Mapping[str, dict[str, Any]], arguments: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Each page by its path. `proofs` and `arguments` are by the link's id."""
    links = dict(zip(review.ids, review.links, strict=True))
    groups = {
        "checked": [_checked(id, links[id], proof, arguments.get(id, ())) for id, proof in proofs.items()],
        "open": [_entry(link) for link in review.links if link.status == "open"],
        "unread": [_entry(link) for link in review.links if link.status == "unread"],
    }
    pages, contents = {}, [f"[The paper, with every link marked]({name}.html)"]
    if points := review_comments(review):
        pages[f"{name}/{COMMENTS}"] = comments_page(points)
        contents.append(f"[Comments to the authors]({name}/{COMMENTS}), as text and as LaTeX")
    for kind, entries in groups.items():
        parts = paginated(entries, lambda entry: len(entry) / MOST_CHARACTERS) if entries else []
        for number, part in enumerate(parts, 1):
            path = f"{name}/{STEPS}/{kind}{f'-{number}' if number > 1 else ''}.md"
            title = counted(len(part), f"{kind} link")
            pages[path] = page([f"# {title}", f"[The first page](../../{name}.md)", *part])
            contents.append(f"[{title}]({path})")
    return pages | {f"{name}.md": page(_first_page(review, contents))}


def _first_page(review: Review, contents: Sequence[str]) -> Iterator[str]:
    maths = Maths()
    yield f"# Review of {maths.text(review.title)}"
    yield maths.text(review.verdict)
    yield f"{review.summary} {SCOPE}"
    for heading, suspects in review.by_severity.items():
        yield f"## {heading}"
        yield from (block for link in suspects for block in _suspect(link, maths))
    if lacking := [*account.lacking(review.lacking)]:
        yield "## Conditions that the paper was not seen to state"
        yield _listed([maths.line(line) for line in lacking], "result")
    yield "## Further pages"
    yield "\n".join(f"- {line}" for line in contents)
    if review.links:
        yield from ("## By result", _table(review))
    for title, lines in (("Not read", review.notices), ("Hints in force", review.hints)):
        if lines:
            yield from (f"## {title}", _listed([*map(code, lines)], "line"))
    yield FOOTER


def _suspect(link: ReviewedLink, maths: Maths) -> Iterator[str]:
    yield f"### {maths.line([*account.fault(link), ' (', *account.where(link), ')'])}"
    yield f"> {maths.line([Latex(link.latex)])}"
    yield maths.line(account.message(link))
    yield _bullets(maths, account.points(link))


def _bullets(maths: Maths, points: Iterable[account.Point]) -> str:
    return "\n".join(f"- **{label}:** {maths.line(line)}" for label, lines in points for line in lines)


def _table(review: Review) -> str:
    statuses = [status for status in account.MEANINGS if review.counts[status]]
    rows = [
        [prose(result.replace("`", "'")), *(str(count_statuses(links)[status] or "") for status in statuses)]
        for result, links in review.by_result.items()
    ]
    whole = table(["Result", *statuses], rows)
    return whole if len(rows) <= MOST_UNFOLDED else folded(counted(len(rows), "result"), whole)


def _listed(lines: Sequence[str], noun: str) -> str:
    text = "\n".join(f"- {line}" for line in lines)
    return text if len(lines) <= MOST_UNFOLDED else folded(counted(len(lines), noun), text)


class _Source(Maths):
    """The further pages hold thousands of formulas, so they show the LaTeX. The HTML page typesets them."""

    def line(self, line: Line) -> str:
        return super().line([Code(piece) if isinstance(piece, Latex) else piece for piece in line])


def _entry(link: ReviewedLink) -> str:
    lead = _Source().line([*account.where(link), ": ", *account.message(link)])
    return "\n\n".join(filter(None, [lead, _bullets(_Source(), account.points(link))]))


def _checked(id: str, link: ReviewedLink, proof: dict[str, Any], argument: Sequence[str]) -> str:
    source, finding = _Source(), account.checked(link)
    points = [*account.points(link), *account.grounds(finding)]
    blocks = [
        head(id, source.line(account.where(link)), proof["verdict"], f"[stored proof](../proofs/{id}.json)"),
        code(link.latex),
        source.line(account.message(link)),
        "\n".join(
            filter(None, [_bullets(source, points), bullet(argument_item(argument)) if argument else ""])
        ),
        as_checked.block(proof),
    ]
    return "\n\n".join(filter(None, blocks))
