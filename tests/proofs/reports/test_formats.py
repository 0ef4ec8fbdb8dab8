import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from proofs.counterexample import Counterexample, Difference, Failure, Shown
from proofs.reports import catalog, phrases, render, text
from proofs.reports.style import Style
from proofs.reports.values import element_text, elements_text, value_text
from proofs.result import Report, Result, Standing
from rewrites.claim import BadInput, Verdict
from semantics.concrete import KnownFloat, KnownInt, Poison
from semantics.floats.formats import F16
from semantics.ir import Location
from semantics.readings import Assumption

ONE, NEXT = KnownFloat(F16, 0x3C00), KnownFloat(F16, 0x3C01)


def at(line):
    return Location("a.mlir", line)


def refuted(found, **fields):
    fields = {"name": "src", "location": at(1), "standing": Standing.FAILED} | fields
    return Result(verdict=Verdict.REFUTED, counterexample=found, **fields)


FLOATS = Counterexample(
    Failure.DIFFERENT_VALUE,
    "math.fma",
    at(7),
    inputs=(Shown("%x", "f16", "", at(1), ((ONE,),)), Shown("%p", "i8", "", at(1), ((Poison(),),))),
    source=(Shown("%sum", "f16", "arith.addf", at(2), ((ONE,),)),),
    target=(Shown("%fused", "f16", "math.fma", at(7), ((NEXT,),)),),
    difference=Difference("result 0", None, ONE, NEXT, ulps=1),
)
MIXED = Report(
    results=(
        Result(location=at(9), name="fine", verdict=Verdict.PROVED),
        Result(location=at(10), name="same", verdict=Verdict.UNCHANGED),
        refuted(FLOATS, name="old", standing=Standing.WAIVED, waiver="fix under review"),
        refuted(FLOATS),
        *(
            Result(
                location=at(11),
                name="odd",
                verdict=Verdict.UNSUPPORTED,
                standing=Standing.INCONCLUSIVE,
                unsupported=op,
            )
            for op in ("a.rare", "a.common", "a.common")
        ),
    ),
    bad_inputs=(BadInput(Location("b c.mlir", 4), "expected ')'"),),
)


def lanes(value_in, failing):
    values = tuple(value_in(lane) for lane in range(64))
    shown = Shown("%x", "i32", "", at(1), values)
    found = Counterexample(Failure.NEW_UB, "gpu.shuffle", at(2), (shown,), (), ())
    found = replace(found, subgroup_size=64, failing_lanes=failing)
    return render(Report(results=(refuted(found),)))


def test_a_counterexample_in_text():
    result = refuted(FLOATS, assumptions=(Assumption("rounding", "Nearest-even."),))
    assert render(Report(results=(result,))).splitlines() == [
        "refuted  src  a.mlir:1  [wrong value, needs a poison input]",
        "  different value at math.fma (a.mlir:7)",
        "  result 0 is 1.0 (0x3c00) in the source and 1.001 (0x3c01) in the target, 1 ULP apart",
        "  input   %x      f16  1.0 (0x3c00)",
        "          %p      i8   poison",
        "  source  %sum    f16  1.0 (0x3c00)    arith.addf",
        "  target  %fused  f16  1.001 (0x3c01)  math.fma <--",
        "  assumes rounding: Nearest-even.",
        "",
        "1 refuted in 0.0 s",
    ]


def test_the_summary_counts_and_ranks():
    assert render(MIXED).splitlines()[-2:] == [
        "unsupported: a.common (2), a.rare (1)",
        "refuted, 3 of 6 decided: "
        "1 proved, 2 refuted (1 waived), 3 unsupported, 1 unchanged, 1 bad input in 0.0 s",
    ]
    assert "(waived: fix under review)" in render(MIXED)


def test_equal_lanes_collapse():
    output = lanes(lambda lane: {0: (KnownInt(32, 1),), 5: (Poison(),)}.get(lane), (5,))
    assert [line.split() for line in output.splitlines()[2:4]] == [
        ["lane", "0", "1-4", "5*", "6-63"],
        ["input", "%x", "i32", "1", ".", "poison", "."],
    ]


def test_64_different_lanes_fit_and_show_the_failing_one():
    output = lanes(lambda lane: (KnownInt(32, 10**9 + lane),), (63,))
    assert max(map(len, output.splitlines())) <= 100
    assert "63*" in output
    assert "1000000063" in output
    assert "more lanes" in output


def test_values():
    zero, minus_one = KnownInt(8, 0), KnownInt(8, 255)
    assert element_text(minus_one) == "-1 (0xff)"
    assert element_text(KnownInt(20_000, 10**5000)).startswith("1" + "0" * 5000 + " (0x")
    assert elements_text((zero,), (1000,)) == "splat 0 (0x00)"
    assert elements_text((zero,), (0,)) == "[]"
    assert elements_text((*[zero] * 7, Poison()), (8,), value_text) == "[0 x 7, poison]"


def test_json_keeps_wide_numbers_exact():
    wide = KnownInt(128, 2**100 + 1)
    found = replace(FLOATS, difference=Difference("result 0", 0, wide, Poison(), ulps=2**60 + 1))
    [result] = json.loads(render(Report(results=(refuted(found),)), "json"))["results"]
    assert result["counterexample"]["difference"] == {
        "what": "result 0",
        "element": 0,
        "source": {"value": str(2**100 + 1), "bits": f"0x{2**100 + 1:032x}"},
        "target": {"value": "poison"},
        "ulps": str(2**60 + 1),
    }


def test_junit():
    root = ElementTree.fromstring(render(MIXED, "junit"))
    counts = [root.attrib[key] for key in ("tests", "failures", "errors", "skipped")]
    assert counts == ["8", "1", "4", "2"]
    assert "1 ULP apart" in root.find(".//failure").text


def test_sarif():
    [run] = json.loads(render(MIXED, "sarif"))["runs"]
    first, *_, waived, bad = run["results"]
    assert (first["ruleId"], first["level"], len(run["results"])) == ("refuted", "error", 6)
    assert waived["suppressions"] == [{"kind": "inSource", "justification": "fix under review"}]
    assert bad["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "b%20c.mlir"},
        "region": {"startLine": 4},
    }


def test_github():
    lines = render(MIXED, "github").splitlines()
    assert lines[0] == "::error file=b c.mlir,line=4,title=bad input::expected ')'"
    assert lines[1].startswith("::error file=a.mlir,line=1,title=refuted%3A src::")
    assert "%0A  input   %25x" in lines[1]
    assert lines[-2].startswith("::notice ")


@pytest.mark.parametrize("format", ["junit", "sarif", "github"])
def test_an_interrupted_run_does_not_look_green(format):
    assert "interrupted" in render(Report(results=MIXED.results[:1], interrupted=True), format)


@pytest.mark.parametrize("format", ["text", "json", "junit", "sarif", "github", "catalog"])
def test_users_text_stays_text(format):
    odd = "\x1b[2J\r\n::error::<b>&[red]\u202e\udc80\x00"
    found = replace(FLOATS, inputs=(replace(FLOATS.inputs[0], name=odd),), detail=odd)
    result = refuted(found, name=odd, why=odd, notes=(odd,), location=Location(f"{odd}/{odd}", 1))
    report = Report(results=(result,), bad_inputs=(BadInput(Location(odd, 1), odd),))
    output = catalog.render(report) if format == "catalog" else render(report, format)
    assert not set(output) & set("\x1b\r\u202e\udc80\x00")
    assert "\n::error::" not in output
    if format == "junit":
        assert "<b>&" in ElementTree.fromstring(output).find(".//testcase").attrib["name"]


def test_colour_is_for_terminals():
    assert "\x1b" not in render(MIXED) + catalog.render(MIXED)
    assert "\x1b[1;31mrefuted\x1b[0m" in text.render(MIXED, Style(colour=True))


def test_the_brief_shows_the_lanes_that_feed_the_failing_one():
    one, zero = (KnownInt(8, 1),), (KnownInt(8, 0),)
    inputs = (
        Shown("%x", "i8", "", at(1), (one, zero, zero, None)),
        Shown("%y", "i8", "", at(1), (one, one, one, None)),
    )
    found = Counterexample(Failure.NEW_UB, "a.b", at(2), inputs, (), (), None, "", 4, (2,))
    assert phrases.brief(found) == (
        "new UB at a.b in lane 2 of 4, on %x = 1 in lane 0 and 0 in lanes 1-2, %y = 1, "
        "with only lanes 0-2 active"
    )


@pytest.mark.parametrize(
    ("failure", "wrong", "marked"),
    [
        (Failure.DIFFERENT_VALUE, ONE, "%r (trip 2)"),
        (Failure.NEW_POISON, Poison(), "%r (trip 3)"),
        (Failure.NEW_UB, None, "UB"),
    ],
)
def test_one_trip_of_a_loop_is_blamed(failure, wrong, marked):
    trips = tuple(
        Shown("%r", "f16", "math.fma", at(7), ((value,),), iteration=(trip,))
        for trip, value in enumerate((ONE, ONE, Poison(), Poison()))
    )
    difference = wrong and Difference("result 0", None, NEXT, wrong)
    found = replace(FLOATS, failure=failure, target=trips, difference=difference)
    lines = render(Report(results=(refuted(found),))).splitlines()
    [line] = [line for line in lines if line.endswith("math.fma <--")]
    assert line.strip().startswith(marked)


def test_sentences_wrap_on_a_terminal_only():
    report = Report(results=(refuted(FLOATS, assumptions=(Assumption("a", "word " * 40),)),))
    assert max(map(len, text.render(report, Style(width=60, on_terminal=True)).splitlines())) <= 60
    assert max(map(len, render(report).splitlines())) > 200


def test_the_catalogue_breaks_no_name_and_marks_what_was_expected():
    names = [f"broadcast-index-{number}" for number in range(5)]
    result = refuted(
        FLOATS,
        location=Location("patch/hole.mlir", 1),
        standing=Standing.PASSED,
        expect=Verdict.REFUTED,
        reason="refuted at f16",
        assumptions=tuple(Assumption(name, "") for name in names),
    )
    output = catalog.render(Report(results=(result,)))
    assert max(map(len, output.splitlines())) <= 100
    assert output.splitlines()[2].split()[:4] == ["hole", "refuted", "(as", "expected)"]
    assert all(name in output for name in names)
    assert output.index("different value") < output.index("refuted at f16")
