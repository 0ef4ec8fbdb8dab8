"""Files as MLIR's tools write them, and functions that could be passed over in silence."""

import shutil
import subprocess

import pytest

from proofs.run.inputs import of_files
from rewrites.changes.compare import claims_from_comparison
from rewrites.claim import BadInput, Claim, Unchecked
from rewrites.files.claims import claims_in_file
from rewrites.review import claims_from_patch
from rewrites.text import Text
from tests.pairs import pair, read_claim, verdict

needs_22 = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")

PAIR = pair("(%x: i8) -> i8", "%r = arith.addi %x, %x : i8", "%r = arith.muli %x, %x : i8")


def found_in(text, mlir_opt=None):
    return list(claims_in_file(Text(text, "test.mlir"), mlir_opt))


def compared(before, after, mlir_opt=None):
    return list(claims_from_comparison(Text(before, "a.mlir"), Text(after, "b.mlir"), mlir_opt))


def printed(text, *flags):
    command = ["mlir-opt-22", *flags]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True)


def identity(name):
    return f"func.func @{name}(%x: i8) -> i8 {{ return %x : i8 }}\n"


def test_a_function_of_any_dialect_gets_a_result():
    function = "emitc.func @{}(%x: i32) -> i32 {{ emitc.return %x : i32 }}\n"
    assert verdict(function.format("src") + function.format("tgt")) == "proved"


@pytest.mark.parametrize(
    ("source", "target"),
    [("Src2", "Tgt2"), ("add_src", "add_tgt"), ("source", "target"), ("before", "after")],
)
def test_names_that_look_like_a_pair_are_an_error(source, target):
    [bad] = [
        x for x in found_in(PAIR + identity(source) + identity(target)) if isinstance(x, BadInput)
    ]
    assert f"@{source} and @{target} look like a pair" in bad.message


def test_a_function_that_no_pair_reaches_is_named():
    calling = pair("(%x: i8) -> i8", "%r = call @called(%x) : (i8) -> i8", "return %x")
    spare, claim = found_in(
        "// WAIVE: only this\n" + identity("spare") + identity("called") + calling
    )
    assert (type(spare), spare.location.line, claim.waiver) == (Unchecked, 2, "")
    assert "@spare" in spare.what


def test_compare_names_a_function_that_only_the_second_file_has():
    _, new = compared(identity("f"), identity("f") + identity("g"))
    assert (str(new.location), new.what[:2]) == ("b.mlir:2", "@g")


REACHED = {
    "spec-constant": """spirv.module Logical GLSL450 {
      spirv.SpecConstant @sc = NUMBER : i32
      spirv.func @f() -> i32 "None" {
        %r = spirv.mlir.referenceof @sc : i32
        spirv.ReturnValue %r : i32
      }
    }""",
    "through-a-global": """llvm.mlir.global constant @inner(NUMBER : i32) : i32
      llvm.mlir.global constant @outer() : !llvm.ptr {
        %p = llvm.mlir.addressof @inner : !llvm.ptr
        llvm.return %p : !llvm.ptr
      }
      llvm.func @f() -> !llvm.ptr {
        %p = llvm.mlir.addressof @outer : !llvm.ptr
        llvm.return %p : !llvm.ptr
      }""",
    "nested-and-named-by-an-unknown-op": """module @inner {
        func.func @g() -> i8 { %c = arith.constant NUMBER : i8
        return %c : i8 }
      }
      func.func @f() { "other.launch"() {kernel = @inner::@g} : () -> ()
      return }""",
}


@pytest.mark.parametrize("text", REACHED.values(), ids=REACHED)
def test_a_function_changes_with_any_symbol_that_it_reaches(text):
    one, two = text.replace("NUMBER", "1"), text.replace("NUMBER", "2")
    assert compared(one, one)[-1].settled.verdict == "unchanged"
    changed = compared(one, two)[-1]
    assert changed.pairs or changed.settled.verdict == "unknown"


def test_an_unknown_op_is_not_the_same_once_a_symbol_that_it_names_has_changed():
    text = REACHED["nested-and-named-by-an-unknown-op"]
    claim = compared(text.replace("NUMBER", "1"), text.replace("NUMBER", "2"))[-1]
    assert "other.launch names @g" in claim.settled.reason


OLDER_SPELLINGS = [
    '%r = llvm.fcmp "oeq" %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32',
    "%r = tosa.clamp %t {max_val = 1.0 : f32, min_val = 0.0 : f32, nan_mode = IGNORE}"
    " : (tensor<2xf32>) -> tensor<2xf32>",
    "%r = memref.alloc() {alignment = 64 : i64, marker} : memref<f32>",
    "memref.store %x, %m[] {nontemporal = true} : memref<f32>",
    "%r = vector.load %m[] {alignment = 4 : i64} : memref<f32>, vector<f32>",
    "%r = llvm.load %p {alignment = 4 : i64} : !llvm.ptr -> f32",
    "%r = vector.extract_strided_slice %v {sizes = [1], strides = [1],\noffsets = [1]}"
    " : vector<2xf32> to vector<1xf32>",
]


@pytest.mark.parametrize("op", OLDER_SPELLINGS, ids=lambda op: op.removeprefix("%r = ").split()[0])
def test_the_bundled_parser_reads_what_mlir_22_prints(op):
    arguments = "(%x: f32, %t: tensor<2xf32>, %m: memref<f32>, %p: !llvm.ptr, %v: vector<2xf32>)"
    first, last = read_claim(pair(arguments, op, "")).pairs[0].source.ops()
    assert first.attributes
    assert last.location.line == 3 + op.count("\n")


ONLY_IN_22 = "%r = test.value_with_bounds {max = 1 : index, min = 0 : index}"


@needs_22
def test_check_compare_and_review_parse_with_the_users_program():
    text = pair("() -> index", ONLY_IN_22, ONLY_IN_22)
    assert [type(each) for each in found_in(text)] == [BadInput]
    assert [type(each) for each in found_in(text, "mlir-opt-22")] == [Claim]
    assert [each.settled.verdict for each in compared(text, text, "mlir-opt-22")] == [
        "unchanged"
    ] * 2
    test = """// CHECK-LABEL: @f
    // CHECK-NEXT: %[[R:.*]] = arith.extsi %arg0 : i0 to i8
    // CHECK-NEXT: return %[[R]]
    func.func @f(%x: i0) -> i8 {
      %r = arith.extui %x : i0 to i8
      return %r : i8
    }"""
    [claim] = claims_from_patch(Text(test, "test.mlir"), None, "mlir-opt-22")
    assert [op.name for op in claim.pairs[0].target.ops()] == ["arith.extsi", "func.return"]


@needs_22
@pytest.mark.parametrize("parser", [None, "mlir-opt-22"])
def test_bytecode(tmp_path, parser):
    file = tmp_path / "pair.mlirbc"
    file.write_bytes(data := printed(PAIR, "--emit-bytecode").stdout)
    [claim] = claims_in_file(file, parser)
    assert claim.source_hash == read_claim(PAIR).source_hash
    file.write_bytes(data[:40])
    [bad] = claims_in_file(file, parser)
    assert isinstance(bad, BadInput)


@needs_22
def test_a_dump_of_the_ir_after_each_pass_is_named_as_such():
    dump = printed(PAIR, "-cse", "-canonicalize", "--mlir-print-ir-after-all").stderr.decode()
    [bad] = found_in(dump)
    assert "--mlir-print-ir-after-all" in bad.message


def test_a_reproducer_holds_only_the_aliases_that_it_uses():
    aliases = '#loc1 = loc("a":1:1)\n!I = i8\n!V = vector<2x!I>\n!Other = i16\n'
    claim = read_claim(aliases + pair("(%r: !V) -> !V", "", ""))
    assert claim.pairs[0].standalone.startswith("!I = i8\n!V = vector<2x!I>\nfunc.func @src")


def test_a_folder_stands_for_its_linked_and_upper_case_files_once_each(tmp_path):
    for name in "top/real/a.mlir", "top/UP.MLIR", "top/b.mlirbc", "top/c.txt", "outside/d.mlir":
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(PAIR)
    for link, folder in ("again", "top/real"), ("link", "outside"), ("loop", "top"):
        (tmp_path / "top" / link).symlink_to(tmp_path / folder)
    files = [
        loader.file.removeprefix(f"{tmp_path}/top/") for loader in of_files([tmp_path / "top"])
    ]
    assert files == ["UP.MLIR", "b.mlirbc", "link/d.mlir", "real/a.mlir"]
