"""Where versions of MLIR spell one thing differently."""

import re

from semantics.ir import Attribute

_LLVM_OVERFLOW_BITS = {"nsw": 1, "nuw": 2}
_OLD_ENUM = re.compile(r"#(gpu|index)<(\w+) (\w+)>")
_TEST_TYPE = r"[!\w.]+(?:<[^<>\n]*>)?"
_WITH_BOUNDS = re.compile(rf"(?<=[=\s])test\.with_bounds(\s*\{{[^{{}}]*\}}\s*):(\s*{_TEST_TYPE})")
_REFLECT_BOUNDS = re.compile(
    rf"(?<=[=\s])test\.reflect_bounds(\s*(?:\{{[^{{}}]*\}}\s*)?)(%[\w$.#-]+)(\s*):\s*({_TEST_TYPE})"
)


def respell(code: str) -> str:
    """Text of an older MLIR, or one with the test dialect, as the bundled one reads it."""
    code = _OLD_ENUM.sub(r"#\1.\2<\3>", code)
    code = _WITH_BOUNDS.sub(r'"test.with_bounds"()\1: () ->\2', code)
    return _REFLECT_BOUNDS.sub(r'"test.reflect_bounds"(\2)\1\3: (\4) -> \4', code)


def normalize(op_name: str, attributes: dict[str, Attribute]) -> None:
    """Give an op's attributes one form, whichever version printed them."""
    bits = attributes.get("overflowFlags")
    if op_name.startswith("llvm.") and isinstance(bits, int) and 0 <= bits <= 3:
        flags = (flag for flag, bit in _LLVM_OVERFLOW_BITS.items() if bits & bit)
        attributes["overflowFlags"] = frozenset(flags)
    if op_name == "gpu.func" and "gpu.kernel" in attributes:
        attributes["kernel"] = attributes.pop("gpu.kernel")
