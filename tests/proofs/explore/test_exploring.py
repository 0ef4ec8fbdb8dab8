"""`--explore` and `--against` from end to end."""

import json
import pickle
from dataclasses import replace

import pytest

import proofs
from proofs import Standing, Verdict
from proofs.explore.messages import Finding, Progress, Stopped
from proofs.explore.search import explore
from proofs.reports.loading import load
from proofs.result import Crash
from proofs.run.gate import Gate
from proofs.run.options import DEFAULT_VARIANTS, Options
from proofs.run.saving import write_reproducers
from proofs.run.shards import explores
from rewrites.claim import Explorable
from rewrites.explore.batches import enum_cases, run_batch, unknown_ops
from rewrites.explore.original import claims_and_originals
from rewrites.mlir.tool import GENERIC_FORM, find_tool
from rewrites.text import Crashed

# Faults for the `program` fixture. The first is right at every width but i1, where 1 is -1.
UNSIGNED_AT_I1 = "sed '/(i1, i1)/s/maxsi/maxui/'"
ALWAYS_UNSIGNED = "sed s/maxsi/maxui/"
SWAPS_XOR = r"""sed -E 's/xori"\((%\w+), (%\w+)\)/xori"(\2, \1)/'"""


def function(name, op="maxsi", type="i32", before=""):
    return (
        f"{before}func.func @{name}(%x: {type}, %y: {type}) -> {type} {{\n"
        f"  %r = arith.{op} %x, %y : {type}\n  return %r : {type}\n}}\n"
    )


def messages(path, mlir_opt, variants=60, **options):
    """Of the first function, in this process."""
    found = claims_and_originals(path, mlir_opt, None, 60)
    first = next(each for each in found if isinstance(each, Explorable))
    return list(explore(first.pickled, Options(explore=True, variants=variants, **options)))


def findings(said):
    return [each for each in said if isinstance(each, Finding)]


def test_one_cause_gives_one_finding_that_every_report_carries(program, lit_file, tmp_path):
    faulty = program("faulty-opt", UNSIGNED_AT_I1)
    path = lit_file(function("waived", before="// WAIVE: known\n"), function("f", type="i16"))
    report = proofs.opt(path, mlir_opt=faulty, explore=True, variants=50, jobs=1, timeout=60)
    *tests, finding = report.results
    assert [test.verdict for test in tests] == [Verdict.UNCHANGED] * 2
    assert (finding.name, finding.location, report.exit_status) == ("f", tests[1].location, 1)
    assert finding.edits == ("i1 for i16",)
    assert finding.variant.startswith("func.func @f(%arg0: i1, %arg1: i1)")
    assert "the same ops fail in variants of @waived" in finding.notes
    assert (report.exploration.functions, report.exploration.variants) == (2, 100)
    for format in "text", "markdown", "html", "junit", "github", "sarif":
        assert "i1 for i16" in proofs.render(report, format)

    saved = tmp_path / "report.json"
    saved.write_text(proofs.render(report, "json"))
    entry = json.loads(saved.read_text())["results"][-1]
    assert (entry["edits"], entry["variant"]) == (["i1 for i16"], finding.variant)
    assert load(saved).exploration == report.exploration
    assert Gate(Options(baseline=saved)).judge(report).ok

    (tmp_path / "out").mkdir()
    write_reproducers(tmp_path / "out", report.results, 8)
    (lit_test,) = (tmp_path / "out").glob("*.test")
    assert proofs.opt(lit_test, mlir_opt=faulty, jobs=1, timeout=60).result.refuted


def test_a_real_miscompile_is_found_and_shrunk(lit_file):
    innocent = """func.func @f(%x: i32) -> i8 {
      %n = arith.constant 24 : i32
      %s = arith.shrsi %x, %n : i32
      %r = arith.trunci %s : i32 to i8
      return %r : i8
    }"""
    said = messages(lit_file(innocent, flags="--canonicalize"), "mlir-opt-22", variants=None)
    (found,) = findings(said)
    assert sum(each.variants for each in said if isinstance(each, Progress)) < DEFAULT_VARIANTS
    assert found.result.edits == ("`nsw` on the trunci",)
    assert found.cause == {"arith.shrsi", "arith.trunci"}


def test_a_sound_pass_gives_no_finding(program, lit_file):
    said = messages(lit_file(function("f", "xori")), program("sound-opt", SWAPS_XOR))
    assert all(isinstance(each, Progress) for each in said)
    assert sum(each.variants for each in said) == 60
    assert 0 < sum(each.rewritten for each in said) < 60


def test_a_refuted_test_has_no_finding_of_the_same_cause(program, lit_file):
    said = messages(lit_file(function("f")), program("faulty-opt", ALWAYS_UNSIGNED))
    assert findings(said) == [Finding(frozenset({"arith.maxsi"}), None)]


def test_a_function_that_cannot_be_checked_says_why(lit_file):
    text = "func.func @f(%x: i8 {some.promise}) -> i8 {\n  return %x : i8\n}\n"
    (said,) = messages(lit_file(text), "mlir-opt-22")
    assert isinstance(said, Stopped)
    assert "some.promise" in said.reason


@pytest.mark.parametrize(("old", "count"), [("cat", 1), (UNSIGNED_AT_I1, 0)], ids=["new", "old"])
def test_against_keeps_only_a_new_fault_in_a_variant(program, lit_file, old, count):
    new, old = program("new-opt", UNSIGNED_AT_I1), program("old-opt", old)
    assert len(findings(messages(lit_file(function("f")), new, against=old))) == count


def test_against_fails_only_on_what_got_worse(program, lit_file):
    old = program("old-opt", "sed 's/maxsi/maxui/; s/minsi/minui/'")
    new = program("new-opt", f"sed 's/maxsi/maxui/; s/minsi/andi/; s/remsi/remui/' | {SWAPS_XOR}")
    path = lit_file(
        *(function(op.upper(), op) for op in ("maxsi", "minsi", "remsi", "xori", "ori"))
    )
    report = proofs.opt(path, mlir_opt=new, against=old, jobs=1, timeout=60)
    assert [(r.name.lower(), r.verdict, r.standing) for r in report.results] == [
        ("maxsi", Verdict.UNCHANGED, Standing.PASSED),
        ("minsi", Verdict.REFUTED, Standing.KNOWN),
        ("remsi", Verdict.REFUTED, Standing.FAILED),
        ("xori", Verdict.PROVED, Standing.PASSED),
        ("ori", Verdict.UNCHANGED, Standing.PASSED),
    ]


def test_a_crash_is_listed_apart(program, lit_file):
    crashing = program("crashing-opt", "{ sed '/i128/q1' || kill -s SEGV $$; }")
    said = messages(lit_file(function("f")), crashing, variants=90)
    (crash,) = [each for each in said if isinstance(each, Crash)]
    assert crash.edits == ("i128 for i32",)
    assert "crashed (Segmentation fault)" in crash.reason
    assert not findings(said)


def test_a_batch_loses_only_the_texts_that_are_to_blame():
    # MLIR 22 crashes when it folds this op on poison.
    deadly = """func.func @f(%x: i8) -> i8 {
      %p = ub.poison : i8
      %s, %c = arith.addui_extended %x, %p : i8, i1
      return %s : i8
    }"""
    texts = [function("a"), deadly, "not MLIR", function("b"), deadly, function("c")]
    outputs = run_batch(find_tool("mlir-opt-22", 60), texts, ["--canonicalize", GENERIC_FORM])
    assert [isinstance(output, Crashed) for output in outputs] == [text is deadly for text in texts]
    assert outputs[2] == ""
    assert all(f'"{name}"' in outputs[at] for name, at in (("a", 0), ("b", 3), ("c", 5)))


def test_mlir_opt_says_what_it_knows():
    tool = find_tool("mlir-opt-22", 60)
    assert "maxnumf" in enum_cases(tool, "#vector.kind<{}>")
    assert unknown_ops(tool, ("spirv.IAdd", "spirv.NoSuchOp")) == {"spirv.NoSuchOp"}


def test_one_shard_explores_all_of_a_file(lit_file):
    found = claims_and_originals(lit_file(function("f")), "mlir-opt-22", None, 60)
    (claim,) = [pickle.loads(e.pickled).claim for e in found if isinstance(e, Explorable)]
    owners = [
        [k for k in (1, 2, 3) if explores(replace(claim, name=name), (k, 3))] for name in "abcdef"
    ]
    assert len(owners[0]) == 1
    assert owners == owners[:1] * 6


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"variants": 5}, "need --explore"),
        ({"explore": True, "variants": 0}, "at least 1"),
        ({"against": "no-such-opt"}, "cannot run 'no-such-opt'"),
    ],
    ids=["variants alone", "no variants", "no old program"],
)
def test_bad_options_are_refused(lit_file, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        proofs.opt(lit_file(function("f")), **options)
