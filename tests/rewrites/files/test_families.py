import re
from pathlib import Path

import pytest

from rewrites.claim import Combination
from rewrites.files.claims import claims_in_text
from rewrites.files.op_ranges import parse_op_range
from rewrites.mlir.dialects import has_elementwise_trait

PAIR = """!T = i32
!TT = i16
func.func @src(%x: !T, %y: !TT) -> !T {
  %s, %o = arith.addui_extended %y, %y : !TT, i1
  %r = arith.addi %x, %x : !T
  return %r : !T
}
func.func @tgt(%x: !T, %y: !TT) -> !T {
  return %x : !T
}
"""
HEADERS = Path("/usr/lib/llvm-22/include/mlir/Dialect")


def family(*lines, text=PAIR):
    [found] = claims_in_text("".join(f"// FORALL: {line}\n" for line in lines) + text, "f.mlir")
    return found


def test_lines_multiply_and_ill_typed_instances_are_skipped():
    claim = family("!T in i1..i2, vector<2xf32>", "arith.addi in arith.muli, arith.addf")
    assert [pair.label for pair in claim.pairs] == [
        "i1, arith.muli",
        "i2, arith.muli",
        "vector<2xf32>, arith.addf",
    ]
    assert (claim.combination, claim.skipped) == (Combination.FAMILY, 3)
    assert claim.notes[0].startswith("the first ill-typed instance is at i1, arith.addf: ")
    source = claim.pairs[2].source
    assert list(map(str, source.entry.argument_types)) == ["vector<2xf32>", "i16"]
    assert [(op.name, op.location.line) for op in source.ops()][1] == ("arith.addf", 7)


def test_replacements_are_simultaneous():
    text = PAIR.replace("  return %r", "  %m = arith.muli %x, %x : !T\n  return %r")
    [pair] = family("arith.addi in arith.muli", "arith.muli in arith.addi", text=text).pairs
    assert [op.name for op in pair.source.ops()][1:3] == ["arith.muli", "arith.addi"]


def test_other_pairs_neither_join_nor_spoil_a_family():
    plain = "func.func @src2() { return }\nfunc.func @tgt2() { return }\n"
    floats = PAIR.split("\n", 2)[2].replace("@src", "@src3").replace("@tgt", "@tgt3")
    text = f"// FORALL: !T in i8, f32\n{PAIR}{plain}{floats.replace('arith.addi', 'llvm.or')}"
    text = text.replace("%r = llvm.or %x, %x : !T", "%r = llvm.freeze %x : !T")
    labels = [[pair.label for pair in claim.pairs] for claim in claims_in_text(text, "f.mlir")]
    assert labels == [["i8"], [""], ["i8", "f32"]]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["!T in f16, f32"], "no valid instance"),
        (["!T in i8, i1-i7"], "cannot read 'i1-i7'"),
        (["!T in i8, il6"], "cannot read 'il6'"),
        (["!T in i8", "!TT in i8, vector<4i8>"], "cannot read 'vector<4i8>'"),
        (["arith.addi in arith.addi, arith.sub"], "no op arith.sub"),
        (["arith.addi in arith.addi, arth.subi"], "no op arth.subi"),
        (["!T in i1..i1000", "!TT in i1..i101"], "101,000 instances"),
        (["!T in i1..i999999999"], "limit is 100,000"),
        (["!T in i8..i1"], "rising range"),
        (["!U in i8"], "definition of !U"),
        (["arith.subi in arith.muli"], "not used"),
        (["arith.addi in i8"], "not the name of an op"),
        (["!T in i8", "!T in i16"], "two FORALL lines"),
        (["!T"], "FORALL reads"),
        (["arith.addi in ops(fast)"], "unknown property"),
        (["arith.addi in ops(pure)"], "generic form"),
    ],
)
def test_bad_families(lines, words):
    bad = family(*lines)
    assert words in bad.message
    assert bad.location.line == len(lines)


def ops_admitted(properties, second, result="i32"):
    body = f"""(%x: i32, %y: i32) -> {result} {{
      %three = arith.constant 3 : i32
      %r = "any.op"(%x, {second}) : (i32, i32) -> {result}
      return %r : {result}
    }}
    """
    claim = family(f"any.op in ops({properties})", text=f"func.func @src{body}func.func @tgt{body}")
    assert claim.notes[0].startswith("any.op, admitted: ")
    return {pair.label for pair in claim.pairs}


def test_a_division_is_pure_only_by_a_constant():
    by_variable, by_constant = (ops_admitted("elementwise, pure", y) for y in ("%y", "%three"))
    assert "arith.addi" in by_variable
    assert "llvm.add" not in by_variable
    assert {"arith.divui", "arith.divsi"} <= by_constant - by_variable
    assert "arith.divui" in ops_admitted("elementwise, arity=2", "%y")


def test_a_range_tries_each_predicate():
    admitted = ops_admitted("dialect=llvm", "%y", result="i1")
    assert {"llvm.icmp eq", "llvm.icmp uge"} <= admitted
    assert all(label.startswith("llvm.") for label in admitted)


@pytest.mark.skipif(not HEADERS.is_dir(), reason="needs libmlir-22-dev")
@pytest.mark.parametrize("dialect", ["Arith", "Math", "GPU", "Vector", "Index", "Shape", "SPIRV"])
def test_elementwise_is_mlirs_own_trait(dialect):
    header = (HEADERS / dialect / "IR" / f"{dialect}Ops.h.inc").read_text()
    ops = re.findall(r'public ::mlir::Op<(.*)(?s:.*?)StringLiteral\("(\w+\.[\w.]+)"\)', header)
    assert ops
    for traits, name in ops:
        assert has_elementwise_trait(name) == ("OpTrait::Elementwise" in traits), name


def test_an_alias_counts_as_used_inside_a_shape():
    body = "(%x: vector<4x!A>) { return }\n"
    claim = family("!A in i1, f32", text=f"!A = i8\nfunc.func @src{body}func.func @tgt{body}")
    types = [str(pair.source.entry.argument_types[0]) for pair in claim.pairs]
    assert types == ["vector<4xi1>", "vector<4xf32>"]


def test_a_range_admits_our_own_ops_only_by_name():
    def dialects(properties):
        found = parse_op_range(f"ops({properties})").candidates(1)
        return {candidate.name.partition(".")[0] for candidate in found}

    assert "math" in dialects("arity=1")
    assert not {"gcn", "refine"} & dialects("arity=1")
    assert dialects("dialect=gcn") == {"gcn"}


def test_a_large_family_comes_in_parts():
    padded = PAIR.replace("!TT = i16", f'!TT = i16\n#long = "{"x" * 100_000}"')
    parts = list(claims_in_text(f"// FORALL: !T in f32, i1..i6\n{padded}", "f.mlir"))
    assert [(len(part.pairs), part.continues) for part in parts] == [
        (2, True),
        (3, True),
        (1, False),
    ]
    assert parts[-1].skipped == 1
