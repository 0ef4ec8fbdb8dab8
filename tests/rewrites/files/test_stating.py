"""WHERE lines, computed constants, splats, and families over keywords and flags."""

import re
from pathlib import Path

import pytest

from proofs.prover import decide
from proofs.settings import Settings
from rewrites.claim import BadInput
from rewrites.files.claims import claims_in_text
from tests.pairs import pair, read_claim, verdict

SAME = "return %x"
TWO_TYPES = "// FORALL: !A in i1..i3, f16\n// FORALL: !B in i2, vector<2xi3>\n!A = i8\n!B = i8\n"
TWO_TYPES += pair("(%x: !A, %y: !B) -> !A", SAME, SAME)


def labels(text):
    return [each.label for each in read_claim(text).pairs]


def verdicts(text):
    pairs = read_claim(text).pairs
    return {each.label: decide(each, Settings(timeout=60)).verdict.value for each in pairs}


def error(text):
    bad = list(claims_in_text(text, "f.mlir"))[-1]
    assert isinstance(bad, BadInput)
    return str(bad)


def over(types, source, target=SAME):
    return f"// FORALL: !T in {types}\n!T = i32\n" + pair("(%x: !T) -> !T", source, target)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("width(!A) < width(!B)", ["i1, i2", "i1, vector<2xi3>", "i2, vector<2xi3>"]),
        ("2 * width(!A) == width(!B)", ["i1, i2"]),
        ("!A == !B", ["i2, i2"]),
        ('!B == "vector<2 x !A>"', ["i3, vector<2xi3>"]),
        ("is_float(!A) && !is_scalar(!B)", ["f16, vector<2xi3>"]),
        ("1 < width(!A) <= width(!B) and !B == i2", ["i2, i2"]),
        ("is_scalar(!B) and (!A == i1 || width(!A)%8 == 0)", ["i1, i2", "f16, i2"]),
        ("is_scalar(!B) and not is_power_of_2(width(!A))", ["i3, i2"]),
        ("is_integer(!A) and umax(!A) == smax(!B)", ["i1, i2", "i2, vector<2xi3>"]),
    ],
)
def test_where_keeps_the_instances_that_meet_it(condition, kept):
    claim = read_claim(f"// WHERE: {condition}\n{TWO_TYPES}")
    assert ([each.label for each in claim.pairs], claim.skipped, claim.notes) == (kept, 0, ())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("WHERE: width(!A) <", "cannot read the expression"),
        ("WHERE: width(!C) < 8", "!C is not defined"),
        ("WHERE: wdith(!A) < 8", "no function wdith"),
        ("WHERE: width(!A)", "not a condition"),
        ("WHERE: !A < !B", "do not suit"),
        ("WHERE: !A != 8", "do not suit"),
        ("WHERE: !A != il6", "il6 is not defined"),
        ("WHERE: __import__('os').getpid() > 0", "cannot read the expression"),
        ("WHERE: %z != 0", "%z is not an argument"),
        ("WHERE: %x < 0", "compare with slt"),
        ("WHERE: %x == %y", "need one type"),
        ("WHERE width(!A) < 8", "misspelt"),
        ("where: width(!A) < 8", "misspelt"),
    ],
)
def test_a_bad_where_is_an_error_on_its_line(line, words):
    found = claims_in_text(f"// {line}\n{TWO_TYPES}", "f.mlir")
    [bad] = [each for each in found if isinstance(each, BadInput)]
    assert (bad.location.line, words in bad.message) == (1, True), bad


def test_a_where_must_have_instances_to_pick_and_leave_some():
    assert "none meets WHERE" in error(f"// WHERE: width(!A) > 99\n{TWO_TYPES}")
    assert "there is none" in error("// WHERE: 1 < 2\n" + pair("(%x: i8) -> i8", SAME, SAME))


def test_a_shared_where_passes_over_a_pair_without_its_types():
    other = pair("(%x: !A) -> !A", SAME, SAME).replace("@src", "@src2").replace("@tgt", "@tgt2")
    found = claims_in_text(f"// WHERE: !A == !B\n{TWO_TYPES}{other}", "f.mlir")
    assert [len(claim.pairs) for claim in found] == [1, 4]


@pytest.mark.parametrize(("condition", "wanted"), [("sge", "proved"), ("sle", "refuted")])
def test_a_where_on_arguments_is_a_precondition(condition, wanted):
    text = pair("(%x: i8) -> i8", "%r = math.absi %x : i8", SAME)
    assert verdict(f"// WHERE: {condition}(%x, 0)\n{text}") == wanted


@pytest.mark.parametrize(
    ("value", "type", "literal"),
    [
        ("width(!T) - width(i3)", "i8", "5"),
        ("smin(!T)", "i8", "-128"),
        ("smax(!T)", "i128", str(2**127 - 1)),
        ("umax(i4)", "vector<2xi8>", "dense<15>"),
        ("umax(!T)", "index", "-1"),
        ("smin(!T)", "i1", "1"),
        ("1 << width(!T) / 2", "tensor<3xi8>", "dense<16>"),
        ("log2(width(!T))", "i32", "5"),
        ("largest(!T)", "f16", "65504.0"),
        ("-smallest(!T)", "f32", "0x80000001"),
        ("smallest_normal(!T)", "f64", "0x0010000000000000"),
        ("-infinity(!T)", "vector<2xbf16>", "dense<0xFF80>"),
        ("precision(!T)", "f32", "24.0"),
        ("-3", "vector<2xi8>", "dense<-3>"),
        ("dense<1.5>", "f32", "1.5"),
    ],
)
def test_a_constant_follows_its_type(value, type, literal):
    sides = (f"%r = arith.constant {each} : !T" for each in (value, literal))
    assert verdict(f"!T = {type}\n" + pair("() -> !T", *sides)) == "proved"


def test_each_instance_has_its_own_constants():
    shift = "%n = arith.constant width(!T) - 1 : !T; %r = arith.shrsi %x, %n : !T"
    seven = "%n = arith.constant 7 : !T; %r = arith.shrsi %x, %n : !T"
    assert verdicts(over("i8, i9, vector<2xi8>", shift, seven)) == {
        "i8": "proved",
        "i9": "refuted",
        "vector<2xi8>": "proved",
    }


@pytest.mark.parametrize("op", ["llvm.mlir.constant({} : !T) : !T", "spirv.Constant {} : !T"])
@pytest.mark.parametrize("value", ["8", "width(!T)"])
def test_other_dialects_constants_follow_their_types_too(op, value):
    text = over("i8, vector<2xi8>", f"%r = {op.format(value)}", "%r = arith.constant 8 : !T")
    assert set(verdicts(text).items()) == {("i8", "proved"), ("vector<2xi8>", "proved")}


def test_a_bad_constant_costs_only_its_own_pair():
    good = pair("(%x: i8) -> i8", SAME, SAME).replace("@src", "@src2").replace("@tgt", "@tgt2")
    bad = pair("(%x: i8) -> i8", "%r = arith.constant smin(!U) : i8", SAME)
    first, second = claims_in_text(bad + good, "f.mlir")
    assert (str(first), second.name) == ("f.mlir:2: !U is not defined", "src2")


def test_a_listed_type_that_is_never_checked_is_named():
    claim = read_claim(over("f32, i1..i3, f16", "%r = arith.constant 2 : !T"))
    assert "every instance is ill-typed: !T = f32, i1, f16 (at f32: " in claim.notes[0]


def test_a_type_is_named_even_if_another_alias_admits_it():
    text = TWO_TYPES.replace("i2, vector<2xi3>", "f16, i2")
    text = text.replace("return", "%s = arith.addi %y, %y : !B\nreturn", 1)
    assert "!B = f16" in read_claim(text).notes[0]


COMPARED = pair(
    "(%x: i8, %slt: i8) -> i1",
    "%r = arith.cmpi slt, %x, %slt : i8",
    '%r = llvm.icmp "sgt" %slt, %x : i8',
)


def test_a_family_over_predicates():
    assert verdicts(f"// FORALL: slt in slt, sle\n{COMPARED}") == {
        "slt": "proved",
        "sle": "refuted",
    }
    assert labels(f'// FORALL: slt in slt, sle\n// WHERE: slt != "slt"\n{COMPARED}') == ["sle"]


def test_the_names_of_one_line_move_in_step():
    text = f"// FORALL: (slt, sgt) in (slt, sgt), (ule, uge), (ule, ugt)\n{COMPARED}"
    assert verdicts(text) == {"slt, sgt": "proved", "ule, uge": "proved", "ule, ugt": "refuted"}


def test_a_family_over_the_flags_of_each_op():
    add = "%r = arith.addi %x, %x overflow {} : i8"
    text = "#s = #arith.overflow<none>\n#t = #arith.overflow<nsw, nuw>\n"
    text += "// FORALL: #s in flags(nsw, nuw)\n// FORALL: #t in flags(nsw, nuw)\n"
    text += pair("(%x: i8) -> i8", add.format("#s"), add.format("#t"))
    found = verdicts(text)
    proved = [label for label in found if found[label] == "proved"]
    assert (len(found), len(proved)) == (16, 9)
    assert proved == labels(f"// WHERE: #t <= #s\n{text}")
    assert len(labels(f'// WHERE: "nsw" in #s and "nuw" not in #t\n{text}')) == 4


@pytest.mark.parametrize(
    ("line", "op", "wanted"),
    [
        ("nsw in flags(nsw, nuw)", "llvm.mul %x, %x {}", ["none", "nsw", "nuw", "nsw+nuw"]),
        ("exact in flags(exact)", "arith.shrui %x, %x {}", ["none", "exact"]),
    ],
)
def test_a_flag_in_the_code_stands_for_each_combination(line, op, wanted):
    flag = "exact" if "exact" in line else "overflow<nsw>"
    sides = (f"%r = {op.format(each)} : i4" for each in ("", flag))
    found = verdicts(f"// FORALL: {line}\n" + pair("(%x: i4) -> i4", *sides))
    assert found == {label: "proved" if label == "none" else "refuted" for label in wanted}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("slt in slt, sel", "no instance with sel is valid"),
        ("slt in slt, 3", "not a keyword"),
        ("ult in ult, ule", "not used"),
        ("i8 in i8, i16", "by an alias"),
        ("(slt, sgt) in (slt, sgt), ule", "not 2 single values"),
        ("arith.cmpi in flags(nsw)", "takes the place of a flag"),
        (f"slt in flags({', '.join(f'f{n}' for n in range(99))})", "the limit is"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_keyword_families(line, words):
    assert words in error(f"// FORALL: {line}\n{COMPARED}")


def test_the_recipes_in_the_manual_are_proved():
    page = (Path(__file__).parents[3] / "docs" / "rewrites.md").read_text()
    recipes = re.findall(r"```mlir\n(// EXPECT: proved\n.*?)```", page, re.DOTALL)
    assert [set(verdicts(recipe).values()) for recipe in recipes] == [{"proved"}] * 3
    assert [read_claim(recipe).skipped for recipe in recipes] == [0, 0, 0]


def test_the_statement_of_a_family_reads_back_as_that_family():
    text = f"// WHERE: !A != !C\n!C = i2\n{TWO_TYPES}"
    assert labels(read_claim(text).statement) == labels(text)
