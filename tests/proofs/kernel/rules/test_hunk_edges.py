"""What may lie in a hunk or around one, and what may cross its edges."""

import pytest

from proofs.kernel.rules.hunks import Difference
from proofs.kernel.rules.lines import Lines, is_exact_integer_op
from proofs.kernel.verdict import Judgement
from rewrites.claim import Verdict
from semantics.errors import Unsupported
from semantics.execution.registry import builtin_registry
from tests.pairs import execution_settings, read_claim
from tests.proofs.kernel.rules.test_hunks import hunk, is_provable, of_ints
from tests.proofs.kernel.test_trust import pair_of
from tests.semantics.tables import text_of


def difference_of(text):
    return Difference(read_claim(text).pairs[0], builtin_registry())


def lines_of(type, op):
    return Lines(pair_of(f"(%a: {type}, %p: i1)", f"{op};", "").source.entry, builtin_registry())


@pytest.mark.parametrize(
    ("type", "op", "expected"),
    [
        ("i8", "addi %a, %a", True),
        ("vector<4xf16>", "addf %a, %a", True),
        ("vector<[4]xi8>", "addi %a, %a", False),
        ("tensor<?xi8>", "addi %a, %a", False),
        ("tensor<*xi8>", "addi %a, %a", False),
        ("memref<i8>", "select %p, %a, %a", False),
        ("vector<2x!llvm.ptr>", "select %p, %a, %a", False),
        ("index", "index.sizeof", False),
        ("i8", '"test.sink"(%a) : (i8) -> ()', False),
    ],
)
def test_a_pure_op_works_on_a_known_count_of_numbers(type, op, expected):
    assert lines_of(type, op).is_pure(1) is expected


def test_nothing_is_pure_past_the_end():
    lines = lines_of("i8", "addi %a, %a")
    assert not lines.is_pure(len(lines.ops))


@pytest.mark.parametrize(
    ("type", "op", "expected"),
    [
        ("i8", "addi %a, %a", True),
        ("i8", "llvm.freeze %a : i8", False),
        ("i16", "bitcast %a : i16 to f16", False),
    ],
)
def test_only_integer_arithmetic_may_run_again_as_context(type, op, expected):
    assert is_exact_integer_op(lines_of(type, op).ops[1]) is expected


COMMUTED = of_ints("r = addi x y", "r = addi y x")


@pytest.mark.parametrize(
    "change",
    [
        ("%x, %y ", "%x, %y {mystery}"),
        ("%y, %x ", "%y, %x {mystery}"),
        ("@tgt(%x: i4", "@tgt(%x: i4 {llvm.signext}"),
    ],
    ids=["in the source", "in the target", "in the interface"],
)
def test_what_has_no_meaning_is_refused(change):
    with pytest.raises(Unsupported):
        difference_of(COMMUTED.replace(*change))


@pytest.mark.parametrize(
    ("text", "hunks", "expected"),
    [
        (COMMUTED, [hunk(1, 2, 1, 2)], "luck on the ops that differ"),
        (of_ints("r = addi x y", "r = addi x y"), [], "the ops that differ"),
    ],
    ids=["one hunk", "none"],
)
def test_a_proof_names_the_strategies_of_its_lemmas(text, hunks, expected):
    lucky = Judgement(Verdict.PROVED, "luck")
    found = difference_of(text).judge(hunks, 1, execution_settings(), lambda *_: lucky)
    assert found.strategy == expected


@pytest.mark.parametrize(
    ("source", "target", "hunks"),
    [
        pytest.param(
            "a = andi x x; r = muli a y", "r = muli x y", [(1, 2, 1, 1)], id="an op is removed"
        ),
        pytest.param(
            "r = muli x y", "a = andi x x; r = muli a y", [(1, 1, 1, 2)], id="an op is added"
        ),
        pytest.param(
            "a = addi x y; b = muli a y; r = xori a b",
            "a = addi y x; b = muli a y; r = xori b a",
            [(1, 2, 1, 2), (3, 4, 3, 4)],
            id="a hunk uses what another has shown",
        ),
        pytest.param(
            "c = constant 1; a = andi x c; r = andi a c",
            "c = constant 1; a = andi x c; r = ori a a",
            [(2, 3, 2, 3)],
            id="the context uses a constant",
        ),
    ],
)
def test_these_hunks_prove_the_pair(source, target, hunks):
    assert is_provable(of_ints(source, target), [hunk(*each) for each in hunks])


def test_a_value_of_the_target_is_not_taken_for_an_argument():
    source, target = "xori %x, %x", "%a = addi %x, %x; xori %a, %x"
    assert not is_provable(text_of("(%x: i4) -> i4", source, target), [hunk(1, 2, 1, 3)])
    source, target = "addi %x, %x", "%a = addi %x, %x; %b = addi %a, %x; subi %b, %x"
    assert is_provable(text_of("(%x: i4) -> i4", source, target), [hunk(1, 2, 1, 4)])


SINK = '"test.sink"(%x) : (i4) -> ();'
FUSES = "fastmath<contract>"


def product_then_sum(flag):
    return (
        f"%f = sitofp %n : i8 to f16; %a = mulf %f, %x {flag}; %u = cmpf oeq, %a, %x;"
        f"%s = addf %a, %x {flag}; return %s"
    )


@pytest.mark.parametrize(
    ("text", "hunks"),
    [
        pytest.param(
            text_of("(%x: i4) -> i4", SINK + "addi %x, %x", "addi %x, %x"),
            [(1, 3, 1, 2)],
            id="an event beside a pure op",
        ),
        pytest.param(
            of_ints("a = addi x y; r = muli x y", "a = addi x y; r = muli x y"),
            [(2, 3, 2, 3), (1, 2, 1, 2)],
            id="hunks out of order",
        ),
        pytest.param(
            of_ints("s = divui x y; r = muli s y", "t = divui x y; s = divui x y; r = muli t y"),
            [(1, 1, 1, 2)],
            id="the source computes the value only after the hunk",
        ),
        pytest.param(
            text_of("(%x: f16, %n: i8) -> f16", product_then_sum(""), product_then_sum(FUSES)),
            [(1, 3, 1, 3), (4, 5, 4, 5)],
            id="two hunks of the target fuse",
        ),
        pytest.param(
            text_of(
                "(%x: i8) -> f16",
                *(
                    f"%f = sitofp %x : i8 to f16; %a = mulf %f, %f {flag} : f16;"
                    f"addf %a, 1.0 {FUSES} : f16"
                    for flag in ("", FUSES)
                ),
            ),
            [(1, 3, 1, 3)],
            id="a hunk takes an integer and gives a product",
        ),
    ],
)
def test_these_hunks_give_no_lemmas(text, hunks):
    assert difference_of(text).lemmas([hunk(*each) for each in hunks], 1) is None
