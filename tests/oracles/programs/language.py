"""A small program representation for the oracles, and its spelling in MLIR."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Type(NamedTuple):
    width: int
    length: int = 0  # of a vector

    def __str__(self):
        return f"vector<{self.length}xi{self.width}>" if self.length else f"i{self.width}"


BOOL, I32 = Type(1), Type(32)


class Var(NamedTuple):
    name: str
    type: Type

    def __str__(self):
        return f"%{self.name}"


@dataclass
class Op:
    name: str
    operands: list
    results: list = field(default_factory=list)
    kind: object = None  # a predicate, a mode, a constant's elements or a switch's cases
    flags: dict = field(default_factory=dict)
    regions: list = field(default_factory=list)  # each a list of blocks
    jumps: list = field(default_factory=list)  # each a block's position and its arguments
    visible: tuple = ()  # the values that a mutation may put in place of an operand


@dataclass
class Block:
    arguments: list
    ops: list = field(default_factory=list)


def blocks_in(region):
    for block in region:
        yield block
        for op in block.ops:
            for inner in op.regions:
                yield from blocks_in(inner)


def _listed(items):
    return ", ".join(map(str, items))


def _types(variables):
    return _listed(variable.type for variable in variables)


def _typed(variables):
    return f"{_listed(variables)} : {_types(variables)}" if variables else ""


def _declared(variables):
    return _listed(f"{variable}: {variable.type}" for variable in variables)


def _region(region):
    lines = []
    for position, block in enumerate(region):
        lines += [f"^b{position}({_declared(block.arguments)}):"] if position else []
        for op in block.ops:
            if op.name in ("gpu.lane_id", "gpu.subgroup_size"):  # the language has no index type
                suffix = " : index" if op.name.endswith("size") else ""
                lines.append(f"{op.results[0]}_index = {op.name}{suffix}")
            lines.append((f"{_listed(op.results)} = " if op.results else "") + _spelled(op))
    return "{\n" + "\n".join(lines) + "\n}"


def _flags(op):
    wraps = [flag for flag in ("nsw", "nuw") if flag in op.flags]
    words = [f"overflow<{_listed(wraps)}>"] if wraps else []
    return " ".join(words + [flag for flag in ("exact", "nneg", "uniform") if flag in op.flags])


def _spelled(op):
    name, operands, made = op.name, _listed(op.operands), _types(op.results)
    first, *rest = op.operands or [None]
    jumps = [f"^b{block}({_typed(values)})" for block, values in op.jumps]
    regions = list(map(_region, op.regions))
    match name:
        case "arith.constant":
            is_vector = op.results[0].type.length
            return f"{name} {f'dense<{list(op.kind)}>' if is_vector else op.kind[0]} : {made}"
        case "ub.poison":
            return f"{name} : {made}"
        case "arith.cmpi":
            return f"{name} {op.kind}, {operands} : {first.type}"
        case "arith.select":
            return f"{name} {operands} : {first.type}, {made}"
        case "arith.trunci" | "arith.extsi" | "arith.extui":
            return f"{name} {first} {_flags(op)} : {first.type} to {made}"
        case "test.observe":
            return f'"{name}"({first}) : ({first.type}) -> ()'
        case "func.return" | "scf.yield" | "ub.unreachable":
            return f"{name} {_typed(op.operands)}"
        case "scf.condition":
            return f"{name}({first}) {_typed(rest)}"
        case "scf.if":
            return f"{name} {first} -> ({made}) {regions[0]} else {regions[1]}"
        case "scf.execute_region":
            return f"{name} -> ({made}) {regions[0]}"
        case "scf.for":
            counter, carried = op.regions[0][0].arguments
            return (
                f"{name} {op.kind} {counter} = {first} to {rest[0]} step {rest[1]} "
                f"iter_args({carried} = {rest[2]}) -> ({made}) : {first.type} {regions[0]}"
            )
        case "scf.while":
            before, after = (region[0].arguments for region in op.regions)
            initial = _listed(f"{a} = {b}" for a, b in zip(before, op.operands, strict=True))
            body = regions[1].replace("{", f"{{\n^b0({_declared(after)}):", 1)
            return f"{name} ({initial}) : ({made}) -> ({made}) {regions[0]} do {body}"
        case "cf.br" | "cf.cond_br":
            return f"{name} {_listed([*op.operands, *jumps])}"
        case "cf.switch":
            arms = zip(("default", *op.kind), jumps, strict=True)
            return f"{name} {first} : {first.type}, [{_listed(f'{c}: {j}' for c, j in arms)}]"
        case "gpu.lane_id" | "gpu.subgroup_size":
            return f"index.castu {op.results[0]}_index : index to {made}"
        case "gpu.subgroup_broadcast":
            lane = f"specific_lane {rest[0]}" if rest else "first_active_lane"
            return f"{name} {first}, {lane} : {made}"
        case "gpu.shuffle":
            return f"{name} {op.kind} {operands} : {first.type}"
        case "gpu.rotate":
            return f"{name} {first}, {_listed(op.kind)} : {first.type}"
        case "gpu.ballot":
            return f"{name} {first} : {made}"
        case "gpu.subgroup_reduce":
            size, stride = op.flags.get("cluster", (None, None))
            cluster = f"cluster(size = {size}, stride = {stride})" if size else ""
            return f"{name} {op.kind} {first} {_flags(op)} {cluster} : ({made}) -> {made}"
    return f"{name} {operands} {_flags(op)} : {first.type}"


def spelled(name, function):
    """A function is a region, and returns the type of its first argument."""
    arguments = function[0].arguments
    return f"func.func @{name}({_declared(arguments)}) -> {arguments[0].type} {_region(function)}\n"
