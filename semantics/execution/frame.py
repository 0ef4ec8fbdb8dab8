"""Running the ops of one function call, in all lanes at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from semantics.errors import Unsupported
from semantics.execution.broadcasting import in_each_lane
from semantics.execution.events import is_observable, observable_op
from semantics.execution.opaque import captured_by, opaque_op
from semantics.execution.outcome import Step
from semantics.execution.registry import Level
from semantics.execution.run import Run
from semantics.ir import Block, Op, Program, Region, Variable
from semantics.ir.graph import FlowGraph
from semantics.ir.types import Type
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, any_of
from semantics.values import Lanes, Mask, where

MAX_EXECUTED_OPS = 200_000

RECONVERGENCE = Assumption(
    "reconvergence",
    "Lanes that diverge rejoin at the immediate post-dominator, and a lane that leaves a loop "
    "keeps the values of its last iteration.",
)


class Leave(Enum):
    REGION = auto()
    FUNCTION = auto()


@dataclass(frozen=True)
class Edge:
    """Where a terminator sends some lanes, and with what."""

    to: int | Leave  # a block's position in the region
    mask: Mask
    values: Sequence[Lanes]


@dataclass(frozen=True)
class _Path:
    """Some lanes at the start of a block."""

    block: int
    mask: Mask
    defined: dict[int, Lanes]
    trips: dict[int, int]  # back edges taken, by loop header


def is_empty(mask: Mask) -> bool:
    return all(guard is FALSE for guard in mask)


def blend(mask: Mask, then: Lanes, otherwise: Lanes) -> Lanes:
    return then if then is otherwise else tuple(map(where, mask, then, otherwise))


class Frame:
    def __init__(self, run: Run, program: Program, callers: tuple[str, ...] = ()) -> None:
        self.run = run
        self.program = program
        self.callers = callers
        self.returns: list[tuple[Op, Edge]] = []
        self._defined: dict[int, Lanes] = {}

    def run_region(self, region: Region, arguments: Sequence[Lanes], mask: Mask) -> list[Edge]:
        """Run a region for the lanes of the mask. Gives the edges by which they leave it."""
        run = self.run
        op, outer_mask, iteration, defined = run.op, run.mask, run.iteration, self._defined
        exits: list[Edge] = []
        if not is_empty(mask):
            self._bind(region[0].arguments, arguments, mask)
            if len(region) == 1:
                exits = self._run_block(region[0], mask)
            else:
                start = _Path(0, mask, self._defined, {})
                self._follow(FlowGraph(region), start, None, exits)
        run.move_to(op, outer_mask)
        run.iteration, self._defined = iteration, defined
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
        self.run.cut_off(any_of(mask))

    @contextmanager
    def iteration(self, number: int) -> Iterator[None]:
        outer = self.run.iteration
        self.run.iteration = (*outer, number)
        yield
        self.run.iteration = outer

    def values_of(self, variables: Iterable[Variable]) -> list[Lanes]:
        """Of those variables that are defined by now."""
        return [self._defined[each.id] for each in variables if each.id in self._defined]

    @contextmanager
    def capturing_from(self, lane: int) -> Iterator[None]:
        """Inside, every lane sees that lane's copy of each value defined so far."""
        outer = self._defined
        self._defined = {key: (lanes[lane],) * len(lanes) for key, lanes in outer.items()}
        yield
        self._defined = outer

    def _bind(self, variables: Sequence[Variable], values: Sequence[Lanes], mask: Mask) -> None:
        run = self.run
        for variable, lanes in zip(variables, values, strict=True):
            self._defined[variable.id] = lanes
            if run.inputs.are_concrete and run.outcome.stopped is not TRUE:
                run.outcome.steps.append(Step(variable, run.op, lanes, mask, run.iteration))

    def _not_returned(self, mask: Mask, since: int) -> Mask:
        for _, edge in self.returns[since:]:
            mask = tuple(guard & ~left for guard, left in zip(mask, edge.mask, strict=True))
        return mask

    def _run_block(self, block: Block, mask: Mask) -> list[Edge]:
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
            mask = self._not_returned(mask, returned)
        raise Unsupported("block", "without a terminator")

    def _run_op(self, op: Op, mask: Mask) -> list[Edge] | None:
        run = self.run
        run.move_to(op, mask)
        run.executed += 1
        if run.executed > MAX_EXECUTED_OPS:
            raise Unsupported("function", f"of over {MAX_EXECUTED_OPS} ops once unrolled")
        semantics = run.settings.registry.ops.get(op.name)
        used = (*op.operands, *captured_by(op)) if semantics is None and op.regions else op.operands
        try:
            operands = [self._defined[operand.id] for operand in used]
        except KeyError:
            raise Unsupported("op", f"{op.name} on a value from outside the function") from None
        if semantics is None:
            results = (observable_op if is_observable(op) else opaque_op)(run, operands)
        elif semantics.level in (Level.ELEMENT, Level.VALUE):
            results = in_each_lane(run, semantics, operands, semantics.keywords(op))
        else:
            context = run if semantics.level is Level.LANES else self
            returned = semantics.apply(context, *operands, **semantics.keywords(op))
            if semantics.level is Level.BRANCH:
                return list(returned)
            results = returned
        if op.results:
            self._bind(op.results, results, mask)
        return None

    def _follow(
        self, graph: FlowGraph, start: _Path, stop: int | None, exits: list[Edge]
    ) -> list[_Path]:
        """Run from `start` until the block `stop`. Gives the paths that get there."""
        outer = self.run.iteration
        pending, arrived = [start], []
        while pending:
            path = pending.pop()
            if path.block == stop:
                arrived.append(path)
                continue
            returned = len(self.returns)
            arms = self._step(graph, path, outer, exits)
            join = graph.joins.get(path.block)
            if len(arms) < 2 or join is None or join == stop:
                pending += reversed(arms)
            elif ends := [end for arm in arms for end in self._follow(graph, arm, join, exits)]:
                mask = self._not_returned(path.mask, returned)
                # Counting from the path with the fewest trips cuts off no run within the bound.
                least = min(ends, key=lambda end: [end.trips.get(h, 0) for h in graph.loops[join]])
                pending.append(_Path(join, mask, _rejoined(ends), least.trips))
        return arrived

    def _step(
        self, graph: FlowGraph, path: _Path, outer: tuple[int, ...], exits: list[Edge]
    ) -> list[_Path]:
        """Run one block. Gives a path for each block that lanes go on to."""
        run = self.run
        self._defined = path.defined
        run.iteration = (*outer, *(path.trips.get(head, 0) for head in graph.loops[path.block]))
        edges = self._run_block(graph.region[path.block], path.mask)
        exits += [edge for edge in edges if edge.to is Leave.REGION]
        targets = dict.fromkeys(edge.to for edge in edges if isinstance(edge.to, int))
        self.diverge(*(edge.mask for edge in edges))
        arms = []
        for target in targets:
            taken = [edge for edge in edges if edge.to == target]
            mask = tuple(map(any_of, zip(*(edge.mask for edge in taken), strict=True)))
            if len(taken) == len(edges) > 1:  # all arms go to one block, so no lane is lost
                mask = run.mask
            goes_back = (path.block, target) in graph.back_edges
            trips = path.trips | {target: path.trips.get(target, 0) + 1 if goes_back else 0}
            if trips[target] > run.settings.unroll:
                self.cut_off(mask)
                continue
            self._defined = dict(path.defined) if len(targets) > 1 else path.defined
            run.iteration = (*outer, *(trips.get(head, 0) for head in graph.loops[target]))
            self._bind(graph.region[target].arguments, self.joined(taken, ()), mask)
            arms.append(_Path(target, mask, self._defined, {h: n for h, n in trips.items() if n}))
        run.iteration = outer
        return arms


def _rejoined(paths: Sequence[_Path]) -> dict[int, Lanes]:
    """The values that all the paths define, each lane taking those of its own path."""
    defined = paths[-1].defined
    for path in reversed(paths[:-1]):
        mine = path.defined
        defined = {
            key: blend(path.mask, mine[key], lanes) for key, lanes in defined.items() if key in mine
        }
    return defined
