"""Which dialects are real. An op of a real dialect has a meaning, whether or not we know it."""

# MLIR's own, in any version we read. A build that lacks one of them does not make it unknown.
UPSTREAM_DIALECTS = frozenset(
    """acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex
    dlti emitc func gpu index irdl linalg llvm math memref mesh ml_program mpi nvgpu nvvm omp pdl
    pdl_interp polynomial ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa
    transform ub vector wasmssa x86 x86vector xegpu xevm""".split()  # noqa: SIM905
)


def is_test_dialect(dialect: str) -> bool:
    return dialect.partition("_")[0] == "test"


def has_elementwise_trait(op_name: str) -> bool:
    """MLIR's `Elementwise`. The bindings hide it, so a test checks this against the headers."""
    if op_name.partition(".")[0] in ("arith", "math"):
        return op_name != "arith.constant"
    return op_name in ("vector.fma", "gpu.subgroup_broadcast")
