"""What a module says about how its functions compute: byte order, and SPIR-V's float modes.

Each becomes an attribute of the function. No op reads these, so the function is `unsupported`.
"""

import re

from rewrites.mlir.syntax import RawOp

_BIG_ENDIAN_TARGET = (
    r"\w+(?:_be|eb)|(?:arm|thumb)eb[\w.]+|s390x?|systemz|p(?:ower)?pc(?:32|64|spe)?|ppu"
    r"|sparc(?:v9|64)?|mips(?:\w*[^l\W])?|m68k|lanai|tce"
)
_BIG_ENDIAN = re.compile(
    r'"dlti\.endianness"(?: =|,) "big"|llvm\.data_layout = "(?:[^"]*-)?E[-"]'
    rf'|llvm\.target_triple = "(?:{_BIG_ENDIAN_TARGET})[-"]'
)
_EXECUTION_MODE = re.compile(r"execution_mode\W+(Denorm\w+|Rounding\w+|Floating\w+|Arithmetic\w+)")
_AS_WE_COMPUTE = {"DenormPreserve", "RoundingModeRTE"}


def modes_of(enclosing: RawOp) -> list[str]:
    """Those that this module sets, and that differ from our readings."""
    modes = []
    if _BIG_ENDIAN.search(enclosing.attributes):
        modes.append("big-endian layout")
    if enclosing.name == "spirv.module":
        # A mode names an entry point, but also holds in all that it calls.
        stated = (op for op in enclosing.children() if op.name.startswith("spirv.ExecutionMode"))
        found = (_EXECUTION_MODE.search(op.properties + op.attributes) for op in stated)
        names = (match[1] for match in found if match and match[1] not in _AS_WE_COMPUTE)
        modes += (f"spirv.ExecutionMode {name}" for name in names)
    return modes
