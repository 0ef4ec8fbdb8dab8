from tests.semantics.dialects.runs import gives, refuses
from tests.semantics.tables import UB

test_a_condition = gives(
    "(%a: index, %b: index) -> index",
    {
        "with one poison constraint": (
            "affine.if affine_set<(d0, d1) : (d0 >= 0, d1 >= 0)>(%a, %b) {}; 0",
            UB,
            {"arg1.poison": 1},
        )
    },
)


def reduced(kind, type, first, second):
    return (
        f'%r = affine.parallel (%i) = (0) to (2) reduce ("{kind}") -> {type} {{;'
        f"%z = cmpi eq, %i, %c0 : index; %a = constant {first}; %b = constant {second};"
        f"%v = select %z, %a, %b; affine.yield %v : {type}; }}; return %r"
    )


OF_INTEGERS = {"addi": 3, "muli": -18, "andi": 4, "ori": -1, "xori": -5}
OF_INTEGERS |= {"maxs": 6, "maxu": -3, "mins": -3, "minu": 6}
test_a_reduction_of_integers = gives(
    "() -> i8", {kind: (reduced(kind, "i8", 6, -3), n) for kind, n in OF_INTEGERS.items()}
)

TWO, THREE, FIVE, SIX = 0x4000, 0x4200, 0x4500, 0x4600
OF_FLOATS = {"addf": FIVE, "mulf": SIX, "maximumf": THREE, "maxnumf": THREE}
OF_FLOATS |= {"minimumf": TWO, "minnumf": TWO}
test_a_reduction_of_floats = gives(
    "() -> f16", {kind: (reduced(kind, "f16", 2.0, 3.0), n) for kind, n in OF_FLOATS.items()}
)

test_what_is_unsupported = refuses(
    "() -> i8", {"assign": (reduced("assign", "i8", 1, 2), "reduct")}
)
