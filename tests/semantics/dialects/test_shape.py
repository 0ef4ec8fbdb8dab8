import pytest

from tests.pairs import decision, pair, verdict
from tests.semantics.shapes import BAD_SIZE, ERROR, SHAPE, SIZE, TYPES, UNKNOWN, claim

# A computation on constants, and the value that it gives.
VALUES = [
    ("s0 = [2, 1]; s1 = [7, 1, 3]; s = broadcast s0 s1", "s = [7, 2, 3]"),
    ("s0 = [0]; s1 = [1]; s = broadcast s0 s1", "s = [0]"),
    ("s0 = [0]; s1 = [2]; b = is_broadcastable s0 s1", "b = false"),
    ("s0 = [-1]; s1 = [8]; b = is_broadcastable s0 s1", "b = false"),
    (f"s0 = [{UNKNOWN}]; s1 = [1]; b = is_broadcastable s0 s1", "b = true"),
    ("s = broadcast", "s = []"),
    ("s0 = [1]; s1 = [1, 1]; b = shape_eq s0 s1", "b = false"),
    ("s0 = [5, 5]; p1 = [5, 5]; w = cstr_eq s0 p1", "w = true"),
    (f"{ERROR}; s0 = [4]; s1 = broadcast s0 s8; b = shape_eq s1 s9", "b = true"),
    (f"{ERROR}; b = shape_eq s9 s7", "b = false"),
    (f"{ERROR}; s = concat s7 s9", f"{ERROR}; s9"),
    (f"{ERROR}; s = any s7 s9", f"{ERROR}; s9"),
    (f"{ERROR}; s = meet s7 s8", f"{ERROR}; s9"),
    (f"{ERROR}; s0 = [1, 2]; s = max s0 s7", f"{ERROR}; s9"),
    (f"{BAD_SIZE}; s = from_extents z9", f"{ERROR}; s9"),
    (f"{BAD_SIZE}; z0 = 0; z = div z9 z0", f"{BAD_SIZE}; z9"),
    ("s0 = [4, 5]; i0 = 2; z = get_extent s0 i0", f"{BAD_SIZE}; z9"),
    ("s0 = [4, 5]; i0 = -1; z = get_extent s0 i0", f"{BAD_SIZE}; z9"),
    ("s0 = [4, 5]; i0 = 1; z = get_extent s0 i0", "z = 5"),
    ("s0 = [4, 5, 6]; i0 = 1; s1 s2 = split_at s0 i0; s = concat s2 s1", "s = [5, 6, 4]"),
    ("s0 = [4, 5, 6]; i0 = -1; s1 s2 = split_at s0 i0; s = concat s2 s1", "s = [6, 4, 5]"),
    ("s0 = [4, 5]; i0 = -2; s1 s2 = split_at s0 i0; s1", "s = []"),
    ("s0 = [4, 5]; i0 = -3; s1 s2 = split_at s0 i0; s1", f"{ERROR}; s9"),
    ("s0 = [4, 5]; i0 = 3; s1 s2 = split_at s0 i0; s2", f"{ERROR}; s9"),
    ("s0 = [1, 8]; s1 = [3, 2]; s = max s0 s1", "s = [3, 8]"),
    ("s0 = [1, 8]; s1 = [3, 2]; s = min s0 s1", "s = [1, 2]"),
    ("s0 = [4]; s = any s0", "s = [4]"),
    (f"{BAD_SIZE}; z0 = 1; z = meet z9 z0", f"{BAD_SIZE}; z9"),
    (f"{BAD_SIZE}; z0 = 1; z = max z0 z9", f"{BAD_SIZE}; z9"),
    (f"{BAD_SIZE}; s0 = [4, 5]; s1 s2 = split_at s0 z9; s1", f"{ERROR}; s9"),
    ("s0 = [4, 5, 6]; i0 = 2; p1 s2 = split_at s0 i0; p1", "p = [4, 5]"),
    ("s0 = [2]; s1 = [3]; s2 = concat s0 s0; s3 = concat s1 s0; b = shape_eq s2 s3", "b = false"),
    ("s0 = [2, 1]; s1 = [3, 1]; s2 = [1]; b = is_broadcastable s0 s1 s2", "b = false"),
    ("z0 = 2; z1 = 7; z = min z0 z1", "z = 2"),
    ("z0 = 2; z1 = 7; z = meet z0 z1", f"{BAD_SIZE}; z9"),
    ("z0 = 2; i0 = 7; z1 = add z0 i0; z = mul z1 z0", "z = 18"),
    ("i0 = -7; i1 = 2; i = div i0 i1", "i = -4"),
    ("s0 = [3, 4, 5]; z = num_elements s0", "z = 60"),
    ("i0 = 3; z0 = 4; s = from_extents i0 z0", "s = [3, 4]"),
    ("w0 = true; w1 = false; w = assuming_all w0 w1", "w = false"),
    ("%p = arith.constant dense<[3, 4]> : tensor<2xindex>; p", "p = [3, 4]"),
    ("%p = arith.constant dense<3> : tensor<2xindex>; p", "p = [3, 3]"),
]


@pytest.mark.parametrize(("computed", "stated"), VALUES)
def test_values(computed, stated):
    assert verdict(claim("", computed, stated)) == "proved"
    assert verdict(claim("", stated, computed)) == "proved"


LONG = "[1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 1]"
ALIKE = "e0 = shape_of u0; e1 = shape_of u1; b = shape_eq e0 e1; llvm.intr.assume %b : i1"
POISON = "%i9 = ub.poison : index"
ASSUMING = "%b = shape.assuming %w -> i1 {{; {}; shape.assuming_yield %b1 : i1; }}; b"
CHECKED = "w = cstr_broadcastable e0 e1; " + ASSUMING
TOTAL = (
    "z0 = 1; %z = shape.reduce(%{0}, %z0) : {1} -> !shape.size {{;"
    "^bb0(%i1: index, %{2}2: {3}, %z3: !shape.size):; z4 = mul z3 {2}2;"
    "shape.yield %z4 : !shape.size; }}; z"
)

CLAIMS = {
    "proved": [
        ("s0 s1", "s = broadcast s0 s1", "s = broadcast s1 s0"),
        ("e0 e1 e2 e3 e4", "e = broadcast e0 e1 e2 e3 e4", "e = broadcast e4 e3 e0 e2 e1 e0"),
        ("s0 s1 s2", "s3 = broadcast s0 s1; s = broadcast s3 s2", "s = broadcast s0 s1 s2"),
        ("s0 s1 s2", "s3 = concat s0 s1; s = concat s3 s2", "s3 = concat s1 s2; s = concat s0 s3"),
        (
            "s0 s1 s2",
            "w0 = cstr_eq s0 s1; w1 = cstr_eq s1 s2; w = assuming_all w0 w1",
            "w = cstr_eq s0 s1 s2",
        ),
        (
            "e0 e1 e2",
            "e3 = concat e0 e2; e4 = concat e1 e2; b = shape_eq e3 e4",
            "b = shape_eq e0 e1",
        ),
        ("e0 i0", "e1 e2 = split_at e0 i0; e = concat e1 e2", "e0"),
        ("e0 i0", "i = get_extent e0 i0", "i = tensor.extract e0 i0"),
        ("e0", "i = rank e0", "i0 = 0; i = tensor.dim e0 i0"),
        ("e0 i0", "i = get_extent e0 i0", "i = get_extent e0 i0; z = index_to_size i; i"),
        ("e0", "e0", "s = from_extent_tensor e0; e = to_extent_tensor s"),
        ("p0", "p0", "e = tensor.cast p0; p = tensor.cast e"),
        ("i0 i1", "i0", "p = tensor.from_elements i0 i1; e = tensor.cast p; i2 = 0;"
         "i = get_extent e i2"),
        ("i0 i1", "s = from_extents i0 i1",
         "p = tensor.from_elements i0 i1; s = from_extent_tensor p"),
        ("m0", "e = shape_of m0", "i0 = 0; i1 = tensor.dim m0 i0; i2 = 4;"
         "p = tensor.from_elements i1 i2; e = tensor.cast p"),
        ("m0 i0", "i = dim m0 i0", "p = shape_of m0; i = get_extent p i0"),
        ("g0", "p = shape_of g0", "p = [999, 999]"),
        ("u0", "u1 = math.absf u0; s = shape_of u1", "s = shape_of u0"),
        ("e0", "e1 = shape_of e0; i0 = 0; i = get_extent e1 i0", "i = rank e0"),
        ("u0 e0", "u1 = tensor.reshape u0 e0; e = shape_of u1", "e0"),
        ("u0 e0", *["u1 = tensor.reshape u0 e0; e = shape_of u1"] * 2),
        ("u0 u1", f"{ALIKE}; u = arith.addf u0 u0; b", f"{ALIKE}; u = arith.addf u0 u1; b"),
        ("s0 s1", "s = any s0 s1", "s = any s1 s0"),
        ("e0 e1", "e = any e0 e1", "e1"),
        ("b0 s0 s1", "s2 = arith.select b0 s0 s1; z = rank s2",
         "z0 = rank s0; z1 = rank s1; z = arith.select b0 z0 z1"),
        ("s0", "%s = ub.poison : !shape.shape; s", "s0"),
        ("s0", "%s1 = ub.poison : !shape.shape; s = broadcast s1 s0", "s0"),
        ("b0", '%w = shape.cstr_require %b0, "one"; w', '%w = shape.cstr_require %b0, "two"; w'),
        ("p0", TOTAL.format("p0", TYPES["p"], "i", "index"),
         "s = from_extent_tensor p0; z = num_elements s"),
        # Code that assumes a constraint may rely on it.
        ("e0 e1", CHECKED.format("b1 = is_broadcastable e0 e1"), CHECKED.format("b1 = true")),
        ("e0 e1", CHECKED.format("b1 = true"), CHECKED.format("e = broadcast e0 e1; b1 = true")),
        ("", "w = true;" + ASSUMING.format("b1 = true"), "b = true"),
    ],
    "refuted": [
        ("s0 s1", "s = concat s0 s1", "s = concat s1 s0"),
        ("s0", "s0", "e = to_extent_tensor s0; s = from_extent_tensor e"),
        ("s0 s1", "s0", "s = any s0 s1"),
        ("e0", "e0", "p = tensor.cast e0; e = tensor.cast p"),
        ("u0 u1", "s = shape_of u0", "s = shape_of u1"),
        ("u0", "e = shape_of u0; i = rank e", "i = 1"),
        ("m0", "p = shape_of m0", "p = [4, 4]"),
        ("u0 e0!", "e0", "u1 = tensor.reshape u0 e0; e = shape_of u1"),
        ("u0 e0", "u1 = tensor.reshape u0 e0; e = shape_of u1", "e = shape_of u0"),
        ("w0 w1", "w = assuming_all w0 w1", "w0"),
        ("z0", "z1 = 0; z = mul z0 z1", "z = 0"),
        ("s0", "s0", "%s = ub.poison : !shape.shape; s"),
        ("i0!", f"{POISON}; p = tensor.from_elements i9 i0; e = to_extent_tensor p",
         f"{POISON}; p = tensor.from_elements i9 i9; e = tensor.cast p"),
        # Only a long shape shows these.
        ("e0", f"s1 = {LONG}; b = shape_eq e0 s1", "b = false"),
        ("e0", "i0 = -20; e1 e2 = split_at e0 i0; s0 = []; b = shape_eq e1 s0", "b = false"),
        # A check may not be dropped or added, nor may code that relies on it move above it.
        ("e0! e1!", CHECKED.format("b1 = true"), "b = true"),
        ("e0! e1!", "b = true", CHECKED.format("b1 = true")),
        ("e0! e1!", CHECKED.format("b1 = true"),
         "e = broadcast e0 e1;" + CHECKED.format("b1 = true")),
    ],
    "bounded": [
        ("s0", "s1 = [1]; s2 = broadcast s0 s1; z = num_elements s2", "z = num_elements s0"),
        ("s0", *[TOTAL.format("s0", SHAPE, "z", SIZE)] * 2),
    ],
    "unknown": [("", f"s0 = [{UNKNOWN}]; s1 = [8]; b = is_broadcastable s0 s1", "b = true")],
    "unsupported": [("e0", "e = arith.addi e0 e0; i = rank e", "i = rank e0"),
                    ("u0 e0", "u1 = tensor.reshape u0 e0", "u0")],
}  # fmt: skip


@pytest.mark.parametrize(
    ("expected", "row"), [(expected, row) for expected, rows in CLAIMS.items() for row in rows]
)
def test_claims(expected, row):
    assert verdict(claim(*row)) == expected


FULL = f"%g = arith.constant dense<0.0> : {TYPES['g']}"
# A line, the operand that keeps it defined, and the nearest that makes it UB.
BOUNDARIES = [
    ("i0 = {}; z = index_to_size i0", 0, -1),
    ("p0 = [4, 5]; i0 = {}; i = get_extent p0 i0", 1, 2),
    ("p0 = [4, 5]; i0 = {}; i = get_extent p0 i0", 0, -1),
    ("p0 = [4, 5]; i0 = {}; e0 e1 = split_at p0 i0", 2, 3),
    ("p0 = [4, 5]; p1 = [4, {}]; e = broadcast p0 p1", 1, 2),
    ("s0 = {}; p = to_extent_tensor s0", [1, 2], [1, 2, 3]),
    ("s0 = [4]; i0 = {}; z = get_extent s0 i0; i = size_to_index z", 0, 1),
    (f"{FULL}; p = {{}}; u = tensor.reshape g p", [1, 998001], [2, 998001]),
    (f"{FULL}; p = {{}}; u = tensor.reshape g p", [999, 999], [-999, -999]),
    ("z0 = 4; i0 = {}; z = div z0 i0", 1, 0),
    ("z0 = 4; i0 = {}; z = div z0 i0", 1, -1),
    ("z0 = 4; i0 = {}; z = div i0 z0", 0, -1),
]


@pytest.mark.parametrize(("line", "inside", "outside"), BOUNDARIES)
def test_undefined_behaviour(line, inside, outside):
    assert verdict(claim("", "b = true", f"{line.format(inside)}; b = true")) == "proved"
    found = decision(claim("", "b = true", f"{line.format(outside)}; b = true"))
    assert found.counterexample.failure == "new UB"


def test_an_index_tensor_of_another_type_becomes_a_shape():
    signature = "(%t: tensor<2xi8>) -> index"
    source = "%p = arith.index_cast %t : tensor<2xi8> to tensor<2xindex>; %i = arith.constant 1 :"
    source += " index; %r = shape.get_extent %p, %i : tensor<2xindex>, index -> index"
    target = "%i = arith.constant {} : index; %x = tensor.extract %t[%i] : tensor<2xi8>;"
    target += "%r = arith.index_cast %x : i8 to index"
    assert verdict(pair(signature, source, target.format(1))) == "proved"
    assert verdict(pair(signature, source, target.format(0))) == "refuted"


@pytest.mark.parametrize("switches", [(), ("index-32",)])
def test_counterexamples_show_short_lists_and_errors(switches):
    def inputs(*row):
        found = decision(claim(*row), switches=switches).counterexample
        return [shown.lanes[0][0].text for shown in found.inputs]

    assert inputs("s0", "s1 = [2, 1]; b = shape_eq s0 s1", "b = false") == ["[2, 1]"]
    assert inputs("s0", "b = is_broadcastable s0 s0", "b = true") == ["error"]
    assert inputs("w0", "w0", "w = true") == ["fails"]


def test_valid_shapes_rules_out_errors_in_arguments():
    text = claim("s0", "b = is_broadcastable s0 s0", "b = true")
    assert decision(text).notes == ("the refutation goes away under --reading valid-shapes",)
    assert verdict(text, switches=["valid-shapes"]) == "proved"


def test_a_trace_ends_where_the_program_stops():
    found = decision(claim("e0! e1!", CHECKED.format("b1 = true"), "b = true")).counterexample
    assert [shown.name for shown in found.source] == []


def test_new_poison_is_not_blamed_on_a_target_that_stops():
    found = decision(claim("e0! e1!", "b = true", CHECKED.format("b1 = true"))).counterexample
    assert found.failure == "different events"
