"""Every use of a GPU target's op that is compared with the simulator."""

from tests.oracles.programs.trials import conversions, ids, nvvm, rocdl, spirv

TRIALS = [trial for family in (nvvm, rocdl, spirv, ids, conversions) for trial in family.TRIALS]
