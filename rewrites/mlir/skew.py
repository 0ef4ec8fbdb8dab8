"""Where versions of MLIR spell one thing differently."""

import re

from rewrites.mlir.dialects import UPSTREAM_DIALECTS
from semantics.ir import Attribute

_LLVM_OVERFLOW_BITS = {"nsw": 1, "nuw": 2}

_TYPE = r"[!\w.]+(?:<[^<>\n]*>)?"
_CUSTOM_OP = r'(?<![\w"#!.])(?:llvm|arith|math|vector)\.[^{}=:"]{,999}+'
_FLAGS = r"((?:fastmath|overflow)<[\w, ]*>)\s*\}"
_DICTIONARY = r"\s*\{[^{}]*\}\s*"
_RESPELLINGS = {
    rf"#({'|'.join(sorted(UPSTREAM_DIALECTS))})<(\w+) (\w+)>": r"#\1.\2<\3>",
    # These attributes were once written in braces, and now have syntax of their own.
    rf"((?=llvm){_CUSTOM_OP})\{{\s*(?:fastmath|overflow)Flags\s*=\s*#llvm\.{_FLAGS}": r"\1\2",
    rf"((?!llvm){_CUSTOM_OP})\{{\s*(?:fastmath|overflowFlags)\s*=\s*#arith\.{_FLAGS}": r"\1\2",
    rf"({_CUSTOM_OP})\{{\s*(offsets\s*=[^{{}}]*)\}}": r"\1\2",
    # An `llvm` constant could once keep the type `index` for its value.
    r"(llvm\.mlir\.constant[^:\n]{,9999}+: (?:vector<[\dx]*)?)index(>?[)}].*[ x](i\d+))": r"\1\3\2",
    # A broadcast has replaced the splat, and two lists of numbers have become dense arrays.
    r'"vector\.splat"': r'"vector.broadcast"',
    r"vector\.splat(\s+%[\w$.#-]+\s*:\s*)(vector<(?:\[?\d+\]?x)*(\w+)>)": (
        r"vector.broadcast\1\3 to \2"
    ),
    r'("vector\.\w+"[^\n]{,999}?\b(?:mask|reduction_dims) = )\[([-\d, ]+)\]': r"\1array<i64: \2>",
    # The bundled MLIR has no test dialect, and can read its ops in generic form only.
    rf'(?<![\w"])test\.with_bounds({_DICTIONARY}):(\s*{_TYPE})': r'"test.with_bounds"()\1: () ->\2',
    rf'(?<![\w"])test\.reflect_bounds({_DICTIONARY}|\s*)(%[\w$.#-]+)(\s*):\s*({_TYPE})': (
        r'"test.reflect_bounds"(\2)\1\3: (\4) -> \4'
    ),
}


def respell(code: str) -> str:
    """The text of an older MLIR, as the bundled one reads it."""
    for old, new in _RESPELLINGS.items():
        code = re.sub(old, new, code)
    return code


def without_defaults(generic: str) -> str:
    """Without the property that a trip through custom form adds to an `llvm.func`."""
    return generic.replace("unnamed_addr = 0 : i64, ", "")


def normalize(op_name: str, attributes: dict[str, Attribute]) -> None:
    """Give an op's attributes one form, whichever version printed them."""
    bits = attributes.get("overflowFlags")
    if op_name.startswith("llvm.") and isinstance(bits, int) and 0 <= bits <= 3:
        flags = (flag for flag, bit in _LLVM_OVERFLOW_BITS.items() if bits & bit)
        attributes["overflowFlags"] = frozenset(flags)
    if op_name == "gpu.func":
        if "gpu.kernel" in attributes:
            attributes["kernel"] = attributes.pop("gpu.kernel")
        if attributes.get("workgroup_attributions") == 0:
            del attributes["workgroup_attributions"]
