import json
from dataclasses import replace

import pytest

from proofs.decision import Cause
from proofs.largest_error import LargestError
from proofs.reports import render
from proofs.result import Instance, Report, Result, Standing
from proofs.run.gate import Gate
from proofs.run.options import Options
from rewrites.claim import BadInput, Combination, Verdict
from semantics.ir import Location
from semantics.tolerance import Tolerance, Unit

HERE = Location("a.mlir", 3)


def result(verdict, expect=None, **fields):
    expect = expect and Verdict(expect)
    return Result(location=HERE, name="f", verdict=Verdict(verdict), expect=expect, **fields)


def standing(given, **options):
    """In a run that also proves something."""
    other = replace(result("proved"), name="other")
    return Gate(Options(**options)).judge(Report(results=(given, other))).results[0].standing


@pytest.fixture
def saved(tmp_path):
    def save(*results):
        path = tmp_path / "baseline.json"
        path.write_text(render(Report(results=results), "json"))
        return path

    return save


def judged(*results, **options):
    return Gate(Options(**options)).judge(Report(results=results))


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
    assert standing(given, allow=allow) == wanted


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
    assert standing(now, baseline=path) == wanted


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
    assert standing(now, baseline=path) == wanted


def test_an_entry_of_the_baseline_excuses_one_result(saved):
    baseline = saved(result("refuted"), result("unknown"))
    report = judged(*map(result, ("unknown", "refuted", "refuted")), baseline=baseline)
    assert [each.standing for each in report.results] == ["known", "known", "failed"]


TIMEOUT, CRASH = (result("unknown", cause=cause) for cause in (Cause.TIMEOUT, Cause.CRASH))
SLOW_AND_UNSUPPORTED = replace(
    TIMEOUT,
    combination=Combination.FAMILY,
    instances=(
        Instance("i1", Verdict.UNKNOWN, cause=Cause.TIMEOUT),
        Instance("i2", Verdict.UNSUPPORTED),
    ),
)
ALLOW = {"allow": ["unknown", "unsupported"]}
STRICT = {"fail_on": ["timeout"]}
OPTIONS_AGAINST_A_BASELINE = {
    "a lost proof is not allowed": (result("proved"), result("unsupported"), ALLOW, "inconclusive"),
    "nor is a lost instance": (
        family("unknown", i1="proved", i2="unknown"),
        family("unknown", i1="unknown", i2="unknown"),
        ALLOW,
        "inconclusive",
    ),
    "nor one beside a timeout": (
        family("proved", i1="proved", i2="proved"),
        SLOW_AND_UNSUPPORTED,
        ALLOW,
        "inconclusive",
    ),
    "what was never proved is": (result("unchanged"), result("unsupported"), ALLOW, "allowed"),
    "a new crash is not allowed": (result("unsupported"), CRASH, ALLOW, "inconclusive"),
    "an old crash is": (CRASH, CRASH, ALLOW, "allowed"),
    "a crash as 0.1.0 wrote it": (
        result("unknown", reason="mlir-opt crashed (Aborted)"),
        CRASH,
        {},
        "known",
    ),
    "an allowed timeout still warns": (result("proved"), TIMEOUT, ALLOW, "warning"),
    "fail on a new timeout": (result("proved"), TIMEOUT, STRICT, "inconclusive"),
    "fail on an old timeout": (TIMEOUT, TIMEOUT, STRICT | ALLOW, "inconclusive"),
    "fail on a waived timeout": (TIMEOUT, replace(TIMEOUT, waiver="slow"), STRICT, "waived"),
    "fail on nothing else": (result("unknown"), result("unknown"), STRICT, "known"),
    "fail on the timeout of an instance": (
        family("refuted", i1="refuted", i2="refuted"),
        replace(SLOW_AND_UNSUPPORTED, cause=None),
        STRICT,
        "inconclusive",
    ),
}


@pytest.mark.parametrize("case", OPTIONS_AGAINST_A_BASELINE)
def test_options_against_a_baseline(saved, case):
    before, now, options, wanted = OPTIONS_AGAINST_A_BASELINE[case]
    assert standing(now, baseline=saved(before), **options) == wanted


REJECTED = result("unknown", reason="mlir-opt rejected it", tool_failed=True)
HUNG = replace(REJECTED, cause=Cause.TIMEOUT, name="new")
RUNS_WITH_FAILURES = {
    "all rejected": ([REJECTED], 3),
    "all crashed": ([replace(CRASH, name="old crash")], 3),
    "a hang, and the rest unchanged": ([HUNG, result("unchanged")], 3),
    "a hang, and a proof": ([HUNG, result("proved")], 0),
    "an old rejection, and the rest unchanged": ([REJECTED, result("unchanged")], 0),
    "waived": ([replace(REJECTED, waiver="on purpose")], 0),
    "only a slow proof": ([TIMEOUT], 0),
}


@pytest.mark.parametrize("allow", [[], ["unknown"]], ids=["baseline", "allowed too"])
@pytest.mark.parametrize("case", RUNS_WITH_FAILURES)
def test_a_run_that_a_failure_kept_from_checking_anything_does_not_pass(saved, case, allow):
    results, status = RUNS_WITH_FAILURES[case]
    baseline = saved(REJECTED, replace(CRASH, name="old crash"))
    report = judged(*results, baseline=baseline, allow=allow)
    assert (report.exit_status, "Nothing was checked" in render(report)) == (status, status == 3)
    assert all(report.results) == report.ok


@pytest.mark.parametrize("format", ["text", "markdown", "html", "github", "sarif"])
def test_entries_without_a_result_are_counted_and_lost_proofs_named(saved, format):
    lost, other = replace(result("proved"), name="vanished"), replace(TIMEOUT, name="minor")
    baseline = saved(result("proved"), lost, other)
    report = judged(result("proved", source_hash="edited"), baseline=baseline)
    output = render(report, format)
    assert "2 entries of the baseline have no result now: 1 proved, 1 unknown" in output
    assert (report.ok, "vanished" in output, "minor" in output) == (True, True, False)


def test_a_proof_is_lost_when_its_function_is_edited_and_no_longer_proved(saved):
    now = result("unsupported", source_hash="edited")
    report = judged(now, baseline=saved(result("proved")), **ALLOW)
    assert [entry.name for entry in report.lost_proofs] == ["f"]


def test_each_shard_misses_only_its_own_entries(saved):
    names = [f"f{number}" for number in range(9)]
    gate = Gate(Options(baseline=saved(*(replace(result("proved"), name=n) for n in names))))
    shards = (gate.judge(Report(results=(), shard=(k, 2))) for k in (1, 2))
    assert sorted(entry.name for shard in shards for entry in shard.missing) == names


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_baseline_as_powershell_saves_it(saved, encoding):
    path = saved(result("refuted"))
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert standing(result("refuted"), baseline=path) == "known"


def test_a_baseline_in_another_encoding_says_so(tmp_path):
    (tmp_path / "a.json").write_text('{"schema": "é"}', "latin-1")
    with pytest.raises(ValueError, match="is not text in UTF-8"):
        judged(baseline=tmp_path / "a.json")


def test_sarif_has_baseline_states_and_suppressions_on_all_results_or_none(saved):
    results = (result("refuted"), replace(result("refuted"), name="new", waiver="why"))
    report = Report(results=results, bad_inputs=(BadInput(HERE, "bad"),))
    for baseline, states in (saved(results[0]), ["new", "unchanged", "new"]), (None, [None] * 3):
        log = json.loads(render(Gate(Options(baseline=baseline)).judge(report), "sarif"))
        entries = log["runs"][0]["results"]
        assert [entry.get("baselineState") for entry in entries] == states
        assert sorted(len(entry["suppressions"]) for entry in entries) == [0, 0, 1]


def test_known_bad_input_excuses_no_more_of_its_kind(tmp_path):
    def report(*lines):
        bad = tuple(BadInput(Location("a.mlir", line), "expected a type") for line in lines)
        return Report(results=(result("proved"),), bad_inputs=bad)

    path = tmp_path / "baseline.json"
    path.write_text(render(report(9), "json"))
    gate = Gate(Options(baseline=path))
    assert gate.judge(report(12, 12)).ok
    assert [bad.location.line for bad in gate.judge(report(4, 9)).bad_inputs] == [4]


def test_a_new_crash_in_one_instance_is_not_excused(saved):
    def with_cause(cause):
        instances = (Instance("i1", Verdict.REFUTED), Instance("i2", Verdict.UNKNOWN, "", cause))
        return result("refuted", combination=Combination.FAMILY, instances=instances)

    crashed = with_cause(Cause.CRASH)
    assert standing(crashed, baseline=saved(with_cause(None))) == "failed"
    assert standing(crashed, baseline=saved(crashed)) == "known"


def test_a_baseline_may_list_no_instances_of_a_family_that_a_pass_failed_on(saved):
    now = replace(family("unknown", i1="unknown", i2="proved"), pass_flags=("-cse",))
    assert standing(now, baseline=saved(replace(now, instances=()))) == "known"


def test_an_old_program_that_fails_on_everything_is_named():
    gate, now = Gate(Options(against="old-opt")), Report(results=(result("unsupported"),))
    [listed] = gate.judge(now, [result("unknown", tool_failed=True, reason="no libz")]).unchecked
    assert listed.what.endswith("failed on every function: no libz")
    assert not gate.judge(now, [result("unknown")]).unchecked


def measured(verdict, size, unit):
    error = LargestError(size, Unit(unit), True, size, False)
    return result(verdict, tolerance=Tolerance.parse(f"1 {unit}"), largest_error=error)


@pytest.mark.parametrize(
    ("before", "now", "is_listed"),
    [
        (measured("refuted", 5, "ulp"), measured("refuted", 5, "ulp"), False),
        (measured("refuted", 5, "ulp"), measured("refuted", 9, "absolute"), True),
        (measured("refuted", 5, "ulp"), result("refuted"), True),
        (result("refuted"), measured("refuted", 5, "ulp"), True),
        (result("proved"), measured("proved", 0, "ulp"), False),
    ],
)
def test_errors_that_cannot_be_compared_are_listed(saved, before, now, is_listed):
    assert bool(judged(now, baseline=saved(before)).unchecked) == is_listed


def test_the_error_of_a_family_grows_from_none(saved):
    exact = measured("unchanged", 0, "ulp")
    instance = Instance(
        "f32", Verdict.PROVED, largest_error=LargestError(1, Unit.ULP, True, 1, False)
    )
    now = replace(
        measured("proved", 1, "ulp"), combination=Combination.FAMILY, instances=(instance,)
    )
    assert standing(now, baseline=saved(exact)) == "failed"
