"""Which dialects are real. An op of a real dialect has a meaning, whether or not we know it."""

from semantics.ir.dialects import UPSTREAM_DIALECTS as UPSTREAM_DIALECTS


def is_test_dialect(dialect: str) -> bool:
    return dialect.partition("_")[0] == "test"


def has_elementwise_trait(op_name: str) -> bool:
    """MLIR's `Elementwise`. The bindings hide it, so a test checks this against the headers."""
    if op_name.partition(".")[0] in ("arith", "math"):
        return op_name != "arith.constant"
    return op_name in ("vector.fma", "gpu.subgroup_broadcast")
