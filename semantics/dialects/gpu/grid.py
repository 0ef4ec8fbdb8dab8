"""Where each lane's thread stands in its block, and its block in the grid."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from semantics.errors import Unsupported
from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.execution.registry import on_entry, reads_function_attributes
from semantics.execution.run import Run
from semantics.ir import Attributes, Function, OpaqueAttribute
from semantics.ir.flags import DEVICE
from semantics.readings import Assumption
from semantics.terms import TRUE, Term, all_of, constant, ite

GRID = Assumption(
    "grid",
    "Block and grid sizes are any nonzero 32-bit numbers that the function's attributes allow, and "
    "a thread is any one within them.",
)
THREAD_ORDER = Assumption(
    "thread-order",
    "Subgroups are filled with a block's threads in order, x fastest, and a block has fewer than "
    "2^32 threads.",
)

AXES = "xyz"
ID_BITS = 32
_PRODUCT_BITS = 3 * ID_BITS

Triple: TypeAlias = tuple[Term, ...]  # x, y and z

_BLOCK_SIZE = (
    *("known_block_size", "gpu.known_block_size"),
    *("nvvm.reqntid", "rocdl.reqd_work_group_size"),
)
_GRID_SIZE = ("known_grid_size", "gpu.known_grid_size")
_MOST_THREADS, _THREAD_RANGE = "nvvm.maxntid", "rocdl.flat_work_group_size"
_ABI = "spirv.entry_point_abi"
_LAUNCH_RULES = (*_BLOCK_SIZE, *_GRID_SIZE, _MOST_THREADS, _THREAD_RANGE, _ABI)
reads_function_attributes(*_LAUNCH_RULES, DEVICE)


@dataclass(frozen=True)
class Grid:
    """The sizes of a launch, and the threads of it that the lanes run."""

    block_size: Triple
    grid_size: Triple
    block_id: Triple
    first_thread: Triple  # that of lane 0
    lanes: int

    @cached_property
    def thread_ids(self) -> list[Triple]:
        """By lane. Counting with a carry spares the solver a division in every lane."""
        threads = [self.first_thread]
        for _lane in range(1, self.lanes):
            thread, carries = [], TRUE
            for id, size in zip(threads[-1], self.block_size, strict=True):
                counted = ite(carries, id + 1, id)
                thread.append(_below(counted, size))
                carries &= counted.uge(size)
            threads.append(tuple(thread))
        return threads

    @cached_property
    def exists(self) -> list[Term]:
        """By lane, whether the launch has such a thread in that lane of a subgroup."""
        ids, sizes = (*self.block_id, *self.first_thread), (*self.grid_size, *self.block_size)
        is_inside = all_of(id.ult(size) for id, size in zip(ids, sizes, strict=True))
        if self.lanes == 1:
            return [is_inside]
        first = self.linear_id(0, ID_BITS)
        starts_subgroup = is_inside & self.is_countable & (first & self.lanes - 1).eq(0)
        left = (self.thread_count.resized(ID_BITS) - first).umin(self.lanes).resized(8)
        return [left.ugt(lane) & starts_subgroup for lane in range(self.lanes)]

    def linear_id(self, lane: int, bits: int) -> Term:
        x, y, z = (id.resized(bits) for id in self.thread_ids[lane])
        width, height, _ = (size.resized(bits) for size in self.block_size)
        return x + width * (y + height * z)

    def global_id(self, lane: int, axis: int) -> Term:
        parts = self.block_id, self.block_size, self.thread_ids[lane]
        block, size, thread = (part[axis].resized(2 * ID_BITS) for part in parts)
        return block * size + thread

    @property
    def thread_count(self) -> Term:
        return _product(self.block_size)

    @property
    def is_countable(self) -> Term:
        return self.thread_count.ult(1 << ID_BITS)


def _below(id: Term, size: Term) -> Term:
    """The id, or 0 if it is out of range. A solver sees that bound without knowing the id."""
    return id.like(0) if size is size.like(1) else ite(id.ult(size), id, 0)


def any_ids(inputs: Inputs, name: str) -> Triple:
    return tuple(inputs.free(Name(f"{name}.{axis}"), ID_BITS, Role.NUMBER) for axis in AXES)


class _CallersGrid:
    """The launch in which the pair is called. A size that the source states is a constant."""

    def __init__(self, inputs: Inputs) -> None:
        def sizes(name: str, stated: Iterator[Triple]) -> Triple:
            return next(stated, None) or tuple(size.umax(1) for size in any_ids(inputs, name))

        def ids(name: str, sizes: Triple) -> Triple:
            return tuple(map(_below, any_ids(inputs, name), sizes))

        stated, lanes = inputs.source_attributes, inputs.settings.lanes
        block = sizes("block_size", _stated_block_sizes(stated))
        grid = sizes("grid_size", _stated(stated, _GRID_SIZE))
        self.grid = Grid(block, grid, ids("block_id", grid), ids("thread_id", block), lanes)
        inputs.axioms.append(_allows(stated, self.grid))
        self.has_filled_lanes = False


@dataclass
class Launches:
    """The grids of the `gpu.launch` ops around the current op."""

    innermost: Grid | None = None
    host: Function | None = None  # it holds that launch, and what it states is not about it
    entry_attributes: Attributes = field(default_factory=dict)
    has_had_effects: bool = False  # in an earlier launch


def grid_of(run: Run) -> Grid:
    launches = run.state(Launches)
    if grid := launches.innermost:
        is_allowed = TRUE
    else:
        run.assume(GRID)
        grid = run.inputs.description(_CallersGrid).grid
        is_allowed = _allows(launches.entry_attributes, grid)
    if not launches.innermost or run.function is not launches.host:
        is_allowed &= _allows(run.function.attributes, grid)
    run.undefined_if(~is_allowed, "the launch has other sizes than the function states")
    return grid


@on_entry
def check_restated_sizes(run: Run) -> None:
    """If the source says how it is launched, the target must agree even if it reads no id."""
    old, new = run.inputs.source_attributes, run.function.attributes
    run.state(Launches).entry_attributes = new
    sizes = {size for each in (old, new) for size in _in_abi(each, r"subgroup_size = (\d+)")}
    if len(sizes) > 1:
        raise Unsupported("change", f"of the subgroup_size in {_ABI}")
    is_restated = any(name in new and new[name] != old.get(name) for name in _LAUNCH_RULES)
    if is_restated and any(name in old for name in _LAUNCH_RULES):
        with run.in_any_lane():
            grid_of(run)


def grid_with_lanes(run: Run) -> Grid:
    """The same, for an op whose result ties threads to lanes."""
    grid = grid_of(run)
    if grid.lanes > 1:
        run.assume(THREAD_ORDER)
    if grid.lanes > 1 and not run.state(Launches).innermost:
        known = run.inputs.description(_CallersGrid)
        if not known.has_filled_lanes:
            known.has_filled_lanes = True
            pairs = zip(run.entry_mask, grid.exists, strict=True)
            run.inputs.axioms += [~is_active | exists for is_active, exists in pairs]
    return grid


def limit_grid(run: Run, holds: Term) -> None:
    """No device runs a launch past this limit, so only code that asks for one is at fault."""
    if run.state(Launches).innermost:
        run.undefined_if(~holds, "the launch is larger than a device allows")
    elif holds not in run.inputs.axioms:
        run.inputs.axioms.append(holds)


def _product(sizes: Triple) -> Term:
    x, y, z = (size.resized(_PRODUCT_BITS) for size in sizes)
    return x * y * z


def _triple(name: str, sizes: object) -> Triple:
    numbers = sizes if isinstance(sizes, tuple) and len(sizes) <= len(AXES) else ()
    if not numbers or not all(isinstance(size, int) and size > 0 for size in numbers):
        raise Unsupported("attribute", f"{name} without one to three positive sizes")
    return tuple(constant(size, ID_BITS) for size in (*numbers, 1, 1)[: len(AXES)])


def _stated(attributes: Attributes, names: Sequence[str]) -> Iterator[Triple]:
    return (_triple(name, attributes[name]) for name in names if name in attributes)


def _stated_block_sizes(attributes: Attributes) -> Iterator[Triple]:
    yield from _stated(attributes, _BLOCK_SIZE)
    for sizes in _in_abi(attributes, r"workgroup_size = \[([\d, ]+)\]"):
        yield _triple(_ABI, tuple(map(int, sizes.split(","))))


def _in_abi(attributes: Attributes, pattern: str) -> list[str]:
    abi = attributes.get(_ABI)
    return re.findall(pattern, abi.spelling) if isinstance(abi, OpaqueAttribute) else []


def _allows(attributes: Attributes, grid: Grid) -> Term:
    """Whether a function with these attributes may be launched so."""
    pairs = [(sizes, grid.block_size) for sizes in _stated_block_sizes(attributes)]
    pairs += [(sizes, grid.grid_size) for sizes in _stated(attributes, _GRID_SIZE)]
    rules = [a.eq(b) for stated, real in pairs for a, b in zip(stated, real, strict=True)]
    rules += [grid.thread_count.ule(_product(s)) for s in _stated(attributes, [_MOST_THREADS])]
    if _THREAD_RANGE in attributes:
        bounds = re.fullmatch(r"(\d{1,9}), ?(\d{1,9})", str(attributes[_THREAD_RANGE]))
        if not bounds:
            raise Unsupported("attribute", f'{_THREAD_RANGE} that is not "MIN,MAX"')
        rules += [grid.thread_count.uge(int(bounds[1])), grid.thread_count.ule(int(bounds[2]))]
    return all_of(rules)
