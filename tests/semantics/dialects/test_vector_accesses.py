"""Vector ops that read and write tensors and memrefs."""

from tests.pairs import decision
from tests.semantics.dialects.causes import executed
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table, text_of

V, BITS, OFFSETS = "vector<2xi8>", "vector<2xi1>", "vector<2xi32>"
T, B = "tensor<2x3xi8>", "memref<3xi8>"
HIGHEST = 2**63 - 1
TENSOR = f"%t = constant [[10, 11, 12], [20, 21, 22]] : {T};"
BUFFER = f"%b = memref.alloca() : {B};" + "".join(
    f"memref.store %c{10 + n}_i8, %b[%c{n}] : {B};" for n in range(3)
)
VALUES = f"%v = constant [1, 2] : {V};"
DOWN = "permutation_map = affine_map<(d0, d1) -> (d0)>"
SPREAD = "in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (0)>"
PROMISED = "in_bounds = [true]"


def mask(*bits):
    return f"%m = constant {[*bits]} : {BITS};" if bits else f"%m = ub.poison : {BITS};"


def read(index, attributes="", masked="", base="%t", type=T):
    return f"vector.transfer_read {base}[{index}], %c7_i8{masked} {{{attributes}}} : {type}, {V}"


def written(index, attributes="", masked=""):
    """The end of the tensor's last row, after a write."""
    return (
        f"{TENSOR}{VALUES}%u = vector.transfer_write %v, %t[{index}]{masked} {{{attributes}}} : "
        f"{V}, {T}; {read('%c1, %c1', base='%u')}"
    )


test_transfers_on_tensors = results(
    V,
    (TENSOR + read("%c1, %c1"), [21, 22]),
    (TENSOR + read("%c1, %c2"), [22, 7]),
    (TENSOR + read("%c1, %c9"), [7, 7]),
    (TENSOR + read("%c1, %c2", DOWN), [22, 7]),
    (TENSOR + read("%c0, %c2", DOWN), [12, 22]),
    (TENSOR + read("%c1, %c2", SPREAD), [22, 22]),
    (TENSOR + read("%c1, %c2", PROMISED), POISON),
    (TENSOR + read("%c2, %c0"), POISON),
    (TENSOR + read("%c0, %c-1"), POISON),
    (TENSOR + read(f"%c0, %c{HIGHEST}"), POISON),
    (TENSOR + mask(1, 0) + read("%c1, %c2", PROMISED, ", %m"), [22, 7]),
    (TENSOR + mask(0, 1) + read("%c0, %c-1", "", ", %m"), POISON),
    (TENSOR + mask() + read("%c0, %c0", "", ", %m"), POISON),
    (f"{TENSOR}{mask(0, 1)}vector.mask %m {{ {read('%c0, %c0')} }} : {BITS} -> {V}", [7, 11]),
    (
        f"{TENSOR}{VALUES}{mask(0, 1)}vector.mask %m, %v {{ {read('%c0, %c2')} }} : {BITS} -> {V}",
        [1, 7],
    ),
    (written("%c1, %c2"), [21, 1]),
    (written("%c0, %c1", DOWN), [2, 22]),
    (written("%c1, %c2", PROMISED), POISON),
    (mask(0, 1) + written("%c1, %c1", "", ", %m"), [21, 2]),
)


def load(index):
    return f"vector.load %b[{index}] : {B}, {V}"


def loading(op, index):
    return f"{BUFFER}{VALUES}vector.{op} %b[{index}], %m, %v : {B}, {BITS}, {V} into {V}"


def storing(op, index):
    return f"{BUFFER}{VALUES}vector.{op} %b[{index}], %m, %v : {B}, {BITS}, {V}; {load('%c1')}"


def gather(*offsets):
    op = f"vector.gather %b[%c1] [%o], %m, %v : {B}, {OFFSETS}, {BITS}, {V} into {V}"
    return f"{BUFFER}{VALUES}%o = constant {[*offsets]} : {OFFSETS}; {op}"


def scatter(*offsets):
    return (
        f"{BUFFER}{VALUES}%o = constant {[*offsets]} : {OFFSETS};"
        f"vector.scatter %b[%c1] [%o], %m, %v : {B}, {OFFSETS}, {BITS}, {V}; {load('%c1')}"
    )


test_accesses_to_memory = results(
    V,
    (BUFFER + read("%c2", base="%b", type=B), [12, 7]),
    (BUFFER + read("%c2", PROMISED, base="%b", type=B), UB),
    (BUFFER + read("%c-1", base="%b", type=B), UB),
    (BUFFER + load("%c1"), [11, 12]),
    (BUFFER + load("%c3"), POISON),
    (f"{BUFFER}%i = ub.poison : index; {load('%i')}", UB),
    (f"{BUFFER}{VALUES}vector.store %v, %b[%c0] : {B}, {V}; {load('%c1')}", [2, 12]),
    (f"{BUFFER}{VALUES}vector.store %v, %b[%c2] : {B}, {V}; {load('%c1')}", UB),
    (mask(1, 0) + loading("maskedload", "%c2"), [12, 2]),
    (mask(0, 1) + loading("maskedload", "%c-1"), [1, 10]),
    (mask(1, 1) + loading("maskedload", "%c2"), UB),
    (mask() + loading("maskedload", "%c0"), UB),
    (mask(0, 1) + storing("maskedstore", "%c1"), [11, 2]),
    (mask(0, 1) + storing("maskedstore", "%c2"), UB),
    (mask(0, 1) + loading("expandload", "%c2"), [1, 12]),
    (mask(1, 1) + loading("expandload", "%c1"), [11, 12]),
    (mask(0, 1) + storing("compressstore", "%c2"), [11, 2]),
    (mask(1, 1) + gather(1, -1), [12, 10]),
    (mask(1, 0) + gather(1, 2), [12, 2]),
    (mask(1, 1) + gather(1, 2), UB),
    (mask(1, 1) + scatter(1, 0), [2, 1]),
    (mask(1, 1) + scatter(1, 1), UB),
    (mask(0, 1) + scatter(1, 1), [11, 2]),
)

D = "memref<?xi8>"
ROOM = (
    f"%n = memref.dim %b, %c0 : {D}; %room = arith.subi %n, %i : index;"
    f"%m = vector.create_mask %room : {BITS};"
)
WRITE = f"vector.transfer_write %v, %b[%i] : {V}, {D}; return"

test_what_is_left_in_memory = table(
    f"(%b: {D}, %i: index, %v: {V})",
    (WRITE, NARROWS_TO, f"{ROOM}vector.maskedstore %b[%i], %m, %v : {D}, {BITS}, {V}; return"),
    (WRITE, "refuted", f"vector.store %v, %b[%i] : {D}, {V}; return"),
    (WRITE, DIFFERS, WRITE.replace("[%i]", "[%c0]")),
    switches=["defined-inputs"],
)

PAIRS, ROWS = "memref<vector<2x2xi8>>", f"memref<2x{V}>"

test_vectors_as_elements = table(
    f"(%v: vector<2x2xi8>) -> {V}",
    (
        f"%b = memref.alloca() : {PAIRS}; memref.store %v, %b[] : {PAIRS};"
        f"%rows = vector.type_cast %b : {PAIRS} to {ROWS}; vector.load %rows[%c1] : {ROWS}, {V}",
        SAME,
        f"vector.extract %v[1] : {V} from vector<2x2xi8>",
    ),
    (
        f"%b = memref.alloca() : {ROWS};"
        f"vector.transfer_write %v, %b[%c1] : vector<2x2xi8>, {ROWS}; memref.load %b[%c1] : {ROWS}",
        SAME,
        f"vector.extract %v[0] : {V} from vector<2x2xi8>",
    ),
)


OPEN = "tensor<?xi8>"
WRITING = f"(%t: {OPEN}, %v: {V}, %i: index) -> {OPEN}"


def write(attributes=PROMISED):
    return f"%r = vector.transfer_write %v, %t[%i] {{{attributes}}} : {V}, {OPEN}"


def branch_on_size(tensor):
    return (
        f"{write()}; %n = tensor.dim {tensor}, %c0 : {OPEN}; %e = cmpi eq, %n, %c0 : index;"
        "scf.if %e { }; return %r"
    )


test_a_write_that_breaks_its_promise = table(
    WRITING,
    (write(), NARROWS_TO, write("")),
    (write(), "proved", branch_on_size("%t")),
    (POISON, "refuted", f"%p = ub.poison : {OPEN};" + branch_on_size("%r").replace("%t[", "%p[")),
)


def test_a_counterexample_does_not_rest_on_the_sizes_of_such_a_write():
    found = decision(text_of(WRITING, write(), branch_on_size("%r")))
    assert found.verdict == "unknown"
    assert "the sizes of an invalid vector.transfer_write" in found.reason


def test_a_write_to_a_static_tensor_is_exact():
    signature = f"(%t: tensor<4xi8>, %v: {V}, %i: index)"
    assert not executed(signature, f"{write().replace('?', '4')}; return").source.approximations
