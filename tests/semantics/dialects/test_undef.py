"""An undef is bracketed between a value and poison, though some ops treat poison apart."""

from tests.semantics.tables import SAME, table

UNDEF = "%u = llvm.mlir.undef : i8;"
ANY = UNDEF + "%d = subi %u, %u;"
ONLY_ZERO = '%z = "test.reflect_bounds"({}) {{umin = 0 : ui8, umax = 0 : ui8}} : (i8) -> i8;'
SAME_UNDEF = UNDEF + '%a = "test.reflect_bounds"(%u) : (i8) -> i8;'
OF_UNDEF = UNDEF + '%a = "refine.function"(%u) {name = "F", propagates_poison} : (i8) -> i8;'
AS_INDEX = ANY + "%i = index_cast %d : i8 to index;"
RESHAPED = (
    AS_INDEX + "%t = constant 0 : tensor<1xi8>; %n = addi %i, 1 : index;"
    "%by = tensor.from_elements %n : tensor<1xindex>;"
    "%s = tensor.reshape %t(%by) : (tensor<1xi8>, tensor<1xindex>) -> tensor<?xi8>;"
    "%w = shape.const_witness true;"
)
SIZED = AS_INDEX + "%e = tensor.empty(%i) : tensor<?xi8>;"
CAST = "%f = tensor.cast %e : tensor<?xi8> to tensor<{}xi8>; return %x".format
ADDED = "%f = tensor.empty(%c0) : tensor<?xi8>; %g = addi %e, %f : tensor<?xi8>; return %x"


def function_of(operand):
    return f'%r = "refine.function"({operand}) {{name = "F"}} : (i8) -> i8;'


test_neither_end_decides_these = table(
    "(%x: i8) -> i8",
    (UNDEF + "addi %u, %x", "unknown", UNDEF + "addi %u, %x"),
    (OF_UNDEF + "andi %a, 0", "unknown", OF_UNDEF + "subi %a, %a"),
    (SAME_UNDEF + "andi %a, 0", "unknown", SAME_UNDEF + "subi %a, %a"),
    ("return %x", "unknown", ANY + ONLY_ZERO.format("%d") + "return %x"),
    ("return %x", "unknown", AS_INDEX + "%s = shape.index_to_size %i; return %x"),
    ("return %x", "unknown", RESHAPED + "return %x"),
    ("return %x", "unknown", RESHAPED + "%k = tensor.rank %s : tensor<?xi8>; return %x"),
    ("return %x", "unknown", SIZED + CAST(0)),
    ("return %x", "proved", SIZED + CAST("*")),
    ("return %x", "unknown", SIZED + ADDED),
    (ANY + ONLY_ZERO.format("%d") + "0", "unknown", "1"),
    (ANY + function_of("%d"), "unknown", function_of("%c1_i8")),
)

CHOICE = "%p = ub.poison; %f = llvm.freeze %p : i8; %c = trunci %f : i8 to i1;"
IN_A_REGION = "scf.if %c {};"
BY_BRANCH = "cf.cond_br %c, ^a, ^b; ^a: ; return %u, %u : i8, i8; ^b: ; return %f, %p"

test_a_choice_may_not_differ_at_the_two_ends = table(
    "(%x: i8) -> (i8, i8)",
    (UNDEF + CHOICE + BY_BRANCH, "unknown", UNDEF + "%p = ub.poison; return %u, %p"),
    (
        UNDEF + CHOICE + IN_A_REGION + "return %u, %u",
        "unknown",
        UNDEF + CHOICE + IN_A_REGION + "return %u, %u",
    ),
)

USE = '"test.use"({}) : (i8) -> ();'

test_an_event_may_see_an_undef = table(
    "(%x: i8)",
    (UNDEF + USE.format("%u"), SAME, UNDEF + USE.format("%u")),
    (SAME_UNDEF + USE.format("%a"), "unknown", SAME_UNDEF + USE.format("%a")),
)

V = "vector<2xi8>"
INSERTED = f"%v = llvm.mlir.undef : {V}; llvm.insertelement %x, %v[{{}} : i8] : {V}"

RETURNED = f"%w = llvm.mlir.undef : {V}; return %w"
WHILE = "scf.while : () -> () {{ scf.condition({}) }} do {{ scf.yield }};"
ROUNDED = "%y = bitcast %h : i16 to f16; %j = llvm.intr.lround(%y) : (f16) -> i8;"
NAN_BITS = "%y = bitcast %h : i16 to f16; %n = addf %y, %y : f16; %b = bitcast %n : f16 to i16;"


def branching(condition):
    return f"cf.cond_br {condition}, ^a, ^b(%f : i8); ^a: cf.br ^b(%f : i8); ^b(%g: i8): ;"


test_only_a_choice_that_steers_parts_two_undefs = table(
    f"(%x: i8, %i: i8, %h: i16, %k: i1) -> {V}",
    *(
        (CHOICE + lines, expected, CHOICE + lines)
        for lines, expected in [
            (INSERTED.format("%i"), "proved"),
            ("%j = andi %i, 1;" + INSERTED.format("%j"), "proved"),
            ("%j = andi %f, 1;" + INSERTED.format("%j"), "unknown"),
            (NAN_BITS + "%j = trunci %b : i16 to i8;" + INSERTED.format("%j"), "unknown"),
            (ROUNDED + INSERTED.format("%j"), "unknown"),
            (INSERTED.format("%i").replace("%x", "%f"), "proved"),
            (UNDEF + INSERTED.format("%i").replace("%x", "%u"), "proved"),
            (branching("%k") + RETURNED, "proved"),
            (branching("%c") + RETURNED, "unknown"),
            ("scf.if %k {};" + RETURNED, "proved"),
            (WHILE.format("%false") + RETURNED, "proved"),
            ("%z = andi %c, %false : i1;" + WHILE.format("%z") + RETURNED, "unknown"),
        ]
    ),
)
