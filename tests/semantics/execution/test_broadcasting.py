"""An op on scalars, applied to vectors and to tensors that are functions of the index."""

import pytest

from semantics.errors import Unsupported
from semantics.execution.executor import execute
from semantics.execution.registry import builtin_registry, elementwise
from semantics.execution.settings import ExecutionSettings
from semantics.terms import FALSE, TRUE
from tests.semantics.dialects.causes import refusals
from tests.semantics.execution.running import program_of, ran, result_of, value_of
from tests.semantics.tables import POISON, results

T = "tensor<?xi8>"
START = f"%n = tensor.dim %a, %c0 : {T}; %p = ub.poison;"


def on_tensors(op, **settings):
    return ran(f"(%a: {T}, %b: {T}) -> {T}", START + op, summarises=False, **settings).source


@pytest.mark.parametrize(("size", "has_ub"), [(2, 0), (3, 1)])
def test_operands_of_different_sizes_are_ub(size, has_ub):
    undefined = on_tensors("addi %a, %b").undefined
    assert value_of(undefined, {"arg0.size0": 2, "arg1.size0": size}) == has_ub


@pytest.mark.parametrize("operands", ["%a, %p", "%p, %a"])
def test_poison_as_a_whole_takes_the_size_of_the_other_operand(operands):
    found = on_tensors(f"addi {operands}", model={"arg0.size0": 5})
    assert (found.undefined, result_of(found).shapeless) == (FALSE, FALSE)
    assert value_of(*result_of(found).sizes) == 5


@pytest.mark.parametrize(("size", "has_ub"), [(0, 0), (1, 1)])
def test_poison_as_a_whole_still_meets_each_element_of_the_other_operand(size, has_ub):
    assert value_of(on_tensors("divui %a, %p", model={"arg0.size0": size}).undefined) == has_ub


@pytest.mark.parametrize(("switches", "undefined"), [((), TRUE), (["poison-division"], FALSE)])
def test_an_op_still_meets_poison_that_has_no_size(switches, undefined):
    assert on_tensors("divui %p, %p", switches=frozenset(switches)).undefined is undefined


test_a_vector_op_that_works_on_elements_passes_on_poison = results(
    "vector<2xi16>",
    ("%p = ub.poison : vector<2xf16>; vector.bitcast %p : vector<2xf16> to vector<2xi16>", POISON),
)

test_an_op_that_also_casts_the_shape_is_refused = refusals(
    f"(%a: {T}, %u: tensor<*xi8>)",
    to_a_size=(f"%x = tensor.bitcast %a : {T} to tensor<4xui8>", "differing shapes"),
    to_a_rank=("%x = tensor.bitcast %u : tensor<*xi8> to tensor<?x?xui8>", "differing shapes"),
)

V, EXTENTS, OTHER = "vector<2xi8>", "tensor<?xindex>", "vector<3xi8>"


@pytest.mark.parametrize(
    ("operands", "gives", "words"),
    [
        ((T, "tensor<100xi8>"), (T, T), "on differing shapes"),
        ((T, V), (T, T), "on differing shapes"),
        ((T, "!shape.size"), (T, T), "on differing shapes"),
        ((T, T), (T, EXTENTS), "that makes a shape"),
        ((V, OTHER), (V, V), "on differing shapes"),
        ((V, V), (V, "i8"), "on differing shapes"),
    ],
)
def test_an_op_that_mlir_does_not_verify_is_refused_on_shapes_that_do_not_fit(
    operands, gives, words
):
    with builtin_registry().extended() as registry:
        elementwise("my.both")(lambda run, a, b: (a, b))
    program = program_of(
        "(%a: {}, %b: {})".format(*operands),
        f"%e = tensor.empty(%c1) : {T}; %s = shape.const_size 1;"
        f'%x:2 = "my.both"(%a, %b) : ({", ".join(operands)}) -> ({", ".join(gives)}); return',
    )
    with pytest.raises(Unsupported, match=words):
        execute(program, program, ExecutionSettings(registry, summarises=False))
