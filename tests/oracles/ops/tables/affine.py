"""Affine ops and parallel loops, against MLIR's folds and its lowering of them."""

from tests.oracles.ops.cases import program, programs

SMALL, POSITIVE = range(-9, 10), range(1, 5)


def _mapped(op, expression):
    return program(
        op,
        "index, index -> index",
        f"%r0 = {op} affine_map<(d0)[s0] -> ({expression})>(%a0)[%a1]",
        domains={0: SMALL, 1: POSITIVE},
    )


INDICES = [
    *(
        case
        for operator in ("floordiv", "ceildiv", "mod")
        for divisor in ("4", "3", "s0")
        for case in _mapped("affine.apply", f"(d0 * 2 - s0) {operator} {divisor}")
    ),
    *_mapped("affine.min", "d0, s0 - 2, 1"),
    *_mapped("affine.max", "-d0, s0 * d0, 1"),
    *(
        case
        for basis in ("3, %a1", "9, 3, %a1")
        for case in program(
            "affine.delinearize_index",
            "index, index -> index, index, index",
            f"%r0, %r1, %r2 = affine.delinearize_index %a0 into ({basis}) : index, index, index",
            domains={0: range(-9, 27), 1: POSITIVE},
        )
    ),
    *(
        case
        for flag, basis in (("", "3, %a2"), ("disjoint", "9, 3, %a2"))
        for case in program(
            "affine.linearize_index",
            "index, index, index -> index",
            f"%r0 = affine.linearize_index {flag} [%a0, %a1, %a1] by ({basis}) : index",
            domains={0: SMALL, 1: range(-1, 4), 2: POSITIVE},
        )
    ),
]

CONTROL = [
    *programs(
        "affine.if affine.yield",
        "index, index -> index",
        "%r0 = affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>(%a0)[%a1] -> index "
        "{ affine.yield %a0 : index } else { affine.yield %a1 : index }",
        domains={0: SMALL, 1: SMALL},
    ),
    *program(
        "affine.for",
        "index, index -> index",
        "%r0 = affine.for %i = max affine_map<()[s0] -> (s0, -4)>()[%a0] "
        "to min affine_map<()[s0] -> (s0 + 1, 7)>()[%a1] step 3 iter_args(%x = %a0) -> index { "
        "%y = arith.muli %x, %a1 : index; %z = arith.addi %y, %i : index; "
        "affine.yield %z : index }",
        domains={0: SMALL, 1: SMALL},
    ),
]

_M = "memref<2x4xi32>"
_FILLED = (
    f"%m = memref.alloca() : {_M}; affine.for %i = 0 to 8 {{ "
    f"%n = arith.index_cast %i : index to i32; "
    f"affine.store %n, %m[%i floordiv 4, %i mod 4] : {_M} }}; "
)
_LOADED = f"%r0 = affine.load %m[1, symbol(%a0) + 1] : {_M}"

ACCESSES = [
    *programs(
        "affine.load affine.store", "index -> i32", _FILLED + _LOADED, domains={0: range(-1, 3)}
    ),
    *programs(
        "affine.vector_load affine.vector_store",
        "index -> i32",
        f"{_FILLED}%v = affine.vector_load %m[0, symbol(%a0)] : {_M}, vector<2xi32>; "
        f"affine.vector_store %v, %m[1, 1] : {_M}, vector<2xi32>; {_LOADED}",
        domains={0: range(3)},
    ),
]

PARALLEL = [
    *programs(
        "scf.parallel scf.reduce scf.reduce.return",
        "index, index, index -> index",
        "%one = arith.constant 1 : index; %four = arith.constant 4 : index; "
        "%r0 = scf.parallel (%i, %j) = (%a0, %one) to (%a1, %four) step (%a2, %one) "
        "init (%a0) -> index { %p = arith.muli %i, %j : index; scf.reduce(%p : index) { "
        "^sum(%x: index, %y: index):; %z = arith.addi %x, %y : index; "
        "scf.reduce.return %z : index } }",
        domains={0: range(-2, 3), 1: range(-1, 5), 2: range(1, 3)},
    ),
    *(
        case
        for kind in ("addi", "muli", "andi", "ori")
        for case in program(
            "affine.parallel",
            "index, i32 -> i32",
            "%r0 = affine.parallel (%i, %j) = (0, max(symbol(%a0), 1)) to (2, 5) step (1, 2) "
            f'reduce ("{kind}") -> i32 {{ %n = arith.index_cast %j : index to i32; '
            "%v = arith.addi %n, %a1 : i32; affine.yield %v : i32 }",
            domains={0: range(6), 1: SMALL},
        )
    ),
    *programs(
        "scf.forall scf.forall.in_parallel",
        "index -> i32",
        f"{_FILLED}scf.forall (%i, %j) = (0, %a0) to (2, 4) step (1, 2) {{ "
        f"%v = memref.load %m[%i, %j] : {_M}; %w = arith.muli %v, %v : i32; "
        f"memref.store %w, %m[%i, %j] : {_M} }}; %r0 = affine.load %m[1, 2] : {_M}",
        domains={0: range(5)},
    ),
]
