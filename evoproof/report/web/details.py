"""What the page shows when a link is chosen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from evoproof.language import Claim
from evoproof.report import account
from evoproof.report.formulas.mathml import maths, parsed, stretches
from evoproof.report.markup import Content, element
from evoproof.report.pieces import Code, Latex, Line, Place, pieces, with_formulas
from evoproof.report.wording import claim_in_words
from evoproof.reviewing.finding import ReviewedLink

_MOST_UNFOLDED = 6


class Details:
    """`anchors` has the id of each place. Many links share a premise, so each is kept once, in `shared`."""

    def __init__(self, anchors: Mapping[str, str]) -> None:
        self.anchors = anchors
        self.shared: dict[tuple[str, ...], Element] = {}

    def line(self, line: Line) -> list[Content]:
        return [self._piece(piece) for piece in line]

    def _piece(self, piece: str) -> Content:
        if isinstance(piece, Latex) and (formula := parsed(piece)):
            return [*map(maths, stretches(formula))]
        if isinstance(piece, Latex | Code):
            return element("code", piece)
        if isinstance(piece, Place) and piece in self.anchors:
            return element("a.place", piece, href=f"#{self.anchors[piece]}")
        return element("span.place", piece) if isinstance(piece, Place) else piece

    def summary(self, link: ReviewedLink) -> Iterator[Element]:
        result = self.line(pieces(link.result))
        yield element(
            "header", badge(link.status), element("span.result", result), self._piece(Place(link.place))
        )
        yield element("div.link", self._piece(Latex(link.latex)))
        yield element("p.message", self.line(account.message(link)) or account.MEANINGS[link.status])
        for point in account.points(link):
            yield element("h4", point.label)
            yield from (element("p", self.line(line)) for line in point.lines)

    def whole(self, link: ReviewedLink, argument: Sequence[str]) -> Iterator[Element]:
        yield from self.summary(link)
        finding = account.checked(link)
        for point in account.grounds(finding):
            items = element("ul", (element("li", data_shared=self._share(line)) for line in point.lines))
            if len(point.lines) > _MOST_UNFOLDED:
                yield element("details", element("summary", f"{point.label} ({len(point.lines)})"), items)
            else:
                yield from (element("h4", point.label), items)
        if finding.claim and finding.certificate:
            yield from self._proof(Claim.parse(**finding.claim), argument)

    def _share(self, line: Line) -> str:
        key = tuple(line)
        if key not in self.shared:
            self.shared[key] = element("template", self.line(line), id=f"shared-{len(self.shared)}")
        return self.shared[key].attrib["id"]

    def _proof(self, claim: Claim, argument: Sequence[str]) -> Iterator[Element]:
        if argument:
            yield element("h4", "Argument")
        for line in argument:
            name = "p.step.inner" if line.startswith(" ") else "p.step"
            yield element(name, self.line(with_formulas(pieces(line), claim)))
        words = element("p", self.line(pieces(claim_in_words(claim))))
        yield element("details", element("summary", "As the kernel checked it"), words)


def badge(status: str) -> Element:
    return element(f"span.badge.{status}", status)
