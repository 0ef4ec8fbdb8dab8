"""What a report shows first, groups, and only counts."""

from dataclasses import replace

import pytest

import proofs
from proofs.counterexample import Difference, Failure
from proofs.reports import catalog, phrases, render, text
from proofs.reports.style import Style
from proofs.result import Report, Standing
from rewrites.claim import Verdict
from semantics.concrete import KnownFloat
from semantics.floats.formats import F16, F32
from semantics.ir import Location

for_people = pytest.mark.parametrize("format", ["text", "markdown"])


def copies(result, count, stem, **fields):
    return tuple(replace(result, name=f"{stem}{n}", **fields) for n in range(count))


def with_counterexample(result, **fields):
    return replace(result, counterexample=replace(result.counterexample, **fields))


def pair(name, source, target, type="i8"):
    head = f"(%x: {type}, %y: {type}) -> {type} {{"
    return "".join(
        f"func.func @{side}_{name}{head}\n  {body}\n  return %r : {type}\n}}\n"
        for side, body in (("src", source), ("tgt", target))
    )


@pytest.fixture(scope="module")
def of_each_kind():
    zero = "%r = arith.constant 0 : i8"
    pairs = (
        pair("fine", zero, zero),
        pair(
            "reading",
            "%n = arith.negf %x : f16\n  %r = arith.negf %n : f16",
            "%c = arith.constant 1.0 : f16\n  %r = arith.mulf %x, %c : f16",
            "f16",
        ),
        pair("poison", zero, "%r = arith.subi %x, %x : i8"),
        pair("ub", zero, f"%q = arith.divui %x, %y : i8\n  {zero}"),
        pair("value", "%r = arith.addi %x, %y : i8", "%r = arith.ori %x, %y : i8"),
    )
    return proofs.check_text("".join(pairs), jobs=1, timeout=60)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_real_refutations_are_ranked_and_labelled(of_each_kind, format):
    output = render(of_each_kind, format)
    in_order = [
        *("src_value", "wrong value on ordinary inputs"),
        *("src_ub", "new UB on ordinary inputs"),
        *("src_poison", "new poison, needs a poison input"),
        *("src_reading", "wrong value, rests on the reading nans-equal"),
        "src_fine",
    ]
    places = [output.index(part) for part in in_order]
    assert places == sorted(places)


def test_a_rounding_error_comes_after_new_ub(refuted):
    undefined = with_counterexample(refuted, failure=Failure.NEW_UB, difference=None)
    output = render(Report(results=(refuted, undefined)))
    assert output.index("new UB") < output.index("wrong value")


@for_people
def test_a_big_run_lists_what_needs_attention_and_counts_the_rest(proved, refuted, format):
    known = copies(refuted, 30, "old", standing=Standing.KNOWN)
    waived = replace(refuted, name="excused", standing=Standing.WAIVED, waiver="on purpose")
    output = render(Report(results=(*copies(proved, 276, "fine"), *known, waived, refuted)), format)
    assert "fine0" not in output and "old0" not in output
    assert output.index("fuse") < output.index("excused")
    assert "276 proved, 32 refuted (1 waived, 30 in the baseline)" in output


def test_verbose_lists_everything_in_full(proved, refuted):
    report = Report(results=(*copies(proved, 30, "fine"), *copies(refuted, 30, "bad")))
    output = text.render(report, Style(verbose=True))
    assert (output.count("proved  fine"), output.count("math.fma <--")) == (30, 30)


@for_people
def test_refutations_with_one_cause_share_a_counterexample(refuted, format):
    [source] = refuted.counterexample.source
    other = with_counterexample(refuted, source=(replace(source, op="arith.subf"),))
    output = render(Report(results=(*copies(refuted, 4, "same"), other)), format)
    assert (output.count("5 ULP apart"), output.count("3 more like it")) == (2, 1)
    assert all(f"same{n}" in output for n in range(4))


@for_people
def test_many_undecided_results_are_grouped_with_lost_proofs_first(proved, format):
    odd = replace(proved, verdict=Verdict.UNSUPPORTED, standing=Standing.INCONCLUSIVE)
    lost = replace(odd, name="lost", unsupported="a.b", baseline_verdict=Verdict.PROVED)
    output = render(Report(results=(*copies(odd, 200, "odd", unsupported="a.b"), lost)), format)
    assert output.index("proved in the baseline") < output.index("199 more like it")
    assert output.count("\n") < 30


@pytest.mark.parametrize("format", ["text", "markdown", "html", "github"])
def test_the_headline_says_how_little_was_decided(proved, format):
    allowed = copies(proved, 117, "odd", verdict=Verdict.UNSUPPORTED, standing=Standing.ALLOWED)
    unchanged = copies(proved, 40, "same", verdict=Verdict.UNCHANGED)
    report = Report(results=(*copies(proved, 3, "fine"), *allowed, *unchanged))
    assert "passed, but only 3 of 120 decided" in render(report, format)


@pytest.mark.parametrize(
    ("source", "target", "is_shown"),
    [
        pytest.param(0x3F800000, 0x3F800400, True, id="1024 apart"),
        pytest.param(0x3F800000, 0x3F800401, False, id="1025 apart"),
        pytest.param(0x00000001, 0x80000001, False, id="opposite signs"),
        pytest.param(0x7F7FFFFF, 0x7F800000, False, id="infinite target"),
        pytest.param(0x7F800000, 0x7F7FFFFF, False, id="infinite source"),
    ],
)
def test_ulps_are_counted_only_between_close_numbers(source, target, is_shown):
    numbers = KnownFloat(F32, source), KnownFloat(F32, target)
    difference = Difference("result 0", None, *numbers, F32.ulp_distance(source, target))
    assert ("ULP" in phrases.difference_text(difference)) == is_shown


@pytest.mark.parametrize(
    ("given", "source", "wanted"),
    [
        pytest.param(0x7E00, 0x3C00, "%x = NaN:", id="any NaN would do"),
        pytest.param(0x7C01, 0x3C00, "%x = NaN (0x7c01):", id="a signalling one"),
        pytest.param(0x7E00, 0x7E00, "%x = NaN (0x7e00):", id="two NaNs differ"),
    ],
)
def test_a_nan_has_its_bits_when_they_decide(refuted, given, source, wanted):
    shown = replace(refuted.counterexample.inputs[0], lanes=((KnownFloat(F16, given),),))
    difference = Difference("result 0", None, KnownFloat(F16, source), KnownFloat(F16, 0xFE00))
    found = replace(refuted.counterexample, inputs=(shown,), difference=difference)
    assert wanted in phrases.brief(found)


@pytest.mark.parametrize("render_text", [text.render, catalog.render, catalog.overview])
@pytest.mark.parametrize("command", ["::error::x", " \u00a0::stop-commands::x", "a ##[error]x"])
def test_no_line_is_a_command_to_a_ci_job(refuted, render_text, command):
    result = replace(refuted, why=command, location=Location(f"{command}/{command}", 1))
    output = render_text(Report(results=(result,), notice=command))
    assert not [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert "##[" not in output
    assert command.strip() in output.replace("\\", "")


def test_the_catalogue_has_a_few_lines_for_a_patch_and_names_a_surprise(proved, refuted):
    def claims(result, *names):
        return (replace(result, location=Location(f"patch/{name}.mlir", 1)) for name in names)

    expected = replace(refuted, expect=Verdict.REFUTED, standing=Standing.PASSED)
    results = (
        *claims(proved, "fold-a", "fold-b", "guard-a"),
        *claims(expected, "guard-b"),
        *claims(replace(refuted, expect=Verdict.PROVED), "hole"),
    )
    title, topics, surprise, *_ = catalog.overview(Report(results=results)).splitlines()
    assert title == "patch  3 proved, 2 refuted (1 as expected, 1 unexpected)"
    assert topics.strip() == "fold: 2 proved; guard: 1 proved, 1 refuted; hole: 1 refuted"
    assert surprise.strip().startswith("hole is refuted (expected proved)")
