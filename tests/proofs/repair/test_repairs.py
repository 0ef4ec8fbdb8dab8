import pytest

from proofs.prover import decide
from proofs.repair.tasks import repairs
from proofs.run.options import Options
from tests.pairs import pair, read_claim
from tests.proofs.repair.examples import merged_addends, rewrite

SAME = "return %x"
MASKED = "%o = constant 1; %m = subi %c, %o; %r = andi %x, %m"
DOUBLED = rewrite("x", "%r = addi %x, %x", "%o = constant 1; %r = shli %x, %o", "!T")


def verdicts(text, **options):
    claim = read_claim(text)
    settings = Options(timeout=60, **options).settings_for(claim)
    return claim, settings, {each.label: decide(each, settings).verdict for each in claim.pairs}


def repairs_of(text, **options):
    """By their words. Each must be a file that is proved as it stands."""
    claim, settings, known = verdicts(text, **options)
    assert "refuted" in known.values()
    found = list(repairs(claim.statement or claim.pairs[0].standalone, known, settings, 120))
    for repair in found:
        assert set(verdicts(repair.rewrite)[2].values()) == {"proved"}, repair.rewrite
    return {repair.words: repair for repair in found}


def family(text, *lines, aliases="!T = i8"):
    return "".join(f"// FORALL: {line}\n" for line in lines) + f"{aliases}\n{text}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            rewrite(
                "x, y", "%r = addi %x, %y overflow<nuw>", "%r = addi %y, %x overflow<nsw, nuw>"
            ),
            "drop nsw from the target's arith.addi (%r)",
        ),
        (
            rewrite("x, y", "%r = llvm.or %x, %y", "%r = llvm.or disjoint %y, %x"),
            "drop disjoint from the target's llvm.or (%r)",
        ),
        (
            rewrite(
                "x",
                "%r = llvm.fneg %x",
                "%r = llvm.fneg %x {fastmathFlags = #llvm.fastmath<nnan>}",
                "f16",
            ),
            "drop nnan from the target's llvm.fneg (%r)",
        ),
        (
            rewrite("x", "%r = spirv.IAdd %x, %x", "%r = spirv.IAdd %x, %x {no_signed_wrap}", "i8"),
            "drop no_signed_wrap from the target's spirv.IAdd (%r)",
        ),
        (
            rewrite("x, y", "%t = shli %x, %y; %r = shrui %t, %y", SAME),
            "require nuw on the source's arith.shli (%t)",
        ),
        (
            rewrite("x, y", "%t = llvm.lshr %x, %y; %r = llvm.shl %t, %y", SAME),
            "require exact on the source's llvm.lshr (%t)",
        ),
        (
            rewrite("x", "%r = extui %x : i4 to i8", "%r = extsi %x : i4 to i8", result="i8"),
            "require nneg on the source's arith.extui (%r)",
        ),
        (
            rewrite("x", "%z = constant 0.0; %r = mulf %x, %z", "%r = constant 0.0", "f8E5M2"),
            "require nnan and nsz on the source's arith.mulf (%r)",
        ),
    ],
    ids=lambda each: "" if "\n" in each else each,
)
def test_flags(text, words):
    found = repairs_of(text)
    assert found[words].weakest == words.startswith("drop")


def test_a_poison_divisor_is_frozen_or_ruled_out():
    divisors = "%a = constant 3; %b = constant 5"
    source = f"{divisors}; %p = divui %x, %a; %q = divui %x, %b; %r = select %m, %p, %q"
    target = f"{divisors}; %d = select %m, %a, %b; %r = divui %x, %d"
    text = family(rewrite("m: i1, x", source, target, "!T"), "!T in i4, vector<2xi4>")
    assert list(repairs_of(text)) == ["freeze %m in the target", "require that %m is not poison"]


def test_a_function_in_generic_form_is_repaired():
    text = """"func.func"() <{function_type = (i4, i4) -> i4, sym_name = "src"}> ({
    ^bb0(%x: i4, %n: i4):
      %t = "arith.shli"(%x, %n) : (i4, i4) -> i4
      %r = "arith.shrsi"(%t, %n) : (i4, i4) -> i4
      "func.return"(%r) : (i4) -> ()
    }) : () -> ()
    func.func @tgt(%x: i4, %n: i4) -> i4 { return %x : i4 }
    """
    assert list(repairs_of(text)) == ["require nsw on the source's arith.shli (%0)"]


def test_a_repair_carries_the_definitions_of_its_ops():
    source = '%r = "my.shl"(%x, %c) : (i4, i4) -> i4'
    text = "// MEANS: my.shl = arith.shli\n" + rewrite("x, c", source, SAME)
    assert "require that %c is 0" in repairs_of(text)


def test_a_constant_may_have_a_signed_type():
    text = rewrite("x, c", "%r = spirv.BitwiseAnd %x, %c", SAME, "si8")
    assert repairs_of(text)["require that %c is -1 (all ones)"].weakest


def test_an_operand_that_crosses_lanes_must_be_uniform():
    source = "%r = gpu.subgroup_broadcast %x, first_active_lane : i32"
    found = repairs_of(pair("(%x: i32 {llvm.noundef}) -> i32", source, SAME), subgroup_sizes=[2])
    [(words, repair)] = found.items()
    assert words.startswith("require that %x is uniform")
    assert repair.rewrite.startswith("// SUBGROUP-SIZE: 2\n")


@pytest.mark.parametrize(
    ("text", "condition", "cpp"),
    [
        (rewrite("x, c", "%r = remui %x, %c", MASKED), "%c is a power of two", "c.isPowerOf2()"),
        (
            rewrite("x, c", "%r = remui %x, %c", MASKED, "vector<2xi4>"),
            "%c is a power of two",
            "c.isPowerOf2()",
        ),
        (
            rewrite("x, c, cc", "%t = remui %x, %c; %r = remui %t, %cc", "%r = remui %x, %cc"),
            "%cc divides %c (unsigned)",
            "!cc.isZero() && c.urem(cc).isZero()",
        ),
        (
            rewrite(
                "x, c",
                "%r = cmpi sle, %x, %c",
                "%o = constant 1; %n = addi %c, %o; %r = cmpi slt, %x, %n",
                "i64",
                "i1",
            ),
            "%c is not the largest signed value",
            "!c.isMaxSignedValue()",
        ),
        (
            rewrite(
                "x: i8, c",
                "%w = extui %x : i8 to i32; %r = cmpi ult, %w, %c",
                "%n = trunci %c : i32 to i8; %r = cmpi ult, %x, %n : i8",
                "i32",
                "i1",
            ),
            "%c fits in width(%x) unsigned bits",
            "c.isIntN(xWidth)",
        ),
        (rewrite("x, c", "%r = addf %x, %c", SAME, "f32"), "%c is -0.0", "c.isNegZero()"),
    ],
    ids=["power of two", "splat", "divisibility", "extreme", "two widths", "float"],
)
def test_the_weakest_precondition(text, condition, cpp):
    repair = repairs_of(text, readings=["nans-equal"])[f"require that {condition}"]
    assert (repair.cpp, repair.weakest) == (cpp, True)


def test_a_precondition_that_excludes_a_sound_case_is_not_called_the_weakest():
    """With both constants at their smallest the source is always poison, so anything is sound."""
    repair = repairs_of(merged_addends())["require that %c0 + %c1 does not overflow (signed)"]
    assert not repair.weakest
    assert "always poison" in repair.remark


def test_constants_that_leave_the_source_few_inputs_do_not_decide_the_precondition():
    """With nuw and a negative c0, x can only be 0 or 1, and then any c1 will do."""
    source = "%t = muli %x, %c0 overflow<nuw>; %r = divui %t, %c1"
    text = rewrite("x, c0, c1", source, "%q = divui %c0, %c1; %r = muli %x, %q", "i5")
    assert "require that %c1 divides %c0 (unsigned)" in repairs_of(text)


def test_one_sound_constant_that_sampling_misses_denies_the_weakest():
    """The rewrite is sound at 0, and at the one value that the hash below sends to 1."""
    source = (
        "%k = constant 2654435761; %o = constant 1; %h = muli %c, %k; %e = cmpi eq, %h, %o; "
        "%s = addi %x, %c; %r = select %e, %x, %s"
    )
    found = repairs_of(rewrite("x, c", source, SAME, "i32"))
    assert not found["require that %c is 0"].weakest


def test_a_repair_may_not_leave_the_source_only_poison():
    """nuw would make the sum always overflow."""
    source = "%m = constant -1; %o = constant 1; %t = ori %x, %o; %r = addi %t, %m"
    assert repairs_of(rewrite("x", source, "%r = constant 7")) == {}


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (family(DOUBLED, "!T in i1..i4"), "!T has at least 2 bits"),
        (
            family(
                pair(
                    "(%x: !T) -> !T",
                    "%f = arith.uitofp %x : !T to !F; %r = arith.fptoui %f : !F to !T",
                    SAME,
                ),
                "!T in i2..i5",
                "!F in f8E5M2, f8E4M3",
                aliases="!T = i4\n!F = f16",
            ),
            "the significand of !F holds all bits of !T",
        ),
    ],
    ids=["width", "precision"],
)
def test_a_condition_on_the_types(text, condition):
    assert repairs_of(text)[f"require that {condition}"].weakest


def test_a_family_gets_one_precondition_for_all_its_types():
    text = family(rewrite("x, c", "%r = remui %x, %c", MASKED, "!T"), "!T in i3, i5, vector<2xi4>")
    repair = repairs_of(text)["require that %c is a power of two"]
    assert repair.weakest
    assert len(read_claim(repair.rewrite).pairs) == 3
