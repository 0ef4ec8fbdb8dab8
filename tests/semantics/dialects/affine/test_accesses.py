from tests.semantics.dialects.runs import gives, refuses
from tests.semantics.tables import POISON, UB

M = "memref<2xi8>"
NEW = f"%m = memref.alloc() : {M};"


def first(at):
    return (
        f"%v = affine.vector_load %m[{at}] : {M}, vector<2xi8>;"
        "vector.extract %v[0] : i8 from vector<2xi8>"
    )


test_a_vector_outside_its_memref = gives(
    "(%i: index) -> i8",
    {
        "is poison": (NEW + first("%i"), POISON, {"arg0": 5}),
        "needs a defined index": (NEW + first("%i"), UB, {"arg0": 5, "arg0.poison": 1}),
        "needs a defined memref": (f"%m = ub.poison : {M};" + first(5), UB),
    },
)

test_what_is_unsupported = refuses(
    "(%x: i8)",
    {"a higher rank": (f"{NEW} %v = affine.vector_load %m[0] : {M}, vector<1x2xi8>;", "rank")},
)
