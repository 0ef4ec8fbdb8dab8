import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import proofs
from proofs.cli import main
from proofs.run.inputs import of_catalog


def test_bad_files_cost_no_other_and_order_is_the_inputs(desk):
    Path("folder").mkdir()
    desk.write("folder/b.mlir", "proved_b")
    desk.write("folder/a.mlir", *(f"proved_{n}" for n in range(30)))
    Path("broken.mlir").write_text("\nfunc.func @src(")
    piped = Path(desk.write("piped", "bounded")).read_text()
    done = desk.run(
        "check", "missing.mlir", "folder", "-j3", "--format=json", "broken.mlir", "-", input=piped
    )
    names = [result["name"] for result in json.loads(done.stdout)["results"]]
    assert names == [*(f"src_proved_{n}" for n in range(30)), "src_proved_b", "src_bounded"]
    assert [line.split(": ")[0] for line in done.stderr.splitlines()] == [
        "missing.mlir:1",
        "broken.mlir:2",
    ]
    assert done.returncode == 2


def test_the_command_line_beats_directives(desk):
    header = "// READING: nans-equal\n// READING: index-32\n// SUBGROUP-SIZE: 8"
    file = desk.write("a.mlir", "settings", header=header)
    flags = "--reading no-nans-equal --reading nsz-result --subgroup-size 4 --unroll 3"
    flags += " --no-strategies --solver z3 --dump-smt queries"
    [result] = desk.json("check", file, *flags.split())[1]["results"]
    assert result["readings"] == ["index-32", "nsz-result"]
    told = "subgroup_sizes=(4,) unroll=3 strategies=False solvers=('z3',) cross_check=False"
    told += " dump_smt=PosixPath('queries/a-src_settings-"
    assert [setting for setting in told.split() if setting not in result["notes"][0]] == []


def test_a_family_is_one_result(desk):
    file = desk.write("a.mlir", "narrow", header="// FORALL: !T in i1..i64")
    status, report = desk.json("check", file)
    [result] = report["results"]
    assert (status, result["reason"]) == (1, "refuted at i1; proved at i2..i64")
    assert (result["counterexample"]["instance"], len(result["instances"])) == ("i1", 64)


def test_a_family_that_comes_in_parts_is_one_result(desk):
    header = f'// FORALL: !T in i2..i5, i1, i6..i8\n#long = "{"x" * 100_000}"'
    result = proofs.check(desk.write("a.mlir", "narrow", header=header)).result
    assert (result.reason, result.label) == ("refuted at i1; proved at i2..i8", "i1")


def test_a_folder_sorts_by_stem_and_its_files_without_a_pair_are_named(desk):
    desk.write("a-b.mlir", "proved_second")
    desk.write("a.mlir", "proved_first")
    Path("other.mlir").write_text("func.func @f() { return }")
    report = proofs.check(".")
    assert [result.name for result in report.results] == ["src_proved_first", "src_proved_second"]
    assert report.notice.startswith("No @src and @tgt pair was found in other.mlir.")


def test_one_run_writes_several_reports_and_reproducers(desk):
    file = desk.write("a.mlir", "refuted", "proved", header="// READING: index-32")
    reports = ("--report=out/a.xml", "--report=sarif=a.log", "--reproducers=again")
    done = desk.run("check", file, *reports)
    assert (done.returncode, "\x1b" in done.stdout, done.stderr) == (1, False, "")
    assert ElementTree.parse("out/a.xml").getroot().attrib["failures"] == "1"
    assert json.loads(Path("a.log").read_text())["runs"][0]["results"][0]["ruleId"] == "refuted"
    [reproducer] = Path("again").iterdir()
    assert "// READING: index-32\n" in reproducer.read_text()
    assert "@tgt" in reproducer.read_text()


def test_a_baseline_survives_moved_lines_and_catches_what_is_new(desk):
    broken = "func.func @broken(\n// -----\n"
    desk.run("check", desk.write("a.mlir", "refuted", header=broken), "--report=base.json")
    desk.write("a.mlir", "proved", "refuted", header=f"\n\n{broken}")
    assert desk.run("check", "./a.mlir", "--baseline=base.json").returncode == 0
    desk.write("a.mlir", "refuted_new", "refuted")
    status, report = desk.json("check", "a.mlir", "--baseline=base.json")
    assert (status, [r["standing"] for r in report["results"]]) == (1, ["failed", "known"])


def test_shards_split_the_claims(desk):
    file = desk.write("a.mlir", *(f"proved_{n}" for n in range(12)))
    first, second = ([r.name for r in proofs.check(file, shard=(k, 2)).results] for k in (1, 2))
    assert first
    assert second
    assert sorted(first + second) == sorted(f"src_proved_{n}" for n in range(12))


def test_an_empty_folder_is_not_success(desk):
    done = desk.run("check", ".")
    assert (done.returncode, done.stdout.count("\n")) == (3, 1)
    assert "nothing to check" in done.stdout


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("check a --reading nans", "'nans' is not a reading: choose from poison-division"),
        ("check a --subgroup-size 48", "'48' is not a subgroup size"),
        ("check a --allow refuted", "'refuted' is not a verdict to allow"),
        ("check a --shard 3/2", "K from 1 to N"),
        ("check a --timeout nan", "the timeout must be"),
        ("check a --jobs 0", "at least 1"),
        ("check a --cross-check --solver z3", "needs two"),
        ("check a --baseline absent.json", "cannot read the baseline absent.json"),
        ("check a --baseline other.json", "not a JSON report"),
        ("check a --baseline cut.json", "not a JSON report: Expecting value on line 2"),
        ("check a --report other.json/a.json", "cannot make the folder"),
        ("opt a --mlir-opt ./absent", "cannot run './absent'"),
        ("review a --checkout absent", "not a folder"),
        ("suite absent", "nothing in the catalogue is named 'absent'"),
    ],
)
def test_bad_usage(desk, capsys, words, complaint):
    Path("other.json").write_text("[1]")
    Path("cut.json").write_text("[1,\n")
    assert main(words.split()) == 2
    assert complaint in capsys.readouterr().err


def test_the_api_needs_no_main_guard_and_keeps_mlir_and_solvers_out_of_the_caller(desk):
    Path("script.py").write_text(
        "import sys, proofs, proofs.cli.commands\n"
        "print(proofs.check_text(open('a.mlir').read()).result.verdict)\n"
        "print({'iree', 'z3', 'bitwuzla', 'rich'} & set(sys.modules))\n"
    )
    desk.write("a.mlir", "proved")
    output = subprocess.check_output([sys.executable, "script.py"], text=True, timeout=120)
    assert output == "proved\nset()\n"


def test_the_api_does_not_pass_on_bad_input(desk):
    report = proofs.check_text("func.func @src(", "draft.mlir")
    assert not report
    with pytest.raises(ValueError, match=r"draft\.mlir:1"):
        _ = report.result


def test_the_api_does_not_pass_on_a_refutation(desk):
    refuted, proved = proofs.check(desk.write("a.mlir", "refuted", "proved")).results
    assert (bool(refuted), bool(proved)) == (False, True)


def test_the_api_names_what_is_wrong_with_a_call():
    with pytest.raises(ValueError, match=r"readings must be a list, such as \['nans-equal'\]"):
        proofs.check("a.mlir", readings="nans-equal")
    with pytest.raises(ValueError, match="flags must be a list"):
        proofs.opt("a.mlir", flags="--cse")
    with pytest.raises(ValueError, match="'xml' is not a format"):
        proofs.render(proofs.Report(results=()), "xml")


def test_a_report_does_not_replace_an_input(desk):
    before = Path(desk.write("a.mlir", "proved")).read_text()
    done = desk.run("check", ".", "--report", "text=a.mlir")
    assert (done.returncode, Path("a.mlir").read_text()) == (2, before)
    assert "would replace an input" in done.stderr


def test_a_baseline_that_has_none_of_the_results_is_pointed_out(desk):
    desk.run("check", desk.write("a.mlir", "refuted"), "--report", "a.json")
    assert proofs.check("a.mlir", baseline="a.json").notice == ""
    report = proofs.check(desk.write("b.mlir", "refuted"), baseline="a.json")
    assert report.notice.startswith("None of these results is in the baseline")


@pytest.mark.parametrize("keyword", [{"shard": "1/2"}, {"memory": "2G"}])
def test_a_keyword_spelt_as_its_flag_is_a_value_error(keyword):
    with pytest.raises(ValueError, match="in numbers"):
        proofs.check_text("", **keyword)


def test_a_name_in_the_catalogue_may_have_wildcards():
    files = [Path(loader.file).name for loader in of_catalog("proof-1-*")]
    assert files
    assert all(file.startswith("proof-1-") for file in files)
