"""The whole page: the verdict, a map, the paper, and a panel for the chosen link."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from evoproof.latex.document.model import Link, Paper
from evoproof.report.account import MEANINGS, lacking
from evoproof.report.formulas.mathml import maths, typeset
from evoproof.report.markup import element
from evoproof.report.pieces import Line, pieces
from evoproof.report.reviews import SCOPE, Review
from evoproof.report.web.details import Details, badge
from evoproof.report.web.text import PaperText
from evoproof.reviewing.finding import ReviewedLink

_KEYS = {
    "j, k": "the next link, the one before",
    "n, p": "the same, among those that need a look",
    "Esc": "close a link",
}


def web_page(review: Review, paper: Paper, arguments: Mapping[str, Sequence[str]]) -> str:
    """`review` has every link of the paper, in order. `arguments` are by the link's id."""
    html = tostring(_Page(review, paper).html(arguments), encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{html}\n"


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


class _Page:
    def __init__(self, review: Review, paper: Paper) -> None:
        self.review = review
        self.reviewed = dict(zip(paper.links, review.links, strict=True))
        # Links that one macro makes have one place, and may be equal.
        self.anchors = {id(link): f"link-{name}" for link, name in zip(review.links, review.ids, strict=True)}
        self.text = PaperText(paper, self._sign)
        self.details = Details(
            self.text.anchors | {link.place: self.anchors[id(link)] for link in review.links}
        )

    def html(self, arguments: Mapping[str, Sequence[str]]) -> Element:
        style, script = _asset("page.css"), _asset("page.js")
        policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}"
        head = element(
            "head",
            element("meta", charset="utf-8"),
            element("meta", http_equiv="Content-Security-Policy", content=policy),
            element("meta", name="viewport", content="width=device-width, initial-scale=1"),
            element("title", f"Review of {self.review.title}"),
            element("style", style),
        )
        templates = [
            element("template", self.details.whole(link, arguments.get(name, ())), id=f"about-link-{name}")
            for link, name in zip(self.review.links, self.review.ids, strict=True)
        ]
        main = element("main", self._opening(), self.text.root)
        body = element("body", self._map(), main, _panel(), templates, self.details.shared.values())
        body.append(element("script", script))
        return element("html", head, body, lang="en")

    def _sign(self, link: Link) -> Element:
        found = self.reviewed[link]
        label = f"{found.status}, {found.place}"
        marks = ".tainted" if found.rests_on else ""
        marks += f".reached-{found.closing.status}" if found.closing else ""
        return element(
            f"button.sign.{found.status}{marks}",
            maths(typeset(link.relation)),
            id=self.anchors[id(found)],
            title=label,
            aria_label=f"{link.relation.sign}: {label}",
        )

    def _opening(self) -> Iterator[Element]:
        review, line = self.review, self.details.line
        yield element("h1", line(pieces(review.title)))
        yield element("p.verdict", line(pieces(review.verdict)))
        counts = review.counts
        tallies = (
            element(f"button.badge.{status}", f"{counts[status]:,} {status}", data_next=status)
            for status in MEANINGS
            if counts[status]
        )
        yield element("p.tally", tallies)
        for heading, suspects in review.by_severity.items():
            yield element("h2.severity", heading)
            yield from (element("div.card", self.details.summary(link)) for link in suspects)
        lists: dict[str, list[Line]] = {
            "Conditions that the paper was not seen to state": [*lacking(review.lacking)],
            "Not read": [[notice] for notice in review.notices],
            "Hints in force": [[hint] for hint in review.hints],
        }
        for label, lines in lists.items():
            if lines:
                items = element("ul", (element("li", line(one)) for one in lines))
                yield element("details", element("summary", f"{label} ({len(lines)})"), items)

    def _map(self) -> Element:
        rows = (
            element(
                "li",
                element("a.result", self.details.line(pieces(result)), href=f"#{self.anchors[id(links[0])]}"),
                element("div.cells", map(self._cell, links)),
            )
            for result, links in self.review.by_result.items()
        )
        return element("nav", element("h2", "Map"), element("ol", rows), aria_label="Map of the paper")

    def _cell(self, link: ReviewedLink) -> Element:
        label = f"{link.status}, {link.place}"
        return element(f"a.{link.status}", href=f"#{self.anchors[id(link)]}", title=label, tabindex="-1")


def _panel() -> Element:
    meanings = ((element("dt", badge(status)), element("dd", text)) for status, text in MEANINGS.items())
    keys = ((element("dt", element("kbd", key)), element("dd", action)) for key, action in _KEYS.items())
    guide = element(
        "div",
        element("h2", "Click a relation sign"),
        element("p", SCOPE),
        element("noscript", "Without JavaScript the signs do not open. The Markdown report says the same."),
        element("dl", meanings, keys),
        id="guide",
    )
    close = element("button", "×", id="close", aria_label="Close")
    chosen = element("div", id="chosen", aria_live="polite", tabindex="-1")
    return element("aside", close, chosen, guide, aria_label="The chosen link")
