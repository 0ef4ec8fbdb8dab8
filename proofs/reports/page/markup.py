"""Builds the page as a tree, so that text from the input can only ever be text."""

import re
from xml.etree.ElementTree import Element

from proofs.reports.phrases import visible


def tag(selector: str, *children: Element | str, **attributes: str) -> Element:
    """`tag("p.note#first", "text", data_line="3")`, with the selector written as in CSS."""
    selector, _, id = selector.partition("#")
    name, *classes = filter(None, selector.split("."))
    attributes |= {"class": " ".join(classes)} if classes else {}
    attributes |= {"id": id} if id else {}
    element = Element(name, {k.replace("_", "-"): visible(v) for k, v in attributes.items()})
    for child in children:
        if not isinstance(child, str):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + visible(child)
        else:
            element.text = (element.text or "") + visible(child)
    return element


def sentence(selector: str, text: str) -> Element:
    """Text with whatever is between backticks set as code."""
    parts = re.split(r"`([^`]+)`", text)
    return tag(selector, *(tag("code", part) if at % 2 else part for at, part in enumerate(parts)))
