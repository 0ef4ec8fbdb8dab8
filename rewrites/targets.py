"""The GPU that a claim is about, as far as its ops, its modules and its passes tell."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rewrites.claim import Claim, TargetSize
from rewrites.files.directives import SUBGROUP_SIZES
from semantics.ir import Function, Op, OpaqueAttribute
from semantics.ir.flags import DEVICE
from semantics.readings import Switch

# The major version, then one hexadecimal digit each for the minor version and the stepping.
_CHIPSET = re.compile(r"\bgfx([1-9]\d?)([0-9a-f]{2})\b")
_STATED_SIZE = re.compile(r"\bsubgroup_size = (\d+)")
_SPIRV_DEFAULT_SIZE = 32
# This pass of MLIR's tests has its sizes built in, whatever the chipset.
_REDUCTION_TEST = re.compile(r"test-gpu-subgroup-reduce-lowering\b[^|]*expand-to-shuffles")
_WAVE64 = re.compile(r"\+wavefrontsize64|[{ ]wave64[,}]")  # a feature, or a target's flag
_ON_DEVICE = (DEVICE, "target_features")
_WARP_OP = "gpu.warp_execute_on_lane_0"
_GFX9_DPP = re.compile(r"wave_|row_bcast")


def with_target(claim: Claim) -> Claim:
    """The claim, with the subgroup size and the readings that follow from its target."""
    programs = [program for pair in claim.pairs for program in (pair.source, pair.target)]
    functions = [program.entry for program in programs]
    ops = [op for program in programs for op in program.ops()]
    flags = " ".join(claim.pass_flags)
    devices = " ".join(str(f.attributes.get(name, "")) for f in functions for name in _ON_DEVICE)
    switches = {}
    if chipset := _CHIPSET.search(f"{flags} {devices}"):
        major, minor = int(chipset[1]), chipset[2]
        if major >= 10:
            switches[Switch.RDNA] = True
        if major >= 12 or (major == 9 and minor.startswith("5")):
            switches[Switch.OCP_FP8] = True
    found = (*_required_by(ops), *_stated_on(functions), *_implied_by(flags, devices, ops))
    size = next((size for size in found if size.lanes in SUBGROUP_SIZES), None)
    return replace(claim, target_size=size, switches={**switches, **claim.switches})


def _required_by(ops: list[Op]) -> Iterator[TargetSize]:
    """Sizes at which alone some op has a meaning. Several warp sizes leave it open."""
    warps = {op.attributes.get("warp_size") for op in ops if op.name == _WARP_OP}
    if len(warps) == 1 and isinstance(lanes := warps.pop(), int):
        yield TargetSize(lanes, _WARP_OP)
    if any(op.name.startswith("nvvm.") for op in ops):
        yield TargetSize(32, "NVVM")


def _stated_on(functions: list[Function]) -> Iterator[TargetSize]:
    for function in functions:
        abi = function.attributes.get("spirv.entry_point_abi")
        if isinstance(abi, OpaqueAttribute) and (stated := _STATED_SIZE.search(abi.spelling)):
            yield TargetSize(int(stated[1]), "spirv.entry_point_abi")
    for function in functions:
        own = function.attributes.get("spirv.target_env")
        text = own.spelling if isinstance(own, OpaqueAttribute) else function.attributes.get(DEVICE)
        if isinstance(text, str) and "#spirv.target_env" in text:
            stated = _STATED_SIZE.search(text)
            lanes = int(stated[1]) if stated else _SPIRV_DEFAULT_SIZE
            yield TargetSize(lanes, "the SPIR-V target environment")


def _implied_by(flags: str, devices: str, ops: list[Op]) -> Iterator[TargetSize]:
    """The passes choose among a module's targets. If they do not, those must all agree."""
    if _REDUCTION_TEST.search(flags):
        has_dpp = any(op.name.endswith(".dpp") for op in ops)
        yield TargetSize(64 if has_dpp else 32, "--test-gpu-subgroup-reduce-lowering")
    if "gpu-to-nvvm" in flags:
        yield TargetSize(32, "NVVM")
    if size := _of_chipset(flags, f"{flags} {devices}"):
        yield size
    sizes = [
        TargetSize(32, "NVVM") if target.startswith("nvvm") else _of_chipset(target, target)
        for target in re.split(r"#(?=\w+\.target\b)", devices)[1:]
    ]
    if len({size and size.lanes for size in sizes}) == 1 and sizes[0]:
        yield sizes[0]
    if "convert-gpu-to-rocdl" in flags:  # it then states that the size is 64
        yield TargetSize(64, "the default chipset of --convert-gpu-to-rocdl")
    yield from (TargetSize(64, f"this use of {op.name}") for op in ops if _needs_gfx9(op))


def _of_chipset(text: str, features: str) -> TargetSize | None:
    if not (chipset := _CHIPSET.search(text)):
        return None
    if int(chipset[1]) < 10:
        return TargetSize(64, chipset[0])
    if _WAVE64.search(features):
        return TargetSize(64, f"{chipset[0]} in wave64 mode")
    return TargetSize(32, f"{chipset[0]}, which can also run 64")


def _needs_gfx9(op: Op) -> bool:
    stated = op.attributes
    if op.name == "rocdl.update.dpp":
        return stated.get("dppCtrl") in (0x130, 0x134, 0x138, 0x13C, 0x142, 0x143)
    if op.name == "amdgpu.dpp":
        return bool(_GFX9_DPP.search(str(stated.get("kind"))))
    is_swap = op.name == "amdgpu.permlane_swap" and stated.get("row_length") == 32
    return is_swap or op.name == "rocdl.permlane32.swap"
