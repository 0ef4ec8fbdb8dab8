"""Repairs and generalizations in words. Backticks mark code."""

from collections.abc import Iterator
from typing import NamedTuple

from proofs.repair.advice import Repair
from proofs.result import Result


class Line(NamedTuple):
    label: str
    text: str
    rewrite: str = ""  # the file that it speaks of


def advice_lines(result: Result) -> Iterator[Line]:
    if general := result.generalization:
        if general.advice:
            yield Line("advice", general.advice)
        yield Line("generalized", f"{general.constants} ({general.verdict})", general.rewrite)
        yield from map(_repair_line, general.repairs)
    if result.repairs == ():
        yield Line("repair", "none was found")
    yield from map(_repair_line, result.repairs or ())


def _repair_line(repair: Repair) -> Line:
    return Line("repair", repair.worded("`"), repair.rewrite)


def is_general_form(result: Result) -> bool:
    """Whether the verdict is that of the generalization, and not of the example behind it."""
    return bool(result.generalization and result.generalization.is_the_result)


def has_advice(result: Result) -> bool:
    """Whether a report should list it although it passes."""
    return bool(result.generalization and result.generalization.advice)
