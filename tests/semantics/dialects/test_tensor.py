import pytest

from tests.pairs import pair, verdict
from tests.semantics.constants import dense, scalar
from tests.semantics.tables import POISON, UB, results

GRID, DYNAMIC = "tensor<2x2xi8>", "tensor<?x3xi8>"
INDICES = "".join(scalar(n, "index", f"c{n}") for n in range(4))
NUMBERS = INDICES + "".join(scalar(n, "i8", f"n{n}") for n in range(1, 5))
MADE = f"{NUMBERS}%t = tensor.from_elements %n1, %n2, %n3, %n4 : {GRID}\n"


@pytest.mark.parametrize(
    ("body", "type", "right", "wrong"),
    [
        (f"tensor.extract %t[%c1, %c0] : {GRID}", "i8", 3, 2),
        (f"tensor.dim %t, %c1 : {GRID}", "index", 2, 4),
        (f"tensor.insert %n4 into %t[%c0, %c1] : {GRID}", GRID, [[1, 4], [3, 4]], [[1, 2], [4, 4]]),
        (f"tensor.splat %n2 : {GRID}", GRID, [[2, 2], [2, 2]], [[2, 2], [2, 0]]),
    ],
)
def test_an_op_gives_this_value(body, type, right, wrong):
    stated, computed = dense if type == GRID else scalar, f"{MADE}%r = {body}"
    assert verdict(pair(f"() -> {type}", stated(right, type), computed)) == "proved"
    assert verdict(pair(f"() -> {type}", stated(wrong, type), computed)) == "refuted"


@pytest.mark.parametrize(("column", "expected"), [(1, "refuted"), (2, "proved")])
def test_an_element_out_of_bounds_is_poison(column, expected):
    source = f"{MADE}%r = tensor.extract %t[%c0, %c{column}] : {GRID}"
    assert verdict(pair("() -> i8", source, scalar(77, "i8"))) == expected


@pytest.mark.parametrize(("axis", "expected"), [(1, "proved"), (0, "refuted"), (2, "refuted")])
def test_only_a_static_size_is_known(axis, expected):
    asked = f"{INDICES}%r = tensor.dim %t, %c{axis} : {DYNAMIC}"
    assert verdict(pair(f"(%t: {DYNAMIC}) -> index", scalar(3, "index"), asked)) == expected


def test_a_cast_promises_its_sizes():
    size = f"{INDICES}%r = tensor.dim %t, %c0 : {DYNAMIC}"
    cast = f"%s = tensor.cast %t : {DYNAMIC} to tensor<2x3xi8>\n"
    assert verdict(pair(f"(%t: {DYNAMIC}) -> index", cast + size, scalar(2, "index"))) == "proved"
    assert verdict(pair(f"(%t: {DYNAMIC}) -> index", size, cast + size)) == "refuted"


def test_a_cast_keeps_the_elements():
    static, loose = "tensor<2x3xi8>", f"%d = tensor.cast %t : tensor<2x3xi8> to {DYNAMIC}\n"
    source = f"{loose}%r = arith.addi %d, %d : {DYNAMIC}"
    for op, expected in ("addi", "proved"), ("muli", "refuted"):
        target = f"%s = arith.{op} %t, %t : {static}\n%r = tensor.cast %s : {static} to {DYNAMIC}"
        assert verdict(pair(f"(%t: {static}) -> {DYNAMIC}", source, target)) == expected


def size_after_cast(old, new, axis):
    return (
        f"%p = ub.poison : tensor<{old}xi8>; %t = tensor.cast %p : tensor<{old}xi8> to "
        f"tensor<{new}xi8>; %q = ub.poison : i1; %s = select %q, %t, %t : tensor<{new}xi8>;"
        f"tensor.dim %s, %c{axis} : tensor<{new}xi8>"
    )


LOOSENED = (
    "%k = constant 1 : tensor<2x3xi8>; %t = tensor.cast %k : tensor<2x3xi8> to tensor<?x3xi8>;"
)

test_sizes = results(
    "index",
    (size_after_cast("?x?", "2x3", 0), 2),
    (size_after_cast("?x?", "?x3", 0), POISON),
    (
        LOOSENED + "%q = ub.poison : i1; %s = select %q, %t, %t : tensor<?x3xi8>;"
        "tensor.dim %s, %c0 : tensor<?x3xi8>",
        POISON,
    ),
    (LOOSENED + "%axis = addi 1, 0; tensor.dim %t, %axis : tensor<?x3xi8>", 3),
    (LOOSENED + "%axis = addi 1, 1; tensor.dim %t, %axis : tensor<?x3xi8>", UB),
)


@pytest.mark.parametrize(
    ("predicate", "bound", "switches", "expected"),
    [
        ("sge", 0, [], "proved"),
        ("sge", 0, ["index-32"], "proved"),
        ("ult", 2**63 - 1, [], "refuted"),
        ("ult", 2**31 - 1, ["index-32"], "refuted"),
    ],
)
def test_a_dynamic_size_is_any_index_that_is_not_negative(predicate, bound, switches, expected):
    source = f"{INDICES}{scalar(bound, 'index', 'bound')}%n = tensor.dim %t, %c0 : {DYNAMIC}\n"
    source += f"%r = arith.cmpi {predicate}, %n, %bound : index"
    text = pair(f"(%t: {DYNAMIC}) -> i1", source, "%r = arith.constant true")
    assert verdict(text, switches=switches) == expected


def test_an_encoding_is_refused_among_distinct_elements_too():
    body = f'{MADE}%e = tensor.cast %t : {GRID} to tensor<2x2xi8, "sparse">\nreturn %n1'
    assert verdict(pair("() -> i8", body, body)) == "unsupported"
