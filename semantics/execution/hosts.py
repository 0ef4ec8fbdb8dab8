"""The code around a `gpu.launch`, in a pair with a subgroup op.

It really runs once, but here each lane runs its own copy, so the copies must not notice each other.
"""

import re
from collections.abc import Iterator, Sequence

from semantics.errors import Unsupported
from semantics.execution.launches import launches_in, with_callees
from semantics.execution.registry import Registry
from semantics.execution.support import sees_lanes
from semantics.floats.formats import FloatFormat
from semantics.ir import Block, Op, Program, Variable, walk
from semantics.ir.types import MemRefType, PointerType

# `memref.copy` is left out, as it refuses a shared destination itself.
_CHANGES_MEMORY = re.compile(r"store|write|scatter|atomic|dealloc|realloc")
_ALLOCATES = ("memref.alloc", "memref.alloca", "llvm.alloca")
_MAKES_A_VIEW = ("memref.cast", "memref.subview", "memref.collapse_shape", "memref.expand_shape")
_CHOOSES_NOTHING = ("arith.constant", "memref.dim", "memref.load", "affine.load", *_MAKES_A_VIEW)


def check_hosts(source: Program, target: Program, registry: Registry) -> None:
    if launches_in(source) and (sees_lanes(source, registry) or sees_lanes(target, registry)):
        _check_host(source, registry)
        _check_host(target, registry)


def _check_host(program: Program, registry: Registry) -> None:
    launched = {id(op) for launch in launches_in(program) for op in walk(launch.regions[0])}
    reached = [op for op in walk(program.entry.body) if id(op) not in launched]
    host = [op for op in with_callees(reached, program) if id(op) not in launched]
    own, entry = _allocated(host), program.entry.body[0]
    harmless = set(map(id, _uniform_stores(entry, set(entry.arguments))))
    for op in (op for op in host if op.name in registry.ops):
        if registry.ops[op.name].sees_lanes:
            raise Unsupported("op", f"{op.name} outside the function's gpu.launch", op.location)
        buffers = {x for x in op.operands if isinstance(x.type, MemRefType | PointerType)}
        if _CHANGES_MEMORY.search(op.name) and buffers - own and id(op) not in harmless:
            what = f"{op.name} outside a gpu.launch that has a subgroup op"
            raise Unsupported("op", what, op.location)


def _allocated(ops: Sequence[Op]) -> set[Variable]:
    """What these ops allocate, and their views of it. Each lane has its own."""
    own: set[Variable] = set()
    for op in ops:
        if op.name in _ALLOCATES or (op.name in _MAKES_A_VIEW and op.operands[0] in own):
            own.update(op.results)
    return own


def _uniform_stores(block: Block, uniform: set[Variable]) -> Iterator[Op]:
    """Those in which all lanes put the same value in the same place, which is as good as once."""
    for op in (op for op in block.ops if uniform.issuperset(op.operands)):
        if op.name in ("scf.if", "scf.for", "affine.for"):
            for inner in (inner for region in op.regions for inner in region):
                yield from _uniform_stores(inner, uniform.union(inner.arguments[:1]))  # a counter
        elif op.name.endswith("store"):
            yield op
        elif op.name in _CHOOSES_NOTHING or _is_integer_arithmetic(op):
            uniform.update(op.results)


def _is_integer_arithmetic(op: Op) -> bool:
    """An op on floats may choose, if only the bits of a NaN, and each lane does so for itself."""
    types = (getattr(x.type, "element", x.type) for x in (*op.operands, *op.results))
    return op.name.startswith("arith.") and not any(isinstance(t, FloatFormat) for t in types)
