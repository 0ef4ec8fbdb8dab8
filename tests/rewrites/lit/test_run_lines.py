from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewrites.lit.calls import OptCalls, Skipped, filecheck_calls
from rewrites.lit.run_lines import find_run_lines
from rewrites.mlir.tool import find_tool
from rewrites.passes.flags import untrusted_stage
from rewrites.text import InputError


def found_in(text):
    opt_calls = OptCalls()
    return [each for line in find_run_lines(text) for each in opt_calls.of(line)]


def calls(text):
    found = found_in(text)
    for error in (each for each in found if isinstance(each, InputError)):
        raise error
    return [list(map(list, chain)) for chain in found if not isinstance(chain, Skipped)]


def stage(*arguments):
    return untrusted_stage(arguments, find_tool(None, 30))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("// RUN: mlir-opt %s -cse | FileCheck %s", [[["-cse"]]]),
        ("// RUN: mlir-opt -a \\\n// RUN:  -b='x y|z' %s 2>&1 | tee %t", [[["-a", "-b=x y|z"]]]),
        ("// RUN: mlir-opt %s -a|mlir-opt -b | sed x", [[["-a"], ["-b"]]]),
        ("// RUN: mlir-opt -a < %s > %t && cat %s | mlir-opt-22 -b", [[["-a"]], [["-b"]]]),
        ("// DEFINE: %{p} = -a\n// DEFINE: %{o} = mlir-opt %{p}\n// RUN: %{o} %s", [[["-a"]]]),
        ("// RUN: not mlir-opt %s -a\n// RUN: mlir-translate %s\n// NO-RUN: mlir-opt %s", []),
    ],
)
def test_calls(text, expected):
    assert calls(text) == expected


@pytest.mark.parametrize("line", ["mlir-opt %s \\", "mlir-opt %s -a='x", "mlir-opt %t -cse"])
def test_unreadable_run_lines(line):
    with pytest.raises(InputError):
        calls(f"// RUN: {line}")


def test_only_passes_are_kept():
    found = stage("-split-input-file", "-verify-diagnostics", "-o", "-", "-p", "any(cse)", "-cse")
    assert (found.passes, found.split_marker) == (("-p=any(cse)", "-cse"), "// -----")


@pytest.mark.parametrize(
    "arguments",
    [
        "--load-pass-plugin=a.so",
        "-load-dialect-plugin a.so",
        "-o out",
        "--o=out",
        "-oout",
        "@flags",
        "--",
        "other.mlir",
        "$(date)",
        "--mlir-print-ir-tree-dir=d",
        "--mlir-pass-pipeline-crash-reproducer=f",
        "--log-actions-to=f",
        "--profile-actions-to=f",
        "--info-output-file=f",
        "--run-reproducer",
        "--irdl-file=f",
        "--snapshot-op-locations",
        "--pass-pipeline=any(snapshot-op-locations)",
        "--pass-pipeline any(new-pass{dump-file=f})",
        "--inline=default-pipeline=gpu-module-to-binary",
        "--transform-preload-library=transform-library-paths=f",
    ],
)
def test_refused(arguments):
    with pytest.raises(InputError, match="refused"):
        stage("-cse", *arguments.split())


def test_a_refusal_names_the_unsafe_pass_in_a_pipeline():
    with pytest.raises(InputError, match=r": gpu-module-to-binary may start a program.*after `--`"):
        stage("--pass-pipeline=any(cse,gpu-module-to-binary)")


WORDS = ["mlir-opt ", "%s ", "-cse ", "-o ", "--", "=", "|", "&&", "<", ">", "'", '"', "@", "\\"]
WORDS += ["\n// RUN: ", "\n// DEFINE: %{a} = ", "%{a}", "-load-pass-plugin", " "]


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=8).map("".join))
def test_nothing_but_a_pass_ever_gets_through(text):
    with suppress(InputError):
        for call in (call for chain in calls(f"// RUN: mlir-opt %s {text}") for call in chain):
            found = stage(*call)
            assert not found.setup
            assert {flag.lstrip("-").partition("=")[0] for flag in found.passes} <= {"cse", "p"}


def run_lines(*lines):
    return "".join(f"// RUN: {line}\n" for line in lines)


FOLLOWED = {
    "stdout": (["mlir-opt -a %s -o - | mlir-opt -b -o=/dev/null"], [[["-a"], ["-b"]]]),
    "temporary-file": (
        ["mlir-opt %s -a -o %t.1", "mlir-opt -b < %t.1"],
        [[["-a"]], [["-a"], ["-b"]]],
    ),
    "tee": (["mlir-opt %s | tee %t | mlir-opt -a; mlir-opt %t -b"], [[[], ["-a"]], [[], ["-b"]]]),
    "env": (["env -i -u A B=1 mlir-opt %s -a", "C=2 mlir-opt %s -b"], [[["-a"]], [["-b"]]]),
    "if-else": (["mlir-opt %s %if x %{ -a %} %else %{ -b %}"], [[["-a"]], [["-b"]]]),
    "nested-if": (["%if x %{ %if !y %{ mlir-opt %s -a %} %}"], [[["-a"]]]),
    "a-real-file-is-left-to-be-refused": (["mlir-opt %s -o out"], [[["-o=out"]]]),
}


@pytest.mark.parametrize(("lines", "expected"), FOLLOWED.values(), ids=FOLLOWED)
def test_the_test_is_followed_through(lines, expected):
    assert calls(run_lines(*lines)) == expected


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mlir-opt %s | sed s/a/b/ | mlir-opt -a", "another program"),
        ("cat %s | sed s/a/b/ | mlir-opt -a", "another program"),
        ("mlir-opt %s > %t; sed s/a/b/ %s > %t; mlir-opt %t -a", "other than the test"),
        ("timeout 5 mlir-opt %s -a", "how timeout calls"),
        ("bash -c 'mlir-opt %s -a'", "how bash calls"),
        ("%if a %{ %} " * 7, "more than 6"),
    ],
)
def test_no_pass_is_dropped_in_silence(line, words):
    with pytest.raises(InputError, match=words):
        calls(run_lines(line))


def test_lines_that_rewrite_nothing_are_named():
    lines = run_lines("not mlir-opt %s", "%other %s | FileCheck %s", "rm -f %t; FileCheck %s < %t")
    assert found_in(lines) == [
        Skipped("expects mlir-opt to fail"),
        Skipped("calls %other and no mlir-opt"),
    ]


def test_flags_that_only_print_are_harmless():
    found = stage("--mlir-print-ir-after", "cse", "--remarks-filter=x", "--cse=dump-alias-sets=1")
    assert found.passes == ("--cse=dump-alias-sets=1",)


def test_filecheck_prefixes():
    text = "// DEFINE: %{check} = FileCheck %s --check-prefix B\n" + run_lines(
        "mlir-opt %s | FileCheck %s", "mlir-opt %s | %{check} -check-prefixes='C,D'", "cut \\"
    )
    assert [prefixes for prefixes, _ in filecheck_calls(text)] == [{"CHECK"}, {"B", "C", "D"}]
