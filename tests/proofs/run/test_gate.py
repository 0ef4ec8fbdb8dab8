from dataclasses import replace

import pytest

from proofs.decision import Cause
from proofs.reports import render
from proofs.result import Instance, Report, Result, Standing
from proofs.run.gate import Baseline, standing
from rewrites.claim import BadInput, Combination, Verdict
from semantics.ir import Location

HERE = Location("a.mlir", 3)


def result(verdict, expect=None, **fields):
    expect = expect and Verdict(expect)
    return Result(location=HERE, name="f", verdict=Verdict(verdict), expect=expect, **fields)


def family(verdict, **verdicts):
    instances = tuple(Instance(label, Verdict(own)) for label, own in verdicts.items())
    return result(verdict, combination=Combination.FAMILY, instances=instances)


@pytest.mark.parametrize(
    ("given", "allow", "wanted"),
    [
        (result("proved"), [], "passed"),
        (result("unchanged"), [], "passed"),
        (result("refuted"), [], "failed"),
        (result("refuted", expect="refuted"), [], "passed"),
        (result("proved", expect="refuted"), [], "failed"),
        (result("unknown", expect="proved"), ["unknown"], "failed"),
        (result("bounded"), ["unknown"], "inconclusive"),
        (result("bounded"), ["bounded"], "allowed"),
        (result("unknown", cause=Cause.TIMEOUT), [], "inconclusive"),
        (result("refuted", waiver="a known bug"), [], "waived"),
        (family("unknown", i1="unknown", i2="proved"), ["unknown"], "allowed"),
        (family("unknown", i1="unknown", i2="unsupported"), ["unknown"], "inconclusive"),
    ],
)
def test_standing(given, allow, wanted):
    assert standing(given, allow, None) == wanted


@pytest.mark.parametrize(
    ("before", "now", "wanted"),
    [
        (result("refuted"), replace(result("refuted"), location=Location("a.mlir", 99)), "known"),
        (result("refuted"), replace(result("refuted"), location=Location("b.mlir", 3)), "failed"),
        (result("refuted"), result("refuted", source_hash="edited"), "failed"),
        (result("refuted"), result("refuted", pass_flags=("--cse",)), "failed"),
        (result("refuted"), result("unknown"), "known"),
        (result("unknown"), result("refuted"), "failed"),
        (result("proved"), result("unsupported"), "inconclusive"),
        (result("bounded"), result("unsupported"), "inconclusive"),
        (result("proved"), result("unknown", cause=Cause.TIMEOUT), "warning"),
        (result("proved"), result("unknown", cause=Cause.CRASH), "inconclusive"),
        (result("refuted"), result("unknown", cause=Cause.CRASH), "inconclusive"),
        (result("unknown", cause=Cause.CRASH), result("unknown", cause=Cause.CRASH), "known"),
        (result("refuted", expect="refuted"), result("proved", expect="refuted"), "failed"),
        (result("refuted", expect="proved"), result("refuted", expect="proved"), "known"),
        (family("refuted", i1="refuted"), family("refuted", i1="refuted", i2="proved"), "known"),
        (family("refuted", i1="refuted"), family("refuted", i1="refuted", i2="refuted"), "failed"),
    ],
)
def test_standing_against_a_baseline(tmp_path, before, now, wanted):
    path = tmp_path / "baseline.json"
    path.write_text(render(Report(results=(before,)), "json"))
    assert standing(now, [], Baseline(path)) == wanted


@pytest.mark.parametrize(
    ("standings", "fields", "status"),
    [
        (["failed", "inconclusive"], {"bad_inputs": (BadInput(HERE, "bad"),)}, 1),
        (["inconclusive"], {"bad_inputs": (BadInput(HERE, "bad"),)}, 2),
        (["inconclusive", "passed"], {}, 3),
        ([], {}, 3),
        (["passed"], {"interrupted": True}, 3),
        ([], {"left_to_other_shards": 1}, 0),
        (["passed", "allowed", "waived", "known", "warning"], {}, 0),
    ],
)
def test_exit_status(standings, fields, status):
    results = tuple(result("unknown", standing=Standing(one)) for one in standings)
    assert Report(results=results, **fields).exit_status == status


@pytest.mark.parametrize(
    ("folder", "file", "wanted"),
    [
        ("base/build", "../a.mlir", "known"),
        ("base", "{root}/base/a.mlir", "known"),
        ("pr", "a.mlir", "known"),
        ("pr", "{root}/pr/a.mlir", "known"),
        ("base", "build/a.mlir", "failed"),
    ],
)
def test_a_baseline_serves_other_folders_and_checkouts(tmp_path, monkeypatch, folder, file, wanted):
    for each in "base/build", "pr":
        (tmp_path / each).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "base")
    path = tmp_path / "baseline.json"
    path.write_text(render(Report(results=(result("refuted"),)), "json"))
    monkeypatch.chdir(tmp_path / folder)
    now = replace(result("refuted"), location=Location(file.format(root=tmp_path), 3))
    assert standing(now, [], Baseline(path)) == wanted


def test_an_entry_of_the_baseline_excuses_one_result(tmp_path):
    path = tmp_path / "baseline.json"
    path.write_text(render(Report(results=(result("refuted"), result("unknown"))), "json"))
    baseline = Baseline(path)
    found = [standing(result(now), [], baseline) for now in ("unknown", "refuted", "refuted")]
    assert found == ["known", "known", "failed"]
