"""The proof by hunks, given every hunk that a faulty search could propose."""

from itertools import combinations_with_replacement, product

import pytest

from proofs.kernel.rules.hunks import Difference, Hunk
from proofs.kernel.verdict import judge
from proofs.prover import effort_for
from proofs.search.searcher import Searcher
from proofs.settings import Settings
from semantics.readings import Switch
from tests.pairs import execution_settings, pair, read_claim

INTS, FLOATS = "(%x: i4, %y: i4) -> i4", "(%x: f16, %y: f16) -> f16"


def is_provable(text, hunks=None, depth=1, switches=()):
    """By the given hunks, or else by any single one that leaves out the first or the last op."""
    settings = execution_settings(switches=frozenset(map(Switch, switches)))
    difference = Difference(read_claim(text).pairs[0], settings.registry)

    def judge_lemma(lemma, exact):
        effort = effort_for(Settings(timeout=60))
        return judge(lemma, exact, (), effort.schedule, Searcher(lemma, effort))

    sizes = len(difference.source.ops), len(difference.target.ops)
    runs = (
        [range(*ends) for ends in combinations_with_replacement(range(n + 1), 2)] for n in sizes
    )
    proposals = [hunks] if hunks else [[Hunk(*each)] for each in product(*runs)]
    judgements = (difference.judge(each, depth, settings, judge_lemma) for each in proposals)
    return any(judged and judged.verdict == "proved" for judged in judgements)


def hunk(*edges):
    return Hunk(range(*edges[:2]), range(*edges[2:]))


def ops(type, text):
    """`a = addi x y; ...` as ops of arith."""
    lines = []
    for line in text.split(";"):
        result, _, name, *operands = line.split()
        values = ", ".join(f"%{each}" if each.isalpha() else each for each in operands[:2])
        lines.append(f"%{result} = arith.{name} {values} {' '.join(operands[2:])} : {type}")
    return ";".join(lines)


def of_ints(source, target):
    return pair(INTS, ops("i4", source), ops("i4", target))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("a = addi x y; r = muli a y", "a = addi y x; r = muli a y"),
        ("a = addi x y overflow<nsw>; r = muli a y", "a = addi x y; r = muli a y"),
        ("a = andi x x; r = muli a y", "r = muli x y"),
        ("a = subi x x; r = ori a y", "a = constant 0; r = ori a y"),
        ("d = divui x y; r = muli x y", "r = muli x y"),
    ],
    ids=["commuted", "a flag dropped", "an op removed", "folded", "dead code removed"],
)
def test_a_sound_hunk_is_proved(source, target):
    assert is_provable(of_ints(source, target))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("a = addi x y; r = xori a y", "a = addi x y overflow<nsw>; r = xori a y"),
        ("a = addi x y; r = subi a y", "a = addi y x; r = subi y a"),
        ("a = addi x y; r = xori a y", "a = addi y x; r = xori a x"),
        ("a = addi x y; r = xori a y", "a = addi y x; r = ori a y"),
        ("c = constant 1; r = xori x c", "c = constant 2; r = xori x c"),
        ("r = muli x y", "d = divui x y; r = muli x y"),
        ("a = addi x y; b = subi x y; r = xori a b", "a = addi y x; r = xori a a"),
        ("r = xori x y; d = divui x r", "d = divui y x; r = xori x y"),
    ],
    ids=[
        "nsw",
        "swapped",
        "another operand",
        "another op",
        "a constant",
        "new UB",
        "merged",
        "moved",
    ],
)
def test_no_hunk_proves_an_unsound_pair(source, target):
    assert not is_provable(of_ints(source, target))


def test_every_hunk_must_hold():
    source = "a = addi x y; b = muli a y; r = subi b x"
    hunks = [hunk(1, 2, 1, 2), hunk(3, 4, 3, 4)]
    assert is_provable(of_ints(source, "a = addi y x; b = muli a y; r = subi b x"), hunks)
    assert not is_provable(of_ints(source, "a = addi y x; b = muli a y; r = subi x b"), hunks)
    assert not is_provable(of_ints(source, "a = subi y x; b = muli a y; r = subi b x"), hunks)


def test_a_hunk_takes_nothing_unproved_from_another():
    text = of_ints(
        "a = addi x y; b = muli x y; r = ori a b", "a = subi x y; b = muli x y; r = ori a b"
    )
    assert not is_provable(text, [hunk(1, 2, 1, 2), hunk(3, 4, 3, 4)])


def test_integer_ops_above_a_hunk_are_its_context():
    text = of_ints("a = andi x y; r = ori a x", "a = andi x y; r = ori x x")
    assert is_provable(text, [hunk(2, 3, 2, 3)], depth=1)
    assert not is_provable(text, [hunk(2, 3, 2, 3)], depth=0)


def test_a_hunk_must_keep_the_bits_of_a_nan_that_later_ops_read():
    signature, bits = "(%x: f16) -> i16", "%r = arith.bitcast %a : f16 to i16"
    source = f"%n = arith.negf %x : f16; %a = arith.negf %n : f16; {bits}"
    target = f"%n = arith.constant 1.0 : f16; %a = arith.mulf %x, %n : f16; {bits}"
    assert not is_provable(pair(signature, source, target), switches=["nans-equal"])


def test_a_hunk_may_not_offer_a_product_for_fusing():
    sides = (
        f"a = mulf x y {flag}; r = addf a y fastmath<contract>"
        for flag in ("", "fastmath<contract>")
    )
    assert not is_provable(pair(FLOATS, *(ops("f16", side) for side in sides)), [hunk(1, 2, 1, 2)])


@pytest.mark.parametrize(
    ("after", "switches"),
    [
        ('%r = "refine.function"(%a) {name = "f"} : (i4) -> i4', []),
        ("%r = arith.divui %a, %y : i4", ["poison-division"]),
    ],
    ids=["refine.function", "poison-division"],
)
def test_an_op_that_can_tell_poison_from_a_value_forbids_hunks(after, switches):
    sides = (f"%a = arith.addi %x, %x {flag} : i4; {after}" for flag in ("overflow<nsw>", ""))
    assert not is_provable(pair(INTS, *sides), [hunk(1, 2, 1, 2)], switches=switches)


@pytest.mark.parametrize(
    ("target", "is_sound"), [("b = ori a y; r = andi b y", False), ("r = ori y y", True)]
)
def test_a_hunk_may_take_in_poison_though_no_argument_is(target, is_sound):
    start = "a = addi x x overflow<nsw>;"
    text = of_ints(start + "r = andi y y", start + target)
    hunks = [hunk(2, 3, 2, 2 + target.count("="))]
    assert is_provable(text, hunks, depth=0, switches=["defined-inputs"]) is is_sound


def test_an_undef_forbids_hunks():
    start = "%u = llvm.mlir.undef : i4; %c = arith.constant 2 : i4"
    sides = f"{start}; %r = arith.muli %u, %c : i4", f"{start}; %r = arith.addi %u, %u : i4"
    assert not is_provable(pair(INTS, *sides))


def test_an_event_lies_in_no_hunk():
    source = '"test.sink"(%x) : (i4) -> (); return %x'
    assert not is_provable(pair(INTS, source, "return %x"))


def test_the_signatures_must_agree():
    text = of_ints("r = addi x y", "r = addi y x").replace(
        "@tgt(%x: i4", "@tgt(%x: i4 {llvm.noundef}"
    )
    assert not is_provable(text)
