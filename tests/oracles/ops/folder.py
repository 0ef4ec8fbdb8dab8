"""MLIR's constant folder as an oracle."""

import re

from rewrites.mlir import bundled
from rewrites.mlir.attributes import read_attribute
from semantics.ir import Dense, FloatBits
from tests.oracles.ops.allowed import POISON
from tests.oracles.ops.mlir_types import grouped, is_float, layout_of, signed, width_of
from tests.oracles.ops.size import FOLDED_PER_CASE
from tests.oracles.ops.tools import CRASH, OPT_22, transformed

_FUNCTION = re.compile(r'sym_name = "input(\d+)"[^\n]*\n(.*?)\n  \}\)', re.DOTALL)
_CONSTANT = re.compile(
    r' *(%\w+) = "(?:\w+\.(?:(?:mlir\.|bool\.)?constant|Constant|const_shape)"\(\) <\{\w+ = (.*)\}>'
    r'|(?:ub|llvm\.mlir)\.poison".*) : \(\) -> .*'
)
_RETURN = re.compile(r' *"func\.return"\((.*?)\) .*')


def bundled_folder(inputs):
    # This program knows `index` only as a dialect that `transform` depends on.
    return _folded(bundled.opt_program(), inputs, "!setup = !transform.any_op\n")


def folder_22(inputs):
    return _folded(OPT_22, {case: rows for case, rows in inputs.items() if not case.needs_24})


def _folded(opt, inputs, preamble=""):
    modules = [
        (preamble if "index." in case.code else "")
        + case.helpers
        + "".join(
            case.function(f"input{n}", _definitions(case, row))
            for n, row in enumerate(rows[:FOLDED_PER_CASE])
        )
        for case, rows in inputs.items()
    ]
    outputs = transformed(opt, ["--canonicalize", "--mlir-print-op-generic"], modules)
    return {
        case: CRASH if output is CRASH else dict(_answers(case, rows, output))
        for (case, rows), output in zip(inputs.items(), outputs, strict=True)
    }


def _definitions(case, row):
    operands = zip(case.operands, grouped(case.operands, row), strict=True)
    return "\n".join(
        f"%a{n} = arith.constant {_literal(layout_of(type), scalars)} : {type}"
        for n, (type, scalars) in enumerate(operands)
    )


def _literal(layout, scalars):
    type = layout.element
    if is_float(type):
        parts = [f"0x{bits:X}" for bits in scalars]
    else:
        parts = [str(signed(bits, 64) if type == "index" else bits) for bits in scalars]
    for size in reversed(layout.shape):
        parts = [f"[{', '.join(parts[at : at + size])}]" for at in range(0, len(parts), size or 1)]
    return f"dense<{''.join(parts)}>" if layout.kind else parts[0]


def _answers(case, rows, output):
    """The results of the functions in which nothing but constants is left."""
    layouts = [layout_of(type) for type in case.results]
    for number, body in _FUNCTION.findall(output):
        *lines, last = body.split("\n")
        constants, returned = [_CONSTANT.fullmatch(line) for line in lines], _RETURN.fullmatch(last)
        if not returned or not all(constants):
            continue
        values = [dict(c.groups() for c in constants)[name] for name in returned[1].split(", ")]
        if not any(values):
            yield rows[int(number)], POISON
        elif all(values):
            parts = map(_scalars, layouts, values)
            yield rows[int(number)], tuple(bits for part in parts for bits in part)


def _scalars(layout, text):
    value = read_attribute(text)
    if isinstance(value, Dense):
        return value.bits * layout.count if len(value.bits) == 1 else value.bits
    return [value.bits if isinstance(value, FloatBits) else value % (1 << width_of(layout.element))]
