"""The subgroup size and the readings that follow from a target."""

from dataclasses import replace

import pytest

import proofs
from proofs.run.options import Options
from rewrites.targets import with_target
from tests.pairs import pair, read_claim

SIGNATURE = "(%a: i32) -> i32"
SUM = "%r = gpu.subgroup_reduce add %a : (i32) -> i32"
LANE = "%r = nvvm.read.ptx.sreg.laneid : i32"
DPP = "%r = rocdl.update.dpp %a, %a with {}, 15, 15, true : i32".format
WARP = "%i = gpu.lane_id; gpu.warp_execute_on_lane_0(%i)[16] {}; return %a"
WAVE64 = ', features = "+wavefrontsize64"'
REDUCTION_TEST = "--test-gpu-subgroup-reduce-lowering=expand-to-shuffles target=gfx1030"


def rocdl(chip, more=""):
    return f'#rocdl.target<chip = "{chip}"{more}>'


def spirv(limits):
    environment = f"#spirv.target_env<#spirv.vce<v1.3, [], []>, #spirv.resource_limits<{limits}>>"
    return f"module attributes {{spirv.target_env = {environment}}}"


def settings(target=SUM, flags="", module="module", directive="", **options):
    claim = read_claim(f"{directive}\n{module} {{\n{pair(SIGNATURE, SUM, target)}}}")
    return Options(**options).settings_for(with_target(replace(claim, pass_flags=(flags,))))


@pytest.mark.parametrize(
    ("given", "sizes"),
    [
        ({}, (32, 64)),
        ({"target": LANE}, (32,)),
        ({"target": WARP}, (16,)),
        ({"target": DPP(0x140)}, (32, 64)),
        ({"target": DPP(0x142)}, (64,)),
        ({"target": "%r = amdgpu.dpp %a %a wave_shl : i32"}, (64,)),
        ({"target": "%r = amdgpu.permlane_swap %a 32 : i32"}, (64,)),
        ({"flags": "--convert-gpu-to-nvvm"}, (32,)),
        ({"flags": "--convert-gpu-to-rocdl=chipset=gfx90a"}, (64,)),
        ({"flags": "--convert-gpu-to-rocdl=chipset=gfx1030"}, (32,)),
        ({"flags": "--convert-gpu-to-rocdl"}, (64,)),
        ({"flags": REDUCTION_TEST}, (32,)),
        ({"flags": REDUCTION_TEST, "target": DPP(0x140)}, (64,)),
        ({"module": 'gpu.module @m [#rocdl.target<chip = "gfx942">]'}, (64,)),
        ({"module": "gpu.module @m [#nvvm.target]"}, (32,)),
        ({"module": f"gpu.module @m [#nvvm.target, {rocdl('gfx942')}]"}, (32, 64)),
        ({"module": f"gpu.module @m [{rocdl('gfx1100')}, {rocdl('gfx942')}]"}, (32, 64)),
        ({"module": f"gpu.module @m [#nvvm.target, {rocdl('gfx1100')}]"}, (32,)),
        ({"module": "gpu.module @m [#nvvm.target]", "flags": "chipset=gfx942"}, (64,)),
        ({"module": f"gpu.module @m [{rocdl('gfx1100', WAVE64)}]"}, (64,)),
        ({"module": f"gpu.module @m [{rocdl('gfx1100', ', flags = {wave64}')}]"}, (64,)),
        ({"module": f"gpu.module @m [{rocdl('gfx1100', ', flags = {no_wave64}')}]"}, (32,)),
        ({"module": spirv("subgroup_size = 8")}, (8,)),
        ({"module": spirv("subgroup_size = 24")}, (32, 64)),
        ({"module": spirv("")}, (32,)),
        ({"target": LANE, "directive": "// SUBGROUP-SIZE: 8"}, (8,)),
        ({"target": LANE, "subgroup_sizes": [4]}, (4,)),
    ],
    ids=lambda value: " ".join(map(str, value.values() if isinstance(value, dict) else value))[
        -50:
    ],
)
def test_the_size_follows_from_the_target_unless_one_is_given(given, sizes):
    assert settings(**given).subgroup_sizes == sizes


@pytest.mark.parametrize(
    ("chipset", "readings"),
    [("gfx942", ""), ("gfx950", "ocp-fp8"), ("gfx1100", "rdna"), ("gfx1201", "ocp-fp8 rdna")],
)
def test_a_chipset_sets_its_readings(chipset, readings):
    assert sorted(settings(flags=f"chipset={chipset}").switches) == readings.split()


def test_the_report_names_the_size_and_the_lanes_that_were_read(tmp_path):
    constants = "%one = arith.constant 1 : i32; %all = arith.constant -1 : i32"
    constants += "; %last = arith.constant 31 : i32"
    shuffle = f"{constants}; %r = nvvm.shfl.sync {{}} %all, %a, %one, %last : i32 -> i32".format
    rotate = "%r, %valid = gpu.rotate %a, 1, 32 : i32"
    path = tmp_path / "rotate.mlir"
    path.write_text(pair(SIGNATURE, rotate, shuffle("bfly")))
    report = proofs.check(path, timeout=60, jobs=1)
    (result,) = report.results
    assert "the subgroup size, 32, follows from NVVM" in result.notes
    rotated, valid = result.counterexample.source
    assert (rotated.read_from, valid.read_from) == ((*range(1, 32), 0), ())
    assert result.counterexample.target[-1].read_from == tuple(lane ^ 1 for lane in range(32))
    for format in "text", "html":
        page = proofs.render(report, format)
        assert page.count("reads lane") == 2
        assert "i+1" in page and "i^1" in page
