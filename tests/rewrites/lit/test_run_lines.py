from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewrites.lit.calls import OptCalls, Skipped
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
