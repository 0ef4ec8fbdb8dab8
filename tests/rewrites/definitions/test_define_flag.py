"""`--define`, plugins, and the example for IREE."""

import re
from pathlib import Path

import pytest

import proofs
from proofs.prover import decide
from proofs.settings import Settings
from rewrites.definitions.folding import claims_from_folding
from rewrites.definitions.loading import load
from rewrites.definitions.meanings import meanings_of
from rewrites.definitions.plugins import installed_plugins
from rewrites.explore.draft import Draft
from rewrites.mlir import bundled
from rewrites.text import Chunk
from tests.pairs import pair, read_claim, verdict

IREE = Path(__file__).parents[3] / "examples" / "iree"
PLUGIN = """from semantics.plugin import Int, elementwise

@elementwise("my.sum")
def total(run, *values, start=0):
    return Int(sum((value.bits for value in values[1:]), values[0].bits + start))
"""
SUM = pair(
    "(%a: i8, %b: i8) -> i8",
    '%r = "my.sum"(%a, %b, %a) {start = 0} : (i8, i8, i8) -> i8',
    "%x = arith.addi %a, %a : i8; %r = arith.addi %x, %b : i8",
)


def decided(text, *paths):
    (only,) = read_claim(text).pairs
    return decide(only, Settings(timeout=60, definitions=load(paths))).verdict


def test_a_plugin_reaches_the_workers_and_a_reproducer_names_it(tmp_path):
    (tmp_path / "sum.py").write_text(PLUGIN)
    text = SUM + "// -----\n" + SUM.replace("%x, %b", "%x, %a")
    right, wrong = proofs.check_text(text, define=[tmp_path], jobs=1, timeout=60).results
    assert (right.verdict, wrong.verdict) == ("proved", "refuted")
    assert right.assumptions[0].meaning == f"The one at {tmp_path}/sum.py:3."
    assert "sum.py" in wrong.standalone


def test_an_installed_plugin_needs_no_flag(tmp_path, monkeypatch):
    (tmp_path / "my_sum.py").write_text(PLUGIN)
    (info := tmp_path / "my_sum-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-sum\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[mlir_refine.dialects]\nmy = my_sum\n")
    assert verdict(SUM) == "refuted"
    monkeypatch.syspath_prepend(tmp_path)
    caches = installed_plugins, meanings_of
    try:
        for cache in caches:
            cache.cache_clear()
        assert verdict(SUM) == "proved"
    finally:
        for cache in caches:
            cache.cache_clear()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.py": "\nimport nothing_at_all"}, "a.py:2: ModuleNotFoundError"),
        ({"a.py": "\n\ndef ("}, "a.py:3: SyntaxError"),
        ({"a.py": PLUGIN.replace("my.sum", "arith.addi")}, "a.py:3: .*arith.addi"),
        ({"a.py": PLUGIN, "b.mlir": "// PURE: my.sum"}, "b.mlir:1: .*defined at .*a.py:3"),
        (
            {"a.mlir": "// PURE: my.f", "b.mlir": "// MEANS: my.f = arith.addi"},
            "b.mlir:1: .*a.mlir:1",
        ),
        ({"a.mlir": "\nfunc.func @f( {"}, "a.mlir:2: "),
        ({"a.mlir": "// nothing", "_b.py": "raise SystemExit"}, "holds no definition"),
    ],
    ids=["import", "syntax", "one of ours", "in both", "in two files", "unparsed", "none"],
)
def test_a_bad_file_is_an_error_at_its_line(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        load([tmp_path])


def test_the_examples_in_the_docs(tmp_path):
    page = (IREE.parents[1] / "docs" / "dialects.md").read_text()
    for number, (kind, code) in enumerate(re.findall(r"```(mlir|python)\n(.*?)```", page, re.S)):
        (tmp_path / f"{number}.{kind.replace('python', 'py')}").write_text(code)
    source = """
      %r = "my.scope"() ({
        %n = "my.lane"() : () -> i8
        %d = "my.double"(%n) {my.schedule} : (i8) -> i8
        %s = "my.sign"(%a) : (i8) -> i8
        %t = "my.sum"(%d, %s) : (i8, i8) -> i8
        "my.yield"(%t) : (i8) -> ()
      }) : () -> i8"""
    target = """
      %id = gpu.lane_id; %n = arith.index_cast %id : index to i8; %d = arith.addi %n, %n : i8
      %k = arith.constant 7 : i8; %s = arith.shrui %a, %k : i8; %r = arith.addi %s, %d : i8"""
    assert decided(pair("(%a: i8) -> i8", source, target), tmp_path) == "proved"


def test_a_variant_keeps_its_dialects_return():
    function = "util.func @f(%a: i8) -> i8 { util.return %a : i8 }"
    draft = Draft.of(bundled.read(Chunk(function, "f.mlir")).definitions[0])
    assert bundled.read(Chunk(draft.text, "f.mlir")).definitions[0].function.result_types


def align(value, by):
    return f"%n{by} = arith.constant {by} : index; %v{by} = util.align {value}, %n{by} : index;"


ASSUME = "%x = util.assume.int %a[<umin = 2, umax = 9>, <umax = 12, udiv = 4>] : index;"
BELOW = "%k = arith.constant {} : index; %r = arith.minui %a, %k : index".format


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            align("%a", 16) + align("%v16", 8) + "return %v8",
            align("%a", 16) + "return %v16",
            "proved",
        ),
        (
            align("%a", 8) + align("%v8", 16) + "return %v16",
            align("%a", 8) + "return %v8",
            "refuted",
        ),
        (ASSUME + "return %x", BELOW(12), "proved"),
        (ASSUME + "return %x", BELOW(11), "refuted"),
        ("%r = util.range.min %a, %b, %a : index", "%r = arith.minui %b, %a : index", "proved"),
        ("%r = util.range.max %a, %b, %a : index", "%r = arith.maxsi %b, %a : index", "refuted"),
    ],
    ids=["aligned", "less aligned", "assumed", "not assumed", "min", "max"],
)
def test_the_example_for_iree(source, target, expected):
    assert decided(pair("(%a: index, %b: index) -> index", source, target), IREE) == expected


CONSTANTS = """// MEANS: vm.const.i32 = arith.constant
func.func @zero() -> i32 attributes {refine.defines = "vm.const.i32.zero"} {
  %r = arith.constant 0 : i32
  return %r : i32
}"""


@pytest.mark.parametrize(("meaning", "expected"), [("minui", set()), ("minsi", {"refuted"})])
def test_a_wrong_definition_disagrees_with_the_folder(tmp_path, meaning, expected):
    file = tmp_path / "vm.mlir"
    file.write_text(f"// MEANS: vm.min.i32.u = arith.{meaning}\n{CONSTANTS}")
    library = load([file])
    claim, unfolded, *_ = claims_from_folding(str(file), library, [], None, 60)
    verdicts = {decide(each, Settings(definitions=library)).verdict for each in claim.pairs}
    assert (verdicts - {"proved"}, claim.location.line) == (expected, 1)
    assert unfolded.what.startswith("vm.const.i32,")
