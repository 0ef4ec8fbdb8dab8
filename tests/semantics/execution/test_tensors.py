"""The forms of a tensor, and tensors that are functions of the index."""

from dataclasses import replace

import pytest

from semantics.errors import Unsupported
from semantics.execution.conversion import converted
from semantics.execution.layout import Layout
from semantics.execution.names import Name
from semantics.execution.tensors import Tensors
from semantics.ir.types import IndexType, IntType, NamedType, ShapedType
from semantics.readings import ReadingLog
from semantics.terms import FALSE, TRUE
from semantics.values import Int, Shaped, Tensor
from semantics.values.tensor import point
from tests.pairs import inputs_of, verdict
from tests.semantics.execution.running import ran, value_of
from tests.semantics.tables import text_of

I8, T = IntType(8), "tensor<?xi8>"
INDEXING = Layout(ReadingLog(), summarises=False, indexes_tensors=True)


def tensor(*shape, element=I8):
    return ShapedType("tensor", shape, element)


@pytest.mark.parametrize(
    ("ops", "settings", "form"),
    [
        pytest.param(f"%x = tensor.dim %t, %c0 : {T}", {}, Shaped, id="at first"),
        pytest.param(f"%x = tensor.dim %t, %c0 : {T}", {"summarises": False}, Tensor, id="dim"),
        pytest.param(
            f"%x = vector.transfer_read %t[%c0], %c0_i8 : {T}, vector<1xi8>",
            {"summarises": False},
            Tensor,
            id="a transfer",
        ),
        pytest.param(
            "%x = addi %t, %t; %y = vector.broadcast %c0_i8 : i8 to vector<2xi8>",
            {"summarises": False},
            Shaped,
            id="no op addresses it",
        ),
    ],
)
def test_a_tensor_is_a_function_only_where_an_op_addresses_one(ops, settings, form):
    ((argument,),) = ran(f"(%t: {T})", f"{ops}; return", **settings).arguments
    assert type(argument) is form


def test_a_plain_layout_lets_one_element_stand_for_all_that_it_can():
    assert Layout(ReadingLog()).is_summarised(tensor(2, element=IndexType()))
    assert Layout(ReadingLog(), summarises=False).is_summarised(tensor(None))


def test_a_tensor_of_over_64_elements_is_not_listed():
    assert INDEXING.shape_of(tensor(8, 8)) == (8, 8)
    for type in tensor(65), tensor(None):
        assert not INDEXING.is_summarised(type)
        with pytest.raises(Unsupported, match="outside elementwise ops"):
            INDEXING.shape_of(type)


def test_a_dynamic_size_is_any_index_that_is_not_negative():
    (size,) = inputs_of().arbitrary(tensor(None), Name("t")).sizes
    assert value_of(size, {"t.size0": 2**63 - 1}) == 2**63 - 1
    assert inputs_of({"t.size0": 2**64 - 1}).arbitrary(tensor(None), Name("t")).sizes == point(
        [2**63 - 1]
    )


def test_an_unranked_argument_may_be_given_a_rank():
    body = f"%t = tensor.cast %u : tensor<*xi8> to {T}; return %t"
    (result,) = ran(f"(%u: tensor<*xi8>) -> {T}", body, summarises=False).source.results[0]
    assert len(result.sizes) == 1


@pytest.mark.parametrize("type", ["i8", "vector<2xi8>", T])
def test_a_constant_argument_is_never_poison(type):
    body = f"%e = tensor.empty(%c1) : {T}; return"
    ((value,),) = ran(f"(%a: {type} {{refine.constant}})", body, summarises=False).arguments
    assert isinstance(value, Tensor) is (type == T)
    assert value.has_poison() is FALSE


@pytest.mark.parametrize("shape", [(2,), (None, 2)])
def test_listed_elements_are_in_row_major_order(shape):
    elements = [Int.of(number, 8) for number in (10, 11)]
    listed = Tensors.of(inputs_of()).listing(tensor(*shape), elements)
    assert listed.sizes == point([size or 1 for size in shape])
    assert [listed[point([0, n][-len(shape) :])] for n in range(2)] == elements


@pytest.mark.parametrize("layout", [Layout(ReadingLog()), INDEXING], ids=["summary", "function"])
def test_a_placeholder_has_one_element_along_a_dynamic_axis(layout):
    inputs = replace(inputs_of(), layout=layout)
    assert inputs.zero(tensor(None, 3)).sizes == point([1, 3])


def test_a_tensor_without_a_type_may_lose_its_sizes_to_poison():
    made = Tensors.of(inputs_of()).make(point([2]), lambda index: Int.of(0, 8))
    assert made.poisoned(TRUE).shapeless is TRUE


@pytest.mark.parametrize(("defined", "expected"), [(False, [0, 1]), (True, [0, 0])])
def test_each_element_of_an_input_may_be_poison(defined, expected):
    model = {("t[].poison", (1,)): 1}
    for inputs in inputs_of(), inputs_of(model):
        element = Tensors.of(inputs).arbitrary_elements(I8, Name("t"), defined=defined)
        assert [value_of(element(point([n])).poison, model) for n in range(2)] == expected


def unchosen(type):
    element = Tensors.of(inputs_of()).arbitrary_elements(type, Name("t"), defined=True)
    return [value_of(element(point([n])).bits) for n in range(300)]


def test_elements_that_no_solver_chose_are_small_and_varied():
    assert all(0 < number < 100 for number in unchosen(I8))
    assert len(set(unchosen(I8))) > 50
    assert set(unchosen(IntType(1))) == {0, 1}


def test_ub_at_the_compared_index_excuses_the_target():
    target = f"%n = tensor.dim %t, %c0 : {T}; %o = tensor.splat %c1_i8[%n] : {T}; maxui %t, %o"
    target = f"%e = tensor.extract %t[%c0] : {T}; {target}"
    assert verdict(text_of(f"(%t: {T}) -> {T}", "%q = divui %t, %t; return %t", target)) == "proved"


def cast(old, new):
    seven = Tensors.of(inputs_of()).listing(old, [Int.of(7, 64)])
    return converted(INDEXING, [seven], [old], [new])[0]


def test_a_tensor_keeps_its_elements_when_index_is_lowered():
    lowered = cast(tensor(None, element=IndexType()), tensor(None, element=IntType(64)))
    assert lowered[point([0])] == Int.of(7, 64)


@pytest.mark.parametrize(
    "new", [tensor(100, element=IntType(64)), tensor(None, element=NamedType("complex<f32>"))]
)
def test_a_tensor_is_not_converted_to_another_shape_or_to_what_is_no_number(new):
    with pytest.raises(Unsupported):
        cast(tensor(None, element=IntType(64)), new)
