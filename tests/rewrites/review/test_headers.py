"""A capture in a header is the argument that FileCheck would bind it to."""

import pytest

from rewrites.review import claims_from_patch
from rewrites.text import Text


def returned_argument(*header):
    checks = "".join(f"// CHECK-SAME: {line}\n" for line in header)
    test = f"""// CHECK-LABEL: func @f\n{checks}// CHECK-NEXT: return %[[B]]
    func.func @f(%a: i32, %b: i32, %c: f32, %d: i32) -> i32 {{
      %r = arith.addi %a, %b : i32
      return %r : i32
    }}"""
    [claim] = claims_from_patch(Text(test, "t.mlir"), None)
    if not claim.pairs:
        return None
    [block] = claim.pairs[0].target.entry.body
    return block.arguments.index(block.ops[-1].operands[0])


@pytest.mark.parametrize(
    ("header", "position"),
    [
        (["%[[B:.+]]: i32"], 0),
        (["(%[[B:[a-z0-9]+]]: i32,"], 0),
        ([", %[[B:.+]]: i32"], 1),
        ([",", "%[[B:.+]]: i32"], 1),
        (["%[[B:arg1]]: i32"], 1),
        (["%[[B:arg[23]]]: i32"], 3),
        (["%[[B:[[:alpha:]]+3]]: i32"], 3),
        (["f32, %[[B:.+]]: i32"], 3),
        (["%[[B:[a-z0-9]+]]: i32)"], 3),
        (["%[[A:[a-z0-9]+]]: i32", "%[[B:[a-z0-9]+]]: i32"], 1),
        (["%[[A:[a-z0-9]+]]: f32, %[[B:[a-z0-9]+]]: i32"], 3),
        (["{{.*}}, %[[B:.+]]: i32"], None),
        (["%[[B:arg1|arg3]]: i32"], None),
        (["%[[B:[a-z0-9]+]]: i32 {llvm.noundef}"], None),
    ],
    ids=lambda each: " ".join(each) if isinstance(each, list) else str(each),
)
def test_position(header, position):
    assert returned_argument(*header) == position
