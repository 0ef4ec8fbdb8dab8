"""The readings taken where MLIR is silent, and the switches that change some of them."""

from dataclasses import dataclass, field
from enum import StrEnum


class Switch(StrEnum):
    POISON_DIVISION = "poison-division"
    NANS_EQUAL = "nans-equal"
    NSZ_RESULT = "nsz-result"
    INDEX_32 = "index-32"
    AFFINE_DIVISOR_UB = "affine-divisor-ub"
    SPIRV_POISON = "spirv-poison"
    ALL_LANES_ACTIVE = "all-lanes-active"
    VALID_SHAPES = "valid-shapes"
    DEFINED_INPUTS = "defined-inputs"
    VULKAN_PRECISION = "vulkan-precision"
    CONSTRAINED_ROUNDING = "constrained-rounding"
    RDNA = "rdna"
    OCP_FP8 = "ocp-fp8"
    UNIFORM_CAPTURES = "uniform-captures"
    VARYING_KERNEL_ARGUMENTS = "varying-kernel-arguments"
    NO_ALIAS = "noalias"


SWITCH_MEANINGS = {
    Switch.POISON_DIVISION: "An integer division with a poison operand gives poison, not UB.",
    Switch.NANS_EQUAL: "A NaN result matches any NaN.",
    Switch.NSZ_RESULT: "Under nsz a zero result may take either sign, as in LLVM 22 and older.",
    Switch.INDEX_32: "index is 32 bits wide.",
    Switch.AFFINE_DIVISOR_UB: "An affine divisor or basis that is not positive is UB, not poison.",
    Switch.SPIRV_POISON: "SPIR-V's arithmetic UB gives poison.",
    Switch.ALL_LANES_ACTIVE: "Every lane is active on entry.",
    Switch.VALID_SHAPES: "No !shape.shape argument is an error.",
    Switch.DEFINED_INPUTS: "No argument is poison, nor is any memory on entry.",
    Switch.VULKAN_PRECISION: "GL.FMix may be any rearrangement of its formula, as Vulkan allows.",
    Switch.CONSTRAINED_ROUNDING: "A constrained intrinsic's rounding argument selects the mode.",
    Switch.RDNA: "The AMD GPU is gfx10 or later, where ds_bpermute reaches only 32 lanes.",
    Switch.OCP_FP8: "ROCDL's fp8 and bf8 are f8E4M3FN and f8E5M2, as on gfx950 and gfx12.",
    Switch.UNIFORM_CAPTURES: "What enters warp_execute_on_lane_0 undivided is uniform, or else UB.",
    Switch.VARYING_KERNEL_ARGUMENTS: "A kernel's arguments may differ between lanes.",
    Switch.NO_ALIAS: "No memref argument shares a buffer with another, or with a global.",
}


@dataclass(frozen=True)
class Assumption:
    """A reading that a verdict can rest on. It is defined beside the ops that use it."""

    name: str
    meaning: str


@dataclass(frozen=True)
class ReadingLog:
    """The switches in force, and a record of the readings that a run has relied on."""

    switches: frozenset[Switch] = frozenset()
    consulted: dict[Switch, None] = field(default_factory=dict)
    assumptions: dict[Assumption, None] = field(default_factory=dict)

    def is_set(self, switch: Switch) -> bool:
        self.consulted[switch] = None
        if switch in self.switches:
            self.note(Assumption(switch.value, SWITCH_MEANINGS[switch]))
        return switch in self.switches

    def note(self, assumption: Assumption) -> None:
        self.assumptions[assumption] = None
