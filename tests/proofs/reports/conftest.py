"""Reports with each kind of counterexample, written out by hand."""

from dataclasses import replace

import pytest

from proofs.counterexample import Counterexample, Difference, Failure, Shown
from proofs.result import Report, Result, Standing
from rewrites.claim import BadInput, Listing, Verdict
from semantics.concrete import KnownFloat, KnownInt, Poison
from semantics.floats.formats import F16
from semantics.ir import Location
from semantics.readings import Assumption

HOSTILE = (
    "</script><img src=x onerror=alert(1)> `` @team #12 [a](http://b.c) *x* | :tada: \x1b\n# h"
)


def at(line):
    return Location("t.mlir", line)


def half(name, op, line, bits):
    return Shown(name, "f16", op, at(line), ((KnownFloat(F16, bits),),))


@pytest.fixture
def refuted():
    found = Counterexample(
        Failure.DIFFERENT_VALUE,
        "math.fma",
        at(6),
        inputs=(half("%x", "", 1, 0x3C00),),
        source=(half("%sum", "arith.addf", 2, 0x4000),),
        target=(half("%fused", "math.fma", 6, 0x4005),),
        difference=Difference(
            "result 0", None, KnownFloat(F16, 0x4000), KnownFloat(F16, 0x4005), 5
        ),
    )
    return Result(
        location=at(1),
        name="fuse",
        verdict=Verdict.REFUTED,
        standing=Standing.FAILED,
        counterexample=found,
        assumptions=(Assumption("rounding", "Floats round to nearest."),),
        source_listing=Listing("func.func @src(%x: f16) {\n  %sum = arith.addf %x, %x\n}", 1),
        target_listing=Listing("func.func @tgt(%x: f16) {\n  %fused = math.fma %x, %x, %x\n}", 5),
    )


@pytest.fixture
def in_lanes(refuted):
    one, two = (KnownInt(8, 1),), (KnownInt(8, 2),)
    found = Counterexample(
        Failure.NEW_POISON,
        "gpu.shuffle",
        at(6),
        inputs=(Shown("%x", "i8", "", at(1), (one, two, one, None)),),
        source=(),
        target=(Shown("%s", "i8", "gpu.shuffle", at(6), (two, one, (Poison(),), None)),),
        subgroup_size=4,
        failing_lanes=(2,),
    )
    return replace(refuted, name="lanes", counterexample=found)


@pytest.fixture
def proved():
    return Result(location=at(20), name="fine", verdict=Verdict.PROVED)


@pytest.fixture
def many(refuted, in_lanes, proved):
    kinds = (proved, refuted, proved, in_lanes)
    results = (replace(kinds[number % 4], name=f"test_{number}") for number in range(2000))
    return Report(results=tuple(results), command="mlir-refine check big")


@pytest.fixture
def hostile(refuted):
    """Markup in every field that comes from the input."""
    shown = replace(refuted.counterexample.inputs[0], name=HOSTILE, type=HOSTILE)
    result = replace(
        refuted,
        location=Location(HOSTILE, 1),
        **dict.fromkeys(("name", "why", "reason", "label"), HOSTILE),
        notes=(HOSTILE, "1. a list", "``` a fence", "www.example.org"),
        pass_flags=(HOSTILE,),
        source_listing=Listing(HOSTILE, 1),
        counterexample=replace(refuted.counterexample, inputs=(shown,), detail="\n```\n<b>"),
    )
    waived = replace(result, standing=Standing.WAIVED, waiver=HOSTILE, counterexample=None)
    bad = BadInput(Location(HOSTILE, 1), HOSTILE)
    return Report(results=(result, waived), bad_inputs=(bad,), command=HOSTILE, notice=HOSTILE)
