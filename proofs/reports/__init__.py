"""The report formats. Each is a module here with `render(report: Report) -> str`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofs.result import Report

FORMATS = ("text", "json", "junit", "sarif", "github", "markdown", "html")


def render(report: Report, format: str = "text") -> str:
    if format not in FORMATS:
        raise ValueError(f"'{format}' is not a format: choose from {', '.join(FORMATS)}")
    text: str = import_module(f"{__name__}.{format}").render(report)
    return text
