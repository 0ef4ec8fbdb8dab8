import json
from dataclasses import replace
from pathlib import Path

import pytest

import proofs
from proofs import Report, Result, Standing, Verdict
from proofs.cli import main
from proofs.reports import FORMATS
from rewrites.claim import BadInput
from semantics.ir import Location

RELEASED = Path(__file__).parents[2] / "compatibility" / "released"


def part(name, verdict="proved", standing="passed", file="a.mlir", **fields):
    location, verdict, standing = Location(file, 1), Verdict(verdict), Standing(standing)
    result = Result(location=location, name=name, verdict=verdict, standing=standing)
    return Report(results=(result,), **fields)


def test_shards_merge_into_the_report_of_the_whole_run(desk):
    names = [*(f"proved_{n}" for n in range(8)), "refuted"]
    file = desk.write("a.mlir", *names, header="func.func @broken(\n// -----")
    for k in 1, 2:
        desk.run("check", file, "-j1", f"--shard={k}/2", f"--report={k}.json")
    status, merged = desk.json("merge", "2.json", "1.json", "--reproducers=again")
    assert [result["name"] for result in merged["results"]] == [f"src_{name}" for name in names]
    assert (status, len(merged["bad_inputs"]), len(list(Path("again").iterdir()))) == (1, 1, 1)
    Path("all.json").write_text(json.dumps(merged))
    assert proofs.merge("all.json").gaps == ()
    assert proofs.merge("1.json", "2.json", baseline="all.json").ok


@pytest.mark.parametrize("format", FORMATS)
def test_released_reports_merge_to_any_format(capfd, format):
    files = [str(RELEASED / f"{name}.json") for name in ("check", "compare")]
    assert main(["merge", *files, "--format", format]) == 1
    output = capfd.readouterr().out
    assert "src_lanes" in output and "halve" in output


MERGES = {
    "all shards": ([part("f", shard=(1, 2)), part("g", shard=(2, 2))], 0),
    "an empty shard": (
        [part("f", shard=(1, 2)), Report(results=(), shard=(2, 2), left_to_other_shards=1)],
        0,
    ),
    "shards of one run": (
        [part(name, shard=(k, 2), left_to_other_shards=1) for k, name in enumerate("fg", 1)],
        0,
    ),
    "shards of different runs": (
        [part(name, shard=(k, 2), left_to_other_shards=k) for k, name in enumerate("fg", 1)],
        3,
    ),
    "a shard is absent": ([part("f", shard=(1, 3)), part("g", shard=(3, 3))], 3),
    "a shard is absent from one of two sets": (
        [part("f", shard=(1, 2)), part("g", shard=(2, 2)), part("h", shard=(1, 2))],
        3,
    ),
    "a run was interrupted": ([part("f"), part("g", interrupted=True)], 3),
    "a run found nothing": ([part("f"), Report(results=())], 3),
    "a run checked nothing": ([part("f"), part("g", gaps=("Nothing was checked.",))], 3),
    "a run had bad input": ([part("f", bad_inputs=(BadInput(Location("b", 1), "bad"),))], 2),
    "a file is absent": ([part("f"), "absent.json"], 2),
    "a verdict was allowed": ([part("f"), part("g", "unknown", "allowed")], 0),
}


@pytest.mark.parametrize("case", MERGES)
def test_a_merge_passes_only_if_all_its_parts_are_there_and_pass(case):
    parts, status = MERGES[case]
    report = proofs.merge(*parts)
    assert (report.exit_status, report.results[0].name) == (status, "f")


def test_an_absent_shard_of_a_released_run_is_named(tmp_path):
    old = json.loads((RELEASED / "opt.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(old | {"command": "mlir-refine opt --shard 2/3"}))
    assert proofs.merge(tmp_path / "a.json").gaps == ("No report was given for shard 1/3, 3/3.",)


@pytest.mark.parametrize(
    "damage",
    [{"schema": 2}, {"results": [{}]}, {"results": None}, {"shard": [1]}, {"seconds": "long"}],
    ids=str,
)
def test_a_damaged_report_is_bad_input(tmp_path, damage):
    old = json.loads((RELEASED / "opt.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(old | damage))
    [bad] = proofs.merge(tmp_path / "a.json").bad_inputs
    assert "not a JSON report of schema 1" in bad.message


def test_a_report_that_is_named_twice_counts_once():
    assert len(proofs.merge(part("f"), part("f")).results) == 1


def test_checkouts_in_different_places_become_one():
    parts = (part(name, file=f"/{name}/t.mlir", directory=f"/{name}") for name in "ab")
    assert {result.location.file for result in proofs.merge(*parts).results} == {"/a/t.mlir"}


def test_different_versions_are_all_named():
    parts = (replace(part(each), versions={"z3": each}) for each in ("4", "5"))
    assert proofs.merge(*parts).versions == {"z3": "4 and 5"}
