"""`llvm.alloca` and `spirv.Variable`."""

from tests.semantics.tables import SAME, UB, results, table

PTR = "!llvm.ptr"
WORDS = f"%p = llvm.alloca %c2_i32 x i16 : (i32) -> {PTR}"
FILLED = f"{WORDS}; llvm.store %c67305985_i32, %p {{alignment = 2}} : i32, {PTR}"  # 0x04030201


def byte(offset, flags=""):
    step = f"%q = llvm.getelementptr {flags} %p[{offset}] : ({PTR}) -> {PTR}, i8"
    return (
        f"{FILLED}; {step}; %s = llvm.getelementptr %q[-4] : "
        f"({PTR}) -> {PTR}, i8; llvm.load %s : {PTR} -> i8"
    )


ARRAY = "!spirv.ptr<!spirv.array<2 x i8>, Function>"


def member(index):
    return (
        f"%v = spirv.CompositeConstruct %c5_i8, %c6_i8 : (i8, i8) -> !spirv.array<2 x i8>; "
        f'%p = spirv.Variable : {ARRAY}; spirv.Store "Function" %p, %v : !spirv.array<2 x i8>; '
        f"%q = spirv.AccessChain %p[%c{index}_i32] : {ARRAY}, i32 -> !spirv.ptr<i8, Function>; "
        '%r = spirv.Load "Function" %q : i8'
    )


test_results = results(
    "i8",
    (byte(4, "inbounds"), 1),
    (byte(7), 4),
    (byte(5, "inbounds"), UB),
    (byte(8), UB),
    (byte(3), UB),
    (
        f"{WORDS}; %q = llvm.getelementptr %p[1] : ({PTR}) -> {PTR}, i8; "
        f"llvm.store %c1_i16, %q : i16, {PTR}; 0",
        UB,
    ),
    (member(1), 6),
    (member(2), UB),
)

SLOT = f"%p = llvm.alloca %c1_i32 x i8 : (i32) -> {PTR}"
LOAD = f"llvm.load %p : {PTR} -> i8"
test_promotion = table(
    "(%x: i8, %y: i8, %c: i1 {llvm.noundef}) -> i8",
    (
        f"{SLOT}; llvm.store %x, %p : i8, {PTR}; scf.if %c {{; "
        f"llvm.store %y, %p : i8, {PTR}; }}; {LOAD}",
        SAME,
        "select %c, %y, %x",
    ),
    (f"{SLOT}; {LOAD}", SAME, "llvm.mlir.undef : i8"),
    ("ub.poison", "proved", f"{SLOT}; {LOAD}"),
    (f"{SLOT}; llvm.store %x, %p : i8, {PTR}; {LOAD}", "refuted", "return %y"),
    (
        f'{SLOT}; llvm.store %x, %p : i8, {PTR}; "test.use"(%p) : ({PTR}) -> (); 0',
        "unsupported",
        f'{SLOT}; "test.use"(%p) : ({PTR}) -> (); 0',
    ),
)
