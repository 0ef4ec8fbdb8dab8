"""The memref dialect and local variables. Each case fills a buffer, views it, and reads it."""

from tests.oracles.ops.cases import program, programs

GRID = "memref<4x6xi32>"
ANY_2D = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
ANY_1D = "memref<?xi32, strided<[?], offset: ?>>"
NUMBERS = f"dense<{[list(range(100 + 6 * row, 106 + 6 * row)) for row in range(4)]}>"
CONSTANT = f'memref.global "private" constant @numbers : {GRID} = {NUMBERS}\n'
FILLED = (
    f"%numbers = memref.get_global @numbers : {GRID}; "
    f"%m = memref.alloca() {{alignment = 8}} : {GRID}; "
    f"memref.copy %numbers, %m : {GRID} to {GRID}; "
    "%c0 = arith.constant 0 : index; %c1 = arith.constant 1 : index; "
)
ATOMIC_KINDS = {
    "i32": "addi andi assign maxs maxu mins minu muli ori xori",
    "f32": "addf maximumf maxnumf minimumf minnumf mulf",
}


def viewing(names, operands, results, body):
    """Cases on the 4x6 buffer `%m`. `operands` gives the values of each index argument."""
    signature = f"{', '.join(['index'] * len(operands))} -> {results}"
    domains = dict(enumerate(operands))
    cases = []
    for name in names.split():  # the cases share one module, so each needs a global of its own
        symbol = f"@numbers{len(_SYMBOLS)}"
        _SYMBOLS.append(symbol)
        code, helpers = (text.replace("@numbers", symbol) for text in (FILLED + body, CONSTANT))
        cases += program(name, signature, code, helpers=helpers, domains=domains)
    return cases


_SYMBOLS = []
_FEW, _ROWS, _COLUMNS = range(3), range(5), range(7)

MEMREF = [
    *viewing(
        "memref.get_global memref.alloca memref.copy memref.load",
        [_ROWS, _COLUMNS],
        "i32",
        f"%r0 = memref.load %m[%a0, %a1] {{nontemporal = true, alignment = 4}} : {GRID}",
    ),
    *viewing(
        "memref.store memref.prefetch",
        [_FEW, _FEW],
        "i32",
        "%x = arith.constant 7 : i32; "
        f"memref.prefetch %m[%a0, %a1], read, locality<3>, data : {GRID}; "
        f"memref.store %x, %m[%a0, %a1] {{nontemporal = true, alignment = 4}} : {GRID}; "
        f"%r0 = memref.load %m[%c1, %c1] : {GRID}",
    ),
    *viewing(
        "memref.subview memref.extract_strided_metadata memref.dim",
        [(0, 1, 5), (1, 2, 3), (-2, 1, 2), (0, 1)],
        "i32, index, index, index",
        f"%v = memref.subview %m[%c1, %a0] [%c1, %a1] [%c1, %a2] : {GRID} to {ANY_2D}; "
        f"%r0 = memref.load %v[%c0, %a3] : {ANY_2D}; %r3 = memref.dim %v, %a3 : {ANY_2D}; "
        f"%b, %r1, %n:2, %s, %r2 = memref.extract_strided_metadata %v : {ANY_2D} "
        "-> memref<i32>, index, index, index, index, index",
    ),
    *viewing(
        "memref.transpose",
        [_COLUMNS, _ROWS],
        "i32",
        f"%v = memref.transpose %m (i, j) -> (j, i) : {GRID} to memref<6x4xi32, strided<[1, 6]>>; "
        "%r0 = memref.load %v[%a0, %a1] : memref<6x4xi32, strided<[1, 6]>>",
    ),
    *viewing(
        "memref.reinterpret_cast",
        [(0, 3, 22), (-1, 0, 5), _FEW],
        "i32",
        f"%v = memref.reinterpret_cast %m to offset: [%a0], sizes: [%a2], strides: [%a1] : {GRID} "
        f"to {ANY_1D}; %r0 = memref.load %v[%c1] : {ANY_1D}",
    ),
    *viewing(
        "memref.cast memref.rank memref.collapse_shape memref.expand_shape",
        [(2, 3), (1, 2), (0, 7)],
        "i32, index",
        f"%d = memref.cast %m : {GRID} to memref<?x?xi32>; "
        "%f = memref.collapse_shape %d [[0, 1]] : memref<?x?xi32> into memref<?xi32>; "
        "%v = memref.expand_shape %f [[0, 1]] output_shape [%a0, 8] : memref<?xi32> into "
        "memref<?x8xi32>; %r0 = memref.load %v[%a1, %a2] : memref<?x8xi32>; "
        "%r1 = memref.rank %v : memref<?x8xi32>",
    ),
    *viewing(
        "memref.reshape",
        [(2, 3), (8, 12), (0, 7)],
        "i32",
        "%s = memref.alloca() {alignment = 16} : memref<2xindex>; "
        "memref.store %a0, %s[%c0] : memref<2xindex>; memref.store %a1, %s[%c1] : memref<2xindex>; "
        f"%v = memref.reshape %m(%s) : ({GRID}, memref<2xindex>) -> memref<?x?xi32>; "
        "%r0 = memref.load %v[%c1, %a2] : memref<?x?xi32>",
    ),
    *viewing(
        "memref.alloc memref.realloc memref.dealloc memref.assume_alignment",
        [(1, 2, 9), _FEW],
        "i32",
        "%h = memref.alloc() {alignment = 32} : memref<2xi32>; "
        "%w = memref.assume_alignment %h, 32 : memref<2xi32>; "
        f"%x = memref.load %m[%c1, %c1] : {GRID}; memref.store %x, %w[%c1] : memref<2xi32>; "
        "%g = memref.realloc %h(%a0) {alignment = 8} : memref<2xi32> to memref<?xi32>; "
        "%r0 = memref.load %g[%a1] : memref<?xi32>; memref.dealloc %g : memref<?xi32>",
    ),
    *viewing(
        "memref.alloca_scope memref.alloca_scope.return memref.distinct_objects "
        "memref.memory_space_cast",
        [_FEW],
        "i32",
        f"%r0 = memref.alloca_scope -> i32 {{; "
        f"%p, %q = memref.distinct_objects %m, %numbers : {GRID}, {GRID}; "
        f"%v = memref.memory_space_cast %p : {GRID} to memref<4x6xi32, 1>; "
        "%x = memref.load %v[%a0, %a0] : memref<4x6xi32, 1>; "
        "memref.alloca_scope.return %x : i32; }",
    ),
    *program(
        "memref.view",
        "i32, index, index -> i16",
        "%c4 = arith.constant 4 : index; %m = memref.alloca() {alignment = 8} : memref<16xi8>; "
        "%w = memref.view %m[%c4][] : memref<16xi8> to memref<i32>; "
        "memref.store %a0, %w[] : memref<i32>; "
        "%h = memref.view %m[%a1][] : memref<16xi8> to memref<2xi16>; "
        "%r0 = memref.load %h[%a2] : memref<2xi16>",
        domains={0: (0x11223344, 0xF0E0D0C0), 1: range(2, 8), 2: range(2)},
    ),
    *(
        case
        for type, kinds in ATOMIC_KINDS.items()
        for kind in kinds.split()
        for case in program(
            "memref.atomic_rmw",
            "T, T -> T, T",
            "%m = memref.alloca() : memref<T>; memref.store %a0, %m[] : memref<T>; "
            f"%r0 = memref.atomic_rmw {kind} %a1, %m[] : (T, memref<T>) -> T; "
            "%r1 = memref.load %m[] : memref<T>",
            types=[type],
            domains=dict.fromkeys((0, 1), (0x40400000, 0xC0A00000, 0x7FC00000)),
        )
    ),
    *programs(
        "memref.generic_atomic_rmw memref.atomic_yield",
        "i32, i32 -> i32, i32",
        "%m = memref.alloca() : memref<i32>; memref.store %a0, %m[] : memref<i32>; "
        "%r0 = memref.generic_atomic_rmw %m[] : memref<i32> {; ^bb0(%x: i32):; "
        "%y = arith.subi %x, %a1 : i32; memref.atomic_yield %y : i32; }; "
        "%r1 = memref.load %m[] : memref<i32>",
        domains=dict.fromkeys((0, 1), (3, 10)),
    ),
]

_RECORD = "!llvm.struct<(i8, array<3 x i32>)>"
_ARRAY = "!spirv.ptr<vector<3xi32>, Function>"

VARIABLES = [
    *programs(
        "llvm.alloca llvm.getelementptr llvm.load llvm.store",
        "i32, i64, i64 -> i16",
        f"%n = llvm.mlir.constant(2 : i32) : i32; "
        f"%p = llvm.alloca %n x {_RECORD} {{alignment = 8}} : (i32) -> !llvm.ptr; "
        f"%q = llvm.getelementptr inbounds %p[1, 1, %a1] : "
        f"(!llvm.ptr, i64) -> !llvm.ptr, {_RECORD}; "
        "llvm.store %a0, %q {alignment = 4} : i32, !llvm.ptr; "
        "%s = llvm.getelementptr %p[%a2] : (!llvm.ptr, i64) -> !llvm.ptr, i16; "
        "%r0 = llvm.load %s {alignment = 2} : !llvm.ptr -> i16",
        domains={0: (0x11223344,), 1: (1,), 2: (12, 13)},
    ),
    *programs(
        "spirv.Variable spirv.AccessChain spirv.Load spirv.Store",
        "i32, i32 -> vector<3xi32>",
        "%v = spirv.Constant dense<[5, 6, 7]> : vector<3xi32>; "
        f"%p = spirv.Variable init(%v) : {_ARRAY}; "
        f"%q = spirv.AccessChain %p[%a1] : {_ARRAY}, i32 -> !spirv.ptr<i32, Function>; "
        'spirv.Store "Function" %q, %a0 : i32; %r0 = spirv.Load "Function" %p : vector<3xi32>',
        domains={0: (9,), 1: range(4)},
    ),
]
