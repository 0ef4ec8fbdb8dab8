"""WHERE lines. One on types picks a family's instances; one on arguments is a precondition."""

from collections.abc import Sequence
from dataclasses import dataclass

from rewrites.edits.preconditions import assumption_lines, with_first_ops
from rewrites.expressions.syntax import Expression, names_in, parse
from rewrites.expressions.types import Bindings, NotApplicable, holds
from rewrites.files.axes import Axis, parse_axes
from rewrites.files.directives import Directive
from rewrites.mlir.module import Definition
from rewrites.text import InputError


class BadCondition(InputError):
    """A mistake in a WHERE line, which no instance may pass over as merely ill-typed."""


@dataclass(frozen=True)
class Condition:
    expression: Expression
    line: int

    @property
    def is_precondition(self) -> bool:
        return any(name.startswith("%") for name in names_in(self.expression))

    def holds(self, bindings: Bindings) -> bool:
        try:
            return holds(self.expression, bindings)
        except InputError as error:
            raise _located(error, self.line) from None


def conditions_for(
    axes: Sequence[Axis], shared: Sequence[Directive], own: Sequence[Directive]
) -> list[Condition]:
    """One for the whole chunk passes over a pair that lacks a FORALL which it speaks of."""
    foreign = {
        axis.token for line in shared if line.keyword == "FORALL" for axis in parse_axes(line)
    } - {axis.token for axis in axes}
    conditions = []
    for directive in (each for each in (*shared, *own) if each.keyword == "WHERE"):
        try:
            condition = Condition(parse(directive.value), directive.line)
        except InputError as error:
            raise InputError(error.message, directive.line) from None
        if directive in shared and foreign.intersection(names_in(condition.expression)):
            continue
        if not axes and not condition.is_precondition:
            message = "a WHERE on types picks among the instances of a FORALL, but there is none"
            raise InputError(message, directive.line)
        conditions.append(condition)
    return conditions


def with_preconditions(
    source: Definition, conditions: Sequence[Condition], bindings: Bindings
) -> str:
    """The chunk's code, in which the source starts by assuming each. No line moves."""
    lines = []
    for number, condition in enumerate(conditions):
        try:
            lines += assumption_lines(source, condition.expression, bindings, f"%where{number}.")
        except InputError as error:
            raise _located(error, condition.line) from None
    return with_first_ops(source, lines, " ")


def _located(error: InputError, line: int) -> InputError:
    """`smin(f32)` only makes that instance ill-typed."""
    kind = NotApplicable if isinstance(error, NotApplicable) else BadCondition
    return kind(error.message, line)
