"""What a type says without spelling it out."""

from tests.semantics.tables import SAME, table

M = "memref<4xi8>"

test_a_memref_without_a_layout_has_no_offset = table(
    f"(%m: {M} {{llvm.noundef}}) -> index",
    (
        f"%p:4 = memref.extract_strided_metadata %m : {M} -> memref<i8>, index, index, index;"
        "return %p#1",
        SAME,
        "return %c0",
    ),
)
