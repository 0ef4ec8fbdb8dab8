import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from proofs.reports.markdown import render
from proofs.result import Report, Standing
from rewrites.claim import Verdict


def test_the_verdict_comes_first_and_the_command_last(proved, refuted):
    text = render(Report(results=(proved, refuted), command="mlir-refine check t.mlir"))
    in_order = [
        "### mlir-refine: refuted",
        "**refuted** `fuse` at `t.mlir:1`",
        "different value at math.fma (line 6)",
        "%x: f16 = 1.0 (0x3c00)",
        "5 ULP apart",
        "**proved** `fine`",
        "Floats round to nearest.",
        "mlir-refine check t.mlir",
    ]
    places = [text.index(part) for part in in_order]
    assert places == sorted(places)
    assert places[0] == 0


@pytest.mark.parametrize(
    ("verdict", "standing", "headline"),
    [
        (Verdict.PROVED, Standing.PASSED, "proved"),
        (Verdict.UNCHANGED, Standing.PASSED, "unchanged"),
        (Verdict.UNKNOWN, Standing.INCONCLUSIVE, "inconclusive, 0 of 1 decided"),
        (Verdict.UNKNOWN, Standing.ALLOWED, "passed, but 0 of 1 decided"),
        (Verdict.REFUTED, Standing.WAIVED, "passed"),
        (Verdict.PROVED, Standing.FAILED, "not as expected"),
    ],
)
def test_the_headline_says_proved_only_of_proofs(proved, verdict, standing, headline):
    result = replace(proved, verdict=verdict, standing=standing)
    assert render(Report(results=(result,))).startswith(f"### mlir-refine: {headline}\n")


def test_lanes_show_the_inputs_of_every_active_lane(in_lanes):
    text = render(Report(results=(in_lanes,)))
    assert "only lanes 0-2 active\n  %x: i8 = 1 (0x01) in lanes 0, 2 and 2 (0x02) in lane 1" in text


def test_a_note_on_every_pair_is_said_once(refuted):
    result = replace(refuted, notes=("From CHECK lines.",))
    assert render(Report(results=(result, result))).count("From CHECK lines.") == 1


def test_a_long_report_fits_a_comment_and_says_what_it_left_out(many):
    distinct = (
        replace(r, counterexample=replace(r.counterexample, op=r.name))
        for r in many.results
        if r.refuted
    )
    text = render(replace(many, results=tuple(distinct)))
    assert 60_000 < len(text.encode()) <= 65_536
    left_out = int(re.search(r"(\d+) more results left out", text)[1])
    assert left_out + text.count("**refuted**") == 1000
    assert "mlir-refine check big" in text


def test_one_huge_result_fits_too(refuted):
    result = replace(refuted, name="é" * 10**5, why="é " * 10**5)
    text = render(Report(results=(result,), command="x" * 10**5))
    assert len(text.encode()) <= 65_536
    assert "different value" in text


def test_text_from_the_input_is_never_markup_or_a_mention(hostile):
    page = MarkdownIt().enable(["table", "strikethrough"]).render(render(hostile))
    ours = {"h3", "p", "strong", "code", "pre", "ul", "li", "details", "summary"}
    assert set(re.findall(r"<(\w+)", page)) <= ours
    assert page.count("<h3") == 1
    outside_code = re.sub(r"(?s)<code.*?</code>", "", page)
    assert not re.search(r"@team|#12|http|www|:tada:|\x1b", outside_code)
    assert "&lt;img src=x onerror=alert(1)&gt;" in page
