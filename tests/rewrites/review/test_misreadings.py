"""CHECK lines that could be taken for another program than FileCheck accepts."""

import pytest

from rewrites.review import claims_from_patch
from rewrites.text import Text
from semantics.readings import Switch


def review(body, *checks, before="", type="i8"):
    lines = "".join(f"// CHECK{check}\n" for check in ("-LABEL: @f", *checks))
    function = f"func.func @f(%a: {type}, %b: {type}) -> {type} {{\n{body}\nreturn %r : {type}\n}}"
    (claim,) = claims_from_patch(Text(f"{before}\n{lines}{function}", "t.mlir"), None)
    return claim


DOUBLE = "%r = arith.addi %a, %a : i8"


def test_a_capture_with_a_suffix_is_another_value():
    (pair,) = review(
        DOUBLE,
        ": %[[C:.*]] = arith.constant 1 : i8",
        ": %[[C]]_0 = arith.constant 2 : i8",
        ": %[[R:.*]] = arith.muli %arg0, %[[C]] : i8",
        ": return %[[R]] : i8",
    ).pairs
    one, _, product, _ = pair.target.ops()
    assert product.operands[1] == one.results[0]


@pytest.mark.parametrize(
    ("body", "checks", "words"),
    [
        (
            DOUBLE,
            [
                ': %[[R:.*]]:2 = "arith.mului_extended"(%arg0, %arg1) : (i8, i8) -> (i8, i8)',
                ": return %[[R]]",
            ],
            "which of several results",
        ),
        (DOUBLE, ["-SAME: (%arg0: i8) -> i8", "-NEXT: return %arg0"], "number of arguments"),
        (f"vector.print %a : i8\n{DOUBLE}", [": return %arg0"], "each vector.print"),
        (
            f'%c = arith.cmpi eq, %a, %b : i8\ncf.assert %c, "x"\n{DOUBLE}',
            [": return %arg0"],
            "each cf.assert",
        ),
    ],
)
def test_no_target_is_guessed(body, checks, words):
    settled = review(body, *checks).settled
    assert settled.verdict == "unknown"
    assert words in settled.reason


def test_a_callee_is_not_taken_from_another_module():
    callee = "func.func private @g(%x: i8) -> i8 {\nreturn %x : i8\n}\n"
    test = "// CHECK-LABEL: @f\n// CHECK-NEXT: return %arg0\n"
    test += "func.func @f(%a: i8) -> i8 {\n%r = call @g(%a) : (i8) -> i8\nreturn %r : i8\n}\n"
    text = f"module @a {{\n{callee}{test}}}\nmodule @b {{\n{callee}}}\n"
    (claim,) = claims_from_patch(Text(text, "t.mlir"), None)
    assert claim.settled.verdict == "unsupported"


NARROW = "--convert-arith-to-llvm=index-bitwidth=32"


@pytest.mark.parametrize(
    ("commands", "is_narrow"),
    [
        (["mlir-opt %s \\", f"{NARROW} | FileCheck %s", "mlir-opt %s --cse"], True),
        (["mlir-opt %s --cse | FileCheck %s", f"mlir-opt %s {NARROW}"], False),
        (["mlir-opt %s --cse | FileCheck %s", f"mlir-opt %s {NARROW} | FileCheck %s"], False),
    ],
)
def test_the_run_line_gives_the_width_of_an_index(commands, is_narrow):
    claim = review(
        "%i = arith.index_cast %a : i64 to index\n%r = arith.index_cast %i : index to i64",
        ": %[[T:.*]] = llvm.trunc %arg0 : i64 to i32",
        ": %[[R:.*]] = llvm.sext %[[T]] : i32 to i64",
        ": return %[[R]] : i64",
        before="\n".join(f"// RUN: {command}" for command in commands),
        type="i64",
    )
    assert (Switch.INDEX_32 in claim.switches) == is_narrow


def test_a_prefix_that_a_define_gives_is_reviewed():
    before = (
        "// DEFINE: %{check} = FileCheck %s --check-prefix=FOLD\n// RUN: mlir-opt %s | %{check}"
    )
    claim = review(DOUBLE, before=f"{before}\n// FOLD-LABEL: @f\n// FOLD-NEXT: return %arg1")
    assert [op.name for op in claim.pairs[0].target.ops()] == ["func.return"]


def test_a_line_with_an_op_without_semantics_is_unsupported():
    claim = review(DOUBLE, ": %[[R:.*]] = emitc.call_opaque", ": return %[[R]]")
    assert (claim.settled.verdict, claim.settled.unsupported) == (
        "unsupported",
        "emitc.call_opaque",
    )


def test_a_latin_1_byte_in_a_mail_header_loses_nothing(tmp_path):
    lines = ["// CHECK-LABEL: @f", "// CHECK-NEXT: return %arg0", "func.func @f(%a: i8) -> i8 {"]
    lines += [DOUBLE, "return %r : i8", "}"]
    hunk = "--- /dev/null\n+++ b/T.MLIR\n@@ -0,0 +1,6 @@\n" + "".join(f"+{x}\n" for x in lines)
    patch = tmp_path / "a.patch"
    patch.write_bytes(f"From: caf\xe9\n\n{hunk}".encode("latin-1"))
    [claim] = claims_from_patch(patch, None)
    assert claim.pairs
