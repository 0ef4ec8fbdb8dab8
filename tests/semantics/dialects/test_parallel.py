from tests.semantics.tables import DIFFERS, SAME, UB, results, table

M = "memref<4xi8>"
STORE = f"%v = index_cast %i : index to i8; memref.store %v, %m[{{}}] : {M};"
FORMS = {
    "for": "scf.for %i = %c0 to {0} step %c1 {{; {1} }}; return %x",
    "parallel": "scf.parallel (%i) = (%c0) to ({0}) step (%c1) {{; {1} }}; return %x",
    "forall": "scf.forall (%i) in ({0}) {{; {1} }}; return %x",
    "affine": "affine.parallel (%i) = (0) to (symbol({0})) {{; {1} }}; return %x",
}
EVENT = '"test.see"(%i) : (index) -> ();'


def loop(form, trips, body):
    return FORMS[form].format(trips, body)


test_races_and_order = table(
    f"(%x: i8, %m: {M}, %n: index) -> i8",
    *(
        row
        for form in ("parallel", "forall", "affine")
        for row in (
            (loop(form, "%c4", STORE.format("%i")), SAME, loop("for", "%c4", STORE.format("%i"))),
            (
                loop(form, "%c2", STORE.format("%c0")),
                ("vacuous", "refuted"),
                loop("for", "%c2", STORE.format("%c0")),
            ),
        )
    ),
    (loop("forall", "%c1", EVENT), SAME, loop("for", "%c1", EVENT)),
    (loop("forall", "%n", EVENT), ("proved", "unknown"), loop("for", "%n", EVENT)),
    (loop("forall", "%n", EVENT), SAME, loop("parallel", "%n", EVENT)),
    (loop("forall", "%n", STORE.format("%i")), SAME, loop("parallel", "%n", STORE.format("%i"))),
    (
        loop("forall", "%n", STORE.format("%i")),
        "refuted",
        loop("forall", "%n", f"%w = memref.load %m[%c0] : {M};" + STORE.format("%i")),
    ),
    (
        loop("for", "%n", STORE.format("%c0")),
        "refuted",
        loop("parallel", "%n", STORE.format("%c0")),
    ),
)

FAILS = 'cf.assert %false, "stop";'
UB_AT_ONE = "%k = subi %i, %c1 : index; %q = divui %i, %k : index;"
test_an_unfinished_iteration_does_not_hide_the_others = table(
    "(%x: i8, %n: index) -> i8",
    (loop("parallel", "%n", FAILS), "unknown", loop("parallel", "%n", UB_AT_ONE + FAILS)),
    (loop("for", "%n", FAILS), "unknown", loop("parallel", "%n", UB_AT_ONE + FAILS)),
    (loop("parallel", "%n", FAILS), "proved", loop("for", "%n", UB_AT_ONE + FAILS)),
    unroll=1,
)


def reduced(op, type, value):
    return (
        f"%r = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%x) -> {type} {{; {value};"
        f"scf.reduce(%v : {type}) {{; ^b(%p: {type}, %q: {type}): ; %t = {op} %p, %q;"
        f"scf.reduce.return %t : {type}; }}; }}; return %r"
    )


def in_sequence(op, type, value):
    return (
        f"%r = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %x) -> {type} {{; {value};"
        f"%t = {op} %p, %v; scf.yield %t : {type}; }}"
    )


COUNTER = "%v = index_cast %i : index to i8"
AS_EVENT = " %p, %q;", "(%p, %q) : (i8, i8) -> i8;"
test_an_integer_reduction = table(
    "(%x: i8) -> i8",
    (reduced("addi", "i8", COUNTER), SAME, "addi %x, 3"),
    (reduced("xori", "i8", COUNTER), DIFFERS, "addi %x, 3"),
    (reduced('"test.combine"', "i8", COUNTER).replace(*AS_EVENT), "unsupported", "return %x"),
)

FIRST = "%z = cmpi eq, %i, %c0 : index; %v = select %z, %y, %w"
test_a_float_reduction_may_go_in_any_order = table(
    "(%x: f16, %y: f16, %w: f16) -> f16",
    (reduced("addf", "f16", FIRST), ("proved", "refuted"), in_sequence("addf", "f16", FIRST)),
    switches={"nans-equal"},
)


def affine_reduction(kind, upper):
    return (
        f"%r = affine.parallel (%i, %j) = (0, max(1, 0)) to ({upper}, 6) step (1, 2) "
        f'reduce ("{kind}")'
        " -> i8 {; %v = index_cast %j : index to i8; affine.yield %v : i8; }"
    )


test_an_affine_reduction_starts_from_its_identity = results(
    "i8",
    (affine_reduction("addi", 2), 18),
    (affine_reduction("muli", 1), 15),
    (affine_reduction("andi", 0), -1),
    ("%z = subi %c1, %c1 : index; scf.parallel (%i) = (%c0) to (%c3) step (%z) {; }; 0", UB),
)
