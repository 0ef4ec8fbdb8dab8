"""Ops that a rewrite file defines in MLIR."""

import re

import pytest

from rewrites.claim import BadInput
from rewrites.definitions.claims import with_given_definitions
from rewrites.definitions.library import Library
from rewrites.files.claims import claims_in_text
from tests.pairs import decision, pair, read_claim, verdict


def define(op, signature, body, marks=""):
    """`;` ends a line, and `%r` is returned."""
    body, result = body.replace(";", "\n"), signature.rpartition("-> ")[2]
    attributes = f'attributes {{refine.defines = "{op}"{marks}}}'
    header = f"func.func @{op.replace('.', '_')}{signature} {attributes}"
    return f"{header} {{\n{body}\nreturn %r : {result}\n}}\n"


def use(op, type, target, attributes="", operands=("%a",)):
    types = ", ".join([type] * len(operands))
    source = f'%r = "{op}"({", ".join(operands)}) {attributes} : ({types}) -> {type}'
    return pair(f"(%a: {type}, %b: {type}) -> {type}", source, target.replace("$", type))


ADD = "%r = arith.addi %x, %x : i8"
DOUBLE = define("my.double", "(%x: i8) -> i8", ADD)
LIFTED = define("my.double", "(%x: i8) -> i8", ADD, ", refine.elementwise")
TWICE, SQUARE = "%r = arith.addi %a, %a : $", "%r = arith.muli %a, %a : $"
TOP = "%n = arith.constant {} : {T}; %r = arith.shrui %x, %n : {T}"
SIGN = "!T = i8\n" + define("my.sign", "(%x: !T) -> !T", TOP.format("width(!T) - 1", T="!T"))
SIGN_OF_I8 = define("my.sign", "(%x: i8) -> i8", TOP.format(7, T="i8"))
SHIFT = "%n = arith.constant {} : $; %r = arith.shrui %a, %n : $".format
SCALE = define(
    "my.scale",
    '(%x: i8, %by: i8 {refine.attribute = "by", refine.default = 2 : i8}) -> i8',
    "%r = arith.muli %x, %by : i8",
)
KEEP = define(
    "my.keep",
    '(%x: i8, %c: i1 {refine.attribute = "mode", refine.equals = #my.mode<same>}) -> i8',
    "%d = arith.addi %x, %x : i8; %r = arith.select %c, %x, %d : i8",
)
FLAGGED = KEEP.replace('"mode", refine.equals = #my.mode<same>', '"same"')
SMALL = define(
    "my.small",
    "(%x: i8) -> i8",
    "%n = arith.constant 9 : i8; %c = arith.cmpi ult, %x, %n : i8; llvm.intr.assume %c : i1;"
    "%r = arith.ori %x, %x : i8",
    ", refine.elementwise",
)
FREEZE = define("my.freeze", "(%x: i8) -> i8", "%r = llvm.freeze %x : i8", ", refine.elementwise")
MASKED = "%n = arith.constant {} : $; %r = arith.andi %a, %n : $".format
QUADRUPLE = define(
    "my.quad", "(%x: i8) -> i8", '%y = "my.double"(%x) : (i8) -> i8; %r = arith.addi %y, %y : i8'
)
MEANS = "// MEANS: my.add, my.plus = arith.addi\n"
BOTH, SWAPPED = ("%a", "%b"), "%r = arith.addi %b, %a : $"
PURE = "// PURE: my.hash\n"
HASH = '%r = "my.hash"({}) : ($) -> $'.format
HINT = "// INERT: hint\n"
SLOT = "// MEANS: my.slot = memref.alloca\n"
THROUGH_SLOT = (
    '%m = "my.slot"() {operandSegmentSizes = array<i32: 0, 0>} : () -> memref<i8>;'
    "memref.store %a, %m[] : memref<i8>; %r = memref.load %m[] : memref<i8>"
)


def sends(*attributes):
    return pair("(%a: i8)", *(f'"my.send"(%a) {each} : (i8) -> ()' for each in attributes))


CASES = {
    "it means its body": (DOUBLE + use("my.double", "i8", TWICE), "proved"),
    "and nothing else": (DOUBLE + use("my.double", "i8", SQUARE), "refuted"),
    "at any width": (DOUBLE + use("my.double", "index", TWICE), "proved"),
    "but not on floats": (DOUBLE + use("my.double", "f32", "return %a"), "unsupported"),
    "nor on vectors": (DOUBLE + use("my.double", "vector<2xi8>", TWICE), "unsupported"),
    "unless elementwise": (LIFTED + use("my.double", "tensor<?x3xi16>", TWICE), "proved"),
    "elementwise and wrong": (LIFTED + use("my.double", "vector<2xi8>", SQUARE), "refuted"),
    "an alias is any type": (SIGN + use("my.sign", "i32", SHIFT(31)), "proved"),
    "whose width it follows": (SIGN + use("my.sign", "i32", SHIFT(7)), "refuted"),
    "a literal ties it to a type": (SIGN_OF_I8 + use("my.sign", "i32", SHIFT(7)), "unsupported"),
    "even one that looks like -1": (
        SIGN_OF_I8.replace("7", "255").replace("shrui", "xori") + use("my.sign", "i32", TWICE),
        "unsupported",
    ),
    "an attribute": (SCALE + use("my.scale", "i8", "return %a", "{by = 1 : i8}"), "proved"),
    "another value of it": (SCALE + use("my.scale", "i8", TWICE, "{by = 3 : i8}"), "refuted"),
    "its default": (SCALE + use("my.scale", "i8", TWICE), "proved"),
    "one that is too large": (SCALE + use("my.scale", "i8", TWICE, "{by = 258}"), "unsupported"),
    "one that would change sign": (
        SCALE + use("my.scale", "i8", TWICE, "{by = 128}"),
        "unsupported",
    ),
    "unless it is unsigned": (SCALE + use("my.scale", "i8", TWICE, "{by = 128 : ui8}"), "refuted"),
    "the least that fits": (SCALE + use("my.scale", "i8", TWICE, "{by = -128}"), "refuted"),
    "an empty list not mentioned": (
        SCALE + use("my.scale", "i8", TWICE, "{on = []}"),
        "unsupported",
    ),
    "one not mentioned": (SCALE + use("my.scale", "i8", TWICE, "{exact}"), "unsupported"),
    "one that is inert": (
        "// INERT: exact of my.scale\n" + SCALE + use("my.scale", "i8", TWICE, "{exact}"),
        "proved",
    ),
    "inert elsewhere": (
        "// INERT: exact of my.other\n" + SCALE + use("my.scale", "i8", TWICE, "{exact}"),
        "unsupported",
    ),
    "inert on an event": (HINT + sends("{hint = 1, to = 2}", "{to = 2}"), "proved"),
    "whose other attributes count": (HINT + sends("{hint, to = 1}", "{hint, to = 2}"), "refuted"),
    "inert on a pure op": (HINT + PURE + use("my.hash", "i8", HASH("%a"), "{hint}"), "proved"),
    "a built-in flag is never inert": (
        "// INERT: overflowFlags\n"
        + pair(
            "(%a: i8) -> i8", *(f"%r = arith.addi %a, %a {f} : i8" for f in ("", "overflow<nsw>"))
        ),
        "refuted",
    ),
    "nor is noundef": (
        "// INERT: llvm.noundef\nfunc.func @src(%a: i8) -> i8 { return %a : i8 }\n"
        "func.func @tgt(%a: i8 {llvm.noundef}) -> i8 { return %a : i8 }",
        "refuted",
    ),
    "an enum": (KEEP + use("my.keep", "i8", "return %a", "{mode = #my.mode<same>}"), "proved"),
    "its other case": (KEEP + use("my.keep", "i8", TWICE, "{mode = #my.mode<two>}"), "proved"),
    "an enum that is missing": (KEEP + use("my.keep", "i8", TWICE), "unsupported"),
    "a flag": (FLAGGED + use("my.keep", "i8", "return %a", "{same}"), "proved"),
    "a flag left out": (FLAGGED + use("my.keep", "i8", TWICE), "proved"),
    "a precondition": (SMALL + use("my.small", "i8", MASKED(15)), "proved"),
    "too little of one": (SMALL + use("my.small", "i8", MASKED(7)), "refuted"),
    "one on each element": (SMALL + use("my.small", "vector<3xi8>", MASKED("dense<15>")), "proved"),
    "a choice for each element": (
        FREEZE + use("my.freeze", "vector<3xi8>", "%r = llvm.freeze %a : $"),
        "proved",
    ),
    "one uses another": (
        DOUBLE + QUADRUPLE + use("my.quad", "i8", SHIFT(2).replace("shrui", "shli")),
        "proved",
    ),
    "a call to a library": (
        "func.func private @floorf(f32) -> f32\n"
        + define("my.floor", "(%x: f32) -> f32", "%r = func.call @floorf(%x) : (f32) -> f32")
        + use("my.floor", "f32", "%r = math.floor %a : $"),
        "proved",
    ),
    "a synonym": (MEANS + use("my.plus", "i8", SWAPPED, operands=BOTH), "proved"),
    "on types that do not fit": (
        MEANS + use("my.add", "f32", "return %a", "", BOTH),
        "unsupported",
    ),
    "with a stray flag": (MEANS + use("my.add", "i8", SWAPPED, "{sat}", BOTH), "unsupported"),
    "with the other's attribute": (
        "// MEANS: my.c = arith.constant\n"
        + use("my.c", "i8", "%r = arith.constant 5 : $", "{value = 5 : i8}", ()),
        "proved",
    ),
    "whose buffer outlives it": (
        SLOT + pair("(%a: i8) -> i8", THROUGH_SLOT, "return %a"),
        "proved",
    ),
    "so that using it is no UB": (
        SLOT + pair("(%a: i8) -> i8", THROUGH_SLOT, TWICE.replace("$", "i8")),
        "refuted",
    ),
    "a function's stack does not": (
        define("my.slot", "() -> memref<i8>", "%r = memref.alloca() : memref<i8>")
        + pair("(%a: i8) -> i8", re.sub("{.*?}", "", THROUGH_SLOT), "return %a"),
        "unsupported",
    ),
    "of a defined op": (
        DOUBLE + "// MEANS: my.twice = my.double\n" + use("my.twice", "i8", TWICE),
        "proved",
    ),
    "a pure op may be dropped": (
        PURE + use("my.hash", "i8", HASH("%b").replace("%r", "%x") + ";" + HASH("%a")),
        "proved",
    ),
    "it refutes nothing": (PURE + use("my.hash", "i8", HASH("%b")), "unknown"),
    "nor ignores attributes": (PURE + use("my.hash", "i8", HASH("%a"), "{seed = 1}"), "unknown"),
    "an earlier chunk's": (DOUBLE + "// -----\n" + use("my.double", "i8", TWICE), "proved"),
    "defined anew": (
        DOUBLE + "// -----\n" + DOUBLE.replace("addi", "muli") + use("my.double", "i8", SQUARE),
        "proved",
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_the_verdict(text, expected):
    assert verdict(text) == expected


def test_a_report_names_the_definition_and_blames_the_op():
    text = SMALL + pair("(%a: i8) -> i8", "return %a", '%r = "my.small"(%a) : (i8) -> i8')
    found = decision(text)
    shown = found.counterexample
    assert (shown.op, shown.target) == ("my.small", ())
    assert '"my.small"(%a)' in text.splitlines()[shown.location.line - 1]
    assert (found.assumptions[0].name, found.assumptions[0].meaning) == (
        "definition of my.small",
        "The one at test.mlir:1.",
    )


def test_a_reproducer_carries_what_it_needs_and_no_more():
    text = SIGN + DOUBLE + QUADRUPLE + MEANS + use("my.quad", "i8", TWICE)
    claim = read_claim(text)
    carried = read_claim(claim.pairs[0].standalone)
    assert sorted(carried.definitions.by_op) == ["my.double", "my.quad"]
    assert verdict(claim.pairs[0].standalone) == "refuted"
    # It can be checked beside the definitions that it came from.
    assert not isinstance(with_given_definitions(carried, claim.definitions), BadInput)


USE = use("my.double", "i8", TWICE)
LOOP = define("my.double", "(%x: i8) -> i8", '%r = "my.quad"(%x) : (i8) -> i8')
BAD = {
    "arity": (
        DOUBLE + use("my.double", "i8", TWICE, "", BOTH),
        1,
        "is 1 here, but 2 at test.mlir:6",
    ),
    "recursion": (LOOP + QUADRUPLE + USE, 1, "recursive: my.double uses my.quad uses my.double"),
    "a recursive call": (
        define("my.double", "(%x: i8) -> i8", "%r = func.call @my_double(%x) : (i8) -> i8") + USE,
        1,
        "recursive",
    ),
    "twice": (DOUBLE + "// PURE: my.double\n" + USE, 5, "already defined at test.mlir:1"),
    "one of ours": ("\n// MEANS: arith.addi = arith.subi\n" + USE, 2, "already has a meaning"),
    "by an unknown op": (QUADRUPLE + USE, 1, "my.double, which has no meaning"),
    "a short form": ("// MEANS: my.double arith.addi\n" + USE, 1, "write this line like"),
    "no op": (DOUBLE.replace('"my.double"', "1") + USE, 1, "must name an op"),
    "a misspelt mark": (LIFTED.replace("elementwise", "elementwize") + USE, 1, "means nothing"),
    "no body": ('func.func private @f() attributes {refine.defines = "my.f"}\n' + USE, 1, "body"),
    "a terminator": ("// MEANS: my.if = cf.cond_br\n" + USE, 1, "only a plugin"),
}


@pytest.mark.parametrize(("text", "line", "words"), BAD.values(), ids=BAD)
def test_a_bad_definition_is_an_error_at_its_line(text, line, words):
    (found,) = claims_in_text(text, "test.mlir")
    error = found if isinstance(found, BadInput) else with_given_definitions(found, Library())
    assert (error.location.line, words in error.message) == (line, True), error
