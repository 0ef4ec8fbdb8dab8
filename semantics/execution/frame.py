"""Running the ops of one function call, in all lanes at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from semantics.errors import Unsupported
from semantics.execution import cuts
from semantics.execution.branching import Branching
from semantics.execution.broadcasting import in_each_lane
from semantics.execution.edges import Edge, Leave, blend, is_empty
from semantics.execution.events import is_observable, observable_op
from semantics.execution.opaque import captured_by, opaque_op
from semantics.execution.outcome import Step
from semantics.execution.registry import Level, OpSemantics
from semantics.execution.run import Run
from semantics.execution.zero_width import has_zero_width, zero_width_op
from semantics.ir import Block, Op, Program, Region, Variable
from semantics.ir.graph import used_from_outside
from semantics.ir.types import Type
from semantics.memory.lifetimes import stack_scope
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, any_of
from semantics.terms.term import terms_made
from semantics.values import Lanes, Mask, Shaped

MAX_EXECUTED_OPS = 200_000
TERMS_PER_OP = 3
ELEMENTS_PER_OP = 2  # so many elements of a vector are about as much work as a scalar op

RECONVERGENCE = Assumption(
    "reconvergence",
    "Lanes that diverge rejoin at the immediate post-dominator, and a lane that leaves a loop "
    "keeps the values of its last iteration.",
)


class Frame:
    def __init__(self, run: Run, program: Program, callers: tuple[str, ...] = ()) -> None:
        self.run = run
        self.program = program
        self.callers = callers
        self.returns: list[tuple[Op, Edge]] = []
        self.defined: dict[int, Lanes] = {}
        self._functions: dict[int, Callable[..., Any]] = {}  # a loop runs an op many times

    def run_region(self, region: Region, arguments: Sequence[Lanes], mask: Mask) -> list[Edge]:
        """Run a region for the lanes of the mask. Gives the edges by which they leave it."""
        run = self.run
        op, outer_mask, iteration, defined = run.op, run.mask, run.iteration, self.defined
        exits: list[Edge] = []
        if not is_empty(mask):
            self.bind(region[0].arguments, arguments, mask)
            with stack_scope(run, region):
                if len(region) == 1:
                    exits = self.run_block(region[0], mask)
                else:
                    exits = Branching(self, region).run(mask)
        run.move_to(op, outer_mask)
        run.iteration, self.defined = iteration, defined
        return exits

    def run_trip(self, region: Region, arguments: Sequence[Lanes], mask: Mask) -> list[Lanes]:
        """Run a region of a structured loop. Gives the values that its terminator passes on."""
        returned = len(self.returns)
        exits = self.run_region(region, arguments, mask)
        if len(self.returns) > returned:
            raise Unsupported("return", f"from inside {self.run.op.name}")
        return self.joined(exits, [value.type for value in region[-1].ops[-1].operands])

    def joined(self, edges: Sequence[Edge], types: Sequence[Type]) -> list[Lanes]:
        """Each lane's values from the edge that it took."""
        if not edges:  # every lane had UB, returned or ran past the bound
            return [(self.run.inputs.zero(type),) * len(self.run.mask) for type in types]
        values = list(edges[-1].values)
        for edge in reversed(edges[:-1]):
            values = [blend(edge.mask, a, b) for a, b in zip(edge.values, values, strict=True)]
        return values

    def diverge(self, *masks: Mask) -> None:
        if self.run.settings.lanes > 1 and sum(not is_empty(mask) for mask in masks) > 1:
            self.run.inputs.readings.note(RECONVERGENCE)

    def cut_off(self, mask: Mask) -> None:
        """These lanes would run past the bound."""
        run = self.run
        run.cut_off(any_of(mask))
        if not is_empty(mask):
            run.outcome.open_depth = max(run.outcome.open_depth, len(run.iteration) + 1)

    def follows_trip(self, trip: int, is_certain: bool, work_ahead: int = 0) -> bool:
        """Past the bound, a loop is followed only while it is certain to go on, and affordable."""
        run = self.run
        if run.outcome.cut_off is TRUE:
            return False
        if trip < run.settings.unroll:
            return True
        if run.outcome.is_always_undefined:  # nothing that follows can matter
            return False
        wanted = run.outcome.work + work_ahead
        if is_certain and wanted > run.settings.work_limit:
            run.outcome.work_wanted = min(run.outcome.work_wanted, wanted)
        return is_certain and wanted <= run.settings.work_limit

    def enter_loop(
        self, mask: Mask, values: Sequence[Lanes], form: cuts.LoopForm
    ) -> tuple[cuts.CutLoop, list[Lanes]]:
        """Cut a loop open, in the only lane. Gives the values that its arbitrary trip carries."""
        outer = (self.defined.get(variable.id) for variable in used_from_outside(form.blocks))
        context = [*form.bounds, *(lanes[0] for lanes in outer if lanes)]
        loop, carried = cuts.enter(self.run, form, mask[0], [v for (v,) in values], context)
        return loop, [(value,) for value in carried]

    def repeat_loop(self, loop: cuts.CutLoop, mask: Mask, values: Sequence[Lanes]) -> None:
        cuts.repeat(self.run, loop, mask[0], [value for (value,) in values])

    @contextmanager
    def iteration(self, number: int) -> Iterator[None]:
        outer = self.run.iteration
        self.run.iteration = (*outer, number)
        yield
        self.run.iteration = outer

    def values_of(self, variables: Iterable[Variable]) -> list[Lanes]:
        """Of those variables that are defined by now."""
        return [self.defined[each.id] for each in variables if each.id in self.defined]

    @contextmanager
    def capturing_from(self, lane: int) -> Iterator[None]:
        """Inside, every lane sees that lane's copy of each value defined so far."""
        outer = self.defined
        self.defined = {key: (lanes[lane],) * len(lanes) for key, lanes in outer.items()}
        yield
        self.defined = outer

    def bind(self, variables: Sequence[Variable], values: Sequence[Lanes], mask: Mask) -> None:
        run, active = self.run, len(mask) - mask.count(FALSE)
        for variable, lanes in zip(variables, values, strict=True):
            self.defined[variable.id] = lanes
            if isinstance(lanes[0], Shaped):
                run.outcome.work += len(lanes[0].elements) * active // ELEMENTS_PER_OP
            if run.inputs.are_concrete and run.outcome.stopped is not TRUE:
                run.outcome.steps.append(Step(variable, run.op, lanes, mask, run.iteration))

    def not_returned(self, mask: Mask, since: int) -> Mask:
        for _, edge in self.returns[since:]:
            mask = tuple(guard & ~left for guard, left in zip(mask, edge.mask, strict=True))
        return mask

    def run_block(self, block: Block, mask: Mask) -> list[Edge]:
        for op in block.ops:
            returned = len(self.returns)
            try:
                edges = self._run_op(op, mask)
            except Unsupported as error:
                error.location = error.location or op.location
                raise
            if edges is not None:
                edges = [edge for edge in edges if not is_empty(edge.mask)]
                self.returns += [(op, edge) for edge in edges if edge.to is Leave.FUNCTION]
                return [edge for edge in edges if edge.to is not Leave.FUNCTION]
            if len(self.returns) > returned:
                mask = self.not_returned(mask, returned)
        raise Unsupported("block", "without a terminator")

    def _run_op(self, op: Op, mask: Mask) -> list[Edge] | None:
        run = self.run
        run.move_to(op, mask)
        run.executed += 1
        run.outcome.work += max(len(mask) - mask.count(FALSE), 1)
        if run.executed > MAX_EXECUTED_OPS:
            raise Unsupported("function", f"of over {MAX_EXECUTED_OPS} ops once unrolled")
        semantics = run.settings.registry.ops.get(op.name)
        used = (*op.operands, *captured_by(op)) if semantics is None and op.regions else op.operands
        try:
            operands = [self.defined[operand.id] for operand in used]
        except KeyError:
            raise Unsupported("op", f"{op.name} on a value from outside the function") from None
        if semantics is None:
            results = (observable_op if is_observable(op) else opaque_op)(run, operands)
        elif semantics.level in (Level.ELEMENT, Level.VALUE):
            made = terms_made()
            results = in_each_lane(run, semantics, operands, self._function(semantics, op))
            if run.iteration and not run.inputs.are_concrete:  # one load can make many terms
                run.outcome.work += (terms_made() - made) // TERMS_PER_OP
        else:
            context = run if semantics.level is Level.LANES else self
            returned = self._function(semantics, op)(context, *operands)
            if semantics.level is Level.BRANCH:
                return list(returned)
            results = returned
        if op.results:
            self.bind(op.results, results, mask)
        return None

    def _function(self, semantics: OpSemantics, op: Op) -> Callable[..., Any]:
        """The op's semantics, with its attributes given."""
        if id(op) not in self._functions:
            is_zero_width = semantics.level in (Level.ELEMENT, Level.VALUE) and has_zero_width(op)
            function: Callable[..., Any] = zero_width_op if is_zero_width else semantics.apply
            self._functions[id(op)] = partial(function, **semantics.keywords(op))
        return self._functions[id(op)]
