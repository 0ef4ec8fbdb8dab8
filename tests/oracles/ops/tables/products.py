"""Contractions, outer products, scans and the matrix intrinsics."""

import numpy

from tests.oracles.ops.cases import Case, each, ops
from tests.oracles.ops.tables.vectors import FLOAT_KINDS, INTEGER_KINDS, kinds

_MATMUL = (
    "indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, "
    "affine_map<(i, j, k) -> (j, i)>], iterator_types = [#vector.iterator_type<parallel>, "
    "#vector.iterator_type<parallel>, #vector.iterator_type<reduction>]"
)
_OPERANDS = "vector<2x3xT>, vector<4x3xT>, vector<4x2xU> -> vector<4x2xU>"
# Every order of adding these gives the same sum.
_WHOLE = numpy.arange(1, 9, dtype=numpy.float32).view(numpy.uint32).tolist()
_OUTER = "vector<2xT>, vector<3xT>, vector<2x3xT> -> vector<2x3xT>"
_SCAN = "vector<2x3xT>, vector<2xT> -> vector<2x3xT>, vector<2xT>"
_NEW = "vector<2xi8>, vector<3xi8>"


def _scan(is_inclusive):
    def reference(numbers, start):
        rows = numpy.array(numbers).reshape(2, 3)
        rows = rows if is_inclusive else numpy.column_stack([start, rows[:, :-1]])
        return [*rows.cumsum(1).flat, *rows.sum(1)]

    return reference


PRODUCTS = [
    *ops("vector.contract", each(_OPERANDS, ["i8", ("i8", "i32")]), variants=[_MATMUL]),
    *ops(
        "vector.contract",
        each(_OPERANDS, ["f32"]),
        variants=[_MATMUL],
        domains=dict.fromkeys(range(3), _WHOLE),
    ),
    *ops("vector.outerproduct", each(_OUTER, ["i8"]), variants=kinds(INTEGER_KINDS)),
    *ops("vector.outerproduct", each(_OUTER, ["f32"]), variants=kinds(FLOAT_KINDS)),
    *ops(
        "vector.outerproduct", ["vector<3xf32>, f32 -> vector<3xf32>", f"{_NEW} -> vector<2x3xi8>"]
    ),
    Case(
        "vector.mask",
        f"{_NEW}, vector<2x3xi8>, vector<2x3xi1> -> vector<2x3xi8>",
        body=f"%r0 = vector.mask %a3 {{ vector.outerproduct %a0, %a1, %a2 : {_NEW} }}"
        " : vector<2x3xi1> -> vector<2x3xi8>",
    ),
    *(
        Case(
            "vector.scan",
            *each(_SCAN, ["i8"]),
            f"kind = #vector.kind<add>, reduction_dim = 1, inclusive = {str(is_inclusive).lower()}",
            reference=_scan(is_inclusive),
        )
        for is_inclusive in (True, False)
    ),
    *ops(
        "llvm.intr.matrix.transpose",
        "vector<6xi8> -> vector<6xi8>",
        variants=["rows = 2 : i32, columns = 3 : i32"],
        reference=lambda a: list(numpy.array(a).reshape(2, 3, order="F").T.flatten("F")),
        runs=False,
    ),
    *ops(
        "llvm.intr.matrix.multiply",
        "vector<6xi8>, vector<12xi8> -> vector<8xi8>",
        variants=["lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 4 : i32"],
        reference=lambda a, b: list(
            (numpy.reshape(a, (2, 3), "F") @ numpy.reshape(b, (3, 4), "F")).flatten("F")
        ),
        runs=False,
    ),
]
