"""The dialects that come with MLIR. Any other belongs to a downstream compiler or to a test."""

# In any version we read. A build that lacks one of them does not make it unknown.
UPSTREAM_DIALECTS = frozenset(
    """acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex
    dlti emitc func gpu index irdl linalg llvm math memref mesh ml_program mpi nvgpu nvvm omp pdl
    pdl_interp polynomial ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa
    transform ub vector wasmssa x86 x86vector xegpu xevm""".split()  # noqa: SIM905
)


def is_upstream(name: str) -> bool:
    """For the name of an op, or of a type without its `!`."""
    return name.partition("<")[0].partition(".")[0] in UPSTREAM_DIALECTS
