"""Ops and types that the bundled MLIR no longer has, as an older mlir-opt reads them."""

import shutil

import pytest

from proofs.prover import decide
from proofs.settings import Settings
from rewrites.claim import Pair
from rewrites.mlir.tool import find_tool
from rewrites.text import Chunk
from tests.pairs import decision, pair


def verdict(program, text, **settings):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    (module,) = find_tool(program, 60).read([Chunk(text, "test.mlir")])
    source, target = module.definitions
    return decide(Pair(source.program, target.program), Settings(timeout=60, **settings)).verdict


@pytest.mark.parametrize(
    ("op", "number", "expected"),
    [
        ("maxsi", 0, "proved"),
        ("maxsi", 1, "refuted"),
        ("shli", 1, "proved"),  # poison
        ("divui", 0, "unsupported"),
    ],
)
def test_zero_width_integers(op, number, expected):
    source = (
        f"%z = arith.trunci %x : i8 to i0; %y = arith.{op} %z, %z : i0;"
        "%r = arith.extsi %y : i0 to i8"
    )
    text = pair("(%x: i8) -> i8", source, f"%r = arith.constant {number} : i8")
    assert verdict("mlir-opt-22", text) == expected


@pytest.mark.parametrize(("at", "expected"), [("%i", "proved"), ("%j", "refuted")])
def test_the_element_ops_of_version_19(at, expected):
    source = (
        "%v = vector.splat %a : vector<4xi8>;"
        "%w = vector.insertelement %b, %v[%i : i2] : vector<4xi8>;"
        f"%r = vector.extractelement %w[{at} : i2] : vector<4xi8>"
    )
    text = pair("(%a: i8, %b: i8, %i: i2, %j: i2) -> i8", source, "return %b")
    assert verdict("mlir-opt-19", text) == expected


@pytest.mark.parametrize(
    "old",
    [
        "%r = vector.splat %a : vector<2xi8>",
        '%r = "vector.splat"(%a) : (i8) -> vector<2xi8>',
        "%v = vector.from_elements %a : vector<1xi8>;"
        '%r = "vector.shuffle"(%v, %v) <{mask = [0, 1]}>'
        " : (vector<1xi8>, vector<1xi8>) -> vector<2xi8>",
    ],
)
def test_the_bundled_mlir_reads_old_spellings(old):
    new = "%r = vector.broadcast %a : i8 to vector<2xi8>"
    assert decision(pair("(%a: i8) -> vector<2xi8>", old, new)).verdict == "proved"


@pytest.mark.parametrize(("count", "expected"), [(32, "proved"), (16, "refuted")])
def test_a_reduction_of_version_19_covers_the_whole_subgroup(count, expected):
    source = "%one = arith.constant 1 : i8; %r = gpu.subgroup_reduce add %one uniform : (i8) -> i8"
    text = pair("() -> i8", source, f"%r = arith.constant {count} : i8")
    assert verdict("mlir-opt-19", text, subgroup_sizes=(32,)) == expected


@pytest.mark.parametrize(("second", "expected"), [(2, "proved"), (5, "refuted")])
def test_a_masked_off_gather_reads_nothing_and_gives_poison(second, expected):
    bits, row = "vector<2xi1>", "vector<2xi8>"
    source = (
        f"%t = arith.constant dense<[1, 2]> : tensor<2xi8>; %i = arith.constant 0 : index;"
        f"%o = arith.constant dense<[7, 1]> : {row}; %all = arith.constant dense<true> : {bits};"
        f"%m = arith.constant dense<[false, true]> : {bits};"
        f"%own = arith.constant dense<5> : {row}; %r = vector.mask %m {{ vector.gather "
        f"%t[%i] [%o], %all, %own : tensor<2xi8>, {row}, {bits}, {row} into {row} }}"
        f" : {bits} -> {row}"
    )
    text = pair(f"() -> {row}", source, f"%r = arith.constant dense<[9, {second}]> : {row}")
    assert verdict("mlir-opt-22", text) == expected
