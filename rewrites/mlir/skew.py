"""Where versions of MLIR spell one thing differently."""

import re

from rewrites.mlir.dialects import UPSTREAM_DIALECTS
from rewrites.mlir.lexing import split_commas
from semantics.ir import DISCARDABLE, Attribute

_LLVM_OVERFLOW_BITS = {"nsw": 1, "nuw": 2}

_TYPE = r"[!\w.]+(?:<[^<>\n]*>)?"
_CUSTOM_OP = r'(?<![\w"#!.])(?:llvm|arith|math|vector)\.(?:[^{}=:"]|(?<=cmp )"\w+"){,999}+'
_FLAGS = r"((?:fastmath|overflow)<[\w, ]*>)\s*\}"
_DICTIONARY = r"\s*\{[^{}]*\}\s*"
_RESPELLINGS = {
    rf"#({'|'.join(sorted(UPSTREAM_DIALECTS))})<(\w+) (\w+)>": r"#\1.\2<\3>",
    # These attributes were once written in braces, and now have syntax of their own.
    rf"((?=llvm){_CUSTOM_OP})\{{\s*(?:fastmath|overflow)Flags\s*=\s*#llvm\.{_FLAGS}": r"\1\2",
    rf"((?!llvm){_CUSTOM_OP})\{{\s*(?:fastmath|overflowFlags)\s*=\s*#arith\.{_FLAGS}": r"\1\2",
    r"(memref\.global\b[^\n{}]*+)\{\s*(alignment = \d+)(?: : i64)?\s*\}": r"\1\2",
    r"(nvvm\.shfl\.sync\b[^\n{}]*+)\{\s*(return_value_and_is_valid)\s*\}": r"\1\2",
    r"(rocdl\.mbcnt\.[^\n{}]*+)\{\s*(res_attrs = \[\{[^{}]*+\}\])\s*\}": r"\1<\2>",
    r"#nvvm\.redux_kind<": "#nvvm.reduction_kind<",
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
_TOSA_OP = re.compile(
    r'(?<![\w"#!.])(?P<name>tosa\.\w+)(?P<operands>[\s\w%$.#,-]{,999}+)'
    r"(?P<attributes>\{[^{}]*+\}\s*:\s*\()"
)
_TOSA_ENUM = re.compile(r"\b(nan_mode|rounding_mode|mode)\s*=\s*([A-Z_]+)\b")
# For each op, the text before its properties, of each one, between two, and after the last.
_PROPERTY_SYNTAX = {
    **dict.fromkeys(("llvm.load", "llvm.store"), ("<", "{} = {}", ", ", ">")),
    **dict.fromkeys(("memref.load", "memref.store"), ("", "{}({})", " ", "")),
    **dict.fromkeys(("amdgpu.dpp", "amdgpu.permlane_swap"), ("", "{}({})", " ", "")),
    "nvvm.redux.sync": ("", "{} = {}", " ", ""),
    **dict.fromkeys(
        ("memref.alloc", "memref.alloca", "memref.realloc", "vector.load", "vector.store"),
        ("", "{} = {}", " ", ""),
    ),
    **dict.fromkeys(
        ("vector.extract_strided_slice", "vector.insert_strided_slice"), ("", "{} = {}", ", ", "")
    ),
}
_MOVED_PROPERTIES = (
    *("alignment", "nontemporal", "offsets", "sizes", "strides"),
    *("row_mask", "bank_mask", "fetch_inactive", "bound_ctrl", "abs", "nan"),
)
_WITH_DICTIONARY = re.compile(
    rf'(?<![\w"#!.])(?P<head>(?P<name>{"|".join(map(re.escape, _PROPERTY_SYNTAX))})\b'
    r'(?:\([^(){}]*+\)|[^{}=:"]){,999}+)\{(?P<entries>[^{}]*+)\}'
)


def respell(code: str) -> str:
    """The text of an older MLIR, as the bundled one reads it."""
    for old, new in _RESPELLINGS.items():
        code = re.sub(old, new, code)
    return _WITH_DICTIONARY.sub(_out_of_braces, _TOSA_OP.sub(_generic_tosa, code))


def _generic_tosa(op: re.Match[str]) -> str:
    """TOSA's old custom form is generic form without the quotes and brackets."""
    attributes = _TOSA_ENUM.sub(
        lambda enum: (
            f"{enum[1]} = #tosa.{'resize_mode' if enum[1] == 'mode' else enum[1]}<{enum[2]}>"
        ),
        op["attributes"],
    )
    return f'"{op["name"]}"({op["operands"]}){attributes}'


def _out_of_braces(op: re.Match[str]) -> str:
    """Discardable attributes stay in the braces, and the line keeps its line ends."""
    before, spelling, between, after = _PROPERTY_SYNTAX[op["name"]]
    items = (item.partition("=") for item in split_commas(" ".join(op["entries"].split())))
    written = {name.strip(): value.strip() or "unit" for name, _, value in items}
    moved = [
        spelling.format(name, re.sub(r" ?: ?i(32|64)$", "", written.pop(name)))
        for name in _MOVED_PROPERTIES
        if name in written and written[name] != "unit"
    ]
    if not moved:
        return op[0]
    rest = ", ".join(f"{name} = {value}" for name, value in written.items())
    line_ends = "\n" * op["entries"].count("\n")
    return f"{op['head']}{before}{between.join(moved)}{after} {rest and f'{{{rest}}}'}{line_ends}"


def without_defaults(generic: str) -> str:
    """Without the property that a trip through custom form adds to an `llvm.func`."""
    return generic.replace("unnamed_addr = 0 : i64, ", "")


def normalize(op_name: str, attributes: dict[str, Attribute]) -> None:
    """Give an op's attributes one form, whichever version printed them."""
    bits = attributes.get("overflowFlags")
    if op_name.startswith("llvm.") and isinstance(bits, int) and 0 <= bits <= 3:
        flags = (flag for flag, bit in _LLVM_OVERFLOW_BITS.items() if bits & bit)
        attributes["overflowFlags"] = frozenset(flags)
    if op_name == "gpu.launch":
        attributes.pop(f"{DISCARDABLE}workgroup_attributions", None)  # the region's arguments tell
    if op_name == "gpu.func":
        if "gpu.kernel" in attributes:
            attributes["kernel"] = attributes.pop("gpu.kernel")
        if attributes.get("workgroup_attributions") == 0:
            del attributes["workgroup_attributions"]
