"""HTML and MathML as element trees. A string only ever becomes text, so no text can become markup."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from evoproof.report.escaping import printable

Content = Element | str | None | Iterable["Content"]


def element(name: str, /, *content: Content, **attributes: str) -> Element:
    """`name` is a tag with any classes, as in "p.note". An attribute `data_link` is written data-link."""
    tag, *classes = name.split(".")
    made = Element(tag, {key.replace("_", "-"): printable(value) for key, value in attributes.items()})
    if classes:
        made.set("class", " ".join(classes))
    append(made, content)
    return made


def append(parent: Element, content: Content) -> None:
    if isinstance(content, Element):
        parent.append(content)
    elif isinstance(content, str):
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + printable(content)
        else:
            parent.text = (parent.text or "") + printable(content)
    elif content is not None:
        for part in content:
            append(parent, part)
