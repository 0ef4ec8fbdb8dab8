import pytest

from proofs.kernel.rules.lines import is_pure
from semantics.errors import Unsupported
from semantics.execution.registry import builtin_registry
from tests.proofs.kernel.test_trust import pair_of
from tests.semantics.dialects.runs import gives, refuses
from tests.semantics.dialects.subgroups import in_lanes, unverified
from tests.semantics.tables import table

ARRAY = "!llvm.array<2 x i8>"
test_constants = gives(
    "() -> i8",
    {
        "an array from a dense list": (
            f"%a = llvm.mlir.constant(dense<[3, 4]> : tensor<2xi8>) : {ARRAY};"
            f"llvm.extractvalue %a[1] : {ARRAY}",
            4,
        ),
        "a small float in an integer": ("llvm.mlir.constant(1.0 : f8E5M2) : i8", 0x3C),
        "of the test dialect": ('%r = "test.constant"() {value = 3 : i8} : () -> i8', 3),
    },
)

test_no_one_element_stands_for_two_that_differ = table(
    "() -> vector<2xi8>", ("[1, 2]", "refuted", "1")
)

test_what_is_unsupported = refuses(
    "(%x: i8)", {"a string": (f'%s = llvm.mlir.constant("ab") : {ARRAY};', "in this form")}
)


@pytest.mark.parametrize(
    ("value", "type"), [("1.0 : f32", "i16"), ("1.0 : f32", "f16"), ("1 : i32", "f32")]
)
def test_a_constant_of_another_type_is_unsupported(value, type):
    op = unverified("llvm.mlir.constant", "", f"value = {value}", f"() -> {type}", "%k")
    with pytest.raises(Unsupported, match="value of"):
        in_lanes(f"{op}; return %a", 1)


def test_a_select_can_be_rewritten_apart_from_its_function():
    side = "llvm.select %c, %a, %b : i1, i8"
    (block,) = pair_of("(%a: i8, %b: i8, %c: i1) -> i8", side, side).source.entry.body
    assert is_pure(block.ops[0], builtin_registry())
