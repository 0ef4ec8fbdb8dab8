"""Where versions of MLIR spell one thing differently."""

from semantics.ir import Attribute

_LLVM_OVERFLOW_BITS = {"nsw": 1, "nuw": 2}


def normalize(op_name: str, attributes: dict[str, Attribute]) -> None:
    """Give an op's attributes one form, whichever version printed them."""
    bits = attributes.get("overflowFlags")
    if op_name.startswith("llvm.") and isinstance(bits, int) and 0 <= bits <= 3:
        flags = (flag for flag, bit in _LLVM_OVERFLOW_BITS.items() if bits & bit)
        attributes["overflowFlags"] = frozenset(flags)
    if op_name == "gpu.func" and "gpu.kernel" in attributes:
        attributes["kernel"] = attributes.pop("gpu.kernel")
