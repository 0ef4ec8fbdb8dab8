"""Every table of cases, and why the rest has none."""

from tests.oracles.ops.tables import (
    affine,
    floats,
    gcn,
    integers,
    math,
    memory,
    products,
    programs,
    shapes,
    spirv_floats,
    spirv_integers,
    tensors,
    vectors,
)
from tests.oracles.programs.target_trials import TRIALS

TABLES = {
    "arith-integers": integers.ARITH,
    "arith-arithmetic": floats.ARITHMETIC,
    "arith-order": floats.ORDER,
    "arith-casts": floats.CASTS,
    **{f"all-pairs-{type}": cases for type, cases in floats.ALL_PAIRS.items()},
    "index": integers.INDEX,
    "math-exact": math.EXACT,
    "math-transcendental": math.TRANSCENDENTAL,
    "llvm-integers": integers.LLVM,
    "llvm-floats": math.LLVM,
    "llvm-vectors": vectors.LLVM,
    "spirv-integers": spirv_integers.INTEGER,
    "spirv-floats": spirv_floats.FLOAT + spirv_floats.FORMULAS,
    "vector": vectors.VECTOR + vectors.REDUCTIONS,
    "composites": vectors.SPIRV + vectors.TENSOR,
    "tensor": tensors.TENSORS,
    "vector-accesses": tensors.TRANSFERS,
    "vector-products": products.PRODUCTS,
    "control": programs.VALUES + programs.CONTROL,
    "memref": memory.MEMREF,
    "variables": memory.VARIABLES,
    "affine": affine.INDICES + affine.CONTROL + affine.ACCESSES,
    "parallel": affine.PARALLEL,
    "shape": shapes.SHAPE_OPS,
    "gcn": gcn.GCN,
}

OPS_WITHOUT_ORACLE = {
    "they need a GPU": "gpu.ballot gpu.lane_id gpu.return gpu.rotate gpu.shuffle "
    "gpu.subgroup_broadcast gpu.subgroup_reduce gpu.subgroup_size gpu.launch "
    "gpu.terminator gpu.yield",
    "the lane simulator checks them": " ".join(trial.op for trial in TRIALS),
    "MLIR 24 has dropped them": " ".join(
        f"rocdl.{size}.dim.{axis}" for size in ("grid", "workgroup") for axis in "xyz"
    ),
    "any result is allowed": "memref.extract_aligned_pointer_as_index "
    "llvm.mlir.undef spirv.Undef test.with_bounds refine.function",
    "they give no value of their own": "affine.prefetch "
    "cf.assert spirv.KHR.AssumeTrue test.reflect_bounds "
    "vector.print",
    "they need a processor with scalable vectors": "llvm.intr.vscale vector.vscale "
    "vector.scalable.extract vector.scalable.insert",
    "it is arith.constant under another name": "test.constant",
    "neither MLIR 22 nor 24 has them": "vector.extractelement vector.insertelement vector.splat",
}

# Patterns for `op:flag`.
FLAGS_WITHOUT_ORACLE = {
    "they change no value": "*:mapping *:branch_weights *:cconv *:error *:loop_control *:no_inline "
    "*:selection_control *:tail_call_kind",
    "they are passed on to the op that a library function means": "*.*[cC]all:fastmath",
    "MLIR does not give the op this flag": "llvm.intr.vector.reduce.[!f]*:fastmath "
    "llvm.intr.experimental.constrained.fpext:rounding llvm.intr.fmuladd:rounding",
}
