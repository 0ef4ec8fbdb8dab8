"""Execution by mlir-runner as an oracle.

Inputs arrive on standard input, so that LLVM folds nothing. Each scalar travels as 16 bytes.
"""

import re
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

from tests.oracles.ops.mlir_types import (
    SMALL_FLOATS,
    grouped,
    is_float,
    layout_of,
    scalar_types,
    width_of,
)
from tests.oracles.ops.tools import (
    CRASH,
    OPT_22,
    RUNNER_22,
    Crashed,
    apart_from_crashes,
    transformed,
)

_WORD = 16
_TO_LLVM = ["--convert-to-llvm", "--reconcile-unrealized-casts"]
_VECTORS = [
    "--pass-pipeline=builtin.module(func.func(lower-vector-mask,lower-vector-multi-reduction),"
    "convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)"
]
_BUFFERS = [
    "--pass-pipeline=builtin.module(one-shot-bufferize,func.func(lower-vector-mask,"
    "convert-linalg-to-loops,convert-vector-to-scf{full-unroll=true}),expand-strided-metadata,"
    "lower-affine,convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm,"
    "reconcile-unrealized-casts)"
]
_LEFT_OVER = re.compile(r"(?:^|= )\s*\"?(?!llvm\.)[a-z]+\.[A-Za-z]", re.MULTILINE)
# One processor for all hosts: some flush bf16's subnormals, and the known bugs must not vary.
_PROCESSOR = (
    'attributes {target_cpu = "x86-64-v3", target_features = #llvm.target_features<["+fma"]>}'
)
_DECLARATIONS = "llvm.func @receive() -> i128\nllvm.func @send(i128)\n"
_MAIN = """
llvm.mlir.global external @stdin() : !llvm.ptr
llvm.mlir.global external @stdout() : !llvm.ptr
llvm.func @fread(!llvm.ptr, i64, i64, !llvm.ptr) -> i64
llvm.func @fwrite(!llvm.ptr, i64, i64, !llvm.ptr) -> i64
llvm.func @receive() -> i128 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %size = llvm.mlir.constant(16 : i64) : i64
  %buffer = llvm.alloca %one x i128 : (i64) -> !llvm.ptr
  %global = llvm.mlir.addressof @stdin : !llvm.ptr
  %file = llvm.load %global : !llvm.ptr -> !llvm.ptr
  %count = llvm.call @fread(%buffer, %size, %one, %file) : (!llvm.ptr, i64, i64, !llvm.ptr) -> i64
  %word = llvm.load %buffer : !llvm.ptr -> i128
  llvm.return %word : i128
}
llvm.func @send(%word: i128) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %size = llvm.mlir.constant(16 : i64) : i64
  %buffer = llvm.alloca %one x i128 : (i64) -> !llvm.ptr
  llvm.store %word, %buffer : i128, !llvm.ptr
  %global = llvm.mlir.addressof @stdout : !llvm.ptr
  %file = llvm.load %global : !llvm.ptr -> !llvm.ptr
  %count = llvm.call @fwrite(%buffer, %size, %one, %file) : (!llvm.ptr, i64, i64, !llvm.ptr) -> i64
  llvm.return
}
"""


def runner_22(inputs):
    by_passes = {}
    for case in inputs:
        if case.runs and not case.needs_24:
            by_passes.setdefault(tuple(_passes(case)), []).append(case)
    lowered = {}
    for passes, cases in by_passes.items():
        modules = [_driver(case, f"case{len(lowered) + n}") for n, case in enumerate(cases)]
        lowered |= zip(cases, transformed(OPT_22, passes, modules), strict=True)
    answers = {case: CRASH for case, code in lowered.items() if code is CRASH}
    ready = [
        (case, code)
        for case, code in lowered.items()
        if code and code is not CRASH and not _LEFT_OVER.search(code)
    ]
    outputs = apart_from_crashes(_run, [(code, case, inputs[case]) for case, code in ready])
    for (case, code), output in zip(ready, outputs, strict=True):
        if output is CRASH:
            output = _row_by_row(code, case, inputs[case])
        answers[case] = output if output is CRASH else dict(zip(inputs[case], output, strict=True))
    return answers


def _row_by_row(code, case, rows):
    """CRASH if the code does not even compile, and otherwise in place of each row that traps."""
    if apart_from_crashes(_run, [(code, case, [])]) == [CRASH]:
        return CRASH
    return apart_from_crashes(lambda some: _run([(code, case, some)])[0], rows)


def _passes(case):
    """Upstream's usual route to LLVM. Formats that LLVM lacks go through APFloat's library."""
    types, code = scalar_types(case.operands + case.results), case.code + case.helpers
    if "affine." in code and "memref<" in code:
        return ["--lower-affine", "--convert-scf-to-cf", "--convert-vector-to-llvm", *_TO_LLVM]
    if "vector.to_elements %a0" in code and re.search("tensor<|memref<", code):
        return _BUFFERS
    if "vector." in code.replace("intr.vector.", ""):
        return _VECTORS
    first = []
    if "scaling" in code:
        first += ["--arith-expand=include-f8e8m0=true"]
    if any(type in SMALL_FLOATS or type == "tf32" for type in types):
        first += ["--convert-arith-to-apfloat", "--convert-math-to-apfloat"]
    elif "math." in code:
        first += ["--convert-math-to-funcs", "--convert-math-to-llvm", "--convert-math-to-libm"]
    if "memref." in code:
        first += ["--expand-realloc", "--memref-expand", "--expand-strided-metadata"]
        first += ["--lower-affine", "--convert-scf-to-cf"]
    if "affine." in code:
        first += ["--affine-expand-index-ops", "--lower-affine", "--arith-expand"]
    if "scf." in code or "affine." in code:
        first += ["--convert-scf-to-cf"]
    if "spirv." in code:
        first += ["--convert-spirv-to-llvm"]
    return first + _TO_LLVM


def _driver(case, name):
    """A function that runs the case on rows of input, for as long as a 1 comes before them."""
    lines, words = [], range(len(scalar_types(case.operands)))
    for n, (type, numbers) in enumerate(
        zip(case.operands, grouped(case.operands, words), strict=True)
    ):
        layout = layout_of(type)
        for word in numbers:
            lines.append(f"%in{word}.0 = llvm.call @receive() : () -> i128")
            lines += _casts(f"%in{word}", _route(layout.element), "trunc")
        scalars = ", ".join(f"%in{word}.2" for word in numbers)
        if layout.kind:
            lines.append(f"%a{n} = {layout.kind}.from_elements {scalars} : {type}")
        else:
            lines.append(f"%a{n} = builtin.unrealized_conversion_cast {scalars} : {type} to {type}")
    lines.append(case.code)
    words = range(len(scalar_types(case.results)))
    for n, (type, numbers) in enumerate(
        zip(case.results, grouped(case.results, words), strict=True)
    ):
        layout, scalars = layout_of(type), ", ".join(f"%out{word}.0" for word in numbers)
        if layout.kind:
            lines.append(f"{scalars} = vector.to_elements %r{n} : {type}")
        else:
            lines.append(f"{scalars} = builtin.unrealized_conversion_cast %r{n} : {type} to {type}")
        for word in numbers:
            lines += _casts(f"%out{word}", _route(layout.element)[::-1], "ext")
            lines.append(f"llvm.call @send(%out{word}.2) : (i128) -> ()")
    body = "\n".join(lines)
    return f"""{_DECLARATIONS}{case.helpers}
func.func @{name}() {{
  cf.br ^next_row
^next_row:
  %word = llvm.call @receive() : () -> i128
  %has_more = llvm.trunc %word : i128 to i1
  cf.cond_br %has_more, ^row, ^last_row
^row:
  {body}
  cf.br ^next_row
^last_row:
  return
}}"""


def _route(type):
    return "i128", f"i{width_of(type)}", type


def _casts(name, route, resize):
    for step in (0, 1):
        old, new = route[step : step + 2]
        if old == new:
            op = "builtin.unrealized_conversion_cast"
        elif is_float(old) or is_float(new):
            op = "arith.bitcast"
        elif "index" in (old, new):
            op = "arith.index_cast"
        else:
            op = "arith.trunci" if resize == "trunc" else "arith.extui"
        yield f"{name}.{step + 1} = {op} {name}.{step} : {old} to {new}"


def _run(batch):
    functions, calls, words = {}, [], []
    for code, _, rows in batch:
        members = re.split(r"\n(?=  llvm\.)", code.removeprefix("module {").removesuffix("}"))
        members = [re.sub(r"@case\d+\(\)", rf"\g<0> {_PROCESSOR}", text) for text in members]
        functions |= {re.search(r"@([\w.]+)", text)[1]: text for text in members if text}
        calls.append("llvm.call {}() : () -> ()".format(re.search(r"@case\d+", code)[0]))
        words += [word for row in rows for word in (1, *row)] + [0]
    del functions["receive"], functions["send"]
    main = ["llvm.func @main() {", *calls, "llvm.return", "}"]
    library = Path(RUNNER_22).resolve().parents[1] / "lib"
    shared = [
        library / f"libmlir_{name}.so.22.1" for name in ("apfloat_wrappers", "c_runner_utils")
    ]
    with NamedTemporaryFile("w", suffix=".mlir") as file:
        file.write("\n".join([_MAIN, *functions.values(), *main]))
        file.flush()
        done = subprocess.run(
            [
                RUNNER_22,
                file.name,
                "--entry-point-result=void",
                *(f"--shared-libs={s}" for s in shared),
            ],
            input=b"".join(word.to_bytes(_WORD, "little") for word in words),
            capture_output=True,
        )
    if done.returncode:
        raise Crashed
    data = done.stdout
    pending = (int.from_bytes(data[at : at + _WORD], "little") for at in range(0, len(data), _WORD))
    answers = []
    for _, case, rows in batch:
        masks = [(1 << width_of(type)) - 1 for type in scalar_types(case.results)]
        answers.append([tuple(next(pending) & mask for mask in masks) for _ in rows])
    return answers
