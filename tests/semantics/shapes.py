"""Pairs of `shape` programs, in a shorthand."""

import re

from tests.pairs import pair

# Operands are named for their types, so that a line need not spell them out.
SHAPE, SIZE, WITNESS, EXTENTS = "!shape.shape", "!shape.size", "!shape.witness", "tensor<?xindex>"
TYPES = {
    **{"s": SHAPE, "z": SIZE, "w": WITNESS, "e": EXTENTS, "p": "tensor<2xindex>", "i": "index"},
    **{"b": "i1", "m": "tensor<?x4xf32>", "u": "tensor<*xf32>", "g": "tensor<999x999xf32>"},
}


def types_of(names):
    return ", ".join(TYPES[name[0]] for name in names)


def expand(line):
    """`s2 = broadcast s0 e1`, `s2 = [1, 2]` or `i0 = 3` as MLIR. Other lines stay as they are."""
    if not (match := re.fullmatch(r"\s*(\w+(?: \w+)?) = (.*)", line)):
        return line
    names, rest = match[1].split(), match[2]
    results, types = ", ".join(f"%{name}" for name in names), types_of(names)
    if rest.startswith("["):
        return f"{results} = shape.const_shape {rest} : {types}"
    if re.fullmatch(r"-?\d+|true|false", rest):
        op = {"z": "shape.const_size", "w": "shape.const_witness"}.get(names[0][0])
        suffix = " : index" * (types == "index")
        return f"{results} = {op or 'arith.constant'} {rest}{suffix}"
    op, *operands = rest.split()
    op = op if "." in op else f"shape.{op}"
    listed = ", ".join(f"%{name}" for name in operands)
    return f'{results} = "{op}"({listed}) : ({types_of(operands)}) -> ({types})'


def claim(arguments, source, target):
    """Each body returns the value that its last line defines, or is just that value's name."""

    def body(text):
        *_, last = lines = text.split(";")
        name = last.split()[0]
        lines = lines if "=" in last else lines[:-1]
        return ";".join([*map(expand, lines), f"return %{name}"]), TYPES[name[0]]

    (before, type), (after, _) = body(source), body(target)
    stated = ", ".join(
        f"%{name.rstrip('!')}: {TYPES[name[0]]}{' {llvm.noundef}' * name.endswith('!')}"
        for name in arguments.split()
    )
    return pair(f"({stated}) -> {type}", before, after)


ERROR = "s7 = [2]; s8 = [3]; s9 = broadcast s7 s8"
BAD_SIZE = f"{ERROR}; z9 = rank s9"
UNKNOWN = -(1 << 63)
